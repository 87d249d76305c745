"""Contacts that do not give: the shock of an impact, and a tick of a small island.

Everything here takes an island that has just been taken up, and leaves its result in the trial velocities.
"""

from typing import Final

from physics.dynamics.contact import Contact
from physics.solver.constraint import FAR
from physics.solver.convergence import LEVERAGE, Convergence
from physics.solver.island import Island
from physics.solver.row import LIMIT, RIGID, Row
from physics.solver.seam import acceleration_of, finish, note_acceleration
from physics.tolerances import Tolerances

# The share of its error that a solve may leave. The next tick takes up what is left, except after a rebound.
CLOSE: Final = 1e-6
EXACT: Final = 1e-11
# An acceleration that changes by less than this share in a tick is constant.
STEADY: Final = 1e-4


class RigidSolver:
    def __init__(self, tolerances: Tolerances) -> None:
        self._tolerances: Final = tolerances
        self._convergence: Final = Convergence(1e-2 * tolerances.still_speed)
        self._rows: Final[list[Row]] = []

    def shock(self, island: Island, struck: list[Contact], restitution: float) -> None:
        """Change the velocities at once, so that the struck contacts rebound and then no contact or joint is closing.

        A rebound and friction in one solve can create energy, so friction comes second, with what the rebound earned.
        """
        rate, slop = self._tolerances.tick_rate, self._tolerances.slop
        self._rows.clear()
        for link in island.links:
            link.begin(self._tolerances.tick, self._tolerances)
            for row in link.rows:
                row.impulse = 0.0
                if row.kind == RIGID or row.kind == LIMIT:
                    self._rows.append(row)
        if restitution > 0.0:
            for contact in island.contacts:
                self._aim_at_rest(contact)
                contact.target1 -= restitution * max(contact.speed1(), 0.0)
                contact.target2 -= restitution * max(contact.speed2(), 0.0)
            for contact in struck:
                contact.aim_at_rebound(restitution, slop)
                contact.set_grip(0.0)
            self._convergence.run(island, self._rows, rate, EXACT)
            if island.links:
                self._take_back_gain(island)
            for contact in island.contacts:
                contact.set_grip(contact.friction)
            for contact in struck:
                contact.spare = contact.grip * (contact.push1 + contact.push2)
            for row in self._rows:
                row.total, row.impulse = row.impulse, 0.0
        for contact in island.contacts:
            self._aim_at_rest(contact)
        self._convergence.run(island, self._rows, rate, CLOSE)
        for contact in island.contacts:
            contact.set_grip(contact.friction)
        for row in self._rows:
            row.total += row.impulse
        for link in island.links:
            link.feel(rate)
        for state in island.bodies:
            state.adopt_trial()

    def bounce(self, contact: Contact, restitution: float) -> None:
        """The common impact, between two bodies that nothing else holds."""
        contact.start(0.0)
        contact.aim_at_rebound(restitution, self._tolerances.slop)
        contact.correct(1.0, True)

    def tick(self, island: Island, afresh: bool) -> None:
        """Solve an island that has no joints to convergence, so that its bodies rest exactly on their surfaces.

        It is solved `afresh` after an impact or a write, when its accelerations so far say nothing about the next.
        """
        tolerances = self._tolerances
        tick, rate = tolerances.tick, tolerances.tick_rate
        self._rows.clear()
        for trial in island.trials:
            trial.accelerate(tick)
        most = _greatest_impulse(island)
        for contact in island.contacts:
            self._aim_at_rest(contact)
            contact.start(tick)
            contact.apply(contact.push1, contact.push2, contact.rub)
        self._convergence.run(island, self._rows, rate, CLOSE)

        # The mean of the velocities at its ends makes a segment exact for a constant acceleration. It would feed a
        # rocking body energy, though, so under a changing one the segment keeps the velocity at its end.
        changing = False
        for state in island.bodies:
            wx, wy, alpha = state.wx, state.wy, state.alpha
            note_acceleration(state, tolerances)
            change = abs(state.wx - wx) + abs(state.wy - wy) + abs(state.alpha - alpha) * state.radius
            changing = changing or change > STEADY * acceleration_of(state) + tolerances.still_speed * rate
        if afresh or not changing:
            for state in island.bodies:
                state.trial.vx = (state.ux + state.trial.vx) / 2.0
                state.trial.vy = (state.uy + state.trial.vy) / 2.0
                state.trial.spin = (state.omega + state.trial.spin) / 2.0

        # Then it is bent until it ends free of overlap. That changes no velocity, so it adds no energy.
        for contact in island.contacts:
            # Impulses that fought each other to no end are no place to start from.
            contact.remember(rate if contact.push1 + contact.push2 <= most else 0.0)
            contact.pressed = contact.push1 + contact.push2
            contact.start(0.0)
            contact.set_grip(0.0)
            contact.target1 = min(-contact.gap1 * rate, tolerances.push_speed)
            contact.target2 = min(-contact.gap2 * rate, tolerances.push_speed)
            contact.overlap = max(min(contact.overlap, -contact.distance), 0.0)
        self._convergence.run(island, self._rows, rate, CLOSE)
        finish(island, tolerances)

    def _take_back_gain(self, island: Island) -> None:
        """Scale down a rebound that has created energy, as it can where joints that gave are taken to be rigid."""
        if not all(state.is_still() for state in island.bounds):
            return
        # A share s of the change d to the velocities u adds the energy s u.Md + s^2 d.Md / 2.
        along = square = 0.0
        for state in island.bodies:
            trial = state.trial
            dx, dy, turn = trial.vx - state.ux, trial.vy - state.uy, trial.spin - state.omega
            inertia = state.moment_of_inertia()
            along += state.mass * (state.ux * dx + state.uy * dy) + inertia * state.omega * turn
            square += state.mass * (dx * dx + dy * dy) + inertia * turn * turn
        if 2.0 * along + square <= CLOSE * square:
            return
        share = max(-2.0 * along / square, 0.0)
        for state in island.bodies:
            trial = state.trial
            trial.vx = state.ux + share * (trial.vx - state.ux)
            trial.vy = state.uy + share * (trial.vy - state.uy)
            trial.spin = state.omega + share * (trial.spin - state.omega)
        for contact in island.contacts:
            contact.push1 *= share
            contact.push2 *= share
        for row in self._rows:
            row.impulse *= share

    def _aim_at_rest(self, contact: Contact) -> None:
        """No impulse yet, and a point may close by no more than its gap within a tick."""
        contact.start(0.0)
        contact.target1 = -max(contact.gap1, 0.0) * self._tolerances.tick_rate
        contact.target2 = -max(contact.gap2, 0.0) * self._tolerances.tick_rate if contact.two else -FAR


def _greatest_impulse(island: Island) -> float:
    """No contact needs more than this unless the island is jammed."""
    mass = speed = 0.0
    for state in island.bodies:
        mass += state.mass
        speed = max(speed, abs(state.trial.vx) + abs(state.trial.vy) + abs(state.trial.spin) * state.radius)
    return LEVERAGE * mass * speed
