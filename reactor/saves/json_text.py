"""The JSON of a save as text, and finding the place in it at which something is wrong."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from reactor.saves.codecs.codec import DEEPEST, TOO_DEEP, CodecError, shown

_INDENT = 2


def parse(text: str | bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        content = text.encode() if isinstance(text, str) else text

        def line(offset: re.Match[str]) -> str:
            return f", in line {len(content[: int(offset[1]) + 1].splitlines())}"

        raise msgspec.DecodeError(re.sub(r" \(byte (\d+)\)", line, str(error))) from None


def document(header: dict[str, Any], data: Any) -> bytes:
    """Raises `CodecError` for what JSON cannot hold, or what `parse` could not read."""
    try:
        compact = _checked(header | {"data": data})
    except (ValueError, msgspec.MsgspecError):
        raise _first_fault(data, []) or CodecError("The data is not JSON") from None
    content = msgspec.json.format(compact, indent=_INDENT) + b"\n"
    # The indentation shows whether anything is deep, far sooner than a walk through the data would.
    if b"\n" + b" " * (_INDENT * (DEEPEST + 2)) in content and (fault := _first_fault(data, [])):
        raise fault
    return content


def difference(one: Any, other: Any) -> list[str] | None:
    """The path to the first place at which two JSON values differ."""
    if msgspec.json.encode(one) == msgspec.json.encode(other):
        return None
    others = {step: part for step, _, part in _parts(other)}
    for step, _, part in _parts(one):
        if (path := difference(part, others.pop(step)) if step in others else []) is not None:
            return [step, *path]
    return list(others)[:1]


def _checked(plain: Any) -> bytes:
    compact = msgspec.json.encode(plain)
    msgspec.json.decode(compact)
    return compact


def _first_fault(plain: Any, path: list[str]) -> CodecError | None:
    if len(path) > DEEPEST:
        return CodecError(TOO_DEEP, path)
    try:
        if type(plain) in (str, int):
            _checked(plain)
    except UnicodeEncodeError:
        return CodecError("The text has a lone surrogate, which UTF-8 cannot hold", path)
    except (ValueError, msgspec.MsgspecError):
        return CodecError("The number has too many digits", path)
    for step, key, part in _parts(plain):
        if fault := _first_fault(key, path) or _first_fault(part, [*path, step]):
            return fault
    return None


def _parts(plain: Any) -> Iterable[tuple[str, Any, Any]]:
    """Each part's step in a path, its key and its value."""
    if type(plain) is dict:
        return ((f".{key}" if type(key) is str else f"[{shown(key)}]", key, part) for key, part in plain.items())
    return ((f"[{index}]", index, part) for index, part in enumerate(plain)) if type(plain) is list else ()
