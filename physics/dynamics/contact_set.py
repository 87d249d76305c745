"""Begins and ends contacts, and writes down the events that somebody listens to."""

from math import inf, sqrt
from typing import Final

from mypy_extensions import i64

from physics.dynamics.body_state import BodyState, Piece
from physics.dynamics.contact import Contact
from physics.dynamics.internal_edges import InternalEdges
from physics.events import Event, EventKind
from physics.geometry.manifold import Manifold
from physics.joints.links import Link
from physics.tolerances import Tolerances


class ContactSet:
    """Every contact passes through `begin` once and `end` once, which is why each enter has one exit."""

    def __init__(self, found: Manifold, internal_edges: InternalEdges, tolerances: Tolerances) -> None:
        self.events: list[Event] = []
        # The bodies with `report_stay`, and the tick at which to report on them: never, while none touches anything.
        self.stayers: list[BodyState] = []
        self.next_stay = inf
        self._found: Final = found
        self._internal_edges: Final = internal_edges
        self._tolerances: Final = tolerances

    def pair(self, one: Piece, other: Piece) -> Contact:
        """A contact that has not begun."""
        later, earlier = (one, other) if one.state.serial > other.state.serial else (other, one)
        return Contact(later, earlier, self._internal_edges, self._tolerances)

    def begin(self, one: Piece, other: Piece, now: float) -> Contact:
        tolerances, found = self._tolerances, self._found
        contact = self.pair(one, other)
        a, b = contact.a, contact.b
        contact.combine_surfaces()
        contact.measure(found, now, 0.0)
        contact.distance = found.distance
        contact.silent = contact.passes_one_way(found, now, tolerances.skin)
        entered = self._take_after_siblings(contact) if contact.compound else False
        contact.solid = contact.solid and not (contact.silent or contact.waved)
        if contact.solid:
            contact.reach = tolerances.skin
        else:
            # A body that floats at the edge of a field would otherwise cross it ever more often.
            margin = 4.0 * tolerances.touch if a.field is None and b.field is None else tolerances.slop
            contact.reach = max(contact.distance, 0.0) + margin
        contact.index_a = len(a.contacts)
        contact.index_b = len(b.contacts)
        a.contacts.append(contact)
        b.contacts.append(contact)
        one.drop_candidate(other.key)
        other.drop_candidate(one.key)
        if (a.report or b.report) and not (entered or contact.silent):
            contact.reported = True
            self._record(EventKind.TRIGGER_ENTER if contact.trigger else EventKind.COLLISION_ENTER, contact, now)
        if a.report_stay or b.report_stay:
            self.expect_stay(now)
        return contact

    def _take_after_siblings(self, contact: Contact) -> bool:
        """Share what holds for the pair of bodies as a whole, and say whether they have already entered."""
        entered = False
        for sibling in between(contact.a, contact.b):
            if not sibling.silent:
                entered = True
                contact.waved = sibling.waved
                contact.reported = sibling.reported
            elif sibling.piece_a is contact.piece_a if contact.a.one_way else sibling.piece_b is contact.piece_b:
                contact.silent = True
        return entered

    def end(self, contact: Contact, now: float) -> None:
        a, b = contact.a, contact.b
        _drop(a, contact.index_a)
        _drop(b, contact.index_b)
        contact.piece_a.add_candidate(contact.piece_b.key)
        contact.piece_b.add_candidate(contact.piece_a.key)
        contact.let_go()
        contact.solid = False
        contact.ended = True
        if contact.silent or not (contact.reported or a.report or b.report):
            return
        if contact.compound and any(not sibling.silent for sibling in between(a, b)):
            return
        contact.measure(self._found, now, 0.0)
        self._record(EventKind.TRIGGER_EXIT if contact.trigger else EventKind.COLLISION_EXIT, contact, now)

    def note_stayer(self, state: BodyState, now: float) -> None:
        """Follow up a change in whether a body of the world has `report_stay`. They are kept oldest first."""
        if state.report_stay and not state.removed:
            place = len(self.stayers)
            while place > 0 and self.stayers[place - 1].serial > state.serial:
                place -= 1
            self.stayers.insert(place, state)
            self.expect_stay(now)
        else:
            self.stayers.remove(state)

    def expect_stay(self, now: float) -> None:
        if self.next_stay == inf:
            self.next_stay = self._tolerances.tick_after(now)

    def report_stays(self, now: float) -> None:
        self.next_stay = inf
        for state in self.stayers:
            seen: set[int] = set()
            for contact in state.contacts:
                self.expect_stay(now)
                other = contact.other(state)
                # A pair of two stayers is reported by the later one.
                if contact.silent or state.frozen or (other is contact.a and other.report_stay and not other.frozen):
                    continue
                if other.serial not in seen:
                    seen.add(other.serial)
                    contact.measure(self._found, now, 0.0)
                    self._record(EventKind.TRIGGER_STAY if contact.trigger else EventKind.COLLISION_STAY, contact, now)

    def report_break(self, link: Link, now: float) -> None:
        joint = link.joint
        assert joint is not None
        a, b = joint.a, joint.a if joint.b is None else joint.b
        (ax, ay), (bx, by) = joint.anchors
        length = sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by))
        normal = ((ax - bx) / length, (ay - by) / length) if length > 0.0 else (0.0, -1.0)
        vx, vy = a._state.ux_at(now), a._state.uy_at(now)
        velocity = (vx, vy) if b is a else (vx - b._state.ux_at(now), vy - b._state.uy_at(now))
        point = (ax + bx) / 2.0, (ay + by) / 2.0
        self.events.append(Event(EventKind.JOINT_BROKEN, now, a, b, point, normal, velocity, joint))

    def _record(self, kind: EventKind, contact: Contact, now: float) -> None:
        """Write down an event for a contact that has just been measured."""
        a, b, found = contact.a, contact.b, self._found
        assert a.body is not None and b.body is not None
        velocity = a.ux_at(now) - b.ux_at(now), a.uy_at(now) - b.uy_at(now)
        # Adding zero turns -0.0 into 0.0.
        normal = found.nx + 0.0, found.ny + 0.0
        self.events.append(
            Event(kind, now, a.body, b.body, found.middle(self._tolerances.slop), normal, velocity, None)
        )


def between(one: BodyState, other: BodyState) -> list[Contact]:
    """The contacts of two bodies."""
    if len(one.contacts) > len(other.contacts):
        one, other = other, one
    return [contact for contact in one.contacts if contact.other(one) is other]


def have_met(one: Piece, other: Piece) -> bool:
    """Whether two pieces have a contact."""
    for contact in one.state.contacts if len(one.state.contacts) < len(other.state.contacts) else other.state.contacts:
        if (contact.piece_a is one and contact.piece_b is other) or (
            contact.piece_a is other and contact.piece_b is one
        ):
            return True
    return False


def _drop(state: BodyState, index: i64) -> None:
    """Take a contact out of a body's list by moving the last one into its place."""
    last = state.contacts.pop()
    if index < len(state.contacts):
        state.contacts[index] = last
        if last.a is state:
            last.index_a = index
        else:
            last.index_b = index
