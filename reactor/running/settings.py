"""How to run a game, and what came of it."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path

from reactor.errors import ReactorError
from reactor.running.playable import OptionValue
from reactor.translation.tags import PSEUDO, tag_in

FilePath = str | os.PathLike[str]

MOST_FPS = 10_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The command line's options, under the same names."""

    headless: bool = False
    seconds: float | None = None
    fps: float | None = None
    seed: int | None = None
    screenshot: FilePath | None = None
    wav: FilePath | None = None
    record: FilePath | None = None
    replay: FilePath | None = None
    save_folder: FilePath | None = None
    locale: str | None = None
    touch_screen: bool = False
    autopilot: bool = False
    options: Mapping[str, OptionValue] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 <= self.seconds < math.inf:
            raise ReactorError(f"--seconds must be 0 or more, and finite, not {self.seconds}")
        if self.fps is not None and not 1 <= self.fps <= MOST_FPS:
            raise ReactorError(f"--fps must be from 1 to {MOST_FPS:,}, not {self.fps}")
        if isinstance(self.seed, Integral):  # such as one of numpy's
            object.__setattr__(self, "seed", int(self.seed))
        if self.seed is not None and not (isinstance(self.seed, int) and -(2**63) <= self.seed < 2**63):
            raise ReactorError(f"--seed must be a whole number that fits in 64 bits, not {self.seed!r}")
        if self.replay is not None and self.autopilot:
            raise ReactorError("a replay takes all of its input from the recording: leave out --autopilot")
        if self.locale not in (None, PSEUDO) and tag_in(str(self.locale)) is None:
            raise ReactorError(f'--locale takes a tag such as ja or pt_BR, or {PSEUDO}, and not "{self.locale}"')
        self._check_files()

    def _check_files(self) -> None:
        """Refuse now what would otherwise fail, or overwrite something, after the game has been played."""
        if self.save_folder is not None and Path(self.save_folder).is_file():
            raise ReactorError(f'--save-folder needs the name of a folder, and "{self.save_folder}" is a file')
        used: dict[Path, str] = {}
        for option in ("replay", "record", "wav", "screenshot"):
            if (name := getattr(self, option)) is None:
                continue
            path = Path(name).resolve()
            if used.setdefault(path, option) != option:
                raise ReactorError(f'--{used[path]} and --{option} both name "{name}": give each a file of its own')
            if option == "replay":
                continue
            if path.is_dir():
                raise ReactorError(f'--{option} needs the name of a file, and "{name}" is a folder')
            if not path.parent.is_dir():
                raise ReactorError(f'cannot write "{name}" for --{option}: make the folder "{path.parent}" first')
            if not os.access(path if path.exists() else path.parent, os.W_OK):
                raise ReactorError(f'no permission to write "{name}" for --{option}: choose another place')
            suffix = {"screenshot": ".png", "wav": ".wav"}.get(option)
            if suffix and Path(name).suffix.lower() != suffix:
                raise ReactorError(f'--{option} writes a {suffix} file: end "{name}" with {suffix}')


@dataclass(frozen=True)
class Result:
    """How a run ended."""

    time: float
    """Game time, in seconds."""
    seed: int
    digest: str
    value: object
    """What `main` returned, or what the only scene passed to `finish`."""
    drift: str | None
    """If a replay did not repeat its recording, a message that says when it first differed."""
    signal: int | None
    """The number of the signal, such as Ctrl-C's, that ended the run."""
