"""A world, with Python's own kinds of argument."""

import json
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import InputError

if TYPE_CHECKING:
    import dask.array

Window = tuple[int, int, int, int]
Settings = tuple[int, str, bool, int | None]

TILE = 1024
_PREVIEW_SIZE = 512


def whole(name: str, value: int, least: int = 0, limit: int = 2**63) -> int:
    if not least <= operator.index(value) < limit:
        raise InputError(f"`{name}` cannot be {value}\n  help: use {least} to {limit - 1}")
    return operator.index(value)


def listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _assignments(overrides: Mapping[str, object] | Iterable[str] | str) -> list[str]:
    if not isinstance(overrides, Mapping):
        return listed(overrides)

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        raise TypeError(f"an override cannot be a {type(value).__name__}")

    # These numbers, texts and lists are the same in JSON and in TOML.
    return [
        f"{key}={json.dumps(value, default=plain, ensure_ascii=False)}"
        for key, value in overrides.items()
    ]


def _samples(name: str, values: ArrayLike) -> NDArray[np.float32]:
    array = np.asanyarray(values)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"`{name}` is an array of {array.dtype} with the shape {array.shape}\n"
            "  help: give real numbers, in rows from north to south"
        )
    return np.ascontiguousarray(np.ma.filled(array.astype(np.float32), np.nan))


