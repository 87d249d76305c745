"""`game.session`: a game that plain code steps."""

import gc
import multiprocessing
import os
import signal
import sys
import weakref
from functools import partial

import numpy as np
import pytest
import trio
from PIL import Image

import demos.flappy
from nodes import Body, Game, Node, Scene, Sketch, Sound, Sprite
from nodes.ui import Button
from physics import Circle
from reactor import DisplayError, RecordingError, Signal, script


class Timer(Node):
    def start(self):
        self.add(Sprite("bird@2x.png"))
        Sound("hit.wav").play()

    @script
    async def run(self):
        await trio.sleep(0.1)
        self.x = 1


class Pitch(Scene):
    kicked = Signal[float]()

    def __init__(self, speed=60):
        super().__init__()
        self.speed, self.frames = speed, []
        self.sleeper = self.add(Timer(enabled=False))
        self.ball = self.add(Body(Circle(5), position=(0, 50)))
        self.add(Sketch()).polygon([(0, 0), (100, 0), (100, 50), (0, 50)], (1, 0, 0))

    def start(self):
        self.luck = self.game.random.random()
        self.game.frame.connect(self.frames.append)

    @script
    async def run(self):
        await self.input["kick"].pressed
        self.ball.velocity = (self.speed, 0)
        self.kicked.emit(self.time)
        await trio.sleep(2)
        self.finish(self.ball.x)


def pitch_game(main=Pitch, **options):
    actions = {"kick": "space", "left": "left", "right": "right"}
    return Game(
        main,
        size=(200, 100),
        background=(0, 0, 1),
        actions=actions,
        folder=demos.flappy.game.description.folder,
        **options,
    )


