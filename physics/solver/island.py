"""A group of movable bodies that are joined by held contacts and joints."""

from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.state import State
from physics.geometry.manifold import Manifold
from physics.joints.links import Link
from physics.solver.row import SPRING
from physics.solver.trial import Trial
from physics.tolerances import Tolerances

# A small island is solved again whenever something happens to it. It has up to this many bodies, or if its contacts
# form loops, as a heap's do, up to this many. Any other is a crowd.
SMALL: Final = 12
SMALL_HEAP: Final = 4
# A mechanism is an island with joints and up to this many bodies. While it has few contacts, the bodies that joints
# other than springs hold together count as one, so that a blow to a bridge reaches its ends at once.
MECHANISM: Final = 64
FEW: Final = 8


class Island:
    """Reused from one gathering to the next. Immovable bodies bound an island and are not part of it."""

    def __init__(self) -> None:
        self.bodies: Final[list[State]] = []
        self.trials: Final[list[Trial]] = []
        # Those between movable bodies come first and those with static ones last. A solver takes them in this order,
        # so when not all can be satisfied, it is never a wall that gives way.
        self.contacts: Final[list[Contact]] = []
        self.first_immovable: i64 = 0
        self.links: Final[list[Link]] = []
        # The immovable bodies that it touches or is joined to.
        self.bounds: Final[list[State]] = []
        # Whether any body has been jolted, and whether all are steady.
        self.jolted = False
        self.steady = True
        self.mark: i64 = 0
        # How many of the joints are not springs, and join two of the bodies.
        self._ties: i64 = 0
        self._kinematic: Final[list[Contact]] = []
        self._static: Final[list[Contact]] = []

    def gather(self, seed: State, only_small: bool) -> bool:
        """Collect the island of a movable body. With `only_small`, give up and return False if it is a crowd."""
        self.mark += 1
        self._ties = 0
        self.bodies.clear()
        self.contacts.clear()
        self.links.clear()
        self.bounds.clear()
        self._kinematic.clear()
        self._static.clear()
        self._include(seed)
        visited: i64 = 0
        while visited < len(self.bodies):
            state = self.bodies[visited]
            visited += 1
            if only_small and (state.crowded or len(self.bodies) > (MECHANISM if self.links else SMALL)):
                return False
            for contact in state.contacts:
                if contact.held and contact.island_mark != self.mark:
                    contact.island_mark = self.mark
                    self._follow(contact, contact.other(state))
            if state.jointed:
                self._follow_links(state)
        self.first_immovable = len(self.contacts)
        for contact in self._kinematic:
            self.contacts.append(contact)
        for contact in self._static:
            self.contacts.append(contact)
        return not only_small or self.is_small()

    def take_up(self, found: Manifold, now: float, tolerances: Tolerances) -> bool:
        """Base the bodies at the present and measure the contacts. Return whether any is out of reach."""
        self.trials.clear()
        self.jolted, self.steady = False, True
        for state in self.bodies:
            state.take_up(now)
            self.jolted, self.steady = self.jolted or state.jolted, self.steady and state.steady
            self.trials.append(state.trial)
        for state in self.bounds:
            state.take_up(now)
        parted = False
        for contact in self.contacts:
            contact.prepare(found, now, tolerances.sleep_speed)
            parted = parted or contact.distance > contact.reach
        return parted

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

    def is_small(self) -> bool:
        if self.has_loops():
            return len(self.bodies) <= SMALL_HEAP
        if len(self.bodies) <= SMALL:
            return True
        return len(self.bodies) <= MECHANISM and len(self.bodies) - self._ties <= SMALL and len(self.contacts) <= FEW

    def has_loops(self) -> bool:
        """Whether it has more contacts than a row that is held at both ends."""
        return len(self.contacts) > len(self.bodies) + 1

    def _include(self, state: State) -> None:
        if state.island_mark != self.mark:
            state.island_mark = self.mark
            if state.inverse_mass > 0.0:
                self.bodies.append(state)
            else:
                self.bounds.append(state)

    def _follow_links(self, state: State) -> None:
        for link in state.links:
            if link.island_mark != self.mark:
                link.island_mark = self.mark
                self.links.append(link)
                other = link.other(state)
                self._include(other)
                if other.inverse_mass > 0.0 and link.rows[0].kind != SPRING:
                    self._ties += 1

    def _follow(self, contact: Contact, other: State) -> None:
        self._include(other)
        if other.inverse_mass > 0.0:
            self.contacts.append(contact)
        elif other.static:
            self._static.append(contact)
        else:
            self._kinematic.append(contact)
