"""The `endless` preset, near the origin and a million kilometres away."""

import subprocess

import numpy as np
import psutil
import pytest
import shapely
from scipy import ndimage

from conftest import ROOT
from program import Program
from tools import output_of
from world import Floats, World

# At this size a sample is one of the root's cells, and regions meet every 256 of them.
ROOT_SIZE, ROOT_M, REGION = 64, 960, 256
FAR = 10**9 // ROOT_M // REGION * REGION + REGION


def window(landwright: Program, seed: int, size: int, rect: tuple[int, int, int, int]) -> World:
    place = ",".join(map(str, rect))
    flags = ("--size", size, "--window", place, "--only", "height,water,rivers")
    return World(landwright.generate("endless", "--seed", seed, *flags))


@pytest.mark.parametrize("corner", [REGION // 2, FAR + REGION // 2, -FAR - REGION // 2])
def test_windows_agree_where_four_regions_meet(landwright: Program, corner: int) -> None:
    at = corner * 16
    first = window(landwright, 1, 16 * ROOT_SIZE, (at - 700, at - 600, 900, 800))
    second = window(landwright, 1, 16 * ROOT_SIZE, (at - 200, at - 300, 900, 800))
    for ours, theirs in ((first.ground, second.ground), (first.water, second.water)):
        assert ours.values[300:, 500:].tobytes() == theirs.values[:500, :400].tobytes()
    shared = shapely.box(*first.ground.bounds) & shapely.box(*second.ground.bounds)
    lines = [
        shapely.MultiLineString([river.points[:, :2] for river in world.rivers.values()])
        for world in (first, second)
    ]
    for ours, theirs in (lines, lines[::-1]):
        points = shapely.points(shapely.get_coordinates(ours & shared.buffer(-1)))
        assert (shapely.distance(points, theirs) < 0.01).all()


@pytest.fixture(scope="module", params=[(1, 0), (2, 0), (3, FAR), (4, -FAR)])
def country(request: pytest.FixtureRequest, landwright: Program) -> World:
    """Three regions by three, less a rim, at 240 m."""
    seed, centre = request.param
    return window(landwright, seed, 4 * ROOT_SIZE, (4 * centre - 1280,) * 2 + (2560,) * 2)


def test_it_is_mostly_land_with_a_long_walk_and_a_long_river(country: World) -> None:
    is_land = country.ground.values > 0
    parts = ndimage.find_objects(ndimage.label(is_land)[0])
    walk_km = max(span.stop - span.start for part in parts for span in part) * 0.24
    river_m = max(shapely.LineString(river.points).length for river in country.rivers.values())
    print(f"{is_land.mean():.0%} land, a walk of {walk_km:.0f} km, a river of {river_m:.0f} m")
    assert is_land.mean() >= 0.6
    assert walk_km >= 500
    assert river_m >= 100_000


def test_its_rivers_run_unbroken_to_the_sea(country: World) -> None:
    country.assert_rivers_overlay_the_ground()
    country.assert_rivers_run_down_to({"sea", "lake", "edge"})


def test_region_borders_are_like_any_other_line(country: World) -> None:
    heights = np.where(country.ground.values > 0, country.ground.values, np.nan)

    def along(values: Floats, line: int, width: int) -> float:
        strip = slice(line - width, line + width)
        return float(np.nanmean([values[strip].ravel(), values[:, strip].ravel()]))

    slopes = np.hypot(*np.gradient(heights))
    creases = np.abs(ndimage.laplace(heights))
    for values, width in ((heights, 8), (slopes, 8), (slopes, 1), (creases, 1), (creases, 48)):
        # Each pair of lines lies a region apart, as the borders do.
        pairs = {
            first: along(values, first, width) + along(values, first + 4 * REGION, width)
            for first in range(64, 1472, 16)
        }
        border, others = pairs.pop(768), list(pairs.values())
        assert abs(border - np.mean(others)) < 3 * np.std(others)


def test_a_walker_never_waits_for_a_chunk() -> None:
    """It takes the eleven minutes of the walk."""
    output_of("cargo", "build", "--release", "--example", "walk", folder=ROOT)
    with psutil.Popen(
        [ROOT / "target/release/examples/walk"], stdout=subprocess.PIPE, text=True
    ) as walk:
        lines = [(line, walk.memory_info().rss >> 20) for line in walk.stdout]
    print(*lines, sep="\n")
    assert lines[-1][0].startswith("20 km")
    assert lines[-1][0].endswith(" 0 late frames\n")
    # The next region is simulated between the eighth and the tenth kilometre.
    assert lines[7][1] < 1.1 * lines[2][1]
    assert lines[19][1] < 1.1 * lines[11][1]
