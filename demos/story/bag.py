"""The inventory."""

from functools import partial

from demos.story.hero import HEARTS, PAW, POCKETS, Hero
from demos.story.items import ITEMS, picture_of
from nodes.ui import Button, Column, Dialog, Drop, Grid, Image, Row, Text, Widget
from reactor import Translatable, tr

HOW = tr("Drag a thing, or press [key=enter] or [key=pad.a] to lift it and to put it down.")


class Hearts(Row):
    def __init__(self, hero: Hero, size: float) -> None:
        self.hero, self.hearts = hero, [Image("heart@2x.png", size=(size, size)) for _ in range(HEARTS)]
        super().__init__(*self.hearts, spacing=0)
        hero.changed.connect(self.refresh)

    def start(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        for number, heart in enumerate(self.hearts):
            heart.flash_amount, heart.flash_color = float(number >= self.hero.hearts), (0.5, 0.5, 0.58)


class Pocket(Button):
    """Its payload is its number, and a drop swaps two pockets."""

    def __init__(self, hero: Hero, number: int, size: float) -> None:
        super().__init__(size=(size, size), name=f"Pocket {number}", accepts_drop=True)
        self.hero, self.number = hero, number
        self.picture = self.add(Image(picture_of("mallet"), size=(0.75 * size, 0.75 * size), anchor="center"))
        self.dropped.connect(self.receive)
        hero.changed.connect(self.refresh)
        self.refresh()

    def receive(self, drop: Drop) -> None:
        self.hero.swap(drop.payload, self.number)

    def refresh(self) -> None:
        item = self.hero.pockets[self.number]
        self.picture.visible = item is not None
        self.drag_payload = self.number if item else None
        self.tooltip = partial(describe, item) if item else None
        if item:
            self.picture.image = picture_of(item)


def describe(item: str) -> Widget:
    about = Text(ITEMS[item].about, markup=True, text_size=16, wrap=True, size=(270, None))
    return Column(Text(ITEMS[item].name, color="accent"), about, spacing=2)


def titled(title: Translatable, *widgets: Widget) -> Column:
    return Column(Text(title, color="muted", text_size=17), *widgets, align="center", spacing=4)


class Bag(Dialog):
    def __init__(self, hero: Hero) -> None:
        mouth = Button(
            size=(108, 108), name="Mouth", accepts_drop=hero.can_eat, tooltip=tr("Drop food here to eat it.")
        )
        mouth.add(Image("tomo_portrait@2x.png", size=(92, 92), anchor="center"))
        mouth.dropped.connect(lambda drop: hero.eat(drop.payload), owner=mouth)
        pockets = Grid(*(Pocket(hero, number, 68) for number in range(PAW + 1, POCKETS)), columns=3, spacing=4)
        parts = Row(
            titled(tr("In the bag"), pockets),
            titled(tr("In the paw"), Pocket(hero, PAW, 108)),
            titled(tr("Tomo"), mouth, Hearts(hero, 24)),
            align="start",
            justify="center",
            spacing=30,
        )
        title = Text(tr("Post bag"), text_size=30, color="accent")
        super().__init__(Column(title, Text(HOW, markup=True, text_size=15), parts, align="center"), closed_by="bag")
