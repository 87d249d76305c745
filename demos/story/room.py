"""The rules that hold in every room."""

from demos.story.bag import Bag
from demos.story.fixtures import Pickup, Rope, Seesaw, Threshold
from demos.story.folk import Gama, Umbrella
from demos.story.hero import GRAVITY, Hero
from demos.story.heron import Heron
from demos.story.hud import Hud
from demos.story.scenery import Water, leaves
from demos.story.screens import Paused
from demos.story.slots import PLACES, Progress
from demos.story.style import FADE, THEME
from nodes import Camera, Scene, Sound, Wipe, WorldMap, capture_state, restore_state
from reactor import Translatable, first, script

CLASSES = [Gama, Pickup, Seesaw, Rope, Umbrella, Threshold, Heron]
MEETINGS = {"default": ("default", "hero", "foes"), "foes": ("hero",), "sensors": ("hero",), "targets": ()}

Outcome = WorldMap | Progress | Translatable | None
"""The next room, a saved game to load, the words of an ending, or None for the title."""


class Room(Scene):
    """It finishes with an `Outcome`."""

    gravity = (0, GRAVITY)
    layers = MEETINGS
    theme = THEME

    def __init__(self, place: WorldMap, hero: Hero, hud: Hud, progress: Progress) -> None:
        super().__init__()
        self.place, self.hero, self.hud, self.progress = place, hero, hud, progress
        self.map = self.add(place.load(classes=CLASSES, filter="linear"))
        self.entrance = self.map.object("Start").center
        if progress.hero is None:
            hero.position = self.entrance
        self.add(leaves(self.map))
        self.add(Water())
        self.camera = self.add(Camera(limits=self.map.bounds))

    def start(self) -> None:
        restore_state(self, self.progress.rooms.get(self.place.name))
        self.camera.follow(self.hero, smoothing=0.2, dead_zone=(60, 0))
        self.game.audio.play_music(self.map.properties["music"], fade=1)
        self.hud.announce(PLACES[self.place.name])

    def remember(self) -> Progress:
        self.progress.room, self.progress.hero = self.place.name, capture_state(self.hero)
        self.progress.rooms[self.place.name] = capture_state(self)
        return self.progress

    def fade_to(self, outcome: Outcome) -> None:
        self.game.transition(FADE)
        self.finish(outcome)

    @script
    async def lead_on(self) -> None:
        while not (crossing := self.place.cross(self.hero.position)):
            await self.game.tick
        self.remember()
        self.game.transition(Wipe(0.6, (-self.hero.velocity.x or 1, 0), softness=0.3))
        place, self.hero.position = crossing
        self.finish(place)

    @script
    async def fish_out(self) -> None:
        async for _ in self.game.tick:
            if self.hero.y > self.map.bounds[3] + 30:
                Sound("splash.ogg").play()
                self.game.transition(FADE)
                self.hero.return_to(self.entrance)
                self.hero.hurt()

    @script
    async def revive(self) -> None:
        await self.hero.fainted
        self.remember()
        self.hero.let_go()
        self.hero.return_to(self.entrance)
        self.hero.revive()
        self.fade_to(self.place)

    @script
    async def offer_the_bag(self) -> None:
        while True:
            await self.input["bag"].pressed
            await Bag(self.hero).show()

    @script
    async def allow_pauses(self) -> None:
        while True:
            await first(self.input["pause"].pressed, self.input.pad_disconnected)
            if (wish := await Paused(self.remember()).show()) is not None:
                self.fade_to(wish or None)
