"""Labels as they are drawn. In the made fonts at a size of 8, a glyph is a block of 6 by 5 pixels in a cell of 8."""

import shutil
import tracemalloc

import numpy as np
import pytest
import trio

from nodes import Camera, Label, Material, Node
from nodes.drawing.game_renderer import GameRenderer
from reactor import AssetError
from render.text import glyphs
from tests.fonts import made
from tests.kit import ROOT, in_game
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, painted


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = shutil.copytree(ROOT / "tests/fonts", tmp_path_factory.mktemp("labels") / "fonts")
    made.blocks().save(folder / "blocks.ttf")
    made.blocks(cff=True).save(folder / "blocks.otf")
    made.blocks(ink=24_000).save(folder / "wide.ttf")
    made.layered().save(folder / "layered.ttf")
    made.variable().save(folder / "variable.ttf")
    made.collection().save(folder / "both.ttc")
    web = made.blocks().font
    web.flavor = "woff"
    web.save(folder / "web.woff")
    (folder / "cut.ttf").write_bytes((folder / "Arabic.ttf").read_bytes()[:3_000])
    return folder


@pytest.fixture
def rasterised(monkeypatch):
    calls, rasterise = [], glyphs._rasterise
    monkeypatch.setattr(glyphs, "_rasterise", lambda *key: calls.append(key) or rasterise(*key))
    return calls


def blocks(text="a", **options):
    return Label(text, **{"font": "blocks.ttf", "size": 8} | options)


def picture(scene):
    return scene.game.screenshot()[:, :, :3]


def greys(scene):
    return np.count_nonzero((picture(scene)[:, :, 0] > 8) & (picture(scene)[:, :, 0] < 247))


@pytest.mark.parametrize(
    ("font", "weight", "advance"),
    [
        ("blocks.ttf", None, 8),
        ("blocks.otf", None, 8),
        ("both.ttc", None, 8),
        ("both.ttc#1", None, 4),
        ("variable.ttf", None, 4),
        ("variable.ttf", 650, 6),
        ("variable.ttf", 1_000, 8),
    ],
)
@in_game
async def test_each_kind_of_font_draws_its_own_shapes(scene, font, weight, advance):
    label = scene.add(blocks("ab", font=font, weight=weight))
    assert (tuple(label.extent), painted(scene)) == ((2 * advance, 8), (1, 1, 2 * advance - 1, 6))


@in_game
async def test_a_font_without_weights_is_thickened(scene):
    label = scene.add(Label("ll", size=40))
    ink, width = picture(scene).sum(), label.extent.x
    label.weight = 700
    assert 1.3 < picture(scene).sum() / ink < 1.7
    assert label.extent.x == pytest.approx(width + 2 * 0.04 * 40, abs=0.1)


@in_game
async def test_colour_glyphs_keep_their_colours(scene):
    label = scene.add(blocks("ab", font="layered.ttf", size=16, color=(0, 1, 0), outline=1))
    assert [at(scene, 8, 3), at(scene, 8, 10), at(scene, 24, 8)] == [RED, BLUE, GREEN]
    label.text, label.font, label.fallbacks, label.size = "😀", None, ["Emoji.ttf"], 32
    red, green, blue = at(scene, 20, 9)
    assert red > 230 and green > 180 and blue < 100


@in_game
async def test_a_shadow_lies_under_the_outline_and_all_outlines_under_all_glyphs(scene):
    colours = {"outline_color": (1, 0, 0), "shadow_color": (0, 0, 1)}
    scene.add(blocks("ab", position=(10, 10), outline=3, shadow=(0, 9), **colours))
    column = [at(scene, 16, y) for y in (7, 8, 11, 15, 18, 19, 27, 28)]
    assert column == [BLACK, RED, WHITE, WHITE, RED, BLUE, BLUE, BLACK]


@pytest.mark.parametrize("through", ["camera", "parent", "itself", "a tween"])
@in_game
async def test_edges_stay_sharp_twenty_times_larger(scene, through):
    parent = scene.add(Node())
    label, camera = parent.add(blocks()), scene.add(Camera(position=(32, 32)))
    assert greys(scene) == 0
    if through == "camera":
        camera.zoom, camera.position = 20, (1.6, 1.6)
    elif through == "a tween":
        await parent.tween("scale", to=(20, 20), seconds=1)
    else:
        (parent if through == "parent" else label).scale = (20, 20)
    assert painted(scene) == (20, 20, 64, 64)
    assert greys(scene) <= 2 * 2 * 45


