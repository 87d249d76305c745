"""What casts shadows."""

import itertools
from collections.abc import Iterable
from typing import Unpack

from nodes.bodies.body import Body
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.lighting.light_node import LightNode
from nodes.lighting.outline_lender import OutlineLender, ShadowEdges
from nodes.lighting.silhouettes import checked_rings, of_rings, of_shape
from physics import Shape, World
from reactor import Connection, Pair
from render import Floats, LightSet, Space, by_middles, edge_quads

Outline = Shape | Iterable[Pair] | Iterable[Iterable[Pair]]

_IDS = itertools.count(1)
_FEW_EDGES = 64
"""Up to this many edges are culled as one."""


@register
class Occluder(LightNode):
    """It casts shadows, as dark as its opacity, and is not drawn itself.

    Its shape is one from `physics`, the corners of a polygon, or a list of polygons in which one inside another is a
    hole. With none, it has that of the body, tile map or tile layer that it is added to.
    """

    _lent_edges_: tuple[ShadowEdges, Connection] | None = None  # and the connection to their `changed`

    def _outline_changed_(self) -> None:
        if self._lent_edges_ is not None:
            self._lent_edges_[1].disconnect()
            self._lent_edges_ = None
        self.queue_repaint()

    def _get_shape_(self) -> Shape | list[Floats] | None:
        return [ring.copy() for ring in self._shape_] if isinstance(self._shape_, list) else self._shape_

    def _set_shape_(self, shape: Outline | None) -> None:
        self._shape_ = shape if shape is None or isinstance(shape, Shape) else checked_rings(shape)

    shape = Property(
        None,
        get=_get_shape_,
        set=_set_shape_,
        changed=_outline_changed_,
        doc="Its outline, or None for its parent's. Points come back as a list of rings, which are copies.",
    )
    inside_lit = Property(
        True,
        changed=_outline_changed_,
        doc="Whether light falls on what is inside it, such as a crate's sprite. Otherwise its shadow covers that too.",
    )

    def __init__(
        self, shape: Outline | None = None, *, inside_lit: bool = True, **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self._id_ = next(_IDS)
        self.shape, self.inside_lit = shape, inside_lit

    def _check_entry_(self, world: World) -> None:
        if self._parent_ is not None and self._scene_ is None:
            self._lender_()

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is not None:
            self._lender_()

    def _detach_(self) -> None:
        self._outline_changed_()
        super()._detach_()

    def _lender_(self) -> Body | OutlineLender | None:
        """The node whose outline it takes."""
        if self._shape_ is not None:
            return None
        if not isinstance(self._parent_, Body | OutlineLender):
            raise TypeError(
                f"an Occluder with no shape takes that of a body, a tile map or a tile layer, and {self._parent_!r} is "
                "none: give it one, as in Occluder(Box(32, 32))"
            )
        return self._parent_

    def _light_contents_(self, lights: LightSet) -> tuple[Space, list[Floats]]:
        lender, shape = self._lender_(), self._shape_
        if isinstance(lender, OutlineLender) and self._lent_edges_ is None:
            lent = lender._lent_outline_(self._id_, self.inside_lit)
            if lent is None or isinstance(lent, Shape):
                shape = lent
            else:
                self._lent_edges_ = lent, lent.changed.connect(lambda _: self.queue_repaint(), owner=self)
        elif isinstance(lender, Body):
            shape = lender.shape
        if self._lent_edges_ is not None:
            return lights.edges, self._lent_edges_[0].quads()
        silhouette = of_shape(shape) if isinstance(shape, Shape) else of_rings(shape or [])
        quads = edge_quads(*silhouette, self._id_, self.inside_lit)
        return lights.edges, [quads] if len(quads) <= _FEW_EDGES else list(by_middles(quads).values())


def occluder_id(occluder: Occluder | None) -> int:
    """The number that its edges carry, by which a light ignores them. No occluder has 0."""
    return 0 if occluder is None else occluder._id_
