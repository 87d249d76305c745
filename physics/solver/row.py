"""One equation of a joint."""

from __future__ import annotations

from math import inf, tau
from typing import Final

from mypy_extensions import i64

from physics.solver.solver_body import SolverBody

OFF: Final = 0
RIGID: Final = 1  # Holds the error at zero.
LIMIT: Final = 2  # Keeps the error from going below zero.
SPRING: Final = 3  # Pulls the error toward zero.
MOTOR: Final = 4  # Drives the error at `speed`.

# A rigid row is a stiff spring: this many cycles a substep, at this damping ratio.
RIGID_CYCLES: Final = 0.25
RIGID_DAMPING: Final = 2.0
# A spring that turns through less than this angle of its cycle in a substep is stable without any extra damping.
GENTLE: Final = 0.15
# A rigid row's spring starts a tick with at most this many times its load.
LOAD_MARGIN: Final = 1.05


def softness(frequency: float, damping_ratio: float, step: float) -> tuple[float, float]:
    """A damped spring's `keep` and `pull`, for substeps of this length."""
    # With w the angular frequency, h the substep and z the damping ratio, implicit Euler gives
    #   impulse = (c (impulse - mass rate) - mass h w^2 error) / (1 + c), where c = hw (2z + hw).
    # The second term of c is damping that only keeps a stiff spring stable.
    angle = tau * frequency * step
    c = angle * (2.0 * damping_ratio + (angle if angle > GENTLE else 0.0))
    return c / (1.0 + c), angle * angle / step / (1.0 + c)


def rigid_softness(step: float) -> tuple[float, float]:
    keep, pull = softness(RIGID_CYCLES, RIGID_DAMPING, 1.0)
    return keep, pull / step


