"""Drawing one space of the render tree, through one view, into one viewport."""

import copy
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol, cast

from render.instance_buffer import InstanceBuffer
from render.lighting.light_map import UNIT, draw_light_map
from render.lighting.light_set import LightSet
from render.own_uniforms import FIRST_LOCATION
from render.programs import Program
from render.quads import as_array
from render.renderer import Renderer, Viewport
from render.shader_sources import Shading
from render.surfaces import Surface, premultiply
from render.tree.draw_run import DrawRun
from render.tree.items import RenderItem, Style
from render.tree.layout import (
    ADD_BLEND,
    NEEDS_FIGURES,
    NEEDS_FLASH,
    NEEDS_MIPMAPS,
    NEEDS_NEAREST,
    NEEDS_UNIONS,
    NORMAL_BLEND,
)
from render.tree.union_pages import UnionPage
from render.view import Axes, Point, View

if TYPE_CHECKING:
    import moderngl

_NEEDS = {NEEDS_FIGURES: "FIGURES", NEEDS_NEAREST: "NEAREST_TOO", NEEDS_MIPMAPS: "MIPMAPS"}
_DEFINES = [tuple(name for bit, name in _NEEDS.items() if needs & bit) for needs in range(32)]
_COVERAGE_UNIT = 1
Tint = tuple[tuple[float, ...], tuple[float, ...]]


def _is_lit(run: DrawRun) -> bool:
    """Other blends act on pixels that are lit already. Additive quads share runs, so the shader leaves those unlit."""
    return bool(run.style.lit) and run.style.blend in (NORMAL_BLEND, ADD_BLEND)


def _own_columns(run: DrawRun) -> int:
    """How many inputs the quads need for the values in which their materials may differ."""
    return cast(Shading, run.style.material)._shading()[0].own_uniforms.columns if len(run.materials) > 1 else 0


def tint_of(item: RenderItem) -> Tint:
    """The uniforms `r_tint` and `r_tint_flash`, for an item that makes its own draw calls."""
    alpha = item.alpha
    cover = 0 if item.style.blend == ADD_BLEND else alpha
    return (
        (item.tint_red * alpha, item.tint_green * alpha, item.tint_blue * alpha, cover),
        (item.added_red * alpha, item.added_green * alpha, item.added_blue * alpha, item.total_flash),
    )


class CustomDraw(Protocol):
    """Something that an item draws with its own GL calls, in its turn among the quads."""

    def draw(self, shot: "Shot", run: DrawRun) -> None:
        """The blend and the scissor are set: leave them so.

        `shot.program` applies the item's transform, colour and material.
        """

    def release(self) -> None:
        """Free its GL objects. It may be drawn again afterwards."""


