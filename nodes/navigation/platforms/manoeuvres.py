"""The ways from one floor to another. The same code steers a trial of one and the character that then makes it.

A manoeuvre is a generator that yields once a tick. It steers by where the body is and never by the time, so it holds
at any time scale.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from nodes.navigation.platforms.abilities import Abilities, Point


class Controls(Protocol):
    """A character, or the stand-in for one in a trial."""

    abilities: Abilities
    x: float
    y: float
    fall_speed: float
    on_floor: bool
    """False while it only brushes a slope on its way up."""
    carry: float
    """The sideways speed that a floor adds, also after a jump from it."""
    seconds: float
    """How long the next step lasts."""

    def walk_at(self, speed: float) -> None: ...
    def jump(self, speed: float) -> None: ...
    def drop(self) -> None: ...
    def climb_at(self, speed: float | None) -> None:
        """Go down at a speed with no gravity, or with None let go of the ladder."""


def steer(body: Controls, x: float) -> None:
    """Go sideways at full speed, or at what ends the step on `x`."""
    body.walk_at(_within((x - body.x) / body.seconds - body.carry, body.abilities.speed))


def _within(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


class Leap(NamedTuple):
    """A jump, or with no `speed` a fall. It makes for `via` until it is past the height `gate`, and then for `end`."""

    start: float
    via: float
    gate: float
    end: Point
    speed: float = 0.0
    air_jumps: int = 0
    through: bool = False
    """Whether the fall is through the floor, rather than off its end."""

    def perform(self, body: Controls) -> Iterator[None]:
        (end_x, end_y), start_y, made, is_past = self.end, body.y, 0, False
        has_left = self.through or self.speed > 0
        if self.speed:
            body.jump(self.speed)
        elif self.through:
            body.drop()
        while True:
            is_past = is_past or (body.y <= self.gate if self.speed else body.y >= self.gate)
            steer(body, end_x if is_past else self.via)
            yield
            has_left = has_left or not body.on_floor or abs(body.x - self.start) > body.abilities.clearance / 2
            if has_left and body.on_floor:
                return
            level = start_y + (end_y - start_y) * (made + 1) / (self.air_jumps + 1)
            if made < self.air_jumps and body.fall_speed >= 0 and body.y + body.fall_speed * body.seconds / 2 >= level:
                body.jump(self.speed)
                made += 1


class Climb(NamedTuple):
    """Sideways on to the ladder at `via`, along it, and sideways off it at `end`."""

    start: float
    via: float
    end: Point

    def perform(self, body: Controls) -> Iterator[None]:
        can, (end_x, end_y) = body.abilities, self.end
        for x, y in (self.via, None), (self.via, end_y - can.clearance), (end_x, None):
            while abs(x - body.x) > can.tolerance or (y is not None and abs(y - body.y) > can.tolerance):
                body.climb_at(0.0 if y is None else _within((y - body.y) / body.seconds, can.climb_speed))
                if y is not None and y > body.y and body.on_floor:
                    body.drop()
                steer(body, x)
                yield
        body.climb_at(0.0)
        body.climb_at(None)
        while not body.on_floor:
            steer(body, end_x)
            yield


Manoeuvre = Leap | Climb
