"""Turning TOML's values into the game's."""

import enum
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from nodes.core.affine import Point
from nodes.core.construction import Table
from nodes.core.markup import Markup
from nodes.core.material import Material
from nodes.core.node import Node
from nodes.core.registry import register
from nodes.scene_files.coercion import fitted, shown
from nodes.scene_files.parameters import Parameters, parameters_of
from nodes.scene_files.physics_values import SIGNATURES
from nodes.scene_files.schema import class_named
from physics import Motion, Shape
from reactor import Translatable
from render import Bloom, Blur, Vignette

# These packages do not know of scene files.
for _value_type in (*SIGNATURES, Motion, Bloom, Blur, Vignette):
    register(_value_type)
register(Translatable, name="tr")


class Resolver(NamedTuple):
    """Gives what `{ node = ... }` and `{ shared = ... }` stand for."""

    node: Callable[[str], Node]
    shared: Callable[[str], Any]


def decoded(raw: Any, resolver: Resolver) -> Any:
    if isinstance(raw, list):
        return tuple(decoded(item, resolver) for item in raw)
    if not isinstance(raw, dict):
        if not isinstance(raw, bool | int | float | str):
            raise TypeError(f"{raw} reads as a date or a time: put it in quotes")
        if raw != raw:
            raise ValueError("nan is not a number")
        return raw
    for word, find in zip(resolver._fields, resolver, strict=True):
        if word in raw and "type" not in raw:
            if len(raw) > 1 or not isinstance(raw[word], str):
                raise TypeError(f'write {{ {word} = "name" }}, with nothing else in it')
            return find(raw[word])
    given = {key: decoded(item, resolver) for key, item in raw.items() if key != "type"}
    return _made(fitted(raw["type"], str), given) if "type" in raw else given


def _made(name: str, given: Table) -> Any:
    if name in _SPECIAL:
        return _SPECIAL[name](**parameters_of(_SPECIAL[name]).checked(given, f'"{name}"'))
    cls = class_named(name, node=False)
    if issubclass(cls, enum.Enum):
        return fitted(given.get("name"), cls)
    if cls is Material:
        return _material(given)
    place = {key: given.pop(key) for key in ("offset", "rotation") if key in given and issubclass(cls, Shape)}
    parameters = value_parameters(cls)
    value = parameters.call(cls, parameters.checked(given, f"a {name}"))
    offset, rotation = fitted(place.get("offset", (0, 0)), Point), fitted(place.get("rotation", 0), float)
    return value.moved(offset, rotation) if place else value


def value_parameters(cls: type) -> Parameters:
    return parameters_of(SIGNATURES.get(cls, cls))


def _material(given: Table) -> Material:
    shader = given.pop("shader", None)
    if not isinstance(shader, str | os.PathLike) or "{" in os.fspath(shader):
        raise TypeError(f'a Material needs the name of a .glsl file as its "shader", not {shown(shader)}')
    return Material(shader, **given)


def _none() -> None:
    """TOML has no null."""


def _dict(items: tuple[tuple[Any, Any], ...]) -> dict[Any, Any]:
    return dict(items)


def _markup(text: str) -> Markup:
    return Markup(text)


def _class(name: str) -> type:
    return class_named(name, node=True)


_SPECIAL: dict[str, Callable[..., Any]] = {"None": _none, "dict": _dict, "class": _class, "Markup": _markup}
