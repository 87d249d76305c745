"""The sound process, with a stand-in for the device. The benchmark tries it on a real sound server."""

import functools
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from reactor.audio.output.jitter_buffer import MOST_BUFFERED, SLACK, SPARE, JitterBuffer
from reactor.audio.output.pipes import PipeWriter, ThreadWriter
from tests.kit import ROOT, posix_only, python, reactor, save_sound, write_game
from tests.reactor.audio.signals import loudness, same, steepest, tone

PRELUDE = """
import ctypes, pathlib, sys, numpy as np
import reactor.audio.output.device
reactor.audio.output.device.PATIENCE_SECONDS = 600  # for the process to start, however busy the machine is
here = pathlib.Path(__file__).parent

def stall(milliseconds):  # and hold the interpreter lock
    if sys.platform == "win32":
        ctypes.PyDLL("kernel32").Sleep(milliseconds)
    else:
        ctypes.PyDLL(None).usleep(1_000 * milliseconds)

def heard():
    data = (here / "heard").read_bytes() if (here / "heard").exists() else b""
    return np.frombuffer(data[: len(data) // 8 * 8], np.float32)[::2]

async def until(level):
    while not (len(samples := heard()) and abs(samples[-1] - level) < 1e-3):
        await trio.sleep(0.05)
"""


@pytest.fixture
def hear(tmp_path, display):
    """Run a game in a window, and return the run and the left channel of what its device got."""
    shutil.copy(Path(__file__).with_name("stand_in.py"), tmp_path / "sounddevice.py")
    (tmp_path / "plugged").touch()
    save_sound(tmp_path / "flat.wav", np.full(4_800, 0.25))

    def run(source, *options, runner=reactor):
        game = write_game(tmp_path, PRELUDE + source + "\ngame = Game(main, size=(32, 32))")
        result = runner(game, "--seconds", 30, "--fps", 30, *options, DISPLAY=display)
        return result, np.fromfile(tmp_path / "heard", np.float32)[::2]

    return run


def test_the_device_gets_what_wav_gets_and_music_plays_on_through_a_stall(hear, tmp_path):
    music = np.random.default_rng(1).uniform(0.1, 0.4, 11 * 48_000)
    save_sound(tmp_path / "music.wav", music)
    (tmp_path / "sums.py").write_text("print('and its neighbour')\ndef twice(x):\n    return 2 * x")
    source = """
print("imported", flush=True)
from sums import twice

class Double(Effect):
    def process(self, samples):
        return np.asarray(twice(samples))

async def main(game):
    game.audio.music.add_effect(Double())
    game.audio.play_music("music.wav")
    while not heard().any():
        await trio.sleep(0.05)
    before = len(heard())
    while len(heard()) < before + 24_000:
        stall(500)
"""
    run, samples = hear(source, "--wav", tmp_path / "out.wav")
    assert (run.returncode, run.stdout, run.stderr) == (0, "imported\nand its neighbour\n", "")
    samples = np.trim_zeros(samples)[:-480]
    assert len(samples) > 23_000
    same(samples, 2 * music[: len(samples)])
    saved = soundfile.read(tmp_path / "out.wav")[0][:, 0]
    same(saved, 2 * music[: len(saved)])


def test_an_effect_outlasts_the_music_however_long_the_game_takes_to_end(hear):
    source = """
import time

class Negate(Effect):
    def process(self, samples):
        return -samples

class Level(Scene):
    @script
    async def run(self):
        self.game.audio.music.add_effect(Negate())
        self.game.audio.play_music("flat.wav")
        await until(-0.25)
        self.finish()

async def main(game):
    await game.play(Level())
    before = len(heard())
    while len(heard()) < before + 4_800:  # as if it were saving
        time.sleep(0.01)
"""
    run, samples = hear(source)
    assert (run.returncode, run.stderr, samples.min(), samples.max()) == (0, "", -0.25, 0)


