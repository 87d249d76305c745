"""The game, from its title to its end."""

import math

import trio

from demos.horde.diver import Diver
from demos.horde.dowager import Dowager, Stings
from demos.horde.effects import Numbers, bursts, sound_on
from demos.horde.foes import COLORS, Foes
from demos.horde.glass import Glass
from demos.horde.hud import Hud, touch_controls
from demos.horde.lagoon import Lagoon, distances
from demos.horde.minimap import Minimap
from demos.horde.progress import START, Logbook, Progress
from demos.horde.screens import Choice, Ending, PauseMenu, Title
from demos.horde.settings import apply_settings
from demos.horde.style import PINK
from demos.horde.upgrades import TOP_RANK, UPGRADES, Upgrade
from demos.horde.waves import RETINUE, WAVES, Wave
from nodes import Game, Members, Sound
from reactor import first, script

OUT_OF_SIGHT, LOST = 390, 640  # how far from the diver foes come, and at what distance they give up


async def main(game: Game) -> None:
    apply_settings(game)
    if game.options["foes"]:
        await game.play(Siege(game.options["foes"]))
        return
    logbook = game.saves.open("logbook", Logbook)
    while progress := await game.play(Title(logbook.data.unfinished)):
        while await game.play(Dive(progress)) == "Dive again":
            progress = Progress()


