"""Python, C, WebAssembly and another CPU give the command line's bits."""

import functools
import http.server
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from conftest import ROOT
from program import Program
from tools import output_of

NOISE = """format = 1
nodes.a = { op = "simplex", fractal = "ridged", amplitude = 300, z = 5 }
nodes.b = { op = "perlin", wavelength = 3000 }
nodes.c = { op = "cellular" }
nodes.sum = { op = "expr", expr = "a * exp(b) + 40 * sin(c) + sqrt(x)" }
nodes.land = { op = "warp", input = "sum", amount = 400 }
outputs.height = "land"
"""
SOURCES = ["noise", "island", "mountains", "canyon", "desert", "endless", "valley", "agents"]
RAW = ("--seed", 31, "--only", "height", "--set", "formats.height=r32")


@pytest.fixture(scope="module", params=SOURCES)
def source(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> str:
    if request.param != "noise":
        return str(request.param)
    path = tmp_path_factory.mktemp("recipe") / "noise.toml"
    path.write_text(NOISE)
    return str(path)


@pytest.fixture(scope="module")
def expected(landwright: Program, source: str) -> bytes:
    return (landwright.generate(source, "--size", 1024, *RAW) / "height.r32").read_bytes()


@pytest.fixture(scope="module")
def npm_project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder outside the checkout, with the packed package installed in it."""
    folder = tmp_path_factory.mktemp("npm")
    output_of(ROOT / "scripts/npm-package")
    packed = output_of("npm", "pack", ROOT / "target/npm", folder=folder).strip()
    output_of("npm", "install", "--prefix", folder, folder / packed)
    return folder


def test_python(installed: Path, source: str, expected: bytes, tmp_path: Path) -> None:
    script = (
        f"import landwright; landwright.World({source!r}, seed=31).layer(size=1024).tofile('a')"
    )
    output_of(installed / "python", "-c", script, folder=tmp_path)
    output_of(installed / "landwright", "generate", source, "--size", 1024, *RAW, folder=tmp_path)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "out/height.r32").read_bytes() == expected


def test_c(landwright: Program, source: str, expected: bytes, tmp_path: Path) -> None:
    library, sources = landwright.path.parent, ROOT / "bindings/c"
    flags = (f"-I{sources}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-llandwright_c")
    output_of("cc", sources / "chunks.c", *flags, "-o", tmp_path / "chunks")
    written = subprocess.check_output([tmp_path / "chunks", source, "31"])
    chunks = np.hstack(list(np.frombuffer(written, "<u4").reshape(4, 128, 128)))
    assert np.array_equal(chunks, np.frombuffer(expected, "<u4").reshape(-1, 1024)[512:640, :512])


def test_wasm_under_node(npm_project: Path, source: str, expected: bytes) -> None:
    script = """import { World } from "landwright";
        import { writeFileSync } from "node:fs";
        const world = new World(process.argv[1], { seed: 31 });
        writeFileSync("heights", world.layer("height", { size: 1024 }).values);"""
    given = NOISE if source.endswith(".toml") else source
    output_of("node", "--input-type=module", "-e", script, given, folder=npm_project)
    assert (npm_project / "heights").read_bytes() == expected


def test_wasm_streams_chunks(npm_project: Path) -> None:
    script = """import { Stream, World } from "landwright";
        import assert from "node:assert";
        const world = new World("forest"), stream = new Stream(world);
        const view = (x) => ({ size: 512, window: [x, 200, 32, 32] });
        const ask = ([x, priority]) => stream.ask(view(x), priority);
        const [far, gone, near] = [[0, 1], [32, 5], [64, 3]].map(ask);
        stream.cancel(gone);
        const { ticket, chunk } = stream.next();
        assert.deepEqual([ticket, stream.next().ticket, stream.next()], [near, far, undefined]);
        assert.deepEqual(chunk, world.chunk(view(64)));
        const wider = { size: 512, window: [64, 200, 33, 33] };
        assert.deepEqual(chunk.heights, world.layer("height", wider).values);
        assert(chunk.plants.length && chunk.weights.length === 33 * 33 * chunk.materials.length);"""
    output_of("node", "--input-type=module", "-e", script, folder=npm_project)


def test_aarch64_under_qemu(source: str, expected: bytes, tmp_path: Path) -> None:
    target = "aarch64-unknown-linux-gnu"
    output_of(ROOT / "scripts/cross-build", target, "landwright-cli")
    program = ROOT / "target/cross" / target / "release/landwright"
    qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program)
    output_of(*qemu, "generate", source, "--size", 1024, *RAW, folder=tmp_path)
    assert (tmp_path / "out/height.r32").read_bytes() == expected


def test_the_npm_package_has_types_and_throws_named_errors(npm_project: Path) -> None:
    (npm_project / "use.mts").write_text(
        """import { World, type Layer } from "landwright";
        const world = new World("hills", { seed: 1n });
        const layer: Layer = world.layer("height", { window: [0, 0, 2, 1] });
        let name = "";
        try {
          // @ts-expect-error
          new World("hills", { sead: 1 });
        } catch (error) {
          name = (error as Error).name;
        }
        if (name !== "InputError" || layer.values.length !== 2) throw new Error(name);"""
    )
    output_of("npm", "install", "--prefix", npm_project, "typescript")
    flags = ("--strict", "--module", "nodenext", "--target", "esnext")
    output_of("npx", "tsc", *flags, "use.mts", folder=npm_project)
    output_of("node", "use.mjs", folder=npm_project)


def test_the_example_page_draws_its_land(npm_project: Path) -> None:
    folder = npm_project / "node_modules/landwright"
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), files) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/example.html")
        expect(page.get_by_role("status")).to_contain_text("summit", timeout=60_000)
        expect(page.get_by_role("img")).to_have_js_property("naturalWidth", 640)
        server.shutdown()
