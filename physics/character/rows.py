"""Finds the row of dynamic bodies that a push on the first would move."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.floor_rules import FloorRules
from physics.character.minkowski import Point
from physics.events import Hit
from physics.motion import Motion
from physics.world import World

# A surface is square to a push if the cosine between its normal and the push is above this.
HEAD_ON: Final = 0.99
# The longest row that is followed. The solver passes a push on to any more bodies.
MAX_ROW: Final = 32


class BodyRow:
    """The bodies that meet one after another if the first is moved by `distance` along the unit vector (x, y).

    `room` is how far the first can go until the last stands against something fixed, or infinity. It is negative
    while the row is compressed.
    """

    def __init__(
        self, world: World, pusher: Body, first: Body, x: float, y: float, distance: float, rules: FloorRules
    ) -> None:
        self.bodies: Final = [first]
        self.room = inf
        lift, gone = world._simulation.tolerances.skin * abs(rules.side(x, y)), 0.0
        while len(self.bodies) < MAX_ROW and not self.bodies[-1]._state.links:
            # The cast is raised a little, so that the joins of the floor do not count as walls. It starts further
            # back, so that it measures an overlap too.
            last = self.bodies[-1]
            back, (last_x, last_y) = 0.5 * last._state.thickness, last.position
            start, left = (
                (last_x + rules.up_x * lift - x * back, last_y + rules.up_y * lift - y * back),
                back + distance - gone,
            )
            hit = cast_body(world, last, start, x * left, y * left, [pusher, *self.bodies])
            if hit is None or hit.normal[0] * x + hit.normal[1] * y > -HEAD_ON or hit.body.one_way is not None:
                return
            gone += hit.fraction * left - back
            if not is_loose(hit.body):
                vx, vy = (0.0, 0.0) if hit.body.frozen else hit.body.velocity
                self.room = gone if vx * x + vy * y <= 0.0 else inf
                return
            if hit.body._state.links:
                return
            self.bodies.append(hit.body)


def cast_body(world: World, body: Body, start: Point, dx: float, dy: float, ignore: list[Body]) -> Hit | None:
    """What a body would run into on a move from `start`."""
    layers = [name for name in world.layers.names if world.layers.collides(name, body.layer)]
    return world.shape_cast(
        body.shape, start, (start[0] + dx, start[1] + dy), body.rotation, layers=layers, ignore=ignore
    )


def is_loose(body: Body) -> bool:
    """Whether an impulse from a mover can move a body: it is dynamic, not frozen, and no mover's own."""
    return body.motion is Motion.DYNAMIC and not body.frozen and not body._state.character
