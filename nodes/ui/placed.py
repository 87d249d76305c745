"""The part of a widget that has a size, and a place in its parent's layout."""

import math
from collections.abc import Callable, Iterable, Iterator

from nodes.core.affine import Affine, Point
from nodes.core.channels import Values
from nodes.core.checks import optional
from nodes.core.node import Node
from nodes.core.setting import Setting
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import ChannelTween, Tween
from nodes.ui import settings
from nodes.ui.settings import Anchor, Edges, Share, Sides
from reactor import Pair, Vector, is_destroyed, not_negative, pair
from render import ROTATION
from render.text import Rectangle

MOST_PASSES = 100

Room = tuple["Placed", float, Share]
"""A child, the width that its parent gives it, and where it goes in that."""


class Placed(Node):
    """Its origin is its middle.

    Widths are settled before heights, so that text can wrap. A layout is worked out when it is read, and otherwise
    before time moves on, so frames never decide when. Each pass over the tree is a loop: recursion would take
    several calls for each level, and overflow the stack in a deep tree.
    """

    min_size = Setting[Iterable[float | None], tuple[float | None, float | None]](settings.sides, (None, None))
    margin = Setting[Sides, Edges](settings.edges, Edges())
    """Room that is kept free round it."""
    anchor = Setting[Anchor | None, tuple[Share, Share] | None](optional(settings.anchor), None)
    """Where it goes in the room that its parent gives it. With None, the parent decides."""
    grow = Setting(not_negative, 0.0)
    """Its share of the spare length of a row, a column or a grid."""

    _fixed_: tuple[float | None, float | None] = (None, None)
    _size_: Point = (0.0, 0.0)
    _home_: Point = (0.0, 0.0)
    _placer_: Node | None = None
    _top_: "Placed | None" = None  # the highest widget above it with only widgets in between
    _stale_ = True
    _settling_ = False
    _unarranged_: "list[Placed] | None" = None  # on the highest widget, while it is being arranged
    _known_width_: float | None = None
    _known_narrowest_: float | None = None
    _known_height_: Point | None = None  # a width, and the height for it

    _reserved_ = "home"

    @property
    def size(self) -> Vector:
        """As it is laid out. Setting it fixes the width, the height or both: None leaves one to the layout."""
        self._settle_()
        return Vector(*self._size_)

    @size.setter
    def size(self, size: Iterable[float | None] | None) -> None:
        self._fixed_ = (None, None) if size is None else settings.sides(size, "size")
        self._relayout_()

    @property
    def home(self) -> Vector:
        """The `position` that its parent's layout gives it. If it has been moved from there, it keeps its distance."""
        self._settle_()
        return Vector(*self._home_)

    def slide_from(self, offset: Pair, *, seconds: float = 0.3, ease: Ease = "cubic_out") -> Tween:
        """Jump by `offset`, and start to move back."""
        (right, down), tween = pair(offset, "offset"), self._tweens_.get(0)
        x, y = self.home if isinstance(self._parent_, Placed) else self.position
        if tween is not None and len(tween.end) == 2:
            x, y = tween.end
        self.position = x + right, y + down
        return self.tween("position", to=(x, y), seconds=seconds, ease=ease)

    # For each kind of widget to fill in

    def _natural_width_(self) -> float:
        return 0

    def _natural_narrowest_(self) -> float:
        """The width to which it can be narrowed, by cutting its texts short."""
        return math.inf

    def _spare_sides_(self) -> Point | None:
        """The padding left and right that a child may run into, or None if children have neighbours there."""
        return None

    def _natural_height_(self, width: float) -> float:
        return 0

    def _rooms_(self, width: float) -> list[Room]:
        """The children on which its height depends, at that width."""
        return []

    def _arrange_(self) -> None:
        """It has its size: place what is in it."""

    def _redress_(self) -> None:
        """A setting of its text has changed."""

    def _moved_(self) -> None:
        """Its layout is out of date, or it may cover other points than it did."""

    # Measuring and placing

    @property
    def _box_(self) -> Rectangle:
        width, height = self._size_
        return Rectangle(-width / 2, -height / 2, width, height)

    def _laid_out_(self) -> "list[Placed]":
        """The children that take up room."""
        return [child for child in self._children_ if isinstance(child, Placed) and child.visible and child.enabled]

    def _wanted_width_(self) -> float:
        """With its margins, as for `_wanted_height_`."""
        if self._known_width_ is None:
            for widget in self._bottom_up_(lambda each: each._known_width_ is None):
                widget._measure_width_()
        assert self._known_width_ is not None
        return self._known_width_ + self.margin.along(0)

    def _measure_width_(self) -> None:
        fixed = self._fixed_[0]
        self._known_width_ = max(_even(self._natural_width_()) if fixed is None else fixed, self.min_size[0] or 0)

    def _narrowest_(self) -> float:
        """With its margins. Only a layout that is short of room asks for it."""
        if self._known_narrowest_ is None:
            for widget in self._bottom_up_(lambda each: each._known_narrowest_ is None):
                wanted = widget._wanted_width_() - widget.margin.along(0)
                least = wanted if widget._fixed_[0] is not None else _even(min(widget._natural_narrowest_(), wanted))
                widget._known_narrowest_ = min(wanted, max(least, widget.min_size[0] or 0))
        assert self._known_narrowest_ is not None
        return self._known_narrowest_ + self.margin.along(0)

    def _leeway_(self) -> Point:
        """How far its content may run over its left and right edges, into the padding of the containers round it."""
        left = right = 0.0
        for widget in self._line_():
            parent = widget.parent
            sides = parent._spare_sides_() if isinstance(parent, Placed) and widget._fixed_[0] is None else None
            if sides is None or (widget is not self and widget._is_drawn_):
                break
            left, right = left + sides[0], right + sides[1]
        return left, right

    def _bottom_up_(self, is_due: "Callable[[Placed], bool]") -> "Iterable[Placed]":
        """It and the widgets below it that are due, with children before their parents."""
        due = [self]
        for widget in due:
            due += filter(is_due, widget._laid_out_())
        return reversed(due)

    def _wanted_height_(self, room: float, share: Share = "fill") -> float:
        """In a room of that width."""
        width = self._span_(0, room, self._wanted_width_(), share)[1]
        if self._known_height_ is None or self._known_height_[0] != width:
            self._measure_heights_(width)
        assert self._known_height_ is not None
        return self._known_height_[1] + self.margin.along(1)

    def _measure_heights_(self, own_width: float) -> None:
        """Hand widths down the tree, and then work out the heights that are not known for them, children first."""
        due = [(self, own_width)]
        for widget, width in due:
            for member, room, share in widget._rooms_(width) if widget._fixed_[1] is None else ():
                given = member._span_(0, room, member._wanted_width_(), share)[1]
                if member._known_height_ is None or member._known_height_[0] != given:
                    due.append((member, given))
        for widget, width in reversed(due):
            fixed = widget._fixed_[1]
            height = _even(widget._natural_height_(width)) if fixed is None else fixed
            widget._known_height_ = width, max(height, widget.min_size[1] or 0)

    def _fit_(self, room: Rectangle, across: Share = "fill", down: Share = "fill") -> None:
        """Take its place in a rectangle of its parent's coordinates."""
        left, width = self._span_(0, room.width, self._wanted_width_(), across)
        top, height = self._span_(1, room.height, self._wanted_height_(room.width, across), down)
        self._take_((room.left + left + width / 2, room.top + top + height / 2), (width, height))

    def _span_(self, axis: int, room: float, wanted: float, share: Share) -> Point:
        """Its start and its length. Edges keep to whole pixels, where they are sharp."""
        share, margin = share if self.anchor is None else self.anchor[axis], self.margin
        if share == "fill" and self._fixed_[axis] is None:
            return margin[axis], max(room - margin.along(axis), self.min_size[axis] or 0)
        if axis == 0 and wanted > room and wanted > room + sum(self._leeway_()):
            wanted = max(2 * (room // 2), self._narrowest_())
        spare = (room - wanted) * (0.5 if share == "fill" else share)
        return margin[axis] + math.floor(spare + 0.5), wanted - margin.along(axis)

    def _take_(self, home: Point, size: Point) -> None:
        self._go_home_(home)
        if size != self._size_:
            self._size_, self._stale_ = size, True
            self.queue_repaint()
        if self._stale_:
            self._arrange_in_turn_()

    def _arrange_in_turn_(self) -> None:
        """Arrange it now, or after the widget above it that is being arranged."""
        top = self._top_ or self
        if top._unarranged_ is not None:
            top._unarranged_.append(self)
            return
        top._unarranged_ = [self]
        try:
            for widget in top._unarranged_:
                if widget._stale_ and not is_destroyed(widget):
                    widget._stale_ = False
                    widget._arrange_()
        finally:
            top._unarranged_ = None

    def _go_home_(self, home: Point) -> None:
        """Carry its position, and any tween of that, by as much as its home moves."""
        if home == self._home_:
            return
        old, self._home_ = self._home_, home

        def carried(values: Iterable[float], first: int) -> Values:
            return tuple(value - old[axis] + home[axis] for axis, value in enumerate(values, first))

        self._values_[:ROTATION] = carried(self._values_[:ROTATION], 0)
        for channel, tween in self._tweens_.items():
            if channel == tween.first < ROTATION and type(tween) is ChannelTween:  # a clip keeps to its keys
                tween.start, tween.end = carried(tween.start, channel), carried(tween.end, channel)
        Node._resync_(self)

    def _lay_out_alone_(self) -> None:
        """With no widget above it."""
        width = self._wanted_width_()
        size = width - self.margin.along(0), self._wanted_height_(width) - self.margin.along(1)
        self._take_((0.0, 0.0), size)

    # Keeping it up to date

    def _line_(self) -> "Iterator[Placed]":
        """It, and the widgets directly above it."""
        node: Node | None = self
        while isinstance(node, Placed):
            yield node
            node = node.parent

    def _setting_changed_(self, restyles: bool) -> None:
        self._relayout_()
        self.queue_repaint()
        if restyles:
            self._redress_()

    def _relayout_(self) -> None:
        for widget in self._line_():
            widget._stale_ = True
            widget._known_width_ = widget._known_narrowest_ = widget._known_height_ = None
        widget._moved_()

    def _settle_(self) -> None:
        top = self._top_ or self
        if top._stale_ and not top._settling_ and not is_destroyed(top):
            top._settling_ = True
            try:
                for _ in range(MOST_PASSES):  # a list makes its rows as it is laid out
                    top._lay_out_alone_()
                    if not top._stale_:
                        return
                raise RuntimeError(f"the layout of {top._describe_()} never settles: a row's maker keeps changing it")
            finally:
                top._settling_ = False

    def _values_at_(self, time: float | None) -> list[float]:
        if self._top_ is not None or self._is_overlay_:
            self._settle_()
        return super()._values_at_(time)

    def _write_(self, first: int, values: Values) -> None:
        if first < ROTATION:
            self._values_at_(None)
        super()._write_(first, values)
        self._moved_()

    def _take_over_(self, channels: range) -> None:
        self._values_at_(None)

    def _keep_world_(self, world: Affine) -> None:
        if not isinstance(self._parent_, Placed):
            self._top_ = self._placer_ = None
            self._go_home_((0.0, 0.0))
            super()._keep_world_(world)
        else:
            self._stop_tweens_(0, ROTATION)
            self._values_[:ROTATION] = self._home_

    def _resync_(self) -> None:
        super()._resync_()
        self._relayout_()

    def _detach_(self) -> None:
        super()._detach_()
        self._relayout_()

    def _attach_(self) -> None:
        super()._attach_()
        parent = self._parent_
        self._top_ = (parent._top_ or parent) if isinstance(parent, Placed) else None
        if parent is not self._placer_:
            self._placer_ = parent
            self._go_home_((0.0, 0.0))
        self._relayout_()


def _even(length: float) -> float:
    """So that its edges are on whole pixels whenever its middle is."""
    return 2.0 * math.ceil(length / 2 - 1e-9)