class Fight(Lagoon):
    """A diver with weapons, among foes that drop sea glass."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress = progress
        self.diver = self.standing.add(Diver(progress))
        self.glass = self.seabed.add(Glass(self.diver))
        self.foes = self.standing.add(Foes(self.diver, self.grid))
        self.pops = self.water.add(bursts("pop.png", 6, seconds=0.35))
        self.stings = self.add(Stings())
        self.dowager = self.add(Dowager(self.diver, self.stings))
        self.numbers = self.add(Numbers())
        self.hud = self.overlay.add(Hud(self.diver, self.foes, self.dowager))
        self.add(Minimap(self.diver, self.foes, self.dowager))
        self.add(touch_controls())
        self.camera.follow(self.diver, smoothing=0.12)

    def start(self) -> None:
        self.game.audio.play_music("shanty.ogg", fade=1)
        self.foes.felled.connect(self.scatter_remains)
        self.spawn(sound_on, self.game, self.foes.felled, "pop.wav", 0.07)
        for enemies in self.foes, self.dowager:
            enemies.wounded.connect(lambda wound: self.numbers.show(*wound))
            self.spawn(sound_on, self.game, enemies.wounded, "hit.wav", 0.09)
        for upgrade in UPGRADES:
            if self.progress.rank(upgrade.name):
                self.equip(upgrade)

    def digest_state(self) -> object:
        return self.progress.air, self.progress.glass, self.progress.level, self.progress.felled

    def equip(self, upgrade: Upgrade) -> None:
        if upgrade.weapon:
            self.water.add(upgrade.weapon(self.diver, (self.dowager, self.foes), self.camera))

    def scatter_remains(self, dead: Members) -> None:
        self.progress.felled += len(dead)
        self.glass.drop(dead)
        self.burst(dead)

    def burst(self, dead: Members) -> None:
        self.pops.insert(dead.positions, tints=COLORS[dead.kind] * 0.6 + 0.4, scales=dead.radii / 5.5)

    @script
    async def keep_time(self) -> None:
        async for seconds in self.game.tick:
            self.progress.seconds += seconds

    async def allow_pauses(self, leave: str) -> None:
        while True:
            await first(self.input["pause"].pressed, self.input.pad_disconnected)
            if await PauseMenu(leave).show():
                self.finish("Title")


class Dive(Fight):
    """Seven waves and then the Dowager. Finishes with what the player wants next: "Dive again", or "Title"."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(progress)
        self.saved = {crowd.name: crowd for crowd in (self.foes, self.glass, self.dowager, self.stings)}
        for name, contents in progress.crowds.items():
            self.saved[name].contents = contents

    @script
    async def run(self) -> None:
        logbook = self.game.saves.open("logbook", Logbook)
        logbook.data.unfinished = self.progress
        try:
            await first(self.survive(), self.drown(), self.level_up(), self.allow_pauses("Save and leave"))
            logbook.data.unfinished = None
        finally:  # also if the player leaves, or closes the window
            self.progress.position = self.diver.position
            self.progress.crowds = {name: crowd.contents for name, crowd in self.saved.items()}
            logbook.write()
        self.game.audio.stop_music(fade=1)
        won = self.progress.air > 0
        await (self.triumph() if won else self.sink())
        self.finish(await Ending(won, self.progress).show())

    async def survive(self) -> None:
        if self.progress.seconds == 0:
            self.foes.hatch(self.places_around(START, 170, count=24), WAVES[0].mix, toughness=1)
        for number, wave in enumerate(WAVES, 1):
            if self.progress.seconds < wave.until:
                self.hud.announce(f"Wave {number} of {len(WAVES)}", wave.name)
                Sound("wave.wav").play()
                await self.send(wave)
                self.glass.drawn = True
        if not self.dowager.count:
            self.summon_the_dowager()
        self.hud.announce("She has woken", RETINUE.name)
        self.game.audio.play_music("dirge.ogg", fade=1)
        await first(self.dowager.felled, self.dowager.fight(), self.send(RETINUE))

    async def send(self, wave: Wave) -> None:
        while self.progress.seconds < wave.until:
            self.foes.remove(distances(self.foes.positions, self.diver.position) > LOST)
            count = max(0, min(wave.size - self.foes.count, wave.per_second // 4))
            self.foes.hatch(self.places_around(self.diver.position, OUT_OF_SIGHT, count), wave.mix, wave.toughness)
            await trio.sleep(0.25)

    def summon_the_dowager(self) -> None:
        """Her roar bursts all other foes."""
        self.dowager.rise(self.diver.position - (0, 420))
        self.burst(self.foes.remove(self.foes[:]))
        self.camera.shake(10, seconds=1.8)
        self.slow_down(0.2, seconds=1.5)
        Sound("roar.wav").play()

    async def drown(self) -> None:
        """Each touch costs air, whose rush throws foes back. The next can come half a second later."""
        while self.progress.air > 0:
            touch = await first(*(crowd.touches(self.diver) for crowd in (self.foes, self.dowager, self.stings)))
            self.diver.lose_air(int(touch.value.members.bite.max()))
            self.foes.throw_back(self.foes.within(self.diver.position, 60), self.diver.position, knock=300)
            self.camera.shake(7, seconds=0.3)
            self.hit_stop(0.07)
            await trio.sleep(0.5 if self.progress.air else 0)

    async def level_up(self) -> None:
        progress = self.progress
        while True:
            await self.glass.gathered
            while progress.glass >= progress.glass_needed and (offers := self.offers()):
                self.take(await Choice(offers, progress).show())
                self.slow_down(0.25, seconds=0.6)

    def offers(self) -> list[Upgrade]:
        possible = [upgrade for upgrade in UPGRADES if self.progress.rank(upgrade.name) < TOP_RANK]
        return self.game.random.sample(possible, min(3, len(possible)))

    def take(self, upgrade: Upgrade) -> None:
        progress = self.progress
        progress.glass -= progress.glass_needed
        progress.level += 1
        progress.ranks[upgrade.name] = progress.rank(upgrade.name) + 1
        self.hud.gear.queue_repaint()
        if progress.rank(upgrade.name) == 1:
            self.equip(upgrade)
        if upgrade.name == "Spare tank":
            self.diver.breathe(progress.most_air)

    def slow_down(self, to: float, seconds: float) -> None:
        """Time then gathers speed again."""
        self.time_scale = to
        self.tween("time_scale", to=1, seconds=seconds, ease="quad_in")

    async def triumph(self) -> None:
        self.burst(self.foes.remove(self.foes[:]))
        self.pops.insert(self.stings.remove(self.stings[:]).positions, tints=PINK)
        self.camera.shake(12, seconds=1)
        Sound("roar.wav", pitch=1.4).play()
        await self.hit_stop(0.25)
        self.slow_down(0.15, seconds=2)
        await trio.sleep(1.6)

    async def sink(self) -> None:
        for weapon in self.group("weapons"):
            weapon.destroy()
        self.glass.pause()
        self.diver.collapse()
        self.slow_down(0.15, seconds=1.5)
        await trio.sleep(1)


class Siege(Fight):
    """So many foes are always alive, around a diver who has every weapon and cannot be hurt."""

    def __init__(self, count: int) -> None:
        super().__init__(Progress(ranks={upgrade.name: 3 for upgrade in UPGRADES if upgrade.weapon}))
        self.foes.hatch(self.places_near(self.diver.position, count), WAVES[-1].mix, toughness=8)
        self.edge = max(OUT_OF_SIGHT, 7 * math.sqrt(count))  # of the crowd
        self.foes.felled.connect(self.replace)

    def replace(self, dead: Members) -> None:
        self.foes.hatch(self.places_around(self.diver.position, self.edge, len(dead)), WAVES[-1].mix, toughness=8)

    @script
    async def run(self) -> None:
        await self.allow_pauses("Quit")
