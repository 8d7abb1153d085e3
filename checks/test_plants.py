"""Plants, towns and renders at full size, read by Blender, shapely, trimesh and the validator."""

import csv
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image
from rasterio.features import rasterize
from scipy import ndimage, sparse, spatial

from atlas import features
from program import Program
from tools import blender, gltf_validator
from world import Floats, Raster

SEEDS = range(1, 1 + int(os.environ.get("LANDWRIGHT_SEEDS", "100")))


def rows(path: Path) -> Floats:
    """Each one's x, y, z, yaw and scale."""
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(2, 7))


def in_blender(*arguments: object) -> Any:  # noqa: ANN401
    printed = blender("scene_in_blender.py", *arguments)
    return json.loads(printed.split("result:")[1].splitlines()[0])


def test_the_forest_is_spaced_dry_and_on_the_ground(landwright: Program) -> None:
    flags = ["--only", "height,water,plants", "--export", "unity,godot,unreal"]
    folder = landwright.generate("forest", "--seed", 3, *flags)
    plants, ground = rows(folder / "plants.csv"), Raster(folder / "height.tif").values
    with (folder / "plants.csv").open() as file:
        names = np.array([row["species"] for row in csv.DictReader(file)])
    trees = plants[~np.isin(names, ["hazel", "juniper", "rock"]), :2]
    assert spatial.KDTree(trees).query(trees, 2)[0][:, 1].min() > 5.498
    assert (Raster(folder / "water.tif").at(plants[:, :2]) == 0).all()
    inner = plants[(np.abs(plants[:, :2] - 1024) < 1023).all(axis=1)]
    places = [(2048 - inner[:, 1]) / 2 - 0.5, inner[:, 0] / 2 - 0.5]
    assert np.abs(ndimage.map_coordinates(ground, places, order=1) - inner[:, 2]).max() < 0.01

    unity, own = (
        json.loads((folder / "unity/manifest.json").read_text()),
        rows(folder / "unity/plants.csv"),
    )
    levels = np.fromfile(folder / "unity/height.raw", "<u2").reshape(unity["samples"]) / 65535
    heights = unity["position"][1] + unity["terrain_size"][1] * levels
    under = ndimage.map_coordinates(heights, own[:, [2, 0]].T / unity["spacing_m"][0], order=1)
    assert np.abs(under - own[:, 1]).max() < 0.02

    unreal, own = (
        json.loads((folder / "unreal/manifest.json").read_text()),
        rows(folder / "unreal/plants.csv"),
    )
    levels = np.asarray(Image.open(folder / "unreal/height.png"), dtype=float)
    heights = unreal["location"][2] + (levels - 32768) / 128 * unreal["scale"][2]
    under = ndimage.map_coordinates(
        heights, own[:, [1, 0]].T / unreal["scale"][0] + (len(levels) - 1) / 2, order=1
    )
    assert np.abs(under - own[:, 2]).max() < 2
    for model in list((folder / "godot/plants").glob("*.glb"))[::9]:
        assert json.loads(gltf_validator(model))["issues"]["numErrors"] == 0


@pytest.mark.parametrize("instancing", ["true", "false"])
def test_blender_puts_each_plant_in_its_place(landwright: Program, instancing: str) -> None:
    flags = ["--window", "280,280,460,460", "--only", "plants", "--export", "gltf,obj"]
    folder = landwright.generate("forest", *flags, "--set", f"export.gltf.instancing={instancing}")
    assert json.loads(gltf_validator(folder / "gltf/terrain.glb"))["issues"]["numErrors"] == 0
    listed = rows(folder / "obj/plants.csv")
    objects = in_blender(folder / "gltf/terrain.glb")
    found = np.array(
        [
            pose
            for name, *pose in objects
            if name.split("_")[-1].startswith(("young", "grown", "old"))
        ]
    )
    print(len(found), "plants")
    assert len(found) == len(listed) >= 10_000
    apart, order = spatial.KDTree(found[:, :2]).query(listed[:, [0, 2]] * [1, -1])
    assert apart.max() < 0.002
    assert np.abs((np.degrees(found[order, 3]) - listed[:, 3] + 180) % 360 - 180).max() < 0.1
    assert np.abs(found[order, 4] - listed[:, 4]).max() < 0.001
    ground = trimesh.load_scene(folder / "obj/terrain.obj").geometry
    mesh = max(ground.values(), key=lambda part: len(part.faces))
    corners = mesh.triangles[:, :, [0, 2, 1]] * [1, -1, 1]
    plant, face = shapely.STRtree(shapely.polygons(corners[:, :, :2])).query(
        shapely.points(found[:, :2]), "intersects"
    )
    normals = np.cross(corners[face, 1] - corners[face, 0], corners[face, 2] - corners[face, 0])
    above = ((found[plant, :3] - corners[face, 0]) * normals).sum(axis=1) / normals[:, 2]
    assert len(set(plant)) == len(found)
    assert np.abs(above).max() < 0.01


