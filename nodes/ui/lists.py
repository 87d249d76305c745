"""A list to choose from, of any length."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, Unpack

from nodes.core.affine import Point
from nodes.core.draw_list import DrawList
from nodes.core.lifecycle import walk
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.ui.displays import Text
from nodes.ui.painter import faded
from nodes.ui.scrolling import RING, TALLEST, Scrolling
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Signal, not_negative
from render.text import Rectangle

T = TypeVar("T")


@register
class ListView(Scrolling, Generic[T]):
    """A list to choose from, of which only the rows in view exist. `row` makes each from its item."""

    changed = Signal[int]()
    """Emitted with the new index when the player moves the selection."""
    chosen = Signal[int]()
    """Emitted with the index on which the player presses Enter, Space or the gamepad's A, or clicks twice."""
    focusable = _keeps_clicked_focus_ = True

    _natural_ems_, _narrowest_ems_ = (11, 0), 3
    _selected_: int | None = None
    _hovered_row_: int | None = None

    def _get_items_(self) -> tuple[T, ...]:
        return self._items_

    def _set_items_(self, items: Iterable[T]) -> None:
        self._items_: tuple[T, ...] = tuple(items)
        if self._selected_ is not None and self._selected_ >= len(self._items_):
            self._selected_ = None
        while self._rows_:
            self._rows_.popitem()[1].destroy()
        self._relayout_()

    def _get_selected_(self) -> int | None:
        return self._selected_

    def _set_selected_(self, index: int | None) -> None:
        if index is not None and not 0 <= operator.index(index) < len(self._items_):
            raise IndexError(f"no item {index}: this list has {len(self._items_):,}")
        self._selected_, self._wants_selection_ = index, True
        self._relayout_()

    items: Property[Iterable[T], tuple[T, ...]] = Property(
        (), get=_get_items_, set=_set_items_, doc="What is listed. Setting it remakes the rows, and keeps `selected`."
    )
    selected = Property(
        None, get=_get_selected_, set=_set_selected_, doc="An index. Setting it scrolls there, and emits no `changed`."
    )
    row = Property[Callable[[Any], object], Callable[[Any], object]](
        get=lambda view: view._make_row_,
        fixed=MAKE_ANEW,
        doc="The function that makes a widget or a text from an item.",
    )
    row_height = Property[float | None, float | None](
        get=lambda view: view._row_height_, fixed=MAKE_ANEW, doc="The height of each row. None suits the theme's text."
    )

    def __init__(
        self,
        items: Iterable[T] = (),
        *,
        row: Callable[[T], object] = str,
        row_height: float | None = None,
        selected: int | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        if row_height is not None and not_negative(row_height, "row_height") < 1:
            raise ValueError(f"row_height must be at least 1, not {row_height}")
        self._make_row_, self._row_height_ = row, row_height
        self._rows_: dict[int, Widget] = {}
        self._row_area_ = self.add(_Pane(self))
        self.items, self.selected = items, selected

    @property
    def _row_step_(self) -> float:
        return self._row_height_ or 2 * round(0.82 * self._theme_.text_size)

    def _cell_(self, index: int) -> Rectangle:
        box, bar = self._box_, RING if self._thumb_ is None else self._gutter_
        top = box.top + RING + index * self._row_step_ - round(self._offset_)
        return Rectangle(box.left + RING, top, box.width - RING - bar, self._row_step_)

    def _index_at_(self, point: Point) -> int | None:
        index = math.floor((point[1] - self._cell_(0).top) / self._row_step_)
        return index if 0 <= index < len(self._items_) and not self._is_on_bar_(point) else None

    def _natural_height_(self, width: float) -> float:
        return (
            1 if self.grow else max(1, TALLEST * self._theme_.text_size // self._row_step_)
        ) * self._row_step_ + 2 * RING

    def _arrange_(self) -> None:
        pitch, height, selected = self._row_step_, self._size_[1], self._selected_
        if self._wants_selection_ and selected is not None:
            least, most = sorted(((selected + 1) * pitch + 2 * RING - height, selected * pitch))
            self._offset_ = min(max(self._offset_, least), most)
        self._wants_selection_ = self._wants_selection_ and self._scene_ is None  # its size may yet change
        self._set_extent_(len(self._items_) * pitch + 2 * RING)
        first = max(0, math.floor((self._offset_ - RING) / pitch))
        in_view = range(first, min(len(self._items_), math.ceil((self._offset_ + height) / pitch)))
        for index in [index for index, row in self._rows_.items() if index not in in_view and not _is_dragged(row)]:
            self._rows_.pop(index).destroy()
        self._row_area_._place_((0, 0), self._size_)
        self._row_area_.queue_repaint()
        inset, (left, top, width, _) = round(0.4 * self._theme_.text_size), self._cell_(0)
        for index in sorted({*in_view, *self._rows_}):
            if index not in self._rows_:
                item = self._items_[index]  # a `Text` takes its `str` itself, and again for each language
                made = Text(item) if self._make_row_ is str else self._act_(self._make_row_, item)
                self._rows_[index] = self._row_area_.add(made if isinstance(made, Widget) else Text(made))
            room = Rectangle(left + inset, top + index * pitch, width - 2 * inset, pitch)
            self._rows_[index]._fit_(room, "fill", 0.5)

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        painter.sunken("list", self._box_, self._theme_.radius)
        if self._focused_:
            painter.ring(self._box_, self._theme_.radius)
        self._draw_bar_(painter)

    def _state_changed_(self) -> None:
        super()._state_changed_()
        for child in self._children_:
            child.queue_repaint()

    def _choose_(self, index: int) -> None:
        was, self.selected = self._selected_, min(max(index, 0), len(self._items_) - 1)
        if self._selected_ is not None and self._selected_ != was:
            self._play_sound_("change")
            self.changed.emit(self._selected_)

    def _hover_at_(self, point: Point) -> None:
        super()._hover_at_(point)
        if (index := self._index_at_(point)) != self._hovered_row_:
            self._hovered_row_ = index
            self._state_changed_()

    def _press_at_(self, point: Point, count: int) -> None:
        super()._press_at_(point, count)
        if (index := self._index_at_(point)) is not None:
            is_again = count == 2 and index == self._selected_
            self._choose_(index)
            if is_again:
                self._activate_()

    def _activate_(self) -> None:
        if self._selected_ is not None:
            self._play_sound_("click")
            self.chosen.emit(self._selected_)

    @property
    def _focused_part_(self) -> Widget:
        self._update_layout_()
        return self if self._selected_ is None else self._rows_.get(self._selected_, self)

    @property
    def _focus_span_(self) -> Point:
        self._update_layout_()
        cell = self._cell_(self._selected_ or 0)
        return cell.top, cell.top + cell.height

    def _step_(self, right: int, down: int) -> bool:
        beyond = max(down * y for y in self._focus_span_) - self._size_[1] / 2
        if self._selected_ is not None and 0 < beyond < self._row_step_ and self._row_step_ + 2 * RING > self._size_[1]:
            return self._scroll_by_(down * self._key_step_)  # through the rest of a row that is taller than the list
        index = 0 if self._selected_ is None else self._selected_ + down
        if moves := bool(down) and 0 <= index < len(self._items_):
            self._choose_(index)
        return moves

    def _key_(self, control: str, is_repeat: bool) -> bool:
        page, all_of_it = max(1, int(self._size_[1] // self._row_step_)), len(self._items_)
        jumps = {"page_up": -page, "page_down": page, "home": -all_of_it, "end": all_of_it}
        jumps |= {"pad.left_bumper": -page, "pad.right_bumper": page}
        if control in jumps and self._items_:
            self._choose_((self._selected_ or 0) + jumps[control])
        return control in jumps

    def _own_state_(self) -> object:
        return len(self._items_), self._selected_


def _is_dragged(row: Widget) -> bool:
    return any(isinstance(part, Widget) and part._is_dragged_ for part in walk(row))


class _Pane(Widget):
    """The rows' parent. It clips them, so that the list's own frame need not be clipped."""

    cosmetic = True

    def __init__(self, view: "ListView[T]") -> None:
        super().__init__()
        self._view_ = view

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        view, theme = self._view_, self._theme_
        left, top, right, bottom = self.local_bounds()
        canvas.clip((left, top + 1, right - (RING if view._thumb_ is None else view._gutter_), bottom - 1))
        radius = max(0, theme.radius - RING / 2)
        if view._hovered_ and view._hovered_row_ is not None:
            painter.box(view._cell_(view._hovered_row_), faded(theme.text, 0.08), radius)
        if view._selected_ in view._rows_ and view._selected_ is not None:
            color = faded(theme.accent, 0.55 if view._focused_ else 0.35)
            painter.flat("selection", view._cell_(view._selected_), color, radius)
