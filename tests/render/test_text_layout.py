"""Layouts, mostly in a font whose glyphs and lines are all 10 pixels each way."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from render.text import Font, TextStyle, default_font, lay_out
from tests.fonts import made
from tests.kit import ROOT

BLOCKS = Font(made.as_bytes(made.blocks()))
ARABIC, HEBREW, DEVANAGARI, EMOJI = (
    Font((ROOT / "tests/fonts" / f"{name}.ttf").read_bytes()) for name in ("Arabic", "Hebrew", "Devanagari", "Emoji")
)
NOTO = default_font()
WORLD = (NOTO, ARABIC, HEBREW, DEVANAGARI, EMOJI)
ASTRONAUT = "👩\u200d🚀"


def set_in(text, *fonts, **style):
    return lay_out(text, TextStyle(fonts or (BLOCKS,), 10, **style))


def lines(text, **style):
    return [text[line.start : line.end] for line in set_in(text, **style).lines]


def seen(text, **style):
    """The characters from left to right."""
    return "".join(text[pen.character] for pen in set_in(text, **style).glyphs)


def glyph(font, char):
    return font.shaper.get_nominal_glyph(ord(char))


@pytest.mark.parametrize(
    "pangram",
    [
        "Zażółć gęślą jaźń",
        "Příliš žluťoučký kůň úpěl ďábelské ódy, ĺŕľô",
        "Victor jagt zwölf Boxkämpfer quer über den großen Sylter Deich, „ẞ“",
        "« Dès Noël, où un zéphyr haï me vêt de glaçons würmiens, cœur » 5\u202f€",
        "Árvíztűrő tükörfúrógép",
        "Pijamalı hasta yağız şoföre çabucak güvendi, İ",  # noqa: RUF001
        "Kæmi ný öxi hér, ykist þjófum nú bæði víl og ádrepa, øå",
        "Glāžšķūņa rūķīši, įlinkdama ėjo ųģļ, șțăî, ¿ñ¡ ãõ ŀ, ċġħ ŵŷ đŋŧ",
        "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία, ΐ",
        "Съешь же ещё этих мягких французских булок, ґєії ђјљњћџ ѓќѕ ў",
    ],
)
def test_the_default_font_covers_european_languages(pangram):
    for text in (pangram, pangram.upper()):
        assert all(pen.glyph for pen in set_in(text, NOTO).glyphs)


def test_pairs_are_kerned_and_accents_join_their_letters():
    assert set_in("AV", NOTO).width < set_in("A", NOTO).width + set_in("V", NOTO).width - 0.2
    assert [pen.glyph for pen in set_in("e\u0301", NOTO).glyphs] == [glyph(NOTO, "é")]


def test_a_language_chooses_its_own_letter_forms():
    assert [pen.glyph for pen in set_in("ş", NOTO, language="ro").glyphs] == [glyph(NOTO, "ș")]
    assert [pen.glyph for pen in set_in("ş", NOTO).glyphs] == [glyph(NOTO, "ş")]


def test_arabic_letters_join_and_a_devanagari_vowel_moves_in_front():
    last, middle, first = (pen.glyph for pen in set_in("x سسس", *WORLD).glyphs[2:])
    assert len({first, middle, last, glyph(ARABIC, "س")}) == 4
    assert [pen.glyph == glyph(DEVANAGARI, "क") for pen in set_in("x कि", *WORLD).glyphs[2:]] == [False, True]


@pytest.mark.parametrize(
    ("text", "direction", "order"),
    [
        ("ab אבג cd", "auto", [0, 1, 2, 5, 4, 3, 6, 7, 8]),
        ("אב cd גד", "auto", [7, 6, 5, 3, 4, 2, 1, 0]),
        ("a אב 12 ג", "auto", [0, 1, 8, 7, 5, 6, 4, 3, 2]),
        ("ab.", "rtl", [2, 0, 1]),
        ("אב.", "ltr", [1, 0, 2]),
        ("אב (cd)", "auto", [6, 4, 5, 3, 2, 1, 0]),
        ("a\u202ebc\u202c", "auto", [0, 1, 4, 3, 2]),
        ("levels: [7] א", "rtl", [12, 11, *range(11)]),
    ],
)
def test_runs_are_ordered_by_the_bidirectional_algorithm(text, direction, order):
    drawn = [pen.character for pen in set_in(text, direction=direction).glyphs]
    assert [i for i in drawn if text[i].isprintable()] == [i for i in order if text[i].isprintable()]


def test_brackets_are_mirrored_right_to_left():
    pens = set_in("(א)", *WORLD).glyphs
    assert [(pen.character, pen.glyph) for pen in pens[::2]] == [(2, glyph(NOTO, "(")), (0, glyph(NOTO, ")"))]


def test_lines_are_broken_before_they_are_reordered():
    text = "ab אב גד cd"
    assert lines(text, width=50) == ["ab אב ", "גד cd"]
    assert seen(text, width=50) == "ab בא " + "דג cd"


def test_a_fallback_font_takes_a_whole_grapheme():
    assert [pen.font for pen in set_in("ae\u0323\u0302b", BLOCKS, NOTO).glyphs] == [BLOCKS, NOTO, BLOCKS]
    assert [pen.font for pen in set_in(f"a{ASTRONAUT}", *WORLD).glyphs] == [NOTO, EMOJI]
    assert [pen.font for pen in set_in("א1", HEBREW, EMOJI, NOTO).glyphs] == [NOTO, HEBREW]


def test_a_selector_asks_for_the_emoji_or_for_the_plain_sign():
    plain = Font(made.as_bytes(made.blocks(characters=" ❤")))
    assert set_in("❤\ufe0f", plain, EMOJI).glyphs[0].font is EMOJI
    assert set_in("❤\ufe0e", NOTO, EMOJI, plain).glyphs[0].font is plain


def test_what_no_font_has_is_a_box_and_control_characters_take_no_room():
    assert [(pen.font, pen.glyph) for pen in set_in("\u0e01", BLOCKS, NOTO).glyphs] == [(BLOCKS, 0)]
    assert set_in("\ufeffa\x00\x1b\u200db").width == 20
    assert set_in("a\ud800א").width == 30


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ab cd gh", ["ab cd ", "gh"]),
        ("abcde    gh", ["abcde    ", "gh"]),
        ("a bcdeghjklm n", ["a ", "bcdeg", "hjklm ", "n"]),
        ("a b\xa0cd", ["a ", "b\xa0cd"]),
        ("ab-cde", ["ab-", "cde"]),
        ("漢字漢字漢。字", ["漢字漢字", "漢。字"]),
        ("ab\xadcd\xadeg", ["ab\xadcd\xad", "eg"]),
        ("ab\xadcde\xadg", ["ab\xad", "cde\xadg"]),
        ("abc\u200bdeg", ["abc\u200b", "deg"]),
        ("a\r\n\rb\u2028c", ["a", "", "b", "c"]),
    ],
)
def test_lines_wrap_where_unicode_allows(text, expected):
    assert lines(text, width=50) == expected


def test_a_soft_hyphen_shows_only_at_the_end_of_a_line():
    assert set_in("ab\xadcd").width == 40
    wrapped = set_in("ab\xadcd", width=35)
    assert (wrapped.lines[0].width, wrapped.glyphs[2].glyph) == (30, glyph(BLOCKS, "-"))


def test_a_grapheme_is_never_cut_however_narrow_the_line():
    assert lines(f"a {ASTRONAUT}b", width=0) == ["a ", ASTRONAUT, "b"]


@pytest.mark.parametrize(
    ("align", "lefts"),
    [("left", [0, 0]), ("center", [40, 40]), ("right", [80, 80]), ("start", [0, 80]), ("end", [80, 0])],
)
def test_start_and_end_follow_each_paragraphs_direction(align, lefts):
    assert [line.left for line in set_in("ab\nאב", width=100, align=align).lines] == lefts


def test_the_space_at_a_wrap_does_not_move_its_line():
    assert set_in("ab cde", width=40, align="right").glyphs[0].x == 20
    assert [pen.x for pen in set_in("אב גדה", width=40, align="left").glyphs[1:3]] == [0, 10]


def test_justified_lines_fill_the_width_except_a_paragraphs_last():
    pens = set_in("a b c ddd e", width=70, align="justify").glyphs
    assert [pen.x for pen in pens if pen.glyph != glyph(BLOCKS, " ")] == [0, 30, 60, 0, 10, 20, 40]


def test_line_spacing_tabs_and_anchors():
    layout = set_in("a\nbb\nc", line_spacing=1.5, anchor=(0.5, 1))
    assert (layout.left, layout.top, layout.width, layout.height) == (-10, -40, 20, 40)
    assert [line.baseline for line in layout.lines] == [-32.5, -17.5, -2.5]
    assert [pen.x for pen in set_in("a\tbcde\tg").glyphs] == pytest.approx([0, 40, 50, 60, 70, 120])
    assert [set_in(text).height for text in ("", "a", "a\n", "a\n\n")] == [0, 10, 10, 20]


def carets(text, **style):
    found = set_in(text, **style).carets
    return [found.at(index).left for index in range(len(text) + 1)]


def test_carets_follow_direction_and_divide_a_ligature():
    assert carets("ab") == [0, 10, 20]
    assert carets("אב") == [20, 10, 0]
    assert carets("aאבגb") == [0, 10, 30, 20, 40, 50]
    assert carets("afib") == [0, 10, 15, 20, 30]
    assert carets("", width=50, direction="rtl") == [50]
    assert carets("a    ", width=25) == [0, 10, 20, 25, 25, 25]
    lam_alef = set_in("لا", ARABIC)
    assert lam_alef.carets.at(0).left == lam_alef.width > lam_alef.carets.at(1).left > lam_alef.carets.at(2).left == 0


def test_a_caret_goes_to_the_next_line_at_a_wrap_and_after_a_line_break():
    found = set_in("ab cd\r\n", width=30).carets
    assert [found.at(index)[:2] for index in (2, 3, 5, 6, 7, 99)] == [
        (20, 0), (0, 10), (20, 10), (20, 10), (0, 20), (0, 20)
    ]  # fmt: skip


def test_a_click_finds_the_nearest_caret():
    found = set_in("ab cd\nאב", width=30).carets
    points = [(4, 5), (6, 5), (99, -50), (-5, 12), (99, 12), (29, 25), (-9, 99)]
    assert [found.index_at(point) for point in points] == [0, 1, 2, 3, 5, 6, 8]


def test_a_selection_across_directions_or_lines_is_several_rectangles():
    assert set_in("abאבג").carets.selection(3, 1) == [(10, 0, 10, 10), (40, 0, 10, 10)]
    assert set_in("ab\ncd").carets.selection(1, 4) == [(10, 0, 10, 10), (0, 10, 10, 10)]
    assert set_in("fi").carets.selection(1, 2) == [(5, 0, 5, 10)]
    assert set_in("ab").carets.selection(1, 1) == []


def walk(step, index):
    path = [index]
    while (index := step(index)) != path[-1]:
        path.append(index)
    return path


def test_steps_pass_whole_graphemes_and_words():
    found = set_in(f"e\u0301{ASTRONAUT}\r\nb", *WORLD).carets
    assert walk(found.after, 0) == walk(found.before, 8)[::-1] == [0, 2, 5, 7, 8]
    found = set_in("it's 3.5,  אב!").carets
    assert (walk(found.word_after, 0), walk(found.word_before, 14)) == ([0, 4, 8, 13, 14], [14, 11, 5, 0])
    assert [found.word_at(index) for index in (2, 4, 10, 14)] == [(0, 4), (0, 4), (9, 11), (13, 14)]
    assert set_in("").carets.word_at(0) == (0, 0)


def test_arrow_keys_move_as_the_screen_shows():
    found = set_in("aאבגb\nc").carets
    assert walk(found.right_of, 0) == walk(found.left_of, 7)[::-1] == [0, 1, 3, 2, 4, 5, 6, 7]
    assert walk(set_in("אב\nג").carets.left_of, 0) == [0, 1, 2, 3, 4]


PIECES = [*"aVf i1(.\t\n\r-\xad\xa0\u0301\u200d\u202e\u2067\u2069\u0600אבلاسकि्漢\x00\ud800", ASTRONAUT, "🇫", "  "]  # noqa: RUF001


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.none() | st.floats(0, 80),
    st.sampled_from(["auto", "ltr", "rtl"]),
    st.sampled_from(["start", "center", "justify"]),
)
def test_any_text_fits_its_width_and_a_click_on_a_caret_finds_its_place(text, width, direction, align):
    layout = set_in(text, *WORLD, width=width, direction=direction, align=align)
    found = layout.carets
    for line in layout.lines:
        is_one_grapheme = found.after(line.start) >= line.start + len(text[line.start : line.end].rstrip())
        assert width is None or line.width <= width + 1e-5 or is_one_grapheme
    for line, following in pairwise(layout.lines):
        assert text[line.end : following.start] in ([""] if line.wraps else ["\n", "\r", "\r\n"])
    for index in walk(found.after, 0):
        caret = found.at(index)
        assert found.at(found.index_at((caret.left, caret.top + 1))) == pytest.approx(caret)
        assert {found.left_of(index), found.right_of(index)} <= set(walk(found.after, 0))
    if width is None:
        covered = sum(rectangle.width for rectangle in found.selection(0, len(text)))
        assert covered == pytest.approx(sum(line.width for line in layout.lines))


def test_a_line_grows_to_hold_a_taller_fallback_and_the_others_keep_their_height():
    tall = made.blocks(characters="xy")
    tall.setupHorizontalHeader(ascent=1_200, descent=-400)
    tall = Font(made.as_bytes(tall))
    plain = Font(made.as_bytes(made.blocks(characters=" ab")))
    layout = set_in("a\nax\nb", plain, tall)
    assert [(line.top, line.baseline, line.height) for line in layout.lines] == [
        (0, 7.5, 10),
        (10, 25, 20),
        (30, 37.5, 10),
    ]
    assert layout.height == 40
    assert [layout.carets.index_at((0, y)) for y in (9, 11, 29, 31)] == [0, 2, 2, 5]
    assert [line.top for line in set_in("a\nax\nb", plain, tall, line_spacing=2).lines] == [0, 20, 60]


@pytest.mark.parametrize(("text", "beyond", "end"), [("漢字漢字漢", 99, 30), ("ab cd", 99, 30), ("אבגדה", -99, 0)])
def test_a_caret_can_stand_at_the_end_of_a_wrapped_line(text, beyond, end):
    carets = set_in(text, width=30).carets
    caret = carets.nearest((beyond, 5))
    assert (caret, carets.at(*caret), carets.line_of(*caret)) == ((3, True), (end, 0, 0, 10), 0)
    assert (carets.nearest((-beyond, 15)), carets.at(3)) == ((3, False), (30 - end, 10, 0, 10))
    assert carets.nearest((beyond, 15)) == (5, False)
    assert set_in("ab\ncd").carets.line_of(3, upstream=True) == 1


def test_korean_wraps_at_spaces_unless_a_word_fits_on_no_line():
    font = Font(made.as_bytes(made.blocks(characters=" 가나다라마()1")))

    def broken(text, width):
        return [text[line.start : line.end] for line in set_in(text, font, width=width).lines]

    assert broken("가나 다라마 가", 50) == ["가나 ", "다라마 가"]
    assert broken("가 (1)나 다1", 50) == ["가 ", "(1)나 ", "다1"]
    assert broken("가나다라마", 30) == ["가나다", "라마"]


def test_a_missing_glyph_is_reported_once(caplog):
    for text in ("a\u0f40", "\u0f40b\u0f40", "\u0f40\u0f41", "a\u200d\tb"):
        set_in(text)
    first, second = caplog.messages
    assert "U+0F40" in first and "U+0F41" in second and "U+0F40" not in second
