"""What packing on Linux has to know of the system's shared libraries."""

import fnmatch
import mmap
import re
import shutil
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

# Libraries that have to come from the player's Linux: its drivers load them too, and PortAudio must match its ALSA.
_SYSTEM_LIBRARIES = (
    *("libstdc++.*", "libgcc_s.*", "libz.*", "libexpat.*", "libbsd.*", "libmd.*", "libdrm*", "libgbm.*"),
    *("libX*", "libxcb*", "libxkb*", "libwayland*", "libGL*", "libEGL*"),
    *("libfreetype.so.*", "libpng16.so.*", "libbrotli*.so.1"),
    *("libportaudio.*", "libasound.*", "libjack.*", "libdb-*", "libpulse*"),
)

# Of ELF's header and its table of segments.
_TABLE_OFFSET, _TABLE_COUNT, _SECTION_COUNT, _HEADER_SIZE = 32, 56, 60, 64
_SEGMENT = struct.Struct("<IIQQQQQQ")
_LOAD = 1
# Linkers for ARM pad every library for the 64 KiB pages of some servers. No desktop's pages are above 16 KiB.
_LARGEST_PAGE = max(16_384, mmap.PAGESIZE)


class _Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    physical_address: int
    size: int
    size_in_memory: int
    alignment: int


def is_system_library(place: str) -> bool:
    return any(fnmatch.fnmatchcase(place, pattern) for pattern in _SYSTEM_LIBRARIES)


def strip(library: Path) -> None:
    """Keep only the parts of a 64-bit library that get loaded. The rest is for debuggers, and can be 80 MB in all.

    binutils' `strip` lays a library out anew, which breaks some that were patched after linking, as those in wheels
    are. This changes no address: it only closes the gaps between segments, by whole pages.
    """
    old = library.read_bytes()
    if not old.startswith(b"\x7fELF\x02\x01"):
        return
    (table,), (count,) = struct.unpack_from("<Q", old, _TABLE_OFFSET), struct.unpack_from("<H", old, _TABLE_COUNT)
    segments = [_Segment(*fields) for fields in _SEGMENT.iter_unpack(old[table : table + count * _SEGMENT.size])]
    page = min(_LARGEST_PAGE, max(segment.alignment for segment in segments if segment.kind == _LOAD))
    spans = [(0, _HEADER_SIZE), (table, count * _SEGMENT.size), *((each.offset, each.size) for each in segments)]
    new, moved, shift = bytearray(), {}, 0
    for offset, size in sorted(spans):
        shift += max(offset - shift - len(new), 0) // page * page
        moved[offset] = offset - shift
        new += old[len(new) + shift : offset + size]
    for index, segment in enumerate(segments):
        changed = segment._replace(offset=moved[segment.offset], alignment=min(segment.alignment, page))
        _SEGMENT.pack_into(new, moved[table] + index * _SEGMENT.size, *changed)
    struct.pack_into("<QQ", new, _TABLE_OFFSET, moved[table], 0)  # and there is no table of sections
    struct.pack_into("<HH", new, _SECTION_COUNT, 0, 0)
    library.write_bytes(new)


def debians_licences(library: Path) -> list[Path]:
    """On Debian and its kin, the copyright file of the package that holds `library`, and the licences that it cites."""
    if shutil.which("dpkg-query") is None:
        return []
    found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True).stdout
    terms = Path("/usr/share/doc", found.partition(":")[0], "copyright")
    if not found or not terms.is_file():
        return []
    return [terms, *map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms.read_text(errors="replace")))]
