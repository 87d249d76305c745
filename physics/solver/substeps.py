"""The solver of lasting contact and joints, which takes any island through one tick.

A substep adds the forces and the impulses of the substep before, sweeps over the constraints, moves the bodies, and
sweeps again. So the cost is fixed for each constraint. This is the soft step of Catto's Solver2D: in the first sweep
constraints are stiff, damped springs, and the second, which is rigid, takes back the speed that they added.

Where a sweep leaves contacts unsatisfied, the budget pays for as much of an exact solution as it can. Contacts that are
solved exactly need no springs, and so rest on their surfaces.
"""

from math import sqrt
from typing import Final

from mypy_extensions import i64

from physics.solver.budget import Budget
from physics.solver.convergence import CLOSE, LEVERAGE, Convergence, is_affordable
from physics.solver.island import Island
from physics.solver.position_correction import PositionCorrection, is_displaced
from physics.solver.row import SPRING
from physics.tolerances import Tolerances

FEWEST_SUBSTEPS: Final = 4
MOST_SUBSTEPS: Final = 64
# Substeps that only improve the result are taken while their number times that of the constraints stays below this.
# A joint that has more to solve than a point counts as two.
MOST_SUBSTEP_WORK: Final = 5_000.0
# In metres a second squared. With n substeps, a body bears n^2 times the weight that it would have under this gravity.
BEARABLE: Final = 80.0
# The share of its impulse that a contact's spring loses in a substep. It is what damps a deep pile.
LEAK: Final = 0.046
# In radians: how far a joint should swing in a substep.
MOST_SWING: Final = 0.02


class SubstepSolver:
    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        # About the latest tick: whether its result is exact, and how many substeps it took.
        self.converged = False
        self.substeps: i64 = 0
        self._convergence: Final = convergence
        self._positions: Final = PositionCorrection(convergence, budget, tolerances)
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def tick(self, island: Island) -> None:
        """Take an island that has just been loaded. Set its accelerations, and find its segments."""
        tolerances = self._tolerances
        self.substeps = substeps = _substeps(island, tolerances)
        step = tolerances.tick / float(substeps)
        per_second = 1.0 / step
        displaced = self._start(island, step)
        exact = True
        # A body or two converge within a sweep, and so start rigid whatever the budget.
        self.converged = self._can_refine(island) or island.size() < 3
        for substep in range(substeps):
            if substep > 0:
                _warm_start(island, step)
            self._push(island, per_second, not (self.converged or island.embedded))
            _move(island, step)
            self._relax(island, per_second)
            exact = exact and self.converged

        for state in island.bodies:
            state.adopt_acceleration(tolerances)
        if exact:
            _take_trapezoid(island, step)
        deepest = self._remember(island, per_second)
        self._positions.correct(island, deepest, displaced, self.converged)

    def _start(self, island: Island, step: float) -> bool:
        """Begin the first substep from the last tick's forces. Say whether the joints have been left open."""
        tolerances, per_second = self._tolerances, 1.0 / step
        # Half a tick ahead keeps a rocking body's energy. More takes some, which lets a heap come to rest.
        ahead = tolerances.tick * (1.0 if island.loops() > 0 else 0.5)
        for contact in island.rocking:
            contact.anticipate(ahead, contact.piece_a.radius, contact.piece_b.radius, contact.leeway)
        for body in island.solver_bodies:
            body.accelerate(step)
        for contact in island.contacts:
            contact.aim_at_rest(per_second)
            contact.start(step)
            contact.apply(contact.push1, contact.push2, contact.rub)
            contact.total_push = contact.total_rub = 0.0
            contact.crushed = False
        island.begin_joints(step)
        _apply_joints(island)
        displaced = is_displaced(island, tolerances)
        if displaced:
            for point in island.points:
                point.most_bias = 0.0
            for row in island.rows:
                if row.kind != SPRING:
                    row.fastest = 0.0
        return displaced

    def _push(self, island: Island, per_second: float, soft: bool) -> None:
        """The sweep that decides how the bodies move."""
        for point in island.points:
            point.correct(True)
        for row in island.rows:
            row.correct(per_second, True)
        if soft and not self._can_refine(island):
            # At rest the pull makes up for the leak, so the stiffness is mass * pull / (LEAK * step). With more
            # substeps, some of the stiffness that they allow is given up for damping.
            pull = LEAK * per_second * sqrt(float(FEWEST_SUBSTEPS) / float(self.substeps))
            keep, fastest = 1.0 / (1.0 + LEAK), self._tolerances.push_speed
            for contact in island.contacts:
                contact.spring(keep, pull, fastest)
            return
        change = 0.0
        for contact in island.contacts:
            change = max(change, contact.correct())
        self._refine(island, change, per_second)

    def _relax(self, island: Island, per_second: float) -> None:
        """The sweep that decides the velocities."""
        for point in island.points:
            point.correct(False)
            point.tally()
        for row in island.rows:
            if row.kind != SPRING:
                row.correct(per_second, False)
            row.total += row.impulse
        change = 0.0
        for contact in island.contacts:
            contact.follow(per_second)
            change = max(change, contact.correct())
            contact.tally(1.0)
        if change > 0.0 and self._can_refine(island):
            for contact in island.contacts:
                contact.tally(-1.0)
            self._refine(island, change, per_second)
            for contact in island.contacts:
                contact.tally(1.0)
        else:
            self._refine(island, change, per_second)

    def _can_refine(self, island: Island) -> bool:
        # Joints give by design, so with them there is no exact solution to go on to.
        return not island.links and is_affordable(island, self._budget.for_substep())

    def _refine(self, island: Island, change: float, per_second: float) -> None:
        most_work = self._budget.for_substep()
        self.converged = not island.links and self._convergence.refine(island, change, per_second, CLOSE, most_work)

    def _remember(self, island: Island, per_second: float) -> float:
        """Keep the forces for the next tick, note the restless contacts, and return the least gap that is left."""
        for link in island.links:
            link.remember(per_second)
            link.force = link.mean_force(self._tolerances.tick_rate)
        deepest = 0.0
        for contact in island.contacts:
            contact.remember(per_second)
            deepest = min(deepest, min(contact.now1, contact.now2))
            if contact.is_restless():
                contact.body_a.restless = contact.body_b.restless = True
        if not self.converged and _is_jammed(island, self._tolerances.tick):
            for contact in island.contacts:
                contact.forget()
            for link in island.links:
                link.remember(0.0)
        return deepest


