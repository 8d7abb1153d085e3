"""Draws the pictures of the controls, the guides and the ground on foot. Run it by ./pictures."""

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from picturing import PICTURES, run, save
from PIL import Image

SHARES = [0, 0.25, 0.5, 0.75, 1]
SHAPES = "island archipelago continents peninsula isthmus inland_sea mainland atoll landlocked"
STEPS: dict[str, Sequence[object]] = {
    "shape": SHAPES.split(),
    "across": [2000, 10_000, 60_000, 400_000, 2_000_000],
    "land_share": [0.1, 0.2, 0.35, 0.5, 0.65],
    "mountains": SHARES,
    "highest": [200, 600, 1500, 3000, 5000],
    "rivers": SHARES,
    "lakes": SHARES,
    "temperature": [-5, 3, 11, 19, 27],
    "rain": [100, 300, 700, 1500, 3000],
}
ROW_PIXELS = 1350

# The source, the seed, and the camera's eye, heading and pitch.
VIEWS: dict[str, tuple[str, int, str, float, float]] = {
    "bank": ("valley", 42, "1829.8,1396.8", 263, -6),
    "cliff": ("canyon", 42, "7845,4605", 135, 14),
    "beach": ("island", 43, "35138,14782", 63, -2),
    "ridge": ("valley", 41, "2578,1122", 38, -8),
    "road": ("openworld", 0, "155.6,5344.3", 128, -7),
}


def row(pictures: Sequence[Image.Image]) -> Image.Image:
    scale = ROW_PIXELS / sum(it.width / it.height for it in pictures)
    whole, left = Image.new("RGB", (ROW_PIXELS, round(scale)), "white"), 0
    for picture in pictures:
        width = round(scale * picture.width / picture.height)
        whole.paste(picture.convert("RGB").resize((width - 4, whole.height)), (left, 0))
        left += width
    return whole


def built(folder: Path, *arguments: object, name: str = "preview") -> Image.Image:
    run("generate", *arguments, "--only", name, "--out", folder / "out")
    return Image.open(folder / f"out/{name}.png").copy()


def listing(page: str, start: str) -> str:
    """The block of TOML on a page of the manual that follows `start`."""
    return re.split("```", Path("docs", page).read_text().split(start)[1])[0]


def controls(folder: Path) -> None:
    (PICTURES / "controls").mkdir(exist_ok=True)
    for name, steps in STEPS.items():
        flags = ["island", "--seed", 3, "--size", 400]
        pictures = [built(folder, *flags, f"--set={name}={step}") for step in steps]
        save(row(pictures), PICTURES / f"controls/{name}.jpg")


def sculpted(folder: Path) -> None:
    recipe, flags = folder / "sculpted.toml", ["--cell", 30, "--area", "14000,22000,26000,22000"]
    recipe.write_text(run("new", "island") + listing("directing.md", "```toml"))
    pictures = [built(folder, source, *flags) for source in ("island", recipe)]
    save(row(pictures), PICTURES / "sculpted.jpg")


def guides(folder: Path) -> None:
    for name, page in [("alpine", "directing"), ("buttes", "directing"), ("painted", "painted")]:
        (folder / f"{name}.toml").write_text(listing(f"guides/{page}.md", f'title="{name}.toml"'))
    cold = ["--set=shape=archipelago", "--set=temperature=1", "--set=highest=1500"]
    briefs = [built(folder, folder / f"{name}.toml") for name in ("alpine", "buttes")]
    save(row([*briefs, built(folder, "island", *cold)]), PICTURES / "guides/briefs.jpg")
    painting = Image.open(shutil.copy(PICTURES / "guides/sketch.png", folder))
    flags = [folder / "painted.toml", "--seed", 2]
    made = [built(folder, *flags, name=name) for name in ("preview", "map")]
    save(row([painting, *made]), PICTURES / "guides/painted.jpg")


def on_foot(folder: Path) -> None:
    for name, (source, seed, eye, heading, pitch) in VIEWS.items():
        camera = {"eye": eye, "heading": heading, "pitch": pitch, "eye_height": 1.7, "pixels": 800}
        settings = [f"--set=export.render.{key}={value}" for key, value in camera.items()]
        flags = ["--seed", seed, "--size", 64, "--only", "water", "--export", "render"]
        flags += ["--set=land_share=0.28"] if source == "island" else []
        run("generate", source, *flags, *settings, "--out", folder / name)
        save(Image.open(folder / name / "render/render.png"), PICTURES / f"foot_{name}.jpg")


def table(folder: Path) -> None:
    """Saves a region of a planet, battle maps, and the results of the guide for the table."""
    where = ["--set=world.center=88,12", "--set=world.extent=2000km"]
    save(built(folder, "world_atlas", *where, name="map").reduce(2), PICTURES / "world_region.jpg")
    recipe, battles = folder / "realm.toml", []
    recipe.write_text(run("new", "atlas") + listing("guides/tabletop.md", 'title="realm.toml"'))
    for place in ("Stouth-Westerley", "Kingsmead"):
        flags = ["--only=sites", "--export=uvtt", f"--set=export.uvtt.around={place}"]
        run("generate", recipe, "--seed=7", *flags, "--out", folder / place)
        battles.append(Image.open(folder / place / "uvtt/level.png"))
    save(row(battles), PICTURES / "battle.jpg")
    steps = {"map": [], "plan": ["--site=Kingsmead"], "level": ["--site=ruin-1500100"]}
    made = [built(folder, recipe, "--seed=7", *flags, name=name) for name, flags in steps.items()]
    save(row(made), PICTURES / "guides/tabletop.jpg")


EXTRAS: dict[str, Callable[[Path], None]] = {
    draw.__name__: draw for draw in (controls, sculpted, guides, on_foot, table)
}