@in_game
async def test_a_long_text_seen_close_up_rasterises_only_what_is_in_view(scene, rasterised):
    scene.add(blocks("abcdeghjklmnopqrstuvwxyz0123456789", outline=0.25, outline_color=(0, 0, 0)))
    camera = scene.add(Camera(zoom=128))
    for column in (0, 20):
        camera.position = (8 * column + 1, 1)
        assert (painted(scene), greys(scene)) == ((32, 32, 64, 64), 0)
    assert len(rasterised) <= 8


@in_game
async def test_a_glyph_as_wide_as_a_phrase_is_magnified_and_not_refused(scene):
    scene.add(blocks(font="wide.ttf", size=1_000, position=(-30_093, -500)))  # it ends 30.125 ems from its pen
    assert painted(scene) == pytest.approx((0, 0, 32, 64), abs=16)


@in_game
async def test_a_pixel_font_has_no_greys_and_a_square_outline(scene):
    scene.add(blocks("ab", filter="nearest", scale=3, position=(4.3, 4.3), outline=1, outline_color=(1, 0, 0)))
    assert {tuple(pixel) for row in picture(scene) for pixel in row} == {BLACK, WHITE, RED}
    assert (painted(scene), at(scene, 4, 4), at(scene, 7, 7)) == ((4, 4, 52, 25), RED, WHITE)


@in_game
async def test_a_label_wraps_within_a_box_that_sits_on_its_anchor(scene):
    label = scene.add(blocks("ab cde", width=32, anchor="bottom_right", position=(64, 64), align="left"))
    assert (tuple(label.extent), painted(scene)) == ((24, 16), (33, 49, 55, 62))
    assert label.layout.carets.at(4) == (-24, -8, 0, 8)
    label.align = None
    assert painted(scene) == (41, 49, 63, 62)
    label.anchor, label.position, label.text = "top_left", (0, 0), "א"
    assert painted(scene) == (25, 1, 31, 6)


CHANGES = {
    "text": "Other",
    "size": 20,
    "color": (1, 0, 0, 1),
    "font": "blocks.ttf",
    "fallbacks": ("Hebrew.ttf",),
    "weight": 800,
    "anchor": "center",
    "width": 20,
    "align": "right",
    "direction": "rtl",
    "line_spacing": 2,
    "language": "ro",
    "outline": 2,
    "outline_color": (1, 0, 0, 1),
    "shadow": (3, 3),
    "shadow_color": (0, 1, 0, 1),
    "filter": "nearest",
    "shown": 2,
}


@in_game
async def test_every_setting_can_be_changed_while_it_is_shown(scene):
    start = {"text": "aş א!\nb", "size": 14, "outline": 1, "outline_color": (0, 0, 1), "shadow": (2, 2)}
    start |= {"shadow_color": (1, 0, 1), "position": (8, 8)}
    for name, value in CHANGES.items():
        label = scene.add(Label(**start))
        before = picture(scene)
        setattr(label, name, value)
        after = picture(scene)
        assert getattr(label, name) == value
        label.destroy()
        fresh = scene.add(Label(**start | {name: value}))
        assert (after != before).any() and (after == picture(scene)).all(), name
        fresh.destroy()


@in_game
async def test_text_is_revealed_in_reading_order_without_moving(scene):
    label = scene.add(blocks("אבגד", position=(32, 0), anchor="top"))
    layout, start = label.layout, trio.current_time()
    revealing = label.reveal(per_second=2)
    assert painted(scene) is None
    await trio.sleep(1)
    assert (label.shown, painted(scene)) == (2, (33, 1, 47, 6))
    assert await revealing
    assert trio.current_time() - start == pytest.approx(2)
    assert label.layout is layout
    label.text = "abcdeg"
    assert (label.shown, painted(scene)) == (6, (9, 1, 55, 6))


@in_game
async def test_a_new_text_or_a_count_ends_a_reveal(scene):
    label = scene.add(blocks("abcd"))
    for name, value, shown in (("shown", None, 4), ("text", "abcdeg", 6)):
        revealing = label.reveal(per_second=2)
        await trio.sleep(0.5)
        setattr(label, name, value)
        assert not await revealing
        await trio.sleep(0.5)
        assert label.shown == shown


