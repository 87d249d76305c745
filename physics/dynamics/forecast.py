"""Looks ahead along the bodies' paths, and keeps each body's next event in the calendar.

A body remembers only its earliest event, and looks ahead again once that is over, whether or not it came true. Its box
in the grid holds its path until its `expiry`, when it also looks again. So every pair has been examined, by whichever
of the two looked last, up to the time when one of them will look next.
"""

import math
from typing import Final

from mypy_extensions import i64

from physics.dynamics.calendar import Calendar
from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.state import MEET, PART, REVIEW, STRIKE, State
from physics.geometry.grid import Grid
from physics.geometry.outline import INFINITY
from physics.geometry.sweep import Sweep, time_to_close
from physics.layers import Layers
from physics.motion import Motion
from physics.tolerances import Tolerances

# A box covers this many of its body's inner radii of travel. Longer boxes expire less often but have more neighbours.
LOOK_AHEAD: Final = 5.0
LONGEST_LOOK_SECONDS: Final = 60.0
# A few units in the last place of a float.
ROUNDING: Final = 1e-15
# After this many strikes within a tick, a held contact is left to the solver.
MAX_STRIKES: Final = 24


class Forecast:
    def __init__(self, slots: list[State | None], layers: Layers, tolerances: Tolerances) -> None:
        self.grid = Grid()
        self.calendar = Calendar()
        # The bodies that have to look ahead before time goes on.
        self.stale: list[State] = []
        self._slots: Final = slots
        self._layers: Final = layers
        self._tolerances: Final = tolerances
        self._sweep: Final = Sweep()
        self._mark: i64 = 0

    def review(self, state: State) -> None:
        """Have a body look ahead again."""
        if not state.stale:
            state.stale = True
            self.stale.append(state)

    def invalidate(self, state: State) -> None:
        """Void every event that involves a body, and have it look ahead again."""
        state.version += 1
        self.review(state)

    def place(self, state: State, now: float) -> None:
        """File a body where it is now, so that queries find it before it has looked ahead."""
        self._fit_box(state, now, 0.0)

    def forget(self, state: State) -> None:
        state.version += 1
        state.partner = state.due_contact = None
        self.grid.remove(state.slot)
        self.calendar.set(state.slot, INFINITY)

    def can_meet(self, a: State, b: State) -> bool:
        return self._layers._meet(a.layer, b.layer) and not (a.motion is Motion.STATIC and b.motion is Motion.STATIC)

    def refresh(self, now: float, next_tick: float) -> None:
        """Let every stale body look ahead."""
        for state in self.stale:
            state.stale = False
            if state.body is not None:
                self._look_ahead(state, now, next_tick)
        self.stale.clear()

    def _look_ahead(self, state: State, now: float, next_tick: float) -> None:
        state.due_kind = REVIEW
        state.partner = state.due_contact = None
        if state.is_still():
            state.expiry = state.due_time = INFINITY
            self._fit_box(state, now, 0.0)
        elif state.driven:
            # The tick gives it a new path, so it needs no reminder.
            state.expiry = next_tick
            state.due_time = INFINITY
            self._fit_box(state, now, next_tick - now)
        else:
            state.expiry = state.due_time = now + self._look_seconds(state, now)
            self._fit_box(state, now, state.expiry - now)

        # A stale neighbour is skipped, since it is about to examine the pair from its side.
        for contact in state.contacts:
            other = contact.other(state)
            if not other.stale:
                self._examine_contact(state, other, contact, now)
        for i in range(self._find_neighbours(state)):
            neighbour = self._slots[self.grid.found[i]]
            assert neighbour is not None
            if not neighbour.stale and self._is_stranger(state, neighbour):
                self._examine_pair(state, neighbour, now)
        self.calendar.set(state.slot, state.due_time)

    def embedded_in(self, state: State, now: float) -> list[State]:
        """The solid bodies, oldest first, that a body overlaps with no contact yet and with no relative velocity."""
        found: list[State] = []
        for i in range(self._find_neighbours(state)):
            other = self._slots[self.grid.found[i]]
            assert other is not None
            if self._is_stranger(state, other) and self.is_embedded(state, other, now):
                found.append(other)
        return sorted(found, key=lambda other: other.serial)

    def is_embedded(self, a: State, b: State, now: float) -> bool:
        if a.ux_at(now) != b.ux_at(now) or a.uy_at(now) != b.uy_at(now) or not is_solid(a, b):
            return False
        gap = self._sweep.gap
        gap.measure(a.outline, b.outline, a.x_at(now) - b.x_at(now), a.y_at(now) - b.y_at(now))
        return gap.distance < -2.0 * self._tolerances.slop

    def _find_neighbours(self, state: State) -> i64:
        """Query the grid with a body's box, and mark the body and those that it is in contact with."""
        self._mark += 1
        state.contact_mark = self._mark
        for contact in state.contacts:
            contact.other(state).contact_mark = self._mark
        grid, box = self.grid, 4 * state.slot
        return grid.query(grid.boxes[box], grid.boxes[box + 1], grid.boxes[box + 2], grid.boxes[box + 3])

    def _is_stranger(self, state: State, neighbour: State) -> bool:
        """Whether one of the neighbours just found could begin a contact with the body."""
        return neighbour.contact_mark != self._mark and self.can_meet(state, neighbour)

    def _look_seconds(self, state: State, now: float) -> float:
        vx, vy = state.vx_at(now), state.vy_at(now)
        speed = math.sqrt(vx * vx + vy * vy)
        acceleration = abs(state.ax) + abs(state.ay)
        seconds = time_to_close(LOOK_AHEAD * state.outline.inner_radius, -speed, -acceleration)
        # However fast and small a body is, its box lasts for half a tick.
        return max(min(seconds, LONGEST_LOOK_SECONDS), 0.5 * self._tolerances.tick, ROUNDING * abs(now))

    def _fit_box(self, state: State, now: float, seconds: float) -> None:
        x, y = state.x_at(now), state.y_at(now)
        left, right = _range_of_travel(state.vx_at(now), state.ax, seconds)
        top, bottom = _range_of_travel(state.vy_at(now), state.ay, seconds)
        margin = self._tolerances.slop + ROUNDING * (abs(x) + abs(y))
        half_width, half_height = state.outline.half_width + margin, state.outline.half_height + margin
        self.grid.move(
            state.slot, x + left - half_width, y + top - half_height, x + right + half_width, y + bottom + half_height
        )

    def _aim(self, a: State, b: State, now: float) -> float:
        """Load the sweep with a's motion relative to b, and return the distance that counts as touching."""
        sweep = self._sweep
        x, y = a.x_at(now), a.y_at(now)
        sweep.x = x - b.x_at(now)
        sweep.y = y - b.y_at(now)
        sweep.vx = a.vx_at(now) - b.vx_at(now)
        sweep.vy = a.vy_at(now) - b.vy_at(now)
        sweep.ax = a.ax - b.ax
        sweep.ay = a.ay - b.ay
        # Far from the origin, or late and fast, floats cannot place a body as finely as the tolerance asks.
        size = abs(x) + abs(y) + abs(sweep.x) + abs(sweep.y) + (abs(sweep.vx) + abs(sweep.vy)) * (abs(now) + 1.0)
        return self._tolerances.touch + ROUNDING * size

    def _examine_pair(self, state: State, other: State, now: float) -> None:
        touch = self._aim(state, other, now)
        horizon = min(state.expiry, other.expiry) - now
        overlap = self._tolerances.slop + touch if is_solid(state, other) else touch
        seconds = self._sweep.time_to_meet(state.outline, other.outline, horizon, touch, overlap)
        if seconds <= horizon and seconds != INFINITY:
            self._expect(state, other, now + seconds, MEET, None)

    def _examine_contact(self, state: State, other: State, contact: Contact, now: float) -> None:
        sweep = self._sweep
        touch = self._aim(contact.a, contact.b, now)
        horizon = min(state.expiry, other.expiry) - now
        contact.measure(sweep.gap, now, self._tolerances)
        if contact.responds():
            seconds = self._time_to_strike(contact, now, touch)
            if seconds <= horizon and seconds != INFINITY:
                self._expect(state, other, now + seconds, STRIKE, contact)
                horizon = seconds
        reach = max(contact.reach, 4.0 * touch)
        seconds = sweep.time_to_part(contact.a.outline, contact.b.outline, horizon, contact.distance, reach)
        if seconds != INFINITY:
            self._expect(state, other, now + seconds, PART, contact)

    def _time_to_strike(self, contact: Contact, now: float, touch: float) -> float:
        """When a pair that is already in contact crosses the plane between them."""
        sweep, tolerances = self._sweep, self._tolerances
        speed = sweep.vx * contact.nx + sweep.vy * contact.ny
        room = max(contact.distance, 0.0)
        if not contact.held and contact.distance < -2.0 * tolerances.slop:
            return 0.0
        if contact.held and (contact.a.driven or contact.b.driven):
            if contact.burst >= MAX_STRIKES and now - contact.burst_start < tolerances.tick:
                return INFINITY
            room += contact.leeway()
        elif contact.held or speed > -tolerances.still_speed:
            room += touch
        return time_to_close(room, speed, sweep.ax * contact.nx + sweep.ay * contact.ny)

    def _expect(self, state: State, other: State, time: float, kind: i64, contact: Contact | None) -> None:
        """Make this the next event of one of the two bodies, unless that body has an earlier one."""
        # A body looks ahead after each of its events, which is dear for a floor among thousands of balls.
        size = state.outline.half_width + state.outline.half_height
        delegated = size > 4.0 * (other.outline.half_width + other.outline.half_height)
        owner, partner = (other, state) if delegated else (state, other)
        if time > owner.due_time:
            return
        rival = owner.partner
        if time == owner.due_time and rival is not None and rival.serial < partner.serial:
            return
        owner.due_time = time
        owner.due_kind = kind
        owner.due_contact = contact
        owner.partner = partner
        owner.partner_version = partner.version
        if delegated:
            self.calendar.set(owner.slot, time)


def _range_of_travel(speed: float, acceleration: float, seconds: float) -> tuple[float, float]:
    """The least and the greatest of speed t + acceleration t^2 / 2, for t from 0 to `seconds`."""
    end = (speed + 0.5 * acceleration * seconds) * seconds
    turn = 0.0
    if speed * (speed + acceleration * seconds) < 0.0:
        turn = -0.5 * speed * speed / acceleration
    return min(min(end, turn), 0.0), max(max(end, turn), 0.0)
