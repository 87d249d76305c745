"""What stays the same when a game starts again."""

import os
import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from reactor.assets import Assets
from reactor.cli.never_run import note_game_used
from reactor.errors import ReactorError, did_you_mean
from reactor.platforms.desktop import open_desktop
from reactor.platforms.headless import open_headless
from reactor.platforms.protocols import OpenPlatform, Platform
from reactor.running.devices import Devices
from reactor.running.garbage import COLLECTOR
from reactor.running.input_history import InputHistory
from reactor.running.playable import Description, OptionValue, Playable
from reactor.running.recording import Recording, read_recording
from reactor.running.settings import Settings
from reactor.translation.tags import checked_language

if TYPE_CHECKING:
    from reactor.running.runtime import Runtime

_threads_of_games: dict[tuple[int, int], list[int]] = {}


class Application:
    """The platform, the seed, the options and the input so far, which all runs share. `closing` closes it."""

    def __init__(
        self,
        game: Playable,
        settings: Settings,
        closing: ExitStack,
        open_platform: OpenPlatform | None = None,
        *,
        collects_garbage: bool = True,
    ) -> None:
        """Without `collects_garbage`, Python's collector is left as the program has it."""
        if trio.lowlevel.in_trio_run():
            raise ReactorError("a game runs trio itself: start it from a plain function, and not from another game")
        note_game_used()
        _keep_to_this_thread(game, closing)
        description = game.description
        if settings.autopilot and not description.has_autopilot:
            raise ReactorError(f'"{description.title}" has no autopilot: give it one with Game(autopilot=...)')
        self.settings = settings
        self.replay = None if settings.replay is None else read_recording(Path(settings.replay))
        self.seed = _seed(settings, self.replay)
        self.chosen_options = _chosen_options(description, settings, self.replay)
        self.layout = None if self.replay is None else self.replay.header.layout
        """The keyboard's layout at the start of the first run, once that is known."""
        self.history = InputHistory()
        self.keeps_bookmarks = False
        self.bookmark: Callable[[Runtime], None] | None = None
        """With `keeps_bookmarks`, the game sets this to what would start a later run at the present scene."""
        self.assets: Assets | None = None
        """What the next run begins with, if not with nothing loaded."""
        self.signal: int | None = None
        """The number of a signal, such as Ctrl-C's, that has asked for the end."""
        open_platform = open_platform or (open_headless if settings.headless else open_desktop)
        self.platform = open_platform(description, closing)
        self.desktop_size = self.platform.window.desktop_size() if self.replay is None else self.replay.desktop
        """As it was at the start, and in a replay as it was recorded, since a game's menus may depend on it."""
        self.locale = _locale(description, settings, self.replay, self.platform)
        """The system's language, or None where the game has no use for it."""
        self.touch_screen = _touch_screen(settings, self.replay, self.platform)
        """Whether the player starts out playing by touch."""
        self.devices = Devices(self.platform, description, settings, closing)
        if collects_garbage:
            closing.enter_context(COLLECTOR)

    def start_over(self, seed: int | None, assets: Assets | None = None) -> None:
        """Prepare for a run that owes nothing to the last, but for the devices and any `assets` that it has loaded."""
        self.settings = replace(self.settings, seed=seed)
        self.seed = _seed(self.settings, self.replay)
        self.history = InputHistory()
        self.assets = None if assets is None else assets.for_next_run()
        for output in self.devices.outputs:
            output.connect()
        for device in self.devices.inputs:
            device.resume([])

    def options(self, description: Description) -> dict[str, OptionValue]:
        return {option.name: option.default for option in description.options} | self.chosen_options


def _keep_to_this_thread(game: Playable, closing: ExitStack) -> None:
    """A game points at the run whose turn it is, and threads take no turns. A forked process has a game of its own."""
    key, claim = (os.getpid(), id(game)), [threading.get_ident()]
    holder = _threads_of_games.setdefault(key, claim)
    if holder is claim:
        closing.callback(_threads_of_games.pop, key)
    elif holder != claim:
        title = game.description.title
        raise ReactorError(f'"{title}" is running in another thread: make a Game for each thread, or use processes')


def _seed(settings: Settings, replay: Recording | None) -> int:
    if replay is None:
        return secrets.randbits(32) if settings.seed is None else settings.seed
    if settings.seed not in (None, replay.header.seed):
        raise ReactorError(f"the recording has its own seed, {replay.header.seed}: leave out --seed")
    return replay.header.seed


def _locale(description: Description, settings: Settings, replay: Recording | None, platform: Platform) -> str | None:
    given = None if settings.locale is None else checked_language(settings.locale, "--locale")
    if replay is None:
        return given or (platform.system_language() if description.languages.translations else None)
    if given not in (None, recorded := replay.header.locale or None):
        raise ReactorError("a replay has the system language of its recording: leave out --locale")
    return recorded


def _touch_screen(settings: Settings, replay: Recording | None, platform: Platform) -> bool:
    if replay is None:
        return settings.touch_screen or platform.touch_screen
    if settings.touch_screen and not replay.header.touch_screen:
        raise ReactorError("the recording did not start on a touch screen: leave out --touch-screen")
    return bool(replay.header.touch_screen)


def _chosen_options(description: Description, settings: Settings, replay: Recording | None) -> dict[str, OptionValue]:
    names = [option.name for option in description.options]
    recorded = {} if replay is None else replay.options
    for name, value in settings.options.items():
        if name not in names:
            raise ReactorError(f'"{description.title}" has no option "{name}"{did_you_mean(name, names)}')
        if name in recorded and recorded[name] != value:
            raise ReactorError(f"the recording has its own --{name}, {recorded[name]!r}: leave that option out")
    return dict(settings.options) | recorded
