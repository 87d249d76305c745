"""Starting a game again in the same window, and fast-forwarding it."""

import gc
import json
import shutil
import threading
import tracemalloc
from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import numpy as np
import pytest
import soundfile
import trio

from demos import flappy
from nodes import Game, Scene, Sound, Sprite
from reactor import Settings, current_runtime, run
from reactor.net import Port, Server
from reactor.running.run import Run
from reactor.saves import files
from render import Effect
from tests.desktop import on_desktop
from tests.kit import ROOT, reactor, save_sound, write_game


def jumping(game, jumps, **settings):
    """Run a game as an inspector would, which after the frame at each `when` jumps to `to`."""
    jumps, arrivals = list(jumps), []

    def begin(runtime):
        def after_frame(_):
            if not runtime.fast_forwarding and jumps and runtime.loop.now >= jumps[0][0]:
                runtime.restart(jumps.pop(0)[1])

        def on_frame(seconds):
            if runtime.restarted and not runtime.fast_forwarding:
                arrivals.append(runtime.loop.now - seconds)
                arrival.disconnect()

        runtime.adapter.start()
        arrival = runtime.loop.frame.connect(on_frame)
        runtime.loop.late_frame.connect(after_frame)

    with mock.patch.object(Run, "keeps_history", True):
        result = run(game, Settings(headless=True, **settings), begin)
    assert not jumps
    return result, arrivals


def test_an_ordinary_run_keeps_nothing_of_its_frames():
    async def main(game):
        sizes = []
        for seconds in (1, 5):
            await trio.sleep(seconds)
            sizes.append(tracemalloc.get_traced_memory()[0])
        return sizes[1] - sizes[0]

    tracemalloc.start()
    growth = Game(main).simulate(fps=1_000).value
    tracemalloc.stop()
    assert growth < 10_000


def test_an_autopilots_game_ends_the_same_after_jumps_and_its_recording_replays(tmp_path):
    plain, jumpy = tmp_path / "plain.jsonl", tmp_path / "jumpy.jsonl"
    straight = flappy.game.simulate(seconds=6, seed=3, autopilot=True, record=plain)
    jumps = [(2, None), (3, 1.234), (2, 4.5)]
    result, arrivals = jumping(flappy.game, jumps, seconds=6, seed=3, autopilot=True, record=jumpy)
    assert arrivals == pytest.approx([2, 1.234, 4.5])
    assert result.digest == straight.digest
    assert jumpy.read_text() == plain.read_text()

    result, arrivals = jumping(flappy.game, [(1, 5), (5.5, 0), (1, 99)], replay=plain)
    assert arrivals == pytest.approx([5, 0, 6])
    assert (result.digest, result.drift, result.time) == (straight.digest, None, 6)


def test_a_restart_keeps_a_seed_that_nobody_chose_and_undoes_what_scripts_did_to_the_game():
    seen = []

    async def main(game):
        seen.append((game.seed, game.random.random(), game.background, len(game.effects)))
        game.background = (1, 0, 0)
        game.effects.append(Effect.__new__(Effect))
        await trio.sleep_forever()

    jumping(Game(main), [(0.1, None)], seconds=0.2)
    assert seen[0] == seen[1]


@pytest.mark.parametrize("at", [-1, float("nan"), float("inf")])
def test_a_time_that_cannot_be_reached_is_refused(at):
    with pytest.raises(ValueError, match="0 or more, and finite"):
        jumping(Game(Scene), [(0, at)], seconds=1)


@dataclass
class Purse:
    coins: int = 0


def test_a_save_is_found_as_it_first_was_and_nothing_is_written_twice(tmp_path, monkeypatch):
    written, write = [], files.write_atomically
    monkeypatch.setattr(files, "write_atomically", lambda path, text: (written.append(text), write(path, text)))

    async def main(game):
        purse = game.saves.open("purse", Purse)
        while True:
            await trio.sleep(1)
            purse.data.coins += 1
            purse.write()

    jumping(Game(main, title="Purse"), [(2.5, None), (3.5, 5.5)], seconds=6.5, save_folder=tmp_path)
    assert [json.loads(text)["data"]["coins"] for text in written] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("new_reward", "stored"), [(10, 40), (1, 20)])
def test_a_save_is_written_after_a_restart_only_if_the_game_has_come_to_what_it_holds(
    tmp_path, caplog, new_reward, stored
):
    async def main(game):
        purse = game.saves.open("purse", Purse)
        while True:
            await trio.sleep(1)
            purse.data.coins += new_reward if current_runtime().restarted else 10
            purse.write()

    jumping(Game(main, title="Purse"), [(2.5, None)], seconds=4.5, save_folder=tmp_path)
    assert json.loads((tmp_path / "purse.json").read_text())["data"] == {"coins": stored}
    assert caplog.text.count("another course") == (new_reward == 1)


def test_a_write_that_failed_fails_again_on_the_way_back(tmp_path, monkeypatch):
    def refuse(path, text):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files, "write_atomically", refuse)
    failures = []

    async def main(game):
        game.saves.failed.connect(lambda _: failures.append(game.time))
        await trio.sleep(1)
        game.saves.open("purse", Purse).write()
        await trio.sleep_forever()

    jumping(Game(main, title="Purse"), [(2, None)], seconds=3, save_folder=tmp_path)
    assert failures == [1, 1]


