import pytest
import trio

from nodes import Camera, Game, Scene
from reactor.display.canvas import letterbox, to_picture
from tests.kit import collect, in_game, play, ticks


@pytest.mark.parametrize("fps", [20, 60, 600])
def test_a_tap_between_ticks_is_seen_by_exactly_one_tick(fps):
    async def body(scene):
        fire = scene.input["fire"]
        states = collect(scene.game.tick, lambda: (fire.just_pressed, fire.just_released, fire.held))
        fire.press(at=0.02)
        fire.release(at=0.03)
        await ticks(scene, 4)
        return states

    idle = (False, False, False)
    assert play(body, fps=fps) == [idle, (True, True, False), idle, idle]


@in_game
async def test_a_script_sees_both_halves_of_a_tap_at_its_exact_time(scene):
    scene.input["fire"].tap(at=0.123)
    await scene.input["fire"].pressed
    assert scene.input["fire"].held
    await scene.input["fire"].released
    assert scene.game.time == 0.123
    with pytest.raises(ValueError, match="has passed"):
        scene.input["fire"].press(at=0.1)


@in_game
async def test_an_action_is_down_while_any_of_its_keys_is(scene):
    fire, space, click = scene.input["fire"], scene.input.key("SPACE"), scene.input.key("mouse.left")
    presses, releases = (collect(signal, lambda: scene.game.time) for signal in (fire.pressed, fire.released))
    names = collect(scene.input.pressed)
    space.press(at=1)
    space.press(at=1.5)
    click.press(at=2)
    space.release(at=3)
    click.release(at=4)
    await trio.sleep(5)
    assert (presses, releases, names) == ([1], [4], ["space", "mouse.left"])


@in_game
async def test_an_axis_is_the_difference_of_two_actions(scene):
    values = []
    for change in (scene.input["right"].press, scene.input["left"].press, scene.input["right"].release):
        change()
        await scene.game.tick
        values.append(scene.input.axis("left", "right"))
    assert values == [1, 0, -1]


@in_game
async def test_the_pointer_is_known_on_screen_and_in_the_world(scene):
    pointer = scene.input.pointer
    assert not pointer.inside
    scene.add(Camera(position=(1000, 500), zoom=2))
    pointer.move((42, 32))
    assert await pointer.moved == (42, 32)
    assert (pointer.world, pointer.inside) == ((1005, 500), True)
    pointer.scroll((0, -1))
    assert await pointer.scrolled == (0, -1)


@in_game
async def test_unknown_names_get_a_near_match(scene):
    with pytest.raises(LookupError, match='did you mean "fire"'):
        scene.input["fier"]
    with pytest.raises(ValueError, match='did you mean "escape"'):
        Game(Scene, actions={"quit": ["escap"]})


def test_window_points_map_into_the_letterboxed_picture():
    assert letterbox((400, 300), (1000, 600)) == (100, 0, 800, 600)
    assert to_picture((100, 600), (400, 300), (1000, 600), (1000, 600)) == (0, 300)
    assert to_picture((200, 150), (400, 300), (800, 600), (1600, 1200)) == (100, 75)
