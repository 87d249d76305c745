"""Widgets that lay others out."""

import bisect
import itertools
import math
import operator
from collections.abc import Sequence
from typing import ClassVar, Literal, Unpack, get_args

from nodes.core.affine import Point
from nodes.core.checks import one_of, optional
from nodes.core.colors import Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from nodes.ui import checks
from nodes.ui.checks import ALIGNS, Alignment, Edges, Sides
from nodes.ui.displays import Text
from nodes.ui.layout import LayoutNode, Slot, relayout
from nodes.ui.painter import grown
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Pair, Translatable, not_negative, pair
from render import SCALE_X, Style
from render.text import Rectangle

Align = Literal["start", "center", "end", "fill"]
Justify = Literal["start", "center", "end", "between"]


@register
class Stack(Widget):
    """Its children lie one upon another, each filling it or at its own `anchor`. A string stands for a `Text`."""

    padding = Property(None, check=optional(checks.edges), changed=relayout, doc="Room inside the widget's edges.")

    _child_align_: ClassVar[Alignment] = "fill"

    def __init__(
        self, *children: Widget | str | Translatable, padding: Sides | None = None, **options: Unpack[WidgetOptions]
    ) -> None:
        super().__init__(**options)
        self.padding = padding
        for child in children:
            if not isinstance(child, Widget | str | Translatable):
                hint = "Text and Image are the widgets for words and pictures, and a list is unpacked with *"
                raise TypeError(f"{type(self).__name__} lays out widgets and strings, not {child!r}: {hint}")
            self.add(child if isinstance(child, Widget) else Text(child))

    @property
    def _padding_(self) -> Edges:
        return self.padding or Edges()

    @property
    def _inside_(self) -> Rectangle:
        box, inset = self._box_, self._padding_
        width, height = box.width - inset.along(0), box.height - inset.along(1)
        return Rectangle(box.left + inset.left, box.top + inset.top, width, height)

    def _natural_width_(self) -> float:
        return self._content_width_(self._laid_out_()) + self._padding_.along(0)

    def _natural_narrowest_(self) -> float:
        return self._content_narrowest_(self._laid_out_()) + self._padding_.along(0)

    def _spare_padding_(self) -> Point | None:
        inset = self._padding_
        return inset.left, inset.right

    def _natural_height_(self, width: float) -> float:
        return self._content_height_(_heights(self._slots_(width))) + self._padding_.along(1)

    def _slots_(self, width: float) -> list[Slot]:
        return self._allot_(self._laid_out_(), width - self._padding_.along(0))

    def _arrange_(self) -> None:
        self._place_children_(self._laid_out_(), self._inside_)

    def _content_width_(self, members: list[LayoutNode]) -> float:
        return max((member._wanted_width_() for member in members), default=0)

    def _content_narrowest_(self, members: list[LayoutNode]) -> float:
        return max((member._narrowest_() for member in members), default=0)

    def _allot_(self, members: list[LayoutNode], width: float) -> list[Slot]:
        """Share the width inside the container's padding among its children."""
        return [(member, width, self._child_align_) for member in members]

    def _content_height_(self, heights: list[float]) -> float:
        return max(heights, default=0)

    def _place_children_(self, members: list[LayoutNode], room: Rectangle) -> None:
        for member in members:
            member._fit_(room, self._child_align_, self._child_align_)


def _heights(rooms: list[Slot]) -> list[float]:
    return [member._wanted_height_(width, share) for member, width, share in rooms]


@register
class Panel(Stack):
    """A stack with a background, which hides what is behind it from the pointer."""

    color = Property(
        None, check=optional(rgba), changed=Widget.queue_repaint, doc="The background's colour. None is the theme's."
    ).resolved_by(lambda panel: panel.theme.panel)

    _is_solid_ = True

    def __init__(
        self,
        *children: Widget | str | Translatable,
        padding: Sides | None = None,
        color: Color | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, padding=padding, **options)
        self.color = color

    @property
    def _padding_(self) -> Edges:
        return self.padding or checks.edges(self._theme_.padding, "padding")

    @property
    def _radius_(self) -> float:
        return 1.6 * self._theme_.radius

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        painter.state, box, theme, radius = "normal", self._box_, self._theme_, self._radius_
        if self.color is not None or not painter.skin("panel", box):
            color = self.color or theme.panel
            if color[3] == 1:  # the shadow would show through a translucent panel
                for reach in range(1, 12, 2):
                    painter.box(grown(box._replace(top=box.top + 4), reach), (0, 0, 0, 0.04), radius + reach)
            painter.box(box, color, radius)
            painter.box(box, theme.border if color[3] else color, radius, 1)
        if self._focused_:
            painter.ring(box, radius)


