"""Analogue values, made of the strengths of switches."""

import math
from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

from reactor.input.audience import EVERYONE, Audience, Hears, caller_hears
from reactor.input.key_state import KeyState
from reactor.input.switch import Switch
from reactor.scripts.connection import Connection
from reactor.scripts.signal import Emits, Reaches, Signal
from reactor.vectors import Vector, vector_of

T = TypeVar("T", float, Vector)


def difference(negative: Switch, positive: Switch, hears: Hears) -> float:
    return positive._strength(hears) - negative._strength(hears)


def direction(left: Switch, right: Switch, up: Switch, down: Switch, hears: Hears) -> Vector:
    """A vector no longer than 1, so that two keys are no faster than one."""
    x, y = difference(left, right, hears), difference(up, down, hears)
    length = max(1.0, math.hypot(x, y))
    return vector_of(x / length, y / length)


class _Changes(Signal[Any]):
    """An axis's signal. Paused nodes miss its values, except a return to rest, which counts as a release."""

    def _announce(self, value: float | Vector, reaches: Reaches | None = None) -> list[Connection]:
        self._transient = any(value) if isinstance(value, Vector) else bool(value)
        return super()._announce(value, reaches)


class Axis(Generic[T]):
    """A value to poll, and a signal with each new one."""

    def __init__(self, state: KeyState, read: Callable[[Hears], T]) -> None:
        self.changed: Signal[T] = _Changes()
        self._read: Callable[[Hears], T] = read
        self._state = state
        self._announced: dict[Audience, T] = self._values(state.audiences_in_play())
        """The last value for each audience that has input of its own, and under `EVERYONE` for all other owners."""

    @property
    def value(self) -> T:
        return self._read(caller_hears)

    def __bool__(self) -> NoReturn:
        raise TypeError("a stick or a trigger is neither true nor false. In an `if`, compare its `.value`")

    def _values(self, audiences: list[Audience]) -> dict[Audience, T]:
        return {audience: self._read(audience.hears) for audience in audiences}

    def _pending_changes(self, audiences: list[Audience]) -> Emits:
        last, self._announced = self._announced, self._values(audiences)
        if self._announced == last:
            return []
        confined: list[Audience] = [each for each in last | self._announced if each is not EVERYONE]
        emits: Emits = []
        for audience in (EVERYONE, *confined):
            value = self._announced.get(audience, self._announced[EVERYONE])
            if value != last.get(audience, last[EVERYONE]):
                emits.append((self.changed, value, _outside(confined) if audience is EVERYONE else audience.includes))
        return emits


def _outside(audiences: list[Audience]) -> Reaches:
    return lambda owner: not any(audience.includes(owner) for audience in audiences)