@pytest.mark.parametrize(("looks", "ticks"), [(True, 1), (True, 4), (False, 4), (False, 240)])
def test_it_steps_to_the_digest_of_simulate(looks, ticks):
    game = demos.flappy.game
    with game.session(seed=1, autopilot=True, looks=looks) as run:
        for _ in range(240 // ticks):
            assert run.step(ticks=ticks)
        assert (run.ticks, run.time) == (240, 4)
        assert run.digest() == game.simulate(seed=1, autopilot=True, seconds=4).digest
    assert run.digest() == run.result.digest


def test_a_press_is_heard_at_the_start_of_the_next_step():
    with pitch_game().session() as run:
        kicks = run.watch(run.scene.kicked)
        run.step(30)
        run.tap("kick")
        assert kicks == []
        run.step(0)
        assert kicks == [0.5]
        run.step(60)
        assert run.scene.ball.x == pytest.approx(60)


def test_the_end_of_the_game_stops_a_step_and_leaves_its_scene_readable():
    with pitch_game().session(scene=lambda: Pitch(speed=10)) as run:
        run.tap("space")
        assert (run.ended, run.result) == (False, None)
        assert not run.step(1_000)
        assert (run.ended, run.time, run.result.value) == (True, 2, pytest.approx(20))
        assert run.scene.speed == 10
        assert not run.step()
        with pytest.raises(RuntimeError, match="ended at 2 s: take pictures while"):
            run.screenshot()


def test_a_seed_can_be_one_of_numpys():
    with pitch_game().session(seed=np.int64(3)) as run:
        luck = run.scene.luck
        run.reset(np.uint32(4))
        assert (type(run.seed), run.seed) == (int, 4)
        run.reset(3)
        assert run.scene.luck == luck


def test_the_programs_own_garbage_is_collected_while_a_session_is_open():
    def model(): ...

    pitch_game().simulate(seconds=0)
    model.cycle, alive, thresholds = model, weakref.ref(model), gc.get_threshold()
    with pitch_game().session() as run:
        run.step(20)
        del model
        gc.collect()
        assert (alive(), gc.get_threshold()) == (None, thresholds)


def test_hold_keeps_exactly_those_controls_down():
    with pitch_game().session() as run:
        presses = run.watch(run.input["left"].pressed)
        for names in [("left",), ("left", "right"), ("right",), ()]:
            run.hold(*names)
            run.step()
            assert {name for name in run.input if run.input[name].held} == set(names)
        assert len(presses) == 1
        with pytest.raises(LookupError, match='did you mean "left"'):
            run.hold("lefft")


def test_a_widget_is_clicked_by_its_text():
    class Menu(Scene):
        @script
        async def run(self):
            await self.add(Button("Go", position=(20, 20))).clicked
            self.finish("gone")

    with pitch_game(Menu).session() as run:
        run.click("Go")
        assert not run.step()
        assert run.result.value == "gone"


def test_each_tick_has_a_frame_unless_looks_are_skipped():
    with pitch_game(tick_rate=50).session() as run:
        run.step(5)
        assert run.scene.frames == pytest.approx([0.02] * 5)
    with pitch_game(tick_rate=50).session(looks=False) as run:
        run.step(5)
        run.step(5)
        assert run.scene.frames == []
        run.screenshot()
        run.screenshot()
        assert run.scene.frames == pytest.approx([0.2])


@pytest.mark.parametrize("size", [(84, 84), (20, 300), (400, 200)])
def test_a_picture_is_stretched_to_any_size(size):
    width, height = size
    expected = np.full((height, width, 4), (0, 0, 255, 255), np.uint8)
    expected[: height // 2, : width // 2] = 255, 0, 0, 255
    with pitch_game().session() as run:
        assert run.screenshot().shape == (100, 200, 4)
        wrong = (run.screenshot(size=size) != expected).any(axis=2)
    wrong[height // 2 - 8 : height // 2 + 8] = wrong[:, width // 2 - 2 : width // 2 + 2] = False  # the smoothed edges
    assert not wrong[8:, 2:].any()


def test_sessions_of_one_game_keep_apart():
    game = pitch_game()
    with game.session(seed=1) as first, game.session(seed=2) as second:
        ball = first.scene.ball
        first.press("kick")
        for _ in range(30):
            first.step(2)
            second.step()
        assert (ball.game.time, ball.input["kick"].held, ball.x) == (1, True, pytest.approx(60))
        assert (second.game.time, second.scene.ball.x) == (0.5, 0)
        assert second.digest() == game.simulate(seed=2, seconds=0.5).digest


def test_a_reset_is_a_new_session_whatever_came_before():
    def fly(run):
        run.tap("confirm")
        run.step(10)
        for _ in range(5):
            run.tap("flap")
            run.step(25)
        return run.digest(), run.screenshot(size=(84, 84)).tolist()

    with demos.flappy.game.session(seed=5) as run:
        fresh = fly(run)
    with demos.flappy.game.session(seed=1) as run:
        fly(run)
        run.hold("flap")
        run.step(200)
        run.reset(seed=5)
        assert (run.seed, run.time, run.input["flap"].held) == (5, 0, False)
        assert fly(run) == fresh


def test_a_reset_keeps_images_and_reads_the_games_own_data_again(tmp_path):
    Image.new("RGBA", (3, 3)).save(tmp_path / "dot.png")
    (tmp_path / "words.txt").write_text("one two")

    def words(path):
        return path.read_text().split()

    class Quiz(Scene):
        def start(self):
            self.dot = self.add(Sprite("dot.png"))
            self.word = self.game.assets.load("words.txt", "list", words).pop()

    with Game(Quiz, folder=tmp_path).session() as run:
        (tmp_path / "dot.png").unlink()
        run.reset()
        assert (run.scene.word, run.scene.dot.size) == ("two", (3, 3))


def test_a_session_is_recorded_and_its_drift_is_raised(tmp_path):
    path = tmp_path / "run.jsonl"
    with pitch_game().session(seed=3, record=path, looks=False) as run:
        run.step(60)
        run.tap("kick")
        run.step(90)
    assert pitch_game().simulate(replay=path).digest == run.digest()
    with pitch_game().session(replay=path, scene=lambda: Pitch(speed=1)) as run, pytest.raises(RecordingError):
        run.step(1_000)


def test_the_games_error_is_raised_from_the_step_and_a_reset_goes_on():
    class Faulty(Scene):
        @script
        async def run(self):
            await trio.sleep(1)
            raise KeyError("lost")

    with pitch_game(Faulty).session() as run:
        with pytest.raises(KeyError, match="lost"):
            run.step(61)
        assert run.ended
        run.reset()
        assert run.step(59)


@pytest.mark.parametrize(
    "change",
    [
        lambda scene: scene.add(Timer()),
        lambda scene: setattr(scene.sleeper, "enabled", True),
        lambda scene: scene.ball.destroy(),
        lambda scene: scene.spawn(Timer.run, scene.ball),
        lambda scene: scene.finish(),
    ],
)
def test_a_change_between_steps_acts_as_one_by_the_games_own_code(change):
    def digest_after(act):
        with pitch_game().session(seed=1) as run:
            run.step(3)
            act(run)
            run.step(30)
            return run.digest()

    expected = digest_after(lambda run: run.call(change, run.scene))
    assert digest_after(lambda run: change(run.scene)) == expected != digest_after(lambda run: None)


def test_a_session_that_is_let_go_is_closed_by_the_next_and_one_that_is_kept_is_not(tmp_path):
    game = pitch_game()
    with game.session() as kept:
        dropped = game.session(record=tmp_path / "run.jsonl")
        dropped.step(30)
        scene, dropped = dropped.scene, None
        game.session().close()
        assert (scene.alive, kept.scene.alive) == (False, True)
    assert game.simulate(replay=tmp_path / "run.jsonl").time == 0.5


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="lambda: Level"):
        pitch_game().session(scene=Pitch())
    with pitch_game().session() as run:
        with pytest.raises(ValueError, match="0 or more"):
            run.step(-1)
        with pytest.raises(TypeError, match="whole number"):
            run.step(0.5)
        with pytest.raises(ValueError, match="not both"):
            run.screenshot(2, size=(5, 5))
    with pytest.raises(RuntimeError, match="closed"):
        run.step()


def test_ctrl_c_comes_after_the_tick_and_the_session_goes_on(request):
    class Interrupted(Pitch):
        @script
        async def interrupt(self):
            await trio.sleep(0.5)
            signal.raise_signal(signal.SIGINT)

    handler = signal.default_int_handler
    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler)))  # it may be off
    with pitch_game(Interrupted).session() as run:
        with pytest.raises(KeyboardInterrupt):
            run.step(100)
        assert (run.ticks, signal.getsignal(signal.SIGINT)) == (30, handler)
        assert run.step(70)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_after_a_picture_plays_and_says_why_it_cannot_draw():
    def child():
        with pitch_game().session() as own:
            for each in (run, own):
                assert each.step(5)
                with pytest.raises(DisplayError, match='"spawn"'):
                    each.screenshot()
        os._exit(7)

    with pitch_game().session() as run:
        before = run.screenshot()
        process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        process.start()
        process.join(60)
        process.kill()
        assert process.exitcode == 7
        assert (run.screenshot() == before).all()
