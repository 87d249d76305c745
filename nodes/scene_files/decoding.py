"""From TOML's values to the game's."""

import enum
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from nodes.core.material import Material
from nodes.core.node import Node
from nodes.scene_files import registry
from nodes.scene_files.coercion import fitted, shown
from nodes.scene_files.schema import Parameters, signature_of
from physics import Shape
from reactor import did_you_mean

Table = dict[str, Any]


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
        return called(_SPECIAL[name], signature_of(_SPECIAL[name]), given, f'"{name}"')
    cls = registry.type_named(name, node=False)
    if issubclass(cls, enum.Enum):
        return fitted(given.get("name"), cls)
    if cls is Material:
        return _material(given)
    place = {key: given.pop(key) for key in ("offset", "rotation") if key in given and issubclass(cls, Shape)}
    value = called(cls, value_signature(cls), given, f"a {name}")
    if place:
        return value.moved(
            fitted(place.get("offset", (0, 0)), tuple[float, float]), fitted(place.get("rotation", 0), float)
        )
    return value


def called(function: Callable[..., Any], signature: Parameters, given: Mapping[str, Any], what: str) -> Any:
    return signature.call(function, checked_arguments(signature, given, what))


def checked_arguments(signature: Parameters, given: Mapping[str, Any], what: str) -> Table:
    arguments = {}
    for name, value in given.items():
        if name not in signature.kinds or name.startswith("_"):
            others = ", ".join(other for other in signature.kinds if not other.startswith("_"))
            hint = did_you_mean(name, signature.kinds) or f", only {others or 'its type'}"
            raise LookupError(f'{what} takes no "{name}"{hint}')
        try:
            arguments[name] = fitted(value, signature.kinds[name])
        except TypeError as error:
            raise TypeError(f'the "{name}" of {what}: {error}') from None
    if missing := [name for name in signature.required if name not in given]:
        raise TypeError(f'{what} needs "{missing[0]}"')
    return arguments


def value_signature(cls: type) -> Parameters:
    from nodes.scene_files.compiled import SIGNATURES

    return signature_of(SIGNATURES[cls]) if cls in SIGNATURES else signature_of(cls)


def _material(given: Table) -> Material:
    shader = given.pop("shader", None)
    if not isinstance(shader, str | os.PathLike) or "{" in os.fspath(shader):
        raise TypeError(f'a Material needs the name of a .glsl file as its "shader", not {shown(shader)}')
    return Material(shader, **given)


def _none() -> None:
    """TOML has no word for it."""


def _dict(items: tuple[tuple[Any, Any], ...]) -> dict[Any, Any]:
    return dict(items)


def _class(name: str) -> type:
    return registry.type_named(name, node=True)


_SPECIAL: dict[str, Callable[..., Any]] = {"None": _none, "dict": _dict, "class": _class}
