"""A tiny game that notes all of its input, for tests to ask between two frames."""

from dataclasses import dataclass

import msgspec

from nodes import Game, Scene, Sketch
from nodes.ui import Canvas, TextField
from reactor import Option, script
from reactor.net import Port


@dataclass
class Notes:
    text: str = ""


class Probe(Scene):
    def start(self):
        self.events, self.failures, self.results, self.field = [], [], [], None
        self.input.queue.due.connect(lambda event: self.events.append(msgspec.to_builtins(event)))
        self.game.saves.failed.connect(self.failures.append)
        self.save = self.game.saves.open("notes", Notes)
        stripes = self.add(Sketch())
        for x in range(0, 100, 2):
            stripes.rectangle((x + 0.25, 25), (0.5, 50), (1, 1, 1))
        print("started with", self.game.options["word"], self.game.options["hard"], self.game.seed)

    def take(self, *kinds):
        """The events of these kinds since the last call, each as a list of its kind and its first value."""
        events, self.events = self.events, []
        return [[event["type"], [*event.values()][2]] for event in events if event["type"] in kinds]

    def write(self, text):
        self.save.data.text = text
        self.save.write()

    def ask(self):
        self.field = TextField("")
        self.canvas = self.add(Canvas(self.field, autofocus=True))

    def add_up(self, count):
        async def work():
            began = self.game.time
            total = await self.game.compute(sum, range(count), seconds=0.25)
            self.results.append([total, round(self.game.time - began, 9)])

        self.spawn(work)

    def serve(self):
        self.game.tick.connect(lambda _: Port().open())

    @script
    async def save_on_the_way_out(self):
        await self.input["leave"].pressed
        try:
            await self.game.close_requested
            self.write("asked")
            await self.game.close_requested
        finally:
            self.write(f"{self.save.data.text}, and cleaned up")


game = Game(
    Probe,
    title='Probe <b>&amp; "co"</b>',
    size=(100, 50),
    background=(0, 0, 1),
    actions={"leave": "l"},
    options=[Option("word", "none"), Option("hard", False)],
)