class Row:
    """Its error changes at the rate n.(v_a - v_b) + arm_a spin_a - arm_b spin_b, and its impulse acts the same way."""

    def __init__(self, a: SolverBody, b: SolverBody, kind: i64) -> None:
        self.a: Final = a
        self.b: Final = b
        self.kind = kind
        # Whether its error is an angle, rather than a length.
        self.turns = False
        self.nx = 0.0
        self.ny = 0.0
        self.arm_a = 0.0
        self.arm_b = 0.0
        self.error = 0.0
        self.mass = 0.0
        self.impulse = 0.0
        self.least = 0.0
        self.most = 0.0
        # A soft row keeps this share of its impulse, and its error adds `pull` times itself to the rate.
        self.keep = 1.0
        self.pull = 0.0
        # The most speed that its error may add in a substep, beyond what bears its load.
        self.fastest = 0.0
        # The part of its error that its spring leaves for later ticks.
        self.slack = 0.0
        self.speed = 0.0
        # How far a motor has to go to the limit that it drives toward.
        self.room = inf
        # The sum of its impulses over the substeps so far, and its force in the last one, for the next tick.
        self.total = 0.0
        self.load = 0.0

    def aim(self, nx: float, ny: float, arm_a: float, arm_b: float, error: float) -> None:
        self.nx, self.ny, self.arm_a, self.arm_b, self.error = nx, ny, arm_a, arm_b, error
        inverse_mass = self.coupling(self)
        self.mass = 1.0 / inverse_mass if inverse_mass > 0.0 else 0.0

    def aim_like(self, other: Row, sign: float, error: float) -> None:
        """Act along another row, or with a `sign` of -1 against it."""
        self.nx, self.ny, self.error, self.mass = sign * other.nx, sign * other.ny, error, other.mass
        self.arm_a, self.arm_b = sign * other.arm_a, sign * other.arm_b

    def coupling(self, other: Row) -> float:
        """The rate that a unit impulse on the other row gives this one."""
        linear = (self.a.inverse_mass + self.b.inverse_mass) * (self.nx * other.nx + self.ny * other.ny)
        turning = self.a.inverse_inertia * self.arm_a * other.arm_a + self.b.inverse_inertia * self.arm_b * other.arm_b
        return linear + turning

    def decouple(self, rigid: Row) -> None:
        """Subtract as much of a rigid row as makes the two independent, so that one pass solves both."""
        share, before = self.coupling(rigid) * rigid.mass, self.mass
        nx, ny = self.nx - share * rigid.nx, self.ny - share * rigid.ny
        arm_a, arm_b = self.arm_a - share * rigid.arm_a, self.arm_b - share * rigid.arm_b
        self.aim(nx, ny, arm_a, arm_b, self.error - share * rigid.error)
        if self.mass > 1e12 * before:
            # Nothing but rounding is left of it.
            self.mass = 0.0

    def stiffen(self, most: float, step: float) -> None:
        """Prepare a rigid row or a limit, whose impulse may not exceed `most`."""
        self.keep, self.pull = rigid_softness(step)
        self.least, self.most = 0.0 if self.kind == LIMIT else -most, most

    def soften(self, frequency: float, damping_ratio: float, most: float, step: float) -> None:
        self.keep, self.pull = softness(frequency, damping_ratio, step)
        self.least, self.most = -most, most

    def excuse(self, spare: float) -> None:
        """Set the slack, so that the spring starts with little more than its load, and the speed `spare`.

        A spring that more substeps have made stiffer would otherwise turn its old stretch into a kick.
        """
        wanted = abs(self.mass * self.pull * self.error)
        allowed = LOAD_MARGIN * (1.0 - self.keep) * abs(self.impulse) + self.mass * spare
        stretched = self.kind == RIGID or (self.kind == LIMIT and self.error < 0.0)
        self.slack = self.error * (1.0 - allowed / wanted) if stretched and wanted > allowed else 0.0

    def drive(self, speed: float, strength: float, step: float) -> None:
        self.kind = MOTOR if strength > 0.0 else OFF
        self.speed, self.room = speed, inf
        self.most = strength * step if strength < inf else inf
        self.least = -self.most

    def rate(self) -> float:
        linear = (self.a.vx - self.b.vx) * self.nx + (self.a.vy - self.b.vy) * self.ny
        return linear + self.a.spin * self.arm_a - self.b.spin * self.arm_b

    def excess(self, per_second: float) -> float:
        """By how much the rate of a rigid row or a limit is above the least that it allows."""
        return self.rate() + (self.error * per_second if self.kind == LIMIT and self.error > 0.0 else 0.0)

    def apply(self, impulse: float) -> None:
        x, y = impulse * self.nx, impulse * self.ny
        a_vx, a_vy = self.a.vx + x * self.a.inverse_mass, self.a.vy + y * self.a.inverse_mass
        b_vx, b_vy = self.b.vx - x * self.b.inverse_mass, self.b.vy - y * self.b.inverse_mass
        a_spin = self.a.spin + impulse * self.arm_a * self.a.inverse_inertia
        b_spin = self.b.spin - impulse * self.arm_b * self.b.inverse_inertia
        self.a.vx, self.a.vy, self.a.spin = a_vx, a_vy, a_spin
        self.b.vx, self.b.vy, self.b.spin = b_vx, b_vy, b_spin

    def correct(self, per_second: float, springy: bool) -> None:
        """Move the impulse to what the row asks for. Unless `springy`, it minds the rate and not the error."""
        wanted = self.impulse - self.mass * self.rate()
        if self.kind == MOTOR:
            wanted += self.mass * self._motor_speed(per_second, springy)
        elif self.kind == LIMIT and self.error > 0.0:
            wanted -= self.mass * self.error * per_second
        elif springy:
            bias = (1.0 - self.keep) * self.impulse + self.mass * self.pull * (self.error - self.slack)
            most = self.mass * self.fastest
            wanted = self.impulse + self.keep * (wanted - self.impulse) - max(-most, min(bias, most))
        impulse = max(min(wanted, self.most), self.least)
        if impulse != self.impulse:
            self.apply(impulse - self.impulse)
            self.impulse = impulse

    def _motor_speed(self, per_second: float, springy: bool) -> float:
        """A motor stops at its limit by itself, since that is a spring and would give way to a strong one."""
        speed = abs(self.speed)
        allowed = max(min(self.room * per_second, speed), -speed if springy else 0.0)
        return allowed if self.speed > 0.0 else -allowed
