"""The solver of an island whose velocities are written on each tick, as those of a crowd are.

Each tick's writes undo the last solve, so all the impulses that keep the bodies apart have to be found again. They are
likely to be those of the last tick, which each contact keeps as its brace. A few sweeps a tick then add up to an exact
solution, however deep the crowd is.
"""

from typing import Final

from physics.solver.budget import Budget
from physics.solver.convergence import CLOSE, Convergence, sweep
from physics.solver.impact_solver import add_to_joint_forces
from physics.solver.island import Island
from physics.solver.position_correction import PositionCorrection
from physics.tolerances import Tolerances

# The sweeps before the impulses are scaled. A weightless island takes more, up to the second number, while one still
# changes a speed by enough to cross this share of the skin in a tick.
FEWEST_SWEEPS: Final = 3
MOST_SWEEPS: Final = 8
SETTLED: Final = 0.25
# Successive over-relaxation: a correction overshoots by this factor, which about doubles what a sweep achieves.
STRIDE: Final = 1.35
# The share of its push that a contact keeps in a sweep. It bounds the pushes of a crowd that has no room.
KEEP: Final = 0.999
# The share of an overlap that a tick undoes. More would set a deep crowd ringing, so only the part of an overlap beyond
# `SHALLOW` times its leeway gets the second share as well.
PULL: Final = 0.1
DEEP_PULL: Final = 0.35
SHALLOW: Final = 0.7


class SteeringSolver:
    """Both methods take an island that has just been loaded."""

    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        self._convergence: Final = convergence
        self._positions: Final = PositionCorrection(convergence, budget, tolerances)
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def solve_writes(self, island: Island) -> None:
        """Change the bodies' own velocities so that no contact or joint closes. Substeps then take the tick."""
        rate = self._tolerances.tick_rate
        island.begin_rigid_joints()
        for contact in island.contacts:
            contact.aim_at_rest(rate)
            contact.start_from_brace()
        for _ in range(FEWEST_SWEEPS):
            sweep(island, rate)
        _take_back_excess(island)
        self._convergence.run(island, rate, CLOSE, self._budget.for_tick())
        for contact in island.contacts:
            contact.keep_brace()
        for link in island.links:
            link.force = 0.0
        add_to_joint_forces(island, rate)
        for state in island.bodies:
            state.adopt_velocity()

    def tick(self, island: Island) -> None:
        """Solve the writes and take the tick in one step, for a weightless island, whose springs would bear nothing."""
        tick, rate, fastest = self._tolerances.tick, self._tolerances.tick_rate, self._tolerances.push_speed
        island.begin_rigid_joints()
        for state in island.bodies:
            state.solver_body.accelerate(tick)
            state.adopt_velocity()
        for contact in island.contacts:
            contact.aim_at_rest(rate)
            # Bodies that were placed in each other are left to the position correction, which cannot fling them.
            if not contact.embedded:
                contact.target1 += min(_depth_to_undo(-contact.gap1, contact.leeway) * rate, fastest)
                contact.target2 += min(_depth_to_undo(-contact.gap2, contact.leeway) * rate, fastest)
            contact.start_from_brace()
        for done in range(1, MOST_SWEEPS + 1):
            if _press(island) * tick < SETTLED * self._tolerances.skin and done >= FEWEST_SWEEPS:
                break
        _take_back_excess(island)
        _press(island)
        self._convergence.run(island, rate, CLOSE, self._budget.for_tick())
        island.move(tick)
        self._positions.correct(island, _relax(island, rate), False)


def _depth_to_undo(depth: float, leeway: float) -> float:
    return PULL * max(depth, 0.0) + DEEP_PULL * max(depth - SHALLOW * leeway, 0.0)


def _press(island: Island) -> float:
    """Sweep once, and return the greatest change in a speed."""
    change = 0.0
    for contact in island.contacts:
        change = max(change, contact.press(KEEP, STRIDE))
    return change


def _take_back_excess(island: Island) -> None:
    """Scale the impulses down if they do too much as a whole, as the last tick's do once a crowd stops pressing.

    Sweeps mend what is wrong between neighbours, and would need hundreds of ticks for this. It is a line search: for
    the change d that the impulses make to the velocities, the best factor is 1 + shortfall / d.Md.
    """
    shortfall = square = 0.0
    for contact in island.contacts:
        shortfall += contact.shortfall()
    if shortfall >= 0.0:
        return
    for state in island.bodies:
        body = state.solver_body
        dx, dy, turn = body.vx - state.ux, body.vy - state.uy, body.spin - state.omega
        square += state.mass * (dx * dx + dy * dy) + state.moment_of_inertia() * turn * turn
    island.scale_impulses(1.0 + shortfall / square if square > -shortfall else 0.0)


def _relax(island: Island, per_second: float) -> float:
    """After the move: keep the braces, take back the speed that undid overlaps, and return the least gap."""
    deepest = 0.0
    for contact in island.contacts:
        contact.forget()
        contact.keep_brace()
        contact.follow(per_second)
        contact.correct()
        contact.crushed = False
        deepest = min(deepest, contact.finish_step())
    for state in island.bodies:
        state.adopt_velocity()
        state.wx = state.wy = state.alpha = 0.0
    return deepest
