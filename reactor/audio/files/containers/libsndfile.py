"""Opening a file, or a view of one, with libsndfile."""

import functools
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from reactor.audio.files.containers.ogg_pages import DelayedReader
from reactor.audio.files.containers.view import FileView, FileViewReader


@contextmanager
def opened(path: Path, view: FileView | None) -> Iterator[Any]:
    """Yields a `soundfile.SoundFile`, whose errors are raised as `ValueError`."""
    import soundfile  # a silent game starts sooner without it

    if view is None and path.suffix.lower() == ".raw":  # by which name soundfile would expect no header
        view = FileView(b"", ((0, path.stat().st_size),))
    with ExitStack() as stack:
        origin: Path | io.BufferedReader = path
        if view is not None:
            reader = (DelayedReader if view.delayed else FileViewReader)(stack.enter_context(path.open("rb")), view)
            origin = io.BufferedReader(reader, 65_536)  # an MP3 is read a few bytes at a time
        try:
            file = stack.enter_context(_reader()(origin))
        except soundfile.LibsndfileError as error:
            if "unimplemented" in error.error_string:
                raise ValueError("its samples are in an encoding that cannot be played") from None
            raise ValueError(f"it is damaged, or not a sound file ({error.error_string.rstrip('.')})") from None
        try:
            yield file
        except soundfile.LibsndfileError:
            raise incomplete(file) from None


def incomplete(file: Any) -> ValueError:
    """The error for a file that lacks samples which its header promises."""
    if file.format == "FLAC":  # whose header `ffmpeg -c copy` leaves as it was
        return ValueError("it is damaged, cut short, or was trimmed without being encoded again")
    return ValueError("it is damaged, or cut short")


@functools.cache
def _reader() -> Any:
    import soundfile

    class Sequential(soundfile.SoundFile):  # type: ignore[misc]
        @property
        def can_seek(self) -> bool:
            return bool(super().seekable())

        def seekable(self) -> bool:
            """If this were true, `read` would seek after each block, which garbles VBR MP3 and the end of Opus."""
            return False

    return Sequential
