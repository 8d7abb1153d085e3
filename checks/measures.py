"""Measures of heights that use none of Landwright's own code."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import topotoolbox
from numpy.typing import NDArray

from world import Floats


@dataclass(frozen=True)
class Realism:
    score: int
    """Of 26."""
    slopes: list[float]
    """The median at 30 m, and at 90 m."""
    slopes_are_real: bool


def realism(data: Path, heights: Path) -> Realism:
    """The data folder's score for a file of 30 m cells."""
    script = str(data / "realism/realism.py")
    command = [sys.executable, "-B", script, str(heights), "--cell-size", "30"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    (score,) = re.findall(r"(\d+) of 26 ", report)
    slopes = re.findall(r"median_slope +(\S+) .* (in|OUT) ", report)
    is_real = all(verdict == "in" for _, verdict in slopes)
    return Realism(int(score), [float(slope) for slope, _ in slopes], is_real)


def shrunk(heights: Floats, factor: int) -> Floats:
    rows, columns = (side // factor for side in heights.shape)
    blocks = heights[: rows * factor, : columns * factor].reshape(rows, factor, columns, factor)
    return np.asarray(blocks.mean((1, 3)))


def rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def share_in_hollows(heights: Floats, is_lake: NDArray[np.bool_] | np.bool_ = np.False_) -> float:
    """The share of the land from which water cannot reach the sea, a lake or the edge."""
    is_land = (heights > 0) & ~is_lake
    grid = topotoolbox.GridObject()
    grid.z, grid.cellsize = np.where(is_land, heights, 0).astype(np.float32), 1.0
    outlets = np.pad(~is_land[1:-1, 1:-1], 1, constant_values=True).astype(np.uint8)
    return float(np.mean((grid.fillsinks(bc=outlets).z > grid.z)[is_land]))
