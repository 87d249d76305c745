"""The keywords of `Particles`, and their checks."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeVar, cast

from nodes.core.checks import Check, between, fraction, given_type, typed, vector, whole
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_options import checked_grid
from nodes.core.node import NodeOptions
from nodes.particles.emitter_settings import EmitterShape, Range
from reactor import AssetPath, Pair, Vector, not_negative
from render import Filter, Image, Sheet
from render.particles import MOST_CHOICES, Ramp

T = TypeVar("T")
OverLife = Sequence[T] | Mapping[float, T]
"""Values that are spread evenly from birth to death, or each under its share of life from 0 to 1."""

MOST_PARTICLES = 1_000_000
birth_rate = between(0, 10_000_000, " a second")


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


def verbatim(convert: Callable[[T, str], object]) -> Callable[[T, str], T]:
    """A check that refuses what `convert` refuses, and keeps the value as it was given."""

    def check(value: T, name: str) -> T:
        convert(value, name)
        return value

    return typed(check, given_type(convert), given_type(convert))


def picture(value: AssetPath | Image | Sheet | None, name: str) -> AssetPath | Image | Sheet | None:
    if value is not None and not isinstance(value, (Image, Sheet, str, os.PathLike)):
        raise TypeError(f"{name} must be a path, an Image, a Sheet or None, not {value!r}")
    return value


def grid_or_tag(value: int | tuple[int, int] | str, name: str) -> object:
    return value if isinstance(value, str) else checked_grid(value)


def ranged(check: Callable[[float, str], float]) -> Callable[[Range, str], Range]:
    def checked(value: Any, name: str) -> Range:
        if isinstance(value, Real):
            return check(cast(float, value), name)
        if isinstance(value, str) or not isinstance(value, Iterable) or len(ends := tuple(value)) != 2:
            raise TypeError(f"{name} must be a number, or a range such as (1, 2), not {value!r}")
        return check(ends[0], name), check(ends[1], name)

    return typed(checked, Range, Range)


def width_and_height(value: Pair | float, name: str) -> Vector:
    return vector(cast(Pair, (value, value) if isinstance(value, Real) else value), name)


def particle_count(value: int, name: str) -> int:
    if not 0 <= (count := whole(value, name)) <= MOST_PARTICLES:
        raise ValueError(f"{name} must be from 0 to {MOST_PARTICLES:,}, not {value:,}")
    return count


def color_ramp(value: OverLife[Color] | Color, name: str) -> Ramp:
    is_one = isinstance(value, Sequence) and (isinstance(value, str) or any(isinstance(part, Real) for part in value))
    return tuple((share, *rgba(color, f"each of {name}")) for share, color in _keys([value] if is_one else value, name))


def number_ramp(check: Check) -> Callable[[OverLife[float] | float, str], Ramp]:
    def checked(value: OverLife[float] | float, name: str) -> Ramp:
        keys = _keys([value] if isinstance(value, Real) else value, name)
        return tuple((share, check(part, f"each of {name}")) for share, part in keys)

    return checked


opacity_ramp, scale_ramp = number_ramp(fraction), number_ramp(not_negative)


def color_choices(value: Sequence[Color], name: str) -> tuple[RGBA, ...]:
    if not isinstance(value, Sequence) or not 1 <= len(value) <= MOST_CHOICES:
        raise ValueError(f"{name} must be a list of 1 to {MOST_CHOICES:,} colours")
    return tuple(rgba(color, f"each colour of {name}") for color in value)


def _keys(value: Any, name: str) -> list[tuple[float, Any]]:
    if not isinstance(value, (Sequence, Mapping)) or not value:
        raise TypeError(f"{name} must be values from birth to death, in a list or by their share of life: {value!r}")
    if isinstance(value, Mapping):
        shares = {fraction(share, f"a share of life in {name}"): part for share, part in value.items()}
        return sorted(shares.items())
    return [(index / max(len(value) - 1, 1), part) for index, part in enumerate(value)]
