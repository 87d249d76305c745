"""Reactor's pytest plugin. docs/testing.md describes it.

pytest imports this in every project of an environment, so the engine is imported only once a test asks for it.
"""

import inspect
from collections.abc import Callable, Generator, Mapping
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pytest_reactor.playing import Play
    from pytest_reactor.replaying import Replay
    from pytest_reactor.running import GameTest

__all__ = ["Play", "Replay", "game_seed", "game_settings", "play", "replay"]

_TEST: "pytest.StashKey[GameTest]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("reactor_game", "the module whose `game` the fixtures `play` and `replay` use")
    parser.getgroup("reactor").addoption(
        "--update-screenshots", action="store_true", help="save each screenshot that is new or differs as its baseline"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "game(game, seed=, seconds=, fps=, options=, save_folder=, wav=, record=): what `play` plays, and how",
    )


def pytest_itemcollected(item: pytest.Item) -> None:
    """Hand tests that use `play` to pytest-trio, with the game's loop in the place of `trio.run`."""
    if _plays(item):
        item.add_marker(pytest.mark.trio(run=partial(_run, item)), append=False)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    if _TEST not in item.stash or not isinstance(item, pytest.Function):
        return (yield)
    function = item.obj
    item.obj = item.stash[_TEST].limited(function)
    try:
        return (yield)
    finally:
        item.obj = function


def _plays(item: pytest.Item) -> bool:
    return (
        isinstance(item, pytest.Function)
        and "_in_game_time" in item.fixturenames
        and inspect.iscoroutinefunction(item.obj)
    )


def _run(item: pytest.Item, function: Callable[[], Any], **trio_options: Any) -> None:
    __tracebackhide__ = True
    item.stash[_TEST].run(function, **trio_options)


@pytest.fixture
def _in_game_time() -> None:
    """Tells the tests that use this plugin's `play` from those that use a `play` of their own."""


@pytest.fixture
def game_seed() -> int | None:
    """The seed of `play`, in place of the marker's. Parametrize it to try several."""
    return None


@pytest.fixture
def game_settings() -> Mapping[str, Any]:
    """Override it to give `play` those of the marker's keywords that depend on other fixtures."""
    return {}


@pytest.fixture
def play(
    request: pytest.FixtureRequest, game_seed: int | None, game_settings: Mapping[str, Any], _in_game_time: None
) -> "Generator[Play]":
    """Runs an `async def` test in game time. `await play(Level())` starts a scene, and `await play()` the game."""
    from pytest_reactor.running import GameTest
    from pytest_reactor.screenshots import Screenshots
    from pytest_reactor.selection import chosen_game, chosen_settings

    item = request.node
    if not _plays(item):
        pytest.fail("`play` has to be an argument of an `async def` test, or of one of its fixtures", pytrace=False)
    if not request.config.pluginmanager.hasplugin("trio"):
        pytest.fail("`play` needs the plugin pytest-trio, which is missing or turned off", pytrace=False)
    settings = chosen_settings(item, game_settings, game_seed)
    test = item.stash[_TEST] = GameTest(chosen_game(item), settings, Screenshots(item))
    yield test.play
    del item.stash[_TEST]


@pytest.fixture
def replay(request: pytest.FixtureRequest) -> "Replay":
    """`replay("run.jsonl")` plays a recording that lies beside the test, and fails if the game no longer repeats it."""
    from pytest_reactor.replaying import Replay
    from pytest_reactor.screenshots import Screenshots
    from pytest_reactor.selection import chosen_game

    return Replay(chosen_game(request.node), request.path.parent, Screenshots(request.node))


def __getattr__(name: str) -> object:
    if name in ("Play", "Replay"):
        return getattr(import_module(f"pytest_reactor.{name.lower()}ing"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
