"""What casts shadows."""

import itertools
from collections.abc import Iterable
from typing import Unpack

from nodes.bodies.body import Body
from nodes.core.checks import flag
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.setting import Setting
from nodes.lighting.light_node import LightNode
from nodes.lighting.outline_lender import OutlineLender, ShadowEdges
from nodes.lighting.silhouettes import checked_rings, of_rings, of_shape
from physics import Shape, World
from reactor import Connection, Pair
from render import Floats, LightSet, by_middles, edge_quads

Outline = Shape | Iterable[Pair] | Iterable[Iterable[Pair]]

_NUMBERS = itertools.count(1)
_FEW = 64
"""So many edges are culled as one."""


@register
class Occluder(LightNode):
    """It casts shadows, as dark as its opacity, and is not drawn itself.

    Its shape is one from `physics`, the corners of a polygon, or a list of polygons in which one inside another is a
    hole. With none, it has that of the body, tile map or tile layer that it is added to.
    """

    inside_lit = Setting(flag)
    """Whether light falls on what is inside it, such as the sprite of a crate. Otherwise its shadow covers that too."""

    _lent_edges_: ShadowEdges | None = None
    _watching_: Connection | None = None

    def __init__(
        self, shape: Outline | None = None, *, inside_lit: bool = True, **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self._number_ = next(_NUMBERS)
        self.shape, self.inside_lit = shape, inside_lit

    @property
    def shape(self) -> Shape | list[Floats] | None:
        """Points come back as a list of rings. Assign to it to change them."""
        return [ring.copy() for ring in self._shape_] if isinstance(self._shape_, list) else self._shape_

    @shape.setter
    def shape(self, shape: Outline | None) -> None:
        self._shape_ = shape if shape is None or isinstance(shape, Shape) else checked_rings(shape)
        self._setting_changed_(False)

    def _setting_changed_(self, restyles: bool) -> None:
        self._drop_edges_()
        self.queue_repaint()

    def _check_entry_(self, world: World) -> None:
        if self._parent_ is not None and self._scene_ is None:
            self._lender_()

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is not None:
            self._lender_()

    def _detach_(self) -> None:
        self._drop_edges_()
        super()._detach_()

    def _lender_(self) -> Node | None:
        """The node whose shape it takes."""
        if self._shape_ is not None:
            return None
        if not isinstance(self._parent_, Body | OutlineLender):
            raise TypeError(
                f"an Occluder with no shape takes that of a body, a tile map or a tile layer, and {self._parent_!r} is "
                "none: give it one, as in Occluder(Box(32, 32))"
            )
        return self._parent_

    def _drop_edges_(self) -> None:
        if self._watching_ is not None:
            self._watching_.disconnect()
        self._lent_edges_ = self._watching_ = None

    def _fit_(self, rig: LightSet) -> None:
        lender, shape = self._lender_(), self._shape_
        if isinstance(lender, OutlineLender):
            lent = self._lent_edges_ or lender._lent_outline_(self._number_, self.inside_lit)
            if lent is not None and not isinstance(lent, Shape):
                self._lent_edges_ = lent
                self._watching_ = self._watching_ or lent.changed.connect(lambda _: self.queue_repaint(), owner=self)
                self._mark_(rig.edges, lent.quads())
                return
            shape = lent
        elif isinstance(lender, Body):
            shape = lender.shape
        silhouette = of_shape(shape) if isinstance(shape, Shape) else of_rings(shape or [])
        quads = edge_quads(*silhouette, self._number_, self.inside_lit)
        self._mark_(rig.edges, [quads] if len(quads) <= _FEW else list(by_middles(quads).values()))
