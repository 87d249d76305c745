"""What particles are born with. A particle's random values follow from its serial number, however they are batched."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from render import Floats
from render import particles_pool as pool
from render.exact_arrays import lengths, sines_and_cosines

Range = float | tuple[float, float]
"""One value, or two between which each particle gets its own."""
EmitterShape = Literal["point", "circle", "ring", "box", "line"]

_Columns = tuple[Floats, Floats]
_RANDOMS_EACH = 16
"""The random numbers that are set aside for each particle. The first decides its life."""


class EmitterSettings(NamedTuple):
    """The settings that bear on births and motion. `Particles` describes them."""

    rate: float = 0.0
    emitting: bool = True
    limit: int = 100_000
    shape: EmitterShape = "point"
    extent: tuple[float, float] = (0.0, 0.0)
    life: Range = 1.0
    speed: Range = (50.0, 100.0)
    angle: Range = (0.0, math.tau)
    outward: bool = False
    inherit: float = 0.0
    size: Range = 8.0
    turn: Range = 0.0
    spin: Range = 0.0
    gravity: tuple[float, float] = (0.0, 0.0)
    drag: float = 0.0
    wind: tuple[float, float] = (0.0, 0.0)
    focus: tuple[float, float] = (0.0, 0.0)
    attraction: Range = 0.0
    vortex: Range = 0.0
    turbulence: Range = 0.0

    @property
    def stream_rate(self) -> float:
        """The stream's births a second."""
        return self.rate if self.emitting else 0.0

    @property
    def acceleration(self) -> tuple[float, float]:
        """That of a particle at rest."""
        return self.gravity[0] + self.drag * self.wind[0], self.gravity[1] + self.drag * self.wind[1]

    @property
    def forces(self) -> pool.ParticleForces:
        return pool.ParticleForces.of(self.acceleration, self.drag)

    def lives(self, seed: int, first: int, count: int) -> Floats:
        return _within(self.life, _uniforms(seed, first, count, 1)[0])

    def records(self, seed: int, first: int, count: int, *, exact: bool) -> Floats:
        """The records of the particles from number `first` on, in the emitter's own coordinates and with no times.

        `exact` records are the same on every platform. The others are faster to make, and serve for drawing only.
        """
        uniforms = iter(_uniforms(seed, first, count, 12))
        records = np.zeros((count, pool.RECORD_FLOATS))
        points = records.reshape(count, pool.RECORD_FLOATS // 2, 2).transpose(1, 2, 0)
        columns = pool.LIFE, pool.SIZE, pool.TURN, pool.SPIN, pool.TURBULENCE, pool.ATTRACTION, pool.VORTEX
        ranges = self.life, self.size, self.turn, self.spin, self.turbulence, self.attraction, self.vortex
        for column, between in zip(columns, ranges, strict=True):
            records[:, column] = _within(between, next(uniforms))
        speed, angle, u, v, random = uniforms
        records[:, pool.RANDOM] = random.astype(np.float32)  # so that the shader has the very same
        turned = sines_and_cosines if exact else _rough_sines_and_cosines
        x, y = self._points_in_shape(u, v, turned)
        points[pool.POSITION, 0], points[pool.POSITION, 1] = x, y = x * self.extent[0], y * self.extent[1]
        heading, speed = _within(self.angle, angle), _within(self.speed, speed)
        if self.outward:  # a particle that is born at the centre goes any way
            central = (distance := lengths(x, y)) == 0
            sin, cos = turned(heading + central * math.tau * u)
            x, y = (x + central) / (distance + central), y / (distance + central)
            sin, cos = y * cos + x * sin, x * cos - y * sin
        else:
            sin, cos = turned(heading)
        points[pool.VELOCITY, 0], points[pool.VELOCITY, 1] = speed * cos, speed * sin
        points[pool.CENTRE, 0], points[pool.CENTRE, 1] = self.focus
        return records

    def _points_in_shape(self, u: Floats, v: Floats, turned: Callable[[Floats], _Columns]) -> _Columns:
        """Points that are spread evenly over the shape, when that is fitted into a square of side 1."""
        if self.shape in ("circle", "ring"):
            radius = np.sqrt(v) / 2 if self.shape == "circle" else 0.5
            sin, cos = turned(math.tau * u)
            return radius * cos, radius * sin
        if self.shape == "point":
            return 0 * u, 0 * v
        return u - 0.5, (v if self.shape == "box" else u) - 0.5


class BirthSchedule(NamedTuple):
    """When a stream's particles are born: the nth as its phase reaches n. A change of rate keeps the phase."""

    since: float = 0.0
    phase: float = 0.0
    rate: float = 0.0

    def count_by(self, time: float) -> int:
        return math.floor(self.phase + self.rate * (time - self.since + pool.MOMENT))

    def time_of(self, count: int) -> float:
        return self.since + (count - self.phase) / self.rate if self.rate else math.inf

    def changed(self, time: float, rate: float) -> "BirthSchedule":
        if rate == self.rate:
            return self
        return BirthSchedule(time, max(self.phase + self.rate * (time - self.since), self.count_by(time)), rate)


def magnitude(between: Range) -> float:
    """The largest absolute value in a range."""
    return max(map(abs, between)) if isinstance(between, tuple) else abs(between)


def _rough_sines_and_cosines(angles: Floats) -> _Columns:
    return np.sin(angles), np.cos(angles)


def _within(between: Range, uniforms: Floats) -> Floats:
    low, high = between if isinstance(between, tuple) else (between, between)
    return low + (high - low) * uniforms


def _uniforms(seed: int, first: int, count: int, draws: int) -> Floats:
    """`draws` rows of numbers from 0 to 1. It is SplitMix64, which can start anywhere in its sequence."""
    places = (
        np.arange(first, first + count, dtype=np.uint64) * _RANDOMS_EACH + np.arange(draws, dtype=np.uint64)[:, None]
    )
    bits = places * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ (bits >> 31)) >> 11) * 2.0**-53
