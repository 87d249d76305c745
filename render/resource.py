"""Objects that a game may change and that may outlast its run, as those at the top of a module do."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol, Self


class ResourceObserver(Protocol):
    def made(self, resource: object) -> None:
        """A resource has been allocated, and its constructor is about to run."""

    def changing(self, resource: object, is_first_value: bool) -> None:
        """A setting is about to be written. A constructor gives each setting its first value."""


resource_observers: list[ResourceObserver] = []
"""Each open run has one here, so that it can undo its changes when it ends."""


class Resource:
    """The base of materials, effects, colliders, grids and skins. Its settings are its public attributes."""

    __slots__ = ("__weakref__",)
    _checks: ClassVar[Mapping[str, Callable[[Any, str], Any]]] = {}

    def __new__(cls, /, *args: Any, **keywords: Any) -> Self:
        made = super().__new__(cls)
        for observer in tuple(resource_observers):
            observer.made(made)
        return made

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            self._note_change(is_first_value=not hasattr(self, name))
        super().__setattr__(name, self._checks[name](value, name) if name in self._checks else value)

    def _note_change(self, is_first_value: bool = False) -> None:
        """A subclass that keeps its settings elsewhere calls this before each change, and overrides `_snapshot`."""
        for observer in tuple(resource_observers):
            observer.changing(self, is_first_value)

    def _snapshot(self) -> Callable[[], None]:
        return _snapshot_attributes(self)


def snapshot_settings(resource: object) -> Callable[[], None]:
    """Return a function that puts back the present settings of a `Resource`, or any other object's attributes."""
    return resource._snapshot() if isinstance(resource, Resource) else _snapshot_attributes(resource)


def _snapshot_attributes(resource: object) -> Callable[[], None]:
    def settings() -> dict[str, Any]:
        slots = [name for cls in type(resource).__mro__ for name in vars(cls).get("__slots__", ())]
        names = (*slots, *getattr(resource, "__dict__", ()))
        return {name: getattr(resource, name) for name in names if name[0] != "_" and hasattr(resource, name)}

    def restore() -> None:
        for name in settings().keys() - saved.keys():
            object.__delattr__(resource, name)
        for name, value in saved.items():
            object.__setattr__(resource, name, value)

    saved = settings()
    return restore
