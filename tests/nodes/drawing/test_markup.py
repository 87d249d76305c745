"""Markup in labels. In the made fonts at a size of 8, a glyph is a block of 6 by 5 pixels in a cell of 8."""

import shutil

import numpy as np
import PIL.Image
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from nodes import FontFamily, Label, Markup, MarkupError, escape, load_scene, save_scene
from nodes.core.markup_parser import parse_markup
from tests.fonts import made
from tests.kit import ROOT, in_game
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, painted, paintings

WORLD = ["Arabic.ttf", "Hebrew.ttf", "Devanagari.ttf", "Emoji.ttf"]


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = shutil.copytree(ROOT / "tests/fonts", tmp_path_factory.mktemp("markup") / "fonts")
    made.blocks().save(folder / "blocks.ttf")
    for advance in (400, 500, 600):
        made.blocks(advance=advance, ink=200).save(folder / f"{advance}.ttf")
    made.variable().save(folder / "variable.ttf")
    halves = PIL.Image.new("RGB", (8, 4), GREEN)
    halves.paste(BLUE, (4, 0, 8, 4))
    halves.save(folder / "halves.png")
    return folder


def blocks(text, **options):
    return Label(text, **{"font": "blocks.ttf", "size": 8, "markup": True} | options)


def pens(label):
    return [(pen.glyph, round(pen.x, 6), round(pen.y, 6), pen.character) for pen in label.layout.glyphs]


def test_markup_is_off_unless_it_is_asked_for():
    label = Label("[b]a[/b]")
    assert label.plain_text == "[b]a[/b]"
    label.markup = True
    assert (label.text, label.plain_text) == ("[b]a[/b]", "a")
    label.markup, label.text = False, Markup("[b]a[/b]")
    assert label.plain_text == "a"
    label.text = "[b]a[/b]"
    assert label.plain_text == "[b]a[/b]"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["[", "]", "lb", "rb", "[/b]", "[lb]", "=", " ", "{}", "a", "\n"])).map("".join))
def test_values_stay_text_wherever_they_are_put(value):
    bold = Markup("[b]{}[/b]")
    for markup in (bold.format(value), Markup("[b]") + value + Markup("[/b]"), Markup().join([value]), escape(value)):
        assert Label(markup).plain_text == value
    assert Label(Markup("[url={to}]a[/url]").format(to=value)).link_at((3, 10)) == value


def test_format_keeps_markup_and_number_formats():
    assert Markup("{} {:.1f} {!r}").format(Markup("[b]"), 0.25, [1]) == "[b] 0.2 [lb]1[rb]"
    with pytest.raises(TypeError, match="format"):
        Markup("%s") % "a"


@pytest.mark.parametrize(
    ("markup", "line", "column", "words"),
    [
        ("ab\ncd [colour=red]e[/colour]", 2, 4, 'no tag "colour" (did you mean "color"?)'),
        ("[size=3]a[/size]", 1, 1, 'did you mean "font_size"'),
        ("a[color=gren]b[/color]", 1, 2, 'no colour "gren" (did you mean "green"?)'),
        ("[color=#12345]b[/color]", 1, 1, "#rrggbb"),
        ("[color]b[/color]", 1, 1, "needs a value, as in [color=#ff0000]"),
        ("a [b]b [i]c[/i]", 1, 3, "[b] is never closed"),
        ("[b][i]a[/b][/i]", 1, 8, "[/i] has to come before [/b]"),
        ("[b]a[/i]", 1, 5, 'closes nothing (did you mean "[/b]"?)'),
        ("a [b", 1, 3, "write [lb] for a bracket"),
        ("slot [3]", 1, 6, "write [lb] for a bracket"),
        ("[b=1]a[/b]", 1, 1, "has no place in [b]"),
        ("[font_size=nan]a[/font_size]", 1, 1, "must be a number"),
        ("[wave amp=3]a[/wave]", 1, 1, "it has amplitude and frequency"),
        ("[img]a.png", 1, 1, "needs a file"),
        ("[key=a][/key]", 1, 8, "stands alone"),
        ("[b]" * 33 + "[/b]" * 33, 1, 97, "limit of 32"),
        ("a[img=halfs.png]", 1, 2, 'did you mean "halves.png"'),
        ("[img=halves.png region=6,0,4,4]", 1, 1, "is not within"),
        ("a[font=block.ttf][b]b[/b][/font]", 1, 2, 'did you mean "blocks.ttf"'),
        ("\n\n[action=fier]", 3, 1, 'did you mean "fire"'),
        ("[key=spcae]", 1, 1, 'did you mean "space"'),
    ],
)
@in_game
async def test_a_mistake_names_its_place_and_changes_nothing(scene, markup, line, column, words):
    label = scene.add(blocks("[b]kept[/b]"))
    with pytest.raises(MarkupError, match=f"line {line}, column {column} ") as raised:
        label.text = markup
    assert words in str(raised.value)
    assert (label.text, label.layout.text) == ("[b]kept[/b]", "kept")


@pytest.mark.parametrize(
    "text",
    [
        "AVATAR To Wally, and a wrapped line",
        "مرحبا بالعالم abc 12 (שלום) بالعالم",
        "नमस्ते हिन्दी 👩\u200d🚀 e\u0301 किताब",
    ],
)
@in_game
async def test_a_change_of_colour_at_any_place_moves_no_glyph(scene, text):
    plain = pens(Label(text, width=150, fallbacks=WORLD))
    for at_ in range(len(text)):
        label = Label(Markup("{}[color=red]{}[/color]").format(text[:at_], text[at_:]), width=150, fallbacks=WORLD)
        assert pens(label) == plain


