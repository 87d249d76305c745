"""Giving a length to FLAC files that were written to a pipe (RFC 9639).

An encoder that cannot go back leaves the length in the header at 0, and libsndfile then takes the file to be endless.
The header of the last frame says where the sound ends.
"""

import re

from reactor.audio.files.containers.view import CUT_SHORT, FileBytes, FileView

_HEAD = 42
"""Bytes of the signature and of the STREAMINFO block."""
_LENGTH = slice(21, 26)
_LENGTH_MASK = (1 << 36) - 1
_LONGEST_FRAME = 1 << 20
_BLOCK_SIZES = (0, 192, 576, 1_152, 2_304, 4_608, 0, 0, *(256 << shift for shift in range(8)))


def stream(data: FileBytes, first: int) -> FileView | None:
    head = bytearray(data[first : first + _HEAD])
    field = int.from_bytes(head[_LENGTH])
    if field & _LENGTH_MASK:
        return data.view_from(first)
    place, is_last = first + 4, False
    while not is_last and len(block := data[place : place + 4]) == 4 and any(block):
        place, is_last = place + 4 + int.from_bytes(block[1:]), block[0] > 127
    length = _length(data, place, int.from_bytes(head[10:12]))
    head[_LENGTH] = (field | length & _LENGTH_MASK).to_bytes(5)
    return data.view_from(first + _HEAD, bytes(head))


def _length(data: FileBytes, frames: int, block_size: int) -> int:
    """The samples up to the end of the last frame. The first frame begins at the byte `frames`."""
    model, tail = data[frames : frames + 4], data[max(frames, data.size - _LONGEST_FRAME) : data.size]
    if len(model) == 4:
        for sync in reversed(list(re.finditer(re.escape(model[:2]), tail))):
            header = tail[sync.start() : sync.start() + 16].ljust(16, b"\0")
            same_format = header[2] & 15 == model[2] & 15 and header[3] & 15 == model[3] & 15
            if same_format and (end := _frame_end(header, block_size)):
                return end
    raise ValueError(CUT_SHORT)


def _frame_end(header: bytes, block_size: int) -> int:
    """The number of the sample that follows a frame, or 0 if `header` fails its checksum."""
    ones = 8 - (header[4] ^ 0xFF).bit_length()  # the frame's number is coded as a character is in UTF-8
    number, place = header[4] & 0x7F >> ones, 4 + min(max(ones, 1), 7)
    for byte in header[5:place]:
        number = number << 6 | byte & 63
    size_code, rate_code = divmod(header[2], 16)
    size_bytes, rate_bytes = {6: 1, 7: 2}.get(size_code, 0), {12: 1, 13: 2, 14: 2}.get(rate_code, 0)
    size = _BLOCK_SIZES[size_code] or int.from_bytes(header[place : place + size_bytes]) + 1
    if _crc8(header[: place + size_bytes + rate_bytes + 1]):
        return 0
    counts_samples = header[1] & 1
    return (number if counts_samples else number * block_size) + size


def _crc8(data: bytes) -> int:
    remainder = 0
    for byte in data:
        remainder ^= byte
        for _ in range(8):
            remainder = remainder << 1 ^ (0x107 if remainder > 127 else 0)
    return remainder
