"""The place: a Tiled map, its lights, and the grid on which its guards find their way."""

from collections.abc import Iterable

from demos.archer.archer import Archer
from demos.archer.furniture import Beacon, Gate, Pillar, Stairs, Tomb, Torch, Urn
from demos.archer.pickups import Coin, Heart, Quiver
from demos.archer.style import HEIGHT, INK, THEME, WIDTH, ZOOM
from nodes import AmbientLight, Camera, Node, Occluder, Overlay, Scene, Sprite, TileLayer, TileMap

SCENERY = (Pillar, Tomb, Urn, Torch, Beacon, Gate, Stairs, Coin, Heart, Quiver)
MEETINGS = {
    "walls": ("walls", "furniture"),
    "furniture": ("furniture",),
    "archer": ("walls", "furniture", "archer"),
    "foes": ("walls", "furniture", "archer", "foes"),
    "arrows": ("walls", "furniture", "foes"),
    "wisps": ("walls", "archer"),
    "pickups": ("archer",),
}


class Dungeon(Scene):
    layers = MEETINGS
    theme = THEME
    archer: Archer

    def __init__(self, cast: Iterable[type[Node]]) -> None:
        super().__init__()
        self.map = self.add(TileMap.load("dungeon.tmx", classes=[*SCENERY, *cast]))
        self.things, self.grid = self.map.layer("Things"), self.map.nav_grid()
        self.floor = self.map.layer("Floor", TileLayer)
        self.map.add(Occluder())
        self.add(AmbientLight((0.36, 0.39, 0.57), resolution=1 / ZOOM))
        self.camera = self.add(Camera(zoom=ZOOM, limits=self.map.bounds, snap=True))
        self.overlay = self.add(Overlay(cosmetic=True, lit=False))
        self.overlay.add(Sprite("vignette.png", position=(WIDTH / 2, HEIGHT / 2), scale=12, tint=INK))

    def is_wet(self, walker: Node) -> bool:
        tile = self.floor[self.grid.cell_at(walker.world_position)]
        return tile is not None and tile.class_name == "Water"
