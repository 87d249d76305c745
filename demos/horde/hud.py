"""Air, sea glass, the clock, the gear, and the Dowager's health."""

import trio

from demos.horde.diver import Diver
from demos.horde.dowager import HEALTH, Dowager
from demos.horde.foes import Foes
from demos.horde.minimap import SIDE, VIEWPORT
from demos.horde.progress import Progress
from demos.horde.style import AQUA, CORAL, DEEP, FOAM, GOLD, HEIGHT, INK, MIST, PINK, WIDTH, Color, clock, lettering
from demos.horde.upgrades import TOP_RANK, UPGRADES
from nodes import Clip, DrawList, Node, Property, Sketch, Sprite
from nodes.checks import fraction
from nodes.ui import TouchButton, TouchControls, TouchStick
from reactor import Pair, script

BRASS, PLATE = (0.69, 0.42, 0.14), (*INK, 0.8)
MAP_X = VIEWPORT[0] + SIDE / 2


class Gauge(Node):
    """A bar in a brass frame, whose left end is at its position."""

    share = Property(0.0, check=fraction, changed=Node.queue_repaint, doc="How full it is.")

    def __init__(self, position: Pair, width: float, height: float, color: Color) -> None:
        super().__init__(position=position)
        self.width, self.height, self.color = width, height, color

    def on_paint(self, canvas: DrawList) -> None:
        for margin, color in (12, INK), (8, BRASS), (4, INK), (0, DEEP):
            canvas.rectangle((self.width / 2, 0), (self.width + margin, self.height + margin), color)
        if full := 2 * round(self.width * self.share / 2):
            canvas.rectangle((full / 2, 0), (full, self.height), self.color)
            canvas.rectangle((full / 2, 1 - self.height / 2), (full, 2), (*FOAM, 0.7))
            canvas.rectangle((full / 2, self.height / 2 - 2), (full, 4), (*INK, 0.25))


class Gear(Node):
    """The upgrades that the diver has, each over a pip for each rank."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(position=(44, HEIGHT - 52))
        self.progress = progress

    def on_paint(self, canvas: DrawList) -> None:
        for place, upgrade in enumerate(upgrade for upgrade in UPGRADES if self.progress.rank(upgrade.name)):
            x, rank = 58 * place, self.progress.rank(upgrade.name)
            canvas.rectangle((x, 5), (54, 64), PLATE, radius=4)
            canvas.image("icons.png", (x, 0), (48, 48), frames=len(UPGRADES), frame=upgrade.icon, filter="nearest")
            for pip in range(TOP_RANK):
                canvas.rectangle((x - 20 + 10 * pip, 30), (8, 6), GOLD if pip < rank else (*MIST, 0.3))


def touch_controls() -> TouchControls:
    """Walking is all that there is to do, so the stick comes to either thumb."""
    return TouchControls(
        TouchStick(size=(WIDTH - 64, 480), anchor="bottom_left", margin=(0, 0, 0, 72)),
        TouchButton("pause", anchor="top_right", margin=(0, 12, SIDE + 12, 0)),
    )


class Hud(Node):
    def __init__(self, diver: Diver, foes: Foes, dowager: Dowager) -> None:
        super().__init__()
        self.diver, self.foes, self.dowager = diver, foes, dowager
        self.pain = self.add(Sprite("vignette.png", position=(WIDTH / 2, HEIGHT / 2), scale=8, tint=CORAL))
        self.pain.visible = False
        plates = self.add(Sketch())
        for middle, size in ((164, 64), (320, 68)), ((WIDTH / 2, 52), (132, 44)), ((MAP_X, 232), (SIDE + 12, 48)):
            plates.rectangle(middle, size, PLATE, radius=4)
        for margin, color in (12, INK), (8, BRASS), (4, INK):
            plates.rectangle((MAP_X, VIEWPORT[1] + SIDE / 2), (SIDE + margin, SIDE + margin), color, outline=2)
        self.gear = self.add(Gear(diver.progress))
        self.news = self.add(Node(position=(WIDTH / 2, 150), visible=False))
        self.news.add(Sprite("glow.png", scale=(16, 3), tint=INK))
        self.kicker = self.news.add(lettering("", (0, -26)))
        self.headline = self.news.add(lettering("", (0, 10), color=GOLD, size=32))

    @script
    async def keep_count(self) -> None:
        progress = self.diver.progress
        glass, air = self.add(Gauge((6, 12), WIDTH - 12, 12, GOLD)), self.add(Gauge((56, 52), 200, 16, AQUA))
        self.add(Sprite("gems.png", frames=4, frame=3, position=(30, 52), scale=2, filter="nearest"))
        breaths, level = self.add(lettering("", (272, 52), "left")), self.add(lettering("", (18, 82), "left", GOLD))
        time = self.add(lettering("", (WIDTH / 2, 52), size=32))
        alive = self.add(lettering("", (MAP_X, 222)))
        felled = self.add(lettering("", (MAP_X, 242), color=MIST))
        while True:
            glass.share = min(1, progress.glass / progress.glass_needed)
            air.share, breaths.text = progress.air / progress.most_air, progress.air
            level.text, time.text = f"Level {progress.level}", clock(progress.seconds)
            alive.text, felled.text = f"{self.foes.count:,} foes", f"{progress.felled:,} slain"
            await trio.sleep(0.05)

    @script
    async def flinch(self) -> None:
        async for _ in self.diver.hurt:
            Clip(self.pain, {"opacity": {0: 0.9, 0.5: 0}, "visible": {0: True, 0.5: False}}).play()

    @script
    async def watch_the_dowager(self) -> None:
        """From her first wound until her last."""
        await self.dowager.wounded
        health = self.add(Gauge((WIDTH / 2 - 240, 96), 480, 12, PINK))
        while self.dowager.count:
            health.share = max(0, self.dowager.health[0] / HEALTH)
            await self.dowager.wounded
        health.destroy()

    def announce(self, kicker: str, headline: str) -> None:
        self.kicker.text, self.headline.text = kicker, headline
        self.headline.reveal(per_second=40)
        Clip(self.news, {"opacity": {0: 0, 0.2: 1, 2.6: 1, 3.2: 0}, "visible": {0: True, 3.2: False}}).play()
