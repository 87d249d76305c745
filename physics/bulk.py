"""Reads and writes one property of many bodies in a loop, to and from flat buffers of doubles.

A list may have None in place of a body. The caller's `otherwise` then deals with that row, in its turn.
"""

from collections.abc import Callable
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.body import Body

# A rotation is one number, and each of the others is two. The last two are only written.
NAMES: Final = ("rotation", "position", "velocity", "force", "apply_force", "apply_impulse")
ROTATION: Final = 0
POSITION: Final = 1
VELOCITY: Final = 2
FORCE: Final = 3
APPLY_FORCE: Final = 4


def read_all(bodies: list[Body | None], name: str, otherwise: Callable[[int], Any]) -> Any:
    """The values of a property, one after another."""
    what: i64 = NAMES.index(name)
    numbers = vec[float]([0.0] * (len(bodies) * (1 if what == ROTATION else 2)))
    for row in range(i64(len(bodies))):
        body = bodies[row]
        if what == ROTATION:
            numbers[row] = float(otherwise(row)) if body is None else body.rotation
        elif body is None:
            first, second = otherwise(row)
            numbers[2 * row], numbers[2 * row + 1] = float(first), float(second)
        else:
            x, y = body.position if what == POSITION else body.velocity if what == VELOCITY else body.force
            numbers[2 * row], numbers[2 * row + 1] = x, y
    return numbers


def write_all(bodies: list[Body | None], name: str, buffer: Any, otherwise: Callable[[int], object]) -> None:
    """Set a property, or call a method, with the values of a buffer."""
    what: i64 = NAMES.index(name)
    numbers = vec[float](buffer)
    for row in range(i64(len(bodies))):
        body = bodies[row]
        if body is None:
            otherwise(row)
        elif what == ROTATION:
            body.rotation = numbers[row]
        else:
            _write_pair(body, what, (numbers[2 * row], numbers[2 * row + 1]))


def _write_pair(body: Body, what: i64, pair: tuple[float, float]) -> None:
    if what == POSITION:
        body.position = pair
    elif what == VELOCITY:
        body.velocity = pair
    elif what == FORCE:
        body.force = pair
    elif what == APPLY_FORCE:
        body.apply_force(pair)
    else:
        body.apply_impulse(pair)
