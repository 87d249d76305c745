"""The recording format: a header, then one JSON object to a line. docs/replays.md describes it."""

import itertools
import logging
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from reactor.display.sizes import PLAIN_DESKTOP, Size
from reactor.errors import RecordingError, did_you_mean
from reactor.input.controls import control_name
from reactor.input.events import ButtonEvent, ExternalEvent, Timed
from reactor.running.playable import OptionValue
from reactor.version import __version__

log = logging.getLogger("reactor")

FORMAT = "reactor-recording"
VERSION = 4
CHECK_EVERY = 1.0
"""Game seconds from one digest to the next."""
LARGEST_FILE = 256 * 2**20
_RELEASES = {1: "0.1.0", 2: "0.2.0"}
"""The one release that wrote each of the formats whose header names none."""

Side = Annotated[int, Meta(ge=1, le=2**16)]


class Preamble(Struct):
    """The part of the header that every version keeps."""

    format: str
    version: int


class Header(Preamble):
    game: str
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    options: dict[str, OptionValue | None]
    """The game's own options. Infinity is stored as null, since JSON lacks it."""
    layout: dict[str, str] = {}
    """The labels of the keys that differed from a US keyboard's at the start."""
    engine: Annotated[str, Meta(pattern=r"^[0-9A-Za-z.+!-]{1,40}\Z")] | None = None
    """The version of Reactor that took the digests."""
    desktop: tuple[Side, Side] | UnsetType = UNSET
    """The room for a window, in pixels, unless it was that of a headless run."""
    locale: Annotated[str, Meta(pattern=r"^[0-9A-Za-z_]{2,20}\Z")] | UnsetType = UNSET
    """The system's language, if the game was told of one."""
    touch_screen: bool | UnsetType = UNSET
    """Whether the player started out playing by touch."""


class Check(Timed, frozen=True, tag="check"):
    """The game's digest at `time`, before any input at that time."""

    digest: str


class End(Timed, frozen=True, tag="end"):
    """The run ended at `time`. It has no digest if the game crashed."""

    digest: str | None


class Loaded(Timed, frozen=True, tag="save"):
    """What the game found when it opened a save: its text if there was one, and what was wrong if anything was."""

    name: str
    text: str | None
    problem: str | None


Entry = ExternalEvent | Loaded | Check | End


@dataclass(frozen=True)
class Recording:
    header: Header
    inputs: list[ExternalEvent]
    saves: dict[str, Loaded]
    checks: dict[float, str]
    end: End

    @property
    def engine(self) -> str:
        return self.header.engine or _RELEASES.get(self.header.version, "(version unknown)")

    @property
    def desktop(self) -> Size:
        return PLAIN_DESKTOP if self.header.desktop is UNSET else self.header.desktop

    @property
    def options(self) -> dict[str, OptionValue]:
        return {name: math.inf if value is None else value for name, value in self.header.options.items()}


class Recorder:
    """Hands each line to the operating system before the game acts on it, so no crash of the game can lose it."""

    def __init__(
        self,
        path: Path,
        game: str,
        seed: int,
        options: dict[str, OptionValue],
        layout: dict[str, str],
        desktop: Size,
        locale: str | None,
        touch_screen: bool,
    ) -> None:
        for name, value in options.items():
            if isinstance(value, float) and not value > -math.inf:
                raise RecordingError(f"a recording cannot hold {value} for --{name}: give it a number")
        if path.is_file():
            with path.open("rb") as old:
                if (start := old.read(200).strip()) and FORMAT.encode() not in start:
                    raise RecordingError(f'"{path}" exists and is not a recording: choose another name for --record')
        self._path = path
        try:
            self._file = path.open("wb", buffering=0)
        except OSError as error:
            raise self._failure(error) from None
        self._ended = False
        room = UNSET if desktop == PLAIN_DESKTOP else desktop
        header = Header(FORMAT, VERSION, game, seed, {**options}, layout, __version__, room, locale or UNSET)
        try:
            self.write(replace(header, touch_screen=touch_screen or UNSET))
        except RecordingError:
            self.close()
            raise

    def write(self, entry: Header | Entry) -> None:
        if self._ended:  # a script's clean-up may yet open a save
            return
        self._ended = isinstance(entry, End)
        line = msgspec.json.encode(entry) + b"\n"
        try:
            while line:  # a disk that is filling up takes a part, and refuses only the next write
                line = line[self._file.write(line) :]
        except OSError as error:
            raise self._failure(error) from None

    def close(self) -> None:
        self._file.close()

    def _failure(self, error: OSError) -> RecordingError:
        return RecordingError(f'cannot write the recording "{self._path}": {error.strerror}')


