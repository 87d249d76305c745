"""Sound under load, as recorded from a real-time sink, and what mixing costs."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from reactor import AudioTrack, load_clip
from reactor.audio import commands
from reactor.audio.mixing.mixer import Mixer
from tests.bench.pulse import RATE, Pulse
from tests.kit import environment, python, write_game
from tests.xvfb import xvfb

# 31 loops and the music sum to a steady level on the left, so any gap shows. Clicks go to the right.
GAME = """
import ctypes, json, os, time

def cpu_of_sound():
    child = open(f"/proc/self/task/{os.getpid()}/children").read().split()[0]
    tasks = os.listdir(f"/proc/{child}/task")
    return sum(int(open(f"/proc/{child}/task/{task}/schedstat").read().split()[0]) for task in tasks) / 1e9

async def main(game):
    game.audio.play_music("music.flac")
    for number in range(31):
        Sound(f"loop{number}.wav", loop=True).play()
    click, plays, frames = Sound("click.wav"), [], []

    async def clicks():
        while True:
            await trio.sleep(0.2371)  # at every phase of a frame
            plays.append(time.monotonic())
            click.play()

    async def work():
        end = 0
        async for _ in game.frame:
            end = max(end + 0.02, time.perf_counter())
            while time.perf_counter() < end:  # with the engine's own work, the thread never rests
                pass
            frames.append(None)

    game.spawn(work)
    await trio.sleep(1.5)
    print("playing", flush=True)
    game.spawn(clicks)
    start, cpu = time.monotonic(), cpu_of_sound()
    frames.clear()
    for _ in range(game.options["loads"]):
        await trio.sleep(1)
        ctypes.PyDLL(None).usleep(500_000)  # holds the interpreter lock throughout
    await trio.sleep(game.options["length"])
    end = time.monotonic()
    cpu = (cpu_of_sound() - cpu) / (end - start)
    print(json.dumps({"start": start, "end": end, "plays": plays, "cpu": cpu, "frames": len(frames)}))
    await trio.sleep(0.15)

game = Game(main, size=(64, 64), options=[Option("length", 30), Option("loads", 0)])
"""

MEMORY = """
import resource, sys
from pathlib import Path
from reactor import AudioTrack, load_clip
from reactor.audio import commands
from reactor.audio.mixing.mixer import Mixer

def play(name):
    mixer, source = Mixer(), load_clip(Path(name))
    play = commands.StartVoice(0, AudioTrack(source), 0, "master", 0, 1, 1, 1)
    for command in (commands.SetVoiceLimit(1), commands.AddBus("master", None), play):
        mixer.queue.append((0, mixer.prepare(command)))
    most = 0
    for block in range(int(source.seconds * 100)):
        mixer.mix()
        if block % 50 == 0:
            most = max(most, int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize())
    return most

before = play(sys.argv[1])
print((play(sys.argv[2]) - before) / 1e6)
"""

LEVEL = 31 * 0.01 + 0.125


def make_files(folder):
    def left(frames, level):
        return np.tile([level, 0], (frames, 1))

    soundfile.write(folder / "music.flac", left(60 * 44_100, 0.125), 44_100)
    for number in range(31):
        soundfile.write(folder / f"loop{number}.wav", left(30_000 + 997 * number, 0.01), 44_100, "FLOAT")
    soundfile.write(folder / "click.wav", np.tile([0, 0.5], (480, 1)), RATE)
    return write_game(folder, GAME)


def start_game(game, pulse, display, *options):
    command = [sys.executable, "-m", "reactor", game, "--fps", "1000", *map(str, options)]
    variables = environment(DISPLAY=display, **pulse.variables)
    return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def record(game, pulse, display, *options):
    """The game's report, the gaps in its sound, and the delay of each click."""
    with pulse.recording() as tape:
        output, errors = start_game(game, pulse, display, *options).communicate(timeout=120)
    assert not errors, errors
    report, samples = json.loads(output.splitlines()[-1]), tape.samples
    broken = np.abs(samples[:, 0] - LEVEL) > 0.005
    gaps = [tape.time_of(frame) for frame in np.flatnonzero(broken[1:] & ~broken[:-1])]
    assert (~broken).sum() > 0.9 * RATE * (report["end"] - report["start"])
    loud = samples[:, 1] > 0.25
    onsets = np.array([tape.time_of(frame + 1) for frame in np.flatnonzero(loud[1:] & ~loud[:-1])])
    delays = [1e3 * (onsets[onsets > play][0] - play) for play in report["plays"]]
    return report, sum(report["start"] < gap < report["end"] for gap in gaps), delays


