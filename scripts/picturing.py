"""Runs the program, and saves the manual's pictures."""

import os
import subprocess
from pathlib import Path

from PIL import Image

PROGRAM = os.environ.get("LANDWRIGHT_BIN", "target/release/landwright")
PICTURES = Path("docs/pictures")


def run(*arguments: object) -> str:
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def save(picture: Image.Image, path: Path) -> None:
    paper = Image.new("RGBA", picture.size, "white")
    Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB").save(path, quality=80)
