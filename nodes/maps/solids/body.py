"""The static bodies that a map makes."""

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import physics
from nodes.bodies.body import Body
from nodes.bodies.physics_node import PhysicsNode
from nodes.bodies.system import PhysicsSystem
from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.channels import Values
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.tweens.tween import ChannelTween
from nodes.lighting.outline_lender import OutlineLender
from nodes.maps.figures import Figure, shape_of, then, turn
from nodes.maps.objects import MapObject
from nodes.maps.solids.surfaces import Surface
from physics import Motion
from reactor import Connection
from render import OPACITY, ROTATION, SCALE_X

if TYPE_CHECKING:
    from nodes.core.scene import Scene
    from nodes.maps.solids.colliders import Patch

_NEAR = 0.006
"""In metres: a little more than the gap at which a lasting contact ends."""


class OnDemand:
    """An attribute that a copy of a body does not have until it is asked for, since most are never touched."""

    def __init__(self, make: Callable[["MapBody"], object]) -> None:
        self._make = make

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, body: "MapBody | None", owner: type) -> Any:
        return self if body is None else vars(body).setdefault(self._name, self._make(body))


class MapBody(Body, OutlineLender):
    """Some cells of a tile layer, or an object. It is in a group named as their class, and follows the map's scale."""

    cosmetic = True  # the world's digest has it already, and its layer's has its cells

    source: MapObject | None = None
    """Its object, if it is one."""
    _patch_: "Patch | None" = None
    _stretch_ = IDENTITY
    _replacing_ = False
    _resizing_: Connection | None = None
    """To the ticks, while a tween changes its size."""

    _first_settings_: dict[str, Any]
    _settings_ = OnDemand(lambda body: body._first_settings_.copy())
    _belongings_, _children_, _riders_, _tweens_ = (OnDemand(lambda _: {}) for _ in range(4))

    def __init__(self, figures: tuple[Figure, ...], surface: Surface, position: Point) -> None:
        shape = shape_of(figures, IDENTITY)
        assert shape is not None
        super().__init__(shape, motion=Motion.STATIC)
        self._settings_.update(surface.options)
        self._values_[:2] = position
        self._groups_ = (surface.class_name,) if surface.class_name else ()
        self._figures_of_shape_ = figures
        self._surface_ = surface

    @property
    def class_name(self) -> str:
        return self._surface_.class_name

    @property
    def properties(self) -> Mapping[str, Any]:
        """Those of its layer, tileset, tile and shape, of which the later override the earlier."""
        return self._surface_.properties

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> physics.Shape | None:
        """In its own coordinates. Its `shape` has its scale in the world."""
        return shape_of(self._figures_of_shape_, IDENTITY)

    def _check_entry_(self, world: physics.World) -> None:
        if (layer := self._settings_.get("layer", "default")) != "default":
            world.layers.add(layer)

    def _change_scene_(self, scene: "Scene | None") -> None:
        super()._change_scene_(scene)
        self._entry_ = -self._entry_  # a rewind leaves tiles as they are, so it must not take this for a newcomer

    def _join_(self) -> None:
        self._fit_()
        super()._join_()

    def _is_still_(self) -> bool:
        """Whether only a write could move it."""
        node: Node | None = self
        while node is not None and not node._tweens_ and (node is self or not isinstance(node, PhysicsNode)):
            node = node.parent
        return node is None and self._motion_ is Motion.STATIC

    def _activity_changed_(self) -> None:
        body = self._body_
        if body is not None and self._active_ and body.motion is Motion.STATIC and self._is_still_():
            body.frozen = self._frozen_  # which is all that a pause means to it
        else:
            super()._activity_changed_()
        self._update_grids_()

    def _say_goodbye_(self) -> None:
        self._update_grids_()
        super()._say_goodbye_()

    def _update_grids_(self) -> None:
        if self.source is not None and (map := self.source.layer.map).alive:
            for grid in list(map._grids_.values()):
                grid._follow_object(self)

    def _attach_(self) -> None:
        was_in_world = self._body_ is not None
        super()._attach_()
        if was_in_world and self._body_ is not None:
            self._follow_scale_()

    def _carrier_moved_(self) -> None:
        self._follow_scale_()
        super()._carrier_moved_()

    def _write_(self, first: int, values: Values) -> None:
        super()._write_(first, values)
        if self._body_ is not None and ROTATION <= first < OPACITY:
            self._follow_scale_()

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if SCALE_X <= tween.first < OPACITY:
            self._steer_soon_()

    def _steer_soon_(self) -> None:
        """A shape cannot grow, so while a tween resizes it, it gets a new one on each tick, and one at the end."""
        if self._body_ is not None and not self._gone_ and not self._replacing_:
            if self._is_being_resized_():
                self._resizing_ = self._resizing_ or self.game.tick.connect(self._resize_, owner=self)
            else:
                self._resize_()
        super()._steer_soon_()

    def _is_being_resized_(self) -> bool:
        a, b, c, d, _, _ = self._stretch_
        first = ROTATION if b or c or abs(a) != abs(d) else SCALE_X  # an uneven scale changes what turns in it
        return any(first <= channel < OPACITY for node in lineage(self) for channel in node._tweens_)

    def _resize_(self, _: float = 0) -> None:
        if self._resizing_ is not None and not self._is_being_resized_():
            self._resizing_.disconnect()
            self._resizing_ = None
        if self._body_ is not None:
            self._follow_scale_()

    def _dismount_(self) -> None:
        if not self._replacing_:  # during which a carrier may be going through its riders
            super()._dismount_()

    def _take_charge_(self) -> None:
        assert self._body_ is not None
        if self._body_.shape is not self._shape_:
            self._replace_body_()
        super()._take_charge_()

    def _reshape_(self, figures: tuple[Figure, ...]) -> None:
        self._figures_of_shape_ = figures
        self._shape_ = shape_or_speck(figures, self._stretch_)
        if self._body_ is not None:
            self._replace_body_()

    def _follow_scale_(self) -> None:
        if self._fit_():
            self._jump_()
            self._replace_body_()

    def _fit_(self) -> bool:
        """Give its shape the scale that it has in the world, and say whether that is a change."""
        world = self._world_at_(None)
        stretch = IDENTITY if world[:4] == IDENTITY[:4] else _stretch(*world[:4], self._angle_at_(None)[0])
        if stretch == self._stretch_:
            return False
        self._stretch_, self._shape_ = stretch, shape_or_speck(self._figures_of_shape_, stretch)
        return True

    def _replace_body_(self) -> None:
        """Give it a new body in the world, with which its joints and its contacts go on."""
        old, world, loop = self._body_, self.scene.world, self._running_loop_
        assert old is not None
        touched = [other for other in old.touching() if isinstance(other.user, Body)]
        self._replacing_ = True
        self._exit_world_()
        self._replacing_ = False
        self._activity_changed_()
        assert self._body_ is not None
        self._body_.motion = old.motion
        margin = _NEAR * self.scene.unit
        staying = [other for other in touched if _is_near(other, self._body_, world, margin)]
        self.game.services[PhysicsSystem].handovers.expect(old, staying, loop.ticks.next_time + 1 / loop.ticks.rate)


def shape_or_speck(figures: tuple[Figure, ...], stretch: Affine) -> physics.Shape:
    """At a scale of 0 there is nothing left of them, but a body needs a shape."""
    return shape_of(figures, stretch) or physics.Circle(1e-6)


@functools.lru_cache(maxsize=64)
def _stretch(a: float, b: float, c: float, d: float, angle: float) -> Affine:
    """What is left of a transform once a body has taken its angle."""
    return Affine(*(round(value, 9) + 0.0 for value in then(Affine(a, b, c, d), turn(-angle))))


def _is_near(other: physics.Body, body: physics.Body, world: physics.World, margin: float) -> bool:
    x, y = other.position
    shifts = ((margin, margin), (margin, -margin), (-margin, margin), (-margin, -margin))
    return any(body in world.overlap(other.shape, (x + dx, y + dy), other.rotation, triggers=True) for dx, dy in shifts)
