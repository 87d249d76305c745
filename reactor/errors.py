"""The engine's exceptions."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ReactorError(Exception):
    """A problem whose message says what to do. The command line prints it without a traceback."""


class AssetError(ReactorError):
    """An image, sound or font is missing or cannot be read."""


class DisplayError(ReactorError):
    """There is no display, or no OpenGL 3.3."""


class RecordingError(ReactorError):
    """A recording cannot be read, or its replay did not repeat it."""


class SaveError(ReactorError):
    """A game's data cannot be saved as it is."""


class TranslationError(AssetError):
    """A `.po` file or a table of translations has a mistake, which the message names with its line."""


class WriteError(ReactorError):
    """A file that a run was asked for cannot be written, as on a full disk."""

    def __init__(self, kind: str, path: str | os.PathLike[str], cause: str) -> None:
        super().__init__(kind, path, cause)
        self.kind, self.path, self.cause = kind, path, cause

    def __str__(self) -> str:
        return f'cannot write the {self.kind} "{os.fspath(self.path)}": {self.cause}'


class Unsettled(ReactorError):
    """Scripts kept running without ever letting game time move on."""


class Gone(Exception):
    """The owner of an awaited signal, tween or sound was destroyed, so it will never come."""


class Overflow(Exception):
    """A script fell too far behind a signal that it iterates over."""


@contextmanager
def writing(kind: str, path: str | os.PathLike[str]) -> Iterator[None]:
    """Raise an `OSError` as a `WriteError` that names the file and the cause."""
    try:
        yield
    except OSError as error:
        raise WriteError(kind, path, error.strerror or str(error)) from None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return ` (did you mean "x"?)` for the nearest of `known`, or an empty string if none is near."""
    folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    wanted = name.casefold()
    nearest = difflib.get_close_matches(wanted, folded, n=1)
    # "linear_velocity" means "velocity", although "angular_velocity" has more of its letters.
    if (tail := wanted.split("_", 1)[-1]) in folded and not difflib.get_close_matches(wanted, nearest, cutoff=0.85):
        nearest = [tail]
    return f' (did you mean "{folded[nearest[0]]}"?)' if nearest else ""
