"""Linear blend skinning: each vertex goes to a weighted mean of the places to which its bones would carry it."""

import math
from typing import cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import Box, RenderItem

Matrix = tuple[float, float, float, float, float, float]
"""Takes (u, v) to (a u + c v + x, b u + d v + y)."""


@final
class PosedPoints:
    """The vertices of several meshes, as x and y from a point of the world."""

    def __init__(self, x: float, y: float, seen: Box) -> None:
        self.x, self.y, self.seen = x, y, seen
        self.points: vec[float] = vec[float]()


@final
class SkinBinding:
    """A mesh's vertices, and the items of the bones that move them."""

    def __init__(
        self, skeleton: RenderItem, bones: list[RenderItem], binds: object, points: object, weights: object
    ) -> None:
        """`binds` has a matrix from the skeleton's coordinates to each bone's at rest, and `weights` a row a vertex."""
        self._skeleton, self._bones = skeleton, bones
        self._binds, self._points = cast(vec[float], binds), cast(vec[float], points)
        self._matrices = vec[float]([0.0] * (6 * len(bones)))
        empty = [math.inf, math.inf, -math.inf, -math.inf] * len(bones)
        self._boxes = vec[float](empty)  # round each bone's vertices
        # The weights that are not 0, vertex after vertex, with their bones, and where each vertex's end.
        self._weights: vec[float] = vec[float]()
        self._owners: vec[i64] = vec[i64]()
        self._ends: vec[i64] = vec[i64]()
        table, boxes = cast(vec[float], weights), self._boxes
        for vertex in range(len(self._points) >> 1):
            x, y = self._points[2 * vertex], self._points[2 * vertex + 1]
            for bone in range(len(bones)):
                weight, at = table[vertex * len(bones) + bone], 4 * bone
                if weight != 0.0:
                    self._weights, self._owners = append(self._weights, weight), append(self._owners, bone)
                    boxes[at], boxes[at + 1] = min(boxes[at], x), min(boxes[at + 1], y)
                    boxes[at + 2], boxes[at + 3] = max(boxes[at + 2], x), max(boxes[at + 3], y)
            self._ends = append(self._ends, len(self._weights))

    def pose(self, mesh: RenderItem, shift_x: float, shift_y: float, posed: PosedPoints) -> bool:
        """Add its vertices to `posed`, moved by the shift, unless none can be seen."""
        if not self._place_bones(mesh, shift_x - posed.x, shift_y - posed.y, posed):
            return False
        points, matrices, weights, owners, ends = self._points, self._matrices, self._weights, self._owners, self._ends
        out = posed.points
        first: i64 = 0
        for vertex in range(len(ends)):
            u, v = points[2 * vertex], points[2 * vertex + 1]
            x = y = 0.0
            for index in range(first, ends[vertex]):
                at, weight = 6 * owners[index], weights[index]
                x += weight * (matrices[at] * u + matrices[at + 2] * v + matrices[at + 4])
                y += weight * (matrices[at + 1] * u + matrices[at + 3] * v + matrices[at + 5])
            out, first = append(append(out, x), y), ends[vertex]
        posed.points = out
        return True

    def _place_bones(self, mesh: RenderItem, right: float, down: float, posed: PosedPoints) -> bool:
        """Work out each bone's matrix, and return whether the box round all that they carry is in view."""
        root = self._skeleton
        size = root.a * root.d - root.b * root.c
        if size == 0.0:
            return False
        unturn = root.d / size, -root.b / size, -root.c / size, root.a / size, 0.0, 0.0
        in_skeleton = _product(unturn, (mesh.a, mesh.b, mesh.c, mesh.d, mesh.left - root.left, mesh.top - root.top))
        binds, boxes, matrices = self._binds, self._boxes, self._matrices
        least_x = least_y = math.inf
        most_x = most_y = -math.inf
        for index in range(len(self._bones)):
            bone, at = self._bones[index], 6 * index
            bind = binds[at], binds[at + 1], binds[at + 2], binds[at + 3], binds[at + 4], binds[at + 5]
            world = bone.a, bone.b, bone.c, bone.d, bone.left + right, bone.top + down
            a, b, c, d, x, y = _product(world, _product(bind, in_skeleton))
            matrices[at], matrices[at + 1], matrices[at + 2] = a, b, c
            matrices[at + 3], matrices[at + 4], matrices[at + 5] = d, x, y
            at = 4 * index
            if boxes[at] <= boxes[at + 2]:
                u, v = (boxes[at] + boxes[at + 2]) / 2.0, (boxes[at + 1] + boxes[at + 3]) / 2.0
                wide, high = boxes[at + 2] - u, boxes[at + 3] - v
                x, y = x + a * u + c * v, y + b * u + d * v
                wide, high = abs(a) * wide + abs(c) * high, abs(b) * wide + abs(d) * high
                least_x, most_x = min(least_x, x - wide), max(most_x, x + wide)
                least_y, most_y = min(least_y, y - high), max(most_y, y + high)
        x, y, wide, high = posed.seen
        x, y = x - posed.x, y - posed.y
        return least_x <= x + wide and most_x >= x - wide and least_y <= y + high and most_y >= y - high


def _product(outer: Matrix, inner: Matrix) -> Matrix:
    a, b, c, d, x, y = outer
    return (
        a * inner[0] + c * inner[1],
        b * inner[0] + d * inner[1],
        a * inner[2] + c * inner[3],
        b * inner[2] + d * inner[3],
        a * inner[4] + c * inner[5] + x,
        b * inner[4] + d * inner[5] + y,
    )
