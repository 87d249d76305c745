"""Finds the impulses that meet many bounded equations at once, where correcting them in turn would take long."""

from math import inf
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.solver.skyline import Skyline
from physics.solver.solver_body import SolverBody

# No equation is made stiffer than this, beside its own bodies, or rounding would swamp the masses.
MOST_STIFFNESS: Final = 1e10
NEWTON_STEPS: Final = 40
LINE_STEPS: Final = 40
# So many steps are taken whole. That is the quickest way to find which equations are at their bounds,
# but it can go round in circles, and a search along the step cannot.
WHOLE_STEPS: Final = 5
# A solve may miss by this share of the worst excess that it began with.
ACCURACY: Final = 1e-3
# The work of a step: that of any, and that for each equation and for each multiplication in factorising the matrix.
FIXED_WORK: Final = 10.0
EQUATION_WORK: Final = 4.0
PRODUCT_WORK: Final = 0.08


class Equation:
    """Asks that n.(v_a - v_b) + arm_a spin_a - arm_b spin_b fall by `excess`, with an impulse within bounds."""

    def __init__(self) -> None:
        # Where each body's three unknowns begin, or a negative number for an immovable body.
        self.a: i64 = 0
        self.b: i64 = 0
        self.nx = 0.0
        self.ny = 0.0
        self.arm_a = 0.0
        self.arm_b = 0.0
        self.mass = 0.0
        self.weight = 0.0
        # The impulse before the solve.
        self.start = 0.0
        self.least = 0.0
        self.most = 0.0
        # The impulse that the velocities so far call for, bounds aside, and how a whole step would change that.
        self.wanted = 0.0
        self.slope = 0.0
        self.free = False

    def bounded(self, impulse: float) -> float:
        return max(self.least, min(impulse, self.most))


