"""Elevation as GDAL and image editors save it."""

import gzip
import json
import math
import zipfile

import numpy as np
import pytest
import rasterio
import rasterio.warp
from desk import UTM, hills, levels
from PIL import Image
from rasterio.transform import from_origin

ROUND = np.hypot(*np.mgrid[-31.5:32, -31.5:32]) < 30


@pytest.mark.parametrize("is_internal", [True, False])
def test_a_mask_hides_its_cells(desk, is_internal):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal):
        desk.raster("a.tif", hills() * ROUND, mask=ROUND, **UTM)
    assert np.array_equal(desk.imported("a.tif").heights, np.where(ROUND, hills(), np.nan), True)


def test_nodata_takes_a_number(desk):
    desk.raster("a.tif", hills() * ROUND, **UTM)
    assert "nodata = 0" in desk.imported("a.tif").said
    heights = desk.imported("a.tif", ", nodata = 0").heights
    assert np.array_equal(heights, np.where(ROUND, hills(), np.nan), True)


def test_a_world_file_and_an_aux_file_count(desk):
    stored, scaling = (
        np.round(10 * (hills() - 100)).astype("u2"),
        {"scales": [0.1], "offsets": [100]},
    )
    desk.raster("a.tif", stored, tags=scaling, profile="BASELINE", tfw="YES", **UTM)
    built = desk.imported("a.tif")
    assert built.heights == pytest.approx(hills(), abs=0.06)
    assert (built.crs, built.transform) == (UTM["crs"], UTM["transform"])

    desk.raster("b.tif", hills().astype("u2"))
    desk.write("b.tfw", "2\n0\n0\n-2\n500001\n4699999\n")
    desk.write("b.prj", rasterio.CRS.from_epsg(32631).to_wkt(version="WKT1_ESRI"))
    built = desk.imported("b.tif")
    assert built.heights == pytest.approx(hills(), abs=1)
    assert (built.crs, built.transform) == (UTM["crs"], from_origin(500_000, 4_700_000, 2, 2))


def test_a_palette_is_looked_through(desk):
    order = np.random.default_rng(1).permutation(256).astype("u1")
    picture = Image.fromarray(order[levels().astype("u1")], "P")
    picture.putpalette(np.repeat(np.argsort(order), 3).astype("u1").tobytes())
    picture.save(desk / "a.tif")
    assert desk.imported("a.tif").heights == pytest.approx(levels() / 0.255, abs=0.01)


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_depths_are_turned_over(desk, name):
    driver = "GTiff" if name == "a.tif" else "AAIGrid"
    desk.raster(name, hills(), driver, **UTM | {"crs": "EPSG:32631+5715"})
    assert desk.imported(name).heights == pytest.approx(-hills(), abs=0.01)


def test_a_polder_is_dry_land_with_rivers(desk):
    polder = (hills() - 400) * 0.006 - 4
    built = desk.build(desk.raster("a.tif", polder, **UTM))
    assert np.median(built.heights - polder) == 0
    assert (built.raster("water.tif") > 0).mean() < 0.15
    assert len(built.features("rivers.geojson")) >= 5
    red, _, blue, _ = np.median(
        np.array(Image.open(built.folder / "preview.png").convert("RGBA")), (0, 1)
    )
    assert blue <= red + 10


def test_other_low_ground_is_sea_unless_told(desk):
    trough = hills() - 600
    said = desk.build(desk.raster("a.tif", trough, **UTM))
    assert "sea_level" in said.said
    assert (said.raster("water.tif") > 0).mean() > 0.2
    dry = desk.build("a.tif", "--set", "ground.sea_level=none")
    assert (dry.raster("water.tif") > 0).mean() < 0.1
    assert np.median(dry.heights - trough) == 0
    assert desk.imported("a.tif", ", sea_level = -150").heights == pytest.approx(
        trough + 150, abs=1e-3
    )


