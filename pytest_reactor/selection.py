"""Which game a test plays, and with what settings."""

import contextlib
from collections.abc import Mapping
from typing import Any, NoReturn

import pytest

from nodes import Game, Scene
from reactor import ReactorError, Settings, did_you_mean
from reactor.cli.target import load_game

DEFAULTS = {"seed": 1, "seconds": 60}
KEYWORDS = ("seed", "seconds", "fps", "options", "save_folder", "wav", "record", "touch_screen")

_LOADED = pytest.StashKey[dict[str, object]]()


class BlankGame(Game):
    """The game in which scenes are played when no game is named."""


def require_named(game: Game) -> None:
    if isinstance(game, BlankGame):
        raise ReactorError("no game is named: mark the test with @pytest.mark.game(game), or set `reactor_game`")


def chosen_game(item: pytest.Item) -> Game:
    """The game of the nearest marker that names one, or else of the configuration, or else a blank game."""
    named = (marker.args[0] for marker in item.iter_markers("game") if marker.args)
    game = next(named, item.config.getini("reactor_game"))
    if game == "":
        return BlankGame(Scene, folder=item.path.parent)
    if isinstance(game, str):
        loaded = item.config.stash.setdefault(_LOADED, {})
        if game not in loaded:
            try:
                with contextlib.chdir(item.config.rootpath):
                    loaded[game] = load_game(game)
            except ReactorError as error:
                _refuse(str(error))
        game = loaded[game]
    if not isinstance(game, Game):
        _refuse(f"@pytest.mark.game takes a Game or the name of its module, not {game!r}")
    return game


def chosen_settings(item: pytest.Item, overrides: Mapping[str, Any], seed: int | None) -> Settings:
    """The settings of all markers, of which the nearest wins, overridden by those of the fixtures."""
    values: dict[str, Any] = dict(DEFAULTS)
    for marker in reversed(list(item.iter_markers("game"))):
        values |= marker.kwargs
    values |= overrides
    if seed is not None:
        values["seed"] = seed
    for name in values:
        if name not in KEYWORDS:
            hint = did_you_mean(name, KEYWORDS)
            _refuse(f'a test\'s game has no setting "{name}"{hint}. It has {", ".join(KEYWORDS)}.')
    if values["seconds"] is None:
        _refuse("a test's game needs a limit: give `seconds` a number")
    try:
        return Settings(headless=True, **values)
    except ReactorError as error:
        _refuse(str(error))


def _refuse(message: str) -> NoReturn:
    raise pytest.fail.Exception(message, pytrace=False) from None
