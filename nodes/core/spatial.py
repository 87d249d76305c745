"""The part of a node that has a transform and a colour."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from pyglm.glm import dvec2

from nodes.core.affine import IDENTITY, Affine
from nodes.core.channels import Values, flash_parts, scale_pair, tint_parts
from nodes.core.colors import Color
from nodes.core.properties import HotProperty, Property
from nodes.core.render_link import RenderLink
from reactor import Owner, Pair, Vector, number, pair, vector_of
from render import (
    FLASH,
    FLASH_RED,
    NEUTRAL,
    OPACITY,
    RED,
    ROTATION,
    SCALE_X,
    SCALE_Y,
    RenderItem,
    X,
    Y,
    write_pair,
    write_position,
)

if TYPE_CHECKING:
    import physics
    from nodes.core.node import Node
    from nodes.core.tweens.tween import ChannelTween

_IDENTITY_VALUES = list(NEUTRAL[:OPACITY])
Solved = dict[object, dict[Any, float]]
"""For each constraint that has been solved, the rotations of its nodes."""


class Rider:
    """Something that has to hear when a node above it moves, as a body does. See `mount`."""

    def _carrier_moved_(self) -> None:
        """The position, rotation or scale of a carrier has been written."""

    def _carrier_course_changed_(self) -> None:
        """A tween of a carrier's transform has started, paused, resumed or ended, or its velocity has changed."""

    def _carrier_will_teleport_(self) -> None:
        """A carrier is about to jump."""

    def _carrier_teleported_(self) -> None:
        """A carrier has jumped, and nothing is to be swept along the way."""

    def _carrier_skipped_(self) -> None:
        """A clip has made a carrier's value jump, at a step or a seam."""

    def _steered_bodies_(self) -> "list[physics.Body]":
        """The rider's bodies that go wherever a carrier takes them."""
        return []


