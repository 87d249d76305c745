"""What the simulation asks of a broad phase, and the bridge to one that a caller wrote."""

from collections.abc import Iterable
from math import inf
from typing import Any, Final, Protocol

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from physics.deferred_errors import DeferredErrors
from physics.geometry.ray import Ray


@mypyc_attr(native_class=False)
class BroadPhase(Protocol):
    """Keeps boxes by key, which is a small whole number. Sides are in lengths, with left <= right and top <= bottom."""

    def move(self, key: int, left: float, top: float, right: float, bottom: float, /) -> None:
        """Add a box, or replace the one with this key."""
        ...

    def remove(self, key: int, /) -> None:
        """Forget a box."""
        ...

    def query(self, left: float, top: float, right: float, bottom: float, /) -> Iterable[int]:
        """The keys of all boxes that overlap or touch this one, in any order. Repeats and extra keys do no harm."""
        ...


class RayTarget:
    """Whatever knows the shapes within the boxes."""

    def cut(self, ray: Ray, key: i64) -> None:
        """Shorten the ray if it hits what is in this box. It may be asked about one box more than once."""
        raise NotImplementedError


class SpatialIndex:
    """A `BroadPhase` that also answers without allocating. Results come in no particular order."""

    def __init__(self) -> None:
        # Left, top, right and bottom of each key. An unused key's box overlaps nothing.
        self.boxes = vec[float]()
        # What the latest `search` found.
        self.found = vec[i64]()
        self.taken = False

    def move(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        """Add a box, or replace the one with this key."""
        self.store(key, left, top, right, bottom)

    def remove(self, key: i64) -> None:
        """Forget a box."""
        self.store(key, inf, inf, -inf, -inf)

    def query(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        """The keys of the boxes that overlap or touch this one."""
        return [int(self.found[i]) for i in range(self.search(left, top, right, bottom))]

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        """Put the keys whose boxes overlap this one at the start of `found`, once each, and return their number."""
        raise NotImplementedError

    def search_roughly(self, left: float, top: float, right: float, bottom: float) -> i64:
        """A `search` that may also find a few boxes that do not overlap this one, if that is quicker."""
        return self.search(left, top, right, bottom)

    def cast(self, ray: Ray, target: RayTarget) -> None:
        """Offer the target every box that the ray may reach, while the target shortens the ray."""
        end_x, end_y = ray.x + ray.dx * ray.fraction, ray.y + ray.dy * ray.fraction
        for i in range(self.search(min(ray.x, end_x), min(ray.y, end_y), max(ray.x, end_x), max(ray.y, end_y))):
            if self.is_crossed(self.found[i], ray):
                target.cut(ray, self.found[i])

    def store(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        while key >= len(self.found):
            self.found = append(self.found, 0)
            self.boxes = append(append(append(append(self.boxes, inf), inf), -inf), -inf)
        self.boxes[4 * key] = left
        self.boxes[4 * key + 1] = top
        self.boxes[4 * key + 2] = right
        self.boxes[4 * key + 3] = bottom

    def overlaps(self, key: i64, left: float, top: float, right: float, bottom: float) -> bool:
        return (
            self.boxes[4 * key] <= right
            and self.boxes[4 * key + 2] >= left
            and self.boxes[4 * key + 1] <= bottom
            and self.boxes[4 * key + 3] >= top
        )

    def is_crossed(self, key: i64, ray: Ray) -> bool:
        return crosses(
            ray, self.boxes[4 * key], self.boxes[4 * key + 1], self.boxes[4 * key + 2], self.boxes[4 * key + 3]
        )


def crosses(ray: Ray, left: float, top: float, right: float, bottom: float) -> bool:
    """Whether what is left of a ray meets a box: neither axis nor the ray's own normal separates them."""
    dx, dy = ray.dx * ray.fraction, ray.dy * ray.fraction
    # All of these are doubled: from the box's middle to the ray's start, and the box's half sides.
    x, y = 2.0 * ray.x - left - right, 2.0 * ray.y - top - bottom
    width, height = right - left, bottom - top
    astride = abs(x * dy - y * dx) <= width * abs(dy) + height * abs(dx)
    return astride & (abs(x + dx) <= width + abs(dx)) & (abs(y + dy) <= height + abs(dy))


class BruteForce(SpatialIndex):
    """Tests every box. It is the simplest broad phase, and as quick as any for a few dozen bodies."""

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        count: i64 = 0
        for key in range(len(self.found)):
            if self.overlaps(key, left, top, right, bottom):
                self.found[count] = key
                count += 1
        return count


class UserBroadPhase(BruteForce):
    """A caller's own broad phase. When that raises, brute force stands in until the exception can be passed on."""

    def __init__(self, theirs: object, errors: DeferredErrors) -> None:
        super().__init__()
        self._theirs: Final[Any] = theirs
        self._errors: Final = errors

    def move(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        super().move(key, left, top, right, bottom)
        try:
            self._theirs.move(key, left, top, right, bottom)
        except Exception as error:
            self._errors.note(error)

    def remove(self, key: i64) -> None:
        super().remove(key)
        try:
            self._theirs.remove(key)
        except Exception as error:
            self._errors.note(error)

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        try:
            return self._ask(left, top, right, bottom)
        except Exception as error:
            self._errors.note(error)
        return super().search(left, top, right, bottom)

    def _ask(self, left: float, top: float, right: float, bottom: float) -> i64:
        count: i64 = 0
        for answer in set(self._theirs.query(left, top, right, bottom)):
            key: i64 = int(answer)
            if not 0 <= key < len(self.found):
                raise ValueError(f"the broad phase's query returned {answer!r}, which is no key that it was given")
            if self.overlaps(key, left, top, right, bottom):
                self.found[count] = key
                count += 1
        return count


def adopt(given: object, errors: DeferredErrors) -> SpatialIndex:
    """The index for a world that was given this broad phase."""
    if isinstance(given, SpatialIndex):
        if given.taken or len(given.found) > 0:
            raise ValueError("this broad_phase is in use: give each world a new one")
        given.taken = True
        return given
    if isinstance(given, type) or not all(callable(getattr(given, name, None)) for name in ("move", "remove", "query")):
        raise TypeError(f"broad_phase must be an object with move, remove and query, such as Tree(), not {given!r}")
    return UserBroadPhase(given, errors)
