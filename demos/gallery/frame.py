"""What the pages share: the tabs, a panel of settings, and a wand that any device can move."""

from functools import partial

from nodes import Markup, Node, Sketch, Sound
from nodes.ui import DARK, Button, Canvas, Column, Panel, Row, Slider, Text, Toggle, Widget
from reactor import Pair, Vector, first, script

WIDTH, HEIGHT = 1024, 640
WAND_SPEED = 520
CONTROLS = Markup("Wand: mouse or [action=up,left,down,right]\nCast: [action=cast]\nSettings: arrows or [key=pad.dpad]")
THEME = DARK.but(
    text_size=17,
    padding=18,
    radius=10,
    panel=(0.08, 0.09, 0.16),
    accent=(0.46, 0.36, 0.95),
    control=(0.2, 0.22, 0.35),
    backdrop=(0.01, 0.015, 0.04, 0.4),
    well=(0.02, 0.025, 0.06),
    sounds={"click": "click.wav", "focus": "blip.wav", "change": "blip.wav", "type": "blip.wav"},
)


class Tabs(Canvas):
    """Finishes its scene with the name of the page to turn to."""

    def __init__(self, names: list[str], current: str) -> None:
        super().__init__(theme=THEME)
        self.names, self.current = names, current
        self.tabs = [Button(name, primary=name == current, focusable=False) for name in names]
        title = Text("Reactor gallery", text_size=21, weight=700)
        keys = Text("[action=previous] [action=next]", markup=True, text_size=19, color="muted")
        keys.visible = not self.input.touch.active
        row = Row(title, Widget(grow=1), keys, *self.tabs, spacing=10)
        self.add(Panel(row, padding=(18, 9, 9, 9), margin=12, anchor=("fill", 0)))

    @script
    async def turn(self) -> None:
        here = self.names.index(self.current)
        leads_to = {tab.clicked: index for index, tab in enumerate(self.tabs)}
        leads_to |= {self.input["previous"].pressed: here - 1, self.input["next"].pressed: here + 1}
        Sound("whoosh.wav").play()
        choice = await first(*leads_to)
        self.scene.finish(self.names[[*leads_to.values()][choice.index] % len(self.names)])


class Settings(Canvas):
    """A panel at the right, with a heading and a hint. Each control sets the attribute `name` of its `target`."""

    def __init__(self, heading: str, hint: str) -> None:
        super().__init__(theme=THEME, autofocus=True)
        self.rows = Column(Text(heading, text_size=24, weight=700), Text(hint, text_size=14, color="muted", wrap=True))
        controls = "The wand follows your finger, and casts at a touch." if self.input.touch.active else CONTROLS
        column = Column(
            self.rows, Widget(grow=1), Text(controls, wrap=self.input.touch.active, text_size=14, color="muted")
        )
        self.panel = self.add(Panel(column, size=(264, None), anchor=(1, "fill"), margin=(12, 76, 12, 12)))

    def start(self) -> None:
        self.panel.slide_from((60, 0))

    def slider(self, text: str, target: object, name: str, low: float, high: float, step: float | None = None) -> None:
        slider = Slider(getattr(target, name), low=low, high=high, step=step, name=text)
        self.rows.add(Column(Text(text, text_size=15), slider, spacing=0))
        slider.changed.connect(partial(setattr, target, name), owner=self)

    def toggle(self, text: str, target: object, name: str) -> None:
        toggle = self.rows.add(Toggle(text, getattr(target, name)))
        toggle.changed.connect(partial(setattr, target, name), owner=self)


class Wand(Node):
    """Follows the mouse, but not over the panels, and is steered by the keys and the right stick."""

    def __init__(self, position: Pair) -> None:
        super().__init__(position=position, z=10)
        tip = self.add(Sketch(lit=False))
        tip.circle((0, 0), 9, (1, 1, 1, 0.7), outline=1.5)
        tip.circle((0, 0), 3)

    def start(self) -> None:
        if self.input.pointer.inside:
            self.position = self.input.pointer.position

    @script
    async def follow_the_pointer(self) -> None:
        async for point in self.input.pointer.moved:
            self.position = point

    @script
    async def steer(self) -> None:
        async for seconds in self.game.tick:
            if (way := self.input.vector("left", "right", "up", "down")) != Vector(0, 0):
                x, y = self.position + way * WAND_SPEED * seconds
                self.position = min(max(x, 10), WIDTH - 290), min(max(y, 80), HEIGHT - 10)
