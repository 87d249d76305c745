"""The seam for platforms, and runs that plain code advances a frame at a time."""

import json
import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import trio

from demos import flappy
from nodes import Game, Node, Scene, Sprite
from reactor import Press, ReactorError, Release, RunState, Settings, open_run, script
from reactor.audio.commands import StartVoice
from reactor.platforms.protocols import Platform, Window
from tests.kit import posix_only


class Toy(Window):
    """A whole platform, like a browser's: it has no threads, and its host says when a frame is due."""

    def __init__(self, folder=None):
        self.folder, self.keys, self.frames, self.sounds, self.title = folder, [], 0, 0, None

    def __call__(self, description, closing):
        return Platform(
            window=self,
            input_devices=[self],
            sound_device=self,
            storage=lambda name: self.folder and self.folder / name,
            start_job=Postponed,
            frame_clock=lambda fps: self,
        )

    def configure(self, settings):
        self.title = settings.title

    def show(self, draw):
        self.frames += 1

    def attach(self, game_input):
        pass

    def poll(self, now):
        keys, self.keys = self.keys, []
        return [kind(now, key) for key in keys for kind in (Press, Release)]

    def next_time(self, now, speed):
        return now + (0.011, 0.037, 0.016)[self.frames % 3]

    def is_overdue(self):
        return False

    def end_rules(self, seconds_short):
        pass

    listening = True

    def send(self, stamp, command):
        self.sounds += isinstance(command, StartVoice)

    def flush(self, *_):
        pass

    reach = wait = flush


class Postponed:
    def __init__(self, work):
        self.work = work

    def is_alive(self):
        return self.work is not None

    def join(self, timeout):
        work, self.work = self.work, None
        work()


def to_the_end(run):
    while run.step():
        pass
    return run.result


def test_a_third_platform_plays_flappy_to_the_same_digest():
    settings, toy = {"seed": 1, "seconds": 8, "autopilot": True}, Toy()
    with open_run(flappy.game, Settings(**settings), platform=toy) as run:
        result = to_the_end(run)
    assert result == flappy.game.simulate(**settings)
    assert (toy.frames, toy.title) == (375, flappy.game.description.title)
    assert toy.sounds > 5


def test_a_platform_gives_the_input_the_storage_and_the_jobs_and_its_recording_replays(tmp_path):
    async def main(game):
        await game.input.key("a").pressed
        save = game.saves.open("notes", list[float])
        thread = await game.compute(threading.get_ident, seconds=0.5)
        save.data.append(game.time)
        save.write()
        return thread

    game, toy = Game(main, save_name="toy"), Toy(tmp_path)
    with open_run(game, Settings(record=tmp_path / "run.jsonl"), platform=toy) as run:
        run.step(to=2)
        toy.keys.append("a")
        result = to_the_end(run)
    assert (result.time, result.value) == (2.5, threading.get_ident())
    assert json.loads((tmp_path / "toy" / "notes.json").read_text())["data"] == [2.5]
    assert game.simulate(replay=tmp_path / "run.jsonl").digest == result.digest


def test_runs_of_one_game_stepped_in_turn_give_the_digests_that_each_gives_alone():
    each = [{"seed": seed, "seconds": seconds, "autopilot": True} for seed, seconds in ((1, 6), (2, 4), (3, 5))]
    threads = set(threading.enumerate())
    with ExitStack() as stack:
        runs = [stack.enter_context(open_run(flappy.game, Settings(headless=True, **one))) for one in each]
        while sum(run.step() for run in runs):
            assert set(threading.enumerate()) <= threads
    assert [run.result for run in runs] == [flappy.game.simulate(**one) for one in each]
    assert len({run.result.digest for run in runs}) == 3


def test_steps_of_any_length_come_to_the_same_game():
    settings = {"seed": 4, "autopilot": True}
    with open_run(flappy.game, Settings(headless=True, **settings)) as run:
        for tick in range(4, 241, 4):
            run.step(to=tick / 60)
        run.step()
        assert flappy.game.ticks == 241
        with pytest.raises(ValueError, match="not before the present"):
            run.step(to=1)
    assert run.result.digest == flappy.game.simulate(seconds=241 / 60, **settings).digest


