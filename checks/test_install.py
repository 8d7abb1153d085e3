"""Installed outside the checkout, the program runs the main job and the editor."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from conftest import ROOT
from tools import FOLDER, output_of


def install(folder: Path, *source: object, build: Path = ROOT / "target") -> Path:
    """The checkout's build folder lends the dependencies, unless another is given."""
    flags = ("--features", "editor", "--root", folder, "--target-dir", build)
    output_of("cargo", "install", *source, *flags, folder=folder)
    return folder / "bin/landwright"


def assert_it_works(program: Path, folder: Path, *start: object) -> None:
    output_of(*start, program, "generate", folder=folder)
    assert json.loads((folder / "out/world.json").read_text())["height_max_m"] > 500
    assert_the_editor_works([*start, program], folder)


def assert_the_editor_works(program: list[object], folder: Path) -> None:
    command = [*map(str, program), "edit", "--no-open", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as editor,
        sync_playwright() as driver,
    ):
        try:
            assert editor.stdout
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(re.findall(r"http\S+", editor.stdout.readline())[0])
            card = page.get_by_role("button", name="Hills")
            expect(card.locator("img")).to_have_js_property("naturalWidth", 280)
            card.dblclick()
            land = page.get_by_role("application", name="Map")
            expect(land).to_have_attribute("data-stamp", re.compile(".+"), timeout=60_000)
        finally:
            editor.terminate()


# With nothing on the path, there is no Rust and no Node.
BARE = ("env", "PATH=/nowhere")


def test_from_the_archive(tmp_path: Path) -> None:
    shutil.unpack_archive(
        output_of(ROOT / "scripts/release", "native").splitlines()[-1], tmp_path, filter="data"
    )
    (program,) = tmp_path.glob("*/landwright")
    assert_it_works(program, tmp_path, *BARE)

    double_click = [*BARE, f"HOME={tmp_path}", str(program)]
    with subprocess.Popen(
        double_click, cwd=program.parent, stdout=subprocess.PIPE, text=True
    ) as editor:
        assert editor.stdout
        said = editor.stdout.readline()
        editor.terminate()
    assert re.search(r"Landwright/world.toml at http://127.0.0.1", said)


def test_from_the_wheel(tmp_path: Path) -> None:
    output_of(ROOT / "scripts/release", "wheel")
    wheel = max((ROOT / "target/dist").glob("*.whl"), key=lambda it: it.stat().st_mtime)
    output_of(sys.executable, "-m", "venv", tmp_path / "venv")
    output_of(*BARE, tmp_path / "venv/bin/pip", "install", wheel)
    assert_it_works(tmp_path / "venv/bin/landwright", tmp_path, *BARE)


def test_the_workflow_is_sound() -> None:
    if not (FOLDER / "actionlint").exists():
        output_of(
            "micromamba",
            "create",
            "-qy",
            "-p",
            FOLDER / "actionlint",
            "-c",
            "conda-forge",
            "actionlint",
        )
    assert output_of(FOLDER / "actionlint/bin/actionlint", folder=ROOT) == ""


def test_from_a_git_address(tmp_path: Path) -> None:
    """This is the last commit, without any later change, built from nothing."""
    source = ("--locked", "--git", ROOT.as_uri(), "landwright-cli")
    assert_it_works(install(tmp_path, *source, build=tmp_path / "build"), tmp_path)


def test_from_packages(tmp_path: Path) -> None:
    """Unpacked, they stand in for a registry."""
    unpublished = [f"--exclude=landwright-{name}" for name in ("c", "python", "wasm")]
    flags = ("--workspace", "--no-verify", "--allow-dirty", "--target-dir", tmp_path)
    output_of("cargo", "package", *flags, *unpublished, folder=ROOT)
    folders = {}
    for package in tmp_path.glob("package/*.crate"):
        assert package.stat().st_size < 10e6
        with tarfile.open(package) as archive:
            # By their fixed dates, Cargo would reuse an earlier build from the same path.
            files = [file.replace(mtime=int(time.time())) for file in archive]
            archive.extractall(tmp_path, files, filter="data")
        folders[package.stem.rpartition("-")[0]] = tmp_path / package.stem
    cli = folders.pop("landwright-cli")
    patches = [f"--config=patch.crates-io.{name}.path='{path}'" for name, path in folders.items()]
    program = install(tmp_path, "--path", cli, "--config=profile.release.lto='thin'", *patches)
    assert_it_works(program, tmp_path)