@pytest.mark.parametrize(("rate", "channels"), [(48_000, 1), (16_000, 1), (44_100, 2)])
def test_a_device_with_one_channel_or_a_rate_of_its_own_gets_the_sound_in_that_form(hear, tmp_path, rate, channels):
    (tmp_path / "format").write_text(f"{rate} {channels}")
    save_sound(tmp_path / "tone.wav", np.outer(tone(1_000, 4_800), [0.4, 1]))
    source = """
async def main(game):
    Sound("tone.wav", loop=True).play()
    while np.count_nonzero(heard()) < 8_000:
        await trio.sleep(0.05)
"""
    run, samples = hear(source)
    assert (run.returncode, run.stderr) == (0, "")
    samples = samples[np.argmax(np.abs(samples) > 0.1) + 1_000 :][: rate // 10]
    size = 0.2 if channels == 2 else 0.35  # the left channel, or the mean of both
    assert loudness(samples) == pytest.approx(size / 2**0.5, rel=0.01)
    same(samples[2:] + samples[:-2], 2 * np.cos(2 * np.pi * 1_000 / rate) * samples[1:-1])  # true of that tone alone


def test_music_whose_position_is_followed_comes_back_into_step_after_a_stall(hear, tmp_path):
    save_sound(tmp_path / "music.wav", np.arange(20 * 48_000) / 48_000 / 20)  # so that a sample tells its own time
    source = """
async def main(game):
    music = game.audio.play_music("music.wav", volume=0.5)
    while not heard().any():
        await trio.sleep(0.05)
    while 40 * heard()[-1] < game.time + 0.8:
        stall(100)
    await trio.sleep(0.2)
    ahead = 40 * heard()[-1] - music.position
    while abs(40 * heard()[-1] - music.position) > 0.1:
        await game.tick
    print(ahead > 0.5, music.position < 10)
"""
    run, samples = hear(source)
    assert (run.returncode, run.stdout, run.stderr) == (0, "True True\n", "")
    assert steepest(samples) < 0.002  # a jump with no crossfade would be a step of 0.02


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="it needs a Python for Linux that has pidfd_open")
def test_the_sound_process_ends_with_a_killed_game_whose_fork_lives_on(hear):
    source = """
import os, select

async def main(game):
    Sound("flat.wav", loop=True).play()
    await until(0.25)
    sound = int(pathlib.Path(f"/proc/self/task/{os.getpid()}/children").read_text())
    ended = os.pidfd_open(sound)
    if os.fork():
        os.kill(os.getpid(), 9)
    print("ended" if select.select([ended], [], [], 60)[0] else "lives on", flush=True)
    os._exit(0)
"""
    run, _ = hear(source)
    assert (run.returncode, run.stdout) == (-9, "ended\n")


def test_a_silent_game_does_not_wait_for_the_device(hear, tmp_path):
    (tmp_path / "sounddevice.py").write_text("import time\ntime.sleep(60)")
    (tmp_path / "heard").touch()
    source = """
async def main(game):
    await trio.sleep(0.2)
    print("played")
"""
    run, _ = hear(source, runner=functools.partial(reactor, timeout=30))
    assert (run.returncode, run.stdout, run.stderr) == (0, "played\n", "")


def test_sound_comes_with_the_device_and_comes_back_with_it_as_things_stand(hear, tmp_path):
    (tmp_path / "plugged").unlink()
    source = """
import logging

class Unplugged(logging.Handler):
    count = 0
    def emit(self, record):
        Unplugged.count += 1

async def main(game):
    logging.getLogger("reactor").addHandler(Unplugged())
    Sound("flat.wav", loop=True).play()
    while Unplugged.count < 1:
        await trio.sleep(0.05)
    (here / "plugged").touch()
    await until(0.25)
    (here / "plugged").unlink()
    while Unplugged.count < 2:
        await trio.sleep(0.05)
    game.audio.sfx.volume = 2
    Sound("flat.wav", loop=True, volume=0.5).play()
    (here / "plugged").touch()
    await until(0.75)
    print("back")
"""
    run, _ = hear(source)
    assert (run.returncode, run.stdout) == (0, "back\n")
    assert run.stderr.splitlines() == [
        "reactor: playing without sound: no sound device could be opened (no device)",
        "reactor: playing without sound: the sound device has stopped",
    ]


