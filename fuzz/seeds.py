"""Writes sound inputs for the fuzzer to start from. The first byte of each picks its format."""

import gzip
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import OpenEXR
import rasterio
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent
HEIGHTS = np.add.outer(np.arange(16) * 7, np.arange(16) ** 2).astype("<u2")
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
    for text in [*in_manual("lsystems.md", "text"), context]:
        yield from ((choice, text) for choice in (0, 2))


def rules() -> Seeds:
    yield from [(0, "B3/S23"), (0, "b5-8/s4,6"), (0, "majority"), (1, "LRRL"), (1, "R,N,U")]
    yield from ((2, text) for text in in_manual("levels.md", "text"))
    floor = {"name": "floor", "type": "tilelayer", "width": 3, "height": 3, "data": [1] * 9}
    doors = floor | {"name": "doors", "data": [0, 1] + [0] * 7}
    yield 3, json.dumps({"width": 3, "height": 3, "layers": [floor, doors]})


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
    for seeds in (formula, lsystem, rules, drawing, elevation, recipe):
        folder = Path(sys.argv[1], seeds.__name__)
        folder.mkdir(parents=True, exist_ok=True)
        for number, (choice, seed) in enumerate(seeds()):
            body = seed.encode() if isinstance(seed, str) else seed
            (folder / f"seed_{number}").write_bytes(bytes([choice]) + body)
