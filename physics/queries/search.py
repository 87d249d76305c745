"""Casts and overlap tests, against the pieces as they are or as they were."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.broad_phase.index import RayTarget
from physics.dynamics.body_state import BodyState, Located
from physics.dynamics.simulation import Simulation
from physics.events import Hit
from physics.geometry.part import Part, Point
from physics.geometry.placed import Path, Placed
from physics.geometry.ray import Ray
from physics.geometry.shapes import Shape
from physics.geometry.sweep import Sweep
from physics.queries.history import Epoch

# A cast that closes at less than this share of its speed hits only if it would go this share of the slop deep.
GRAZE: Final = 1e-3
BRUSH: Final = 1e-2


class Search(RayTarget):
    """Set the filter and the time, and then ask one question. Of two hits at one distance the older body wins."""

    def __init__(self, simulation: Simulation) -> None:
        self.mask: i64 = 0
        self.triggers = False
        self.ignored: Final[list[BodyState]] = []
        self.time = 0.0
        self._simulation: Final = simulation
        self._ray: Final = Ray()
        self._sweep: Final = Sweep(simulation.found.gap, simulation.tolerances)
        # The epoch whose grid is being read, or None while the broad phase is.
        self._epoch: Epoch | None = None
        self._nearest: Located | None = None

    def ray(self, start: Point, end: Point) -> Hit | None:
        ray = self._ray
        ray.x, ray.y = start
        ray.dx = end[0] - ray.x
        ray.dy = end[1] - ray.y
        ray.fraction = 1.0
        epoch = self._epoch = self._past()
        if epoch is not None:
            epoch.grid().cast(ray, self)
            self._epoch = None
        self._simulation.proxies.index.cast(ray, self)
        nearest = self._nearest
        self._nearest = None
        if nearest is None:
            return None
        state = nearest.state
        if state.compound and state in self._holding(start, 0.0):
            # It has only passed from one part of a body into the next.
            self.ignored.append(state)
            return self.ray(start, end)
        point = ray.x + ray.dx * ray.fraction, ray.y + ray.dy * ray.fraction
        return _hit(state, point, ray.nx, ray.ny, ray.fraction)

    def cut(self, ray: Ray, key: i64) -> None:
        located = self._visible(key)
        if located is not None:
            located.go(self.time, 0.0)
            nearest = self._nearest
            if ray.cut(located, nearest is None or located.order < nearest.order):
                self._nearest = located

    def point(self, point: Point) -> list[BodyState]:
        return self._holding(point, self._simulation.tolerances.touch)

    def overlap(self, shape: Shape, position: Point, rotation: float) -> list[BodyState]:
        gap = self._sweep.gap
        states: list[BodyState] = []
        for part in shape._parts:
            probe = _probe(part, position, rotation, 0.0, 0.0)
            for located in self._near_path(probe):
                gap.measure(probe, located)
                if gap.distance < -self._simulation.tolerances.touch:
                    states.append(located.state)
        return _oldest_first(states)

    def sweep(self, shape: Shape, start: Point, end: Point, rotation: float) -> Hit | None:
        sweep, found, tolerances = self._sweep, self._simulation.found, self._simulation.tolerances
        dx, dy = end[0] - start[0], end[1] - start[1]
        best: Hit | None = None
        nearest = inf
        order: i64 = 0
        for part in shape._parts:
            probe = _probe(part, start, rotation, dx, dy)
            for located in self._near_path(probe):
                target = _standing(located, self.time)
                sweep.aim(probe, target, 0.0)
                fraction = sweep.time_to_meet(probe, target, 1.0, 0.0, inf)
                if fraction > min(nearest, 1.0) or (fraction == nearest and located.order >= order):
                    continue
                probe.go(0.0, fraction)
                target.go(0.0, 0.0)
                found.find(probe, target, dx, dy, tolerances.slop, 0.0)
                # What it only brushes, such as the join of two tiles, is not in its way.
                closing = -(dx * found.nx + dy * found.ny)
                if found.count == 0 or closing < tolerances.still_speed:
                    continue
                grazing = closing < GRAZE * (abs(dx) + abs(dy))
                # Two sharp corners can meet head on, and yet the line that the cast is on goes no deeper.
                if grazing or (part.count > 2 and located.radius == 0.0):
                    horizon = 1.0 if grazing else inf
                    if sweep.time_to_meet(probe, target, horizon, BRUSH * tolerances.slop, inf) == inf:
                        continue
                best = _hit(located.state, found.middle(tolerances.slop), found.nx, found.ny, fraction)
                nearest, order = fraction, located.order
        return best

    def _holding(self, point: Point, within: float) -> list[BodyState]:
        gap, (x, y) = self._sweep.gap, point
        states: list[BodyState] = []
        for located in self._near(x, y, x, y):
            gap.from_point(located, x, y)
            if gap.distance - located.radius < within:
                states.append(located.state)
        return _oldest_first(states)

    def _near_path(self, probe: Placed) -> list[Located]:
        probe.go(0.0, 0.0)
        dx, dy, radius = probe.path.vx, probe.path.vy, probe.radius
        return self._near(
            probe.x - probe.extent(-1.0, 0.0) - radius + min(dx, 0.0),
            probe.y - probe.extent(0.0, -1.0) - radius + min(dy, 0.0),
            probe.x + probe.extent(1.0, 0.0) + radius + max(dx, 0.0),
            probe.y + probe.extent(0.0, 1.0) + radius + max(dy, 0.0),
        )

    def _near(self, left: float, top: float, right: float, bottom: float) -> list[Located]:
        """The pieces that pass the filter and may overlap a box, each put where it is at the time."""
        near: list[Located] = []
        past = self._past()
        for epoch in [None] if past is None else [past, None]:
            self._epoch = epoch
            index = self._simulation.proxies.index if epoch is None else epoch.grid()
            for i in range(index.search(left, top, right, bottom)):
                located = self._visible(index.found[i])
                if located is not None:
                    located.go(self.time, 0.0)
                    near.append(located)
        return near

    def _past(self) -> Epoch | None:
        return self._simulation.proxies.history.epoch(self.time) if self.time < self._simulation.now else None

    def _visible(self, key: i64) -> Located | None:
        """The piece or the record with this key, if it was there at the time and passes the filter."""
        epoch, proxies = self._epoch, self._simulation.proxies
        if self.time == self._simulation.now:
            piece = proxies.piece(key)
            return piece if self._passes(piece, piece.state.layer, piece.state.trigger) else None
        if epoch is None:
            record = proxies.piece(key).record if proxies.history.is_latest(key, self.time) else None
        else:
            record = epoch.records[key] if epoch.holds(key, self.time) else None
        if record is None:
            return None
        return record if self._passes(record, record.layer, record.trigger) else None

    def _passes(self, located: Located, layer: i64, trigger: bool) -> bool:
        for ignored in self.ignored:
            if ignored is located.state:
                return False
        return self.mask >> layer & 1 != 0 and (self.triggers or not trigger)


def _probe(part: Part, position: Point, rotation: float, dx: float, dy: float) -> Placed:
    """A part that goes by (dx, dy) between the times 0 and 1."""
    path = Path()
    path.x, path.y = position
    path.vx, path.vy, path.angle = dx, dy, rotation
    probe = Placed(part, path)
    probe.pivot_on(0.0, 0.0)
    return probe


def _standing(located: Located, time: float) -> Placed:
    """A copy of a piece that stays where it is at this time."""
    path = Path()
    path.x, path.y, path.angle = located.path.x_at(time), located.path.y_at(time), located.path.angle_at(time)
    standing = Placed(located.part, path)
    standing.offset_x, standing.offset_y, standing.lever = located.offset_x, located.offset_y, located.lever
    return standing


def _hit(state: BodyState, point: Point, nx: float, ny: float, fraction: float) -> Hit:
    assert state.body is not None
    # Adding zero turns -0.0 into 0.0.
    return Hit(state.body, point, (nx + 0.0, ny + 0.0), fraction + 0.0)


def _oldest_first(states: list[BodyState]) -> list[BodyState]:
    by_serial = {int(state.serial): state for state in states}
    return [by_serial[serial] for serial in sorted(by_serial)]
