"""These test the package that Python finds, and the program beside it or in LANDWRIGHT_BIN."""

import os
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture
def generated(tmp_path):
    """The heights that the command line gives for some arguments."""

    def generate(*arguments):
        program = (
            [os.environ["LANDWRIGHT_BIN"]]
            if "LANDWRIGHT_BIN" in os.environ
            else [sys.executable, "-m", "landwright"]
        )
        flags = ["--only", "height", "--set", "formats.height=r32", "--out", tmp_path / "generated"]
        subprocess.run(
            [*program, "generate", *map(str, arguments), *flags], check=True, capture_output=True
        )
        return np.fromfile(tmp_path / "generated/height.r32", "<f4")

    return generate
