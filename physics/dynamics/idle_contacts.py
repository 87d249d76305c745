"""Hands the contacts that a solve did not need back from the solver to flight."""

from physics.dynamics.contact import Contact
from physics.dynamics.time_of_impact import TimeOfImpact
from physics.solver.island import Island
from physics.tolerances import SECONDS_TO_SLEEP, Tolerances


def let_go_of_idle_contacts(island: Island, toi: TimeOfImpact, now: float, tolerances: Tolerances) -> None:
    """A pair that nothing presses together may bounce again, and a body that nothing bears may fly."""
    for state in island.bodies:
        state.supported = state.jointed
    for state in island.bounds:
        state.supported = True
    for contact in island.contacts:
        if _bears(contact, now, tolerances):
            contact.a.supported = contact.b.supported = True
    for contact in island.contacts:
        frees = not (contact.a.supported and contact.b.supported)
        if (frees or contact.restitution() > 0.0) and not _bears(contact, now, tolerances):
            contact.let_go()
            toi.review(contact.a if contact.a.inverse_mass > 0.0 else contact.b)


def _bears(contact: Contact, now: float, tolerances: Tolerances) -> bool:
    """Whether the solver has to keep a contact. One that keeps coming back would do so for ever."""
    return (
        contact.total_push + contact.brace1 + contact.brace2 > tolerances.still_speed * contact.mass1
        or contact.distance < -tolerances.slop
        or contact.strikes(now, tolerances.tick) > 1
        or (
            contact.strikes(now, 2.0 * SECONDS_TO_SLEEP) > 1
            and contact.closing(tolerances.slop) > -tolerances.still_speed
        )
    )
