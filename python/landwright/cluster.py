"""Worlds on Dask: lazy arrays, and tiled builds. Also the command ``python -m landwright.cluster``.

One task runs the global stages and packs their results with the recipe and its files. Each worker
unpacks that once, and builds tiles from it.
"""

import argparse
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import BuildError, InputError
from ._world import TILE, Window, World, listed, whole

try:
    import dask
    import dask.array
    import distributed
    from dask.delayed import delayed

    from ._stores import FORMATS, Store, Tiling
except ModuleNotFoundError as missing:
    missing.add_note("help: install the package with its extra, as in pip install '.[dask]'")
    raise

__all__ = ["Built", "build"]

_HASH_BYTES = 32
"""A pack starts with its own hash."""
_CACHE_BYTES = 96 << 20
"""A worker needs no tile twice. This holds the regions of an endless world."""
_MOST_WORLDS = 4
_MOST_PENDING = 10_000
"""The tasks that the scheduler holds at once."""

_worlds: dict[bytes, _native.World] = {}
_worlds_lock = threading.Lock()


@dataclass(frozen=True)
class Built:
    """The tiles that a build made, and those that an earlier one had."""

    made: int
    skipped: int


def _world_of(pack: bytes) -> _native.World:
    key, threads = pack[:_HASH_BYTES], os.cpu_count() or 1
    with suppress(ValueError):
        threads = distributed.get_worker().state.nthreads
    with _worlds_lock:
        if key not in _worlds:
            if len(_worlds) == _MOST_WORLDS:
                del _worlds[next(iter(_worlds))]
            _worlds[key] = _native.World.unpack(pack, (threads, "cpu", False, _CACHE_BYTES))
        return _worlds[key]


def _solve(pack: bytes, names: list[str]) -> bytes:
    return _native.World.unpack(pack, (os.cpu_count() or 1, "cpu", False, None)).pack(names)


def _chunk(
    pack: bytes, name: str, tiling: Tiling, block_id: tuple[int, int]
) -> NDArray[np.float32]:
    return _world_of(pack).layer(name, tiling.view(*block_id))


def _write(tile: tuple[int, int], pack: bytes, store: Store, names: list[str]) -> None:
    for name in names:
        if not os.path.lexists(store.path(name, *tile)):
            store.write(_world_of(pack), name, *tile)


def _tiling(world: World, names: list[str], place: tuple[int, Window], tile: int) -> Tiling:
    for name in names:
        if name not in world.outputs:
            raise InputError(
                f"the recipe has no output `{name}`\n  help: use one of: {', '.join(world.outputs)}"
            )
    return Tiling(*place, whole("tile", tile, 16, 16385))


def _lazy(world: World, name: str, place: tuple[int, Window], tile: int) -> dask.array.Array:
    tiling = _tiling(world, [name], place, tile)
    pack = delayed(_solve, pure=True)(world._inner.pack([]), [name])
    meta = np.empty((0, 0), np.float32)
    array: dask.array.Array = dask.array.map_blocks(
        _chunk, pack, name, tiling, chunks=tiling.chunks(), meta=meta, dtype=meta.dtype
    )
    return array


