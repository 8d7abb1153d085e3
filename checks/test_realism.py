"""The ladder against real elevation data."""

from pathlib import Path

import numpy as np
import pytest

from measures import realism, rms, share_in_hollows, shrunk
from program import Program
from world import Floats, Raster


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("preset", ["mountains", "island", "hills", "alps"])
def test_a_preset_scores_as_real_regions_do(
    landwright: Program, data: Path, preset: str, seed: int
) -> None:
    folder = landwright.generate(preset, "--seed", seed, "--size", 2048, "--only", "height")
    measured = realism(data, folder / "height.tif")
    print(preset, seed, measured)
    assert measured.score >= 22
    assert measured.slopes_are_real


def amplify_eightfold(landwright: Program, folder: Path, root: Floats, cell_m: float) -> Path:
    root.astype("<f4").tofile(folder / "root.r32")
    width = root.shape[1]
    (folder / "recipe.toml").write_text(
        'format = 1\noutputs.height = "fine"\nnodes.fine = { op = "amplify", height = "root" }\n'
        f'[nodes.root]\nop = "import"\npath = "root.r32"\ncell_size = {cell_m}\nwidth = {width}'
    )
    return landwright.generate(folder / "recipe.toml", "--size", 8 * width) / "height.tif"


@pytest.mark.parametrize("name", ["davos", "san_gabriel"])
def test_a_shrunk_region_gets_its_detail_back(
    landwright: Program, data: Path, tmp_path: Path, name: str
) -> None:
    source = data / f"realism/open/{name}_30m.tif"
    root = shrunk(Raster(source).values, 8)
    heights = amplify_eightfold(landwright, tmp_path, root, 240)
    ours, real = realism(data, heights), realism(data, source)
    error = rms(shrunk(Raster(heights).values, 8) - root) / np.ptp(root)
    print(f"{name}: {ours}, real slopes {real.slopes}, error {error:.2%}")
    assert ours.score >= 23
    assert ours.slopes == pytest.approx(real.slopes, rel=0.2)
    assert error <= 0.01


@pytest.mark.parametrize(
    "name",
    ["bukhansan_30m", "cumberland_90m", "lost_river_30m", "retezat_90m", "thuringia_90m"],
)
def test_an_import_keeps_its_shape(
    landwright: Program, data: Path, tmp_path: Path, name: str
) -> None:
    root = Raster(data / f"realism/open/{name}.tif").values[100:330, 100:300]
    fine = Raster(amplify_eightfold(landwright, tmp_path, root, float(name[-3:-1]))).values
    error = rms(shrunk(fine, 8) - root) / np.ptp(root)
    print(f"{name}: error {error:.2%}, hollows {share_in_hollows(fine):.3%}")
    assert error <= 0.01
    assert share_in_hollows(fine) < 0.001
