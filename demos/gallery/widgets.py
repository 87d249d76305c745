"""Widgets: layouts, controls, themes, tooltips, drag and drop, rebinding, and dialogs that are awaited."""

from demos.gallery.frame import HEIGHT, THEME, WIDTH
from nodes import Particles, Scene, Sound, Sprite
from nodes.ui import (
    LIGHT,
    Button,
    Canvas,
    Column,
    Flow,
    Grid,
    Image,
    ListView,
    Panel,
    ProgressBar,
    Rebinder,
    Row,
    Slider,
    Text,
    TextField,
    Toggle,
    Widget,
    ask,
    menu,
)
from reactor import first, script

DAY = LIGHT.but(text_size=17, padding=18, radius=10, accent=THEME.accent, sounds=THEME.sounds)
ROUTES = [
    f"{kind} {place}"
    for place in ("Hollow", "Ridge", "Marsh", "Tower", "Harbour", "Wood")
    for kind in ("Misty", "Amber", "Silent", "Crooked", "Windy")
]
SNACKS = {"A beetle": 0.25, "A fat moth": 0.5, "A whole pie": 1}
SATCHEL = {"Beetle": 0.25, "Worm": 0.1, "Pebble": 0, "Fat moth": 0.5, "Pie": 1}


def heading(text: str) -> Text:
    return Text(text, text_size=24, weight=700)


def morsel(name: str) -> Button:
    use = f"It gives {SATCHEL[name]:.0%} of the owl's energy." if SATCHEL[name] else "No owl would eat that."
    return Button(name, text_size=14, drag_payload=name, tooltip=f"{use}\nDrag it, or pick it up with Enter or A.")


class Widgets(Scene):
    theme = THEME

    def start(self) -> None:
        self.add(Sprite("valley.jpg", position=(WIDTH / 2, HEIGHT / 2), scale=2 / 3))
        fireflies = Particles(position=(WIDTH / 2, 420), shape="box", extent=(WIDTH, 440), rate=24, life=4, prewarm=4)
        fireflies.speed, fireflies.turbulence, fireflies.opacities, fireflies.colors = 8, 30, (0, 1, 0), (1, 0.9, 0.5)
        self.add(fireflies)

        self.portrait = Image("owl@2x.png", size=(None, 160))
        self.perch = Panel(self.portrait, color=(0, 0, 0, 0), padding=6, name="Perch", focusable=True)
        self.perch.accepts_drop = lambda name: SATCHEL[name] > 0
        satchel = Flow(*map(morsel, SATCHEL), spacing=6, justify="center")
        self.name_field = TextField("Pellet", placeholder="Name", limit=16, name="Name")
        self.energy, self.feed = ProgressBar(0.8, color=(0.3, 0.8, 0.55), grow=1), Button("Feed")
        self.flown = ProgressBar(0, high=5, color=(1, 0.72, 0.25))
        bars = Grid("Energy", self.energy, "Letters", self.flown, columns=2)
        courier = Column(heading("Courier"), self.perch, satchel, self.name_field, bars, Widget(grow=1), self.feed)

        self.routes = ListView(self.game.random.sample(ROUTES, len(ROUTES)), selected=0, grow=1, name="Routes")
        self.send = Button("Send a letter", primary=True)
        routes = Column(heading("Routes"), self.routes, self.send)

        audio = self.game.audio
        music, effects = Slider(audio.music.volume, grow=1, name="Music"), Slider(audio.sfx.volume, name="Effects")
        daylight, fullscreen = Toggle("Light theme"), Toggle("Fullscreen", self.game.fullscreen)
        volumes = Grid("Music", music, "Effects", effects, columns=2)
        self.news = Text("Choose a route, and send a letter.", color="muted", wrap=True)
        toggles = daylight, fullscreen, Toggle("Air mail", True, disabled=True)
        options = Column(heading("Options"), volumes, *toggles, Rebinder("hoot"), Widget(grow=1), self.news, spacing=16)

        panels = Panel(courier, size=(280, None)), Panel(routes, grow=1), Panel(options)
        row = Row(*panels, align="fill", anchor="fill", margin=(30, 100, 30, 36))
        self.canvas = self.add(Canvas(row, autofocus=True))
        self.send.focus()
        row.slide_from((0, 30))

        music.changed.connect(lambda volume: setattr(audio.music, "volume", volume))
        effects.changed.connect(lambda volume: setattr(audio.sfx, "volume", volume))
        fullscreen.changed.connect(lambda on: setattr(self.game, "fullscreen", on))
        daylight.changed.connect(lambda on: setattr(self.canvas, "theme", DAY if on else THEME))

    @property
    def courier(self) -> str:
        return self.name_field.text or "The owl"

    @script
    async def send_letters(self) -> None:
        while True:
            await first(self.send.clicked, self.routes.chosen)
            route, theme = self.routes.items[self.routes.selected or 0], self.canvas.theme
            if self.energy.value < 0.2:
                await ask(f"{self.courier} is too hungry to fly.", theme=theme)
            elif await ask(f"Send {self.courier} to {route}?", "Send", "Not now", theme=theme) == "Send":
                await self.fly()
                self.news.text = f"{self.courier} is back from {route}."

    async def fly(self) -> None:
        Sound("whoosh.wav").play()
        self.energy.tween("value", to=max(0, self.energy.value - 0.3), seconds=0.9)
        await self.portrait.tween("scale", to=0, seconds=0.4, ease="back_in")
        Sound("chime.wav").play()
        self.flown.tween("value", to=self.flown.value % self.flown.high + 1, seconds=0.4, ease="quad_out")
        await self.portrait.tween("scale", to=1, seconds=0.5, ease="back_out")

    @script
    async def serve_snacks(self) -> None:
        async for _ in self.feed.clicked:
            if snack := await menu(*SNACKS, title="What is for supper?", theme=self.canvas.theme):
                self.eat(snack, SNACKS[snack])

    @script
    async def take_morsels(self) -> None:
        async for drop in self.perch.dropped:
            self.eat(f"the {drop.payload}", SATCHEL[drop.payload])

    def eat(self, food: str, energy: float) -> None:
        self.energy.tween("value", to=min(1, self.energy.value + energy), seconds=0.5, ease="quad_out")
        self.news.text = f"{self.courier} ate {food.lower()}."

    @script
    async def hoot(self) -> None:
        async for _ in self.input["hoot"].pressed:
            Sound("chime.wav", pitch=0.5).play()
            self.portrait.rotation = 0.35
            self.portrait.tween("rotation", to=0, seconds=0.8, ease="elastic_out")