def _batches(tiles: Iterator[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    return iter(lambda: list(itertools.islice(tiles, _MOST_PENDING)), [])


def build(
    world: World,
    folder: str | os.PathLike[str],
    *,
    layers: Iterable[str] = ("height",),
    size: int | None = None,
    window: Sequence[int] | None = None,
    tile: int = TILE,
    format: str = "zarr",
    scheduler: "str | distributed.Client | None" = None,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Built:
    """Build layers tile by tile. Tiles that an earlier call finished are skipped.

    Args:
        folder: Every worker must see it at the same path.
        format: ``"zarr"`` or ``"geotiff"``.
        scheduler: An address or a client. Without one, a cluster starts on this machine.
        workers: The processes of that cluster; one for each core by default.
        progress: It is told the share of the tiles that is done.
    """
    if format.lower() not in FORMATS:
        raise InputError(f"there is no format `{format}`\n  help: use {' or '.join(FORMATS)}")
    names, pack = list(dict.fromkeys(listed(layers))), world._inner.pack([])
    tiling = _tiling(world, names, world._place(size, window), tile)
    store = FORMATS[format.lower()](Path(folder).absolute(), tiling)
    facts = {
        "world": pack[:_HASH_BYTES].hex(),
        "size": tiling.size,
        "window": list(tiling.window),
        "tile": tiling.tile,
        "cell_size_m": world._inner.cell_size((tiling.size, None)),
    }
    store.open(facts, names)
    rows, columns = map(len, tiling.chunks())
    every = itertools.product(range(rows), range(columns))
    missing = [at for at in every if not all(store.path(name, *at).exists() for name in names)]
    built = Built(len(missing), rows * columns - len(missing))
    if not missing:
        return built

    with ExitStack() as stack:
        client = _connect(scheduler, workers, stack)
        solved = client.submit(_solve, pack, names)
        done = itertools.count(built.skipped + 1)
        for batch in _batches(iter(missing)):
            futures = client.map(_write, batch, pack=solved, store=store, names=names, pure=False)
            stack.callback(client.cancel, futures)
            for future in distributed.as_completed(futures, loop=client.loop):
                future.result()
                future.release()
                if progress:
                    progress(next(done) / (rows * columns))
    store.tidy(names)
    if not all(store.path(name, *missing[-1]).exists() for name in names):
        raise BuildError(
            f"the workers' tiles are not in {store.folder}\n"
            "  help: name a folder that they share with this machine"
        )
    return built


def _connect(
    scheduler: "str | distributed.Client | None", workers: int | None, stack: ExitStack
) -> distributed.Client:
    if isinstance(scheduler, distributed.Client):
        return scheduler
    target: Any = scheduler
    if scheduler is None:
        count = os.cpu_count() if workers is None else whole("workers", workers, 1, 1025)
        loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
        target = stack.enter_context(
            distributed.LocalCluster(
                n_workers=count, threads_per_worker=1, host="127.0.0.1", **loopback
            )
        )
    client = distributed.Client(target, set_as_default=False)
    stack.enter_context(client)
    return client


def _main() -> None:
    parser = argparse.ArgumentParser(
        "python -m landwright.cluster", description="Build a tiled world on Dask."
    )
    add = parser.add_argument
    add("source", help="a recipe file, a preset or an elevation file")
    add("--out", required=True, metavar="DIR", help="a folder that every worker sees")
    add("--seed", type=int)
    add("--size", type=int, help="samples across the world's width")
    add("--window", metavar="X,Y,W,H", type=lambda text: [int(part) for part in text.split(",")])
    add("--set", action="append", default=[], metavar="NODE.PARAM=VALUE")
    add("--only", default="height", metavar="NAME,...", help="the layers (default: height)")
    add("--tile", type=int, default=TILE, help=f"samples along a tile (default: {TILE})")
    add("--format", choices=list(FORMATS), default="zarr", type=str.lower)
    add("--scheduler", metavar="ADDRESS", help="that of a cluster (default: start one here)")
    add("--workers", type=int, help="the processes of a cluster that starts here")
    given = parser.parse_args()

    def show(share: float) -> None:
        print(f"\r{share:.0%}", end="" if share < 1 else "\n", file=sys.stderr, flush=True)

    try:
        built = build(
            World(given.source, seed=given.seed, overrides=given.set),
            given.out,
            layers=[name.strip() for name in given.only.split(",")],
            size=given.size,
            window=given.window,
            tile=given.tile,
            format=given.format,
            scheduler=given.scheduler,
            workers=given.workers,
            progress=show if sys.stderr.isatty() else None,
        )
    except (InputError, BuildError, OSError, distributed.KilledWorker) as error:
        parser.exit(2 if isinstance(error, InputError) else 1, f"error: {error}\n")
    print(f"Made {built.made} tiles in {given.out}, and skipped {built.skipped} that were there")


if __name__ == "__main__":
    # Under its own name, so that workers import these functions, and keep one set of worlds.
    from landwright import cluster

    cluster._main()
