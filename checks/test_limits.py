"""Input past a limit exits 2 within 3 s, in 2 GB of address space."""

import gzip
import json
import resource
import struct
import subprocess
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import pytest

from program import Program

ROOMS = "#+#\n+.+\n#+#\n\n"


def node(keys: str, output: str = "out") -> str:
    return f"format = 1\nnodes.it = {{ {keys} }}\noutputs.{output} = 'it'\n"


def png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    parts = [
        b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(bytes(9999)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


def tiff(side: int) -> bytes:
    tags = {256: side, 257: side, 258: 8, 262: 1, 273: 8, 278: side, 279: 8}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def points(count: int, name: str) -> str:
    geometry = {"type": "MultiPoint", "coordinates": [[9, 9]] * count}
    return json.dumps(
        {"type": "Feature", "properties": {"kind": "site", "name": name}, "geometry": geometry}
    )


def chain(count: int, keys: str) -> str:
    links = "".join(f"nodes.n{n + 1} = {{ {keys.replace('@', f'n{n}')} }}\n" for n in range(count))
    return f"format = 1\nnodes.n0.op = 'perlin'\n{links}outputs.height = 'n{count}'"


FLAGS = [
    "--size 0",
    "--size 100000",
    "--size 16777217",
    "--size 16000 --export gltf",
    "--set root.resolution=100000",
    "mountains --set root.resolution=12000",
    "mountains --set root.resolution=3000",
    "mountains --set world.extent=1000 --set world.margin=24000",
    "caves --set rock.cell_size=0.25",
    "forest --set render.pixels=8000",
    "--size 4097 --export gltf",
    "--set ground.resolution=100000",
    "--set weather.resolution=4096",
    "--set root.steps=1e12",
    "--set world.extent=1e12",
    "--set world.margin=1e8",
    "--export render --set export.render.pixels=8192 --set export.render.aspect=0.5",
    "atlas --set towns.count=1e9",
    "atlas --set hexes.size=1",
    "atlas --set map.pixels=100000",
    "dungeon --set world.tiles=100000",
    "caves --set world.extent=100000",
    "forest --set world.extent=60000 --set world.margin=0 --only plants",
    "town --set streets.population=1e7",
    "planet --set crust.resolution=100000",
    "endless --size 1 --window 0,0,100,100",
    "endless --size 8 --window 0,0,60000,60000",
    "arena --set world.extent=100,100000",
]
RECIPES: dict[str, Callable[[], str]] = {
    "bytes": lambda: "format = 1\n" + "#\n" * (3 << 20),
    "nesting": lambda: "format = 1\na = " + "[" * 100_000,
    "nodes": lambda: chain(2001, "op = 'expr', expr = '@'"),
    "chain": lambda: chain(1900, "op = 'expr', expr = 'sin(@) + 1'"),
    "warps": lambda: chain(40, "op = 'warp', input = '@', amount = '@'"),
    "brackets": lambda: node(f"op = 'expr', expr = '{'(' * 100_000}x'"),
    "terms": lambda: node(f"op = 'expr', expr = '{'x+' * 100_000}x'"),
    "itself": lambda: node("op = 'recipe', path = 'it.toml'"),
    "growth": lambda: node("op = 'lsystem', axiom = 'F', rules = 'F -> FFFF', steps = 99"),
    "rule": lambda: node(f"op = 'ant', rule = '{'RL' * 100_000}'"),
    "counts": lambda: node("op = 'automaton', rule = 'B1-99999999999/S2'"),
    "ants": lambda: node("op = 'ant', steps = 1e9, floors = 200"),
    "cells": lambda: node("op = 'voronoi', count = 1e12"),
    "layers": lambda: node("op = 'drunkard', layers = 1024") + "world.tiles = 4096",
    "search": lambda: node("op = 'evolve_terrain', generations = 100000, population = 1000"),
}
FILES: dict[str, tuple[str, Callable[[], str | bytes]]] = {
    "vast.png": ("import", lambda: png(100_000)),
    "hollow.png": ("import", lambda: png(16_000)),
    "vast.tif": ("import", lambda: tiff(100_000)),
    "hollow.tif": ("import", lambda: tiff(16_000)),
    "vast.asc": (
        "import",
        lambda: "ncols 16000\nnrows 16000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1",
    ),
    "N42E001.hgt.gz": ("import", lambda: gzip.compress(bytes(1 << 24)) * 200),
    "painting.png": ("draw", lambda: png(8192)),
    "many.geojson": ("draw", lambda: points(100_000, "a")),
    "named.geojson": ("draw", lambda: points(1999, "a" * (2 << 20))),
    "long.geojson": ("draw", lambda: points(7_000_000, "a")),
    "deep.geojson": ("draw", lambda: "[" * 100_000),
    "long.txt": ("lsystem", lambda: "F -> F\n" * 100_000),
    "comments.txt": ("lsystem", lambda: "/* " * 80_000),
    "deep.txt": ("lsystem", lambda: "F(1)\nF(x) -> F(" + "(" * 100_000),
    "rooms.txt": ("pieces", lambda: ROOMS * 100_000),
}


def assert_refused(landwright: Program, folder: Path, *arguments: str) -> None:
    began = time.monotonic()
    result = subprocess.run(
        [landwright.path, "generate", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=10,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
    )
    seconds = time.monotonic() - began
    print(f"{seconds:.2f} s: {result.stderr.partition(chr(10))[0]:.150}")
    assert (result.returncode, "help: " in result.stderr) == (2, True), result.stderr[:500]
    assert "there is no" not in result.stderr
    assert seconds < 3


@pytest.mark.parametrize("flags", FLAGS)
def test_flags(landwright: Program, tmp_path: Path, flags: str) -> None:
    assert_refused(landwright, tmp_path, *flags.split())


@pytest.mark.parametrize("name", RECIPES)
def test_recipes(landwright: Program, tmp_path: Path, name: str) -> None:
    (tmp_path / "it.toml").write_text(RECIPES[name]())
    assert_refused(landwright, tmp_path, "it.toml")


@pytest.mark.parametrize("name", FILES)
def test_files(landwright: Program, tmp_path: Path, name: str) -> None:
    op, body = FILES[name][0], FILES[name][1]()
    (tmp_path / name).write_bytes(body.encode() if isinstance(body, str) else body)
    (tmp_path / "it.toml").write_text(node(f"op = '{op}', path = '{name}'"))
    assert_refused(landwright, tmp_path, "it.toml")
