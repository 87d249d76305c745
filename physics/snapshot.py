"""Saving, restoring and hashing the state of a world."""

import hashlib
from math import inf
from typing import Final

from mypy_extensions import i64

from physics.archive import Archive
from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact
from physics.dynamics.event_queue import EventQueue
from physics.dynamics.simulation import Simulation

# How many numbers each of these puts in an archive, at most.
BODY_NUMBERS: Final = 69
PIECE_NUMBERS: Final = 6
CONTACT_NUMBERS: Final = 26
LINK_NUMBERS: Final = 21


class Snapshot:
    """A world at one moment, from `World.snapshot`. It can be restored to that world any number of times."""

    def __init__(self, simulation: Simulation) -> None:
        self.time: Final = simulation.clock.shown(simulation.now)
        """The world's time, in seconds."""
        self._simulation: Final = simulation
        self._now: Final = simulation.now
        self._clock_ticks: Final = simulation.clock.ticks
        # The live objects. Restoring writes the archive back into them, so all references to them stay good.
        self._slots: Final = simulation.slots.copy()
        self._pieces: Final = simulation.proxies.pieces.copy()
        self._links: Final = simulation.stepper.links.copy()
        self._contacts: Final = _contacts(simulation)
        self._impact: Final = simulation.impact
        self._free_slots: Final = simulation.free_slots.copy()
        self._free_keys: Final = simulation.proxies.free_keys.copy()
        self._layer_rows: Final = simulation.layers._rows[:]
        self._events: Final = simulation.contact_set.events.copy()
        self._stale: Final = simulation.toi.stale.copy()
        self._disturbed: Final = simulation.stepper.disturbed.copy()
        self._ticking: Final = simulation.stepper.ticking.copy()
        self._steered: Final = simulation.stepper.steered.copy()
        self._cuts: Final = simulation.proxies.history.cuts
        size = BODY_NUMBERS * len(self._slots) + CONTACT_NUMBERS * len(self._contacts) + LINK_NUMBERS * len(self._links)
        self._archive: Final = Archive(size + PIECE_NUMBERS * len(self._pieces))
        self._serialize()
        for state in simulation.states():
            state.saved = True
        for link in self._links:
            link.saved = True

    def _serialize(self) -> None:
        simulation, archive = self._simulation, self._archive
        forces, stepper = simulation.forces, simulation.stepper
        forces.gravity_x, forces.gravity_y = archive.number(forces.gravity_x), archive.number(forces.gravity_y)
        simulation.added, stepper.next_tick = archive.whole(simulation.added), archive.number(stepper.next_tick)
        stepper.ticks, stepper.next_steering = archive.whole(stepper.ticks), archive.number(stepper.next_steering)
        stepper.budget.serialize(archive)
        for state in self._slots:
            if state is not None:
                state.serialize_settings(archive)
                state.serialize_motion(archive)
                state.serialize_plans(archive)
        for contact in self._contacts:
            contact.serialize(archive)
            contact.reported = archive.flag(contact.reported)
        for link in self._links:
            link.serialize(archive)

    def _restore(self, shown: float, ticks_later: int) -> None:
        simulation, time = self._simulation, self._now
        proxies, toi, stepper, contact_set = (
            simulation.proxies,
            simulation.toi,
            simulation.stepper,
            simulation.contact_set,
        )
        self._empty_world(shown, ticks_later)
        simulation.now = time
        simulation.slots, simulation.free_slots = self._slots.copy(), self._free_slots.copy()
        proxies.pieces, proxies.free_keys = self._pieces.copy(), self._free_keys.copy()
        simulation.layers._rows = self._layer_rows[:]
        simulation.impact = self._impact
        contact_set.events = self._events.copy()
        toi.stale, toi.event_queue = self._stale.copy(), EventQueue()
        stepper.disturbed, stepper.ticking, stepper.links = (
            self._disturbed.copy(),
            self._ticking.copy(),
            self._links.copy(),
        )
        stepper.steered = self._steered.copy()
        self._archive.rewind()
        self._serialize()
        self._reconnect()

        states = simulation.states()
        contact_set.stayers = sorted([state for state in states if state.report_stay], key=_serial)
        contact_set.next_stay = simulation.tolerances.tick_after(time) if contact_set.stayers else inf
        for state in states:
            state.removed = False
            state.measure_pieces()
            simulation.forces.derive(state)
            toi.event_queue.set(state.slot, state.due_time)
            for piece in state.pieces:
                proxies.refile(piece, time)
        if simulation.observer is not None:
            simulation.observer.start_over()

    def _empty_world(self, shown: float, ticks_later: int) -> None:
        """Take out every body and joint, with no events. Those that were there at the time come back afterwards."""
        simulation = self._simulation
        for state in simulation.states():
            state.rebase(simulation.now)
            state.removed = True
            for contact in state.contacts:
                contact.ended = True
            state.contacts, state.links = [], []
            simulation.proxies.remove(state, simulation.now)
        for link in simulation.stepper.links:
            link.removed = True
        history, clock, time = simulation.proxies.history, simulation.clock, self._now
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
    archive, forces, tolerances = (
        Archive(BODY_NUMBERS * len(simulation.slots)),
        simulation.forces,
        simulation.tolerances,
    )
    now = simulation.clock.shown(simulation.now)
    numbers = [now, forces.gravity_x, forces.gravity_y, tolerances.unit, tolerances.tick_rate]
    numbers += [float(simulation.stepper.sleep), float(simulation.impact is not None)]
    numbers += [float(row) for row in simulation.layers._rows]
    simulation.stepper.budget.serialize(archive)
    for state in simulation.states():
        state.serialize_settings(archive)
        state.serialize_motion(archive)
        for part in state.shape._parts:
            numbers += [float(part.count), part.radius, part.x, part.y, float(part.chained), *part.xs, *part.ys]
        field = state.field
        if field is not None:
            numbers += [field.viscosity, *field.wind, *(field.gravity or (inf, inf))]
    for contact in _contacts(simulation):
        contact.serialize(archive)
        numbers += [float(contact.a.slot), float(contact.b.slot)]
    for link in simulation.stepper.links:
        link.serialize(archive)
        numbers += link.constants()
    for number in numbers:
        archive.number(number)
    return hashlib.blake2b(archive.as_bytes(), digest_size=16).hexdigest()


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


def _put(state: BodyState, index: i64, contact: Contact) -> None:
    while len(state.contacts) <= index:
        state.contacts.append(contact)
    state.contacts[index] = contact


def _serial(state: BodyState) -> int:
    return state.serial
