"""Running a game from its first frame to its last."""

from collections.abc import Callable
from contextlib import ExitStack

from reactor.running.application import Application
from reactor.running.playable import Playable
from reactor.running.run import Run
from reactor.running.runtime import Runtime
from reactor.running.settings import Result, Settings


def run(game: Playable, settings: Settings, begin: Callable[[Runtime], None] | None = None) -> Result:
    """Run `game` until it ends. An exception in it is raised here, with a note of the node and the game time.

    `begin` starts the first scripts in place of the game, as a test does.
    """
    with ExitStack() as closing:
        application = Application(game, settings, closing)
        run = Run(game, application)
        while (result := run.play(begin)) is None:
            run = Run(game, application, run.runtime.restart_at)
        return result
