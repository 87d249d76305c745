"""Drawing one scene: its render targets, its world through each camera, its effects, and its overlay."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nodes.core.camera.camera import Camera
from nodes.core.lifecycle import is_shown, lineage
from nodes.core.material import Material
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.state import sibling_rank
from nodes.drawing.picture import Picture
from nodes.drawing.render_sync import RenderSync
from nodes.drawing.target import RenderTarget
from render import InstanceBuffer, Renderer, RenderPass, Shot, Space, View, Viewport

if TYPE_CHECKING:
    import moderngl


class SceneRenderer:
    def __init__(self, scene: Scene, renderer: Renderer) -> None:
        self._scene = scene
        self._renderer = renderer
        self._painter = scene._renderer_ = RenderSync(scene, renderer.atlas)
        self._films: dict[object, InstanceBuffer] = {}
        self._unused: dict[object, InstanceBuffer] = {}
        self._pass: RenderPass | None = None

    def draw(self, picture: Picture, now: float) -> None:
        scene, painter = self._scene, self._painter
        world, plain = painter.stage.world, View.plain(picture.size)
        shown: dict[Camera | None, View] = {camera: camera._view_() for camera in scene._shown_cameras_()}
        shown = shown or {None: plain}
        filming = {camera: camera._view_() for camera in scene._cameras_ if camera.target is not None}
        for camera in scene._cameras_:
            if camera._render_item_ is not None:  # what is below it goes where it has followed to
                painter.unsynced[camera] = None
        painter.see(world, [*shown.values(), *filming.values()], picture.density)
        painter.see(painter.overlay, [plain], picture.density)
        painter.update(now)
        if scene.render_pass is not self._pass:
            if not isinstance(scene.render_pass, RenderPass):
                raise TypeError(
                    f"render_pass is an instance of a RenderPass, with its brackets, not {scene.render_pass!r}"
                )
            self._drop_pass()
            self._pass = scene.render_pass
        self._films, self._unused = {}, self._films | self._unused  # a picture that failed leaves some in both
        if painter.targets:
            self._draw_targets(filming)
        for seer, view in shown.items():
            viewport = picture.viewport
            if seer is not None and seer.viewport is not None:
                viewport, view = picture.pixels_of(seer.viewport), picture.fitted(view, seer.viewport)
            self._draw_world(seer, view, picture.framebuffer, viewport)
        if scene.effects:
            picture.apply(scene.effects)
        if painter.overlay.order:
            self._shot(painter.overlay, painter.overlay, plain, picture.framebuffer, picture.viewport).draw_nodes()
        while self._unused:
            self._unused.popitem()[1].release()

    def release(self) -> None:
        for film in (self._films | self._unused).values():
            film.release()
        self._drop_pass()
        self._scene._renderer_ = None

    def _draw_targets(self, filming: dict[Camera, View]) -> None:
        """Each comes after the targets that it shows or samples. In a circle, the latest in the tree comes first."""
        spaces, world = self._painter.targets, self._painter.stage.world
        cameras: dict[RenderTarget, list[Camera]] = {}
        needs: dict[RenderTarget, set[object]] = {}
        for target in sorted(spaces, key=_ranks, reverse=True):
            if target._inside_ is not None and is_shown(target):
                cameras[target] = [camera for camera in filming if camera.target is target]
                films = [self._expose(camera, world, filming[camera]) for camera in cameras[target]]
                films.append(self._expose(target, spaces[target], target._inside_))
                needs[target] = {texture for film in films for texture in _textures_in(film)} - {target._texture_}
        while needs:
            stale = {target._texture_ for target in needs}
            target = next((each for each in needs if needs[each].isdisjoint(stale)), next(iter(needs)))
            del needs[target]
            assert target._inside_ is not None
            with target._drawing_(self._renderer) as surface:
                whole = (0, 0, *surface.size)
                for camera in cameras[target]:
                    self._draw_world(camera, filming[camera], surface.framebuffer, whole)
                self._shot(target, spaces[target], target._inside_, surface.framebuffer, whole).draw_nodes()

    def _draw_world(
        self, camera: Camera | None, view: View, framebuffer: "moderngl.Framebuffer", viewport: Viewport
    ) -> None:
        shot = self._shot(camera, self._painter.stage.world, view, framebuffer, viewport)
        if camera is not None and camera.background is not None:
            shot.fill(camera.background)
        if type(render_pass := self._scene.render_pass) is not RenderPass:  # a user's may call GL straight away
            shot.aim()
        render_pass.draw(shot)

    def _shot(
        self, key: object, space: Space, view: View, framebuffer: "moderngl.Framebuffer", viewport: Viewport
    ) -> Shot:
        film = self._films.get(key) or self._expose(key, space, view)
        return Shot(self._renderer, film, view, framebuffer, viewport, self._painter.rigs.get(space))

    def _expose(self, key: object, space: Space, view: View) -> InstanceBuffer:
        film = self._films[key] = (
            self._unused.pop(key) if key in self._unused else InstanceBuffer(self._renderer.context)
        )
        shifts = key._pixel_shifts_() if isinstance(key, Camera) else {}
        film.update(
            self._painter.stage,
            space,
            view,
            {node._render_item_: by for node, by in shifts.items() if node._render_item_},
        )
        return film

    def _drop_pass(self) -> None:
        if self._pass is not None:
            self._pass.release()
            self._pass = None


def _ranks(node: Node) -> list[int]:
    """They compare as the places of nodes in the tree do."""
    return [sibling_rank(member) for member in lineage(node)][::-1]


def _textures_in(film: InstanceBuffer) -> Iterator[object]:
    """The `_texture_` of each render target that a film shows or samples, among other things."""
    for run in film.batch.runs:
        yield run.row.custom
        if isinstance(material := run.style.material, Material):
            yield from (value._texture_ for value in material._given.values() if isinstance(value, RenderTarget))
