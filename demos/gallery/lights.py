"""Lights: ambient, point and spot lights, normal maps, soft shadows and ambient occlusion."""

import itertools
import math

from demos.gallery.frame import HEIGHT, WIDTH, Settings, Wand
from exactmath import cos, sin
from nodes import AmbientLight, Clip, Node, Occluder, Particles, PointLight, Scene, Sketch, Sound, SpotLight, Sprite
from physics import Box, Circle
from reactor import Pair, script

FIRE, MOON = (1, 0.6, 0.28), (0.5, 0.58, 0.95)
LAMPS = [(0.25, 0.7, 1), (1, 0.3, 0.7), (0.3, 1, 0.55)]


def relief(name: str, position: Pair, rotation: float = 0) -> Sprite:
    return Sprite(f"{name}@2x.webp", normal_map=f"{name}_normals@2x.webp", position=position, rotation=rotation)


class Flame(PointLight):
    """A light that flickers, with particles to show where it is."""

    def __init__(self, color: tuple[float, float, float], position: Pair = (0, 0)) -> None:
        super().__init__(color, position=position, radius=300, energy=1.6, height=70, z=1)
        fire = Particles(rate=70, life=(0.3, 0.7), speed=(5, 30), size=(16, 30), gravity=(0, -90), blend="add")
        fire.colors, fire.scales, fire.opacities = [(1, 1, 0.9), color, color], (1, 0.2), (0.5, 0.35, 0)
        self.add(fire)

    @script
    async def flicker(self) -> None:
        while True:
            await self.tween("opacity", to=self.game.cosmetic_random.uniform(0.82, 1), seconds=0.09)


class Lights(Scene):
    def start(self) -> None:
        for x, y in itertools.product(range(128, WIDTH, 256), range(128, HEIGHT + 128, 256)):
            self.add(relief("floor", (x, y)))
        for index in range(8):
            angle = (index + 0.5) * math.tau / 8
            pillar = relief("pillar", (374 + 190 * cos(angle), 356 + 170 * sin(angle)))
            self.add(pillar).add(Occluder(Circle(27)))
        for corner in (80, 140), (676, 560), (88, 566), (660, 150):
            self.add(relief("crate", corner, self.game.random.uniform(0, math.tau))).add(Occluder(Box(52, 52)))

        ambient = self.add(AmbientLight(MOON, energy=0.3, occlusion=0.7, occlusion_radius=28))
        beacon = self.add(Node(position=(374, 356)))
        beacon.add(Sketch(lit=False, z=1)).circle((0, 0), 7, (0.85, 0.95, 1))
        beam = beacon.add(SpotLight((0.75, 0.88, 1), radius=560, energy=1.5, cone=0.75, height=200))
        Clip(beacon, {"rotation": {0: 0, 9: math.tau}}, at_end="loop").play()
        self.wand = self.add(Wand((260, 330)))
        torch = self.wand.add(Flame(FIRE))
        torch.radius, torch.height, torch.source_radius = 480, 90, 9

        settings = self.add(Settings("Lights", "The wand is a torch. Cast to leave a lamp where it is."))
        settings.slider("Ambient light", ambient, "energy", 0, 1)
        settings.slider("Ambient occlusion", ambient, "occlusion", 0, 1)
        settings.slider("Torch's reach", torch, "radius", 100, 700)
        settings.slider("Torch's height", torch, "height", 10, 200)
        settings.slider("Soft shadows", torch, "source_radius", 0, 24)
        settings.toggle("Beacon", beam, "visible")

    @script
    async def leave_lamps(self) -> None:
        """There is one lamp of each colour."""
        lamps = {LAMPS[-1]: self.add(Flame(LAMPS[-1], (650, 400)))}
        for index, color in itertools.cycle(enumerate(LAMPS)):
            await self.input["cast"].pressed
            Sound("chime.wav", pitch=(1, 1.26, 1.5)[index]).play()
            if color in lamps:
                lamps[color].destroy()
            lamp = lamps[color] = self.add(Flame(color, self.wand.position))
            lamp.energy = 3.5
            lamp.tween("energy", to=1.6, seconds=0.6, ease="cubic_out")
