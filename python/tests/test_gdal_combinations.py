"""One known surface, written by GDAL in random ways, comes back at its heights and in its place.

LANDWRIGHT_SEEDS sets how many ways are tried.
"""

import os

import numpy as np
import pytest
import rasterio
import rasterio.warp
from desk import surface
from rasterio import Affine

SIZE = 48
CELL_M = 30

# Each with a place that it is meant for, or one at which it is far from true.
SYSTEMS = [
    ("EPSG:32631", 3.5, 42),
    ("EPSG:32719", -70, -33),
    ("EPSG:25833", 5.5, 60),
    ("EPSG:26711", -117, 36),
    ("EPSG:4326", 7, 46),
    ("EPSG:4326", -78, -1),
    ("EPSG:4326", 84, 20),
    ("EPSG:4326", 16, 78),
    ("EPSG:4267", -105, 40),
    ("EPSG:4230", 2, 42),
    ("EPSG:4301", 138, 35),
    ("EPSG:4277", -3, 54),
    ("EPSG:3857", 10, 60),
    ("EPSG:3857", 30, 1),
    ("EPSG:3395", 150, -35),
    ("EPSG:6933", 20, 50),
    ("EPSG:4087", 10, 55),
    ("EPSG:27700", -4, 57),
    ("EPSG:28992", 6, 51),
    ("EPSG:2056", 9, 46.5),
    ("EPSG:5514", 15, 50),
    ("EPSG:2154", 2.4, 51),
    ("EPSG:27572", 5, 45),
    ("EPSG:31467", 9, 48),
    ("EPSG:2227", -121.5, 37.5),
    ("EPSG:2222", -110, 33),
    ("EPSG:5070", -120, 38),
    ("EPSG:3035", -5, 38),
    ("EPSG:3347", -100, 62),
    ("EPSG:3413", -40, 80),
    ("EPSG:3031", 100, -88),
    ("EPSG:3571", -150, 65),
    ("EPSG:3078", -85, 44),
    ("EPSG:2193", 170, -44),
    ("EPSG:3068", 13.4, 52.5),
    ("EPSG:5880", -45, -20),
    ("EPSG:2048", 18.5, -34),
    ("+proj=sinu +R=6371007.181", 20, 30),
    ("+proj=lcc +lat_1=30 +lat_2=60 +lon_0=100 +datum=WGS84", 110, 45),
]

OLD_GRIDS = {f"EPSG:{code}" for code in (26711, 27700, 28992, 2056, 5514, 27572, 31467, 3068)}

# Each format's extension, and the types that GDAL writes in it.
FORMATS = {
    "GTiff": ("tif", ["u1", "i2", "u2", "i4", "u4", "f4", "f8"]),
    "AAIGrid": ("asc", ["i2", "i4", "f4"]),
    "EHdr": ("bil", ["i2", "u2", "i4", "f4"]),
    "PNG": ("png", ["u1", "u2"]),
    "BMP": ("bmp", ["u1"]),
}
UNITS = {"metre": 1.0, "ft": 0.3048, "cm": 0.01}


def in_space(crs, transform, columns, rows):
    """Metres from the Earth's centre, of places that are counted in cells."""
    x, y = transform * (np.ravel(columns), np.ravel(rows))
    degrees = rasterio.warp.transform(crs, "EPSG:4326", x, y)
    return np.transpose(
        rasterio.warp.transform("EPSG:4979", "EPSG:4978", *degrees, np.zeros(len(x)))
    )


