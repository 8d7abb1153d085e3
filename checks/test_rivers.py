"""No two rivers cross and none hangs in the air, on many seeds of every preset that has them."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from program import Program
from world import Raster, World, wandering_island

PRESETS = [
    *("alps", "fjords", "badlands", "volcano"),
    *("island", "mountains", "hills", "canyon", "archipelago", "continent", "valley", "endless"),
    *("polygons", "sketch", "desert", "planet", "atlas", "forest", "agents"),
]
SIZES = [256, 700]
SEEDS = range(20)
MOST_ABOVE_M = 2.0


def crossings(world: World) -> list[str]:
    ids = list(world.rivers)
    lines = [shapely.LineString(river.points[:, :2]) for river in world.rivers.values()]
    found = [
        f"{key} crosses itself" for key, line in zip(ids, lines, strict=True) if not line.is_simple
    ]
    for meeting in ("crosses", "overlaps"):
        pairs = shapely.STRtree(lines).query(lines, meeting).T
        found += [f"{ids[a]} {meeting} {ids[b]}" for a, b in pairs if a < b]
    return found


def near_drops(ground: Raster) -> NDArray[np.bool_]:
    """Within two cells of a drop that is steeper than 45°."""
    z, cell_m = np.pad(ground.values, 1, mode="edge"), ground.transform.a
    is_steep = np.zeros(z.shape, bool)
    for step in [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)]:
        is_steep |= np.abs(z - np.roll(z, step, (0, 1))) > cell_m * np.hypot(*step)
    return np.asarray(ndimage.maximum_filter(is_steep[1:-1, 1:-1], 5))


def hanging(world: World) -> list[str]:
    """The vertices that lie too far above the ground or the water of their own cell."""
    points = world.river_points()
    above_m = points[:, 2] - world.ground.at(points) - world.water.at(points)
    hangs = (above_m > MOST_ABOVE_M) & ~near_drops(world.ground)[world.ground.cells(points)]
    return [f"{by:.1f} m up at {at}" for at, by in zip(points[hangs], above_m[hangs], strict=True)]


def faults(folder: Path) -> list[str]:
    if not json.loads((folder / "rivers.geojson").read_text())["features"]:
        return []
    world = World(folder)
    return crossings(world) + hanging(world)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("preset", PRESETS)
def test_rivers_neither_cross_nor_hang(landwright: Program, preset: str, seed: int) -> None:
    for size in SIZES:
        flags = ("--seed", seed, "--size", size, "--only", "height,water,rivers")
        assert faults(landwright.generate(preset, *flags)) == [], f"at size {size}"


@pytest.mark.parametrize("seed", SEEDS)
def test_nor_does_the_river_of_a_town(landwright: Program, tmp_path: Path, seed: int) -> None:
    recipe, text = tmp_path / "town.toml", landwright.run("new", "town")
    recipe.write_text(text.replace("[outputs]", '[outputs]\nrivers = "ground.rivers"'))
    for size in SIZES:
        flags = ("--seed", seed, "--size", size, "--only", "height,water,rivers")
        assert faults(landwright.generate(recipe, *flags)) == [], f"at size {size}"


@pytest.mark.parametrize("seed", range(5))
def test_nor_do_they_after_meanders_and_deltas(
    landwright: Program, tmp_path: Path, seed: int
) -> None:
    recipe = wandering_island(landwright, tmp_path)
    for size in SIZES:
        folder = landwright.generate(recipe, "--seed", seed, "--size", size)
        assert faults(folder) == [], f"at size {size}"
