"""A body as the solver sees it."""

from math import cos, sin

from mypy_extensions import i64


class Trial:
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
        self._heading = 0.0
        # Where its three unknowns begin in a leap.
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

    def move(self, seconds: float) -> None:
        self.dx += self.vx * seconds
        self.dy += self.vy * seconds
        self.turn += self.spin * seconds

    def face(self) -> None:
        """Bring `cos` and `sin` up to date."""
        heading = self.angle + self.turn
        if heading != self._heading:
            self._heading = heading
            self.cos = cos(heading)
            self.sin = sin(heading) + 0.0