def options_for(driver, dtype, pick):
    if driver != "GTiff":
        return {"worldfile": "YES"} if driver in ("PNG", "BMP") and pick([True, False]) else {}
    options = {
        "compress": pick(["NONE", "LZW", "DEFLATE", "ZSTD", "PACKBITS", "LERC", "LERC_DEFLATE"])
    }
    if options["compress"] in ("LZW", "DEFLATE", "ZSTD"):
        options["predictor"] = pick([1, 2, 3 if dtype[0] == "f" else 2])
    options |= pick([{}, {"tiled": True, "blockxsize": 16, "blockysize": 32}, {"blockysize": 5}])
    return options | pick(
        [{}, {}, {"bigtiff": "YES"}, {"endianness": "BIG"}, {"profile": "BASELINE", "tfw": "YES"}]
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("LANDWRIGHT_SEEDS", len(SYSTEMS)))))
def test_the_surface_comes_back(desk, seed):
    random = np.random.default_rng(seed)

    def pick(options):
        return options[random.integers(len(options))]

    crs, longitude, latitude = SYSTEMS[seed % len(SYSTEMS)]
    driver = pick(["GTiff", "GTiff", *FORMATS])
    extension, dtypes = FORMATS[driver]
    dtype, unit, hiding = pick(dtypes), pick(list(UNITS)), pick([None, "nodata", "mask", "msk"])
    hiding = None if driver == "BMP" and hiding != "nodata" else hiding
    (x,), (y,) = rasterio.warp.transform("EPSG:4326", crs, [longitude], [latitude])
    own = rasterio.CRS.from_user_input(crs)
    cell = CELL_M / (111_000 if own.is_geographic else own.linear_units_factor[1])
    turn = pick([0, 0, 0, 25]) if driver in ("GTiff", "PNG") and not own.is_geographic else 0
    transform = Affine.translation(x, y) * Affine.rotation(turn) * Affine.scale(cell, -cell)

    columns, rows = np.meshgrid(np.arange(SIZE) + 0.5, np.arange(SIZE) + 0.5)
    step_m = 0 if dtype[0] == "f" else 2.5 if dtype == "u1" else 0.05
    scale, offset = (step_m / UNITS[unit], 390 / UNITS[unit]) if step_m else (1, 0)
    stored = (surface(columns / SIZE, rows / SIZE) / UNITS[unit] - offset) / scale
    is_shown = (columns + rows > 12) | (hiding is None)
    stored = np.where(is_shown, np.round(stored) if step_m else stored, 0).astype(dtype)
    options = options_for(driver, dtype, pick) | ({"nodata": 0} if hiding == "nodata" else {})
    tags = {"scales": [scale], "offsets": [offset], "units": [unit]}
    side, names = pick([SIZE, SIZE, SIZE // 2]), []
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=hiding == "mask"):
        for top, left in random.permutation(list(np.ndindex(SIZE // side, SIZE // side))) * side:
            part = np.s_[top : top + side, left : left + side]
            mask = is_shown[part] if hiding in ("mask", "msk") else None
            place = {"crs": crs, "transform": transform * Affine.translation(left, top)}
            names.append(
                desk.raster(
                    f"{top}-{left}.{extension}",
                    stored[part],
                    driver,
                    mask,
                    tags,
                    **place,
                    **options,
                )
            )
    print(crs, driver, dtype, unit, hiding, turn, side, options)

    if "LERC" in options.get("compress", "") and "endianness" in options and dtype != "u1":
        assert "LERC in a big-endian TIFF" in desk.refusal(desk.importing(names))
        return
    built = desk.imported(names)
    height, width = built.heights.shape
    across, down = (
        part.ravel() for part in np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
    )
    degrees = rasterio.warp.transform(built.crs, "EPSG:4326", *built.transform * (across, down))
    columns, rows = ~transform * tuple(
        np.array(rasterio.warp.transform("EPSG:4326", crs, *degrees))
    )
    heights = built.heights.ravel()
    is_inner = (
        (np.minimum(columns, rows) > 2)
        & (np.maximum(columns, rows) < SIZE - 2)
        & (columns + rows > 16)
    )
    assert is_inner.mean() > 0.6
    # The surface rises by up to 0.6 m a metre, and PROJ may shift an old datum otherwise.
    is_shifted = crs in ("EPSG:4267", "EPSG:4230", "EPSG:4301", "EPSG:4277") or (
        turn and crs in OLD_GRIDS
    )
    error_m = 0.7 * step_m + (10 if is_shifted else 0.5)
    assert heights[is_inner] == pytest.approx(
        surface(columns / SIZE, rows / SIZE)[is_inner], abs=error_m
    )
    assert np.isnan(heights[columns + rows < 10]).all() if hiding else np.isfinite(heights).all()

    middle = np.array([width, height]) / 2
    for way in ([4, 0], [0, 4], [3, 3], [3, -3]):
        ends = in_space(built.crs, built.transform, *np.transpose([middle - way, middle + way]))
        assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(
            2 * np.hypot(*way) * built.cell_m, rel=1e-3
        )
