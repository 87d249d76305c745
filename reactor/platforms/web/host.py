"""A packed game, as the page drives it: one `frame` for each of the browser's animation frames."""

import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from reactor.cli.report import describe, leaves
from reactor.cli.target import ENGINE_FOLDER, GAME_FILES, load_packed
from reactor.platforms.web.address import RECORDING, settings_in
from reactor.platforms.web.platform import open_web
from reactor.running.application import Application
from reactor.running.recording import End
from reactor.running.run import Run


class Host:
    """No method raises the game's exceptions. They go to `page.fail`, and the game's end to `page.end`."""

    run: Run

    def __init__(self, page: Any) -> None:
        self._page = page
        self._closing = ExitStack()
        self.is_open = True
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("reactor: %(message)s"))
        logging.getLogger("reactor").addHandler(handler)

    def open(self, root: str, entry: str, asset_folder: str, query: str) -> None:
        """Start the game, and draw it at game time 0. The paths are those of `load_packed`."""

        def start() -> None:
            os.chdir(ENGINE_FOLDER / GAME_FILES / root)  # from where the game was run at home
            self._game = load_packed(root, entry, asset_folder)
            options = dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))
            self.settings, self._prints_digest = settings_in(options, self._game.description)
            self._application = Application(self._game, self.settings, self._closing, partial(open_web, self._page))
            self.run = Run(self._game, self._application)
            self._step(None)

        self._attempt(start)
        self.refresh()

    def frame(self, to: float | None = None) -> None:
        """Play and draw a frame, which ends at the present by the wall clock, or at game time `to`."""
        self._attempt(lambda: self._step(to))

    def refresh(self) -> None:
        """Give the game its input and draw it, with no time passing."""
        self._attempt(lambda: self._step(self.run.runtime.loop.now))

    def restore_graphics(self) -> None:
        """The browser has given back a GL context that it had taken away, with nothing in it."""

        def forget() -> None:
            self.run.call(self.run.runtime.adapter.release_graphics)
            self.run.devices.release_picture_canvas()

        self._attempt(forget)
        self.refresh()

    def close(self) -> None:
        """The page is going. The game hears a request to close, which it cannot refuse, and its scripts clean up."""

        def end() -> None:
            self.run.devices.window.closing = True
            self._step(self.run.runtime.loop.now)
            self.run.close()

        self._attempt(end)

    def recording(self) -> str:
        """The recording so far, with an end at the present if the run has yet to write its own."""
        text = Path(RECORDING).read_text("utf-8")
        if not self.is_open:
            return text
        runtime = self.run.runtime
        return f"{text}{msgspec.json.encode(End(runtime.loop.now, self.run.call(runtime.digest))).decode()}\n"

    def _step(self, to: float | None) -> None:
        while not self.run.step(to):
            if self.run.result is not None:
                if self._prints_digest:
                    print(self.run.result.digest)
                raise SystemExit
            self.run, to = Run(self._game, self._application, self.run.runtime.restart_at), None

    def _attempt(self, action: Callable[[], None]) -> None:
        if not self.is_open:
            return
        try:
            action()
        except BaseException as error:
            self.is_open = False
            cause = next(leaves(error), error)
            if not isinstance(cause, SystemExit):
                self._page.fail(describe(error))
            elif cause.code:
                self._page.fail(cause.code if isinstance(cause.code, str) else f"It ended with status {cause.code}.")
            else:
                self._page.end()
            self._closing.close()
        finally:
            sys.stdout.flush()
