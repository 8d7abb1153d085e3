"""The preset `atlas` on a hundred seeds: its towns, roads, borders, names and labels."""

import csv
import json
import os
import re
import shutil
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from playwright.sync_api import Page
from rasterio.features import rasterize
from scipy import ndimage, sparse

from atlas import Feature, browser, features, touching
from program import Program
from tools import HERE, output_of
from world import Floats, Raster

SEEDS = range(1, 1 + int(os.environ.get("LANDWRIGHT_SEEDS", "100")))
STYLES = ["fantasy", "engraved", "political"]
EXTENT_M = 245_760
# From the ground that a stroke has changed: the width of a large district.
FAR_M = 30_000
WORDS = HERE.parent / "crates/places/society/words"


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    with browser() as opened:
        yield opened


def places(towns: list[Feature]) -> Floats:
    return np.array([town["shape"].coords[0] for town in towns])


def shares_on_barriers(folder: Path, towns: list[Feature]) -> list[float]:
    """Of our borders, and of straight ones. Ridges are the tenth that stands out the most."""
    ground, water = Raster(folder / "height.tif"), Raster(folder / "water.tif").values
    size, z = ground.values.shape, ground.values
    shapes = [(realm["shape"], realm["realm"]) for realm in features(folder, "realms")]
    ours = rasterize(shapes, size, transform=ground.transform, dtype="int32")
    above = z - ndimage.uniform_filter(z, 15)
    barriers = (above > np.quantile(above[ours > 0], 0.9)) | ((water > 0) & (z > 0))
    near = ndimage.binary_dilation(barriers)
    is_capital = np.ones(size)
    is_capital[ground.cells(places([town for town in towns if town["kind"] == "capital"]))] = 0
    rows, columns = ndimage.distance_transform_edt(is_capital, return_indices=True)[1]
    shares = []
    for owners in (ours, np.where(ours > 0, 1 + rows * size[1] + columns, 0)):
        lowest = ndimage.minimum_filter(np.where(owners > 0, owners, 2**30), 2)
        shares.append(float(near[(owners > 0) & (lowest != owners)].mean()))
    return shares


@pytest.mark.parametrize("seed", SEEDS)
def test_a_seed(landwright: Program, page: Page, seed: int) -> None:
    only = "height,water,settlements,roads,realms,map,gazetteer"
    flags = ["--set", "formats.map=svg", "--set", f"map.style={STYLES[seed % 3]}"]
    folder = landwright.generate("atlas", "--seed", seed, "--only", only, *flags)
    towns, roads = features(folder, "settlements"), features(folder, "roads")
    assert len({town["name"] for town in towns}) == len(towns) >= 30
    water = Raster(folder / "water.tif")
    assert (water.at(places(towns)) == 0).all()

    number = {town["id"]: index for index, town in enumerate(towns)}
    ends = np.array([[number[r["from"]], number[r["to"]]] for r in roads if r["kind"] != "sea"])
    joined = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(towns),) * 2)
    groups = sparse.csgraph.connected_components(joined, directed=False)[1]
    landmasses = [town["landmass"] for town in towns]
    assert (
        len(set(zip(groups, landmasses, strict=True))) == len(set(groups)) == len(set(landmasses))
    )
    realms = features(folder, "realms")
    for town in towns:
        assert [r["realm"] for r in realms if r["shape"].contains(town["shape"])] == [town["realm"]]

    listed = set(re.split("[,\n]", (WORDS / "places.txt").read_text().lower()))
    blocked = re.compile((WORDS / "blocked.txt").read_text().strip().replace(",", "|"))
    assert not [
        t for t in towns if t["name"].lower() in listed or blocked.search(t["name"].lower())
    ]

    shown, pairs = touching(page, folder / "map.svg")
    assert not pairs
    assert {f"label-settlement-{t['id']}" for t in towns if t["kind"] == "capital"} <= shown

    ours, straight = shares_on_barriers(folder, towns)
    print(f"on rivers or ridges: {ours:.2f} against {straight:.2f}")
    assert ours >= 2 * straight
    shutil.rmtree(folder)


