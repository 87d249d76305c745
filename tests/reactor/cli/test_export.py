import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from reactor import main
from tests.desktop import INTERRUPTIBLE, press_ctrl_c, until
from tests.kit import environment, save_sound, write_game

# Blue, until a press at 1 s turns it red and makes a sound. A white bar crosses it at 25 pixels a second.
GAME = """
class Level(Scene):
    @script
    async def run(self):
        self.game.background = (0, 0, 1)
        bar = self.add(Sketch())
        bar.rectangle((1, 0), (2, 16), (1, 1, 1))
        bar.tween("x", to=50, seconds=2)
        await self.input["go"].pressed
        self.game.background = (1, 0, 0)
        Sound("tone.wav").play()
        self.game.speed = self.game.options["speed"]
        await trio.sleep(2)
        1 / 0

async def pilot(game):
    game.input["go"].tap(at=1)

game = Game(Level, size=(64, 33), actions={"go": ["space"]}, autopilot=pilot, options=[Option("speed", 1.0)])
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_game(tmp_path, GAME, "filmed.py")
    save_sound(tmp_path / "tone.wav", 0.5 * np.sin(np.arange(9_600) / 10))
    yield
    sys.modules.pop("filmed", None)


def export(words, file):
    return main(["export", "filmed.py", file, *words.split()])


def decoded(file, *options):
    return subprocess.run(["ffmpeg", "-i", f"file:{file}", *options, "-"], capture_output=True, check=True).stdout


def test_a_span_of_a_replay_becomes_a_gif_at_a_scale(tmp_path):
    assert main("filmed.py --headless --autopilot --seconds 1.4 --record run".split()) == 0  # noqa: SIM905
    assert export("--replay run --from 0.8 --scale 2", "out.gif") == 0
    with Image.open("out.gif") as gif:
        frames = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert (gif.size, gif.info["loop"]) == ((128, 66), 0)
    assert [duration for _, duration in frames] == [40] * 15
    assert [tuple(picture[50, 5]) for picture, _ in frames] == [(0, 0, 255)] * 5 + [(255, 0, 0)] * 10
    assert [np.argmax(picture[4, :, 1] > 127) for picture, _ in frames] == list(range(40, 70, 2))
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(("file", "speed", "frames"), [("a: 100% clip.mp4", 1, 60), ("out.WEBM", 0.5, 90)])
def test_a_video_has_its_sound_in_step_also_in_slow_motion(file, speed, frames):
    assert export(f"--autopilot --from 0.5 --seconds 1.5 --speed {speed}", file) == 0
    pictures = np.frombuffer(decoded(file, "-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8).reshape(-1, 34, 64, 3)
    sound = np.frombuffer(decoded(file, "-f", "f32le", "-ac", "1"), np.float32)
    assert len(pictures) == pytest.approx(frames, abs=1)
    assert np.argmax(pictures[:, 24, 5, 0] > 127) == pytest.approx(30, abs=1)
    assert pictures[-1, 24, 5].tolist() == pytest.approx([255, 0, 0], abs=6)
    assert np.argmax(np.abs(sound) > 0.1) / 48_000 == pytest.approx(0.5, abs=0.01)


def test_a_crash_leaves_the_older_file_and_nothing_else(tmp_path, capsys):
    (tmp_path / "out.gif").write_text("older")
    assert export("--autopilot --seconds 5 --from 2.9", "out.gif") == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert ((tmp_path / "out.gif").read_text(), list(tmp_path.glob(".*"))) == ("older", [])


def test_a_missing_or_failing_ffmpeg_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert export("--seconds 1", "out.mp4") == 1
    assert "apt install ffmpeg" in capsys.readouterr().err
    name, first_line = ("ffmpeg.bat", "@echo off") if sys.platform == "win32" else ("ffmpeg", "#!/bin/sh")
    (tmp_path / name).write_text(f"{first_line}\necho Unknown encoder >&2\nexit 1\n")
    (tmp_path / name).chmod(0o755)
    assert export("--seconds 1", "out.mp4") == 1
    assert "Unknown encoder" in capsys.readouterr().err
    assert not (tmp_path / "out.mp4").exists()


@pytest.mark.skipif(sys.platform != "win32", reason="it is about Ctrl-C's reaching every process of a console")
def test_ctrl_c_on_windows_leaves_ffmpeg_to_finish_what_there_is(tmp_path):
    (tmp_path / "ffmpeg.bat").write_text(f'@"{sys.executable}" -S "%~dp0encoder.py" %*')
    (tmp_path / "encoder.py").write_text(
        "import pathlib, sys\n"
        "pathlib.Path(__file__).with_name('started').touch()\n"
        "data = sys.stdin.buffer.read() if '-' in sys.argv else pathlib.Path('frames').read_bytes()\n"
        "pathlib.Path(sys.argv[-1]).write_bytes(data)\n"
    )
    command = [sys.executable, "-m", "reactor", "export", "filmed.py", "out.gif", "--seconds", "9999"]
    variables = environment(PATH=f"{tmp_path};{os.environ['PATH']}")
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True, **INTERRUPTIBLE) as process:
        try:
            until((tmp_path / "started").exists, "ffmpeg")
            press_ctrl_c(process)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130, errors
    frames, rest = divmod((tmp_path / "out.gif").stat().st_size, 64 * 33 * 4)
    assert frames and not rest


@pytest.mark.parametrize(
    ("words", "file", "message"),
    [
        ("", "out.gif", "add --seconds S or --replay F"),
        ("--seconds 1", "filmed.py", "one of .gif, .mp4, .webm"),
        ("--seconds 1", "nowhere/out.gif", "make the folder"),
        ("--seconds 1 --from 1", "out.gif", "before the end"),
        ("--seconds 1 --scale nan", "out.gif", "--scale"),
        ("--seconds 1 --scale 1000", "out.gif", "8,192"),
        ("--seconds 1 --fps 60", "out.gif", "at most 50"),
        ("--seconds 1 --autopliot", "out.gif", 'did you mean "--autopilot"'),
    ],
)
def test_what_cannot_work_is_refused(words, file, message, capsys):
    assert export(words, file) in (1, 2)
    assert message in capsys.readouterr().err
