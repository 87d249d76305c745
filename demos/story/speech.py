"""Lines of dialogue, with a portrait and perhaps a choice of answers."""

from dataclasses import dataclass
from functools import partial

import trio

from demos.story.options import Options
from demos.story.style import THEME
from nodes import Sound
from nodes.ui import Button, Column, Dialog, Image, Row, Text, Widget
from reactor import Translatable, first, script, tr

LETTERS_A_SECOND = {"en": 55, "ja": 26}


@dataclass(frozen=True)
class Speaker:
    name: Translatable
    portrait: str
    pitch: float

    async def say(self, line: Translatable) -> None:
        await Speech(self, line).show(pause=False)

    async def ask(self, line: Translatable, *answers: Translatable) -> Translatable:
        answer: Translatable = await Speech(self, line, *answers).show(pause=False)
        return answer


TOMO = Speaker(tr("Tomo"), "tomo_portrait@2x.png", 1.6)
GAMA = Speaker(tr("Granny Gama"), "gama_portrait@2x.png", 0.6)
SAGI = Speaker(tr("Sagi"), "sagi_portrait@2x.png", 1.05)


class Speech(Dialog):
    def __init__(self, speaker: Speaker, line: Translatable, *answers: Translatable) -> None:
        self.speaker, self.answers = speaker, answers
        self.line = Text(line, markup=True, wrap=True, text_size=22, size=(700, None))
        self.footer = Row(justify="end", min_size=(0, 24), spacing=6)
        words = Column(Text(speaker.name, color="accent"), self.line, Widget(grow=1), self.footer, spacing=2)
        super().__init__(
            Row(Image(speaker.portrait), words, align="fill", spacing=18),
            dismissible=False,
            skippable=not answers,
            anchor="top",
            margin=14,
            theme=THEME.but(backdrop=(0, 0, 0, 0), padding=16),
        )

    @script
    async def be_read(self) -> None:
        onward = self.input["talk"].pressed, self.input["jump"].pressed
        await first(self.line.label.reveal(LETTERS_A_SECOND.get(self.game.language, 55)), self.murmur(), *onward)
        self.line.label.shown = None
        if self.answers:
            for answer in self.answers:
                self.footer.add(Button(answer, text_size=17)).clicked.connect(partial(self.close, answer))
            self.footer.focus()
        else:
            self.footer.add(Text(tr("[action=talk] Next"), markup=True, text_size=16, color="muted"))
            await first(*onward)
            self.close()

    async def murmur(self) -> None:
        while True:
            Sound("voice.ogg", pitch=self.speaker.pitch * self.game.random.uniform(0.9, 1.15)).play()
            await trio.sleep(0.085)

    @script
    async def offer_options(self) -> None:
        while True:
            await self.input["pause"].pressed
            await Options().show()
