"""Unicode's rules for cutting text up and for its direction. Every place is an index into the `str`."""

import functools
import re
from collections.abc import Sequence

from render.text.unicode.bidi import resolve_levels
from render.text.unicode.boundaries import grapheme_ends, line_ends, word_ends
from render.text.unicode.classes import BIDI

SOFT_HYPHEN = "\xad"
SPACES = " \t\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u200b\u205f\u3000"
"""The spaces that may hang beyond the end of a line, which leaves out the no-break spaces."""

_PARAGRAPH_END = re.compile("\r\n|[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]"
)
_HANGUL = "[\u1100-\u11ff\u3131-\u318e\ua960-\ua97f\uac00-\ud7ff]"
_IN_KOREAN_WORD = re.compile(f"(?<={_HANGUL})(?=.)|(?<=[^-{SPACES}\xad\u200b\u2010-\u2015])(?={_HANGUL})")
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def paragraphs(text: str) -> list[tuple[int, str]]:
    """Where each paragraph starts, and its text without the line break."""
    found, start = [], 0
    for match in () if text.isprintable() else _PARAGRAPH_END.finditer(text):
        found.append((start, text[start : match.start()]))
        start = match.end()
    return [*found, (start, text[start:])]


def grapheme_bounds(text: str) -> Sequence[int]:
    """The places between what a reader takes for characters, with both ends."""
    if text.isascii() and "\r" not in text:
        return range(len(text) + 1)
    return [0, *grapheme_ends(text)]


def break_places(text: str) -> list[int]:
    """Where a line may end. Unicode also allows that inside a Korean word, which readers of Korean do not expect."""
    in_korean = {match.start() for match in _IN_KOREAN_WORD.finditer(text)} if not text.isascii() else ()
    return [place for place in line_ends(text) if place not in in_korean]


def word_bounds(text: str) -> list[int]:
    """The places between words, runs of spaces and marks of punctuation, with both ends."""
    return [0, *word_ends(text)]


def is_invisible(char: str) -> bool:
    """Whether it is a joiner, a selector or the like, which HarfBuzz hides whether or not the font has it."""
    return _INVISIBLE.match(char) is not None


@functools.lru_cache(maxsize=8_192)
def script_of(char: str) -> str | None:
    """The ISO 15924 tag of the character's script, or None for a character that all scripts share."""
    import uharfbuzz

    buffer = uharfbuzz.Buffer()
    buffer.add_str(char)
    buffer.guess_segment_properties()
    return buffer.script or None


def embedding_levels(text: str, direction: str) -> tuple[int, list[int] | None]:
    """A paragraph's level and each character's, where odd is right to left. None if all run left to right."""
    if direction != "rtl" and (text.isascii() or _RIGHT_TO_LEFT.isdisjoint(BIDI.of(text))):
        return 0, None
    if not text:
        return 1, None
    base, levels = resolve_levels(text, None if direction == "auto" else int(direction == "rtl"))
    # A tab, and the spaces before it, run as the paragraph does (rule L1).
    for match in re.finditer(f"[{SPACES}]+", text):
        count = match[0].rfind("\t") + 1
        levels[match.start() : match.start() + count] = [base] * count
    return base, levels
