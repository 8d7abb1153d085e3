"""Fixtures for the long checks. Run them by scripts/check-all."""

import os
import sys
from pathlib import Path

import pytest

from program import Program
from tools import output_of

ROOT = Path(__file__).resolve().parent.parent


def data_folder() -> Path:
    folder = ROOT / os.environ.get("LANDWRIGHT_DATA", "../shared")
    if not folder.is_dir():
        pytest.fail(f"there is no {folder}; set LANDWRIGHT_DATA to the data folder", pytrace=False)
    return folder


# Each build is to do its own work.
os.environ["LANDWRIGHT_CACHE"] = "off"


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of real elevation data, which is not part of the project."""
    return data_folder()


@pytest.fixture(scope="session")
def landwright(tmp_path_factory: pytest.TempPathFactory) -> Program:
    path = ROOT / os.environ.get("LANDWRIGHT_BIN", "target/release/landwright")
    return Program(path, tmp_path_factory)


@pytest.fixture(scope="session")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The programs of a fresh virtual environment outside the checkout, which has the package."""
    folder = tmp_path_factory.mktemp("venv")
    output_of(sys.executable, "-m", "venv", folder)
    output_of(folder / "bin/pip", "install", f"{ROOT}[dask]")
    return folder / "bin"
