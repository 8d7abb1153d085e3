"""Follows each guide, at a small size. The Rust one is a doctest."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def follow(tmp_path):
    """Adds each block with a title to that file, and runs each block of `sh`."""
    folders = [Path(os.environ["LANDWRIGHT_BIN"]).absolute().parent, Path(sys.executable).parent]
    places = {"PATH": [*folders, os.environ["PATH"]], "PYTHONPATH": sys.path}
    environment = os.environ | {key: os.pathsep.join(map(str, all)) for key, all in places.items()}

    def run(page, smaller):
        text = (DOCS / page).read_text()
        for large, small in smaller.items():
            assert large in text
            text = text.replace(large, small)
        for kind, title, body in re.findall(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', text, re.S):
            if title:
                with (tmp_path / title).open("a") as file:
                    file.write(body)
            else:
                program = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}[kind]
                subprocess.run([*program, body], cwd=tmp_path, env=environment, check=True)
        return tmp_path

    return run


def test_unreal(follow):
    smaller = {
        "--size 4033": "--size 253",
        "--size 512": "--size 64",
        "spacing = 8": "spacing = 40",
    }
    folder = follow("guides/unreal.md", smaller) / "out/unreal"
    layers = {path.stem.removeprefix("weight_") for path in folder.glob("weight_*.png")}
    assert layers >= {"grass", "forest", "dirt", "sand", "gravel", "rock", "mud", "snow"}
    rows = (folder / "plants.csv").read_text().splitlines()[1:]
    assert len({row.split(",")[0] for row in rows}) >= 4


@pytest.mark.slow
def test_tabletop(follow):
    folder = follow(
        "guides/tabletop.md", {"--only map": "--size 256 --set formats.map=svg --only map"}
    )
    assert "Kingsmead" in (folder / "atlas/map.svg").read_text()
    assert "Kingsmead" in (folder / "kingsmead/plan.svg").read_text()
    assert json.loads((folder / "ruin/uvtt/level.uvtt").read_text())["portals"]


def test_scene(follow, tmp_path):
    y, x = np.mgrid[:60, :60]
    ground = 1500 + 12 * np.abs(x - 30 + 4 * np.sin(y / 7)) + 2 * y
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(30, 0, 560e3, 0, -30, 518e4)}
    with rasterio.open(
        tmp_path / "valley.tif", "w", "GTiff", 60, 60, 1, dtype="float32", **place
    ) as file:
        file.write(ground, 1)
    smaller = {
        "42390 --window 18400,16200,2048,2048": "1800 --window 800,800,128,128",
        "=1600": "=48",
    }
    folder = follow("guides/scene.md", smaller) / "out"
    with rasterio.open(folder / "height.tif") as file:
        assert (file.res, file.bounds.left, file.crs) == ((1, 1), 560800, place["crs"])
    assert (folder / "render/render.png").exists()
    assert b"spruce" in (folder / "gltf/terrain.glb").read_bytes()


@pytest.mark.slow
def test_studio(follow):
    folder = follow("guides/studio.md", {"32768, 2048": "256, 128", "size=512": "size=64"})
    assert len(list(folder.glob("world.zarr/*/c/*/*"))) == 8


def test_the_python_page(follow):
    follow("python.md", {})


@pytest.mark.slow
def test_the_briefs(follow):
    folder = follow("guides/directing.md", {"--size 1024": "--size 200"})
    for name in ("alpine", "buttes"):
        assert len((folder / f"{name}.toml").read_text().splitlines()) <= 15
    with rasterio.open(folder / "alpine/height.tif") as file:
        heights = file.read(1)
        assert heights[file.index(7000, 8200)] == pytest.approx(2900, rel=0.01)
    with rasterio.open(folder / "alpine/water.tif") as file:
        assert file.read(1)[file.index(7300, 4400)] > 10


@pytest.mark.slow
def test_painted(follow, tmp_path):
    (tmp_path / "sketch.png").write_bytes((DOCS / "pictures/guides/sketch.png").read_bytes())
    folder = follow("guides/painted.md", {"--size 1024": "--size 256 --set formats.map=svg"})
    assert "<text" in (folder / "painted/map.svg").read_text()
