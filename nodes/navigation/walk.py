"""Taking a node along a route."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Self

from nodes.bodies.body import Body
from nodes.character.node import Character
from nodes.core.checks import positive
from nodes.core.node import Node
from nodes.core.state import channel_tweens
from nodes.core.tweens.tween import Tween
from physics import Motion
from physics.paths.outline import Point, squared_gap
from reactor import Completion, Pair, Script, Vector, belongings_of, loop_of, pair
from render import X, Y

# In pixels.
THERE = 1e-6
NEAR_ENOUGH = 0.5
"""How far a body may end from the last point, when drag or a contact has spoiled its last step."""
CORNER = 1.0
"""By how much a step may cut a corner. One that would cut more ends on it."""
HEADWAY = 0.1
"""The part of a step that counts as progress."""


def follow(node: Node, route: Iterable[Pair], *, speed: float, patience: float = 1.0) -> "Walk":
    """Start to take `node` through points of the world, at `speed` pixels a second. It replaces the node's last walk.

    A character or a dynamic body goes by its velocity, and gives up when it has been held up for `patience` seconds.
    """
    if not isinstance(node, Node):
        raise TypeError(f"follow takes a node and then a route, not {node!r}")
    if route is None:
        raise TypeError("the route is None, as no way was found: check for that, or search with nearest=True")
    points = [pair(point, "each point of the route") for point in route]
    wait = patience if patience == math.inf else positive(patience, "patience")
    return Walk(node, points, positive(speed, "speed"), wait)


def walk_of(node: Node) -> "Walk | None":
    """The walk that a node is on, if any."""
    return next((each for each in belongings_of(node) if isinstance(each, Walk) and not each.over), None)


class Walk(Completion[bool]):
    """What `follow` returns. Awaiting it gives true on arrival, or false if it was stopped, replaced or held up."""

    def __init__(self, node: Node, points: list[Point], speed: float, patience: float) -> None:
        if (other := walk_of(node)) is not None:
            other.stop()
        super().__init__(node)
        self._node = node
        self._ahead = deque(points)
        self._speed = speed
        self._patience = patience
        self._tween: Tween | None = None
        self._steered: Body | None = None
        self._script = Script(node, self._run, name=follow)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """A `with` block stops it on the way out, and so ties it to a script."""
        self.stop()

    @property
    def over(self) -> bool:
        """Whether it has arrived, given up, been stopped or lost its node."""
        return self.done or self._gone

    @property
    def remaining(self) -> list[Vector]:
        """The points that it has yet to pass."""
        return [Vector(*point) for point in self._ahead]

    @property
    def heading(self) -> Vector:
        """The direction in which it is going, of length 1, or (0, 0) once it is over."""
        x, y = self._node.world_position
        for to_x, to_y in () if self.over else self._ahead:
            if (gap := math.hypot(to_x - x, to_y - y)) > THERE:
                return Vector((to_x - x) / gap, (to_y - y) / gap)
        return Vector(0, 0)

    def stop(self) -> None:
        """End it, and leave the node standing where it is. Does nothing if it has ended."""
        self._script.cancel()
        self._finish(False)

    def _label(self) -> str:
        return "a walk"

    def _finish(self, arrived: bool) -> None:
        if not self.over:
            if self._tween is not None:
                self._tween.stop()
            if self._steered is not None:
                self._steered.velocity = (0, 0)
            self.complete(arrived)

    async def _run(self) -> None:
        node = self._node
        if isinstance(node, Character) or (isinstance(node, Body) and node.motion is Motion.DYNAMIC):
            self._finish(await self._steer(node))
        else:
            self._finish(await self._glide(node))

    async def _glide(self, node: Node) -> bool:
        while self._ahead:
            if (gap := math.dist(node.world_position, self._ahead[0])) > THERE:
                parent = node.parent
                self._tween = Node.tween(node, "world_position", to=self._ahead[0], seconds=gap / self._speed)
                arrived = await self._tween
                if node.parent is not parent:  # the tween was in the old parent's coordinates
                    continue
                if not arrived:
                    return False
            self._ahead.popleft()
        return True

    async def _steer(self, body: Body) -> bool:
        self._steered, ahead = body, self._ahead
        rate = loop_of(body).ticks.rate
        step = self._speed / rate
        best, since, last_step = (len(ahead), math.inf), body.time, False
        while ahead and body.motion is not Motion.STATIC:
            x, y = body.world_position
            if len(ahead) == 1 and math.dist((x, y), ahead[0]) <= (NEAR_ENOUGH if last_step else THERE):
                ahead.clear()
                break
            to_x, to_y = self._aim((x, y), step)
            body.velocity = (to_x - x) * rate, (to_y - y) * rate
            last_step = (to_x, to_y) == ahead[-1]
            if (left := (len(ahead), math.dist((x, y), ahead[0]))) < (best[0], best[1] - HEADWAY * step):
                best, since = left, body.time
            elif body.time - since >= self._patience:
                break
            await body.game.tick
            if channel_tweens(body).keys() & {X, Y}:  # a tween has taken it over
                self._steered = None
                break
        return not ahead

    def _aim(self, here: Point, step: float) -> Point:
        """Where to be on the next tick. The points that are passed on the way there are dropped."""
        ahead, corner = self._ahead, here
        passed: list[Point] = []
        while True:
            gap = math.dist(corner, ahead[0])
            to_x, to_y = ahead[0]
            if gap > step:
                to_x, to_y = corner[0] + (to_x - corner[0]) * step / gap, corner[1] + (to_y - corner[1]) * step / gap
            dx, dy = to_x - here[0], to_y - here[1]
            if any(squared_gap(x - here[0], y - here[1], dx, dy) > CORNER * CORNER for x, y in passed):
                ahead.appendleft(corner)
                return corner
            if gap > step or len(ahead) == 1:
                return to_x, to_y
            corner, step = ahead.popleft(), step - gap
            passed.append(corner)
