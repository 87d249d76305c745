"""What a game says when the engine has not been compiled."""

import sys
from types import SimpleNamespace

import pytest

import physics
from nodes import Game, Scene
from nodes.bodies import plain_python


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setattr(physics, "COMPILED", False)
    monkeypatch.delenv("REACTOR_PURE", raising=False)
    plain_python.warn_once_if_interpreted.cache_clear()


@pytest.mark.parametrize(
    ("platform", "cure"), [("win32", "Build Tools"), ("darwin", "xcode-select --install"), ("linux", "apt-get install")]
)
def test_the_first_game_says_so_with_the_cure_for_its_system(interpreted, monkeypatch, caplog, platform, cure):
    monkeypatch.setattr(plain_python, "sys", SimpleNamespace(platform=platform))
    for _ in range(2):
        Game(Scene).simulate(seconds=0.1)
    [message] = caplog.messages
    assert "not compiled" in message and cure in message and "--force-reinstall" in message


@pytest.mark.parametrize("reason", ["asked for", "packed", "compiled"])
def test_nothing_is_said_where_there_is_nothing_to_mend(interpreted, monkeypatch, caplog, reason):
    monkeypatch.setenv("REACTOR_PURE", "1" if reason == "asked for" else "")
    monkeypatch.setattr(sys, "frozen", reason == "packed", raising=False)
    monkeypatch.setattr(physics, "COMPILED", reason == "compiled")
    Game(Scene).simulate(seconds=0.1)
    assert caplog.messages == []
