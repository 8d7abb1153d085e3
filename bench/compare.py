"""Time Landwright and its peers in turns, and print a table of the best times. Run it by ./run."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import fastscapelib as fs
import numpy as np
import tcod
import tifffile
import topotoolbox
from numpy.typing import NDArray

Heights = NDArray[np.float32]

HERE = Path(__file__).parent
OURS, PEERS = HERE.parent / "target/release", HERE / "target/native/release"
LANDWRIGHT = OURS / "landwright"

# The stream-power workload: a square with fixed edges, from white noise.
EXTENT_M, UPLIFT, ERODIBILITY, STEP_YEARS = 100_000, 1e-3, 2e-5, 20_000


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def number_of(program: Path, *arguments: object) -> float:
    return float(output_of(program, *arguments))


def row(work: str, ours: float, peer: float, unit: str, name: str, target: float) -> None:
    cells = [work, f"{ours:.3g} {unit}", f"{peer:.3g} {unit}", name, f"{peer / ours:.2f}", target]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def best_in_turns(*contenders: Callable[[], float], rounds: int = 5) -> list[float]:
    turns = [[contender() for contender in contenders] for _ in range(rounds)]
    return [min(times) for times in zip(*turns, strict=True)]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def build(folder: Path, source: object, *flags: object) -> dict[str, float]:
    """Build into folder/out, and return each node's seconds."""
    timings = folder / "timings.json"
    output_of(LANDWRIGHT, "generate", source, "--out", folder / "out", "--timings", timings, *flags)
    return dict(json.loads(timings.read_text()))


def run_node(folder: Path, ground: Heights, cell_m: float, node: str) -> tuple[float, Heights]:
    """The seconds and the first output of one node, given as an inline table's keys."""
    ground.tofile(folder / "ground.r32")
    (folder / "recipe.toml").write_text(
        "format = 1\n"
        f'nodes.ground = {{ op = "import", path = "ground.r32", cell_size = {cell_m} }}\n'
        f'nodes.timed = {{ height = "ground", {node} }}\noutputs.result = "timed"\n'
    )
    timings = build(folder, folder / "recipe.toml")
    return timings["timed"], tifffile.imread(folder / "out/result.tif")


def noise(_: Path) -> list[str]:
    def nanoseconds(program: Path, name: str) -> float:
        return float(output_of(program, name).split("\t")[1])

    for kind in ("Perlin on a grid", "Perlin at points", "Simplex"):
        for name in (f"{kind} 2D", f"{kind} 3D"):
            programs = (OURS / "noise", PEERS / "peer")
            ours, peer = best_in_turns(
                *(partial(nanoseconds, p, name) for p in programs), rounds=12
            )
            row(name, ours, peer, "ns", "quick-noise", 1 if "grid" in name else 0.9)
    return []


def flow(folder: Path) -> list[str]:
    (folder / "fbm.toml").write_text(
        'format = 1\nworld.extent = 61440\noutputs.height = "land"\n'
        'nodes.fbm = { op = "perlin", wavelength = 7680, octaves = 8, amplitude = 500 }\n'
        'nodes.land = { op = "expr", expr = "fbm + 1000" }\n'
    )
    build(folder, folder / "fbm.toml", "--size", 2048)
    ground = tifffile.imread(folder / "out/height.tif")
    dem = topotoolbox.GridObject()
    dem.z, dem.cellsize = ground, 30.0

    ours, peer = best_in_turns(
        lambda: run_node(folder, ground, 30, 'op = "fill"')[0], lambda: seconds(dem.fillsinks)
    )
    row("`fill`, 2048²", ours, peer, "s", "topotoolbox", 1.5)
    ours, peer = best_in_turns(
        lambda: run_node(folder, ground, 30, 'op = "drainage"')[0],
        lambda: seconds(lambda: topotoolbox.FlowObject(dem).flow_accumulation()),
    )
    row("`drainage`, 2048²", ours, peer, "s", "topotoolbox", 10)
    filled = run_node(folder, ground, 30, 'op = "fill"')[1]
    memory = float(output_of(OURS / "memory", folder / "ground.r32"))
    return [
        f"`fill` raises {np.mean(filled > ground):.0%} of the cells, and differs from "
        f"topotoolbox in {np.count_nonzero(filled != dem.fillsinks().z)}.",
        f"`drainage` peaks at {memory:.1f} bytes a cell, with its input and its result.",
    ]


