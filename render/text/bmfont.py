"""Reading the three forms of a BMFont description: text, XML and binary."""

import json
import re
import struct
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.parsers import expat

LARGEST_FILE = 16 * 2**20
_LARGEST_NUMBER = 2**21
_FIELD = re.compile(r'(\w+)\s*=\s*("[^"]*"|\S*)')
_NUMBER = re.compile(r"[-+]?\d{1,10}(\.\d*)?", re.ASCII)
_BLOCKS = {
    1: ("info", "<h", ("size",)),
    2: ("common", "<HH6xB", ("lineHeight", "base", "bits")),
    4: ("char", "<iHHHHhhhBx", ("id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page")),
    5: ("kerning", "<IIh", ("first", "second", "amount")),
}
_PAGES = 3


class Entry(NamedTuple):
    """One line, element or record of a description."""

    tag: str
    fields: Mapping[str, object]
    place: str
    """Such as "line 4"."""

    def text(self, name: str) -> str:
        if name not in self.fields:
            raise self.error(f'"{self.tag}" has no {name}')
        return str(self.fields[name])

    def number(self, name: str, default: float | None = None) -> float:
        if default is not None and name not in self.fields:
            return default
        if not _NUMBER.fullmatch(text := self.text(name).strip()) or abs(float(text)) > _LARGEST_NUMBER:
            raise self.error(f"{name} must be a number within ±{_LARGEST_NUMBER:,}, not {text[:40]!r}")
        return float(text)

    def whole(self, name: str, default: int | None = None) -> int:
        if not float(value := self.number(name, default)).is_integer():
            raise self.error(f"{name} must be a whole number, not {value}")
        return int(value)

    def error(self, problem: str) -> ValueError:
        return ValueError(f"{self.place}: {problem}")


def entries(data: bytes) -> list[Entry]:
    if data.startswith(b"BMF"):
        return list(_from_binary(data))
    text = data.decode(json.detect_encoding(data), "replace")  # only the font's name is likely to be misread
    return _from_xml(text) if text.lstrip().startswith("<") else list(_from_text(text))


def _from_text(text: str) -> Iterator[Entry]:
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if words := line.split(None, 1):
            fields = {name: value.strip('"') for name, value in reversed(_FIELD.findall(line))}
            yield Entry(words[0], fields, f"line {number}")


def _from_xml(text: str) -> list[Entry]:
    def refuse(*_: object) -> None:
        raise ValueError(f"line {parser.CurrentLineNumber + blank}: a font may declare no entities")

    def start(tag: str, fields: dict[str, str]) -> None:
        found.append(Entry(tag, fields, f"line {parser.CurrentLineNumber + blank}"))

    found: list[Entry] = []
    parser, blank = expat.ParserCreate(), text[: text.index("<")].count("\n")
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"line {error.lineno + blank}: {expat.ErrorString(error.code)}") from None
    return found


def _from_binary(data: bytes) -> Iterator[Entry]:
    if data[3:4] != b"\3":
        raise ValueError("byte 3: only version 3 of the binary form can be read")
    at = 4
    while at < len(data):
        kind, size = data[at], int.from_bytes(data[at + 1 : at + 5], "little")
        start, at = at + 5, at + 5 + size
        if at > len(data):
            raise ValueError(f"byte {start - 5:,}: it is cut short at {len(data):,} bytes, of at least {at:,}")
        if kind == _PAGES:
            for page, name in enumerate(data[start:at].rstrip(b"\0").split(b"\0")):
                yield Entry("page", {"id": page, "file": name.decode(errors="replace")}, f"byte {start:,}")
        elif kind in _BLOCKS:
            tag, form, names = _BLOCKS[kind]
            step, is_list = struct.calcsize(form), tag in ("char", "kerning")
            if size % step if is_list else size < step:
                raise ValueError(f'byte {start - 5:,}: a block of "{tag}" cannot have {size} bytes')
            for place in range(start, at, step) if is_list else [start]:
                fields = dict(zip(names, struct.unpack_from(form, data, place), strict=True))
                yield Entry(tag, fields | {"packed": fields.get("bits", 0) & 0x81}, f"byte {place:,}")
