"""Looks ahead along the bodies' paths, and keeps each body's next event in the event queue.

A body remembers only its earliest event, and looks ahead again once that is over, whether or not it came true. Its
boxes hold its path until its `expiry`, when it also looks again. So every pair has been examined, by whichever of the
two looked last, up to the time when one of them will look next.
"""

from math import inf, sqrt
from typing import Final

from mypy_extensions import i64

from physics.dynamics.body_state import MEET, PART, REVIEW, STRIKE, BodyState, Piece
from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.event_queue import EventQueue
from physics.dynamics.proxy_table import ProxyTable, boxes_overlap
from physics.geometry.distance import Distance
from physics.geometry.sweep import Sweep, time_to_close
from physics.layers import Layers
from physics.tolerances import ROUNDING, Tolerances

# A box covers travel of this many times its body's thickness. Longer boxes expire less often but have more neighbours.
LOOK_AHEAD: Final = 5.0
LONGEST_LOOK_SECONDS: Final = 60.0
# Events that are this many seconds apart may be one instant but for rounding.
TIE: Final = 1e-9
# For one body within a tick.
MAX_EVENTS: Final = 10_000


class TimeOfImpact:
    def __init__(self, proxies: ProxyTable, layers: Layers, gap: Distance, tolerances: Tolerances) -> None:
        self.event_queue = EventQueue()
        # The bodies that have to look ahead before time goes on.
        self.stale: list[BodyState] = []
        self._proxies: Final = proxies
        self._layers: Final = layers
        self._tolerances: Final = tolerances
        self._sweep: Final = Sweep(gap, tolerances)
        self._mark: i64 = 0

    def review(self, state: BodyState) -> None:
        """Have a body look ahead again."""
        state.quiet = False
        if not state.stale:
            state.stale = True
            self.stale.append(state)

    def invalidate(self, state: BodyState) -> None:
        """Void every event that involves a body, and have it look ahead again."""
        state.version += 1
        self.review(state)

    def forget(self, state: BodyState) -> None:
        state.version += 1
        state.partner = state.due_piece = state.due_contact = None
        self.event_queue.set(state.slot, inf)

    def is_overworked(self, state: BodyState, now: float) -> bool:
        """Count an event. A body with too many, as at a speed that floats cannot follow, goes unwatched for a tick."""
        if now - state.busy_since >= self._tolerances.tick:
            state.busy_since, state.busyness = now, 0
        state.busyness += 1
        if state.busyness <= MAX_EVENTS:
            return False
        state.due_time, state.due_kind = self._tolerances.tick_after(now), REVIEW
        self.event_queue.set(state.slot, state.due_time)
        return True

    def is_tied(self, state: BodyState, other: BodyState, now: float) -> bool:
        """Whether anything else is due at the instant of the event between two bodies."""
        until, shared = now + TIE, other.partner is state.due_piece
        if state.next_due_time <= until or (other.next_due_time if shared else other.due_time) <= until:
            return True
        return self.event_queue.has_other(until, state.slot, other.slot)

    def can_meet(self, a: BodyState, b: BodyState) -> bool:
        if a is b or (a.static and b.static) or not self._layers._meet(a.layer, b.layer):
            return False
        if a.jointed and b.jointed:
            if len(a.links) > len(b.links):
                a, b = b, a
            for link in a.links:
                if link.other(a) is b and not link.collide:
                    return False
        return True

    def refresh(self, now: float, next_tick: float) -> None:
        """Let every stale body look ahead."""
        for state in self.stale:
            state.stale = False
            if not state.removed:
                self._look_ahead(state, now, next_tick)
        self.stale.clear()

    def within(self, piece: Piece, distance: float, now: float) -> list[Piece]:
        """The pieces, oldest first, that are nearer than a distance and could begin a contact with this one."""
        self._mark_contacts(piece)
        index, gap, more = self._proxies.index, self._sweep.gap, max(distance, 0.0)
        piece.go(now, 0.0)
        near: list[Piece] = []
        for i in range(index.search(piece.left - more, piece.top - more, piece.right + more, piece.bottom + more)):
            other = self._proxies.piece(index.found[i])
            if other.mark != self._mark and self.can_meet(piece.state, other.state):
                other.go(now, 0.0)
                gap.measure(piece, other)
                if gap.distance < distance:
                    near.append(other)
        return sorted(near, key=_order) if len(near) > 1 else near

    def _look_ahead(self, state: BodyState, now: float, next_tick: float) -> None:
        state.due_kind = REVIEW
        state.partner = state.due_piece = state.due_contact = None
        seconds, was_due, state.next_due_time = 0.0, state.due_time, inf
        if state.is_still():
            state.expiry = state.due_time = inf
        elif state.driven:
            # The tick gives it a new path, so it needs no reminder.
            state.expiry, state.due_time = next_tick, inf
            seconds = next_tick - now
        else:
            state.expiry = state.due_time = now + self._look_seconds(state, now)
            seconds = state.expiry - now
        if not state.contacts:
            # An emptied list keeps a block of memory, which would have left the cache by the next impact.
            state.contacts.clear()
        elif not state.quiet:
            # A stale neighbour is skipped, since it is about to examine the pair from its side.
            for contact in state.contacts:
                if not (contact.a.stale or contact.b.stale):
                    self._examine_contact(state, contact, now)
        state.quiet = False
        if state.only is not None:
            self._look_for_new_pairs(state.only, now, seconds)
        else:
            for piece in state.pieces:
                self._look_for_new_pairs(piece, now, seconds)
        if state.due_time != was_due:
            self.event_queue.set(state.slot, state.due_time)

    def _look_for_new_pairs(self, piece: Piece, now: float, seconds: float) -> None:
        self._proxies.fit(piece, now, seconds)
        if piece.state.driven:
            self._look_beside(piece, now)
        else:
            self._look_around(piece, now, seconds)

    def _look_beside(self, piece: Piece, now: float) -> None:
        self._proxies.keep_filed(piece, now)
        if not piece.has_candidates:
            self._mark_contacts(piece)
            self._proxies.find_candidates(piece, self._mark)
        for i in range(self._proxies.search_candidates(piece)):
            other = self._proxies.piece(self._proxies.index.found[i])
            if not other.state.stale:
                self._examine_pair(piece, other, now)

    def _look_around(self, piece: Piece, now: float, seconds: float) -> None:
        proxies, state = self._proxies, piece.state
        self._mark_contacts(piece)
        # A still body has to be examined for as long as each of its neighbours moves.
        span = seconds if state.expiry < inf else LONGEST_LOOK_SECONDS
        for i in range(proxies.search_ahead(piece, self._layers._rows[state.layer], now, span)):
            other = proxies.piece(proxies.index.found[i])
            if other.mark != self._mark and other.state is not state:
                other.add_candidate(piece.key)
                if boxes_overlap(piece, other) and not other.state.stale:
                    self._examine_pair(piece, other, now)
        if state.due_time < state.expiry < inf and not state.compound:
            # It will look again by then, so others need not reckon with it beyond.
            state.expiry = state.due_time
            proxies.fit(piece, now, state.expiry - now)
        proxies.file(piece, now)
        proxies.track(piece, True)

    def _mark_contacts(self, piece: Piece) -> None:
        """Give a new mark to the pieces that this one has contacts with."""
        self._mark += 1
        for contact in piece.state.contacts:
            if contact.piece_a is piece:
                contact.piece_b.mark = self._mark
            elif contact.piece_b is piece:
                contact.piece_a.mark = self._mark

    def _look_seconds(self, state: BodyState, now: float) -> float:
        vx, vy = state.vx_at(now), state.vy_at(now)
        speed = sqrt(vx * vx + vy * vy)
        seconds = time_to_close(LOOK_AHEAD * state.thickness, -speed, -abs(state.ax) - abs(state.ay))
        if state.compound and state.spin != 0.0:
            seconds = min(seconds, 0.5 / abs(state.spin))
        # However fast and small a body is, its box lasts for half a tick.
        return max(min(seconds, LONGEST_LOOK_SECONDS), max(0.5 * self._tolerances.tick, ROUNDING * abs(now)))

    def _examine_pair(self, piece: Piece, other: Piece, now: float) -> None:
        if not self.can_meet(piece.state, other.state):
            return
        self._sweep.aim(piece, other, now)
        horizon = min(piece.state.expiry, other.state.expiry) - now
        overlap = self._tolerances.slop if is_solid(piece.state, other.state) else 0.0
        seconds = self._sweep.time_to_meet(piece, other, horizon, 0.0, overlap)
        if seconds <= horizon and seconds != inf:
            self._expect(piece, other, now, seconds, MEET, None)

    def _examine_contact(self, state: BodyState, contact: Contact, now: float) -> None:
        horizon = min(contact.a.expiry, contact.b.expiry) - now
        if contact.held and (contact.a.driven or contact.b.driven):
            may_part = contact.may_part(self._tolerances.tick)
            if may_part or contact.may_sink(self._tolerances.tick):
                self._examine_closely(state, contact, now, horizon, may_part)
        else:
            self._examine_closely(state, contact, now, horizon, True)

    def _examine_closely(self, state: BodyState, contact: Contact, now: float, horizon: float, may_part: bool) -> None:
        sweep, a, b = self._sweep, contact.piece_a, contact.piece_b
        piece, other = (a, b) if state is contact.a else (b, a)
        sweep.aim(a, b, now)
        a.go(now, 0.0)
        b.go(now, 0.0)
        sweep.gap.measure(a, b)
        distance = sweep.gap.distance
        if contact.responds():
            seconds = self._time_to_strike(contact, now, horizon, distance)
            if seconds <= horizon and seconds != inf:
                self._expect(piece, other, now, seconds, STRIKE, contact)
                horizon = seconds
        if may_part:
            seconds = sweep.time_to_part(a, b, horizon, distance, max(contact.reach, 4.0 * sweep.touch))
            if seconds != inf:
                self._expect(piece, other, now, seconds, PART, contact)

    def _time_to_strike(self, contact: Contact, now: float, horizon: float, distance: float) -> float:
        """When a pair that is in contact runs together: at all if it is free, and by its leeway if it is held."""
        sweep, tolerances = self._sweep, self._tolerances
        if not contact.held:
            return sweep.time_to_meet(contact.piece_a, contact.piece_b, horizon, 0.0, 2.0 * tolerances.slop)
        # A pair that is past its leeway may sink a little more, or it would strike at once. Into a wall it may not.
        walled = contact.a.inverse_mass == 0.0 or contact.b.inverse_mass == 0.0
        depth = max(contact.leeway, (0.0 if walled else 0.1 * contact.leeway) - distance)
        speed = sweep.top_speed(horizon)
        if speed == 0.0 or speed * horizon < distance + depth:
            return inf
        # Pieces that were placed in each other have no side to keep to, unless one is a wall.
        if contact.crushed or (contact.embedded and contact.distance < -contact.leeway and not walled):
            return inf
        return sweep.time_to_meet(contact.piece_a, contact.piece_b, horizon, depth, tolerances.slop)

    def _expect(
        self, piece: Piece, other: Piece, now: float, seconds: float, kind: i64, contact: Contact | None
    ) -> None:
        """Make this the next event of one of the two bodies, unless that body has an earlier one."""
        time = now + seconds
        if self._sweep.unfinished:
            kind, time = REVIEW, max(time, now + 1e-3 * self._tolerances.tick)
        # A body looks ahead after each of its events, which is dear for a floor among thousands of balls.
        delegated = piece.state.radius > 4.0 * other.state.radius
        own, partner = (other, piece) if delegated else (piece, other)
        owner = own.state
        if owner.partner is not None and not (owner.partner is partner and owner.due_piece is own):
            owner.next_due_time = min(owner.next_due_time, max(time, owner.due_time))
        if time > owner.due_time:
            return
        if time == owner.due_time and _loses_tie(own, partner):
            return
        owner.due_time = time
        owner.due_kind = kind
        owner.due_contact = contact
        owner.due_piece = own
        owner.partner = partner
        owner.partner_version = partner.state.version
        if delegated:
            self.event_queue.set(owner.slot, time)


def _loses_tie(own: Piece, partner: Piece) -> bool:
    """Of two events at one time, that of the older pieces comes first, in whichever order they were found."""
    rival, rival_own = own.state.partner, own.state.due_piece
    if rival is None or rival_own is None:
        return False
    return rival.order < partner.order or (rival is partner and rival_own.order < own.order)


def _order(piece: Piece) -> int:
    return piece.order
