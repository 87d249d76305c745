"""The scene: a map, the camera that roams over it, and what marks its objects and cells."""

from pathlib import Path

from demos.maps.panel import ACCENT, BAR, HEIGHT, PANEL, WIDTH, Panel
from exactmath import pow
from nodes import Camera, Game, Label, LiveSketch, Node, PhysicsDebug, Scene, Sketch, Sound, TileLayer, TileMap
from reactor import AssetError, Vector, first, script

PAN_SPEED = 700  # pixels of the screen a second
ZOOM_SPEED = 3  # times a second
MIDDLE = Vector((PANEL + WIDTH) / 2, (HEIGHT - BAR) / 2)
MARK = (1.0, 0.3, 0.6)


class Eye(Camera):
    def __init__(self, level: TileMap) -> None:
        super().__init__()
        left, top, width, height = level.bounds
        self.subject = Vector(left + width / 2, top + height / 2)
        self.whole = min((WIDTH - PANEL) / max(width, 16), (HEIGHT - BAR) / max(height, 16))

    def start(self) -> None:
        self.fit()
        self.input["fit"].pressed.connect(self.fit)

    def fit(self, _: object = None) -> None:
        # A vast map starts at a size that can be seen, and a small one at whole or half steps.
        self.zoom = max(self.whole, 0.1) if self.whole < 1 else min(int(2.05 * self.whole) / 2, 8)
        self.position += self.subject - self.screen_to_world(MIDDLE)

    def zoom_about(self, point: Vector, factor: float) -> None:
        held = self.screen_to_world(point)
        self.zoom = min(max(self.zoom * factor, 0.03), 32)
        self.position += held - self.screen_to_world(point)

    @script
    async def steer(self) -> None:
        async for seconds in self.game.frame:
            self.position += self.input.vector("left", "right", "up", "down") * (PAN_SPEED * seconds / self.zoom)
            if push := self.input.axis("further", "closer"):
                self.zoom_about(MIDDLE, pow(ZOOM_SPEED, push * seconds))

    @script
    async def roll(self) -> None:
        async for notches in self.input.pointer.scrolled:
            self.zoom_about(self.input.pointer.position, pow(1.2, min(max(notches.y, -10), 10)))

    @script
    async def pinch(self) -> None:
        async for pinch in self.input.touch.pinched:
            self.zoom_about(pinch.centre, pinch.scale)

    @script
    async def drag(self) -> None:
        pointer, button = self.input.pointer, self.input["grab"]
        async for _ in button.pressed:
            held = self.screen_to_world(pointer.position)
            while button.held and pointer.position.x > PANEL:
                await first(pointer.moved, button.released)
                self.position += held - self.screen_to_world(pointer.position)


class Cursor(LiveSketch):
    """Marks the cell under the mouse, or that in the middle for a gamepad, and tells what is in it."""

    cosmetic = True

    def __init__(self, level: TileMap, eye: Eye, status: Label) -> None:
        super().__init__(z=2)
        self.level, self.eye, self.status = level, eye, status

    @property
    def point(self) -> Vector:
        pointer = self.input.pointer
        return self.eye.screen_to_world(pointer.position if pointer.inside and pointer.position.x > PANEL else MIDDLE)

    def draw(self) -> None:
        self.polyline(
            self.level.corners_of(self.level.cell_at(self.point)), ACCENT, width=2 / self.eye.zoom, closed=True
        )

    @script
    async def describe(self) -> None:
        layers = [layer for layer in reversed(self.level.layers) if isinstance(layer, TileLayer)]
        async for _ in self.game.late_frame:
            point = self.point
            tiles = [(layer.name, tile) for layer in layers if (tile := layer[layer.cell_at(point)])]
            found = [f"{name}: {tile.class_name} #{tile.gid} {dict(tile.properties) or ''}" for name, tile in tiles]
            words = "   ·   ".join([f"{self.eye.zoom:.0%}", f"cell {self.level.cell_at(point)}", *found])
            self.status.text = " ".join(words[:400].splitlines())


class Outlines(Node):
    """Shows every object, with its name."""

    def __init__(self, level: TileMap) -> None:
        super().__init__(z=1, visible=False)
        sketch = self.add(Sketch())
        for each in level.objects:
            points = [each.layer.to_world(point) for point in each.points]
            sketch.polyline(points, MARK, width=0, closed=each.kind != "polyline")
            sketch.circle(points[0], 3 if each.kind == "point" else 1, MARK)
            if name := each.name or each.class_name:
                left, top = each.layer.to_world(each.bounds[:2])
                self.add(Label(name[:40], size=8, color=MARK, anchor="bottom_left", position=(left, top - 2)))


class Viewer(Scene):
    def __init__(self, level: TileMap, title: str, complaint: str = "") -> None:
        super().__init__()
        self.level = self.add(level)
        self.eye = self.add(Eye(level))
        self.colliders = self.add(PhysicsDebug(visible=False))
        self.outlines = self.add(Outlines(level))
        self.panel = self.add(Panel(level, title, complaint))
        self.add(Cursor(level, self.eye, self.panel.status))

    def start(self) -> None:
        self.game.background = (self.level.background or (0.2, 0.22, 0.27))[:3]
        self.input["reload"].pressed.connect(self.finish)

    @script
    async def show_colliders(self) -> None:
        async for _ in self.input["colliders"].pressed:
            self.colliders.visible = not self.colliders.visible
            Sound("click.wav").play()

    @script
    async def show_objects(self) -> None:
        async for _ in self.input["objects"].pressed:
            self.outlines.visible = not self.outlines.visible
            Sound("click.wav").play()


def own_map(game: Game) -> TileMap:
    """The valley, with flowers sown where the seed has them."""
    level = TileMap.load("valley.tmx")
    ground, details = level.layer("Ground"), level.layer("Details")
    for column, row in ground.cells_with(1):
        if not ground[column, row - 1] and not details[column, row - 1]:
            details[column, row - 1] = game.random.choice(["Tuft", "Poppy", "Daisy", None])
    return level


async def main(game: Game) -> None:
    path = Path(game.options["map"]).absolute() if game.options.get("map") else None
    level, complaint = TileMap.load(path) if path else own_map(game), ""
    while True:
        await game.play(Viewer(level, path.name if path else "valley.tmx", complaint))
        try:
            level, complaint = TileMap.load(path) if path else own_map(game), ""
        except AssetError as error:  # as while it is being edited
            level, complaint = TileMap.from_array([[-1]], "valley.tsx"), str(error)
