"""The lines of a node class's properties, from the table that the class has at run time."""

import enum
import importlib
import types
import typing
from collections.abc import Iterable
from typing import Any, Literal

import griffe
from numpy.typing import ArrayLike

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
    inherited = {_line(each, entry) for base in bases for each in table_of(base).values()}
    return [line for each in table_of(entry).values() if (line := _line(each, entry)) not in inherited]


def _line(declared: Property[Any, Any], entry: griffe.Class) -> str:
    given, kept = _type(declared.given_type), _type(declared.kept_type)
    if given == "Any":  # it has no check, so its type is only in the source, as in `Property[Body, Body](...)`
        source = entry.modules_collection[f"{declared.owner.__module__}.{declared.owner.__name__}.{declared.name}"]
        stated = source.annotation or getattr(source.value, "function", None)
        given = str(stated.slice.elements[0]) if isinstance(stated, griffe.ExprSubscript) else given  # type: ignore[union-attr]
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
        if (arrays := set(typing.get_args(ArrayLike))) and arrays <= set(inner):
            return " | ".join(["ArrayLike", *(_type(each) for each in inner if each not in arrays)])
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
