"""Installed outside the checkout, the program runs the main job and the editor."""

import json
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from conftest import ROOT
from tools import output_of


def install(folder: Path, *source: object) -> Path:
    """The checkout's build folder lends the dependencies."""
    flags = ("--features", "editor", "--root", folder, "--target-dir", ROOT / "target")
    output_of("cargo", "install", *source, *flags, folder=folder)
    return folder / "bin/landwright"


def assert_it_works(program: Path, folder: Path) -> None:
    output_of(program, "generate", folder=folder)
    assert json.loads((folder / "out/world.json").read_text())["height_max_m"] > 500
    command = [str(program), "edit", "--no-open", "--port", "0"]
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
            expect(page.get_by_text("amplify").first).to_be_visible(timeout=30_000)
        finally:
            editor.terminate()


def test_from_a_git_address(tmp_path: Path) -> None:
    """This is the last commit, without any later change."""
    assert_it_works(
        install(tmp_path, "--locked", "--git", ROOT.as_uri(), "landwright-cli"), tmp_path
    )


def test_from_packages(tmp_path: Path) -> None:
    """Unpacked, they stand in for a registry."""
    unpublished = [f"--exclude=landwright-{name}" for name in ("c", "python", "wasm")]
    flags = ("--workspace", "--no-verify", "--allow-dirty", "--target-dir", tmp_path)
    output_of("cargo", "package", *flags, *unpublished, folder=ROOT)
    folders = {}
    for package in tmp_path.glob("package/*.crate"):
        assert package.stat().st_size < 10e6
        with tarfile.open(package) as archive:
            archive.extractall(tmp_path, filter="data")
        folders[package.stem.rpartition("-")[0]] = tmp_path / package.stem
    cli = folders.pop("landwright-cli")
    patches = [f"--config=patch.crates-io.{name}.path='{path}'" for name, path in folders.items()]
    program = install(tmp_path, "--path", cli, "--config=profile.release.lto='thin'", *patches)
    assert_it_works(program, tmp_path)