class Spatial(Owner):
    """Position, rotation, scale, opacity, tint and flash, each relative to the parent's.

    A tweened value is worked out when it is read, so it is exact at any instant and costs nothing in between.
    """

    _parent_: "Node | None" = None
    _render_link_: RenderLink | None = None
    _render_item_: RenderItem | None = None
    """The link and the render item are set while the renderer mirrors the node."""
    _is_plain_: ClassVar[bool] = True
    """Whether its class leaves the reading and writing of channels as they are here."""
    _starts_plain_: ClassVar[bool] = True
    """Whether the class leaves them so until the node first enters a scene."""
    _appearance_listener_: Callable[[], None] | None = None
    _is_constrained_ = False
    """Whether its rotation depends on other nodes, as under inverse kinematics, and so changes with no notice."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._starts_plain_ = cls._is_plain_ = cls._write_ is Spatial._write_ and cls._values_at_ is Spatial._values_at_

    def __init__(self) -> None:
        super().__init__()
        self._values_ = list(NEUTRAL)
        self._direct_ = self._values_ if self._starts_plain_ else None
        """The same list as `_values_`, while nothing else has a say in them: no tween, rider, body or layout."""
        self._tweens_: dict[int, ChannelTween] = {}
        self._riders_: dict[Rider, None] = {}

    def _get_position_(self) -> Vector:
        values = self._direct_ or self._values_at_(None)
        return vector_of(values[X], values[Y])

    def _set_position_(self, value: Pair) -> None:
        if not write_pair(self._direct_, self._render_item_, value, dvec2):
            self._write_(X, pair(value, "position"))

    def _get_x_(self) -> float:
        return (self._direct_ or self._values_at_(None))[X]

    def _set_x_(self, value: float) -> None:
        if not write_position(self._direct_, self._render_item_, value, self._values_[Y]):
            self._write_(X, (number(value, "x"),))

    def _get_y_(self) -> float:
        return (self._direct_ or self._values_at_(None))[Y]

    def _set_y_(self, value: float) -> None:
        if not write_position(self._direct_, self._render_item_, self._values_[X], value):
            self._write_(Y, (number(value, "y"),))

    def _get_rotation_(self) -> float:
        return self._values_at_(None)[ROTATION]

    def _set_rotation_(self, value: float) -> None:
        self._write_(ROTATION, (number(value, "rotation"),))

    def _get_scale_(self) -> Vector:
        return vector_of(*self._values_at_(None)[SCALE_X : SCALE_X + 2])

    def _set_scale_(self, value: Pair | float) -> None:
        self._write_(SCALE_X, scale_pair(value, "scale"))

    def _get_opacity_(self) -> float:
        return self._values_at_(None)[OPACITY]

    def _set_opacity_(self, value: float) -> None:
        self._write_(OPACITY, (number(value, "opacity"),))

    def _get_tint_(self) -> tuple[float, ...]:
        return tuple(self._values_at_(None)[RED:FLASH])

    def _set_tint_(self, value: Color) -> None:
        self._write_(RED, tint_parts(value, "tint"))

    def _get_flash_(self) -> float:
        return Spatial._values_at_(self, None)[FLASH]

    def _set_flash_(self, value: float) -> None:
        self._write_(FLASH, (number(value, "flash_amount"),))

    def _get_flash_color_(self) -> tuple[float, ...]:
        return tuple(Spatial._values_at_(self, None)[FLASH_RED:])

    def _set_flash_color_(self, value: Color) -> None:
        self._write_(FLASH_RED, flash_parts(value, "flash_color"))

    def _get_world_position_(self) -> Vector:
        return vector_of(*self._world_at_(None)[4:])

    def _set_world_position_(self, value: Pair) -> None:
        self.position = self._parent_at_(None).inverse_point(pair(value, "world_position"))

    position = HotProperty((0, 0), get=_get_position_, set=_set_position_, doc="In pixels, with y down.")
    x = HotProperty(0, get=_get_x_, set=_set_x_, saved=False, doc="The first part of `position`.")
    y = HotProperty(0, get=_get_y_, set=_set_y_, saved=False, doc="The second part of `position`.")
    rotation = HotProperty(0, get=_get_rotation_, set=_set_rotation_, doc="In radians, clockwise on screen.").edited_as(
        "angle"
    )
    scale = HotProperty(
        1, get=_get_scale_, set=_set_scale_, doc="A pair, or one number for both axes. A negative scale mirrors."
    )
    opacity = HotProperty(
        1, get=_get_opacity_, set=_set_opacity_, doc="From 0 to 1. Values beyond are drawn as 0 or 1."
    )
    tint = HotProperty(
        (1, 1, 1), get=_get_tint_, set=_set_tint_, doc="Red, green and blue, from 0 to 1, which multiply its colours."
    )
    flash_amount = HotProperty(
        0,
        get=_get_flash_,
        set=_set_flash_,
        doc="From 0 to 1: how far it and all below it are mixed with `flash_color`.",
    )
    flash_color = HotProperty(
        (1, 1, 1), get=_get_flash_color_, set=_set_flash_color_, doc="The red, green and blue of a `flash_amount` of 1."
    )
    world_position = Property(
        get=_get_world_position_, set=_set_world_position_, saved=False, doc="Its position in the scene."
    )

    @property
    def world_rotation(self) -> float:
        """The sum of its rotation and those above it."""
        return self._angle_at_(None)[0]

    def to_world(self, point: Pair) -> Vector:
        """Convert a point from this node's own coordinates to the world's."""
        return vector_of(*self._world_at_(None).point(pair(point, "the point")))

    def to_local(self, point: Pair) -> Vector:
        """Convert a point of the world to this node's own coordinates."""
        return vector_of(*self._world_at_(None).inverse_point(pair(point, "the point")))

    def teleport(self, position: Pair) -> None:
        """Set `position`, and have the bodies below jump along with it, where a plain write would sweep them there."""
        for rider in self._riders_:
            rider._carrier_will_teleport_()
        self.position = position
        for rider in self._riders_:
            rider._carrier_teleported_()

    def _values_at_(self, time: float | None) -> list[float]:
        """The channels now, or at a later game time if nothing intervenes. The list is not to be changed."""
        if not self._tweens_:
            return self._values_
        values = self._values_.copy()
        for channel, tween in self._tweens_.items():
            values[channel] = tween.channel_at(channel, time)
        return values

    def _constrained_rotation_(self, time: float | None, solved: Solved) -> float | None:
        """The rotation that a constraint gives it, if one does. Calls between which nothing changes share `solved`."""
        return None

    def _parent_at_(self, time: float | None) -> Affine:
        return IDENTITY if self._parent_ is None else self._parent_._world_at_(time)

    def _world_at_(self, time: float | None) -> Affine:
        above = IDENTITY if self._parent_ is None else self._parent_._world_at_(time)
        return above.child(self._direct_ or self._values_at_(time))

    def _parent_angle_at_(self, time: float | None) -> tuple[float, float]:
        return (0.0, 1.0) if self._parent_ is None else self._parent_._angle_at_(time)

    def _angle_at_(self, time: float | None) -> tuple[float, float]:
        """Its angle in the world, whole turns included, and -1 if it is mirrored, or else 1."""
        (above, sense), values = self._parent_angle_at_(time), self._direct_ or self._values_at_(time)
        return above + sense * values[ROTATION], -sense if values[SCALE_X] * values[SCALE_Y] < 0 else sense

    def _write_(self, first: int, values: Values) -> None:
        if self._tweens_:
            self._stop_tweens_(first, len(values))
        self._values_[first : first + len(values)] = values
        if self._render_item_ is not None:
            self._render_item_.write(first, values)
        if self._appearance_listener_ is not None and SCALE_X <= first <= OPACITY:
            self._appearance_listener_()
        if self._riders_ and first < OPACITY:
            for rider in self._riders_:
                rider._carrier_moved_()
        elif self._is_plain_ and not self._tweens_ and not self._riders_:
            self._direct_ = self._values_

    def _stop_tweens_(self, first: int, count: int) -> None:
        for channel in range(first, first + count):
            if channel in self._tweens_:
                self._tweens_[channel].stop()

    def _skipped_(self) -> bool:
        """A clip has made its transform jump. Return whether the node needs a tick to be swept to the new place."""
        for rider in self._riders_:
            rider._carrier_skipped_()
        return False

    def _take_over_(self, channels: range) -> None:
        """A tween of these channels is about to start from their present values."""

    def _tween_changed_(self, tween: "ChannelTween") -> None:
        """A tween has started, paused, resumed or ended."""
        self._direct_ = None
        if self._render_link_ is not None:
            self._render_link_.unsynced[self] = None
        if self._appearance_listener_ is not None and SCALE_X <= tween.first <= OPACITY:
            self._appearance_listener_()
        if tween.first < OPACITY:
            for rider in self._riders_:
                rider._carrier_course_changed_()

    def _course_changed_(self) -> None:
        """Its mixed clips or its constraints are going to move it in another way."""
        for rider in self._riders_:
            rider._carrier_course_changed_()


