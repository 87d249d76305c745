"""What a driver is not asked to do in the middle of a game."""

import re

import moderngl
import numpy as np
import trio

from nodes import Game, Label, Line, Scene, Sketch, Sprite
from reactor import script
from reactor.display.offscreen import create_context
from render import Atlas, Image, programs


def test_a_growing_atlas_sends_each_image_once(monkeypatch):
    monkeypatch.setattr("render.atlas.FIRST_SIDE", 32)
    monkeypatch.setattr("render.atlas.USUAL_SIDE", 64)
    sent, write = [], moderngl.TextureArray.write

    def noting(texture, data, *rest):
        sent.append(len(data) if isinstance(data, bytes) else 0)
        write(texture, data, *rest)

    monkeypatch.setattr(moderngl.TextureArray, "write", noting)
    context, random = create_context(), np.random.default_rng(1)
    atlas, images = Atlas(context), [Image(random.integers(0, 255, (15, 13, 4), np.uint8)) for _ in range(40)]
    sizes = {atlas.place(image) and atlas.texture().size for image in images}
    width, height, pages = atlas.texture().size
    texels = np.frombuffer(atlas.texture().read(), np.uint8).reshape(pages, height, width, 4)
    for image in images:
        page, left, top = atlas.place(image)
        np.testing.assert_array_equal(texels[page, top : top + 15, left : left + 13], image.pixels)
    assert len(sizes) > 3 and pages > 1 and sum(sent) == 40 * 15 * 13 * 4
    atlas.release()
    context.release()


def test_a_gpu_compiles_nothing_after_the_first_picture_and_draws_the_same(monkeypatch):
    compiled, init = [], programs.Program.__init__
    monkeypatch.setattr(programs.Program, "__init__", lambda *arguments: compiled.append(1) or init(*arguments))
    image = Image(np.random.default_rng(1).integers(0, 255, (16, 16, 4), np.uint8))

    class Level(Scene):
        @script
        async def run(self):
            sprite, sketch = self.add(Sprite(image, position=(10, 10))), self.add(Sketch())
            changes = [
                lambda: None,
                lambda: setattr(sprite, "flash_amount", 0.5),
                lambda: sketch.circle((30, 10), 8, (1, 0, 0)),
                lambda: self.add(Sprite(image, position=(50, 10), filter="nearest", scale=1.5)),
                lambda: self.add(Sprite(image, position=(10, 30), filter="mipmap", scale=0.4)),
                lambda: self.add(Line([(20, 25), (40, 35), (22, 40)], width=5, color=(0, 1, 0, 0.5))),
                lambda: self.add(Label("Hi", position=(48, 40), outline=2, opacity=0.5)),
            ]
            pictures, counts = [], []
            for change in changes:
                change()
                await trio.sleep(0.01)
                pictures.append(self.game.screenshot())
                counts.append(len(compiled))
            self.finish((np.array(pictures, int), counts[-1] - counts[0]))

    in_software, compiled_late = Game(Level, size=(64, 56)).simulate().value
    assert compiled_late >= 6
    monkeypatch.setattr("render.renderer._SOFTWARE", re.compile("no such renderer"))
    on_a_gpu, compiled_late = Game(Level, size=(64, 56)).simulate().value
    assert compiled_late == 0 and np.abs(on_a_gpu - in_software).max() <= 1
