"""Every script: what it waits for, and where."""

import linecache
import textwrap
from time import perf_counter

from slimgui import imgui

from nodes.core.node import Node
from nodes.inspector import imgui_input, style
from nodes.inspector.names import counted, path_label
from nodes.inspector.state import InspectorState
from nodes.inspector.waits import Line, Wait, describe_scripts, variables_of
from reactor import Script, introspection

CARD_LINES = 3.3
GLOW = 0.7
"""Seconds for which a script stays lit after it has run."""
REFRESH_SECONDS = 0.25
CONTEXT = 3
"""Lines of code on each side of the one that waits."""


class ScriptsTab:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._search = ""
        self._found: list[Script] = []
        self._found_at = 0.0

    def show(self) -> None:
        state, height = self._state, round(CARD_LINES * style.line_height())
        scripts = state.game.runtime.loop.scripts
        hint = f"Find among {counted(len(scripts), 'script')} by name or node"
        search = style.search_box("scripts", hint, self._search, 56 * style.unit())
        imgui.same_line()
        if imgui.button("Copy", (-1, 0)):
            imgui_input.copy(describe_scripts(state.game))
            state.say("All scripts are on the clipboard, as text")
        if not search.strip():
            self._found = list(scripts)
        elif search != self._search or perf_counter() > self._found_at + REFRESH_SECONDS:
            self._found = [each for each in scripts if style.matches(search, _searched_text(each))]
            self._found_at = perf_counter()
        self._search = search
        imgui.begin_child("scripts", (0, imgui.get_content_region_avail()[1] * 0.5 if state.script else 0))
        for index in style.in_view(len(self._found), height):
            script = self._found[index]
            if card(state, style.ListRow(index, height, script is state.script), script, with_node=True):
                state.script = None if script is state.script else script
                if isinstance(script.owner, Node):
                    state.select(script.owner)
        imgui.end_child()
        if state.script is not None:
            imgui.begin_child("script", child_flags=imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING)
            if state.script.done:
                style.wrapped(style.FAINT, f"{introspection.name_of(state.script)} has ended.")
            else:
                _detail(state.reader.read(state.script))
            imgui.end_child()


def _searched_text(script: Script) -> str:
    return f"{introspection.name_of(script)} {path_label(script.owner, numbered=False)}"


def card(state: InspectorState, row: style.ListRow, script: Script, *, with_node: bool) -> bool:
    """Draw a script's name, wait and line on a row. Return whether the row was clicked."""
    unit, step = style.unit(), style.line_height() / style.unit()
    if script.done:
        row.write((style.FAINT, f"{introspection.name_of(script)} has ended"), y=3)
        return False
    wait, debugger = state.reader.read(script), state.debugger
    if debugger.is_holding and debugger.stopped_by:
        glow = float(script in debugger.profiler.woken)
    else:
        glow = 1 - (perf_counter() - debugger.profiler.last_ran.get(script, -GLOW)) / GLOW
    if glow > 0:
        row.wash(style.GREEN, 0.1 * glow)
        row.draw.add_rect_filled((row.left, row.top), (row.left + 3 * unit, row.bottom), style.u32(style.GREEN, glow))
    name = (style.FAINT if wait.paused else style.TEXT, wait.name), (style.GOLD, "  paused" * wait.paused)
    tasks = style.VIOLET, f"  +{counted(len(wait.tasks), 'task')}" if wait.tasks else ""
    fits = row.write(*name, tasks, x=9, y=3, aside=(style.FAINT, path_label(script.owner)) if with_node else None)
    fits &= row.write((style.FAINT, "waits for "), (style.GOLD, wait.what), x=9, y=2 + step)
    if (line := wait.line) is not None:
        fits &= row.write((style.BLUE, line.code), x=9, y=1 + 2 * step, aside=(style.FAINT, line.place))
    row.draw.add_line((row.left, row.bottom - 1), (row.right, row.bottom - 1), style.u32(style.FAINT, 0.18), unit)
    if wait.progress is not None:
        end = row.left + (row.right - row.left) * min(max(wait.progress, 0), 1)
        row.draw.add_rect_filled((row.left, row.bottom - 2 * unit), (end, row.bottom), style.u32(style.GOLD, 0.8))
    if row.is_hovered:
        state.hovered = wait.node
        if not fits:
            style.tooltip(f"{path_label(script.owner)}\n{wait.what}\n{'' if line is None else line.code}")
    return row.is_clicked


def _detail(wait: Wait) -> None:
    style.wrapped(style.GOLD, f"{wait.name} waits for {wait.what}")
    for line in reversed(wait.lines):
        imgui.separator_text(f"{line.function}   {line.place}")
        if imgui.is_item_clicked():
            imgui_input.copy(f"{line.file}:{line.number}")
        imgui.set_item_tooltip(f"{line.file}:{line.number}\nClick to copy")
        _code(line, CONTEXT if line is wait.line else 0)
        for name, value in variables_of(line).items():
            imgui.text_colored(style.VIOLET, name)
            imgui.same_line()
            imgui.text(style.fitting(f"= {value}", imgui.get_content_region_avail()[0]))
    for task in wait.tasks[:20]:
        imgui.spacing()
        _detail(task)


def _code(line: Line, context: int) -> None:
    first = max(line.frame.f_code.co_firstlineno, line.number - context)
    last = min(line.number + context, max(number or 0 for *_, number in line.frame.f_code.co_lines()))
    numbers = range(first, max(last, line.number) + 1)
    text = textwrap.dedent("".join(linecache.getline(line.file, number) or "\n" for number in numbers))
    draw, height, unit = imgui.get_window_draw_list(), style.line_height(), style.unit()
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    for index, (number, code) in enumerate(zip(numbers, text.split("\n"), strict=False)):
        y, is_current = top + index * height, number == line.number
        if is_current:
            draw.add_rect_filled(
                (left - 3 * unit, y), (left + width, y + height), style.u32(style.CHOSEN, 0.6), 3 * unit
            )
        draw.add_text((left, y + unit), style.u32(style.FAINT), str(number))
        code = style.fitting(code.replace("    ", "      "), width - 36 * unit)
        draw.add_text((left + 36 * unit, y + unit), style.u32(style.TEXT if is_current else style.FAINT), code)
    imgui.dummy((1, height * len(numbers)))
