"""The forms that ice and rock give, measured on finished heights."""

from itertools import combinations

import numpy as np
import pytest
from scipy import ndimage, signal

from program import Program
from world import Floats, Raster, World

CELL_M = 30.0
ROCKS = ("granite", "basalt", "sandstone", "limestone", "schist", "shale")


def section_powers(world: World, least_m3s: float = 1.0, reach_m: float = 900) -> list[float]:
    """The power of the distance that fits the rise, on each high side of a large river."""
    ground, powers = world.ground, []
    out = np.arange(2 * CELL_M, reach_m + 1, CELL_M)
    for river in (river for river in world.rivers.values() if river.discharge_m3s > least_m3s):
        line = river.points[len(river.points) // 3 :]
        for before, here, after in zip(line[::40], line[20::40], line[40::40], strict=False):
            east, north = (after - before)[:2] / np.hypot(*(after - before)[:2])
            for side in (1, -1):
                points = here[:2] + side * np.outer(out, [north, -east])
                columns, rows = ~ground.transform @ points.T
                heights = ndimage.map_coordinates(
                    ground.values, [rows - 0.5, columns - 0.5], order=1, cval=np.nan
                )
                if np.isnan(heights).any():
                    continue
                # A side ends at the first crest.
                rise = (heights - here[2])[: heights.argmax() + 1]
                if len(rise) > 10 and rise[-1] > 100 and rise.min() > -10:
                    shares, trials = out[: len(rise)] / out[len(rise) - 1], np.arange(0.3, 5, 0.02)
                    shapes = shares ** trials[:, None]
                    fits = (shapes @ rise) ** 2 / (shapes**2).sum(1)
                    powers.append(float(trials[fits.argmax()]))
    return powers


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("preset", "low", "high"), [("alps", 1.5, 2.5), ("mountains", 0.7, 1.35)])
def test_ice_makes_troughs_of_valleys(
    landwright: Program, preset: str, low: float, high: float, seed: int
) -> None:
    only = "height,water,rivers"
    world = World(landwright.generate(preset, "--seed", seed, "--size", 2048, "--only", only))
    powers = section_powers(world)
    print(preset, seed, len(powers), np.quantile(powers, [0.25, 0.5, 0.75]).round(2))
    assert low <= np.median(powers) <= high


def inlets(heights: Floats, cell_m: float) -> list[tuple[float, float, float]]:
    """For each: its length over its mean width, its greatest depth, and that of its mouth."""
    seas, _ = ndimage.label(heights <= 0)
    is_sea = seas == np.bincount(seas[:, 0][seas[:, 0] > 0]).argmax()
    offshore_m = ndimage.distance_transform_edt(is_sea) * cell_m
    wide, _ = ndimage.label(offshore_m > 2000)
    is_wide = np.isin(wide, wide[:, 0][wide[:, 0] > 0])
    is_open = is_sea & (ndimage.distance_transform_edt(~is_wide) * cell_m <= 2100)
    # Steps through the water, along sides and corners in turn, are about a cell long.
    steps, reached = np.zeros(heights.shape), is_open
    for step in range(1, 10_000):
        grown = ndimage.binary_dilation(reached, ndimage.generate_binary_structure(2, 1 + step % 2))
        new = grown & is_sea & ~reached
        if not new.any():
            break
        steps[new], reached = step, reached | new
    found, (parts, count) = [], ndimage.label(steps > 0)
    is_middle = offshore_m >= ndimage.maximum_filter(offshore_m, 3) - 0.5 * cell_m
    for part in (parts == number for number in range(1, count + 1)):
        if (length_m := steps[part].max() * cell_m) > 8000:
            width_m = 2 * offshore_m[part & is_middle].mean()
            mouth = part & (steps * cell_m < 500)
            found.append((length_m / width_m, -heights[part].min(), -heights[mouth].min()))
    return found


@pytest.mark.parametrize("seed", range(5))
def test_fjords_are_long_and_have_sills(landwright: Program, seed: int) -> None:
    folder = landwright.generate("fjords", "--seed", seed, "--size", 512, "--only", "height")
    found = inlets(Raster(folder / "height.tif").values, 120)
    print(seed, np.round(found).tolist())
    assert any(ratio >= 10 and inside > 1.2 * mouth for ratio, inside, mouth in found)


def test_each_rock_has_its_own_slopes_and_valleys(landwright: Program) -> None:
    measured = {}
    for rock in ROCKS:
        shares = [f"--set=geology.{other}={int(other == rock)}" for other in ROCKS]
        folder = landwright.generate("mountains", "--size", 2048, "--only", "height", *shares)
        heights = Raster(folder / "height.tif").values
        slope = np.median(np.hypot(*np.gradient(heights, CELL_M)))
        # A valley is a dip along a row that is deeper than half of a cell's usual drop.
        rows = (ndimage.gaussian_filter(heights, 10) - heights)[::8]
        dips = sum(len(signal.find_peaks(row, prominence=0.5 * CELL_M * slope)[0]) for row in rows)
        spacing_m = CELL_M * rows.size / dips
        measured[rock] = np.array([slope, spacing_m])
        print(f"{rock}: slope {slope:.2f}, valleys {spacing_m:.0f} m apart")
    for one, other in combinations(ROCKS, 2):
        assert np.abs(np.log(measured[one] / measured[other])).max() > 0.1, (one, other)
