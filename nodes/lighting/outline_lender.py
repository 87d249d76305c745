"""How a node of a higher layer, such as a tile map, gives its outline to an `Occluder` that has no shape."""

from typing import Any, Protocol

from physics import Shape
from reactor import Signal
from render import Floats


class ShadowEdges(Protocol):
    """The edges of an outline that is large, and that changes piece by piece."""

    @property
    def changed(self) -> Signal[Any]: ...

    def quads(self) -> list[Floats]:
        """The present edges as `render.edge_quads` makes them, in groups that are culled together."""


class OutlineLender:
    """A mixin for a node whose outline an `Occluder` child takes."""

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> Shape | ShadowEdges | None:
        """The outline in the node's own coordinates. The arguments are for `render.edge_quads`."""
        raise NotImplementedError
