"""Moves one crowd over a tick, and finds its hits."""

from typing import TYPE_CHECKING

import numpy as np

from exactmath import exp
from nodes.core.node import Node
from nodes.core.state import is_body, physics_bodies, scene_of, time_of
from nodes.crowds.arrays import scaled
from nodes.crowds.hits import Hits
from nodes.crowds.table import Table
from nodes.crowds.watch import Watch
from physics.crowd.columns import LARGEST, Columns
from physics.crowd.motion import CrowdMotion
from physics.tolerances import GRACE_SECONDS
from reactor import Signal
from render import Floats, as_array, as_vec

if TYPE_CHECKING:
    from nodes.crowds.node import Crowd

_MOVED = ("positions", "velocities", "pushes", "radii")

Emits = list[tuple[Signal[Hits], Hits]]


class CrowdStepper:
    """One crowd in one scene. A step covers the world's time since the last, in which the crowd's own may differ."""

    def __init__(self, crowd: "Crowd") -> None:
        self.crowd, self.world = crowd, crowd.scene.world
        self.motion = CrowdMotion(self.world)
        self._began, self._own_began = self.world.time, time_of(crowd)
        self._arrivals: list[tuple[int, float]] = []  # the first id and the time of each insert since `began`
        for target in (crowd.walls, *crowd._watches_):
            self.prepare_for(target)

    def prepare_for(self, target: Node | tuple[str, ...]) -> None:
        """Have the world keep its bodies' paths, if the target is a body or has layers."""
        if isinstance(target, Node):
            if is_body(target):
                self.motion.watch_bodies(())
        elif target:
            self.motion.watch_bodies(target)

    def note_arrival(self, first_id: int) -> None:
        if self.world.time > self._began:
            self._arrivals.append((first_id, self.world.time))

    def positions_now(self) -> Floats:
        """Where the members' last motion has taken them since the last step."""
        crowd, views = self.crowd, self.crowd._table_.views
        own_seconds, seconds = self._own_seconds(), self.seconds()
        if not own_seconds:
            return views["positions"]
        is_free = not (crowd.keep_apart or crowd.walls)
        velocities = views["velocities"] + views["pushes"] if is_free else views["_drifts_"]
        spans = self._spans() * self._rate() if seconds else np.full(len(velocities), own_seconds)  # in a hit-stop
        positions: Floats = views["positions"] + scaled(velocities, spans)
        return positions

    def step(self, seconds: float) -> None:
        crowd, views = self.crowd, self.crowd._table_.views
        if not crowd._table_.count:
            return
        rate, spans = self._rate(), self._spans()
        columns = Columns(*map(as_vec, (*(views[name] for name in (*_MOVED, "waits")), spans / seconds)))
        if not columns.are_sound:
            check_numbers(crowd._table_, crowd.path)
        self.motion.step(columns, seconds, rate, crowd.keep_apart, crowd.walls, crowd.bounce)
        if not rate:
            return
        views["positions"].reshape(-1)[:] = as_array(columns.positions)
        if crowd.keep_apart or crowd.walls:
            np.multiply(as_array(columns.drifts), 1 / rate, out=views["_drifts_"].reshape(-1))
        if crowd.keep_apart:
            views["waits"][:] = as_array(columns.waits)
        if crowd.walls:
            views["velocities"].reshape(-1)[:] = as_array(columns.velocities)
        own_seconds = self._own_seconds()
        if columns.is_pushed:
            columns.fade_pushes(exp(-crowd.push_damping * own_seconds))
            views["pushes"].reshape(-1)[:] = as_array(columns.pushes)
        views["ages"] += spans * rate
        crowd._age_looks_(own_seconds)

    def end_step(self) -> None:
        """Remove the members that are too old, whose last hits have been found, and begin the next step."""
        table, lifetime = self.crowd._table_, self.crowd.lifetime
        if lifetime is not None and table.count and time_of(self.crowd) > self._own_began:
            table.remove(np.flatnonzero(table.views["ages"] >= lifetime - GRACE_SECONDS))
        self._began, self._own_began, self._arrivals = self.world.time, time_of(self.crowd), []

    def find_hits(self, target: Node | tuple[str, ...], watch: Watch, steppers: "dict[Node, CrowdStepper]") -> Emits:
        table, other = self.crowd._table_, None if isinstance(target, tuple) else steppers.get(target)
        if not table.count or (other is not None and not other.crowd._table_.count):
            watch.forget()
            return []
        if isinstance(target, tuple):
            contacts, bodies, serials = self.motion.touches_of_layers(target)
        elif other is not None:
            others = other.crowd._table_
            return watch.take(self.motion.touches_of_crowd(other.motion), table, others, others.views["ids"])
        else:
            present = physics_bodies(target) if scene_of(target) is scene_of(self.crowd) else []
            contacts, bodies, serials = self.motion.touches_of_user(target, present)
        return watch.take(contacts, table, bodies, serials)

    def _rate(self) -> float:
        """The crowd's own seconds in one of the world's, since the last step."""
        seconds = self.seconds()
        return self._own_seconds() / seconds if seconds > 0 else 0.0

    def seconds(self) -> float:
        """The world's, since the last step."""
        return self._snapped(self.world.time - self._began)

    def _own_seconds(self) -> float:
        return self._snapped(time_of(self.crowd) - self._own_began)

    def _snapped(self, seconds: float) -> float:
        """A whole tick is the same number at any time, so a crowd that is saved and loaded goes on bit for bit."""
        tick = 1 / self.world.tick_rate
        return tick if abs(seconds - tick) < GRACE_SECONDS else seconds

    def _spans(self) -> Floats:
        """The world's seconds for which each member has been there since the last step."""
        table, now = self.crowd._table_, self.world.time
        spans = np.full(table.count, self.seconds())
        for first_id, time in self._arrivals:
            spans[table.views["ids"].searchsorted(first_id) :] = now - time
        return spans


def check_numbers(table: Table, description: str) -> None:
    """Raise for a member that compiled code could make no sense of. A write to a view is not checked as it is made."""
    for name in _MOVED if table.count else ():
        view = table.views[name]
        least = 0 if name == "radii" else -LARGEST
        if not least < view.min() <= view.max() < LARGEST:
            row = np.argwhere(~((view > least) & (view < LARGEST)))[0, 0]
            raise ValueError(
                f"the {name} of {description} must be between {least:g} and {LARGEST:g}, "
                f"but member {table.views['ids'][row]} has {view[row].tolist()}"
            )
