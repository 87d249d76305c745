"""A string that holds markup, into which values go as plain text."""

import re
import string
from collections.abc import Iterable, Mapping
from typing import Any

_ESCAPES = {ord("["): "[lb]", ord("]"): "[rb]"}
_OPTION = re.compile(r"(\s\w+)=")  # which would end the value of a tag, and begin another of its options
_EXCERPT = 30


class MarkupError(ValueError):
    """A mistake in markup, at a `line` and a `column`, which count from 1."""

    def __init__(self, markup: str, index: int, problem: str) -> None:
        super().__init__(markup, index, problem)
        self.line: int = markup.count("\n", 0, index) + 1
        self.column: int = index - markup.rfind("\n", 0, index)

    def __str__(self) -> str:
        markup, index, problem = self.args
        excerpt = markup[index : index + _EXCERPT].partition("\n")[0].rstrip()
        return f'line {self.line}, column {self.column} of the markup, at "{excerpt}": {problem}'


class Markup(str):
    """A text whose tags, such as `[b]`, take effect in any label, widget or dialog.

    `format`, `join` and `+` escape each value that is not itself a `Markup`. Other methods give a plain string.
    """

    __slots__ = ()

    def format(self, /, *values: object, **named: object) -> "Markup":
        """As `str.format`, with each value escaped."""
        return Markup(_FORMATTER.vformat(self, values, named))

    def format_map(self, named: Mapping[str, object], /) -> "Markup":  # type: ignore[override]
        """As `str.format_map`, with each value escaped."""
        return Markup(_FORMATTER.vformat(self, (), named))

    def join(self, values: Iterable[object], /) -> "Markup":
        """As `str.join`, with each value escaped."""
        return Markup(str.join(self, map(escape, values)))

    def __add__(self, other: str) -> "Markup":
        return Markup().join((self, other)) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> "Markup":
        return Markup().join((other, self)) if isinstance(other, str) else NotImplemented

    def __mod__(self, values: object) -> "Markup":
        raise TypeError("% would not escape its values: use Markup.format")

    def __repr__(self) -> str:
        return f"Markup({str.__repr__(self)})"


def as_text(value: object) -> str:
    """A value's `str`, which is a `Markup` if the value is one, or if its `__str__` returns one."""
    return value if isinstance(value, Markup) else str(value)


def escape(value: object) -> Markup:
    """The markup that shows a value as plain text, brackets and all. A `Markup` is returned as it is."""
    text = as_text(value)
    return text if isinstance(text, Markup) else Markup(_OPTION.sub(r"\1[eq]", text.translate(_ESCAPES)))


class _EscapingFormatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(text := as_text(value), Markup):
            return format(text, format_spec)
        return escape(format(value, format_spec))


_FORMATTER = _EscapingFormatter()