def test_the_way_back_is_silent_and_the_music_goes_on_from_where_it_should_be(tmp_path):
    save_sound(tmp_path / "ramp.wav", np.linspace(0, 0.5, 5 * 48_000))  # a tenth louder each second
    save_sound(tmp_path / "bang.wav", np.full(4_800, -0.9))

    async def main(game):
        game.audio.play_music("ramp.wav")
        game.audio.add_bus("voices")
        await trio.sleep(2)
        Sound("bang.wav").play()
        await trio.sleep_forever()

    jumping(Game(main, folder=tmp_path), [(1, 3)], seconds=4, wav=tmp_path / "mix.wav")
    mix = soundfile.read(tmp_path / "mix.wav")[0][:, 0]
    assert len(mix) / 48_000 == pytest.approx(2, abs=0.02)
    assert mix[[24_000, 72_000]] == pytest.approx([0.05, 0.35], abs=0.005)
    assert mix.min() >= -0.001


def test_restarts_leave_nothing_behind_and_what_is_kept_is_made_and_closed_once(assets):
    counts, log, others = [], [], set(threading.enumerate())  # which may end at any time

    @contextmanager
    def panel():
        log.append("made")
        yield
        log.append("closed")

    def make(closing):
        return closing.enter_context(panel())

    class Level(Scene):
        def start(self):
            self.add(Sprite("red.png", position=(8, 8)))
            assert self.game.screenshot()[8, 8].tolist() == [255, 0, 0, 255]
            runtime = current_runtime()
            runtime.keep(make)
            context = runtime.window.context
            probes = [context.buffer(reserve=4), context.texture((1, 1), 4), context.renderbuffer((1, 1))]
            gc.collect()
            levels = sum(type(thing) is Level for thing in gc.get_objects())
            live = sum(
                type(thing).__module__ == "moderngl" and "Invalid" not in type(getattr(thing, "mglo", None)).__name__
                for thing in gc.get_objects()
                if hasattr(type(thing), "release")
            )
            counts.append((levels, live, len(set(threading.enumerate()) - others)))
            for probe in probes:
                probe.release()

    jumping(Game(Level, size=(16, 16), folder=assets), [(0.1, None)] * 3, seconds=0.3)
    assert counts[1] == counts[2] == counts[3]
    assert log == ["made", "closed"]


def test_a_game_on_real_sockets_starts_from_the_beginning_with_its_port_free(capsys):
    ports = [Port()]

    async def main(game):
        ports.append(Port(ports[-1].number))  # any the first time, and then the same
        await Server(ports[-1:], bytes).run()

    _, arrivals = jumping(Game(main), [(0.1, None)], seconds=0.15)
    assert arrivals == [0]
    assert capsys.readouterr().out.count(f"127.0.0.1:{ports[1].number}/") == 2


WALKER = """
    class Room(Scene):
        def start(self):
            self.steps = 0
            self.input["right"].pressed.connect(self.step)
            self.input["right"].released.connect(lambda: self.say("let go"))
            self.input.key("b").pressed.connect(lambda: self.jump(self.stepped_at + 1e-6))
            self.input.key("f").pressed.connect(lambda: self.jump(1e6))
            print("started")

        def step(self):
            self.steps, self.stepped_at = self.steps + 1, self.time
            self.add(Node())
            self.say(f"step {self.steps}")

        def say(self, text):
            print(text, "again" if current_runtime().fast_forwarding else "now")

        def jump(self, to):
            if not current_runtime().fast_forwarding:
                current_runtime().restart(to)

    from reactor.running.run import Run

    Run.keeps_history = True  # as under --watch
    game = Game(Room, title="Walker", size=(100, 100), actions={"right": "d"})
"""


def test_a_jump_back_in_a_window_lets_go_of_keys_and_a_long_one_can_be_closed(tmp_path, display):
    walker, recording = write_game(tmp_path, WALKER), tmp_path / "walk.jsonl"
    with on_desktop(display, "Walker", walker, "--record", recording) as desktop:

        def lines(count):
            return [desktop.read() for _ in range(count)]

        assert lines(1) == ["started"]
        desktop.xdotool("keydown", "d")
        assert lines(1) == ["step 1 now"]
        desktop.xdotool("keyup", "d")
        assert lines(1) == ["let go now"]
        desktop.xdotool("key", "b")  # back to when it was down
        assert lines(3) == ["started", "step 1 again", "let go now"]
        desktop.xdotool("key", "d")
        assert lines(2) == ["step 2 now", "let go now"]
        desktop.xdotool("key", "f")
        assert lines(5) == ["started", "step 1 again", "let go again", "step 2 again", "let go again"]
        assert desktop.close()[0] == 0
    walker.write_text(walker.read_text().replace("current_runtime().restart(to)", "pass"))
    replay = reactor(walker, "--headless", "--replay", recording)
    assert (replay.returncode, replay.stdout.count("step")) == (0, 2), replay.stderr


def test_one_sound_process_serves_the_game_before_and_after_a_restart(tmp_path, display):
    shutil.copy(ROOT / "tests/reactor/audio/stand_in.py", tmp_path / "sounddevice.py")
    (tmp_path / "plugged").touch()
    save_sound(tmp_path / "flat.wav", np.full(4_800, 0.5))
    source = """
    import numpy as np, pathlib

    async def main(game):
        again = current_runtime().restarted
        game.audio.play_music("flat.wav", volume=1 if again else 0.5)
        heard, wanted = pathlib.Path(__file__).with_name("heard"), 0.5 if again else 0.25
        while not (heard.exists() and any(abs(np.fromfile(heard, np.float32)[-1:] - wanted) < 1e-3)):
            await trio.sleep(0.05)
        print("heard", wanted)
        if not again:
            current_runtime().restart(5)
            await trio.sleep_forever()

    game = Game(main, size=(32, 32))
    """
    result = reactor(write_game(tmp_path, source), "--seconds", 30, "--fps", 30, DISPLAY=display)
    assert (result.stdout, result.stderr) == ("heard 0.25\nheard 0.5\n", "")
