"""Drawing one space of a stage, through one view, into one viewport."""

import copy
import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol, cast

from render.instance_buffer import InstanceBuffer
from render.lighting.light_map import UNIT, light_map
from render.lighting.light_set import LightSet
from render.programs import Program, Shading
from render.renderer import Renderer, Viewport
from render.surfaces import Surface, premultiply
from render.tree.batch import Run
from render.tree.items import RenderItem
from render.tree.layout import ADD_BLEND, NEEDS_FIGURES, NEEDS_MIPMAPS, NEEDS_NEAREST, NEEDS_UNIONS, NORMAL_BLEND
from render.unions import Page
from render.view import Axes, Point, View

if TYPE_CHECKING:
    import moderngl

_NEEDS = {NEEDS_FIGURES: "FIGURES", NEEDS_NEAREST: "NEAREST_TOO", NEEDS_MIPMAPS: "MIPMAPS"}
_DEFINES = [tuple(name for bit, name in _NEEDS.items() if needs & bit) for needs in range(16)]
_COVERAGE_UNIT = 1


def _is_lit(run: Run) -> bool:
    """The other blends work on what has been lit already. Added quads share runs, and the shader passes them over."""
    return bool(run.style.lit) and run.style.blend in (NORMAL_BLEND, ADD_BLEND)


class Custom(Protocol):
    """What a row draws with calls of its own, in its turn among the quads."""

    def draw(self, shot: "Shot", run: Run) -> None:
        """The blend and the scissor are set. `shot.program(run, ...)` has the row's transform, colour and material."""

    def release(self) -> None:
        """Free what it has in GL. It may be drawn again afterwards."""


