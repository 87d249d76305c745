"""Fingers on widgets and on pickable nodes."""

import pytest
import trio

from nodes import Camera, Pickable
from nodes.ui import Button, Canvas, Dialog, ListView, Panel, Row, ScrollView, Slider, TextField
from tests.kit import collect
from tests.nodes.ui.kit import box, on_screen


async def slide(game, *points, finger=0, rest=0.0, end=True):
    """Go down at the first point, pass through the others a tick apart, and lift after a rest."""
    touch = game.input.touch
    touch.press(points[0], finger=finger)
    for point in points[1:]:
        await game.tick
        touch.move(point, finger=finger)
    await trio.sleep(rest)
    if end:
        touch.release(finger=finger)
    await game.tick


def middle(widget):
    return widget.to_world((0, 0))


@pytest.fixture(params=["the pointer's finger", "a second finger"])
def is_second(request):
    return request.param == "a second finger"


def occupy_the_pointer(scene, is_second):
    if is_second:
        scene.input.touch.press((1, 1), finger=9)


@on_screen
async def test_two_buttons_are_held_at_once_and_leave_no_hover(scene):
    one, two, touch = Button("One"), Button("Two"), scene.input.touch
    scene.add(Canvas(Row(one, two)))
    clicks, heard = [collect(each.clicked) for each in (one, two)], [collect(touch.began), collect(scene.input.pressed)]
    touch.press(middle(one))
    touch.press(middle(two), finger=1)
    await scene.game.tick
    assert (one._state_, two._state_, touch.fingers) == ("pressed", "pressed", [])
    touch.release()
    await scene.game.tick
    assert (clicks, two._state_) == ([[None], []], "pressed")
    touch.tap(middle(two), finger=2)  # on a button that is held already
    touch.release(finger=1)
    await trio.sleep(0.05)
    assert (clicks, one._state_, two._state_, heard) == ([[None], [None]], "normal", "normal", [[], []])


@on_screen
async def test_a_finger_that_slides_off_or_is_cancelled_or_loses_its_button_is_no_click(scene, is_second):
    button, touch = Button("One"), scene.input.touch
    scene.add(Canvas(button))
    clicks = collect(button.clicked)
    occupy_the_pointer(scene, is_second)
    await slide(scene.game, (400, 300), (400, 500))
    touch.press((400, 300))
    touch.cancel()
    await slide(scene.game, (400, 300), end=False)
    button.visible = False
    await trio.sleep(0.05)
    button.visible = True
    touch.release()
    await trio.sleep(0.05)
    assert (clicks, button._state_) == ([], "normal")


@on_screen
async def test_two_fingers_move_two_sliders(scene):
    one, two = Slider(0.5, size=(200, 40)), Slider(0.5, size=(200, 40))
    scene.add(Canvas(Row(one, two)))
    await slide(scene.game, middle(one), (0, 0), end=False)
    await slide(scene.game, middle(two), (799, 0), finger=1)
    assert (one.value, two.value) == (0, 1)


@on_screen
async def test_a_list_follows_a_finger_and_only_a_tap_selects(scene, is_second):
    rows = ListView(range(100), row_height=40, size=(200, 400))
    scene.add(Canvas(rows))
    changes = collect(rows.changed)
    occupy_the_pointer(scene, is_second)
    await slide(scene.game, (400, 400), (400, 350), (430, 280), rest=0.2)
    await trio.sleep(0.5)
    assert (rows.scroll, changes) == (120, [])
    await slide(scene.game, (400, 125), (403, 128))
    assert (rows.scroll, changes) == (120, [3])


