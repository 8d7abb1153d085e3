"""The Windows archive's program, under Wine."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import time
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT
from program import Program
from test_install import assert_the_editor_works
from tools import FOLDER, output_of

RECIPES = {path.stem for path in (ROOT / "crates/nodes/presets").glob("*.toml")}
PRESETS = sorted(RECIPES - {"heightmap"})  # That is the recipe of an elevation file.
PREFIX = FOLDER / "wine"

# Wine 8 lacks the library from which Rust takes random numbers.
RANDOM = """#include <windows.h>
BOOLEAN NTAPI SystemFunction036(void *, ULONG);
__declspec(dllexport) BOOL ProcessPrng(void *out, SIZE_T n) { return SystemFunction036(out, n); }"""

# Holds a file until its input ends, sharing it as GDAL does (3), or with leave to delete (7).
HOLDER = """#include <stdio.h>
#include <windows.h>
int main(int count, char **words) {
    HANDLE file = CreateFile(words[1], GENERIC_READ, atoi(words[2]), 0, OPEN_EXISTING, 0, 0);
    if (file == INVALID_HANDLE_VALUE) return 1;
    puts("held"), fflush(stdout), getchar();
}"""


@dataclass(frozen=True)
class Windows:
    program: Path

    def start(
        self, folder: Path, *words: object, program: Path | None = None
    ) -> subprocess.Popen[str]:
        command, pipe = ["wine", str(program or self.program), *map(str, words)], subprocess.PIPE
        return subprocess.Popen(
            command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
        )

    def run(self, folder: Path, *words: object, status: int = 0) -> str:
        process = self.start(folder, *words)
        said, _ = process.communicate()
        assert process.returncode == status, said
        return said

    def hold(self, file: Path, sharing: int) -> subprocess.Popen[str]:
        holder = self.start(file.parent, file.name, sharing, program=PREFIX / "holder.exe")
        assert holder.stdout
        assert holder.stdout.readline().strip() == "held"
        return holder


@pytest.fixture(scope="module")
def windows(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Windows]:
    folder = tmp_path_factory.mktemp("Program Files é")
    with zipfile.ZipFile(
        output_of(ROOT / "scripts/release", "windows").splitlines()[-1], "r"
    ) as archive:
        archive.extractall(folder)
    FOLDER.mkdir(exist_ok=True)
    os.environ.update(WINEPREFIX=str(PREFIX), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    subprocess.run(
        ["wine", "wineboot", "--init"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    for source, *flags in (
        (RANDOM, "-shared", "-o", "drive_c/windows/system32/bcryptprimitives.dll"),
        (HOLDER, "-o", "holder.exe"),
    ):
        subprocess.run(
            ["x86_64-w64-mingw32-gcc", "-xc", "-", *flags],
            input=source,
            text=True,
            cwd=PREFIX,
            check=True,
        )
    # Its services would otherwise start anew for each run, and keep that run's output open.
    subprocess.run(["wineserver", "--wait"], check=True)
    subprocess.run(["wineserver", "--persistent"], check=True)
    subprocess.run(
        ["wine", "wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
    )
    yield Windows(next(folder.glob("*/landwright.exe")))
    subprocess.run(["wineserver", "--kill"], check=False)


def contents(folder: Path) -> dict[str, str]:
    names = {str(it.relative_to(folder)): it for it in folder.rglob("*") if it.is_file()}
    return {
        name: hashlib.sha256(it.read_bytes()).hexdigest()
        for name, it in names.items()
        if name[0] != "."
    }


def data_of(folder: Path) -> dict[str, str]:
    """Without the PDFs and their hashes, since their library takes the system's trigonometry."""
    manifest = re.sub(r'(\.pdf|"seal)": ".*"', "", (folder / "world.json").read_text())
    files = {name: it for name, it in contents(folder).items() if not name.endswith(".pdf")}
    return files | {"world.json": manifest}


def drawing_of(pdf: Path) -> tuple[bytes, list[float]]:
    """What its page draws: the commands, and their numbers."""
    streams = re.findall(rb"stream\n(x.*?)\nendstream", pdf.read_bytes(), re.DOTALL)
    page = max(map(zlib.decompress, streams), key=lambda it: it.count(b" cm"))
    number = rb"-?\d+(?:\.\d+)?"
    return re.sub(number, b"", page), [float(it) for it in re.findall(number, page)]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_the_bytes_of_linux(
    windows: Windows, landwright: Program, tmp_path: Path, preset: str
) -> None:
    flags = [preset, "--seed", 27]
    if re.search(r'op = "render"', landwright.run("new", preset)):
        flags += ["--set", "render.pixels=96"]
    windows.run(tmp_path, "generate", *flags)
    linux = landwright.generate(*flags)
    assert data_of(tmp_path / "out") == data_of(linux)
    for pdf in linux.glob("*.pdf"):
        (words, numbers), (ours, near) = drawing_of(pdf), drawing_of(tmp_path / "out" / pdf.name)
        assert words == ours
        np.testing.assert_allclose(near, numbers, rtol=1e-5, atol=1e-3)


