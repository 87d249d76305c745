"""Make the pictures of the pages on drawing, cameras and shaders: `python -m tools.pictures.drawing`."""

import math
from pathlib import Path

import numpy as np
import trio
from PIL import Image

import render
from nodes import (
    Camera,
    Game,
    Label,
    Layer,
    Line,
    Material,
    Mesh,
    NineSlice,
    Node,
    Overlay,
    Pattern,
    Scene,
    Sketch,
    Sprite,
)

ROOT = Path(__file__).resolve().parents[2]
ART = ROOT / "demos/flappy"
GOLD, CORAL, TEAL, SLATE = (1, 0.8, 0.3), (0.95, 0.42, 0.38), (0.25, 0.75, 0.7), (0.13, 0.15, 0.21)
BACKDROPS = (("far@2x.png", 0.2, 290), ("near@2x.png", 0.5, 400), ("ground@2x.png", 1, 548))
SHADERS = {
    "ripple": "return image(uv + vec2(sin(uv.y * 30.0) * 0.03, 0.0));",
    "stone": "return vec4(vec3(dot(color.rgb, vec3(0.25, 0.5, 0.1))), color.a);",
    "mosaic": "return image((floor(uv * 18.0) + 0.5) / 18.0);",
}


def bird(x: float, y: float, scale: float = 1) -> Sprite:
    return Sprite("bird@2x.png", frames=7, position=(x, y), scale=scale)


def caption(scene: Scene, texts: list[str], y: float) -> None:
    for index, text in enumerate(texts):
        place = (scene.game.size[0] * (index + 0.5) / len(texts), y)
        scene.add(Overlay()).add(Label(text, size=14, anchor="center", position=place, color=(0.7, 0.75, 0.85)))


class Drawing(Scene):
    def start(self) -> None:
        caption(self, ["y_sort", "blend", "linear, mipmap", "Sketch", "NineSlice", "Mesh"], 150)
        flock = self.add(Node(y_sort=True))
        for step in range(7):
            flock.add(bird(65 + 32 * math.cos(step * 0.9), 72 + 26 * math.sin(step * 0.9), 0.9))
        self.add(Sketch(blend="add")).circle([(195, 52), (176, 86), (214, 86)], 32, np.eye(3) * 0.9)
        rings = (np.sin(np.hypot(*np.mgrid[-256:256, -256:256]) ** 2 / 260) * 127 + 128).astype(np.uint8)
        zones = render.Image(np.dstack([rings, rings, rings, np.full_like(rings, 255)]))
        self.add(Sprite(zones, position=(296, 72), scale=0.105))
        self.add(Sprite(zones, position=(354, 72), scale=0.105, filter="mipmap"))
        sketch = self.add(Sketch(position=(455, 72)))
        sketch.rectangle((-24, -26), (48, 36), TEAL, radius=9, rotation=-0.2)
        sketch.ellipse((30, -26), (24, 14), CORAL, rotation=0.6, outline=5)
        star = np.exp(1j * (np.arange(10) * math.pi / 5 - math.pi / 2)) * np.tile((28, 12), 5)
        sketch.polygon([(point.real - 24, point.imag + 28) for point in star], GOLD)
        sketch.polyline([(12, 44), (24, 14), (38, 40), (50, 12)], width=3)
        for y, size in (40, (170, 120)), (98, (300, 150)):
            self.add(NineSlice("panel@2x.png", size, 56, position=(585, y), scale=0.38))
        grid = np.array([(x, y) for y in range(9) for x in range(9)], float)
        cells = np.array([x + 9 * y for y in range(8) for x in range(8)])[:, None] + (0, 1, 10, 0, 10, 9)
        waved = (grid - 4) * (12, 9) + np.sin(grid[:, :1] * 0.8) * (0, 7)
        self.add(Mesh(waved, cells, colors=np.column_stack([grid / 8, 1 - grid[:, 0] / 9]), position=(715, 72)))


class Lines(Scene):
    def start(self) -> None:
        caption(self, ["width_curve, gradient", "translucent", "trail", "trail, added", "flash"], 150)
        turns = np.linspace(0, math.tau, 60)
        wave = np.column_stack([turns * 19 - 60, np.sin(turns) * 34])
        self.add(Line(wave, width=20, width_curve=(0.1, 1, 0.1), gradient=[TEAL, GOLD, CORAL], position=(78, 72)))
        self.add(bird(234, 72, 1.4))
        zigzag = [(-55, 40), (-25, -40), (45, 25), (-45, 5), (55, -35)]
        self.add(Line(zigzag, width=16, gradient=[(*TEAL, 0.7), (*CORAL, 0.4)], position=(234, 72)))
        fire = [(1, 1, 0.8), (1, 0.6, 0.1, 0.8), (0.9, 0.1, 0.1, 0.4), (0.5, 0, 0.3, 0)]
        trails = Line(trail=0.8, width=14, color=TEAL), Line(trail=0.9, width=22, gradient=fire, blend="add")
        for x, trail in zip((390, 546), trails, strict=True):
            arm = self.add(Node(position=(x, 72)))
            arm.add(Node(position=(46, 0))).add(trail)
            arm.tween("rotation", to=6, seconds=1)
        for index, flash in enumerate((0, 0.5, 1)):
            self.add(bird(665 + 36 * index, 40 + 32 * index)).flash_amount = flash


class Cameras(Scene):
    def start(self) -> None:
        for image, parallax, y in BACKDROPS:
            self.add(Layer(parallax=(parallax, 1))).add(Pattern(image, repeat="x", position=(0, y)))
        self.add(bird(0, 430))
        self.add(bird(700, 470)).flip_x = True
        sky = (0.55, 0.8, 0.93)
        self.add(Camera(viewport=(0, 0, 388, 240), position=(40, 480), zoom=0.8, background=sky))
        self.add(Camera(viewport=(392, 0, 388, 240), position=(680, 490), zoom=1.3, rotation=0.1, background=sky))
        self.add(Camera(viewport=(310, 8, 160, 50), position=(350, 470), zoom=0.18, background=SLATE))


class Shaders(Scene):
    effects = (render.Bloom(threshold=0.97, strength=2.5),)

    def start(self) -> None:
        caption(self, ["as it is", *SHADERS, "Bloom"], 150)
        birds = self.add(Overlay())
        birds.add(bird(78, 72, 2))
        for index, code in enumerate(SHADERS.values(), 1):
            birds.add(bird(78 + 156 * index, 72, 2)).material = Material(f"vec4 shade(vec4 color, vec2 uv) {{{code}}}")
        neon = self.add(Sketch(position=(702, 72)))
        neon.circle((0, 0), 42, (0.3, 1, 0.9), outline=5)
        neon.polyline([(0, -24), (22, 16), (-22, 16)], (1, 0.35, 0.7), width=5, closed=True)


def save(kind: type[Scene], height: int) -> None:
    async def main(game: Game) -> None:
        game.spawn(game.play, kind())
        await trio.sleep(1)
        Image.fromarray(game.screenshot()[..., :3]).save(ROOT / f"docs/pictures/{kind.__name__.lower()}.png")

    Game(main, size=(780, height), background=SLATE, folder=ART).simulate()


if __name__ == "__main__":
    for kind, height in (Drawing, 170), (Lines, 170), (Cameras, 240), (Shaders, 170):
        save(kind, height)
