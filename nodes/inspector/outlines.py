"""Drawing the outlines and the names of nodes over the picture."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from slimgui import imgui

from nodes.core.affine import Affine, Point
from nodes.core.node import Node
from nodes.core.state import children_of, collision_shape, world_transform
from nodes.drawing.physics_debug import shape_outline
from nodes.inspector import style
from nodes.inspector.handles import stretch_of
from render import Floats

MOST_OUTLINES = 100


def transformed(transform: Affine, points: Floats) -> Floats:
    return transform.directions(points) + transform[4:]


def draw_outlines(draw: Any, node: Node, color: style.Color, to_window: Callable[[Node], Affine]) -> None:
    """A node that has no outline shows those of the nodes below it."""
    pending, count, unit = [node], 0, style.unit()
    while pending and (count := count + 1) <= MOST_OUTLINES:
        if (lines := outline_of(member := pending.pop())) is None:
            pending += filter(lambda child: child.visible, itertools.islice(children_of(member), MOST_OUTLINES))
            continue
        ends = transformed(to_window(member).after(world_transform(member)), lines.reshape(-1, 2))
        for a, b in ends.reshape(-1, 2, 2).tolist():
            draw.add_line(a, b, style.u32(style.WELL, 0.45), 3.5 * unit)
            draw.add_line(a, b, style.u32(color, 1 if member is node else 0.7), 1.5 * unit)


def draw_tag(draw: Any, text: str, beside: Point, color: style.Color) -> None:
    unit = style.unit()
    name = style.fitting(text, 240 * unit)
    (width, height), pad = imgui.calc_text_size(name), 4 * unit
    (least_x, least_y), (most_x, most_y) = draw.get_clip_rect_min(), draw.get_clip_rect_max()
    x = round(max(least_x + pad, min(beside[0] + 14 * unit, most_x - width - pad)))
    y = round(max(least_y + pad, min(beside[1] + 12 * unit, most_y - height - pad)))
    draw.add_rect_filled((x - pad, y - unit), (x + width + pad, y + height + unit), style.u32(style.WELL, 0.85), pad)
    draw.add_text((x, y), style.u32(color), name)


class ImguiPen(NamedTuple):
    """Draws the world's lines with Dear ImGui, so that no node has to join the tree, where scripts could notice it."""

    draw: Any
    to_window: Affine

    def line(self, start: Floats, end: Floats, color: Any, *, width: float) -> None:
        starts, ends = (transformed(self.to_window, points) for points in (start, end))
        least, most = self.draw.get_clip_rect_min(), self.draw.get_clip_rect_max()
        seen = ((np.maximum(starts, ends) >= least) & (np.minimum(starts, ends) <= most)).all(axis=1)
        colors = (np.broadcast_to(color, (len(starts), 3)) * 255).astype(np.int64) @ (1, 1 << 8, 1 << 16) + (255 << 24)
        add_line, thickness, shadow = self.draw.add_line, 1.5 * style.unit(), style.u32(style.WELL, 0.7)
        lines = list(zip(starts[seen].tolist(), ends[seen].tolist(), colors[seen].tolist(), strict=True))
        for a, b, _ in lines:
            add_line(a, b, shadow, 2.5 * thickness)
        for a, b, packed in lines:
            add_line(a, b, packed, thickness)

    def circle(self, center: Floats, radius: float, color: tuple[float, float, float]) -> None:
        packed, size = style.u32((*color, 1)), 2.5 * style.unit()
        for point in transformed(self.to_window, center).tolist():
            self.draw.add_circle_filled(point, size, packed, 6)


def outline_of(node: Node) -> Floats | None:
    """A row of x, y, x, y for each line, in the node's own coordinates."""
    if (shape := collision_shape(node)) is not None:
        stretch = stretch_of(node)
        return shape_outline(shape)[:2_000] / (*stretch, *stretch)
    if (bounds := node.local_bounds()) is None:
        return None
    left, top, right, bottom = bounds
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return np.hstack([corners, np.roll(corners, -1, axis=0)])
