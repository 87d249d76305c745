"""How particles meet bodies."""

from collections.abc import Iterable
from typing import Literal, get_args

from nodes.core.checks import fraction, layer_names, one_of, optional, positive
from nodes.core.registry import register
from nodes.particles.emitter_settings import EmitterSettings, magnitude
from render import Resource

Response = Literal["die", "bounce", "stick"]

MOST_COLLIDING = 10_000
"""The most colliding particles that one node may have alive, and the most that it may emit in a second."""


@register
class ParticleCollider(Resource):
    """Makes each particle a circle that is swept against the scene's bodies, and so a part of the game.

    Solid bodies on `layers` (or on any) give it the `response`. Those on the layers `through` are reported and do not
    stop it, and with `triggers` the same goes for triggers on either. A bounce keeps `restitution` of the speed into
    the surface, and loses `friction` of that along it.
    """

    def __init__(
        self,
        response: Response = "die",
        *,
        radius: float = 2,
        layers: Iterable[str] | None = None,
        through: Iterable[str] = (),
        triggers: bool = False,
        restitution: float = 0.5,
        friction: float = 0.2,
    ) -> None:
        self.response: Response = one_of(get_args(Response))(response, "response")
        self.radius: float = positive(radius, "radius")
        self.layers: tuple[str, ...] | None = optional(layer_names)(layers, "layers")
        self.through: tuple[str, ...] = layer_names(through, "through")
        self.triggers = bool(triggers)
        self.restitution: float = fraction(restitution, "restitution")
        self.friction: float = fraction(friction, "friction")


def check_can_collide(settings: EmitterSettings) -> None:
    for name in "attraction", "vortex", "turbulence":
        if magnitude(getattr(settings, name)):
            raise ValueError(f"colliding particles have no {name}: they feel only gravity, drag and wind")
    for name in "limit", "rate":
        if getattr(settings, name) > MOST_COLLIDING:
            raise ValueError(f"the {name} of colliding particles is at most {MOST_COLLIDING:,}")
