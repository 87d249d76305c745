"""The types that a scene file may name, and the methods that it may connect to."""

import dataclasses
import enum
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, overload

from nodes.core.construction import remember_arguments
from nodes.core.properties import is_the_engines
from reactor import Owner

Class = TypeVar("Class", bound=type)
Method = TypeVar("Method", bound=Callable[..., Any])

_RESERVED = ("None", "dict", "class", "Markup")
_types: dict[str, type] = {}
_names: dict[type, str] = {}
_unsaved: dict[type, tuple[str, ...]] = {}
_deferred: dict[str, str] = {}


@overload
def register(cls: Class, /, *, name: str | None = None, unsaved: Iterable[str] = ()) -> Class: ...
@overload
def register(*, name: str | None = None, unsaved: Iterable[str] = ()) -> Callable[[Class], Class]: ...
def register(cls: Any = None, /, *, name: str | None = None, unsaved: Iterable[str] = ()) -> Any:
    """Let scene files make a node class, a dataclass or an enum, under its own name or `name`.

    `unsaved` names properties that are only the state of a run, which files neither keep nor set.
    """
    if cls is None:
        return functools.partial(register, name=name, unsaved=unsaved)
    if not isinstance(cls, type) or not (
        issubclass(cls, Owner | enum.Enum) or dataclasses.is_dataclass(cls) or is_the_engines(cls)
    ):
        base = getattr(cls, "__base__", object)  # such as physics.Body, where nodes.Body was meant
        hint = "" if base is object else f", which is a {base.__module__.partition('.')[0]}.{base.__name__}"
        raise TypeError(f"register takes a node class, a dataclass or an enum, not {cls!r}{hint}")
    name = cls.__name__ if name is None else name
    if not name.isidentifier() or name in _RESERVED:
        raise ValueError(f'a type cannot be registered as "{name}": give it a name such as "Enemy"')
    rival = _types.get(name) if is_the_engines(cls) else type_named(name)
    if rival is not None and not _is_outdated(rival, cls):
        whose = f"already the name of {rival.__module__}.{rival.__qualname__} in scene files"
        whose = "one of the engine's types" if is_the_engines(rival) else whose
        raise ValueError(f'"{name}" is {whose}: choose another name, with register(name=...)')
    if issubclass(cls, Owner):
        remember_arguments(cls)
    add_entry(cls, name, (unsaved,) if isinstance(unsaved, str) else tuple(unsaved))
    return cls


def add_entry(cls: type, name: str, unsaved: tuple[str, ...]) -> None:
    _types[name], _names[cls], _unsaved[cls] = cls, name, unsaved


def main_entries() -> list[tuple[type, str, tuple[str, ...]]]:
    """The entries of the program's main file or notebook, which another process cannot get by importing that."""
    return [(cls, name, _unsaved[cls]) for name, cls in _types.items() if cls.__module__ == "__main__"]


def _is_outdated(old: type, new: type) -> bool:
    """Whether the old class's module has been loaded again since, as by `--watch`."""
    if (old.__module__, old.__qualname__) == (new.__module__, new.__qualname__):
        return True
    return old.__name__ == old.__qualname__ and getattr(sys.modules.get(old.__module__), old.__name__, None) is not old


def register_later(modules: Mapping[str, str]) -> None:
    """Give the module of each name that the engine may register, to be imported once that name is asked for."""
    _deferred.update(modules)


def registered_types() -> Mapping[str, type]:
    while _deferred:
        importlib.import_module(_deferred.popitem()[1])
    return _types


def type_named(name: str) -> type | None:
    if name not in _types and name in _deferred:
        importlib.import_module(_deferred[name])
    return _types.get(name)


def name_of(cls: type) -> str | None:
    return _names.get(cls)


def unsaved_of(cls: type) -> set[str]:
    return {name for ancestor in cls.__mro__ for name in _unsaved.get(ancestor, ())}


def connectable(method: Method) -> Method:
    """Let scene files connect signals to a method. If it takes a parameter, it gets the signal's value."""
    if not inspect.isfunction(method) or inspect.iscoroutinefunction(method) or method.__name__.startswith("_"):
        raise TypeError(f"@connectable is for a public method that is not async, which {method!r} is not")
    vars(method)["_is_connectable_"] = True
    return method


def connectable_methods(cls: type) -> list[str]:
    """The names of the methods that are marked `@connectable`, or that override one that is."""
    members = (member for ancestor in cls.__mro__ for member in vars(ancestor).items())
    names = {name: None for name, value in members if inspect.isfunction(value) and "_is_connectable_" in vars(value)}
    return [name for name in names if inspect.isfunction(inspect.getattr_static(cls, name))]
