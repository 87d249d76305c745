"""Files as the page downloads them, which `page/runtime.js` reads.

An archive is a line of JSON with each file's place and size, and then the files. It is cut into parts, each compressed
with zstd, which Pyodide has. That needs nothing of the server, and is a quarter smaller than a zip.
"""

import hashlib
import io
import json
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reactor_build.cache import cached

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LARGEST_PART = 16_000_000
"""In bytes. Hosts limit the size of a file, and the page decompresses one part at a time."""
PARTS_CACHE = "web-parts"

Contents = Mapping[str, Path | bytes]


def write_archive(folder: Path, name: str, files: Contents, *, hard: bool) -> dict[str, Any]:
    """Write the archive's parts into `folder`, and return its entry in a manifest.

    Compressing `hard` takes a while, and so is cached. It is for code: pictures and sounds would gain nothing.
    """
    places = sorted(files, key=lambda place: (place.rpartition(".")[2], place))  # like files compress well together
    contents = [_read(files[place]) for place in places]
    index = json.dumps(list(zip(places, map(len, contents), strict=True)), separators=(",", ":"))
    whole = b"".join([index.encode(), b"\n", *contents])
    parts = []
    for start in range(0, len(whole), LARGEST_PART):
        data = whole[start : start + LARGEST_PART]
        packed = _compressed_hard(data) if hard else _compressed(data, 3)
        parts.append(_write(folder, name, ".bin", packed) | {"length": len(data)})
    return {"name": name, "parts": parts}


def write_standard_library(folder: Path, files: Contents) -> dict[str, Any]:
    """Python needs its own modules before it can read an archive, so those are a zip."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for place in sorted(files):
            archive.writestr(zipfile.ZipInfo(place), _read(files[place]), zipfile.ZIP_DEFLATED, 9)
    return _write(folder, "python", ".zip", packed.getvalue())


def _write(folder: Path, name: str, suffix: str, data: bytes) -> dict[str, Any]:
    """The name has a hash of the contents, so a browser never mixes the files of two versions."""
    path = folder / f"{name}-{hashlib.sha256(data).hexdigest()[:10]}{suffix}"
    path.write_bytes(data)
    return {"url": path.name, "size": len(data)}


def _read(file: Path | bytes) -> bytes:
    return file if isinstance(file, bytes) else file.read_bytes()


def _compressed(data: bytes, level: int) -> bytes:
    settings = zstd.CompressionParameter
    return zstd.compress(data, options={settings.compression_level: level, settings.checksum_flag: True})


def _compressed_hard(data: bytes) -> bytes:
    folder = cached(PARTS_CACHE, data, lambda folder: (folder / "part").write_bytes(_compressed(data, 18)))
    return (folder / "part").read_bytes()
