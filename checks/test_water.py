"""Lakes and the flow of water, on many seeds."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from rasterio.features import geometry_mask

from program import Program
from world import Floats, Raster, World, wandering_island


def assert_lakes_are_level_and_balance(world: World) -> None:
    surface, cell_m = world.ground.values + world.water.values, world.ground.transform.a
    for facts, outline in world.lakes():
        gains = facts["inflow_m3s"] + facts["rain_m3s"]
        assert facts["evaporation_m3s"] + facts["outflow_m3s"] == pytest.approx(gains, rel=0.01)
        inner = outline.buffer(-2 * cell_m)
        if not inner.is_empty:
            is_inside = geometry_mask([inner], surface.shape, world.ground.transform, invert=True)
            levels = surface[is_inside & (world.water.values > 0)]
            assert np.abs(levels - facts["level_m"]).max(initial=0) < 0.01, facts


def touches(point: Floats, facts: dict[str, float], outline: shapely.Polygon) -> bool:
    is_level = abs(point[2] - facts["level_m"]) < 0.002
    return bool(is_level and outline.distance(shapely.Point(point[:2])) < 1000)


def assert_discharge_adds_up(world: World) -> None:
    inflows: dict[str, float] = defaultdict(float)
    for river in world.rivers.values():
        inflows[river.into] += river.discharge_m3s
    for key, river in world.rivers.items():
        assert river.discharge_m3s >= inflows[key] * (1 - 1e-5), key
    for facts, outline in world.lakes():
        if facts["id"] != facts["lake"]:
            continue
        into = [r for r in world.rivers.values() if touches(r.points[-1], facts, outline)]
        inflow = sum(river.discharge_m3s for river in into if river.into == "lake")
        assert inflow <= facts["inflow_m3s"] * (1 + 1e-5), facts
        outlets = [r for r in world.rivers.values() if touches(r.points[0], facts, outline)]
        assert len(outlets) == (facts["outflow_m3s"] > 0), facts
        assert all(r.discharge_m3s >= facts["outflow_m3s"] * (1 - 1e-5) for r in outlets), facts


@pytest.mark.parametrize("seed", range(100))
def test_the_island_s_water_adds_up(landwright: Program, seed: int) -> None:
    flags = ("--seed", seed, "--size", 512, "--only", "height,water,rivers,lakes")
    world = World(landwright.generate("island", *flags))
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea", "lake"})
    print(f"seed {seed}: {len(world.lakes())} lakes")
    assert_lakes_are_level_and_balance(world)
    assert_discharge_adds_up(world)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", ["continent", "desert", "planet"])
def test_other_worlds_water_adds_up(landwright: Program, preset: str, seed: int) -> None:
    world = World(landwright.generate(preset, "--seed", seed))
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea", "lake", "edge", "sink"})
    assert_lakes_are_level_and_balance(world)


@pytest.mark.parametrize("seed", range(3))
def test_meanders_and_deltas_keep_the_network(
    landwright: Program, tmp_path: Path, seed: int
) -> None:
    recipe = wandering_island(landwright, tmp_path)
    world = World(landwright.generate(recipe, "--seed", seed, "--size", 2048))
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea", "lake"})
    lines = [shapely.LineString(river.points[:, :2]) for river in world.rivers.values()]
    assert all(line.is_simple for line in lines)
    assert shapely.STRtree(lines).query(lines, "crosses").size == 0


@pytest.mark.parametrize(("preset", "size"), [("island", 1500), ("desert", 600), ("planet", 700)])
def test_windows_of_water_biomes_and_snow_equal_their_crops(
    landwright: Program, preset: str, size: int
) -> None:
    def layers(*flags: object) -> list[np.ndarray]:
        folder = landwright.generate(preset, "--size", size, *flags)
        pictures = [np.array(Image.open(folder / f"{name}.png")) for name in ("biomes", "preview")]
        return [Raster(folder / "water.tif").values, *pictures]

    whole, random = layers(), np.random.default_rng(size)
    for _ in range(6):
        width, height = random.integers(50, size // 3, 2)
        x, y = random.integers(0, size - width), random.integers(0, len(whole[0]) - height)
        for layer, part in zip(whole, layers("--window", f"{x},{y},{width},{height}"), strict=True):
            assert np.array_equal(part, layer[y : y + height, x : x + width]), (x, y)
