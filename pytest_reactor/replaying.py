"""The `replay` fixture."""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from nodes import Game
from pytest_reactor.failures import shortened
from pytest_reactor.screenshots import TOLERANCE, Screenshots
from pytest_reactor.selection import require_named
from reactor import Result


class Replay:
    """Plays recordings as regression tests. It runs a game of its own, so the test is a plain `def`."""

    def __init__(self, game: Game, folder: Path, screenshots: Screenshots) -> None:
        self._game = game
        self._folder = folder
        self._screenshots = screenshots

    def __call__(
        self,
        recording: str | os.PathLike[str],
        *,
        looks_like: str | None = None,
        tolerance: int = TOLERANCE,
        stray: int = 0,
    ) -> Result:
        """Fail unless the game repeats `recording`, and its last frame is like the screenshot `looks_like`."""
        __tracebackhide__ = True
        require_named(self._game)
        with tempfile.TemporaryDirectory() as scratch:
            picture = None if looks_like is None else Path(scratch, "last.png")
            try:
                result = self._game.simulate(replay=self._folder / recording, screenshot=picture)
                if looks_like is not None and picture is not None:
                    with Image.open(picture) as last:
                        self._screenshots.check(looks_like, np.array(last), tolerance, stray)
                return result
            except Exception as error:
                failure = shortened(error)
        raise failure
