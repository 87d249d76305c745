"""The equations of one contact: a push at each of up to two points, and one friction impulse for both."""

from typing import Final

from physics.geometry.manifold import Manifold
from physics.solver.solver_body import SolverBody

# The gap of a point that is not there.
FAR: Final = 1e60
# Two points count as one if their equations are this close to being the same.
DEGENERATE: Final = 1e-7
# A first-order estimate of where the points will be holds for turns up to this many radians.
SMALL_TURN: Final = 0.1


class ContactConstraint:
    """Each point asks that the bodies separate there at no less than a target speed, by an impulse that only pushes.

    An arm is r x n, for the lever r from a body's centre to a point: the normal speed there is n.v + arm spin.
    """

    def __init__(self, a: SolverBody, b: SolverBody) -> None:
        # What each sweep reads comes first, so that it takes few cache lines.
        self.body_a: Final = a
        self.body_b: Final = b
        self.two = False
        # From b at a.
        self.nx = 0.0
        self.ny = 0.0
        self.arm_a1 = 0.0
        self.arm_b1 = 0.0
        self.push1 = 0.0
        self.mass1 = 0.0
        self.target1 = 0.0
        self.target2 = 0.0
        # kij is the speed that a unit push at point j gives point i, and mij is the inverse of that matrix.
        self.k11 = 0.0
        # Friction acts along (-ny, nx), up to `grip` times the pushes plus `spare`, to bring the slip to `belt`.
        self.grip = 0.0
        self.rub = 0.0
        self.rub_arm_a = 0.0
        self.rub_arm_b = 0.0
        self.rub_mass = 0.0
        self.spare = 0.0
        self.belt = 0.0
        # The sums of the pushes and of the friction over the tick so far.
        self.total_push = 0.0
        self.total_rub = 0.0
        self.gap1 = FAR
        self.gap2 = FAR
        self.arm_a2 = 0.0
        self.arm_b2 = 0.0
        self.push2 = 0.0
        self.m11 = 0.0
        self.m12 = 0.0
        self.m22 = 0.0
        self.k12 = 0.0
        self.k22 = 0.0
        # The gaps after the substeps so far.
        self.now1 = 0.0
        self.now2 = 0.0
        # The forces of the last solve, which the next one starts from.
        self.load1 = 0.0
        self.load2 = 0.0
        self.drag = 0.0
        # The impulses that met the last tick's writes to the velocities, which the next writes start from.
        self.brace1 = 0.0
        self.brace2 = 0.0
        self.brace_rub = 0.0
        # What `grip` was given as. A solve may move some of it into `spare`.
        self.coefficient = 0.0
        # Whether the normal turns with a, rather than with b.
        self.on_a = False

    def fit(self, found: Manifold, ax: float, ay: float, bx: float, by: float) -> None:
        """Set up the equations for these points, between bodies whose centres are at (ax, ay) and (bx, by)."""
        nx, ny = found.nx, found.ny
        if nx * self.nx + ny * self.ny < 0.9:
            self.forget()
        self.on_a = found.on_a
        self.nx = nx
        self.ny = ny
        second_deeper = found.count == 2 and found.gap2 < found.gap1
        x, y = (found.x2, found.y2) if second_deeper else (found.x1, found.y1)
        self.rub_arm_a = (x - ax) * nx + (y - ay) * ny
        self.rub_arm_b = (x - bx) * nx + (y - by) * ny

        if found.count == 2:
            self.arm_a1 = (found.x1 - ax) * ny - (found.y1 - ay) * nx
            self.arm_b1 = (found.x1 - bx) * ny - (found.y1 - by) * nx
            self.arm_a2 = (found.x2 - ax) * ny - (found.y2 - ay) * nx
            self.arm_b2 = (found.x2 - bx) * ny - (found.y2 - by) * nx
            if self._find_masses(True):
                if second_deeper and not self.two:
                    self.load1, self.load2 = 0.0, self.load1
                self.two, self.gap1, self.gap2 = True, found.gap1, found.gap2
                return

        self.two = False
        self.load1 += self.load2
        self.load2 = self.push2 = self.arm_a2 = self.arm_b2 = 0.0
        self.arm_a1 = (x - ax) * ny - (y - ay) * nx
        self.arm_b1 = (x - bx) * ny - (y - by) * nx
        self._find_masses(False)
        self.gap1 = FAR if found.count == 0 else found.gap2 if second_deeper else found.gap1
        self.gap2 = FAR

    def _find_masses(self, two: bool) -> bool:
        """Work out the effective masses from the arms. Return False if two points are too alike to count as two."""
        linear = self.body_a.inverse_mass + self.body_b.inverse_mass
        turn_a, turn_b = self.body_a.inverse_inertia, self.body_b.inverse_inertia
        self.rub_mass = 1.0 / (
            linear + turn_a * self.rub_arm_a * self.rub_arm_a + turn_b * self.rub_arm_b * self.rub_arm_b
        )
        a1, b1 = turn_a * self.arm_a1, turn_b * self.arm_b1
        self.k11 = k11 = linear + a1 * self.arm_a1 + b1 * self.arm_b1
        self.mass1 = 1.0 / k11
        if not two:
            return True
        self.k12 = k12 = linear + a1 * self.arm_a2 + b1 * self.arm_b2
        self.k22 = k22 = linear + turn_a * self.arm_a2 * self.arm_a2 + turn_b * self.arm_b2 * self.arm_b2
        determinant, least = k11 * k22 - k12 * k12, DEGENERATE * k11 * k22
        inverse = 1.0 / max(determinant, least)
        self.m11, self.m12, self.m22 = k22 * inverse, -k12 * inverse, k11 * inverse
        return determinant > least

    def speed1(self) -> float:
        """How fast the bodies separate at the first point."""
        return self._approach() + self.body_a.spin * self.arm_a1 - self.body_b.spin * self.arm_b1

    def speed2(self) -> float:
        return self._approach() + self.body_a.spin * self.arm_a2 - self.body_b.spin * self.arm_b2

    def slip(self) -> float:
        """How fast the surfaces slide over each other."""
        a, b = self.body_a, self.body_b
        along = (a.vy - b.vy) * self.nx - (a.vx - b.vx) * self.ny
        return along + a.spin * self.rub_arm_a - b.spin * self.rub_arm_b - self.belt

    def _approach(self) -> float:
        return (self.body_a.vx - self.body_b.vx) * self.nx + (self.body_a.vy - self.body_b.vy) * self.ny

    def anticipate(self, seconds: float, radius_a: float, radius_b: float, furthest: float) -> None:
        """Move the normal and the arms to where they will be in so long.

        A force that lags behind the pose would feed a rocking body energy. One side has the face that the normal turns
        with. The other has a corner, or the centre of a rounded one, which slides along it by at most `furthest`.
        """
        a, b, nx, ny = self.body_a, self.body_b, self.nx, self.ny
        swing = max(-SMALL_TURN, min((a.spin if self.on_a else b.spin) * seconds, SMALL_TURN))
        roll = max(-SMALL_TURN, min((a.spin - b.spin) * seconds, SMALL_TURN))
        # How far a's centre moves along the tangent, as seen from b's in the frame of the normal.
        slide = ((a.vy - b.vy) * nx - (a.vx - b.vx) * ny) * seconds - swing * (self.rub_arm_b - self.rub_arm_a)
        slide = max(-furthest, min(slide, furthest))
        first = self.gap1 <= self.gap2
        if self.on_a:
            shift_b = roll * (self.rub_arm_b - radius_b)
            shift_a = shift_b + slide
            self.rub_arm_b -= roll * (self.arm_b1 if first else self.arm_b2)
        else:
            shift_a = -roll * (self.rub_arm_a + radius_a)
            shift_b = shift_a - slide
            self.rub_arm_a += roll * (self.arm_a1 if first else self.arm_a2)
        self.arm_a1 += shift_a
        self.arm_b1 += shift_b
        if self.two:
            self.arm_a2 += shift_a
            self.arm_b2 += shift_b
        along = 1.0 - 0.5 * swing * swing
        self.nx, self.ny = along * nx - swing * ny, along * ny + swing * nx
        self._find_masses(self.two)

    def follow(self, per_second: float) -> None:
        """Find the gaps after the substeps so far, and let each point close by no more than its gap in the next."""
        turn_a, turn_b = self.body_a.turn, self.body_b.turn
        shift = (self.body_a.dx - self.body_b.dx) * self.nx + (self.body_a.dy - self.body_b.dy) * self.ny
        self.now1 = gap = self.gap1 + shift + (turn_a * self.arm_a1 - turn_b * self.arm_b1)
        self.target1 = -max(gap, 0.0) * per_second
        if self.two:
            self.now2 = gap = self.gap2 + shift + (turn_a * self.arm_a2 - turn_b * self.arm_b2)
            self.target2 = -max(gap, 0.0) * per_second

    def aim_at_rest(self, per_second: float) -> None:
        """Let each point close by no more than its gap in one step."""
        self.now1, self.now2 = self.gap1, self.gap2
        self.target1 = -max(self.gap1, 0.0) * per_second
        self.target2 = -max(self.gap2, 0.0) * per_second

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

    def tally(self) -> None:
        """Add the present impulses to the totals."""
        self.total_push += self.push1 + self.push2
        self.total_rub += self.rub

    def remember(self, per_second: float) -> None:
        """Keep the forces of the solve just made, for the next to start from."""
        self.load1, self.load2, self.drag = self.push1 * per_second, self.push2 * per_second, self.rub * per_second

    def forget(self) -> None:
        """Have the next solve start from no force."""
        self.load1 = self.load2 = self.drag = self.total_push = self.total_rub = 0.0
        self.forget_brace()

    def start_from_brace(self) -> None:
        """Give the bodies the impulses that met the last tick's writes."""
        self.push1, self.push2, self.rub = self.brace1, self.brace2 if self.two else 0.0, self.brace_rub
        self.apply(self.push1, self.push2, self.rub)

    def shortfall(self) -> float:
        """The sum of each impulse times the speed by which its equation falls short."""
        first = self.push1 * (self.target1 - self.speed1()) - self.rub * self.slip()
        return first + self.push2 * (self.target2 - self.speed2()) if self.two else first

    def keep_brace(self) -> None:
        """Keep the impulses that have just met a tick's writes, for the next writes to start from."""
        self.brace1, self.brace2, self.brace_rub = self.push1, self.push2, self.rub

    def forget_brace(self) -> None:
        self.brace1 = self.brace2 = self.brace_rub = 0.0

    def apply(self, push1: float, push2: float, rub: float) -> None:
        """Give a these impulses, and b their opposites."""
        x = (push1 + push2) * self.nx - rub * self.ny
        y = (push1 + push2) * self.ny + rub * self.nx
        twist_a = push1 * self.arm_a1 + push2 * self.arm_a2 + rub * self.rub_arm_a
        twist_b = push1 * self.arm_b1 + push2 * self.arm_b2 + rub * self.rub_arm_b
        self.body_a.vx += x * self.body_a.inverse_mass
        self.body_a.vy += y * self.body_a.inverse_mass
        self.body_a.spin += twist_a * self.body_a.inverse_inertia
        self.body_b.vx -= x * self.body_b.inverse_mass
        self.body_b.vy -= y * self.body_b.inverse_mass
        self.body_b.spin -= twist_b * self.body_b.inverse_inertia

    def spring(self, keep: float, pull: float, fastest: float) -> None:
        """Correct the pushes as a spring would: each point asks to part at `pull` times its depth, up to `fastest`."""
        target1 = min(-pull * self.now1, fastest) if self.now1 < 0.0 else self.target1
        target2 = min(-pull * self.now2, fastest) if self.now2 < 0.0 else self.target2
        self._solve(target1, target2, keep, 1.0, False)

    def correct(self) -> float:
        """Move the pushes to what the targets ask for, and then the friction. Return about what speed that changed."""
        return self._solve(self.target1, self.target2, 1.0, 1.0, True)

    def press(self, keep: float, stride: float) -> float:
        """A soft `correct`, in which a single point's push changes by `stride` times what it asks for."""
        return self._solve(self.target1, self.target2, keep, stride, self.grip > 0.0)

    def relax(self) -> None:
        """The last correction of a substep."""
        self._solve(self.target1, self.target2, 1.0, 1.0, True)
        self.tally()

    def _solve(self, target1: float, target2: float, keep: float, stride: float, rubs: bool) -> float:
        """`keep` is 1 for a rigid contact. A soft one keeps only that share of its pushes. `press` has `stride`."""
        nx, ny = self.nx, self.ny
        vx, vy = self.body_a.vx - self.body_b.vx, self.body_a.vy - self.body_b.vy
        spin_a, spin_b = self.body_a.spin, self.body_b.spin
        approach = vx * nx + vy * ny
        excess1 = approach + (spin_a * self.arm_a1 - spin_b * self.arm_b1 - target1)
        if self.two:
            # Find pushes p >= 0 that leave no point short of its target, and none beyond it that pushes: both points
            # push, or the first does, or the second does, or neither.
            excess2 = approach + (spin_a * self.arm_a2 - spin_b * self.arm_b2 - target2)
            push1 = self.push1 - (self.m11 * excess1 + self.m12 * excess2)
            push2 = self.push2 - (self.m12 * excess1 + self.m22 * excess2)
            if push1 < 0.0 or push2 < 0.0:
                # With no pushes the points would have the speeds `free` to spare.
                free1 = excess1 - (self.k11 * self.push1 + self.k12 * self.push2)
                free2 = excess2 - (self.k12 * self.push1 + self.k22 * self.push2)
                push1, push2 = -free1 * self.mass1, 0.0
                if push1 < 0.0 or self.k12 * push1 + free2 < 0.0:
                    push1, push2 = 0.0, max(-free2 / self.k22, 0.0)
            push1 *= keep
            push2 *= keep
            more1, more2 = push1 - self.push1, push2 - self.push2
            self.push1 = push1
            self.push2 = push2
            total, more, change = push1 + push2, more1 + more2, abs(more1) + abs(more2)
            spin_a += (more1 * self.arm_a1 + more2 * self.arm_a2) * self.body_a.inverse_inertia
            spin_b -= (more1 * self.arm_b1 + more2 * self.arm_b2) * self.body_b.inverse_inertia
        else:
            total = keep * max(self.push1 - (stride * self.mass1) * excess1, 0.0)
            more = total - self.push1
            change = abs(more)
            self.push1 = total
            spin_a += more * (self.arm_a1 * self.body_a.inverse_inertia)
            spin_b -= more * (self.arm_b1 * self.body_b.inverse_inertia)

        x, y = more * nx, more * ny

        if rubs:
            # rub = clamp(rub - mass slip, -limit, limit). The pushes have changed the slip only through the spins.
            slip = (vy * nx - vx * ny - self.belt) + (spin_a * self.rub_arm_a - spin_b * self.rub_arm_b)
            limit = self.grip * total + self.spare
            rub = max(min(self.rub - self.rub_mass * slip, limit), -limit)
            more = rub - self.rub
            self.rub = rub
            change += abs(more)
            x -= more * ny
            y += more * nx
            spin_a += more * (self.rub_arm_a * self.body_a.inverse_inertia)
            spin_b -= more * (self.rub_arm_b * self.body_b.inverse_inertia)

        # All is read before anything is written, since the compiler has to assume that the two bodies are one.
        a_vx, a_vy = self.body_a.vx + x * self.body_a.inverse_mass, self.body_a.vy + y * self.body_a.inverse_mass
        b_vx, b_vy = self.body_b.vx - x * self.body_b.inverse_mass, self.body_b.vy - y * self.body_b.inverse_mass
        self.body_a.vx, self.body_a.vy, self.body_a.spin = a_vx, a_vy, spin_a
        self.body_b.vx, self.body_b.vy, self.body_b.spin = b_vx, b_vy, spin_b
        return change * self.k11
