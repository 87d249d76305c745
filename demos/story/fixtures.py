"""What the rooms' maps have in them, apart from those who talk and fight."""

import trio

from demos.story.hero import Hero
from demos.story.items import picture_of
from demos.story.style import INK, tag
from nodes import Body, LiveSketch, MapObject, Node, PrismaticJoint, RevoluteJoint, RopeJoint, Sound, Sprite, persistent
from physics import Box, Circle, Motion, Shape
from reactor import Pair, Translatable, script, tr

STRAW = (0.9, 0.76, 0.5)


class Sensor(Body):
    """A trigger that notices only the hero."""

    def __init__(self, shape: Shape, position: Pair = (0, 0)) -> None:
        super().__init__(shape, position=position, motion=Motion.STATIC, trigger=True, layer="sensors")

    async def visitor(self) -> Hero:
        """Wait until the hero is inside."""
        hero = next(iter(self.touching), None) or (await self.trigger_entered).other
        assert isinstance(hero, Hero)
        return hero


class Prompt(Sensor):
    """Words that show while the hero is near."""

    def __init__(self, text: Translatable, width: float, position: Pair = (0, 0)) -> None:
        super().__init__(Box(width, 120), position)
        self.words = self.add(tag(text))
        self.words.y, self.words.opacity, self.words.z = -104, 0, 9
        self.trigger_entered.connect(lambda _: self.words.tween("opacity", to=1, seconds=0.2), owner=self)
        self.trigger_exited.connect(lambda _: self.words.tween("opacity", to=0, seconds=0.2), owner=self)

    async def answered(self) -> Hero:
        while True:
            await self.input["talk"].pressed
            if self.touching:
                return await self.visitor()


@persistent
class Threshold(Sensor):
    """Where something happens once."""

    def __init__(self) -> None:
        super().__init__(Box(20, 900))


@persistent
class Pickup(Sensor):
    def __init__(self, source: MapObject) -> None:
        super().__init__(Circle(20))
        self.item = source.name
        self.add(Sprite("moon@2x.png", scale=0.1, opacity=0.35, blend="add", cosmetic=True))
        self.sprite = self.add(Sprite(picture_of(self.item), scale=0.8, cosmetic=True))

    @script
    async def wait(self) -> None:
        (await self.visitor()).take(self.item)
        self.destroy()

    @script
    async def bob(self) -> None:
        while True:
            for y in (-5, 3):
                await self.sprite.tween("y", to=y, seconds=0.8, ease="sine_in_out")


class Cord(LiveSketch):
    """Drawn from a point of its parent to a node."""

    def __init__(self, top: Pair, end: Node, width: float) -> None:
        super().__init__()
        self.top, self.end, self.width = top, end, width

    def draw(self) -> None:
        assert self.parent
        for color, width in ((INK, self.width + 2), (STRAW, self.width)):
            self.line(self.parent.to_world(self.top), self.end.world_position, color, width=width)


class Rope(Node):
    """The hero takes hold of its end by touching it, and lets go by jumping."""

    LENGTH = 350

    def __init__(self) -> None:
        super().__init__()
        self.knot = Body(Circle(24), position=(0, self.LENGTH), mass=0.2, trigger=True, layer="sensors", damping=0.8)
        persistent(self.knot, "position", "velocity")
        self.add(Cord((0, 0), self.knot, 4))
        self.add(self.knot).add(Sprite("tassel@2x.png", pivot=(0.5, 0.25)))
        self.add(RopeJoint(self.knot, None))
        self.add(Prompt(tr("Jump to the rope, swing, and [action=jump] to let go"), 260, (-230, 448)))

    @script
    async def be_held(self) -> None:
        while True:
            hero = (await self.knot.trigger_entered).other
            assert isinstance(hero, Hero)
            self.knot.velocity = hero.velocity
            hero.rope = self.add(RopeJoint(hero, self.knot, anchor_a=(8 * hero.facing, -30), length=2))
            Sound("creak.ogg").play()
            await hero.rope.destroyed
            await trio.sleep(0.5)


class Seesaw(Node):
    """A bale hangs over one end, and the cord that drops it over the other."""

    def __init__(self) -> None:
        super().__init__()
        self.plank = self.add(Body(Box(240, 10), mass=1, angular_damping=2))
        self.plank.add(Sprite("plank@2x.png"))
        self.add(RevoluteJoint(self.plank, None, limits=(-0.05, 0.2), motor_speed=1, motor_strength=20_000))
        self.bale = Body(Circle(20), position=(-90, -270), mass=12)
        self.add(Cord((-90, -320), self.bale, 2))
        self.add(self.bale).add(Sprite("bale@2x.png"))
        self.winch = self.add(
            PrismaticJoint(self.bale, None, position=self.bale.position, axis=(0, 1), limits=(0, 300))
        )
        self.handle = Sprite("tassel@2x.png", position=(100, -50), scale=0.7)
        self.add(Cord((100, -320), self.handle, 1.5))
        self.add(self.handle)
        self.prompt = self.add(Prompt(tr("[action=talk] Pull the cord"), 40, (100, 0)))

    @script
    async def work(self) -> None:
        while True:
            self.winch.motor_speed, self.winch.motor_strength = -220, 100_000
            await trio.sleep(1.4)
            await self.prompt.answered()
            Sound("creak.ogg").play()
            self.handle.y += 14
            self.handle.tween("y", to=-50, seconds=0.6, ease="elastic_out")
            self.winch.motor_strength = 0
            await self.bale.collision_entered
            Sound("thud.ogg").play()
            await trio.sleep(0.8)
