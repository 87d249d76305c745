"""Cutting text up and its direction, against the cases that Unicode publishes, which Debian has as unicode-data."""

from pathlib import Path

import pytest

from render.text.unicode.bidi import resolve_levels
from render.text.unicode.boundaries import grapheme_ends, line_ends, word_ends

DATA = Path("/usr/share/unicode")
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs Unicode's test data")


def pieces(find_ends, text):
    ends = find_ends(text)
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def cases(name):
    """Each text, with its ends and the comment that names its rules."""
    for line in (DATA / "auxiliary" / name).read_text("utf-8").splitlines():
        marks, _, comment = line.partition("#")
        if words := marks.split():
            ends = [place for place, mark in enumerate(words[::2]) if place and mark == "÷"]
            yield "".join(chr(int(word, 16)) for word in words[1::2]), ends, comment


@pytest.mark.parametrize(
    ("find_ends", "expected"),
    [
        (grapheme_ends, ["e\u0301", "👨\u200d👩\u200d👧", "🇫🇷", "🇯🇵", "क्षि", "\u1112\u1161\u11ab", "\r\n", "a"]),
        (word_ends, ["can't", "  ", "3.14", ",", " ", "snake_case", " ", "漢", "字", "カタカナ"]),
        (line_ends, ["A ", "well-", "known ", "(really) ", "$1,000.50 ", "a\xa0b ", "漢", "字。", "「か", "な」"]),
    ],
)
def test_text_is_cut_as_readers_expect(find_ends, expected):
    assert pieces(find_ends, "".join(expected)) == expected
    assert find_ends("") == []


@needs_data
@pytest.mark.parametrize(
    ("find_ends", "name"), [(grapheme_ends, "GraphemeBreakTest.txt"), (word_ends, "WordBreakTest.txt")]
)
def test_graphemes_and_words_end_where_unicode_says(find_ends, name):
    # Scissors were a pictograph until Unicode 17, and the number sign of Arabic was no digit before 15.1.
    known = [case for case in cases(name) if not {"\u2701", "\u06dd", "\u070f"} & set(case[0])]
    assert len(known) > 500
    assert [text for text, ends, _ in known if find_ends(text) != ends] == []


@needs_data
def test_lines_may_end_where_unicode_15_says():
    if "15.0.0" not in (DATA / "ReadMe.txt").read_text("utf-8"):
        pytest.skip("the rules are those of Unicode 15.0")
    # The file is made with a tailoring for numbers. Wide brackets and unassigned emoji have rules that are left out.
    known = [case for case in cases("LineBreakTest.txt") if not is_tailored(*case)]
    assert len(known) > 7_000
    assert [comment for text, ends, comment in known if line_ends(text) != ends] == []


def is_tailored(text, ends, comment):
    numeric = [any(f"({name}" in comment for name in names.split()) for names in ("PO PR NU", "CL CP OP IS SY")]
    return all(numeric) or not {"\u2329", "\uff08", "\u300c", "\U0001f02c", "\U0001f8ff", "\u034f"}.isdisjoint(text)


@needs_data
def test_levels_are_those_of_unicode():
    lines = [line for line in (DATA / "BidiCharacterTest.txt").read_text("utf-8").splitlines() if line[:1] not in "#"]
    for line in lines[:100] + lines[100::97]:
        codes, direction, base, levels, _ = line.split(";")
        text = "".join(chr(int(code, 16)) for code in codes.split())
        found_base, found = resolve_levels(text, [0, 1, None][int(direction)])
        # Spaces and isolates at the end of a line are moved afterwards, by the layout.
        shown = text.rstrip(" \t\u2066\u2067\u2068\u2069\u202a\u202b\u202c\u202d\u202e")
        pairs = [(str(level), wanted) for level, wanted, _ in zip(found, levels.split(), shown, strict=False)]
        assert found_base == int(base) and all(wanted in (level, "x") for level, wanted in pairs), line
