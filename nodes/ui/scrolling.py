"""Views that show a part of something taller."""

from collections.abc import Iterator
from typing import Unpack

from nodes.core.affine import IDENTITY, Area, Point
from nodes.core.draw_list import DrawList
from nodes.core.lifecycle import lineage
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.state import channel_values
from nodes.ui.checks import Edges, Sides
from nodes.ui.column import Column
from nodes.ui.painter import RING_GAP, RING_WIDTH, ThemePainter, faded
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Translatable, Vector, number
from render.text import Rectangle

RING = RING_GAP + RING_WIDTH
NOTCH, TALLEST = 2.5, 12
"""In ems: how far the wheel scrolls, and how high a view gets of its own accord."""


class Scrolling(Widget):
    """What a scrolling view and a list share: the offset, the bar and the wheel."""

    _is_solid_ = _is_control_ = True
    _offset_ = _extent_ = 0.0
    _grip_: float | None = None
    _on_bar_ = False

    _reserved_ = "most_scroll"

    def _get_scroll_(self) -> float:
        self._update_layout_()
        return self._offset_

    def _set_scroll_(self, offset: float) -> None:
        # Outside a scene its content may be yet to come, so the layout limits the offset later.
        offset = max(offset if self._scene_ is None else min(offset, self.most_scroll), 0)
        if offset != self._offset_:
            self._offset_ = offset
            self._relayout_()

    scroll = Property(
        0.0, check=number, get=_get_scroll_, set=_set_scroll_, doc="Pixels from the top, from 0 to `most_scroll`."
    )

    @property
    def most_scroll(self) -> float:
        """By how many pixels the content is taller than the view."""
        self._update_layout_()
        return max(0.0, self._extent_ - self._size_[1])

    def _clip_area_(self) -> Area:
        return self.local_bounds()

    @property
    def _gutter_(self) -> float:
        return round(0.7 * self._theme_.text_size)

    def _set_extent_(self, extent: float) -> float:
        """Take note of how high the content is, and return the y of its top."""
        self._extent_ = extent
        self._offset_ = min(self._offset_, max(0.0, extent - self._size_[1]))
        self.queue_repaint()
        return self._box_.top - round(self._offset_)

    def _scroll_by_(self, pixels: float) -> bool:
        """Scroll, and return whether the content has moved."""
        before = self.scroll
        self.scroll = before + pixels
        return self._offset_ != before

    @property
    def _key_step_(self) -> float:
        """How far an arrow scrolls. In a low view that is less than a notch, so that each line is seen whole."""
        lowest = min(node._size_[1] for node in lineage(self) if isinstance(node, Scrolling))
        return max(1, min(NOTCH * self._theme_.text_size, lowest // 4))

    @property
    def _thumb_(self) -> Rectangle | None:
        box, gutter, most = self._box_, self._gutter_, self._extent_ - self._size_[1]
        if most <= 0:
            return None
        rail, width = box.height - 2 * RING, round(gutter / 2)
        length = min(rail / 1.25, max(rail * box.height / self._extent_, 2 * gutter))
        top = box.top + RING + (rail - length) * self._offset_ / most
        return Rectangle(box.left + box.width - width - gutter // 4, top, width, length)

    def _draw_bar_(self, painter: ThemePainter) -> None:
        if (thumb := self._thumb_) is not None:
            theme, is_held = self._theme_, self._pressed_ and self._grip_ is not None
            is_lit = is_held or (self._hovered_ and self._on_bar_)
            if not self._is_disabled_:
                painter.state = "pressed" if is_held else "hovered" if is_lit else "normal"
            painter.flat("thumb", thumb, faded(theme.muted, 1 if is_lit else 0.5), theme.radius)

    def _is_on_bar_(self, point: Point) -> bool:
        return self._thumb_ is not None and point[0] >= self._size_[0] / 2 - self._gutter_

    def _hover_at_(self, point: Point) -> None:
        self._set_state_("_on_bar_", self._is_on_bar_(point))

    def _press_at_(self, point: Point, count: int) -> None:
        self._grip_ = None
        if self._is_on_bar_(point) and (thumb := self._thumb_) is not None:
            self._grip_ = point[1] - thumb.top
            if not 0 <= self._grip_ <= thumb.height:
                self._grip_ = thumb.height / 2
                self._drag_to_(point)

    def _drag_to_(self, point: Point) -> None:
        if self._grip_ is not None and (thumb := self._thumb_) is not None:
            travel = max(self._size_[1] - 2 * RING - thumb.height, 1)
            self.scroll = self.most_scroll * (point[1] - self._grip_ - self._box_.top - RING) / travel

    def _wheel_(self, by: Vector) -> bool:
        return self._scroll_by_(-by.y * NOTCH * self._theme_.text_size)


@register
class ScrollView(Scrolling, Column):
    """A column that scrolls, and follows the focus. If it has more than it shows and no control, it takes the focus."""

    focusable = True

    def __init__(
        self,
        *children: Widget | str | Translatable,
        spacing: float | None = None,
        padding: Sides = RING,
        **options: Unpack[WidgetOptions],
    ) -> None:
        self._long_columns_ = {}
        super().__init__(*children, spacing=spacing, padding=padding, **options)

    @property
    def _padding_(self) -> Edges:
        inset = super()._padding_
        return inset._replace(right=inset.right + self._gutter_)

    def _spare_padding_(self) -> Point | None:
        inset = self._padding_
        return inset.left, max(0, inset.right - self._gutter_)

    def _natural_height_(self, width: float) -> float:
        return min(
            super()._natural_height_(width), 3 * self._gutter_ if self.grow else TALLEST * self._theme_.text_size
        )

    def _arrange_(self) -> None:
        inset, extent = self._padding_, Column._natural_height_(self, self._size_[0])
        top, height = self._set_extent_(extent) + inset.top, max(extent, self._size_[1]) - inset.along(1)
        self._stack_in_(self._inside_._replace(top=top, height=height))

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        canvas.clip(self.local_bounds())
        if self._focused_:
            painter.box(self._box_, self._theme_.focus, self._theme_.radius, RING_WIDTH)
        self._draw_bar_(painter)

    # Keys

    @property
    def _scrolls_by_keys_(self) -> bool:
        return self.most_scroll > 0 and not self._is_disabled_ and self._is_shown_

    @property
    def _takes_focus_(self) -> bool:
        if (ui := self._ui_) is None or not (self.focusable and self._scrolls_by_keys_) or self._is_in_popup_:
            return False
        return not any(_uses_keys(each) for each in list(ui.focus.focusables) if self in lineage(each.parent))

    def _step_(self, right: int, down: int) -> bool:
        return self._scroll_by_(down * self._key_step_)

    def _page_(self, key: str) -> bool:
        page, all_of_it = max(1, self._size_[1] - self._key_step_), self.most_scroll
        return self._scroll_by_({"page_up": -page, "page_down": page, "home": -all_of_it, "end": all_of_it}[key])

    def _reveal_(self, widget: Widget) -> None:
        if shift := self._shift_to_(widget):
            self.scroll = round(self.scroll) + shift

    def _shift_to_(self, widget: Widget) -> float:
        """The least scrolling that shows a widget, or that fills the view with one that is too tall for it."""
        (top, bottom), half = self._span_of_(widget, widget._focus_span_), self.size.y / 2 - RING
        least, most = sorted((bottom - half, top + half))
        return min(max(0, least), most)

    def _shows_(self, widget: Widget) -> bool:
        top, bottom = self._span_of_(widget, widget._focus_span_)
        return top < self.size.y / 2 and bottom > -self.size.y / 2

    def _hides_end_of_(self, widget: Widget, down: int) -> bool:
        return max(down * y for y in self._span_of_(widget, widget._focus_span_)) > self.size.y / 2 + 0.5

    def _hides_any_(self, down: int) -> bool:
        return next(self._leaves_(down, self.size.y / 2), None) is not None

    def _would_skip_(self, target: Widget, *, is_seen: bool = True) -> bool:
        """Whether a jump to `target` would pass anything unread, other than controls.

        With `is_seen`, what is wholly in view counts as read.
        """
        if not (shift := self._shift_to_(target)):
            return False
        down = 1 if shift > 0 else -1
        near, far = sorted(down * y for y in self._shown_span_()) if is_seen else [-self.size.y / 2] * 2
        return any(
            start < near + abs(shift) and (isinstance(widget, ScrollView) or not widget.focusable)
            for widget, start in self._leaves_(down, far)
        )

    def _shown_span_(self) -> Point:
        """The top and the bottom of the part of this view that outer views show."""
        half = self.size.y / 2
        if (outer := next((node for node in lineage(self._parent_) if isinstance(node, ScrollView)), None)) is None:
            return -half, half
        (top, bottom), (least, most) = outer._span_of_(self, (-half, half)), outer._shown_span_()
        scale = 2 * half / (bottom - top or 1)
        return -half + scale * max(0, least - top), half - scale * max(0, bottom - most)

    def _leaves_(self, down: int, beyond: float) -> Iterator[tuple[Widget, float]]:
        """The texts, controls and other leaves of its layout that end beyond a distance from its middle.

        Each comes with its start. Distances are upwards if `down` is -1.
        """
        pending = self._laid_out_()
        while pending:
            if isinstance(widget := pending.pop(), Widget):
                if not widget._is_control_ and (members := widget._laid_out_()):
                    pending += members
                    continue
                half = widget.size.y / 2
                start, end = sorted(down * y for y in self._span_of_(widget, (-half, half)))
                if end > beyond + 0.5:
                    yield widget, start

    def _span_of_(self, widget: Widget, span: Point) -> Point:
        """Convert a top and a bottom from a widget's coordinates to this view's, cut to the views in between."""
        top, bottom = span
        for node in lineage(widget):
            if node is self:
                break
            if isinstance(node, Scrolling):
                half = node._size_[1] / 2
                top, bottom = (min(max(y, -half), half) for y in (top, bottom))
            place = IDENTITY.child(channel_values(node))
            top, bottom = sorted(place.point((0, y))[1] for y in (top, bottom))
        return top, bottom


def _uses_keys(widget: Widget) -> bool:
    """Whether a widget, or a control inside it, can have the focus."""
    if isinstance(widget, ScrollView):
        return widget.focusable and widget._scrolls_by_keys_
    return widget._takes_focus_
