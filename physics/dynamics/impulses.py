"""Sequential impulses: the steps that every way of solving an island is made of.

They work on the bodies' trial velocities. Each contact asks that its bodies separate at no less than its `target`
speed, with an impulse that can only push, and with friction of up to `grip` times that impulse.
"""

import math
from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.island import Island
from physics.dynamics.state import State
from physics.motion import Motion
from physics.tolerances import Tolerances

KEEP_OUT_PASSES: Final = 4


def prepare(contact: Contact) -> None:
    """Set up a contact with no impulse yet, and give an immovable side its trial velocity."""
    a, b = contact.a, contact.b
    contact.mass = 1.0 / (a.inverse_mass + b.inverse_mass)
    contact.grip = math.sqrt(a.friction * b.friction)
    contact.normal_impulse = contact.tangent_impulse = 0.0
    if a.inverse_mass == 0.0:
        _prepare_immovable(a)
    elif b.inverse_mass == 0.0:
        _prepare_immovable(b)


def _prepare_immovable(state: State) -> None:
    state.trial_vx = state.vx
    state.trial_vy = state.vy


def separating_speed(contact: Contact) -> float:
    a, b = contact.a, contact.b
    return (a.trial_vx - b.trial_vx) * contact.nx + (a.trial_vy - b.trial_vy) * contact.ny


def apply(contact: Contact, normal: float, tangent: float) -> None:
    """Give a an impulse along the normal and the tangent (-ny, nx), and b its opposite."""
    a, b = contact.a, contact.b
    x = normal * contact.nx - tangent * contact.ny
    y = normal * contact.ny + tangent * contact.nx
    a.trial_vx += x * a.inverse_mass
    a.trial_vy += y * a.inverse_mass
    b.trial_vx -= x * b.inverse_mass
    b.trial_vy -= y * b.inverse_mass


def correct(contact: Contact, target: float, give: float) -> float:
    """Move one contact's impulses toward what it asks for, and return by how much they changed.

    `give` is 0 for a rigid contact. Above that, it is the share of the impulse that a soft one lets go.
    """
    a, b = contact.a, contact.b
    vx, vy = a.trial_vx - b.trial_vx, a.trial_vy - b.trial_vy
    # normal = max(0, (1 - give) (normal + mass (target - v.n)))
    wanted = contact.normal_impulse + contact.mass * (target - vx * contact.nx - vy * contact.ny)
    normal = max((1.0 - give) * wanted, 0.0)
    # tangent = clamp(tangent - mass v.t, -grip normal, grip normal)
    limit = contact.grip * normal
    tangent = max(-limit, min(contact.tangent_impulse - contact.mass * (vy * contact.nx - vx * contact.ny), limit))
    more_normal, more_tangent = normal - contact.normal_impulse, tangent - contact.tangent_impulse
    contact.normal_impulse = normal
    contact.tangent_impulse = tangent
    apply(contact, more_normal, more_tangent)
    return abs(more_normal) + abs(more_tangent)


def converge(contacts: list[Contact], budget: i64, tolerances: Tolerances) -> None:
    """Correct rigid contacts in turn until they agree, or until about `budget` corrections have been made."""
    if len(contacts) == 1:
        correct(contacts[0], contacts[0].target, 0.0)
        return
    precision = 1e-3 * tolerances.still_speed
    agreed = False
    while budget > 0 and not agreed:
        agreed = True
        for contact in contacts:
            if correct(contact, contact.target, 0.0) > precision * contact.mass:
                agreed = False
        budget -= len(contacts)


def keep_out(island: Island, tolerances: Tolerances) -> None:
    """Whatever the solver left undone, see that no trial velocity takes its body deep into an immovable one.

    A body that is caught between walls stops, since standing still offends no static body.
    """
    for attempt in range(KEEP_OUT_PASSES + 1):
        clear = True
        for i in range(island.first_immovable, len(island.contacts)):
            contact = island.contacts[i]
            room = max(contact.distance + min(tolerances.skin, contact.leeway()), 0.0)
            excess = -room / tolerances.tick - separating_speed(contact)
            if excess <= tolerances.still_speed:
                continue
            clear = False
            if attempt < KEEP_OUT_PASSES - 1:
                apply(contact, excess * contact.mass, 0.0)
            elif contact.a.motion is Motion.STATIC or contact.b.motion is Motion.STATIC:
                if attempt < KEEP_OUT_PASSES:
                    apply(contact, excess * contact.mass, 0.0)
                else:
                    contact.a.trial_vx = contact.a.trial_vy = contact.b.trial_vx = contact.b.trial_vy = 0.0
        if clear:
            return
