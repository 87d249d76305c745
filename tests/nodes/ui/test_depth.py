"""Widgets nest as deep as any nodes do."""

import itertools

import pytest

from nodes import load_scene, save_scene
from nodes.ui import LIGHT, Button, Canvas, Column, Grid, Panel, Row, ScrollView, Stack, click
from tests.kit import collect
from tests.nodes.ui.kit import box, keys, on_screen

LEVELS = 196
"""With the scene, the canvas, the button and its label, that is the limit of 200."""
MAKERS = {
    "column": Column,
    "row": Row,
    "stack": Stack,
    "grid": lambda: Grid(columns=2),
    "panel": lambda: Panel(padding=0),
}


def nest(parent, makers):
    for make in itertools.islice(itertools.cycle(makers), LEVELS):
        parent = parent.add(make())
    return parent.add(Button("Deep", size=(80, 40)))


@pytest.mark.parametrize("kind", MAKERS)
@on_screen
async def test_each_container_is_laid_out_at_the_limit(scene, kind):
    button = nest(scene.add(Canvas()), [MAKERS[kind]])
    assert box(button) == (360, 280, 80, 40)
    with pytest.raises(ValueError, match="200 deep"):
        button.label.add(Stack())


@on_screen
async def test_a_button_at_the_limit_is_drawn_themed_worked_saved_and_destroyed(scene, tmp_path):
    canvas = scene.add(Canvas(autofocus=True))
    button = nest(canvas, [*MAKERS.values()] * 5 + [ScrollView])
    canvas.theme = LIGHT
    save_scene(canvas, tmp_path / "deep.toml")
    clicks = collect(button.clicked)
    left, top, _, _ = box(button)
    assert scene.game.screenshot()[int(top) + 20, int(left) + 4, :3].tolist() == [217, 222, 235]
    await keys(scene.game, "down", "enter")
    await click(button)
    canvas.destroy()
    assert (len(clicks), button.alive, len([*load_scene(tmp_path / "deep.toml").walk()])) == (2, False, 199)
