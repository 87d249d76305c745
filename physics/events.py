"""What a world tells its caller: events and ray hits."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from physics.body import Body
    from physics.joints.joint import Joint


class EventKind(Enum):
    """What happened to a pair of bodies. Every enter is followed by exactly one exit."""

    COLLISION_ENTER = 0
    COLLISION_EXIT = 1
    TRIGGER_ENTER = 2
    TRIGGER_EXIT = 3
    COLLISION_STAY = 4
    TRIGGER_STAY = 5
    JOINT_BROKEN = 6


class Event:
    """Bodies `a` and `b` began, went on or ceased to touch at `time` (seconds). `a` is the one that was added later.

    `normal` has length 1 and points from `b` at `a`. `relative_velocity` is `a`'s minus `b`'s, in lengths a second;
    for an impact it is the value from before the bounce.

    If a `joint` broke, `a` and `b` are its bodies. A joint to the world has only one, which stands for both.
    """

    def __init__(
        self,
        kind: EventKind,
        time: float,
        a: Body,
        b: Body,
        point: tuple[float, float],
        normal: tuple[float, float],
        relative_velocity: tuple[float, float],
        joint: Joint | None,
    ) -> None:
        self.kind: Final = kind
        self.time: Final = time
        self.a: Final = a
        self.b: Final = b
        self.point: Final = point
        self.normal: Final = normal
        self.relative_velocity: Final = relative_velocity
        self.joint: Final = joint

    def _at(self, time: float) -> Event:
        return Event(self.kind, time, self.a, self.b, self.point, self.normal, self.relative_velocity, self.joint)

    def __repr__(self) -> str:
        return f"<{self.kind.name} at {self.time} s between {self.a!r} and {self.b!r}>"


class Hit:
    """Where a ray or a cast shape met `body`: at `point`, `fraction` of the way along. `normal` points out of it."""

    def __init__(self, body: Body, point: tuple[float, float], normal: tuple[float, float], fraction: float) -> None:
        self.body: Final = body
        self.point: Final = point
        self.normal: Final = normal
        self.fraction: Final = fraction

    def __repr__(self) -> str:
        return f"<Hit on {self.body!r} at {self.point}>"
