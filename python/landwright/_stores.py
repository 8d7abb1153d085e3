"""The folders that tiles are built into. A tile's file appears whole, or not at all."""

import json
import re
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from zarr.codecs import BloscCodec

from . import _native
from ._native import InputError
from ._world import Window

PARTIAL = ".partial"
_BEGUN = re.compile(rf".+\.[0-9a-f]{{32}}{re.escape(PARTIAL)}")
"""The name of a file while it is written, by Zarr or by this module."""


@dataclass(frozen=True)
class Tiling:
    """A window of some size, cut into squares."""

    size: int
    window: Window
    tile: int

    def chunks(self) -> tuple[tuple[int, ...], ...]:
        """The heights of the rows of tiles, and the widths of their columns."""
        sides = (self.window[3], self.window[2])
        return tuple(
            tuple(min(self.tile, side - at) for at in range(0, side, self.tile)) for side in sides
        )

    def view(self, row: int, column: int) -> tuple[int, Window]:
        x, y, width, height = self.window
        across, down = column * self.tile, row * self.tile
        return self.size, (
            x + across,
            y + down,
            min(self.tile, width - across),
            min(self.tile, height - down),
        )


@dataclass(frozen=True)
class Store(ABC):
    folder: Path
    tiling: Tiling

    def open(self, facts: dict[str, Any], names: list[str]) -> None:
        """Start the folder, or make sure that it holds this same build."""
        is_new = not self.folder.exists() or (
            self.folder.is_dir()
            and all(_BEGUN.fullmatch(path.name) for path in self.folder.iterdir())
        )
        if not is_new and self.facts() != facts:
            raise InputError(
                f"{self.folder} holds another world, size, window, tile or format\n"
                "  help: name another folder, or delete that one"
            )
        self.start(facts, names)

    def tidy(self, names: list[str]) -> None:
        """Delete what killed workers had begun."""
        for name in names:
            for path in (self.folder / name).rglob(f"*{PARTIAL}"):
                if _BEGUN.fullmatch(path.name):
                    path.unlink(missing_ok=True)

    @abstractmethod
    def facts(self) -> object: ...

    @abstractmethod
    def start(self, facts: dict[str, Any], names: list[str]) -> None: ...

    @abstractmethod
    def path(self, name: str, row: int, column: int) -> Path: ...

    @abstractmethod
    def write(self, world: _native.World, name: str, row: int, column: int) -> None: ...


class Zarr(Store):
    """A group with an array for each layer, and a chunk for each tile."""

    def facts(self) -> object:
        return _read(self.folder / "zarr.json").get("attributes")

    def start(self, facts: dict[str, Any], names: list[str]) -> None:
        group = zarr.open_group(self.folder, mode="a", attributes=facts)
        for name in set(names) - set(group.array_keys()):
            own = self.folder / name
            if own.is_file() or not all(_BEGUN.fullmatch(path.name) for path in own.glob("*")):
                raise InputError(
                    f"no build wrote {own}\n  help: move it away, or name another folder"
                )
            group.create_array(
                name,
                shape=(self.tiling.window[3], self.tiling.window[2]),
                chunks=(self.tiling.tile, self.tiling.tile),
                dtype=np.float32,
                fill_value=np.nan,
                compressors=BloscCodec(cname="lz4"),
                dimension_names=("y", "x"),
            )

    def path(self, name: str, row: int, column: int) -> Path:
        return self.folder / name / "c" / str(row) / str(column)

    def write(self, world: _native.World, name: str, row: int, column: int) -> None:
        samples = world.layer(name, self.tiling.view(row, column))
        array = zarr.open_array(self.folder / name, mode="r+").with_config(
            {"write_empty_chunks": True}
        )
        array.blocks[row, column] = samples


class GeoTiff(Store):
    """A folder for each layer, with a file for each tile."""

    def facts(self) -> object:
        return _read(self.folder / "tiles.json")

    def start(self, facts: dict[str, Any], names: list[str]) -> None:
        if self.facts() != facts:
            _replace(self.folder / "tiles.json", json.dumps(facts, indent=2).encode())

    def path(self, name: str, row: int, column: int) -> Path:
        return self.folder / name / f"{row}_{column}.tif"

    def write(self, world: _native.World, name: str, row: int, column: int) -> None:
        _replace(
            self.path(name, row, column), world.file(f"{name}.tif", self.tiling.view(row, column))
        )


def _read(head: Path) -> dict[str, Any]:
    """A JSON object, or an empty one if the file holds none."""
    try:
        facts = json.loads(head.read_bytes())
    except (OSError, ValueError):
        return {}
    return facts if isinstance(facts, dict) else {}


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_suffix(f".{uuid.uuid4().hex}{PARTIAL}")
    part.write_bytes(content)
    part.replace(path)


FORMATS: dict[str, type[Store]] = {"zarr": Zarr, "geotiff": GeoTiff}
