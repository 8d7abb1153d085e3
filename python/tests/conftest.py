"""These test the package that Python finds, and the program beside it or in LANDWRIGHT_BIN."""

import subprocess

import numpy as np
import pytest
from desk import PROGRAM, Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def generated(tmp_path):
    """The heights that the command line gives for some arguments."""

    def generate(*arguments):
        flags = ["--only", "height", "--set", "formats.height=r32", "--out", tmp_path / "generated"]
        subprocess.run(
            [*PROGRAM, "generate", *map(str, arguments), *flags], check=True, capture_output=True
        )
        return np.fromfile(tmp_path / "generated/height.r32", "<f4")

    return generate
