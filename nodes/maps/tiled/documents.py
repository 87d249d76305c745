"""Reading a file of Tiled's, in either format, into the structure of its JSON format."""

import json
import os
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import Any

from nodes.maps.tiled.tmx import parse_xml
from reactor import Assets, read_watched

Document = dict[str, Any]

LARGEST_FILE = 128 * 2**20


def read_bytes(path: Path) -> bytes:
    return read_watched(path, _read_within_limit)


def _read_within_limit(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 2**20} MB")
    return path.read_bytes()


def read_document(path: Path, kind: str) -> Document:
    """`kind` is "map", "tileset", "template", "world" or "project". Both formats are saved under many endings."""
    data = read_bytes(path)
    start = data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if start == b"<":
        document = parse_xml(data)
    elif start == b"{":
        try:
            document = json.loads(data)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        except ValueError as error:
            raise ValueError(f"its JSON is damaged ({error})") from None
    else:
        raise ValueError(f"it is {'neither XML nor JSON' if start else 'empty'}: save the {kind} from Tiled")
    if document.get("type", kind) != kind:
        raise ValueError(f"it is a {document['type']}, not a {kind}")
    return document


def beside(folder: Path, name: str) -> Path:
    """What a file in `folder` means by a path. Like Tiled, it goes by the text and follows no links."""
    return Path(os.path.normpath(folder / PureWindowsPath(name).as_posix()))


def existing(folder: Path, name: str, kind: str) -> Path:
    """A name that was saved on macOS may have its accents composed otherwise than the file's are here."""
    paths = [beside(folder, each) for each in (name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD")))]
    return Assets(folder).find(next(filter(os.path.isfile, paths), paths[0]), kind)
