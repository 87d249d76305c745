"""The system that runs every scene's physics world on the scene's clock."""

import math
from collections import deque

from nodes.bodies.attachment import Attachment
from nodes.bodies.body import Body, Departed
from nodes.bodies.contact import Contact
from nodes.bodies.nodeless import NodelessTrigger
from nodes.bodies.plain_python import warn_once_if_interpreted
from nodes.bodies.steering import Steering
from nodes.core.context import GameContext
from nodes.core.queries import node_of
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from physics import Event, EventKind, World
from reactor import Phase, loop_of, vector_of


class PhysicsSystem(SceneListener):
    """The loop asks this system last, so it may advance the worlds in order to find their next event."""

    def __init__(self, game: GameContext) -> None:
        warn_once_if_interpreted()
        self._scenes: dict[World, Scene] = {}
        self._loop = game.runtime.loop
        self._loop.add_system(self, Phase.PHYSICS)
        self._events: deque[Event] = deque()
        self._steering, self._departed = game.services[Steering], game.services[Departed]

    def scene_began(self, scene: Scene) -> None:
        self._scenes[scene.world] = scene

    def scene_ended(self, scene: Scene) -> None:
        """The exits that its world still owes may concern bodies that live on elsewhere."""
        del self._scenes[scene.world]
        self.flush(scene.world)

    def flush(self, world: World) -> None:
        """Take over the events that a world has for this instant."""
        while events := world.advance(world.time):
            self.report(events)

    def report(self, events: list[Event]) -> None:
        self._events.extend(events)

    def next_event(self, limit: float) -> float:
        if self._events:
            return self._loop.now
        steering = self._steering.update()
        own_event = self._loop.now if self._departed.owner is not None else steering
        reached = self._advance(min(limit, own_event))
        return reached if self._events else own_event

    def emit(self, now: float) -> None:
        if not self._events:  # a body may be due for steering, which `next_event` does
            self._departed.close()
            return
        event = self._events.popleft()
        if event.joint is not None:
            if isinstance(event.joint.user, Attachment):
                event.joint.user.broke.emit()
            return
        a, b = node_of(event.a), node_of(event.b)
        if not isinstance(a, Body) or not isinstance(b, Body):  # put into `scene.world` without a node
            if event.kind is EventKind.TRIGGER_ENTER:
                for own, other, sign in (event.a, event.b, 1), (event.b, event.a, -1):
                    guest, node = own.user, None if other.removed else node_of(other)
                    if isinstance(guest, NodelessTrigger) and guest.body is own and isinstance(node, Body):
                        guest.meet(node, other, event.point, (sign * event.normal[0], sign * event.normal[1]))
            return
        point, (nx, ny), (vx, vy) = vector_of(*event.point), event.normal, event.relative_velocity
        b._hear_(event.kind, Contact(a, point, vector_of(-nx, -ny), vector_of(-vx, -vy)))
        a._hear_(event.kind, Contact(b, point, vector_of(nx, ny), vector_of(vx, vy)))

    def _advance(self, limit: float) -> float:
        """Bring all worlds to `limit` or to the first event in any of them, and return the time reached."""
        worlds = self._scenes
        if len(worlds) == 1:
            return self._advance_world(next(iter(worlds)), limit)
        while worlds:
            # A world cannot go back, so the busiest runs only as far as the others are sure to stay quiet.
            busiest, runner_up, *_ = sorted(worlds, key=self._quiet_until)
            reached = self._advance_world(busiest, min(limit, self._quiet_until(runner_up)))
            for world in worlds:
                if world is not busiest:
                    self._advance_world(world, reached)
            if self._events or reached >= limit:
                return reached
        return limit

    def _quiet_until(self, world: World) -> float:
        return loop_of(self._scenes[world]).game_time_at(world.next_time)

    def _advance_world(self, world: World, limit: float) -> float:
        """Bring a world to a game time or to its first event, and return the game time reached."""
        clock = loop_of(self._scenes[world])
        if clock is self._loop:
            self._events.extend(world.advance(limit, snap=False))
            return world.time
        until = clock.time_at(limit)
        if until < world.next_time and self._quiet_until(world) <= limit:  # rounding must not hold a lockstep up
            until = min(world.next_time, clock.time_at(math.inf))
        if not (events := world.advance(max(until, world.time), snap=False)):
            return limit
        self._events.extend(events)
        return min(limit, clock.stop_at(world.time))
