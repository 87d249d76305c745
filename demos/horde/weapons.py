"""The five weapons, which work by themselves and grow with their rank."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
import trio

from demos.horde.diver import Diver
from demos.horde.effects import bursts
from demos.horde.foes import Enemies
from demos.horde.style import AQUA, CORAL, FOAM, GOLD, MIST, Color
from nodes import Body, Camera, Clip, Crowd, Key, Line, Node, Sketch, Sound, Sprite, unit_vectors
from physics import Circle, Motion
from reactor import Pair, Vector, angle_of, polar, script


class Weapon(Node):
    color: Color
    """Of its damage numbers."""

    def __init__(self, diver: Diver, enemies: Sequence[Enemies], camera: Camera) -> None:
        super().__init__(groups=["weapons"])
        self.diver, self.progress, self.enemies, self.camera = diver, diver.progress, enemies, camera

    @property
    def rank(self) -> int:
        return self.progress.rank(self.name)

    def damage(self, usual: float) -> int:
        return round(usual * (1 + 0.2 * self.progress.rank("Shark tooth")) * self.game.random.uniform(0.9, 1.2))

    async def reload(self, seconds: float) -> None:
        await trio.sleep(seconds * (1 - 0.09 * self.progress.rank("Tide watch")))

    def targets(self, point: Pair, count: int, reach: float) -> list[Vector]:
        """Where the nearest enemies are, with the Dowager before all others."""
        return [Vector(*place) for crowd in self.enemies for place in crowd.nearest(point, count, reach).positions]

    def strike(self, point: Pair, reach: float, damage: float, knock: float) -> None:
        for crowd in self.enemies:
            crowd.wound(crowd.within(point, reach), self.damage(damage), self.color, point, knock)


class Harpoon(Weapon):
    """A fan of harpoons flies at the nearest enemy, and through all that are in its way."""

    color = FOAM

    def start(self) -> None:
        self.shots = self.add(
            Crowd("harpoon.png", radius=4, lifetime=0.8, facing="turn", filter="nearest", pivot=(0.8, 0.5))
        )
        for crowd in self.enemies:
            self.spawn(self.pierce, crowd)

    @script
    async def shoot(self) -> None:
        while True:
            await self.reload(0.7)
            for target in self.targets(self.diver.position, 1, reach=240)[:1]:
                fan = angle_of(target - self.diver.position) + 0.13 * (np.arange(self.rank + 1) - self.rank / 2)
                self.shots.insert(self.diver.position, velocities=unit_vectors(fan) * 420)
                Sound("harpoon.wav").play()

    async def pierce(self, crowd: Enemies) -> None:
        async for hits in self.shots.hits(crowd):
            crowd.wound(hits.others, self.damage(9 + 3 * self.rank), self.color, self.diver.position, knock=60)


class Anchor(Weapon):
    """Anchors swing round the diver, and bowl over what they meet."""

    color = MIST

    def start(self) -> None:
        for crowd in self.enemies:
            self.spawn(self.batter, crowd)

    @script
    async def swing(self) -> None:
        async for _ in self.game.tick:
            if len(self.children) < (self.rank + 3) // 2:
                self.add(Node(position=self.diver.position)).add(self.forge())
            for index, arm in enumerate(self.children):
                arm.rotation = 3.4 * self.time + index * math.tau / len(self.children)
                arm.position = self.diver.position + polar(arm.rotation, 38 + 4 * self.rank)

    def forge(self) -> Body:
        anchor = Body(Circle(11), motion=Motion.KINEMATIC, trigger=True, layer="anchors")
        anchor.add(Line(trail=0.3, width=18, color=(*AQUA, 0.55)))
        anchor.add(Sprite("anchor.png", rotation=-math.pi / 2, filter="nearest"))
        return anchor

    async def batter(self, crowd: Enemies) -> None:
        async for hits in crowd.hits("anchors"):
            crowd.wound(hits.members, self.damage(9 + 5 * self.rank), self.color, self.diver.position, knock=150)


class Bell(Weapon):
    """Its toll throws back everything near the diver."""

    color = GOLD

    @script
    async def toll(self) -> None:
        while True:
            await self.reload(2.6)
            reach = 56 + 12 * self.rank
            self.strike(self.diver.position, reach, 5 + 5 * self.rank, knock=260)
            self.spawn(self.ring_out, reach)
            Sound("bell.wav").play()

    async def ring_out(self, reach: float) -> None:
        rings = self.add(Sketch(position=self.diver.position, scale=0.3, blend="add", cosmetic=True))
        for share, width, opacity in ((1, 2.5, 1), (0.97, 14, 0.2), (0.76, 1.5, 0.6), (0.55, 1, 0.4)):
            rings.circle((0, 0), reach * share, (*GOLD, opacity), outline=width)
        rings.tween("scale", to=1.1, seconds=0.4, ease="cubic_out")
        await rings.tween("opacity", to=0, seconds=0.45, ease="quad_in")
        rings.destroy()


class Eel(Weapon):
    """Lightning leaps from one enemy to the next."""

    color = AQUA

    @script
    async def discharge(self) -> None:
        while True:
            await self.reload(1.3)
            path, heading = [self.diver.position], self.game.random.uniform(0, math.tau)
            for leap in range(2 + 2 * self.rank):
                ahead = path[-1] + polar(heading + self.game.random.uniform(-1, 1), 44)
                for target in self.targets(ahead, 1, reach=60 if leap else 140)[:1]:
                    heading = angle_of(target - self.diver.position) + 1.2
                    path.append(target)
            if len(path) > 1:
                self.spawn(self.leap_along, path)

    async def leap_along(self, path: list[Vector]) -> None:
        bolt, luck = self.add(Sketch(blend="add", cosmetic=True)), self.game.cosmetic_random
        Sound("eel.wav").play()
        for start, end in itertools.pairwise(path):
            self.strike(end, 9, 14 + 6 * self.rank, knock=20)
            kinks = [start.lerp(end, n / 4) + polar(luck.uniform(0, math.tau), 6) for n in (1, 2, 3)]
            bolt.polyline([start, *kinks, end], (*AQUA, 0.45), width=5)
            bolt.polyline([start, *kinks, end], FOAM, width=1.5)
            bolt.circle(end, 9, (*AQUA, 0.4))
            await trio.sleep(1 / 60)
        await bolt.tween("opacity", to=0, seconds=0.25)
        bolt.destroy()


class Puffer(Weapon):
    """Puffer fish are lobbed into the crowd, where they swell and burst."""

    color = CORAL

    def start(self) -> None:
        self.blasts = self.add(bursts("blast.png", 8, seconds=0.4))

    @script
    async def lob(self) -> None:
        while True:
            await self.reload(3 / (1 + 0.4 * self.rank))
            somewhere = self.diver.position + polar(self.game.random.uniform(0, math.tau), 120)
            for target in self.targets(somewhere, 1, reach=130)[:1]:
                self.spawn(self.burst_at, target)

    async def burst_at(self, target: Vector) -> None:
        start, reach = self.diver.position, 30 + 4 * self.rank
        fish = self.add(Node(position=start))
        fish.add(Line(trail=0.25, width=8, color=(*GOLD, 0.7)))
        fish.add(Sprite("puffer.png", filter="nearest"))
        flight: dict[str, dict[float, object]] = {
            "position": {0: start, 0.6: Key(target, via=[start.lerp(target, 0.5) - (0, 90)])},
            "rotation": {0: 0, 0.6: math.tau},
            "scale": {0: 0.5, 0.6: 0.8, 0.8: Key(1.5, ease="back_out")},
        }
        await Clip(fish, flight).play()
        fish.destroy()
        self.strike(target, reach, 22 + 10 * self.rank, knock=220)
        self.blasts.insert(target, scales=reach / 44)
        self.camera.shake(3, seconds=0.25)
        Sound("blast.wav").play()
