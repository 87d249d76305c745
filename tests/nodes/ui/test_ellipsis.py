"""A text stays inside the edges of its widget and of its container."""

import numpy as np
import pytest

from nodes.ui import DARK, Button, Canvas, Column, Grid, ListView, Panel, Rebinder, Row, Slider, Stack, Text, Toggle
from tests.nodes.ui.kit import box, on_screen

LONG = "The quick brown fox leaps over the lazy dog"
FIXED = {"size": (240, None)}
RED = DARK.but(text=(1, 0, 0))
LAYOUTS = {
    "text": lambda: Text(LONG, **FIXED),
    "centred lines": lambda: Text(f"a\n{LONG}\nb", align="center", **FIXED),
    "wrapped": lambda: Text(LONG * 3, wrap=True, size=(240, 60)),
    "button": lambda: Button(LONG, **FIXED),
    "toggle": lambda: Toggle(LONG, **FIXED),
    "column": lambda: Column(LONG, Button(LONG), **FIXED),
    "centred column": lambda: Column(LONG, Column(Button(LONG)), align="center", **FIXED),
    "anchored": lambda: Stack(Text(LONG, anchor="right"), **FIXED),
    "row": lambda: Panel(Row(LONG, Button(LONG)), **FIXED),
    "grid": lambda: Grid(LONG, Slider(), "b", Row(LONG, "c"), columns=2, **FIXED),
    "list": lambda: ListView([LONG], size=(240, 60)),
    "rebinder": lambda: Rebinder("fire", LONG, devices=("keys",), **FIXED),
}


def shown(widget):
    return widget.label.layout.text


@pytest.mark.parametrize("name", LAYOUTS)
@on_screen
async def test_no_ink_lies_outside_a_fixed_size(scene, name):
    widget = LAYOUTS[name]()
    scene.add(Canvas(widget, theme=RED))
    pixels = scene.game.screenshot().astype(int)
    ys, xs = np.nonzero(pixels[..., 0] > pixels[..., 1] + 60)
    left, top, width, height = box(widget)
    assert width == 240
    assert left <= xs.min() and xs.max() < left + width and top <= ys.min() and ys.max() < top + height


@on_screen
async def test_as_much_is_shown_as_fits_and_all_again_when_there_is_room(scene):
    text = scene.add(Text(LONG, size=(Text("The quick b…").size.x, None)))
    assert text.size.y and (text.text, shown(text)) == (LONG, "The quick b…")
    text.text = "Short"
    assert shown(text) == "Short"
    text.text, text.size = LONG, None
    assert (shown(text), text.size.x) == (LONG, Text(LONG).size.x)


@on_screen
async def test_a_text_is_cut_between_graphemes(scene):
    for width in range(30, 60, 4):
        text = scene.add(Text("e\u0301\u0323" * 20, size=(width, None)))
        assert text.size.y and len(shown(text)) % 3 == 1


@on_screen
async def test_a_text_takes_up_padding_before_it_is_cut_and_a_row_narrows_its_widest(scene):
    button, tile, short, long = Button("Play", size=(60, None)), Text("100", align="center"), Text("Gold"), Text(LONG)
    row = Row(short, long, size=(200, None))
    scene.add(Canvas(Column(button, Panel(tile, size=(50, 50)), row), ticker := Text(LONG * 3)))
    await scene.game.tick
    assert [*map(shown, (button, tile, short, ticker))] == ["Play", "100", "Gold", LONG * 3]
    assert short.size.x + 12 + long.size.x == 200


@on_screen
async def test_a_text_is_cut_short_from_the_first_time_that_its_label_is_read(scene):
    text = scene.add(Canvas()).add(Text("The bridge is out", size=(60, None)))
    assert text.label.extent.x <= 60