def test_ten_million_plants_stream(landwright: Program, tmp_path: Path) -> None:
    (tmp_path / "wide.toml").write_text(
        """format = 1
        world = { extent = 16384, endless = true }
        nodes.hills = { op = "simplex", wavelength = 5000, amplitude = 100, octaves = 6 }
        nodes.woods = { op = "scatter", height = "hills + 600", spacing = 3.8, clearings = 0 }
        outputs.plants = "woods"
        """
    )
    command: list[str | Path] = [
        landwright.path,
        "generate",
        tmp_path / "wide.toml",
        "--out",
        tmp_path,
    ]
    began = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    seconds = time.monotonic() - began
    with (tmp_path / "plants.csv").open("rb") as file:
        count = sum(1 for _ in file) - 1
    print(f"{count} plants in {seconds:.0f} s, peaking at {usage.ru_maxrss / 1024:.0f} MiB")
    (tmp_path / "plants.csv").unlink()
    assert status == 0
    assert count > 1e7
    assert usage.ru_maxrss * 1024 < 1e9


@pytest.mark.parametrize("seed", SEEDS)
def test_a_town(landwright: Program, seed: int) -> None:
    flags = ["--only", "water,streets,lots,buildings", "--set", f"streets.order={seed % 3 / 2}"]
    folder = landwright.generate("town", "--seed", seed, *flags)
    streets, lots, houses = (features(folder, name) for name in ("streets", "lots", "buildings"))
    lines = [np.array(street["shape"].coords) for street in streets]
    pieces = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    nodes, ends = np.unique(pieces.reshape(-1, 3), axis=0, return_inverse=True)
    links = sparse.coo_array(
        (np.ones(len(pieces)), tuple(ends.reshape(-1, 2).T)), shape=(len(nodes),) * 2
    )
    assert sparse.csgraph.connected_components(links, directed=False)[0] == 1
    runs = pieces[:, 1] - pieces[:, 0]
    assert (np.abs(runs[:, 2]) <= 0.14 * np.hypot(runs[:, 0], runs[:, 1])).all()

    paved = shapely.union_all([own["shape"].buffer(own["width_m"] / 2, 32) for own in streets])
    kerb = paved.buffer(0.05)
    assert min(lot["shape"].exterior.intersection(kerb).length for lot in lots) > 3
    shapes = shapely.buffer([house["shape"] for house in houses], -0.01)
    assert len(shapes) > 300
    assert len(shapely.STRtree(shapes).query(shapes, "intersects")[0]) == len(shapes)
    assert not shapely.intersects(shapes, paved).any()
    water = Raster(folder / "water.tif")
    touched = rasterize(shapes, water.values.shape, transform=water.transform, all_touched=True)
    assert (water.values[touched > 0] == 0).all()


@pytest.mark.parametrize("preset", ["forest", "town"])
def test_render_is_faster_than_cycles(landwright: Program, tmp_path: Path, preset: str) -> None:
    shot: dict[str, Any] = {"samples": 8, "bounces": 1, "threads": 2, "size": [960, 540]}
    # With no margin, both have just the exported land.
    settings = ["world.margin=0", "world.extent=1536", "export.render.denoise=false"]
    settings += ["export.render.pixels=960", "export.render.samples=8", "export.render.clouds=0"]
    flags = [f"--set={setting}" for setting in settings] + ["--only", "height", "--threads", "2"]
    model = landwright.generate(preset, *flags, "--export", "gltf") / "gltf/terrain.glb"
    assert json.loads(gltf_validator(model))["issues"]["numErrors"] == 0
    folder = landwright.generate(preset, *flags, "--export", "render", "--timings", tmp_path / "t")
    ours = json.loads((tmp_path / "t").read_text())["render"]
    stance = json.loads((folder / "render/manifest.json").read_text())
    shot |= {key: stance[key] for key in ("ahead", "azimuth")}
    shot |= {"eye": [*(np.array(stance["eye"]) - 768), stance["eye_level"]]}
    theirs = in_blender(model, json.dumps(shot | {"picture": str(folder / "cycles.png")}))
    print(f"{preset}: {ours:.1f} s against {theirs:.1f} s")
    assert ours < theirs