class Shot:
    """What a render pass is given: one camera's turn to draw."""

    def __init__(
        self,
        renderer: Renderer,
        film: InstanceBuffer,
        view: View,
        framebuffer: "moderngl.Framebuffer",
        viewport: Viewport,
        rig: LightSet | None = None,
    ) -> None:
        self.renderer = renderer
        self.view = view
        self.framebuffer = framebuffer
        self.viewport = viewport
        """Left, bottom, width and height, in the framebuffer's pixels."""
        self._film = film
        self._rig = rig if rig is not None and rig.has_light() else None
        self._light_maps: list[Surface] = []  # at most one, which its copies share
        self._defines: tuple[str, ...] = ()
        self._uniforms: Mapping[str, Any] = {}

    @property
    def context(self) -> "moderngl.Context":
        return self.renderer.context

    @property
    def world_to_clip(self) -> tuple[float, ...]:
        """For a `mat3` uniform."""
        return self.view.to_clip()

    def surface(self) -> Surface:
        """A clear surface of the viewport's size, lent until the frame ends."""
        surface = self.renderer.textures.surface(self.viewport[2:])
        surface.clear()
        return surface

    def into(self, surface: Surface) -> "Shot":
        """The same shot, aimed at the whole of a surface."""
        shot = copy.copy(self)
        shot.framebuffer, shot.viewport = surface.framebuffer, (0, 0, *surface.size)
        return shot

    def aim(self) -> None:
        """Make its framebuffer and viewport current, with the normal blend for premultiplied alpha."""
        self.renderer.aim(self.framebuffer, self.viewport)
        self.renderer.blend(NORMAL_BLEND)

    def show(self, surface: Surface, material: Shading | None = None) -> None:
        """Lay a surface over the whole viewport, through any material."""
        shader, uniforms = (None, None) if material is None else material._shading()
        density = self.viewport[2] / self.view.size[0]
        self.renderer.copy(surface, self.framebuffer, self.viewport, shader, uniforms, density, over=True)

    def fill(self, color: tuple[float, float, float, float]) -> None:
        """Lay a colour, with straight alpha, over the whole viewport."""
        if color[3] == 1:
            self.framebuffer.clear(*color, viewport=self.viewport)
        else:
            texel = self.renderer.textures.surface((1, 1))
            texel.clear(premultiply(color))
            self.show(texel)
        self.aim()

    def draw_nodes(self, defines: tuple[str, ...] = (), uniforms: Mapping[str, Any] = MappingProxyType({})) -> None:
        """Draw what the camera sees. The arguments reach every program, and are for the engine's own passes."""
        runs, lit = self._film.batch.runs, defines
        if self._rig is not None and any(map(_is_lit, runs)):
            if not self._light_maps:
                self._light_maps.append(light_map(self, self._rig, self._film))
            x, y, width, height = self.viewport
            to_map = 1 / width, 1 / height, -x / width, -y / height
            lit, uniforms = (*defines, "LIT"), {**uniforms, "r_light_map": UNIT, "r_to_light_map": to_map}
        self._draw(runs, defines, lit, uniforms)

    def shows_normal_maps(self) -> bool:
        """Whether a lit quad in the box round the view has one."""
        batch, reach = self._film.batch, self.view.reach
        runs = filter(_is_lit, batch.runs) if self.renderer.atlas.has_normals else ()
        return any(batch.shows_normals(run, *self.view_of(run).centre, *reach) for run in runs)

    def draw_normals(self) -> None:
        """Draw how the lit nodes lean, in place of their colours."""
        self._draw(list(filter(_is_lit, self._film.batch.runs)), ("NORMALS",), ("NORMALS",), {"r_normals": UNIT})

    def _draw(self, runs: list[Run], unlit: tuple[str, ...], lit: tuple[str, ...], uniforms: Mapping[str, Any]) -> None:
        renderer, clip = self.renderer, None
        self._uniforms = uniforms
        self.aim()
        for run in runs:
            self._defines = lit if lit is not unlit and _is_lit(run) else unlit
            if run.style.clip is not clip:
                clip = run.style.clip
                self.framebuffer.scissor = self._scissor(run)
            renderer.blend(run.style.blend)
            if run.row.custom is not None:
                cast(Custom, run.row.custom).draw(self, run)
            else:
                self._draw_quads(run)
        if clip is not None:
            self.framebuffer.scissor = self.viewport

    def _draw_quads(self, run: Run) -> None:
        first = run.first
        if run.needs & NEEDS_UNIONS:
            to_clip = self.view_of(run).to_clip((run.origin_x, run.origin_y))
            for page in self._film.pages(run, to_clip, self.viewport[2:]):
                self._draw_plain(run, first, page.first)
                self._draw_page(run, page)
                first = page.first + len(page.places)
        self._draw_plain(run, first, run.first + run.count)

    def _draw_plain(self, run: Run, first: int, end: int) -> None:
        if end > first:
            self._film.draw(self.program(run, "quads", _DEFINES[run.needs]), first, end - first)
            self.renderer.draw_calls += 1

    def _draw_page(self, run: Run, page: Page) -> None:
        """Both of the passes that `render/unions.py` describes."""
        renderer, context, places = self.renderer, self.context, self.renderer.stream("unions", page.places)

        def draw(defines: tuple[str, ...], only_boxes: bool, **uniforms: Any) -> None:
            needs = ("FIGURES", "ONLY_BOXES") if only_boxes else _DEFINES[run.needs]
            program = self.program(run, "quads", (*needs, "UNIONS", *defines))
            for name, value in uniforms.items():
                program[name] = value
            for column in range(2):
                program.array.bind(5 + column, "f", places, "4f", offset=16 * column, stride=32, divisor=1)
            self._film.draw(program, page.first, len(page.places))
            renderer.draw_calls += 1

        coverage = renderer.coverage.cleared_for(page)
        renderer.aim(coverage.framebuffer, (0, 0, *page.size))
        context.blend_equation, context.blend_func = (context.MAX, context.FUNC_ADD), (context.ONE, context.ONE)
        try:
            draw(("FIRST_PASS",), page.strokes, r_page_size=page.size)
        finally:  # a material may not compile
            context.blend_equation = context.FUNC_ADD, context.FUNC_ADD
            self.framebuffer.use()
        renderer.blend(run.style.blend)
        coverage.texture.use(_COVERAGE_UNIT)
        defines = ("SECOND_PASS", "STROKES") if page.strokes else ("SECOND_PASS",)
        draw(defines, page.only_boxes, r_coverage_buffer=_COVERAGE_UNIT, r_viewport_corner=self.viewport[:2])

    def program(self, run: Run, vertex: str, defines: tuple[str, ...], size: tuple[float, float] = (1, 1)) -> Program:
        """A program that is ready for a run. A custom row's takes points in its own coordinates, divided by `size`."""
        renderer, row, material = self.renderer, run.row, run.style.material
        shader, uniforms = (None, {}) if material is None else cast(Shading, material)._shading()
        defines += (*self._defines, "TRANSPOSED_TOO") if renderer.atlas.has_transposed else self._defines
        program = renderer.program(vertex, defines, shader, uniforms)
        origin, axes = (run.origin_x, run.origin_y), (1.0, 0.0, 0.0, 1.0)
        if row.custom is not None:
            origin, axes = self.origin_of(row), (row.a * size[0], row.b * size[0], row.c * size[1], row.d * size[1])
            alpha = row.alpha
            cover = 0 if run.style.blend == ADD_BLEND else alpha
            program["r_tint"] = row.tint_red * alpha, row.tint_green * alpha, row.tint_blue * alpha, cover
        self.set_transform(program, run, origin, axes)
        if "r_atlas" in program:
            texture = renderer.atlas.texture()
            texture.use(0)
            program["r_texel_size"] = 1 / texture.width, 1 / texture.height
        if "r_light_map" in program:
            self._light_maps[0].texture.use(UNIT)
        elif "r_normals" in program:
            renderer.atlas.normals().use(UNIT)
        for name, value in self._uniforms.items():
            program[name] = value
        return program

    def set_transform(self, program: Program, run: Run, origin: Point, axes: Axes) -> None:
        """Have a program take its points in the coordinates that have this origin and these axes in the world."""
        program["r_to_clip"] = a, b, _, c, d, _, x, y, _ = self.view_of(run).to_clip(origin, axes)
        program["r_pixels"] = width, height = self.viewport[2:]
        if "r_to_pixels" in program:
            across, down = width / 2, -height / 2
            fractions = (x + 1) * across % 1, (y - 1) * down % 1
            program["r_to_pixels"] = a * across, b * down, 0, c * across, d * down, 0, *fractions, 1
        if "r_to_world" in program:
            program["r_to_world"] = (*axes[:2], 0, *axes[2:], 0, *origin, 1)

    def origin_of(self, row: RenderItem) -> Point:
        """Where in the world this camera draws a row."""
        right, down = self._film.shift_of(row)
        return row.left + right, row.top + down

    def view_of(self, run: Run) -> View:
        """The view, as a run's layer shifts it."""
        view = self.view
        if view.parallax and run.style.shifts():
            return view._replace(centre=view.layer_centre(run.style.seen_from(*view.centre)))
        return view

    def _scissor(self, run: Run) -> Viewport:
        """The viewport's pixels that lie in the upright box round each of the windows above a run."""
        view, (x, y, width, height) = self.view_of(run), self.viewport
        left, top, right, bottom = 0.0, 0.0, *view.size
        row: RenderItem | None = run.style.clip
        while row is not None and row.own_style is not None and row.parent is not None:
            window, origin = row.own_style.window, self.origin_of(row)
            corners = [
                view.to_screen((origin[0] + row.a * u + row.c * v, origin[1] + row.b * u + row.d * v))
                for u in window[::2]
                for v in window[1::2]
            ]
            xs, ys = zip(*corners, strict=True)
            left, top, right, bottom = max(left, min(xs)), max(top, min(ys)), min(right, max(xs)), min(bottom, max(ys))
            row = row.parent.style.clip if row.parent.style.space is row.style.space else None
        if left >= right or top >= bottom:
            return x, y, 0, 0
        left, right = (math.floor(side * width / view.size[0] + 0.5) for side in (left, right))
        top, bottom = (math.floor(side * height / view.size[1] + 0.5) for side in (top, bottom))
        return x + left, y + height - bottom, right - left, bottom - top


class RenderPass:
    """How a scene's world is drawn, once for each camera. Subclass it, and set `scene.render_pass`."""

    def draw(self, shot: Shot) -> None:
        shot.draw_nodes()

    def release(self) -> None:
        """Called when the scene ends, or gets another pass: free what it has made in GL."""
