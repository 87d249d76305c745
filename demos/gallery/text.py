"""Text: fonts and fallbacks, shaping, right-to-left runs, wrapping, outlines, and dialogue."""

import itertools
from functools import partial

import trio

from demos.gallery.frame import HEIGHT, WIDTH, Settings, Wand
from nodes import Label, Mesh, Node, Scene, Sketch, Sound, Sprite
from nodes.ui import Button, Column, Grid, Text, TextField
from reactor import Pair, first, script

FALLBACKS = [f"{name}.ttf" for name in ("Arabic", "Hebrew", "Devanagari", "Thai", "Tamil", "Georgian", "Emoji")]
GREETINGS = ["Hello", "مرحبا", "Γειά σου", "नमस्ते", "Привет", "வணக்கம்", "สวัสดี", "გამარჯობა", "שלום", "Cześć"]  # noqa: RUF001
COLORS = [(1, 0.62, 0.62), (1, 0.84, 0.5), (0.55, 0.95, 0.75), (0.55, 0.8, 1), (0.82, 0.7, 1)]
STORY = (
    "The light\xadhouse keeper counted 212 steps, and found that some\xadbody had al\xadready lit the lamp. "
    "The tea was still warm, and a feather lay on the sill."
)
ARABIC = "صعد الحارس 212 درجة فوجد أن المصباح مضاء وأن الشاي ما زال دافئا."
SPEECHES = [
    "Good evening! I speak a letter at a time, and no word jumps to the next line as I go.",
    "Hold the wand over a greeting. However [font_size=28]large[/font_size] it grows, it stays [b]sharp[/b]. 🚀",
    "Words can [color=teal][wave]float away[/wave][/color] or [color=crimson][shake]shiver[/shake][/color]. "
    "[i]Am I too slow?[/i] Press [action=cast] to hurry me.",
    "One line can run both ways: שלום means peace, and so does سلام. 😀",
]
CARD = (0.03, 0.03, 0.1, 0.45)


class Greeting(Label):
    """Swells as the wand comes near."""

    def __init__(self, text: str, position: Pair, color: tuple[float, float, float], wand: Wand) -> None:
        super().__init__(
            text, size=23, anchor="center", position=position, color=color, fallbacks=FALLBACKS, cosmetic=True
        )
        self.wand, self.outline, self.outline_color = wand, 2, (0.11, 0.09, 0.25)

    @script
    async def swell(self) -> None:
        async for _ in self.game.tick:
            nearness = max(0, 1 - self.position.distance_to(self.wand.position) / 56)
            self.scale = self.scale.x + 0.2 * (1 + 1.1 * nearness - self.scale.x)
            self.z = self.wand.z + 1 if nearness else 0


class Owl(Node):
    def __init__(self, position: Pair) -> None:
        super().__init__(position=position)
        bubble = self.add(Sketch())
        bubble.rectangle((366, 0), (564, 92), (0.96, 0.95, 1), radius=18)
        bubble.polygon([(66, 4), (86, -10), (86, 14)], (0.96, 0.95, 1))
        self.add(Sprite("owl@2x.png", scale=0.8))
        self.speech = self.add(Label(size=21, width=520, position=(108, 0), anchor="left", fallbacks=FALLBACKS))
        self.speech.color, self.speech.markup = (0.13, 0.1, 0.3), True

    @script
    async def talk(self) -> None:
        for text in itertools.cycle(SPEECHES):
            self.speech.text = text
            await first(self.speech.reveal(per_second=45), self.chatter(), self.input["cast"].pressed)
            self.speech.shown = None
            await first(trio.sleep(2), self.input["cast"].pressed)

    async def chatter(self) -> None:
        while True:
            Sound("blip.wav", pitch=self.game.random.uniform(0.5, 0.8), volume=1.5).play()
            await trio.sleep(0.08)


class Lettering(Scene):
    def start(self) -> None:
        dusk = [(0.1, 0.09, 0.25), (0.07, 0.1, 0.22), (0.1, 0.22, 0.36), (0.3, 0.14, 0.38)]
        self.add(Mesh([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], [(0, 1, 2), (0, 2, 3)], colors=dusk))
        wand = self.add(Wand((374, 220)))
        headline = self.add(Label("Once upon a time", size=66, font="Display.ttf", fallbacks=FALLBACKS))
        headline.position, headline.anchor, headline.color = (374, 132), "center", (1, 0.84, 0.4)
        headline.outline, headline.outline_color, headline.shadow = 4, (0.5, 0.14, 0.25), (0, 5)
        for index, text in enumerate(GREETINGS):
            row, column = divmod(index, 5)
            self.add(Greeting(text, (100 + 135 * column, 220 + 54 * row), COLORS[(column + 2 * row) % 5], wand))

        self.cards = self.add(Sketch())
        self.story = self.add(Label(STORY, size=20, weight=400))
        self.arabic = self.add(Label(ARABIC, size=21, fallbacks=FALLBACKS, color=COLORS[1]))
        self.story_width = 380
        self.add(Owl((76, 566)))

        settings = self.add(Settings("Text", "The wand magnifies the greetings. Cast to hurry the owl."))
        settings.slider("Headline's outline", headline, "outline", 0, 9)
        settings.slider("Story's weight", self.story, "weight", 400, 900, step=100)
        settings.slider("Story's width", self, "story_width", 330, 460)
        buttons = settings.rows.add(Grid(columns=2, spacing=8))
        for align in "left", "center", "right", "justify":
            button = buttons.add(Button(align.capitalize(), text_size=15, size=(110, None)))
            button.clicked.connect(partial(setattr, self.story, "align", align))
        field = TextField(headline.text, name="Headline field", limit=18)
        settings.rows.add(Column(Text("Headline", text_size=15), field, spacing=6))
        field.changed.connect(partial(setattr, headline, "text"))

    @property
    def story_width(self) -> float:
        """The Arabic story has the rest of the page."""
        return self.story.width or 0

    @story_width.setter
    def story_width(self, width: float) -> None:
        self.cards.clear()
        for label, left, across in (self.story, 32, width), (self.arabic, 84 + width, 632 - width):
            label.anchor, label.position, label.width = "left", (left, 410), across
            self.cards.rectangle((left + across / 2, 410), (across + 40, 186), CARD, radius=14)