def _warm_start(island: Island, step: float) -> None:
    """Accelerate the bodies, and give them the impulses that held them in the substep before."""
    if not island.links:
        # A contact's equations stay the same throughout, whereas a joint's turn with it.
        for body in island.solver_bodies:
            body.carry_on()
        return
    for body in island.solver_bodies:
        body.accelerate(step)
    _apply_joints(island)
    for contact in island.contacts:
        contact.apply(contact.push1, contact.push2, contact.rub)


def _apply_joints(island: Island) -> None:
    for point in island.points:
        point.apply(point.impulse_x, point.impulse_y)
    for row in island.rows:
        if row.impulse != 0.0:
            row.apply(row.impulse)


def _move(island: Island, step: float) -> None:
    for body in island.solver_bodies:
        body.move(step)
    for state in island.bounds:
        state.solver_body.move(step)
    island.aim_joints()


def _take_trapezoid(island: Island, step: float) -> None:
    """Have each substep count with the mean of its two velocities, which is exact for a constant acceleration."""
    for state in island.bodies:
        body = state.solver_body
        body.dx -= 0.5 * step * (body.vx - state.ux)
        body.dy -= 0.5 * step * (body.vy - state.uy)
        body.turn -= 0.5 * step * (body.spin - state.omega)
    for contact in island.contacts:
        contact.follow(0.0)


def _is_jammed(island: Island, tick: float) -> bool:
    """Whether a kinematic body asks for the impossible, so that the impulses against it would grow without end."""
    if all(state.is_still() for state in island.bounds):
        return False
    speed = 0.0
    for state in island.bodies:
        own = abs(state.ux) + abs(state.uy) + abs(state.omega) * state.radius
        speed = max(speed, own + (abs(state.free_ax) + abs(state.free_ay)) * tick)
    most = LEVERAGE * island.mass * speed / tick
    for i in range(island.first_immovable, len(island.contacts)):
        contact = island.contacts[i]
        if contact.load1 + contact.load2 > most or (contact.distance < -contact.leeway and contact.is_pressed()):
            return True
    return False


def _substeps(island: Island, tolerances: Tolerances) -> i64:
    """How many substeps to take. More of them make stiffer springs.

    The lightest body can always bear the heaviest. Where it costs little, the lightest can bear all the others, and
    the joints can follow their swings.
    """
    needed = max(sqrt(island.most_weight / island.least_mass / (BEARABLE * tolerances.unit)), float(FEWEST_SUBSTEPS))
    affordable = MOST_SUBSTEP_WORK / float(island.size() + island.links_with_rows)
    if affordable >= needed + 1.0:
        # A slender stack needs more than a squat one, or it would buckle.
        stacked = float(min(len(island.contacts), len(island.bodies)))
        height = stacked / sqrt(float(1 + island.loops()))
        wanted = sqrt(island.mass / island.least_mass * max(0.5 * height, 1.0)) + min(stacked, 4.0)
        for link in island.links:
            wanted = max(wanted, link.swing_rate() * tolerances.tick / MOST_SWING + 1.0)
        needed = max(needed, min(wanted, affordable))
    return i64(needed) if needed < float(MOST_SUBSTEPS) else MOST_SUBSTEPS
