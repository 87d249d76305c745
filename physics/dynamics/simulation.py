"""The event loop of one world, and the changes that a caller can make to it."""

from collections import deque
from math import inf
from typing import Final

from mypy_extensions import i64

from physics.broad_phase.index import SpatialIndex
from physics.clock import Clock
from physics.deferred_errors import DeferredErrors
from physics.dynamics.body_state import MEET, PART, REVIEW, BodyState, Piece
from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.contact_set import ContactSet, between, have_met
from physics.dynamics.forces import Forces
from physics.dynamics.impacts import Impacts
from physics.dynamics.internal_edges import InternalEdges
from physics.dynamics.observer import Observer
from physics.dynamics.proxy_table import ProxyTable
from physics.dynamics.stepper import Stepper
from physics.dynamics.time_of_impact import TimeOfImpact
from physics.events import Event
from physics.geometry.distance import Distance
from physics.geometry.manifold import Manifold
from physics.geometry.shapes import Circle, Shape
from physics.integrators import Integrator
from physics.layers import Layers
from physics.queries.history import History
from physics.tolerances import Tolerances

# A body that is placed in others stops bouncing off them one by one once it has this many contacts.
MANY_CONTACTS: Final = 8


class Simulation:
    """Nothing here changes because time has passed, only at events, ticks and writes.

    That is why the motion does not depend on how the caller slices time. `advance` does one step at a time and may
    return between any two, so stopping to report an event does not alter the steps either.
    """

    def __init__(
        self,
        layers: Layers,
        tolerances: Tolerances,
        index: SpatialIndex,
        gap: Distance,
        integrator: Integrator,
        errors: DeferredErrors,
        sleep: bool,
        now: float,
        history: float,
    ) -> None:
        found = Manifold(gap)
        proxies = ProxyTable(index, History(history, tolerances.tick), tolerances)
        forces = Forces(integrator, errors)
        toi = TimeOfImpact(proxies, layers, gap, tolerances)
        contact_set = ContactSet(found, InternalEdges(proxies, toi, tolerances), tolerances)
        stepper = Stepper(toi, contact_set, forces, found, tolerances, sleep)
        self.now = now
        self.clock: Final = Clock(tolerances.tick_rate)
        self.layers: Final = layers
        self.tolerances: Final = tolerances
        self.errors: Final = errors
        self.found: Final = found
        self.proxies: Final = proxies
        self.contact_set: Final = contact_set
        self.forces: Final = forces
        self.toi: Final = toi
        self.stepper: Final = stepper
        self.impacts: Final = Impacts(stepper, toi, contact_set, found, tolerances)
        self.slots: list[BodyState | None] = []
        self.free_slots: list[int] = []
        self.added: i64 = 0
        # Stands in for the world at the end of a joint. It has no slot.
        self.ground: Final = BodyState(Circle(1.0))
        self.ground.measure_pieces()
        # An impact that has begun and is yet to be resolved.
        self.impact: Contact | None = None
        self.observer: Observer | None = None
        self._advancing = False
        # Removed bodies, each with the time from which no event, mover or query into the past can ask for it.
        self._removed: Final[deque[tuple[float, BodyState]]] = deque()

    def states(self) -> list[BodyState]:
        """The bodies in the world, by slot."""
        return [state for state in self.slots if state is not None]

    def check_idle(self) -> None:
        if self._advancing:
            raise RuntimeError("a force law, integrator, pair test or broad phase must not change its world")

    def next_time(self) -> float:
        if self.impact is not None or self.contact_set.events or self.stepper.disturbed or self.toi.stale:
            return self.now
        time = min(self.toi.event_queue.first_time(), min(self.stepper.next_time(), self.contact_set.next_stay))
        observer = self.observer
        return time if observer is None else self.now if observer.pending else min(time, observer.due)

    def advance(self, until: float) -> list[Event]:
        self.check_idle()
        while self._removed and self._removed[0][0] < self.now:
            self._removed.popleft()[1].release()
        while self.stepper.unlinked:
            link = self.stepper.unlinked.pop()
            if not link.saved:
                link.joint = None
        observer = self.observer
        if observer is None:
            return self._advance(until)
        while True:
            if observer.pending:
                observer.answer()
            events = self._advance(min(observer.due, until))
            if events or (not observer.pending and observer.due > until):
                return events
            if not observer.pending:
                observer.turn()

    def _advance(self, until: float) -> list[Event]:
        self._advancing = True
        try:
            self._run(until)
        finally:
            self._advancing = False
        self.errors.check()
        events = self.contact_set.events
        self.contact_set.events = []
        return events

    def _run(self, until: float) -> None:
        toi, stepper, contact_set = self.toi, self.stepper, self.contact_set
        while True:
            impact = self.impact
            if impact is not None:
                self.impact = None
                if impact.responds():
                    self.impacts.strike(impact, self.now)
            if stepper.disturbed:
                stepper.settle(self.now)
            if toi.stale:
                toi.refresh(self.now, stepper.next_tick)

            event_time = toi.event_queue.first_time()
            time = min(event_time, min(stepper.next_time(), contact_set.next_stay))
            if (contact_set.events and time > self.now) or self.errors.first is not None:
                return
            if time > until:
                self.now = until
                return
            self.now = time
            if time == event_time:
                stepper.budget.refill(time)
                if self._happen():
                    return
            elif time == stepper.next_steering:
                stepper.steer(time)
            elif time == stepper.next_tick:
                stepper.tick(time)
            else:
                contact_set.report_stays(time)

    def _happen(self) -> bool:
        """Carry out the first event in the event queue, and say whether the caller is to hear of it before it acts."""
        state = self.slots[self.toi.event_queue.first_slot()]
        assert state is not None
        if self.toi.is_overworked(state, self.now):
            return False
        self.toi.review(state)
        piece, partner, contact = state.due_piece, state.partner, state.due_contact
        if piece is None or partner is None or state.due_kind == REVIEW:
            return False
        other = partner.state
        if other.removed or other.version != state.partner_version:
            return False
        if other.partner is piece and other.due_piece is partner:
            # Both expected this event, and it is to happen once.
            other.due_kind = REVIEW
        if state.due_kind == MEET:
            return not have_met(piece, partner) and self.toi.can_meet(state, other) and self._meet(piece, partner)
        assert contact is not None
        if contact.ended:
            return False
        if state.due_kind == PART:
            self.stepper.part(contact, self.now)
        elif contact.responds():
            self.impacts.strike(contact, self.now)
        return False

    def _meet(self, piece: Piece, partner: Piece) -> bool:
        heard, tied = len(self.contact_set.events), self.toi.is_tied(piece.state, partner.state, self.now)
        contact = self.contact_set.begin(piece, partner, self.now)
        if contact.trigger:
            self.stepper.feel_fields(contact, self.now)
        if not contact.solid:
            return False
        if self._is_embedded(contact):
            self._meet_overlapping(contact)
        else:
            self.impact = contact = self.impacts.simultaneous.meet_others(contact, tied, self.now)
            if contact.compound:
                self.stepper.meet_siblings(contact, self.tolerances.slop, self.now)
        observer = self.observer
        if observer is not None and (piece.state.character or partner.state.character):
            observer.note_impact(piece.state, partner.state)
            if observer.pending:
                return True
        return len(self.contact_set.events) > heard

    def _is_embedded(self, contact: Contact) -> bool:
        """Whether a new contact is of bodies that were placed in each other, and have no bounce to make."""
        a, b, now = contact.a, contact.b, self.now
        if contact.distance >= -2.0 * self.tolerances.slop:
            return False
        at_rest = a.ux_at(now) == b.ux_at(now) and a.uy_at(now) == b.uy_at(now)
        surrounded = (a.dynamic and len(a.contacts) > MANY_CONTACTS) or (b.dynamic and len(b.contacts) > MANY_CONTACTS)
        return at_rest or surrounded or contact.restitution() == 0.0

    def _meet_overlapping(self, first: Contact) -> None:
        """All that overlap meet in one step, since to look ahead after each pair takes the cube of their number."""
        slop = self.tolerances.slop
        first.hold()
        group = [state for state in (first.a, first.b) if state.dynamic]
        for member in group:
            self.toi.invalidate(member)
        for member in group:
            self.stepper.disturb(member)
            for piece in member.pieces:
                for other in self.toi.within(piece, -2.0 * slop, self.now):
                    if is_solid(member, other.state):
                        contact = self.contact_set.begin(piece, other, self.now)
                        if contact.solid and self._is_embedded(contact):
                            contact.hold()
                        if other.state.dynamic and not other.state.stale:
                            self.toi.invalidate(other.state)
                            group.append(other.state)

    def add(self, state: BodyState) -> None:
        if self.free_slots:
            state.slot = self.free_slots.pop()
            self.slots[state.slot] = state
        else:
            state.slot = len(self.slots)
            self.slots.append(state)
        state.serial = self.added
        self.added += 1
        state.base = self.now
        # A level's bodies all meet as it is built, and have to earn their right to be solved again for free.
        self.stepper.budget.refill(self.now)
        state.paid_until = self.stepper.budget.paid_until(inf)
        self.proxies.add(state)
        state.rebase(self.now)
        self.stepper.restart(state, self.now)
        self._tell(state, True)
        self.proxies.place(state, self.now)
        if state.report_stay:
            self.contact_set.note_stayer(state, self.now)

    def remove(self, state: BodyState) -> None:
        while state.links:
            self.stepper.unlink(state.links[-1])
        while state.contacts:
            self.stepper.release(state.contacts[-1], self.now)
        state.rebase(self.now)
        state.removed = True
        self._tell(state, False)
        self.toi.forget(state)
        self.proxies.remove(state, self.now)
        self.slots[state.slot] = None
        self.free_slots.append(state.slot)
        self._removed.append((self.now + self.proxies.history.seconds + 1.5 * self.tolerances.tick, state))
        if state.report_stay:
            self.contact_set.note_stayer(state, self.now)

    def restart(self, state: BodyState) -> None:
        """Follow up a write to a body's settings."""
        state.rebase(self.now)
        self.stepper.restart(state, self.now)
        self._tell(state, False)

    def _tell(self, state: BodyState, new: bool) -> None:
        if self.observer is not None:
            self.observer.note(state, new)

    def kick(self, state: BodyState, vx: float, vy: float, omega: float) -> None:
        """Give a body, which has been based at the present, a new velocity."""
        stepper, steered = self.stepper, False
        if not state.is_lone():
            stepper.wake(state, self.now)
            steered = stepper.waits_for_steering(state, self.now)
        if state.driven and state.holds > 0 and not (state.jointed or steered):
            # In case its island has to wait for the next tick, its segment changes too, but not toward its neighbours.
            more_x, more_y = vx - state.ux, vy - state.uy
            for contact in state.contacts:
                sign = 1.0 if contact.a is state else -1.0
                closing = -sign * (more_x * contact.nx + more_y * contact.ny)
                if contact.held and closing > 0.0:
                    more_x += sign * closing * contact.nx
                    more_y += sign * closing * contact.ny
            state.glide(state.vx + more_x, state.vy + more_y, state.spin + (omega - state.omega))
        state.ux, state.uy, state.omega = vx, vy, omega
        # A steered body keeps its path for the moment until its island is solved, so it need not look ahead twice.
        if not (steered and state.driven):
            stepper.change_course(state, self.now)
        self._tell(state, False)

    def relocate(self, state: BodyState, x: float, y: float, angle: float) -> None:
        """Teleport a body's origin, and end the contacts that this breaks."""
        state.rebase(self.now)
        state.put(x, y, angle)
        self.restart(state)
        self.proxies.place(state, self.now)
        for link in state.links:
            link.displaced = True
        for contact in state.contacts.copy():
            contact.measure(self.found, self.now, 0.0)
            contact.distance = self.found.distance
            if contact.distance > contact.reach:
                self.stepper.part(contact, self.now)
            elif contact.held:
                contact.embedded = contact.is_deep()

    def reshape(self, state: BodyState, shape: Shape) -> None:
        """Give a body another shape about the same origin. A pair that still touches gets no exit and no enter."""
        now, contact_set = self.now, self.contact_set
        heard, before = len(contact_set.events), state.contacts.copy()
        kept = [(contact, contact.solid, contact.held) for contact in before]
        for contact in before:
            self.stepper.release(contact, now)
        exits = contact_set.events[heard:]
        state.rebase(now)
        x, y = state.to_world(0.0, 0.0, now)
        self.proxies.remove(state, now)
        state.shape, state.pieces = shape, []
        state.put(x, y, state.angle)
        self.proxies.add(state)
        self.proxies.place(state, now)
        for old, solid, held in kept:
            for piece in state.pieces:
                for other in self.toi.within(piece, old.reach, now):
                    if other is old.piece_a or other is old.piece_b:
                        contact = contact_set.begin(piece, other, now)
                        contact.solid, contact.silent, contact.waved = solid, old.silent, old.waved
                        contact.reported = old.reported
                        if held:
                            contact.hold()
        contact_set.events[heard:] = [event for event in exits if event.b not in event.a.touching()]
        for link in state.links:
            link.displaced = True
        self.restart(state)
        self.refresh_field(state)

    def refilter(self, state: BodyState) -> None:
        """Follow up a change in what a body meets, or how: end the contacts that no longer fit."""
        self._tell(state, False)
        self.toi.invalidate(state)
        for contact in state.contacts.copy():
            a, b = contact.a, contact.b
            solid = is_solid(a, b) and not (contact.silent or contact.waved)
            opened = contact.silent and not ((a.one_way or b.one_way) and is_solid(a, b))
            if opened or not self.toi.can_meet(a, b) or contact.trigger != (a.trigger or b.trigger):
                self.stepper.release(contact, self.now)
            elif contact.solid != solid:
                self.stepper.loosen(contact, self.now)
                contact.solid = solid
                contact.reach = max(contact.reach, self.tolerances.skin)

    def reopen(self, state: BodyState) -> None:
        """Follow up a change in the side from which a body is solid."""
        self.refilter(state)
        for contact in state.contacts.copy():
            contact.measure(self.found, self.now, 0.0)
            if contact.solid and contact.passes_one_way(self.found, self.now, contact.leeway):
                self.stepper.release(contact, self.now)

    def refilter_layer(self, layer: int) -> None:
        for state in self.states():
            if state.layer == layer:
                self.refilter(state)

    def refresh_field(self, region: BodyState) -> None:
        """Follow up a change in a body's field."""
        for contact in region.contacts:
            other = contact.other(region)
            if contact.trigger and other.inverse_mass > 0.0:
                contact.reach = max(contact.reach, self.tolerances.slop)
                self.restart(other)

    def wave_through(self, a: BodyState, b: BodyState) -> None:
        for contact in between(a, b):
            self.stepper.loosen(contact, self.now)
            contact.waved = True
            contact.solid = False
        self.toi.review(a if a.radius < b.radius else b)

    def set_gravity(self, x: float, y: float) -> None:
        if x == self.forces.gravity_x and y == self.forces.gravity_y:
            return
        self.forces.gravity_x = x
        self.forces.gravity_y = y
        for state in self.states():
            if state.inverse_mass > 0.0:
                self.restart(state)
