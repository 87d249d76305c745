"""Finds the impulses that meet a set of equations all at once, where correcting them in turn would take long."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.solver.skyline import Skyline
from physics.solver.trial import Trial

# How much stiffer the equations are made than the heaviest body, and at most than their own bodies.
STIFFNESS: Final = 1e7
MOST_STIFFNESS: Final = 1e11


class Equation:
    """Asks that n.(v_a - v_b) + arm_a spin_a - arm_b spin_b fall by `excess`. The answer is `impulse`."""

    def __init__(self) -> None:
        # Where each body's three unknowns begin, or a negative number for an immovable body.
        self.a: i64 = 0
        self.b: i64 = 0
        self.nx = 0.0
        self.ny = 0.0
        self.arm_a = 0.0
        self.arm_b = 0.0
        self.weight = 0.0
        self.excess = 0.0
        self.impulse = 0.0


class Leap:
    """With J the equations and W their weights, it solves (M + J^T W J) dv = -J^T W excess for the velocities.

    The impulses are then -W (excess + J dv). The system has three unknowns a body, and is positive definite however
    many equations repeat or contradict each other.
    """

    def __init__(self) -> None:
        # The greatest excess, and the greatest change in a body's velocity that the impulses make.
        self.worst = 0.0
        self.fastest = 0.0
        self._equations: Final[list[Equation]] = []
        self._count: i64 = 0
        self._answered: i64 = 0
        self._stiffness = 0.0
        self._system: Final = Skyline()

    def begin(self, trials: list[Trial]) -> None:
        least, most = inf, 0.0
        place: i64 = 0
        for trial in trials:
            trial.place = place
            place += 3
            least, most = min(least, trial.inverse_mass), max(most, trial.inverse_mass)
        self._stiffness = min(STIFFNESS * most / least, MOST_STIFFNESS)
        self._count = self._answered = 0
        self.worst = 0.0
        self._system.reset(place)

    def ask(
        self, a: Trial, b: Trial, nx: float, ny: float, arm_a: float, arm_b: float, mass: float, excess: float
    ) -> None:
        if self._count == len(self._equations):
            self._equations.append(Equation())
        equation = self._equations[self._count]
        self._count += 1
        equation.a = a.place if a.inverse_mass > 0.0 else -1
        equation.b = b.place if b.inverse_mass > 0.0 else -1
        equation.nx, equation.ny = nx, ny
        equation.arm_a = arm_a if a.inverse_inertia > 0.0 else 0.0
        equation.arm_b = arm_b if b.inverse_inertia > 0.0 else 0.0
        equation.weight, equation.excess = mass * self._stiffness, excess
        self.worst = max(self.worst, abs(excess))
        if equation.a >= 0 and equation.b >= 0:
            later, earlier = max(equation.a, equation.b), min(equation.a, equation.b)
            for row in range(later, later + 3):
                self._system.firsts[row] = min(self._system.firsts[row], earlier)

    def solve(self, trials: list[Trial]) -> bool:
        system = self._system
        for trial in trials:
            for row in range(trial.place, trial.place + 3):
                system.firsts[row] = min(system.firsts[row], trial.place)
        system.lay_out()
        for trial in trials:
            at, mass = trial.place, 1.0 / trial.inverse_mass
            system.entries[system.origins[at] + at] = system.entries[system.origins[at + 1] + at + 1] = mass
            inertia = 1.0 / trial.inverse_inertia if trial.inverse_inertia > 0.0 else 1.0
            system.entries[system.origins[at + 2] + at + 2] = inertia
        for i in range(self._count):
            self._enter(self._equations[i])
        if not system.solve():
            return False

        self.fastest = 0.0
        for trial in trials:
            self.fastest = max(self.fastest, abs(system.values[trial.place]) + abs(system.values[trial.place + 1]))
        for i in range(self._count):
            one = self._equations[i]
            change = self._speed(one.a, one.nx, one.ny, one.arm_a) - self._speed(one.b, one.nx, one.ny, one.arm_b)
            one.impulse = -one.weight * (one.excess + change)
        return True

    def answer(self) -> float:
        """The next equation's impulse, in the order that they were asked."""
        self._answered += 1
        return self._equations[self._answered - 1].impulse

    def _enter(self, one: Equation) -> None:
        self._enter_own(one, one.a, one.arm_a, -one.excess)
        self._enter_own(one, one.b, one.arm_b, one.excess)
        if one.a >= 0 and one.b >= 0:
            row, column = max(one.a, one.b), min(one.a, one.b)
            row_arm, column_arm = (one.arm_a, one.arm_b) if row == one.a else (one.arm_b, one.arm_a)
            x, y, z = -one.weight * one.nx, -one.weight * one.ny, -one.weight * column_arm
            self._system.add(row, column, x * one.nx, y * one.nx, z * one.nx)
            self._system.add(row + 1, column, x * one.ny, y * one.ny, z * one.ny)
            self._system.add(row + 2, column, x * row_arm, y * row_arm, z * row_arm)

    def _enter_own(self, one: Equation, at: i64, arm: float, wanted: float) -> None:
        """Add the lower triangle of one body's block, and its share of the right-hand side."""
        if at < 0:
            return
        system = self._system
        x, y, z = one.weight * one.nx, one.weight * one.ny, one.weight * arm
        system.entries[system.origins[at] + at] += x * one.nx
        system.entries[system.origins[at + 1] + at] += x * one.ny
        system.entries[system.origins[at + 1] + at + 1] += y * one.ny
        system.add(at + 2, at, x * arm, y * arm, z * arm)
        system.values[at] += x * wanted
        system.values[at + 1] += y * wanted
        system.values[at + 2] += z * wanted

    def _speed(self, at: i64, nx: float, ny: float, arm: float) -> float:
        if at < 0:
            return 0.0
        return self._system.values[at] * nx + self._system.values[at + 1] * ny + self._system.values[at + 2] * arm
