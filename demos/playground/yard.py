"""The scene, and what the player can do to all of it: drag, slow down, rewind."""

from collections import deque

from demos.playground.land import GRAVITY, GROUND, HEIGHT, INK, WIDTH, Backdrop, Land
from demos.playground.toys import Banner, Bridge, Cannon, Car, Cradle, Pyramid
from nodes import Game, Label, LiveSketch, Markup, MouseJoint, Node, PhysicsDebug, Scene, SceneSnapshot, Sketch
from nodes.ui import Column, Row, TouchButton, TouchControls
from physics import Circle, Motion
from reactor import Vector, first, script

HELP = Markup(
    "[action=grab] Drag anything      [action=shoot] Shoot      [action=left,right] Drive      "
    "[action=slow] Hold for slow motion      [action=rewind] Hold to rewind      [action=debug] Show the physics      "
    "[action=reset] Reset"
)
THUMB = (96, 96)
POINTER_SPEED = 900  # pixels a second, at full tilt


class Hand(LiveSketch):
    """Drags whatever is under the pointer, on a spring."""

    grips: tuple[MouseJoint, ...] = ()

    @script
    async def drag(self) -> None:
        pointer, button = self.input.pointer, self.input["grab"]
        async for _ in button.pressed:
            self.grips = tuple(map(self.add, self.take_hold(pointer.world)))
            offsets = [grip.position - pointer.world for grip in self.grips]
            while button.held:
                await first(pointer.moved, button.released)
                for grip, offset in zip(self.grips, offsets, strict=True):
                    grip.target = pointer.world + offset
            for grip in self.grips:
                grip.destroy()

    @script
    async def follow_the_stick(self) -> None:
        pointer, stick = self.input.pointer, self.input.player(0).pad.left_stick
        async for seconds in self.game.tick:
            if tilt := stick.value.length():
                start = pointer.position if pointer.inside else Vector(WIDTH / 2, HEIGHT / 2)
                step = stick.value * tilt * POINTER_SPEED * seconds  # gentle near the middle
                pointer.move((start + step).clamp((0, 0), (WIDTH, HEIGHT)))

    def take_hold(self, point: Vector) -> list[MouseJoint]:
        """One solid thing, or else a fistful of cloth, whose knots need stiffer springs to pull the rest along."""
        for body in self.scene.overlap(Circle(5), point, layers=["default", "bridge"]):
            if body.motion is Motion.DYNAMIC:
                return [MouseJoint(body, position=point, strength=20 * GRAVITY * max(body.mass, 1))]
        fistful = [
            knot for knot in self.scene.overlap(Circle(24), point, layers="cloth") if knot.motion is Motion.DYNAMIC
        ]
        return [MouseJoint(knot, position=knot.world_position, frequency=30, strength=5_000) for knot in fistful]

    def draw(self) -> None:
        for grip in self.grips[:1]:
            if grip.holding:
                self.line(*grip.anchors, INK, width=2)
                self.circle(grip.anchors, 4, INK)
        if self.input.pointer.inside:
            self.circle(self.input.pointer.world, 9, (*INK, 0.6), outline=2)


class Veil(Node):
    """Washes the picture with a colour, and names what is being done to time."""

    def __init__(self, text: str, color: tuple[float, float, float]) -> None:
        super().__init__(visible=False, z=9)
        self.add(Sketch()).rectangle((WIDTH / 2, HEIGHT / 2), (WIDTH + 4, HEIGHT + 4), (*color, 0.22))
        self.add(Label(text, size=34, anchor="center", position=(WIDTH / 2, 60), outline=3, outline_color=INK))


class Yard(Scene):
    gravity = (0, GRAVITY)
    unit = 60
    layers = ("land", "bridge", "air")

    def __init__(self) -> None:
        super().__init__()
        self.add(Backdrop())
        self.add(Land())
        self.cannon = self.add(Cannon((60, GROUND - 122)))
        self.pyramid = self.add(Pyramid(position=(1080, GROUND)))
        self.car = self.add(Car((260, GROUND - 24)))
        self.add(Bridge())
        self.cradle = self.add(Cradle((1020, 60)))
        self.banner = self.add(Banner((170, 60)))
        self.add(Hand(ignore_time_scale=True, z=8))
        self.add(Label(HELP, size=16, color=(0.93, 0.9, 0.85), anchor="center", position=(WIDTH / 2, 699), z=3))
        drive = Row(*(TouchButton(action, size=THUMB) for action in ("left", "right", "shoot")), anchor="top")
        tools = Column(*(TouchButton(action, size=THUMB) for action in ("reset", "debug", "rewind", "slow")))
        tools.anchor = "top_right"
        self.add(TouchControls(drive, tools, padding=12))

    def start(self) -> None:
        for strangers in [("bridge", "bridge"), ("bridge", "land"), ("air", "default")]:
            self.world.layers.set_collides(*strangers, False)
        self.input["reset"].pressed.connect(self.finish)

    @script
    async def slow_motion(self) -> None:
        veil = self.add(Veil("Slow motion", (0.2, 0.4, 0.9)))
        while True:
            await self.input["slow"].pressed
            self.time_scale, veil.visible = 0.2, True
            await self.input["slow"].released
            self.time_scale, veil.visible = 1, False

    @script
    async def remember_and_rewind(self) -> None:
        """Keeps every third tick of the last ten seconds, so rewinding goes at three times the speed."""
        veil = self.add(Veil("Rewind", (0.6, 0.35, 0.1)))
        past: deque[SceneSnapshot] = deque(maxlen=200)
        async for _ in self.game.tick:
            veil.visible = self.input["rewind"].held
            if veil.visible and past:
                self.rewind(past.pop() if len(past) > 1 else past[0])
            elif self.game.ticks % 3 == 0:
                past.append(self.snapshot())

    @script
    async def show_the_physics(self) -> None:
        overlay = self.add(Sketch(visible=False, z=7))
        overlay.rectangle((WIDTH / 2, HEIGHT / 2), (WIDTH + 4, HEIGHT + 4), (*INK, 0.8))
        overlay.add(PhysicsDebug(z=0))
        async for _ in self.input["debug"].pressed:
            overlay.visible = not overlay.visible


async def main(game: Game) -> None:
    while True:
        await game.play(Yard())
