"""What a save holds, and the screen that lists the slots."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from nodes import TreeState
from nodes.ui import Button, Column, Dialog, Row, Text, ask
from reactor import Signal, Translatable, script, tr

PLACES = {"teahouse.tmx": tr("The Teahouse"), "grove.tmx": tr("The Bamboo Gorge"), "mere.tmx": tr("Heron's Mere")}
SLOTS = ("slot-1", "slot-2", "slot-3")
SAVE, LOAD, DELETE, KEEP, REPLACE = tr("Save"), tr("Load"), tr("Delete"), tr("Keep"), tr("Replace")


@dataclass
class Progress:
    room: str = "teahouse.tmx"
    hero: TreeState | None = None
    rooms: dict[str, TreeState] = field(default_factory=dict)


class Slots(Dialog):
    """Closes with the progress to load. `present` is what there is to save, which at the title is nothing."""

    chosen = Signal[tuple[Translatable, str]]()

    def __init__(self, present: Progress | None = None) -> None:
        super().__init__()
        self.present, self.rows, back = present, Column(), Button(tr("Back"))
        back.clicked.connect(self.close)
        self.page = self.add(
            Column(Text(tr("Saved games"), text_size=30, color="accent"), self.rows, back, min_size=(600, 0))
        )

    @script
    async def serve(self) -> None:
        saves = self.game.saves
        while True:
            dates = {info.name: f"{info.written:%Y-%m-%d  %H:%M}" for info in saves.list("slot-")}
            rows = [self.rows.add(self.row(slot, dates.get(slot))) for slot in SLOTS]
            self.page.focus()
            verb, slot = await self.chosen
            save = saves.open(slot, Progress)
            if verb == LOAD:
                self.close(deepcopy(save.data))
            elif verb == DELETE:
                if await ask(tr("Delete this saved game?"), KEEP, DELETE) == DELETE:
                    saves.delete(slot)
            elif self.present and (
                slot not in dates or await ask(tr("Replace this saved game?"), KEEP, REPLACE) == REPLACE
            ):
                save.data = deepcopy(self.present)
                save.write()
            for row in rows:
                row.destroy()

    def row(self, slot: str, date: str | None) -> Row:
        save = self.game.saves.open(slot, Progress)
        place = PLACES.get(save.data.room) if date and not save.problem else None
        title = Text(place or (tr("Cannot be read") if date else tr("Empty")), color="text" if place else "muted")
        about = Column(title, Text(date or "-", text_size=15, color="muted"), spacing=0, grow=1)
        row = Row(Text(str(SLOTS.index(slot) + 1), text_size=28, color="accent", size=(28, None)), about)
        for verb, possible in ((SAVE, self.present), (LOAD, place), (DELETE, date)):
            button = row.add(Button(verb, name=f"{verb.text} {slot}", disabled=not possible))
            button.clicked.connect(partial(self.chosen.emit, (verb, slot)), owner=button)
        return row
