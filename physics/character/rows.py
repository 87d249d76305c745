"""Finds the row of dynamic bodies that a push on the first would move."""

from math import inf
from typing import Final

from exactmath import sincos
from physics.body import Body
from physics.character.floor_rules import FloorRules
from physics.character.outline import Point
from physics.character.shapes import part_index
from physics.events import Hit
from physics.world import World

# A surface is square to a push if the cosine between its normal and the push is above this.
HEAD_ON: Final = 0.99
# The longest row that is followed. The solver passes a push on to any more bodies.
MAX_ROW: Final = 32
# The most bodies on top of a row whose weight is counted.
MAX_LOAD: Final = 64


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
        self._rules: Final = rules
        ignored = [pusher, first]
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
            hit = cast_body(world, last, start, x * left, y * left, ignored)
            if hit is not None and is_loose(hit.body) and self._is_above(hit.body, last):
                ignored.append(hit.body)
                continue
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
            ignored.append(hit.body)

    def loads(self) -> list[float]:
        """The mass that is heaped on each body, times its gravity scale. What lies on two counts for the first."""
        seen, loads = self.bodies.copy(), [0.0] * len(self.bodies)
        for i, base in enumerate(self.bodies):
            heap = [base]
            for lower in heap:
                for body in lower.touching():
                    if len(seen) == len(self.bodies) + MAX_LOAD:
                        return loads
                    if is_loose(body) and not body.trigger and body not in seen and self._is_above(body, lower):
                        seen.append(body)
                        heap.append(body)
                        loads[i] += body.mass * max(body.gravity_scale, 0.0)
        return loads

    def _is_above(self, upper: Body, lower: Body) -> bool:
        """Whether one body is wholly above another, but for an overlap of half of the lower one's inner radius."""
        x, y = self._rules.up_x, self._rules.up_y
        if self._rules.up is None:
            return False
        return _furthest(upper, -x, -y) + _furthest(lower, x, y) <= 0.5 * lower._state.thickness


def _furthest(body: Body, x: float, y: float) -> float:
    """How far a body reaches from the world's origin along the unit vector (x, y)."""
    (s, c), (body_x, body_y) = sincos(body.rotation), body.position
    reaches = [part.corners.extent(c * x + s * y, c * y - s * x) + part.radius for part in part_index(body.shape).parts]
    return body_x * x + body_y * y + max(reaches)


def cast_body(world: World, body: Body, start: Point, dx: float, dy: float, ignore: list[Body]) -> Hit | None:
    """What a body would run into on a move from `start`."""
    search = world._filtered(None, False, ignore, None)
    search.mask = world.layers._rows[body._state.layer]
    return search.sweep(body.shape, start, (start[0] + dx, start[1] + dy), body.rotation)


def is_loose(body: Body) -> bool:
    """Whether an impulse from a mover can move a body: it is dynamic, not frozen, and no mover's own."""
    state = body._state
    return state.dynamic and not state.frozen and not state.character