def return_of_the_device(game, pulse, display):
    with start_game(game, pulse, display, "--length", 8) as process:
        process.stdout.readline()
        pulse.kill()
        time.sleep(3)
        pulse.start()
        back = time.monotonic()
        with pulse.recording() as tape:
            _, errors = process.communicate(timeout=60)
    assert process.returncode == 0 and errors.splitlines() == [
        "reactor: playing without sound: the sound device has stopped"
    ], errors
    return tape.time_of(np.flatnonzero(np.abs(tape.samples[:, 0] - LEVEL) < 0.005)[0]) - back


def mixing_cost(folder, pitch=1.0, moving=False):
    """The share of a core, for 32 stereo loops that were recorded at 44.1 kHz."""
    mixer, seconds = Mixer(), 5
    script = [
        (0, commands.SetVoiceLimit(64)),
        (0, commands.AddBus("master", None)),
        (0, commands.AddBus("sfx", "master")),
    ]
    for number in range(32):
        track = AudioTrack(load_clip(folder / f"loop{number % 31}.wav"), None, 0)
        script.append((0, commands.StartVoice(number, track, 0, "sfx", 0, 1, 1, pitch)))
    for tick in range(60 * seconds if moving else 0):
        script += [(800 * tick, commands.SetGain(number, tick % 7 / 7, 0.5)) for number in range(32)]
    mixer.queue.extend((stamp, mixer.prepare(command)) for stamp, command in script)
    spent = 0
    while mixer.position < seconds * RATE:
        time.sleep(0.01)  # as between a device's calls, so that the caches go cold
        start = time.thread_time()
        mixer.mix()
        spent += time.thread_time() - start
    return f"{spent / seconds:.1%} of a core"


def memory(folder):
    second = 0.2 * np.sin(np.arange(44_100)[:, None] * [0.05, 0.07])
    for name, seconds in [("short.ogg", 1), ("long.ogg", 600)]:
        with soundfile.SoundFile(folder / name, "w", 44_100, 2) as file:
            for _ in range(seconds):
                file.write(second)
    return float(python("-c", MEMORY, folder / "short.ogg", folder / "long.ogg").stdout)


def rows():
    with tempfile.TemporaryDirectory() as name, xvfb() as display:
        folder = Path(name)
        game, pulse = make_files(folder), Pulse(folder)
        pulse.start()
        try:
            report, gaps, delays = record(game, pulse, display)
            frame = 1e3 * (report["end"] - report["start"]) / report["frames"]
            yield f"gaps in 30 s: 32 voices, busy frames of {frame:.0f} ms", str(gaps), ""
            yield "from play to the sink", f"{np.median(delays):.0f} ms, and at most {max(delays):.0f}", ""
            yield "the whole sound process meanwhile", f"{report['cpu']:.1%} of a core", ""
            _, gaps, _ = record(game, pulse, display, "--length", 1, "--loads", 5)
            yield "gaps in five stalls of 0.5 s that hold the interpreter lock", str(gaps), ""
            seconds = return_of_the_device(game, pulse, display)
            yield "from a killed sound server's return to sound", f"{seconds:.1f} s", ""
        finally:
            pulse.kill()
        yield "mixing 32 voices", mixing_cost(folder), ""
        yield "mixing 32 voices that all move", mixing_cost(folder, moving=True), ""
        yield "mixing 32 voices that all have another pitch", mixing_cost(folder, pitch=1.1), ""
        yield "mixing 32 voices that are all raised by an octave", mixing_cost(folder, pitch=2), ""
        yield "memory for a ten-minute Vorbis track, played through", f"{memory(folder):.1f} MB", ""
