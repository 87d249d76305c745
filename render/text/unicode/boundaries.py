"""Where graphemes and words end (UAX #29), and where lines may (UAX #14). Comments give the numbers of the rules."""

import functools
from typing import NamedTuple

from render.text.unicode.classes import GRAPHEME, LINE, WORD

_CONTROLS = {"CR", "LF", "Control"}
_EXTENDS = {"Extend", "Linker", "NonJoiner"}
_NEXT_IN_SYLLABLE = {"L": ("L", "V", "LV", "LVT"), "LV": ("V", "T"), "V": ("V", "T"), "LVT": ("T",), "T": ("T",)}


def grapheme_ends(text: str) -> list[int]:
    ends, before, sequence = [], "Prepend", ""
    for place, after in enumerate(GRAPHEME.of(text)):
        is_end, sequence = _grapheme_step(before, sequence, after)
        if is_end and place:
            ends.append(place)
        before = after
    return [*ends, len(text)] if text else []


@functools.cache
def _grapheme_step(before: str, sequence: str, after: str) -> tuple[bool, str]:
    """Whether a grapheme ends between two classes, and how far a flag, an emoji or a conjunct has come after them."""
    if before in _CONTROLS or after in _CONTROLS:
        is_joined = (before, after) == ("CR", "LF")  # GB3 to GB5
    else:
        is_joined = (
            after in _NEXT_IN_SYLLABLE.get(before, ())  # GB6 to GB8
            or after in (*_EXTENDS, "ZWJ", "SpacingMark")  # GB9, GB9a
            or before == "Prepend"  # GB9b
            or (sequence, after) in (("Linked", "Consonant"), ("Joined", "Pictograph"), ("RI", "RI"))  # GB9c to GB13
        )
    if sequence == "Pictograph" and after in (*_EXTENDS, "ZWJ"):
        return False, "Joined" if after == "ZWJ" else sequence
    if sequence in ("Consonant", "Linked") and after in ("Extend", "Linker", "ZWJ"):
        return False, "Linked" if after == "Linker" else sequence
    return not is_joined, "" if sequence == after == "RI" else after


_NEWLINES = {"CR", "LF", "Newline"}
_LETTERS = ("ALetter", "HL")
_IN_WORDS = (*_LETTERS, "Numeric", "Katakana", "ExtendNumLet")


def word_ends(text: str) -> list[int]:
    classes = WORD.of(text)
    # Marks and joiners count as a part of the character before them (WB4).
    places = [
        place
        for place, each in enumerate(classes)
        if each not in ("Extend", "ZWJ") or place == 0 or classes[place - 1] in _NEWLINES
    ]
    seen, ends, flags = ["", *(classes[place] for place in places), ""], [], 0
    for index, place in enumerate(places[1:], 1):
        earlier, before, after, later = seen[index - 1 : index + 3]
        flags = flags + 1 if before == "RI" else 0
        is_joined = (
            (classes[place - 1], after) in (("CR", "LF"), ("WSegSpace", "WSegSpace"))  # WB3, WB3d
            or (classes[place - 1] == "ZWJ" and GRAPHEME[text[place]] == "Pictograph")  # WB3c
            or (before in _IN_WORDS and after in _IN_WORDS and _continue_a_word(before, after))
            or _is_punctuated(before, after, later)
            or _is_punctuated(earlier, before, after)
            or (before, after) == ("HL", "SQ")  # WB7a
            or (after == "RI" and flags % 2 == 1)  # WB15, WB16
        )
        if not is_joined:
            ends.append(place)
    return [*ends, len(text)] if text else []


def _continue_a_word(before: str, after: str) -> bool:
    """WB5, WB8 to WB10, and WB13 to WB13b."""
    return "ExtendNumLet" in (before, after) or (before == "Katakana") == (after == "Katakana")


def _is_punctuated(first: str, mark: str, last: str) -> bool:
    """Whether a mark lies within a word, as in "can't" and "3.14" (WB6, WB7, WB7b, WB7c, WB11 and WB12)."""
    if first in _LETTERS and last in _LETTERS:
        return mark in ("MidLetter", "MidNumLet", "SQ") or (first, mark, last) == ("HL", "DQ", "HL")
    return first == last == "Numeric" and mark in ("MidNum", "MidNumLet", "SQ")


