"""Make the picture of docs/text.md: `python -m tools.pictures.text`."""

from pathlib import Path

from PIL import Image

from nodes import Game, Label, Scene, Sketch

ROOT = Path(__file__).resolve().parents[2]
FALLBACKS = [ROOT / "tests/fonts" / f"{name}.ttf" for name in ("Arabic", "Hebrew", "Devanagari", "Emoji")]
STORY = (
    "The light\xadhouse keeper counted 212\xa0steps, and found that some\xadbody had al\xadready lit the lamp. "
    "The tea was still warm."
)
GOLD, INK, PANEL = (1, 0.82, 0.3), (0.6, 0.16, 0.14), (0.17, 0.2, 0.29)


class Specimen(Scene):
    def start(self) -> None:
        sketch = self.add(Sketch())
        title = Label("Level up!", size=64, weight=700, color=GOLD, outline=4, outline_color=INK, shadow=(0, 6))
        self.add(title).position = (24, 8)
        self.add(Label("Zażółć · Ξεσκεπάζω · Съешь", position=(400, 22)))
        self.add(Label("Hello नमस्ते שלום مرحبا 😀", position=(400, 58), fallbacks=FALLBACKS))
        for column in range(4):
            sketch.rectangle((114 + 190 * column, 188), (180, 140), PANEL, radius=8)
        self.add(Label(STORY, size=15, width=160, position=(34, 124)))
        self.add(Label(STORY, size=15, width=160, position=(224, 124), align="center"))
        self.add(Label(STORY, size=15, width=160, position=(414, 124), align="justify"))
        arabic = "صعد الحارس 212 درجة (ببطء) فوجد أن المصباح مضاء وأن الشاي ما زال دافئا."
        self.add(Label(arabic, size=16, width=160, position=(604, 124), fallbacks=FALLBACKS))
        field = self.add(Label("Select אבגדה here", size=28, position=(24, 276), fallbacks=FALLBACKS))
        for left, top, width, height in field.layout.carets.selection(3, 9):
            sketch.rectangle((24 + left + width / 2, 276 + top + height / 2), (width, height), (0.2, 0.4, 0.8))
        self.add(Label("8 px × 6", size=8, scale=6, rotation=-0.08, position=(310, 270)))  # noqa: RUF001
        self.add(Label("NEAREST", size=14, scale=3, filter="nearest", shadow=(1, 1), position=(570, 267)))


async def main(game: Game) -> None:
    game.spawn(game.play, Specimen())
    await game.tick
    Image.fromarray(game.screenshot()).convert("RGB").save(ROOT / "docs/pictures/text.png", optimize=True)


if __name__ == "__main__":
    Game(main, size=(800, 340), background=(0.11, 0.13, 0.2)).simulate(seconds=1)
