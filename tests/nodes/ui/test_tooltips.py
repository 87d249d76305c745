"""Tooltips."""

import pytest
import trio

from nodes import Markup, MarkupError, Node
from nodes.ui import Button, Canvas, Column, Dialog, ListView, Panel, ScrollView, Text, Widget, click, find, hover
from reactor import tr
from tests.nodes.ui.kit import box, keys, on_screen, point


def shows(text):
    try:
        return find(text) is not None
    except LookupError:
        return False


@on_screen
async def test_a_tooltip_comes_after_a_rest_and_goes_with_the_pointer(scene):
    scene.add(Canvas(Text("Sword", tooltip="Sharp")))
    await hover("Sword")
    await trio.sleep(0.4)
    assert not shows("Sharp")
    await trio.sleep(0.2)
    assert box(find("Sharp"))[1] > 300
    find("Sword").tooltip = "Blunt"
    assert shows("Blunt") and not shows("Sharp")
    await point(scene.game, (5, 5))
    assert not shows("Blunt")


@on_screen
async def test_it_follows_the_focus_and_a_press_puts_it_away(scene):
    scene.add(Canvas(Column(Button("A", tooltip="First"), Button("B", tooltip=lambda: "Second")), autofocus=True))
    await trio.sleep(0.6)
    assert shows("First")
    await keys(scene.game, "pad.down")
    await trio.sleep(0.6)
    assert shows("Second") and not shows("First")
    await keys(scene.game, "pad.a")
    await trio.sleep(0.6)
    assert not shows("Second")
    await click("A")
    await trio.sleep(0.6)
    assert not shows("First")


@pytest.mark.parametrize("anchor", ["top_left", "top_right", "bottom_left", "bottom_right"])
@pytest.mark.parametrize("size", [(300, 100), (2000, 900)])
@on_screen
async def test_it_stays_in_the_picture(scene, anchor, size):
    tip = Widget(size=size)
    button = scene.add(Canvas(design=(400, 300))).add(Button("x", tooltip=tip, anchor=anchor))
    await hover(button)
    await trio.sleep(0.6)
    left, top, width, height = box(tip)
    assert 0 <= left <= left + width <= 800 and 0 <= top <= top + height <= 600
    assert width == 600 if size == (300, 100) else width > 750


@on_screen
async def test_a_view_does_not_clip_it_and_it_takes_no_input_and_leaves_the_digest(scene):
    tip, other = Panel(Button("In"), color=(1, 0, 0), size=(300, 200)), Button("Other")
    button = Button("x", tooltip=tip)
    scene.add(Canvas(Column(ScrollView(button, size=(100, 60)), other), z=50))
    button.focus()
    await trio.sleep(0.6)
    left, top, _, height = box(tip)
    assert tuple(scene.game.screenshot()[round(top + height - 20), round(left + 20), :3]) == (255, 0, 0)
    digest = scene.game.digest()
    button.tooltip = "Another"
    assert scene.game.digest() == digest
    button.tooltip = tip
    await keys(scene.game, "tab")
    assert other.focused and tip.alive and tip.parent is None
    button.focus()
    await trio.sleep(0.6)
    await point(scene.game, other.world_position)
    assert other.hovered and shows("In")
    button.destroy()
    assert not tip.alive


@pytest.mark.parametrize("wait", [0.2, 0.6])
@pytest.mark.parametrize("how", ["pause", "destroy", "hide", "unset", "dialog"])
@on_screen
async def test_it_goes_when_its_widget_does(scene, how, wait):
    button = scene.add(Canvas()).add(Button("x", tooltip="Tip", disabled=True))
    await hover(button)
    await trio.sleep(wait)
    assert len(scene.children) == 1 + (wait > 0.5)
    {
        "pause": button.pause,
        "destroy": button.destroy,
        "hide": lambda: setattr(button, "visible", False),
        "unset": lambda: setattr(button, "tooltip", None),
        "dialog": lambda: scene.game.spawn(Dialog("Hi").show),
    }[how]()
    await trio.sleep(0.6)
    assert len(scene.children) == 1


@on_screen
async def test_a_lists_rows_have_tooltips_for_keys_too(scene):
    rows = ListView("abc", row=lambda item: Text(item, tooltip=f"About {item}"), selected=0, autofocus=True)
    scene.add(Canvas(rows))
    await keys(scene.game, "down")
    await trio.sleep(0.6)
    assert shows("About b")


def test_what_cannot_be_shown_is_refused():
    with pytest.raises(TypeError, match="tooltip is a text, a widget, or a function"):
        Button(tooltip=Node())
    with pytest.raises(TypeError, match="cannot be async"):
        Button(tooltip=trio.sleep)


@pytest.mark.parametrize("keyword", ["tooltip", "drag_preview"])
@pytest.mark.parametrize("text", [Markup("[b]Sharp"), tr(Markup("[b]{name}"), name="Edge")])
def test_a_mistake_in_its_markup_is_raised_where_it_is_set(keyword, text):
    with pytest.raises(MarkupError, match="never closed"):
        Button("Sword", **{keyword: text})
