"""Listing the saves that are stored, with their dates, and removing a save's files."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from reactor.errors import RecordingError
from reactor.saves import files, names

EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
"""The date at game time 0 in a run that stores nothing, which has to repeat whatever the wall clock says."""


@dataclass(frozen=True)
class SaveInfo:
    """One of the saves that `game.saves.list` gives."""

    name: str
    written: datetime
    """When it was last written, with the offset of the player's time zone."""


def stored_in(folder: Path) -> dict[str, datetime]:
    """The date of each save, which is that of the latest of its files. Raises `OSError` if the disk refuses."""
    dates: dict[str, datetime] = {}
    for file in files.names_in(folder):
        if (name := names.save_of(file)) is not None and (stamp := files.stamp(folder / file)) is not None:
            date = _local_date(stamp.modified / 1e9)
            dates[name] = max(date, dates.get(name, date))
    return dates


def _local_date(timestamp: float) -> datetime:
    try:
        return datetime.fromtimestamp(timestamp, UTC).astimezone()
    except (OSError, OverflowError, ValueError):  # an archive can leave a file with a time that is no date
        return EPOCH


def remove(folder: Path, name: str) -> None:
    """The file in use goes after those that would take its place, so a kill never brings older progress back."""
    for path in reversed(names.files_of(folder, name)):
        files.remove(path)


def encoded(listing: Iterable[SaveInfo]) -> str:
    return msgspec.json.encode(listing).decode()


def decoded(text: str | None) -> list[SaveInfo]:
    try:
        return msgspec.json.decode(text or "[]", type=list[SaveInfo])
    except msgspec.DecodeError as error:
        raise RecordingError(f"a list of saves in the recording is damaged ({error})") from None
