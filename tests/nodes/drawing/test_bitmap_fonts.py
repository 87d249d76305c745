"""One small bitmap font, in each of BMFont's forms. Its "a" is a block of 4 by 5 pixels, and its "b" one of 2 by 6."""

import struct

import numpy as np
import PIL.Image
import pytest

from nodes import Label
from reactor import AssetError
from render.text import TextStyle, lay_out, load_bitmap_font
from tests.kit import in_game, play
from tests.pictures import BLACK, BLUE, RED, WHITE, at, painted

FIELDS = ("id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page")
CHARACTERS = [(97, 1, 1, 4, 5, 1, 3, 6, 0), (98, 0, 0, 2, 6, 0, 2, 3, 1), (32, 0, 0, 0, 0, 0, 0, 4, 0)]
LINES = [
    'info face="Two blocks" size=-8 bold=0 charset="" padding=0,0,0,0',
    "common lineHeight=10 base=8 scaleW=8 scaleH=8 pages=2 packed=0",
    'page id=0 file="first page.png"',
    'page id=1 file="second.png"',
    "chars count=3",
    *("char " + "   ".join(map("{}={}".format, FIELDS, each)) + ' chnl=15 letter="="' for each in CHARACTERS),
    "kernings count=1",
    "kerning first=97 second=98 amount=-1",
]
TEXT = "\n".join(LINES) + "\n"
XML = """<?xml version="1.0"?>
<font><info face="Two &amp; two" size="8"/><common lineHeight="10" base="8"/>
<pages><page id="0" file="first page.png"/><page id="1" file="second.png"/></pages><chars>
{}
</chars><kernings><kerning first="97" second="98" amount="-1"/></kernings></font>
""".format("\n".join("<char " + " ".join(map('{}="{}"'.format, FIELDS, each)) + "/>" for each in CHARACTERS))
BLOCKS = [
    struct.pack("<h12x", -8) + b"Two blocks\0",
    struct.pack("<5H5x", 10, 8, 8, 8, 2),
    b"first page.png\0second.png\0",
    b"".join(struct.pack("<I4H3h2B", *each, 15) for each in CHARACTERS),
    struct.pack("<IIh", 97, 98, -1),
]
BINARY = b"BMF\3" + b"".join(struct.pack("<BI", kind, len(block)) + block for kind, block in enumerate(BLOCKS, 1))
FORMS = {
    "text": TEXT.encode(),
    "windows": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad": TEXT.encode("utf-16"),
    "latin": TEXT.replace("Two", "Tw\xf6").encode("latin-1"),
    "xml": XML.encode(),
    "windows_xml": XML.replace("\n", "\r\n").encode("utf-8-sig"),
    "binary": BINARY,
}


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bitmap")
    first, second = PIL.Image.new("RGBA", (8, 8)), PIL.Image.new("L", (8, 8))
    first.paste((*WHITE, 255), (1, 1, 5, 6))
    second.paste(255, (0, 0, 2, 5))  # its last row is black, which is clear in a page with no alpha
    first.save(folder / "first page.png")
    second.save(folder / "second.png")
    for name, data in FORMS.items():
        (folder / f"{name}.fnt").write_bytes(data)
    return folder


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_measures_and_kerning(assets, form):
    layout = lay_out("ab ba", TextStyle((load_bitmap_font(assets / f"{form}.fnt"),), 16))
    assert [(pen.x, pen.y) for pen in layout.glyphs] == [(0, 16), (10, 16), (16, 16), (24, 16), (30, 16)]
    assert layout.extent == (42, 20)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
@in_game
async def test_glyphs_come_from_their_pages_pixel_for_pixel(scene, filter):
    scene.add(Label("ba", font="binary.fnt", size=8, color=(1, 0, 0), filter=filter))
    expected = np.zeros((64, 64, 3))
    expected[2:7, 0:2] = expected[3:8, 4:8] = RED
    assert np.array_equal(scene.game.screenshot()[..., :3], expected)


@in_game
async def test_it_is_scaled_outlined_thickened_and_slanted(scene):
    label = scene.add(Label("a", font="text.fnt", size=16, filter="nearest", markup=True))
    assert painted(scene) == (2, 6, 10, 16)
    label.outline, label.outline_color = 2, (0, 0, 1)
    assert (painted(scene), at(scene, 0, 4), at(scene, 2, 6)) == ((0, 4, 12, 18), BLUE, WHITE)
    label.outline, label.text = 0, "[b]a[/b]"
    assert (painted(scene), label.extent.x) == ((2, 6, 12, 16), 14)
    label.text = "[i]a[/i]"
    assert (at(scene, 2, 15), at(scene, 2, 6), at(scene, 11, 6)) == (WHITE, BLACK, WHITE)


@in_game
async def test_what_it_lacks_falls_back_to_other_fonts(scene):
    first, other, last = (pen.font for pen in Label("aca", font="xml.fnt").layout.glyphs)
    assert first is last is not other


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (TEXT.replace("xadvance=3", "xadvance=x"), "line 7: xadvance must be a number"),
        (TEXT.replace("width=4", "width=40"), "line 6: 40 by 5 pixels at (1, 1) are not within the page's 8 by 8"),
        (TEXT.replace("page=1", "page=2"), "line 7: there is no page 2"),
        (TEXT.replace("second.png", "lost.png"), 'line 4: the page "lost.png"'),
        (TEXT.replace("char id=98", "chr id=98"), 'line 7: "chr" is none of'),
        (TEXT.replace("packed=0", "packed=1"), "line 2: its characters are packed"),
        (TEXT[: TEXT.index("xoffset")], 'line 6: "char" has no xoffset'),
        (XML.replace('x="1"', "x=1"), "line 4: not well-formed"),
        (XML.replace(' height="6"', ""), 'line 5: "char" has no height'),
        ('<!DOCTYPE font [\n<!ENTITY a "b">]><font/>', "line 2: a font may declare no entities"),
        (BINARY[:-20], "cut short"),
        (b"BMF\2", "only version 3"),
        ("", 'no "common" line'),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_line(assets, data, words):
    (assets / "bad.fnt").write_bytes(data.encode() if isinstance(data, str) else data)

    async def body(scene):
        with pytest.raises(AssetError, match=r"bad\.fnt") as raised:
            Label(font="bad.fnt")
        return str(raised.value)

    assert words in play(body, folder=assets)