@pytest.mark.parametrize("seed", SEEDS[::10])
def test_towns_stay_dry_at_larger_sizes(landwright: Program, seed: int) -> None:
    for size in (1024 + 97 * seed % 1000, 4096):
        flags = ["--seed", seed, "--size", size, "--only", "water,settlements"]
        folder = landwright.generate("atlas", *flags)
        assert (Raster(folder / "water.tif").at(places(features(folder, "settlements"))) == 0).all()
        shutil.rmtree(folder)


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_a_new_range_leaves_the_rest(landwright: Program, seed: int) -> None:
    flags = ["atlas", "--seed", seed, "--only", "height,rivers,settlements"]
    # To keep its share, the sea would rise on every coast.
    flags += ["--set", "settled.land_share=1", "--set", "settled.lakes=0"]
    folder = landwright.generate(*flags)
    before, ground = features(folder, "settlements"), Raster(folder / "height.tif")
    x, y = places(before)[np.argsort(np.hypot(*(places(before) - EXTENT_M / 2).T))[seed]]
    pinned = [town for town in before if town["shape"].distance(shapely.Point(x, y)) < 15_000]
    edits = ",".join(f"{town['id']}={{pin=true}}" for town in pinned)
    ridge = f"smoothstep(1, 0, hypot((x - {x}) / 30000, (y - {y}) / 12000))"
    uplift = f"root.uplift=0.9 * landmass.uplift + 0.005 * {ridge}"
    changed = landwright.generate(*flags, "--set", uplift, "--set", f"towns.edits={{{edits}}}")
    after = {town["id"]: town for town in features(changed, "settlements")}
    assert all(after[town["id"]]["name"] == town["name"] for town in pinned)

    # Less than the changed basins: only the ground that has itself moved.
    ground.values = ndimage.maximum_filter(
        abs(Raster(changed / "height.tif").values - ground.values), 5
    )
    assert ground.values.max() > 500
    outside = [
        town for town, moved in zip(before, ground.at(places(before)), strict=True) if moved < 1
    ]
    same = [
        t for t in outside if all(after.get(t["id"], {}).get(k) == t[k] for k in ("name", "shape"))
    ]
    print(f"{len(same)} of {len(outside)} towns stay")
    assert len(same) >= 0.9 * len(outside)


def listed_in(folder: Path) -> list[dict[str, str]]:
    with (folder / "gazetteer.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_a_stroke_changes_nothing_far_away(landwright: Program, seed: int) -> None:
    flags = ["atlas", "--seed", seed, "--size", 256, "--only", "height,water,gazetteer"]
    folder = landwright.generate(*flags)
    before = listed_in(folder)
    towns = [row for row in before if row["population"]]
    x, y = (int(towns[5 * seed % len(towns)][axis]) for axis in "xy")
    points = [[x - 6000, y - 2000], [x + 6000, y + 3000]]
    ridge = f"penned.features={{ridge={{kind='ridge',points={points},height=1200,width=10000}}}}"
    drawn = landwright.generate(*flags, "--set", ridge)
    after = listed_in(drawn)

    def ranks(rows: list[dict[str, str]]) -> set[tuple[str, ...]]:
        return {(row["name"], row["kind"]) for row in rows if row["population"]}

    assert ranks(towns) <= ranks(after)

    ground = Raster(folder / "height.tif")
    is_same = np.logical_and.reduce(
        [Raster(folder / f).values == Raster(drawn / f).values for f in ("height.tif", "water.tif")]
    )
    assert 0.8 < is_same.mean() < 1
    ground.values = ndimage.distance_transform_edt(is_same) * EXTENT_M / 256
    away_m = ground.at(np.array([[float(row["x"]), float(row["y"])] for row in before]))
    # Populations follow the land, so they too may change near the stroke.
    keys = ("kind", "id", "name", "x", "y", "population")
    kept = {tuple(row[key] for key in keys) for row in after}
    changed = [
        (row["name"], round(metres))
        for row, metres in zip(before, away_m, strict=True)
        if tuple(row[key] for key in keys) not in kept
    ]
    print(f"{len(changed)} of {len(before)} places change: {changed}")
    assert all(metres < FAR_M for _, metres in changed)


@pytest.mark.parametrize("style", STYLES)
def test_every_output_keeps_names_as_text(landwright: Program, page: Page, style: str) -> None:
    name = "=1+1 <b>\"A\" & 'B'|*"
    first = features(landwright.generate("atlas", "--only", "settlements"), "settlements")[0]["id"]
    edits = f"towns.edits={{{first}={{name={json.dumps(name)}}}}}"
    folder = landwright.generate("atlas", "--set", edits, "--set", f"map.style={style}")
    labels = ["".join(t.itertext()) for t in ET.parse(folder / "map.svg").iterfind(".//{*}text")]
    found = output_of("pdftotext", folder / "map.pdf", "-")
    assert name in labels
    assert [label for label in labels if label not in found] == []
    assert " no " not in "".join(
        line[-24:-16] for line in output_of("pdffonts", folder / "map.pdf").splitlines()
    )
    assert not touching(page, folder / "map.svg")[1]
    with (folder / "gazetteer.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["name"] == "'" + name

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    output_of("tmxrasterizer", folder / "hexes.tmj", folder / "tiled.png")
    tiled = np.asarray(Image.open(folder / "tiled.png").convert("RGB"), dtype=int)
    for cell in json.loads((folder / "hexes.json").read_text())["hexes"]:
        column, row = cell["column"] - 1, cell["row"] - 1
        red, _, blue = tiled[64 * row + 32 * (column % 2) + 6, 56 * column + 26]
        assert (blue > red + 20) == (cell["terrain"] in ("sea", "lake")), cell
