"""Particles as records, from which their state at any time follows in closed form. Points are complex numbers."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.quads import Floats

Points = NDArray[np.complex128]

RECORD_FLOATS = 16
POSITION, VELOCITY, CENTRE = 0, 1, 6
"""Columns of a record that is viewed as complex numbers. The first two hold at the time `BASE`."""
BASE, BIRTH, LIFE, SIZE, TURN, SPIN, RANDOM, TURBULENCE = range(4, 12)
ATTRACTION, VORTEX = 14, 15
"""The rates at which the path shrinks toward `CENTRE`, and turns round it."""

MOMENT = 1e-9
"""In seconds. A birth or a death that is this near has happened, so that rounding cannot put it off."""
_SMALLEST = 64
_LARGEST_OFFSET = 2048
"""In pixels, and pixels a second. A larger `ForceOffset` is written into the records, for single precision."""
_LEAST_KEPT, _LONGEST_CARRY = 1 / 16, 8.0
"""So is an offset that has slowed the records' own velocities to this share, or carried them on for so many seconds."""
_WAVES, _PACES = np.array([211.0, 337.0, 463.0, 587.0]), np.array([2.1, 2.6, 4.7, 5.3])  # as in the shader


class ParticleForces(NamedTuple):
    """A particle accelerates by `acceleration - drag * velocity`."""

    acceleration: complex = 0j
    drag: float = 0.0

    @classmethod
    def of(cls, acceleration: tuple[float, float], drag: float) -> "ParticleForces":
        return cls(complex(*acceleration), drag)


class ForceOffset(NamedTuple):
    """What changes of the forces have added by a time. Motion is linear, so one offset serves all records.

    A particle whose record gives x and v is at x + carry v + position, and has the velocity kept v + velocity.
    """

    time: float
    position: complex = 0j
    velocity: complex = 0j
    carry: float = 0.0
    kept: float = 1.0


def integrate(position: Any, velocity: Any, acceleration: complex, drag: float, seconds: Any) -> tuple[Any, Any]:
    # With v' = a - k v: x = x0 + v0 f1 + a f2, where f1 = (1 - exp(-k t)) / k and f2 = (t - f1) / k.
    f1 = -np.expm1(-drag * seconds) / drag if drag > 1e-9 else seconds
    f2 = (seconds - f1) / drag if drag > 1e-9 else seconds * seconds / 2
    return position + velocity * f1 + acceleration * f2, velocity + (acceleration - drag * velocity) * f1


def _is_too_large(offset: ForceOffset) -> bool:
    strength = max(abs(offset.position), abs(offset.velocity))
    return bool(strength > _LARGEST_OFFSET or offset.kept < _LEAST_KEPT or offset.carry > _LONGEST_CARRY)


