"""The container that lays widgets out from top to bottom."""

import functools
import itertools
import math
from collections.abc import Iterable

from nodes.core.registry import register
from nodes.ui.checks import ALIGNS
from nodes.ui.column_rows import ColumnRows
from nodes.ui.containers import Spaced
from nodes.ui.layout import LayoutNode, Measure, Slot
from render.text import Rectangle


@register
class Column(Spaced):
    """Lays its children out from top to bottom. `align` places each between its left and its right."""

    _long_columns_: "dict[Column, None] | None" = None
    """For a column that scrolls: the columns in it that are taller than it is. It may be among them."""
    _view_: "Column | None" = None  # the one in whose `_long_columns_` this column is

    @functools.cached_property
    def _table_(self) -> ColumnRows:
        return ColumnRows()

    def _fresh_table_(self) -> ColumnRows:
        self._table_.update(self._children_)
        return self._table_

    def _member_changed_(self, member: LayoutNode) -> None:
        self._table_.note_change(member)

    def _member_displaced_(self, member: LayoutNode) -> None:
        self._table_.note_move(member)

    def _locate_(self, member: LayoutNode) -> None:
        self._table_.locate(member)

    # Measuring

    def _unmeasured_(self, measure: Measure) -> Iterable[LayoutNode]:
        table = self._fresh_table_()
        return (table.width if measure == "width" else table.narrowest).due

    def _natural_width_(self) -> float:
        return self._fresh_table_().width.value() + self._padding_.along(0)

    def _natural_narrowest_(self) -> float:
        return self._fresh_table_().narrowest.value() + self._padding_.along(0)

    def _slots_(self, width: float) -> list[Slot]:
        table, room, share = self._fresh_table_(), width - self._padding_.along(0), ALIGNS[self.align]
        table.measure_for((room, share, self._gap_))
        return [(member, room, share) for member in table.unmeasured]

    def _natural_height_(self, width: float) -> float:
        return self._stacked_height_(width) + self._padding_.along(1)

    def _stacked_height_(self, width: float) -> float:
        """The height of the children and of the gaps between them, for a column of that width."""
        gap = self._gap_
        steps = {member: member._wanted_height_(room, share) + gap for member, room, share in self._slots_(width)}
        return max(0.0, self._table_.total(steps) - gap)

    # Placing

    def _arrange_(self) -> None:
        self._stack_in_(self._inside_)

    def _stack_in_(self, room: Rectangle) -> None:
        table, share, height = self._table_, ALIGNS[self.align], self._stacked_height_(self._size_[0])
        if room.height > height and (table.growth.value() or self.justify != "start"):
            table.unstack()
            heights = [member._wanted_height_(room.width, share) for member in table.members]
            cells = self._distribute_(room.height, heights, [member.grow for member in table.members])
            for member, (top, length) in zip(table.members, cells, strict=True):
                member._fit_(room._replace(top=room.top + top, height=length), share)
            self._join_(None)
            return
        for member, top in table.stack(room.top, (room.left, room.width, share)):
            member._fit_(room._replace(top=top, height=member._wanted_height_(room.width, share)), share)
        views = (each for each in self._up_to_root_() if isinstance(each, Column) and each._long_columns_ is not None)
        view = next(views, None)
        self._join_(view if view is not None and height > view._size_[1] else None)
        if self._view_ is None:
            table.show()

    def _join_(self, view: "Column | None") -> None:
        if self._view_ is not None and self._view_._long_columns_ is not None:
            del self._view_._long_columns_[self]
        self._view_ = view
        if view is not None and view._long_columns_ is not None:
            view._long_columns_[self] = None

    def _arranged_(self) -> None:
        """Show the children of each long column that are in this view, or within its height of its edges."""
        for column in self._long_columns_ or ():
            middle, reach = 0.0, 1.5 * self._size_[1]
            for widget, parent in itertools.pairwise(column._up_to_root_()):
                if widget is self:
                    break
                parent._locate_(widget)
                middle, reach = middle - widget._home_[1], math.inf if widget._is_displaced_ else reach
            column._table_.show(middle - reach, middle + reach)

    def _detach_(self) -> None:
        super()._detach_()
        self._join_(None)