class Shot:
    """What a render pass is given: one camera's turn to draw."""

    def __init__(
        self,
        renderer: Renderer,
        instances: InstanceBuffer,
        view: View,
        framebuffer: "moderngl.Framebuffer",
        viewport: Viewport,
        light_set: LightSet | None = None,
    ) -> None:
        self.renderer = renderer
        self.view = view
        self.framebuffer = framebuffer
        self.viewport = viewport
        """Left, bottom, width and height, in the framebuffer's pixels."""
        self._instances = instances
        self._light_set = light_set if light_set is not None and light_set.has_light(view) else None
        self._light_maps: list[Surface] = []  # at most one, which the copies of the shot share
        self._layer_views: dict[Style, View] = {}
        self._defines: tuple[str, ...] = ()
        self._uniforms: Mapping[str, Any] = {}

    @property
    def context(self) -> "moderngl.Context":
        return self.renderer.context

    @property
    def world_to_clip(self) -> tuple[float, ...]:
        """The matrix from the world to clip space, as the value of a `mat3` uniform."""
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
        self.renderer.bind(self.framebuffer, self.viewport)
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

    def draw_nodes(self) -> None:
        """Draw what the camera sees."""
        runs = self._instances.batch.runs
        if self._light_set is None or not any(map(_is_lit, runs)):
            self._draw(runs, (), {})
            return
        if not self._light_maps:
            self._light_maps.append(draw_light_map(self, self._light_set, self._instances))
        x, y, width, height = self.viewport
        to_map = 1 / width, 1 / height, -x / width, -y / height
        self._draw(runs, ("LIT",), {"r_light_map": UNIT, "r_to_light_map": to_map})

    def shows_normal_maps(self) -> bool:
        """Whether a lit quad in the box round the view has a normal map."""
        batch, reach = self._instances.batch, self.view.reach
        runs = filter(_is_lit, batch.runs) if self.renderer.atlas.has_normals else ()
        return any(batch.shows_normals(run, *self.view_of(run).centre, *reach) for run in runs)

    def draw_normals(self) -> None:
        """Draw the normals of the lit nodes in place of their colours."""
        self._draw(list(filter(_is_lit, self._instances.batch.runs)), ("NORMALS",), {"r_normals": UNIT})

    def _draw(self, runs: list[DrawRun], defines_if_lit: tuple[str, ...], uniforms: Mapping[str, Any]) -> None:
        clip, blend = None, NORMAL_BLEND
        self._uniforms = uniforms
        self.aim()
        for run in runs:
            self._defines = defines_if_lit if defines_if_lit and _is_lit(run) else ()
            if run.style.clip is not clip:
                clip = run.style.clip
                self.framebuffer.scissor = self._scissor(run)
            if run.style.blend != blend:
                self.renderer.blend(blend := run.style.blend)
            if run.item.custom is not None:
                cast(CustomDraw, run.item.custom).draw(self, run)
            else:
                self._draw_quads(run)
        if clip is not None:
            self.framebuffer.scissor = self.viewport

    def _draw_quads(self, run: DrawRun) -> None:
        first = run.first
        if run.needs & NEEDS_UNIONS and self.renderer.blends_floats:
            to_clip = self.view_of(run).to_clip((run.origin_x, run.origin_y))
            for page in self._instances.pages(run, to_clip, self.viewport[2:]):
                self._draw_plain(run, first, page.first)
                self._draw_page(run, page)
                first = page.end
        self._draw_plain(run, first, run.first + run.count)

    def _draw_plain(self, run: DrawRun, first: int, end: int) -> None:
        if end > first:
            self._draw_instances(self.program(run, "quads", _DEFINES[run.needs]), run, first, end)

    def _draw_instances(self, program: Program, run: DrawRun, first: int, end: int) -> None:
        if columns := _own_columns(run):
            values = as_array(run.own_values(4 * columns)).reshape(run.count, -1)[first - run.first : end - run.first]
            buffer = self.renderer.stream("own uniforms", values)
            for column in range(columns):
                program.array.bind(FIRST_LOCATION + column, "f", buffer, "4f", 16 * column, 16 * columns, divisor=1)
        self._instances.draw(program, first, end - first)
        self.renderer.draw_calls += 1

    def _draw_page(self, run: DrawRun, page: UnionPage) -> None:
        """Both of the passes that `render/unions.py` describes."""
        renderer, context = self.renderer, self.context
        places = renderer.stream("unions", as_array(page.places))

        def draw(defines: tuple[str, ...], only_boxes: bool, **uniforms: Any) -> None:
            needs = ("FIGURES", "ONLY_BOXES") if only_boxes else _DEFINES[run.needs]
            program = self.program(run, "quads", (*needs, "UNIONS", *defines))
            for name, value in uniforms.items():
                program[name] = value
            for column in range(2):
                program.array.bind(5 + column, "f", places, "4f", offset=16 * column, stride=32, divisor=1)
            self._draw_instances(program, run, page.first, page.end)

        coverage = renderer.textures.scratch(page.size, 1 if page.strokes else 4)
        coverage.framebuffer.clear(viewport=(0, 0, *page.size))
        renderer.bind(coverage.framebuffer, (0, 0, *page.size))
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

    def program(
        self, run: DrawRun, vertex: str, defines: tuple[str, ...], transform: tuple[Point, Axes] | None = None
    ) -> Program:
        """A program that is set up for a run. A custom draw's takes points in the item's coordinates.

        `transform` gives the origin and the axes, in the world, of other coordinates for it to take.
        """
        renderer, item, material = self.renderer, run.item, run.style.material
        shader, uniforms = (None, {}) if material is None else cast(Shading, material)._shading()
        defines += (*self._defines, "TRANSPOSED_TOO") if renderer.atlas.has_transposed else self._defines
        if run.needs & NEEDS_FLASH or item.total_flash:
            defines += ("FLASH",)
        if _own_columns(run):
            defines += ("OWN_UNIFORMS",)
        program = renderer.program(vertex, defines, shader, uniforms)
        if item.custom is None:
            origin, axes = (run.origin_x, run.origin_y), (1.0, 0.0, 0.0, 1.0)
        else:
            origin, axes = transform or (self.origin_of(item), (item.a, item.b, item.c, item.d))
            program["r_tint"], program["r_tint_flash"] = tint_of(item)
        self._set_transform(program, run, origin, axes)
        if "r_atlas" in program.uniforms:
            texture = renderer.atlas.texture()
            texture.use(0)
            program["r_texel_size"] = 1 / texture.width, 1 / texture.height
        if "r_light_map" in program.uniforms:
            self._light_maps[0].texture.use(UNIT)
        elif "r_normals" in program.uniforms:
            renderer.atlas.normals().use(UNIT)
        for name, value in self._uniforms.items():
            program[name] = value
        return program

    def _set_transform(self, program: Program, run: DrawRun, origin: Point, axes: Axes) -> None:
        """Have a program take its points in the coordinates that have this origin and these axes in the world."""
        program["r_to_clip"] = a, b, _, c, d, _, x, y, _ = self.view_of(run).to_clip(origin, axes)
        program["r_pixels"] = width, height = self.viewport[2:]
        if "r_to_pixels" in program.uniforms:
            across, down = width / 2, -height / 2
            fractions = (x + 1) * across % 1, (y - 1) * down % 1
            program["r_to_pixels"] = a * across, b * down, 0, c * across, d * down, 0, *fractions, 1
        if "r_to_world" in program.uniforms:
            program["r_to_world"] = (*axes[:2], 0, *axes[2:], 0, *origin, 1)

    def shift_of(self, item: RenderItem) -> Point:
        """How far from its place in the world this camera draws an item."""
        return self._instances.shift_of(item)

    def origin_of(self, item: RenderItem) -> Point:
        """Where in the world this camera draws an item."""
        right, down = self.shift_of(item)
        return item.left + right, item.top + down

    def view_of(self, run: DrawRun) -> View:
        """The view, as a run's layer shifts it."""
        view, style = self.view, run.style
        if not (view.parallax and style.shifts()):
            return view
        if style not in self._layer_views:
            self._layer_views[style] = view.centred_on(view.layer_centre(style.seen_from(*view.centre)))
        return self._layer_views[style]

    def _scissor(self, run: DrawRun) -> Viewport:
        """The viewport's pixels that lie in the upright box round each of the windows above a run."""
        view, (x, y, width, height) = self.view_of(run), self.viewport
        left, top, right, bottom = 0.0, 0.0, *view.size
        item: RenderItem | None = run.style.clip
        while item is not None and item.own_style is not None and item.parent is not None:
            window, origin = item.own_style.window, self.origin_of(item)
            corners = [
                view.to_screen((origin[0] + item.a * u + item.c * v, origin[1] + item.b * u + item.d * v))
                for u in window[::2]
                for v in window[1::2]
            ]
            xs, ys = zip(*corners, strict=True)
            left, top, right, bottom = max(left, min(xs)), max(top, min(ys)), min(right, max(xs)), min(bottom, max(ys))
            item = item.parent.style.clip if item.parent.style.space is item.style.space else None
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
        """Called when the scene ends, or gets another pass: free the GL objects that it has made."""
