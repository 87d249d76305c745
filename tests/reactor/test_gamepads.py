"""Gamepads, from a stand-in for glfw's joystick functions up."""

import pytest
import trio

from nodes import Node
from reactor.input.events import PadChange, Release, StickMove
from tests.kit import collect, in_game, play, ticks
from tests.reactor.joysticks import FakePad, Ports

WALK = ("left", "right")


@pytest.fixture
def ports(monkeypatch):
    return Ports(monkeypatch)


def bind_pad(game_input):
    game_input.bind("fire", ["space", "pad.a"])
    game_input.bind("left", ["a", "pad.left_stick_left"])
    game_input.bind("right", ["d", "pad.left_stick_right"])


@in_game
async def test_unplugging_lets_go_once_and_the_pad_gets_its_slot_back(scene, ports):
    bind_pad(scene.input)
    two = scene.input.player(1)
    releases, gone = collect(two["fire"].released), collect(scene.input.pad_disconnected)
    ports[0], ports[1] = FakePad("one"), FakePad("two")
    ports[1].buttons[0], ports[1].axes[0] = 1, 1.0
    await ports.frame(scene)
    assert (two["fire"].held, two.axis(*WALK), two.pad.name) == (True, 1, "two")
    ports.clear()
    await ports.frame(scene)
    await ports.frame(scene)
    assert (len(releases), gone.count(two), two.axis(*WALK), scene.input.axis(*WALK)) == (1, 1, 0, 0)
    assert scene.input.players == []
    came = collect(scene.input.pad_connected)
    ports[0] = FakePad("two")
    await ports.frame(scene)
    assert came == scene.input.players == [two]
    ports[5] = FakePad("a stranger")
    await ports.frame(scene)
    assert [player.pad.name for player in scene.input.players] == ["a stranger", "two"]


@in_game
async def test_every_button_and_axis_has_its_standard_place(scene, ports):
    pad = ports[3] = FakePad()
    names = collect(scene.input.pressed)
    for button in range(15):
        pad.buttons[button] = 1
        await ports.frame(scene)
    for axis, value in [(0, -1), (1, -1), (2, 1), (3, 1), (4, 1), (5, 1)]:
        pad.axes = FakePad().axes
        pad.axes[axis] = value
        await ports.frame(scene)
    assert " ".join(name.removeprefix("pad.") for name in names) == (
        "a b x y left_bumper right_bumper back start guide left_thumb right_thumb up right down left "
        "left_stick_left left_stick_up right_stick_right right_stick_down left_trigger right_trigger"
    )


@in_game
async def test_a_resting_pad_sends_nothing_even_with_drift_and_triggers_that_have_yet_to_report(scene, ports):
    pad = ports[0] = FakePad(axes=[0.0] * 6)
    assert len(await ports.frame(scene)) == 1
    pad.axes[:2] = 0.1, -0.12
    assert await ports.frame(scene) == []


@in_game
async def test_a_pad_is_let_go_while_the_focus_is_elsewhere(scene, ports):
    ports[0] = FakePad(buttons=[1] + [0] * 14, axes=[1.0, 0, 0, 0, 1.0, -1.0])
    pad = scene.input.player(0).pad
    for focused in (True, False, True):
        await ports.frame(scene, focused)
        assert (scene.input.key("pad.a").held, pad.left_stick.value.x, pad.left_trigger.value) == (focused,) * 3


@in_game
async def test_the_dead_zone_is_round_and_values_grow_from_its_edge(scene):
    pad, values = scene.input.player(0).pad, []
    for tilt in [(0.12, 0.15), (0.36, -0.48), (1, 1)]:
        pad.left_stick.move(tilt)
        await scene.game.tick
        values.extend(pad.left_stick.value)
    assert values == pytest.approx([0, 0, 0.3, -0.4, 0.5**0.5, 0.5**0.5])
    pad.trigger_dead_zone = 0.5
    pad.right_trigger.move(0.625)
    assert await pad.right_trigger.changed == 0.25
    for mistake in (lambda: setattr(pad, "dead_zone", 1), lambda: pad.left_stick.move((2, 0))):
        with pytest.raises(ValueError, match="1"):
            mistake()


@in_game
async def test_a_shaky_thumb_presses_a_direction_once_and_the_axis_is_analogue(scene):
    bind_pad(scene.input)
    pad, log = scene.input.player(2).pad, []
    pad.dead_zone = 0
    scene.input["right"].pressed.connect(lambda: log.append("pressed"))
    scene.input["right"].released.connect(lambda: log.append("released"))
    scene.input.axis_changed(*WALK).connect(log.append)
    for x in (0.3, 0.52, 0.48, 0.55, -0.25):
        pad.left_stick.move((x, 0))
    await scene.game.tick
    assert log == [0.3, "pressed", 0.52, 0.48, 0.55, "released", -0.25]


@in_game
async def test_each_player_has_one_pad_and_keys_can_be_shared_out(scene):
    bind_pad(scene.input)
    players = [scene.input.player(number) for number in range(3)]
    players[2].bind("fire", ["enter", "pad.a"])
    presses = []
    for who in (scene.input, *players):
        who["fire"].pressed.connect(lambda who=who: presses.append(getattr(who, "number", "anyone")))
    for switch, expected in [
        (players[1]["fire"], ["anyone", 1]),
        (scene.input.key("space"), ["anyone", 0]),
        (players[1].key("enter"), [2]),
        (players[2].key("pad.a"), ["anyone", 2]),
    ]:
        presses.clear()
        switch.tap()
        await scene.game.tick
        assert presses == expected
    with pytest.raises(ValueError, match="0 to 15"):
        scene.input.player(16)


@in_game
async def test_an_action_held_on_two_pads_lasts_until_both_let_go(scene):
    bind_pad(scene.input)
    for number, (start, end) in enumerate([(1, 3), (2, 4)]):
        scene.input.player(number).key("pad.a").press(at=start)
        scene.input.player(number).key("pad.a").release(at=end)
    await scene.input["fire"].released
    assert scene.game.time == 4


@pytest.mark.parametrize("fps", [7, 144])
def test_a_held_button_repeats_in_game_time(fps):
    async def body(scene):
        down = scene.input.key("pad.down")
        times = collect(down.repeated, lambda: scene.game.time)
        down.tap(at=0.9)
        down.press(at=1)
        down.release(at=1.65)
        await trio.sleep(3)
        return times

    assert play(body, fps=fps) == pytest.approx([1.4, 1.5, 1.6])


@in_game
async def test_a_paused_script_misses_a_sticks_moves_but_not_its_return_to_rest(scene):
    stick, node, values = scene.input.player(0).pad.left_stick, scene.add(Node()), []

    async def watch():
        async for value in stick.changed:
            values.append(value)

    node.spawn(watch)
    await scene.game.tick
    for tilt, change in [((1, 0), node.pause), ((0, 1), int), ((0, 0), node.resume)]:
        stick.move(tilt)
        await ticks(scene, 1)
        change()
    await scene.game.tick
    assert values == [(1, 0), (0, 0)]


@in_game
async def test_a_game_that_has_jumped_back_is_told_how_the_pads_differ_from_then(scene, ports):
    ports[0] = FakePad("one")
    ports[0].buttons[0], ports[0].axes[0] = 1, 1.0
    then = await ports.frame(scene)
    ports[0], ports[1] = FakePad("one"), FakePad("two")
    await ports.frame(scene)
    ports.reader.resume(then)
    news = ports.reader.poll(0)
    assert news == [PadChange(0, "two", 1), Release(0, "pad.a"), StickMove(0, "left", (0, 0))]
