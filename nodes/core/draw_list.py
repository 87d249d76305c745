"""What a node paints with."""

import functools
import math
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np
from librt.vecs import vec
from numpy.typing import ArrayLike

from exactmath import log2, pow, sincos
from nodes.core.affine import Area
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_options import checked_filter, checked_grid, frame_named, frames_of
from nodes.core.figures import WHITE, Figures
from nodes.core.fonts import (
    ANCHORS,
    Anchor,
    FontFile,
    FontSource,
    align_at,
    checked_anchor,
    checked_font_size,
    checked_text,
    font_stack,
)
from nodes.core.languages import present_wording
from nodes.core.sheets.loading import content_of, frame_source
from nodes.core.visible_areas import local_areas, outermost
from reactor import AssetPath, Pair, not_negative, number, pair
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
    Sheet,
    SpriteRows,
    Texels,
    View,
    ViewCondition,
    as_array,
    as_vec,
    sprite_rows,
    sprite_table,
)
from render.text import GlyphQuads, Layout, TextPaint, TextStyle, lay_out

EVERYWHERE = (-1e30, -1e30, 1e30, 1e30)
PADDING = 1.25
"""`areas` is this many times what a camera sees, so that the camera can move a little before a repaint."""
LEAST_DENSITY, MOST_DENSITY = 2.0**-6, 2.0**12


class DrawCommand(NamedTuple):
    """What one render item draws: quads, many sprites, or else draw calls of its own."""

    quads: vec[float]
    foot: float | None = None
    custom: CustomDraw | None = None
    bounds: Area = EVERYWHERE
    sprites: SpriteRows | None = None


