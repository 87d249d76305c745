"""Cloth, as nodes."""

from typing import Unpack

import numpy as np

from nodes.bodies.body import Body
from nodes.colors import Color, rgba
from nodes.drawing.sketch import LiveSketch
from nodes.joints.links import SpringJoint
from nodes.tree.node import Node, NodeOptions
from physics import Motion, Weave, World
from reactor import Pair, Signal


class Cloth(Node):
    """A `physics.Weave` made of `Body` and `SpringJoint` children, with its first knot at the node's position.

    It is drawn in `color`, darker where it is bunched. Pinned knots are carried by the node.
    """

    tore = Signal[None]()

    def __init__(
        self, weave: Weave, *, color: Color = (1, 1, 1), damping: float = 0.5, **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self.weave = weave
        self.knots = [
            self.add(
                Body(
                    weave.knot_shape,
                    name="Knot",
                    position=point,
                    mass=weave.knot_mass,
                    fixed_rotation=True,
                    damping=damping,
                    layer=weave.layer,
                )
            )
            for point in weave.points
        ]
        self.springs = [
            # Cosmetic only in that the world's digest has them already.
            self.add(SpringJoint(self.knots[a], self.knots[b], frequency=hertz, break_force=strength, cosmetic=True))
            for a, b, hertz, strength in weave.springs
        ]
        for spring in self.springs:
            if spring.break_force < np.inf:
                spring.broke.connect(self.tore)
        self.colors = np.tile(rgba(color, "color"), (len(weave.triangles), 1))
        """RGBA for each of the weave's triangles. Change it for a pattern."""
        self.add(_Fabric(self))

    def knot(self, column: int, row: int) -> Body:
        """Negative places count from the far side."""
        return self.knots[self.weave.knot(column, row)]

    def pin(self, column: int, row: int, pinned: bool = True) -> None:
        """Hold a knot where it is, or let it go."""
        self.knot(column, row).motion = Motion.STATIC if pinned else Motion.DYNAMIC

    def cut(self, start: Pair, end: Pair) -> None:
        """Break every spring that a segment of the world crosses."""
        places = [(place.x, place.y) for place in (knot.world_position for knot in self.knots)]
        for index in self.weave.crossed(places, start, end):
            self.springs[index].snap()

    def _check_entry_(self, world: World) -> None:
        self.weave.prepare(world)


class _Fabric(LiveSketch):
    def __init__(self, cloth: Cloth) -> None:
        super().__init__()
        self._cloth_ = cloth
        self._corners_, self._sides_ = np.array(cloth.weave.triangles), np.array(cloth.weave.sides)
        self._flat_area_ = cloth.weave.points[1][0] ** 2

    def draw(self) -> None:
        cloth = self._cloth_
        whole = np.array([spring.holding for spring in cloth.springs])[self._sides_].all(axis=1)
        slots = np.array([0 if knot._body_ is None else knot._body_.slot for knot in cloth.knots])
        if whole.any():
            poses = self.scene._poses_()
            corners = poses[slots[self._corners_[whole]], :2]
            spread = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / self._flat_area_
            colors = cloth.colors[whole]
            colors[:, :3] *= np.clip(0.45 + 0.5 * spread, 0, 1)[:, None]
            self.triangles(corners, colors)
            # Triangles have hard edges, so a soft line goes along each that borders on air or on another colour.
            sides, shades = self._sides_[whole], cloth.colors[whole] @ (1, 2, 4, 8) + 1
            sums = np.bincount(sides.ravel(), np.repeat(shades, 3))
            triangle, side = np.nonzero(sums[sides] != 2 * shades[:, None])
            self.line(corners[triangle, side], corners[triangle, (side + 1) % 3], colors[triangle], width=0)
            # Each line goes just after its triangle, so that a fold in front hides both.
            order = np.argsort(np.concatenate([np.arange(len(corners)), triangle]), kind="stable")
            self._drawn_ = [np.concatenate(self._drawn_)[order]]
