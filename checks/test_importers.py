"""Each export's script builds its manifest's scene, in Blender or in an engine's stand-in."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

from godot_stand_in import Godot
from program import Program
from tools import FOLDER, HERE, blender, output_of
from unreal_stand_in import Unreal, xyz
from world import Floats

# Around the town of the open world. It has some of everything, the cave too.
AREA = ("--cell", 8, "--area", "512,3200,1280,2560")
TILES = ("export.unity.tile=129", "export.godot.tile=128", "export.unreal.tile=127")


@pytest.fixture(scope="module", params=[(), TILES], ids=["whole", "tiles"])
def built(landwright: Program, request: pytest.FixtureRequest) -> Path:
    sizes = [f"export.{it}.texture_size=32" for it in ("unreal", "unity", "godot")]
    flags = [f"--set={it}" for it in (*request.param, *sizes)]
    return landwright.generate(
        "openworld", *AREA, "--only=height", "--export=unreal,unity,godot", *flags
    )


def read(folder: Path, name: str = "manifest.json") -> Any:
    return json.loads((folder / name).read_text())


def assert_plants_are_listed(folder: Path, places: Any, within: float) -> None:
    listed = np.loadtxt(folder / "plants.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4))
    assert len(listed) > 1000
    assert np.sort(places, axis=0) == pytest.approx(np.sort(listed, axis=0), abs=within)


def test_unreal(built: Path) -> None:
    folder, engine = built / "unreal", Unreal()
    facts, script = read(folder), folder / "import_unreal.py"
    engine.run(script)
    assert "Import from File" in engine.messages.pop()
    landscape = engine.spawn("Landscape", engine.vector(5, 5, 5), quads=facts["landscape_quads"])
    engine.run(script)
    counts = len(engine.actors), len(engine.assets)
    engine.run(script)
    assert (len(engine.actors), len(engine.assets)) == counts
    assert len(engine.messages) == 1

    def whole(layer: str) -> Floats:
        rows = [
            [it for it in facts["tiles"] if it["y"] == y]
            for y in range(facts["tiles"][-1]["y"] + 1)
        ]
        files = [[folder / it["height"].replace("height", layer) for it in row] for row in rows]
        joined = np.block([[np.array(Image.open(file)) for file in row] for row in files])
        return np.pad(joined, [(0, int(len(facts["tiles"]) > 1))] * 2, "edge")

    assert np.array_equal(landscape.values["levels"], whole("height"))
    assert xyz(landscape.values["at"]) == facts["tiles"][0]["actor_location"]
    assert xyz(landscape.values["scale"]) == facts["scale"]
    for name in ["holes", *(f"weight_{it['name']}" for it in facts["materials"])]:
        assert np.array_equal(
            np.round(255 * landscape.landscape_material.values["maps"][name]), whole(name)
        )
    assert_plants_are_listed(
        folder, [xyz(it.values["location"]) for own in engine.foliage.values() for it in own], 0
    )
    groups, places = (
        Counter(it.values["folder"].rpartition("/")[2] for it in engine.actors),
        read(folder, "places.json"),
    )
    assert groups == {
        "": 1,
        "Water": 1,
        "Caves": 1,
        "Buildings": 1,
        "Roads": len(places["roads"]),
        "Settlements": 1,
    }
    roads = [
        it.values["spline"].values["points"]
        for it in engine.actors
        if "Roads" in it.values["folder"]
    ]
    assert roads == [road["points"] for road in places["roads"]]


def test_unity(built: Path, tmp_path: Path) -> None:
    folder = shutil.copytree(built / "unity", tmp_path / "Assets/World")
    facts = read(folder)
    for file in (it for tile in facts["tiles"] for it in (*tile["splat"], tile["holes"])):
        (folder / file).write_bytes(
            np.array(Image.open(folder / file).convert("RGBA"))[::-1].tobytes()
        )
    sources = [folder / facts["importer"], HERE / "unity_stand_in.cs"]
    output_of(
        "mcs",
        "-warnaserror",
        "-d:UNITY_EDITOR",
        "-r:System.Runtime.Serialization",
        "-out:it.exe",
        *sources,
        folder=tmp_path,
    )
    groups = Counter(
        it.split("/")[0] for it in output_of("mono", "it.exe", folder=tmp_path).splitlines()
    )
    counts = {
        "Terrain": 1 + len(facts["tiles"]),
        "Roads": 1 + len(read(folder, "places.json")["roads"]),
    }
    assert groups == {"": 1, "Water": 1, "Caves": 1, "Buildings": 1, "Settlements": 2} | counts

    side, trees, holes = facts["samples"][0], [], 0
    for tile in facts["tiles"]:
        own = {
            it: np.array(
                (tmp_path / f"Terrain_{tile['x']}_{tile['z']}.{it}.txt").read_text().split(), float
            )
            for it in ("heights", "weights", "solid", "trees")
        }
        levels = np.fromfile(folder / tile["height"], "<u2")
        assert (
            np.abs(
                own["heights"] - facts["heights"]["low_m"] - levels * facts["heights"]["step_m"]
            ).max()
            < 1e-3
        )
        splat = np.dstack(
            [np.array(Image.open(built / "unity" / it))[::-1] for it in tile["splat"]]
        )
        assert np.array_equal(np.round(255 * own["weights"]).reshape(side - 1, side - 1, -1), splat)
        trees.append(own["trees"].reshape(-1, 3))
        holes += (own["solid"] == 0).sum()
    assert holes == sum(
        (np.array(Image.open(built / "unity" / it["holes"])) == 0).sum() for it in facts["tiles"]
    )
    assert_plants_are_listed(folder, np.concatenate(trees), 0.01)


def test_godot(built: Path) -> None:
    folder, engine = built / "godot", Godot(built)
    facts = read(folder)
    if not (FOLDER / "gdtoolkit").exists():
        output_of(sys.executable, "-m", "venv", FOLDER / "gdtoolkit")
        output_of(FOLDER / "gdtoolkit/bin/pip", "install", "gdtoolkit==4.*")
    output_of(FOLDER / "gdtoolkit/bin/gdlint", folder / "import.gd")
    assert 'importer="keep"' in (folder / "plants.csv.import").read_text()
    for _ in range(2):
        engine.run(folder / "import.gd")
    (root,) = engine.scene.values["children"]
    names = [it.name for it in root.values["children"]]
    assert names == ["Terrain", "Water", "Caves", "Buildings", "Roads", "Settlements"]
    terrain = root.get_node("Terrain")
    assert terrain.vertex_spacing == facts["vertex_spacing"]
    for (files, (x, _, z), *_), tile in zip(engine.tiles, facts["tiles"], strict=True):
        assert files == [folder / tile[it] for it in ("height", "control", "tint")]
        assert [x, z] == tile["import_position"]
    textures = [(it.name, 1 / it.uv_scale) for it in terrain.assets.texture_list]
    assert textures == [(it["name"], it["tile_m"]) for it in facts["materials"]]
    assert engine.warnings == []
    assert_plants_are_listed(folder, [place for _, place in engine.plants], 0)
    roads = [it.curve.values["children"] for it in root.get_node("Roads").values["children"]]
    assert roads == [road["points"] for road in read(folder, "places.json")["roads"]]


def test_blender_shows_all_of_the_open_world(landwright: Program) -> None:
    built = landwright.generate("openworld", "--only", "plants", "--export", "gltf")
    facts, places = read(built / "gltf"), read(built / "gltf", "places.json")
    scene = json.loads(
        blender("add_on_in_blender.py", built / "gltf").split("result:")[1].splitlines()[0]
    )
    assert scene["sizes"][0] == scene["sizes"][1]
    for part in ("terrain", "rock_", "town", "lake", "river"):
        assert any(name.startswith(part) for name, *_ in scene["things"]), part
    kinds = Counter(kind for _, kind, _ in scene["things"])
    assert (kinds["CURVE"], kinds["EMPTY"]) == (len(places["roads"]), len(places["settlements"]))
    widest_m = max(size[0] for name, _, size in scene["things"] if name.startswith("terrain"))
    assert widest_m == pytest.approx(facts["size_m"][0] / facts["mesh"]["chunks"] ** 0.5, rel=0.01)
    assert Counter(it[0] for it in scene["plants"]) == {
        it["name"]: it["count"] for it in facts["standing"]["models"]
    }

    listed = np.loadtxt(built / "plants.csv", delimiter=",", skiprows=1, usecols=(2, 3, 5, 6))
    rows = {(round(x), round(y)): rest for x, y, *rest in listed}
    east, north = facts["axes"]["origin_m"]
    found = [
        (rows.get((round(x + east), round(y + north))), yaw, scale)
        for _, x, y, _, yaw, scale in scene["plants"]
    ]
    is_true = [
        own and np.cos(np.radians(own[0]) - yaw) > 0.99 and abs(own[1] - scale) < 0.01
        for own, yaw, scale in found
    ]
    assert np.mean([bool(it) for it in is_true]) > 0.99
