"""Checking a value from a file against an annotation, so that `visible = "no"` is an error and not true."""

import enum
import os
import types
import typing
from collections import abc
from pathlib import Path
from typing import Any, Literal

from nodes.core.node import Node
from reactor import Vector, did_you_mean, pair

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_ARRAYS = (tuple, list, set, frozenset, abc.Iterable, abc.Sequence, abc.Collection)


class Mismatch(TypeError):
    pass


def choices_of(kind: Any) -> tuple[Any, ...]:
    """The members of a union, or else just the annotation."""
    return typing.get_args(kind) if typing.get_origin(kind) in (typing.Union, types.UnionType) else (kind,)


def fitted(value: Any, kind: Any) -> Any:
    """The value as the annotation wants it: a name as an enum's member, an array as a list. Arrays come as tuples."""
    if kind is Any:
        return value
    choices = choices_of(kind)
    if type(value) in choices:
        return value
    for choice in choices:
        try:
            return _fitted(value, choice)
        except Mismatch:
            pass
    names = [name for choice in choices for name in names_in(choice)]
    hint = did_you_mean(value, names) if isinstance(value, str) else ""
    if isinstance(value, str) and any(isinstance(choice, type) and issubclass(choice, Node) for choice in choices):
        hint = f": write {{ node = {shown(value)} }}"
    raise Mismatch(f"expected {describe(kind)}, not {shown(value)}{hint}")


def _fitted(value: Any, kind: Any) -> Any:
    origin, inner = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin is Literal:
        fits = any(type(value) is type(each) and value == each for each in inner)
    elif kind is float or kind is int:
        fits = isinstance(value, int | float) and not isinstance(value, bool)
        if fits and kind is int and isinstance(value, float):
            fits, value = value.is_integer(), int(value) if value.is_integer() else value
    elif origin is os.PathLike or kind is Path:
        fits = isinstance(value, str | os.PathLike)
        value = Path(value) if fits else value
    elif kind is Vector:
        return Vector(*pair(_fitted(value, tuple[float, float]), "it"))
    elif origin in _ARRAYS:
        return _array(value, origin, inner)
    elif origin in (dict, abc.Mapping):
        if fits := isinstance(value, abc.Mapping):
            keys, items = inner or (Any, Any)
            value = {fitted(key, keys): fitted(item, items) for key, item in value.items()}
    elif origin is abc.Callable:
        fits = callable(value)
    elif isinstance(kind, enum.EnumType) and isinstance(value, str):
        members = {name.lower(): member for name, member in kind.__members__.items()}  # type: ignore[var-annotated]
        fits, value = value.lower() in members, members.get(value.lower())
    else:
        fits = not isinstance(origin, type) or origin is Any or _is_protocol(origin) or isinstance(value, origin)
    if not fits:
        raise Mismatch
    return value


def _array(value: Any, origin: Any, inner: tuple[Any, ...]) -> Any:
    if isinstance(value, str) and inner == (str,) and origin in (abc.Iterable, abc.Sequence):
        return (value,)
    if isinstance(value, str | abc.Mapping) or not isinstance(value, abc.Iterable):
        raise Mismatch
    items = tuple(value)
    kinds = inner if origin is tuple and inner and inner[-1] is not ... else (inner[:1] or (Any,)) * len(items)
    if len(kinds) != len(items):
        raise Mismatch
    return (origin if origin in (list, set, frozenset) else tuple)(map(fitted, items, kinds))


def _is_protocol(cls: type) -> bool:
    return bool(getattr(cls, "_is_protocol", False)) or typing.is_typeddict(cls)


def names_in(kind: Any) -> list[str]:
    """The words that an enum or a `Literal` allows."""
    if isinstance(kind, enum.EnumType):
        return [name.lower() for name in kind.__members__]
    return [each for each in typing.get_args(kind) if isinstance(each, str) and typing.get_origin(kind) is Literal]


def describe(kind: Any) -> str:
    words = [_describe(choice) for choice in choices_of(kind) if choice is not types.NoneType]
    return " or ".join(dict.fromkeys(words))


def _describe(kind: Any) -> str:
    origin, inner = typing.get_origin(kind) or kind, typing.get_args(kind)
    if names := names_in(kind):
        return "one of " + ", ".join(f'"{name}"' for name in names)
    if origin is os.PathLike or kind is Path:
        return _WORDS[str]
    if kind is Vector or (origin in _ARRAYS and inner[:1] == (float,)):
        return "an array of numbers, such as [1, 0.5]"
    if origin in _ARRAYS:
        return f"an array, of which each item is {describe(inner[0])}" if inner else "an array"
    return _WORDS.get(kind) or f"a {getattr(origin, '__name__', origin)}"


def shown(value: Any) -> str:
    text = f'"{value}"' if isinstance(value, str) else repr(list(value) if isinstance(value, tuple) else value)
    text = text.lower() if isinstance(value, bool) else text
    return text if len(text) <= 60 else f"{text[:57]}..."
