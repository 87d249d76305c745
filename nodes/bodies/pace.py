"""Bodies whose time runs at another rate than their world's.

A node's *pace* is its seconds to one of its scene's. Its body in the world has the node's velocities times the pace,
and its mass over the pace. So its momentum is the node's, and a blow changes the node's velocity as at full speed.
"""

from typing import TYPE_CHECKING, Any

import physics
from nodes.core.context import GameContext
from physics import ForceLaw

if TYPE_CHECKING:
    from nodes.bodies.body import Body

PACED_SETTINGS = {
    "mass": -1,
    "inertia": -1,
    "damping": 1,
    "angular_damping": 1,
    "surface_speed": 1,
    "force": 1,
    "torque": 1,
    "force_law": 1,
    "gravity_scale": 2,
}
"""The power of the pace by which each setting is multiplied in the world. The mass has to be set before the inertia."""


class PacedBodies:
    """A run's service with the bodies whose pace is not 1, which a snapshot needs."""

    def __init__(self, game: GameContext) -> None:
        self.nodes: dict[Body, None] = {}


class PacedView:
    """A body of the world, with its settings in the time of its node."""

    _body: physics.Body
    _pace: float

    def __init__(self, body: physics.Body, pace: float) -> None:
        vars(self).update(_body=body, _pace=pace)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._body, name)
        if isinstance(value, _PacedLaw):
            return value.law
        return _scaled(value, 1 / self._factor(name)) if name in PACED_SETTINGS else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "mass" and value is None:
            self._body.mass = None
            value = self._body.mass
        if name in PACED_SETTINGS and self._pace != 1:
            value = _PacedLaw(value, self._pace) if callable(value) else _scaled(value, self._factor(name))
        setattr(self._body, name, value)

    def _factor(self, name: str) -> float:
        pace = self._pace
        return {-1: 1 / pace, 1: pace, 2: pace * pace}[PACED_SETTINGS[name]]


class _PacedLaw:
    def __init__(self, law: ForceLaw, pace: float) -> None:
        self.law, self._pace = law, pace

    def __call__(self, position: tuple[float, float], velocity: tuple[float, float], time: float) -> Any:
        return _scaled(self.law(position, _scaled(velocity, 1 / self._pace), time), self._pace)


def _scaled(value: Any, factor: float) -> Any:
    if value is None or isinstance(value, int | float):
        return value and value * factor
    x, y = value
    return x * factor, y * factor
