"""One world at every scale: a planet's regions, and a ford's battle map."""

import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
import shapely
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, spatial

from atlas import Feature, features
from program import Program

Floats = NDArray[np.float64]

RADIUS_M = 6_371_000
SIDE_M = 2_000_000
PLANET_CELL_M = 2 * np.pi * RADIUS_M / 768
GREAT_M3S = 3000


def on_region(degrees: Floats, centre: tuple[float, float]) -> Floats:
    """By the azimuthal equidistant projection."""
    (lon, lat), (lon0, lat0) = np.radians(degrees).T, np.radians(centre)
    up = np.sin(lat0) * np.sin(lat) + np.cos(lat0) * np.cos(lat) * np.cos(lon - lon0)
    east = np.cos(lat) * np.sin(lon - lon0)
    north = np.cos(lat0) * np.sin(lat) - np.sin(lat0) * np.cos(lat) * np.cos(lon - lon0)
    scale = RADIUS_M / np.sinc(np.arccos(np.clip(up, -1, 1)) / np.pi)
    return np.asarray(np.stack([east * scale, north * scale], -1) + SIDE_M / 2)


def is_inside(places: Floats, by_m: float) -> NDArray[np.bool_]:
    return np.asarray(((places > by_m) & (places < SIDE_M - by_m)).all(-1))


def sea_of(folder: Path) -> tuple[NDArray[np.bool_], rasterio.Affine]:
    with rasterio.open(folder / "height.tif") as heights, rasterio.open(folder / "water.tif") as w:
        height, depth = heights.read(1), w.read(1)
        return (depth > 0) & (np.abs(height + depth) < 0.01), heights.transform


def shore(sea: NDArray[np.bool_], transform: rasterio.Affine) -> Floats:
    down, across = np.nonzero(sea[1:] != sea[:-1]), np.nonzero(sea[:, 1:] != sea[:, :-1])
    rows, columns = np.r_[down[0] + 1, across[0] + 0.5], np.r_[down[1] + 0.5, across[1] + 1]
    return np.array(transform * (columns, rows)).T


def without_specks(sea: NDArray[np.bool_], least: float) -> NDArray[np.bool_]:
    """Without the ponds and the islets of fewer samples, which a region may add."""
    for kind in (True, False):
        parts, _ = ndimage.label(sea == kind)
        sea = sea ^ ((parts > 0) & (np.bincount(parts.ravel())[parts] < least))
    return sea


def identity(town: Feature) -> tuple[object, ...]:
    return town["id"], town["name"], town["realm"]


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_region_only_adds(landwright: Program, seed: int) -> None:
    only = ["--seed", seed, "--only", "height,water,rivers,settlements,sites"]
    planet = landwright.generate("world_atlas", *only)
    towns, rivers = features(planet, "settlements"), features(planet, "rivers")
    # Some way up the greatest river of the middle latitudes, with its mouth in view.
    courses = [
        (river["discharge_m3s"], np.degrees(shapely.get_coordinates(river["shape"]) / RADIUS_M))
        for river in rivers
    ]
    _, line = max((c for c in courses if abs(c[1][-1, 1]) < 50), key=lambda course: course[0])
    centre = (round(line[-1, 0], 2), round(line[-1, 1], 2))
    where = ["--set", f"world.center={centre[0]},{centre[1]}", "--set", "world.extent=2000km"]
    region = landwright.generate("world_atlas", *only, *where)

    own = features(region, "settlements")
    places = on_region(np.array([[town["lon"], town["lat"]] for town in towns]), centre)
    kept = [town for town, inside in zip(towns, is_inside(places, 0), strict=True) if inside]
    assert {identity(town) for town in kept} <= {identity(town) for town in own}
    assert len(own) >= 3 * len(kept) > 0

    sea, transform = sea_of(region)
    near = shore(without_specks(sea, (PLANET_CELL_M / transform.a) ** 2), transform)
    far = on_region(np.degrees(shore(*sea_of(planet)) / RADIUS_M), centre)
    near = near[is_inside(near, 2 * PLANET_CELL_M)]
    strays = spatial.KDTree(far).query(near)[0] / PLANET_CELL_M

    theirs = {river["id"]: river["discharge_m3s"] for river in features(region, "rivers")}
    errors = [
        abs(theirs.get(river["id"], 0) / river["discharge_m3s"] - 1)
        for river, (discharge, line) in zip(rivers, courses, strict=True)
        if discharge > GREAT_M3S and is_inside(on_region(line[-1:], centre), 2 * PLANET_CELL_M)[0]
    ]
    print(
        f"towns: {len(kept)} of {len(own)}; coast {np.quantile(strays, [0.5, 0.99, 1]).round(2)}"
        f" cells; rivers {np.round(errors, 3)}"
    )
    assert np.quantile(strays, 0.99) <= 1
    assert max(errors) <= 0.05

    ruin = next(site for site in features(region, "sites") if site["kind"] == "ruin")
    for site, file in [(own[-1]["id"], "plan.svg"), (ruin["id"], "level.png")]:
        only = ["--seed", seed, "--site", site, "--only", Path(file).stem]
        assert any(landwright.generate("world_atlas", *only, *where).glob(f"{Path(file).stem}.*"))


