"""Make the pictures of docs/text.md and docs/markup.md: `python -m tools.pictures.text`."""

from functools import partial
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


class Tags(Scene):
    def start(self) -> None:
        medals = ROOT / "demos/flappy/assets/medal@2x.png"
        side = Image.open(medals).height
        lines = [
            "[b]Bold[/b], [i]italic[/i], [color=gold]gold[/color], [font_size=38]large[/font_size], [s]wrong[/s], "
            f"[url=shop]a link[/url], [img={medals} region={3 * side},0,{side},{side} height=28] and "
            "[color=skyblue][wave]a gentle wave[/wave][/color]",
            "اضغط [key=e] لفتح ال[color=gold]ب[/color]اب [b]الكبير[/b]",
            "[key=w][key=a][key=s][key=d] [key=space] [key=left_shift] [key=escape] [key=left][key=right] "
            "[key=mouse.left][key=mouse.right][key=mouse.middle] [key=pad.a][key=pad.b] [key=pad.left_bumper] "
            "[key=pad.right_trigger] [key=pad.left_stick] [key=pad.up] [key=pad.start]",
        ]
        for line, y in zip(lines, (34, 84, 134), strict=True):
            self.add(Label(line, markup=True, anchor="center", position=(400, y), fallbacks=FALLBACKS))


async def main(scene: type[Scene], name: str, game: Game) -> None:
    game.spawn(game.play, scene())
    await game.tick
    Image.fromarray(game.screenshot()).convert("RGB").save(ROOT / "docs/pictures" / name, optimize=True)


if __name__ == "__main__":
    for scene, name, height in (Specimen, "text.png", 340), (Tags, "markup.png", 170):
        Game(partial(main, scene, name), size=(800, height), background=(0.11, 0.13, 0.2)).simulate(seconds=1)
