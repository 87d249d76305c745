"""What a search of a platform graph finds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from nodes.navigation.platforms.floors import Floor
from nodes.navigation.platforms.manoeuvres import Manoeuvre
from reactor import Vector

StepKind = Literal["walk", "jump", "drop", "climb"]


@dataclass(frozen=True, repr=False)
class RouteStep:
    """A walk along one floor, or a jump, a drop or a climb from one floor to another."""

    kind: StepKind
    points: tuple[Vector, ...]
    """The line that the character's origin takes, in the world."""
    seconds: float
    _floor: Floor | None = field(default=None, compare=False)  # on which it ends
    _manoeuvre: Manoeuvre | None = field(default=None, compare=False)

    @property
    def start(self) -> Vector:
        return self.points[0]

    @property
    def end(self) -> Vector:
        return self.points[-1]

    def __repr__(self) -> str:
        return f"<{self.kind} from ({self.start.x:g}, {self.start.y:g}) to ({self.end.x:g}, {self.end.y:g})>"


@dataclass(frozen=True)
class PlatformRoute:
    """A way across platforms. Iterating over it gives its steps."""

    steps: tuple[RouteStep, ...]
    end: Vector
    """Where the character stands at the end."""
    complete: bool
    """False if it only leads as near to the goal as one can get."""

    @property
    def seconds(self) -> float:
        return math.fsum(step.seconds for step in self.steps)

    def __iter__(self) -> Iterator[RouteStep]:
        return iter(self.steps)
