"""Saving, restoring and hashing the state of a world."""

import hashlib
from math import inf
from typing import Final

from mypy_extensions import i64

from physics.dynamics.calendar import Calendar
from physics.dynamics.contact import Contact
from physics.dynamics.simulation import Simulation
from physics.dynamics.state import State
from physics.tape import Tape

# How many numbers each of these puts on a tape, at most.
BODY_NUMBERS: Final = 63
PIECE_NUMBERS: Final = 6
CONTACT_NUMBERS: Final = 20
LINK_NUMBERS: Final = 20


class Snapshot:
    """A world at one moment, from `World.snapshot`. It can be restored to that world any number of times."""

    def __init__(self, simulation: Simulation) -> None:
        self.time: Final = simulation.clock.shown(simulation.now)
        """The world's time, in seconds."""
        self._simulation: Final = simulation
        self._now: Final = simulation.now
        self._clock_ticks: Final = simulation.clock.ticks
        # The live objects. Restoring writes the tape back into them, so all references to them stay good.
        self._slots: Final = simulation.slots.copy()
        self._pieces: Final = simulation.atlas.pieces.copy()
        self._links: Final = simulation.driver.links.copy()
        self._contacts: Final = _contacts(simulation)
        self._impact: Final = simulation.impact
        self._free_slots: Final = simulation.free_slots.copy()
        self._free_keys: Final = simulation.atlas.free_keys.copy()
        self._layer_rows: Final = simulation.layers._rows[:]
        self._events: Final = simulation.ledger.events.copy()
        self._stale: Final = simulation.forecast.stale.copy()
        self._disturbed: Final = simulation.driver.disturbed.copy()
        self._ticking: Final = simulation.driver.ticking.copy()
        self._cuts: Final = simulation.atlas.history.cuts
        size = BODY_NUMBERS * len(self._slots) + CONTACT_NUMBERS * len(self._contacts) + LINK_NUMBERS * len(self._links)
        self._tape: Final = Tape(size + PIECE_NUMBERS * len(self._pieces))
        self._transcribe()
        for state in simulation.states():
            state.saved = True
        for link in self._links:
            link.saved = True

    def _transcribe(self) -> None:
        simulation, tape = self._simulation, self._tape
        forces, driver = simulation.forces, simulation.driver
        forces.gravity_x, forces.gravity_y = tape.number(forces.gravity_x), tape.number(forces.gravity_y)
        simulation.added, driver.next_tick = tape.whole(simulation.added), tape.number(driver.next_tick)
        driver.ticks = tape.whole(driver.ticks)
        for state in self._slots:
            if state is not None:
                state.transcribe_settings(tape)
                state.transcribe_motion(tape)
                state.transcribe_plans(tape)
        for contact in self._contacts:
            contact.transcribe(tape)
            contact.reported = tape.flag(contact.reported)
        for link in self._links:
            link.transcribe(tape)

    def _restore(self, shown: float, ticks_later: int) -> None:
        simulation, time = self._simulation, self._now
        atlas, forecast, driver, ledger = simulation.atlas, simulation.forecast, simulation.driver, simulation.ledger
        self._empty_world(shown, ticks_later)
        simulation.now = time
        simulation.slots, simulation.free_slots = self._slots.copy(), self._free_slots.copy()
        atlas.pieces, atlas.free_keys = self._pieces.copy(), self._free_keys.copy()
        simulation.layers._rows = self._layer_rows[:]
        simulation.impact = self._impact
        ledger.events = self._events.copy()
        forecast.stale, forecast.calendar = self._stale.copy(), Calendar()
        driver.disturbed, driver.ticking, driver.links = (
            self._disturbed.copy(),
            self._ticking.copy(),
            self._links.copy(),
        )
        self._tape.rewind()
        self._transcribe()
        self._reconnect()

        states = simulation.states()
        ledger.stayers = sorted([state for state in states if state.report_stay], key=_serial)
        ledger.next_stay = simulation.tolerances.tick_after(time) if ledger.stayers else inf
        for state in states:
            state.removed = False
            state.measure_pieces()
            simulation.forces.derive(state)
            forecast.calendar.set(state.slot, state.due_time)
            for piece in state.pieces:
                atlas.refile(piece, time)
        if simulation.watcher is not None:
            simulation.watcher.start_over()

    def _empty_world(self, shown: float, ticks_later: int) -> None:
        """Take out every body and joint, with no events. Those that were there at the time come back afterwards."""
        simulation = self._simulation
        for state in simulation.states():
            state.rebase(simulation.now)
            state.removed = True
            for contact in state.contacts:
                contact.ended = True
            state.contacts, state.links = [], []
            simulation.atlas.remove(state, simulation.now)
        for link in simulation.driver.links:
            link.removed = True
        history, clock, time = simulation.atlas.history, simulation.clock, self._now
        present, offset = clock.shown(simulation.now), clock.offset
        clock.set(self._clock_ticks + ticks_later, time, shown)
        simulation.forces.time_offset = clock.offset
        if clock.offset != offset:
            history.shift(offset - clock.offset)
        unbroken = shown <= present and (ticks_later != 0 or history.leads_to(time, self._cuts))
        history.cut(min(time, clock.simulated(present)))
        if not unbroken:
            history.start_afresh(time)

    def _reconnect(self) -> None:
        """Give each body its lists of contacts and joints, in the order that they had."""
        for contact in self._contacts:
            if not contact.ended:
                contact.combine_surfaces()
                _put(contact.a, contact.index_a, contact)
                _put(contact.b, contact.index_b, contact)
        for link in self._links:
            for state in (link.a, link.b):
                if state.slot >= 0:
                    state.links.append(link)


def digest(simulation: Simulation) -> str:
    """A hash of the exact bits of everything that decides how the world goes on."""
    tape, forces, tolerances = Tape(BODY_NUMBERS * len(simulation.slots)), simulation.forces, simulation.tolerances
    now = simulation.clock.shown(simulation.now)
    numbers = [now, forces.gravity_x, forces.gravity_y, tolerances.unit, tolerances.tick_rate]
    numbers += [float(simulation.driver.sleep), float(simulation.impact is not None)]
    numbers += [float(row) for row in simulation.layers._rows]
    for state in simulation.states():
        state.transcribe_settings(tape)
        state.transcribe_motion(tape)
        for part in state.shape._parts:
            numbers += [float(part.count), part.radius, part.x, part.y, float(part.chained), *part.xs, *part.ys]
        field = state.field
        if field is not None:
            numbers += [field.viscosity, *field.wind, *(field.gravity or (inf, inf))]
    for contact in _contacts(simulation):
        contact.transcribe(tape)
        numbers += [float(contact.a.slot), float(contact.b.slot)]
    for link in simulation.driver.links:
        link.transcribe(tape)
        numbers += link.constants()
    for number in numbers:
        tape.number(number)
    return hashlib.blake2b(tape.as_bytes(), digest_size=16).hexdigest()


def _contacts(simulation: Simulation) -> list[Contact]:
    contacts: list[Contact] = []
    for state in simulation.slots:
        if state is not None:
            for contact in state.contacts:
                if contact.a is state:
                    contacts.append(contact)
    # The pending impact's contact may have ended, in which case it is in no body's list.
    impact = simulation.impact
    if impact is not None and impact.ended:
        contacts.append(impact)
    return contacts


def _put(state: State, index: i64, contact: Contact) -> None:
    while len(state.contacts) <= index:
        state.contacts.append(contact)
    state.contacts[index] = contact


def _serial(state: State) -> int:
    return state.serial