def test_so_have_the_exports(windows: Windows, landwright: Program, tmp_path: Path) -> None:
    flags = ["--size", 128, "--export", "unreal,unity,godot,gltf,obj,stl,tiles,vox"]
    windows.run(tmp_path, "generate", *flags, "--out", "a é\\世界")
    assert contents(tmp_path / "a é/世界") == contents(landwright.generate(*flags))


def test_it_serves_the_editor(windows: Windows, tmp_path: Path) -> None:
    assert_the_editor_works(["wine", windows.program], tmp_path)


def test_a_held_file_is_found_before_the_work(windows: Windows, tmp_path: Path) -> None:
    windows.run(tmp_path, "generate", "--size", 64)
    before = contents(tmp_path / "out")
    with windows.hold(tmp_path / "out/height.tif", 3):
        said = windows.run(tmp_path, "generate", "--seed", 2, "--size", 16384, "--force", status=2)
    assert "height.tif: another program has it open" in said
    assert contents(tmp_path / "out") == before
    with windows.hold(tmp_path / "out/height.tif", 7):
        windows.run(tmp_path, "generate", "--seed", 2, "--size", 64)
    assert contents(tmp_path / "out")["height.tif"] != before["height.tif"]


def wait_for_staging(folder: Path, pattern: str = "*") -> None:
    while not any((folder / "out/.landwright-staging").glob(f"*/{pattern}")):
        time.sleep(0.02)


def test_one_that_is_opened_during_the_work_changes_nothing(
    windows: Windows, tmp_path: Path
) -> None:
    windows.run(tmp_path, "generate", "--size", 64)
    before = contents(tmp_path / "out")
    with windows.start(tmp_path, "generate", "--size", 4096) as build:
        wait_for_staging(tmp_path)
        with windows.hold(tmp_path / "out/water.tif", 3):
            assert "another program has it open" in build.communicate()[0]
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl_c"])
def test_a_stopped_build_changes_nothing_and_goes_on(
    windows: Windows, landwright: Program, tmp_path: Path, stop: int
) -> None:
    flags = ["mountains", "--size", 6000, "--only", "height"]
    windows.run(tmp_path, "generate", "mountains", "--size", 64, "--only", "height")
    before = contents(tmp_path / "out")
    with windows.start(tmp_path, "generate", *flags) as build:
        wait_for_staging(tmp_path, "journal*")
        build.send_signal(stop)
        # Wine ends a program with 0 on Ctrl+C.
        assert "Wrote" not in build.communicate()[0]
    assert contents(tmp_path / "out") == before
    windows.run(tmp_path, "generate", *flags)
    assert contents(tmp_path / "out") == contents(landwright.generate(*flags))


def test_two_builds_take_turns(windows: Windows, landwright: Program, tmp_path: Path) -> None:
    alone = [contents(landwright.generate("--size", 300, "--seed", seed)) for seed in (1, 2)]
    for _ in range(3):
        builds = [
            windows.start(tmp_path, "generate", "--size", 300, "--seed", seed) for seed in (1, 2)
        ]
        assert all(["Wrote" in build.communicate()[0] for build in builds])  # noqa: C419
        assert contents(tmp_path / "out") in alone


def test_names_and_patterns(windows: Windows, landwright: Program, tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text('format = 1\nnodes.a.op = "perlin"\noutputs.aux = "a"')
    assert "aux.tif: Windows keeps this name" in windows.run(
        tmp_path, "generate", "a.toml", status=2
    )
    assert "--out" in windows.run(tmp_path, "generate", "--out", "con", status=2)
    shutil.copy(landwright.generate("--size", 64) / "height.tif", tmp_path / "tile.tif")
    windows.run(tmp_path, "generate", "t*.tif")
    assert '"../tile.tif"' in (tmp_path / "out/recipe.toml").read_text()
    windows.run(tmp_path, "generate", "out\\recipe.toml", "--out", "a\\b")
