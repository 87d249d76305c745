"""A group of movable bodies that are joined by held contacts and joints."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact
from physics.geometry.manifold import Manifold
from physics.joints.links import Link
from physics.solver.point_constraint import PointConstraint
from physics.solver.row import LIMIT, OFF, RIGID, Row
from physics.solver.solver_body import SolverBody
from physics.tolerances import Tolerances

# The work of solving an island again between two ticks, for each constraint, beside that of its substeps.
SOLVE_WORK: Final = 32.0


class Island:
    """Reused from one gathering to the next. Immovable bodies bound an island and are not part of it."""

    def __init__(self, found: Manifold, tolerances: Tolerances) -> None:
        self.bodies: Final[list[BodyState]] = []
        self.solver_bodies: Final[list[SolverBody]] = []
        # Those between movable bodies come first and those with static ones last. A solver takes them in this order,
        # so when not all can be satisfied, it is never a wall that gives way.
        self.contacts: Final[list[Contact]] = []
        self.first_immovable: i64 = 0
        # Set by `load`: the contacts on which the bodies can rock or roll.
        self.rocking: Final[list[Contact]] = []
        self.links: Final[list[Link]] = []
        # How many of the joints have rows, whether any may have been left open, and whether any can break.
        self.links_with_rows: i64 = 0
        self.opened = False
        self.breakable = False
        # The joints' equations that take part in the present solve.
        self.points: Final[list[PointConstraint]] = []
        self.rows: Final[list[Row]] = []
        # The joints that have rows, and the points of those that have nothing else.
        self.articulated: Final[list[Link]] = []
        self.plain: Final[list[PointConstraint]] = []
        # The immovable bodies that it touches or is joined to.
        self.bounds: Final[list[BodyState]] = []
        # Set by `load`: whether any body has been jolted or steered, whether all are steady, and what they weigh.
        self.jolted = False
        self.steered = False
        self.steady = True
        self.mass = 0.0
        self.least_mass = 0.0
        self.most_mass = 0.0
        self.most_weight = 0.0
        # The greatest acceleration that the force of one contact or joint would give its bodies.
        self.most_strain = 0.0
        # The latest `soft_until` of its bodies, and the latest time at which one of its contacts was struck.
        self.soft_until = -inf
        self.struck_at = -inf
        # Whether an exact solve has failed since it was gathered, so that another would be a waste.
        self.stubborn = False
        self.mark: i64 = 0
        # Set by `load`: whether any contact is out of reach, and whether any is embedded.
        self.parted = False
        self.embedded = False
        self._found: Final = found
        self._tolerances: Final = tolerances
        # The time at which the gathering loads bodies as it finds them, or infinity if it does not.
        self._now = inf
        self._kinematic: Final[list[Contact]] = []
        self._static: Final[list[Contact]] = []

    def gather(self, seed: BodyState, most_work: float) -> bool:
        """Collect the island of a movable body. Give up, and return False, if solving it would take more work."""
        self._now = inf
        return self._search(seed, most_work, False)

    def load(self, seed: BodyState, now: float, until_steered: bool = False) -> None:
        """Collect the island of a movable body, base its bodies at the present and measure its contacts.

        That is one pass, since a large island does not fit in the processor's cache. With `until_steered`
        it ends once it has come to a steered body, and only `bodies` and `steered` are of use then.
        """
        self._now = now
        self.solver_bodies.clear()
        self.rocking.clear()
        self.jolted, self.steady, self.parted, self.embedded = False, True, False, False
        self.mass, self.least_mass, self.most_mass, self.most_weight = 0.0, inf, 0.0, 0.0
        self.most_strain, self.soft_until, self.struck_at, self.steered = 0.0, -inf, -inf, False
        self._search(seed, inf, until_steered)

    def _search(self, seed: BodyState, most_work: float, until_steered: bool) -> bool:
        self.mark += 1
        self.stubborn = False
        self.bodies.clear()
        self.contacts.clear()
        self.links.clear()
        self.links_with_rows, self.opened, self.breakable = 0, False, False
        self.bounds.clear()
        self._kinematic.clear()
        self._static.clear()
        self._include(seed)
        visited: i64 = 0
        while visited < len(self.bodies) and not (until_steered and self.steered):
            state = self.bodies[visited]
            visited += 1
            for contact in state.contacts:
                if contact.held and contact.island_mark != self.mark:
                    contact.island_mark = self.mark
                    self._follow(contact, contact.other(state))
            if state.jointed:
                self._follow_links(state)
            if most_work != inf:
                work = max(state.island_work, SOLVE_WORK * float(self.size()))
                if work > most_work:
                    seed.island_work = work
                    return False
        self.first_immovable = len(self.contacts)
        for contact in self._kinematic:
            self.contacts.append(contact)
        for contact in self._static:
            self.contacts.append(contact)
        return True

    def size(self) -> i64:
        return len(self.contacts) + len(self.links)

    def is_weightless(self) -> bool:
        """Whether it has no joints and no steady force on any body, as a crowd has that is seen from above."""
        return self.most_weight == 0.0 and not self.links

    def loops(self) -> i64:
        """How many more constraints it has than a row that is held at both ends."""
        return max(self.size() - len(self.bodies) - 1, 0)

    def begin_joints(self, step: float) -> None:
        """Get the joints ready for substeps of this length, with the impulses of the last tick."""
        self.points.clear()
        self.rows.clear()
        self.articulated.clear()
        self.plain.clear()
        for link in self.links:
            link.begin(step, self._tolerances)
            point = link.point
            if point is not None:
                self.points.append(point)
                if not link.uses_rows:
                    self.plain.append(point)
            if link.uses_rows:
                self.articulated.append(link)
                for row in link.rows:
                    if row.kind != OFF:
                        self.rows.append(row)

    def begin_rigid_joints(self) -> None:
        """Get the joints ready for a sudden change, in which springs and motors have no time to act."""
        self.begin_joints(self._tolerances.tick)
        if self.links:
            self.clear_joint_impulses()
            self.rows[:] = [row for row in self.rows if row.kind == RIGID or row.kind == LIMIT]

    def clear_joint_impulses(self) -> None:
        for point in self.points:
            point.impulse_x = point.impulse_y = 0.0
        for row in self.rows:
            row.impulse = 0.0

    def scale_impulses(self, share: float) -> None:
        """Multiply the impulses of the solve so far, and with them its change to each body's own velocity."""
        for state in self.bodies:
            body = state.solver_body
            body.vx = state.ux + share * (body.vx - state.ux)
            body.vy = state.uy + share * (body.vy - state.uy)
            body.spin = state.omega + share * (body.spin - state.omega)
        for contact in self.contacts:
            contact.push1 *= share
            contact.push2 *= share
            contact.rub *= share
        for point in self.points:
            point.impulse_x *= share
            point.impulse_y *= share
        for row in self.rows:
            row.impulse *= share

    def move(self, seconds: float) -> None:
        """Move the solver's bodies at their velocities."""
        for body in self.solver_bodies:
            body.move(seconds)
        for state in self.bounds:
            state.solver_body.move(seconds)

    def drop_released(self) -> None:
        """Forget the contacts that are no longer held."""
        kept: i64 = 0
        first_immovable = self.first_immovable
        for i in range(len(self.contacts)):
            if self.contacts[i].held:
                self.contacts[kept] = self.contacts[i]
                kept += 1
            elif i < first_immovable:
                self.first_immovable -= 1
        while len(self.contacts) > kept:
            self.contacts.pop()

    def _include(self, state: BodyState) -> None:
        if state.island_mark == self.mark:
            return
        state.island_mark = self.mark
        (self.bodies if state.inverse_mass > 0.0 else self.bounds).append(state)
        if self._now == inf:
            return
        state.load(self._now)
        if state.inverse_mass > 0.0:
            self.jolted, self.steady = self.jolted or state.jolted, self.steady and state.steady
            self.mass, self.steered = self.mass + state.mass, self.steered or state.steered
            self.soft_until = max(self.soft_until, state.soft_until)
            self.least_mass, self.most_mass = min(self.least_mass, state.mass), max(self.most_mass, state.mass)
            self.most_weight = max(self.most_weight, state.mass * (abs(state.free_ax) + abs(state.free_ay)))
            self.solver_bodies.append(state.solver_body)

    def _follow_links(self, state: BodyState) -> None:
        for link in state.links:
            if link.island_mark != self.mark:
                link.island_mark = self.mark
                self.links.append(link)
                self.links_with_rows += i64(link.has_rows())
                self.opened = self.opened or link.displaced or link.torn_ticks > 0
                self.most_strain = max(self.most_strain, link.strain())
                self.breakable = self.breakable or link.break_force != inf
                self._include(link.other(state))

    def _follow(self, contact: Contact, other: BodyState) -> None:
        self._include(other)
        if self._now != inf:
            contact.prepare(self._found, self._now, self._tolerances.sleep_speed)
            self.parted = self.parted or contact.distance > contact.reach
            self.embedded, self.struck_at = self.embedded or contact.embedded, max(self.struck_at, contact.burst_start)
            self.most_strain = max(self.most_strain, (contact.load1 + contact.load2) * contact.k11)
            if contact.can_rock(self._tolerances.skin):
                self.rocking.append(contact)
        if other.inverse_mass > 0.0:
            self.contacts.append(contact)
        elif other.static:
            self._static.append(contact)
        else:
            self._kinematic.append(contact)