class Fastscape:
    """The peer's stream power, stepped as in its own documentation."""

    def __init__(self, ground: Heights) -> None:
        size = len(ground)
        self.grid = fs.RasterGrid([size] * 2, [EXTENT_M / size] * 2, fs.NodeStatus.FIXED_VALUE)
        self.graph = fs.FlowGraph(self.grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
        self.eroder = fs.SPLEroder(self.graph, ERODIBILITY, 0.5, 1.0, 1e-5)
        self.heights = ground.astype(np.float64)
        self.area = np.empty_like(self.heights)
        self.uplift = np.pad(np.full((size - 2, size - 2), UPLIFT * STEP_YEARS), 1)

    def run(self, steps: int) -> None:
        for _ in range(steps):
            raised = self.heights + self.uplift
            self.graph.update_routes(raised)
            self.graph.accumulate(self.area, 1.0)
            self.heights = raised - self.eroder.erode(raised, self.area, STEP_YEARS)


def white_noise(size: int) -> Heights:
    return np.random.default_rng(1).uniform(0.001, 1, (size, size)).astype(np.float32)


def erode(folder: Path, size: int, steps: int) -> tuple[float, Heights]:
    law = f"uplift = {UPLIFT}, erodibility = {ERODIBILITY}, time_step = {STEP_YEARS}"
    node = f'op = "stream_power", {law}, steps = {steps}, jitter = 0'
    return run_node(folder, white_noise(size), EXTENT_M / size, node)


def stream_power(folder: Path) -> list[str]:
    steps = 10

    def peer_step() -> float:
        model = Fastscape(white_noise(1024))
        return seconds(lambda: model.run(steps)) / steps

    ours, peer = best_in_turns(lambda: erode(folder, 1024, steps)[0] / steps, peer_step)
    row("A `stream_power` step, 1024²", ours, peer, "s", "fastscapelib", 15)
    model, steps_taken, change = Fastscape(white_noise(512)), 0, np.inf
    while change > 0.01 * UPLIFT * STEP_YEARS:
        before = model.heights
        model.run(1)
        steps_taken, change = steps_taken + 1, np.abs(model.heights - before).mean()
    mean_m = erode(folder, 512, steps_taken)[1].mean()
    return [
        f"At steady state on 512² ({steps_taken} steps), the mean height is {mean_m:.1f} m, "
        f"and fastscapelib's is {model.heights.mean():.1f} m."
    ]


def ladder(folder: Path) -> list[str]:
    def heights(threads: int, size: int = 2048) -> float:
        flags = ("--size", size, "--only", "height", "--threads", threads)
        return seconds(lambda: build(folder, "mountains", *flags))

    def peer_step() -> float:
        model = Fastscape(white_noise(2048))
        return seconds(lambda: model.run(2)) / 2

    one, two, peer = best_in_turns(lambda: heights(1), lambda: heights(2), peer_step)
    row("`mountains`, 2048², with its files", one, peer, "s", "a fastscapelib step", 2)
    chunks = output_of(OURS / "chunks").split()
    each_ns = [f"{heights(2, size) / size**2 * 1e9:.0f}" for size in (4096, 8192, 16384)]
    return [
        f"Two threads build `mountains` {one / two:.2f} times as fast as one.",
        f"A warm 256² chunk takes {chunks[0]} ms, {chunks[1]} times its share of the whole.",
        f"On two threads, sizes 4096, 8192 and 16384 take {', '.join(each_ns)} ns a sample.",
    ]


def classics(_: Path) -> list[str]:
    turns = [output_of(OURS / "classics").split() for _ in range(3)]
    droplets, plain, mesh, triangles = np.array(turns, dtype=float).min(0)
    row("`droplet_erosion`, 1024²", droplets, plain, "s", "a plain scalar version", 3)
    row("`voronoi`, a million cells", mesh, triangles, "s", "its triangulation alone", 0.5)
    return []


def world(folder: Path) -> list[str]:
    def cpu_seconds(*command: object) -> float:
        before = os.times()
        output_of(*command)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    worldengine = Path(sys.executable).with_name("worldengine")
    peer = cpu_seconds(worldengine, "-x", 1024, "-y", 1024, "-s", 1, "-o", folder / "peer")
    ours = min(cpu_seconds(LANDWRIGHT, "generate", "--out", folder / "out") for _ in range(5))
    row("`island`, 1024², CPU time", ours, peer, "s", "WorldEngine", 150)

    def atlas(*flags: object) -> float:
        command = [LANDWRIGHT, "generate", "atlas", "--out", folder / "out", *flags]
        return min(cpu_seconds(*command) for _ in range(3))

    few, many = atlas(), atlas("--set", "towns.count=1000", "--set", "towns.towns=240")
    row("`atlas`, 1024², CPU time", few, peer, "s", "WorldEngine", 20)
    return [f"Ten times the settlements take {many / few:.2f} times as long."]


def underground(folder: Path) -> list[str]:
    for kind in ("terrain", "caves"):
        ours, peer = best_in_turns(
            *(partial(number_of, p, kind) for p in (OURS / "isosurface", PEERS / "nets"))
        )
        # Ours leaves out a chunk's outermost cubes.
        row(f"`isosurface`, {kind}", ours * (65 / 63) ** 3, peer, "ns", "fast-surface-nets", 1)
    costs, pairs = rooms_to_join()
    costs.tofile(folder / "costs")
    np.savetxt(folder / "pairs", [[512 * a + b, 512 * c + d] for a, b, c, d in pairs], "%d")
    command = (OURS / "corridors", folder / "costs", folder / "pairs")
    finder = tcod.path.AStar(costs, diagonal=0)
    ours, peer = best_in_turns(
        lambda: float(output_of(*command).split()[0]),
        lambda: seconds(lambda: [finder.get_path(*pair) for pair in pairs]),
    )
    row(f"{len(pairs)} corridors, 512²", ours, peer, "s", "tcod's A*", 2)
    theirs = [sum(int(costs[step]) for step in finder.get_path(*pair)) for pair in pairs]
    excess = np.array(output_of(*command).split()[1:], dtype=int) - theirs
    return [f"{sum(excess > 0)} corridors cost more than tcod's, and {sum(excess < 0)} less."]


def scatter(folder: Path) -> list[str]:
    """Ours is the whole command: it also reads the land, picks species and writes the list."""
    (folder / "woods.toml").write_text(
        'format = 1\nworld.extent = 1800\noutputs.plants = "woods"\n'
        'nodes.woods = { op = "scatter", height = 500, spacing = 4.5, clearings = 0,'
        ' species = ["beech"] }\n'
    )
    peer = PEERS / "poisson"
    ours, theirs = best_in_turns(
        lambda: seconds(lambda: build(folder, folder / "woods.toml", "--threads", 1)),
        lambda: float(output_of(peer).split()[0]),
        rounds=3,
    )
    row("`scatter`, 400 spacings wide", ours, theirs, "s", "fast_poisson", 5)
    count = len((folder / "out/plants.csv").read_text().splitlines()) - 1
    return [f"`scatter` places {count} plants, and fast_poisson {output_of(peer).split()[1]}."]


def rooms_to_join() -> tuple[NDArray[np.uint8], list[tuple[int, ...]]]:
    """A room in each leaf of tcod's own partition, and the middles of each room and the next."""
    tree = tcod.bsp.BSP(1, 1, 510, 510)
    tree.split_recursive(13, 10, 10, 1.5, 1.5, tcod.random.Random(seed=1))
    leaves = [node for node in tree.in_order() if not node.children]
    costs = np.pad(np.full((510, 510), 5, np.uint8), 1)
    for leaf in leaves:
        costs[leaf.x + 2 : leaf.x + leaf.width - 2, leaf.y + 2 : leaf.y + leaf.height - 2] = 1
    middles = [(leaf.x + leaf.width // 2, leaf.y + leaf.height // 2) for leaf in leaves]
    return costs, [(*a, *b) for a, b in pairwise(middles)]


def search(folder: Path) -> list[str]:
    turns = [map(float, output_of(OURS / "trees").split()) for _ in range(3)]
    fused, walked = map(min, zip(*turns, strict=True))
    row("A sample of a tree", fused, walked, "ns", "walking it", 5)
    evolved, goals = folder / "evolved.toml", folder / "goals.toml"
    evolved.write_text('format = 1\nnodes.it.op = "evolve_terrain"\noutputs.winner = "it.winner"')
    goals.write_text("trials = 80\nsize = 128\ngoals.land.at_least = 1")

    def timed(command: list[object], threads: int) -> float:
        words = map(str, [LANDWRIGHT, *command, "--threads", threads, "--out", folder / "out"])
        return seconds(lambda: subprocess.run(list(words), capture_output=True, check=False))

    commands: dict[str, list[object]] = {
        "`evolve_terrain`": ["generate", evolved],
        "`rts_map`": ["generate", "arena", "--only", "sites"],
        "`fit`": ["fit", "island", "--goals", goals],
    }
    for name, command in commands.items():
        two, one = best_in_turns(partial(timed, command, 2), partial(timed, command, 1), rounds=9)
        row(f"{name} on two threads", two, one, "s", "one thread", 1.7)
    return []


def python(_: Path) -> list[str]:
    output_of(sys.executable, "-m", "pip", "install", "--force-reinstall", "--no-deps", HERE.parent)
    script = """import sys, time, landwright
start = time.perf_counter()
layer = landwright.World(sys.argv[1], threads=1).layer("height", size=1024)
print(time.perf_counter() - start)"""

    def from_python(preset: str) -> float:
        return float(output_of(sys.executable, "-c", script, preset))

    for preset in ("island", "mountains"):
        ours, rust = best_in_turns(
            partial(from_python, preset), partial(number_of, OURS / "layer", preset), rounds=15
        )
        row(f"A 1024² layer of `{preset}` from Python", ours, rust, "s", "from Rust", 0.95)
    return []


def gpu(folder: Path) -> list[str]:
    """Whole commands: the self-test and all transfers count."""
    flags = ("--out", folder / "out", "--only", "height", "--set", "formats.height=r32")

    def on(device: str, *more: object, size: int = 8192) -> float:
        every = ("--size", size, "--threads", os.cpu_count(), "--device", device)
        # Not `build`: its timings would make the blocks take turns.
        command = (LANDWRIGHT, "generate", "mountains", *flags, *every, *more)
        return seconds(lambda: output_of(*command))

    on("gpu", "--inexact", size=64)
    name = json.loads((folder / "out/world.json").read_text())["device"]
    if re.search("llvmpipe|swiftshader|basic render", name, re.IGNORECASE):
        return [f"The GPU is unmeasured: `{name}` is software."]
    ours, cores = best_in_turns(partial(on, "gpu"), partial(on, "cpu"), rounds=3)
    row(f"`mountains`, 8192², on {name}", ours, cores, "s", f"{os.cpu_count()} cores", 10)
    return []


def main() -> None:
    every = (noise, flow, stream_power, ladder, classics, world, underground, scatter, search)
    groups = {group.__name__: group for group in (*every, python, gpu)}
    if unknown := set(sys.argv[1:]) - set(groups):
        sys.exit(f"no group {unknown.pop()}; choose from {', '.join(groups)}")
    print("| Work | Landwright | Peer | | Times as fast | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        remarks = [line for name in sys.argv[1:] or groups for line in groups[name](Path(folder))]
    print("", *(f"- {remark}" for remark in remarks), sep="\n")


if __name__ == "__main__":
    main()
