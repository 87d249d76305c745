"""Reading sound files through libsndfile, around its traps."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from reactor.audio.files.containers.detection import streams
from reactor.audio.files.containers.libsndfile import incomplete, opened
from reactor.audio.files.containers.view import CUT_SHORT, FileView
from reactor.audio.files.containers.wav import PLACEHOLDERS_FROM
from reactor.audio.format import Samples

STREAMED_FROM = 10.0
"""A file of more seconds than this is streamed."""
LONGEST_SECONDS = 24 * 3_600
LOWEST_RATE, HIGHEST_RATE = 100, 1_000_000
MOST_STREAMS = 1_000
CHUNK = 4_096
_RUN_UP = 16_384  # after a seek, a lossy decoder needs some frames to settle
_SLACK = 2_304  # two MP3 frames, by which encoders' counts differ


class FilePart(NamedTuple):
    """A part of a file that is decoded in one go. Files that were joined end to end have several."""

    view: FileView | None
    frames: int
    """The length as the decoder counts it, which includes `skip`."""

    @property
    def skip(self) -> int:
        return 0 if self.view is None else self.view.skip


class AudioFile(NamedTuple):
    """One version of a file that has been checked. It is small, and is all that a mixer needs to play the file."""

    path: Path
    modified: int
    rate: int
    channels: int
    frames: int
    streams: tuple[FilePart, ...]

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    @property
    def streamed(self) -> bool:
        return self.seconds > STREAMED_FROM


def examine(path: Path) -> AudioFile:
    """Check all of a short file, and both ends of a long one. A bad file raises `ValueError`."""
    source = _describe(path)
    check_limits(source)
    if source.streamed:
        next(decode(source, 0))
    for _ in decode(source, max(0, source.frames - CHUNK) if source.streamed else 0):
        pass
    return source


def check_limits(source: AudioFile) -> None:
    if source.channels > 2:
        raise ValueError(f"it has {source.channels} channels, and only mono and stereo can be played")
    if not LOWEST_RATE <= source.rate <= HIGHEST_RATE:
        raise ValueError(f"its rate of {source.rate:,} Hz is not from {LOWEST_RATE} to {HIGHEST_RATE:,}")
    if source.seconds > LONGEST_SECONDS:
        raise ValueError("it is cut short, or is longer than the limit of 24 hours")
    if not source.frames:
        raise ValueError("it holds no sound")


def decode(source: AudioFile, first: int) -> Iterator[Samples]:
    """Exactly the frames from `first` to the end, in chunks of frames by channels."""
    for stream in source.streams:
        first += stream.skip
        if first < stream.frames:
            with opened(source.path, stream.view) as file:
                if (file.samplerate, file.channels, file.frames) != (source.rate, source.channels, stream.frames):
                    raise ValueError("it has changed since it was loaded")
                _go_to(file, first, stream.view)
                yield from _chunks(file, stream.frames - first)
        first = max(0, first - stream.frames)


def _describe(path: Path) -> AudioFile:
    views = list(itertools.islice(streams(path), MOST_STREAMS + 1))
    if len(views) > MOST_STREAMS:
        raise ValueError(f"it is joined from more than the limit of {MOST_STREAMS:,} files")
    if not views:
        raise ValueError("it holds no sound")
    found, forms = [], set()
    for view in views:
        with opened(path, view) as file:
            if _is_cut(file.extra_info):
                raise ValueError(CUT_SHORT)
            found.append(FilePart(view, file.frames))
            forms.add((file.samplerate, file.channels))
    if len(forms) > 1:
        raise ValueError("it is joined from files that differ in their rate or their number of channels")
    rate, channels = forms.pop()
    frames = sum(stream.frames - stream.skip for stream in found)
    return AudioFile(path, path.stat().st_mtime_ns, rate, channels, frames, tuple(found))


def _is_cut(remarks: str) -> bool:
    """Whether libsndfile's log says that an AIFF, AU or Wave64 file is cut short. It would play what is left."""
    sizes = re.search(r"^ *(?:SSND|Data Size|riff) *: (\d+) \(should be (\d+)\)", remarks, re.MULTILINE)
    return sizes is not None and int(sizes[2]) + _SLACK < int(sizes[1]) < PLACEHOLDERS_FROM


def _go_to(file: Any, frame: int, view: FileView | None) -> None:
    place = 0
    if file.can_seek:
        place = max(0, frame - _RUN_UP)
        if view is not None and file.subtype == "VORBIS":
            place = min(place, max(0, file.frames - view.last_page - _RUN_UP))
        if place or file.subtype == "OPUS":
            file.seek(0)  # or else a seek in Vorbis lands wrongly, and Opus from a broadcast keeps its pre-skip
        if place:
            file.seek(place)
    for skipped in range(place, frame, _RUN_UP):
        file.read(min(_RUN_UP, frame - skipped), dtype="float32")


def _chunks(file: Any, frames: int) -> Iterator[Samples]:
    for left in range(frames, 0, -CHUNK):
        count = min(CHUNK, left)
        chunk = file.read(count, dtype="float32", always_2d=True)
        if not np.isfinite(chunk).all():
            raise ValueError("it holds samples that are not numbers")
        if len(chunk) < count:
            if left - len(chunk) > (0 if file.format == "FLAC" else _SLACK):
                raise incomplete(file)
            chunk = np.pad(chunk, ((0, count - len(chunk)), (0, 0)))
        yield chunk
