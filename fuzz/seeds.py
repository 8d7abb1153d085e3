"""Writes sound inputs for the fuzzer to start from. The first byte of each picks its format."""

import gzip
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import imagecodecs
import numpy as np
import OpenEXR
import rasterio
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent
HEIGHTS = np.add.outer(np.arange(16) * 7, np.arange(16) ** 2).astype("<u2")
OTHER_NOTATIONS = [
    "Koch { ; a curve\n Angle 6\n Axiom F\n F=F+F--F+F\n}",
    "A weed\nstart : X // bud\nrules : (X → F[+X]), (F => FF) # twice\nangle : 25◦",
]
Seeds = Iterator[tuple[int, bytes | str]]


def in_manual(page: str, kind: str) -> list[str]:
    return re.findall(f"```{kind}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "png")
    return file.getvalue()


def formula() -> Seeds:
    yield 0, "if(x > 1_000, -y^2 % 3, world.width) + clamp(sin(x / 2e2) ** 2, 0, pi)"
    yield 0, "mix(min(x, y, 3), atan2(y, x), smoothstep(0, .5, z)) != hypot(log(x), tanh(y))"


def lsystem() -> Seeds:
    context = "/* a */ axiom: BA[A]{.f.G.}%\nB < A > [A] ->(0.3) B!'(#aa0000)$F(pick(1, 2))"
    for text in [*in_manual("lsystems.md", "text"), context, *OTHER_NOTATIONS]:
        yield from ((choice, text) for choice in (0, 2))


def rules() -> Seeds:
    yield from [(0, "B3/S23"), (0, "b5-8/s4,6"), (0, "majority"), (1, "LRRL"), (1, "R,N,U")]
    yield from ((2, text) for text in in_manual("levels.md", "text"))
    floor = {"name": "floor", "type": "tilelayer", "width": 3, "height": 3, "data": [1] * 9}
    doors = floor | {"name": "doors", "data": [0, 1] + [0] * 7}
    yield 3, json.dumps({"orientation": "orthogonal", "layers": [floor, doors]})
    chunked = [{"name": it["name"], "chunks": [it | {"x": -16, "y": 0}]} for it in (floor, doors)]
    yield 3, json.dumps({"orientation": "orthogonal", "infinite": True, "layers": chunked})
    chunk = '<chunk x="-16" y="0" width="2" height="1">1,0</chunk>'
    layer = f'<layer name="walls"><data encoding="csv">{chunk}</data></layer>'
    yield 3, f'<map orientation="orthogonal" infinite="1">{layer}</map>'


def names() -> Seeds:
    words = [start + end for start in ("Bar", "Kel", "Mor", "Tan") for end in ("by", "ford", "ey")]
    yield from [(0, "[own]\n- " + "\n1. ".join(words)), (0, json.dumps({"own": words}))]
    yield from [(0, "Marsh|4|11|lt|0|" + ",".join(words)), (0, "\u3001".join(words))]


def vectors() -> Seeds:
    shapes = (
        '<rect width="9" height="9" fill="#5af"/><circle id="coast" cx="4" cy="4" r="3.5"/>'
        '<g transform="rotate(9)" fill="none"><path id="a" d="m2 4c1-1 2 1 4 0" stroke="red"/>'
        '<use href="#a" y="1"/><path d="M4 4Q5 6 4 8" style="stroke:blue"/></g>'
    )
    yield 0, f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{shapes}</svg>'
    points = [[10 * x + 5, 10 * y + 5] for y in range(3) for x in range(3)]
    pack = {
        "cells": [{"p": at, "g": index, "f": 1} for index, at in enumerate(points)],
        "vertices": [{"p": at} for at in ([3, 3], [27, 4], [26, 28], [0, 25])],
        "features": [0, {"type": "island", "vertices": [0, 1, 2, 3]}],
        "burgs": [{"i": 1, "name": "A", "x": 9, "y": 9}],
        "rivers": [{"name": "B", "cells": [4, 7, -1]}],
    }
    cells = [{"h": 15 + 4 * index, "f": 1} for index in range(9)]
    grid = {"cells": cells, "points": points, "spacing": 10, "cellsX": 3, "cellsY": 3}
    info = {"description": "Fantasy Map Generator output", "width": 30, "height": 30}
    yield 2, json.dumps({"info": info, "settings": {}, "pack": pack, "grid": grid})


def written(values: np.ndarray, **options: object) -> bytes:
    place = rasterio.Affine(5, 0, 5e5, 0, -5, 47e5)
    with rasterio.MemoryFile() as memory, rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
        options = {"dtype": values.dtype, "crs": "EPSG:32632", "transform": place} | options
        with memory.open("GTiff", 16, 16, 1, **options) as file:
            file.write(values, 1)
            file.write_mask(values > 9)
        return bytes(memory.read())


def grids() -> Seeds:
    header = b"@@@@NCOLS 16\nNROWS 16\nNBITS 16\nULXMAP 9\nULYMAP 47\nXDIM .01\nYDIM .01\nNODATA -9"
    yield from [(0, HEIGHTS.tobytes() + header), (7, HEIGHTS.tobytes() + header)]
    yield 1, HEIGHTS.astype("f4").tobytes() + b"@@@@ncols 16\nnrows 16\ncellsize 2\nxllcorner 0"
    yield 2, "x;y;z\n" + "".join(f"{x};{y};{x * y},5\n" for x in range(4) for y in range(3))
    yield 3, bytes(imagecodecs.lerc_encode(HEIGHTS))
    aux = "<PAMDataset><SRS>EPSG:2056</SRS><GeoTransform>26e5,2,1,12e5,1,-2</GeoTransform>"
    band = '<PAMRasterBand band="1"><Scale>0.1</Scale><UnitType>ft</UnitType></PAMRasterBand>'
    yield 4, written(HEIGHTS, compress="lerc") + f"@@@@{aux}{band}</PAMDataset>".encode()
    yield 4, written(HEIGHTS, nbits=12, crs="+proj=laea +lat_0=10 +lon_0=-30")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, west in [("a", 0), ("b", 10)]:
            grid = f"ncols 2 nrows 2 xllcorner {west} yllcorner 0 cellsize 5\n1 2 3 4\n"
            zipped.writestr(f"{name}.asc", grid)
    yield from [(5, archive.getvalue()), (6, gzip.compress(grid.encode()))]


def pictures() -> Seeds:
    for choice, kind in enumerate(["jpeg", "webp", "bmp", "tga", "gif", "ppm", "png", "tiff"]):
        for mode in ("L", "RGB" if choice < 7 else "P"):
            file = io.BytesIO()
            Image.fromarray(HEIGHTS.astype("u1")).convert(mode).save(file, kind)
            yield from [(choice, file.getvalue()), (choice, file.getvalue() + b"@@@@2 0 0 -2 9 9")]


def drawing() -> Seeds:
    ring = [[700, 1500], [4500, 500], [7700, 2500], [6800, 7400], [1500, 7000], [700, 1500]]
    shapes = [
        ("coast", "Polygon", [ring]),
        ("ridge", "LineString", [[2200, 4200], [6000, 3800]]),
        ("river", "LineString", [[3000, 6300], [4300, 5200], [4600, 400]]),
        ("site", "Point", [5900, 2000]),
    ]
    features = [
        {
            "type": "Feature",
            "properties": {"kind": kind}
            | ({"height": 600, "width": 900} if kind == "ridge" else {}),
            "geometry": {"type": shape, "coordinates": points},
        }
        for kind, shape, points in shapes
    ]
    for choice in (1, 2):
        yield choice, json.dumps({"type": "FeatureCollection", "features": features})
    painting = Image.new("RGB", (48, 48), "#0000ff")
    pen = ImageDraw.Draw(painting)
    pen.ellipse((4, 4, 44, 44), "#00c800")
    pen.line((12, 16, 36, 18), "#ff0000", 4)
    pen.line((24, 24, 26, 46), "#00ffff", 2)
    yield from [(0, png(painting)), (0, png(painting.quantize()))]


def elevation() -> Seeds:
    tiffs: list[dict[str, object]] = [
        {"dtype": "float32", "crs": "EPSG:32632", "nodata": 7},
        {"dtype": "int16", "crs": "EPSG:4326", "compress": "lzw", "predictor": 2},
        {"dtype": "float64", "crs": "+proj=laea +lat_0=50", "compress": "deflate", "predictor": 3},
        {"dtype": "uint16", "crs": "EPSG:3857", "compress": "packbits", "endianness": "big"},
        {"dtype": "int32", "compress": "zstd", "tiled": True, "bigtiff": True},
    ]
    for options in tiffs:
        place = rasterio.Affine(0.5, 0, 9, 0, -0.5, 47)
        with rasterio.MemoryFile() as memory:
            with memory.open("GTiff", 16, 16, 1, transform=place, **options) as file:
                file.write(HEIGHTS, 1)
            yield 0, memory.read()
    grid = (
        "ncols 3\nnrows 2\nxllcorner 9\nyllcenter 47\ncellsize 1\nNODATA_value -9\n1 2.5 3\n4 -9 6"
    )
    for code, version in [(32632, "WKT1_ESRI"), (4326, "WKT1_GDAL"), (3035, "WKT2_2019")]:
        yield 1, f"{grid}@@@@{rasterio.CRS.from_epsg(code).to_wkt(version=version)}"
    yield 1, f"{grid}@@@@Projection UTM\nZone 32\nDatum WGS84\nUnits METERS"
    yield 2, png(Image.fromarray(HEIGHTS))
    yield 2, png(Image.new("RGBA", (4, 4), (1, 140, 9, 255)))
    exr, archive = io.BytesIO(), io.BytesIO()
    OpenEXR.File({"compression": OpenEXR.NO_COMPRESSION}, {"Y": HEIGHTS.astype("f4")}).write(exr)
    yield 3, exr.getvalue()
    yield 4, HEIGHTS.tobytes() + b'@@@@{"width": 32, "height": 8, "bbp": 16}'
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("N42E001.hgt", HEIGHTS.tobytes())
    yield from [
        (5, HEIGHTS.tobytes()),
        (6, gzip.compress(HEIGHTS.tobytes())),
        (7, archive.getvalue()),
    ]


def recipe() -> Seeds:
    yield from ((0, text) for text in in_manual("nodes.md", "toml"))
    for path in ROOT.glob("crates/landwright/tests/format_1/*/*.toml"):
        yield 0, path.read_text()


if __name__ == "__main__":
    for seeds in (
        formula,
        lsystem,
        rules,
        names,
        drawing,
        vectors,
        elevation,
        grids,
        pictures,
        recipe,
    ):
        folder = Path(sys.argv[1], seeds.__name__)
        folder.mkdir(parents=True, exist_ok=True)
        for number, (choice, seed) in enumerate(seeds()):
            body = seed.encode() if isinstance(seed, str) else seed
            (folder / f"seed_{number}").write_bytes(bytes([choice]) + body)
