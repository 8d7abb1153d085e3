"""Shapes, controls, sculpting and the open world, on many seeds."""

import csv
import itertools
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from atlas import features
from program import Program
from world import Floats, Raster

Mask = NDArray[np.bool_]
BY_CORNERS = np.ones((3, 3))
CELL_M, EXTENT_M = 60, 61440

# That of `sculpt` on `island`, beyond a stroke's edge.
REACH_M = 1000


def heights(landwright: Program, source: object, seed: int, *flags: object) -> Floats:
    folder = landwright.generate(source, "--seed", seed, "--only", "height", *flags)
    return Raster(folder / "height.tif").values


def parts(mask: Mask, least: float) -> list[Mask]:
    """Those that hold at least a share of it, the largest first."""
    labels, _ = ndimage.label(mask, BY_CORNERS)
    sizes = np.bincount(labels[mask])
    return [labels == n for n in np.argsort(-sizes) if sizes[n] >= max(least * mask.sum(), 1)]


def edges(mask: Mask) -> list[bool]:
    """Whether it reaches the middle of the north, east, south and west edge."""
    middle = slice(len(mask) // 3, -len(mask) // 3)
    return [bool(np.rot90(mask, turns)[0, middle].any()) for turns in range(4)]


def is_inside(mask: Mask) -> bool:
    return bool(mask[1:-1, 1:-1].sum() == mask.sum())


def is_peninsula(land: Mask) -> bool:
    """One land holds one edge, and runs from it past the middle with sea on both sides."""
    main = parts(land, 0.8)[0]
    main = np.rot90(main, edges(main).index(True))
    beyond = main[len(main) // 2 :]
    return sum(edges(main)) == 1 and beyond.mean() > 0.03 and not beyond[:, [0, -1]].any()


def is_isthmus(land: Mask) -> bool:
    """One land joins two opposite edges, parts two seas, and has a narrow neck."""
    main = parts(land, 0.8)[0]
    main = main if edges(main)[0] else main.T
    seas = [edges(sea) for sea in parts(~main, 0.15)]
    is_narrow = main.mean(axis=1).min() < 0.5 * min(main[0].mean(), main[-1].mean())
    sides = sorted((sea[1], sea[3]) for sea in seas)
    return is_narrow and sides == [(False, True), (True, False)]


def is_mainland(land: Mask) -> bool:
    main, sea = parts(land, 0.9)[0], parts(~land, 0.8)[0]
    turned = ((np.rot90(main, turns), np.rot90(sea, turns)) for turns in range(4))
    return any(own[0].mean() > 0.95 and other[-1].mean() > 0.95 for own, other in turned)


def is_atoll(land: Mask) -> bool:
    lagoon = ndimage.binary_fill_holes(land) & ~land
    return is_inside(land) and lagoon.sum() > land.sum()


SHAPES: dict[str, Callable[[Mask], bool]] = {
    "island": lambda land: is_inside(land) and len(parts(land, 0.85)) == 1,
    "archipelago": lambda land: len(parts(land, 0.01)) >= 6 and not parts(land, 0.5),
    "continents": lambda land: 2 <= len(parts(land, 0.1)) <= 4 and not parts(land, 0.7),
    "peninsula": is_peninsula,
    "isthmus": is_isthmus,
    "inland_sea": lambda land: is_inside(parts(~land, 0.8)[0]),
    "mainland": is_mainland,
    "atoll": is_atoll,
    "landlocked": lambda land: bool(land.all()),
}


@pytest.mark.parametrize("preset", ["island", "atlas"])
def test_seeds_differ_in_shape(landwright: Program, preset: str) -> None:
    lands = [heights(landwright, preset, seed, "--size", 256) > 0 for seed in range(20)]
    overlaps = [(a & b).sum() / (a | b).sum() for a, b in itertools.combinations(lands, 2)]
    print(f"{preset}: masks overlap by {np.mean(overlaps):.2f}")
    assert np.mean(overlaps) <= 0.55


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_what_its_name_says(landwright: Program, shape: str) -> None:
    flags = ["--size", 512, "--set", f"shape={shape}"]
    lands = {seed: heights(landwright, "island", seed, *flags) > 0 for seed in range(100, 120)}
    assert [seed for seed, land in lands.items() if not SHAPES[shape](land)] == []


@pytest.mark.parametrize("shape", SHAPES)
def test_the_share_and_the_summit_are_met(landwright: Program, shape: str) -> None:
    random, misses = np.random.default_rng(len(shape)), []
    for seed in range(200, 210):
        share = 1 if shape == "landlocked" else round(random.uniform(0.15, 0.75), 2)
        highest_m = round(np.exp(random.uniform(np.log(150), np.log(5000))))
        controls = [f"shape={shape}", f"land_share={share}", f"highest={highest_m}"]
        z = heights(landwright, "island", seed, *(f"--set={it}" for it in controls))
        misses.append([(z > 0).mean() - share, z.max() / highest_m - 1])
    print(shape, np.round(np.min(misses, axis=0), 3), np.round(np.max(misses, axis=0), 3))
    assert (np.abs(misses) <= [0.03, 0.05]).all()


@pytest.mark.parametrize("preset", ["alps", "archipelago", "fjords", "hills", "mountains"])
@pytest.mark.parametrize("share", [0.35, 0.8])
def test_other_presets_meet_the_share(landwright: Program, preset: str, share: float) -> None:
    flags = ["--size", 256, "--set=shape=mainland", f"--set=land_share={share}"]
    assert abs((heights(landwright, preset, 210, *flags) > 0).mean() - share) <= 0.04


def steep_share(folder: Path) -> float:
    z = Raster(folder / "height.tif").values
    return float((np.hypot(*np.gradient(z, EXTENT_M / len(z)))[z > 0] > 0.25).mean())


def total(name: str, measure: Callable[[shapely.Geometry], float]) -> Callable[[Path], float]:
    return lambda folder: sum(measure(it["shape"]) for it in features(folder, name))


def mean_of(name: str) -> Callable[[Path], float]:
    return lambda folder: float(Raster(folder / f"{name}.tif").values.mean())


def outflow(folder: Path) -> float:
    return float(
        sum(it["discharge_m3s"] for it in features(folder, "rivers") if it["into"] == "sea")
    )


SHARES = [0, 0.25, 0.5, 0.75, 1]
MEASURES: dict[str, tuple[list[float], Callable[[Path], float]]] = {
    "across": ([2e3, 1e4, 6e4, 4e5, 2e6], total("rivers", shapely.length)),
    "mountains": (SHARES, steep_share),
    "rivers": (SHARES, total("rivers", shapely.length)),
    "lakes": (SHARES, total("lakes", shapely.area)),
    "temperature": ([-5, 3, 11, 19, 27], mean_of("warmth")),
    "rain": ([300, 700, 1200, 2000, 3000], outflow),
}


@pytest.mark.parametrize("control", MEASURES)
def test_a_control_moves_its_measure(landwright: Program, tmp_path: Path, control: str) -> None:
    (recipe := tmp_path / "island.toml").write_text(
        landwright.run("new", "island") + 'warmth = "warmth"\n'
    )
    steps, measure = MEASURES[control]
    for seed in range(300, 304):
        flags = [recipe, "--seed", seed, "--size", 512, "--only", "height,rivers,lakes,warmth"]
        found = [measure(landwright.generate(*flags, f"--set={control}={it}")) for it in steps]
        assert (np.diff(found) > 0).all(), (seed, found)


def stroke(**keys: object) -> str:
    pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items())
    return f"--set=sculpted.features={{ it = {{ {pairs} }} }}"


def place(row: float, column: float) -> list[float]:
    return [CELL_M * (column + 0.5), EXTENT_M - CELL_M * (row + 0.5)]


@pytest.mark.parametrize("seed", range(400, 410))
def test_a_peak_stands_where_it_was_put(landwright: Program, seed: int) -> None:
    random, before = np.random.default_rng(seed), heights(landwright, "island", seed)
    row, column = random.choice(np.argwhere(before > 0))
    top_m = round(before[row, column] + random.uniform(200, 1500))
    x, y = np.array(place(row, column)) + random.uniform(-30, 30, 2)
    width_m = random.uniform(2000, 8000)
    peak = stroke(kind="peak", points=[x, y], height=top_m, width=width_m)
    side_m = 120 * (width_m // 400)
    west, south = (CELL_M * (at // CELL_M) - side_m / 2 for at in (x, y))
    for cell_m in (60, 20, 3.75):
        area = ["--cell", cell_m, f"--area={west},{south},{side_m},{side_m}"]
        z = heights(landwright, "island", seed, peak, *area)
        row, column = np.unravel_index(z.argmax(), z.shape)
        off = [west + (column + 0.5) * cell_m - x, south + side_m - (row + 0.5) * cell_m - y]
        assert abs(z.max() / top_m - 1) <= 0.01
        assert np.abs(off).max() <= cell_m, cell_m


@pytest.mark.parametrize("seed", range(500, 512))
def test_a_stroke_on_a_ridge_changes_nothing_far_off(landwright: Program, seed: int) -> None:
    random, flags = np.random.default_rng(seed), ["--seed", seed, "--only", "height,rivers,lakes"]
    plain = landwright.generate("island", *flags)
    before = Raster(plain / "height.tif").values
    is_crest = (before == ndimage.maximum_filter(before, 25)) & (before > 300)
    row, column = random.choice(np.argwhere(is_crest))
    kind, rise_m = [("raise", 5), ("raise", 80), ("peak", 400), ("ridge", 200)][seed % 4]
    width_m = 300 if rise_m == 5 else 2000
    points = [place(row, column), place(row + 9, column + 14)][: 1 + (kind == "ridge")]
    height_m = rise_m + (kind != "raise") * before[row, column]
    keys = stroke(kind=kind, points=points, height=height_m, width=width_m)
    folder = landwright.generate("island", *flags, keys)
    after = Raster(folder / "height.tif").values
    rows, columns = np.nonzero(after != before)
    changed = shapely.points(CELL_M * (columns + 0.5), EXTENT_M - CELL_M * (rows + 0.5))
    line = shapely.LineString(points * 2)
    far = changed[shapely.distance(changed, line) > width_m / 2 + REACH_M]
    rivers = [it["shape"] for own in (plain, folder) for it in features(own, "rivers")]
    strays = far[~shapely.dwithin(far, shapely.MultiLineString(rivers), 2 * CELL_M)]
    # A stroke that dams a valley makes a lake or a new river, which changes the land around it.
    old, new = (
        shapely.union_all(
            [it["shape"] for name in ("rivers", "lakes") for it in features(own, name)]
        )
        for own in (plain, folder)
    )
    new = new.difference(old.buffer(CELL_M))
    strays = strays[~shapely.dwithin(strays, new, REACH_M)]
    print(f"{kind}: {len(changed)} samples change, {len(far)} far off, {len(strays)} off rivers")
    assert (after - before).max() > 0.6 * rise_m - 3
    assert len(strays) == 0


@pytest.mark.parametrize("seed", range(600, 610))
def test_the_open_world_holds_together(landwright: Program, seed: int) -> None:
    outputs = "settlements,roads,streets,buildings,plants,mouths,lakes"
    folder = landwright.generate("openworld", "--seed", seed, "--only", outputs)
    places, roads = features(folder, "settlements"), features(folder, "roads")
    network = shapely.union_all([road["shape"].buffer(1) for road in roads])
    assert len(places) >= 4
    assert network.geom_type == "Polygon"
    assert all(network.distance(it["shape"]) < 1 for it in places)
    assert features(folder, "lakes")

    with (folder / "plants.csv").open() as file:
        trees = shapely.points([[float(it["x"]), float(it["y"])] for it in csv.DictReader(file)])
    lines = roads + features(folder, "streets")
    mouths, roofs = features(folder, "mouths"), features(folder, "buildings")
    barred = [it["shape"].buffer(it.get("width_m", 3) / 2) for it in lines]
    barred += [it["shape"] for it in roofs] + [it["shape"].buffer(4) for it in mouths]
    assert len(trees) > 50_000
    assert mouths
    assert all(min(it["shape"].distance(roof["shape"]) for roof in roofs) < 150 for it in places)
    assert shapely.STRtree(trees).query(barred, "intersects").size == 0