class DrawList(Figures):
    """What `Node.on_paint` draws on, in the node's own coordinates. Later calls are drawn over earlier ones.

    A figure's method also takes arrays of points, sizes and colours, and draws them all at once.
    """

    # The terms on which the painting stays valid, which `RepaintSchedule` reads.
    expires = math.inf
    view_condition: ViewCondition | None = None
    painted_areas: list[Area] | None = None
    flipbook_page: tuple[int, Hashable, Schedule] | None = None
    clip_area: Area | None = None

    _arrays: list[Floats] | None = None
    _is_finished = False

    def __init__(self, views_of: Callable[[RenderItem], list[View]], atlas: Atlas, item: RenderItem) -> None:
        self._views_of, self._atlas, self._item = views_of, atlas, item
        self._commands: list[DrawCommand] = []
        self._numbers: list[float] = []  # of the latest images' quads, which come after those in `_arrays`

    def image(
        self,
        image: AssetPath | Image | Sheet,
        center: Pair = (0, 0),
        size: Pair | None = None,
        *,
        frames: int | tuple[int, int] = 1,
        frame: int | str = 0,
        rotation: float = 0,
        color: Color = WHITE,
        filter: Filter = "linear",
    ) -> None:
        """An image or one frame of it, multiplied by `color`. `frames` cuts it as for a `Sprite`.

        The default `size` is the frame's own. A negative width or height mirrors it.
        """
        content = content_of(frame_source(image))
        whole, cut = frames_of(content, checked_grid(frames))
        frame = frame_named(content, frame) if isinstance(frame, str) else frame
        if not 0 <= operator.index(frame) < len(cut):
            raise IndexError(f"no frame {frame}: {whole.name} has frames 0 to {len(cut) - 1}")
        texels, (left, top), (width, height), _ = cut[frame]
        wide, high = (width / whole.density, height / whole.density) if size is None else pair(size, "size")
        (x, y), angle, across, down = pair(center, "center"), number(rotation, "rotation"), wide / width, high / height
        left, top, (sin, cos) = (left - width / 2) * across, (top - height / 2) * down, sincos(angle)
        x, y, across, down = (
            x + left * cos - top * sin,
            y + left * sin + top * cos,
            across * texels[2],
            down * texels[3],
        )
        count = len(self._open()._numbers)
        self.image_region(whole, texels, x, y, across, down, checked_filter(filter), rgba(color, "color"))
        if len(self._numbers) > count:
            self._numbers[count + 2 : count + 6] = across * cos, across * sin, -down * sin, down * cos

    def sprites(
        self,
        image: AssetPath | Image | Sheet,
        positions: ArrayLike,
        *,
        frames: int | tuple[int, int] = 1,
        frame: ArrayLike = 0,
        rotation: ArrayLike = 0,
        scale: ArrayLike = 1,
        color: ArrayLike = WHITE,
        flash: ArrayLike = 0,
        pivot: Pair | None = None,
        flip_x: ArrayLike = False,
        filter: Filter = "linear",
    ) -> None:
        """An image at each of n `positions`, in one draw call. `frames`, `pivot` and `filter` are as for a `Sprite`.

        Each other keyword is one value, or an array of n. `flash` mixes a sprite towards the node's `flash_color`.
        A `frame` of an atlas may be given by its name.
        If the node or its parent has `y_sort`, each sprite is sorted by its own y, plus the node's `sort_offset`.
        """
        content = content_of(frame_source(image))
        whole, cut = frames_of(content, checked_grid(frames))
        if (names := np.asarray(frame)).dtype.kind == "U":
            frame = np.reshape([frame_named(content, name) for name in names.ravel().tolist()], names.shape)
        table = sprite_table(positions, frame, rotation, scale, color, flash, flip_x)
        pivot, filter = None if pivot is None else pair(pivot, "pivot"), checked_filter(filter)
        self._open()._flush()
        if len(table):
            rows = sprite_rows(table, self._atlas, whole, cut, pivot, filter)
            self._commands.append(DrawCommand(vec[float](), sprites=rows))

    def text(
        self,
        text: object,
        position: Pair = (0, 0),
        color: Color = WHITE,
        *,
        size: float = 24,
        font: FontSource | None = None,
        anchor: Anchor = "top_left",
        width: float | None = None,
    ) -> None:
        """Lines of text, with their `anchor` at `position`. The keywords are those of a `Label`."""
        fonts = font_stack(None if font is None else FontFile(font), (), None)
        (x, y), anchor = pair(position, "position"), checked_anchor(anchor, "anchor")
        size, width = checked_font_size(size, "size"), None if width is None else not_negative(width, "width")
        style = TextStyle(
            fonts, size, width, align_at(anchor, width), language=present_wording().language, anchor=ANCHORS[anchor]
        )
        layout, paint = lay_out(checked_text(text, "text"), style), TextPaint(rgba(color, "color"))
        glyphs = GlyphQuads(
            layout,
            paint,
            self.density,
            self._atlas,
            lambda: [(a - x, b - y, c - x, d - y) for a, b, c, d in self.areas],
        )
        quads = as_array(glyphs.quads())
        count = len(self._open()._numbers)
        self._numbers += quads.tolist()
        self._numbers[count::16], self._numbers[count + 1 :: 16] = (
            (quads[::16] + x).tolist(),
            (quads[1::16] + y).tolist(),
        )

    def clip(self, area: Iterable[float]) -> None:
        """Hide what the node and all below it draw outside a left, top, right and bottom.

        If the node is rotated, the upright box round that area counts.
        """
        if len(sides := [number(side, "each side of a clip") for side in area]) != 4:
            raise ValueError(f"a clip is (left, top, right, bottom), not {area!r}")
        self._open().clip_area = sides[0], sides[1], sides[2], sides[3]

    def repaint_at(self, time: float) -> None:
        """Have `on_paint` called again at a `game.time`, or as soon after it as the node is in view."""
        self._open().expires = min(self.expires, time if time == math.inf else number(time, "time"))

    def repaint_next_frame(self) -> None:
        """Have `on_paint` called again in the next frame."""
        self._open().expires = -math.inf

    # For the engine's nodes. These methods check nothing.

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
    ) -> None:
        """Stretch a rectangle of an image over a rectangle of the node."""
        _, _, across, down = texels
        if not (across and down):
            return
        page, x, y = self._atlas.place_region(image, texels, filter == "mipmap")
        sampling = FILTERS[filter]
        self._numbers += (left, top, width, 0.0, 0.0, height, x, y, x + across, y + down, page, sampling, *color)

    def glyphs(
        self, layout: Layout, paint: TextPaint, shown: int | None, time: float, kept: GlyphQuads | None
    ) -> GlyphQuads:
        """Draw a text's first `shown` characters, or all. Give the result as `kept` next time, to save work."""
        density = 1.0 if paint.blocky else self.density
        if kept is None or not kept.serves(layout, paint, density, self._atlas):
            kept = GlyphQuads(layout, paint, density, self._atlas, lambda: self.areas)
        if quads := kept.quads(shown, time):
            self._flush()
            self._commands.append(DrawCommand(quads))
        return kept

    def quads(self, quads: Floats, foot: float | None = None) -> None:
        """Draw rows of sixteen numbers, as `render/tree/layout.py` describes and `render.quad_rows` makes them.

        With a `foot`, and under a y-sorted parent, they are sorted among the node's siblings by that y of the node's.
        """
        if len(quads):
            self._flush()
            self._commands.append(DrawCommand(as_vec(quads), foot))

    def custom(self, custom: CustomDraw, bounds: Area = EVERYWHERE) -> None:
        """Have `custom` make its own draw calls whenever `bounds` is in view. A repaint that drops it releases it."""
        self._flush()
        self._commands.append(DrawCommand(vec[float](), None, custom, bounds))

    def flipbook(self, frame: int, look: Hashable, schedule: Schedule) -> None:
        """Say that this painting is one frame of an animation, and serves every node that gives an equal `look`.

        The node is repainted only when the schedule comes to a frame that none of those nodes has painted.
        """
        self.flipbook_page = frame, (look, self._atlas.generation), schedule

    @property
    def density(self) -> float:
        """Screen pixels to one of the node's units, rounded up to a step. A change of the step repaints the node."""
        density, zoom, condition = self._watch_view()
        exact = min(max(density * zoom * self._item.magnification(), LEAST_DENSITY), MOST_DENSITY)
        step, condition.least_density, condition.most_density = _density_step(exact)
        return step

    def zoom_step(self, steps: list[float]) -> int:
        """How many of the rising `steps` the camera's zoom is above. A change of that count repaints the node."""
        _, zoom, condition = self._watch_view()
        count = sum(step < zoom for step in steps)
        condition.least_zoom, condition.most_zoom = [-math.inf, *steps, math.inf][count : count + 2]
        return count

    @property
    def areas(self) -> list[Area]:
        """Boxes of the node's own coordinates round what the cameras see. A camera that leaves them repaints it."""
        self.painted_areas = outermost(local_areas(self._item, self._views_of(self._item), PADDING))
        return list(self.painted_areas)

    def finish(self) -> list[DrawCommand]:
        self._flush()
        self._is_finished = True
        return self._commands

    def _keep_(self, quads: Floats) -> None:
        arrays = self._open()._arrays = self._arrays or []
        if self._numbers:
            arrays.append(np.reshape(self._numbers, (-1, 16)))
            self._numbers = []
        arrays.append(quads)

    def _flush(self) -> None:
        """Make one command of the figures and images that have been drawn since the last command."""
        if self._arrays:
            quads = as_vec(np.concatenate([*self._arrays, np.reshape(self._numbers, (-1, 16))]))
        elif self._numbers:
            quads = vec[float](self._numbers)
        else:
            return
        self._commands.append(DrawCommand(quads))
        self._arrays, self._numbers = None, []

    def _open(self) -> "DrawList":
        if self._is_finished:
            raise RuntimeError("a canvas serves only during on_paint: call queue_repaint(), or draw on a Sketch")
        return self

    def _watch_view(self) -> tuple[float, float, ViewCondition]:
        """The density of the node's space, and the zoom of the cameras that show the node."""
        style = self._item.present_style()
        assert style.space is not None
        self.view_condition = self.view_condition or ViewCondition(self._item)
        return style.space.density, style.space.zoom_for(style), self.view_condition


@functools.lru_cache(maxsize=64)
def _density_step(exact: float) -> tuple[float, float, float]:
    """A density rounded up to a step, and the least and the most densities that have that step."""
    slack = 1.005  # so that rounding cannot tip an exact power of two into the next step
    power = log2(exact / slack)
    parts = 3 if -1 < power <= 0 else 1  # small text suffers most from being shrunk
    step = pow(2, math.ceil(power * parts) / parts)
    least = -math.inf if step <= LEAST_DENSITY else step * slack / pow(2, 1 / parts)
    return step, least, math.inf if step >= MOST_DENSITY else step * slack
