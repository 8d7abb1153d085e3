"""The classic methods and drawings, on many seeds and at full size."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
import shapely
from scipy import ndimage

from measures import rms, shrunk
from program import Program
from world import Floats, Raster, World

ROOT_CELL_M = 240


def drawn(landwright: Program, kind: str) -> dict[str, Floats]:
    features = tomllib.loads(landwright.run("new", "sketch"))["nodes"]["sketch"]["features"]
    return {name: np.array(f["points"], float) for name, f in features.items() if f["kind"] == kind}


def centres(raster: Raster, is_chosen: np.ndarray) -> Floats:
    rows, columns = np.nonzero(is_chosen)
    return np.column_stack(raster.transform @ (columns + 0.5, rows + 0.5))


def test_no_roughened_ring_crosses_any(landwright: Program, tmp_path: Path) -> None:
    recipe = tmp_path / "rings.toml"
    recipe.write_text(
        "format = 1\nworld.extent = 4096\noutputs.coast = 'rough.regions'\n[nodes]\n"
        "cells = { op = 'automaton', cell_size = 128, steps = 1 }\n"
        "rings = { op = 'contours', input = 'cells', level = 0.5, resolution = 32 }\n"
        "rough = { op = 'roughen', regions = 'rings', roughness = 1, detail = 20 }\n"
    )
    for seed in range(1000):
        landwright.run("generate", recipe, "--seed", seed, "--out", tmp_path / "out")
        features = json.loads((tmp_path / "out/coast.geojson").read_text())["features"]
        rings = [ring for feature in features for ring in feature["geometry"]["coordinates"]]
        assert sum(map(len, rings)) > 2000
        assert shapely.MultiLineString(rings).is_simple, seed


@pytest.mark.parametrize("op", ["droplet_erosion", "thermal_erosion"])
def test_erosion_is_the_same_at_every_size(landwright: Program, tmp_path: Path, op: str) -> None:
    recipe = tmp_path / "eroded.toml"
    recipe.write_text(
        "format = 1\nworld.extent = 8192\noutputs.change = 'change'\n[nodes]\n"
        "hills = { op = 'simplex', wavelength = 3000, amplitude = 500, octaves = 5 }\n"
        f"worn = {{ op = '{op}', height = 'hills + 900', cell_size = 16 }}\n"
        "change = { op = 'expr', expr = 'worn - hills - 900' }\n"
    )
    small, large = (
        Raster(landwright.generate(recipe, "--size", size) / "change.tif").values
        for size in (512, 2048)
    )
    share = rms(small - shrunk(large, 4)) / rms(small)
    print(f"{op}: the sizes differ by {share:.1%} of what it moves")
    assert share < 0.1


@pytest.mark.parametrize("seed", range(10))
def test_the_sketch_is_kept(landwright: Program, seed: int) -> None:
    world = World(landwright.generate("sketch", "--seed", seed))
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea"})
    is_land = world.ground.values > 0
    shore = centres(world.ground, is_land & ~ndimage.binary_erosion(is_land))
    rings = [shapely.LinearRing(ring) for ring in drawn(landwright, "coast").values()]
    coast_m = shapely.hausdorff_distance(
        shapely.MultiPoint(shore), shapely.segmentize(shapely.MultiLineString(rings), 50)
    )
    land = shapely.MultiPolygon([shapely.Polygon(ring) for ring in rings])
    rivers_m = []
    for name, points in drawn(landwright, "river").items():
        (river,) = (river for river in world.rivers.values() if river.name == name)
        lines = [shapely.LineString(line[:, :2]) & land for line in (points, river.points)]
        rivers_m.append(shapely.hausdorff_distance(*lines, densify=0.1))
    print(f"seed {seed}: the coast strays {coast_m:.0f} m, and rivers {max(rivers_m):.0f} m")
    assert max(coast_m, *rivers_m) <= ROOT_CELL_M

    # The long water crosses the spine here.
    across = world.ground.at(np.column_stack([np.arange(12500, 17500, 30), np.full(167, 14200)]))
    assert min(across[:50].max(), across[-50:].max()) - across[60:100].min() > 600


@pytest.mark.parametrize("size", [1024, 1500, 4096, 32768])
def test_a_site_stays_flat(landwright: Program, size: int) -> None:
    (site,) = map(shapely.Polygon, drawn(landwright, "site").values())
    window = ",".join(str(metres * size // 30720) for metres in (12000, 22000, 2200, 2200))
    folder = landwright.generate("sketch", "--size", size, "--window", window)
    ground = Raster(folder / "height.tif")
    is_inside = shapely.contains_xy(site, centres(ground, np.isfinite(ground.values)))
    assert is_inside.sum() > 1000
    assert np.ptp(ground.values.ravel()[is_inside]) == 0


@pytest.mark.parametrize("seed", range(5))
def test_rivers_run_down_a_mesh(landwright: Program, seed: int) -> None:
    world = World(landwright.generate("polygons", "--seed", seed))
    assert len(world.rivers) >= 10
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea"})


@pytest.mark.parametrize(
    ("op", "most"), [("voronoi", "mesh.count=4e6"), ("roughen", "coast.detail=0.05")]
)
def test_the_heaviest_limits_give_a_result(
    landwright: Program, tmp_path: Path, op: str, most: str
) -> None:
    recipe = landwright.run("nodes", op, "--example")
    (tmp_path / "example.toml").write_text(recipe)
    name = next(iter(tomllib.loads(recipe)["outputs"]))
    folder = landwright.generate(tmp_path / "example.toml", "--set", most, "--only", name)
    assert np.ptp(Raster(folder / f"{name}.tif").values) > 0
