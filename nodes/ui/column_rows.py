"""What a column remembers of its children, so that a change costs the same however many there are.

Only the children that have changed are measured and fitted again. The others differ from their last layout only in
their y, which a running total of the heights gives. Children far outside a scrolling view are *out of view*: they are
not drawn or picked, and get their y only when it is read.
"""

import itertools
import math
import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Sequence

from nodes.core.state import sibling_rank
from nodes.ui.layout import LayoutNode

Members = dict[LayoutNode, None]


class Series:
    """One measure of each child, with its running total or maximum."""

    def __init__(self, combine: Callable[[float, float], float], members: Sequence[LayoutNode] = ()) -> None:
        self._combine = combine
        self.values = [0.0] * len(members)
        self.running = [0.0]
        """The result for the children before each index. It is cut short at a change, until `result` extends it."""
        self.due: Members = dict.fromkeys(members)

    def insert(self, index: int) -> None:
        self.values.insert(index, 0.0)
        del self.running[index + 1 :]

    def remove(self, index: int) -> None:
        del self.values[index], self.running[index + 1 :]

    def result(self, index_of: Callable[[LayoutNode], int], measure: Callable[[LayoutNode], float]) -> float:
        values, running = self.values, self.running
        for member in list(self.due):
            index, value = index_of(member), measure(member)
            if value != values[index]:
                values[index] = value
                del running[index + 1 :]
        self.due = {}
        known = len(running) - 1
        running[known:] = itertools.accumulate(values[known:], self._combine, initial=running[known])
        return running[-1]


class ColumnRows:
    def __init__(self) -> None:
        self.members: list[LayoutNode] = []
        self.widths, self.narrowest, self.growth = Series(max), Series(max), Series(max)
        self.steps = Series(operator.add)
        """Each child's height, and the gap after it."""
        self._measured_for: object = None
        self.fitted_for: object = None
        """The left, the width and the alignment for which the children have been fitted."""
        self.unfitted: Members = {}
        self.displaced: Members = {}
        """The children that have been moved from their homes. They are always in view."""
        self.top: float | None = None
        """The y at which the first child starts. It is None from a change until the column has been arranged."""
        self.starts = [0.0]
        """The running total of `steps`, as the column was last arranged."""
        self._ranks: list[int] = []
        self._rank_of: dict[LayoutNode, int] = {}
        self._changed: Members = {}
        self._in_view: Members = {}

    def note_change(self, member: LayoutNode) -> None:
        """The lists stay as they are until `update`, since children that are out of view still read their y there."""
        self.note_move(member)
        if member._is_attached_ or member in self._rank_of:
            self._changed[member] = None
        else:
            self._changed.pop(member, None)

    def note_move(self, member: LayoutNode) -> None:
        if member in self._rank_of:
            if member._is_out_of_view_:
                self.locate(member)
            self._in_view[member] = None
            member._set_out_of_view_(False)
            if member._is_displaced_:
                self.displaced[member] = None
            else:
                self.displaced.pop(member, None)

    def update(self, children: Container[object]) -> "ColumnRows":
        """Bring the list of members up to date, and mark those that have changed as due."""
        changed, self._changed = self._changed, {}
        all_series = self.widths, self.narrowest, self.growth, self.steps
        for member in changed:
            self.top = None
            takes_room = member._is_attached_ and member.visible and member.enabled and member in children
            rank = sibling_rank(member) if takes_room else None
            if self._rank_of.get(member, rank) != rank:
                index = self.index_of(member)
                del self.members[index], self._ranks[index], self._rank_of[member]
                for series in all_series:
                    series.remove(index)
                for group in (self.unfitted, self.displaced, self._in_view, *(series.due for series in all_series)):
                    group.pop(member, None)
            if rank is None:
                continue
            if member not in self._rank_of:
                self._rank_of[member] = rank
                index = self.index_of(member)
                self.members.insert(index, member)
                self._ranks.insert(index, rank)
                for series in all_series:
                    series.insert(index)
            self.note_move(member)
            for group in (self.unfitted, *(series.due for series in all_series)):
                group[member] = None
        return self

    def measure_for(self, conditions: object) -> None:
        """Forget the heights, unless the width and whatever else they depend on are as they were."""
        if conditions != self._measured_for:
            self._measured_for, self.steps = conditions, Series(operator.add, self.members)

    def index_of(self, member: LayoutNode) -> int:
        return bisect_left(self._ranks, self._rank_of[member])

    def start_of(self, member: LayoutNode) -> int:
        """How far below `top` a child's room starts."""
        return math.floor(self.starts[self.index_of(member)] + 0.5)

    def locate(self, member: LayoutNode) -> None:
        """Give a child its y from when the column was last arranged. One that has changed since has that already."""
        if self.top is not None and member in self._rank_of and member not in self._changed:
            y = self.top + self.start_of(member) + member.margin.top + member._size_[1] / 2
            member._move_home_((member._home_[0], y))

    def show_all(self) -> None:
        """For a column that is about to fit all of its children in another way than one after the other."""
        self._in_view, self.top, self.fitted_for = dict.fromkeys(self.members), None, None
        for member in self.members:
            member._set_out_of_view_(False)

    def show(self, top: float = -math.inf, bottom: float = math.inf) -> None:
        """Have the children between two values of y in view and in their places, and the others out of view."""
        if self.top is None:
            return
        starts = self.starts
        first, end = max(0, bisect_right(starts, top - self.top) - 1), bisect_right(starts, bottom - self.top)
        before, self._in_view = self._in_view, dict.fromkeys(self.members[first:end]) | self.displaced
        for member in before | self._in_view:
            if member not in self._changed:  # which may have another parent by now
                self.locate(member)
                member._set_out_of_view_(member not in self._in_view)
