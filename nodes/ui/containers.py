"""Widgets that lay others out."""

import bisect
import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, Unpack, get_args

from nodes.core.affine import Point
from nodes.core.checks import one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from nodes.core.setting import Fixed, Setting
from nodes.ui import settings
from nodes.ui.displays import Text
from nodes.ui.faces import grown
from nodes.ui.placed import Placed, Room
from nodes.ui.settings import ALIGNS, Edges, Share, Sides
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Pair, not_negative, pair
from render import SCALE_X, Style
from render.text import Rectangle

Align = Literal["start", "center", "end", "fill"]
Justify = Literal["start", "center", "end", "between"]


@register
class Stack(Widget):
    """Its children lie one upon another, each filling it or at its own `anchor`. A string stands for a `Text`."""

    padding = Setting[Sides | None, Edges | None](optional(settings.edges), None)
    """Room inside its edges."""

    _share_: ClassVar[Share] = "fill"

    def __init__(self, *children: Widget | str, padding: Sides | None = None, **options: Unpack[WidgetOptions]) -> None:
        super().__init__(**options)
        self.padding = padding
        for child in children:
            if not isinstance(child, Widget | str):
                hint = "Text and Image are the widgets for words and pictures, and a list is unpacked with *"
                raise TypeError(f"{type(self).__name__} lays out widgets and strings, not {child!r}: {hint}")
            self.add(Text(child) if isinstance(child, str) else child)

    @property
    def _inset_(self) -> Edges:
        return self.padding or Edges()

    @property
    def _inside_(self) -> Rectangle:
        box, inset = self._box_, self._inset_
        width, height = box.width - inset.along(0), box.height - inset.along(1)
        return Rectangle(box.left + inset.left, box.top + inset.top, width, height)

    def _natural_width_(self) -> float:
        return self._content_width_(self._laid_out_()) + self._inset_.along(0)

    def _natural_narrowest_(self) -> float:
        return self._content_narrowest_(self._laid_out_()) + self._inset_.along(0)

    def _spare_sides_(self) -> Point | None:
        inset = self._inset_
        return inset.left, inset.right

    def _natural_height_(self, width: float) -> float:
        return self._content_height_(_heights(self._rooms_(width))) + self._inset_.along(1)

    def _rooms_(self, width: float) -> list[Room]:
        return self._share_out_(self._laid_out_(), width - self._inset_.along(0))

    def _arrange_(self) -> None:
        self._fill_(self._laid_out_(), self._inside_)

    def _content_width_(self, members: list[Placed]) -> float:
        return max((member._wanted_width_() for member in members), default=0)

    def _content_narrowest_(self, members: list[Placed]) -> float:
        return max((member._narrowest_() for member in members), default=0)

    def _share_out_(self, members: list[Placed], width: float) -> list[Room]:
        """What each member gets of the width inside its padding."""
        return [(member, width, self._share_) for member in members]

    def _content_height_(self, heights: list[float]) -> float:
        return max(heights, default=0)

    def _fill_(self, members: list[Placed], room: Rectangle) -> None:
        for member in members:
            member._fit_(room, self._share_, self._share_)


def _heights(rooms: list[Room]) -> list[float]:
    return [member._wanted_height_(width, share) for member, width, share in rooms]


@register
class Panel(Stack):
    """A stack with a background, which hides what is behind it from the pointer."""

    color = Setting[Color | None, RGBA | None](optional(rgba), None)

    _is_solid_ = True

    def __init__(
        self,
        *children: Widget | str,
        padding: Sides | None = None,
        color: Color | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, padding=padding, **options)
        self.color = color

    @property
    def _inset_(self) -> Edges:
        return self.padding or settings.edges(self._theme_.padding, "padding")

    def _themed_(self, setting: str) -> object:
        return self._theme_.panel if setting == "color" else None

    def on_paint(self, canvas: DrawList) -> None:
        faces = self._painter_(canvas)
        faces.state, box, theme = "normal", self._box_, self._theme_
        if self.color is not None or not faces.skin("panel", box):
            color, radius = self.color or theme.panel, theme.radius * 1.6
            if color[3] == 1:  # a shadow would show through any other
                for reach in range(1, 12, 2):
                    faces.box(grown(box._replace(top=box.top + 4), reach), (0, 0, 0, 0.04), radius + reach)
            faces.box(box, color, radius)
            faces.box(box, theme.border if color[3] else color, radius, 1)