def test_each_open_run_has_its_own_looks_and_pictures(assets):
    game = Game(Scene, size=(32, 16), folder=assets, background=(0, 0, 0))

    def dress(image, background):
        game.scenes[0].add(Sprite(image, position=(8, 8)))
        game.background = background

    def colors():
        picture = game.screenshot()
        return picture[8, 8, :3].tolist(), picture[8, 24, :3].tolist()

    with open_run(game, Settings(headless=True)) as one:
        one.call(lambda: dress("red.png", (1, 1, 1)))
        with open_run(game, Settings(headless=True)) as other:
            assert other.call(colors) == ([0, 0, 0], [0, 0, 0])
            other.call(lambda: dress("green.png", (0, 0, 1)))
            for _ in range(2):
                assert one.call(colors) == ([255, 0, 0], [255, 255, 255])
                assert other.call(colors) == ([0, 255, 0], [0, 0, 255])
        assert one.call(colors) == ([255, 0, 0], [255, 255, 255])
    assert game.background == (0, 0, 0, 1)


def test_between_steps_the_thread_is_free_and_leaving_ends_the_scripts():
    log = []

    class Waiter(Node):
        @script
        async def wait(self):
            try:
                await trio.sleep(1)
                log.append(self.game.time)
                await trio.sleep_forever()
            finally:
                log.append("ended")

    game, before = Game(Scene), (sys.get_asyncgen_hooks(), signal.getsignal(signal.SIGINT))
    with open_run(game, Settings(headless=True)) as run:
        run.step(to=1)
        run.call(lambda: game.scenes[0].add(Waiter()))
        trio.run(trio.sleep, 0)
        assert Game(Scene).simulate(seconds=1).time == 1
        assert (sys.get_asyncgen_hooks(), signal.getsignal(signal.SIGINT)) == before
        run.step(to=3)
    assert (log, run.result.time, run.step()) == ([2, "ended"], 3, False)
    with pytest.raises(RuntimeError, match="has ended"):
        run.call(print)


def test_a_run_names_its_state_and_its_error_is_raised_by_the_step_in_which_it_happens():
    async def main(game):
        await trio.sleep(1)
        return 1 / game.seed

    with open_run(Game(main), Settings(headless=True, seed=0)) as bad:
        with open_run(Game(main), Settings(headless=True, seed=2)) as good:
            assert bad.step(to=0.5) and bad.runtime.loop.state is RunState.PLAYING
            with pytest.raises(ZeroDivisionError):
                bad.step(to=2)
            assert to_the_end(good).value == 0.5
        assert (bad.runtime.loop.state, bad.result, good.runtime.loop.state) == (RunState.FAILED, None, RunState.QUIT)


def test_a_game_runs_in_one_thread_at_a_time():
    async def main(game):
        await trio.sleep(1)
        return game.seed

    game = Game(main)
    with ThreadPoolExecutor(1) as pool:
        with open_run(game, Settings(headless=True, seed=1)) as run:
            assert game.simulate(seed=2).value == 2
            with pytest.raises(ReactorError, match="is running in another thread"):
                pool.submit(game.simulate).result()
            assert pool.submit(Game(main).simulate, seed=3).result().value == 3
            assert to_the_end(run).value == 1
        assert pool.submit(game.simulate, seed=4).result().value == 4


def test_ctrl_c_is_not_lost_if_it_comes_as_a_run_is_torn_down():
    async def main(game):
        try:
            await trio.sleep_forever()
        finally:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        Game(main).simulate(seconds=1)


def test_a_signal_that_arrives_twice_at_once_lets_the_frame_end():
    ended = []

    async def main(game):
        for _ in range(2):
            signal.raise_signal(signal.SIGINT)
        ended.append(True)

    with pytest.raises(KeyboardInterrupt):
        Game(main).simulate()
    assert ended


@posix_only("Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_that_a_game_has_forked_can_be_terminated():
    async def main(game):
        worker = multiprocessing.get_context("fork").Process(target=signal.raise_signal, args=(signal.SIGTERM,))
        worker.start()
        worker.join()
        return worker.exitcode

    assert Game(main).simulate().value == -signal.SIGTERM


def test_a_game_cannot_step_a_run():
    with open_run(Game(Scene), Settings(headless=True)) as run:

        async def main(game):
            run.step()

        with pytest.raises(RuntimeError, match="from a plain function"):
            Game(main).simulate()
        with pytest.raises(RuntimeError, match="from a plain function"):
            run.call(run.step)
        assert run.step()
