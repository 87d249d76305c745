"""Drawing a game's scenes onto a canvas."""

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from nodes.core.camera.state import active_cameras
from nodes.core.colors import RGBA, rgba
from nodes.core.context import GameContext
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener, SceneStack
from nodes.core.state import time_of
from nodes.core.transition_player import TransitionPlayer
from nodes.drawing.backbuffer import Backbuffer
from nodes.drawing.scene_renderer import SceneRenderer
from reactor import GlCanvas
from render import Image, Renderer, Shader, ShaderError, View

if TYPE_CHECKING:
    import moderngl

SOFTWARE_LIGHT_TEXELS = 480 * 270
"""A window with no GPU has light maps of about this size. A screenshot is the same on every machine."""


class _Renderers:
    """Makes the renderer that an application's runs share."""

    def __init__(self, closing: ExitStack) -> None:
        self._closing = closing
        self._renderer: Renderer | None = None

    def of(self, context: "moderngl.Context") -> Renderer:
        if self._renderer is None:
            self._renderer = Renderer(context)
            self._closing.callback(self._renderer.release)
        return self._renderer


class GameRenderer(SceneListener):
    """Owns what a run has in GL. It makes nothing until the first picture. Images and programs outlast a restart."""

    def __init__(self, game: GameContext) -> None:
        self._game, self._size = game, game.size
        self._renderer: Renderer | None = None
        self._scene_renderers: dict[Scene, SceneRenderer] = {}
        self._density = 1.0  # of the last picture
        self._stops_at_overlay = False

    def draw(self, canvas: GlCanvas, view: View | None = None) -> None:
        """With a `view`, the world and the overlay are both seen through that, and no camera counts."""
        game, stack = self._game, self._game.services[SceneStack]
        if self._renderer is None:
            self._renderer = game.runtime.keep(_Renderers).of(canvas.context)
        renderer = self._renderer
        renderer.begin()
        renderer.light_resolution = 1.0
        if renderer.is_software and canvas.framebuffer is canvas.context.screen:
            renderer.light_resolution /= max(1, round(math.sqrt(math.prod(self._size) / SOFTWARE_LIGHT_TEXELS)))
        behind = stack.behind_overlay
        scenes = behind if self._stops_at_overlay else stack.shown
        scenes = [scene for scene in scenes if scene.visible and scene.enabled]
        effects = [] if self._stops_at_overlay else game.effects
        player = game.services.existing(TransitionPlayer)
        mix = None if player is None else player.material_now()
        backbuffer = Backbuffer(
            renderer, self._size if view is None else canvas.viewport[2:], canvas.framebuffer, canvas.viewport
        )
        viewports = [camera.viewport for scene in scenes for camera in active_cameras(scene) if camera.viewport]
        if mix or effects or any(scene.effects for scene in scenes) or not all(map(backbuffer.holds, viewports)):
            backbuffer.go_offscreen()
        backbuffer.clear(self._background)
        self._draw_scenes([scene for scene in scenes if scene in behind], renderer, backbuffer, view)
        if mix is not None:
            backbuffer.apply([mix])
        self._draw_scenes([scene for scene in scenes if scene not in behind], renderer, backbuffer, view)
        if effects:
            backbuffer.apply(effects)
        backbuffer.present()
        self._density = backbuffer.density

    def picture_behind_overlay(self) -> Image:
        """A headless run that has shown no need of GL gets only the background."""
        runtime = self._game.runtime
        if self._game.headless and not self.has_drawn and runtime.settings.screenshot is None:
            pixels = np.full((1, 1, 4), np.rint(np.multiply(self._background, 255)), np.uint8)
        else:
            self._stops_at_overlay = True
            try:
                pixels = runtime.screenshot(self._density if self._game.headless else "full")
            finally:
                self._stops_at_overlay = False
        if pixels[..., 3].min() < 255:
            pixels[..., :3] = pixels[..., :3] * (pixels[..., 3:] / 255) + 0.5
        return Image(pixels)

    @property
    def _background(self) -> RGBA:
        return rgba(self._game.background, "background")

    def _draw_scenes(self, scenes: list[Scene], renderer: Renderer, backbuffer: Backbuffer, view: View | None) -> None:
        for scene in scenes:
            if scene not in self._scene_renderers:
                self._scene_renderers[scene] = SceneRenderer(scene, renderer)
            renderer.time = time_of(scene)
            self._scene_renderers[scene].draw(backbuffer, self._game.time, view)
        renderer.time = self._game.time

    @property
    def has_drawn(self) -> bool:
        return self._renderer is not None

    def forget_images(self) -> None:
        """Have the next picture paint every node again, and send every image to GL again."""
        if self._renderer is not None:
            self._renderer.atlas.empty()
            self._renderer.textures.release()

    def check_shader(self, old: Shader, new: Shader) -> None:
        """Raise if a new shader fails to compile where the old one does not, even if no node shows it just now."""
        if self._renderer is not None:
            try:
                self._renderer.programs.get("surface", ("SURFACE",), old)
            except ShaderError:
                return
            self._renderer.programs.get("surface", ("SURFACE",), new)

    def release_graphics(self) -> None:
        """Free all that the run has in GL. The next picture makes it again."""
        for scene_renderer in self._scene_renderers.values():
            scene_renderer.release_graphics()
        if self._renderer is not None:
            self._renderer.release()

    def scene_ended(self, scene: Scene) -> None:
        if scene_renderer := self._scene_renderers.pop(scene, None):
            scene_renderer.release()

    def release(self) -> None:
        for scene in list(self._scene_renderers):
            self.scene_ended(scene)
        self._renderer = None