@register
class Canvas(Stack):
    """Covers the picture, in front of the world and whatever the camera does. Children go to their `anchor`.

    With a `design` size it is scaled so that this much just fits, and one layout serves a game of any `size`.
    """

    design = Fixed[Any]()

    _is_overlay_ = True
    _share_ = 0.5

    def __init__(
        self,
        *children: Widget | str,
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

    def _spare_sides_(self) -> Point | None:
        """A child that is wider than the picture keeps its width, as a ticker has to."""
        return math.inf, math.inf

    def _lay_out_alone_(self) -> None:
        width, height = (0, 0) if self._scene_ is None else self.game.size
        self._take_((width / 2, height / 2), (width / self._zoom_, height / self._zoom_))

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.space = link.overlay
        return style


class Spaced(Stack):
    """What rows, columns and grids share."""

    spacing = Setting[float | None, float | None](optional(not_negative), None)
    """Between neighbours. With None, it is the theme's."""
    align: Setting[Align, Align] = Setting(one_of(get_args(Align)), "fill")
    justify: Setting[Justify, Justify] = Setting(one_of(get_args(Justify)), "start")
    """Where spare length goes if no child grows."""

    _usual_align_: ClassVar[Align] = "fill"

    def __init__(
        self,
        *children: Widget | str,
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
        return sum(lengths) + self._gap_ * max(0, len(lengths) - 1)

    def _squeezed_(self, room: float, widths: list[float], cells: Iterable[list[Placed]]) -> list[float]:
        """The widths of a line of cells. If they are short of room, the widest give way first, as far as they can."""
        if self._total_(widths) <= room:
            return widths
        narrowest = [max(member._narrowest_() for member in cell) for cell in cells]

        def capped(cap: float) -> list[float]:
            return [min(width, max(cap, least)) for width, least in zip(widths, narrowest, strict=True)]

        caps = range(0, math.ceil(max(widths, default=0)) + 1, 2)
        return capped(2 * (bisect.bisect_right(caps, room, key=lambda cap: self._total_(capped(cap))) - 1))

    def _deal_(self, room: float, lengths: Sequence[float], growth: Sequence[float]) -> list[tuple[float, float]]:
        """The start and the length of each of a line of cells."""
        spare, start, gap = max(0.0, room - self._total_(lengths)), 0.0, self._gap_
        if any(growth):
            edges = [0, *(math.floor(spare * sofar / sum(growth) + 0.5) for sofar in itertools.accumulate(growth))]
            lengths = [length + edges[at + 1] - edges[at] for at, length in enumerate(lengths)]
        elif self.justify == "between":
            gap += spare / max(1, len(lengths) - 1)
        else:
            start = spare * {"start": 0, "center": 0.5, "end": 1}[self.justify]
        starts = itertools.accumulate((length + gap for length in lengths), initial=start)
        return [(math.floor(at + 0.5), length) for at, length in zip(starts, lengths, strict=False)]


@register
class Column(Spaced):
    """From top to bottom. `align` places its children across it."""

    def _share_out_(self, members: list[Placed], width: float) -> list[Room]:
        share = ALIGNS[self.align]
        return [(member, width, share) for member in members]

    def _content_height_(self, heights: list[float]) -> float:
        return self._total_(heights)

    def _fill_(self, members: list[Placed], room: Rectangle) -> None:
        heights = _heights(self._share_out_(members, room.width))
        cells = self._deal_(room.height, heights, [member.grow for member in members])
        for member, (top, height) in zip(members, cells, strict=True):
            member._fit_(room._replace(top=room.top + top, height=height), ALIGNS[self.align])


@register
class Row(Spaced):
    """From left to right. `align` places its children between its top and its bottom."""

    _usual_align_ = "center"

    def _cells_(self, members: list[Placed], width: float) -> list[tuple[Placed, tuple[float, float]]]:
        widths = self._squeezed_(width, [member._wanted_width_() for member in members], ([each] for each in members))
        return list(zip(members, self._deal_(width, widths, [member.grow for member in members]), strict=True))

    def _content_narrowest_(self, members: list[Placed]) -> float:
        return self._total_([member._narrowest_() for member in members])

    def _spare_sides_(self) -> Point | None:
        return None

    def _content_width_(self, members: list[Placed]) -> float:
        return self._total_([member._wanted_width_() for member in members])

    def _share_out_(self, members: list[Placed], width: float) -> list[Room]:
        return [(member, cell[1], "fill") for member, cell in self._cells_(members, width)]

    def _fill_(self, members: list[Placed], room: Rectangle) -> None:
        for member, (left, width) in self._cells_(members, room.width):
            member._fit_(room._replace(left=room.left + left, width=width), "fill", ALIGNS[self.align])


def _count(value: int, what: str) -> int:
    if not isinstance(value, int) or value < 1:
        raise ValueError(f"{what} must be a whole number, 1 or more, not {value!r}")
    return value


@register
class Grid(Spaced):
    """Row after row of `columns` cells. A column is as wide as its widest child, and grows if one of them does."""

    columns = Setting(_count, 1)

    def __init__(
        self,
        *children: Widget | str,
        columns: int,
        spacing: float | None = None,
        padding: Sides | None = None,
        align: Align = "fill",
        justify: Justify = "start",
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, spacing=spacing, padding=padding, align=align, justify=justify, **options)
        self.columns = columns

    def _files_(self, members: list[Placed]) -> list[list[Placed]]:
        return [members[at :: self.columns] for at in range(min(self.columns, len(members)))]

    def _widths_(self, members: list[Placed]) -> list[float]:
        return [max(member._wanted_width_() for member in file) for file in self._files_(members)]

    def _across_(self, members: list[Placed], width: float) -> list[tuple[float, float]]:
        growth = [max(member.grow for member in file) for file in self._files_(members)]
        return self._deal_(width, self._squeezed_(width, self._widths_(members), self._files_(members)), growth)

    def _content_narrowest_(self, members: list[Placed]) -> float:
        return self._total_([max(member._narrowest_() for member in file) for file in self._files_(members)])

    def _spare_sides_(self) -> Point | None:
        return None

    def _share_out_(self, members: list[Placed], width: float) -> list[Room]:
        cells = zip(members, itertools.cycle(self._across_(members, width)))
        return [(member, cell[1], ALIGNS[self.align]) for member, cell in cells]

    def _row_heights_(self, heights: list[float]) -> list[float]:
        return [max(heights[at : at + self.columns]) for at in range(0, len(heights), self.columns)]

    def _content_width_(self, members: list[Placed]) -> float:
        return self._total_(self._widths_(members))

    def _content_height_(self, heights: list[float]) -> float:
        return self._total_(self._row_heights_(heights))

    def _fill_(self, members: list[Placed], room: Rectangle) -> None:
        heights = self._row_heights_(_heights(self._share_out_(members, room.width)))
        cells = itertools.product(self._deal_(0, heights, []), self._across_(members, room.width))
        for member, ((top, height), (left, width)) in zip(members, cells, strict=False):
            member._fit_(Rectangle(room.left + left, room.top + top, width, height), ALIGNS[self.align], 0.5)
