"""The rules of a level."""

from enum import Enum, auto

import trio

from demos.platformer.blocks import Block, Casket, Crate, Secret
from demos.platformer.effects import Firelight, sparkle, splash, weather
from demos.platformer.fixtures import Beacon, Glimmer, Lamp, Raft, Sign
from demos.platformer.foes import Burr, Drip, Foe, Moth, Snail
from demos.platformer.hero import Hero
from demos.platformer.hud import HURRY, Hud, touch_controls
from demos.platformer.movement import GRAVITY
from demos.platformer.pickups import Coin, Pickup
from demos.platformer.screens import Curtain, Paused
from demos.platformer.style import THEME, ZOOM
from demos.platformer.tally import Form, Tally
from nodes import AmbientLight, Body, Camera, Node, Scene, Sound, TileMap
from physics import Box, Motion, Segment
from reactor import first, script

CLASSES = [Coin, Crate, Casket, Secret, Drip, Snail, Moth, Burr, Raft, Sign, Glimmer, Lamp, Beacon]
MARGIN = 56
"""How far outside the picture things are awake."""
POINTS_A_SECOND = 10
MEETINGS = {
    "default": ("default",),
    "hero": ("default", "hero"),
    "foes": ("default", "hero", "foes"),
    "pickups": ("hero",),
    "bystanders": ("default", "bystanders"),
}


class Outcome(Enum):
    WON = auto()
    SNUFFED = auto()
    TIME_UP = auto()
    GAVE_UP = auto()


class Level(Scene):
    """One life's try at a map. It finishes with an `Outcome`."""

    gravity = (0, GRAVITY)
    layers = MEETINGS
    theme = THEME

    def __init__(self, path: str, tally: Tally) -> None:
        super().__init__()
        self.tally = tally
        self.map = self.add(TileMap.load(path, classes=CLASSES))
        self.map.layer("Water").z = 7
        self.beacon = next(node for node in self.map.walk() if isinstance(node, Beacon))
        self.hero = self.add(Hero(tally, tally.checkpoint or self.map.object("Start").center))
        self.music = self.add(Sound(self.map.properties["music"], loop=True, bus="music"))
        self.seconds_left: int = self.map.properties["seconds"]
        self.hud = self.add(Hud(tally, lambda: self.seconds_left))
        self.add(touch_controls())
        self.curtain = self.add(Curtain())

        _, _, width, height = self.map.bounds
        self.water = self.add(
            Body(Box(width, 8), position=(width / 2, height - 12), motion=Motion.STATIC, trigger=True, layer="pickups")
        )
        for x in (0, width):
            self.add(Body(Segment((x, -height), (x, height)), motion=Motion.STATIC))

        self.camera = self.add(Camera(zoom=ZOOM, limits=self.map.bounds, snap=True))
        self.lookout = self.hero.add(Node(cosmetic=True))
        self.camera.follow(self.lookout, smoothing=0.14, dead_zone=(12, 70), offset=(0, -6))
        self.add(weather(self.map))
        if self.map.properties["underground"]:
            self.add(AmbientLight((0.52, 0.54, 0.7), resolution=0.25, groups=["darkness"]))
            self.hero.figure.flame.add(Firelight(150))

    @script
    async def run(self) -> None:
        self.music.play()
        end = await first(self.beacon.trigger_entered, self.hero.snuffed, self.drown(), self.count_down())
        self.music.stop(fade=0.2)
        if end.source is self.beacon.trigger_entered:
            await self.light_the_beacon()
            outcome = Outcome.WON
        else:
            self.camera.follow(None)
            self.camera.shake(8, seconds=0.3)
            await self.hero.go_out()
            outcome = Outcome.SNUFFED if self.seconds_left else Outcome.TIME_UP
        await self.curtain.close()
        self.finish(outcome)

    async def drown(self) -> None:
        await self.water.trigger_entered
        splash(self.hero, 30)
        Sound("splash.ogg").play()

    async def count_down(self) -> None:
        while self.seconds_left:
            await trio.sleep(1)
            self.seconds_left -= 1
            if self.seconds_left == HURRY:
                Sound("hurry.ogg").play()
                self.music.pitch = 1.12

    async def light_the_beacon(self) -> None:
        hero, beacon = self.hero, self.beacon
        hero.let_go()
        self.camera.follow(beacon, smoothing=0.5, offset=(0, -24))
        await hero.walk_to(beacon.x - 34)
        hero.facing = 1
        hero.figure.follow(hero)
        await trio.sleep(0.25)
        hero.velocity = 96, -400
        hero.figure.sprite.animate("jump")
        Sound("jump.ogg").play()
        await trio.sleep(0.35)
        beacon.kindle()
        sparkle(hero, 30)
        self.camera.shake(5, seconds=0.4)
        Sound("kindle.ogg").play()
        await hero.landed
        hero.walk_at(0)
        hero.figure.flame.rotation = 0
        hero.figure.sprite.animate("cheer", speed=1)
        self.hud.announce("The beacon burns!")
        beacon.spawn(beacon.celebrate)
        await Sound("won.ogg", bus="music").play()
        while self.seconds_left:
            seconds = min(self.seconds_left, 5)
            self.seconds_left -= seconds
            self.tally.score += seconds * POINTS_A_SECOND
            Sound("tick.ogg").play()
            await trio.sleep(0.04)
        await trio.sleep(0.6)

    @script
    async def meet_foes(self) -> None:
        async for hit in self.hero.collision_entered:
            if isinstance(hit.other, Foe) and hit.other.alive:
                hit.other.meet(self.hero)

    @script
    async def meet_foes_again(self) -> None:
        async for _ in self.hero.recovered:
            for foe in self.hero.touching:
                if isinstance(foe, Foe) and foe.alive:
                    foe.meet(self.hero)

    @script
    async def take_pickups(self) -> None:
        async for hit in self.hero.trigger_entered:
            if isinstance(hit.other, Pickup) and hit.other.alive:
                hit.other.meet(self.hero)

    @script
    async def read_signs(self) -> None:
        async for hit in self.hero.trigger_entered:
            if isinstance(hit.other, Sign):
                self.hud.advise(hit.other.read())

    @script
    async def strike_blocks(self) -> None:
        async for hit in self.hero.hit_ceiling:
            if isinstance(hit.other, Block):
                for foe in self.overlap(Box(16, 4), hit.other.position - (0, 10), layers="foes"):
                    if isinstance(foe, Foe):
                        foe.knock_out(self.hero)
                hit.other.strike(self.hero, hard=self.tally.form is not Form.STUB)
                self.camera.shake(2 if hit.other.alive else 5, seconds=0.15)

    @script
    async def burn_foes(self) -> None:
        async for hit in self.hero.fire.hit:
            if isinstance(hit.other, Foe) and hit.other.alive:
                hit.other.knock_out(self.hero)

    @script
    async def wake_what_is_near(self) -> None:
        while True:
            left, _, width, _ = self.camera.area
            for node in self.group("sleepers"):
                node.enabled = left - MARGIN < node.x < left + width + MARGIN
            await trio.sleep(0.15)

    @script
    async def look_ahead(self) -> None:
        while True:
            await self.lookout.tween("x", to=self.hero.facing * 16 + 0.3 * self.hero.velocity.x, seconds=0.3)

    @script
    async def allow_pauses(self) -> None:
        while True:
            await first(self.input["pause"].pressed, self.input.pad_disconnected)
            if await Paused().show():
                self.finish(Outcome.GAVE_UP)
