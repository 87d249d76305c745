"""Finding what is drawn at a point, whether or not anyone listens to it."""

from nodes.core.drawn import foot_at, has_picture
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.picking.hit_tester import HitTester
from nodes.picking.order import draw_order
from reactor import Pair, pair


def pick(scene: Scene, point: Pair | None = None) -> Node | None:
    """The node that is drawn in front at a point of the picture. It passes through particles and live sketches.

    With no point it is the one under the pointer, which is exact in a replay.
    """
    if not isinstance(scene, Scene):
        raise TypeError(f"pick takes a scene, as in pick(self.scene, point), not {scene!r}")
    tester = HitTester(scene, None if point is None else pair(point, "the point"))
    hits = tester.hits(filter(has_picture, walk(scene)))
    return max(hits, key=lambda node: draw_order(node, foot_at(node, tester.local(node) or (0, 0))), default=None)
