"""The lights that reach a picture, in the light map's pixels."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.batch import Batch
from render.tree.instances import ATTRIB_FLOATS
from render.tree.light_grid import LightMapGrid, Point, length, with_four

RGB = tuple[float, float, float]

_NO_CONE: Final = -3.0
"""A cosine that no angle has."""


def light_quad(
    radius: float,
    color: RGB,
    falloff: float,
    height: float,
    cone: tuple[float, float] | None,
    source: float | None,
    ignored: int,
) -> list[float]:
    """`cone` has the angles from the x axis at which the beam starts and ends to fade. Shadows need a `source`."""
    outer = _NO_CONE if cone is None else math.cos(cone[1])
    inner = _NO_CONE + 1.0 if cone is None else max(math.cos(cone[0]), outer + 1e-5)
    square = -radius, -radius, 2 * radius, 0.0, 0.0, 2 * radius
    size = -1.0 if source is None else source / radius
    return [*square, falloff, outer, inner, height / radius, size, float(ignored), *color, 1.0]


@final
class ScreenLight:
    """A light as one light map sees it."""

    def __init__(self, x: float, y: float, color: RGB) -> None:
        self.x, self.y = x, y
        """The position. For a sun, the vector towards it, which is as long as its shadows."""
        self.color = color
        self.is_sun = False
        self.box = (0.0, 0.0, 0.0, 0.0)
        """Left, bottom, right and top of the pixels that it may light."""
        self.height = self.reach = 0.0
        self.to_own = (0.0, 0.0, 0.0, 0.0)
        """The matrix, in row-major order, that maps the lit ellipse to the unit circle."""
        self.falloff = 1.0
        self.outer_cosine, self.inner_cosine = _NO_CONE, _NO_CONE + 1.0
        self.source = -1.0
        """The radius of its source, or below 0 if it casts no shadows."""
        self.ignored = 0.0
        """The number of an occluder that does not shade it."""
        self.emitter = (0.0, 0.0, 0.0)
        """The place and the radius of the source that casts its shadows."""
        self.first_cell: i64 = -1
        """Where its cells start in the table of shadows, or -1 if no edge hides it."""
        self.cells_across: i64 = 0
        """How many sectors it has, or for a sun, how many columns of squares."""
        self.meets_translucency = False
        """Whether a translucent edge may hide a point light."""

    def has_cone(self) -> bool:
        return self.outer_cosine > _NO_CONE


def lights_in(batch: Batch, grid: LightMapGrid) -> list[ScreenLight]:
    """The lights that reach the picture, from a batch of quads that `light_quad` made."""
    lights: list[ScreenLight] = []
    corners, attribs = batch.instances.corners, batch.instances.attribs
    for run in batch.runs:
        for quad in range(run.first, run.first + run.count):
            at = ATTRIB_FLOATS * quad
            ax, ay = grid.vector(attribs[at] / 2.0, attribs[at + 1] / 2.0)
            dx, dy = grid.vector(attribs[at + 2] / 2.0, attribs[at + 3] / 2.0)
            area, color = ax * dy - ay * dx, (attribs[at + 10], attribs[at + 11], attribs[at + 12])
            radius = math.sqrt(abs(area))
            if radius <= 1e-3 or abs(color[0]) + abs(color[1]) + abs(color[2]) == 0.0:
                continue
            x, y = grid.point(run, corners[2 * quad], corners[2 * quad + 1])
            x, y, cosine = x + ax + dx, y + ay + dy, max(attribs[at + 5], -1.0)
            left, right = _span(x, ax, dx, cosine, grid.width)
            bottom, top = _span(y, ay, dy, cosine, grid.height)
            if left >= right or bottom >= top:
                continue
            light = ScreenLight(x, y, color)
            light.box, light.to_own = (left, bottom, right, top), (dy / area, -dx / area, -ay / area, ax / area)
            # A 2 by 2 matrix is the sum of one that turns and one that mirrors. It stretches by at most their sum.
            light.reach = (length(ax + dy, ay - dx) + length(ax - dy, ay + dx)) / 2.0
            light.falloff, light.outer_cosine, light.inner_cosine = attribs[at + 4], attribs[at + 5], attribs[at + 6]
            light.height, light.source = attribs[at + 7] * radius, attribs[at + 8] * radius
            light.ignored = attribs[at + 9]
            lights.append(light)
    return lights


def _span(place: float, across: float, down: float, cosine: float, size: float) -> Point:
    """The pixels of a sector along one axis: its tip, the ends of its arc, and the circle's extremes on the arc."""
    half, beam, aside = length(across, down), across * cosine, abs(down) * math.sqrt(1.0 - cosine * cosine)
    low = -half if -across >= cosine * half else min(beam - aside, 0.0)
    high = half if across >= cosine * half else max(beam + aside, 0.0)
    return float(math.floor(min(size, max(0.0, place + low)))), float(math.ceil(max(0.0, min(size, place + high))))


def sun(
    grid: LightMapGrid, direction: Point, color: RGB, elevation: float, shadow_length: float, spread: float
) -> ScreenLight:
    """A sun that shines along `direction`. `spread` is the angle that its disc fills."""
    x, y = grid.vector(-direction[0], -direction[1])
    reach, size = max(shadow_length * grid.density, 1.0), length(x, y)
    light = ScreenLight(x * reach / (size or 1.0), y * reach / (size or 1.0), color)
    light.is_sun, light.box, light.reach = True, (0.0, 0.0, grid.width, grid.height), reach
    light.height = reach * math.tan(min(elevation, math.pi / 2.0 - 1e-6))
    if shadow_length and size:
        light.source = reach * math.tan(spread / 2.0)
    return light


def light_vertices(lights: list[ScreenLight]) -> vec[float]:
    """The vertices for light.glsl. Unlike instances, they let a draw start at any light without binding again."""
    table = vec[float](capacity=6 * 23 * len(lights))
    for light in lights:
        box, own, color, emitter = light.box, light.to_own, light.color, light.emitter
        for _ in range(6):
            table = with_four(table, box[0], box[1], box[2], box[3])
            table = with_four(table, light.x, light.y, light.height, 0.0 if light.is_sun else 1.0)
            table = with_four(table, own[0], own[1], own[2], own[3])
            table = with_four(table, light.falloff, light.outer_cosine, light.inner_cosine, float(light.cells_across))
            table = append(append(append(table, color[0]), color[1]), color[2])
            table = with_four(table, emitter[0], emitter[1], emitter[2], float(light.first_cell))
    return table
