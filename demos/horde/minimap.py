"""A second camera, which sees only the walls and a dot for each creature."""

from demos.horde.diver import Diver
from demos.horde.dowager import Dowager
from demos.horde.foes import COLORS, Foes
from demos.horde.style import DEEP, FOAM, INK, PINK, WIDTH
from nodes import Camera, DrawList, Node

SIDE, ZOOM = 160, 1 / 8
VIEWPORT = (WIDTH - SIDE - 16, 38, SIDE, SIDE)


class Minimap(Node):
    def __init__(self, diver: Diver, foes: Foes, dowager: Dowager) -> None:
        super().__init__(visibility_layers="chart", cosmetic=True)
        self.diver, self.foes, self.dowager = diver, foes, dowager
        self.add(Camera(viewport=VIEWPORT, zoom=ZOOM, cull_mask="chart", background=DEEP, snap=True)).follow(diver)

    def on_paint(self, canvas: DrawList) -> None:
        canvas.sprites("dot.png", self.foes.positions, scale=2 / ZOOM, color=COLORS[self.foes.kind], filter="nearest")
        canvas.circle(self.dowager.positions, 7 / ZOOM, PINK)
        canvas.circle(self.diver.position, 5 / ZOOM, INK)
        canvas.circle(self.diver.position, 3 / ZOOM, FOAM)
        canvas.repaint_at(self.game.time + 0.1)
