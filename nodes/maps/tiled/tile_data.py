"""Decoding a tile layer's data, which never takes more memory than its size in cells allows."""

import base64
import binascii
import re
import sys
import zlib

import numpy as np

from nodes.maps.cells import Cell, Gids
from nodes.maps.tiles import SIGNED

_NUMBERS = re.compile(r"(?:\s*+[0-9]{1,10}+\s*+(?:,|\Z))*+\s*+", re.ASCII)


def decode(data: object, encoding: str, compression: str, corner: Cell, width: int, height: int) -> Gids:
    def cell(index: int) -> Cell:
        return corner[0] + index % max(width, 1), corner[1] + index // max(width, 1)

    count = width * height
    if isinstance(data, str) and encoding == "base64":
        raw = _unpack(data, compression, 4 * count)
        numbers = np.frombuffer(raw, "<u4", len(raw) // 4) if len(raw) <= 4 * count else None
    elif isinstance(data, str):
        good = _NUMBERS.match(data)
        assert good is not None
        if good.end() < len(data):
            word = data[good.end() : good.end() + 20].partition(",")[0].strip()
            raise ValueError(f"cell {cell(data.count(',', 0, good.end()))}: {word!r} is not the number of a tile")
        text = data.strip().removesuffix(",")
        numbers = np.fromstring(text, np.int64, sep=",") if text.count(",") < max(count, 1) else None
    elif isinstance(data, list):
        if set(map(type, data)) - {int} or max(map(abs, data), default=0) >> 62:
            for index, value in enumerate(data):
                if type(value) not in (int, float) or not abs(value) < 2**62 or value % 1:
                    raise ValueError(f"cell {cell(index)}: {value!r:.20} is not the number of a tile")
        numbers = np.array(data, np.int64)
        numbers[(numbers >= -(2**31)) & (numbers < SIGNED)] += 2**32
    else:
        raise ValueError("it has no tile data")
    if numbers is None or len(numbers) > count:
        raise ValueError(
            f"its data is longer than its {width} by {height} cells, and goes on past cell {cell(count - 1)}"
        )
    if len(numbers) < count:
        raise ValueError(f"cell {cell(len(numbers))}: the data ends here, short of {width} by {height} cells")
    if numbers.itemsize > 4 and len(wild := np.flatnonzero(numbers >> 32)):
        raise ValueError(f"cell {cell(int(wild[0]))}: {numbers[wild[0]]} is not the number of a tile")
    return numbers.astype(np.uint32, copy=False).reshape(height, width)


def _unpack(text: str, compression: str, size: int) -> bytes:
    """Decode and decompress the text, but stop one byte past `size`."""
    try:
        packed = base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise ValueError(f"its base64 data is damaged ({error})") from None
    if not compression:
        return packed
    if compression != "zstd":
        unpacker, fault = zlib.decompressobj(zlib.MAX_WBITS | 32), zlib.error  # which takes either header
    else:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        unpacker, fault = zstd.ZstdDecompressor(), zstd.ZstdError  # type: ignore[assignment]
    try:
        raw = unpacker.decompress(packed, size + 1)
    except fault as error:
        raise ValueError(f"its {compression} data is damaged ({error})") from None
    if len(raw) == size and not unpacker.eof:
        raise ValueError(f"its {compression} data is cut short")
    return raw
