"""A tile layer's bodies in the physics world, each of which gets a node only when something asks for one."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import physics
from nodes.bodies.body import physics_body
from nodes.core import lifecycle
from nodes.core.affine import IDENTITY, Affine
from nodes.core.node import Node
from nodes.core.queries import LazyNode
from nodes.core.scene import Scene
from nodes.core.spatial import Rider, dismount, mount, moves_only_when_written
from nodes.core.state import join_group, leave_group, next_entry, scene_of
from nodes.maps.collision.body import MapBody, scaled_shape, stretch_of
from nodes.maps.collision.tile_shapes import Spans, TileShape
from physics import Motion
from reactor import act_as


class BodyPlacement(NamedTuple):
    """Where a layer lies in the world. A body takes the angle, and its shape takes the stretch."""

    transform: Affine
    angle: float
    stretch: Affine


class TileCollider(LazyNode):
    """The merged cells that one body stands for."""

    __slots__ = ("body", "entry", "made", "outline", "owner", "shape", "spans", "stretch")
    name = "MapBody"  # as a server's dump calls it

    def __init__(self, owner: "ColliderSet", shape: TileShape, spans: Spans) -> None:
        self.owner, self.shape, self.spans = owner, shape, spans
        self.made: MapBody | None = None
        self.body: physics.Body | None = None
        """The last body that it had before its node was made."""
        self.outline: physics.Shape | None = None
        """The shape that it gave that body, which has the `stretch`."""
        self.stretch = IDENTITY
        self.entry = 0

    @property
    def alive(self) -> bool:
        return self.made.alive if self.made is not None else self in self.owner.colliders

    def node(self) -> MapBody:
        if self.made is None:
            geometries, position = self.shape.placed(self.spans)
            self.made = act_as(self.owner, MapBody, geometries, self.shape.settings, position)
            self.made._stand_for_(self)
        return self.made

    def is_in_use(self, walked_on: set[object]) -> bool:
        """Whether it is touched or listened to, or has children or joints."""
        if self.made is None and not (self.body and self.body.touching()):
            return False
        return self.node() in walked_on or self.node()._is_in_use_()

    def shrink_to(self, spans: Spans) -> None:
        node, self.spans = self.node(), spans
        node._reshape_(self.shape.geometries(spans, (node.x, node.y)))

    def destroy(self) -> None:
        if self.made is not None:
            self.made.destroy()
            return
        del self.owner.colliders[self]
        if (scene := scene_of(self.owner)) is not None:
            self.leave(scene)

    def leave(self, scene: Scene) -> None:
        _remove((self.made and physics_body(self.made)) or self.body, scene.world)
        if group := self.shape.settings.class_name:
            leave_group(scene, group, self)

    def place(self, world: physics.World, placement: BodyPlacement) -> None:
        """Do to its body what its node would do: add it, jump it, or give it a shape of another size."""
        geometries, origin = self.shape.placed(self.spans)
        body, position, angle = self.body, placement.transform.point(origin), placement.angle
        options, is_resized = self.shape.settings.options, placement.stretch != self.stretch
        if is_resized or self.outline is None:
            self.outline, self.stretch = scaled_shape(geometries, placement.stretch), placement.stretch
        if body is None or body.removed:
            self.body = world.add(self.outline, motion=Motion.STATIC, position=position, rotation=angle, **options)
            self.body.user = self
            return
        if is_resized or math.dist((*body.position, body.rotation), (*position, angle)) > 1e-9:
            body.position, body.rotation = position, angle
        if is_resized:
            body.shape = self.outline
            body.mass = options.get("mass")


class ColliderSet(Node, Rider):
    """The parent of a layer's `MapBody` nodes. It adds, freezes, jumps and removes the bodies that have no node yet.

    Only a node can be swept along, so all the nodes are made once the map moves. Each change goes through the colliders
    in one order, whether they have nodes or not, so that asking for a node never changes the course of a game.
    """

    def __init__(self) -> None:
        super().__init__(name="Colliders", cosmetic=True)
        self.colliders: dict[TileCollider, None] = {}
        self.joined_at = -math.inf
        self._placement_: BodyPlacement | None = None  # None while the bodies are out of the world
        self._teleporting_at_ = -math.inf

    def insert(self, shape: TileShape, groups: list[Spans]) -> list[TileCollider]:
        colliders = [TileCollider(self, shape, spans) for spans in groups]
        self.colliders |= dict.fromkeys(colliders)
        if self._scene_ is not None:
            _declare_layers(colliders, self._scene_.world)
            _enrol(colliders, self._scene_)
            self._update_(colliders, lambda _: None)
        return colliders

    def adopt(self, node: MapBody) -> None:
        """Add a collider's node, even in a scene that is finishing, which stays whole for its scripts' clean-up."""
        is_ending, self._ending_ = self._ending_, False
        try:
            self.add(node)
        finally:
            self._ending_ = is_ending

    def _update_(self, colliders: Collection[TileCollider], tell: Callable[[MapBody], object]) -> None:
        """Bring the bodies that have no node to the set's present state, and `tell` each node."""
        if self._scene_ is None:
            return
        old, new = self._placement_, self._present_placement_() if self._active_ else None
        if new is not None and (old is None or old.stretch != new.stretch):
            self.joined_at = self._running_loop_.now
        self._placement_ = new
        world, has_moved, is_still = self._scene_.world, new != old, moves_only_when_written(self)
        for collider in list(colliders):
            if collider.made is None and new is None:
                _remove(collider.body, world)
            elif collider.made is None and new is not None:
                if has_moved or collider.body is None:
                    collider.place(world, new)
                collider.body.frozen = self._frozen_  # type: ignore[union-attr]
                if not is_still:
                    collider.node()
            if collider.made is not None:
                tell(collider.made)

    def _present_placement_(self) -> BodyPlacement:
        transform, angle = self._world_at_(None), self._angle_at_(None)[0]
        return BodyPlacement(transform, angle, stretch_of(transform, angle))

    # The set hears of a change in the tree before its nodes, and brings each up to date in its collider's turn

    def _check_entry_(self, world: physics.World) -> None:
        _declare_layers(self.colliders, world)

    def _change_scene_(self, scene: Scene | None) -> None:
        super()._change_scene_(scene)
        self._entry_ = -self._entry_  # a rewind leaves tiles as they are, so it must not take the set for a newcomer
        if scene is not None:
            _enrol(self.colliders, scene)

    def _attach_(self) -> None:
        super()._attach_()
        mount(self, self)
        self._update_(self.colliders, lambda node: lifecycle.enter([node], self._scene_))

    def _activity_changed_(self) -> None:
        self._update_(self.colliders, lifecycle.refresh)

    def _detach_(self) -> None:
        super()._detach_()
        dismount(self, self)

    def _leave_(self) -> None:
        super()._leave_()
        self._placement_ = None
        if self._scene_ is not None:
            for collider in self.colliders:
                collider.leave(self._scene_)
        if self._gone_:
            self.colliders.clear()

    # The set rides on the map on behalf of its nodes

    def _carrier_moved_(self) -> None:
        if (old := self._placement_) is not None and self._teleporting_at_ != self._running_loop_.now:
            new = self._present_placement_()
            if new != old and new.stretch == old.stretch and self.joined_at != self._running_loop_.now:
                self._make_nodes_()
            self._update_(self.colliders, MapBody._carrier_moved_)

    def _carrier_course_changed_(self) -> None:
        if self._placement_ is not None:
            self._make_nodes_()
            self._update_(self.colliders, MapBody._carrier_course_changed_)

    def _carrier_will_teleport_(self) -> None:
        if self._placement_ is not None:
            self._teleporting_at_ = self._running_loop_.now
            self._update_(self.colliders, MapBody._carrier_will_teleport_)

    def _carrier_teleported_(self) -> None:
        was_told, self._teleporting_at_ = self._teleporting_at_ != -math.inf, -math.inf
        self._update_(self.colliders, lambda node: node._jump_along_(even_if_free=was_told))

    _carrier_skipped_ = _carrier_moved_

    def _steered_bodies_(self) -> list[physics.Body]:
        nodes = (collider.made for collider in self.colliders if collider.made is not None)
        return [body for node in nodes if (body := physics_body(node)) and node.motion is not Motion.DYNAMIC]

    def _make_nodes_(self) -> None:
        for collider in self.colliders:
            collider.node()


def _declare_layers(colliders: Collection[TileCollider], world: physics.World) -> None:
    for shape in dict.fromkeys(collider.shape for collider in colliders):
        world.layers.add(shape.settings.options.get("layer", "default"))


def _enrol(colliders: Collection[TileCollider], scene: Scene) -> None:
    """Keep each collider's place among the scene's nodes, and in its class's group."""
    for collider in colliders:
        collider.entry = next_entry(scene)
        if group := collider.shape.settings.class_name:
            join_group(scene, group, collider)


def _remove(body: physics.Body | None, world: physics.World) -> None:
    if body is not None and not body.removed:
        world.remove(body)
