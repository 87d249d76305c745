"""Keeping one run's changes to materials, effects, colliders, grids and skins from reaching another run.

A run's end undoes its changes to the resources that it found. A resource that the run itself made keeps its changes, so
that a test can read them, and no other run may use it. Nor may a run use one that another open run has changed.
"""

import functools
import weakref
from collections.abc import Callable
from typing import Any

from reactor import Runtime, current_runtime, effect_observers
from render import resource_observers, snapshot_settings

_open_runs: "dict[Runtime | None, ResourceChanges]" = {}
_changers: "list[ResourceChanges]" = []
"""The runs that are open, and those that have left changed resources behind."""


class ResourceChanges:
    """Observes the resources that one run makes and changes. Code outside any run may change them freely."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime: Runtime | None = runtime
        self._made = weakref.WeakValueDictionary[int, Any]()  # by id, since a dataclass has no hash
        self._changed = weakref.WeakValueDictionary[int, Any]()
        self._restorers: list[Callable[[], None]] = []
        _open_runs[runtime] = self
        for listed in (_changers, resource_observers, effect_observers):
            listed.append(self)
        _update_guards()

    def made(self, resource: object) -> None:
        if current_runtime() is self._runtime:
            self._made[id(resource)] = resource

    def changing(self, resource: object, is_first_value: bool) -> None:
        if id(resource) in self._changed or current_runtime() is not self._runtime:
            return
        if id(resource) not in self._made:
            self._restorers.append(snapshot_settings(resource))
        elif is_first_value:
            return
        self._changed[id(resource)] = resource
        self._guard(resource)

    def undo(self) -> None:
        """Call this as the run ends."""
        if _open_runs.pop(self._runtime, None) is None:
            return
        self._runtime = None
        resource_observers.remove(self)
        effect_observers.remove(self)
        for key in set(self._changed) - set(self._made):
            _set_guarded(self._changed.pop(key), False)
        while self._restorers:
            self._restorers.pop()()
        _update_guards()

    def _guard(self, resource: object) -> None:
        _set_guarded(resource, any(run is not self for run in tuple(_open_runs.values())))

    def _refuse(self, resource: Any) -> None:
        """Raise if this run has changed the resource, and the code of another run is using it."""
        if id(resource) not in self._changed or _open_runs.get(current_runtime(), self) is self:
            return
        if id(resource) in self._made:
            problem = "was made and then changed by another run of a game"
            cure = "make it at the top of a module that is imported before the game runs, or anew in each run"
        else:
            problem, cure = "has been changed by another run that is still open", "give each run one of its own"
        raise RuntimeError(f"this {resource.__class__.__name__} {problem}, so this run would not repeat: {cure}")


def _update_guards() -> None:
    for run in tuple(_changers):
        for resource in list(run._changed.values()):
            run._guard(resource)
        if run._runtime is None and not run._changed:
            _changers.remove(run)


def _set_guarded(resource: Any, guarded: bool) -> None:
    """A resource has a guarded class only while a run that may not use it is open, so no other read is slowed."""
    wanted = _guarded(resource.__class__) if guarded else resource.__class__
    if type(resource) is not wanted:
        object.__setattr__(resource, "__class__", wanted)


@functools.lru_cache(maxsize=64)
def _guarded(cls: Any) -> type:
    """A subclass that checks the run at each use of an attribute or a method, and otherwise passes for `cls`."""

    def checked_attribute(resource: Any, name: str) -> Any:
        if name == "__class__":
            return cls
        for run in tuple(_changers):
            run._refuse(resource)
        return cls.__getattribute__(resource, name)

    def reduce_as_original(resource: Any, protocol: int) -> Any:
        make, (_, *arguments), *state = cls.__reduce_ex__(resource, protocol)
        return make, (cls, *arguments), *state

    members = {"__getattribute__": checked_attribute, "__reduce_ex__": reduce_as_original}
    return type(cls.__name__, (cls,), {"__slots__": (), "__module__": cls.__module__, **members})
