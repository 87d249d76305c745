"""A pair of bodies that touch or overlap, from their enter to their exit."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import i64

from physics.dynamics.state import State
from physics.geometry.gap import Gap
from physics.geometry.outline import INFINITY
from physics.motion import Motion
from physics.tolerances import Tolerances

GOLDEN_ANGLE: Final = 2.399963229728653


def is_solid(a: State, b: State) -> bool:
    """Whether the pair keeps apart, rather than only giving events."""
    return not (a.trigger or b.trigger) and (a.motion is Motion.DYNAMIC or b.motion is Motion.DYNAMIC)


class Contact:
    """`a` is the body that was added later, and the normal points at it."""

    def __init__(self, a: State, b: State) -> None:
        self.a: Final = a
        self.b: Final = b
        self.trigger = a.trigger or b.trigger
        self.solid = is_solid(a, b)
        # Whether the solver looks after the pair. If not, each time that they run into each other is an impact.
        self.held = False
        self.reported = False
        # The contact ends when the shapes are further apart than this.
        self.reach = 0.0
        # Its places in the two bodies' lists.
        self.index_a: i64 = 0
        self.index_b: i64 = 0
        # The latest measurement.
        self.distance = 0.0
        self.nx = 0.0
        self.ny = 0.0
        # What is left of the depth that the pair began with, as opposed to depth that a load has caused.
        self.overlap = 0.0
        # The normal and tangent impulses of the last tick, which the next one starts from.
        self.load = 0.0
        self.drag = 0.0
        # The mean force on `a` over that tick, which is part of both bodies' accelerations.
        self.force_x = 0.0
        self.force_y = 0.0
        # Strikes since `burst_start`.
        self.burst_start = -INFINITY
        self.burst: i64 = 0

        # The solver's scratch space.
        self.island_mark: i64 = 0
        self.mass = 0.0
        self.grip = 0.0
        self.target = 0.0
        self.normal_impulse = 0.0
        self.tangent_impulse = 0.0

    def other(self, state: State) -> State:
        return self.b if state is self.a else self.a

    def responds(self) -> bool:
        """Whether an impulse between the two would move either."""
        return self.solid and (self.a.inverse_mass > 0.0 or self.b.inverse_mass > 0.0)

    def measure(self, gap: Gap, now: float, tolerances: Tolerances) -> None:
        """Bring the distance and the normal up to date."""
        a, b = self.a, self.b
        # Between two corners the velocity chooses the face. At rest, the acceleration or the last normal does.
        moment, habit = 1e-3 * tolerances.tick, tolerances.still_speed
        vx = a.vx_at(now + moment) - b.vx_at(now + moment) + habit * self.nx
        vy = a.vy_at(now + moment) - b.vy_at(now + moment) + habit * self.ny
        dx, dy = a.x_at(now) - b.x_at(now), a.y_at(now) - b.y_at(now)
        gap.glance(a.outline, b.outline, dx, dy, vx, vy, tolerances.slop)
        self.distance = gap.distance
        self.nx = gap.nx
        self.ny = gap.ny
        if dx == 0.0 and dy == 0.0 and a.outline.round and b.outline.round:
            # Any direction would do. One for each pair spreads a crowd out, where one for all would make a column.
            angle = GOLDEN_ANGLE * float(a.serial + b.serial)
            self.nx = math.cos(angle)
            self.ny = math.sin(angle)

    def hold(self, tolerances: Tolerances) -> None:
        """Hand the pair, which has just been measured, to the solver."""
        if not self.held and self.distance < -tolerances.slop:
            self.overlap = -self.distance
        self.held = True

    def leeway(self) -> float:
        """How far the solver may let the pair sink between ticks before that counts as an impact."""
        return 0.1 * min(self.a.outline.inner_radius, self.b.outline.inner_radius)

    def copy_from(self, other: Contact) -> None:
        """Take over all but the scratch space, for snapshots."""
        self.trigger, self.solid, self.held, self.reported = other.trigger, other.solid, other.held, other.reported
        self.reach, self.index_a, self.index_b = other.reach, other.index_a, other.index_b
        self.distance, self.nx, self.ny = other.distance, other.nx, other.ny
        self.overlap, self.load, self.drag = other.overlap, other.load, other.drag
        self.force_x, self.force_y = other.force_x, other.force_y
        self.burst_start, self.burst = other.burst_start, other.burst
