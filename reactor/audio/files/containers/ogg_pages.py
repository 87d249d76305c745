"""The pages of an Ogg file (RFC 3533)."""

import bisect
import struct
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from reactor.audio.files.containers.view import CUT_SHORT, FileBytes, FileView, FileViewReader

BEGINS, ENDS = 2, 4
VORBIS, OPUS = b"\x01vorbis", b"OpusHead"
_HEADER = struct.Struct("<5sBqI8xB")
_FLAGS, _GRANULE, _CHECKSUM = 5, slice(6, 14), slice(22, 26)
_CAPTURE = b"OggS\0"
_SEARCH = 65_536
_DELAY = 1 << 30
"""More samples than any stream has before 0."""
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class OggPage(NamedTuple):
    first: int
    body: int
    end: int
    flags: int
    granule: int
    """The number of the sample at which the page ends."""
    serial: int
    packets: int
    """How many packets end on the page."""


def pages(data: FileBytes, place: int) -> Iterator[OggPage]:
    """Skips what lies between pages or after them, such as tags."""
    while place < data.size:
        header = data[place : place + _HEADER.size + 255]
        if not _CAPTURE.startswith(header[: len(_CAPTURE)]):
            found = data[place : place + _SEARCH + len(_CAPTURE)].find(_CAPTURE)
            place += _SEARCH if found < 0 else found
            continue
        if len(header) < _HEADER.size:
            raise ValueError(CUT_SHORT)
        _, flags, granule, serial, segments = _HEADER.unpack_from(header)
        lacing, body = header[_HEADER.size : _HEADER.size + segments], place + _HEADER.size + segments
        first, place = place, body + sum(lacing)
        if place > data.size:
            raise ValueError(CUT_SHORT)
        yield OggPage(first, body, place, flags, granule, serial, segments - lacing.count(255))


class DelayedReader(FileViewReader):
    """Reads a view of an Ogg stream with later granule positions, so that none of its samples lies before 0."""

    def __init__(self, file: BinaryIO, view: FileView) -> None:
        super().__init__(file, view)
        self._data = FileBytes(FileViewReader(file, view))
        self._pages: list[OggPage] = []  # those whose positions count samples
        first = next(pages(self._data, 0), None)
        if first is not None:
            headers = 2 if self._data[first.body : first.end].startswith(OPUS) else 3  # packets before the sound
            for page in pages(self._data, 0):
                if page.serial == first.serial and page.packets:
                    if headers <= 0:
                        self._pages.append(page)
                    headers -= page.packets

    def readinto(self, buffer: Any) -> int:
        start = self.tell()
        count = super().readinto(buffer)
        low = bisect.bisect_right(self._pages, start - _HEADER.size, key=lambda page: page.first)
        high = bisect.bisect_left(self._pages, start + count, key=lambda page: page.first)
        for page in self._pages[low:high]:
            first, end = max(start, page.first), min(start + count, page.first + _HEADER.size)
            buffer[first - start : end - start] = self._delayed(page)[first - page.first : end - page.first]
        return count

    def _delayed(self, page: OggPage) -> bytes:
        data = bytearray(self._data[page.first : page.end].ljust(_HEADER.size, b"\0"))
        error = int.from_bytes(data[_CHECKSUM]) ^ _checksum(data)  # kept, so that a damaged page stays invalid
        if len(self._pages) == 1:  # libsndfile assumes that a page which is both first and last starts at 0
            data[_FLAGS] &= ~ENDS
        data[_GRANULE] = (page.granule + _DELAY).to_bytes(9, "little", signed=True)[:8]
        data[_CHECKSUM] = (_checksum(data) ^ error).to_bytes(4)
        return bytes(data)


def _checksum(page: bytearray) -> int:
    """Ogg's CRC is zlib's with the bits in the other order, and with no inversion before and after."""
    blanked = page[: _CHECKSUM.start] + bytes(4) + page[_CHECKSUM.stop :]
    reflected = zlib.crc32(blanked.translate(_BITS_REVERSED), 0xFFFF_FFFF) ^ 0xFFFF_FFFF
    return int.from_bytes(reflected.to_bytes(4).translate(_BITS_REVERSED))
