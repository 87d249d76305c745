"""Reactor's pytest plugin. docs/testing.md describes it.

pytest imports this in every project of an environment, so the engine is imported only once a test asks for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pytest_reactor.plugin import (
    _in_game_time,
    game_seed,
    game_settings,
    play,
    pytest_addoption,
    pytest_configure,
    pytest_itemcollected,
    pytest_runtest_call,
    replay,
)

if TYPE_CHECKING:
    from pytest_reactor.playing import Play
    from pytest_reactor.replaying import Replay

__all__ = [
    "Play",
    "Replay",
    "_in_game_time",
    "game_seed",
    "game_settings",
    "play",
    "pytest_addoption",
    "pytest_configure",
    "pytest_itemcollected",
    "pytest_runtest_call",
    "replay",
]


def __getattr__(name: str) -> object:
    if name in ("Play", "Replay"):
        return getattr(import_module(f"pytest_reactor.{name.lower()}ing"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