@pytest.mark.parametrize(
    ("size", "stored"),
    [
        ((128, 32), lambda grey, deep: deep.astype("<u2")),
        ((32, 128), lambda grey, deep: deep.astype("<u2")),
        ((128, 64), lambda grey, deep: deep.astype("<u2")),
        ((96, 40), lambda grey, deep: deep.astype(">u2")),
        ((128, 64), lambda grey, deep: grey),
        ((128, 32), lambda grey, deep: (deep / 65.535).astype("<f4")),
        ((64, 64), lambda grey, deep: np.dstack([grey, grey, grey, grey * 0 + 255])),
        ((64, 64), lambda grey, deep: np.dstack([grey, grey, grey])),
        ((64, 64), lambda grey, deep: np.dstack([grey, grey * 0 + 255])),
    ],
)
def test_raw_samples_tell_their_shape(desk, size, stored):
    deep = levels(*size, 65535)
    desk.write("a.raw", stored(levels(*size).astype("u1"), deep).tobytes())
    assert desk.imported("a.raw").heights == pytest.approx(deep / 65.535, abs=2.1)


def packed(numbers):
    numbers = np.round(numbers).astype("u4")
    return Image.fromarray(np.dstack([numbers >> 16, numbers >> 8, numbers]).astype("u1"))


def test_colours_are_heights_only_if_they_are_packed(desk):
    share = levels()[..., None] / 255
    Image.fromarray(((1 - share) * [100, 160, 80] + share * [150, 110, 70]).astype("u1")).save(
        desk / "tint.png"
    )
    assert "in colour" in desk.refusal("tint.png")
    packed(100 * hills()).save(desk / "gsi.png")
    assert "encoding" in desk.refusal("gsi.png")
    assert desk.imported("gsi.png", ", encoding = 'gsi'").heights == pytest.approx(
        hills(), abs=0.01
    )
    packed(10 * (hills() + 10_000)).save(desk / "tile.webp", lossless=True)
    assert desk.imported("tile.webp").heights == pytest.approx(hills(), abs=0.06)


def test_a_nearly_grey_picture_and_one_of_a_single_channel_are_levels(desk):
    grey = levels().astype("u1")
    off = np.dstack([grey] * 3)
    off[5, 5, 2] ^= 1
    for colours in (off, np.dstack([grey, 0 * grey, 0 * grey])):
        Image.fromarray(colours).save(desk / "a.png")
        built = desk.imported("a.png")
        assert built.heights == pytest.approx(levels() / 0.255, abs=0.5)
        assert "for height" in built.said


@pytest.mark.parametrize("extension", ["jpg", "webp", "bmp", "tga", "gif", "pgm"])
def test_pictures_of_every_kind_are_read(desk, extension):
    Image.fromarray(levels(64, 48).astype("u1")).save(desk / f"a.{extension}", quality=98)
    error_m = 20 if extension in ("jpg", "webp") else 0.01
    assert desk.imported(f"a.{extension}").heights == pytest.approx(
        levels(64, 48) / 0.255, abs=error_m
    )


def test_grids_are_known_by_their_contents_and_within_archives(desk):
    desk.raster("a.asc", hills(), "AAIGrid", **UTM)
    text = (desk / "a.asc").read_bytes()
    desk.raster("b.bil", hills(), "EHdr", **UTM)
    desk.raster("c.xyz", hills(), "XYZ", **UTM)
    with zipfile.ZipFile(desk / "b.zip", "w") as archive:
        for name in ("b.bil", "b.hdr", "b.prj"):
            archive.write(desk / name, name)
    header = (
        "ncols 64\nnrows 64\nxllcorner 500000\nyllcorner 4699360\ncellsize 10\nbyteorder MSBFIRST"
    )
    desk.write("d.hdr", header)
    lines = (desk / "c.xyz").read_text().splitlines()
    for name in (
        desk.write("grid.txt", text),
        desk.write("a.asc.gz", gzip.compress(text)),
        desk.write("d.flt", hills().astype(">f4").tobytes()),
        desk.write("points.csv", "\r\n".join(["X,Y,Z", *sorted(lines)]).replace(" ", ",")),
        desk.raster("lerc.tif", hills(), compress="LERC_ZSTD", **UTM),
        *("b.bil", "b.zip", "c.xyz"),
    ):
        built = desk.build(name, "--only", "height")
        assert np.median(np.abs(built.heights - hills())) < 1e-3, name
        assert built.transform == UTM["transform"], name


