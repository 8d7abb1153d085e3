"""Rain over real mountains, and whole planets."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from program import Program
from world import Raster


@pytest.mark.parametrize("wind", [0, 180])
def test_the_pyrenees_have_a_wet_side(
    landwright: Program, data: Path, tmp_path: Path, wind: int
) -> None:
    (tmp_path / "rain.toml").write_text(
        'format = 1\noutputs.rain = "weather"\n[nodes]\n'
        f'land = {{ op = "import", path = "{data.resolve()}/realism/open/pyrenees_90m.tif" }}\n'
        f'weather = {{ op = "climate", height = "land", wind = {wind} }}\n'
    )
    rain = Raster(landwright.generate(tmp_path / "rain.toml") / "rain.tif").values
    north, south = rain[140:473].mean(), rain[473:806].mean()
    print(f"wind from {wind}°: {north:.0f} mm north of the crest, {south:.0f} mm south")
    assert (south / north if wind else north / south) >= 2


def test_a_ridge_casts_a_shadow(landwright: Program, tmp_path: Path) -> None:
    (tmp_path / "ridge.toml").write_text(
        'format = 1\nworld.extent = 200000\noutputs.rain = "weather"\n'
        'nodes.weather = { op = "climate", height = 1, wind = 270 }\n'
    )
    ridge = "weather.height=1 + 2000 * exp(-0.5 * ((x - 100000) / 15000)^2)"
    plain, behind = (
        Raster(landwright.generate(tmp_path / "ridge.toml", "--size", 200, *flags) / "rain.tif")
        for flags in ((), ("--set", ridge))
    )
    share = behind.values[:, 140:160].mean() / plain.values[:, 140:160].mean()
    print(f"40 to 60 km behind the crest: {share:.0%} of the rain")
    assert share <= 0.7


@pytest.mark.parametrize("seed", range(6))
def test_a_planet_is_like_earth(landwright: Program, tmp_path: Path, seed: int) -> None:
    extra = 'rain = "weather.rain"\nclosing = "crust.closing"\n'
    (tmp_path / "planet.toml").write_text(landwright.run("new", "planet") + extra)
    folder = landwright.generate(tmp_path / "planet.toml", "--seed", seed)
    z, rain, closing = (Raster(folder / f"{n}.tif").values for n in ("height", "rain", "closing"))
    assert z.shape == (512, 1024)
    latitude = np.broadcast_to(90 - (np.arange(512)[:, None] + 0.5) * 180 / 512, z.shape)
    area = np.cos(np.radians(latitude))

    steps = np.abs(z - np.roll(z, 1, 1))
    # The median, since a steep coast may happen to run along the date line.
    assert np.median(steps[:, 0]) < 1.3 * np.median(steps[:, [-2, -1, 1, 2]]), "a seam"
    assert max(steps[0].mean(), steps[-1].mean()) < 0.05 * steps[256].mean(), "a pinch"

    legend = json.loads((folder / "world.json").read_text())["legends"]["biomes"]
    shares = np.bincount(np.array(Image.open(folder / "biomes.png"))[z > 0], area[z > 0])
    common = [
        e["name"] for e, share in zip(legend, shares / shares.sum(), strict=False) if share > 0.005
    ]
    assert len(set(common) - {"sea", "lake"}) >= 9

    belts = [rain[(np.abs(np.abs(latitude) - middle) < 4)].mean() for middle in range(0, 61, 5)]
    driest = 5 * int(np.argmin(belts))
    counts = np.histogram(z, np.arange(-8000, 6001, 500), weights=area)[0]
    deep, land = counts[:12].max(), counts[14:].max()
    is_high = z > 2500
    meeting = np.mean(ndimage.maximum_filter(closing, 9)[is_high] > 0.1)
    print(f"seed {seed}: {len(common)} biomes, driest at {driest}°, {meeting:.0%} on borders")
    assert 25 <= driest <= 35
    assert counts[12:14].max() < 0.5 * min(deep, land), "no two peaks"
    assert meeting > 0.9
