"""The solver of lasting contact and joints, which takes any island through one tick.

A substep adds the forces and the impulses of the substep before, sweeps over the constraints, moves the bodies, and
sweeps again. So the cost is fixed for each constraint. This is the soft step of Catto's Solver2D: in the first sweep
constraints are stiff, damped springs, and the second, which is rigid, takes back the speed that they added.

While the budget allows, an island without joints takes one step whose sweeps go on until they have converged. It then
needs no springs, and so rests on its surfaces.
"""

from math import inf, sqrt
from typing import Final

from mypy_extensions import i64

from physics.solver.budget import FREE_EXACT_WORK, Budget
from physics.solver.convergence import CLOSE, LEVERAGE, Convergence, exact_work, is_affordable
from physics.solver.island import Island
from physics.solver.joint_closing import JointClosing
from physics.solver.position_correction import PositionCorrection
from physics.solver.substep_count import FEWEST_SUBSTEPS, substep_count
from physics.tolerances import Tolerances

# The share of its impulse that a contact's spring loses in a substep. It is what damps a deep pile.
LEAK: Final = 0.046
# An island that could not be solved exactly keeps to its springs for this many seconds, and until the budget is full.
# It sags on them, and would bob if it went back and forth.
SOFT_SECONDS: Final = 2.0
# A few bodies that nothing has struck for this many seconds are solved exactly whatever the budget.
QUIET_SECONDS: Final = 0.1


class SubstepSolver:
    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        # About the latest tick: whether it is exact, and how many substeps it took.
        self.converged = False
        self.substeps: i64 = 0
        self._convergence: Final = convergence
        self._positions: Final = PositionCorrection(convergence, budget, tolerances)
        self._closing: Final = JointClosing(budget, tolerances)
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def tick(self, island: Island, now: float) -> None:
        """Take an island that has just been loaded. Set its accelerations, and find its segments."""
        tolerances = self._tolerances
        # Half a tick ahead keeps a rocking body's energy. More takes some, which lets a heap come to rest.
        ahead = tolerances.tick * (1.0 if island.loops() > 0 else 0.5)
        for contact in island.rocking:
            contact.anticipate(ahead, contact.piece_a.radius, contact.piece_b.radius, contact.leeway)
        self.converged = self._may_be_exact(island, now) and self._step_exactly(island)
        if not self.converged:
            self._take_substeps(island)
            if island.soft_until <= now:
                island.soft_until = now + SOFT_SECONDS

        for state in island.bodies:
            state.adopt_acceleration(tolerances)
        deepest = self._remember(island, float(self.substeps) * tolerances.tick_rate)
        self._closing.finish()
        self._positions.correct(island, deepest, self.converged)

    def _may_be_exact(self, island: Island, now: float) -> bool:
        # Joints give by design, so with them there is no exact solution to find.
        if island.links or island.stubborn:
            return False
        if exact_work(island) <= FREE_EXACT_WORK and (island.size() == 1 or island.struck_at < now - QUIET_SECONDS):
            return True
        is_recent = island.soft_until >= now - SOFT_SECONDS
        if is_recent and not (island.soft_until <= now and self._budget.is_full()):
            return False
        return is_affordable(island, self._budget.for_tick())

    def _step_exactly(self, island: Island) -> bool:
        """Take the whole tick as one step, and say whether that converged. If not, the island is as it was."""
        tick, rate = self._tolerances.tick, self._tolerances.tick_rate
        self.substeps = 1
        self._start(island, tick)
        if self._convergence.run(island, rate, CLOSE, inf):
            island.move(tick)
            for contact in island.contacts:
                contact.follow(rate)
            if self._convergence.run(island, rate, CLOSE, inf):
                _take_trapezoid(island, tick)
                for contact in island.contacts:
                    contact.follow(rate)
                    contact.tally()
                return True
        for state in island.bodies:
            state.reset_solver_body()
        for state in island.bounds:
            state.reset_solver_body()
        return False

    def _take_substeps(self, island: Island) -> None:
        self.substeps = substep_count(island, self._tolerances)
        step = self._tolerances.tick / float(self.substeps)
        self._start(island, step)
        for substep in range(self.substeps):
            if substep > 0:
                _warm_start(island, step)
            self._push(island, 1.0 / step)
            island.move(step)
            _relax(island, 1.0 / step)

    def _start(self, island: Island, step: float) -> None:
        """Begin the first substep from the last tick's forces."""
        per_second = 1.0 / step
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
        if island.opened:
            self._closing.begin(island)

    def _push(self, island: Island, per_second: float) -> None:
        """The sweep that decides how the bodies move."""
        for point in island.points:
            point.correct(True)
        for row in island.rows:
            row.correct(per_second, True)
        # At rest the pull makes up for the leak, so the stiffness is mass * pull / (LEAK * step). With more substeps,
        # some of the stiffness that they allow is given up for damping.
        keep, pull = 1.0 / (1.0 + LEAK), LEAK * per_second * sqrt(float(FEWEST_SUBSTEPS) / float(self.substeps))
        if island.embedded:
            # Springs would blow apart the bodies that were placed in each other.
            keep, pull = 1.0, 0.0
        fastest = self._tolerances.push_speed
        for contact in island.contacts:
            contact.spring(keep, pull, fastest)

    def _remember(self, island: Island, per_second: float) -> float:
        """Keep the forces for the next tick, note the restless contacts, and return the least gap that is left."""
        for link in island.links:
            link.remember(per_second)
            link.force = link.mean_force(self._tolerances.tick_rate)
        deepest = 0.0
        for contact in island.contacts:
            contact.remember(per_second)
            deepest = min(deepest, contact.finish_step())
        if not self.converged and _is_jammed(island, self._tolerances.tick):
            for contact in island.contacts:
                contact.forget()
            for link in island.links:
                link.remember(0.0)
        return deepest


def _relax(island: Island, per_second: float) -> None:
    """The sweep that decides the velocities, with the joints aimed at the new poses."""
    if island.plain:
        for body in island.solver_bodies:
            body.face()
        for state in island.bounds:
            state.solver_body.face()
    for point in island.plain:
        point.follow()
        point.relax()
    for link in island.articulated:
        link.relax(per_second)
    for contact in island.contacts:
        contact.follow(per_second)
        contact.relax()


def _warm_start(island: Island, step: float) -> None:
    """Accelerate the bodies, and give them the impulses that held them in the substep before."""
    if not island.articulated:
        # A contact's equations stay the same throughout, and a point's `follow`. A joint's rows turn with it.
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


def _take_trapezoid(island: Island, step: float) -> None:
    """Move each body by the mean of its velocities before and after, which is exact for a constant acceleration."""
    for state in island.bodies:
        body = state.solver_body
        body.dx -= 0.5 * step * (body.vx - state.ux)
        body.dy -= 0.5 * step * (body.vy - state.uy)
        body.turn -= 0.5 * step * (body.spin - state.omega)


def _is_jammed(island: Island, tick: float) -> bool:
    """Whether a kinematic body asks for the impossible, so that the impulses against it would grow without end."""
    if all(state.is_still() for state in island.bounds):
        return False
    speed = 0.0
    for state in island.bodies:
        speed = max(speed, state.own_speed() + (abs(state.free_ax) + abs(state.free_ay)) * tick)
    most = LEVERAGE * island.mass * speed / tick
    for i in range(island.first_immovable, len(island.contacts)):
        contact = island.contacts[i]
        if contact.load1 + contact.load2 > most or (contact.distance < -contact.leeway and contact.is_pressed()):
            return True
    return False