@in_game
async def test_half_a_grapheme_is_not_shown(scene):
    label = scene.add(Label("e\u0301x", shown=1))
    assert painted(scene) is None
    await label.tween("shown", to=2, seconds=0.1)
    assert painted(scene)[2] < 15


@in_game
async def test_counting_to_9999_rasterises_nothing_and_makes_no_texture(scene, rasterised, monkeypatch):
    import moderngl

    label = scene.add(Label("0123456789", size=13, outline=1))
    picture(scene)
    rasterised.clear()
    for kind in ("texture", "texture_array"):
        monkeypatch.setattr(moderngl.Context, kind, lambda *_, **__: pytest.fail("a texture was made"))
    monkeypatch.setattr(moderngl.TextureArray, "write", lambda *_, **__: pytest.fail("the atlas was written to"))
    pictures = set()
    for count in [*range(0, 9_999, 37), 9_999]:
        label.text = count
        pictures.add(picture(scene).tobytes())
    assert (rasterised, len(pictures)) == ([], 272)


@in_game
async def test_a_pulsing_size_meets_the_same_glyphs_again(scene, rasterised):
    label = scene.add(blocks())
    for size in np.linspace(10, 20, 100):
        label.size = size
        picture(scene)
    assert len(rasterised) <= 11


@in_game
async def test_glyphs_that_went_unused_longest_are_dropped(scene, rasterised, monkeypatch):
    monkeypatch.setattr(glyphs, "CACHE_BYTES", 50_000)
    label = scene.add(Label(size=31))
    for label.text in "abacadaeafagahaiajakalamab":
        picture(scene)
        scene.game.services[GameRenderer].forget_images()  # the atlas would keep them all
    assert len(rasterised) == 14  # thirteen letters, and "b" again


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"align": "centre"}, ValueError, 'did you mean "center"'),
        ({"anchor": "topleft"}, ValueError, 'did you mean "top_left"'),
        ({"size": 0}, ValueError, "size must be"),
        ({"width": -1}, ValueError, "width must be 0 or more"),
        ({"weight": "bold"}, TypeError, "weight must be a number"),
        ({"outline": 30}, ValueError, "outline must be"),
        ({"shadow": 2}, TypeError, "shadow must be a pair"),
        ({"language": "Serbian"}, ValueError, "language must be a tag"),
        ({"font": ["blocks.ttf"]}, TypeError, "fallbacks"),
        ({"fallbacks": ["Hebrow.ttf"]}, AssetError, 'did you mean "Hebrew.ttf"'),
        ({"font": "both.ttc#2"}, AssetError, "no font #2 among the file's 2"),
        ({"font": "web.woff"}, AssetError, "WOFF"),
        ({"font": "cut.ttf"}, AssetError, "damaged"),
    ],
)
@in_game
async def test_a_bad_setting_is_refused_by_name(scene, options, error, message):
    with pytest.raises(error, match=message):
        Label("a", **options)


@pytest.mark.parametrize("fade", ["at first", "written", "tweened", "reparented"])
@pytest.mark.parametrize("scale", [1, 1.5])
@in_game
async def test_a_label_fades_as_one_picture_with_its_outline_and_shadow(scene, fade, scale):
    holder = scene.add(Node())
    looks = {"color": (0, 1, 0), "outline": 3, "outline_color": (1, 0, 0), "shadow": (2, 2), "shadow_color": (0, 0, 1)}
    label = holder.add(Label("AV i\nWg", size=18, line_spacing=0.6, position=(5, 5), scale=scale, **looks))
    opaque = scene.game.screenshot()[..., :3]
    if fade == "at first":
        label.destroy()
        scene.add(Label(label.text, size=18, line_spacing=0.6, position=(5, 5), scale=scale, opacity=0.5, **looks))
    elif fade == "written":
        holder.opacity = 0.5
    elif fade == "tweened":
        holder.tween("opacity", to=0, seconds=1)
        await trio.sleep(0.5)
    else:
        label.reparent(scene.add(Node(opacity=0.5)))
    difference = np.abs(scene.game.screenshot()[..., :3] - opaque / 2)
    assert difference.mean() < 1 and difference.max() < 32  # filtering before and after merging differs at edges


