"""Ways to step a body that is under a force law, and the protocols for writing more of either."""

from collections.abc import Callable
from typing import Protocol

from mypy_extensions import mypyc_attr

Vector = tuple[float, float]
Acceleration = Callable[[Vector, Vector, float], Vector]
"""From a position, a velocity and a time in seconds to lengths a second squared."""


@mypyc_attr(native_class=False)
class ForceLaw(Protocol):
    def __call__(self, position: Vector, velocity: Vector, time: float, /) -> Vector:
        """The force, in kilogram lengths a second squared, on a body whose centre is in this state."""
        ...


@mypyc_attr(native_class=False)
class Integrator(Protocol):
    def __call__(
        self, acceleration: Acceleration, position: Vector, velocity: Vector, time: float, step: float, /
    ) -> tuple[Vector, Vector]:
        """The position and the velocity `step` seconds after `time`."""
        ...


def explicit_euler(
    acceleration: Acceleration, position: Vector, velocity: Vector, time: float, step: float
) -> tuple[Vector, Vector]:
    """First order. It moves by the old velocity, so an orbit spirals outward."""
    return _along(position, velocity, step), _along(velocity, acceleration(position, velocity, time), step)


def semi_implicit_euler(
    acceleration: Acceleration, position: Vector, velocity: Vector, time: float, step: float
) -> tuple[Vector, Vector]:
    """First order. It moves by the new velocity, which keeps the energy of an orbit within bounds."""
    new_velocity = _along(velocity, acceleration(position, velocity, time), step)
    return _along(position, new_velocity, step), new_velocity


def verlet(
    acceleration: Acceleration, position: Vector, velocity: Vector, time: float, step: float
) -> tuple[Vector, Vector]:
    """Second order, with bounded energy: half a kick, a whole move, and half a kick."""
    first = acceleration(position, velocity, time)
    midway = _along(velocity, first, step / 2.0)
    new_position = _along(position, midway, step)
    last = acceleration(new_position, _along(velocity, first, step), time + step)
    return new_position, _along(midway, last, step / 2.0)


def rk4(
    acceleration: Acceleration, position: Vector, velocity: Vector, time: float, step: float
) -> tuple[Vector, Vector]:
    """Fourth order: the classic Runge-Kutta method, which weighs four trial slopes 1, 2, 2, 1."""
    half = step / 2.0
    a1 = acceleration(position, velocity, time)
    v2 = _along(velocity, a1, half)
    a2 = acceleration(_along(position, velocity, half), v2, time + half)
    v3 = _along(velocity, a2, half)
    a3 = acceleration(_along(position, v2, half), v3, time + half)
    v4 = _along(velocity, a3, step)
    a4 = acceleration(_along(position, v3, step), v4, time + step)
    return _along(position, _weighed(velocity, v2, v3, v4), step), _along(velocity, _weighed(a1, a2, a3, a4), step)


def _along(start: Vector, rate: Vector, seconds: float) -> Vector:
    return start[0] + rate[0] * seconds, start[1] + rate[1] * seconds


def _weighed(a: Vector, b: Vector, c: Vector, d: Vector) -> Vector:
    return (a[0] + 2.0 * (b[0] + c[0]) + d[0]) / 6.0, (a[1] + 2.0 * (b[1] + c[1]) + d[1]) / 6.0
