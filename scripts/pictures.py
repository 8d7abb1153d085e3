"""Draws the manual's picture of each preset, and of each node's example. Run it by ./pictures."""

import json
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import rasterio
from guide_pictures import EXTRAS
from picturing import PICTURES, run, save
from PIL import Image, ImageDraw, ImageOps

CARDS = Path("editor/page/src/presets")
MARK = "#b0281c"
SHOWN = {"dungeon": "level.png", "cavern": "level.png", "caves": "view.png"}
SHOWN |= {"forest": "render.png", "town": "render.png", "arena": "level.png"}
SHOWN |= {"world_atlas": "map.png"}
UNPICTURED = ("import", "markov_text", "recurrent_text", "gazetteer")


def grey(path: Path) -> Image.Image:
    with rasterio.open(path) as file:
        values = file.read(1)
    low, high = np.percentile(values, [1, 99])
    shares = np.clip((values - low) / max(high - low, 1e-30), 0, 1)
    return Image.fromarray((30 + 215 * shares).astype(np.uint8))


def marked(land: Image.Image, path: Path, extent_m: float) -> Image.Image:
    """The land, with the points and lines of a GeoJSON file on it."""
    picture = land.convert("RGB")
    pen, scale = ImageDraw.Draw(picture), picture.width / extent_m
    for feature in json.loads(path.read_text())["features"]:
        kind, shape = feature["geometry"]["type"], feature["geometry"]["coordinates"]
        for line in {"Point": [[shape]], "LineString": [shape]}.get(kind, shape):
            points = [(point[0] * scale, picture.height - point[1] * scale) for point in line]
            if kind == "Point":
                pen.circle(points[0], 4, fill=MARK, outline="white")
            else:
                pen.line(points, fill=MARK, width=2)
    return picture


def example(op: str, folder: Path) -> Image.Image:
    """The first output that is no mesh, or the shaded relief if that is `height`."""
    recipe = run("nodes", op, "--example")
    parsed = tomllib.loads(recipe)
    name, source = next(output for output in parsed["outputs"].items() if output[0] != "terrain")
    if name == "height":
        recipe += f'shown = "shown"\n[nodes.shown]\nop = "relief"\nheight = "{source}"\n'
        name = "shown"
    (folder / "example.toml").write_text(recipe)
    run("generate", folder / "example.toml", "--size", 384, "--out", folder / op)
    path = folder / op / f"{name}.png"
    picture = Image.open(path) if path.exists() else grey(path.with_suffix(".tif"))
    picture.thumbnail((512, 512))
    for people in ("settlements", "realms", "roads", "sites"):
        if people in parsed["outputs"]:
            picture = marked(picture, folder / op / f"{people}.geojson", parsed["world"]["extent"])
    return picture


def atlas(folder: Path) -> Image.Image:
    """Also saves the hex map, and a part of the map in each style."""
    for style in ("political", "engraved", "fantasy"):
        run("generate", "atlas", "--set", f"map.style={style}", "--out", folder)
        sheet = Image.open(folder / "map.png")
        save(sheet.crop((300, 500, 1000, 1200)), PICTURES / f"map_{style}.jpg")
    save(Image.open(folder / "hexes.png").reduce(2), PICTURES / "hexes.jpg")
    return sheet.resize((sheet.width * 3 // 4, sheet.height * 3 // 4))


def materials(folder: Path) -> None:
    """Saves the materials' textures side by side."""
    run("generate", "hills", "--size", 127, "--export", "unreal", "--out", folder)
    names = ["grass", "forest", "dirt", "sand", "gravel", "rock", "mud", "snow"]
    sheet = Image.new("RGB", (1024, 512))
    for index, name in enumerate(names):
        texture = Image.open(folder / f"unreal/materials/{name}_color.png").reduce(2)
        sheet.paste(texture, (256 * (index % 4), 256 * (index // 4)))
    save(sheet, PICTURES / "materials.jpg")


def preset(name: str, folder: Path) -> Image.Image:
    """Also saves the other pictures that the manual has of it."""
    if name == "atlas":
        return atlas(folder)
    run("generate", name, "--out", folder)
    if name == "planet":
        save(Image.open(folder / "globe.png"), PICTURES / "planet_globe.jpg")
    if name == "island":
        run("generate", name, "--seed", 4, "--export", "render", "--out", folder / name)
        save(Image.open(folder / name / "render/render.png"), PICTURES / "island_render.jpg")
    if name == "openworld":
        run("generate", name, "--only", "height", "--export", "render", "--out", folder / name)
        save(Image.open(folder / name / "render/render.png"), PICTURES / "openworld_render.jpg")
    if name == "dungeon":
        run("generate", name, "--set=theme=tomb", "--set=formats.key=png", "--out", folder / name)
        save(Image.open(folder / name / "key.png").reduce(2), PICTURES / "dungeon_key.jpg")
    if name == "arena":
        save(Image.open(folder / "front.png"), PICTURES / "arena_front.jpg")
    if name == "town":
        save(Image.open(folder / "plan.png").reduce(2), PICTURES / "town_plan.jpg")
    picture = Image.open(folder / SHOWN.get(name, "preview.png"))
    picture.thumbnail((1280, 1280))
    return picture


def main() -> None:
    presets = [line.split()[0] for line in run("presets").splitlines()]
    ops = [
        node["op"] for node in json.loads(run("nodes", "--json")) if node["op"] not in UNPICTURED
    ]
    (PICTURES / "nodes").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in sys.argv[1:] or dict.fromkeys([*presets, *ops, *EXTRAS]):
            if name in EXTRAS:
                EXTRAS[name](folder)
            if name in presets:
                picture = preset(name, folder)
                save(picture, PICTURES / f"{name}.jpg")
                save(ImageOps.fit(picture.convert("RGBA"), (280, 280)), CARDS / f"{name}.jpg")
            if name in ops:
                save(example(name, folder), PICTURES / f"nodes/{name}.jpg")
            if name == "evolve_terrain":
                save(Image.open(folder / name / "brood.png"), PICTURES / "evolve_brood.jpg")
            if name == "splat":
                materials(folder)


if __name__ == "__main__":
    main()
