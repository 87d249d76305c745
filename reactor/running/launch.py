"""The two ways to run a game: to its end, or a frame at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from reactor.platforms.protocols import OpenPlatform
from reactor.running.application import Application
from reactor.running.playable import Playable
from reactor.running.run import Begin, Run
from reactor.running.settings import Result, Settings


def run(game: Playable, settings: Settings, begin: Begin | None = None) -> Result:
    """Run `game` until it ends. An exception in it is raised here, with a note of the node and the game time.

    `begin` starts the first scripts in place of the game, as a test does.
    """
    with ExitStack() as closing:
        application = Application(game, settings, closing)
        latest = Run(game, application, begin=begin)
        while (result := latest.play()) is None:
            latest = Run(game, application, latest.runtime.restart_at, begin)
        return result


@contextmanager
def open_run(
    game: Playable, settings: Settings, begin: Begin | None = None, *, platform: OpenPlatform | None = None
) -> Iterator[Run]:
    """Start `game`, and give its run at game time 0, for the caller to `step`. Several may be open at once.

    `platform` is by default the desktop, or the headless one if the settings say so.
    """
    with ExitStack() as closing:
        opened = Run(game, Application(game, settings, closing, platform), begin=begin)
        closing.callback(opened.close)
        opened.step()
        yield opened
