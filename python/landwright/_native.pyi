from os import PathLike
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Window: TypeAlias = tuple[int, int, int, int]
_View: TypeAlias = tuple[int | None, _Window | None]
_Settings: TypeAlias = tuple[int, str, bool, int | None]

VERSION: str

class InputError(ValueError): ...
class BuildError(RuntimeError): ...

@final
class World:
    def __new__(
        cls,
        source: tuple[str | None, str | PathLike[str]],
        seed: int | None,
        overrides: list[str],
        layers: list[tuple[str, NDArray[np.float32], float]],
        settings: _Settings,
    ) -> World: ...
    @staticmethod
    def unpack(bytes: bytes, settings: _Settings) -> World: ...
    def pack(self, outputs: list[str]) -> bytes: ...
    def facts(self) -> tuple[list[float], int, list[str], list[str]]: ...
    def window(self, view: _View) -> _Window: ...
    def place(
        self, view: _View, area: list[float] | None, cell: float | None
    ) -> tuple[int, _Window]: ...
    def cell_size(self, view: _View) -> float: ...
    def layer(self, name: str, view: _View) -> NDArray[np.float32]: ...
    def file(self, name: str, view: _View) -> bytes: ...
    def write(
        self,
        folder: str | PathLike[str],
        view: _View,
        only: list[str] | None,
        exports: list[str],
        force: bool,
    ) -> list[str]: ...

def main(arguments: list[str], program: str) -> int: ...
