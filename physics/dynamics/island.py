"""A group of movable bodies that are joined by held contacts."""

from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.state import State
from physics.motion import Motion

# An island of up to this many bodies is solved to convergence, and again whenever something happens to it.
SMALL: Final = 12


class Island:
    """Reused from one gathering to the next. Immovable bodies bound an island and are not part of it."""

    def __init__(self) -> None:
        self.bodies: Final[list[State]] = []
        # Those between movable bodies come first and those with static ones last. A solver takes them in this order,
        # so when not all can be satisfied, it is never a wall that gives way.
        self.contacts: Final[list[Contact]] = []
        self.first_immovable: i64 = 0
        # False if the gathering stopped at its limit.
        self.whole = True
        self.mark: i64 = 0
        self._kinematic: Final[list[Contact]] = []
        self._static: Final[list[Contact]] = []

    def gather(self, one: State, other: State, limit: i64) -> None:
        """Collect up to `limit` bodies, outward from two (which may be the same), and the held contacts among them."""
        self.mark += 1
        self.whole = True
        self.bodies.clear()
        self.contacts.clear()
        self._include(one)
        self._include(other)
        visited = 0
        while visited < len(self.bodies):
            state = self.bodies[visited]
            visited += 1
            for contact in state.contacts:
                if contact.held and contact.island_mark != self.mark:
                    self._follow(contact, contact.other(state), limit)
        self.first_immovable = len(self.contacts)
        if self._kinematic:
            self.contacts.extend(self._kinematic)
            self._kinematic.clear()
        if self._static:
            self.contacts.extend(self._static)
            self._static.clear()

    def is_small(self) -> bool:
        return self.whole and len(self.bodies) <= SMALL

    def _include(self, state: State) -> None:
        if state.inverse_mass > 0.0 and state.island_mark != self.mark:
            state.island_mark = self.mark
            self.bodies.append(state)

    def _follow(self, contact: Contact, other: State, limit: i64) -> None:
        if other.motion is Motion.STATIC:
            self._static.append(contact)
        elif other.inverse_mass == 0.0:
            self._kinematic.append(contact)
        elif other.island_mark == self.mark or len(self.bodies) < limit:
            self._include(other)
            self.contacts.append(contact)
        else:
            self.whole = False
            return
        contact.island_mark = self.mark
