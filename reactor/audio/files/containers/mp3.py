"""Finding the true length of MP3 files.

The decoder believes the LAME tag in the first frame, and so stops after the first of several files that were joined.
With no such tag it guesses the length from the first frame's bit rate, and plays the encoder's delay as silence. So we
count the frames, and put a tag of our own before those that have none.
"""

import functools
import struct
from collections.abc import Iterator

from reactor.audio.files.containers.view import FileBytes, FileView

LONGEST_JUNK = 65_536
_MPEG_1, _MPEG_2, _MPEG_2_5 = 3, 2, 0
_RATES = {_MPEG_1: (44_100, 48_000, 32_000), _MPEG_2: (22_050, 24_000, 16_000), _MPEG_2_5: (11_025, 12_000, 8_000)}
_KILOBITS_1 = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_KILOBITS_2 = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_ENCODER_DELAY = 576  # LAME's, and FFmpeg's through it. The decoder adds its own 529.
_SLACK = 2
"""Frames by which encoders' counts differ."""
_ID3V1 = 128
_TAIL = 4_096


def follows(data: FileBytes, place: int, within: int = LONGEST_JUNK) -> bool:
    """Whether frames of layer III begin within that many bytes of `place`."""
    return _next_frame(data, place, data.size, within) >= 0


def streams(data: FileBytes, place: int, end: int) -> Iterator[FileView | None]:
    """The files that were joined to make the bytes from `place` to `end`. Mostly there is one."""
    first, is_first = _next_frame(data, place, end), True
    while first >= 0:
        header = data[first : first + 4]
        is_tag, claimed, size = _tag(data[first : first + _frame_size(header)])
        sound, last = first + _frame_size(header) * is_tag, first + size
        # Counting is slow, and needless where a tag accounts for just the rest of the file, which ends in frames.
        if claimed and end - last in (0, _ID3V1) and _next_frame(data, max(sound, last - _TAIL), last) >= 0:
            count = claimed
        else:
            count, last = _count_frames(data, sound, end, header, claimed)
        if claimed is None:
            if is_first or count > _SLACK:
                yield FileView(_lame_tag(header, count), ((sound, last),))
        elif count < claimed - _SLACK:
            raise ValueError("it is damaged, or cut short")
        elif first == data.after_id3(0) and last >= data.size - _ID3V1:
            yield None
        else:
            yield FileView(b"", ((first, last),))
        first, is_first = _next_frame(data, max(last, first + 1), end), False


def _tag(frame: bytes) -> tuple[bool, int | None, int]:
    """Whether a frame is a tag and not sound, and the frames and the bytes that it claims if it is a whole LAME tag."""
    body = frame[4 + _side_size(frame) :]
    if not body.startswith((b"Xing", b"Info")):
        return frame[36:40] == b"VBRI", None, 0
    flags = int.from_bytes(body[4:8])
    encoder = 8 + sum(size for bit, size in enumerate((4, 4, 100, 4)) if flags >> bit & 1)
    if not (flags & 1 and any(body[encoder : encoder + 1])):
        return True, None, 0
    return True, int.from_bytes(body[8:12]) or None, int.from_bytes(body[12:16]) if flags & 2 else 0


def _count_frames(data: FileBytes, place: int, end: int, model: bytes, most: int | None) -> tuple[int, int]:
    """The number of frames up to the next tag or change of format, and the byte at which they end."""
    count, last, wanted = 0, place, _format(model)
    while place >= 0 and count != most:
        start = data[place : place + 40]
        size = _frame_size(start[:4])
        if not size or place + size > end:
            place = _next_frame(data, place + bool(size), end)
        elif _format(start) != wanted or _tag(start)[0]:
            break
        else:
            count += 1
            last = place = place + size
    return count, last


def _lame_tag(header: bytes, count: int) -> bytes:
    ours = bytes([0xFF, header[1] | 1, 0xE0 | header[2] & 0x0C, header[3]])  # no checksum, and the highest bit rate
    lame = b"LAME3.100".ljust(21, b"\0") + (_ENCODER_DELAY << 12).to_bytes(3)
    frame = ours + bytes(_side_size(header)) + b"Xing" + struct.pack(">II", 1, count) + lame
    return frame.ljust(_frame_size(ours), b"\0")


def _format(header: bytes) -> tuple[int, int, bool]:
    """A frame's version, the code of its rate, and whether it is mono."""
    return header[1] >> 3 & 3, header[2] >> 2 & 3, header[3] >> 6 == 3


def _side_size(header: bytes) -> int:
    version, _, mono = _format(header)
    return (17 if mono else 32) if version == _MPEG_1 else (9 if mono else 17)


@functools.lru_cache(maxsize=256)
def _frame_size(header: bytes) -> int:
    """In bytes, or 0 if this is not the header of a layer III frame."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version, rate, _ = _format(header)
    kilobits = (_KILOBITS_1 if version == _MPEG_1 else _KILOBITS_2)[header[2] >> 4]
    if version not in _RATES or rate == 3 or not kilobits:
        return 0
    return (144_000 if version == _MPEG_1 else 72_000) * kilobits // _RATES[version][rate] + (header[2] >> 1 & 1)


def _next_frame(data: FileBytes, place: int, end: int, within: int = LONGEST_JUNK) -> int:
    """Where a run of frames begins after any tags and junk, or -1. One or two headers in a row occur by chance."""
    place += _ID3V1 * (data[place : place + 3] == b"TAG")
    place = data.after_id3(place)
    junk, offset = data[place : min(place + within, end)], -1
    while (offset := junk.find(b"\xff", offset + 1)) >= 0:
        if _begins_run(data, place + offset, end):
            return place + offset
    return -1


def _begins_run(data: FileBytes, place: int, end: int) -> bool:
    """Whether four frames of one format follow each other, or at least two that reach the end."""
    model = data[place : place + 4]
    for count in range(4):
        header = data[place : place + 4]
        if count >= 2 and (place >= end or header.startswith(b"TAG")):
            break
        if not _frame_size(header) or _format(header) != _format(model):
            return False
        place += _frame_size(header)
    return True
