"""Each file that the command line writes, on a disk that fills up. A limit on the size of files stands for that."""

import errno
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from reactor import load_clip, main
from tests.kit import write_game

resource = pytest.importorskip("resource")

CAUSE = os.strerror(errno.EFBIG)
GAME = """
class Level(Scene):
    def start(self):
        self.add(Sketch()).circle((20, 20), 15, (1, 0.5, 0))

game = Game(Level, size=(64, 64))
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write_game(tmp_path, GAME, "cramped.py")
    yield
    sys.modules.pop("cramped", None)


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("cramped.py --headless --seconds 0.2 --seed 1 --wav out.wav", "out.wav"),
        ("cramped.py --headless --seconds 0.2 --seed 1 --record out.jsonl", "out.jsonl"),
        ("cramped.py --headless --seconds 0.2 --screenshot out.png", "out.png"),
        ("export cramped.py out.gif --seconds 0.1", "out.gif"),
        ("export cramped.py out.mp4 --seconds 0.1", "out.mp4"),
    ],
)
def test_the_file_and_the_cause_are_named_wherever_the_room_ends(words, name, capsys):
    assert main(words.split()) == 0
    whole = Path(name).read_bytes()
    for size in (0, len(whole) - 1):
        capsys.readouterr()
        with room_for(size):
            status = main(words.split())
        said = capsys.readouterr().err
        assert status == 1
        assert f'"{name}"' in said and CAUSE in said and "Traceback" not in said
        if words.startswith("export"):
            assert (Path(name).read_bytes(), list(Path().glob(".*"))) == (whole, [])


def test_the_sound_that_fitted_can_be_played():
    with room_for(44 + 4 * 4_800):
        assert main(["cramped.py", "--headless", "--seconds", "1", "--wav", "out.wav"]) == 1
    assert load_clip(Path("out.wav")).seconds == 0.1
