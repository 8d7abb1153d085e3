"""Ten times the area takes at most 13 times the time, and streamed terrain 1.5 times the memory."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from conftest import ROOT
from program import Program

PRESETS = sorted({path.stem for path in ROOT.glob("crates/nodes/presets/*")} - {"heightmap"})
WIDER = 10**0.5


def cost(landwright: Program, folder: Path, *arguments: object) -> tuple[float, int]:
    """CPU seconds, and the peak in MiB."""
    command = landwright.command("generate", *arguments, "--out", folder)
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    shutil.rmtree(folder)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


@pytest.mark.parametrize("preset", PRESETS)
def test_time(landwright: Program, tmp_path: Path, preset: str) -> None:
    recipe = tomllib.loads(landwright.run("new", preset))
    if "height" in recipe["outputs"]:
        larger = f"--size={round(WIDER * recipe.get('build', {}).get('size', 1024))}"
    else:
        larger = "--set=world.tiles=" + ",".join(
            str(round(WIDER * n)) for n in recipe["world"]["tiles"]
        )
    (usual, _), (large, peak) = (
        cost(landwright, tmp_path, preset),
        cost(landwright, tmp_path, preset, larger),
    )
    print(
        f"{preset}: {usual:.2f} s, and {large / usual:.1f} times that in {peak} MiB with {larger}"
    )
    assert large <= 13 * usual


@pytest.mark.parametrize("size", [1024, 4096])
def test_memory(landwright: Program, tmp_path: Path, size: int) -> None:
    usual, large = (
        cost(landwright, tmp_path, "mountains", "--only=height", f"--size={round(side)}")[1]
        for side in (size, WIDER * size)
    )
    print(f"{usual} MiB at {size}, and {large} MiB at ten times the area")
    assert large <= 1.5 * usual
