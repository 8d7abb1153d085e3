"""Strategy maps and fitted recipes, measured by code that shares nothing with the searches."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, sparse

from program import Program
from world import Raster

SEEDS = int(os.environ.get("LANDWRIGHT_SEEDS", "50"))
DOCS = Path(__file__).parent.parent / "docs/search.md"


def walks(floor: np.ndarray, starts: list[int]) -> np.ndarray:
    index = np.arange(floor.size).reshape(floor.shape)
    graph = sparse.dok_matrix((floor.size, floor.size))
    for y, x in np.argwhere(floor):
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
            if floor[y + down, x + across] and floor[y + down, x] and floor[y, x + across]:
                graph[index[y, x], index[y + down, x + across]] = np.hypot(down, across)
    return np.asarray(sparse.csgraph.dijkstra(graph.tocsr(), directed=False, indices=starts))


def degrees(folder: Path) -> np.ndarray:
    ground = Raster(folder / "height.tif")
    return np.asarray(
        np.degrees(np.arctan(np.hypot(*np.gradient(ground.values, ground.transform.a))))
    )


def likeness(heights: np.ndarray) -> float:
    """The greatest correlation with a mirror image or a rotation, within the inscribed circle."""
    y, x = np.indices(heights.shape) - (len(heights) - 1) / 2
    inside = np.hypot(x, y) < len(heights) / 2 - 1
    turned = [(heights, 360 / parts) for parts in range(2, 9)]
    mirrored = [(heights[::-1], angle) for angle in range(0, 360, 5)]
    images = (ndimage.rotate(z, angle, reshape=False, order=1) for z, angle in turned + mirrored)
    return float(max(np.corrcoef(heights[inside], image[inside])[0, 1] for image in images))


def check_arena(landwright: Program, seed: int, players: int) -> tuple[float, float]:
    flags = ("--seed", seed, "--size", 96, "--set", f"arena.players={players}")
    folder = landwright.generate("arena", *flags, "--only", "height,level")
    layers = {own["name"]: own for own in json.loads((folder / "level.tmj").read_text())["layers"]}
    floor, heights = (
        np.reshape(layers["floor"]["data"], (96, 96)) > 0,
        Raster(folder / "height.tif").values,
    )
    assert (degrees(folder)[floor] < 20.001).all()
    assert (heights[floor] > 0).all()
    bases, resources = (
        [
            int(at["y"] // 16 * 96 + at["x"] // 16)
            for at in layers["sites"]["objects"]
            if at["type"] == kind
        ]
        for kind in ("base", "resource")
    )
    lengths = walks(floor, bases)
    assert (len(bases), len(set(resources))) == (players, 3 * players)
    assert np.isfinite(lengths[:, bases + resources]).all()
    nearest = np.sort(lengths[:, resources], axis=1)[:, :3]
    spread, alike = float((nearest.max(axis=0) / nearest.min(axis=0)).max() - 1), likeness(heights)
    assert spread <= 0.05, seed
    assert alike < 0.8, seed
    return spread, alike


def test_arenas_are_joined_fair_and_not_symmetric(landwright: Program) -> None:
    spread, alike = np.max([check_arena(landwright, seed, 4) for seed in range(SEEDS)], axis=0)
    print(f"walks differ by at most {spread:.1%}; the greatest likeness is {alike:.2f}")


@pytest.mark.parametrize("players", [2, 3, 5, 6, 7, 8])
def test_so_are_those_for_other_numbers_of_players(landwright: Program, players: int) -> None:
    check_arena(landwright, 100 + players, players)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_manuals_goals_are_met(landwright: Program, tmp_path: Path, seed: int) -> None:
    (tmp_path / "goals.toml").write_text(
        re.findall(r"```toml\n(.*?)```", DOCS.read_text(), re.S)[0]
    )
    print(
        landwright.run(
            "fit", "island", "--goals", tmp_path / "goals.toml", "--seed", seed, "--out", tmp_path
        )
    )
    folder = landwright.generate(tmp_path / "fitted.toml")
    ground, water, slopes = (
        Raster(folder / "height.tif"),
        Raster(folder / "water.tif"),
        degrees(folder),
    )
    assert 0.33 <= np.mean(ground.values > 0) <= 0.36
    assert len(json.loads((folder / "lakes.geojson").read_text())["features"]) >= 3
    (south, north), (west, east) = ground.cells(np.array([[29001.0, 29001], [29999, 29999]]))
    assert slopes[north : south + 1, west : east + 1].max() <= 25
    parts = ndimage.label((ground.values > 0) & (water.values <= 1) & (slopes <= 20))[0]
    first, second = parts[ground.cells(np.array([[20000.0, 30000], [40000, 32000]]))]
    assert first == second != 0


def test_fit_beats_as_many_random_recipes(landwright: Program, tmp_path: Path) -> None:
    recipe, goals, out = tmp_path / "land.toml", tmp_path / "goals.toml", tmp_path / "out"
    recipe.write_text(
        """format = 1
        world.extent = 8000
        nodes.hills.op = "simplex"
        nodes.lift = { op = "expr", expr = 0 }
        nodes.land = { op = "expr", expr = "hills + lift" }
        outputs.height = "land"
        """
    )
    ranges = {
        "lift.expr": (-200, 200),
        "hills.amplitude": (20, 600),
        "hills.wavelength": (800, 6000),
    }
    aims = {"land": (0.7, 0.5), "walkable": (0.6, 0.5), "range": (700, 700)}
    goals.write_text(
        "size = 64\nsearch_size = 32\ntrials = 160\n[vary]\n"
        + "".join(f"{name} = {list(ends)}\n" for name, ends in ranges.items())
        + "".join(
            f"[goals.{name}]\nat_least = {aim}\nat_most = {aim}\n"
            for name, (aim, _) in aims.items()
        )
    )

    def miss(*arguments: object) -> float:
        landwright.run("generate", *arguments, "--size", 64, "--out", out)
        z = Raster(out / "height.tif").values
        values = (np.mean(z > 0), np.mean((z > 0) & (degrees(out) <= 20)), np.ptp(z))
        return float(
            sum(
                abs(value - aim) / scale
                for value, (aim, scale) in zip(values, aims.values(), strict=True)
            )
        )

    wins = 0
    for seed in range(20):
        flags = ("--goals", goals, "--seed", seed, "--out", tmp_path)
        command = landwright.command("fit", recipe, *flags)
        assert subprocess.run(command, capture_output=True, check=False).returncode == 1
        dice = np.random.default_rng(seed)
        settings = (
            [f"--set={name}={dice.uniform(*ends)}" for name, ends in ranges.items()]
            for _ in range(170)
        )
        wins += miss(tmp_path / "fitted.toml") < min(
            miss(recipe, "--seed", dice.integers(1 << 30), *own) for own in settings
        )
    print(f"fit wins on {wins} of 20 seeds")
    assert wins >= 18


def test_a_killed_search_carries_on_to_the_same_map(landwright: Program, tmp_path: Path) -> None:
    flags = ["generate", "arena", "--only", "level", "--out", str(tmp_path)]
    with subprocess.Popen([landwright.path, *flags]) as process:
        best = tmp_path / "unfinished-search/arena.toml"
        while not (best.exists() and re.search(r"generations = [2-4]\d", best.read_text())):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    landwright.run(*flags)
    whole = landwright.generate("arena", "--only", "level", "--threads", 1)
    assert (tmp_path / "level.tmj").read_bytes() == (whole / "level.tmj").read_bytes()
