"""A player who holds a gamepad, and thinks ten times a second."""

import math
from typing import TypeVar

import trio

from demos.archer.foes import Foe, Hexer
from demos.archer.missiles import ARROW_SPEED, Wisp
from demos.archer.pickups import Pickup
from demos.archer.rules import Quest
from exactmath import sin
from nodes import Body, Game, Node
from physics import Circle
from reactor import Pair, Vector, angle_of, direction, polar

RANGE, ELBOW_ROOM = 84, 30
Way = tuple[float, float]
Thing = TypeVar("Thing", bound=Body)


async def autopilot(game: Game) -> None:
    await trio.sleep(0.7)
    while True:
        if isinstance(quest := game.scenes[-1], Quest):
            await Pilot(quest).play()
            await trio.sleep(2)
        else:
            game.input.key("pad.a").tap()
            await trio.sleep(0.1)


class Pilot:
    def __init__(self, quest: Quest) -> None:
        self.quest, self.archer, self.keys = quest, quest.archer, quest.input
        self.pad, self.here = self.keys.player(0).pad, self.archer.world_position

    async def play(self) -> None:
        while self.quest.alive and not self.quest.paused:
            self.here = self.archer.world_position
            target = self.target()
            way = self.dodge() or self.retreat() or self.errand(target)
            aim = way if target is None else self.lead(target)
            self.steer(way, aim, shoot=target is not None)
            await trio.sleep(0.1)
        self.steer((0, 0), (0, 0), shoot=False)

    def steer(self, way: Pair, aim: Pair, shoot: bool) -> None:
        self.pad.left_stick.move(way)
        self.pad.right_stick.move(aim)
        if shoot != (self.pad.right_trigger.value > 0):
            self.pad.right_trigger.move(float(shoot))

    def gap(self, thing: Body) -> float:
        return self.here.distance_to(thing.world_position)

    def near(self, group: str, kind: type[Thing], within: float) -> list[Thing]:
        """The nearest first."""
        bodies = self.quest.overlap(Circle(within), self.here, triggers=True)
        return sorted((body for body in bodies if isinstance(body, kind) and group in body.groups), key=self.gap)

    def target(self) -> Body | None:
        """A guard, a cold beacon or an urn, at which she has a clear shot."""
        if self.archer.arrows:
            urns = self.near("urns", Body, 45) if self.archer.arrows > 6 else []
            for thing in (*self.near("foes", Foe, RANGE), *self.near("cold beacons", Body, 60), *urns):
                hit = self.quest.circle_cast(3.5, self.here, thing.world_position, layers=("walls", "furniture"))
                if hit is None or hit.body is thing:
                    return thing
        return None

    def lead(self, target: Body) -> Vector:
        return direction(self.here, target.world_position + target.velocity * (self.gap(target) / ARROW_SPEED))

    def dodge(self) -> Way | None:
        """Step out of the path of a wisp, or roll if it is too late for that."""
        for wisp in self.near("wisps", Wisp, 65):
            course = angle_of(wisp.velocity)
            off = math.remainder(angle_of(self.here - wisp.world_position) - course, math.tau)
            if abs(off) < math.pi / 2 and abs(sin(off)) * self.gap(wisp) < 14:
                if self.gap(wisp) < 25:
                    self.roll()
                return self.open_way(course + math.copysign(math.pi / 2, off))
        return None

    def retreat(self) -> Way | None:
        """Back away from a guard, and roll if it is about to strike."""
        for foe in self.near("foes", Foe, 60):
            if not isinstance(foe, Hexer) and (spare := self.gap(foe) - foe.reach) < ELBOW_ROOM:
                swing = foe.sprite.current_animation
                if spare < 8 and swing and str(swing.name).startswith("attack") and 0.23 < swing.time < 0.45:
                    self.roll()
                return self.open_way(angle_of(self.here - foe.world_position))
        return None

    def roll(self) -> None:
        """Just after the stick has moved."""
        self.keys.key("pad.a").tap(at=self.quest.game.time + 0.01)

    def open_way(self, angle: float, pace: float = 1) -> Way:
        """The direction nearest to that angle in which there is room."""
        here, layers = self.here, ("walls", "furniture", "foes")
        ways = [polar(angle + turn) for turn in (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 2.6)]
        free = (way for way in ways if not self.quest.circle_cast(5, here, here + way * 24, layers=layers))
        x, y = next(free, ways[0]) * pace
        return x, y

    def errand(self, target: Body | None) -> Way:
        """Gather what lies near, and otherwise go where the moth goes. With few arrows, no pickup is too far."""
        archer, here = self.archer, self.here
        detour = math.inf if archer.arrows < 4 else 130 if archer.health < 3 else 80 if target is None else 35
        foes = [foe.world_position for foe in self.near("foes", Foe, 150) if not isinstance(foe, Hexer)]
        for pickup in self.near("pickups", Pickup, min(detour, 1_000) - 10):
            guarded = any(foe.distance_to(pickup.world_position) < 40 for foe in foes)
            if pickup.is_of_use(archer) and not guarded and (way := self.way_to(pickup, detour)):
                return way
        goals = sorted(self.quest.moth.goals, key=lambda goal: here.distance_to(goal.world_position))
        if foes and not archer.arrows:
            return self.open_way(angle_of(here - foes[0]))
        if target is None and goals:
            return self.way_to(goals[0], math.inf) or self.open_way(self.quest.time)
        # She circles a guard, and stands to shoot at anything else.
        return self.open_way(angle_of(self.lead(target)) + 1.5, 0.6) if isinstance(target, Foe) else (0, 0)

    def way_to(self, goal: Node, most: float) -> Way | None:
        here = self.here
        route = self.quest.grid.find(here, goal.world_position, radius=6, nearest=True)
        if route is None or route.length > most or math.dist(route.points[-1], goal.world_position) > 30:
            return None
        x, y = direction(here, next((point for point in route if here.distance_to(point) > 5), goal.world_position))
        return x, y
