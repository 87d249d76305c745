"""Connect Four's title screen, score cards and captions."""

import math
from dataclasses import dataclass

import trio

from demos.connect_four.rack import COLORS, HEIGHT, WIDTH, coin_face
from demos.connect_four.search import STRENGTHS
from nodes import Clip, Label, Node, Particles, Scene, Sketch, Sprite
from nodes.ui import DARK, Button, Column, Dialog, Grid, Panel, Row, Text
from reactor import Pair, first, script

FONT = "Quicksand-Bold.ttf"
INK, MUTED = (0.06, 0.07, 0.2), (0.68, 0.73, 0.9)
THEME = DARK.but(
    font=FONT,
    radius=14,
    muted=MUTED,
    panel=(0.09, 0.1, 0.24),
    control=(0.2, 0.24, 0.48),
    accent=(0.17, 0.42, 0.92),
    sounds={"hover": "tick.wav", "focus": "tick.wav", "click": "clack.wav"},
)
FRIEND = "Friend"
HOW_TO_PLAY = (
    "Aim with the mouse or [action=left,right].\nDrop with [action=click], [action=drop], or [key=1] to [key=7]."
)
HOW_TO_TAP = "Tap a column to drop a coin in it."


@dataclass
class Record:
    """How all games against one strength of the computer have ended."""

    won: int = 0
    lost: int = 0


def room() -> Sprite:
    return Sprite("room.jpg", position=(WIDTH / 2, HEIGHT / 2), scale=2 / 3)


def caption(text: object, size: float, position: Pair, color: tuple[float, float, float] = (1, 1, 1)) -> Label:
    return Label(text, size=size, position=position, color=color, font=FONT, anchor="center")


class Title(Scene):
    """Finishes with the opponent's name, or None to quit."""

    theme = THEME

    def __init__(self, records: dict[str, Record]) -> None:
        super().__init__()
        self.records = records
        self.add(room())
        rain = Particles("coins@2x.png", frames=2, prewarm=12, rate=3, life=12, position=(WIDTH / 2, -40), opacity=0.4)
        rain.shape, rain.extent, rain.angle, rain.speed = "line", (WIDTH, 0), math.pi / 2, (60, 110)
        rain.size, rain.spin, rain.opacities = (22, 54), (-1.5, 1.5), 1
        self.add(rain)
        self.add(Label("Connect", size=68, font=FONT, anchor="center", position=(WIDTH / 2, 72), shadow=(0, 4)))

    @script
    async def drop_the_letters(self) -> None:
        for index, letter in enumerate("FOUR"):
            coin = self.add(Sketch(position=(WIDTH / 2 + 92 * (index - 1.5), -50)))
            coin.circle((0, 5), 43, (*INK, 0.5))
            coin.circle((0, 0), 43, COLORS[index % 2])
            coin.circle((0, 0), 36, (*INK, 0.18), outline=3)
            coin.add(caption(letter, 52, (0, -1), INK))
            coin.tween("y", to=166, seconds=0.7, ease="bounce_out")
            await trio.sleep(0.08)

    @script
    async def choose(self) -> None:
        buttons = {name: Button(name, primary=True, size=(136, None)) for name in STRENGTHS}
        tallies = [self.records.get(name, Record()) for name in STRENGTHS]
        notes = [Text(f"{t.won} won, {t.lost} lost", text_size=14, color="muted", align="center") for t in tallies]
        computer = Grid(*buttons.values(), *notes, columns=len(buttons))
        buttons |= {FRIEND: Button("Two players", grow=1), "": Button("Quit", size=(136, None))}
        choices = Column(Text("Play the computer", align="center"), computer, Row(buttons[FRIEND], buttons[""]))
        how = HOW_TO_TAP if self.input.touch.active else HOW_TO_PLAY
        choices.add(Text(how, markup=True, text_size=15, color="muted", align="center"))
        choices.spacing = 18
        self.add(Panel(choices, position=(WIDTH / 2, 394), size=(480, None), autofocus=True))
        buttons["Medium"].focus()
        choice = await first(*(button.clicked for button in buttons.values()))
        self.finish([*buttons][choice.index] or None)


class PauseMenu(Dialog):
    """It closes with True if the player leaves the match."""

    def __init__(self) -> None:
        go_on, leave = Button("Resume"), Button("Leave the match")
        super().__init__(Column(Text("Paused", align="center"), go_on, leave), closed_by="pause")
        go_on.clicked.connect(self.close)
        leave.clicked.connect(lambda: self.close(True))


class Card(Node):
    """A player's name and score. It lights up on that player's turn."""

    def __init__(self, side: int, name: str) -> None:
        super().__init__(position=(WIDTH / 2 + (384 if side else -384), 290))
        self.wins = 0
        self.add(Sketch()).rectangle((0, 0), (150, 250), (*INK, 0.72), radius=22)
        self.glow = self.add(Sketch(opacity=0))
        self.glow.rectangle((0, 0), (150, 250), (*COLORS[side], 0.1), radius=22)
        self.glow.rectangle((0, 0), (150, 250), COLORS[side], radius=22, outline=3)
        coin = self.add(coin_face(side))
        coin.y = -70
        self.spin = Clip(coin, {"scale.x": {0: 1, 0.5: -1}}, ease="sine_in_out", at_end="ping_pong")
        self.add(caption(name, 24, (0, -12), COLORS[side]))
        self.score = self.add(caption(0, 64, (0, 42)))
        self.note = self.add(caption("", 16, (0, 98), MUTED))

    def light_up(self, note: str) -> None:
        self.note.text = note
        self.glow.tween("opacity", to=1, seconds=0.2)
        self.spin.play()

    def dim(self) -> None:
        self.note.text = ""
        self.glow.tween("opacity", to=0, seconds=0.2)
        self.spin.reset()

    def count_a_win(self) -> None:
        self.wins += 1
        self.score.text, self.score.scale = self.wins, 2
        self.score.tween("scale", to=1, seconds=0.6, ease="elastic_out")
        confetti = Particles("confetti@2x.png", z=4, life=(1.6, 2.8), speed=(150, 800), spin=(-9, 9))
        confetti.angle, confetti.drag, confetti.gravity = (-2.6, -0.5), 2.2, (0, 330)
        confetti.palette = [*COLORS, (1, 1, 1), (0.35, 0.65, 1)]
        confetti.explode(self, 130)


class Verdict(Node):
    def __init__(self, text: str, color: tuple[float, float, float]) -> None:
        super().__init__(z=5)
        self.heading = self.add(caption(text, 58, (WIDTH / 2, 56), color))
        self.heading.outline, self.heading.outline_color, self.heading.scale = 4, INK, 0
        self.heading.tween("scale", to=1, seconds=0.4, ease="back_out")

    async def accepted(self) -> None:
        await trio.sleep(0.5)  # so that a hasty press does not sweep the result away
        button = self.add(Button("Empty the rack", primary=True, position=(WIDTH / 2, 584), autofocus=True))
        await button.clicked
        self.destroy()
