"""Fingers as input: signals, the pointer that one of them works, the platform's device, and recordings."""

import math

import pytest
import trio

from nodes import Camera, Game
from reactor import ReactorError, TouchDown, TouchMove, TouchUp
from reactor.input.touch_device import TouchDevice
from reactor.running.held_controls import HeldControls
from tests.kit import collect
from tests.nodes.ui.kit import on_screen


@on_screen
async def test_each_finger_has_its_place_in_the_picture_and_in_the_world(scene):
    scene.add(Camera(position=(1000, 0), zoom=2))
    touch = scene.input.touch
    touch.press((400, 300), finger=3)
    touch.press((500, 100), finger=1)
    touch.move((600, 100), finger=1)
    await scene.game.tick
    assert [(each.number, each.start, each.position, each.world) for each in touch.fingers] == [
        (3, (400, 300), (400, 300), (1000, 0)),
        (1, (500, 100), (600, 100), (1100, -100)),
    ]


@on_screen
async def test_a_drag_is_followed_to_its_end(scene):
    touch = scene.input.touch
    touch.press((10, 10), at=0.1)
    touch.press((99, 99), finger=1, at=0.15)
    touch.move((50, 10), at=0.2)
    touch.move((98, 98), finger=1, at=0.25)
    touch.move((90, 10), at=0.3)
    touch.release(at=0.3)
    finger = await touch.began
    assert [point async for point in finger] == [(50, 10), (90, 10)]
    await finger.ended
    assert (scene.game.time, finger.down, finger.dragged, finger.cancelled) == (0.3, False, True, False)


@on_screen
async def test_a_tap_is_short_and_still_and_is_not_cancelled(scene):
    touch = scene.input.touch
    taps, ends = collect(touch.tapped), collect(touch.ended)
    for finger, (stray, seconds, end) in enumerate(
        [(11, 0.5, touch.release), (13, 0.1, touch.release), (0, 0.6, touch.release), (0, 0.1, touch.cancel)]
    ):
        touch.press((100, 100), finger=finger)
        touch.move((100 + stray, 100), finger=finger)  # 600 / 50 is 12
        touch.move((100, 100), finger=finger)
        end(finger=finger, at=seconds)
    await trio.sleep(1)
    assert ([each.number for each in taps], len(ends)) == ([0], 4)


@on_screen
async def test_a_pinch_gives_the_change_in_scale_place_and_angle(scene):
    touch = scene.input.touch
    pinches = collect(touch.pinched)
    touch.press((100, 100))
    touch.press((200, 100), finger=1)
    touch.press((500, 500), finger=2)
    touch.move((510, 500), finger=2)
    touch.move((100, 300), finger=1)
    touch.move((100, 100), finger=1)  # onto the other finger, where there is no scale
    await scene.game.tick
    assert pinches == [(2, (100, 200), (-50, 100), math.pi / 2)]


@on_screen
async def test_the_first_finger_is_the_mouse_for_a_game_that_polls(scene):
    keys, button = scene.input, scene.input.key("mouse.left")
    presses = collect(button.pressed)
    keys.touch.press((10, 20))
    keys.touch.tap((300, 300), finger=1)
    keys.touch.move((30, 40))
    keys.touch.release()
    await scene.game.tick
    assert (button.just_pressed, button.just_released, keys.pointer.inside) == (True, True, True)
    assert (keys.pointer.position, len(presses), keys.device) == ((30, 40), 1, "keys")
    await scene.game.tick
    assert not keys.pointer.inside and keys.touch.active


@on_screen
async def test_a_finger_that_a_filter_takes_is_neither_a_finger_nor_the_mouse(scene):
    keys, seen = scene.input, []
    keys.add_filter(lambda event: seen.append(type(event)) or isinstance(event, TouchDown))
    heard = [collect(each) for each in (keys.touch.began, keys.touch.moved, keys.touch.ended, keys.pressed)]
    keys.touch.press((1, 1))
    keys.touch.move((2, 2))
    keys.touch.release()
    await scene.game.tick
    assert seen == [TouchDown, TouchMove, TouchUp] and not any(heard)


@on_screen
async def test_touch_is_active_from_a_finger_until_another_device_is_used(scene):
    keys = scene.input
    changes = collect(keys.touch.active_changed)
    for other in (keys.key("x").tap, keys.key("pad.a").tap, lambda: keys.pointer.move((5, 5))):
        keys.touch.tap((1, 1))
        other()
    keys.touch.press((1, 1))
    keys.key("x").tap()
    await scene.game.tick
    assert changes == [True, False] * 3 + [True]


@on_screen
async def test_a_finger_cancels_the_wait_for_a_control(scene):
    scene.input.touch.tap((1, 1), at=0.1)
    assert await scene.input.next_control() is None


@pytest.mark.parametrize("finger", [-1, 32, 1.0, True])
@on_screen
async def test_a_bad_finger_is_refused(scene, finger):
    with pytest.raises(ValueError, match="fingers are numbered from 0 to 31"):
        scene.input.touch.press((0, 0), finger=finger)


def test_a_replay_knows_that_it_began_on_a_touch_screen(tmp_path):
    async def main(game):
        return game.input.touch.active

    game = Game(main)
    assert game.simulate(touch_screen=True, record=tmp_path / "phone").value is True
    assert game.simulate(record=tmp_path / "desk").value is False
    assert game.simulate(replay=tmp_path / "phone").value is True
    with pytest.raises(ReactorError, match="did not start on a touch screen"):
        game.simulate(replay=tmp_path / "desk", touch_screen=True)


@on_screen
async def test_the_device_numbers_fingers_merges_moves_and_follows_the_camera(scene):
    device, camera = TouchDevice(), scene.add(Camera(position=(400, 300)))
    device.attach(scene.input)

    def polled():
        return [(type(each), each.finger, getattr(each, "world", None)) for each in device.poll(0)]

    device.down(907, (1, 1))
    device.down(55, (2, 2))
    for x in (3, 4):
        device.move(907, (x, 1))
    device.move("unknown", (9, 9))
    assert polled() == [(TouchDown, 0, (1, 1)), (TouchDown, 1, (2, 2)), (TouchMove, 0, (4, 1))]
    assert polled() == []
    device.up(907)
    device.down(908, (5, 5))
    device.move(908, (6, 5))
    assert polled() == [(TouchUp, 0, None), (TouchDown, 0, (5, 5)), (TouchMove, 0, (6, 5))]
    camera.x += 10
    assert sorted(polled(), key=lambda each: each[1]) == [(TouchMove, 0, (16, 5)), (TouchMove, 1, (12, 2))]
    device.cancel_all()
    assert device.poll(2) == [TouchUp(2, 1, True), TouchUp(2, 0, True)]


def test_a_skip_and_a_restart_cancel_the_fingers_that_are_down():
    history = [TouchDown(0, 0, (1, 1), (1, 1)), TouchDown(0, 1, (1, 1), (1, 1)), TouchUp(0, 0)]
    held, device = HeldControls(), TouchDevice()
    held.follow(history)
    device.down("meanwhile", (3, 3))
    device.resume(history)
    assert held.let_go(5) == device.poll(5) == [TouchUp(5, 1, cancelled=True)]
