"""Begins and ends contacts, and writes down the events that somebody listens to."""

from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.state import State
from physics.events import Event, EventKind
from physics.geometry.gap import Gap, touch_point
from physics.tolerances import Tolerances


class Ledger:
    """Every contact passes through `begin` once and `end` once, which is why each enter has one exit."""

    def __init__(self, tolerances: Tolerances) -> None:
        self.events: list[Event] = []
        self._tolerances: Final = tolerances
        self._gap: Final = Gap()

    def begin(self, one: State, other: State, now: float) -> Contact:
        contact = Contact(one, other) if one.serial > other.serial else Contact(other, one)
        a, b = contact.a, contact.b
        contact.index_a = len(a.contacts)
        contact.index_b = len(b.contacts)
        a.contacts.append(contact)
        b.contacts.append(contact)
        contact.measure(self._gap, now, self._tolerances)
        if contact.solid:
            contact.reach = self._tolerances.skin
        else:
            contact.reach = max(contact.distance, 0.0) + 4.0 * self._tolerances.touch
        if a.report or b.report:
            contact.reported = True
            self._record(EventKind.TRIGGER_ENTER if contact.trigger else EventKind.COLLISION_ENTER, contact, now)
        return contact

    def end(self, contact: Contact, now: float) -> None:
        _drop(contact.a, contact.index_a)
        _drop(contact.b, contact.index_b)
        contact.solid = contact.held = False
        if contact.reported or contact.a.report or contact.b.report:
            contact.measure(self._gap, now, self._tolerances)
            self._record(EventKind.TRIGGER_EXIT if contact.trigger else EventKind.COLLISION_EXIT, contact, now)

    def _record(self, kind: EventKind, contact: Contact, now: float) -> None:
        a, b = contact.a, contact.b
        assert a.body is not None and b.body is not None
        bx, by = b.x_at(now), b.y_at(now)
        nx, ny = contact.nx, contact.ny
        x, y = touch_point(a.outline, b.outline, a.x_at(now) - bx, a.y_at(now) - by, nx, ny, self._tolerances.slop)
        velocity = a.ux_at(now) - b.ux_at(now), a.uy_at(now) - b.uy_at(now)
        # Adding zero turns -0.0 into 0.0.
        self.events.append(Event(kind, now, a.body, b.body, (bx + x, by + y), (nx + 0.0, ny + 0.0), velocity))


def _drop(state: State, index: i64) -> None:
    """Take a contact out of a body's list by moving the last one into its place."""
    last = state.contacts.pop()
    if index < len(state.contacts):
        state.contacts[index] = last
        if last.a is state:
            last.index_a = index
        else:
            last.index_b = index
