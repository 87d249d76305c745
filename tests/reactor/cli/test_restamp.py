"""`reactor restamp` renews a recording's digests, and otherwise leaves the file as it was."""

import errno
import json
import os
import signal

import pytest

from reactor import __version__, main
from tests.kit import reactor

GAME = """
import signal, trio
from nodes import Game, Node, Scene
from reactor import script

class Level(Scene):
    @script
    async def mark(self):
        async for _ in self.input.key("space").pressed:
            self.add(Node(position=(self.time, self.game.random.random())))

    @script
    async def later(self):
        await trio.sleep(1.5)
        {later}

game = Game(Level, title={title!r})
"""
OLD = [
    {"format": "reactor-recording", "version": 2, "game": "Marks", "seed": 4, "options": {}, "layout": {"w": "Z"}},
    {"type": "press", "time": 0.5, "control": "space"},
    {"type": "check", "time": 1.0, "digest": "stale"},
    {"type": "release", "time": 1.75, "control": "space"},
    {"type": "check", "time": 2.0, "digest": "stale"},
    {"type": "press", "time": 2.5, "control": "space"},
    {"type": "end", "time": 2.5, "digest": "stale"},
]
OLD_TEXT = "".join(json.dumps(line) + "\n" for line in OLD)


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "runs" / "old.jsonl").parent.mkdir()
    path.write_text(OLD_TEXT)
    return path


def game_file(folder, later="pass", title="Marks"):
    (path := folder / f"marks_{folder.name}.py").write_text(GAME.format(later=later, title=title))
    return path


def is_untouched(path):
    return path.read_text() == OLD_TEXT and list(path.parent.iterdir()) == [path]


def test_recordings_that_drift_keep_their_input_and_then_play_true(old, tmp_path):
    game, other = game_file(tmp_path), old.with_name("other.jsonl")
    other.write_text(OLD_TEXT)
    drifting = reactor(game, "--headless", "--replay", old)
    assert drifting.returncode == 1 and "restamp" in drifting.stderr

    stamping = reactor("restamp", game, old, other)
    assert stamping.returncode == 0 and stamping.stderr.count("stamped") == 2 and "restamp " not in stamping.stderr
    header, *lines = map(json.loads, old.read_text().splitlines())
    assert header == OLD[0] | {"version": 4, "engine": __version__}
    assert [line | {"digest": ""} for line in lines] == [line | {"digest": ""} for line in OLD[1:]]
    assert other.read_text() == old.read_text()
    assert reactor(game, "--headless", "--replay", old).returncode == 0


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"later": "raise KeyError('sword')"}, 1, "KeyError: 'sword'"),
        ({"later": "self.game.quit()"}, 1, "now ends at 1.5 s, before the last 2 of the inputs"),
        ({"later": "signal.raise_signal(signal.SIGINT)"}, 128 + signal.SIGINT, "interrupted"),
        ({"title": "Chess"}, 1, 'a recording of "Marks", and not of "Chess"'),
    ],
)
def test_a_replay_that_fails_leaves_the_old_file(old, tmp_path, changes, status, message):
    run = reactor("restamp", game_file(tmp_path, **changes), old)
    assert run.returncode == status and message in run.stderr and "Nothing was written" in run.stderr
    assert is_untouched(old)


def test_a_full_disk_leaves_the_old_file(old, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["restamp", game_file(tmp_path).stem, str(old)]) == 1
    assert f'"{old}": {os.strerror(errno.ENOSPC)}' in capsys.readouterr().err
    assert is_untouched(old)


def test_a_file_that_is_no_recording_is_refused(tmp_path):
    game = game_file(tmp_path)
    source, run = game.read_text(), reactor("restamp", game, game)
    assert run.returncode == 1 and "not a recording" in run.stderr and game.read_text() == source
    assert reactor("restamp", game).returncode == 2