class NewtonSolver:
    """Treats each equation as a very stiff damper, with the impulse p(dv) = clamp(start - weight (excess + J dv)).

    The changes of velocity then satisfy M dv = J^T (p(dv) - start). That is the minimum of a convex function, which
    Newton's method finds. Its matrix has three unknowns a body, and is positive definite however many equations
    repeat or contradict each other.
    """

    def __init__(self, precision: float) -> None:
        # The greatest change of speed that one equation asked for, and the greatest that the solve gives a body.
        self.worst = 0.0
        self.fastest = 0.0
        # The work that it may still do. It gives up, and leaves this negative, when a step would take more.
        self.allowance = 0.0
        self._precision: Final = precision
        self._equations: Final[list[Equation]] = []
        self._count: i64 = 0
        self._answered: i64 = 0
        self._stiffness = 0.0
        self._system: Final = Skyline()
        # For each unknown: its mass or inertia, and its change so far.
        self._masses = vec[float]()
        self._changes = vec[float]()

    def begin(self, solver_bodies: list[SolverBody], stiffness: float) -> None:
        """Start on equations that are this many times stiffer than the heaviest of these bodies."""
        if len(self._masses) < 3 * len(solver_bodies):
            self._masses, self._changes = (
                vec[float]([0.0] * (6 * len(solver_bodies))),
                vec[float]([0.0] * (6 * len(solver_bodies))),
            )
        self._system.reset(3 * len(solver_bodies))
        least, most = inf, 0.0
        at: i64 = 0
        for body in solver_bodies:
            body.place = at
            self._masses[at] = self._masses[at + 1] = 1.0 / body.inverse_mass
            self._masses[at + 2] = 1.0 / body.inverse_inertia if body.inverse_inertia > 0.0 else 1.0
            for row in range(at, at + 3):
                self._system.firsts[row], self._changes[row] = at, 0.0
            at += 3
            least, most = min(least, body.inverse_mass), max(most, body.inverse_mass)
        self._stiffness = min(stiffness * most / least, MOST_STIFFNESS)
        self._count = self._answered = 0
        self.worst = 0.0

    def add(self, a: SolverBody, b: SolverBody, nx: float, ny: float, arm_a: float, arm_b: float) -> None:
        """Add an equation, which `ask` then completes."""
        if self._count == len(self._equations):
            self._equations.append(Equation())
        one = self._equations[self._count]
        self._count += 1
        one.a = a.place if a.inverse_mass > 0.0 else -1
        one.b = b.place if b.inverse_mass > 0.0 else -1
        one.nx, one.ny = nx, ny
        one.arm_a = arm_a if a.inverse_inertia > 0.0 else 0.0
        one.arm_b = arm_b if b.inverse_inertia > 0.0 else 0.0
        if one.a >= 0 and one.b >= 0:
            later, earlier = max(one.a, one.b), min(one.a, one.b)
            for row in range(later, later + 3):
                self._system.firsts[row] = min(self._system.firsts[row], earlier)

    def ask(self, mass: float, excess: float, impulse: float, least: float, most: float) -> None:
        one = self._equations[self._count - 1]
        one.mass, one.weight, one.start, one.least, one.most = mass, mass * self._stiffness, impulse, least, most
        one.wanted = impulse - one.weight * excess
        self.worst = max(self.worst, abs(one.bounded(impulse - mass * excess) - impulse) / mass)

    def solve(self) -> bool:
        """Return False if it has found no answer."""
        system, enough = self._system, ACCURACY * self.worst + self._precision
        system.lay_out()
        work = FIXED_WORK + EQUATION_WORK * float(self._count) + PRODUCT_WORK * float(system.products)
        for step in range(NEWTON_STEPS):
            self.allowance -= work
            if self.allowance < 0.0:
                return False
            self._assemble(step == 0)
            if not system.solve():
                return False
            arrived = self._project() <= enough
            share = 1.0 if arrived or step < WHOLE_STEPS else self._best_share()
            self.fastest = 0.0
            for i in range(system.size):
                self._changes[i] += share * system.values[i]
                if i % 3 < 2:
                    self.fastest = max(self.fastest, abs(self._changes[i]))
            for i in range(self._count):
                self._equations[i].wanted += share * self._equations[i].slope
            if arrived:
                return True
        return False

    def answer(self) -> float:
        """What to add to the next equation's impulse, in the order that they were added."""
        one = self._equations[self._answered]
        self._answered += 1
        return one.bounded(one.wanted) - one.start

    def _assemble(self, first: bool) -> None:
        """(M + J^T W J) step = J^T (p - start) - M dv, where W has the weights of the equations within their bounds."""
        system = self._system
        system.clear()
        for i in range(system.size):
            system.entries[system.origins[i] + i] = self._masses[i]
            system.values[i] = -self._masses[i] * self._changes[i]
        for i in range(self._count):
            one = self._equations[i]
            # At first all that may come to act is taken to, or a blow would travel along a row by one body a step.
            margin = one.weight * self.worst if first else one.mass * self._precision
            one.free = one.least - margin <= one.wanted <= one.most + margin
            more = (one.wanted if one.free else one.bounded(one.wanted)) - one.start
            self._enter_own(one, one.a, one.arm_a, more)
            self._enter_own(one, one.b, one.arm_b, -more)
            if one.free and one.a >= 0 and one.b >= 0:
                row, column = max(one.a, one.b), min(one.a, one.b)
                row_arm, column_arm = (one.arm_a, one.arm_b) if row == one.a else (one.arm_b, one.arm_a)
                x, y, z = -one.weight * one.nx, -one.weight * one.ny, -one.weight * column_arm
                system.add(row, column, x * one.nx, y * one.nx, z * one.nx)
                system.add(row + 1, column, x * one.ny, y * one.ny, z * one.ny)
                system.add(row + 2, column, x * row_arm, y * row_arm, z * row_arm)

    def _enter_own(self, one: Equation, at: i64, arm: float, impulse: float) -> None:
        """Add one body's share of the right-hand side, and the lower triangle of its block."""
        if at < 0:
            return
        system = self._system
        system.values[at] += impulse * one.nx
        system.values[at + 1] += impulse * one.ny
        system.values[at + 2] += impulse * arm
        if one.free:
            x, y, z = one.weight * one.nx, one.weight * one.ny, one.weight * arm
            system.entries[system.origins[at] + at] += x * one.nx
            system.entries[system.origins[at + 1] + at] += x * one.ny
            system.entries[system.origins[at + 1] + at + 1] += y * one.ny
            system.add(at + 2, at, x * arm, y * arm, z * arm)

    def _project(self) -> float:
        """Note each equation's slope along the step, and return the speed by which the bounds would make it miss."""
        miss = 0.0
        for i in range(self._count):
            one = self._equations[i]
            speed = self._speed(one.a, one.nx, one.ny, one.arm_a) - self._speed(one.b, one.nx, one.ny, one.arm_b)
            one.slope = -one.weight * speed
            assumed = one.wanted + one.slope if one.free else one.bounded(one.wanted)
            miss = max(miss, abs(one.bounded(one.wanted + one.slope) - assumed) / one.mass)
        return miss

    def _speed(self, at: i64, nx: float, ny: float, arm: float) -> float:
        if at < 0:
            return 0.0
        return self._system.values[at] * nx + self._system.values[at + 1] * ny + self._system.values[at + 2] * arm

    def _best_share(self) -> float:
        """The share of the step at which the function is least: the root of a rising, piecewise straight derivative."""
        at_zero = curvature = 0.0
        for i in range(self._system.size):
            at_zero += self._masses[i] * self._system.values[i] * self._changes[i]
            curvature += self._masses[i] * self._system.values[i] * self._system.values[i]
        low, high, share = 0.0, inf, 1.0
        for _step in range(LINE_STEPS):
            derivative, steepness = at_zero + share * curvature, curvature
            for i in range(self._count):
                one = self._equations[i]
                wanted, speed = one.wanted + share * one.slope, -one.slope / one.weight
                derivative -= speed * (one.bounded(wanted) - one.start)
                if one.least < wanted < one.most:
                    steepness -= speed * one.slope
            if steepness == 0.0 or abs(derivative) <= 1e-9 * steepness * share:
                break
            low, high = (share, high) if derivative < 0.0 else (low, share)
            share -= derivative / steepness
            if not low < share < high:
                share = (low + high) / 2.0 if high < inf else low
        return share
