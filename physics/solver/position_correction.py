"""Bends an island's segments out of overlaps. That changes no velocity, so it cannot fling a body."""

from math import inf
from typing import Final

from physics.dynamics.contact import Contact
from physics.solver.budget import Budget
from physics.solver.convergence import CLOSE, Convergence, sweep
from physics.solver.island import Island
from physics.tolerances import Tolerances

KEEP_OUT_PASSES: Final = 3
# Bodies that were placed in each other get this many more sweeps, since the outer ones have to make room first.
EMBEDDED_SWEEPS: Final = 8


class PositionCorrection:
    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        self._convergence: Final = convergence
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def correct(self, island: Island, deepest: float, exact: bool) -> None:
        """Turn what the substeps have moved each body into its segment, which is left in the solver's velocity."""
        tolerances = self._tolerances
        # Contacts that are not solved exactly are springs, which bear their loads by sinking a little.
        if deepest < -0.1 * tolerances.touch and (exact or island.embedded):
            self._separate(island, exact)
        rate = tolerances.tick_rate
        for body in island.solver_bodies:
            body.vx, body.vy, body.spin = body.dx * rate, body.dy * rate, body.turn * rate
        _keep_out(island, tolerances)

    def _separate(self, island: Island, exact: bool) -> None:
        """Solve for velocities that would undo the overlaps in a tick, and add only their effect on the poses."""
        tolerances = self._tolerances
        allowed = 0.0 if exact else tolerances.slop
        rate, furthest = tolerances.tick_rate, tolerances.push_speed * tolerances.tick
        for body in island.solver_bodies:
            body.vx = body.vy = body.spin = 0.0
        for state in island.bounds:
            state.solver_body.vx = state.solver_body.vy = state.solver_body.spin = 0.0
        island.begin_rigid_joints()
        for contact in island.contacts:
            contact.start(0.0)
            contact.set_grip(0.0)
            contact.target1 = (min(-allowed, contact.gap1 + furthest) - contact.now1) * rate
            contact.target2 = (min(-allowed, contact.gap2 + furthest) - contact.now2) * rate
        for _ in range(EMBEDDED_SWEEPS if island.embedded else 0):
            sweep(island, rate)
        self._convergence.run(island, rate, CLOSE, inf if exact else self._budget.for_impact())
        for body in island.solver_bodies:
            body.move(tolerances.tick)
            body.restless = body.restless or body.speed() * tolerances.tick > tolerances.skin
        for state in island.bounds:
            state.solver_body.vx, state.solver_body.vy, state.solver_body.spin = state.vx, state.vy, state.spin


def _keep_out(island: Island, tolerances: Tolerances) -> None:
    """Whatever the solver left undone, see that no segment takes its body deep into an immovable one.

    Static bodies have the last word. A body that is caught between two stops, since standing still offends neither.
    """
    for attempt in range(KEEP_OUT_PASSES + 1):
        clear = True
        for i in range(island.first_immovable, len(island.contacts)):
            contact = island.contacts[i]
            last = attempt == KEEP_OUT_PASSES
            excess = _excess_speed(contact, 0.0 if last else tolerances.push_speed, tolerances)
            if excess <= tolerances.still_speed:
                continue
            clear = False
            body, sign = (contact.body_a, 1.0) if contact.a.inverse_mass > 0.0 else (contact.body_b, -1.0)
            body.restless = True
            if not last:
                body.vx += sign * excess * contact.nx
                body.vy += sign * excess * contact.ny
            elif not contact.is_pressed():
                body.vx = body.vy = body.spin = 0.0
            else:
                contact.crushed = True
        if clear:
            return


def _excess_speed(contact: Contact, fastest: float, tolerances: Tolerances) -> float:
    """By how much a contact closes too fast to end the tick within its allowance, asking no more than `fastest`."""
    allowed, rate = min(tolerances.skin, 0.5 * contact.leeway), tolerances.tick_rate
    excess = min(-(contact.gap1 + allowed) * rate, fastest) - contact.speed1()
    return max(excess, min(-(contact.gap2 + allowed) * rate, fastest) - contact.speed2()) if contact.two else excess
