"""What contacts do to motion: impacts, the seam between flight and the solver, ticks and sleep."""

import math
from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.forecast import Forecast
from physics.dynamics.impulses import converge, correct, keep_out, prepare
from physics.dynamics.island import SMALL, Island
from physics.dynamics.ledger import Ledger
from physics.dynamics.solver import solve_rigid, solve_soft
from physics.dynamics.state import State
from physics.geometry.gap import Gap
from physics.geometry.outline import INFINITY
from physics.tolerances import SECONDS_TO_SLEEP, Tolerances

# Bounces can come infinitely often: in a crush, or in a row of barely elastic balls. A body stops bouncing after this
# many in a row with next to no travel between them, or after this many within a tick.
MAX_RATTLES: Final = 32
MAX_BURST: Final = 2000

# Corrections spent on passing an impact through a small island, and for each contact of a part of a large one.
SHOCK_BUDGET: Final = 20000
SHOCK_PASSES: Final = 4
EVERY_BODY: Final = 1 << 40


class Response:
    def __init__(
        self, forecast: Forecast, ledger: Ledger, tolerances: Tolerances, tick_rate: float, sleep: bool
    ) -> None:
        self.tick_rate: Final = tick_rate
        self.sleep: Final = sleep
        # The bodies to solve at `next_tick`, which is infinite while there are none.
        self.ticking: list[State] = []
        self.next_tick = INFINITY
        # The bodies whose islands have to be solved again before time goes on.
        self.disturbed: list[State] = []
        self._forecast: Final = forecast
        self._ledger: Final = ledger
        self._tolerances: Final = tolerances
        self._island: Final = Island()
        self._gap: Final = Gap()

    def disturb(self, state: State) -> None:
        """Note that something has changed for a body, or for what rests on it."""
        if state.inverse_mass > 0.0:
            self._queue(state)
            return
        for contact in state.contacts:
            if contact.held:
                self._queue(contact.other(state))

    def _queue(self, state: State) -> None:
        if state.inverse_mass > 0.0 and not state.disturbed:
            state.disturbed = True
            self.disturbed.append(state)

    def release(self, contact: Contact, now: float) -> None:
        """End a contact, and disturb the bodies that leant on it."""
        if contact.held:
            self._unload(contact.a, contact.force_x, contact.force_y, now)
            self._unload(contact.b, -contact.force_x, -contact.force_y, now)
        self._ledger.end(contact, now)

    def _unload(self, state: State, force_x: float, force_y: float, now: float) -> None:
        # One side alone may be solved again before the tick. Momentum is kept only if both lose the force now.
        if state.driven:
            state.rebase(now)
            state.wx -= force_x * state.inverse_mass
            state.wy -= force_y * state.inverse_mass
        self._queue(state)

    def settle(self, now: float) -> None:
        """Give every disturbed body a path that respects its contacts."""
        for state in self.disturbed:
            if state.disturbed and state.body is not None and state.inverse_mass > 0.0:
                self._wake(state, now)
                self._gather(state, state, 1, now)
                self._shock(None, 0.0, 1)
                self._carry_on(now)
            state.disturbed = False
        self.disturbed.clear()

    def strike(self, contact: Contact, now: float) -> None:
        """Resolve an impact. The pair either bounces apart, which ends the contact, or is held."""
        a, b, tolerances = contact.a, contact.b, self._tolerances
        contact.measure(self._gap, now, tolerances)
        if now - contact.burst_start >= tolerances.tick:
            contact.burst_start = now
            contact.burst = 0
        contact.burst += 1
        closing = (b.ux_at(now) - a.ux_at(now)) * contact.nx + (b.uy_at(now) - a.uy_at(now)) * contact.ny
        leaving = self._leaving_speed(contact, closing, now)
        # Where corner meets corner, the face that was not chosen may still be closing, and would meet again at once.
        parts = leaving > 0.0 and contact.distance >= -tolerances.slop and not self._gap.cornered
        rebound = leaving if closing > 0.0 else 0.0

        if parts and _is_free(a) and _is_free(b):
            self._bounce(contact, rebound, now)
            self._ledger.end(contact, now)
            return
        contact.hold(tolerances)
        self._wake(a, now)
        self._wake(b, now)
        # In a large island a gentle impact involves its two bodies, and the tick does the rest. A hard one reaches
        # further, and further again each time that it comes back.
        hard = closing * tolerances.tick > contact.leeway()
        self._gather(a, b, SMALL << min(contact.burst - 1, 8) if hard else 2, now)
        self._shock(contact, rebound, contact.burst * contact.burst if hard else 1)
        if parts:
            self._island.contacts.remove(contact)
            if a.inverse_mass > 0.0 and b.inverse_mass > 0.0:
                self._island.first_immovable -= 1
            self._ledger.end(contact, now)
        self._carry_on(now)

    def _leaving_speed(self, contact: Contact, closing: float, now: float) -> float:
        """How fast a pair moves apart after its impact, or zero if it stays together."""
        a, b, tolerances = contact.a, contact.b, self._tolerances
        a_is_spent, b_is_spent = self._count_impact(a, closing, now), self._count_impact(b, closing, now)
        if contact.held or (a_is_spent and b_is_spent):
            return 0.0
        leaving = closing * a.bounciness() * b.bounciness()
        if closing <= 0.0:
            # They part by themselves only if their paths do, and a segment can close while the velocities part.
            parting = (a.vx_at(now) - b.vx_at(now)) * contact.nx + (a.vy_at(now) - b.vy_at(now)) * contact.ny
            leaving = min(-closing, parting)
        # Against a pressing acceleration, the bounce rises leaving^2 / (2 pressing).
        pressing = (b.wx - a.wx) * contact.nx + (b.wy - a.wy) * contact.ny
        if leaving <= tolerances.still_speed or leaving * leaving < 2.0 * pressing * tolerances.lowest_bounce:
            return 0.0
        return leaving

    def _count_impact(self, state: State, closing: float, now: float) -> bool:
        """Count an impact, and say whether the body has no bounce left in it."""
        if state.inverse_mass == 0.0:
            return True
        if now - state.burst_start >= self._tolerances.tick:
            state.burst_start = now
            state.burst = 0
        state.burst += 1
        elapsed = now - state.last_impact
        rattled = elapsed < self._tolerances.tick and elapsed * abs(closing) < self._tolerances.slop
        state.rattles = state.rattles + 1 if rattled else 0
        state.last_impact = now
        return state.rattles > MAX_RATTLES or state.burst > MAX_BURST

    def _bounce(self, contact: Contact, rebound: float, now: float) -> None:
        """The common impact, between bodies that touch nothing else."""
        a, b = contact.a, contact.b
        _take_up(a, now)
        _take_up(b, now)
        prepare(contact)
        correct(contact, rebound, 0.0)
        for state in (a, b):
            if state.inverse_mass > 0.0:
                state.ux = state.trial_vx
                state.uy = state.trial_vy
                state.fly()
                self._forecast.invalidate(state)

    def _gather(self, one: State, other: State, limit: i64, now: float) -> None:
        """Take up the whole island of two bodies if it is small, and otherwise the nearest `limit` of it."""
        island = self._island
        island.gather(one, other, max(limit, SMALL))
        if not island.whole and limit < SMALL:
            island.gather(one, other, limit)
        self._take_up_island(now)

    def _take_up_island(self, now: float) -> None:
        for state in self._island.bodies:
            _take_up(state, now)
        for contact in self._island.contacts:
            contact.measure(self._gap, now, self._tolerances)

    def _shock(self, struck: Contact | None, rebound: float, effort: i64) -> None:
        """Change the island's velocities at once, so that no contact is closing and the struck one rebounds."""
        island, tolerances = self._island, self._tolerances
        for contact in island.contacts:
            prepare(contact)
            contact.target = rebound if contact is struck else -max(contact.distance, 0.0) / tolerances.tick
        budget: i64 = SHOCK_BUDGET if island.is_small() else SHOCK_PASSES * effort * len(island.contacts)
        converge(island.contacts, budget, tolerances)
        keep_out(island, tolerances)
        for state in island.bodies:
            state.ux = state.trial_vx
            state.uy = state.trial_vy

    def _carry_on(self, now: float) -> None:
        """Give the island new paths between two ticks. A large one keeps its velocities until the next."""
        island = self._island
        small = island.is_small()
        if small:
            solve_rigid(island, now, self._tolerances)
        for state in island.bodies:
            if small:
                state.disturbed = False
            else:
                state.supported = _is_held(state)
            self._publish(state, now)
            self._forecast.invalidate(state)

    def _publish(self, state: State, now: float) -> None:
        state.asleep = False
        if not state.supported:
            state.fly()
            return
        state.glide(state.trial_vx, state.trial_vy)
        self._enlist(state, now)

    def _enlist(self, state: State, now: float) -> None:
        if not state.ticking:
            state.ticking = True
            self.ticking.append(state)
        if self.next_tick == INFINITY:
            # The product may round to either side of a whole number.
            count = math.floor(now * self.tick_rate)
            while count / self.tick_rate <= now:
                count += 1
            self.next_tick = count / self.tick_rate

    def tick(self, now: float) -> None:
        """Solve every island that has a driven body."""
        island = self._island
        due = self.ticking
        self.ticking = []
        self.next_tick = INFINITY
        for state in due:
            state.ticking = False
        before = island.mark
        for state in due:
            if state.driven and state.body is not None and state.island_mark <= before:
                island.gather(state, state, EVERY_BODY)
                self._tick_island(now)

    def _tick_island(self, now: float) -> None:
        island = self._island
        self._take_up_island(now)
        if island.is_small():
            solve_rigid(island, now, self._tolerances)
        else:
            solve_soft(island, self._tolerances)
        sleeps = self.sleep and self._has_been_calm(now)
        for state in island.bodies:
            was_still = state.is_still()
            if sleeps:
                state.ux = state.uy = state.wx = state.wy = 0.0
                state.glide(0.0, 0.0)
                state.driven = False
                state.asleep = True
            else:
                self._publish(state, now)
                # Rounding must not leave a body that has stopped with a trace of speed.
                if state.driven and abs(state.ux) + abs(state.uy) < self._tolerances.still_speed:
                    state.ux = state.uy = 0.0
            if not (was_still and state.is_still() and state.driven):
                self._forecast.invalidate(state)

    def _has_been_calm(self, now: float) -> bool:
        """Note which of the island's bodies are slow, and say whether all have been for long enough to sleep."""
        island = self._island
        calm = True
        for state in island.bodies:
            speed = max(abs(state.ux) + abs(state.uy), abs(state.trial_vx) + abs(state.trial_vy))
            # A body that is gathering speed, however slowly, has not come to rest.
            gain = (abs(state.wx) + abs(state.wy)) * SECONDS_TO_SLEEP if island.is_small() else 0.0
            if not state.supported or speed + gain > self._tolerances.sleep_speed:
                state.calm_since = INFINITY
            else:
                state.calm_since = min(state.calm_since, now)
            calm = calm and now - state.calm_since >= SECONDS_TO_SLEEP
        for i in range(island.first_immovable, len(island.contacts)):
            contact = island.contacts[i]
            calm = calm and (contact.a if contact.a.inverse_mass == 0.0 else contact.b).is_still()
        return calm

    def _wake(self, state: State, now: float) -> None:
        """Wake a body and all that sleep with it."""
        if not state.asleep:
            return
        state.asleep = False
        woken = [state]
        while woken:
            sleeper = woken.pop()
            sleeper.driven = True
            sleeper.calm_since = INFINITY
            self._enlist(sleeper, now)
            for contact in sleeper.contacts:
                other = contact.other(sleeper)
                if contact.held and other.asleep:
                    other.asleep = False
                    woken.append(other)


def _take_up(state: State, now: float) -> None:
    """Base a movable body at the present, ready for impulses."""
    if state.inverse_mass > 0.0:
        state.rebase(now)
        state.trial_vx = state.ux
        state.trial_vy = state.uy


def _is_held(state: State) -> bool:
    return any(contact.held for contact in state.contacts)


def _is_free(state: State) -> bool:
    """Whether an impulse on a body would involve no other."""
    return state.inverse_mass == 0.0 or not (state.asleep or _is_held(state))
