"""Showing an error in the window."""

import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from reactor.cli.target import ENGINE_FOLDER
from reactor.display.canvas import GlCanvas

_FONT = ENGINE_FOLDER / "render" / "fonts" / "NotoSans-Regular.ttf"
_PANEL, _BAR, _MARK = (24, 22, 30), (176, 44, 52), (120, 40, 48)
_CALM_BAR = 48, 84, 140
_INKS = {"plain": (240, 238, 244), "place": (160, 166, 186), "code": (255, 214, 140)}
_BANNER_SHARE = 0.6
_LAST_LINES, _LONGEST_LINE = 60, 600
_UNIT = 15  # of the 16 texture units that there are at least, the one that a game is least likely to use

_VERTEX = """#version 330 core
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
}"""
_FRAGMENT = """#version 330 core
uniform sampler2D panel;
in vec2 uv;
out vec4 color;
void main() { color = texture(panel, uv); }"""


class ErrorMessage(NamedTuple):
    heading: str
    text: str
    covers_all: bool = False
    is_error: bool = True


class _TextLine(NamedTuple):
    text: str
    kind: str
    marked: range = range(0)


class ErrorPanel:
    """A panel at the top of the picture. It has GL objects of its own, since it outlives the game's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shown: object = None
        self._texture: Any = None
        self._array: Any = None

    def draw(self, canvas: GlCanvas, message: ErrorMessage) -> None:
        context, (left, bottom, width, height) = canvas.context, canvas.viewport
        if self._array is None:
            program: Any = context.program(vertex_shader=_VERTEX, fragment_shader=_FRAGMENT)
            program["panel"] = _UNIT
            self._array = context.vertex_array(program, [])
        if self._shown != (message, width, height):
            self._shown = message, width, height
            text = message.text.replace(f"{self._folder}{os.sep}", "")
            panel = _draw_panel(message._replace(text=text), width, height)
            if self._texture is not None:
                self._texture.release()
            self._texture = context.texture(panel.size, 3, panel.tobytes())
        place = left, bottom + height - self._texture.height, width, self._texture.height
        canvas.framebuffer.use()
        canvas.framebuffer.viewport = canvas.framebuffer.scissor = place
        context.enable_only(context.NOTHING)
        self._texture.use(_UNIT)
        self._array.render(context.TRIANGLE_STRIP, vertices=4)
        canvas.framebuffer.viewport = canvas.framebuffer.scissor = canvas.viewport

    def release(self) -> None:
        if self._array is not None:
            for made in (self._texture, self._array.program, self._array):
                made.release()


def _draw_panel(message: ErrorMessage, width: int, height: int) -> Image.Image:
    size = max(11, min(round(width / 34), round(height / 38)))
    font, step, margin = _font(size), round(size * 1.45), size * 3 // 4
    heading = list(_wrapped(_TextLine(message.heading, "plain"), font, width - 2 * margin))
    lines = [part for line in _lines(message.text) for part in _wrapped(line, font, width - 2 * margin)]
    bar = len(heading) * step + margin
    room = max(1, int(height * (1 if message.covers_all else _BANNER_SHARE) - bar - 2 * margin) // step)
    if len(lines) > room:  # the end of a traceback says the most
        lines = [_TextLine("…", "place"), *lines[len(lines) - room + 1 :]]
    needed = bar + len(lines) * step + 2 * margin
    panel = Image.new("RGB", (width, height if message.covers_all else min(height, needed)), _PANEL)
    pen = ImageDraw.Draw(panel)
    pen.rectangle((0, 0, width, bar), _BAR if message.is_error else _CALM_BAR)
    for top, block in ((margin // 2, heading), (bar + margin, lines)):
        for number, (text, kind, marked) in enumerate(block):
            y = top + number * step
            if marked:
                start, end = (margin + font.getlength(text[:column]) for column in (marked.start, marked.stop))
                pen.rectangle((start, y, max(end, start + size / 2), y + step - 1), _MARK)
            pen.text((margin, y), text, _INKS[kind], font)
    return panel


def _lines(text: str) -> list[_TextLine]:
    """Split a traceback into lines. The font is not monospaced, so a row of carets marks the line above."""
    lines: list[_TextLine] = []
    for line in text.expandtabs(4).splitlines()[-_LAST_LINES:]:
        line = line.removeprefix("reactor: ")[:_LONGEST_LINE]
        if lines and (carets := re.fullmatch(r" *([~^]+)", line)):
            lines[-1] = lines[-1]._replace(marked=range(*carets.span(1)))
        elif line.startswith(("Traceback (", '  File "')):
            lines.append(_TextLine(line.strip(), "place"))
        else:
            lines.append(_TextLine(line, "code" if line.startswith("    ") else "plain"))
    return lines


def _wrapped(line: _TextLine, font: ImageFont.FreeTypeFont, width: int) -> Iterator[_TextLine]:
    text, kind, marked = line
    while True:
        fits = next((count for count in range(1, len(text)) if font.getlength(text[: count + 1]) > width), len(text))
        if fits == len(text):
            yield _TextLine(text, kind, range(max(0, marked.start), marked.stop))
            return
        cut = space + 1 if (space := text.rfind(" ", 0, fits + 1)) > fits // 2 else fits
        yield _TextLine(text[:cut], kind, range(max(0, marked.start), min(cut, marked.stop)))
        text, marked = text[cut:], range(marked.start - cut, marked.stop - cut)


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, size)
