"""An engine's scripting interface without the engine. It refuses what its reference lacks."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Class:
    parent: str = ""
    methods: dict[str, tuple[inspect.Signature, str]] = field(default_factory=dict)
    """With the class that each returns."""
    properties: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """With its class, and whether it can be set."""
    constants: dict[str, Any] = field(default_factory=dict)


def signature(names: list[str], optional: int = 0) -> inspect.Signature:
    kind, first = inspect.Parameter.POSITIONAL_OR_KEYWORD, len(names) - optional
    return inspect.Signature(
        [
            inspect.Parameter(name, kind, default=None if at >= first else inspect.Parameter.empty)
            for at, name in enumerate(names)
        ]
    )


class Engine:
    """A subclass acts out a call with a method of its name, which takes the thing first."""

    def __init__(self, reference: Callable[[str], Class | None]) -> None:
        self.reference = reference
        self.called: set[str] = set()

    def lineage(self, name: str) -> list[str]:
        own = self.reference(name)
        return [name, *self.lineage(own.parent)] if own else []

    def member(self, name: str, table: str, key: str) -> Any:
        tables = [getattr(self.reference(it), table) for it in self.lineage(name)]
        return next((it[key] for it in tables if key in it), None)

    def new(self, kind: str, /, **values: Any) -> Any:
        return Thing(self, kind, values) if self.reference(kind) else None


class Thing:
    """An object, or a class. `values` are its properties, and whatever the stand-in notes."""

    def __init__(self, engine: Engine, kind: str, values: dict[str, Any]) -> None:
        vars(self).update(engine=engine, kind=kind, values=values)

    def __getattr__(self, name: str) -> Any:
        engine, kind, values = self.engine, self.kind, self.values
        if method := engine.member(kind, "methods", name):

            def call(*arguments: Any, **named: Any) -> Any:
                method[0].bind(*arguments, **named)
                engine.called.add(name)
                acted = getattr(engine, name, None)
                return acted(self, *arguments, **named) if acted else engine.new(method[1])

            return call
        if own := engine.member(kind, "properties", name):
            return values[name] if name in values else values.setdefault(name, engine.new(own[0]))
        if (constant := engine.member(kind, "constants", name)) is not None:
            return constant
        raise AttributeError(f"{kind} has no {name}")

    def __setattr__(self, name: str, value: Any) -> None:
        own = self.engine.member(self.kind, "properties", name)
        assert own is not None, f"{self.kind} has no property {name}"
        assert own[1], f"{self.kind}.{name} is read-only"
        self.values[name] = value

    def __instancecheck__(self, other: object) -> bool:
        return isinstance(other, Thing) and self.kind in self.engine.lineage(other.kind)