@in_game
async def test_arabic_joins_across_a_change_of_size_and_weight(scene):
    plain, rich = (
        Label(text, markup=True, fallbacks=WORLD) for text in ("سسس", "س[b][font_size=40]س[/font_size][/b]س")
    )
    assert [pen[0] for pen in pens(rich)] == [pen[0] for pen in pens(plain)]


@in_game
async def test_spans_have_their_own_colours_even_within_a_ligature(scene):
    label = scene.add(blocks("[color=#f00]f[/color]i[color=blue]a[color=#00ff0080]b[/color]c[/color]"))
    assert [at(scene, x, 3) for x in (4, 12, 20, 28, 36)] == [RED, WHITE, BLUE, (0, 128, 0), BLUE]
    label.color = (1, 1, 1, 0)
    assert painted(scene) is None


@in_game
async def test_thousands_of_spans_each_keep_their_own_glyph(scene):
    assert len(blocks("[u]f[/u]i " * 5_000).layout.glyphs) == 15_000


@in_game
async def test_a_word_wraps_whole_across_spans_and_a_larger_span_makes_its_line_taller(scene):
    label = scene.add(blocks("ab c[font_size=16]d[/font_size]e g", width=40))
    assert [(line.start, line.top, line.height, line.baseline) for line in label.layout.lines] == [
        (0, 0, 8, 6),
        (3, 8, 16, 20),
        (7, 24, 8, 30),
    ]
    assert (at(scene, 12, 11), at(scene, 4, 11), at(scene, 4, 17)) == (WHITE, BLACK, WHITE)


@in_game
async def test_a_family_gives_each_face_and_makes_up_those_that_it_lacks(scene):
    text = "a[b]a[i]a[/i][/b][i]a[/i]a"
    whole = blocks(text, font=FontFamily("blocks.ttf", "400.ttf", "500.ttf", "600.ttf"))
    assert [pen[1] for pen in pens(whole)] == [0, 8, 12, 18, 23]
    assert [pen[1] for pen in pens(blocks(text, font="variable.ttf", size=80))] == [0, 40, 104, 168, 208]
    label = scene.add(blocks("[i]a[/i]", size=48))
    assert painted(scene) == (6, 6, 48, 36)  # its top leans by a fifth of its 30 pixels
    assert (at(scene, 8, 34), at(scene, 8, 8)) == (WHITE, BLACK)
    label.text, label.font = "[b]a[/b]", FontFamily("blocks.ttf", italic="400.ttf")
    assert painted(scene)[2] == 44  # 0.04 em wider
    label.text, label.italic = "a", True
    assert painted(scene) == (6, 6, 18, 36)


@pytest.mark.parametrize(
    ("tag", "width", "colors"),
    [
        ("[img]halves.png[/img]", 8, [GREEN, BLUE]),
        ("[img=halves.png height=8]", 16, [GREEN, BLUE]),
        ("[img=halves.png region=4,0,4,4 width=8]", 8, [BLUE, BLUE]),
    ],
)
@in_game
async def test_an_image_takes_its_room_in_its_own_colours(scene, tag, width, colors):
    label = scene.add(blocks(f"a{tag}b", color=(1, 0, 0)))
    assert label.extent.x == 16 + width
    assert [at(scene, x, 3) for x in (4, 9, 6 + width, 12 + width)] == [RED, *colors, RED]


@in_game
async def test_images_are_in_reading_order_and_are_revealed_as_characters(scene):
    label = scene.add(blocks("א[img=halves.png][u]בג[/u]"))
    assert [pen[3] for pen in pens(label)] == [3, 2, 1, 0]
    reveal, lefts = label.reveal(per_second=1), []
    await trio.sleep(0.25)
    for _ in range(4):
        lefts.append((painted(scene) or [None])[0])
        await trio.sleep(1)
    assert lefts == [None, 25, 16, 8]
    assert await reveal and painted(scene)[0] == 0


@in_game
async def test_a_wave_moves_only_its_span_and_stops_while_paused(scene):
    label = scene.add(blocks("[wave amplitude=4 frequency=1]a[/wave]b", position=(0, 10)))
    assert painted(scene) == (1, 11, 15, 16)
    await trio.sleep(0.25)
    assert painted(scene) == (1, 7, 15, 16)
    label.pause()
    await trio.sleep(0.5)
    assert painted(scene) == (1, 7, 15, 16)
    label.resume()
    await trio.sleep(0.5)
    assert painted(scene) == (1, 11, 15, 20)


@in_game
async def test_a_shake_keeps_within_its_amplitude_and_a_still_text_is_painted_once(scene, monkeypatch):
    shaking = scene.add(blocks("[shake amplitude=3]a[/shake]", position=(10, 10), filter="nearest"))
    still = scene.add(blocks("[b] [/b]"))
    painters, corners = paintings(monkeypatch, Label), set()
    for _ in range(12):
        await trio.sleep(0.05)
        corners.add(painted(scene)[:2])
    assert len(corners) > 6 and np.abs(np.array([*corners]) - 11).max() <= 3
    assert (painters.count(shaking), painters.count(still)) == (12, 1)


@in_game
async def test_a_scene_file_keeps_markup_and_a_family(scene, tmp_path):
    family = FontFamily("blocks.ttf", bold="400.ttf")
    save_scene(Label(Markup("a[b]{}[/b]").format("["), font=family, size=8), tmp_path / "label.toml")
    loaded = load_scene(tmp_path / "label.toml")
    assert (loaded.plain_text, loaded.font) == ("a[", family)


def test_a_value_in_a_tag_cannot_add_an_option():
    value = "red.png width=900"
    assert parse_markup(Markup("{}").format(value)).plain == value
    inline = parse_markup(Markup("[img={}]").format(value)).parts[1].look.inline
    assert inline == parse_markup(f"[img]{value}[/img]").parts[1].look.inline