def is_at_origin(node: "Spatial | None") -> bool:
    """Whether the node and all above it have the identity as their transform, and nothing is changing that."""
    while node is not None:
        if not node._is_plain_ or node._tweens_ or node._values_[:OPACITY] != _IDENTITY_VALUES:
            return False
        node = node._parent_
    return True


def moves_only_when_written(node: "Spatial | None") -> bool:
    """Whether no tween, body or other cause moves the node, or one above it, without telling its riders."""
    while node is not None:
        if type(node)._values_at_ is not Spatial._values_at_ or any(channel < OPACITY for channel in node._tweens_):
            return False
        node = node._parent_
    return True


def mount(rider: Rider, carrier: "Spatial | None") -> None:
    """Tell the rider of every move of the carrier and of the nodes above it, until `dismount`."""
    while carrier is not None:
        carrier._riders_[rider] = carrier._direct_ = None
        carrier = carrier._parent_


def dismount(rider: Rider, carrier: "Spatial | None") -> None:
    """Call this before the carrier's place in the tree changes."""
    while carrier is not None:
        carrier._riders_.pop(rider, None)
        carrier = carrier._parent_


def watch_appearance(node: "Spatial | None", listener: Callable[[], None]) -> None:
    """Call `listener` when the visibility, opacity or scale of the node, or of one above it, changes."""
    while node is not None:
        node._appearance_listener_ = listener
        node = node._parent_
