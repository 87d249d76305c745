"""The list of layers, the help and the status line."""

import functools

from nodes import Label, MapLayer, Node, Overlay, Sketch, Sound, TileMap
from reactor import script

WIDTH, HEIGHT, PANEL, BAR = 1280, 720, 272, 32
LIST_TOP, ROW, ROWS = 84, 26, 15
PAPER, INK, FAINT, ACCENT = (0.11, 0.12, 0.16), (0.92, 0.93, 0.96), (0.58, 0.61, 0.69), (1.0, 0.8, 0.3)
HELP = {
    "Move, or drag": "up,left,down,right",
    "Zoom, or scroll": "further,closer",
    "Fit": "fit",
    "Choose a layer": "previous,next",
    "Show or hide it": "toggle",
    "Colliders": "colliders",
    "Objects": "objects",
    "Load it again": "reload",
}
"""What each group of actions does."""


def shortened(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def depth_of(layer: MapLayer) -> int:
    return 1 + depth_of(layer.parent) if isinstance(layer.parent, MapLayer) else 0


class Panel(Overlay):
    def __init__(self, level: TileMap, title: str, complaint: str) -> None:
        super().__init__()
        self.layers: list[MapLayer] = level.layers
        self.chosen = self.first_row = 0
        paper = self.add(Sketch())
        paper.rectangle((PANEL / 2 - 1, HEIGHT / 2), (PANEL + 2, HEIGHT + 2), PAPER)
        paper.rectangle((WIDTH / 2, HEIGHT - BAR / 2 + 1), (WIDTH + 2, BAR + 2), PAPER)
        self.add(Label(shortened(title, 24), size=19, color=INK, weight=700, position=(18, 16)))
        measures = f"{level.orientation}, {level.columns} by {level.rows}" + ", infinite" * level.infinite
        self.add(Label(measures, size=14, color=FAINT, position=(18, 46)))
        self.add(Label(complaint, size=18, color=(1, 0.6, 0.55), width=WIDTH - PANEL - 80, position=(PANEL + 40, 40)))
        for row, (purpose, actions) in enumerate(HELP.items()):
            self.add(Label(purpose, size=13, color=FAINT, anchor="left", position=(18, 519 + 23 * row)))
            self.add(Label(f"[action={actions}]", markup=True, size=17, anchor="left", position=(130, 519 + 23 * row)))
        self.status = self.add(Label(size=14, color=INK, anchor="left", position=(PANEL + 8, HEIGHT - BAR / 2)))
        self.status.cosmetic = True
        self.rows = self.add(Node())
        self.list_layers()

    def start(self) -> None:
        for action, step in (("next", 1), ("previous", -1)):
            for signal in (self.input[action].pressed, self.input[action].repeated):
                signal.connect(functools.partial(self.choose, step), owner=self)

    def choose(self, step: int, _: object) -> None:
        self.chosen = (self.chosen + step) % max(len(self.layers), 1)
        self.list_layers()

    def list_layers(self) -> None:
        self.rows.destroy()
        self.rows = self.add(Node())
        self.first_row = min(max(self.first_row, self.chosen - ROWS + 1), self.chosen)
        marks = self.rows.add(Sketch())
        for row, layer in enumerate(self.layers[self.first_row : self.first_row + ROWS]):
            depth = min(depth_of(layer), 5)
            x, y = 26 + 16 * depth, LIST_TOP + (row + 0.5) * ROW
            if self.first_row + row == self.chosen:
                marks.rectangle((PANEL / 2, y), (PANEL - 16, ROW - 2), (1, 1, 1, 0.1), radius=5)
            marks.rectangle(
                (x, y), (12, 12), ACCENT if layer.visible else FAINT, radius=3, outline=0 if layer.visible else 1.5
            )
            name, color = shortened(layer.name or "(no name)", 26 - 2 * depth), INK if layer.visible else FAINT
            self.rows.add(Label(name, size=15, color=color, anchor="left", position=(x + 16, y)))

    def toggle(self, index: int) -> None:
        self.chosen = index
        self.layers[index].visible = not self.layers[index].visible
        self.list_layers()
        Sound("click.wav").play()

    @script
    async def toggle_the_chosen(self) -> None:
        async for _ in self.input["toggle"].pressed:
            if self.layers:
                self.toggle(self.chosen)

    @script
    async def toggle_the_clicked(self) -> None:
        async for _ in self.input["grab"].pressed:
            x, y = self.input.pointer.position
            row = int((y - LIST_TOP) // ROW)
            if x < PANEL and 0 <= row < min(ROWS, len(self.layers) - self.first_row):
                self.toggle(self.first_row + row)