@pytest.mark.parametrize("contents", [b"CDF\x01\xff\xfe\x00" * 9, b"<VRTDataset rasterXSize='4'/>"])
def test_an_unknown_file_is_told_what_is_read(desk, contents):
    said = desk.refusal(desk.write("a.nc", contents))
    assert all(word in said for word in (".tif", ".jpg", ".xyz", "gdal_translate"))


def test_scattered_points_are_refused(desk):
    np.savetxt(desk / "a.xyz", np.random.default_rng(0).uniform(0, 900, (200, 3)))
    assert "regular grid" in desk.refusal("a.xyz")


@pytest.mark.parametrize(
    ("code", "corner"), [(28992, (150e3, 460e3)), (2056, (26e5, 12e5)), (5514, (-74e4, -104e4))]
)
def test_a_national_grid_is_known_by_its_prj(desk, code, corner):
    desk.raster(
        "a.asc", hills(), "AAIGrid", crs=f"EPSG:{code}", transform=from_origin(*corner, 5, 5)
    )
    built = desk.imported("a.asc")
    assert (built.crs.to_epsg(), built.cell_m) == (code, 5)
    assert built.heights == pytest.approx(hills(), abs=1e-3)


@pytest.mark.parametrize("crs", ["EPSG:3395", "EPSG:3857"])
def test_mercator_gives_true_cells(desk, crs):
    (x,), (y,) = rasterio.warp.transform("EPSG:4326", crs, [10], [60])
    built = desk.imported(
        desk.raster("a.tif", hills(), crs=crs, transform=from_origin(x, y, 20, 20))
    )
    assert built.cell_m == pytest.approx(10.0, abs=0.03)
    assert built.transform.a == pytest.approx(built.cell_m)


def test_an_import_sets_the_latitude_of_the_climate(desk):
    desk.raster("a.tif", hills(), crs="EPSG:32633", transform=from_origin(5e5, 77e5, 10, 10))
    nodes = (
        "g = { op = 'import', path = 'a.tif' }\nit = { op = 'climate', height = 'g', noise = 0 }"
    )
    recipe = desk.recipe(nodes, "height = 'it.sea_level'")
    own, stated, usual = (
        desk.build(recipe, *flags).heights.mean()
        for flags in ([], ["--set", "it.latitude=69.4"], ["--set", "it.latitude=45"])
    )
    assert own == pytest.approx(stated, abs=0.05)
    assert own < usual - 5


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude"), [("EPSG:27700", -3.2, 54.5), ("EPSG:32760", 179.9985, -17)]
)
def test_web_tiles_lie_at_their_place_on_earth(desk, crs, longitude, latitude):
    (x,), (y,) = rasterio.warp.transform("EPSG:4326", crs, [longitude], [latitude])
    transform = from_origin(x, y, 10, 10)
    desk.raster("a.tif", hills(), crs=crs, transform=transform)
    tiles = desk.build(desk.importing("a.tif"), "--export", "tiles").folder / "tiles"
    zoom = json.loads((tiles / "terrain.json").read_text())["maxzoom"]
    for column, row in [(5, 9), (50, 20), (30, 58)]:
        (east,), (north,) = rasterio.warp.transform(
            crs, "EPSG:4326", *zip(transform * (column + 0.5, row + 0.5))
        )
        shares = [(east + 180) / 360, 0.5 - math.asinh(math.tan(math.radians(north))) / math.tau]
        across, down = (int(share * 256 * 2**zoom) for share in shares)
        tile = Image.open(tiles / f"terrain/{zoom}/{across // 256}/{down // 256}.png").convert(
            "RGB"
        )
        red, green, blue = tile.getpixel((across % 256, down % 256))
        assert (red * 65536 + green * 256 + blue) / 10 - 10_000 == pytest.approx(
            hills()[row, column], abs=12
        )


def test_paths_from_windows(desk):
    desk.raster("terrain/ridge.tif", hills(), **UTM)
    recipe = desk.recipe(r"it = { op = 'import', path = 'terrain\ridge.tif' }")
    assert np.array_equal(desk.build(recipe).heights, hills())
    for path in (r'"terrain\ridge.tif"', r'"C:\Users\me\ridge.tif"'):
        said = desk.refusal(desk.recipe(f"it = {{ op = 'import', path = {path} }}"))
        assert "backslash" in said
        assert "single quotes" in said
        assert "\r" not in said
