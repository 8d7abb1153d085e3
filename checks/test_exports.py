"""Exports as others' code reads them: Pillow, OpenEXR, trimesh, Blender and the validator."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
import pytest
import trimesh
from PIL import Image
from scipy import ndimage

from program import Program
from tools import HERE, blender, gltf_validator
from world import Floats, Raster

MARKER = HERE.parent / "crates/landwright/tests/library/marker.toml"
TARGETS = "unreal,unity,godot,gltf,obj,stl,tiles,azgaar"
MATERIALS = ["grass", "forest", "dirt", "sand", "gravel", "rock", "mud", "snow"]
MESA, POND = (1200, 2200), (3000, 900)


def ground(x: Floats, y: Floats) -> Floats:
    def bump(centre: tuple[int, int], outer: int, inner: int) -> Floats:
        t: Floats = np.clip(
            (outer - np.hypot(x - centre[0], y - centre[1])) / (outer - inner), 0, 1
        )
        return t * t * (3 - 2 * t)

    return 0.02 * x + 0.05 * y - 40 + 300 * bump(MESA, 500, 250) - 60 * bump(POND, 400, 100)


def picture(path: Path) -> Floats:
    return np.asarray(Image.open(path), dtype=float)


def manifest(folder: Path) -> Any:  # noqa: ANN401
    return json.loads((folder / "manifest.json").read_text())


def exr(path: Path) -> Any:  # noqa: ANN401
    return OpenEXR.File(str(path), separate_channels=True).channels()["R"].pixels


def places(shape: tuple[int, ...], inset: float = 0) -> tuple[Floats, Floats]:
    """The x and y of samples that span the marker, north first."""
    x, y = np.meshgrid(
        np.linspace(inset, 4096 - inset, shape[1]), np.linspace(3072 - inset, inset, shape[0])
    )
    return x, y


def assert_snow_on_mesa(snow: Floats, inset: float = 0) -> None:
    x, y = places(snow.shape, inset)
    step = max(4096 / snow.shape[1], 3072 / snow.shape[0])
    assert (
        np.hypot(np.average(x, weights=snow) - MESA[0], np.average(y, weights=snow) - MESA[1])
        < step / 4
    )


def assert_normals(pixels: Floats, green: int, inset: float = 0) -> None:
    x, y = places(pixels.shape, inset)
    east, north = ground(x + 0.5, y) - ground(x - 0.5, y), ground(x, y + 0.5) - ground(x, y - 0.5)
    normals = np.dstack([-east, -green * north, np.ones_like(x)])
    expected = 127.5 + 127.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True)
    # A stencil cannot follow the creases at the mesa's rim and foot.
    assert np.percentile(np.abs(pixels[..., :3] - expected), 99) <= 1


def assert_lake_in_pond(folder: Path, mesh: str, east: int) -> None:
    """`mesh` is Y up. `east` is 1 if its x is east and its z south, or else -1."""
    axes = (
        manifest(folder)["water"]["mesh_axes"]
        if mesh.startswith("water")
        else manifest(folder)["axes"]
    )
    parts = trimesh.load_scene(folder / mesh, split_objects=True, group_material=False).geometry
    lake = parts["lakes"]
    x, y = (
        axes["origin_m"][0] + east * lake.vertices[:, 0],
        axes["origin_m"][1] - east * lake.vertices[:, 2],
    )
    level = json.loads((folder.parent / "lakes.geojson").read_text())["features"][0]["properties"][
        "level_m"
    ]
    assert np.abs(ground(x, y) - level).max() < 3
    assert np.hypot(x - POND[0], y - POND[1]).max() < 450
    assert abs(lake.vertices[:, 1].max() - level) < 1e-4
    assert (lake.face_normals[:, 1] > 0.9).all()
    assert (parts["sea"].vertices[:, 1] == 0).all()


@pytest.fixture(scope="module")
def marker(landwright: Program) -> Path:
    return landwright.generate(MARKER, "--export", TARGETS)


def test_unreal(marker: Path) -> None:
    folder = marker / "unreal"
    facts, levels = manifest(folder), picture(folder / "height.png")
    heights = ((levels - 32768) / 128 * facts["scale"][2] + facts["location"][2]) / 100
    assert levels.shape == (757, 1009)
    assert np.abs(heights - ground(*places(levels.shape))).max() <= facts["heights"]["step_m"]
    weights = np.array([picture(folder / f"weight_{name}.png") for name in MATERIALS])
    assert (weights.sum(0) + picture(folder / "weight_river_bed.png") == 255).all()
    assert_snow_on_mesa(weights[-1])
    assert_normals(picture(folder / "normal.png"), -1)
    assert_lake_in_pond(folder, "water.glb", 1)


def test_unity(marker: Path) -> None:
    folder = marker / "unity"
    facts, levels = manifest(folder), np.fromfile(folder / "height.raw", "<u2").reshape(1025, 1025)
    heights = levels[::-1] / 65536 * facts["terrain_size"][1] + facts["position"][1]
    assert np.abs(heights - ground(*places(levels.shape))).max() <= facts["heights"]["step_m"]
    weights = np.dstack([picture(folder / f"splat{index}.png") for index in (0, 1)])
    assert (weights.sum(2) == 255).all()
    assert_snow_on_mesa(weights[..., -1])
    assert_normals(picture(folder / "normal.png"), 1)
    assert_lake_in_pond(folder, "water.obj", -1)


def test_godot(marker: Path) -> None:
    folder = marker / "godot"
    assert (exr(folder / "height.exr") == Raster(marker / "height.tif").values).all()
    control = exr(folder / "control.exr").view(np.uint32)
    assert not (control & 0x3FFF).any()
    assert_snow_on_mesa((control >> 27 == 7).astype(float), 2)
    assert_normals(picture(folder / "normal.png"), 1, 2)
    assert_lake_in_pond(folder, "water.glb", 1)


@pytest.mark.parametrize("name", ["gltf/terrain.glb", "obj/terrain.obj"])
def test_models(marker: Path, name: str) -> None:
    mesh = trimesh.load_scene(marker / name, split_objects=True, group_material=False).geometry[
        "terrain"
    ]
    x, y = 2048 + mesh.vertices[:, 0], 1536 - mesh.vertices[:, 2]
    assert np.abs(mesh.vertices[:, 1] - ground(x, y)).max() < 1e-3
    assert (mesh.face_normals[:, 1] > 0).all()
    flank = (np.hypot(x - MESA[0], y - MESA[1]) - 375) ** 2 < 80**2
    outward = mesh.vertex_normals[:, 0] * (x - MESA[0]) - mesh.vertex_normals[:, 2] * (y - MESA[1])
    assert (outward[flank] > 200).all()
    is_white = mesh.visual.to_color().vertex_colors[:, :3].min(1) > 235
    assert is_white.any()
    assert np.hypot(x - MESA[0], y - MESA[1])[is_white].max() < 280
    assert_lake_in_pond((marker / name).parent, Path(name).name, 1)


def test_stl(marker: Path, landwright: Program) -> None:
    solid, facts = trimesh.load_mesh(marker / "stl/terrain.stl"), manifest(marker / "stl")
    x, y, z = solid.vertices[solid.vertices[:, 2] > 0].T / facts["axes"]["units_per_metre"]
    base = facts["base_mm"] / facts["axes"]["units_per_metre"]
    heights, expected = (z - base) / facts["exaggeration"] + facts["lowest_m"], ground(x + 2, y + 2)
    is_dry = (expected > 1) & (np.hypot(x - POND[0], y - POND[1]) > 420)
    assert np.median(np.abs(heights - expected)[is_dry]) < 1e-3
    for path in (
        marker,
        landwright.generate("island", "--export", "stl", "--set", "export.stl.chunk=200"),
    ):
        solid = trimesh.load_mesh(path / "stl/terrain.stl")
        assert solid.is_volume
        assert solid.euler_number == 2


def test_a_godot_terrain_past_the_importers_reach_goes_by_script(landwright: Program) -> None:
    flags = ["--size", 18432, "--window", "0,0,18432,8", "--set", "export.godot.tile=1024"]
    folder = landwright.generate(MARKER, "--only", "height", "--export", "godot", *flags) / "godot"
    assert manifest(folder)["dialog"]["Script"] == "import.gd"
    assert "Import Position" not in manifest(folder)["dialog"]
    assert manifest(folder)["tiles"][0]["import_position"] == [-9216, 0]


def test_tiles(marker: Path) -> None:
    pixel_m = 2 * np.pi * 6378137 / 2**23
    rows = [
        [picture(marker / f"tiles/terrain/15/{16384 + x}/{16381 + y}.png") for x in range(4)]
        for y in range(3)
    ]
    heights = np.vstack([np.hstack(row) for row in rows]) @ [6553.6, 25.6, 0.1] - 10000
    x, y = np.meshgrid((np.arange(1024) + 0.5) * pixel_m, (767.5 - np.arange(768)) * pixel_m)
    assert np.abs(heights - ground(x, y))[(x < 4094) & (y < 3070)].max() < 0.051


@pytest.mark.parametrize("source", [MARKER, "island"])
def test_azgaar(landwright: Program, source: object) -> None:
    folder = landwright.generate(source, "--export", "azgaar")

    def read(image: Image.Image) -> Floats:
        grey = np.asarray(image) / 255
        light = np.where(grey > 0.04045, ((grey + 0.055) / 1.055) ** 2.4, grey / 12.92)
        lightness = np.where(light > 216 / 24389, 116 * np.cbrt(light) - 16, light * 24389 / 27)
        return np.asarray(np.floor(np.where(lightness < 13, 20 * lightness / 13, lightness)))

    image, water = Image.open(folder / "azgaar/heightmap.png"), Raster(folder / "water.tif").values
    top = Raster(folder / "height.tif").values + water
    # A river becomes sea 2 cm above its level.
    is_land = (water == 0) | (np.abs(top) >= 0.02) | (top > water)
    assert ((read(image) >= 20) == is_land).all()
    assert np.abs(read(image) - 18 - np.sqrt(np.abs(top)))[top > 4].max() <= 0.501
    # The converter shrinks it to its own grid first.
    small = read(image.reduce(8)) >= 20
    moved = np.kron(small, np.ones((8, 8))) != is_land
    from_coast = np.maximum(
        ndimage.distance_transform_edt(is_land), ndimage.distance_transform_edt(~is_land)
    )
    assert from_coast[moved].max() <= 8 * 2**0.5


def test_textures_tile(marker: Path) -> None:
    for path in (marker / "unity/materials").iterdir():
        for pixels in (picture(path), picture(path).swapaxes(0, 1)):
            steps = np.abs(np.diff(pixels, axis=0, append=pixels[:1])).reshape(512, -1).mean(1)
            assert 0 < steps[-1] <= 1.2 * steps[:-1].max(), path.name


def test_the_validator_and_blender_take_the_island(landwright: Program, marker: Path) -> None:
    flags = ["--set", "export.gltf.chunk=256", "--set", "export.gltf.levels=3"]
    folder = landwright.generate("island", "--export", "gltf,obj,godot", *flags)
    for path in [*folder.glob("*/*.glb"), *marker.glob("*/*.glb")]:
        issues = json.loads(gltf_validator(path))["issues"]
        assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"][:5]
    preview = np.asarray(Image.open(folder / "preview.png").convert("RGB").reduce(4), dtype=float)
    for name in ("gltf/terrain.glb", "obj/terrain.obj"):
        assert "lakes rivers sea terrain" in blender(
            "in_blender.py", folder / name, folder / "render.png", 61440, 512
        )
        render = np.asarray(Image.open(folder / "render.png").convert("RGB").reduce(2), dtype=float)
        likeness = np.corrcoef(render.ravel(), preview.ravel())[0, 1]
        apart = np.abs(render - preview).mean()
        print(f"{name}: correlation {likeness:.3f}, {apart:.1f} levels apart")
        assert likeness > 0.9


@pytest.mark.parametrize("target", ["unreal", "unity", "godot"])
def test_a_large_tile_set_streams(landwright: Program, tmp_path: Path, target: str) -> None:
    flags = ["--size", "16384", "--only", "height", "--export", target, "--out", str(tmp_path)]
    # Only then do Unreal's tiles share the edges that are compared below.
    flags += ["--set", "export.unreal.overlap=true"] if target == "unreal" else []
    began, build = time.monotonic(), subprocess.Popen([landwright.path, "generate", *flags])
    _, status, usage = os.wait4(build.pid, 0)
    print(f"{time.monotonic() - began:.0f} s, peaking at {usage.ru_maxrss / 1024:.0f} MiB")
    assert status == 0
    assert usage.ru_maxrss * 1024 < 1e9
    tiles = [tmp_path / target / tile["height"] for tile in manifest(tmp_path / target)["tiles"]]
    assert len(tiles) == 16
    if target == "godot":
        whole = Raster(tmp_path / "height.tif").values
        assert (exr(tiles[6]) == whole[4096:8192, 8192:12288]).all()
        return
    own, east, south = (
        picture(path) if target == "unreal" else np.fromfile(path, "<u2").reshape(4097, -1)[::-1]
        for path in (tiles[5], tiles[6], tiles[9])
    )
    assert (own[:, -1] == east[:, 0]).all()
    assert (own[-1] == south[0]).all()
