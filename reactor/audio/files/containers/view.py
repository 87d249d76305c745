"""Showing libsndfile a stream without the tags, pictures and other streams that surround it."""

import io
from typing import Any, BinaryIO, NamedTuple

CUT_SHORT = "it is cut short"
PLAYABLE = "only WAV, FLAC, Ogg Vorbis, Opus and MP3 can be played"


class FileView(NamedTuple):
    """A file that consists of `head`, and then of some spans of a real file. A span is a start and an end, in bytes."""

    head: bytes
    spans: tuple[tuple[int, int], ...]
    delayed: bool = False
    """Whether it is an Ogg stream that libsndfile reads rightly only through a `DelayedReader`."""
    skip: int = 0
    """Frames of an Ogg stream that lie before its start: they are decoded, and not played."""
    last_page: int = 0
    """Frames in the last page of an Ogg stream. In Vorbis, a seek to one of them lands on the wrong sample."""


class FileBytes:
    """The bytes of an open file, which are read by slicing."""

    def __init__(self, file: "BinaryIO | FileViewReader") -> None:
        self.size = file.seek(0, io.SEEK_END)
        self._file = file

    def __getitem__(self, span: slice) -> bytes:
        self._file.seek(min(span.start, self.size))
        return self._file.read(max(0, span.stop - span.start)) or b""

    def view_from(self, first: int, head: bytes = b"") -> FileView | None:
        """The rest of the file behind `head`, or None if that is the file as it is."""
        return FileView(head, ((first, self.size),)) if first or head else None

    def after_id3(self, place: int) -> int:
        """Where the ID3v2 tags that begin at `place` end."""
        while len(tag := self[place : place + 10]) == 10 and tag.startswith(b"ID3"):
            footer = 10 if tag[5] & 0x10 else 0
            place += 10 + sum(byte << 7 * index for index, byte in enumerate(reversed(tag[6:]))) + footer
        return place


class FileViewReader(io.RawIOBase):
    """Reads a `FileView` of an open file."""

    def __init__(self, file: BinaryIO, view: FileView) -> None:
        self._file, self._view = file, view
        self._place = 0
        self._size = len(view.head) + sum(end - first for first, end in view.spans)

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0) -> int:
        self._place = max(0, offset + (0, self._place, self._size)[whence])
        return self._place

    def readinto(self, buffer: Any) -> int:
        data = self._view.head[self._place : self._place + len(buffer)]
        skip = max(0, self._place - len(self._view.head))
        for first, end in self._view.spans:
            if first + skip < end and len(data) < len(buffer):
                self._file.seek(first + skip)
                data += self._file.read(min(len(buffer) - len(data), end - first - skip))
            skip = max(0, skip - (end - first))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
