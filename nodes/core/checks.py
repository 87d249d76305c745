"""Checks of values. Each takes a value and its name for the error, and returns what is to be kept.

A check's annotations tell scene files and the inspector the type of a property.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from reactor import Pair, Vector, did_you_mean, hints_of, number, pair, signature_of

Given = TypeVar("Given")
Kept = TypeVar("Kept")
Check = Callable[[Any, str], Any]


def given_type(check: Check) -> Any:
    """The annotation of the values that a check takes."""
    hints = hints_of(check)
    hints.pop("return", None)
    first = next(iter(signature_of(check).parameters), None)
    return hints.get(first or "", Any)


def kept_type(check: Check) -> Any:
    return hints_of(check).get("return", Any)


def typed(check: Check, given: Any, kept: Any) -> Check:
    """Annotate a check that is made at run time, and whose first parameter is `value`."""
    check.__annotations__ = {"value": given, "return": kept}
    return check


def check_for(default: object) -> Check | None:
    """The check that keeps a number, a bool or a text what it is."""
    checks: dict[type, Check] = {float: number, int: whole, bool: flag, str: instance_of(str)}
    return checks.get(type(default))


def between(low: float, high: float = math.inf, hint: str = "") -> Callable[[float, str], float]:
    """Make a check for a number from `low` to `high`. `hint` is added to that range in the error."""

    def check(value: float, name: str) -> float:
        if not low <= number(value, name) <= high:
            allowed = f"{low:,.7g} or more" if high == math.inf else f"from {low:,.7g} to {high:,.7g}"
            raise ValueError(f"{name} must be {allowed}{hint}, not {value}")
        return float(value)

    return check


fraction = between(0, 1)


def positive(value: float, name: str) -> float:
    """A finite number above 0."""
    if number(value, name) <= 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return float(value)


def whole(value: int, name: str) -> int:
    """An integer. A float is refused, even a round one."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None


def flag(value: bool, name: str) -> bool:
    """Any value, which is kept as a bool."""
    return bool(value)


def any_text(value: str, name: str) -> str:
    """It lets anything through, since a subclass may have its own use for a name."""
    return value


def vector(value: Pair, name: str) -> Vector:
    """A pair of finite numbers."""
    return Vector(*pair(value, name))


def one_of(choices: Sequence[str]) -> Check:
    """Make a check for one of these texts."""

    def check(value: object, name: str) -> object:
        if value not in choices:
            hint = did_you_mean(str(value), choices)
            raise ValueError(f'{name} cannot be "{value}"{hint}: use {", ".join(choices)}')
        return value

    kind = Literal[*choices]  # type: ignore[valid-type]
    return typed(check, kind, kind)


def direction(value: Pair, name: str) -> tuple[float, float]:
    if not any(checked := pair(value, name)):
        raise ValueError(f"{name} is a direction, and cannot be (0, 0)")
    return checked


def function(value: object, name: str) -> object:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


def instance_of(kind: type[Kept]) -> Callable[[Kept, str], Kept]:
    """Make a check for an instance of a class."""

    def check(value: object, name: str) -> object:
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be a {kind.__name__}, not {value!r}")
        return value

    return typed(check, kind, kind)


def layer_names(value: Iterable[str], name: str) -> tuple[str, ...]:
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(layer, str) for layer in names):
        raise TypeError(f"{name} must be the names of layers, or None, not {value!r}")
    return names


def optional(check: Callable[[Given, str], Kept]) -> Callable[[Given | None, str], Kept | None]:
    """The same check, which also lets None through."""
    kinds = (kind if kind is Any else kind | None for kind in (given_type(check), kept_type(check)))
    return typed(lambda value, name: None if value is None else check(value, name), *kinds)


def refuse_keywords(caller: str, function: object, keywords: Mapping[str, object]) -> None:
    if keywords:
        given = ", ".join([getattr(function, "__name__", "function"), *(f"{name}=..." for name in keywords)])
        raise TypeError(f"{caller} passes no keywords on to its function: give it functools.partial({given})")
