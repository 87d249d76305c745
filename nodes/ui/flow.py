"""A layout that breaks into lines."""

from nodes.core.registry import register
from nodes.ui.checks import ALIGNS
from nodes.ui.containers import Spaced
from nodes.ui.layout import LayoutNode, Slot
from render.text import Rectangle

WIDEST = 16
"""The width, in ems, that a long flow asks for."""

Cell = tuple[LayoutNode, float, float]
"""A child, with the start and the width of its room in a line."""


@register
class Flow(Spaced):
    """Lays its children out as words in a text: from left to right, and on a new line when the next does not fit.

    `align`, `justify` and the children's `grow` work in each line as they do in a row.
    """

    _usual_align_ = "center"

    def _lines_(self, members: list[LayoutNode], room: float) -> list[list[Cell]]:
        lines: list[dict[LayoutNode, float]] = []
        end, gap = 0.0, self._gap_
        for member in members:
            if (width := member._wanted_width_()) > room:
                width = max(room, member._narrowest_())
            if not lines or (end := end + gap + width) > room:
                lines.append({})
                end = width
            lines[-1][member] = width
        cells = (self._distribute_(room, [*line.values()], [member.grow for member in line]) for line in lines)
        return [
            [(member, *cell) for member, cell in zip(line, spans, strict=True)]
            for line, spans in zip(lines, cells, strict=True)
        ]

    def _line_numbers_(self) -> dict[LayoutNode, int]:
        """The line that each child is in, in the children's order."""
        self._update_layout_()
        lines = self._lines_(self._laid_out_(), self._inside_.width)
        return {member: number for number, line in enumerate(lines) for member, _, _ in line}

    def _content_width_(self, members: list[LayoutNode]) -> float:
        widths = [member._wanted_width_() for member in members]
        return min(self._total_(widths), max([WIDEST * self._theme_.text_size, *widths]))

    def _spare_padding_(self) -> None:
        return None

    def _allot_(self, members: list[LayoutNode], width: float) -> list[Slot]:
        return [(member, room, "fill") for line in self._lines_(members, width) for member, _, room in line]

    def _natural_height_(self, width: float) -> float:
        lines = self._lines_(self._laid_out_(), width - self._padding_.along(0))
        return self._total_([*map(_height_of, lines)]) + self._padding_.along(1)

    def _place_children_(self, members: list[LayoutNode], room: Rectangle) -> None:
        lines = self._lines_(members, room.width)
        for line, (top, height) in zip(lines, self._distribute_(0, [*map(_height_of, lines)], []), strict=True):
            for member, left, width in line:
                member._fit_(Rectangle(room.left + left, room.top + top, width, height), "fill", ALIGNS[self.align])


def _height_of(line: list[Cell]) -> float:
    return max(member._wanted_height_(width) for member, _, width in line)