class ParticlePool:
    """Holds records from `start` to `end`, in order of birth. Those from `unborn` on have been made in advance.

    Some may be dead, and are then drawn with no size. A record flies under `forces` until `held_at`, which is when
    the drag first changed, and the offset does the rest.
    """

    def __init__(self) -> None:
        self.forces = self._present = ParticleForces()
        self.held_at = math.inf
        self._offset: ForceOffset | None = None
        self.clear()

    def clear(self) -> None:
        self.records: Floats = np.zeros((0, RECORD_FLOATS))
        self.start = self.unborn = self.end = 0
        self.unchanged = 0
        """The records before this one are as they were when they were last sent."""
        self.has_swirl = False
        """Whether any particle may have attraction, a vortex or turbulence."""
        self._deaths: Floats = np.zeros(0)
        self._serials = np.zeros(0, np.int64)

    def add(self, records: Floats, first_serial: int, now: float) -> None:
        count = len(records)
        if self._offset is not None and _is_too_large(self.offset_at(records[-1, BASE])):
            self._rebase(min(float(records[0, BASE]), now))
        if self.end + count > len(self.records):
            self._compact(now, count)
        new = slice(self.end, self.end + count)
        self.records[new], self._deaths[new] = records, records[:, BIRTH] + records[:, LIFE] - MOMENT
        if self._offset is not None:  # the record has what the offset turns into the state at birth
            points, offset = self.records[new].view(complex), self.offset_at(records[:, BASE])
            points[:, VELOCITY] = (points[:, VELOCITY] - offset.velocity) / offset.kept
            points[:, POSITION] -= offset.position + offset.carry * points[:, VELOCITY]
            self.records[new, BASE] = np.minimum(records[:, BASE], self.held_at)
        self._serials[new] = np.arange(first_serial, first_serial + count)
        self.has_swirl = self.has_swirl or bool(records[:, [TURBULENCE, ATTRACTION, VORTEX]].any())
        self.end += count

    def truncate(self, serial: int) -> None:
        """Forget the particle of that number, and all later ones."""
        self.end = self._index_of(serial)
        self.unchanged = min(self.unchanged, self.end)

    def sweep(self, now: float, first_kept: int, born: int) -> int:
        """Drop the dead particles and those before `first_kept`, and count the living among the first `born`."""
        self.start = self._index_of(first_kept)
        self.unborn = self._index_of(born)
        alive = self._deaths[self.start : self.unborn] > now
        count = int(np.count_nonzero(alive))
        self.start = self.start + int(alive.argmax()) if count else self.unborn
        kept = count + self.end - self.unborn + _SMALLEST
        if self.unborn - self.start > 1.25 * count + _SMALLEST or len(self.records) > 8 * kept:
            self._compact(now, 0)
            self.unborn = self._index_of(born)
        if self._offset is not None and _is_too_large(self.offset_at(now)):
            self._rebase(now)
        return count

    def last_death(self, otherwise: float) -> float:
        return float(self._deaths[self.start : self.unborn].max()) + MOMENT if self.unborn > self.start else otherwise

    def change_forces(self, forces: ParticleForces, time: float) -> None:
        """Have all particles go on under other forces, from where they are at a time."""
        if self.start == self.end:
            self._present = forces
            self._rebase(time)
        elif forces != self._present:
            self._offset, self._present = self.offset_at(time), forces
            if forces.drag != self.forces.drag:
                self.held_at = min(self.held_at, time)

    def offset_at(self, time: Any) -> ForceOffset:
        """For an array of times, the parts of the offset are arrays."""
        if self._offset is None:
            return ForceOffset(time)
        (since, position, velocity, carry, kept), (acceleration, drag) = self._offset, self._present
        if self.held_at == math.inf:
            return ForceOffset(
                time, *integrate(position, velocity, acceleration - self.forces.acceleration, drag, time - since)
            )
        return ForceOffset(
            time,
            *integrate(position, velocity, acceleration, drag, time - since),
            *integrate(carry, kept, 0, drag, time - since),
        )

    def positions(self, now: float) -> Floats:
        """The x and y of each living particle, as the shader works them out."""
        records = self.records[self.start : self.unborn][self._deaths[self.start : self.unborn] > now]
        age, centre, random = now - records[:, BIRTH], records.view(complex)[:, CENTRE], records[:, RANDOM, None]
        whirl = np.expm1((1j * records[:, VORTEX] - records[:, ATTRACTION]) * age)
        sway = np.sin(random * _WAVES + _PACES * (0.7 + 0.6 * random) * age[:, None]) - np.sin(random * _WAVES)
        at = self._integrate(records, now)[0]
        points: Points = at + (at - centre) * whirl + records[:, TURBULENCE] * (sway @ [1 / 3, 1j / 3, 1 / 6, 1j / 6])
        return np.column_stack([points.real, points.imag])

    def _integrate(self, records: Floats, time: Any) -> tuple[Points, Points]:
        points, offset, until = records.view(complex), self.offset_at(time), np.minimum(time, self.held_at)
        position, velocity = integrate(points[:, POSITION], points[:, VELOCITY], *self.forces, until - records[:, BASE])
        return position + offset.carry * velocity + offset.position, offset.kept * velocity + offset.velocity

    def _rebase(self, time: float) -> None:
        """Write the offset into the records."""
        if self.start < self.end:
            records = self.records[self.start : self.end]
            points, base = records.view(complex), np.maximum(records[:, BIRTH], time)
            points[:, POSITION], points[:, VELOCITY] = self._integrate(records, base)
            records[:, BASE], self.unchanged = base, 0
        self.forces, self.held_at, self._offset = self._present, math.inf, None

    def _index_of(self, serial: int) -> int:
        return self.start + int(self._serials[self.start : self.end].searchsorted(serial))

    def _compact(self, now: float, more: int) -> None:
        """Move the living records to the front, with room for as many again."""
        kept = self.start + np.flatnonzero(self._deaths[self.start : self.end] > now)
        count, old = len(kept), (self.records, self._deaths, self._serials)
        needed = count + more + _SMALLEST
        if not 1.5 * needed <= len(self.records) <= 4 * needed:
            self.records = np.zeros((2 * needed, RECORD_FLOATS))
            self._deaths, self._serials = np.zeros(2 * needed), np.zeros(2 * needed, np.int64)
        self.records[:count], self._deaths[:count], self._serials[:count] = (part.take(kept, 0) for part in old)
        self.start, self.end, self.unchanged = 0, count, 0
