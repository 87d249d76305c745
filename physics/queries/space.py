"""The part of `World` that answers questions about where its bodies are."""

from collections.abc import Iterable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body, state_of
from physics.dynamics.body_state import BodyState
from physics.dynamics.simulation import Simulation
from physics.events import Hit
from physics.geometry.part import Point
from physics.geometry.shapes import Circle, Shape, checked_shape
from physics.queries.search import Search


class Space:
    """Every query takes the same four keywords.

    `layers` is a name or names to keep to, `triggers` makes triggers count, and `ignore` is a body or bodies to leave
    out. `at` is a past time, in seconds, within the world's `history`: the query sees the bodies as they were then,
    those since removed included.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation: Final = simulation
        self._search: Final = Search(simulation)
        self._poses = vec[float]()

    def raycast(
        self,
        start: Pair,
        end: Pair,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | Iterable[Body] | None = None,
        at: Number | None = None,
    ) -> Hit | None:
        """The first surface that the segment from `start` to `end` enters. It ignores a body that it starts inside."""
        origin, target = arguments.pair("start", start), arguments.pair("end", end)
        return self._filtered(layers, triggers, ignore, at).ray(origin, target)

    def circle_cast(
        self,
        radius: Number,
        start: Pair,
        end: Pair,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | Iterable[Body] | None = None,
        at: Number | None = None,
    ) -> Hit | None:
        """A `shape_cast` of a circle."""
        return self.shape_cast(Circle(radius), start, end, layers=layers, triggers=triggers, ignore=ignore, at=at)

    def shape_cast(
        self,
        shape: Shape,
        start: Pair,
        end: Pair,
        rotation: Number = 0.0,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | Iterable[Body] | None = None,
        at: Number | None = None,
    ) -> Hit | None:
        """The first body in the way of a shape whose origin goes from `start` to `end`, at a rotation in radians.

        A body that it touches or overlaps at the start is hit at fraction 0 if the shape would go deeper into it, and
        otherwise not at all. The hit's `point` is where the two touch.
        """
        origin, target = arguments.pair("start", start), arguments.pair("end", end)
        angle = arguments.number("rotation", rotation)
        return self._filtered(layers, triggers, ignore, at).sweep(checked_shape(shape), origin, target, angle)

    def point_query(
        self,
        point: Pair,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | Iterable[Body] | None = None,
        at: Number | None = None,
    ) -> list[Body]:
        """The bodies that a point is in or on, oldest first."""
        place = arguments.pair("point", point)
        return _bodies(self._filtered(layers, triggers, ignore, at).point(place))

    def overlap(
        self,
        shape: Shape,
        position: Pair,
        rotation: Number = 0.0,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | Iterable[Body] | None = None,
        at: Number | None = None,
    ) -> list[Body]:
        """The bodies that a shape at this pose overlaps, oldest first. Those that it only touches do not count."""
        place, angle = arguments.pair("position", position), arguments.number("rotation", rotation)
        return _bodies(self._filtered(layers, triggers, ignore, at).overlap(checked_shape(shape), place, angle))

    def poses(self) -> vec[float]:
        """x, y and rotation for each slot in turn, with zeros for an empty slot. The next call overwrites them.

        `numpy.frombuffer(world.poses()).reshape(-1, 3)` views them without a copy.
        """
        simulation = self._simulation
        if len(self._poses) != 3 * len(simulation.slots):
            self._poses = vec[float]([0.0] * (3 * len(simulation.slots)))
        poses, now = self._poses, simulation.now
        at: i64 = 0
        for state in simulation.slots:
            x, y = (0.0, 0.0) if state is None else state.to_world(0.0, 0.0, now)
            poses[at], poses[at + 1], poses[at + 2] = x, y, 0.0 if state is None else state.angle_at(now)
            at += 3
        return poses

    def contacts(self) -> list[tuple[Body, Body, Point, Point]]:
        """(a, b, point, normal) for each point at which two solid bodies touch. The normal points from b at a."""
        simulation = self._simulation
        found, skin = simulation.found, simulation.tolerances.skin
        points: list[tuple[Body, Body, Point, Point]] = []
        for state in simulation.states():
            for contact in state.contacts:
                a, b = contact.a.body, contact.b.body
                if contact.a is state and contact.solid and a is not None and b is not None:
                    contact.measure(found, simulation.now, 0.0)
                    normal = found.nx + 0.0, found.ny + 0.0
                    if found.count > 0 and found.gap1 <= skin:
                        points.append((a, b, (found.x1, found.y1), normal))
                    if found.count > 1 and found.gap2 <= skin:
                        points.append((a, b, (found.x2, found.y2), normal))
        return points

    def _filtered(self, layers: Iterable[str] | None, triggers: object, ignore: object, at: object) -> Search:
        simulation, search = self._simulation, self._search
        search.mask = simulation.layers._mask(layers)
        search.triggers = triggers is not False and bool(triggers)
        search.time = simulation.now if at is None else self._checked_past(at)
        if search.ignored:
            search.ignored.clear()
        if ignore is not None:
            for body in ignore if not isinstance(ignore, Body) and isinstance(ignore, Iterable) else [ignore]:
                search.ignored.append(state_of(body, simulation))
        return search

    def _checked_past(self, at: object) -> float:
        clock, history = self._simulation.clock, self._simulation.proxies.history
        time, now = arguments.number("at", at), clock.shown(self._simulation.now)
        earliest = max(now - history.seconds, history.earliest + clock.offset)
        # A nanosecond's grace lets a caller's own sums round either way.
        if not earliest - 1e-9 <= time <= now + 1e-9:
            advice = ": give the World a longer `history`" if time < now - history.seconds else ""
            raise ValueError(f"at must be from {earliest:g} to {now:g} s, not {time:g}{advice}")
        return max(earliest - clock.offset, min(clock.simulated(time), self._simulation.now))


def _bodies(states: list[BodyState]) -> list[Body]:
    return [state.body for state in states if state.body is not None]
