"""What happens when two bodies run into each other: they bounce apart, or the solver takes them over."""

from typing import Final

from physics.dynamics.coincidence import FLAT, Coincidence
from physics.dynamics.contact import Contact
from physics.dynamics.driver import Driver
from physics.dynamics.forecast import MAX_STRIKES, Forecast
from physics.dynamics.ledger import Ledger, between
from physics.dynamics.state import State
from physics.geometry.manifold import Manifold
from physics.tolerances import Tolerances

# Bounces can come infinitely often: in a crush, or in a row of barely elastic balls. A body stops bouncing after this
# many in a row with next to no travel between them, or after this many within a tick.
MAX_RATTLES: Final = 32
MAX_BURST: Final = 2000
# A body in a crowd keeps to its segment when it is hit by one of up to this many times its mass.
BEDDED: Final = 4.0


class Impacts:
    def __init__(
        self, driver: Driver, forecast: Forecast, ledger: Ledger, found: Manifold, tolerances: Tolerances
    ) -> None:
        self.coincidence: Final = Coincidence(forecast, ledger, found, tolerances)
        self._driver: Final = driver
        self._forecast: Final = forecast
        self._ledger: Final = ledger
        self._found: Final = found
        self._tolerances: Final = tolerances
        self._none: Final[list[Contact]] = []

    def strike(self, contact: Contact, now: float) -> None:
        a, b, driver, tolerances = contact.a, contact.b, self._driver, self._tolerances
        if contact.strikes(now, tolerances.tick) == 0:
            contact.burst_start, contact.burst = now, 0
        contact.burst += 1
        driver.wake(a, now)
        driver.wake(b, now)
        a.take_up(now)
        b.take_up(now)
        if contact.held and contact.burst > MAX_STRIKES:
            self._halt(a, now)
            self._halt(b, now)
            return
        contact.prepare(self._found, now, 0.0)
        restitution = self._restitution(contact, now)
        others = self._none
        if _has_free_contacts(a, contact) or _has_free_contacts(b, contact):
            others = self.coincidence.others(contact, restitution > 0.0 or contact.restitution() == 0.0, now)
        if restitution > 0.0 and a.is_lone() and b.is_lone() and not contact.compound and not others:
            self._bounce(contact, restitution, now)
            return

        if restitution > 0.0 and not (a.crowded or b.crowded):
            self._loosen_bouncy_neighbours(a, now)
            self._loosen_bouncy_neighbours(b, now)
        struck = self._all_struck(contact, now)
        for one in struck:
            one.hold(tolerances.slop)
        if others and self._take_in(contact, others, restitution, now):
            struck += others
        if not driver.island.gather(a if a.inverse_mass > 0.0 else b, True):
            self._jostle(contact, restitution, len(struck), now)
            return
        if restitution > 0.0:
            driver.island.take_up(self._found, now, tolerances)
            driver.rigid.shock(driver.island, struck, restitution)
            driver.break_links(now)
            for one in struck:
                if one.closing(tolerances.slop) < -tolerances.still_speed:
                    self._part(one, now)
        for one in struck:
            driver.queue(one.a)
            driver.queue(one.b)

    def _take_in(self, contact: Contact, others: list[Contact], restitution: float, now: float) -> bool:
        """Hold the contacts that coincide with one, unless that makes a crowd, and say whether they are held."""
        driver = self._driver
        for other in others:
            other.hold(self._tolerances.slop)
        if not driver.island.gather(contact.a if contact.a.inverse_mass > 0.0 else contact.b, True):
            for other in others:
                other.let_go()
            return False
        for other in others:
            for state in (other.a, other.b):
                driver.wake(state, now)
                if restitution > 0.0 and state is not contact.a and state is not contact.b:
                    self._loosen_bouncy_neighbours(state, now)
        # They were among the neighbours that have just been loosened.
        for other in others:
            other.hold(self._tolerances.slop)
        return True

    def _restitution(self, contact: Contact, now: float) -> float:
        """That of the pair, or zero if it is to stay together."""
        a, b, tolerances = contact.a, contact.b, self._tolerances
        closing = contact.closing(tolerances.slop)
        a_is_spent, b_is_spent = self._count_impact(a, closing, now), self._count_impact(b, closing, now)
        if contact.held or (a_is_spent and b_is_spent):
            return 0.0
        restitution = contact.restitution()
        leaving = closing * restitution
        # Against a pressing acceleration, the bounce rises leaving^2 / (2 pressing).
        pressing = max(
            (b.wx - a.wx) * contact.nx + (b.wy - a.wy) * contact.ny,
            (b.free_ax - a.free_ax) * contact.nx + (b.free_ay - a.free_ay) * contact.ny,
        )
        if leaving <= tolerances.still_speed or leaving * leaving < 2.0 * pressing * tolerances.lowest_bounce:
            return 0.0
        return restitution

    def _count_impact(self, state: State, closing: float, now: float) -> bool:
        """Count an impact, and say whether the body has no bounce left in it."""
        if state.inverse_mass == 0.0:
            return True
        if now - state.burst_start >= self._tolerances.tick:
            state.burst_start = now
            state.burst = 0
        state.burst += 1
        elapsed = now - state.last_impact
        rattled = elapsed < self._tolerances.tick and elapsed * max(closing, 0.0) < self._tolerances.slop
        state.rattles = state.rattles + 1 if rattled else 0
        state.last_impact = now
        return state.rattles > MAX_RATTLES or state.burst > MAX_BURST

    def _bounce(self, contact: Contact, restitution: float, now: float) -> None:
        """The common impact, between bodies that nothing holds."""
        self._driver.rigid.bounce(contact, restitution)
        for state in (contact.a, contact.b):
            if state.inverse_mass > 0.0:
                state.adopt_trial()
                self._driver.set_free(state, now)
                self._forecast.invalidate(state)
        # Friction, or a second point of contact, may have left it closing. Then it is struck again.
        if contact.closing(self._tolerances.slop) < 0.0:
            self._part(contact, now)

    def _part(self, contact: Contact, now: float) -> None:
        """Let go of a pair that has bounced, and end its contact unless it is about to meet again."""
        contact.let_go()
        rattling = contact.a.rattles > 1 or contact.b.rattles > 1
        if contact.distance >= -self._tolerances.slop and not rattling:
            self._ledger.end(contact, now)

    def _loosen_bouncy_neighbours(self, state: State, now: float) -> None:
        """A blow passes along a row of elastic bodies as one impact after another, as it does in a Newton's cradle."""
        if state.inverse_mass == 0.0:
            return
        for contact in state.contacts:
            bouncy = contact.other(state).inverse_mass > 0.0 and contact.restitution() > 0.0
            if bouncy and contact.distance >= -self._tolerances.slop:
                self._driver.loosen(contact, now)

    def _all_struck(self, contact: Contact, now: float) -> list[Contact]:
        """A contact, and those of the same bodies that touch at the same instant, like the legs of a table."""
        struck = [contact]
        if contact.compound:
            for sibling in between(contact.a, contact.b):
                if sibling is not contact and sibling.solid and not sibling.held:
                    sibling.prepare(self._found, now, 0.0)
                    brushes = self._found.cornered and sibling.nx * contact.nx + sibling.ny * contact.ny <= FLAT
                    if sibling.distance < self._tolerances.slop and not brushes:
                        struck.append(sibling)
        return struck

    def _jostle(self, contact: Contact, restitution: float, held: int, now: float) -> None:
        """An impact in a crowd. It changes the velocities of its two bodies, and the next tick passes that on.

        A body that is bedded among others keeps to its segment until then, so that one impact does not set off many.
        """
        a, b = contact.a, contact.b
        self._driver.rigid.bounce(contact, restitution)
        if restitution == 0.0:
            # Friction may have turned the bodies back into each other.
            contact.correct(1.0, True)
        a_is_bedded, b_is_bedded = a.holds > held or a.jointed, b.holds > held or b.jointed
        self._enter_crowd(a, a_is_bedded, now)
        self._enter_crowd(b, b_is_bedded, now)

        # From here on the trials hold the segments, which are shifted until they no longer close.
        closing = contact.closing(self._tolerances.slop)
        if closing < 0.0 and restitution > 0.0:
            self._driver.loosen(contact, now)
            self._part(contact, now)
        if closing <= 0.0:
            return
        yield_a, yield_b = a.inverse_mass, b.inverse_mass
        if a_is_bedded and not b_is_bedded and yield_a < BEDDED * yield_b:
            yield_a = 0.0
        elif b_is_bedded and not a_is_bedded and yield_b < BEDDED * yield_a:
            yield_b = 0.0
        shift = closing / (yield_a + yield_b)
        self._shift(a, contact.nx * shift * yield_a, contact.ny * shift * yield_a)
        self._shift(b, -contact.nx * shift * yield_b, -contact.ny * shift * yield_b)

    def _enter_crowd(self, state: State, bedded: bool, now: float) -> None:
        if state.inverse_mass == 0.0:
            return
        state.adopt_trial()
        state.jolted = True
        if bedded:
            self._driver.join_crowd(state, now)
            state.trial.vx, state.trial.vy, state.trial.spin = state.vx, state.vy, state.spin
            self._forecast.review(state)
        else:
            state.glide(state.ux, state.uy, state.omega)
            self._driver.join_crowd(state, now)
            self._forecast.invalidate(state)

    def _shift(self, state: State, vx: float, vy: float) -> None:
        if vx != 0.0 or vy != 0.0:
            state.glide(state.vx + vx, state.vy + vy, state.spin)
            self._forecast.invalidate(state)

    def _halt(self, state: State, now: float) -> None:
        """Stand a body still until the next tick. It keeps its velocity."""
        if state.inverse_mass > 0.0:
            state.glide(0.0, 0.0, 0.0)
            self._driver.enlist(state, now)
            self._forecast.invalidate(state)


def _has_free_contacts(state: State, struck: Contact) -> bool:
    """Whether a movable body has contacts that the solver does not hold, beside the one that is struck."""
    return state.inverse_mass > 0.0 and len(state.contacts) - state.holds > (0 if struck.held else 1)
