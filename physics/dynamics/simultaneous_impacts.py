"""Finds the impacts that share a body and an instant, as when a box lands across two tiles. They are solved as one."""

from typing import Final

from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact, is_solid
from physics.dynamics.contact_set import ContactSet
from physics.dynamics.stepper import Stepper
from physics.dynamics.time_of_impact import TimeOfImpact
from physics.geometry.manifold import Manifold
from physics.tolerances import Tolerances

# Cosines between two normals on one body. Above the first they are of one flat surface. Below the second they are of
# a row, along which a blow passes as one impact after another, unless it comes equally from both ends.
FLAT: Final = 1.0 - 1e-7
OPPOSED: Final = -0.9
# An impact that is too gentle to bounce does not take the bounce from one that is this many times as fast.
HARDER: Final = 4.0
# The work of looking round a body for what it touches.
PROBE_WORK: Final = 16.0


class SimultaneousImpacts:
    def __init__(
        self, stepper: Stepper, toi: TimeOfImpact, contact_set: ContactSet, found: Manifold, tolerances: Tolerances
    ) -> None:
        self._stepper: Final = stepper
        self._toi: Final = toi
        self._contact_set: Final = contact_set
        self._found: Final = found
        self._tolerances: Final = tolerances
        # Scratch space: the normal of the first impact, and how fast it closes.
        self._nx = 0.0
        self._ny = 0.0
        self._closing = 0.0
        self._seen: Final[list[BodyState]] = []

    def meet_others(self, first: Contact, tied: bool, now: float) -> Contact:
        """Begin the contacts that coincide with a new one, and return the one to strike.

        So all of them are reported before any is resolved. `tied` says whether any other event is due now.
        """
        # In a gas impacts all but never coincide, and to look round at each would be dear.
        if not self._is_affordable(first) or (not tied and _is_loose_ball(first.a) and _is_loose_ball(first.b)):
            return first
        first.measure(self._found, now, 0.0)
        if self._found.cornered:
            first = self._face_beside(first, now)
        self._spread(first, True, True, now)
        return first

    def others(self, first: Contact, bounces: bool, now: float) -> list[Contact]:
        """The contacts with other bodies that coincide with one that is being struck."""
        return self._spread(first, bounces, False, now)[1:]

    def _spread(self, first: Contact, bounces: bool, begins: bool, now: float) -> list[Contact]:
        """An impact, those that coincide with it on either body, and so on from those. It `begins` any that are new."""
        group, seen = [first], self._seen
        seen.clear()
        for contact in group:
            if not self._note(contact, now):
                continue
            for state in (contact.a, contact.b):
                if state.inverse_mass == 0.0 or state in seen:
                    continue
                seen.append(state)
                if begins:
                    self._stepper.budget.spend(PROBE_WORK if len(seen) > 2 else 0.0)
                    for probe in self._probes(state, now):
                        if self._coincides(contact, probe, state, bounces, now):
                            self._begin(probe, state, now)
                for other in state.contacts:
                    free = other.solid and not other.held and other not in group
                    if free and self._coincides(contact, other, state, bounces, now):
                        other.distance = self._found.distance
                        group.append(other)
        return group

    def _is_affordable(self, contact: Contact) -> bool:
        return self._stepper.can_solve_again(contact.a) and self._stepper.can_solve_again(contact.b)

    def _note(self, first: Contact, now: float) -> bool:
        """Measure an impact, and say whether others can join it."""
        work, paid_until = PROBE_WORK * float(len(self._seen) + 1), max(first.a.paid_until, first.b.paid_until)
        if not self._is_affordable(first) or work > self._stepper.budget.for_solving_again(paid_until):
            return False
        found = self._found
        first.measure(found, now, 0.0)
        self._nx, self._ny, self._closing = found.nx, found.ny, first.approach(found, now, self._tolerances.slop)
        return self._closing > self._tolerances.still_speed

    def _face_beside(self, corner: Contact, now: float) -> Contact:
        """A box that lands edge to edge with the next tile strikes the tile beneath first, and so clears the corner."""
        found, tolerances = self._found, self._tolerances
        for state in (corner.a, corner.b):
            for probe in self._probes(state, now):
                probe.measure(found, now, 0.0)
                if not found.cornered and probe.approach(found, now, tolerances.slop) > tolerances.still_speed:
                    contact = self._begin(probe, state, now)
                    if contact.solid:
                        return contact
        return corner

    def _probes(self, state: BodyState, now: float) -> list[Contact]:
        """The solid contacts that a movable body could begin now. They are only to be measured."""
        probes: list[Contact] = []
        if state.inverse_mass > 0.0:
            for piece in state.pieces:
                for other in self._toi.within(piece, self._tolerances.slop, now):
                    if is_solid(state, other.state):
                        probes.append(self._contact_set.pair(piece, other))
        return probes

    def _begin(self, probe: Contact, state: BodyState, now: float) -> Contact:
        self._toi.review(state)
        return self._contact_set.begin(probe.piece_a, probe.piece_b, now)

    def _coincides(self, first: Contact, contact: Contact, shared: BodyState, bounces: bool, now: float) -> bool:
        third, found, tolerances = contact.other(shared), self._found, self._tolerances
        # Unequal restitutions in one solve can create energy.
        if (
            third is first.other(shared)
            or not self._stepper.can_solve_again(third)
            or contact.restitution() != first.restitution()
        ):
            return False
        contact.measure(found, now, 0.0)
        cosine = found.nx * self._nx + found.ny * self._ny
        if (contact.a is shared) != (first.a is shared):
            cosine = -cosine
        # A ball that lands beside a join is very near the next tile's corner, and must not be turned aside by it.
        near = tolerances.slop if cosine > FLAT else 4.0 * tolerances.touch
        if found.cornered and cosine <= FLAT:
            return False
        if not -2.0 * tolerances.slop <= found.distance < near:
            return False
        closing = contact.approach(found, now, tolerances.slop)
        if cosine < OPPOSED and abs(closing - self._closing) > tolerances.still_speed:
            return False
        return closing > tolerances.still_speed and (bounces or closing < HARDER * self._closing)


def _is_loose_ball(state: BodyState) -> bool:
    """Whether it is a ball on the move, with no contact but the new one."""
    piece = state.only
    return piece is not None and piece.round and len(state.contacts) == 1 and not state.is_still()
