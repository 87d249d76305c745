"""Tomo, the rabbit who carries the post."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from demos.story.items import ITEMS, picture_of
from nodes import Body, Character, Node, Particles, Sound, Sprite, persistent
from physics import Box, Circle, Motion
from reactor import Pair, Signal, script

GRAVITY, WALK, JUMP = 1500, 220, 600
PUMP = 260
"""The acceleration with which it swings on a rope."""
HEARTS, POCKETS, PAW = 5, 7, 0
STANDING, RUNNING, RISING, FALLING, HANGING = (0, 1), range(2, 10), (10,), (11,), (12,)


@persistent("position", "velocity", "hearts", "pockets")
class Hero(Character):
    """Its position is that of its feet. The first of its pockets is its paw."""

    hearts: int
    pockets: list[str | None]
    changed = Signal[None]()
    found = Signal[str]()
    fainted = Signal[None]()

    def __init__(self) -> None:
        super().__init__(Box(20, 40).moved((0, -20)), layer="hero", blocked_by=["default"], mass=1, z=5)
        self.has_weight, self.pushable, self.step_height = True, True, 16
        self.hearts, self.pockets = HEARTS, [None] * POCKETS
        self.facing = 1
        self.safe_until = 0.0
        self.rope: Node | None = None
        """The joint by which it hangs."""
        self.figure = self.add(Figure(self))
        self.controls = self.add(Controls(self))

    def take(self, item: str) -> None:
        self.pockets[self.pockets.index(None, PAW + 1)] = item
        Sound("found.ogg").play(owner=self)
        self.found.emit(item)

    def give(self, item: str) -> None:
        self.pockets[self.pockets.index(item)] = None
        self.changed.emit()

    def swap(self, one: int, other: int) -> None:
        self.pockets[one], self.pockets[other] = self.pockets[other], self.pockets[one]
        self.changed.emit()

    def can_eat(self, pocket: int) -> bool:
        item = self.pockets[pocket]
        return item is not None and ITEMS[item].heals > 0 and self.hearts < HEARTS

    def eat(self, pocket: int) -> None:
        if item := self.pockets[pocket]:
            self.hearts, self.pockets[pocket] = min(self.hearts + ITEMS[item].heals, HEARTS), None
            Sound("eat.ogg").play()
            self.changed.emit()

    def hurt(self) -> None:
        if self.time < self.safe_until:
            return
        self.hearts, self.safe_until = self.hearts - 1, self.time + 1.5
        self.velocity = 0, -380
        self.figure.spawn(self.figure.blink)
        Sound("hurt.ogg").play(owner=self)
        self.changed.emit()
        if not self.hearts:
            self.fainted.emit()

    def return_to(self, place: Pair) -> None:
        self.teleport(place)
        self.velocity = 0, 0

    def revive(self) -> None:
        self.hearts = HEARTS
        self.changed.emit()

    @contextmanager
    def hands_off(self) -> Iterator[None]:
        self.controls.enabled = False
        self.walk_at(0)
        try:
            yield
        finally:
            self.controls.enabled = True

    async def walk_to(self, x: float) -> None:
        self.facing = 1 if x > self.x else -1
        while (x - self.x) * self.facing > 0:
            self.walk_at(0.7 * WALK * self.facing)
            await self.game.tick
        self.walk_at(0)

    def let_go(self) -> None:
        if self.rope:
            self.rope.destroy()
        self.rope = None

    @script
    async def take_off(self) -> None:
        async for _ in self.jumped:
            Sound("jump.ogg", pitch=self.game.random.uniform(0.92, 1.08)).play()
            self.figure.squash(0.8, 1.2)

    @script
    async def touch_down(self) -> None:
        async for speed in self.landed:
            if speed > 250:
                Sound("land.ogg").play()
                self.figure.squash(1.25, 0.78)
                Particles(speed=(30, 70), angle=(3.1, 6.3), life=0.3, size=(5, 10)).explode(self, 7)


class Target(Body):
    """A place where the mallet has an effect."""

    struck = Signal[None]()

    def __init__(self, radius: float, position: Pair = (0, 0)) -> None:
        super().__init__(Circle(radius), position=position, motion=Motion.STATIC, trigger=True, layer="targets")


class Controls(Node):
    """The player's hold on the hero, while this node is enabled."""

    def __init__(self, hero: Hero) -> None:
        super().__init__()
        self.hero = hero

    @script
    async def run_and_jump(self) -> None:
        hero, jump = self.hero, self.input["jump"]
        async for seconds in self.game.tick:
            push = self.input.axis("left", "right")
            if push:
                hero.facing = 1 if push > 0 else -1
            if hero.rope:
                hero.velocity += (PUMP * push * seconds, 0)
            else:
                hero.walk_at(WALK * push)
            if jump.just_pressed:
                if self.input["down"].held and hero.floor and hero.floor.other.one_way:
                    hero.drop()
                else:
                    hero.jump(JUMP, anywhere=hero.rope is not None)
                    hero.let_go()
            if jump.just_released:
                hero.cut_jump()

    @script
    async def swing(self) -> None:
        hero = self.hero
        while True:
            await self.input["swing"].pressed
            Sound("swing.ogg").play()
            hero.figure.swing()
            await trio.sleep(0.06)
            ahead = hero.to_world((26 * hero.facing, -24))
            for body in self.scene.overlap(Circle(36), ahead, layers="targets", triggers=True):
                if isinstance(body, Target) and hero.pockets[PAW] == "mallet":
                    Sound("bonk.ogg").play()
                    Particles("pip@2x.png", speed=(120, 260), life=0.35, size=(10, 20), drag=4).explode(body, 10)
                    body.struck.emit()
                    self.scene.hit_stop(0.08)
            await trio.sleep(0.24)


class Figure(Node):
    """How the hero looks."""

    def __init__(self, hero: Hero) -> None:
        super().__init__(cosmetic=True)
        self.hero = hero
        self.turned = self.add(Node())
        self.arm = self.turned.add(Node(position=(5, -16)))
        self.held = self.arm.add(Sprite(picture_of("mallet"), pivot=(0.15, 0.85), scale=0.72))
        self.sprite = self.turned.add(Sprite("tomo@2x.png", frames=13, pivot=(0.5, 0.97)))
        self.swoosh = self.turned.add(Sprite("swoosh@2x.png", position=(6, -22), opacity=0))

    @script
    async def follow(self) -> None:
        hero = self.hero
        while True:
            self.turned.scale = hero.facing, 1
            self.held.visible = hero.pockets[PAW] is not None
            self.held.image = picture_of(hero.pockets[PAW] or "mallet")
            if hero.rope:
                self.sprite.animate(HANGING)
            elif not hero.on_floor:
                self.sprite.animate(RISING if hero.velocity.y < 0 else FALLING)
            elif hero.velocity.x:
                self.sprite.animate(RUNNING, fps=18, restart=False)
            else:
                self.sprite.animate(STANDING, fps=2, restart=False)
            await self.game.tick

    def swing(self) -> None:
        self.arm.rotation, self.swoosh.opacity = 1.3, 0.9
        self.arm.tween("rotation", to=0, seconds=0.3, ease="cubic_in_out")
        self.swoosh.tween("opacity", to=0, seconds=0.2)

    def squash(self, wide: float, high: float) -> None:
        self.scale = wide, high
        self.tween("scale", to=1, seconds=0.2, ease="quad_out")

    async def blink(self) -> None:
        for _ in range(10):
            self.opacity = 0.2
            await self.tween("opacity", to=1, seconds=0.15)
