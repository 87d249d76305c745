"""Drawing one scene: its render targets, its world through each camera, its effects, and its overlay."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from nodes.core.affine import Point
from nodes.core.camera.camera import Camera
from nodes.core.camera.state import active_cameras, shown_cameras, view_and_shifts
from nodes.core.lifecycle import is_shown, lineage
from nodes.core.material import Material, uniforms_of
from nodes.core.node import Node
from nodes.core.render_texture import RenderTexture, texture_of
from nodes.core.scene import Scene
from nodes.core.state import sibling_rank
from nodes.drawing.backbuffer import Backbuffer
from nodes.drawing.render_sync import RenderSync
from nodes.drawing.target import RenderTarget, aim_texture
from render import DEFAULT_LAYERS, InstanceBuffer, Renderer, RenderPass, Shot, Space, View, Viewport

if TYPE_CHECKING:
    import moderngl


class SceneRenderer:
    def __init__(self, scene: Scene, renderer: Renderer) -> None:
        self._scene, self._renderer = scene, renderer
        self._sync = RenderSync(scene, renderer.atlas)
        self._buffers: dict[object, InstanceBuffer] = {}  # by the camera, target or space that each is for
        self._old_buffers: dict[object, InstanceBuffer] = {}  # those of the last frame that this one has yet to use
        self._shifts: dict[object, dict[Node, Point]] = {}  # this frame's, by camera
        self._pass: RenderPass | None = None

    def draw(self, backbuffer: Backbuffer, now: float, instead: View | None) -> None:
        scene, sync, plain = self._scene, self._sync, instead or View.plain(backbuffer.size)
        shown: dict[Camera | None, View] = {}
        offscreen: dict[Camera, View] = {}
        self._shifts = {}
        for camera in () if instead else shown_cameras(scene):
            shown[camera], self._shifts[camera] = view_and_shifts(camera)
        shown = shown or {None: instead or plain._replace(cull_mask=DEFAULT_LAYERS)}
        for camera in active_cameras(scene):
            if camera.target is not None:
                offscreen[camera], self._shifts[camera] = view_and_shifts(camera)
            if camera in sync.items:  # following moves a camera, and so its children, without a write
                sync.unsynced[camera] = None
        sync.set_views(sync.tree.world, [*shown.values(), *offscreen.values()], backbuffer.density)
        sync.set_views(sync.overlay, [plain], backbuffer.density)
        sync.place_items()
        textures = {
            target: aim_texture(target, sync) for target in cast("dict[RenderTarget, Space]", sync.target_spaces)
        }
        sync.paint_items(now)
        if scene.render_pass is not self._pass:
            if not isinstance(scene.render_pass, RenderPass):
                raise TypeError(
                    f"render_pass is an instance of a RenderPass, with its brackets, not {scene.render_pass!r}"
                )
            self._drop_pass()
            self._pass = scene.render_pass
        self._buffers, self._old_buffers = {}, self._buffers | self._old_buffers  # a failed frame leaves some in both
        if textures:
            self._draw_targets(textures, offscreen)
        for viewer, view in shown.items():
            viewport = backbuffer.viewport
            if viewer is not None and viewer.viewport is not None:
                view, viewport = backbuffer.fitted(view, viewer.viewport)
            self._draw_world(viewer, view, backbuffer.framebuffer, viewport)
        if scene.effects:
            backbuffer.apply(scene.effects)
        if sync.overlay.order:
            self._shot(sync.overlay, sync.overlay, plain, backbuffer.framebuffer, backbuffer.viewport).draw_nodes()
        while self._old_buffers:
            self._old_buffers.popitem()[1].release()

    def release_graphics(self) -> None:
        """Free all that the scene has in GL, which its next picture makes again."""
        for buffer in (self._buffers | self._old_buffers).values():
            buffer.release()
        self._buffers, self._old_buffers = {}, {}
        self._drop_pass()
        self._sync.release_graphics()
        for texture in filter(None, map(texture_of, self._sync.target_spaces)):
            texture.release()

    def release(self) -> None:
        self.release_graphics()
        self._sync.close()

    def _draw_targets(self, textures: dict[RenderTarget, RenderTexture], views: dict[Camera, View]) -> None:
        """Draw each target after those that it shows or samples. In a cycle, the latest in the tree comes first."""
        spaces, world = self._sync.target_spaces, self._sync.tree.world
        needs: dict[RenderTarget, set[object]] = {}
        for target in sorted(textures, key=_tree_order, reverse=True):
            if (inside := textures[target].view) is not None and is_shown(target):
                buffers = [self._fill(camera, world, views[camera]) for camera in views if camera.target is target]
                buffers.append(self._fill(target, spaces[target], inside))
                needs[target] = {texture for buffer in buffers for texture in _textures_in(buffer)} - {textures[target]}
        while needs:
            stale = {textures[target] for target in needs}
            target = next((each for each in needs if needs[each].isdisjoint(stale)), next(iter(needs)))
            del needs[target]
            with textures[target].drawing(self._renderer, target.background, target.keep) as surface:
                whole, inside = (0, 0, *surface.size), cast(View, textures[target].view)
                for camera, view in views.items():
                    if camera.target is target:
                        self._draw_world(camera, view, surface.framebuffer, whole)
                self._shot(target, spaces[target], inside, surface.framebuffer, whole).draw_nodes()

    def _draw_world(
        self, camera: Camera | None, view: View, framebuffer: "moderngl.Framebuffer", viewport: Viewport
    ) -> None:
        shot = self._shot(camera, self._sync.tree.world, view, framebuffer, viewport)
        if camera is not None and camera.background is not None:
            shot.fill(camera.background)
        if type(render_pass := self._scene.render_pass) is not RenderPass:  # a user's may call GL straight away
            shot.aim()
        render_pass.draw(shot)

    def _shot(
        self, key: object, space: Space, view: View, framebuffer: "moderngl.Framebuffer", viewport: Viewport
    ) -> Shot:
        buffer = self._buffers.get(key) or self._fill(key, space, view)
        return Shot(self._renderer, buffer, view, framebuffer, viewport, self._sync.light_sets.get(space))

    def _fill(self, key: object, space: Space, view: View) -> InstanceBuffer:
        """Bring an instance buffer up to date with what a view sees of a space."""
        old = self._old_buffers.pop(key, None)
        buffer = self._buffers[key] = old or InstanceBuffer(self._renderer.context)
        items, shifts = self._sync.items, self._shifts.get(key)
        shifted = {items[node]: by for node, by in shifts.items() if node in items} if shifts else {}
        buffer.update(self._sync.tree, space, view, shifted)
        return buffer

    def _drop_pass(self) -> None:
        if self._pass is not None:
            self._pass.release()
            self._pass = None


def _tree_order(node: Node) -> list[int]:
    return [sibling_rank(member) for member in lineage(node)][::-1]


def _textures_in(buffer: InstanceBuffer) -> Iterator[object]:
    """The `RenderTexture`s that a buffer's items show or sample, among other things."""
    for run in buffer.batch.runs:
        yield run.item.custom
        if isinstance(material := run.style.material, Material):
            yield from map(texture_of, uniforms_of(material).values())
