import itertools

import numpy as np
import pytest
import soundfile
import trio

import reactor
from nodes import Body, Character, Clip, Game, Node, Scene, Sound
from nodes.ui import ask
from physics import Box, Circle, Motion
from reactor import Press, Release, StickMove, first, script
from reactor.running.devices import Devices
from tests.kit import TICK, save_sound

ACTIONS = {"cancel": ["escape"], "accept": ["enter"], "right": ["d", "pad.left_stick_right"]}


def run(main, *taps, folder=None, **settings):
    """Play with taps of `(action, time)`. Return the result, and the game times at which frames were shown."""
    shown = []

    def begin(runtime):
        runtime.between_frames.connect(lambda: shown.append(runtime.loop.now))
        for action, time in taps:
            runtime.input[action].tap(at=time)
        runtime.adapter.start()

    game = Game(main, actions=ACTIONS, folder=folder)
    return reactor.run(game, reactor.Settings(**{"headless": True, "seed": 1, "seconds": 30} | settings), begin), shown


def gaps(shown):
    """The stretches of game time that no frame showed, to a tenth of a second."""
    return [(round(a, 1), round(b, 1)) for a, b in itertools.pairwise(shown) if b - a > 0.1]


def scene_with(body):
    class Stage(Scene):
        @script
        async def direct(self):
            with self.game.cutscene(skip="cancel", longest=10):
                value = await body(self)
            await trio.sleep(0.5)
            self.finish(value)

    return Stage


class Ambush(Scene):
    gravity = (0, 400)

    def start(self):
        self.log = []
        self.add(Body(Box(900, 20), motion=Motion.STATIC, position=(0, 100)))
        self.hero = self.add(Character(Box(10, 20), position=(0, 80)))
        self.input["cancel"].pressed.connect(lambda: self.log.append("heard"))

    @script
    async def rain(self):
        while True:
            ball = self.add(Body(Circle(4), position=(self.game.random.uniform(0, 60), 0)))
            ball.collision_entered.connect(lambda _: self.log.append(self.time))
            await trio.sleep(0.45)

    @script
    async def walk(self):
        async for _ in self.game.tick:
            self.hero.velocity = 40 * self.input["right"].held, self.hero.velocity.y

    @script
    async def direct(self):
        with self.game.cutscene(skip="cancel"):
            self.input["right"].press()
            wave = Clip(guard := self.add(Node()), {"y": {0: 0, 0.9: 5}}, events={"step": (0.1, 0.8)})
            wave.event.connect(lambda name: self.log.append((name, guard.x)))
            wave.play()
            await guard.tween("x", to=9, seconds=0.73, ease="quad_out")
            self.time_scale = 0.5
            await self.game.real_sleep(0.5)
            await self.hit_stop(0.2)
            await self.game.play(scene_with(lambda _: trio.sleep(0.1))())
            self.input["right"].release()
        await trio.sleep(0.1)
        self.finish((self.log, self.hero.x))


@pytest.mark.parametrize(("moment", "fps"), [(0, 60), (0.3, 60), (0.73, 25), (1.0001, 144), (1.3, 60), (1.7, 60)])
def test_a_skip_at_any_moment_leaves_the_game_as_watching_does(moment, fps):
    (watched, all_shown), (skipped, shown) = run(Ambush), run(Ambush, ("cancel", moment), fps=fps)
    assert (skipped.value, skipped.time, skipped.digest) == (watched.value, watched.time, watched.digest)
    assert watched.value[0] and watched.value[1] > 20
    assert not gaps(all_shown) and not [time for time in shown if moment + 1 / fps < time < 2.03]


async def talk(scene):
    await trio.sleep(1)
    answers = [await ask("Halt!"), await scene.game.unless_skipping(scene.input["accept"].pressed)]
    await trio.sleep(1)
    answers.append(await ask("Friend?", "Yes", "No"))
    await trio.sleep(2)
    return answers


