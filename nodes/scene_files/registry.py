"""The types that a scene file may name, and the methods that it may connect to."""

import dataclasses
import enum
import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, overload

import physics
import render
from nodes.core.construction import remember_arguments
from nodes.core.node import Node
from reactor import did_you_mean

Class = TypeVar("Class", bound=type)
Method = TypeVar("Method", bound=Callable[..., Any])

_OFFERED_BY_THE_ENGINE = {
    "Node": ("destroy", "pause", "resume"),
    "Scene": ("finish",),
    "Sound": ("play", "stop"),
    "Joint": ("snap",),
    "Widget": ("focus", "unfocus"),
    "Dialog": ("close",),
}
_NOT_MADE_ALONE = {"Joint", "Light", "MapLayer", "TileLayer", "ObjectLayer", "ImageLayer", "MapBody", "TileSprite"}
_SPECIAL = ("None", "dict", "class")
_types: dict[str, type] = {}
_names: dict[type, str] = {}
_unsaved: dict[type, tuple[str, ...]] = {}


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
    if not isinstance(cls, type) or not (issubclass(cls, Node | enum.Enum) or dataclasses.is_dataclass(cls)):
        base = getattr(cls, "__base__", object)  # such as physics.Body, where nodes.Body was meant
        hint = "" if base is object else f", which is a {base.__module__.partition('.')[0]}.{base.__name__}"
        raise TypeError(f"register takes a node class, a dataclass or an enum, not {cls!r}{hint}")
    name = cls.__name__ if name is None else name
    if not name.isidentifier() or name in _SPECIAL:
        raise ValueError(f'a type cannot be registered as "{name}": give it a name such as "Enemy"')
    rival = _types.get(name)
    if rival is not None and not _is_outdated(rival, cls):
        raise ValueError(
            f'"{name}" is already the name of {rival.__module__}.{rival.__qualname__} in scene files: '
            "choose another, with register(name=...)"
        )
    if name in _engine_types():
        raise ValueError(f'"{name}" is one of the engine\'s types: choose another name, with register(name=...)')
    if issubclass(cls, Node) and cls not in _names:
        remember_arguments(cls)
    _types[name], _names[cls] = cls, name
    _unsaved[cls] = (unsaved,) if isinstance(unsaved, str) else tuple(unsaved)
    return cls


def _is_outdated(old: type, new: type) -> bool:
    """Whether its module has been loaded again since, as by `--watch`."""
    if (old.__module__, old.__qualname__) == (new.__module__, new.__qualname__):
        return True
    return old.__name__ == old.__qualname__ and getattr(sys.modules.get(old.__module__), old.__name__, None) is not old


def connectable(method: Method) -> Method:
    """Let scene files connect signals to a method. If it takes a parameter, it gets the signal's value."""
    if not inspect.isfunction(method) or inspect.iscoroutinefunction(method) or method.__name__.startswith("_"):
        raise TypeError(f"@connectable is for a public method that is not async, which {method!r} is not")
    vars(method)["_is_connectable_"] = True
    return method


@functools.cache
def _engine_types() -> dict[str, type]:
    import nodes
    from nodes import ui

    values = (physics.Circle, physics.Box, physics.Capsule, physics.Polygon, physics.Segment, physics.Chain)
    others = (physics.Compound, physics.Field, physics.Weave, physics.Motion, nodes.Material, nodes.Bezier)
    looks = (render.Bloom, render.Blur, render.Vignette, nodes.NormalMap, ui.Theme, ui.Skin)
    exported = [getattr(package, name) for package in (nodes, ui) for name in package.__all__]
    found = [*values, *others, *looks, nodes.ParticleCollider]
    found += [cls for cls in exported if isinstance(cls, type) and issubclass(cls, Node)]
    return {cls.__name__: cls for cls in found if cls.__name__ not in _NOT_MADE_ALONE}


def is_the_engines(cls: type) -> bool:
    return cls.__module__.startswith(("nodes.", "physics.", "render.", "reactor."))


def type_named(name: str, *, node: bool) -> type:
    known = _engine_types() | _types if name not in _types and name not in _engine_types() else None
    if known is not None:
        hint = did_you_mean(name, [other for other, cls in known.items() if issubclass(cls, Node) == node])
        raise LookupError(f'no type "{name}"{hint or ": a class of your own needs @register, and has to be imported"}')
    cls = _types.get(name) or _engine_types()[name]
    if issubclass(cls, Node) != node:
        raise TypeError(
            f"a {name} is not a node" if node else f'a {name} is a node: give it a table, and write {{ node = "..." }}'
        )
    return cls


def name_of(cls: type) -> str | None:
    return cls.__name__ if _engine_types().get(cls.__name__) is cls else _names.get(cls)


def unsaved_of(cls: type) -> set[str]:
    return {name for ancestor in cls.__mro__ for name in _unsaved.get(ancestor, ())}


def offered_by(cls: type) -> list[str]:
    """Its connectable methods. An override of one is connectable too."""
    names: list[str] = []
    for ancestor in cls.__mro__:
        if is_the_engines(ancestor):
            names += _OFFERED_BY_THE_ENGINE.get(ancestor.__name__, ())
        names += [name for name, value in vars(ancestor).items() if marked(value, "_is_connectable_")]
    return [name for name in dict.fromkeys(names) if inspect.isfunction(inspect.getattr_static(cls, name))]


def marked(value: object, mark: str) -> bool:
    function = value.__func__ if isinstance(value, classmethod) else value
    return inspect.isfunction(function) and mark in vars(function)
