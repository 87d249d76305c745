"""Asking a scene's world what is where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, Unpack, cast

import physics
from nodes.core.node import Node
from reactor import Pair, Vector

Body: TypeAlias = Any
"""A `nodes.Body`. That class is in a layer above this one, so a type checker is not told of it."""

HIDDEN_LAYER = "(particles)"
"""The layer of the triggers that the engine puts in a world with no node of their own. Queries leave it out."""


class LazyNode:
    """Stands for a node that is made only when something asks for it: as a physics body's `user`, and in a group."""

    __slots__ = ()

    def node(self) -> Node:
        """The same node on every call. It is a destroyed one if the thing that it stands for is gone."""
        raise NotImplementedError


def check_layers(world: physics.World, names: Iterable[str]) -> None:
    """Refuse the name of a collision layer that the world has not declared."""
    for name in names:
        world.layers.collides(name, name)


def node_of(body: physics.Body) -> Any:
    """The node of a body in a scene's world, which this call may make. For a body that has none, its `user`."""
    user = body.user
    return user.node() if isinstance(user, LazyNode) else user


@dataclass(frozen=True)
class RayHit:
    """Where a ray or a cast shape met `body`, `fraction` of the way along. `normal` points out of the body."""

    body: Body
    point: Vector
    normal: Vector
    fraction: float


class QueryFilter(TypedDict, total=False):
    """The keywords of every query."""

    layers: Iterable[str] | None
    """The names of the layers to keep to."""
    triggers: bool
    """Whether triggers count."""
    ignore: Body | Iterable[Body] | None
    at: float | None
    """A past game time, within the scene's `history`."""


class SceneQueries(Node):
    """The queries of a `Scene`. Points are in the world."""

    _world_: physics.World | None = None

    @property
    def world(self) -> physics.World:
        """Its physics world, for the collision matrix. The loop advances it, and bodies join it as nodes."""
        return self._world_ if self._world_ is not None else cast(physics.World, self.scene._world_)

    def raycast(self, start: Pair, end: Pair, **among: Unpack[QueryFilter]) -> RayHit | None:
        """The first body on the way from `start` to `end`."""
        return _hit(self.world.raycast(start, end, **self._filter_(among)))

    def circle_cast(self, radius: float, start: Pair, end: Pair, **among: Unpack[QueryFilter]) -> RayHit | None:
        return _hit(self.world.circle_cast(radius, start, end, **self._filter_(among)))

    def shape_cast(
        self, shape: physics.Shape, start: Pair, end: Pair, rotation: float = 0, **among: Unpack[QueryFilter]
    ) -> RayHit | None:
        return _hit(self.world.shape_cast(shape, start, end, rotation, **self._filter_(among)))

    def point_query(self, point: Pair, **among: Unpack[QueryFilter]) -> list[Body]:
        """The bodies that a point is in, oldest first."""
        return [node_of(body) for body in self.world.point_query(point, **self._filter_(among))]

    def overlap(
        self, shape: physics.Shape, position: Pair, rotation: float = 0, **among: Unpack[QueryFilter]
    ) -> list[Body]:
        """The bodies that a shape would overlap, oldest first."""
        found = self.world.overlap(shape, position, rotation, **self._filter_(among))
        return [node_of(body) for body in found]

    def _filter_(self, among: QueryFilter) -> dict[str, Any]:
        if among.get("triggers") and among.get("layers") is None:
            among = {**among, "layers": [name for name in self.world.layers.names if name != HIDDEN_LAYER]}
        if (ignore := among.get("ignore")) is None:
            return dict(among)
        nodes = ignore if isinstance(ignore, Iterable) else [ignore]
        return {
            **among,
            "ignore": [body for node in nodes if node._scene_ is self for body in node._bodies_in_queries_()],
        }


def _hit(hit: physics.Hit | None) -> RayHit | None:
    if hit is None:
        return None
    return RayHit(node_of(hit.body), Vector(*hit.point), Vector(*hit.normal), hit.fraction)
