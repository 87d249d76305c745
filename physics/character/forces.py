"""What acts on a character beside gravity and contacts: its own force, damping and drag, and fields."""

import math
from typing import Any

from exactmath import expm1
from physics import arguments
from physics.body import Body
from physics.character.outline import Point
from physics.field import Field


def has_own_forces(body: Body) -> bool:
    state = body._state
    return state.force_x != 0.0 or state.force_y != 0.0 or state.damping + state.drag > 0.0 or state.law is not None


def fields_around(body: Body) -> list[Field]:
    """The fields that a body is in, oldest first. Fields with the same settings count once, as for dynamic bodies."""
    state = body._state
    if all(contact.other(state).field is None for contact in state.contacts):
        return []
    fields: dict[object, Field] = {}
    for other in body.touching():
        field = other.field
        if other.trigger and field is not None:
            settings = field.gravity, field.wind, field.viscosity
            fields.pop(settings, None)
            fields[settings] = field
    return list(fields.values())


def accelerated(body: Body, velocity: Point, fields: list[Field], now: float, seconds: float) -> Point:
    """The velocity after so long under `v' = a - k v`, whose solution is `v + (a - k v) (1 - exp(-k t)) / k`."""
    (vx, vy), (force_x, force_y) = velocity, body.force
    law: Any = body.force_law
    if law is not None:
        law_x, law_y = arguments.pair("what a force law returns", law(body.center, velocity, now))
        force_x, force_y = force_x + law_x, force_y + law_y
    ax, ay, resistance = force_x / body.mass, force_y / body.mass, body.damping + body.drag * math.hypot(vx, vy)
    for field in fields:
        ax, ay = ax + field.viscosity * field.wind[0], ay + field.viscosity * field.wind[1]
        resistance += field.viscosity
    span = -expm1(-resistance * seconds) / resistance if resistance else seconds
    return vx + (ax - resistance * vx) * span, vy + (ay - resistance * vy) * span