@in_game
async def test_letters_with_no_alpha_are_hollow_also_while_they_are_revealed(scene):
    scene.game.background = (0, 0, 1)
    label = scene.add(Label("aa", font="blocks.ttf", size=24, color=(0, 1, 0), outline=2, outline_color=(1, 0, 0)))
    label.shown = 1
    opaque = scene.game.screenshot()[..., :3]
    label.color = (0, 1, 0, 0)
    hollow, was_face = scene.game.screenshot()[..., :3], (opaque == GREEN).all(axis=2)
    assert was_face.sum() > 100 and (hollow[was_face] == BLUE).all()
    assert ((hollow == RED).all(axis=2) == (opaque == RED).all(axis=2)).all()


COATS = {"color": (0, 1, 0), "outline_color": (1, 0, 0), "shadow_color": (0, 0, 1)}
BANDS = "vec4 shade(vec4 color, vec2 uv) { return vec4(color.rgb * uv.y, color.a * step(0.3, uv.x)); }"


@pytest.mark.parametrize(
    "options",
    [
        {"text": "AVW", "size": 24, "outline": 3, "shadow": (2, 2), "material": BANDS},
        {"text": "AVW", "size": 10, "outline": 1, "filter": "nearest", "scale": 3, "position": (0.5, 0.5)},
        {"text": "a" * 40, "font": "blocks.ttf", "size": 200, "outline": 30, "position": (-160, -100)},
        {"text": "a", "font": "wide.ttf", "size": 1_000, "outline": 20, "position": (-30_093, -500)},
        {"text": "سلام", "size": 40, "fallbacks": ["Arabic.ttf"], "anchor": "left", "position": (0, 32)},
    ],
    ids=["material", "pixel font", "millions of texels", "magnified glyph", "joined letters"],
)
@in_game
async def test_any_label_at_half_opacity_is_half_as_bright(scene, options):
    material = {"material": Material(options["material"])} if "material" in options else {}
    label = scene.add(Label(**COATS | options | material))
    opaque = picture(scene)
    label.opacity = 0.5
    difference = picture(scene) - opaque / 2
    assert (opaque[..., 1] > 100).sum() > 100
    assert abs(difference).max() <= 6  # rounding, and overlapping soft edges, which are counted in sixteenths


@in_game
async def test_a_material_that_fades_a_label_keeps_its_outline_out_of_its_letters(scene):
    label = scene.add(blocks("ab", size=16, outline=3, shadow=(2, 2), position=(8, 8), **COATS))
    opaque = picture(scene)
    label.material = Material("vec4 shade(vec4 color, vec2 uv) { return vec4(color.rgb, color.a / 2.0); }")
    assert abs(picture(scene) - opaque / 2)[(opaque[..., :3] == GREEN).all(axis=2)].max() <= 1
    assert at(scene, 24, 14) == pytest.approx((128, 0, 0), abs=1)


def test_a_subclass_with_its_own_text_property_shows_what_it_passes_on():
    class Shouted(Label):
        text = property(lambda label: label.said, lambda label, text: Label.text.fset(label, text.upper()))
        said = "quiet"

    assert Shouted("hey").extent == Label("HEY").extent


@in_game
async def test_an_added_label_keeps_its_outline_out_of_its_letters(scene):
    scene.add(blocks("ab", size=16, outline=3, shadow=(2, 2), position=(8, 8), blend="add", **COATS))
    assert [at(scene, 16, 14), at(scene, 24, 14), at(scene, 16, 24)] == [GREEN, RED, BLUE]


@in_game
async def test_the_shadow_of_outlines_that_overlap_is_even(scene):
    scene.add(blocks("ab", size=16, outline=4, shadow=(0, 30), shadow_color=(1, 1, 1, 0.5)))
    assert np.abs(picture(scene)[36, 2:30] - 127.5).max() < 1


@in_game
async def test_an_outlined_text_that_keeps_changing_takes_no_more_memory(scene):
    label, sizes = scene.add(Label(size=2, width=64, outline=1)), []
    tracemalloc.start()
    try:
        for frame in range(30):
            label.text = "ab"[frame % 2] * 1_000
            scene.game.screenshot()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[29] - sizes[9] < 320_000  # one number kept for each of its 2,000 quads in each of 20 frames
