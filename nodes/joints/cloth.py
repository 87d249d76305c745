"""Cloth, as nodes."""

from collections.abc import Iterable
from typing import Unpack, cast

import numpy as np
from numpy.typing import NDArray

from nodes.bodies.body import Body, physics_body
from nodes.core.checks import instance_of
from nodes.core.colors import Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.drawing.mesh import Mesh
from nodes.drawing.sketch import LiveSketch
from nodes.joints.links import SpringJoint
from nodes.picking.outlines import in_triangles
from physics import Motion, Weave, World
from reactor import AssetPath, Pair, Signal, number
from render import Floats, Image, triangles


@register
class Cloth(Node):
    """A `physics.Weave` made of `Body` and `SpringJoint` children, with its first knot at the node's position.

    It is drawn in `color`, or as a mesh with `image` stretched over it, darker where it is bunched. Pinned knots are
    carried by the node.
    """

    weave = Property(check=instance_of(Weave), fixed=MAKE_ANEW, doc="The plan of its knots and springs.")
    color = Property(check=rgba, fixed="change its array `colors`", doc="The colour that it began with.")
    image: Property[AssetPath | Image | None, AssetPath | Image | None] = Property(
        fixed=MAKE_ANEW, doc="The picture that is stretched over it."
    )
    damping = Property(check=number, fixed="set that of each of its `knots`", doc="What its knots began with.")

    def _get_colors_(self) -> Floats:
        return self._colors_

    def _set_colors_(self, colors: Iterable[Color]) -> None:
        self._colors_[:] = [rgba(color, "each colour") for color in colors]

    colors = Property(
        get=_get_colors_, set=_set_colors_, doc="RGBA for each of the weave's triangles. Change it for a pattern."
    )

    _reserved_ = "weave knot"
    _is_drawn_by_parts_ = True
    knots: list[Body]
    springs: list[SpringJoint]

    tore = Signal[None]()

    def __init__(
        self,
        weave: Weave,
        *,
        color: Color = (1, 1, 1),
        image: AssetPath | Image | None = None,
        damping: float = 0.5,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.weave, self.color, self.image, self.damping = weave, color, image, damping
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
        self._colors_ = np.tile(self.color, (len(weave.triangles), 1))
        self.add(_Fabric(self) if image is None else _Print(self, image))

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

    def hit_test(self, point: tuple[float, float]) -> bool:
        folds = _Folds(self)
        return in_triangles(folds.knots()[folds.corners[folds.whole()]], self._world_at_(None).point(point))


class _Folds:
    """Where a cloth's untorn triangles are."""

    def __init__(self, cloth: Cloth) -> None:
        self.corners, self.sides = np.array(cloth.weave.triangles), np.array(cloth.weave.sides)
        self._cloth = cloth
        spacing = cloth.weave.points[1][0]
        self._flat_area = spacing * spacing

    def whole(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.array([spring.holding for spring in self._cloth.springs])[self.sides].all(axis=1))

    def knots(self) -> Floats:
        """The positions of the knots in the world."""
        slots = [0 if body is None else body.slot for body in map(physics_body, self._cloth.knots)]
        return np.frombuffer(cast(bytes, self._cloth.scene.world.poses())).reshape(-1, 3)[slots, :2]

    def shades(self, points: Floats) -> Floats:
        """The brightness of the triangles with these corners, which is lower where the cloth is bunched."""
        (a, b), (c, d) = (points[:, 1:] - points[:, :1]).transpose(1, 2, 0)
        spread = np.abs(a * d - b * c) / self._flat_area
        shades: Floats = np.clip(0.45 + 0.5 * spread, 0, 1)
        return shades


class _Fabric(LiveSketch):
    def __init__(self, cloth: Cloth) -> None:
        super().__init__()
        self._cloth_, self._folds_ = cloth, _Folds(cloth)

    def draw(self) -> None:
        folds = self._folds_
        if len(whole := folds.whole()):
            points, colors = folds.knots()[folds.corners[whole]], self._cloth_.colors[whole]
            sides, kinds = folds.sides[whole], (colors * (1, 2, 4, 8)).sum(axis=1) + 1
            is_rim = np.bincount(sides.ravel())[sides] == 1
            is_seam = ~is_rim & (np.bincount(sides.ravel(), np.repeat(kinds, 3))[sides] != 2 * kinds[:, None])
            colors[:, :3] *= folds.shades(points)[:, None]
            figures = triangles(points, colors, is_rim)
            if is_seam.any():
                # Where two colours meet, soft edges would let the background through. So both stay hard, and only
                # their fringes are added: after the later triangle, so that a fold in front hides them.
                numbers, later = np.arange(len(points)), np.zeros(sides.max() + 1, int)
                np.maximum.at(later, sides, numbers[:, None])
                counts = 1 + is_seam.sum(axis=1)
                fringes = np.delete(triangles(points, colors, is_seam), np.cumsum(counts) - counts, axis=0)
                places = np.concatenate([np.repeat(numbers, 1 + is_rim.sum(axis=1)), later[sides[is_seam]]])
                figures = np.concatenate([figures, fringes])[np.argsort(places, kind="stable")]
            self._keep_(figures)


class _Print(Mesh):
    def __init__(self, cloth: Cloth, image: AssetPath | Image) -> None:
        super().__init__(cloth.weave.points, cloth.weave.triangles, image=image)
        self._cloth_, self._folds_ = cloth, _Folds(cloth)

    def hit_test(self, point: tuple[float, float]) -> bool:
        """The cloth answers instead: only frames bring this mesh up to date, so it would not replay."""
        return False

    def on_paint(self, canvas: DrawList) -> None:
        canvas.repaint_next_frame()
        if not self._active_:
            return
        folds, whole, world = self._folds_, self._folds_.whole(), self._world_at_(None)
        knots, corners = folds.knots(), folds.corners[whole]
        colors = self._cloth_.colors[whole]
        colors[:, :3] *= folds.shades(knots[corners])[:, None]
        sums, counts = np.zeros((len(knots), 4)), np.bincount(corners.ravel(), minlength=len(knots))
        np.add.at(sums, corners, colors[:, None])  # a knot has the mean of its triangles, so that shading is smooth
        self._vertices_, self._indices_ = world.inverse().directions(knots - (world.x, world.y)), corners
        self._colors_ = sums / np.maximum(counts, 1)[:, None]
        super().on_paint(canvas)