def read_recording(path: Path) -> Recording:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise RecordingError(f'the recording "{path}" is over the limit of {LARGEST_FILE // 2**20} MiB')
        with path.open(encoding="utf-8-sig") as file:
            lines = file.read(LARGEST_FILE).split("\n")
    except FileNotFoundError:
        hint = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
        raise RecordingError(f'no recording "{path}"{hint}. Make one with --record.') from None
    except OSError as error:
        raise RecordingError(f'cannot read the recording "{path}": {error.strerror}') from None
    except UnicodeDecodeError:
        raise RecordingError(f'"{path}" is damaged or is not a recording: it is not UTF-8 text') from None
    return _Reader(path, lines).read()


class _Reader:
    def __init__(self, path: Path, lines: list[str]) -> None:
        self._path = path
        self._torn_line = len(lines)  # the last line, which has no line break after it
        self._lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())

    def read(self) -> Recording:
        header = self._header()
        entries = self._entries()
        inputs = [entry for entry in entries if isinstance(entry, ExternalEvent)]
        saves = {entry.name: entry for entry in entries if isinstance(entry, Loaded)}
        checks = {entry.time: entry.digest for entry in entries if isinstance(entry, Check)}
        end = entries[-1] if entries else None
        if not isinstance(end, End):
            # The game died before its next check, so playing up to that check reaches the moment at which it did.
            end = End(max(checks, default=0.0) + CHECK_EVERY, None)
            log.warning('the recording "%s" was cut short: playing the %g s that it covers', self._path, end.time)
        return Recording(header, inputs, saves, checks, end)

    def _header(self) -> Header:
        number, line = next(self._lines, (1, ""))
        try:
            preamble = msgspec.json.decode(line, type=Preamble)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._no_header(f"line {number} is not a header ({error})" if line else "it is empty") from None
        if preamble.format != FORMAT:
            raise self._no_header(f'its "format" is not "{FORMAT}"')
        if not 1 <= preamble.version <= VERSION:
            raise RecordingError(
                f'the recording "{self._path}" has format version {preamble.version}, and this release reads '
                f"versions 1 to {VERSION}. Upgrade Reactor to play it."
            )
        try:
            return msgspec.json.decode(line, type=Header)
        except msgspec.DecodeError as error:
            raise self._damaged(number, str(error)) from None

    def _entries(self) -> list[Entry]:
        decoder = msgspec.json.Decoder(Entry)
        entries: list[Entry] = []
        check_times = (CHECK_EVERY * count for count in itertools.count(1))
        next_check = next(check_times)
        for number, line in self._lines:
            try:
                entry: Entry = decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                if number == self._torn_line:
                    break
                raise self._damaged(number, str(error)) from None
            if entries and isinstance(entries[-1], End):
                raise self._damaged(number, "it comes after the end")
            if entry.time < (entries[-1].time if entries else 0):
                raise self._damaged(number, "its time goes backwards")
            if entry.time > next_check or (isinstance(entry, Check) and entry.time != next_check):
                raise self._damaged(number, f"the check at {next_check:g} s should come before it")
            if isinstance(entry, ButtonEvent):
                try:
                    entry = replace(entry, control=control_name(entry.control))
                except ValueError as error:
                    raise self._damaged(number, str(error)) from None
            if isinstance(entry, Check):
                next_check = next(check_times)
            entries.append(entry)
        return entries

    def _no_header(self, reason: str) -> RecordingError:
        return RecordingError(f'"{self._path}" is damaged or is not a recording: {reason}. Make one with --record.')

    def _damaged(self, number: int, reason: str) -> RecordingError:
        return RecordingError(
            f'the recording "{self._path}" is damaged at line {number}: {reason}. '
            "Record it again, or cut the file off before that line to play what comes first."
        )
