"""The node of one of a map's colliders."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import physics
from nodes.bodies.body import Body
from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.channels import Values
from nodes.core.lifecycle import lineage
from nodes.core.scene import Scene
from nodes.core.spatial import is_at_origin
from nodes.core.state import channel_tweens, is_active, scene_of
from nodes.core.tweens.tween import ChannelTween
from nodes.lighting.outline_lender import OutlineLender
from nodes.maps.collision.settings import ColliderSettings
from nodes.maps.geometry import Geometry, shape_of, then, turn
from nodes.maps.objects import MapObject
from physics import Motion
from reactor import Connection
from render import OPACITY, ROTATION, SCALE_X

if TYPE_CHECKING:
    from nodes.maps.collision.collider_set import TileCollider


class MapBody(Body, OutlineLender):
    """Some cells of a tile layer, or an object. It is in a group named as their class, and follows the map's scale."""

    cosmetic = True  # the world's digest has the body already, and the layer's digest has its cells

    source: MapObject | None = None
    """The object that it was made of, or None for cells."""
    _collider_: "TileCollider | None" = None
    _inherited_: physics.Body | None = None  # the body that it is about to take over from its collider
    _stretch_ = IDENTITY
    _resizing_: Connection | None = None
    """Its connection to the ticks, while a tween changes its size."""

    _paced_settings_ = ()  # as for the colliders that have no node yet

    def __init__(self, geometries: tuple[Geometry, ...], settings: ColliderSettings, position: Point) -> None:
        super().__init__(scaled_shape(geometries, IDENTITY), motion=Motion.STATIC)
        self._settings_.update(settings.options)
        self._values_[:2] = position
        self._groups_ = (settings.class_name,) if settings.class_name else ()
        self._geometries_ = geometries
        self._collider_settings_ = settings

    @property
    def class_name(self) -> str:
        return self._collider_settings_.class_name

    @property
    def properties(self) -> Mapping[str, Any]:
        """The properties of its layer, tileset, tile and shape, of which the later override the earlier."""
        return self._collider_settings_.properties

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> physics.Shape | None:
        """Its shape in its own coordinates, whereas `shape` has its scale in the world."""
        return shape_of(self._geometries_, IDENTITY)

    def _check_entry_(self, world: physics.World) -> None:
        world.layers.add(self._settings_.get("layer", "default"))

    # Standing for a tile layer's collider

    def _stand_for_(self, collider: "TileCollider") -> None:
        """Become a child of the collider's set, and take over the collider's body if that is in the world."""
        owner, self._collider_, self._stretch_ = collider.owner, collider, collider.stretch
        if collider.outline is not None:
            self._shape_ = collider.outline
        if collider in owner.colliders:
            self._inherited_ = collider.body if is_active(owner) else None
            owner.adopt(self)
            self._joined_at_, self._inherited_ = owner.joined_at, None
        else:  # an exit, or a query into the past, has met a collider that is gone
            self.destroy()
            self._parent_, self._scene_ = owner, scene_of(owner)

    def _change_scene_(self, scene: Scene | None) -> None:
        super()._change_scene_(scene)
        # A rewind leaves tiles as they are, so it must not take this node for a newcomer.
        self._entry_ = -(self._entry_ if self._collider_ is None else self._collider_.entry)

    def _join_(self) -> None:
        if self._inherited_ is None:
            self._fit_()
        super()._join_()

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        return self._inherited_ or super()._make_body_(pose)

    def _bodies_in_queries_(self) -> list[physics.Body]:
        first = self._collider_ and self._collider_.body
        return [*super()._bodies_in_queries_(), *([first] if first else ())]

    def _mount_(self) -> bool:
        if self._collider_ is not None and self._collider_ in self._collider_.owner.colliders:
            return is_at_origin(self._parent_)  # its set passes the carriers' moves on
        return super()._mount_()

    def _is_in_use_(self) -> bool:
        return bool(self.report or self._children_ or self._joints_ or self.touching)

    def _jump_along_(self, *, even_if_free: bool) -> None:
        """Its set has jumped. A dynamic body goes along with `teleport`, but not with a body's plain jump."""
        if self._body_ is not None and (even_if_free or not self._free_):
            self._carrier_course_changed_()
            self._jump_()

    def _attach_(self) -> None:
        if self._collider_ is not None and self._parent_ is not self._collider_.owner:
            self._collider_.owner.colliders.pop(self._collider_, None)
        was_in_world = self._body_ is not None
        super()._attach_()
        if was_in_world:
            self._follow_scale_()

    def _activity_changed_(self) -> None:
        super()._activity_changed_()
        self._update_grids_()

    def _leave_(self) -> None:
        super()._leave_()
        if self._collider_ is not None and self._scene_ is not None:
            self._collider_.leave(self._scene_)

    def _say_goodbye_(self) -> None:
        if self._collider_ is not None:
            self._collider_.owner.colliders.pop(self._collider_, None)
        self._update_grids_()
        super()._say_goodbye_()

    def _update_grids_(self) -> None:
        if self.source is not None and (map := self.source.layer.map).alive:
            for grid in list(map._grids_.values()):
                grid.follow_object(self)

    # Following the scale

    def _carrier_moved_(self) -> None:
        if self._body_ is not None:
            self._follow_scale_()
            super()._carrier_moved_()

    def _write_(self, first: int, values: Values) -> None:
        super()._write_(first, values)
        if ROTATION <= first < OPACITY:
            self._follow_scale_()

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if SCALE_X <= tween.first < OPACITY:
            self._steer_soon_()

    def _steer_soon_(self) -> None:
        """A shape cannot grow, so while a tween resizes the body, it gets a new one on each tick and at the end."""
        if self._body_ is not None and not self._gone_ and self._inherited_ is None:
            if self._is_being_resized_():
                self._resizing_ = self._resizing_ or self.game.tick.connect(self._resize_, owner=self)
            else:
                self._resize_()
        super()._steer_soon_()

    def _is_being_resized_(self) -> bool:
        a, b, c, d, _, _ = self._stretch_
        first = ROTATION if b or c or abs(a) != abs(d) else SCALE_X  # an uneven scale changes what turns in it
        return any(first <= channel < OPACITY for node in lineage(self) for channel in channel_tweens(node))

    def _resize_(self, _: float = 0) -> None:
        if self._resizing_ is not None and not self._is_being_resized_():
            self._resizing_.disconnect()
            self._resizing_ = None
        self._follow_scale_()

    def _reshape_(self, geometries: tuple[Geometry, ...]) -> None:
        self._geometries_, self._shape_ = geometries, scaled_shape(geometries, self._stretch_)
        if self._body_ is not None:
            self._fit_shape_()

    def _follow_scale_(self) -> None:
        if self._body_ is not None and self._fit_():
            self._jump_()
            self._fit_shape_()
            self._joined_at_ = self._running_loop_.now  # so that a move in the same instant is a jump too

    def _fit_(self) -> bool:
        """Give its shape the scale that the node has in the world, and say whether that is a change."""
        if (stretch := stretch_of(self._world_at_(None), self._angle_at_(None)[0])) == self._stretch_:
            return False
        self._stretch_, self._shape_ = stretch, scaled_shape(self._geometries_, stretch)
        return True

    def _follow_mirror_(self) -> bool:
        """Its shape has the whole of its scale already, signs included."""
        return False


def scaled_shape(geometries: tuple[Geometry, ...], stretch: Affine) -> physics.Shape:
    """At a scale of 0 nothing is left of the geometries, but a body needs a shape, so it gets a speck."""
    return shape_of(geometries, stretch) or physics.Circle(1e-6)


def stretch_of(transform: Affine, angle: float) -> Affine:
    """The part of a transform that a body's position and angle leave for its shape."""
    return IDENTITY if transform[:4] == IDENTITY[:4] else _stretch(*transform[:4], angle)


@functools.lru_cache(maxsize=64)
def _stretch(a: float, b: float, c: float, d: float, angle: float) -> Affine:
    return Affine(*(round(value, 9) + 0.0 for value in then(Affine(a, b, c, d), turn(-angle))))
