"""The part of a node that has a place and a colour."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from pyglm.glm import dvec2

from nodes.colors import Color
from nodes.tree.affine import IDENTITY, Affine
from nodes.tree.channels import Values, scale_pair, tint_parts
from reactor import Owner, Pair, Vector, number, pair
from render import NEUTRAL, OPACITY, RED, ROTATION, SCALE_X, SCALE_Y, Row, Track, X, Y, write_pair, write_position

if TYPE_CHECKING:
    from nodes.animation.tweens import ChannelTween
    from nodes.bodies.posed import Posed
    from nodes.drawing.painter import Painter
    from nodes.tree.node import Node


class Spatial(Owner):
    """Position, rotation, scale, opacity and tint, each relative to the parent's.

    A tweened value is worked out when it is read, so it is exact at any instant and costs nothing in between.
    Writing it stops the tween.
    """

    _parent_: "Node | None" = None
    _painter_: "Painter | None" = None
    _row_: Row | None = None
    """These two are set while the node has a row in its scene's stage."""
    _parts_: tuple[Row, ...] = ()
    _tracks_: tuple[Track, ...] = ()
    _is_plain_: ClassVar[bool] = True
    _on_visible_: Callable[[], None] | None = None
    """Set by widgets below it, whose focus and hover depend on its visibility, its opacity and its scale."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._is_plain_ = cls._write_ is Spatial._write_ and cls._values_at_ is Spatial._values_at_

    def __init__(self) -> None:
        super().__init__()
        self._values_ = list(NEUTRAL)
        self._direct_ = self._values_ if self._is_plain_ else None
        """The same list, while there is no more to its channels than that: no tweens, and no bodies to carry."""
        self._tweens_: dict[int, ChannelTween] = {}
        self._riders_: dict[Posed, None] = {}  # the bodies below it that are in a world

    @property
    def position(self) -> Vector:
        """In pixels, with y down."""
        values = self._direct_ or self._values_at_(None)
        return Vector(values[X], values[Y])

    @position.setter
    def position(self, value: Pair) -> None:
        if not write_pair(self._direct_, self._row_, value, dvec2):
            self._write_(X, pair(value, "position"))

    @property
    def x(self) -> float:
        return (self._direct_ or self._values_at_(None))[X]

    @x.setter
    def x(self, value: float) -> None:
        if not write_position(self._direct_, self._row_, value, self._values_[Y]):
            self._write_(X, (number(value, "x"),))

    @property
    def y(self) -> float:
        return (self._direct_ or self._values_at_(None))[Y]

    @y.setter
    def y(self, value: float) -> None:
        if not write_position(self._direct_, self._row_, self._values_[X], value):
            self._write_(Y, (number(value, "y"),))

    @property
    def rotation(self) -> float:
        """In radians, clockwise on screen."""
        return self._values_at_(None)[ROTATION]

    @rotation.setter
    def rotation(self, value: float) -> None:
        self._write_(ROTATION, (number(value, "rotation"),))

    @property
    def scale(self) -> Vector:
        """Takes a pair, or one number for both axes. A negative scale mirrors."""
        return Vector(*self._values_at_(None)[SCALE_X : SCALE_X + 2])

    @scale.setter
    def scale(self, value: Pair | float) -> None:
        self._write_(SCALE_X, scale_pair(value, "scale"))

    @property
    def opacity(self) -> float:
        """From 0 to 1. Values beyond are drawn as 0 or 1."""
        return self._values_at_(None)[OPACITY]

    @opacity.setter
    def opacity(self, value: float) -> None:
        self._write_(OPACITY, (number(value, "opacity"),))

    @property
    def tint(self) -> tuple[float, ...]:
        """Red, green and blue, from 0 to 1, by which its colours are multiplied."""
        return tuple(self._values_at_(None)[RED:])

    @tint.setter
    def tint(self, value: Color) -> None:
        self._write_(RED, tint_parts(value, "tint"))

    @property
    def world_position(self) -> Vector:
        return Vector(*self._world_at_(None)[4:])

    @world_position.setter
    def world_position(self, value: Pair) -> None:
        self.position = self._parent_at_(None).inverse_point(pair(value, "world_position"))

    @property
    def world_rotation(self) -> float:
        """The sum of its rotation and those above it."""
        return self._angle_at_(None)[0]

    def to_world(self, point: Pair) -> Vector:
        """From this node's own coordinates."""
        return Vector(*self._world_at_(None).point(pair(point, "the point")))

    def to_local(self, point: Pair) -> Vector:
        """Into this node's own coordinates."""
        return Vector(*self._world_at_(None).inverse_point(pair(point, "the point")))

    def teleport(self, position: Pair) -> None:
        """Set `position`, and have the bodies below jump along with it, where a plain write would sweep them there."""
        for rider in self._riders_:
            rider._note_place_()
        self.position = position
        for rider in self._riders_:
            rider._jump_()

    def _values_at_(self, time: float | None) -> list[float]:
        """The channels now, or at a later game time if nothing intervenes. The list is not to be changed."""
        if not self._tweens_:
            return self._values_
        values = self._values_.copy()
        for channel, tween in self._tweens_.items():
            values[channel] = tween.channel_at(channel, time)
        return values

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
        if self._row_ is not None:
            self._row_.write(first, values)
        if self._on_visible_ is not None and SCALE_X <= first <= OPACITY:
            self._on_visible_()
        if self._riders_ and first < OPACITY:
            for rider in self._riders_:
                rider._carrier_moved_()
        elif self._is_plain_ and not self._tweens_ and not self._riders_:
            self._direct_ = self._values_

    def _stop_tweens_(self, first: int, count: int) -> None:
        for channel in range(first, first + count):
            if channel in self._tweens_:
                self._tweens_[channel].stop()

    def _take_over_(self, channels: range) -> None:
        """A tween of these channels is about to start from their present values."""

    def _tween_changed_(self, tween: "ChannelTween") -> None:
        """A tween has started, paused, resumed or ended."""
        self._direct_ = None
        if self._painter_ is not None:
            self._painter_.unsynced[self] = None
        if self._on_visible_ is not None and SCALE_X <= tween.first <= OPACITY:
            self._on_visible_()
        if tween.first < OPACITY:
            for rider in self._riders_:
                rider._steer_soon_()
