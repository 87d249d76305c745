"""Where each frame's time went."""

from collections import defaultdict
from time import perf_counter

from slimgui import imgui

from nodes.inspector import style
from nodes.inspector.names import counted
from nodes.inspector.profiler import KEPT_FRAMES, PARTS, FrameTimes
from nodes.inspector.state import InspectorState

_COLORS = (style.BLUE, style.GOLD, style.VIOLET, style.GREEN, style.FAINT, (0.3, 0.33, 0.41, 1))
"""One for each of `PARTS`."""
BUDGET = 1 / 60
REFRESH_SECONDS = 0.5
CostRow = tuple[str, str, float, float]
"""A part, a name within it or none, and the mean and the most seconds."""


class FramesTab:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._lines: list[CostRow] = []
        self._made_at = 0.0
        self._totals: dict[int, tuple[FrameTimes, list[float]]] = {}

    def show(self) -> None:
        frames = list(self._state.debugger.profiler.frames)
        if not frames:
            style.wrapped(style.FAINT, "No frame has been measured yet.")
            return
        pointed = self._chart(frames)
        if pointed is not None or perf_counter() > self._made_at + REFRESH_SECONDS:
            self._lines = summary(frames if pointed is None else [pointed])
            self._made_at = perf_counter() if pointed is None else 0.0
        total = sum(mean for _, name, mean, _ in self._lines if not name)
        title = f"The last {counted(len(frames), 'frame')}: {total * 1e3:.2f} ms each"
        line, unit = style.line_height(), style.unit()
        heading = style.ListRow(0, line)
        heading.write((style.TEXT, title if pointed is None else "This frame"), x=0)
        _columns(heading, style.FAINT, "mean", "most")
        imgui.begin_child("times")
        for index in style.in_view(len(self._lines), line):
            (part, name, mean, most), row = self._lines[index], style.ListRow(index, line)
            if not name:
                x, y = row.left + 6 * unit, row.top + 5 * unit
                row.draw.add_rect_filled(
                    (x, y), (x + 10 * unit, y + 10 * unit), style.u32(_COLORS[PARTS.index(part)]), 2
                )
            color = style.FAINT if name else style.TEXT
            row.write((color, style.fitting(name or part, row.right - row.left - 160 * unit)), x=34 if name else 22)
            _columns(row, color, f"{mean * 1e3:.3f}", f"{most * 1e3:.2f}")
        imgui.end_child()

    def _chart(self, frames: list[FrameTimes]) -> FrameTimes | None:
        """Draw a bar for each frame, and return the frame under the mouse."""
        self._totals = {id(frame): self._totals.get(id(frame)) or (frame, _by_part(frame)) for frame in frames}
        unit, chart = style.unit(), style.ListRow(-1, 110 * style.unit())
        chart.wash(style.WELL, 1)
        tallest = max(sum(parts) for _, parts in self._totals.values())
        ceiling = next((step for step in (BUDGET / 4, BUDGET / 2, BUDGET, 2 * BUDGET) if step > tallest), 4 * BUDGET)
        width, per_second = (chart.right - chart.left) / KEPT_FRAMES, (chart.bottom - chart.top) / ceiling
        colors, pointed = list(map(style.u32, _COLORS)), None
        for index, (frame, parts) in enumerate(self._totals.values(), KEPT_FRAMES - len(frames)):
            left, right = round(chart.left + index * width), round(chart.left + (index + 1) * width)
            bottom = chart.bottom
            for color, seconds in zip(colors, parts, strict=True):
                top = max(chart.top, bottom - seconds * per_second)
                chart.draw.add_rect_filled((left, top), (right, bottom), color)
                bottom = top
            if chart.is_hovered and left <= imgui.get_mouse_pos()[0] < right:
                pointed = frame
                chart.draw.add_rect_filled((left, chart.top), (right, chart.bottom), style.u32(style.TEXT, 0.35))
        chart.draw.add_text((chart.left + 4 * unit, chart.top), style.u32(style.TEXT), f"{ceiling * 1e3:.1f} ms")
        return pointed


def summary(frames: list[FrameTimes]) -> list[CostRow]:
    """Each part, followed by what is in it, the slowest first."""
    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    for frame in frames:
        for part, total in zip(PARTS, _by_part(frame), strict=True):
            seconds[part, ""].append(total)
        for (part, name), spent in frame.items():
            if name:
                seconds[part, name].append(spent)
    lines = [(part, name, sum(each) / len(frames), max(each)) for (part, name), each in seconds.items()]
    return sorted(lines, key=lambda line: (PARTS.index(line[0]), bool(line[1]), -line[2]))


def _by_part(frame: FrameTimes) -> list[float]:
    totals = dict.fromkeys(PARTS, 0.0)
    for (part, _), seconds in frame.items():
        totals[part] += seconds
    return list(totals.values())


def _columns(row: style.ListRow, color: style.Color, *texts: str) -> None:
    for text, inset in zip(texts, (72, 14), strict=True):
        left = row.right - inset * style.unit() - imgui.calc_text_size(text)[0]
        row.draw.add_text((left, row.top + style.unit()), style.u32(color), text)
