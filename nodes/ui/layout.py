"""The part of a widget that has a size, and a place in its parent's layout."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, Literal

from nodes.core.affine import Affine, Point
from nodes.core.channels import Values
from nodes.core.checks import optional
from nodes.core.construction import FileKey
from nodes.core.drawn import has_picture
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.properties import Property
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import ChannelTween, Tween
from nodes.ui import checks
from nodes.ui.checks import Alignment
from nodes.ui.theme import DARK
from reactor import Pair, Vector, is_destroyed, not_negative, pair
from render import NEUTRAL, OPACITY, ROTATION
from render.text import Rectangle

MOST_PASSES = 100

Slot = tuple["LayoutNode", float, Alignment]
"""A child, the width that its parent gives it, and its alignment within that width."""
Measure = Literal["width", "narrowest"]


def relayout(widget: "LayoutNode") -> None:
    """The `changed` of a property on which a widget's layout depends."""
    widget._relayout_()
    widget.queue_repaint()


class LayoutNode(Node):
    """The base of `Widget` that measures and places it. A widget's origin is its middle.

    Widths are settled before heights, so that text can wrap. A layout is worked out when it is read, and otherwise
    before time moves on, so it never depends on frames. Each pass over the tree is a loop: recursion would take
    several calls for each level, and overflow the stack in a deep tree.
    """

    _natural_ems_: ClassVar[Point] = (0, 0)  # its width and height, unless its content decides those
    _narrowest_ems_: ClassVar[float] = math.inf  # how far a layout that is short of room may narrow it
    _theme_ = DARK
    _fixed_size_: tuple[float | None, float | None] = (None, None)
    _size_: Point = (0.0, 0.0)
    _home_: Point = (0.0, 0.0)
    _placed_by_: Node | None = None
    _root_: "LayoutNode | None" = None  # the highest widget above it with only widgets in between
    _dirty_ = True
    _is_attached_ = False  # false while it is being moved, and once it is destroyed
    _is_displaced_ = False  # it is moved from its home, turned or scaled, or a tween is doing that
    _unarranged_: "list[LayoutNode] | None" = None  # the root's queue, during a pass
    _cached_width_: float | None = None
    _cached_narrowest_: float | None = None
    _cached_height_: Point | None = None  # a width, and the height for it

    _reserved_ = "home"

    def _get_size_(self) -> Vector:
        self._update_layout_()
        return Vector(*self._size_)

    def _set_size_(self, size: tuple[float | None, float | None] | None) -> None:
        self._fixed_size_ = size or (None, None)
        self._relayout_()

    size = Property(
        None,
        check=optional(checks.sides),
        get=_get_size_,
        set=_set_size_,
        saved=lambda widget: widget._fixed_size_,
        doc="The size as it is laid out. Setting it fixes the width and the height, and None leaves either free.",
    ).edited_as("size")
    min_size = Property((None, None), check=checks.sides, changed=relayout, doc="Its least width and height.")
    margin = Property(0, check=checks.edges, changed=relayout, doc="Room that is kept free round the widget.")
    anchor = Property(
        None,
        check=optional(checks.anchor),
        changed=relayout,
        doc="Where the widget goes in the room that its parent gives it. With None, the parent decides.",
    )
    grow = Property(
        0, check=not_negative, changed=relayout, doc="Its share of the spare length of a row, column or grid."
    )

    def _offset_from_home_(self) -> Pair:
        """Layout keeps this distance, so reading it needs no layout, and hence no images and no running game."""
        x, y, *_ = super()._values_at_(None)
        return round(x - self._home_[0], 9), round(y - self._home_[1], 9)

    def _move_from_home_(self, offset: Pair, _: object) -> None:
        self.position = self.home + pair(offset, "position")

    _file_keys_ = (FileKey("position", Pair, _offset_from_home_, _move_from_home_, "How far it is from its `home`."),)

    @property
    def home(self) -> Vector:
        """The `position` that its parent's layout gives it. If it has been moved from there, it keeps its distance."""
        self._update_layout_()
        self._catch_up_()
        return Vector(*self._home_)

    def slide_from(self, offset: Pair, *, seconds: float = 0.3, ease: Ease = "cubic_out") -> Tween:
        """Jump by `offset`, and start to move back."""
        (right, down), tween = pair(offset, "offset"), self._tweens_.get(0)
        x, y = self.home if isinstance(self._parent_, LayoutNode) else self.position
        if tween is not None and len(tween.end) == 2:
            x, y = tween.end
        self.position = x + right, y + down
        return self.tween("position", to=(x, y), seconds=seconds, ease=ease)

    # Hooks for each kind of widget

    def _natural_width_(self) -> float:
        return self._natural_ems_[0] * self._theme_.text_size

    def _natural_height_(self, width: float) -> float:
        return self._natural_ems_[1] * self._theme_.text_size

    def _natural_narrowest_(self) -> float:
        """The width to which the widget can be narrowed, by cutting its texts short."""
        return self._narrowest_ems_ * self._theme_.text_size

    def _spare_padding_(self) -> Point | None:
        """The padding left and right that a child may run into, or None if children have neighbours there."""
        return None

    def _slots_(self, width: float) -> list[Slot]:
        """The children on which the widget's height depends, when it has that width.

        Those whose heights it has kept for that width may be left out.
        """
        return []

    def _unmeasured_(self, measure: Measure) -> "Iterable[LayoutNode]":
        """The children that take up room. Those whose measure it has kept may be left out."""
        return self._laid_out_()

    def _arrange_(self) -> None:
        """Place the widget's content, now that its own size is known."""

    def _arranged_(self) -> None:
        """Called once all below the widget has been arranged too, or if some of that has become displaced."""

    def _member_changed_(self, member: "LayoutNode") -> None:
        """Called when a child comes or goes, or its layout is out of date."""

    def _member_displaced_(self, member: "LayoutNode") -> None:
        """Called when a child's `_is_displaced_` has changed."""

    def _locate_(self, member: "LayoutNode") -> None:
        """Bring the home of a child up to date, if the widget may have put that off."""

    def _moved_(self) -> None:
        """Called when the widget's layout is out of date, or it may cover other points than it did."""

    # Measuring and placing

    @property
    def _box_(self) -> Rectangle:
        width, height = self._size_
        return Rectangle(-width / 2, -height / 2, width, height)

    def _laid_out_(self) -> "list[LayoutNode]":
        """The children that take up room."""
        return [child for child in self._children_ if isinstance(child, LayoutNode) and child.visible and child.enabled]

    def _wanted_width_(self) -> float:
        """The width that the widget asks for, with its margins."""
        if self._cached_width_ is None:
            for widget in self._bottom_up_("width", lambda each: each._cached_width_ is None):
                widget._measure_width_()
        assert self._cached_width_ is not None
        return self._cached_width_ + self.margin.along(0)

    def _measure_width_(self) -> None:
        fixed = self._fixed_size_[0]
        self._cached_width_ = max(_even(self._natural_width_()) if fixed is None else fixed, self.min_size[0] or 0)

    def _narrowest_(self) -> float:
        """The least width that the widget can take, with its margins. Only a layout that is short of room asks."""
        if self._cached_narrowest_ is None:
            for widget in self._bottom_up_("narrowest", lambda each: each._cached_narrowest_ is None):
                wanted = widget._wanted_width_() - widget.margin.along(0)
                least = _even(min(widget._natural_narrowest_(), wanted)) if widget._fixed_size_[0] is None else wanted
                widget._cached_narrowest_ = min(wanted, max(least, widget.min_size[0] or 0))
        assert self._cached_narrowest_ is not None
        return self._cached_narrowest_ + self.margin.along(0)

    def _overflow_(self) -> Point:
        """How far its content may run over its left and right edges, into the padding of the containers round it."""
        left = right = 0.0
        for widget, parent in itertools.pairwise(self._up_to_root_()):
            sides = parent._spare_padding_() if widget._fixed_size_[0] is None else None
            if sides is None or (widget is not self and has_picture(widget)):
                break
            left, right = left + sides[0], right + sides[1]
        return left, right

    def _bottom_up_(self, measure: Measure, is_due: "Callable[[LayoutNode], bool]") -> "Iterable[LayoutNode]":
        """This widget and those below it that are due, with children before their parents."""
        due = [self]
        for widget in due:
            due += filter(is_due, widget._unmeasured_(measure) if widget._fixed_size_[0] is None else ())
        return reversed(due)

    def _wanted_height_(self, room: float, share: Alignment = "fill") -> float:
        """The height that the widget asks for, with its margins, in a room of that width."""
        width = self._span_(0, room, self._wanted_width_(), share)[1]
        if self._cached_height_ is None or self._cached_height_[0] != width:
            self._measure_heights_(width)
        assert self._cached_height_ is not None
        return self._cached_height_[1] + self.margin.along(1)

    def _measure_heights_(self, own_width: float) -> None:
        """Hand widths down the tree, and then work out the heights that are not known for them, children first."""
        due = [(self, own_width)]
        for widget, width in due:
            for member, room, share in widget._slots_(width) if widget._fixed_size_[1] is None else ():
                given = member._span_(0, room, member._wanted_width_(), share)[1]
                if member._cached_height_ is None or member._cached_height_[0] != given:
                    due.append((member, given))
        for widget, width in reversed(due):
            fixed = widget._fixed_size_[1]
            height = _even(widget._natural_height_(width)) if fixed is None else fixed
            widget._cached_height_ = width, max(height, widget.min_size[1] or 0)

    def _fit_(self, room: Rectangle, across: Alignment = "fill", down: Alignment = "fill") -> None:
        """Place the widget in a rectangle of its parent's coordinates."""
        left, width = self._span_(0, room.width, self._wanted_width_(), across)
        top, height = self._span_(1, room.height, self._wanted_height_(room.width, across), down)
        self._place_((room.left + left + width / 2, room.top + top + height / 2), (width, height))

    def _span_(self, axis: int, room: float, wanted: float, share: Alignment) -> Point:
        """The widget's start and length along one axis of a room. Edges keep to whole pixels, to be sharp."""
        share, margin = share if self.anchor is None else self.anchor[axis], self.margin
        if share == "fill" and self._fixed_size_[axis] is None:
            return margin[axis], max(room - margin.along(axis), self.min_size[axis] or 0)
        if axis == 0 and wanted > room and wanted > room + sum(self._overflow_()):
            wanted = max(2 * (room // 2), self._narrowest_())
        spare = (room - wanted) * (0.5 if share == "fill" else share)
        return margin[axis] + math.floor(spare + 0.5), wanted - margin.along(axis)

    def _place_(self, home: Point, size: Point) -> None:
        self._move_home_(home)
        if size != self._size_:
            self._size_, self._dirty_ = size, True
            self.queue_repaint()
        if self._dirty_ and (waiting := (self._root_ or self)._unarranged_) is not None:
            waiting.append(self)

    def _move_home_(self, home: Point) -> None:
        """Move the widget's position, and any tween of that, by as much as its home moves."""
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

    def _place_as_root_(self) -> None:
        """Give a widget that has no container the size that it asks for."""
        width = self._wanted_width_()
        size = width - self.margin.along(0), self._wanted_height_(width) - self.margin.along(1)
        self._place_((0.0, 0.0), size)

    # Keeping the layout up to date

    def _up_to_root_(self) -> "Iterator[LayoutNode]":
        """This widget and its containers, from the nearest outwards."""
        node: Node | None = self
        while isinstance(node, LayoutNode):
            yield node
            node = node.parent

    def _relayout_(self) -> None:
        member = None
        for widget in self._up_to_root_():
            if member is not None:
                widget._member_changed_(member)
            member, widget._dirty_ = widget, True
            widget._cached_width_ = widget._cached_narrowest_ = widget._cached_height_ = None
        widget._moved_()

    def _update_layout_(self) -> None:
        root = self._root_ or self
        if not root._dirty_ or root._unarranged_ is not None or is_destroyed(root):
            return
        try:
            for _ in range(MOST_PASSES):  # a list makes its rows as it is laid out
                root._unarranged_ = []
                root._place_as_root_()
                for widget in root._unarranged_:  # to which each widget adds its children
                    if widget._dirty_ and not is_destroyed(widget):
                        widget._dirty_ = False
                        widget._arrange_()
                for widget in root._unarranged_:
                    if not is_destroyed(widget):
                        widget._arranged_()
                if not root._dirty_:
                    return
            raise RuntimeError(f"the layout of {path_of(root)} never settles: a row's maker keeps changing it")
        finally:
            root._unarranged_ = None

    def _catch_up_(self) -> None:
        if self._is_out_of_view_ and isinstance(self._parent_, LayoutNode):
            self._parent_._locate_(self)

    def _set_out_of_view_(self, is_out: bool) -> None:
        if is_out != self._is_out_of_view_:
            self._is_out_of_view_ = is_out
            Node._resync_(self)
            self._view_changed_()

    def _view_changed_(self) -> None:
        """Called when `_is_out_of_view_` has changed."""

    def _note_displacement_(self) -> None:
        is_at_home = self._values_[:OPACITY] == [*self._home_, *NEUTRAL[ROTATION:OPACITY]]
        is_displaced = not is_at_home or any(channel < OPACITY for channel in self._tweens_)
        if is_displaced != self._is_displaced_:
            self._is_displaced_ = is_displaced
            if isinstance(parent := self._parent_, LayoutNode):
                parent._member_displaced_(self)
                for widget in parent._up_to_root_():
                    widget._arranged_()

    def _values_at_(self, time: float | None) -> list[float]:
        if (self._root_ or self)._dirty_ and (self._root_ is not None or self._is_overlay_):
            self._update_layout_()
        if self._is_out_of_view_:
            self._catch_up_()
        return super()._values_at_(time) if self._tweens_ else self._values_

    def _write_(self, first: int, values: Values) -> None:
        if first < ROTATION:
            self._values_at_(None)
        super()._write_(first, values)
        self._note_displacement_()
        self._moved_()

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        self._note_displacement_()

    def _take_over_(self, channels: range) -> None:
        self._values_at_(None)

    def _keep_world_(self, world: Affine) -> None:
        if not isinstance(self._parent_, LayoutNode):
            self._root_ = self._placed_by_ = None
            self._move_home_((0.0, 0.0))
            super()._keep_world_(world)
        else:
            self._stop_tweens_(0, ROTATION)
            self._values_[:ROTATION] = self._home_

    def _resync_(self) -> None:
        super()._resync_()
        self._relayout_()

    def _detach_(self) -> None:
        super()._detach_()
        self._is_attached_ = False
        self._relayout_()

    def _attach_(self) -> None:
        super()._attach_()
        parent = self._parent_
        self._root_ = (parent._root_ or parent) if isinstance(parent, LayoutNode) else None
        if parent is not self._placed_by_:
            self._placed_by_ = parent
            self._move_home_((0.0, 0.0))
        self._is_attached_ = True
        self._note_displacement_()
        self._relayout_()


def _even(length: float) -> float:
    """Round a length up, so that a widget's edges are on whole pixels whenever its middle is."""
    return 2.0 * math.ceil(length / 2 - 1e-9)
