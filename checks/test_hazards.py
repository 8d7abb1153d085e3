"""Kills, a full disk and a read-only folder break no file, and lose no earlier output."""

import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from program import Program
from tools import output_of

NOISE = """format = 1
nodes.land = { op = "perlin", amplitude = 300 }
nodes.shade = { op = "hillshade", height = "land" }
outputs = { height = "land", shade = "shade" }
"""


def contents(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    shown = (path for path in files if ".landwright-" not in str(path))
    return {path.relative_to(folder): path.read_bytes() for path in shown}


@pytest.fixture
def noise(tmp_path: Path) -> Path:
    (tmp_path / "noise.toml").write_text(NOISE)
    return tmp_path / "noise.toml"


@pytest.mark.parametrize("flags", ["--size 300 --export stl,azgaar", "--size 2400"])
def test_fifty_kills(landwright: Program, noise: Path, flags: str) -> None:
    """Noise is quick, so most kills fall among the writes. The larger size streams."""
    old = landwright.generate(noise, *flags.split(), "--seed", 1)
    began = time.monotonic()
    new = contents(landwright.generate(noise, *flags.split(), "--seed", 2))
    seconds, before, out = time.monotonic() - began, contents(old), noise.parent / "out"
    command = [
        str(landwright.path),
        "generate",
        str(noise),
        *flags.split(),
        "--seed=2",
        f"--out={out}",
    ]
    dice, kills = random.Random(1), 0
    while kills < 50:
        shutil.copytree(old, out, dirs_exist_ok=True)
        build = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        time.sleep(dice.uniform(0, seconds))
        build.kill()
        kills += build.wait() != 0
        left = contents(out)
        assert left.keys() == before.keys()
        assert all(left[name] in (before[name], new[name]) for name in left)
        # The manifest moves last.
        assert left[Path("world.json")] == before[Path("world.json")] or left == new
    output_of(*command)
    assert contents(out) == new
    assert not list(out.glob(".landwright-*"))


@pytest.mark.parametrize("size", [900, 2400])
@pytest.mark.parametrize(
    ("hazard", "cause"), [("true", "No space left"), ("mount -o remount,ro disk", "Read-only")]
)
def test_a_disk_that_takes_no_more(
    landwright: Program, noise: Path, hazard: str, cause: str, size: int
) -> None:
    """The disk holds 2 MiB, and only this check's own processes see it."""
    script = f"""set -e; mkdir disk; mount -t tmpfs -o size=2m none disk
        "$0" generate noise.toml --size 200 --out disk/out; cp -r disk/out before; {hazard}
        "$0" generate noise.toml --size {size} --out disk/out 2>message || echo $? >status
        cp -r disk/out after"""
    folder = noise.parent
    output_of(
        "unshare", "--map-root-user", "--mount", "sh", "-c", script, landwright.path, folder=folder
    )
    assert (folder / "status").read_text() == "1\n"
    assert cause in (folder / "message").read_text()
    assert contents(folder / "after") == contents(folder / "before") != {}
