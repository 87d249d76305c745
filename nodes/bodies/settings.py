"""Properties that a node passes on to its counterpart in the physics world."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar, cast

from reactor import Pair, Vector, number, pair

T = TypeVar("T")
Check = Callable[[Any, str], Any]


class HasCounterpart(Protocol):
    _settings_: dict[str, Any]

    def _counterpart_(self) -> object | None: ...


class Setting(Generic[T]):
    """The node keeps the value too, for the times when it is out of the world."""

    def __init__(self, check: Check) -> None:
        self._check = check

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = name

    def __get__(self, node: HasCounterpart, cls: type | None = None) -> T:
        if node is None:
            return self
        counterpart = node._counterpart_()
        value = node._settings_[self._name] if counterpart is None else getattr(counterpart, self._name)
        return cast(T, Vector(*value) if self._check is pair and value is not None else value)

    def __set__(self, node: HasCounterpart, value: Any) -> None:
        value = self._check(value, self._name)
        if (counterpart := node._counterpart_()) is not None:
            setattr(counterpart, self._name, value)
        node._settings_[self._name] = value


def pass_on(settings: dict[str, Any], counterpart: object) -> None:
    """Give the counterpart every setting that is not left to its default."""
    for name, value in settings.items():
        if value is not None and getattr(counterpart, name) != value:
            setattr(counterpart, name, value)


def _number_that(allowed: Callable[[float], bool], rule: str) -> Check:
    def check(value: float, name: str) -> float:
        if not allowed(number(value, name)):
            raise ValueError(f"{name} must be {rule}, not {value}")
        return float(value)

    return check


positive = _number_that(lambda value: value > 0, "above 0")
non_negative = _number_that(lambda value: value >= 0, "0 or more")
fraction = _number_that(lambda value: 0 <= value <= 1, "from 0 to 1")


def direction(value: Pair, name: str) -> tuple[float, float]:
    if not any(checked := pair(value, name)):
        raise ValueError(f"{name} is a direction, and cannot be (0, 0)")
    return checked


def flag(value: object, name: str) -> bool:
    return bool(value)


def function(value: object, name: str) -> object:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


def optional(check: Check) -> Check:
    return lambda value, name: None if value is None else check(value, name)


def instance_of(kind: type) -> Check:
    def check(value: object, name: str) -> object:
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be a {kind.__name__}, not {value!r}")
        return value

    return check
