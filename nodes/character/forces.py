"""What acts on a character beside gravity and contacts: its own force, damping and drag, and fields."""

import math

import physics
from exactmath import expm1
from physics import Field

FORCE_SETTINGS = frozenset(("force", "force_law", "damping", "drag"))


def fields_around(body: physics.Body) -> list[Field]:
    """The fields that a body is in, oldest first. Fields with the same settings count once, as for dynamic bodies."""
    fields: dict[object, Field] = {}
    for other in body.touching():
        if other.trigger and (field := other.field) is not None:
            settings = field.gravity, field.wind, field.viscosity
            fields.pop(settings, None)
            fields[settings] = field
    return list(fields.values())


def accelerated(
    body: physics.Body, velocity: tuple[float, float], fields: list[Field], now: float, seconds: float
) -> tuple[float, float]:
    """The velocity after so long under `v' = a - k v`, whose solution is `v + (a - k v) (1 - exp(-k t)) / k`."""
    (vx, vy), (force_x, force_y) = velocity, body.force
    if body.force_law is not None:
        law_x, law_y = body.force_law(body.center, velocity, now)
        force_x, force_y = force_x + law_x, force_y + law_y
    ax, ay, resistance = force_x / body.mass, force_y / body.mass, body.damping + body.drag * math.hypot(vx, vy)
    for field in fields:
        ax, ay = ax + field.viscosity * field.wind[0], ay + field.viscosity * field.wind[1]
        resistance += field.viscosity
    span = -expm1(-resistance * seconds) / resistance if resistance else seconds
    return vx + (ax - resistance * vx) * span, vy + (ay - resistance * vy) * span
