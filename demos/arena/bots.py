"""A brain that sees what a client sees. Bots send its keys as they are, and the autopilot works a gamepad with them."""

import math

from demos.arena.controls import THROW, Keys
from demos.arena.layout import WALLS
from demos.arena.player import RADIUS, Player
from demos.arena.weapons import BOLT_SPEED
from nodes import Game
from nodes.net import NetScene
from reactor import ExactRandom, Vector, polar

NAMES = ["Quill", "Tansy", "Flint", "Osier", "Vesper", "Marrow", "Wick", "Sorrel", "Pip"]
SIGHT = 520
RANGE = 250
"""The distance that it likes to keep."""
FEELER = 55


class Brain:
    def __init__(self, seed: str, *, skill: float = 0.35) -> None:
        """`skill`, from 0 to 1, makes it quicker to turn and steadier."""
        self.luck, self.skill = ExactRandom(seed), skill
        self.foe: Player | None = None
        self.aim = self.waver = 0.0
        self.side = 1
        self.ticks = 0

    def think(self, me: Player) -> Keys:
        if not me.is_playing:
            return Keys()
        if self.ticks % 8 == 0:
            self.reconsider(me)
        self.ticks += 1
        foe = self.foe if self.foe is not None and self.foe.alive and self.foe.is_playing else None
        gap = (foe.position if foe else Vector()) - me.position
        distance, bearing = gap.length(), gap.angle()
        in_sight = foe is not None and distance < SIGHT and _is_clear(me, foe, "high")

        kits = [kit.position - me.position for kit in me.scene.group("kits")]
        if me.health < 45 and kits:
            course = min(kits, key=Vector.length).angle()
        elif in_sight:  # circle, and close in or back off
            course = bearing + self.side * (math.pi / 2 - max(-0.8, min((distance - RANGE) / 150, 0.9)))
        else:
            course = bearing
        move = self.way_round_walls(me, course)
        if foe is None or not in_sight:
            self.turn_to(move.angle() if distance > SIGHT else bearing)
            return Keys(move.x, move.y, self.aim)

        wants_rail = not me.rail_wait and distance > 120
        ahead = gap if wants_rail else gap + foe.velocity * distance / BOLT_SPEED
        is_aimed = self.turn_to(ahead.angle() + self.waver)
        is_covered = not _is_clear(me, foe, "low")
        throws = is_aimed and 170 < distance < THROW and self.luck.random() < (0.2 if is_covered else 0.01)
        bolt = is_aimed and not is_covered and not wants_rail
        return Keys(move.x, move.y, self.aim, bolt, is_aimed and wants_rail, round(distance) if throws else 0)

    def reconsider(self, me: Player) -> None:
        def cost(foe: Player) -> float:
            hidden = not _is_clear(me, foe, "high")
            return me.position.distance_to(foe.position) + 350 * hidden - 80 * (foe is self.foe)

        players = me.scene.group("players", Player)
        foes = [other for other in players if other is not me and other.health and other.is_playing]
        self.foe = min(foes, key=cost, default=None)
        self.waver = self.luck.gauss(0, 0.16 * (1 - self.skill))
        if self.luck.random() < 0.14:
            self.side = -self.side

    def turn_to(self, angle: float) -> bool:
        """Turn as far as one tick allows, and say whether it is there."""
        turn, most = math.remainder(angle - self.aim, math.tau), 0.08 + 0.3 * self.skill
        self.aim = math.remainder(self.aim + max(-most, min(turn, most)), math.tau)
        return abs(turn) <= most

    def way_round_walls(self, me: Player, course: float) -> Vector:
        here = me.position
        for swerve in (0, 0.5, 1, 1.5, 2, 2.6):
            way = polar(course + self.side * swerve)
            if not me.scene.circle_cast(RADIUS - 1, here, here + FEELER * way, layers=WALLS):
                return way
        return -polar(course)


async def autopilot(game: Game) -> None:
    brain, pad = Brain(f"{game.seed} autopilot", skill=0.9), game.input.player(0).pad
    while True:
        await game.tick
        await game.tick
        me = next((scene.avatar for scene in game.scenes if isinstance(scene, NetScene)), None)
        if not isinstance(me, Player) or not me.is_playing:
            continue
        keys = brain.think(me)
        tilt = max(0.3, keys.throw / THROW) if keys.throw else 0.7
        pad.left_stick.move((keys.x, keys.y))
        pad.right_stick.move(polar(keys.aim) * (pad.dead_zone + (1 - pad.dead_zone) * tilt))
        pad.right_trigger.move(keys.bolt)
        pad.left_trigger.move(keys.rail)
        if keys.throw:
            game.input.key("pad.right_bumper").tap()


def _is_clear(me: Player, foe: Player, layer: str) -> bool:
    return me.scene.raycast(me.position, foe.position, layers=[layer]) is None
