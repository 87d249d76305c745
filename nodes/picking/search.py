"""Finding what is drawn at a point, whether or not anyone listens to it."""

from nodes.core.affine import Point
from nodes.core.drawn import foot_at, has_picture
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.drawing.label import Label
from nodes.drawing.mesh import Mesh
from nodes.drawing.patterns import NineSlice, Pattern
from nodes.drawing.sketch import LiveSketch, Sketch
from nodes.picking.hit_tester import HitTester
from nodes.picking.order import draw_order
from nodes.picking.outlines import in_figures, in_triangles
from reactor import Pair, pair


def pick(scene: Scene, point: Pair | None = None) -> Node | None:
    """The node that is drawn in front at a point of the picture. It passes through particles and live sketches.

    With no point it is the one under the pointer, which is exact in a replay.
    """
    if not isinstance(scene, Scene):
        raise TypeError(f"pick takes a scene, as in pick(self.scene, point), not {scene!r}")
    tester = HitTester(scene, None if point is None else pair(point, "the point"))
    feet: dict[Node, float | None] = {}
    for node in walk(scene):
        if has_picture(node) and (local := tester.local(node)) is not None and _shows_at(node, local):
            feet[node] = foot_at(node, local)
    return max(feet, key=lambda node: draw_order(node, feet[node]), default=None)


def _shows_at(node: Node, point: Point) -> bool:
    x, y = point
    if isinstance(node, Label):
        lines = node.layout.lines if _has_ink(node) else ()
        return any(0 <= x - line.left < line.width and 0 <= y - line.top < line.height for line in lines)
    if isinstance(node, NineSlice):
        return abs(x) <= node.size.x / 2 and abs(y) <= node.size.y / 2
    if isinstance(node, Pattern):
        image, (across, down) = node._picture_(), node._repeat_
        return (across or 0 <= x * image.density < image.width) and (down or 0 <= y * image.density < image.height)
    # A live sketch, and the mesh that a cloth makes, change only where frames are drawn, so they would not replay.
    if isinstance(node, Mesh):
        painted = node.indices[node.colors[node.indices, 3].any(axis=1)]
        return not hasattr(node, "_cloth_") and in_triangles(node.vertices[painted], point)
    if isinstance(node, Sketch):
        figures = None if isinstance(node, LiveSketch) else node._figures_()
        return figures is not None and in_figures(figures, point)
    return node.hit_test(point)


def _has_ink(label: Label) -> bool:
    has_outline, has_shadow = label.outline and label.outline_color[3], any(label.shadow) and label.shadow_color[3]
    return bool(label.shown and (label.color[3] or has_outline or has_shadow))
