"""The dungeon's guards. `Foe.think` is all of their mind."""

import itertools
import math

import trio

from demos.archer.effects import Ring, noise, pixels, specks
from demos.archer.missiles import Wisp, shed_arrows
from demos.archer.pickups import Coin
from demos.archer.style import ASH, BONE, CHEST, HEX, Color
from demos.archer.walker import Walker
from exactmath import pow
from nodes import Clip, MapObject, Node, PointLight, follow
from reactor import Pair, Signal, Vector, angle_of, direction, first, polar, script

SIGHT, FIELD_OF_VIEW, HEARING = 125, math.radians(150), 30
SHOUT = 70  # how far an alarm carries to other guards
GLANCE, PATIENCE = 0.2, 3  # seconds: between looks, and of searching for an archer who is out of sight
ALARM, PUZZLE = 0, 1  # frames of the mark over its head


class Foe(Walker):
    """It walks the line that the map gives it."""

    alerted = Signal[None]()
    gave_up = Signal[None]()
    fell = Signal[None]()

    stroll, sprint = 26, 70
    reach = 20
    """How near it comes to attack."""
    remains: Color = BONE

    def __init__(self, source: MapObject) -> None:
        super().__init__("foes", blocked_by=["archer", "foes"])
        self.add_to_group("foes")
        self.pallor = self.add(PointLight(ASH, position=(0, -CHEST), radius=7 * self.radius, shadows=False))
        self.pallor.opacity = 0.6
        start = self.game.random.randrange(len(source.points))
        self.beat = [*source.points[start:], *source.points[:start]]
        self.position = self.beat[0]
        self.mark = self.add(pixels("marks", (0, -14 - 3 * self.radius), frames=2))
        self.mark.scale, self.mark.lit, self.mark.z = 0, False, 5

    @script
    async def live(self) -> None:
        await first(self.think(), self.be_slain())
        await self.collapse()

    async def think(self) -> None:
        while True:
            await first(self.patrol(), self.watch(), self.alerted, self.hurt)
            await self.raise_the_alarm()
            await self.hunt()
            self.gave_up.emit()

    async def patrol(self) -> None:
        for post in itertools.cycle(self.beat):
            await self.go_to(post, self.stroll)
            await trio.sleep(self.game.random.uniform(0.3, 1.6))

    async def watch(self) -> None:
        while not self.notices_the_archer():
            await trio.sleep(GLANCE)

    async def hunt(self) -> None:
        """Fight her while she is in sight, and search for her when she is not, until a search fails."""
        while True:
            while self.sees_the_archer():
                if self.gap <= self.reach:
                    await self.attack()
                else:
                    await self.close_in()
            if (await first(self.search(), self.watch(), self.hurt)).index == 0:
                return

    async def close_in(self) -> None:
        with trio.move_on_after(GLANCE):
            await self.go_to(self.dungeon.archer.world_position, self.sprint)
            await trio.sleep_forever()

    async def search(self) -> None:
        """Run to where she was when it lost her, and look about."""
        with trio.move_on_after(PATIENCE):
            await self.go_to(self.dungeon.archer.world_position, self.sprint)
        self.show(PUZZLE)
        noise(self, "shrug")
        for _ in range(4):
            self.facing = polar(angle_of(self.facing) + math.tau / 4)
            self.act("idle")
            await trio.sleep(0.4)

    async def go_to(self, place: Pair, speed: float) -> None:
        if route := self.dungeon.grid.find(self.world_position, place, radius=self.radius, nearest=True, max_cost=500):
            with follow(self, route, speed=speed) as walk:
                while not walk.over:
                    if any(walk.heading):
                        self.facing = walk.heading
                    self.act("walk").speed = speed / 45
                    await first(walk, trio.sleep(GLANCE))
        self.act("idle")

    async def raise_the_alarm(self) -> None:
        self.turn_to_the_archer()
        self.act("idle")
        self.show(ALARM)
        noise(self, "alarm")
        await trio.sleep(0.35)
        for other in self.scene.group("foes", Foe):
            if self.world_position.distance_to(other.world_position) < SHOUT:
                other.alerted.emit()

    async def attack(self) -> None:
        self.turn_to_the_archer()
        swing = self.act("attack", loop=False)
        await swing.reached("hit")
        self.strike()
        await swing
        self.act("idle")

    def strike(self) -> None:
        """It lands only if she is still near, and still in front."""
        noise(self, "swing")
        if self.gap <= self.reach + 5 and self.is_facing_the_archer(math.pi):
            self.dungeon.archer.wound(self.facing)

    # Its senses

    @property
    def gap(self) -> float:
        return self.world_position.distance_to(self.dungeon.archer.world_position)

    def sees_the_archer(self) -> bool:
        archer = self.dungeon.archer
        near = archer.health > 0 and self.gap < 1.5 * SIGHT
        return near and self.scene.raycast(self.world_position, archer.world_position, layers="walls") is None

    def notices_the_archer(self) -> bool:
        gap = self.gap
        return (gap < HEARING or (gap < SIGHT and self.is_facing_the_archer(FIELD_OF_VIEW))) and self.sees_the_archer()

    def is_facing_the_archer(self, field: float) -> bool:
        turn = angle_of(self.dungeon.archer.world_position - self.world_position) - angle_of(self.facing)
        return abs(math.remainder(turn, math.tau)) < field / 2

    def turn_to_the_archer(self) -> None:
        self.facing = direction(self.world_position, self.dungeon.archer.world_position)

    def show(self, mark: int) -> None:
        self.mark.frame = mark
        self.mark.scale, self.mark.opacity = 0, 1
        self.mark.tween("scale", to=1, seconds=0.25, ease="back_out")
        self.mark.tween("opacity", to=0, seconds=1.5, ease=lambda share: pow(share, 6))

    # Its end

    def wound(self, blow: Vector) -> None:
        noise(self, "wound")
        specks(self, 10, self.remains, ASH)
        Clip(self.pallor, {"energy": {0: 3, 0.15: 1}}).play()
        super().wound(blow)

    async def be_slain(self) -> None:
        while self.health > 0:
            await self.hurt

    async def collapse(self) -> None:
        noise(self, "collapse")
        specks(self, 26, self.remains, ASH, speed=90)
        self.dungeon.camera.shake(self.radius * 0.8, 0.2)
        shed_arrows(self)
        self.dungeon.things.add(Coin(self.position))
        corpse = self.dungeon.map.layer("Litter").add(Node(position=self.position))
        self.sprite.reparent(corpse)
        self.sprite.animate("fall", loop=False)
        corpse.tween("tint", to=(0.8, 0.8, 0.85), seconds=1.5)
        self.fell.emit()
        self.destroy()

    def digest_state(self) -> object:
        return self.health


