"""Checking that a font's file is whole, from its directory of tables.

FreeType and HarfBuzz pass over a table that reaches beyond the file, and the font then draws nothing.
"""

import os
import struct
from typing import BinaryIO

LARGEST_FILE = 512 * 2**20
MOST_MEMBERS = 1_024
_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true")


def check_sfnt(file: BinaryIO) -> None:
    """Raise `ValueError` unless this is a TrueType or OpenType font, or a collection, with all of its tables."""
    size = file.seek(0, os.SEEK_END)

    def require(end: int) -> None:
        if end > size:
            raise ValueError(f"it is damaged: it is cut short at {size:,} bytes, of at least {end:,}")

    def read(start: int, count: int) -> bytes:
        require(start + count)
        file.seek(start)
        return file.read(count)

    signature, starts = read(0, 4), [0]
    if signature in (b"wOFF", b"wOF2"):
        raise ValueError("it is a WOFF file, which has to be converted to TTF or OTF")
    if signature == b"ttcf":
        (members,) = struct.unpack(">I", read(8, 4))
        if members > MOST_MEMBERS:
            raise ValueError(f"it holds more than the limit of {MOST_MEMBERS:,} fonts")
        starts = list(struct.unpack(f">{members}I", read(12, 4 * members)))
    for start in starts:
        if read(start, 4) not in _SIGNATURES:
            raise ValueError("it is damaged, or is not a TrueType or OpenType font")
        (tables,) = struct.unpack(">H", read(start + 4, 2))
        records = struct.iter_unpack(">8xII", read(start + 12, 16 * tables))
        require(max((offset + length for offset, length in records if length), default=0))
    if size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 2**20} MiB")
