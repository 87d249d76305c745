"""What counts as a save, on a clock that the test moves."""

import os
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from reactor.reload import watcher as watching
from reactor.reload.watcher import FileWatcher
from tests.desktop import until


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(watching, "time", clock)
    return clock


@pytest.fixture
def hooks(monkeypatch):
    """A real audit hook could never be taken out of this process again."""
    monkeypatch.setattr(sys, "addaudithook", (hooks := []).append)
    return hooks


@pytest.fixture
def watcher(clock, hooks, tmp_path):
    with closing(FileWatcher((), lambda _: None)) as watcher:
        for name in "ab":
            (tmp_path / name).touch()
            watcher.add(tmp_path / name)
        yield watcher


def save(watcher, path):
    path.write_text("saved")
    until(lambda: path in watcher._touched, "news of the save")


def next_save(watcher, clock):
    def look():
        clock.now += 1
        return watcher.saved()

    return until(look, "a save")


def test_saves_in_quick_succession_count_as_one(watcher, clock, tmp_path):
    for name in "ab":
        save(watcher, tmp_path / name)
        clock.now += 0.1
        assert watcher.saved() is None
    assert next_save(watcher, clock).changed == {tmp_path / "a", tmp_path / "b"}


def test_the_games_own_write_is_no_save_however_long_it_takes(watcher, clock, hooks, tmp_path):
    hooks[0]("open", (tmp_path / "a", "w", os.O_WRONLY))
    with (tmp_path / "a").open("w") as file:
        clock.now += 60
        file.write("a slow disk")
    save(watcher, tmp_path / "b")
    assert next_save(watcher, clock) == ({tmp_path / "b"}, {tmp_path / "b"})
    save(watcher, tmp_path / "a")
    assert next_save(watcher, clock).changed == {tmp_path / "a"}
