"""A body as the solver sees it."""

from math import copysign, inf
from typing import Final

from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float

# In radians. Below this, three terms of their series give the sine and the cosine to within 1e-7.
SERIES_TURN: Final = 0.2


class SolverBody:
    """The few numbers that impulses work on, kept apart from the rest of a body so that they share a cache line."""

    def __init__(self) -> None:
        self.vx = 0.0
        self.vy = 0.0
        self.spin = 0.0
        self.inverse_mass = 0.0
        self.inverse_inertia = 0.0
        # How far it has moved and turned in the substeps so far.
        self.dx = 0.0
        self.dy = 0.0
        self.turn = 0.0
        # How far turning by a radian can move its surface.
        self.lever = 0.0
        # Whether it has few enough contacts that the end of one may set it free.
        self.loose = False
        # Set by a solve if its contacts have to be watched until the next.
        self.restless = False
        # Its velocity before the latest substep.
        self._last_vx = 0.0
        self._last_vy = 0.0
        self._last_spin = 0.0
        # Its acceleration if nothing held it.
        self.ax = 0.0
        self.ay = 0.0
        self.alpha = 0.0
        # For joints: its pose before the first substep, and its present heading.
        self.x = 0.0
        self.y = 0.0
        self.angle = 0.0
        self.cos = 1.0
        self.sin = 0.0
        self._faced_angle = 0.0
        self._faced_turn = 0.0
        self._first_cos = 1.0
        self._first_sin = 0.0
        # The fastest that its joints can follow it turning.
        self.top_spin = inf
        # Where its three unknowns begin in the Newton solver.
        self.place: i64 = 0

    def accelerate(self, seconds: float) -> None:
        self._last_vx, self._last_vy, self._last_spin = self.vx, self.vy, self.spin
        self.vx += self.ax * seconds
        self.vy += self.ay * seconds
        self.spin += self.alpha * seconds

    def carry_on(self) -> None:
        """Accelerate, and take again the impulses of the last substep: together, they are all that changed it then."""
        vx, vy, spin = self.vx, self.vy, self.spin
        self.vx += vx - self._last_vx
        self.vy += vy - self._last_vy
        self.spin += spin - self._last_spin
        self._last_vx, self._last_vy, self._last_spin = vx, vy, spin

    def speed(self) -> float:
        """A bound on how fast its surface moves."""
        return abs(self.vx) + abs(self.vy) + abs(self.spin) * self.lever

    def repeat_spin(self, more: float) -> None:
        """Have `carry_on` add this much more spin than the last substep did."""
        self._last_spin -= more

    def move(self, seconds: float) -> None:
        if abs(self.spin) > self.top_spin:
            self.repeat_spin(self.spin - copysign(self.top_spin, self.spin))
            self.spin = copysign(self.top_spin, self.spin)
        self.dx += self.vx * seconds
        self.dy += self.vy * seconds
        self.turn += self.spin * seconds

    def face(self) -> None:
        """Bring `cos` and `sin` up to date, by turning those of the first pose."""
        if self.angle != self._faced_angle:
            sin, self._first_cos = sincos_of_float(self.angle)
            self._faced_angle, self._first_sin, self._faced_turn = self.angle, sin + 0.0, inf
        turn = self.turn
        if turn == self._faced_turn:
            return
        self._faced_turn = turn
        if abs(turn) < SERIES_TURN:
            z = turn * turn
            sin, cos = turn - turn * z * (1.0 / 6.0 - z * (1.0 / 120.0)), 1.0 - z * (0.5 - z * (1.0 / 24.0))
        else:
            sin, cos = sincos_of_float(turn)
        self.cos = self._first_cos * cos - self._first_sin * sin
        self.sin = self._first_sin * cos + self._first_cos * sin + 0.0
