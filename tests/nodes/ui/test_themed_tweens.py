"""A colour or a size that a widget leaves to its theme is tweened from the theme's."""

import pytest
import trio

from nodes import Clip
from nodes.ui import DARK, Button, Canvas, Column, Panel, ProgressBar, Text
from tests.nodes.ui.kit import on_screen

GREY = DARK.but(text=(0.5,) * 3, panel=(0.5,) * 3, accent=(0.5,) * 3, text_size=10)


@pytest.mark.parametrize(
    ("kind", "path", "to", "halfway"),
    [
        (Text, "color", (1, 0, 0), (0.75, 0.25, 0.25, 1)),
        (Text, "color.a", 0, (0.5, 0.5, 0.5, 0.5)),
        (Text, "text_size", 30, 20),
        (Button, "text_color", (1, 0, 0), (0.75, 0.25, 0.25, 1)),
        (Panel, "color", (1, 0, 0), (0.75, 0.25, 0.25, 1)),
        (ProgressBar, "color", (1, 0, 0), (0.75, 0.25, 0.25, 1)),
    ],
)
@on_screen
async def test_a_tween_starts_from_the_theme(scene, kind, path, to, halfway):
    widget = scene.add(Canvas(theme=GREY)).add(kind())
    widget.tween(path, to=to, seconds=1)
    await trio.sleep(0.5)
    assert getattr(widget, path.partition(".")[0]) == pytest.approx(halfway)


@on_screen
async def test_a_clip_blends_a_texts_colours_and_steps_between_the_themes_names(scene):
    blended, stepped = scene.add(Text("a")), scene.add(Text("b"))
    Clip(blended, {"color": {0: (0, 0, 0), 1: (1, 0, 0)}}).play()
    Clip(stepped, {"color": {0: "muted", 1: "accent"}}).play()
    await trio.sleep(0.5)
    assert (blended.label.color, stepped.color) == (pytest.approx((0.5, 0, 0, 1)), "muted")


@on_screen
async def test_a_theme_itself_is_not_changed(scene):
    with pytest.raises(AttributeError, match=r'"theme\.accent", which is read-only'):
        scene.add(Text()).tween("theme.accent", to=(1, 0, 0), seconds=1)
    with pytest.raises(TypeError, match='did you mean "accent"'):
        DARK.but(acent=(1, 0, 0))


@on_screen
async def test_spacing_is_tweened_from_the_themes_and_an_anchor_steps_between_names(scene):
    column = scene.add(Canvas()).add(Column("a", "b", anchor="top_left"))
    column.tween("spacing", to=DARK.spacing + 10, seconds=1)
    Clip(column, {"anchor": {0: "top_left", 0.25: "center"}}).play()
    await trio.sleep(0.5)
    assert (column.spacing, column.anchor) == (pytest.approx(DARK.spacing + 5), (0.5, 0.5))
