"""The lines of a node class's properties, from the table that the class has at run time."""

import enum
import importlib
import types
import typing
from collections.abc import Iterable
from typing import Any, Literal

import griffe

from nodes import Property, properties_of
from nodes.core.colors import RGBA, Color
from nodes.core.properties import NO_DEFAULT
from reactor import Pair
from render import Floats

# An alias is told from an equal annotation by its identity: not every `Iterable[float]` is a pair.
_ALIASES = {id(Pair): "Pair", id(Color): "Color", id(RGBA): "RGBA", id(Floats): "Floats"}


def table_of(entry: griffe.Class) -> dict[str, Property[Any, Any]]:
    if not entry.path.startswith("nodes."):
        return {}
    return dict(properties_of(getattr(importlib.import_module(entry.module.path), entry.name)))


def property_lines(entry: griffe.Class, bases: Iterable[griffe.Class]) -> list[str]:
    """One for each property that the bases in the reference lack, or declare in other words."""
    inherited = {_line(each) for base in bases for each in table_of(base).values()}
    return [line for line in map(_line, table_of(entry).values()) if line not in inherited]


def _line(declared: Property[Any, Any]) -> str:
    given, kept = _type(declared.given_type), _type(declared.kept_type)
    text = f"{declared.name}: {given}" + ("" if kept in (given, "Any") else f" -> {kept}")
    if declared.default is not NO_DEFAULT and declared.name != "name":  # whose default is each class's own name
        text += f" = {_value(declared.default)}"
    return f"- `{text}`{'' if declared.fixed is None else ', fixed'}: {declared.doc}"


def _type(kind: Any) -> str:
    """As the source would write it, and the same on every version of Python."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if id(kind) in _ALIASES:
        return _ALIASES[id(kind)]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(dict.fromkeys(map(_type, inner))).replace("str | PathLike[str]", "AssetPath")
    if isinstance(kind, list):  # the parameters of a `Callable`
        return f"[{', '.join(map(_type, kind))}]"
    if origin is None or origin.__name__ == "ndarray":
        return "..." if kind is ... else "None" if kind in (None, types.NoneType) else (origin or kind).__name__
    return f"{origin.__name__}[{', '.join(map(_value if origin is Literal else _type, inner))}]"


def _value(value: object) -> str:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_value, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float):
        return f"{value:.6g}"
    if value is None or isinstance(value, int | str):
        return repr(value).replace("'", '"')
    return f"{type(value).__name__}()"
