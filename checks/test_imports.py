"""Real elevation files as published, measured against GDAL's reading of the same files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import rasterio.warp
from scipy import ndimage

from conftest import data_folder
from program import Program
from world import Floats, Raster, World

FOLDER = data_folder() / "imports"
EXPECTED: dict[str, Any] = {
    str(path.with_name(name).relative_to(FOLDER)): facts
    for path in sorted(FOLDER.rglob("expected.json"))
    for name, facts in json.loads(path.read_text()).items()
}


@dataclass(frozen=True)
class Import:
    path: Path
    source: Raster
    world: World

    def in_source(self, points: Floats) -> Floats:
        """Points of the build, in the source's coordinates. A file with no system is in degrees."""
        target = self.source.crs or "EPSG:4326"
        moved = rasterio.warp.transform(self.world.ground.crs, target, points[:, 0], points[:, 1])
        return np.column_stack(moved)


@pytest.fixture(scope="module", params=EXPECTED)
def built(request: pytest.FixtureRequest, landwright: Program, data: Path) -> Import:
    path = data / "imports" / request.param
    return Import(path, Raster(path), World(landwright.generate(path)))


@pytest.mark.parametrize("name", EXPECTED)
def test_inspect_gives_the_known_facts(landwright: Program, data: Path, name: str) -> None:
    facts = json.loads(landwright.run("inspect", data / "imports" / name, "--json"))
    for key in ("width", "height", "min", "max", "mean", "nodata_count"):
        assert facts[key] == pytest.approx(EXPECTED[name][key], abs=1e-4, rel=0), key


def test_its_corners_lie_where_they_did(built: Import) -> None:
    ours = built.in_source(np.reshape(built.world.ground.bounds, (2, 2)))
    cell = np.abs([built.source.transform.a, built.source.transform.e])
    assert (np.abs(ours - np.reshape(built.source.bounds, (2, 2))) <= cell).all()


def test_its_cells_are_true_metres(built: Import) -> None:
    cells_m = np.abs([built.world.ground.transform.a, built.world.ground.transform.e])
    known = EXPECTED[str(built.path.relative_to(FOLDER))]
    extent_m = np.multiply(known["ground_cell_size_m"], [known["width"], known["height"]])
    assert cells_m[0] == cells_m[1]
    assert cells_m * built.world.ground.values.shape[::-1] == pytest.approx(extent_m, rel=0.01)


def test_its_heights_fit_best_where_they_lie(built: Import) -> None:
    ground, source = built.world.ground, built.source
    rows, columns = np.random.default_rng(0).integers(ground.values.shape, size=(20_000, 2)).T
    centres = np.column_stack(ground.transform @ (columns + 0.5, rows + 0.5))
    across, down = ~source.transform @ tuple(built.in_source(centres).T)

    def misfit_m(east: float, south: float) -> float:
        places = [down - 0.5 + south, across - 0.5 + east]
        theirs = ndimage.map_coordinates(source.values, places, order=1, mode="nearest")
        return float(np.nanmean(np.abs(theirs - ground.values[rows, columns])))

    shifted_m = min(misfit_m(*shift) for shift in [(0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25)])
    print(f"{built.path.name}: off by {misfit_m(0, 0):.2f} m, and {shifted_m:.2f} m if shifted")
    assert misfit_m(0, 0) < shifted_m


def test_its_rivers_overlay_its_heights(built: Import) -> None:
    assert len(built.world.rivers) >= 10
    built.world.assert_rivers_overlay_the_ground()


def test_its_rivers_leave_the_map(built: Import) -> None:
    # None of these regions has a closed basin, so a sink would be a fault.
    built.world.assert_rivers_run_down_to({"sea", "edge"})


def test_its_rivers_lie_in_the_real_valleys(built: Import) -> None:
    # A valley lies half a metre or more below the mean of the 9 by 9 cells around it, and a ridge
    # as far above. A plain is neither, and says nothing about where a river belongs.
    source = built.source.values
    is_known = np.isfinite(source)
    sums = ndimage.uniform_filter(np.where(is_known, source, 0), 9)
    counts = ndimage.uniform_filter(is_known.astype(float), 9)
    depth_m = sums / np.where(is_known, counts, np.nan) - source
    under_rivers = depth_m[built.source.cells(built.in_source(built.world.river_points()))]
    share, chance = (np.sum(d >= 0.5) / np.sum(np.abs(d) >= 0.5) for d in (under_rivers, depth_m))
    print(f"{built.path.name}: {share:.1%} in valleys, by chance {chance:.1%}")
    assert share > 0.9


def test_a_window_of_sixteen_tiles_is_seamless_and_takes_under_a_gigabyte(
    landwright: Program, tmp_path: Path
) -> None:
    def ground(east: Floats, north: Floats) -> Floats:
        return np.asarray(500 * np.sin(40 * east) * np.cos(31 * north) + 60 * north - 1200)

    steps = np.arange(3601) / 3600
    for west, south in np.ndindex(4, 4):
        heights = ground(west + steps[None], 43 + south - steps[:, None])
        heights.round().astype(">i2").tofile(tmp_path / f"N{42 + south}E00{west}.hgt")
    out, window = tmp_path / "out", "6700,9450,1024,1024"
    run = landwright.measure("generate", *tmp_path.glob("*.hgt"), "--window", window, "--out", out)
    print(f"{run.peak_bytes / 1e6:.0f} MB in {run.wall_s:.1f} s")
    assert run.status == 0
    assert run.peak_bytes < 1e9
    built, water = Raster(out / "height.tif"), Raster(out / "water.tif")
    rows, columns = np.indices((1024, 1024)).reshape(2, -1)[:, ::7]
    x, y = built.transform @ (columns + 0.5, rows + 0.5)
    error_m = built.values[rows, columns] - ground(
        *np.array(rasterio.warp.transform(built.crs, "EPSG:4326", x, y))
    )
    is_far_from_rivers = ~ndimage.maximum_filter(water.values > 0, 15)[rows, columns]
    assert np.abs(error_m[is_far_from_rivers]).max() < 1
