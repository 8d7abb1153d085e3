"""Draws the manual's picture of each preset, and of each node's example. Run it by ./pictures."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import rasterio
from PIL import Image

PROGRAM = "target/release/landwright"
PICTURES = Path("docs/pictures")


def run(*arguments: object) -> str:
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def grey(path: Path) -> Image.Image:
    with rasterio.open(path) as file:
        values = file.read(1)
    low, high = np.percentile(values, [1, 99])
    shares = np.clip((values - low) / max(high - low, 1e-30), 0, 1)
    return Image.fromarray((30 + 215 * shares).astype(np.uint8))


def example(op: str, folder: Path) -> Image.Image:
    """The first output, or the shaded relief if that is `height`."""
    recipe = run("nodes", op, "--example")
    name, source = next(iter(tomllib.loads(recipe)["outputs"].items()))
    if name == "height":
        recipe += f'shown = "shown"\n[nodes.shown]\nop = "relief"\nheight = "{source}"\n'
        name = "shown"
    (folder / "example.toml").write_text(recipe)
    run("generate", folder / "example.toml", "--size", 384, "--only", name, "--out", folder / op)
    picture = folder / op / f"{name}.png"
    return Image.open(picture) if picture.exists() else grey(picture.with_suffix(".tif"))


def save(picture: Image.Image, path: Path) -> None:
    paper = Image.new("RGBA", picture.size, "white")
    Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB").save(path, quality=80)


def main() -> None:
    presets = [line.split()[0] for line in run("presets").splitlines()]
    ops = [node["op"] for node in json.loads(run("nodes", "--json")) if node["op"] != "import"]
    (PICTURES / "nodes").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        picture: Image.Image
        for name in sys.argv[1:] or presets + ops:
            if name in presets:
                run("generate", name, "--out", folder)
                if name == "planet":
                    save(Image.open(folder / "globe.png"), PICTURES / "planet_globe.jpg")
                picture, path = Image.open(folder / "preview.png"), PICTURES
            else:
                picture, path = example(name, folder), PICTURES / "nodes"
            save(picture, path / f"{name}.jpg")


if __name__ == "__main__":
    main()