class Rattler(Foe):
    """A skeleton with a sword."""

    sheet, most_health, footfall = "rattler", 3, "rattle"


class Hexer(Foe):
    """It keeps its distance, and throws wisps."""

    sheet, most_health, remains = "hexer", 2, HEX
    sprint, reach = 44, 105

    def strike(self) -> None:
        noise(self, "cast")
        self.dungeon.things.add(Wisp(self.world_position, self.dungeon.archer.world_position))

    async def attack(self) -> None:
        await super().attack()
        aside = angle_of(self.facing) + self.game.random.choice((-1.9, 1.9))
        with trio.move_on_after(1):
            await self.go_to(self.world_position + polar(aside, 32), self.sprint)


class Warden(Foe):
    """It keeps the stairs. Its maul hurts all round, and shakes wisps out of the floor and arrows out of it."""

    sheet, most_health, radius, remains = "warden", 20, 8, ASH
    sprint, reach = 56, 32

    async def close_in(self) -> None:
        await super().close_in()
        if self.game.random.random() < 0.1:
            await self.attack()

    def strike(self) -> None:
        noise(self, "slam")
        Ring(ASH, self.reach + 5).explode(self, 70)
        self.dungeon.camera.shake(10, 0.35)
        shed_arrows(self)
        if self.gap <= self.reach + 5:
            self.dungeon.archer.wound(direction(self.world_position, self.dungeon.archer.world_position))
        for step in range(7):
            way = polar(angle_of(self.facing) + step * math.tau / 7)
            self.dungeon.things.add(Wisp(self.world_position, self.world_position + way))
