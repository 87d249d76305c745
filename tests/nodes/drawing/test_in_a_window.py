"""Lights, targets, cameras, particles and effects together, in a real window."""

import numpy as np

from tests.desktop import on_desktop, until
from tests.kit import write_game

SHOW = """
    import numpy as np
    from nodes.drawing.game_renderer import GameRenderer
    from render import Bloom, Vignette

    class Show(Scene):
        @script
        async def run(self):
            self.add(Sketch()).rectangle((0, 0), (900, 900), (0.6, 0.6, 0.6))
            self.add(AmbientLight((0.3, 0.3, 0.3), occlusion=0.5))
            self.add(PointLight((1, 0.7, 0.4), radius=90))
            self.add(Occluder(Box(16, 16), position=(25, 10)))
            self.add(Particles(position=(-20, 0), rate=50, prewarm=1)).pause()
            self.add(Camera(target=self.add(RenderTarget((30, 20), position=(0, 20), lit=False)), zoom=0.3))
            self.add(Camera(viewport=(0, 0, 100, 100)))
            self.add(Camera(viewport=(100, 0, 100, 100), rotation=0.5))
            self.add(Camera(viewport=(170, -20, 60, 50), zoom=0.3))  # which sticks out of the picture
            async for _ in self.input.key("s").pressed:
                self.effects = [] if self.effects else [Bloom(), Vignette()]
                self.game.screenshot(scale=3)
                np.save(self.game.assets.find("my_game.py").with_name("shot"), self.game.screenshot(scale="full"))
                print(self.game.services[GameRenderer]._renderer.context.error)

    game = Game(Show, title="Show", size=(200, 100))
"""


def test_a_resized_window_shows_what_a_screenshot_does_between_black_bars(display, tmp_path):
    def shows(expected):
        height, width, _ = expected.shape
        return np.abs(desktop.pixels()[:height, :width] - expected).max() <= 2

    with on_desktop(display, "Show", write_game(tmp_path, SHOW), "--seconds", 120, "--fps", 10) as desktop:
        for size, bars in ((400, 300), [(50, 50), (0, 0)]), ((500, 150), [(0, 0), (100, 100)]):
            desktop.xdotool("windowsize", "--sync", desktop.window, *size, "key", "s")
            assert desktop.read() == "GL_NO_ERROR"
            expected = np.pad(np.load(tmp_path / "shot.npy")[..., :3].astype(int), [*bars, (0, 0)])
            assert expected.shape[1::-1] == size
            until(lambda expected=expected: shows(expected), "the screenshot's picture", 20)


def test_without_a_gpu_a_large_window_has_a_coarser_light_map_than_its_screenshots(display, tmp_path):
    source = """
        from nodes.drawing.game_renderer import GameRenderer

        async def main(game):
            game.spawn(game.play, scene := Scene())
            await game.tick
            scene.add(Sketch()).circle((0, 0), 9)
            scene.add(PointLight())
            for _ in range(3):
                await game.frame
            game.screenshot()
            print(sorted({surface.size for surface in game.services[GameRenderer]._renderer.textures._surfaces}))
            await trio.sleep_forever()

        game = Game(main, title="Large", size=(960, 540))
    """
    with on_desktop(display, "Large", write_game(tmp_path, source), "--seconds", 60, "--fps", 10) as desktop:
        assert desktop.read() == "[(480, 270), (960, 540)]"
