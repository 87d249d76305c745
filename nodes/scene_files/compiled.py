"""The signatures of the values from `physics`, whose compiled classes do not tell theirs."""

from collections.abc import Callable

from physics import Box, Capsule, Chain, Circle, Compound, Field, Polygon, Segment, Shape, Weave

Point = tuple[float, float]


def _circle(radius: float) -> None: ...
def _box(width: float, height: float) -> None: ...
def _polygon(points: list[Point]) -> None: ...
def _segment(a: Point, b: Point) -> None: ...
def _chain(points: list[Point], *, loop: bool = False) -> None: ...
def _compound(*shapes: Shape) -> None: ...
def _field(*, gravity: Point | None = None, wind: Point = (0, 0), viscosity: float = 0) -> None: ...
def _weave(
    columns: int, rows: int, spacing: float, *, mass: float = 1, stiffness: float = 30, tears_at: float | None = None
) -> None: ...


SIGNATURES: dict[type, Callable[..., None]] = {
    Circle: _circle,
    Box: _box,
    Capsule: _box,
    Polygon: _polygon,
    Segment: _segment,
    Chain: _chain,
    Compound: _compound,
    Field: _field,
    Weave: _weave,
}
