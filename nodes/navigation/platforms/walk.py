"""Taking a character along a route of platforms, or after a node."""

import math
from collections import Counter, deque
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from nodes.character.node import Character
from nodes.core.checks import positive
from nodes.core.node import Node
from nodes.core.state import channel_tweens, scene_of
from nodes.core.time_scale import pace_of
from nodes.navigation.platforms.abilities import Point
from nodes.navigation.platforms.driver import Driver
from nodes.navigation.platforms.links import Links
from nodes.navigation.platforms.manoeuvres import steer
from nodes.navigation.platforms.route import PlatformRoute, RouteStep
from nodes.navigation.walk import HEADWAY, Walk, walk_of
from reactor import Signal, Vector, is_frozen
from render import X, Y

if TYPE_CHECKING:
    from nodes.navigation.platforms.graph import PlatformGraph

TRIES = 3
"""How often a step may go wrong by itself before a route is given up."""
LOOK = 0.2
"""The seconds between a chaser's looks at where its target is."""

Outcome = Generator[None, None, bool]
"""It yields once for each of the character's steps, and gives whether it succeeded."""


class PlatformWalk(Walk):
    """What a graph's `follow` and `chase` return. Awaiting it gives true on arrival, and otherwise false."""

    def __init__(
        self, graph: "PlatformGraph", character: Character, goal: PlatformRoute | Node, within: float, patience: float
    ) -> None:
        if not isinstance(character, Character):
            raise TypeError(f"only a Character can follow a route of platforms, not {character!r}")
        wait = patience if patience == math.inf else positive(patience, "patience")
        earlier = other if isinstance(other := walk_of(character), PlatformWalk) else None
        if scene_of(character) is not graph._scene:
            raise ValueError(f"{character!r} is not in the scene that the graph was built for")
        gravity_scale = character.gravity_scale if earlier is None else earlier._driver.gravity_scale
        graph._abilities.traits.check(character, gravity_scale)
        self._graph, self._character, self._goal, self._within = graph, character, goal, within
        self._driver: Driver = Driver(character, graph._abilities)
        self._is_driving = True
        self._crossing: Iterator[None] | None = None
        self._steps: deque[RouteStep] = deque()
        self._misses: Counter[Vector] = Counter()
        self._links: Links = graph._links
        self._seen: tuple[Point, float] = (math.inf, math.inf), -math.inf
        self._step: RouteStep | None = None
        if earlier is not None and earlier._graph is graph:  # so that a jump which is under way is not cut short
            self._driver, self._crossing, self._step = earlier._driver, earlier._crossing, earlier._step
            earlier._is_driving = False
        super().__init__(character, [], graph._abilities.speed, wait)
        self.step_changed = Signal[RouteStep | None](owner=character)
        """With the new `step`."""
        self._course = self._go()
        # A character steps on its scene's ticks, which are not its own under a time scale.
        self._ticks = character.game.tick.connect(self._on_tick, owner=character.scene)

    @property
    def step(self) -> RouteStep | None:
        """The step that it is on. It has none while it waits, falls after a knock, or is over."""
        return self._step

    @property
    def remaining(self) -> list[Vector]:
        """The points that it has yet to pass."""
        points = [] if self._step is None else self._step.points
        here = self._character.world_position
        passed = min(range(len(points)), key=lambda index: math.dist(points[index], here), default=0)
        return [*points[min(passed + 1, len(points) - 1) :], *(point for step in self._steps for point in step.points)]

    @property
    def heading(self) -> Vector:
        """The direction of its step, from start to end, of length 1, or (0, 0) if it has none."""
        return Vector(0, 0) if self._step is None else (self._step.end - self._step.start).normalized()

    async def _run(self) -> None:
        try:
            while scene_of(self._character) is self._graph._scene:
                await self._character.game.tick
            self._finish(False)
        finally:
            self._ticks.disconnect()

    def _finish(self, arrived: bool) -> None:
        if not self.over:
            self._script.cancel()
            self._ticks.disconnect()
            if self._is_driving:
                self._driver.let_go()
            self._steps.clear()
            self.complete(arrived)
            self._begin(None)

    def _begin(self, step: RouteStep | None) -> None:
        if step is not self._step:
            self._step = step
            self.step_changed.emit(step)

    def _on_tick(self, _: float) -> None:
        character = self._character
        if self.over:
            self._ticks.disconnect()
        elif is_frozen(character) or scene_of(character) is not self._graph._scene:
            return
        elif channel_tweens(character).keys() & {X, Y}:  # a tween has taken it over
            self._driver.climb_at(None)
            self._is_driving = False
            self._finish(False)
        elif (pace := pace_of(character)) and self._driver.read(pace):
            if (arrived := self._verdict()) is None:
                arrived = next(self._course, False)
            if arrived is not None:
                self._finish(arrived)

    def _verdict(self) -> bool | None:
        """True if it has caught its target, and false if that is gone or it has fallen out of the level."""
        character, target, driver = self._character, self._goal, self._driver
        if isinstance(target, Node):
            if not target.alive or scene_of(target) is not character.scene:
                return False
            touches = any(touch.body.user is target for touch in character.mover.state.touches)
            is_near = math.dist(character.world_position, target.world_position) <= self._within
            if touches or is_near or target in character.touching:
                return True
        is_lost = not driver.on_floor and driver.y > self._graph._links.floors.bottom + 2 * driver.abilities.height
        return False if is_lost else None

    # What it does, one of the character's steps at a time

    def _go(self) -> Iterator[bool | None]:
        goal, driver = self._goal, self._driver
        if self._crossing is not None and self._step is not None and not driver.is_knocked:
            yield from self._cross(self._step)
        self._crossing = None
        driver.climb_at(None)
        while True:
            while not driver.on_floor:  # a knock keeps its speed
                self._begin(None)
                yield None
            route = self._plan()
            self._steps = deque(route or ())
            if isinstance(goal, Node):
                if not self._steps:
                    yield from self._wait()
                yield from self._take_steps()
            elif route is None or max(self._misses.values(), default=0) >= TRIES:
                yield False
            elif (yield from self._take_steps()):
                yield True

    def _plan(self) -> PlatformRoute | None:
        goal, here, self._links = self._goal, (self._driver.x, self._driver.y), self._graph._links
        if isinstance(goal, PlatformRoute):
            return self._graph.find(here, goal.end)
        x, y = goal.world_position
        self._seen = (x, y), self._character.time
        return self._graph.find(here, (x, y), nearest=True)

    def _is_outdated(self) -> bool:
        """Whether the graph has been built again since it planned, or its target has moved."""
        if self._links is not self._graph._links:
            return True
        place, time = self._seen
        if not isinstance(self._goal, Node) or self._character.time < time + LOOK:
            return False
        return math.dist(place, self._goal.world_position) > self._driver.abilities.clearance

    def _wait(self) -> Iterator[None]:
        self._begin(None)
        while True:
            self._driver.walk_at(0.0)
            floor = self._links.floors.holding((self._driver.x, self._driver.y))
            yield
            here = self._driver.x, self._driver.y
            if self._is_outdated() or not self._driver.on_floor or self._links.floors.holding(here) is not floor:
                return

    def _take_steps(self) -> Outcome:
        while self._steps:
            step, (x, y) = self._steps[0], (self._driver.x, self._driver.y)
            if step._manoeuvre is not None and abs(step.start.x - x) > self._driver.abilities.tolerance:
                step = RouteStep("walk", (Vector(x, y), step.start), abs(step.start.x - x) / self._speed)
            else:
                self._steps.popleft()
            self._begin(step)
            if self.over:  # a listener has stopped it
                yield
            if step._manoeuvre is not None:
                self._crossing = step._manoeuvre.perform(self._driver)
            if not (yield from self._walk(step) if self._crossing is None else self._cross(step)):
                self._steps.clear()
                return False
            if self._steps and self._is_outdated():
                return False
        return True

    def _walk(self, step: RouteStep) -> Outcome:
        driver, floors, end = self._driver, self._links.floors, step.end
        can, floor, best, since = driver.abilities, step._floor, math.inf, self._character.time
        for x in floors.halts([(point.x, point.y) for point in step.points]):
            while abs(x - driver.x) > can.tolerance / 2:
                if (gap := abs(end.x - driver.x)) < best - HEADWAY * can.stride:
                    best, since = gap, self._character.time
                elif self._character.time - since >= self._patience:
                    return self._miss(step, TRIES)
                steer(driver, x)
                yield
                here = driver.x, driver.y
                if not driver.on_floor or (floor and not floor.holds(here) and floors.holding(here) is not None):
                    return self._interrupted(step)
                if self._is_outdated():
                    return False
        return True

    def _cross(self, step: RouteStep) -> Outcome:
        assert self._crossing is not None
        driver, until = self._driver, self._character.time + 2 * step.seconds + 1
        for _ in self._crossing:
            yield
            if driver.is_knocked or self._character.time > until:
                break
        self._crossing = None
        if driver.on_floor and step._floor is not None and step._floor.holds((driver.x, driver.y)):
            return True
        driver.climb_at(None)
        return self._interrupted(step)

    def _interrupted(self, step: RouteStep) -> bool:
        return False if self._driver.is_knocked else self._miss(step, 1)

    def _miss(self, step: RouteStep, count: int) -> bool:
        """A step has gone wrong with no knock, perhaps because the level has changed."""
        self._driver.let_go()
        if not self._graph.update():
            self._misses[step.start if step._manoeuvre else step.end] += count
        return False
