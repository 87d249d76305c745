"""Properties that a node passes on to its counterpart in the physics world."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from nodes.core.checks import kept_type, vector
from nodes.core.properties import Property, properties_of
from reactor import Vector

Given = TypeVar("Given")
Kept = TypeVar("Kept")


class HasCounterpart(Protocol):
    _settings_: dict[str, Any]
    """The values of the relayed properties that have been set."""

    def _counterpart_(self) -> object | None: ...


class Relayed(Property[Given, Kept]):
    """A read asks the counterpart, which may have worked a default out. The node also keeps the value it was given.

    That value is read while the node is out of the world, and is the one that a scene file saves.
    """

    def __init__(self, default: Any, *, check: Callable[[Given, str], Kept], doc: str, saved: bool = True) -> None:
        super().__init__(default, check=check, doc=doc, get=self._read, set=self._write, saved=saved and self.given)
        self.kept_type = kept_type(check)

    def given(self, node: HasCounterpart) -> Any:
        return node._settings_.get(self.name, self.default)

    def _read(self, node: HasCounterpart) -> Any:
        counterpart = node._counterpart_()
        value = self.given(node) if counterpart is None else getattr(counterpart, self.name)
        return Vector(*value) if self._check is vector and value is not None else value

    def _write(self, node: HasCounterpart, value: Kept) -> None:
        if (counterpart := node._counterpart_()) is not None:
            setattr(counterpart, self.name, value)
        node._settings_[self.name] = value


def relayed_values(node: HasCounterpart) -> dict[str, Any]:
    """The value that the node has for each of its relayed properties, given or by default."""
    declared = properties_of(type(node)).items()
    return {name: each.default for name, each in declared if isinstance(each, Relayed)} | node._settings_


def pass_on(settings: Mapping[str, Any], counterpart: object) -> None:
    """Give the counterpart every setting that is not left for the world to work out."""
    for name, value in settings.items():
        if value is not None and getattr(counterpart, name) != value:
            setattr(counterpart, name, value)
