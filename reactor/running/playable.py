"""What the runtime needs of a game. `nodes.Game` provides it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from reactor.assets import AssetPath, Change
from reactor.display.canvas import GlCanvas
from reactor.input.events import Sighting
from reactor.input.pointer import Point
from reactor.translation.settings import LanguageSettings

if TYPE_CHECKING:
    from reactor.running.runtime import Runtime

OptionValue = bool | int | float | str

_TAKEN = {
    "help",
    "headless",
    "seconds",
    "fps",
    "seed",
    "screenshot",
    "wav",
    "record",
    "replay",
    "digest",
    "autopilot",
    "save-folder",
    "watch",
    "locale",
    "touch-screen",
}


@dataclass(frozen=True)
class Option:
    """A command-line option of a game's own. It has the type of its default, and is stored in recordings.

    A `secret` one is not. By default that is any text with "password" in its name.
    """

    name: str
    default: OptionValue
    help: str = ""
    secret: bool | None = None

    @property
    def is_secret(self) -> bool:
        return isinstance(self.default, str) and "password" in self.name if self.secret is None else self.secret

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", self.name):
            raise ValueError(f'an option is named like "level" or "hard-mode", with no dashes in front: {self.name!r}')
        if self.name in _TAKEN:
            raise ValueError(f"--{self.name} is one of the engine's own options: choose another name")
        if not isinstance(self.default, bool | int | float | str):
            raise TypeError(f"the default of --{self.name} must be a bool, int, float or str, not {self.default!r}")


@dataclass(frozen=True)
class Description:
    """What is known of a game before it runs. `make_adapter` gives each run its way into the game."""

    title: str
    size: tuple[int, int]
    folder: Path
    actions: Mapping[str, tuple[str, ...]]
    options: Sequence[Option]
    tick_rate: int
    has_autopilot: bool
    make_adapter: "Callable[[Runtime], GameAdapter]"
    fullscreen: bool = False
    integer_scaling: bool = False
    save_name: str | None = None
    languages: LanguageSettings = field(default_factory=LanguageSettings)
    icon: AssetPath | None = None
    gamepad_mappings: AssetPath | None = None


@runtime_checkable
class Playable(Protocol):
    description: Description


class GameAdapter(Protocol):
    """The engine's side of a game, for one run. It keeps these methods out of the class that users see."""

    def activate(self) -> None:
        """Point the game at this run, which is about to have a turn. Several runs of one game may be open."""

    def prepare(self) -> None:
        """Set up all that scenes need. The loop is running, and no script has started."""

    def start(self) -> None:
        """Start the game's main script. The game ends when that script calls `runtime.quit`."""

    def start_autopilot(self) -> None: ...

    def draw(self, canvas: GlCanvas, /) -> None:
        """Draw the present instant, and change nothing."""

    def release_graphics(self) -> None:
        """Forget all that is in GL, whose context has been lost. The next `draw` makes it again."""

    def look_at(self, point: Point, world: Point | None, /) -> tuple[Point, tuple[Sighting, ...]]:
        """Where a point of the picture is in the world in front, unless `world` gives that, and in each scene."""

    def state(self) -> bytes:
        """All of the game's state that is not just for looks, for the digest."""

    def swap(self, changes: Sequence[Change], exact: bool, /) -> bool:
        """Take in new versions of files, or return False if that needs a restart. If one is unfit, raise and keep all.

        With `exact`, nothing may be swapped that could change the course of the game.
        """

    def end(self) -> None:
        """Destroy what is left, and free what was made in GL."""