_HANGUL = "JL JV JT H2 H3"
# The classes that stay together, before and after, unless a space is between them. These are the rules of Unicode 15.0.
_UNBROKEN = {
    (before, after)
    for befores, afters in (
        ("SY", "HL"),  # LB21b
        ("AL HL NU", "AL HL NU OP"),  # LB23, LB25, LB28, LB30
        ("PR", f"ID EB EM {_HANGUL}"),  # LB23a, LB27
        (f"ID EB EM {_HANGUL}", "PO"),
        ("PR PO", "AL HL NU OP"),  # LB24, LB25
        ("AL HL NU CL CP", "PR PO"),
        ("HY IS SY", "NU"),
        ("JL", "JL JV H2 H3"),  # LB26
        ("JV H2", "JV JT"),
        ("JT H3", "JT"),
        ("IS", "AL HL"),  # LB29
        ("CP", "AL HL NU"),  # LB30
        ("EB", "EM"),  # LB30b
    )
    for before in befores.split()
    for after in afters.split()
}
_LINE_ENDS = ("BK", "CR", "LF")


class _Line(NamedTuple):
    """All that the rules need to know of the text so far."""

    before: str = ""
    """The last class other than a space or a combining mark."""
    is_spaced: bool = False
    is_bound: bool = False
    """Whether it ends in a joiner."""
    is_paired: bool = False
    """Whether `before` is the first half of a flag, or a hyphen after a Hebrew letter."""


class _Steps(dict[str, tuple[bool, "_Steps"]]):
    """A state of the rules' automaton. For each character: whether a line may end before it, and the next."""

    def __init__(self, line: _Line) -> None:
        self._line = line

    def __missing__(self, char: str) -> tuple[bool, "_Steps"]:
        may_end, line = _line_step(self._line, LINE[char])
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        step = self[char] = may_end, _steps(line)
        return step


_MOST_REMEMBERED = 4_096
_steps = functools.cache(_Steps)


def line_ends(text: str) -> list[int]:
    ends, steps = [], _steps(_Line())
    for place, char in enumerate(text):
        may_end, steps = steps[char]
        if may_end:
            ends.append(place)
    return [*ends, len(text)] if text else []


@functools.cache
def _line_step(line: _Line, after: str) -> tuple[bool, _Line]:
    before, is_joiner = line.before, after == "ZWJ"
    if after in ("CM", "ZWJ"):
        if not line.is_spaced and before not in ("", "ZW", *_LINE_ENDS):
            return False, line._replace(is_bound=is_joiner)  # LB9
        after = "AL"  # LB10
    may_end = _may_end(line, after)
    if after == "SP":
        return may_end, _Line("" if before in _LINE_ENDS else before, True)
    follows = "" if line.is_spaced else before
    is_first_half = after == "RI" and not (follows == "RI" and line.is_paired)
    return may_end, _Line(after, False, is_joiner, is_first_half or (follows == "HL" and after in ("HY", "BA")))


def _may_end(line: _Line, after: str) -> bool:
    before = line.before
    if before in _LINE_ENDS:
        return (before, after) != ("CR", "LF")  # LB4, LB5
    if line == _Line() or after in (*_LINE_ENDS, "SP", "ZW"):  # LB2, LB6, LB7
        return False
    if before == "ZW":  # LB8
        return True
    if line.is_bound or after in ("WJ", "CL", "CP", "EX", "IS", "SY") or before == "OP":  # LB8a, LB11, LB13, LB14
        return False
    if (before, after) in (("QU", "OP"), ("CL", "NS"), ("CP", "NS"), ("B2", "B2")):  # LB15 to LB17
        return False
    if line.is_spaced:  # LB18
        return True
    if before in ("WJ", "GL", "QU") or after == "QU" or (after == "GL" and before not in ("BA", "HY")):  # LB11 to LB19
        return False
    if "CB" in (before, after):  # LB20
        return True
    if line.is_paired and (before != "RI" or after == "RI"):  # LB21a, LB30a
        return False
    return not (after in ("BA", "HY", "NS", "IN") or before == "BB" or (before, after) in _UNBROKEN)  # LB21, LB22
