"""What a client may send: types in which every value has limits."""

import math
from typing import Annotated, Any

from msgspec import Meta, Struct, inspect

Axis = Annotated[float, Meta(ge=-1, le=1)]
Angle = Annotated[float, Meta(ge=-math.tau, le=math.tau)]

_LIMITED = (inspect.BoolType, inspect.NoneType, inspect.EnumType, inspect.LiteralType)


class Command(Struct, array_like=True, omit_defaults=True):
    """A player's input for one tick. Every field needs limits, and a default that stands for no input."""


def require_limits(kind: Any, what: str) -> None:
    """Refuse a type through which a client could send NaN, a huge number or an endless text."""
    _require(inspect.type_info(kind), what, ())


def _require(info: inspect.Type, what: str, within: tuple[type, ...]) -> None:
    parts: list[tuple[inspect.Type, str]] = []
    if isinstance(info, inspect.Metadata):
        parts = [(info.type, what)]
    elif isinstance(info, inspect.IntType | inspect.FloatType):
        limits = [limit for limit in (info.ge, info.gt, info.le, info.lt) if limit is not None]
        if len(limits) < 2 or not all(map(math.isfinite, limits)):
            raise TypeError(
                f"{what} comes from a client, so it needs limits: make it an Axis, an Angle, or "
                "Annotated[float, msgspec.Meta(ge=0, le=10)]"
            )
    elif isinstance(info, inspect.StrType | inspect.BytesType | inspect.CollectionType):
        if info.max_length is None:
            raise TypeError(
                f"{what} comes from a client, so it needs a limit, as in Annotated[str, msgspec.Meta(max_length=80)]"
            )
        parts = [(info.item_type, what)] if isinstance(info, inspect.CollectionType) else []
    elif isinstance(info, inspect.TupleType):
        parts = [(item, what) for item in info.item_types]
    elif isinstance(info, inspect.UnionType):
        parts = [(choice, what) for choice in info.types]
    elif (
        isinstance(info, inspect.StructType | inspect.DataclassType | inspect.NamedTupleType) and info.cls not in within
    ):
        parts, within = (
            [(field.type, f"{info.cls.__name__}.{field.name}") for field in info.fields],
            (*within, info.cls),
        )
    elif not isinstance(info, _LIMITED):
        raise TypeError(
            f"{what} comes from a client, and its type cannot be given limits: use numbers, text or structs"
        )
    for part, name in parts:
        _require(part, name, within)