@on_screen
async def test_a_flick_coasts_and_the_finger_that_stops_it_selects_nothing(scene):
    rows = ListView(range(1000), row_height=40, size=(200, 400))
    scene.add(Canvas(rows))
    await scene.game.tick
    flick = [(400, 450 - 20 * step) for step in range(11)]  # 1,200 pixels a second
    await slide(scene.game, *flick)
    await trio.sleep(3)
    assert rows.scroll == pytest.approx(200 + 1200 * 0.33, rel=0.02)
    await slide(scene.game, *flick)
    await slide(scene.game, (400, 300))
    stopped = rows.scroll
    await trio.sleep(1)
    assert (rows.scroll, rows.selected) == (stopped, None)


@on_screen
async def test_a_swipe_scrolls_from_any_control_and_works_none_of_them(scene, is_second):
    controls = [Button("On"), Button("Off", disabled=True), Slider(0.9), TextField("text"), Button(drag_payload=1)]
    view = ScrollView(Panel(size=(None, 60)), *controls, Panel(size=(None, 900)), size=(300, 500))
    scene.add(Canvas(view))
    button, _, slider, field, source = controls
    heard = [collect(each) for each in (button.clicked, button.pointer_clicked, slider.changed, source.drag_started)]
    occupy_the_pointer(scene, is_second)
    for control in controls:
        view.scroll = 0
        await slide(scene.game, middle(control), middle(control) - (0, 30), rest=0.2)
        assert view.scroll == 30
    assert not any(heard) and not field.focused
    await slide(scene.game, middle(slider), (0, middle(slider).y + 20))
    await slide(scene.game, middle(button))
    await slide(scene.game, middle(field))
    assert (view.scroll, slider.value, len(heard[0]), len(heard[1]), field.focused) == (30, 0, 1, 1, True)


@on_screen
async def test_a_finger_that_rests_on_a_payload_in_a_view_carries_it(scene):
    source, target = Button("Sword", drag_payload="sword"), Panel(size=(None, 100), accepts_drop=True)
    view = ScrollView(source, target, Panel(size=(None, 900)), size=(300, 500))
    scene.add(Canvas(view))
    drops = collect(target.dropped)
    await slide(scene.game, middle(source), rest=0.5, end=False)
    scene.input.touch.move(middle(target))
    scene.input.touch.release()
    await scene.game.tick
    assert ([drop.payload for drop in drops], view.scroll) == (["sword"], 0)


@on_screen
async def test_a_tap_puts_the_caret_in_a_text_field(scene):
    field = TextField("end", size=(300, None))
    scene.add(Canvas(field))
    scene.input.touch.tap((box(field)[0] + 2, 300))
    scene.input.keyboard.type("the x")
    scene.input.key("backspace").tap()
    await scene.game.tick
    assert field.text == "the end" and scene.input.touch.active


class Tile(Pickable):
    def local_bounds(self):
        return -10, -10, 10, 10


@on_screen
async def test_each_finger_picks_a_node_of_its_own_through_the_camera(scene):
    scene.add(Camera(position=(0, 0), zoom=2))
    one, two, touch = scene.add(Tile(position=(-50, 0))), scene.add(Tile(position=(50, 0))), scene.input.touch
    clicks, exits = [collect(each.pointer_clicked) for each in (one, two)], collect(one.pointer_exited)
    touch.press((302, 300))
    touch.tap((500, 304), finger=1)
    touch.press((500, 300), finger=1)
    touch.cancel(finger=1)
    touch.release()
    await trio.sleep(0.05)
    assert (clicks, exits) == ([[("mouse.left", (1, 0))], [("mouse.left", (0, 2))]], [None])


@on_screen
async def test_a_dialog_keeps_fingers_from_the_game(scene, is_second):
    tile, dialog, touch = scene.add(Tile(position=(50, 50))), Dialog("Hello"), scene.input.touch
    heard, own = [collect(tile.pointer_pressed), collect(touch.began)], []
    touch.tapped.connect(own.append, owner=dialog)
    scene.spawn(lambda: dialog.show(pause=False))
    await trio.sleep(0.2)
    occupy_the_pointer(scene, is_second)
    await slide(scene.game, (50, 50))
    assert (heard, len(own)) == ([[], []], 1)
