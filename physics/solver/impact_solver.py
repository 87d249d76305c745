"""The impulses of an impact, which change velocities at once and leave their result in the solver's bodies."""

from typing import Final

from physics.dynamics.contact import Contact
from physics.solver.budget import FREE_EXACT_WORK, Budget
from physics.solver.contact_constraint import FAR
from physics.solver.convergence import CLOSE, EXACT, Convergence
from physics.solver.island import Island
from physics.tolerances import Tolerances

# The pushes and the friction of one contact settle within this many corrections.
MOST_CORRECTIONS: Final = 16


class ImpactSolver:
    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        self._convergence: Final = convergence
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def bounce(self, contact: Contact, restitution: float) -> None:
        """Resolve an impact between two bodies, as if nothing else held either.

        This is Poisson's law: the pushes that stop the pair are given again, times the restitution. Newton's law, which
        sets the speed after, would lose most of a corner's bounce to the friction that turns it back into the floor.
        """
        contact.start(0.0)
        contact.aim_at_rebound(0.0, self._tolerances.slop)
        enough = CLOSE * contact.correct()
        for _ in range(MOST_CORRECTIONS if contact.grip > 0.0 else 0):
            if contact.correct() <= enough:
                break
        if restitution > 0.0:
            push1, push2 = restitution * contact.push1, restitution * contact.push2
            contact.apply(push1, push2, 0.0)
            limit = contact.grip * (push1 + push2)
            if limit > 0.0:
                contact.apply(0.0, 0.0, max(-limit, min(-contact.rub_mass * contact.slip(), limit)))

    def solve_island(self, island: Island, struck: list[Contact], restitution: float) -> None:
        """Have the struck contacts rebound, and then no contact or joint close, in an island just loaded.

        A rebound and friction in one solve can create energy, so friction comes second, with what the rebound earned.
        """
        rate = self._tolerances.tick_rate
        island.begin_rigid_joints()
        for link in island.links:
            link.force = 0.0
        if restitution > 0.0:
            self._rebound(island, struck, restitution)
        for contact in island.contacts:
            contact.start(0.0)
            contact.aim_at_rest(rate)
        self._convergence.run(island, rate, CLOSE, self._most_work())
        for contact in island.contacts:
            contact.set_grip(contact.friction)
        add_to_joint_forces(island, rate)
        for state in island.bodies:
            state.adopt_velocity()

    def _most_work(self) -> float:
        return max(self._budget.for_impact(), FREE_EXACT_WORK)

    def _rebound(self, island: Island, struck: list[Contact], restitution: float) -> None:
        rate = self._tolerances.tick_rate
        for contact in island.contacts:
            contact.start(0.0)
            contact.aim_at_rest(rate)
            contact.target1 -= restitution * max(contact.speed1(), 0.0)
            contact.target2 = contact.target2 - restitution * max(contact.speed2(), 0.0) if contact.two else -FAR
        for contact in struck:
            contact.aim_at_rebound(restitution, self._tolerances.slop)
            contact.set_grip(0.0)
        if not self._convergence.run(island, rate, EXACT, self._most_work()) or island.links:
            _take_back_gain(island)
        for contact in island.contacts:
            contact.set_grip(contact.friction)
        for contact in struck:
            contact.spare = contact.grip * (contact.push1 + contact.push2)
        add_to_joint_forces(island, rate)
        island.clear_joint_impulses()


def add_to_joint_forces(island: Island, tick_rate: float) -> None:
    """Add the impulses just found to each joint's force, as if they had been spread over a tick."""
    for point in island.points:
        point.total_x, point.total_y = point.impulse_x, point.impulse_y
    for row in island.rows:
        row.total = row.impulse
    for link in island.links:
        link.force += link.mean_force(tick_rate)


def _take_back_gain(island: Island) -> None:
    """Scale down a rebound that has created energy, as it can where joints that gave are taken to be rigid."""
    if not all(state.is_still() for state in island.bounds):
        return
    # A share s of the change d to the velocities u adds the energy s u.Md + s^2 d.Md / 2.
    along = square = 0.0
    for state in island.bodies:
        body = state.solver_body
        dx, dy, turn = body.vx - state.ux, body.vy - state.uy, body.spin - state.omega
        inertia = state.moment_of_inertia()
        along += state.mass * (state.ux * dx + state.uy * dy) + inertia * state.omega * turn
        square += state.mass * (dx * dx + dy * dy) + inertia * turn * turn
    if 2.0 * along + square <= CLOSE * square:
        return
    island.scale_impulses(max(-2.0 * along / square, 0.0))
