"""The event loop of one world, and the changes that a caller can make to it."""

from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.forecast import Forecast
from physics.dynamics.ledger import Ledger
from physics.dynamics.response import Response
from physics.dynamics.state import MEET, PART, REVIEW, State
from physics.events import Event
from physics.geometry.gap import Gap
from physics.layers import Layers
from physics.tolerances import Tolerances


class Simulation:
    """Nothing here changes because time has passed, only at events, ticks and writes.

    That is why the motion does not depend on how the caller slices time. `advance` does one step at a time and may
    return between any two, so stopping to report an event does not alter the steps either.
    """

    def __init__(self, layers: Layers, unit: float, tick_rate: float, sleep: bool, now: float) -> None:
        tolerances = Tolerances(unit, tick_rate)
        slots: list[State | None] = []
        ledger = Ledger(tolerances)
        forecast = Forecast(slots, layers, tolerances)
        self.now = now
        self.gravity_x = 0.0
        self.gravity_y = 0.0
        self.unit: Final = unit
        self.layers: Final = layers
        self.tolerances: Final = tolerances
        self.slots: Final = slots
        self.free_slots: list[int] = []
        self.added: i64 = 0
        self.ledger: Final = ledger
        self.forecast: Final = forecast
        self.response: Final = Response(forecast, ledger, tolerances, tick_rate, sleep)
        # An impact that has begun and is yet to be resolved.
        self.impact: Contact | None = None
        self._gap: Final = Gap()

    def states(self) -> list[State]:
        """The bodies in the world, by slot."""
        return [state for state in self.slots if state is not None]

    def next_time(self) -> float:
        if self.impact is not None or self.ledger.events or self.response.disturbed or self.forecast.stale:
            return self.now
        return min(self.forecast.calendar.first_time(), self.response.next_tick)

    def advance(self, until: float) -> list[Event]:
        forecast, response, ledger = self.forecast, self.response, self.ledger
        while True:
            impact = self.impact
            if impact is not None:
                self.impact = None
                if impact.responds():
                    response.strike(impact, self.now)
            if response.disturbed:
                response.settle(self.now)
            if forecast.stale:
                forecast.refresh(self.now, response.next_tick)

            event_time = forecast.calendar.first_time()
            time = min(event_time, response.next_tick)
            if ledger.events and time > self.now:
                break
            if time > until:
                self.now = until
                break
            self.now = time
            if time < event_time:
                response.tick(time)
                continue
            self._happen()
            if self.impact is not None and self.impact.reported:
                break
        events = ledger.events
        ledger.events = []
        return events

    def _happen(self) -> None:
        """Carry out the first event in the calendar."""
        state = self.slots[self.forecast.calendar.first_slot()]
        assert state is not None
        self.forecast.review(state)
        partner, contact = state.partner, state.due_contact
        if partner is None or partner.body is None or partner.version != state.partner_version:
            return
        if partner.partner is state:
            # Both expected this event, and it is to happen once.
            partner.due_kind = REVIEW
            partner.partner = partner.due_contact = None
        if state.due_kind == MEET:
            self._meet(state, partner)
            return
        assert contact is not None
        if state.due_kind == PART:
            self.response.release(contact, self.now)
        else:
            self.response.strike(contact, self.now)

    def _meet(self, state: State, partner: State) -> None:
        if not self.forecast.is_embedded(state, partner, self.now):
            contact = self.ledger.begin(state, partner, self.now)
            if contact.solid:
                self.impact = contact
            return
        # Bodies that were placed in each other have no impact to resolve. A whole crowd of them meets in one step,
        # since to look ahead after each pair would take time that grows with the cube of their number.
        crowd = [state]
        for member in crowd:
            for other in self.forecast.embedded_in(member, self.now):
                self.ledger.begin(member, other, self.now).hold(self.tolerances)
                if not other.stale:
                    crowd.append(other)
                self.forecast.invalidate(other)
            self.forecast.invalidate(member)
            self.response.disturb(member)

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
        self.restart(state)
        self.forecast.place(state, self.now)

    def remove(self, state: State) -> None:
        while state.contacts:
            self.response.release(state.contacts[-1], self.now)
        state.rebase(self.now)
        state.body = None
        self.forecast.forget(state)
        self.slots[state.slot] = None
        self.free_slots.append(state.slot)

    def restart(self, state: State) -> None:
        """Follow up a write to a body that has been based at the present."""
        state.derive(self.gravity_x, self.gravity_y)
        self.forecast.invalidate(state)
        if state.driven and state.inverse_mass > 0.0:
            state.glide(state.ux, state.uy)
            self.response.disturb(state)
            return
        if state.inverse_mass == 0.0:
            state.asleep = False
        state.fly()
        if state.contacts or state.asleep:
            self.response.disturb(state)

    def relocate(self, state: State) -> None:
        """Follow up a teleport or a turn: end the contacts that it broke."""
        self.restart(state)
        self.forecast.place(state, self.now)
        for contact in state.contacts.copy():
            contact.measure(self._gap, self.now, self.tolerances)
            if contact.distance > contact.reach:
                self.response.release(contact, self.now)

    def refilter(self, state: State) -> None:
        """Follow up a change in what a body meets, or how: end the contacts that no longer fit."""
        self.forecast.invalidate(state)
        for contact in state.contacts.copy():
            a, b = contact.a, contact.b
            if not self.forecast.can_meet(a, b) or contact.trigger != (a.trigger or b.trigger):
                self.response.release(contact, self.now)
            elif contact.solid != is_solid(a, b):
                contact.solid = not contact.solid
                contact.held = False
                contact.load = contact.drag = 0.0
                contact.reach = max(contact.reach, self.tolerances.skin)

    def refilter_layer(self, layer: int) -> None:
        for state in self.states():
            if state.layer == layer:
                self.refilter(state)

    def set_gravity(self, x: float, y: float) -> None:
        if x == self.gravity_x and y == self.gravity_y:
            return
        self.gravity_x = x
        self.gravity_y = y
        for state in self.states():
            if state.inverse_mass > 0.0:
                state.rebase(self.now)
                self.restart(state)
