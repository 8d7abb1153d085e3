"""A smaller size or world costs no more, and what cannot fit is refused before any work."""

import re
import tempfile
import tomllib
from pathlib import Path

import pytest

from program import Program, Run

CAP_BYTES = 2 * 10**9

# `heightmap` needs a file, and is covered by its nodes.
FOLDER = Path(__file__).resolve().parent.parent / "crates/nodes/presets"
PRESETS = sorted(path.stem for path in FOLDER.glob("*.toml") if path.stem != "heightmap")

# A render has its own `pixels`, whatever the size. Small ones keep it from hiding the rest.
SMALL_RENDER = ["--set", "render.pixels=160", "--set", "render.samples=1"]

# The allowance for noise: a share of the cost at 64, and an amount besides.
CPU_NOISE = (0.25, 0.3)
MEMORY_NOISE = (0.15, 20e6)


def run(landwright: Program, *arguments: object, cap_bytes: int = CAP_BYTES) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return landwright.measure("generate", *arguments, "--out", folder, cap_bytes=cap_bytes)


def built(landwright: Program, *arguments: object, cap_bytes: int = CAP_BYTES) -> Run:
    result = run(landwright, *arguments, cap_bytes=cap_bytes)
    print(f"{result.cpu_s:6.2f} s {result.peak_bytes / 1e6:5.0f} MB:", *arguments)
    assert result.status == 0, result.message
    return result


def assert_costs_no_more(landwright: Program, arguments: list[object], usual: Run) -> None:
    most_s = usual.cpu_s * (1 + CPU_NOISE[0]) + CPU_NOISE[1]
    most_bytes = usual.peak_bytes * (1 + MEMORY_NOISE[0]) + MEMORY_NOISE[1]
    result = built(landwright, *arguments)
    # Noise only adds, so a second try is as good a measure.
    if result.cpu_s > most_s or result.peak_bytes > most_bytes:
        result = built(landwright, *arguments)
    assert result.cpu_s <= most_s
    assert result.peak_bytes <= most_bytes


def recipe_of(landwright: Program, preset: str) -> dict[str, dict[str, float]]:
    return tomllib.loads(landwright.run("new", preset))


@pytest.mark.parametrize("preset", PRESETS)
def test_sizes_1_to_8_cost_no_more_than_64(landwright: Program, preset: str) -> None:
    flags = SMALL_RENDER if "render" in recipe_of(landwright, preset)["nodes"] else []
    usual = built(landwright, preset, *flags, "--size", 64)
    for size in range(1, 9):
        assert_costs_no_more(landwright, [preset, *flags, "--size", size], usual)


@pytest.mark.parametrize("preset", ["forest", "town"])
def test_a_whole_render_fits_at_size_1(landwright: Program, preset: str) -> None:
    built(landwright, preset, "--size", 1, "--set", "render.samples=1")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sixtieth_of_the_extent_builds_or_is_soon_refused(
    landwright: Program, preset: str
) -> None:
    recipe = recipe_of(landwright, preset)
    world = recipe["world"]
    key = "planet" if "planet" in world else "extent"
    # A level's 64 tiles are 1.5 m each.
    smaller = f"world.{key}={world.get(key, 96) / 60}"
    flags = ["--set", "render.samples=1"] if "render" in recipe["nodes"] else []
    result = run(landwright, preset, "--set", smaller, *flags)
    print(f"{result.cpu_s:.2f} s, {result.peak_bytes / 1e6:.0f} MB: {result.message:.150}")
    assert result.status == 0 or (result.status == 2 and result.wall_s < 3), result


@pytest.mark.parametrize("extent", [1000, 8000, 30000])
def test_a_smaller_world_with_a_margin_costs_no_more(landwright: Program, extent: int) -> None:
    flags: list[object] = ["mountains", "--size", 64, "--only", "height"]
    usual = built(landwright, *flags)
    assert_costs_no_more(landwright, [*flags, "--set", f"world.extent={extent}"], usual)


HILLS = "nodes.h = { op = 'simplex', wavelength = 9000, amplitude = 400, octaves = 8 }"
LAND = "height = 'h + 150 + 0.003 * x'"

# Each needs some hundreds of megabytes.
NODES = {
    "stream_power": f"{LAND}, steps = 2, fill_hollows = true, resolution = 3000",
    "flux_erosion": f"{LAND}, steps = 1, resolution = 3000",
    "fill": f"{LAND}, resolution = 5500",
    "drainage": f"{LAND}, resolution = 4600",
    "lakes": f"{LAND}, resolution = 2000",
    "rivers": f"{LAND}, resolution = 2800",
    "amplify": f"{LAND}, weathering = 1, valley_floors = 1, lakes = true, resolution = 1400",
    "climate": f"{LAND}, resolution = 1200",
    "plates": "resolution = 2400",
    "normalize": "input = 'h', resolution = 8500",
    "distance": "input = 'h > 0', signed = true, resolution = 4000",
    "dunes": f"{LAND}, steps = 1, cell_size = 26",
    "thermal_erosion": f"{LAND}, distance = 20, cell_size = 16",
    "droplet_erosion": f"{LAND}, droplets = 0.02, cell_size = 24",
    "coastal_erosion": "height = 'h', cell_size = 18",
}


@pytest.mark.parametrize("op", NODES)
def test_the_estimate_is_a_little_above_the_peak(
    landwright: Program, tmp_path: Path, op: str
) -> None:
    recipe = tmp_path / "it.toml"
    recipe.write_text(
        f"format = 1\n{HILLS}\nnodes.it = {{ op = '{op}', {NODES[op]} }}\noutputs.height = 'it'"
    )
    refused = run(landwright, recipe, "--size", 256, cap_bytes=330 * 10**6)
    stated = re.search(r"`it` needs about ([\d.]+) GB", refused.message)
    assert refused.status == 2, refused
    assert stated, refused
    peak_bytes = built(landwright, recipe, "--size", 256).peak_bytes
    print(f"estimated {stated[1]} GB")
    assert 0.95 * peak_bytes <= 1e9 * float(stated[1]) <= 1.6 * peak_bytes
