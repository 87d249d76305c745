"""Drawing how much light falls on each pixel of a shot."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from render.lighting.light_set import LightSet, tinted
from render.programs import Program
from render.quads import as_array
from render.renderer import TABLE_WIDTH
from render.shader_sources import LIGHT_RANGE
from render.surfaces import Surface
from render.tree.edges import OccluderEdge, edges_in, occlusion_table
from render.tree.light_grid import LightMapGrid
from render.tree.lights import RGB, ScreenLight, light_vertices, lights_in, sun
from render.tree.shadows import SQUARE, reach_of_shadows, shadow_table

if TYPE_CHECKING:
    from render.shot import Shot

UNIT = 2
"""The texture unit of the light map, and of the normals while that is drawn."""
_BLOCKERS_UNIT = 1
_FORMAT, _WEBGL_FORMAT = "nu2", "f2"
"""Sixteen bits that saturate, so that ambient occlusion cannot leave less than no light. WebGL has only floats."""
_FLAT = (128 / 255, 128 / 255, 0.0, 0.0)
_LIGHT, _OCCLUSION = (4, 4, 4, 4, 3, 4), (4, 4, 1)  # the floats in each of a shader's inputs
_TABLE = f"SQUARE {SQUARE}", f"TABLE_WIDTH {TABLE_WIDTH}"


def draw_light_map(shot: "Shot", light_set: LightSet, camera: object) -> Surface:
    """The surface is lent for the frame. Its colours are the light divided by `LIGHT_RANGE`."""
    view, renderer = shot.view, shot.renderer
    ambiences = [(each, tinted(each.color, item)) for each, item in light_set.ambiences(view)]
    red, green, blue = map(sum, zip(*(color for _, color in ambiences), strict=True)) if ambiences else (1, 1, 1)
    occluding = [(each, color) for each, color in ambiences if each.occlusion and each.occlusion_radius]
    resolution = (ambiences[-1][0].resolution if ambiences else None) or renderer.light_resolution
    width, height = (max(1, min(shot.viewport[2 + axis], round(view.size[axis] * resolution))) for axis in (0, 1))
    size, grid = (width, height), LightMapGrid(width, height, view.to_clip(), view.centre, view.parallax)
    lights = lights_in(light_set.cull(light_set.point_lights, camera, view, view.reach), grid)
    for each_sun, item in light_set.suns(view):
        color, direction = tinted(each_sun.color, item), (item.a, item.b)
        lights.append(sun(grid, direction, color, each_sun.elevation, each_sun.shadow_length, each_sun.spread))
    occlusion, edges = max((each.occlusion_radius for each, _ in occluding), default=0.0), []
    if light_set.edges.order and (occlusion or any(light.source >= 0 for light in lights)):
        reach = reach_of_shadows(lights, grid, view.reach, occlusion)
        edges = edges_in(light_set.cull(light_set.edges, camera, view, reach), grid)
    defines: tuple[str, ...] = ("CONES",) if any(map(ScreenLight.has_cone, lights)) else ()
    if lights and shot.shows_normal_maps():
        normals = renderer.textures.surface(size)
        normals.clear(_FLAT)
        shot.into(normals).draw_normals()
        normals.texture.use(UNIT)
        defines += ("NORMALS",)
    surface = renderer.textures.surface(
        size if lights or edges else (1, 1), _WEBGL_FORMAT if renderer.is_webgl else _FORMAT
    )
    renderer.bind(surface.framebuffer, (0, 0, *surface.size))
    surface.clear((red / LIGHT_RANGE, green / LIGHT_RANGE, blue / LIGHT_RANGE, 0))
    for each, color in occluding:
        _subtract_occlusion(shot, grid, edges, each.occlusion_radius * grid.density, color, each.occlusion)
    if lights:
        _add_lights(shot, surface, lights, edges, defines)
    return surface


def _subtract_occlusion(
    shot: "Shot", grid: LightMapGrid, edges: list[OccluderEdge], reach: float, color: RGB, share: float
) -> None:
    if count := len(table := occlusion_table(edges, grid, reach)) // sum(_OCCLUSION):
        context, program = shot.context, shot.renderer.programs.standalone("occlusion")
        program["pixels"], program["reach"] = (grid.width, grid.height), reach
        program["shade"] = tuple(part * share for part in color)
        context.blend_func = context.ONE, context.ONE
        context.blend_equation = context.FUNC_REVERSE_SUBTRACT  # type: ignore[assignment]  # it takes one too
        _bind(program, shot.renderer.stream("occlusion", as_array(table)), _OCCLUSION, divisor=1)
        program.array.render(context.TRIANGLE_STRIP, vertices=4, instances=count)
        shot.renderer.draw_calls += 1
        if shot.renderer.is_webgl:  # the same quads again, to raise to 0 what has fallen below it
            program["shade"], context.blend_equation = (0, 0, 0), context.MAX  # type: ignore[assignment]
            program.array.render(context.TRIANGLE_STRIP, vertices=4, instances=count)
            shot.renderer.draw_calls += 1
        context.blend_equation = context.FUNC_ADD  # type: ignore[assignment]


def _add_lights(
    shot: "Shot", surface: Surface, lights: list[ScreenLight], edges: list[OccluderEdge], defines: tuple[str, ...]
) -> None:
    """Add the lights, with one draw call for all that need the same shader."""
    renderer, context = shot.renderer, shot.context
    if len(shadows := shadow_table(lights, edges)):
        renderer.table(as_array(shadows)).use(_BLOCKERS_UNIT)
    lights, first = sorted(lights, key=_shadow_defines), 0
    vertices = renderer.stream("lights", as_array(light_vertices(lights)))
    context.blend_func = context.ONE, context.ONE
    for shadow_defines, group in groupby(lights, _shadow_defines):
        program = renderer.programs.standalone("light", _TABLE + defines + shadow_defines, library="shadow")
        if program.bound is not vertices:
            program.bound = vertices
            _bind(program, vertices, _LIGHT, divisor=0)
        program["pixels"], program["normals"], program["blockers"] = surface.size, UNIT, _BLOCKERS_UNIT
        count = 6 * len(list(group))
        program.array.render(context.TRIANGLES, vertices=count, first=first)
        renderer.draw_calls += 1
        first += count


def _shadow_defines(light: ScreenLight) -> tuple[str, ...]:
    if light.first_cell < 0:
        return ()
    if light.is_sun:
        return "SHADOWS", "PARTIAL", "SUN"
    return ("SHADOWS", "PARTIAL") if light.meets_translucency else ("SHADOWS",)


def _bind(program: Program, buffer: Any, inputs: tuple[int, ...], divisor: int) -> None:
    stride, offset = 4 * sum(inputs), 0
    for location, floats in enumerate(inputs):
        program.array.bind(location, "f", buffer, f"{floats}f", offset, stride, divisor)
        offset += 4 * floats
