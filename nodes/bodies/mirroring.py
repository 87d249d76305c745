"""What a negative scale does to a body's settings."""

from collections.abc import Callable
from typing import Any

from nodes.bodies.relay import Given, Kept, Relayed
from nodes.core.affine import Point

Mirror = tuple[bool, bool]
"""Whether x and y are negated."""


def mirrored_point(point: Point, mirror: Mirror) -> Point:
    return 0.0 - point[0] if mirror[0] else point[0], 0.0 - point[1] if mirror[1] else point[1]


def mirrored_turn(speed: float, mirror: Mirror) -> float:
    """One mirror reverses what goes round a body. Two make half a turn, which does not."""
    return 0.0 - speed if mirror[0] != mirror[1] else speed


class Mirrored(Relayed[Given, Kept]):
    """A setting that the body in the world has in mirror image while the node's scale is negative."""

    def __init__(
        self, default: Any, *, check: Callable[[Given, str], Kept], mirrored: Callable[[Any, Mirror], Any], doc: str
    ) -> None:
        super().__init__(default, check=check, doc=doc)
        self._mirrored = mirrored

    def mirrored(self, value: Any, mirror: Mirror) -> Any:
        return None if value is None else self._mirrored(value, mirror)

    def _read(self, node: Any) -> Any:
        return self.mirrored(super()._read(node), node._mirror_)

    def _write(self, node: Any, value: Kept) -> None:
        super()._write(node, self.mirrored(value, node._mirror_))
        node._settings_[self.name] = value
