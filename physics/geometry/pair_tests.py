"""Lets a caller's own function measure some pairs of shapes."""

from collections.abc import Mapping
from typing import Any, Final, Protocol

from mypy_extensions import mypyc_attr

from physics import arguments
from physics.deferred_errors import DeferredErrors
from physics.geometry.distance import NO_FACE, Distance
from physics.geometry.placed import Placed
from physics.geometry.shapes import Box, Capsule, Chain, Circle, Polygon, Segment

Convex = tuple[list[tuple[float, float]], float]
"""A convex part in the world: its vertices, and the radius by which they are rounded."""

# The cosine above which a normal is that of a face.
PARALLEL: Final = 1.0 - 1e-9


@mypyc_attr(native_class=False)
class PairTest(Protocol):
    def __call__(self, a: Convex, b: Convex, /) -> tuple[float, tuple[float, float]]:
        """The distance between two parts, negative for an overlap, and the direction from `b` at `a`."""
        ...


class ReplacedDistance(Distance):
    """Asks the caller's test where there is one for the two classes of shape. Other worlds use a plain `Distance`."""

    def __init__(self, tests: object, errors: DeferredErrors) -> None:
        super().__init__()
        self.replaced = True
        self._tests: Final = _checked(tests)
        self._errors: Final = errors

    def measure(self, a: Placed, b: Placed) -> None:
        try:
            if self._ask(a, b, 1.0) or self._ask(b, a, -1.0):
                self._find_face(a, b)
                return
        except Exception as error:
            self._errors.note(error)
        super().measure(a, b)

    def _ask(self, first: Placed, second: Placed, sign: float) -> bool:
        test = self._tests.get((first.part.kind, second.part.kind))
        if test is None:
            return False
        distance, normal = test((first.corners(), first.radius), (second.corners(), second.radius))
        nx, ny = arguments.direction("the normal from a pair test", normal)
        self._set(arguments.number("the distance from a pair test", distance), sign * nx, sign * ny)
        return True

    def _find_face(self, a: Placed, b: Placed) -> None:
        """Two polygons rest on two points if the normal is that of a face."""
        self.on_a = b.round
        self.face = NO_FACE
        if a.round or b.round:
            return
        for owner in (b, a):
            sign = 1.0 if owner is b else -1.0
            x = sign * (owner.cos * self.nx + owner.sin * self.ny)
            y = sign * (owner.cos * self.ny - owner.sin * self.nx)
            face = owner.part.face_toward(x, y)
            if owner.part.normal_xs[face] * x + owner.part.normal_ys[face] * y > PARALLEL:
                self.on_a = owner is a
                self.face = face
                return


def _checked(tests: object) -> dict[object, Any]:
    kinds: list[object] = [Circle, Box, Capsule, Polygon, Segment, Chain]
    if not isinstance(tests, Mapping):
        raise TypeError(f"pair_tests must be a mapping such as {{(Circle, Box): test}}, not {tests!r}")
    for key, test in tests.items():
        if not (isinstance(key, tuple) and len(key) == 2 and key[0] in kinds and key[1] in kinds):
            raise TypeError(f"each key of pair_tests must be two classes of shape such as (Circle, Box), not {key!r}")
        if not callable(test):
            raise TypeError(f"each value of pair_tests must be a function of two parts, not {test!r}")
    return dict(tests)
