"""Drawing a game's scenes onto a canvas."""

import math
from collections.abc import Sequence

from nodes.core.colors import RGBA
from nodes.core.context import GameContext
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.drawing.picture import Picture
from nodes.drawing.scene_renderer import SceneRenderer
from reactor import GlCanvas
from render import Renderer, Shader, ShaderError

SOFTWARE_LIGHT_TEXELS = 480 * 270
"""A window with no GPU has light maps of about this size. A screenshot is the same on every machine."""


class GameRenderer(SceneListener):
    """Owns all that a game has in GL. It makes nothing until the first picture."""

    def __init__(self, game: GameContext) -> None:
        self._game, self._size = game, game.size
        self._renderer: Renderer | None = None
        self._easels: dict[Scene, SceneRenderer] = {}

    def draw(self, canvas: GlCanvas, scenes: Sequence[Scene], background: RGBA, now: float) -> None:
        if self._renderer is None:
            self._renderer = Renderer(canvas.context)
        renderer = self._renderer
        renderer.begin()
        renderer.light_resolution = 1.0
        if renderer.is_software and canvas.framebuffer is canvas.context.screen:
            renderer.light_resolution /= max(1, round(math.sqrt(math.prod(self._size) / SOFTWARE_LIGHT_TEXELS)))
        scenes = [scene for scene in scenes if scene.visible and scene.enabled]
        picture = Picture(renderer, self._size, canvas.framebuffer, canvas.viewport)
        viewports = [camera.viewport for scene in scenes for camera in scene._cameras_ if camera.viewport is not None]
        if self._game.effects or any(scene.effects for scene in scenes) or not all(map(picture.holds, viewports)):
            picture.go_offscreen()
        picture.clear(background)
        for scene in scenes:
            if scene not in self._easels:
                self._easels[scene] = SceneRenderer(scene, renderer)
            renderer.time = scene._time_
            self._easels[scene].draw(picture, now)
        renderer.time = now
        if self._game.effects:
            picture.apply(self._game.effects)
        picture.present()

    @property
    def has_drawn(self) -> bool:
        return self._renderer is not None

    def forget_images(self) -> None:
        """Have the next picture paint every node again, and send every image to GL again."""
        if self._renderer is not None:
            self._renderer.atlas.empty()
            self._renderer.textures.release()

    def check_shader(self, old: Shader, new: Shader) -> None:
        """Raise if the new one does not compile as the old one does, even if nothing shows it just now."""
        if self._renderer is not None:
            try:
                self._renderer.programs.get("surface", ("SURFACE",), old)
            except ShaderError:
                return
            self._renderer.programs.get("surface", ("SURFACE",), new)

    def scene_ended(self, scene: Scene) -> None:
        if easel := self._easels.pop(scene, None):
            easel.release()

    def release(self) -> None:
        for scene in list(self._easels):
            self.scene_ended(scene)
        if self._renderer is not None:
            self._renderer.release()
            self._renderer = None
