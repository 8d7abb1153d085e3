"""Many files give one land."""

import zipfile

import numpy as np
import pytest
import rasterio.warp
from desk import UTM, hills, levels
from PIL import Image
from rasterio.transform import from_origin

WIDE = hills(128, 64)
SYSTEMS = {
    "metres": ("EPSG:32631", 500_000, 4_700_000, 10),
    "degrees": ("EPSG:4326", 3, 42.5, 1e-4),
    "date line": ("EPSG:4326", 180 - 64e-4, -17, 1e-4),
}


def halves(desk, system="metres", folder=""):
    crs, west, north, cell = SYSTEMS[system]
    desk.raster("whole.tif", WIDE, crs=crs, transform=from_origin(west, north, cell, cell))
    east = -180 if system == "date line" else west + 64 * cell
    return [
        desk.raster(folder + name, part, crs=crs, transform=from_origin(x, north, cell, cell))
        for name, part, x in [("w.tif", WIDE[:, :64], west), ("e.tif", WIDE[:, 64:], east)]
    ]


@pytest.mark.parametrize("system", SYSTEMS)
def test_tiles_give_the_land_of_the_whole_file(desk, system):
    names = halves(desk, system)
    whole = desk.imported("whole.tif")
    for joined in (desk.imported(names), desk.imported(names[::-1])):
        assert joined.heights == pytest.approx(whole.heights, abs=0.01)
        assert joined.cell_m == pytest.approx(whole.cell_m)


@pytest.mark.parametrize("system", ["metres", "degrees"])
@pytest.mark.parametrize("formula", ["max(w, e)", "e"])
def test_imports_that_lie_side_by_side_are_one_land(desk, system, formula):
    halves(desk, system)
    nodes = [f"{side} = {{ op = 'import', path = '{side}.tif' }}" for side in "we"]
    built = desk.build(
        desk.recipe("\n".join([*nodes, f"it = {{ op = 'expr', expr = '{formula}' }}"]))
    )
    assert built.heights == pytest.approx(desk.imported("whole.tif").heights, abs=0.01)


def test_arguments_a_folder_and_a_zip_agree_and_rebuild(desk):
    names = halves(desk, folder="tiles/")
    Image.new("RGB", (8, 8), "green").save(desk / "tiles/preview.jpg")
    desk.raster("tiles/w_num.tif", np.ones((64, 64), "u1"), **UTM)
    (desk / "tiles/w.tif").rename(desk / "tiles/w_dem.tif")
    names[0] = "tiles/w_dem.tif"
    with zipfile.ZipFile(desk / "tiles.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (desk / "tiles").iterdir():
            archive.write(path, f"inner/{path.name}")
    expected = desk.build("whole.tif").heights
    for sources in (names, ["tiles"], ["tiles.zip"]):
        built = desk.build(*sources)
        assert np.array_equal(built.heights, expected)
        assert np.array_equal(desk.build(built.folder / "recipe.toml").heights, expected)


def test_a_gap_is_nodata(desk):
    desk.raster("a.tif", hills(), **UTM)
    desk.raster("b.tif", hills(), crs=UTM["crs"], transform=from_origin(500_640, 4_699_360, 10, 10))
    heights = desk.imported(["a.tif", "b.tif"]).heights
    assert np.array_equal(heights[64:, 64:], hills())
    assert np.isnan(heights[:64, 64:]).all()


def test_tiles_of_other_cells_and_zones_join_in_their_places(desk):
    def slope(crs, transform, size):
        columns, rows = np.meshgrid(np.arange(size) + 0.5, np.arange(size) + 0.5)
        east, north = rasterio.warp.transform(
            crs, "EPSG:4326", *transform * (columns.ravel(), rows.ravel())
        )
        return np.reshape(
            500 + 9000 * (np.array(east) - 6) + 5000 * (np.array(north) - 45), (size, size)
        )

    for name, crs, longitude, cell in [
        ("a.tif", "EPSG:32631", 5.99, 10),
        ("b.tif", "EPSG:32632", 5.997, 20),
    ]:
        (x,), (y,) = rasterio.warp.transform("EPSG:4326", crs, [longitude], [45])
        transform = from_origin(x, y, cell, cell)
        desk.raster(name, slope(crs, transform, 64).astype("f4"), crs=crs, transform=transform)
    built = desk.imported(["a.tif", "b.tif"])
    rows, columns = built.heights.shape
    error = np.abs(
        built.heights - slope(built.crs, built.transform, max(rows, columns))[:rows, :columns]
    )
    assert np.isfinite(error).sum() > 4 * 64 * 64
    assert np.nanpercentile(error, 90) < 0.1


@pytest.mark.parametrize(("shared", "runs_north"), [(0, False), (1, False), (1, True)])
def test_an_editors_tiles_are_placed_by_their_names(desk, shared, runs_north):
    whole = levels(64 + shared, 64 + shared, 65535).astype("u2")
    for x, y in np.ndindex(2, 2):
        part = whole[32 * y : 32 * y + 32 + shared, 32 * x : 32 * x + 32 + shared]
        Image.fromarray(part).save(desk / f"land_x{x}_y{1 - y if runs_north else y}.png")
    built = desk.imported(sorted(path.name for path in desk.folder.glob("*.png")))
    assert built.heights == pytest.approx(whole / 65.535, abs=0.01)


def test_a_land_too_large_to_hold_is_read_by_windows(desk):
    """Two small tiles lie far apart, so that the land between them has more cells than are held."""
    holed = hills(300, 300)
    holed[100:110, 100:110] = np.nan
    desk.raster("a.tif", holed, **UTM)
    desk.raster("b.tif", hills(), crs=UTM["crs"], transform=from_origin(545_000, 4_655_000, 10, 10))
    recipe = desk.importing(["a.tif", "b.tif"])
    first, last = (
        desk.build(recipe, "--window", at).heights for at in ("0,0,320,320", "4500,4500,64,64")
    )
    assert np.array_equal(last, hills())
    assert np.isnan(first[300:]).all()
    assert first[:300, :300] == pytest.approx(desk.imported("a.tif").heights, abs=0.01)
    recipe = desk.importing(["a.tif", "b.tif"])
    assert np.array_equal(
        desk.build(recipe, "--window", "103,95,20,9").heights, first[95:104, 103:123]
    )
    assert np.nanmean(desk.build(recipe, "--size", 512).heights[:33, :33]) == pytest.approx(
        hills().mean(), abs=5
    )