@register
class Canvas(Stack):
    """Covers the picture, in front of the world and whatever the camera does. Children go to their `anchor`.

    With a `design` size it is scaled so that this much just fits, and one layout serves a game of any `size`.
    """

    design = Property[Pair | None, Pair | None](
        get=lambda canvas: canvas._design_,
        fixed=MAKE_ANEW,
        doc="The width and height that are scaled to just fit the picture.",
    )
    scale = Stack.scale.saved_as(lambda canvas: canvas.scale / canvas._zoom_)

    _is_overlay_ = True
    _child_align_ = 0.5

    def __init__(
        self,
        *children: Widget | str | Translatable,
        design: Pair | None = None,
        padding: Sides | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        self._design_ = None if design is None else pair(design, "design")
        if self._design_ is not None and min(self._design_) < 1:
            raise ValueError(f"design is a width and a height of at least 1, not {design}")
        self._zoom_ = 1.0
        super().__init__(*children, padding=padding, **options)

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is not None and self._design_ is not None:
            old, self._zoom_ = self._zoom_, min(map(operator.truediv, self.game.size, self._design_))
            for channel in (SCALE_X, SCALE_X + 1):
                self._values_[channel] *= self._zoom_ / old

    def _spare_padding_(self) -> Point | None:
        """A child that is wider than the picture keeps its width, as a ticker has to."""
        return math.inf, math.inf

    def _place_as_root_(self) -> None:
        width, height = (0, 0) if self._scene_ is None else self.game.size
        self._place_((width / 2, height / 2), (width / self._zoom_, height / self._zoom_))

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.space = link.overlay
        return style


class Spaced(Stack):
    """What rows, columns and grids share."""

    spacing = Property(
        None, check=optional(not_negative), changed=relayout, doc="The gap between children. None is the theme's."
    ).resolved_by(lambda container: container._gap_)
    align: Property[Align, Align] = Property(
        "fill", check=one_of(get_args(Align)), changed=relayout, doc="Where a child goes across its cell."
    )
    justify: Property[Justify, Justify] = Property(
        "start", check=one_of(get_args(Justify)), changed=relayout, doc="Where spare length goes if no child grows."
    )

    _usual_align_: ClassVar[Align] = "fill"

    def __init__(
        self,
        *children: Widget | str | Translatable,
        spacing: float | None = None,
        padding: Sides | None = None,
        align: Align | None = None,
        justify: Justify = "start",
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, padding=padding, **options)
        self.spacing, self.align, self.justify = spacing, align or self._usual_align_, justify

    @property
    def _gap_(self) -> float:
        return self._theme_.spacing if self.spacing is None else self.spacing

    def _total_(self, lengths: Sequence[float]) -> float:
        return math.fsum(lengths) + self._gap_ * max(0, len(lengths) - 1)

    def _distribute_(self, room: float, lengths: Sequence[float], growth: Sequence[float]) -> list[tuple[float, float]]:
        """The start and the length of each of a line of cells."""
        spare, start, gap = max(0.0, room - self._total_(lengths)), 0.0, self._gap_
        if any(growth):
            totals = list(itertools.accumulate(growth))
            edges = [0, *(math.floor(spare * sofar / totals[-1] + 0.5) for sofar in totals)]
            lengths = [length + edges[at + 1] - edges[at] for at, length in enumerate(lengths)]
        elif self.justify == "between":
            gap += spare / max(1, len(lengths) - 1)
        else:
            start = spare * {"start": 0, "center": 0.5, "end": 1}[self.justify]
        starts = itertools.accumulate((length + gap for length in lengths), initial=start)
        return [(math.floor(at + 0.5), length) for at, length in zip(starts, lengths, strict=False)]


class SideBySide(Spaced):
    """What rows and grids share: columns of children, from left to right. In a row, each column has one child."""

    def _columns_(self, members: list[LayoutNode]) -> list[list[LayoutNode]]:
        return [[member] for member in members]

    def _widths_(self, columns: list[list[LayoutNode]], room: float) -> list[float]:
        """The widths that the columns ask for, in that much room."""
        return [max(member._wanted_width_() for member in column) for column in columns]

    def _cells_(self, members: list[LayoutNode], room: float) -> list[Point]:
        """The start and the width of each column. Short of room, the widest give way first, as far as they can."""
        columns = self._columns_(members)
        widths = self._widths_(columns, room)
        if self._total_(widths) > room:
            narrowest = [max(member._narrowest_() for member in column) for column in columns]

            def capped(cap: float) -> list[float]:
                return [min(width, max(cap, least)) for width, least in zip(widths, narrowest, strict=True)]

            caps = range(0, math.ceil(max(widths, default=0)) + 1, 2)
            widths = capped(2 * (bisect.bisect_right(caps, room, key=lambda cap: self._total_(capped(cap))) - 1))
        return self._distribute_(room, widths, [max(member.grow for member in column) for column in columns])

    def _content_width_(self, members: list[LayoutNode]) -> float:
        return self._total_(self._widths_(self._columns_(members), math.inf))

    def _content_narrowest_(self, members: list[LayoutNode]) -> float:
        return self._total_([max(member._narrowest_() for member in column) for column in self._columns_(members)])

    def _spare_padding_(self) -> Point | None:
        return None


@register
class Row(SideBySide):
    """Lays its children out from left to right. `align` places each between its top and its bottom."""

    _usual_align_ = "center"

    def _allot_(self, members: list[LayoutNode], width: float) -> list[Slot]:
        return [(member, cell[1], "fill") for member, cell in zip(members, self._cells_(members, width), strict=True)]

    def _place_children_(self, members: list[LayoutNode], room: Rectangle) -> None:
        for member, (left, width) in zip(members, self._cells_(members, room.width), strict=True):
            member._fit_(room._replace(left=room.left + left, width=width), "fill", ALIGNS[self.align])


def _count(value: int, what: str) -> int:
    if not isinstance(value, int) or value < 1:
        raise ValueError(f"{what} must be a whole number, 1 or more, not {value!r}")
    return value


@register
class Grid(SideBySide):
    """Row after row of `columns` cells. A column is as wide as its widest child, and grows if one of them does."""

    columns = Property(1, check=_count, changed=relayout, doc="How many cells make a row.")

    def __init__(
        self,
        *children: Widget | str | Translatable,
        columns: int,
        spacing: float | None = None,
        padding: Sides | None = None,
        align: Align = "fill",
        justify: Justify = "start",
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, spacing=spacing, padding=padding, align=align, justify=justify, **options)
        self.columns = columns

    def _columns_(self, members: list[LayoutNode]) -> list[list[LayoutNode]]:
        return [members[at :: self.columns] for at in range(min(self.columns, len(members)))]

    def _allot_(self, members: list[LayoutNode], width: float) -> list[Slot]:
        cells = zip(members, itertools.cycle(self._cells_(members, width)))
        return [(member, cell[1], ALIGNS[self.align]) for member, cell in cells]

    def _row_heights_(self, heights: list[float]) -> list[float]:
        return [max(heights[at : at + self.columns]) for at in range(0, len(heights), self.columns)]

    def _content_height_(self, heights: list[float]) -> float:
        return self._total_(self._row_heights_(heights))

    def _place_children_(self, members: list[LayoutNode], room: Rectangle) -> None:
        heights = self._row_heights_(_heights(self._allot_(members, room.width)))
        cells = itertools.product(self._distribute_(0, heights, []), self._cells_(members, room.width))
        for member, ((top, height), (left, width)) in zip(members, cells, strict=False):
            member._fit_(Rectangle(room.left + left, room.top + top, width, height), ALIGNS[self.align], 0.5)
