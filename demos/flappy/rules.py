"""The rules of Flappy."""

from dataclasses import dataclass

import trio

from demos.flappy.effects import Feather, Sparkle
from demos.flappy.scenery import GROUND, HEIGHT, WIDTH, Scenery
from demos.flappy.screens import GameOver, Hint, Paused, Score, Title
from nodes import Body, Camera, Game, Node, Overlay, Scene, Sound, Sprite
from nodes.ui import TouchButton, TouchControls
from physics import Box, Circle, Motion
from reactor import Save, Signal, first, script

GRAVITY = 1500  # pixels a second squared
FLAP = 430  # the bird's upward speed after a flap
SPEED = 150  # how fast the world goes by
SPACING = 1.55  # seconds from one gate to the next
WIDEST_GAP, NARROWEST_GAP = 175, 130
BIRD_RADIUS = 14
PIPE = Box(72, 480)


@dataclass
class Scores:
    best: int = 0


class Bird(Body):
    """Hovers until the first flap. From then on it falls, and anything that it touches is the end of it."""

    took_off = Signal[None]()
    crashed = Signal[None]()
    landed = Signal[None]()

    def __init__(self) -> None:
        super().__init__(
            Circle(BIRD_RADIUS), position=(120, 290), gravity_scale=0, fixed_rotation=True, layer="bird", z=2
        )
        self.sprite = self.add(Sprite("bird@2x.png", frames=7))
        self.wings = self.add(Wings(self))

    @script
    async def live(self) -> None:
        self.sprite.animate(range(6), fps=10)
        await self.input["flap"].pressed
        self.gravity_scale = 1
        self.took_off.emit()

        hit = await self.collision_entered
        self.wings.destroy()
        self.sprite.frame = 6
        Sound("hit.wav").play()
        for _ in range(9):
            self.scene.add(Feather(self.position))
        self.crashed.emit()

        if hit.other.layer == "pipes":
            self.layer = "dazed"
            self.velocity = (-40, -220)
            self.sprite.tween("rotation", to=1.5, seconds=0.6, ease="quad_in")
            Sound("fall.wav").play()
            await self.collision_entered
        await self.sprite.tween("rotation", to=0.9, seconds=0.3, ease="back_out")
        self.landed.emit()


class Wings(Node):
    """Each flap throws the bird upwards and tips its beak up. Then it noses over."""

    def __init__(self, bird: Bird) -> None:
        super().__init__()
        self.bird = bird

    @script
    async def flap(self) -> None:
        async for _ in self.input["flap"].pressed:
            if self.bird.y > 0:  # there is no flying over the pipes
                self.bird.velocity = (0, -FLAP)
            Sound("flap.wav").play()
            self.bird.sprite.animate([1, 2, 3, 4, 5, 0, 1, 2], fps=24, loop=False)
            self.spawn(self.tilt)

    async def tilt(self) -> None:
        if await self.bird.sprite.tween("rotation", to=-0.4, seconds=0.1, ease="quad_out"):
            self.bird.sprite.tween("rotation", to=1.3, seconds=0.9, ease="cubic_in")


class Gate(Body):
    """Two pipes that drift by, and between them a trigger that the bird passes through."""

    def __init__(self, y: float, gap: float) -> None:
        super().__init__(
            Box(2, gap),
            position=(WIDTH + PIPE.width, y),
            velocity=(-SPEED, 0),
            motion=Motion.KINEMATIC,
            trigger=True,
            layer="pipes",
            groups=["gates"],
        )
        self.gap = gap
        for side in (-1, 1):
            pipe = Body(PIPE, position=(0, side * (gap + PIPE.height) / 2), motion=Motion.STATIC, layer="pipes")
            pipe.add(Sprite("pipe@2x.png", scale=(1, side)))
            self.add(pipe)

    @script
    async def drift_by(self) -> None:
        await trio.sleep((WIDTH + 2 * PIPE.width) / SPEED)
        self.destroy()


class Course(Node):
    """Sends gates, each at a new height and a little narrower than the last."""

    @script
    async def send_gates(self) -> None:
        y, gap = 290.0, float(WIDEST_GAP)
        while True:
            margin = gap / 2 + 50
            y = self.game.random.uniform(max(margin, y - 150), min(GROUND - margin, y + 190))
            self.add(Gate(y, gap))
            gap = max(NARROWEST_GAP, gap - 1.5)
            await trio.sleep(SPACING)


class Round(Scene):
    """One flight. It finishes with whether the player wants another."""

    gravity = (0, GRAVITY)
    layers = ("bird", "dazed", "pipes")

    def __init__(self, scores: Save[Scores]) -> None:
        super().__init__()
        self.scores = scores
        self.best = scores.data.best
        self.points = 0
        self.camera = self.add(Camera(position=(WIDTH / 2, HEIGHT / 2)))
        self.scenery = self.add(Scenery(SPEED))
        self.course = self.add(Course(enabled=False))
        self.add(Body(Box(4 * WIDTH, 80), name="Ground", position=(WIDTH / 2, GROUND + 40), motion=Motion.STATIC))
        self.bird = self.add(Bird())
        self.hud = self.add(Overlay())
        self.score = self.hud.add(Score())
        self.add(TouchControls(TouchButton("pause", anchor="top_right")))

    def start(self) -> None:
        self.world.layers.set_collides("pipes", "dazed", False)
        self.world.layers.set_collides("pipes", "default", False)

    @script
    async def run(self) -> None:
        hint = self.hud.add(Hint())
        await self.bird.took_off
        hint.spawn(hint.fade)
        self.course.enabled = True

        await self.bird.crashed
        self.course.pause()
        self.scenery.pause()
        self.camera.shake(8, seconds=0.4)

        await self.bird.landed
        self.score.destroy()
        self.finish(await self.hud.add(GameOver(self.points, self.best)).ask())

    @script
    async def keep_score(self) -> None:
        async for _ in self.bird.trigger_entered:
            self.points += 1
            self.score.show(self.points)
            self.add(Sparkle(self.bird.position))
            Sound("score.wav").play()

    @script
    async def keep_the_best(self) -> None:
        try:
            await self.bird.crashed
        finally:  # also if the window is closed in mid-flight
            if self.points > self.best:
                self.scores.data.best = self.points
                self.scores.write()

    @script
    async def allow_pauses(self) -> None:
        while True:
            await first(self.input["pause"].pressed, self.input.pad_disconnected)
            await self.game.play(Paused())


async def main(game: Game) -> None:
    Sound("music.ogg", loop=True).play()
    scores = game.saves.open("scores", Scores)
    while await game.play(Title(SPEED)):
        again = True
        while again:
            Sound("click.wav").play()
            again = await game.play(Round(scores))
        Sound("click.wav").play()
