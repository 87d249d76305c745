"""The edges of occluders, in the light map's pixels."""

from typing import final

from librt.vecs import append, vec

from render.tree.batch import Batch
from render.tree.instances import ATTRIB_FLOATS
from render.tree.light_grid import LightMapGrid, Point, length, with_four


@final
class OccluderEdge:
    """An edge in the light map's pixels, with the outside to its left. See also `lighting/outlines.py`."""

    def __init__(self, x: float, y: float, along_x: float, along_y: float) -> None:
        self.x, self.y = x, y
        self.length = length(along_x, along_y)
        self.way_x, self.way_y = along_x / self.length, along_y / self.length
        self.corners = (0.0, 0.0, 0.0, 0.0)
        self.opacity = self.occluder = 0.0
        self.dark = False
        # As of the last `measure`: how far that point is along the edge, to its left, and from it.
        self.foot = self.left = self.distance = 0.0

    def at(self, distance: float) -> Point:
        return self.x + self.way_x * distance, self.y + self.way_y * distance

    def measure(self, x: float, y: float) -> None:
        x, y = x - self.x, y - self.y
        self.foot, self.left = x * self.way_x + y * self.way_y, y * self.way_x - x * self.way_y
        self.distance = length(self.foot - min(max(self.foot, 0.0), self.length), self.left)

    def may_meet(self, left: float, bottom: float, right: float, top: float) -> bool:
        x, y = self.at(self.length)
        return min(self.x, x) <= right and max(self.x, x) >= left and min(self.y, y) <= top and max(self.y, y) >= bottom


def edges_in(batch: Batch, grid: LightMapGrid) -> list[OccluderEdge]:
    """The edges of a batch of quads that `edge_quads` made."""
    edges: list[OccluderEdge] = []
    corners, attribs = batch.instances.corners, batch.instances.attribs
    for run in batch.runs:
        for quad in range(run.first, run.first + run.count):
            at = ATTRIB_FLOATS * quad
            along_x, along_y = grid.vector(attribs[at], attribs[at + 1])
            out_x, out_y = grid.vector(attribs[at + 2], attribs[at + 3])
            sense = along_x * out_y - along_y * out_x
            if abs(sense) <= 1e-9 or attribs[at + 13] <= 0.0:
                continue
            x, y = grid.point(run, corners[2 * quad], corners[2 * quad + 1])
            if sense > 0.0:
                edge = OccluderEdge(x, y, along_x, along_y)
                edge.corners = attribs[at + 4], attribs[at + 5], attribs[at + 8], attribs[at + 9]
            else:
                edge = OccluderEdge(x + along_x, y + along_y, -along_x, -along_y)
                edge.corners = attribs[at + 5], attribs[at + 4], attribs[at + 9], attribs[at + 8]
            edge.occluder, edge.dark, edge.opacity = attribs[at + 6], attribs[at + 7] > 0.0, attribs[at + 13]
            edges.append(edge)
    return edges


def occlusion_table(edges: list[OccluderEdge], grid: LightMapGrid, reach: float) -> vec[float]:
    """The instances of occlusion.glsl."""
    table = vec[float]()
    for edge in edges:
        if edge.may_meet(-reach, -reach, grid.width + reach, grid.height + reach):
            (x, y), corners = edge.at(edge.length), edge.corners
            table = with_four(table, edge.x, edge.y, x, y)
            table = append(with_four(table, corners[0], corners[1], corners[2], corners[3]), edge.opacity)
    return table
