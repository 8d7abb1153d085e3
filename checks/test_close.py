"""The ground at a metre against lidar, roads in the mountains, and the weights under trees."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from atlas import features
from program import Program
from world import Floats, Raster

EXTENTS_M = {"valley": 4096, "hills": 61440, "mountains": 61440, "island": 61440, "canyon": 30720}
SIDE = 512
MAX_GRADE, CUT_SLOPE = 0.12, np.tan(np.radians(56))
ROADS = """
[nodes.towns]
op = "settlements"
land = "ground"
count = 4
capitals = 1
towns = 1

[nodes.roads]
op = "roads"
atlas = "towns"

[outputs]
height = "roads.height"
natural = "ground"
roads = "roads"
"""


def test_the_ground_has_the_statistics_of_lidar(landwright: Program, data: Path) -> None:
    random = np.random.default_rng(0)
    reports: list[list[str]] = []
    while len(reports) < 20:
        preset, extent_m = list(EXTENTS_M.items())[len(reports) % len(EXTENTS_M)]
        x, y = random.integers(0, extent_m - SIDE, 2)
        flags = ["--size", extent_m, "--window", f"{x},{y},{SIDE},{SIDE}", "--only", "height"]
        folder = landwright.generate(preset, "--seed", random.integers(1 << 30), *flags)
        script = [sys.executable, "-B", f"{data}/realism/fine.py", f"{folder}/height.tif"]
        run = subprocess.run([*script, "--cell-size", "1"], capture_output=True, check=False)
        # The sea and level ground are not scored.
        if b"need sloping land" not in run.stderr:
            reports.append(run.stdout.decode().splitlines())
    passed = sum(lines[-1].endswith("PASS") for lines in reports)
    skewed = sum(any("fine_skew" in it and "OUT" in it for it in lines) for lines in reports)
    print(f"{passed} of 20 pass, and {20 - skewed} have a real skew")
    assert passed >= 18
    assert skewed <= 4


def grades(line: Floats) -> Floats:
    """Over 20 m, from each metre of the way."""
    way = np.r_[0, np.cumsum(np.hypot(*np.diff(line[:, :2], axis=0).T))]
    z = np.interp(np.arange(0, max(way[-1], 21)), way, line[:, 2])
    return np.asarray(np.abs(z[20:] - z[:-20]) / 20)


def assert_roads_are_sound(landwright: Program, recipe: Path, seed: int, extent_m: int) -> None:
    """The steps are measured at 1 m, around the middle of the longest climb."""
    folder = landwright.generate(recipe, "--seed", seed, "--size", 64, "--only", "roads")
    lines = [np.array(road["shape"].coords) for road in features(folder, "roads")]
    assert max(grades(line).max() for line in lines) <= MAX_GRADE
    line = max(lines, key=lambda line: np.ptp(line[:, 2]))
    x, y, _ = line[np.abs(line[:, 2] - np.mean([line[:, 2].min(), line[:, 2].max()])).argmin()]
    left, top = (int(np.clip(at - 512, 0, extent_m - 1024)) for at in (x, extent_m - y))
    flags = ["--size", extent_m, "--window", f"{left},{top},1024,1024", "--only", "height,natural"]
    folder = landwright.generate(recipe, "--seed", seed, *flags)
    graded, natural = (Raster(folder / f"{name}.tif").values for name in ("height", "natural"))
    for axis in (0, 1):
        step, before = (np.abs(np.diff(z, axis=axis)) for z in (graded, natural))
        assert (step <= np.maximum(before, CUT_SLOPE) + 1e-3).all()
    depth_m = np.abs(graded - natural).max()
    print(f"seed {seed}: the deepest cutting or highest bank is {depth_m:.1f} m")
    assert depth_m > 0


def test_a_pass_road_keeps_its_grade(landwright: Program, data: Path) -> None:
    assert_roads_are_sound(landwright, data / "cases/worlds/pass_road.toml", 4, 8128)


@pytest.mark.parametrize("seed", range(20))
def test_mountain_roads_keep_their_grade(landwright: Program, tmp_path: Path, seed: int) -> None:
    recipe = tmp_path / "roads.toml"
    recipe.write_text(landwright.run("new", "mountains").split("[outputs]")[0] + ROADS)
    assert_roads_are_sound(landwright, recipe, seed, 61440)


@pytest.mark.parametrize(("preset", "seed"), [("forest", 1), ("forest", 2), ("town", 3)])
def test_trees_stand_on_forest_floor(landwright: Program, preset: str, seed: int) -> None:
    flags = ["--only", "plants", "--export", "unreal", "--set", "export.unreal.texture_size=0"]
    folder = landwright.generate(preset, "--seed", seed, *flags)
    layers = json.loads((folder / "unreal/manifest.json").read_text())["materials"]
    weights = np.array([Image.open(folder / f"unreal/weight_{it['name']}.png") for it in layers])
    with (folder / "plants.csv").open() as file:
        rows = [
            it for it in csv.DictReader(file) if it["species"] not in ("hazel", "juniper", "rock")
        ]
    places = np.array([[2048 - float(it["y"]), float(it["x"])] for it in rows])
    y, x = np.round(places / 2048 * (weights.shape[1] - 1)).astype(int).T
    share = np.mean(weights[:, y, x].argmax(0) == 1)
    print(f"{preset} {seed}: {share:.1%} of {len(rows)} trees")
    assert share >= 0.85