def battle_map(landwright: Program, seed: int, key: object) -> tuple[Path, dict[str, object]]:
    around = f"export.uvtt.around={key}"
    only = ["--only", "sites", "--export", "uvtt", "--set", around]
    folder = landwright.generate("atlas", "--seed", seed, *only) / "uvtt"
    return folder, json.loads((folder / "manifest.json").read_text())


@pytest.mark.parametrize("seed", [1, 2, 7])
def test_a_ford_lies_where_the_atlas_has_it(landwright: Program, seed: int) -> None:
    whole = landwright.generate("atlas", "--seed", seed, "--only", "roads,rivers,settlements")
    roads = features(whole, "roads")
    waters = shapely.union_all([river["shape"] for river in features(whole, "rivers")])
    # A town lays its own streets and bridges.
    towns = shapely.union_all([town["shape"] for town in features(whole, "settlements")])
    fords = (road for road in roads if road.get("fords") and not road.get("bridges"))
    road = next(road for road in fords if (road["shape"] & waters).distance(towns) > 1500)
    folder, facts = battle_map(landwright, seed, road["id"])
    picture = np.asarray(Image.open(folder / "level.png").convert("RGB")).astype(float)
    (west, north), side_m = np.array(facts["north_west_m"]), 40 * 1.524
    area = f"{west},{north - 0.75 * side_m},{side_m},{0.75 * side_m}"
    close = ["--seed", seed, "--area", area, "--cell", 0.5, "--only", "rivers"]
    rivers = features(landwright.generate("atlas", *close), "rivers")
    box = shapely.box(west + 1, north - 0.75 * side_m + 1, west + side_m - 1, north - 1)
    river = shapely.union_all([river["shape"] for river in rivers]) & box
    assert river.intersects(road["shape"])

    def blueness(line: shapely.Geometry) -> Floats:
        x, y = shapely.get_coordinates(shapely.segmentize(line, 0.5)).T
        scale = picture.shape[1] / side_m
        red, _, blue = picture[
            ((north - y) * scale).astype(int), ((x - west) * scale).astype(int)
        ].T
        return np.asarray(blue - red)

    wet = blueness(river - road["shape"].buffer(4))
    trodden = blueness((road["shape"] & box) - river.buffer(9))
    print(
        f"ford: {np.mean(wet > 0):.2f} of the river is blue, {np.mean(trodden < -45):.2f} trodden"
    )
    assert np.mean(wet > 0) > 0.8
    assert np.mean(trodden < -45) > 0.8


def test_walls_lie_on_their_ink(landwright: Program) -> None:
    towns = features(landwright.generate("atlas", "--only", "settlements"), "settlements")
    folder, _ = battle_map(landwright, 1, towns[8]["id"])
    level = json.loads((folder / "level.uvtt").read_text())
    pixels = level["resolution"]["pixels_per_grid"]
    ink = np.asarray(Image.open(folder / "level.png").convert("RGB")).astype(float).sum(-1) < 130
    offsets = []
    for wall in level["line_of_sight"]:
        a, b = (pixels * np.array([point["y"], point["x"]]) for point in wall[:2])
        across = np.array([b[1] - a[1], a[0] - b[0]]) / np.hypot(*(b - a))
        steps = np.arange(-12, 12.1, 0.25)
        places = (a + b) / 2 - 0.5 + steps[:, None] * across
        if (
            np.hypot(*(b - a)) > 60
            and (places > 0).all()
            and (places < np.array(ink.shape) - 1).all()
        ):
            dark = ndimage.map_coordinates(ink.astype(float), places.T, order=1)
            assert dark[len(steps) // 2] == 1
            # Another wall or a door beside it hides where its ink ends.
            if dark[0] == dark[-1] == 0:
                offsets.append(abs(np.average(steps, weights=dark)))
    print(
        f"walls: {len(offsets)}, off by {np.median(offsets):.2f} and at most {max(offsets):.2f} px"
    )
    assert len(offsets) >= 5
    assert np.quantile(offsets, 0.9) <= 1
