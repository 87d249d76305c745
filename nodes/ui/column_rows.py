"""What a column remembers of its children, so that a change costs the same however many there are.

Only the children that have changed are measured and fitted again. The others differ from their last layout only in
their y, which a running total of the heights gives. Children far outside a scrolling view are *out of view*: they are
not drawn or picked, and get their y only when it is read.
"""

import itertools
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Container

from nodes.core.state import sibling_rank
from nodes.ui.layout import LayoutNode

Members = dict[LayoutNode, None]


class Greatest:
    """The greatest of one measure of a column's children."""

    def __init__(self, measure: Callable[[LayoutNode], float]) -> None:
        self.due: Members = {}
        self._measure = measure
        self._values: dict[LayoutNode, float] = {}
        self._counts: Counter[float] = Counter()

    def forget(self, member: LayoutNode) -> None:
        self.due.pop(member, None)
        if (value := self._values.pop(member, None)) is not None:
            self._counts[value] -= 1
            if not self._counts[value]:
                del self._counts[value]

    def value(self) -> float:
        for member in list(self.due):
            value = self._measure(member)
            self.forget(member)
            self._values[member] = value
            self._counts[value] += 1
        return max(self._counts, default=0.0)


class ColumnRows:
    def __init__(self) -> None:
        self.members: list[LayoutNode] = []
        self.width = Greatest(LayoutNode._wanted_width_)
        self.narrowest = Greatest(LayoutNode._narrowest_)
        self.growth = Greatest(lambda member: member.grow)
        self.unmeasured: Members = {}
        """The children whose heights are not known."""
        self._ranks: list[int] = []
        self._rank_of: dict[LayoutNode, int] = {}
        self._steps: list[float] = []  # each child's height, with the gap after it
        self._totals = [0.0]  # of the steps before each child, as far as those are known
        self._measured_for: object = None
        self._fitted_for: object = None
        self._top: float | None = None  # where the first child starts, or None from a change until the next arrangement
        self._starts = self._totals  # as of the last arrangement
        self._changed: Members = {}
        self._unfitted: Members = {}
        self._displaced: Members = {}  # these are always in view
        self._in_view: Members = {}

    # Changes

    def note_change(self, member: LayoutNode) -> None:
        """The lists stay as they are until `update`, since children that are out of view still read their y there."""
        self.note_move(member)
        if member._is_attached_ or member in self._rank_of:
            self._changed[member] = None
        else:
            self._changed.pop(member, None)

    def note_move(self, member: LayoutNode) -> None:
        """Bring a child into view, where it stays if it is displaced."""
        if member in self._rank_of:
            if member._is_out_of_view_:
                self.locate(member)
                member._set_out_of_view_(False)
            self._in_view[member] = None
            if member._is_displaced_:
                self._displaced[member] = None
            else:
                self._displaced.pop(member, None)

    def update(self, children: Container[object]) -> None:
        """Bring the list of members up to date, and have those that have changed measured and fitted again."""
        changed, self._changed = self._changed, {}
        for member in changed:
            self._top = None
            takes_room = member._is_attached_ and member.visible and member.enabled and member in children
            rank = sibling_rank(member) if takes_room else None
            if self._rank_of.get(member, rank) != rank:
                self._remove(member)
            if rank is not None:
                if member not in self._rank_of:
                    self._insert(member, rank)
                self.note_move(member)
                for due in (self.width.due, self.narrowest.due, self.growth.due, self.unmeasured, self._unfitted):
                    due[member] = None

    def _insert(self, member: LayoutNode, rank: int) -> None:
        index, self._rank_of[member] = bisect_left(self._ranks, rank), rank
        self.members.insert(index, member)
        self._ranks.insert(index, rank)
        self._steps.insert(index, 0.0)
        del self._totals[index + 1 :]

    def _remove(self, member: LayoutNode) -> None:
        index = self._index_of(member)
        del self.members[index], self._ranks[index], self._steps[index], self._totals[index + 1 :]
        del self._rank_of[member]
        for greatest in (self.width, self.narrowest, self.growth):
            greatest.forget(member)
        for group in (self.unmeasured, self._unfitted, self._displaced, self._in_view):
            group.pop(member, None)

    def _index_of(self, member: LayoutNode) -> int:
        return bisect_left(self._ranks, self._rank_of[member])

    # Heights

    def measure_for(self, conditions: object) -> None:
        """Forget the heights, unless the width and whatever else they depend on are as they were."""
        if conditions != self._measured_for:
            self._measured_for, self.unmeasured, self._totals = conditions, dict.fromkeys(self.members), [0.0]

    def total(self, new_steps: dict[LayoutNode, float]) -> float:
        """The sum of all heights, each with its gap, given those of the unmeasured children."""
        steps, totals, self.unmeasured = self._steps, self._totals, {}
        for member, step in new_steps.items():
            if step != steps[index := self._index_of(member)]:
                steps[index] = step
                del totals[index + 1 :]
        known = len(totals) - 1
        totals[known:] = itertools.accumulate(steps[known:], initial=totals[known])
        return totals[-1]

    # Places

    def stack(self, top: float, conditions: object) -> list[tuple[LayoutNode, float]]:
        """Have the children follow each other from `top` on. Return those that have to be fitted, each with its top."""
        due = self._unfitted if conditions == self._fitted_for else self.members
        self._top, self._starts, self._fitted_for, self._unfitted = top, self._totals, conditions, {}
        return [(member, top + self._start_of(member)) for member in due]

    def unstack(self) -> None:
        """Leave the places of all children to the column, which has spare height to share out."""
        self._top, self._fitted_for, self._unfitted = None, None, {}
        for member in self.members:
            self.note_move(member)

    def locate(self, member: LayoutNode) -> None:
        """Give a child its y as of the last arrangement. One that has changed since has that already."""
        if self._top is not None and member in self._rank_of and member not in self._changed:
            y = self._top + self._start_of(member) + member.margin.top + member._size_[1] / 2
            member._move_home_((member._home_[0], y))

    def show(self, top: float = -math.inf, bottom: float = math.inf) -> None:
        """Have the children between two values of y in view and in their places, and the others out of view."""
        if self._top is None:
            return
        first, end = (bisect_right(self._starts, y - self._top) for y in (top, bottom))
        before, self._in_view = self._in_view, dict.fromkeys(self.members[max(0, first - 1) : end]) | self._displaced
        for member in before | self._in_view:
            if member not in self._changed:  # which may have another parent by now
                self.locate(member)
                member._set_out_of_view_(member not in self._in_view)

    def _start_of(self, member: LayoutNode) -> int:
        return math.floor(self._starts[self._index_of(member)] + 0.5)