def test_sound_moves_to_a_new_default_device_without_a_warning(hear, tmp_path):
    (tmp_path / "default").write_text("speakers")
    source = """
from reactor.audio.output import device
device.RESTART_SECONDS = 0
device._PROGRAM = device._PROGRAM.replace("serve()", f'''
import pathlib
sys.modules[serve.__module__].watch_default = lambda: pathlib.Path({str(here / "default")!r}).read_text
serve()''')

async def main(game):
    Sound("flat.wav", loop=True).play()
    await until(0.25)
    (here / "next").write_text("headphones")
    (here / "next").replace(here / "default")
    while "headphones" not in (here / "opened").read_text():
        await trio.sleep(0.05)
    game.audio.sfx.volume = 2
    await until(0.5)
    print(*(here / "opened").read_text().split())
"""
    run, _ = hear(source)
    assert (run.returncode, run.stdout, run.stderr) == (0, "speakers headphones\n", "")


@pytest.mark.parametrize("kind", dict.fromkeys([PipeWriter, ThreadWriter]))
def test_a_mixer_that_reads_nothing_holds_up_nobody_and_then_gets_all_that_was_taken(kind):
    reading, writing = os.pipe()
    data = np.random.default_rng(1).bytes(3_000_000)
    writer, taken = kind(os.fdopen(writing, "wb")), 0
    while count := writer.write(bytearray(data[taken : taken + 10_000])):
        taken += count
    writer.close()
    with os.fdopen(reading, "rb") as pipe:
        assert 0 < taken < len(data) and pipe.read() == data[:taken]


@pytest.mark.parametrize(
    ("line", "message"), [("1 / 0", "ZeroDivisionError"), ("import my_game", "cannot import the game's modules")]
)
def test_an_effects_exception_stops_the_game_and_names_it(hear, line, message):
    source = f"""
print("imported", flush=True)

class Broken(Effect):
    def process(self, samples):
        {line}

async def main(game):
    game.audio.master.add_effect(Broken())
    await trio.sleep_forever()
"""
    run, _ = hear(source)
    assert (run.returncode, run.stdout, run.stderr.count('File "')) == (1, "imported\n", 1)
    assert all(part in run.stderr for part in (line, message, "in the effect my_game.Broken"))


STEADY = """
async def main(game):
    Sound("flat.wav", loop=True).play()
    await until(0.25)
    print("heard")
"""


def test_a_device_that_keeps_dropping_out_is_given_more_in_hand(hear, tmp_path):
    (tmp_path / "slow").touch()
    run, _ = hear(STEADY)
    assert (run.returncode, run.stdout, run.stderr) == (0, "heard\n", "")


@posix_only("its launcher is a script")
def test_a_frozen_game_starts_itself_as_its_sound_process(hear, tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text(
        f"#!{sys.executable}\nimport sys\nsys.frozen, sys.executable = True, __file__\nsys.path.append({str(ROOT)!r})\n"
        "from my_game import game\ngame.run(['--seconds', '30', '--fps', '30'])"
    )
    launcher.chmod(0o755)
    run, _ = hear(STEADY, runner=lambda *_, **variables: python(launcher, **variables))
    assert (run.returncode, run.stdout, run.stderr) == (0, "heard\n", "")


def offsets(lags):
    """The offset after each frame of 20 ms, whose news comes that many frames of the mix late."""
    delay = JitterBuffer()
    return np.array([delay.offset_after(960 * frame + lag, 960 * frame, True) for frame, lag in enumerate(lags)])


def test_uneven_frames_leave_the_spacing_of_sounds_alone():
    assert set(offsets([400, 0, 130, 390, 20] * 100)) == {400 + SPARE}


def test_after_a_hitch_the_delay_is_soon_as_short_as_before():
    after = offsets([0] * 10 + [4_000] + [0] * 60)
    assert after[11] <= MOST_BUFFERED + SPARE
    assert after[-1] == after[0]


@pytest.mark.parametrize("drift", [-1, 1])
def test_a_device_whose_clock_drifts_neither_falls_behind_nor_gets_commands_late(drift):
    lags = drift * np.arange(5_000)
    spare = offsets(lags) - lags
    assert spare.min() >= 0 and spare.max() <= SLACK + 2 * SPARE + 10
