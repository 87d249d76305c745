"""The equations of one contact: a push at each of up to two points, and one friction impulse for both."""

from typing import Final

from physics.geometry.manifold import Manifold
from physics.solver.trial import Trial

# The gap of a point that is not there.
FAR: Final = 1e60
# Two points count as one if their equations are this close to being the same.
DEGENERATE: Final = 1e-7


class Constraint:
    """Each point asks that the bodies separate there at no less than a target speed, by an impulse that only pushes.

    An arm is r x n, for the lever r from a body's centre to a point: the normal speed there is n.v + arm spin.
    """

    def __init__(self, a: Trial, b: Trial) -> None:
        self.trial_a: Final = a
        self.trial_b: Final = b
        self.two = False
        # From b at a.
        self.nx = 0.0
        self.ny = 0.0
        self.arm_a1 = 0.0
        self.arm_b1 = 0.0
        self.push1 = 0.0
        self.mass1 = 0.0
        self.gap1 = FAR
        self.target1 = 0.0
        # The gap after the substeps so far, and what is left of the depth that the pair was placed at.
        self.now1 = 0.0
        self.overlap = 0.0
        # Friction acts along (-ny, nx), up to `grip` times the pushes plus `spare`, to bring the slip to `belt`.
        self.rub = 0.0
        self.rub_arm_a = 0.0
        self.rub_arm_b = 0.0
        self.rub_mass = 0.0
        self.grip = 0.0
        self.spare = 0.0
        self.belt = 0.0
        self.arm_a2 = 0.0
        self.arm_b2 = 0.0
        self.push2 = 0.0
        self.mass2 = 0.0
        self.gap2 = FAR
        self.target2 = 0.0
        self.now2 = 0.0
        # kij is the speed that a unit push at point j gives point i.
        self.k11 = 0.0
        self.k12 = 0.0
        self.k22 = 0.0
        self.inverse_determinant = 0.0
        # The forces of the last tick, which the next one starts from.
        self.load1 = 0.0
        self.load2 = 0.0
        self.drag = 0.0
        # What `grip` was given as. A solve may move some of it into `spare`.
        self.coefficient = 0.0
        # How hard the latest solve pressed the bodies together, as an impulse.
        self.pressed = 0.0

    def fit(self, found: Manifold, ax: float, ay: float, bx: float, by: float) -> None:
        """Set up the equations for these points, between bodies whose centres are at (ax, ay) and (bx, by)."""
        nx, ny = found.nx, found.ny
        if nx * self.nx + ny * self.ny < 0.9:
            self.load1 = self.load2 = self.drag = 0.0
        self.nx = nx
        self.ny = ny
        linear = self.trial_a.inverse_mass + self.trial_b.inverse_mass
        turn_a, turn_b = self.trial_a.inverse_inertia, self.trial_b.inverse_inertia
        second_deeper = found.count == 2 and found.gap2 < found.gap1
        x, y = (found.x2, found.y2) if second_deeper else (found.x1, found.y1)
        self.rub_arm_a = (x - ax) * nx + (y - ay) * ny
        self.rub_arm_b = (x - bx) * nx + (y - by) * ny
        self.rub_mass = 1.0 / (
            linear + turn_a * self.rub_arm_a * self.rub_arm_a + turn_b * self.rub_arm_b * self.rub_arm_b
        )

        if found.count == 2:
            a1, b1 = (found.x1 - ax) * ny - (found.y1 - ay) * nx, (found.x1 - bx) * ny - (found.y1 - by) * nx
            a2, b2 = (found.x2 - ax) * ny - (found.y2 - ay) * nx, (found.x2 - bx) * ny - (found.y2 - by) * nx
            k11 = linear + turn_a * a1 * a1 + turn_b * b1 * b1
            k22 = linear + turn_a * a2 * a2 + turn_b * b2 * b2
            k12 = linear + turn_a * a1 * a2 + turn_b * b1 * b2
            determinant = k11 * k22 - k12 * k12
            if determinant > DEGENERATE * k11 * k22:
                if second_deeper and not self.two:
                    self.load1, self.load2 = 0.0, self.load1
                self.two = True
                self.arm_a1, self.arm_b1, self.arm_a2, self.arm_b2 = a1, b1, a2, b2
                self.k11, self.k12, self.k22 = k11, k12, k22
                self.mass1, self.mass2, self.inverse_determinant = 1.0 / k11, 1.0 / k22, 1.0 / determinant
                self.gap1, self.gap2 = found.gap1, found.gap2
                return

        self.two = False
        self.load1 += self.load2
        self.load2 = self.push2 = self.arm_a2 = self.arm_b2 = 0.0
        self.arm_a1 = (x - ax) * ny - (y - ay) * nx
        self.arm_b1 = (x - bx) * ny - (y - by) * nx
        self.k11 = linear + turn_a * self.arm_a1 * self.arm_a1 + turn_b * self.arm_b1 * self.arm_b1
        self.mass1 = 1.0 / self.k11
        self.gap1 = FAR if found.count == 0 else found.gap2 if second_deeper else found.gap1
        self.gap2 = FAR

    def speed1(self) -> float:
        """How fast the bodies separate at the first point."""
        return self._approach() + self.trial_a.spin * self.arm_a1 - self.trial_b.spin * self.arm_b1

    def speed2(self) -> float:
        return self._approach() + self.trial_a.spin * self.arm_a2 - self.trial_b.spin * self.arm_b2

    def slip(self) -> float:
        """How fast the surfaces slide over each other."""
        a, b = self.trial_a, self.trial_b
        along = (a.vy - b.vy) * self.nx - (a.vx - b.vx) * self.ny
        return along + a.spin * self.rub_arm_a - b.spin * self.rub_arm_b - self.belt

    def _approach(self) -> float:
        return (self.trial_a.vx - self.trial_b.vx) * self.nx + (self.trial_a.vy - self.trial_b.vy) * self.ny

    def follow(self) -> None:
        """The gaps after the substeps so far: gap + n.(d_a - d_b) + arm_a turn_a - arm_b turn_b."""
        dx, dy = self.trial_a.dx - self.trial_b.dx, self.trial_a.dy - self.trial_b.dy
        turn_a, turn_b = self.trial_a.turn, self.trial_b.turn
        shift = dx * self.nx + dy * self.ny + self.overlap
        self.now1 = self.gap1 + shift + (turn_a * self.arm_a1 - turn_b * self.arm_b1)
        self.now2 = self.gap2 + shift + (turn_a * self.arm_a2 - turn_b * self.arm_b2)

    def closing(self, slop: float) -> float:
        """The greatest speed at which the points that touch are closing."""
        near = min(self.gap1, self.gap2) + slop
        first = -self.speed1() if self.gap1 < near else -FAR
        return max(first, -self.speed2()) if self.gap2 < near else first

    def aim_at_rebound(self, restitution: float, slop: float) -> None:
        """Newton's law for the points that touch: the speed after is minus the restitution times the speed before."""
        near = min(self.gap1, self.gap2) + slop
        self.target1 = -restitution * self.speed1() if self.gap1 < near else -FAR
        self.target2 = -restitution * self.speed2() if self.gap2 < near else -FAR

    def set_grip(self, coefficient: float) -> None:
        self.grip = self.coefficient = coefficient
        self.spare = 0.0

    def start(self, seconds: float) -> None:
        """Start from the impulses that the last tick's forces give in this time."""
        self.push1 = self.load1 * seconds
        self.push2 = self.load2 * seconds
        self.rub = self.drag * seconds

    def remember(self, per_second: float) -> None:
        self.load1 = self.push1 * per_second
        self.load2 = self.push2 * per_second
        self.drag = self.rub * per_second

    def apply(self, push1: float, push2: float, rub: float) -> None:
        """Give a these impulses, and b their opposites."""
        x = (push1 + push2) * self.nx - rub * self.ny
        y = (push1 + push2) * self.ny + rub * self.nx
        twist_a = push1 * self.arm_a1 + push2 * self.arm_a2 + rub * self.rub_arm_a
        twist_b = push1 * self.arm_b1 + push2 * self.arm_b2 + rub * self.rub_arm_b
        self.trial_a.vx += x * self.trial_a.inverse_mass
        self.trial_a.vy += y * self.trial_a.inverse_mass
        self.trial_a.spin += twist_a * self.trial_a.inverse_inertia
        self.trial_b.vx -= x * self.trial_b.inverse_mass
        self.trial_b.vy -= y * self.trial_b.inverse_mass
        self.trial_b.spin -= twist_b * self.trial_b.inverse_inertia

    def correct(self, keep: float, rubs: bool) -> None:
        """Move the pushes to what the targets ask for, and then, if `rubs`, the friction.

        `keep` is 1 for a rigid contact. A soft one keeps only that share of its pushes.
        """
        nx, ny = self.nx, self.ny
        vx, vy = self.trial_a.vx - self.trial_b.vx, self.trial_a.vy - self.trial_b.vy
        spin_a, spin_b = self.trial_a.spin, self.trial_b.spin
        approach = vx * nx + vy * ny
        excess1 = approach + (spin_a * self.arm_a1 - spin_b * self.arm_b1 - self.target1)
        if self.two:
            # With no pushes the points would have the speeds `free` to spare. Find pushes p >= 0 with K p + free >= 0
            # and one of each pair zero: both points push, or the first does, or the second does, or neither.
            excess2 = approach + (spin_a * self.arm_a2 - spin_b * self.arm_b2 - self.target2)
            free1 = excess1 - (self.k11 * self.push1 + self.k12 * self.push2)
            free2 = excess2 - (self.k12 * self.push1 + self.k22 * self.push2)
            push1 = (self.k12 * free2 - self.k22 * free1) * self.inverse_determinant
            push2 = (self.k12 * free1 - self.k11 * free2) * self.inverse_determinant
            if push1 < 0.0 or push2 < 0.0:
                push1, push2 = -free1 * self.mass1, 0.0
                if push1 < 0.0 or self.k12 * push1 + free2 < 0.0:
                    push1, push2 = 0.0, max(-free2 * self.mass2, 0.0)
            push1 *= keep
            push2 *= keep
            more1, more2 = push1 - self.push1, push2 - self.push2
            self.push1 = push1
            self.push2 = push2
            total, more = push1 + push2, more1 + more2
            spin_a += (more1 * self.arm_a1 + more2 * self.arm_a2) * self.trial_a.inverse_inertia
            spin_b -= (more1 * self.arm_b1 + more2 * self.arm_b2) * self.trial_b.inverse_inertia
        else:
            total = max(keep * (self.push1 - self.mass1 * excess1), 0.0)
            more = total - self.push1
            self.push1 = total
            spin_a += more * (self.arm_a1 * self.trial_a.inverse_inertia)
            spin_b -= more * (self.arm_b1 * self.trial_b.inverse_inertia)
        x, y = more * nx, more * ny

        if rubs:
            # rub = clamp(rub - mass slip, -limit, limit). The pushes have changed the slip only through the spins.
            slip = (vy * nx - vx * ny - self.belt) + (spin_a * self.rub_arm_a - spin_b * self.rub_arm_b)
            limit = self.grip * total + self.spare
            rub = max(min(self.rub - self.rub_mass * slip, limit), -limit)
            more = rub - self.rub
            self.rub = rub
            x -= more * ny
            y += more * nx
            spin_a += more * (self.rub_arm_a * self.trial_a.inverse_inertia)
            spin_b -= more * (self.rub_arm_b * self.trial_b.inverse_inertia)

        self.trial_a.spin = spin_a
        self.trial_b.spin = spin_b
        self.trial_a.vx += x * self.trial_a.inverse_mass
        self.trial_a.vy += y * self.trial_a.inverse_mass
        self.trial_b.vx -= x * self.trial_b.inverse_mass
        self.trial_b.vy -= y * self.trial_b.inverse_mass
