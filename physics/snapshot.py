"""Saving, restoring and hashing the state of a world."""

import hashlib
import struct
from typing import Final

from physics.dynamics.calendar import Calendar
from physics.dynamics.contact import Contact
from physics.dynamics.simulation import Simulation
from physics.dynamics.state import State
from physics.geometry.grid import Grid


class Snapshot:
    """A world at one moment, from `World.snapshot`. It can be restored to that world any number of times."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation: Final = simulation
        self.time: Final = simulation.now
        """The world's time, in seconds."""
        self._gravity: Final = simulation.gravity_x, simulation.gravity_y
        self._layer_rows: Final = simulation.layers._rows[:]
        self._slots: Final = simulation.slots.copy()
        self._free_slots: Final = simulation.free_slots.copy()
        self._added: Final = simulation.added
        self._impact: Final = simulation.impact
        self._events: Final = simulation.ledger.events.copy()
        self._boxes: Final = simulation.forecast.grid.boxes[:]
        self._stale: Final = simulation.forecast.stale.copy()
        self._disturbed: Final = simulation.response.disturbed.copy()
        self._ticking: Final = simulation.response.ticking.copy()
        self._next_tick: Final = simulation.response.next_tick
        # Each live object beside a copy of it. Restoring writes the copy back, so all references stay good.
        self._states: Final[list[tuple[State, State]]] = []
        self._contacts: Final[list[tuple[Contact, Contact]]] = []
        for state in simulation.states():
            saved_state = State(state.outline)
            saved_state.copy_from(state)
            self._states.append((state, saved_state))
            for contact in state.contacts:
                if contact.a is state:
                    self._save(contact)
        # The pending impact's contact may have ended, in which case it is in no body's list.
        if simulation.impact is not None:
            self._save(simulation.impact)

    def _save(self, contact: Contact) -> None:
        saved_contact = Contact(contact.a, contact.b)
        saved_contact.copy_from(contact)
        self._contacts.append((contact, saved_contact))

    def _restore(self) -> None:
        simulation = self._simulation
        forecast, response = simulation.forecast, simulation.response
        # Take every body out. Those that were there at the time come back below.
        for state in simulation.states():
            state.rebase(simulation.now)
            state.body = None
            state.contacts = []
        simulation.now = self.time
        simulation.gravity_x, simulation.gravity_y = self._gravity
        simulation.layers._rows = self._layer_rows[:]
        simulation.slots[:] = self._slots
        simulation.free_slots = self._free_slots.copy()
        simulation.added = self._added
        simulation.impact = self._impact
        simulation.ledger.events = self._events.copy()
        forecast.stale = self._stale.copy()
        response.disturbed = self._disturbed.copy()
        response.ticking = self._ticking.copy()
        response.next_tick = self._next_tick
        for contact, saved_contact in self._contacts:
            contact.copy_from(saved_contact)
        forecast.grid = Grid()
        forecast.calendar = Calendar()
        boxes = self._boxes
        for state, saved_state in self._states:
            state.copy_from(saved_state)
            box = 4 * state.slot
            forecast.grid.move(state.slot, boxes[box], boxes[box + 1], boxes[box + 2], boxes[box + 3])
            forecast.calendar.set(state.slot, state.due_time)


def digest(simulation: Simulation) -> str:
    """A hash of the exact bits of everything that decides how the world goes on."""
    numbers = [simulation.now, simulation.gravity_x, simulation.gravity_y, simulation.unit]
    numbers += [simulation.response.tick_rate, float(simulation.response.sleep), float(simulation.impact is not None)]
    numbers += [float(row) for row in simulation.layers._rows]
    for state in simulation.states():
        numbers += _body_numbers(state)
        for contact in state.contacts:
            numbers += [float(contact.other(state).slot), float(contact.held), contact.reach, contact.overlap]
            numbers += [contact.load, contact.drag, contact.force_x, contact.force_y]
            numbers += [contact.burst_start, float(contact.burst)]
    return hashlib.blake2b(struct.pack(f"<{len(numbers)}d", *numbers), digest_size=16).hexdigest()


def _body_numbers(state: State) -> list[float]:
    outline = state.outline
    numbers = [float(state.slot), float(state.serial), float(state.motion.value), float(state.layer)]
    numbers += [float(state.frozen), float(state.trigger), float(state.driven), float(state.asleep)]
    numbers += [state.mass, state.restitution, state.friction, state.gravity_scale, state.force_x, state.force_y]
    numbers += [state.base, state.x, state.y, state.vx, state.vy, state.ax, state.ay]
    numbers += [state.ux, state.uy, state.wx, state.wy, state.rotation, state.calm_since]
    numbers += [state.burst_start, float(state.burst), state.last_impact, float(state.rattles)]
    numbers += [float(len(state.contacts)), float(outline.count), outline.radius]
    return numbers + list(outline.xs) + list(outline.ys)
