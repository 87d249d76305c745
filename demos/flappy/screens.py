"""Flappy's menus and captions."""

import trio

from demos.flappy.scenery import HEIGHT, WIDTH, Scenery
from nodes import Button, Label, Markup, Node, Scene, Sketch, Sound, Sprite
from reactor import Pair, first, script

FONT = "Quicksand-Bold.ttf"
INK = (0.07, 0.19, 0.29)
BROWN = (0.61, 0.37, 0.22)
PAD_COLORS = {"A": (0.2, 0.62, 0.3), "B": (0.85, 0.28, 0.22)}
MEDALS = (5, 15, 30)  # the scores for bronze, silver and gold


def caption(text: object, size: float, position: Pair) -> Label:
    """White, with an outline that keeps it clear of any scenery."""
    outline = 1 + size / 20
    return Label(text, size=size, position=position, font=FONT, anchor="center", outline=outline, outline_color=INK)


def printed(text: object, size: float, position: Pair, color: tuple[float, float, float] = INK) -> Label:
    return Label(text, size=size, position=position, font=FONT, anchor="center", color=color)


class MenuButton(Button):
    """While a gamepad is plugged in, it shows the button that chooses it."""

    def __init__(self, text: str, position: Pair, pad_button: str) -> None:
        super().__init__(text, image="button@2x.png", font=FONT, position=position, name=text, cosmetic=True)
        self.label.y = -3
        self.badge = self.add(Sketch(position=(-54, -22), visible=False))
        self.badge.circle((0, 0), 13, INK)
        self.badge.circle((0, 0), 11, PAD_COLORS[pad_button])
        self.badge.add(printed(pad_button, 15, (0, 0), (1, 1, 1)))

    @script
    async def show_the_badge(self) -> None:
        while True:
            self.badge.visible = bool(self.input.players)
            await first(self.input.pad_connected, self.input.pad_disconnected)

    @script
    async def swell_under_the_pointer(self) -> None:
        async for hovered in self.hover_changed:
            self.tween("scale", to=1.07 if hovered else 1, seconds=0.15, ease="back_out")
            if hovered:
                Sound("hover.wav").play()


class Bob(Node):
    """Makes whatever it is added to float up and down."""

    def __init__(self, height: float, seconds: float) -> None:
        super().__init__()
        self.height, self.seconds = height, seconds

    @script
    async def bob(self) -> None:
        assert self.parent is not None
        middle = self.parent.y
        while True:
            for side in (-1, 1):
                await self.tween("parent.y", to=middle + side * self.height, seconds=self.seconds, ease="sine_in_out")


class Title(Scene):
    """Finishes with whether the player wants to play."""

    def __init__(self, speed: float) -> None:
        super().__init__()
        self.add(Scenery(speed))
        self.add(Sprite("logo@2x.png", position=(WIDTH / 2, 150))).add(Bob(4, 1.3))
        bird = self.add(Sprite("bird@2x.png", frames=7, position=(WIDTH / 2, 295), scale=1.3))
        bird.animate(range(6))
        bird.add(Bob(9, 0.6))
        self.add(caption(Markup("[action=flap] to flap, [action=pause] to pause"), 16, (WIDTH / 2, 612))).z = 2

    @script
    async def choose(self) -> None:
        play = self.add(MenuButton("Play", (WIDTH / 2 - 74, 430), "A"))
        leave = self.add(MenuButton("Quit", (WIDTH / 2 + 74, 430), "B"))
        choice = await first(play.clicked, self.input["confirm"].pressed, leave.clicked, self.input["back"].pressed)
        self.finish(choice.source in (play.clicked, self.input["confirm"].pressed))


class Hint(Node):
    def __init__(self) -> None:
        super().__init__(position=(WIDTH / 2, 190))
        self.add(caption("Get ready", 40, (0, 0)))
        self.add(caption(Markup("[action=flap] to flap"), 20, (0, 44)))
        self.add(Bob(4, 0.7))

    async def fade(self) -> None:
        await self.tween("scale", to=0, seconds=0.25, ease="back_in")
        self.destroy()


class Score(Node):
    def __init__(self) -> None:
        super().__init__(position=(WIDTH / 2, 72))
        self.label = self.add(caption(0, 56, (0, 0)))

    def show(self, points: int) -> None:
        self.label.text = points
        self.scale = 1.3
        self.tween("scale", to=1, seconds=0.25, ease="quad_out")


class Paused(Scene):
    """Played from within a round, which stands still meanwhile."""

    @script
    async def wait(self) -> None:
        self.add(Sprite("sky@2x.png", position=(WIDTH / 2, HEIGHT / 2), tint=(0.1, 0.1, 0.25), opacity=0.55))
        self.add(caption("Paused", 48, (WIDTH / 2, 250)))
        resume = self.add(MenuButton("Resume", (WIDTH / 2, 335), "A"))
        await first(resume.clicked, self.input["pause"].pressed, self.input["confirm"].pressed)
        self.finish()


class GameOver(Node):
    def __init__(self, points: int, best: int) -> None:
        super().__init__(position=(WIDTH / 2, HEIGHT + 130))
        self.points, self.best = points, best
        self.add(Sprite("panel@2x.png"))
        self.add(printed("Game over", 32, (0, -79)))
        self.medal = self.add(Sprite("medal@2x.png", frames=4, position=(-70, 15)))
        self.add(printed("SCORE", 14, (60, -33), BROWN))
        self.count = self.add(printed(0, 34, (60, -5)))
        self.heading = self.add(printed("BEST", 14, (60, 33), BROWN))
        self.record = self.add(printed(best, 34, (60, 61)))

    async def ask(self) -> bool:
        """Slide in, and return whether the player wants to fly again."""
        again, menu = self.add(MenuButton("Again", (-74, 155), "A")), self.add(MenuButton("Menu", (74, 155), "B"))
        Sound("swoosh.wav").play()
        await self.tween("y", to=275, seconds=0.5, ease="back_out")
        self.spawn(self.count_up)
        choice = await first(again.clicked, self.input["confirm"].pressed, menu.clicked, self.input["back"].pressed)
        return choice.source in (again.clicked, self.input["confirm"].pressed)

    async def count_up(self) -> None:
        for shown in range(1, self.points + 1):
            await trio.sleep(min(0.06, 0.8 / self.points))
            self.count.text = shown
        if medal := sum(self.points >= needed for needed in MEDALS):
            self.medal.frame, self.medal.scale = medal, 0
            self.medal.tween("scale", to=1, seconds=0.4, ease="back_out")
        if self.points > self.best:
            self.heading.text, self.heading.color, self.record.text = "NEW BEST", (0.85, 0.3, 0.15), self.points
            Sound("best.wav").play()
