"""The last room, with its two cutscenes and the fight between them."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from demos.story import talks
from demos.story.fixtures import Threshold
from demos.story.heron import Heron
from demos.story.heron_figure import HEAD_UP
from demos.story.items import picture_of
from demos.story.room import Room
from nodes import Particles, Sound, Sprite
from reactor import Translatable, all_of, script, tr

HINT = tr("Strike her with the [img=mallet@2x.png height=28] while her beak is stuck")


class Mere(Room):
    @script
    async def run(self) -> None:
        heron, threshold = self.map.find("Things/Heron", Heron), self.map.object("Threshold").node
        heron.figure.gaze.target = self.hero
        heron.stuck.connect(lambda: self.camera.shake(7, seconds=0.3))
        if isinstance(threshold, Threshold) and threshold.alive:
            await threshold.visitor()
            with self.cutscene():
                await self.meet(heron)
            threshold.destroy()
        if heron.health:
            self.game.audio.play_music("fight.ogg", fade=0.3)
            self.hud.announce(HINT)
            await heron.fight(self.hero)
        self.game.audio.play_music("night.ogg", fade=1)
        with self.cutscene():
            await self.raise_the_moon(heron)
            answer = await self.make_peace(heron)
        self.fade_to(talks.ENDINGS[answer])

    @contextmanager
    def cutscene(self) -> Iterator[None]:
        with self.game.cutscene(skip="skip"), self.hero.hands_off(), self.hud.letterbox():
            yield

    async def meet(self, heron: Heron) -> None:
        await all_of(self.hero.walk_to(300), heron.stride_to(590))
        await hiccup(heron)
        await talks.challenge()
        heron.figure.flap.play()
        self.camera.shake(6, seconds=1)
        Sound("cry.ogg").play()
        await trio.sleep(1.2)
        heron.figure.flap.stop()

    async def raise_the_moon(self, heron: Heron) -> None:
        figure, moon = heron.figure, heron.figure.moon
        for feather in self.group("feathers"):
            feather.destroy()
        heron.face(0)
        await all_of(self.hero.walk_to(380), heron.stride_to(620))
        self.hero.facing = 1
        figure.gaze.target = heron.to_world((-400, -800))
        for _ in range(3):
            await hiccup(heron)
        moon.reparent(self.map.layer("Near"))
        moon.position, moon.rotation, moon.scale, moon.tint = figure.head.to_world((84, 0)), 0, 0.25, (1, 1, 1)
        Sound("moonrise.ogg").play()
        moon.add(Particles(rate=30, speed=(50, 110), life=1.6, size=(4, 9), tint=(1, 0.95, 0.7), cosmetic=True))
        moon.tween("scale", to=1, seconds=3, ease="sine_out")
        figure.gaze.target = moon
        await moon.tween("position", to=(200, 250), seconds=3, ease="sine_in_out")

    async def make_peace(self, heron: Heron) -> Translatable:
        heron.figure.gaze.target = self.hero
        answer = await talks.reckoning(self.hero)
        if answer == talks.OFFER:
            lantern = self.add(Sprite(picture_of("lantern"), position=self.hero.position - (0, 50), z=6))
            lantern.add(Sprite("moon@2x.png", scale=0.15, blend="add", opacity=0.3, z=-1))
            heron.figure.gaze.target = lantern
            await lantern.tween("position", to=self.map.object("Nest").center, seconds=2, ease="sine_in_out")
            Sound("found.ogg").play()
        await trio.sleep(1.5)
        return answer


async def hiccup(heron: Heron) -> None:
    Sound("jump.ogg", pitch=1.5).play()
    heron.figure.aim.y -= 36
    await heron.figure.aim.tween("position", to=HEAD_UP, seconds=0.6, ease="elastic_out")