def test_dialogue_goes_on_and_a_choice_waits_for_the_player_and_all_of_it_replays(tmp_path):
    stage, file = scene_with(talk), tmp_path / "run.replay"
    result, shown = run(stage, ("cancel", 1.5), ("accept", 4), ("cancel", 5), record=file)
    assert result.value == ["OK", None, "Yes"]
    assert gaps(shown) == [(1.5, 2.5), (5, 6)]
    again, _ = run(stage, replay=file, fps=37, seed=None, seconds=None)
    assert (again.digest, again.drift) == (result.digest, None)


@pytest.mark.parametrize("wait", [lambda keys: keys["accept"].pressed, lambda keys: first(keys.pressed, keys.released)])
def test_a_wait_for_a_key_stops_the_skip(wait):
    async def body(scene):
        await trio.sleep(2)
        await wait(scene.input)

    result, shown = run(scene_with(body), ("cancel", 1), ("accept", 3))
    assert (gaps(shown), result.time) == ([(1, 2)], 3.5)


def test_the_skip_of_a_block_that_never_ends_gives_up():
    _, shown = run(scene_with(lambda _: trio.sleep_forever()), ("cancel", 1), seconds=12)
    assert gaps(shown) == [(1, 11)]


def test_a_skip_ends_with_the_run_and_with_its_scene():
    async def doomed(scene):
        await trio.sleep(3)
        scene.finish()

    async def main(game):
        await game.play(scene_with(doomed)())
        await trio.sleep(1)

    assert gaps(run(main, ("cancel", 1))[1]) == [(1, 3)]
    assert run(main, ("cancel", 1), seconds=2)[0].time == 2


def test_a_pause_menu_has_the_key_and_can_ask_for_the_skip():
    class Menu(Scene):
        @script
        async def choose(self):
            await self.input["cancel"].pressed
            self.game.skipping = True
            await trio.sleep(1)
            self.finish()

    async def body(scene):
        async def pause():
            await trio.sleep(1)
            await scene.game.play(Menu())

        scene.spawn(pause)
        await trio.sleep(5)

    assert gaps(run(scene_with(body), ("cancel", 2))[1]) == [(3, 7)]


def test_what_the_player_holds_is_let_go(monkeypatch):
    events = {
        30: lambda now: [Press(now, "d"), StickMove(now, "left", (1, 0))],
        60: lambda now: [Press(now, "escape")],
        190: lambda now: [Release(now, "d"), Release(now, "escape")],
    }
    monkeypatch.setattr(Devices, "poll", lambda _, now: events.get(round(now / TICK), lambda _: [])(now))

    async def body(scene):
        held = 0
        for _ in range(180):
            await scene.game.tick
            held += scene.input["right"].strength
        return held

    assert run(scene_with(body))[0].value == 31


def test_skipped_sounds_are_cut_out_and_music_goes_on_from_its_place(tmp_path):
    save_sound(tmp_path / "bang.wav", np.full(24_000, 0.5))
    save_sound(tmp_path / "music.wav", np.arange(480_000) / 4_800_000)  # its level is a hundredth of its time

    async def body(scene):
        await trio.sleep(2)
        Sound("bang.wav").play()
        scene.game.audio.play_music("music.wav")
        await trio.sleep(3)

    run(scene_with(body), ("cancel", 1), folder=tmp_path, wav=tmp_path / "out.wav")
    samples = soundfile.read(tmp_path / "out.wav")[0][:, 0]
    assert len(samples) == 72_000 and not samples[:47_000].any() and samples.max() < 0.04
    assert samples[60_000] == pytest.approx(0.0325, abs=1e-4)


def test_an_unknown_action_is_refused():
    async def main(game):
        with game.cutscene(skip="cancle"):
            pass

    with pytest.raises(LookupError, match='did you mean "cancel"'):
        run(main)


@pytest.mark.parametrize("back_to", [1, 2.1])
def test_a_restart_comes_back_through_a_skip(back_to):
    restarts = [back_to]

    async def main(game):
        async def restart():
            await trio.sleep(2.12)
            if restarts:
                game.runtime.restart(restarts.pop())

        game.spawn(restart)
        game.input["cancel"].tap(at=0.3)
        return await game.play(Ambush())

    game = Game(main, actions=ACTIONS)
    assert game.simulate(seed=1).digest == game.simulate(seed=1).digest
    assert not restarts
