"""What a node draws with."""

import math
from collections.abc import Callable, Hashable
from typing import NamedTuple

from librt.vecs import vec

from nodes.core.affine import Area
from nodes.core.colors import RGBA
from render import (
    FILTERS,
    Atlas,
    AtlasPlace,
    CustomDraw,
    Filter,
    Floats,
    Image,
    RenderItem,
    Schedule,
    Texels,
    View,
    ViewCondition,
    as_vec,
)

EVERYWHERE = (-1e30, -1e30, 1e30, 1e30)
PADDING = 1.25
"""`areas` is this many times what a camera sees, so that the camera can move a little before a repaint."""
LEAST_DENSITY, MOST_DENSITY = 2.0**-6, 2.0**12


class Part(NamedTuple):
    """What is drawn by one row."""

    quads: vec[float]
    foot: float | None = None
    custom: CustomDraw | None = None
    bounds: Area = EVERYWHERE


class DrawList:
    """Given to `Node.on_paint`. What is drawn with it, in the node's own coordinates, stays until the next repaint.

    A node asks for that with `queue_repaint`. Reading `density`, `areas` or `zoom_step` asks for one when they change.
    """

    def __init__(self, views_of: Callable[[RenderItem], list[View]], atlas: Atlas, row: RenderItem) -> None:
        self.parts: list[Part] = []
        self.expires = math.inf
        self.window: Area | None = None
        self.watch: ViewCondition | None = None
        self.covered: list[Area] | None = None
        self.paged: tuple[int, Hashable, Schedule] | None = None
        self._views_of = views_of
        self._atlas = atlas
        self._row = row
        self._loose: list[float] = []

    def place(self, image: Image) -> AtlasPlace:
        """Where an image is in the atlas. It holds for this painting only."""
        return self._atlas.place(image)

    def with_normals(self, image: Image, normal_map: Image, green_is_up: bool) -> Image:
        """An image to draw in place of this one, which lights shade by a normal map of the same size."""
        return self._atlas.paired(image, normal_map, green_is_up)

    def image_region(
        self,
        image: Image,
        texels: Texels,
        left: float,
        top: float,
        width: float,
        height: float,
        filter: Filter = "linear",
        color: RGBA = (1.0, 1.0, 1.0, 1.0),
        mark: int = 0,
    ) -> None:
        """Stretch a rectangle of an image over a rectangle of the node. A negative width or height mirrors it.

        A `mark` from `render.unions` makes the image a part of a union.
        """
        x, y, across, down = texels
        if not (across and down):
            return
        if filter == "mipmap":
            page, x, y = self._atlas.place_mipmaps(image, texels)
        else:
            page, image_x, image_y = self._atlas.place(image)
            x, y = x + image_x, y + image_y
        sampling = FILTERS[filter] + mark
        self._loose += (left, top, width, 0.0, 0.0, height, x, y, x + across, y + down, page, sampling, *color)

    def quads(self, quads: Floats, foot: float | None = None) -> None:
        """Draw rows of sixteen numbers, as `render/tree/layout.py` describes and `render.quad_rows` makes them.

        With a `foot`, and under a y-sorted parent, they are sorted by that y of the node's, among its siblings.
        """
        if len(quads):
            self.lift()
            self.parts.append(Part(as_vec(quads), foot))

    def custom(self, custom: CustomDraw, bounds: Area = EVERYWHERE) -> None:
        """Make draw calls of one's own, whenever `bounds` is in view. It is released once it is no longer drawn."""
        self.lift()
        self.parts.append(Part(vec[float](), None, custom, bounds))

    def clip(self, window: Area) -> None:
        """Hide what it and all below it draw outside a rectangle (or, if that is turned, the upright box round it)."""
        left, top, right, bottom = window
        self.window = float(left), float(top), float(right), float(bottom)

    def repaint_at(self, time: float) -> None:
        """Have `on_paint` called again in the first frame at or after a `game.time`."""
        self.expires = min(self.expires, time)

    def repaint_next_frame(self) -> None:
        """Have `on_paint` called again in the next frame."""
        self.expires = -math.inf

    def page(self, frame: int, look: Hashable, schedule: Schedule) -> None:
        """Say that the images drawn are one frame of an animation, and serve every node that gives an equal `look`.

        It is repainted only when the schedule comes to a frame that none of those has painted.
        """
        self.paged = frame, (look, self._atlas.generation), schedule

    @property
    def density(self) -> float:
        """The screen's pixels to one of the node's own units, rounded up to a step: mostly a power of two."""
        space = self._row.present_style().space
        assert space is not None
        exact = min(max(space.density * self._row.magnification(), LEAST_DENSITY), MOST_DENSITY)
        slack = 1.005  # so that rounding cannot tip an exact power of two into the next step
        power = math.log2(exact / slack)
        parts = 3 if -1 < power <= 0 else 1  # small text suffers most from being shrunk
        step = math.exp2(math.ceil(power * parts) / parts)
        watch = self._watch()
        watch.least_density = -math.inf if step <= LEAST_DENSITY else step * slack / 2 ** (1 / parts)
        watch.most_density = math.inf if step >= MOST_DENSITY else step * slack
        return step

    def zoom_step(self, steps: list[float]) -> int:
        """How many of `steps`, which rise, the camera's zoom is above."""
        space = self._row.present_style().space
        assert space is not None
        count, watch = sum(step < space.zoom for step in steps), self._watch()
        watch.least_zoom, watch.most_zoom = [-math.inf, *steps, math.inf][count : count + 2]
        return count

    @property
    def areas(self) -> list[Area]:
        """Rectangles of the node's own coordinates round what the cameras see, with room to spare."""
        areas = dict.fromkeys(areas_of(self._row, self._views_of(self._row), PADDING))
        self.covered = [area for area in areas if not any(_holds(other, area) for other in areas if other != area)]
        return list(self.covered)

    def lift(self) -> None:
        """Make a part of the images drawn since the last."""
        if self._loose:
            self.parts.append(Part(vec[float](self._loose)))
            self._loose = []

    def _watch(self) -> ViewCondition:
        if self.watch is None:
            self.watch = ViewCondition(self._row)
        return self.watch


def areas_of(row: RenderItem, views: list[View], padding: float) -> list[Area]:
    """Upright boxes of a row's own coordinates, round each view."""
    determinant, style = row.a * row.d - row.b * row.c, row.present_style()
    if not abs(determinant) > 1e-18:
        return []
    a, b, c, d = (part / determinant for part in (row.d, -row.b, -row.c, row.a))
    areas = []
    for view in views:
        x, y = style.seen_from(*view.centre) if view.parallax else view.centre
        x, y, (across, down) = x - row.left, y - row.top, view.reach
        x, y = a * x + c * y, b * x + d * y
        across, down = (abs(a) * across + abs(c) * down) * padding, (abs(b) * across + abs(d) * down) * padding
        areas.append((x - across, y - down, x + across, y + down))
    return areas


def covers(covered: list[Area], areas: list[Area]) -> bool:
    """Whether each area lies in one of those covered, none of which is wastefully large.

    So a camera that moves about inside what a minimap shows causes no repaint.
    """
    return all(any(_holds(outer, area) for outer in covered) for area in areas) and all(
        any(_holds(outer, area) and outer[2] - outer[0] <= 4 * (area[2] - area[0]) for area in areas)
        for outer in covered
    )


def _holds(outer: Area, inner: Area) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]
