"""The `play` fixture, in tests that pass."""

import sys
import time

import pytest
import trio

from nodes import Body, Button, Camera, Game, Overlay, Scene
from nodes.ui import Dialog
from physics import Box, Circle, Motion
from reactor import Gone, ReactorError, Signal, script


class Level(Scene):
    gravity = (0, 200)
    jumped = Signal[float]()

    def start(self):
        self.ball = self.add(Body(Circle(5), position=(50, 0)))
        self.add(Body(Box(100, 10), position=(50, 110), motion=Motion.STATIC))
        self.input["jump"].pressed.connect(lambda: self.jumped.emit(self.time))

    @script
    async def end(self):
        await self.input.key("escape").pressed
        self.finish("escaped")


class Menu(Scene):
    @script
    async def wait(self):
        await trio.sleep(2)
        self.finish()


async def main(game):
    await game.play(Menu())
    return await game.play(Level()), game.options


GAME = Game(main, size=(100, 120), actions={"jump": ["space"]})
pytestmark = pytest.mark.game(GAME)


async def test_a_scene_plays_alone_in_game_time(play):
    level = await play(Level())
    assert (play.game.scenes, trio.current_time()) == ([level], 0)
    await level.ball.collision_entered
    assert trio.current_time() == pytest.approx(1, abs=0.01)


async def test_the_whole_game_plays_and_the_test_outlives_it(play):
    assert await play() is GAME
    assert isinstance(play.scene, Menu)
    await play.reach(Level, within=2)
    play.tap("escape")
    assert await play.ended == ("escaped", {})
    await trio.sleep(1)
    assert (GAME.time, GAME.scenes) == (3, [])


async def test_quitting_ends_the_games_scenes_and_scripts(play):
    game = await play()
    own = game.spawn(trio.sleep_forever)
    game.quit()
    assert await play.ended is None
    await play.settle()
    assert (game.scenes, own.done) == ([], True)


async def test_scenes_can_be_played_in_turn(play):
    await play(Menu())
    assert await play.ended is None
    level = await play(Level())
    play.tap("escape")
    assert await play.ended == "escaped"
    with pytest.raises(Gone):
        await level.jumped


async def test_a_signal_that_a_tap_causes_is_not_missed(play):
    level = await play(Level())
    jumps = play.watch(level.jumped)
    play.tap("jump")
    assert await play.wait(level.jumped, within=0) == 0
    await play.hold("space", 0.25)
    assert not play.input["jump"].held
    play.press("jump")
    await play.settle()
    assert (jumps, play.input["jump"].held) == ([0, 0, 0.25], True)


async def test_until_returns_on_the_first_tick_at_which_it_is_true(play):
    level = await play(Level())
    await play.until(lambda: level.ball.y > 24.9, within=0.5)
    assert GAME.time == 0.5
    with pytest.raises(AssertionError, match="after 2 s of game time, still waiting for the condition"):
        await play.until(lambda: level.ball.y < 0, within=2)


async def test_a_pause_does_not_reach_the_test(play):
    level = await play(Level())
    level.pause()
    await trio.sleep(5)
    assert level.ball.y == 0
    with pytest.raises(AssertionError, match='"jumped" of /Level') as failure:
        await play.wait(level.jumped, within=1)
    assert failure.value.__notes__ == ["Playing: Level (paused)."]


async def test_a_click_finds_a_node_through_the_camera_or_in_an_overlay(play):
    scene = await play(Scene())
    scene.add(Camera(position=(1_000, 1_000)))
    far = scene.add(Button(size=(10, 10), position=(1_020, 990)))
    near = scene.add(Overlay()).add(Button(size=(10, 10), position=(20, 20)))
    for button in (far, near):
        play.click(button)
        await play.wait(button.clicked, within=0)
    with pytest.raises(AssertionError, match="outside the picture"):
        play.click(scene.add(Button(size=(10, 10))))


async def test_mistakes_are_named(play):
    with pytest.raises(LookupError, match='did you mean "jump"'):
        play.tap("jmup")
    with pytest.raises(TypeError, match="Call the class"):
        await play(Level)
    with pytest.raises(TypeError, match=r"pytest\.mark\.game"):
        await play(GAME)
    with pytest.raises(ReactorError, match="no autopilot"):
        await play(autopilot=True)


@pytest.mark.parametrize(
    ("game_seed", "expected"), [(None, 1), (0, 0), pytest.param(None, 7, marks=pytest.mark.game(seed=7))]
)
async def test_the_seed_is_fixed(play, expected):
    assert (await play()).seed == expected


@pytest.mark.game(seconds=5)
async def test_the_last_instant_is_in_time(play):
    await trio.sleep(5)
    assert GAME.time == 5


@pytest.fixture
async def landed(play, nursery):
    level = await play(Level())
    nursery.start_soon(trio.sleep_forever)
    await level.ball.collision_entered
    yield level
    await trio.sleep(1)
    assert level.alive


async def test_an_async_fixture_can_play_the_start(landed):
    assert landed.ball.y == pytest.approx(100, abs=0.1)


@pytest.fixture
async def slow_answer():
    await trio.to_thread.run_sync(time.sleep, 0.05)
    return (await trio.run_process([sys.executable, "-S", "-c", "print(42)"], capture_stdout=True)).stdout


@pytest.mark.game(seconds=1)
async def test_game_time_waits_for_threads_and_for_a_fixtures_process(slow_answer, play):
    await play()
    await trio.to_thread.run_sync(time.sleep, 0.05)
    assert (int(slow_answer), GAME.time) == (42, 0)


async def test_an_ordinary_trio_test_keeps_its_own_clock(autojump_clock):
    await trio.sleep(1e6)
    assert trio.lowlevel.current_clock() is autojump_clock


async def test_reach_waits_for_a_dialog_of_a_class(play):
    class Say(Dialog): ...

    scene, say = await play(Scene()), Say("Hello")
    scene.spawn(say.show)
    assert await play.reach(Say, within=1) is say
    with pytest.raises(TypeError, match="a scene's class or a dialog's"):
        await play.reach(Body)
