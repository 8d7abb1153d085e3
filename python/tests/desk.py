"""A folder of users' files, the program run in it, and a surface whose heights are known."""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin

PROGRAM = (
    [str(Path(os.environ["LANDWRIGHT_BIN"]).resolve())]
    if "LANDWRIGHT_BIN" in os.environ
    else [sys.executable, "-m", "landwright"]
)
UTM = {"crs": "EPSG:32631", "transform": from_origin(500_000, 4_700_000, 10, 10)}


def surface(across, down):
    """Lopsided hills of 400 to 900 m, at places from 0 to 1."""
    hills = np.sin(5 * across + 1) * np.cos(4 * down) + 0.6 * across - 0.4 * down
    return 400 + 500 * (hills + 1.4) / 3


def hills(width=64, height=64):
    across, down = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return surface(across, down).astype("f4")


def levels(width=64, height=64, white=255):
    """The hills from black to white."""
    values = hills(width, height)
    return np.round((values - values.min()) / np.ptp(values) * white)


class Built:
    def __init__(self, folder, said):
        self.folder, self.said = folder, said
        if (folder / "height.tif").exists():
            with rasterio.open(folder / "height.tif") as file:
                self.heights, self.crs, self.transform = file.read(1), file.crs, file.transform
            self.cell_m = json.loads((folder / "world.json").read_text())["cell_size_m"]

    def raster(self, name):
        with rasterio.open(self.folder / name) as file:
            return file.read(1)

    def features(self, name):
        return json.loads((self.folder / name).read_text())["features"]


class Desk:
    def __init__(self, folder):
        self.folder, self.builds = folder, 0

    def __truediv__(self, name):
        return self.folder / name

    def raster(self, name, values, driver="GTiff", mask=None, tags=(), **options):
        bands = values if values.ndim == 3 else values[None]
        count, height, width = bands.shape
        (self / name).parent.mkdir(exist_ok=True)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            with rasterio.open(
                self / name, "w", driver, width, height, count, dtype=bands.dtype, **options
            ) as file:
                for key, value in dict(tags).items():
                    setattr(file, key, value)
                file.write(bands)
                if mask is not None:
                    file.write_mask(mask)
        return name

    def write(self, name, contents):
        (self / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def recipe(self, nodes, outputs="height = 'it'", world=""):
        text = f"format = 1\n[world]\n{world}\n[nodes]\n{nodes}\n[outputs]\n{outputs}\n"
        return self.write("recipe.toml", text)

    def run(self, *arguments):
        self.builds += 1
        out = self / f"out-{self.builds}"
        command = [*PROGRAM, "generate", *map(str, arguments), "--out", out]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True), out

    def build(self, *arguments):
        done, out = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return Built(out, done.stdout + done.stderr)

    def refusal(self, *arguments):
        done, _ = self.run(*arguments)
        assert done.returncode == 2, done.stdout
        assert "help: " in done.stderr
        return done.stderr

    def importing(self, path, keys=""):
        return self.recipe(f"it = {{ op = 'import', path = {json.dumps(path)}{keys} }}")

    def imported(self, path, keys=""):
        """The ground as it is read, with no river cut into it."""
        return self.build(self.importing(path, keys))
