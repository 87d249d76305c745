"""`render` by itself, on a context of the test's own."""

import numpy as np
import pytest

from reactor.display.offscreen import create_context, offscreen_canvas, read_picture
from render import Atlas, Image, InstanceBuffer, Renderer, RenderTree, Shot, View, as_vec, quad_rows
from render.tree.batch import Batch


@pytest.fixture
def canvas():
    context = create_context()
    with offscreen_canvas(context, (64, 1)) as canvas:
        yield canvas
    assert context.error == "GL_NO_ERROR"
    context.release()


def add_quad(tree, x, fill=(0, 0, 1, 1, 0)):
    row = tree.add(tree.root, int(x))
    row.move(x, 0)
    row.set_quads(as_vec(quad_rows(0, 0, 1, 0, 0, 1, *fill, 0, 1, 1, 1, 1)))
    return row


def test_images_stay_whole_as_the_atlas_grows_and_adds_pages(canvas, monkeypatch):
    monkeypatch.setattr("render.atlas.FIRST_SIDE", 32)
    monkeypatch.setattr("render.atlas.USUAL_SIDE", 64)
    random, renderer, tree = np.random.default_rng(1), Renderer(canvas.context), RenderTree()
    instances, view = InstanceBuffer(canvas.context), View.plain((64, 1))
    colours, covered = random.integers(0, 255, (64, 4), np.uint8), set()
    colours[:, 3] = 255
    for x, colour in enumerate(colours):
        width, height = {20: (9, 90), 40: (100, 70)}.get(x) or random.integers(1, 40, 2).tolist()
        renderer.begin()
        page, left, top = renderer.atlas.place(Image(np.tile(colour, (height, width, 1))))
        texels = {(int(page), left + i, top + j) for i in range(width) for j in range(height)}
        if page % 1:  # it is stored transposed
            texels = {(layer, j, i) for layer, i, j in texels}
        assert not texels & covered
        covered |= texels
        tree.begin()
        add_quad(tree, x, (left, top, left + width, top + height, page))
        tree.finish()
        instances.update(tree, tree.world, view)
        Shot(renderer, instances, view, canvas.framebuffer, canvas.viewport).draw_nodes()
    np.testing.assert_array_equal(read_picture(canvas)[0], colours)
    assert (renderer.draw_calls, renderer.atlas.texture().layers > 1) == (1, True)
    instances.release()
    renderer.release()


@pytest.mark.parametrize(
    "sizes",
    [
        [(4_200, 300)],
        [(300, 4_200), (4_200, 300)],
        [(8_192, 16), (16, 8_192), *[(32, 32)] * 200],
        [(1_030, 1_030)],
        [(100 + 7 * index % 60, 100 + 11 * index % 90) for index in range(150)],
    ],
)
def test_the_atlas_is_in_proportion_to_its_images(canvas, sizes):
    atlas = Atlas(canvas.context)
    for width, height in sizes:
        atlas.place(Image(np.zeros((height, width, 4), np.uint8)))
    assert np.prod(atlas.texture().size) <= 2 * sum(width * height for width, height in sizes) + 8_192 * 256
    atlas.release()


def test_a_batch_holds_what_is_near_the_camera_and_is_packed_only_when_that_changes():
    tree, batch = RenderTree(), Batch()
    rows = [add_quad(tree, 10.0 * x) for x in range(1000)]

    def pack(x):
        tree.begin()
        tree.finish()
        return bool(batch.pack(tree, tree.world, x, 0.0, 100.0, 100.0, True))

    assert (pack(500.0), batch.instances.count) == (True, 25)
    assert not pack(500.0) and not pack(520.0)
    rows[900].move(8000, 0)
    assert not pack(520.0)
    rows[900].move(500, 0)
    assert (pack(520.0), batch.instances.count) == (True, 26)
    assert (pack(-500.0), batch.instances.count) == (True, 0)


def test_an_image_is_bytes_in_four_channels():
    for pixels in (np.zeros((2, 2, 3), np.uint8), np.zeros((2, 2, 4)), np.zeros((0, 2, 4), np.uint8), [1]):
        with pytest.raises(ValueError, match="height by width by 4 bytes"):
            Image(pixels)
