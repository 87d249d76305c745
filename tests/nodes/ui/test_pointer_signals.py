"""Widgets have the pointer's signals, as sprites do."""

import pytest

from nodes import Click
from nodes.ui import Button, Canvas, Panel, Row, ScrollView, Slider, Text, Widget, click
from tests.kit import collect
from tests.nodes.ui.kit import drag, on_screen, point

NAMES = "entered", "exited", "pressed", "released", "clicked"


def watched(widget):
    heard = []
    for name in NAMES:
        getattr(widget, f"pointer_{name}").connect(lambda value, name=name: heard.append((name, value)))
    return heard


@pytest.mark.parametrize("kind", [Widget, Text, Row, Panel, Button, Slider, ScrollView])
@pytest.mark.parametrize("is_in_panel", [False, True])
@on_screen
async def test_every_widget_hears_the_pointer_and_keeps_it_from_the_game(scene, kind, is_in_panel):
    heard, fired = watched(widget := kind(size=(100, 40))), collect(scene.input.pressed)
    scene.add(Canvas(Panel(widget) if is_in_panel else widget))
    await click(widget, offset=(10, -5), button="mouse.right")
    await point(scene.game, (5, 5))
    at = Click("mouse.right", (10, -5))
    assert heard == [("entered", None), ("pressed", at), ("released", at), ("clicked", at), ("exited", None)]
    assert not fired


@on_screen
async def test_a_release_elsewhere_is_no_click(scene):
    heard = watched(scene.add(Canvas()).add(Text(size=(100, 40))))
    await drag(scene.game, (400, 300), (400, 100))
    assert [name for name, _ in heard] == ["entered", "pressed", "exited", "released"]


@on_screen
async def test_the_widget_in_front_gets_them_unless_it_lets_the_pointer_through(scene):
    back, front = Panel(size=(200, 200)), Text(size=(100, 40))
    scene.add(Canvas(back, front))
    behind, before = collect(back.pointer_clicked), collect(front.pointer_clicked)
    await drag(scene.game, (400, 300), (400, 300))
    front.takes_pointer = False
    await drag(scene.game, (401, 300), (401, 300))
    assert ([each.point for each in before], [each.point for each in behind]) == ([(0, 0)], [(1, 0)])


@pytest.mark.parametrize("stop", [Widget.pause, Widget.destroy, lambda widget: setattr(widget, "disabled", True)])
@on_screen
async def test_a_widget_that_is_out_of_play_hears_nothing(scene, stop):
    heard = watched(widget := scene.add(Canvas()).add(Text(size=(100, 40))))
    stop(widget)
    await drag(scene.game, (400, 300), (400, 300))
    assert heard == []
