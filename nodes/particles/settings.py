"""The settings of `Particles`, and their checks."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar, cast, get_args

from nodes.core import claims
from nodes.core.checks import Check, fraction, one_of
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.node import NodeOptions
from nodes.core.setting import Setting
from nodes.particles.recipe import EmitterShape, Range
from reactor import Pair, Vector, not_negative, number, pair
from render import Filter
from render.particles import MOST_CHOICES, Ramp

if TYPE_CHECKING:
    from nodes.particles.node import Particles

T = TypeVar("T")
OverLife = Sequence[T] | Mapping[float, T]
"""Values that are spread evenly from birth to death, or each under its share of life from 0 to 1."""

MOST_PARTICLES = 1_000_000
HIGHEST_RATE = 10_000_000


class ParticleOptions(NodeOptions, total=False):
    """The keywords of `Particles` that are also its properties, and those of every node."""

    rate: float
    emitting: bool
    limit: int
    shape: EmitterShape
    extent: Pair | float
    life: Range
    speed: Range
    angle: Range
    outward: bool
    inherit: float
    size: Range
    turn: Range
    spin: Range
    gravity: Pair
    drag: float
    wind: Pair
    focus: Pair
    attraction: Range
    vortex: Range
    turbulence: Range
    colors: OverLife[Color] | Color
    opacities: OverLife[float] | float
    scales: OverLife[float] | float
    palette: Sequence[Color]
    play_frames: bool
    face_velocity: bool
    filter: Filter


class Ingredient(Setting[Any, T]):
    """A field of the node's recipe."""

    def __init__(self, check: Check) -> None:
        super().__init__(check)

    def _read(self, node: "Particles") -> Any:
        value = getattr(node._recipe_, self._name)
        return Vector(*value) if self._check in (pair, extent) else value

    def _write(self, node: "Particles", value: Any) -> None:
        node._follow_(node._recipe_._replace(**{self._name: value}), self._name)


class Look(Setting[Any, T]):
    """It changes how all are drawn, the living too. It reads back as it was given."""

    def __init__(self, check: Check, default: T) -> None:
        super().__init__(check, default)

    def __set__(self, node: Any, value: T) -> None:
        self.check(value)
        claims.write(node, self._name, self._write, value)

    def _write(self, node: Any, value: T) -> None:
        vars(node)[self._name], node._looks_ = value, None
        node.queue_repaint()


def ranged(check: Check) -> Check:
    def checked(value: Any, name: str) -> Range:
        if isinstance(value, Real):
            return cast(float, check(value, name))
        if isinstance(value, str) or not isinstance(value, Iterable) or len(ends := tuple(value)) != 2:
            raise TypeError(f"{name} must be a number, or a range such as (1, 2), not {value!r}")
        return check(ends[0], name), check(ends[1], name)

    return checked


emitter_shape = one_of(get_args(EmitterShape))


def extent(value: Any, name: str) -> tuple[float, float]:
    return (number(cast(float, value), name),) * 2 if isinstance(value, Real) else pair(value, name)


def birth_rate(value: float, name: str) -> float:
    if not_negative(value, name) > HIGHEST_RATE:
        raise ValueError(f"{name} must be at most {HIGHEST_RATE:,} a second, not {value:,}")
    return float(value)


def head_count(value: Any, name: str) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= value <= MOST_PARTICLES:
        raise ValueError(f"{name} must be from 0 to {MOST_PARTICLES:,}, not {value:,}")
    return operator.index(value)


def color_ramp(value: Any, name: str) -> Ramp:
    is_one = isinstance(value, Sequence) and (isinstance(value, str) or any(isinstance(part, Real) for part in value))
    return tuple((share, *rgba(color, f"each of {name}")) for share, color in _keys([value] if is_one else value, name))


def number_ramp(check: Check) -> Check:
    def checked(value: Any, name: str) -> Ramp:
        keys = _keys([value] if isinstance(value, Real) else value, name)
        return tuple((share, check(part, f"each of {name}")) for share, part in keys)

    return checked


opacity_ramp, scale_ramp = number_ramp(fraction), number_ramp(not_negative)


def color_choices(value: Any, name: str) -> tuple[RGBA, ...]:
    if not isinstance(value, Sequence) or not 1 <= len(value) <= MOST_CHOICES:
        raise ValueError(f"{name} must be a list of 1 to {MOST_CHOICES:,} colours")
    return tuple(rgba(color, f"each colour of {name}") for color in value)


def _keys(value: Any, name: str) -> list[tuple[float, Any]]:
    if not isinstance(value, Sequence | Mapping) or not value:
        raise TypeError(f"{name} must be values from birth to death, in a list or by their share of life: {value!r}")
    if isinstance(value, Mapping):
        shares = {fraction(share, f"a share of life in {name}"): part for share, part in value.items()}
        return sorted(shares.items())
    return [(index / max(len(value) - 1, 1), part) for index, part in enumerate(value)]
