"""The title, the choice of an upgrade, the pause menu and the last word."""

import math
from collections.abc import Sequence

import numpy as np

from demos.horde.diver import diver_sprite
from demos.horde.effects import glow
from demos.horde.foes import KINDS, STEPS
from demos.horde.lagoon import Lagoon, distances
from demos.horde.progress import START, Progress
from demos.horde.settings import Settings
from demos.horde.style import AQUA, CORAL, GOLD, HEIGHT, INK, MIST, WIDTH, clock, lettering
from demos.horde.upgrades import TOP_RANK, Upgrade
from nodes import Clip, Crowd, Markup, NavGrid, Node, Sound, Sprite, unit_vectors
from nodes.ui import Button, Canvas, Column, Dialog, Grid, Image, Row, Text
from reactor import first, script

HINT = Markup("[action=up,left,down,right] to walk. Your weapons do the rest.")


class Whirl(Crowd):
    """Foes that circle the compass rose."""

    def __init__(self, grid: NavGrid) -> None:
        super().__init__(
            "foes.png",
            frames=(STEPS, len(KINDS)),
            cycle=STEPS,
            fps=7,
            facing="flip",
            filter="nearest",
            radius=6,
            walls="walls",
            keep_apart=True,
        )
        order = np.arange(620)
        places = unit_vectors(order * math.pi * (3 - math.sqrt(5))) * np.sqrt(30_000 + 170 * order)[:, None]
        self.insert(places + START, frame_numbers=STEPS * np.where(order % 47, order % 13 % 4, 4))
        self.remove(np.array([grid.is_wall(grid.cell_at(place)) for place in self.positions]))

    @script
    async def circle(self) -> None:
        async for _ in self.game.tick:
            offsets = self.positions - START
            self.velocities = offsets[:, ::-1] * (-22, 22) / distances(self.positions, START)[:, None]


class Title(Lagoon):
    """Finishes with the dive to play, or with None to quit."""

    def __init__(self, unfinished: Progress | None) -> None:
        super().__init__()
        self.unfinished = unfinished
        self.camera.y += 4
        self.standing.add(Whirl(self.grid))
        diver = self.standing.add(Node(position=START))
        diver.add(glow(GOLD, 150, opacity=0.5))
        diver.add(diver_sprite()).animate("idle")
        self.overlay.add(Sprite("glow.png", position=(WIDTH / 2, 150), scale=(26, 8), tint=INK))
        logo = self.overlay.add(Sprite("logo.png", position=(WIDTH / 2, 0), scale=3, filter="nearest"))
        Clip(logo, {"y": {0: 108, 2: 117}}, ease="sine_in_out", at_end="ping_pong").play()
        self.overlay.add(lettering("One diver against the whole sea", (WIDTH / 2, 224)))
        self.overlay.add(Sprite("glow.png", position=(WIDTH / 2, HEIGHT - 30), scale=(24, 2), tint=INK))
        self.overlay.add(lettering(HINT, (WIDTH / 2, HEIGHT - 30), color=MIST))

    @script
    async def choose(self) -> None:
        self.game.audio.play_music("shanty.ogg", fade=1)
        texts = ["Continue"] * bool(self.unfinished) + ["New dive", "Settings", "Quit"]
        buttons = [Button(text, size=(240, 44)) for text in texts]
        self.add(Canvas(Column(*buttons, anchor="bottom", margin=(0, 64), spacing=8), autofocus=True))
        while (choice := texts[(await first(*(button.clicked for button in buttons))).index]) == "Settings":
            await Settings().show(pause=False)
        self.finish({"Continue": self.unfinished, "New dive": Progress(), "Quit": None}[choice])


class Card(Dialog):
    def button(self, text: str, answer: object) -> Button:
        """It closes the card with the answer."""
        button = Button(text, grow=1, min_size=(240, 44))
        button.clicked.connect(lambda: self.close(answer))
        return button


class Choice(Card):
    """Closes with one of the offers."""

    def __init__(self, offers: Sequence[Upgrade], progress: Progress) -> None:
        super().__init__(dismissible=False)
        self.offers = offers
        cards = Row(*(self.card(upgrade, progress.rank(upgrade.name)) for upgrade in offers), align="fill")
        self.add(Column(Text(f"Level {progress.level + 1}", text_size=48, color=GOLD, align="center"), cards))

    def start(self) -> None:
        Sound("level.wav").play()

    def card(self, upgrade: Upgrade, rank: int) -> Button:
        button = self.button("", upgrade)
        button.name, button.size = upgrade.name, (280, 288)
        face = Column(
            Image("icons.png", frames=10, frame=upgrade.icon, filter="nearest", size=(96, 96)),
            Text(upgrade.name, text_size=24, align="center"),
            Text(f"Rank {rank + 1} of {TOP_RANK}" if rank else "New!", color=AQUA if rank else GOLD, align="center"),
            Text(upgrade.later if rank else upgrade.first, color="muted", align="center", wrap=True, size=(248, 68)),
            align="center",
            justify="center",
            spacing=8,
        )
        button.add(face)
        return button


class PauseMenu(Card):
    """Closes with true if the player wants to leave."""

    def __init__(self, leave: str) -> None:
        super().__init__(closed_by="pause")
        self.settings = Button("Settings", min_size=(240, 44))
        heading = Text("Paused", text_size=48, color=GOLD, align="center")
        self.add(Column(heading, self.button("Resume", False), self.settings, self.button(leave, True)))

    @script
    async def open_the_settings(self) -> None:
        async for _ in self.settings.clicked:
            await Settings().show()


class Ending(Card):
    def __init__(self, won: bool, progress: Progress) -> None:
        super().__init__(dismissible=False)
        words, color = ("Calm waters", GOLD) if won else ("Out of air", CORAL)
        self.jingle = "won.wav" if won else "lost.wav"
        table = Grid(columns=2)
        for name, figure in (
            ("Time", clock(progress.seconds)),
            ("Level", progress.level),
            ("Slain", f"{progress.felled:,}"),
        ):
            table.add(Text(name, text_size=24, color="muted", grow=1))
            table.add(Text(figure, text_size=24, align="right"))
        buttons = Row(*(self.button(text, text) for text in ("Dive again", "Title")))
        self.add(Column(Text(words, text_size=48, color=color, align="center"), table, buttons, spacing=24))

    def start(self) -> None:
        Sound(self.jingle).play()
