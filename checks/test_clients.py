"""MapLibre, QGIS, PrusaSlicer and Tiled open their exports, with no display."""

import functools
import http.server
import io
import json
import os
import re
import shutil
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import rasterio
import rasterio.warp
from PIL import Image
from playwright.sync_api import ConsoleMessage, Route, sync_playwright

from program import Program
from tools import FOLDER, output_of

os.environ["QT_QPA_PLATFORM"] = "offscreen"

IN_QGIS = """
import json, sys
from qgis.core import *
app = QgsApplication([], False)
app.initQgis()
def facts(path):
    layer = (QgsRasterLayer if path.endswith(".tif") else QgsVectorLayer)(path)
    box = layer.extent()
    bounds = [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()]
    return [layer.isValid(), layer.crs().isGeographic(), *bounds]
print(json.dumps([facts(path) for path in sys.argv[1:]]))
"""


def in_maplibre(folder: Path, question: str) -> tuple[Any, Any]:
    """Its answer and its picture. The page lies deep in a site, and has npm's MapLibre."""
    (version,) = set(re.findall(r"maplibre-gl@[\d.]+", (folder / "tiles/index.html").read_text()))
    output_of("npm", "install", "--prefix", FOLDER, version)

    def library(route: Route) -> None:
        file = FOLDER / "node_modules/maplibre-gl/dist" / route.request.url.rpartition("/")[2]
        route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})

    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder.parent)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server,
        sync_playwright() as driver,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page, said = browser.new_page(), list[ConsoleMessage]()
        page.on("console", lambda it: said.append(it))
        page.route("https://unpkg.com/**", library)
        page.goto(f"http://127.0.0.1:{server.server_port}/{folder.name}/tiles/")
        page.wait_for_function("window.map?.loaded?.()")
        picture = np.array(
            Image.open(io.BytesIO(page.screenshot(path=folder / "page.png"))).convert("RGB")
        )
        page.get_by_title("Enable terrain").click()
        page.wait_for_function("map.loaded() && map.queryTerrainElevation(map.getCenter())")
        answer = page.evaluate(question)
        server.shutdown()
    assert [
        it.text for it in said if it.type == "error" and "favicon" not in it.location["url"]
    ] == []
    return answer, picture


def test_maplibre_shows_an_atlas_with_its_roads_and_names(landwright: Program) -> None:
    folder = landwright.generate("atlas", "--size", 512, "--only", "height", "--export", "tiles")
    question = """[[...new Set(map.queryRenderedFeatures().map(it => it.layer.id))],
        document.querySelectorAll("span.maplibregl-marker").length]"""
    (layers, names), picture = in_maplibre(folder, question)
    assert {"rivers", "roads", "settlements"} <= set(layers)
    assert names == 30
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 2000


def test_an_import_lies_at_its_place_on_earth(landwright: Program, data: Path) -> None:
    source = data / "imports/int16_lzw_tiled_degrees.tif"
    folder = landwright.generate(source, "--export", "tiles")
    with rasterio.open(source) as file:
        bounds = rasterio.warp.transform_bounds(file.crs, "EPSG:4326", *file.bounds)
        middle = [np.mean(bounds[::2]), np.mean(bounds[1::2])]
        (height_m,) = next(file.sample([middle]))
    (centre, shown_m), _ = in_maplibre(
        folder,
        f"[map.getCenter().toArray(), map.queryTerrainElevation({np.round(middle, 6).tolist()})]",
    )
    assert centre == pytest.approx(middle, abs=0.002)
    assert shown_m == pytest.approx(height_m, abs=30)

    files = [folder / it for it in ("height.tif", "rivers.geojson", "tiles/rivers.geojson")]
    ground, rivers, degrees = json.loads(output_of("/usr/bin/python3", "-c", IN_QGIS, *files))
    assert [it[:2] for it in (ground, rivers, degrees)] == [
        [True, False],
        [True, False],
        [True, True],
    ]
    assert rivers[2:] == pytest.approx(ground[2:], abs=0.1 * (ground[4] - ground[2]))
    assert degrees[2:] == pytest.approx(bounds, abs=0.1 * (bounds[2] - bounds[0]))


def test_a_slicer_prints_the_land(landwright: Program) -> None:
    model = (
        landwright.generate("--size", 128, "--only", "height", "--export", "stl")
        / "stl/terrain.stl"
    )
    facts = dict(re.findall(r"(\w+) = +(\S+)", output_of("prusa-slicer", "--info", model)))
    assert (facts["manifold"], facts["number_of_parts"], float(facts["size_x"])) == (
        "yes",
        "1",
        150,
    )
    output_of("prusa-slicer", "--export-gcode", "--output", model.with_suffix(".gcode"), model)
    assert model.with_suffix(".gcode").read_text().count("LAYER_CHANGE") > 10


@pytest.mark.parametrize("preset", ["dungeon", "arena"])
def test_tiled_opens_a_map(landwright: Program, preset: str) -> None:
    (file,) = (landwright.generate(preset, "--export", "tmx") / "tmx").glob("*.tmx")
    output_of("tiled", "--export-map", "json", file, file.with_name("again.json"))
    assert any(
        any(it.get("data", []))
        for it in json.loads(file.with_name("again.json").read_text())["layers"]
    )
    output_of("tmxrasterizer", file, file.with_name("drawn.png"))
    assert len(np.unique(np.array(Image.open(file.with_name("drawn.png"))))) > 5
