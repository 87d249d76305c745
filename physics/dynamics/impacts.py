"""What happens when two bodies run into each other: they bounce apart, or the solver takes them over."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact
from physics.dynamics.contact_set import ContactSet, between
from physics.dynamics.simultaneous_impacts import FLAT, SimultaneousImpacts
from physics.dynamics.stepper import Stepper
from physics.dynamics.time_of_impact import TimeOfImpact
from physics.geometry.manifold import Manifold
from physics.tolerances import Tolerances

# Bounces can come infinitely often: in a crush, or in a row of barely elastic balls. A body stops bouncing after this
# many in a row with next to no travel between them, or after this many within a tick.
MAX_RATTLES: Final = 32
MAX_BURST: Final = 2000
# After this many in a row, it stops sooner if the next would be too slow to see.
FEW_RATTLES: Final = 3
# A body with more impacts than this within a tick is in a storm, and is solved again only if the budget pays.
FEW_IMPACTS: Final = 6
# After this many strikes within a tick, the bodies of a held contact are pinned together until the next.
MAX_STRIKES: Final = 6
# A body among others keeps to its segment when it is hit by one of up to this many times its mass.
BEDDED: Final = 4.0
# A joint that one body's new segment opens is closed within so many ticks, or else left to its spring.
TORN_TICKS: Final = 2
# What a body's segment is pinned to, in order of precedence.
TO_NEIGHBOUR: Final = 1
TO_MOVING_WALL: Final = 2
TO_STILL_WALL: Final = 3


class Impacts:
    def __init__(
        self, stepper: Stepper, toi: TimeOfImpact, contact_set: ContactSet, found: Manifold, tolerances: Tolerances
    ) -> None:
        self.simultaneous: Final = SimultaneousImpacts(stepper, toi, contact_set, found, tolerances)
        self._stepper: Final = stepper
        self._toi: Final = toi
        self._contact_set: Final = contact_set
        self._found: Final = found
        self._tolerances: Final = tolerances
        self._none: Final[list[Contact]] = []

    def strike(self, contact: Contact, now: float) -> None:
        a, b, stepper, tolerances = contact.a, contact.b, self._stepper, self._tolerances
        if contact.strikes(now, tolerances.tick) == 0:
            contact.burst_start, contact.burst = now, 0
        contact.burst += 1
        stepper.wake(a, now)
        stepper.wake(b, now)
        a.load(now)
        b.load(now)
        if contact.held and contact.burst > MAX_STRIKES:
            self._pin(contact, now)
            return
        contact.prepare(self._found, now, 0.0)
        restitution = self._restitution(contact, now)
        others = self._none
        if _has_free_contacts(a, contact) or _has_free_contacts(b, contact):
            others = self.simultaneous.others(contact, restitution > 0.0 or contact.restitution() == 0.0, now)
        if restitution > 0.0 and a.is_lone() and b.is_lone() and not contact.compound and not others:
            self._bounce(contact, restitution, now)
            return

        if restitution > 0.0 and stepper.can_solve_again(a) and stepper.can_solve_again(b):
            self._loosen_bouncy_neighbours(a, now)
            self._loosen_bouncy_neighbours(b, now)
        struck = self._all_struck(contact, now)
        for one in struck:
            one.hold()
        if others and self._take_in(contact, others, restitution, now):
            struck += others
        if not stepper.gather_to_solve_again(a if a.inverse_mass > 0.0 else b, now):
            self._resolve_locally(contact, restitution, len(struck), now)
            return
        if restitution > 0.0:
            stepper.island.load(stepper.island.bodies[0], now)
            stepper.impact_solver.solve_island(stepper.island, struck, restitution)
            stepper.break_links(now)
            for one in struck:
                if one.closing(tolerances.slop) < -tolerances.still_speed:
                    self._part(one, now)
        for one in struck:
            stepper.queue(one.a)
            stepper.queue(one.b)

    def _take_in(self, contact: Contact, others: list[Contact], restitution: float, now: float) -> bool:
        """Hold the contacts that coincide with one, if the budget allows, and say whether they are held."""
        stepper = self._stepper
        for other in others:
            other.hold()
        if not stepper.gather_to_solve_again(contact.a if contact.a.inverse_mass > 0.0 else contact.b, now):
            for other in others:
                other.let_go()
            return False
        for other in others:
            for state in (other.a, other.b):
                stepper.wake(state, now)
                if restitution > 0.0 and state is not contact.a and state is not contact.b:
                    self._loosen_bouncy_neighbours(state, now)
        # They were among the neighbours that have just been loosened.
        for other in others:
            other.hold()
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
        slowest = tolerances.sleep_speed if max(a.rattles, b.rattles) > FEW_RATTLES else tolerances.still_speed
        if leaving <= slowest or leaving * leaving < 2.0 * pressing * tolerances.lowest_bounce:
            return 0.0
        return restitution

    def _count_impact(self, state: BodyState, closing: float, now: float) -> bool:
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
        if state.burst > FEW_IMPACTS:
            state.paid_until = self._stepper.budget.paid_until(inf)
        return state.rattles > MAX_RATTLES or state.burst > MAX_BURST

    def _bounce(self, contact: Contact, restitution: float, now: float) -> None:
        """The common impact, between bodies that nothing holds."""
        self._stepper.impact_solver.bounce(contact, restitution)
        for state in (contact.a, contact.b):
            if state.inverse_mass > 0.0:
                state.adopt_velocity()
                self._stepper.set_free(state, now)
                self._toi.invalidate(state)
        # Friction, or a second point of contact, may have left it closing. Then it is struck again.
        if contact.closing(self._tolerances.slop) < 0.0:
            self._part(contact, now)

    def _part(self, contact: Contact, now: float) -> None:
        """Let go of a pair that has bounced, and end its contact unless it is about to meet again."""
        contact.let_go()
        rattling = contact.a.rattles > 1 or contact.b.rattles > 1
        if contact.distance >= -self._tolerances.slop and not rattling:
            self._contact_set.end(contact, now)

    def _loosen_bouncy_neighbours(self, state: BodyState, now: float) -> None:
        """A blow passes along a row of elastic bodies as one impact after another, as it does in a Newton's cradle."""
        if state.inverse_mass == 0.0:
            return
        for contact in state.contacts:
            bouncy = contact.other(state).inverse_mass > 0.0 and contact.restitution() > 0.0
            if bouncy and contact.distance >= -self._tolerances.slop:
                self._stepper.loosen(contact, now)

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

    def _resolve_locally(self, contact: Contact, restitution: float, held: int, now: float) -> None:
        """An impact whose island has to wait. It changes the velocities of its two bodies, and the tick passes that on.

        A body that is bedded among others keeps to its segment until then, so that one impact does not set off many.
        """
        a, b = contact.a, contact.b
        a_is_bedded, b_is_bedded = a.holds > held or a.jointed, b.holds > held or b.jointed
        if restitution == 0.0:
            # Friction depends on the order of the impacts, so it is left to the tick, which solves them all together.
            contact.set_grip(0.0)
        self._stepper.impact_solver.bounce(contact, restitution)
        self._defer(a, a_is_bedded or restitution == 0.0, now)
        self._defer(b, b_is_bedded or restitution == 0.0, now)

        # From here on the solver's bodies hold the segments, which are shifted until they no longer close.
        closing = contact.closing(self._tolerances.slop)
        if closing < 0.0 and restitution > 0.0:
            self._stepper.loosen(contact, now)
            self._part(contact, now)
        if closing <= 0.0:
            return
        yield_a, yield_b = a.inverse_mass, b.inverse_mass
        if yield_b > 0.0 and _holds_course(a, a_is_bedded, b, b_is_bedded):
            yield_a = 0.0
        elif yield_a > 0.0 and _holds_course(b, b_is_bedded, a, a_is_bedded):
            yield_b = 0.0
        shift = closing / (yield_a + yield_b)
        self._shift(a, contact.nx * shift * yield_a, contact.ny * shift * yield_a)
        self._shift(b, -contact.nx * shift * yield_b, -contact.ny * shift * yield_b)

    def _defer(self, state: BodyState, keeps_segment: bool, now: float) -> None:
        if state.inverse_mass == 0.0:
            return
        state.adopt_velocity()
        state.jolted = True
        if keeps_segment:
            self._stepper.defer(state, now)
            state.solver_body.vx, state.solver_body.vy, state.solver_body.spin = state.vx, state.vy, state.spin
            self._toi.review(state)
        else:
            state.glide(state.ux, state.uy, state.omega)
            self._stepper.defer(state, now)
            self._toi.invalidate(state)

    def _shift(self, state: BodyState, vx: float, vy: float) -> None:
        if vx != 0.0 or vy != 0.0:
            self._redirect(state, state.vx + vx, state.vy + vy, state.spin, 0)

    def _pin(self, contact: Contact, now: float) -> None:
        """End a storm of strikes: until the next tick both bodies take one segment. They keep their velocities."""
        a, b = contact.a, contact.b
        leader, follower = (a, b) if _precedence(a) > _precedence(b) else (b, a)
        precedence = _precedence(leader)
        if precedence == 0:
            share = a.inverse_mass / (a.inverse_mass + b.inverse_mass)
            precedence = TO_NEIGHBOUR
            self._stepper.enlist(leader, now)
            self._redirect(leader, a.vx + share * (b.vx - a.vx), a.vy + share * (b.vy - a.vy), 0.0, precedence)
        elif precedence == _precedence(follower) or follower.inverse_mass == 0.0:
            contact.crushed = True
            return
        x, y = follower.x - leader.x_at(now), follower.y - leader.y_at(now)
        self._stepper.enlist(follower, now)
        self._redirect(follower, leader.vx - leader.spin * y, leader.vy + leader.spin * x, leader.spin, precedence)

    def _redirect(self, state: BodyState, vx: float, vy: float, spin: float, pinned: i64) -> None:
        """Give one body of an island another segment for the rest of the tick."""
        state.glide(vx, vy, spin)
        state.pinned = pinned
        self._toi.invalidate(state)
        for link in state.links:
            link.torn_ticks = 0 if link.elastic else TORN_TICKS


def _precedence(state: BodyState) -> i64:
    if state.inverse_mass > 0.0:
        return state.pinned
    return TO_STILL_WALL if state.is_still() else TO_MOVING_WALL


def _holds_course(state: BodyState, bedded: bool, other: BodyState, other_is_bedded: bool) -> bool:
    """Whether a body keeps to its segment when another runs into it, which then has to wait for the next tick."""
    if state.pinned != other.pinned:
        return state.pinned > other.pinned
    if state.jointed != other.jointed:
        return state.jointed
    return bedded and not other_is_bedded and state.inverse_mass < BEDDED * other.inverse_mass


def _has_free_contacts(state: BodyState, struck: Contact) -> bool:
    """Whether a movable body has contacts that the solver does not hold, beside the one that is struck."""
    return state.inverse_mass > 0.0 and len(state.contacts) - state.holds > (0 if struck.held else 1)
