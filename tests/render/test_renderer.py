"""`render` by itself, on a context of the test's own."""

import numpy as np
import pytest

from reactor.display.offscreen import create_context, offscreen_canvas, read_picture
from render import NEUTRAL, ROOT, Image, Quad, Renderer, Stage, View, default_font


@pytest.fixture
def canvas():
    context = create_context()
    with offscreen_canvas(context, (64, 1)) as canvas:
        yield canvas
    assert context.error == "GL_NO_ERROR"
    context.release()


def test_images_stay_whole_as_the_atlas_grows_and_adds_pages(canvas, monkeypatch):
    monkeypatch.setattr("render.atlas.FIRST_SIDE", 32)
    monkeypatch.setattr("render.atlas.USUAL_SIDE", 64)
    random, renderer, stage = np.random.default_rng(1), Renderer(canvas.context), Stage()
    colours, covered = random.integers(0, 255, (64, 4), np.uint8), set()
    colours[:, 3] = 255
    for x, colour in enumerate(colours):
        width, height = (100, 70) if x == 40 else random.integers(1, 40, 2).tolist()
        page, left, top = renderer.atlas.place(Image(np.tile(colour, (height, width, 1))))
        texels = {(page, left + i, top + j) for i in range(width) for j in range(height)}
        assert not texels & covered
        covered |= texels
        row = stage.add(ROOT, x)
        stage.set_values([row], [(x, 0, *NEUTRAL[2:])])
        stage.set_quad(row, Quad(0, 0, 1, 0, 0, 1, left, top, left + width, top + height, page, False))
        renderer.begin(canvas.framebuffer, canvas.viewport, (0, 0, 0, 1))
        renderer.draw(stage, View.plain((64, 1)))
    np.testing.assert_array_equal(read_picture(canvas)[0], colours)
    assert (renderer.draw_calls, renderer.atlas.texture().layers > 1) == (1, True)
    renderer.release()


def test_a_still_stage_is_not_packed_again_and_rows_are_reused():
    stage = Stage()
    for rank in range(1000):
        row = stage.add(ROOT, rank)
        stage.set_quad(row, Quad(0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, False))
        assert len(stage.pack((0, 0))) == 1
        assert stage.pack((0, 0)) is None
        stage.remove(row)
    assert len(stage.used) == 2


def test_text_is_kerned_aligned_and_covers_european_letters():
    font = default_font()
    assert font.layout("AV", 20).width < font.layout("A", 20).width + font.layout("V", 20).width
    right = font.layout("iii\r\ni", 20, align=1)
    assert right.pens[3][1] == pytest.approx(right.pens[2][1])
    assert right.height == 2 * font.layout("i", 20).height
    assert all(glyph for glyph, _, _ in font.layout("éłßőçЖλ", 20).pens)
