"""The part of a game that is its door to the runtime."""

import functools
from collections.abc import Awaitable, Callable, Mapping
from random import Random
from typing import Any, Literal, Never, TypeVar, TypeVarTuple

import reactor
from nodes.checks import refuse_keywords
from reactor import Runtime, Script, Signal

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Facilities:
    _runtime: Runtime | None = None

    def quit(self) -> None:
        """End the game, once the scripts that are awake at this instant have had their turn."""
        self._running.quit()

    def request_close(self, *, at: float | None = None) -> None:
        """Act as if the player clicked the window's close button, now or `at` a game time."""
        self._running.window_input.request_close(at)

    def set_focus(self, focused: bool, *, at: float | None = None) -> None:
        """For bots: act as if the window lost the focus or got it back. The real window stays as it is."""
        self._running.window_input.set_focus(focused, at)

    def spawn(self, function: Callable[[*Args], Awaitable[object]], *args: *Args, **keywords: Never) -> Script:
        """Start a script that belongs to no scene, and is never paused. For keywords, use `functools.partial`."""
        refuse_keywords("spawn", function, keywords)
        return Script(self._running.owner, function, *args)

    async def compute(self, function: Callable[[*Args], T], *args: *Args, seconds: float, **keywords: Never) -> T:
        """Run `function(*args)` in a thread, and return its result after exactly `seconds` of game time.

        If it takes longer the game waits for it. It must not touch nodes, or anything else that the game changes.
        """
        refuse_keywords("compute", function, keywords)
        return await self._running.compute(functools.partial(function, *args), seconds)

    def add_system(self, system: reactor.System) -> None:
        """Add a source of timed events to the loop."""
        self._running.loop.add_system(system)

    def remove_system(self, system: reactor.System) -> None:
        self._running.loop.remove_system(system)

    def screenshot(self, scale: float | Literal["full"] = 1) -> reactor.Picture:
        """Draw the present instant, as height by width by RGBA bytes.

        It is `scale` times the game's size. "full" is as many pixels as the window shows it with.
        """
        return self._running.screenshot(scale)

    def digest(self) -> str:
        """A hash of the present state: the time, the nodes, the bodies and the random generator."""
        return self._running.digest()

    @property
    def title(self) -> str:
        """The window's."""
        return self._running.title

    @title.setter
    def title(self, title: str) -> None:
        self._running.title = str(title)

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills its screen. A headless run only remembers it."""
        return self._running.fullscreen

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        self._running.fullscreen = bool(fullscreen)

    @property
    def close_requested(self) -> Signal[None]:
        """The player wants to close the window. While anything listens the game stays open, until it calls `quit`.

        It wakes even a paused script, and skips one that is still answering the last request.
        """
        return self._running.window_input.close_requested

    @property
    def focused(self) -> bool:
        """Whether the window has the keyboard's focus. It is true at the start."""
        return self._running.window_input.focused

    @property
    def focus_lost(self) -> Signal[None]:
        """The player has turned to another window."""
        return self._running.window_input.focus_lost

    @property
    def focus_gained(self) -> Signal[None]:
        """The player has come back to the window."""
        return self._running.window_input.focus_gained

    @property
    def time(self) -> float:
        """Game time, in seconds. No pause stops it."""
        return self._running.loop.now

    @property
    def speed(self) -> float:
        """Game seconds to a second of the wall clock."""
        return self._running.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._running.speed = speed

    @property
    def tick(self) -> Signal[float]:
        """The fixed tick. Its value is the seconds from one to the next."""
        return self._running.loop.ticks.signal

    @property
    def ticks(self) -> int:
        """How many ticks there have been."""
        return self._running.loop.ticks.count

    @property
    def frame(self) -> Signal[float]:
        """Before each frame is drawn, with the game seconds since the last. It is for looks only."""
        return self._running.frame

    @property
    def late_frame(self) -> Signal[float]:
        """After the scripts that `frame` woke."""
        return self._running.late_frame

    @property
    def input(self) -> reactor.Input:
        return self._running.input

    @property
    def saves(self) -> reactor.Saves:
        return self._running.saves

    @property
    def assets(self) -> reactor.Assets:
        return self._running.assets

    @property
    def seed(self) -> int:
        return self._running.seed

    @property
    def random(self) -> Random:
        """The seeded generator for all that matters to the game."""
        return self._running.random

    @property
    def cosmetic_random(self) -> Random:
        """A second generator, for looks, which stays out of the digest."""
        return self._running.cosmetic_random

    @property
    def options(self) -> Mapping[str, Any]:
        """The values of its own command-line options."""
        return self._running.options

    @property
    def _running(self) -> Runtime:
        if self._runtime is None:
            raise RuntimeError("the game is not running: do this in a script, or in main(game)")
        return self._runtime
