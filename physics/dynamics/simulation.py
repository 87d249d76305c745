"""The event loop of one world, and the changes that a caller can make to it."""

from collections import deque
from typing import Final

from mypy_extensions import i64

from physics.broad.index import Index
from physics.clock import Clock
from physics.dynamics.atlas import Atlas
from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.driver import Driver
from physics.dynamics.forces import Forces
from physics.dynamics.forecast import Forecast
from physics.dynamics.impacts import Impacts
from physics.dynamics.joins import Joins
from physics.dynamics.ledger import Ledger, between, have_met
from physics.dynamics.state import MEET, PART, REVIEW, Piece, State
from physics.dynamics.watcher import Watcher
from physics.events import Event
from physics.faults import Faults
from physics.geometry.gap import Gap
from physics.geometry.manifold import Manifold
from physics.geometry.shapes import Circle, Shape
from physics.integrators import Integrator
from physics.layers import Layers
from physics.queries.history import History
from physics.tolerances import Tolerances

# A body that is placed in others stops bouncing off them one by one once it has this many contacts.
THRONG: Final = 8


class Simulation:
    """Nothing here changes because time has passed, only at events, ticks and writes.

    That is why the motion does not depend on how the caller slices time. `advance` does one step at a time and may
    return between any two, so stopping to report an event does not alter the steps either.
    """

    def __init__(
        self,
        layers: Layers,
        tolerances: Tolerances,
        index: Index,
        gap: Gap,
        integrator: Integrator,
        faults: Faults,
        sleep: bool,
        now: float,
        history: float,
    ) -> None:
        found = Manifold(gap)
        atlas = Atlas(index, History(history, tolerances.tick), tolerances)
        forces = Forces(integrator, faults)
        forecast = Forecast(atlas, layers, gap, tolerances)
        ledger = Ledger(found, Joins(atlas, forecast, tolerances), tolerances)
        driver = Driver(forecast, ledger, forces, found, tolerances, sleep)
        self.now = now
        self.clock: Final = Clock(tolerances.tick_rate)
        self.layers: Final = layers
        self.tolerances: Final = tolerances
        self.faults: Final = faults
        self.found: Final = found
        self.atlas: Final = atlas
        self.ledger: Final = ledger
        self.forces: Final = forces
        self.forecast: Final = forecast
        self.driver: Final = driver
        self.impacts: Final = Impacts(driver, forecast, ledger, found, tolerances)
        self.slots: list[State | None] = []
        self.free_slots: list[int] = []
        self.added: i64 = 0
        # Stands in for the world at the end of a joint. It has no slot.
        self.ground: Final = State(Circle(1.0))
        self.ground.measure_pieces()
        # An impact that has begun and is yet to be resolved.
        self.impact: Contact | None = None
        self.watcher: Watcher | None = None
        self._advancing = False
        # Removed bodies, each with the time from which no event, mover or query into the past can ask for it.
        self._removed: Final[deque[tuple[float, State]]] = deque()

    def states(self) -> list[State]:
        """The bodies in the world, by slot."""
        return [state for state in self.slots if state is not None]

    def check_idle(self) -> None:
        if self._advancing:
            raise RuntimeError("a force law, integrator, pair test or broad phase must not change its world")

    def next_time(self) -> float:
        if self.impact is not None or self.ledger.events or self.driver.disturbed or self.forecast.stale:
            return self.now
        time = min(self.forecast.calendar.first_time(), min(self.driver.next_tick, self.ledger.next_stay))
        watcher = self.watcher
        return time if watcher is None else self.now if watcher.pending else min(time, watcher.due)

    def advance(self, until: float) -> list[Event]:
        self.check_idle()
        while self._removed and self._removed[0][0] < self.now:
            self._removed.popleft()[1].release()
        while self.driver.unlinked:
            link = self.driver.unlinked.pop()
            if not link.saved:
                link.joint = None
        watcher = self.watcher
        if watcher is None:
            return self._advance(until)
        while True:
            if watcher.pending:
                watcher.answer()
            events = self._advance(min(watcher.due, until))
            if events or (not watcher.pending and watcher.due > until):
                return events
            if not watcher.pending:
                watcher.turn()

    def _advance(self, until: float) -> list[Event]:
        self._advancing = True
        try:
            self._run(until)
        finally:
            self._advancing = False
        self.faults.check()
        events = self.ledger.events
        self.ledger.events = []
        return events

    def _run(self, until: float) -> None:
        forecast, driver, ledger = self.forecast, self.driver, self.ledger
        while True:
            impact = self.impact
            if impact is not None:
                self.impact = None
                if impact.responds():
                    self.impacts.strike(impact, self.now)
            if driver.disturbed:
                driver.settle(self.now)
            if forecast.stale:
                forecast.refresh(self.now, driver.next_tick)

            event_time = forecast.calendar.first_time()
            time = min(event_time, min(driver.next_tick, ledger.next_stay))
            if (ledger.events and time > self.now) or self.faults.first is not None:
                return
            if time > until:
                self.now = until
                return
            self.now = time
            if time == event_time:
                if self._happen():
                    return
            elif time == driver.next_tick:
                driver.tick(time)
            else:
                ledger.report_stays(time)

    def _happen(self) -> bool:
        """Carry out the first event in the calendar, and say whether the caller is to hear of it before it acts."""
        state = self.slots[self.forecast.calendar.first_slot()]
        assert state is not None
        if self.forecast.is_overworked(state, self.now):
            return False
        self.forecast.review(state)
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
            return not have_met(piece, partner) and self.forecast.can_meet(state, other) and self._meet(piece, partner)
        assert contact is not None
        if contact.ended:
            return False
        if state.due_kind == PART:
            self.driver.hand_over(contact, self.now)
            self.driver.release(contact, self.now)
        elif contact.responds():
            self.impacts.strike(contact, self.now)
        return False

    def _meet(self, piece: Piece, partner: Piece) -> bool:
        heard = len(self.ledger.events)
        contact = self.ledger.begin(piece, partner, self.now)
        if contact.trigger:
            self.driver.feel_fields(contact, self.now)
        if not contact.solid:
            return False
        if self._is_embedded(contact):
            self._meet_throng(contact)
        else:
            self.impact = contact = self.impacts.coincidence.meet_others(contact, self.now)
            if contact.compound:
                self.driver.meet_siblings(contact, self.tolerances.slop, self.now)
        watcher = self.watcher
        if watcher is not None and (piece.state.character or partner.state.character):
            watcher.note_impact(piece.state, partner.state)
            if watcher.pending:
                return True
        return len(self.ledger.events) > heard

    def _is_embedded(self, contact: Contact) -> bool:
        """Whether a new contact is of bodies that were placed in each other, and have no bounce to make."""
        a, b, now = contact.a, contact.b, self.now
        if contact.distance >= -2.0 * self.tolerances.slop:
            return False
        at_rest = a.ux_at(now) == b.ux_at(now) and a.uy_at(now) == b.uy_at(now)
        thronged = (a.dynamic and len(a.contacts) > THRONG) or (b.dynamic and len(b.contacts) > THRONG)
        return at_rest or thronged or contact.restitution() == 0.0

    def _meet_throng(self, first: Contact) -> None:
        """All that overlap meet in one step, since to look ahead after each pair takes the cube of their number."""
        slop = self.tolerances.slop
        first.hold(slop)
        throng = [state for state in (first.a, first.b) if state.dynamic]
        for member in throng:
            self.forecast.invalidate(member)
        for member in throng:
            self.driver.disturb(member)
            for piece in member.pieces:
                for other in self.forecast.within(piece, -2.0 * slop, self.now):
                    if is_solid(member, other.state):
                        contact = self.ledger.begin(piece, other, self.now)
                        if contact.solid and self._is_embedded(contact):
                            contact.hold(slop)
                        if other.state.dynamic and not other.state.stale:
                            self.forecast.invalidate(other.state)
                            throng.append(other.state)

    def add(self, state: State) -> None:
        if self.free_slots:
            state.slot = self.free_slots.pop()
            self.slots[state.slot] = state
        else:
            state.slot = len(self.slots)
            self.slots.append(state)
        state.serial = self.added
        self.added += 1
        state.base = self.now
        self.atlas.add(state)
        state.rebase(self.now)
        self.driver.restart(state, self.now)
        self._tell(state, True)
        self.atlas.place(state, self.now)
        if state.report_stay:
            self.ledger.note_stayer(state, self.now)

    def remove(self, state: State) -> None:
        while state.links:
            self.driver.unlink(state.links[-1])
        while state.contacts:
            self.driver.release(state.contacts[-1], self.now)
        state.rebase(self.now)
        state.removed = True
        self._tell(state, False)
        self.forecast.forget(state)
        self.atlas.remove(state, self.now)
        self.slots[state.slot] = None
        self.free_slots.append(state.slot)
        self._removed.append((self.now + self.atlas.history.seconds + 1.5 * self.tolerances.tick, state))
        if state.report_stay:
            self.ledger.note_stayer(state, self.now)

    def restart(self, state: State) -> None:
        """Follow up a write to a body's settings."""
        state.rebase(self.now)
        self.driver.restart(state, self.now)
        self._tell(state, False)

    def _tell(self, state: State, new: bool) -> None:
        if self.watcher is not None:
            self.watcher.note(state, new)

    def kick(self, state: State, vx: float, vy: float, omega: float) -> None:
        """Give a body, which has been based at the present, a new velocity."""
        if state.crowded:
            # Its segment changes too, but not toward the neighbours that the next tick has yet to move.
            more_x, more_y = vx - state.ux, vy - state.uy
            for contact in state.contacts:
                sign = 1.0 if contact.a is state else -1.0
                closing = -sign * (more_x * contact.nx + more_y * contact.ny)
                if contact.held and closing > 0.0:
                    more_x += sign * closing * contact.nx
                    more_y += sign * closing * contact.ny
            self.driver.wake(state, self.now)
            state.glide(state.vx + more_x, state.vy + more_y, state.spin + (omega - state.omega))
            state.jolted = True
        state.ux, state.uy, state.omega = vx, vy, omega
        self.driver.restart(state, self.now)
        self._tell(state, False)

    def relocate(self, state: State, x: float, y: float, angle: float) -> None:
        """Teleport a body's origin, and end the contacts that this breaks."""
        state.rebase(self.now)
        state.put(x, y, angle)
        self.restart(state)
        self.atlas.place(state, self.now)
        for link in state.links:
            link.displaced = True
        for contact in state.contacts.copy():
            contact.measure(self.found, self.now, 0.0)
            contact.distance = self.found.distance
            if contact.distance > contact.reach:
                self.driver.hand_over(contact, self.now)
                self.driver.release(contact, self.now)
            elif contact.held and contact.distance < -contact.leeway:
                contact.overlap = -contact.distance

    def reshape(self, state: State, shape: Shape) -> None:
        """Give a body another shape about the same origin. A pair that still touches gets no exit and no enter."""
        now, ledger = self.now, self.ledger
        heard, before = len(ledger.events), state.contacts.copy()
        kept = [(contact, contact.solid, contact.held) for contact in before]
        for contact in before:
            self.driver.release(contact, now)
        exits = ledger.events[heard:]
        state.rebase(now)
        x, y = state.to_world(0.0, 0.0, now)
        self.atlas.remove(state, now)
        state.shape, state.pieces = shape, []
        state.put(x, y, state.angle)
        self.atlas.add(state)
        self.atlas.place(state, now)
        for old, solid, held in kept:
            for piece in state.pieces:
                for other in self.forecast.within(piece, old.reach, now):
                    if other is old.piece_a or other is old.piece_b:
                        contact = ledger.begin(piece, other, now)
                        contact.solid, contact.silent, contact.waved = solid, old.silent, old.waved
                        contact.reported = old.reported
                        if held:
                            contact.hold(self.tolerances.slop)
        ledger.events[heard:] = [event for event in exits if event.b not in event.a.touching()]
        for link in state.links:
            link.displaced = True
        self.restart(state)
        self.refresh_field(state)

    def refilter(self, state: State) -> None:
        """Follow up a change in what a body meets, or how: end the contacts that no longer fit."""
        self._tell(state, False)
        self.forecast.invalidate(state)
        for contact in state.contacts.copy():
            a, b = contact.a, contact.b
            solid = is_solid(a, b) and not (contact.silent or contact.waved)
            opened = contact.silent and not ((a.one_way or b.one_way) and is_solid(a, b))
            if opened or not self.forecast.can_meet(a, b) or contact.trigger != (a.trigger or b.trigger):
                self.driver.release(contact, self.now)
            elif contact.solid != solid:
                self.driver.loosen(contact, self.now)
                contact.solid = solid
                contact.reach = max(contact.reach, self.tolerances.skin)

    def reopen(self, state: State) -> None:
        """Follow up a change in the side from which a body is solid."""
        self.refilter(state)
        for contact in state.contacts.copy():
            contact.measure(self.found, self.now, 0.0)
            if contact.solid and contact.passes_one_way(self.found, self.now, contact.leeway):
                self.driver.release(contact, self.now)

    def refilter_layer(self, layer: int) -> None:
        for state in self.states():
            if state.layer == layer:
                self.refilter(state)

    def refresh_field(self, region: State) -> None:
        """Follow up a change in a body's field."""
        for contact in region.contacts:
            other = contact.other(region)
            if contact.trigger and other.inverse_mass > 0.0:
                contact.reach = max(contact.reach, self.tolerances.slop)
                self.restart(other)

    def wave_through(self, a: State, b: State) -> None:
        for contact in between(a, b):
            self.driver.loosen(contact, self.now)
            contact.waved = True
            contact.solid = False
        self.forecast.review(a if a.radius < b.radius else b)

    def set_gravity(self, x: float, y: float) -> None:
        if x == self.forces.gravity_x and y == self.forces.gravity_y:
            return
        self.forces.gravity_x = x
        self.forces.gravity_y = y
        for state in self.states():
            if state.inverse_mass > 0.0:
                self.restart(state)
