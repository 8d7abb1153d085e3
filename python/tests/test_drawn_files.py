"""Drawings from a GIS, a paint program, Inkscape and Azgaar's generator."""

import json

import numpy as np
import pytest
import rasterio.warp
import shapely
from desk import UTM, hills
from PIL import Image, ImageDraw

ISLE = [[700, 1500], [4500, 500], [7700, 2500], [6800, 7400], [1500, 7000], [700, 1500]]
ISLE_SHARE = shapely.Polygon(ISLE).area / 8000**2
CREST = [[2200, 4200], [6000, 3800]]


def row(kind, shape, coordinates, **properties):
    geometry = shape and {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": geometry}


def layer(desk, *rows, **members):
    return desk.write(
        "a.geojson", json.dumps({"type": "FeatureCollection", "features": rows, **members})
    )


def drawn(desk, path, keys=""):
    node = f"it = {{ op = 'draw', height = 40, resolution = 64, path = '{path}'{keys} }}"
    return desk.build(desk.recipe(node, world="extent = 8000"), "--size", 64)


def land(built):
    return (built.heights > 0).mean()


def box(west, east):
    return [[[west, 2000], [east, 2000], [east, 6000], [west, 6000], [west, 2000]]]


def test_slivers_and_empty_rows_are_skipped(desk):
    islet = [[300, 300], [320, 300], [320, 320], [300, 300]]
    rows = [row("coast", "MultiPolygon", [[ISLE], [islet]]), row("river", None, None)]
    built = drawn(desk, layer(desk, *rows, row("river", "LineString", [[9e4, 0], [9e4, 900]])))
    assert land(built) == pytest.approx(ISLE_SHARE, abs=0.01)
    assert all(
        words in built.said for words in ("no geometry", "smaller than a cell", "outside the world")
    )


@pytest.mark.parametrize("gap_m", [0, 3, -400])
@pytest.mark.parametrize("keys", ["", ", smooth = true, roughness = 0.3"])
def test_polygons_that_touch_are_one_land(desk, gap_m, keys):
    parts = [
        row("coast", "Polygon", box(1000, 4000)),
        row("coast", "Polygon", box(4000 + gap_m, 7000)),
    ]
    built = drawn(desk, layer(desk, *parts), keys)
    assert built.heights[32, 32] > 40
    assert keys or built.heights == pytest.approx(
        drawn(desk, layer(desk, row("coast", "Polygon", box(1000, 7000)))).heights, abs=3
    )


def test_a_lake_stays_when_its_land_is_joined(desk):
    lake = [[2000, 3000], [3000, 3000], [3000, 5000], [2000, 5000], [2000, 3000]]
    parts = [
        row("coast", "Polygon", [*box(1000, 4000), lake]),
        row("coast", "Polygon", box(4000, 7000)),
    ]
    heights = drawn(desk, layer(desk, *parts)).heights
    assert heights[32, 20] < 0 < heights[32, 32]


def test_an_open_shore_has_land_on_one_side(desk):
    shore = [[0, 3000], [3000, 3500], [5000, 2500], [8000, 3000]]
    pieces = row("coast", "MultiLineString", [shore[:3], shore[:1:-1]])
    north = drawn(desk, layer(desk, pieces)).heights
    south = drawn(
        desk, layer(desk, pieces, row("ridge", "LineString", [[2000, 900], [6000, 900]]))
    ).heights
    assert (north[:30] > 0).all()
    assert (north[50:] < 0).all()
    assert (south[:30] < 0).all()
    assert (south[50:] > 0).all()


def test_heights_count_wherever_the_layer_keeps_them(desk):
    def crest(points, **properties):
        return drawn(
            desk, layer(desk, row("ridge", "LineString", points, width=2600, **properties))
        ).heights

    assert np.array_equal(crest([[*at, 900] for at in CREST]), crest(CREST, height=900))
    assert np.array_equal(crest(CREST, ELEVATION=1500), crest(CREST, height=1500))
    assert crest(CREST, elevation=1500).max() == pytest.approx(1500, rel=0.15)
    rising = crest([[2000, 4062, 300], [6000, 4062, 1100]])[31]
    assert rising[[20, 32, 44]] == pytest.approx([412, 712, 1012], abs=15)


def test_a_layer_over_an_import_may_be_in_any_system(desk):
    desk.raster("dem.tif", hills(), **UTM)
    nodes = "g = { op = 'import', path = 'dem.tif' }\n"
    nodes += "it = { op = 'draw', height = 'g', path = 'a.geojson' }"
    recipe, line = desk.recipe(nodes), [[500_100, 500_500], [4_699_500, 4_699_550]]

    def ridge(system, **members):
        points = np.transpose(rasterio.warp.transform(UTM["crs"], system, *line)).tolist()
        layer(desk, row("ridge", "LineString", points, height=1200, width=200), **members)
        return desk.build(recipe).heights

    expected = ridge(UTM["crs"])
    assert expected.max() > 1100
    assert ridge("EPSG:4326") == pytest.approx(expected, abs=0.5)
    named = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    assert ridge("EPSG:3857", crs=named) == pytest.approx(expected, abs=0.5)
    layer(desk, row("ridge", "LineString", [[100, 140], [500, 190]]))
    assert "(500000, 4699360) to (500640, 4700000)" in desk.refusal(recipe)


def test_a_slip_of_the_hand_is_tidied(desk):
    overshot = [[500, 1550], *ISLE[1:-1], [680, 1300]]
    looped = [[3000, 6300], [4300, 5200], [4400, 5300], [4250, 5350], [4200, 4000], [4600, 400]]
    across = [[1500, 3000], [3000, 3000], [4750, 3000]]
    rows = [row("coast", "LineString", overshot), row("river", "LineString", across, name="Beck")]
    layer(desk, *rows, row("river", "LineString", looped, name="Water"))
    nodes = "s = { op = 'draw', height = 40, resolution = 64, path = 'a.geojson' }\n"
    nodes += "it = { op = 'rivers', height = 's', drawing = 's' }"
    built = desk.build(
        desk.recipe(nodes, "height = 's'\nrivers = 'it'", "extent = 8000"), "--size", 64
    )
    assert land(built) == pytest.approx(ISLE_SHARE, abs=0.03)
    named = {
        river["properties"].get("name"): river["properties"]
        for river in built.features("rivers.geojson")
    }
    assert named["Beck"]["into"] == named["Water"]["id"]


@pytest.mark.parametrize(
    ("sea", "ground", "name"),
    [
        *[
            (blue, "#22b14c", "a.png")
            for blue in ("#99d9ea", "#00a2e8", "#87ceeb", "#000080", "#4682b4")
        ],
        ("#99d9ea", "white", "a.png"),
        ("#3f48cc", "#b5e61d", "a.png"),
        ("#00a2e8", "#22b14c", "a.jpg"),
        ("black", "white", "a.png"),
        ("black", "white", "a.jpg"),
        ("black", "#010101", "a.bmp"),
        ("white", "#22b14c", "a.png"),
        ("#00000000", "#00c800", "a.png"),
        ("#00000000", "black", "a.png"),
    ],
)
def test_a_painted_island_keeps_its_sea(desk, sea, ground, name):
    painting = Image.new("RGBA" if name == "a.png" else "RGB", (256, 256), sea)
    ImageDraw.Draw(painting).ellipse((37, 37, 219, 219), ground)
    painting.save(desk / name)
    assert land(drawn(desk, name)) == pytest.approx(0.4, abs=0.015)


def test_an_inkscape_drawing_is_read_by_labels_and_colours(desk):
    outline = " ".join(f"{x / 80},{100 - y / 80}" for x, y in ISLE)
    desk.write(
        "a.svg",
        f"""<?xml version="1.0"?>
        <svg xmlns="http://www.w3.org/2000/svg"
             xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
             width="200mm" height="200mm" viewBox="0 0 100 100">
          <rect width="100" height="100" style="fill:#87cdde"/>
          <image href="a.svg" width="9" height="9"/>
          <g id="layer1" inkscape:label="Layer 1" transform="translate(5,0)">
            <polygon points="{outline}" transform="translate(-5)" style="fill:#d3bc5f;stroke:#000"/>
            <circle cx="30" cy="30" r="5" fill="green"/>
            <circle cx="60" cy="25" r="6" fill="#5599ff"/>
          </g>
          <g id="layer2" inkscape:label="Mountains">
            <path d="m 25,60 c 10,-3 30,3 45,0" style="fill:none;stroke:#000;stroke-width:12"/>
          </g>
          <path d="M 0,0 H 90" style="display:none;stroke:#f00"/>
        </svg>""",
    )
    built = drawn(desk, "a.svg")
    assert land(built) == pytest.approx(ISLE_SHARE - np.pi * 0.06**2, abs=0.01)
    assert built.heights[16, 41] < 0
    assert np.unravel_index(built.heights.argmax(), (64, 64))[0] in (37, 38, 39)


def azgaar_export():
    """A round island with a peak, on 24 by 16 cells of 10 pixels. A pixel is a kilometre."""
    points = [[10 * x + 5, 10 * y + 5] for y in range(16) for x in range(24)]
    heights = [max(5, round(62 - 0.7 * np.hypot(x - 95, y - 75))) for x, y in points]
    turns = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    burgs = [
        {"i": 1, "name": "Ashford", "x": 70, "y": 60, "population": 12.5, "capital": 1},
        {"i": 2, "name": "Gone", "x": 100, "y": 50, "population": 1, "removed": True},
        {"i": 3, "name": 'Tarn "End"', "x": 110, "y": 110, "population": 0.4, "capital": 0},
    ]
    return {
        "info": {
            "description": "Azgaar's Fantasy Map Generator output",
            "width": 240,
            "height": 160,
        },
        "settings": {
            "distanceUnit": "km",
            "distanceScale": 1,
            "heightExponent": "2",
            "populationRate": 1000,
        },
        "pack": {
            "cells": [{"p": at, "g": index, "f": 2} for index, at in enumerate(points)],
            "vertices": [{"p": [95 + 60 * np.cos(turn), 75 + 60 * np.sin(turn)]} for turn in turns],
            "features": [
                0,
                {"i": 1, "type": "ocean"},
                {"i": 2, "type": "island", "vertices": list(range(60))},
            ],
            "burgs": [{}, *burgs],
            "rivers": [{"i": 1, "name": "Lode", "cells": [7 * 24 + x for x in range(11, 17)]}],
        },
        "grid": {
            "cells": [{"h": height, "f": 1} for height in heights],
            **{"points": points, "spacing": 10, "cellsX": 24, "cellsY": 16},
        },
    }


def test_azgaars_map_gives_its_coast_heights_rivers_and_towns(desk):
    flags = ["--size", 120, "--set", "sketch.resolution=96", "--set", "towns.resolution=96"]
    desk.write("map.json", json.dumps(azgaar_export()))
    built = desk.build("map.json", *flags, "--only", "height,rivers,settlements")
    assert (built.heights.shape, built.cell_m) == ((80, 120), 2000)
    assert land(built) == pytest.approx(np.pi * 60**2 / 240 / 160, abs=0.01)
    assert built.heights[35:40, 45:50].max() == pytest.approx(44**2, rel=0.25)
    assert "Lode" in {river["properties"].get("name") for river in built.features("rivers.geojson")}
    towns = {town["properties"]["name"]: town for town in built.features("settlements.geojson")}
    assert set(towns) == {"Ashford", 'Tarn "End"'}
    assert towns["Ashford"]["geometry"]["coordinates"][:2] == pytest.approx([70e3, 100e3], abs=3e3)
    assert towns["Ashford"]["properties"]["population"] == 12_500
    saved = desk.write(
        "a.map", "1.108|File can be loaded in azgaar.github.io/Fantasy-Map-Generator|\r\n"
    )
    assert "JSON: Full" in desk.refusal(saved)
