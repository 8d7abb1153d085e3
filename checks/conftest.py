"""Fixtures for the long checks. Run them by scripts/check-all."""

import os
from pathlib import Path

import pytest

from program import Program

ROOT = Path(__file__).resolve().parent.parent


def data_folder() -> Path:
    folder = ROOT / os.environ.get("LANDWRIGHT_DATA", "../shared")
    if not folder.is_dir():
        pytest.fail(f"there is no {folder}; set LANDWRIGHT_DATA to the data folder", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of real elevation data, which is not part of the project."""
    return data_folder()


@pytest.fixture(scope="session")
def landwright(tmp_path_factory: pytest.TempPathFactory) -> Program:
    path = ROOT / os.environ.get("LANDWRIGHT_BIN", "target/release/landwright")
    return Program(path, tmp_path_factory)
