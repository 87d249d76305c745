"""Draw the picture of docs/node-types.md, with the `Trail` of that page."""

import math
from pathlib import Path
from typing import Any

import PIL.Image

from nodes import Game, Label, Scene, Sketch
from reactor import script

DOCS = Path(__file__).resolve().parents[2] / "docs"
TRAILS = (
    {"width": 6, "color": (0.4, 0.85, 1), "seconds": 1.7},
    {"width": 22, "color": (1, 0.6, 0.2), "seconds": 1.0},
    {"width": 12, "color": (0.75, 1, 0.5), "seconds": 0.5},
)


class Comets(Scene):
    @script
    async def fly(self) -> None:
        page: dict[str, Any] = {"__name__": __name__}
        exec((DOCS / "node-types.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0], page)
        comets = [Sketch(z=1) for _ in TRAILS]
        for column, (comet, options) in enumerate(zip(comets, TRAILS, strict=True)):
            trail = self.add(page["Trail"](target=self.add(comet), **options))
            comet.circle((0, 0), trail.width / 2 + 1)
            caption = f"width={trail.width:g}, seconds={trail.seconds:g}"
            self.add(Label(caption, size=15, anchor="bottom", position=(130 + 260 * column, 210)))
        while self.time < 2.3:
            for column, comet in enumerate(comets):
                comet.position = 130 + 260 * column + 100 * math.sin(3 * self.time), 95 + 62 * math.sin(6 * self.time)
            await self.game.tick
        PIL.Image.fromarray(self.game.screenshot()[..., :3]).save(DOCS / "pictures/node-types.png", optimize=True)
        self.finish()


if __name__ == "__main__":
    Game(Comets, size=(780, 220), background=(0.07, 0.08, 0.14)).simulate()