class World:
    """The world of one recipe and seed. It keeps what it has built, and threads may share it.

    Args:
        source: A preset's name, the path of a recipe or an elevation file, or a recipe's text.
        seed: Replaces the recipe's.
        overrides: Such as ``{"highest": 3000, "ground.softness": 2}``, or ``["highest=3000"]``.
        layers: Arrays that take the place of the nodes of those names. NaN is missing data.
        cell_size: The metres between their samples, if the recipe has no extent.
        size: Samples across the world's width, for calls that name none.
        window: ``(x, y, width, height)`` in samples of that size, for calls that name neither.
        area: In place of `window`: ``(west, south, width, height)`` in metres.
        cell: In place of `size`: a cell's width in metres.
        threads: All by default.
        device: ``"cpu"``, or ``"gpu"`` if the package was built with that feature.
        inexact: Takes a GPU without its self-test.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] = "island",
        *,
        seed: int | None = None,
        overrides: Mapping[str, object] | Iterable[str] = (),
        layers: Mapping[str, ArrayLike] | None = None,
        cell_size: float = 30.0,
        size: int | None = None,
        window: Sequence[int] | None = None,
        threads: int | None = None,
        device: str = "cpu",
        inexact: bool = False,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> None:
        text = source if isinstance(source, str) and "\n" in source else None
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        threads = (cores or 1) if threads is None else whole("threads", threads, 1, 1025)
        self._settings: Settings = (threads, device, inexact, None)
        self._size, self._window, self._process = size, window, os.getpid()
        self._own = _native.World(
            (text, source),
            None if seed is None else whole("seed", seed, 0, 2**64),
            _assignments(overrides),
            [(name, _samples(name, values), cell_size) for name, values in (layers or {}).items()],
            self._settings,
        )
        if area is not None or cell is not None:
            self._size, self._window = self._view(size, window, area, cell)
        self._own.window(self._view(None, None))

    @property
    def _inner(self) -> _native.World:
        # A fork has none of the threads that its parent's world works on.
        if self._process != os.getpid():
            self._inherited = self._own
            self.__setstate__(self.__getstate__())
        return self._own

    def __getstate__(self) -> tuple[bytes, Settings, int | None, Sequence[int] | None]:
        return self._own.pack([]), self._settings, self._size, self._window

    def __setstate__(self, state: tuple[bytes, Settings, int | None, Sequence[int] | None]) -> None:
        pack, self._settings, self._size, self._window = state
        self._own, self._process = _native.World.unpack(pack, self._settings), os.getpid()

    def _view(
        self,
        size: int | None,
        window: Sequence[int] | None,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> tuple[int | None, Window | None]:
        if cell is not None:
            size = self._inner.place((size and whole("size", size), None), None, cell)[0]
        size = self._size if size is None else size
        if area is not None:
            if len(area) != 4:
                raise InputError(f"{area} is no area\n  help: give (west, south, width, height)")
            given = None if window is None else self._view(size, window)[1]
            return self._inner.place((self._view(size, None)[0], given), list(area), None)
        window = self._window if window is None and self._size in (None, size) else window
        size = None if size is None else whole("size", size)
        if window is None:
            return size, None
        if len(window) != 4:
            raise InputError(f"{window} is no window\n  help: give (x, y, width, height)")
        x, y = (whole("window", at, -(2**63)) for at in window[:2])
        return size, (x, y, whole("width", window[2]), whole("height", window[3]))

    def _place(self, size: int | None, window: Sequence[int] | None) -> tuple[int, Window]:
        """The size and the window that a call comes to."""
        view = self._view(size, window)
        return view[0] or self._inner.facts()[1], self._inner.window(view)

    @property
    def extent(self) -> tuple[float, float]:
        """The width and the height, in metres."""
        width, height = self._inner.facts()[0]
        return width, height

    @property
    def outputs(self) -> list[str]:
        return self._inner.facts()[2]

    @property
    def notes(self) -> list[str]:
        """What has been assumed or changed so far, such as voids that were filled."""
        return self._inner.facts()[3]

    def layer(
        self,
        name: str = "height",
        *,
        size: int | None = None,
        window: Sequence[int] | None = None,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> NDArray[np.float32]:
        """The samples of a field, or the indices of biomes, in rows from north to south."""
        return self._inner.layer(name, self._view(size, window, area, cell))

    def geojson(
        self,
        name: str,
        *,
        size: int | None = None,
        window: Sequence[int] | None = None,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> dict[str, Any]:
        """Paths, regions or points, as a FeatureCollection."""
        return dict(
            json.loads(self.file(f"{name}.geojson", size=size, window=window, area=area, cell=cell))
        )

    def file(
        self,
        name: str,
        *,
        size: int | None = None,
        window: Sequence[int] | None = None,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> bytes:
        """One file of an output, such as ``preview.png`` or ``height.tif``."""
        return self._inner.file(name, self._view(size, window, area, cell))

    def write(
        self,
        folder: str | os.PathLike[str] = "out",
        *,
        size: int | None = None,
        window: Sequence[int] | None = None,
        only: Iterable[str] | None = None,
        export: Iterable[str] = (),
        force: bool = False,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> list[Path]:
        """Write the files of ``landwright generate``, and return their paths.

        Files that no build wrote, or that have changed since, are replaced only with `force`.
        """
        chosen = None if only is None else listed(only)
        view = self._view(size, window, area, cell)
        names = self._inner.write(folder, view, chosen, listed(export), force)
        return [Path(folder, name) for name in names]

    def lazy(
        self,
        name: str = "height",
        *,
        size: int | None = None,
        window: Sequence[int] | None = None,
        tile: int = TILE,
        area: Sequence[float] | None = None,
        cell: float | None = None,
    ) -> "dask.array.Array":
        """As `layer`, but a Dask array, whose chunks are built when they are needed."""
        from .cluster import _lazy

        return _lazy(self, name, self._place(*self._view(size, window, area, cell)), tile)

    def __repr__(self) -> str:
        width, height = self.extent
        return f"<World of {width:g} by {height:g} m: {', '.join(self.outputs)}>"

    def _repr_png_(self) -> bytes | None:
        """The preview for a notebook, or else the first output that has a picture."""
        size, window = self._place(None, None)
        shrink = max(1, -(-max(window[2:]) // _PREVIEW_SIZE))
        x, y, width, height = (at // shrink for at in window)
        view = (max(size // shrink, 1), (x, y, max(width, 1), max(height, 1)))
        for name in sorted(self.outputs, key=lambda name: name != "preview"):
            try:
                return self._inner.file(f"{name}.png", view)
            except InputError:
                continue
        return None
