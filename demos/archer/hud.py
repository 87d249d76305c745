"""Hearts, arrows, coins and the task in hand. It is laid out in the pixels of the art."""

import trio

from demos.archer.archer import Archer
from demos.archer.effects import pixels
from demos.archer.foes import Foe
from demos.archer.style import ASH, BLOOD, BONE, GOLD, HEIGHT, INK, WIDTH, ZOOM, lettering
from nodes import Clip, Label, Markup, Node, Sketch, Sprite
from reactor import script

RIGHT, BOTTOM = WIDTH // ZOOM, HEIGHT // ZOOM
HINT = Markup(
    "[action=up,left,down,right] move    {aim}[action=shoot] shoot    [action=roll] roll    [action=reveal] reveal    "
    "[action=pause] pause"
)
AIM = {"keys": "Mouse aim    ", "pad": Markup("[key=pad.right_stick] aim    ")}


def pop(node: Node) -> None:
    node.scale = 1.5
    node.tween("scale", to=1, seconds=0.25, ease="quad_out")


class Hint(Node):
    """The controls of the device in use."""

    @script
    async def show(self) -> None:
        label = self.add(lettering("", (0, 0), color=ASH))
        label.scale = 2 / ZOOM
        while True:
            label.text = HINT.format(aim=AIM[self.input.device])
            await self.input.device_changed


class Hud(Node):
    def __init__(self, archer: Archer, beacons: int) -> None:
        super().__init__(scale=ZOOM)
        self.archer = archer
        self.flash = self.add(Sprite("vignette.png", position=(RIGHT / 2, BOTTOM / 2), scale=4, tint=BLOOD))
        self.flash.visible = False
        self.hearts = [self.add(pixels("heart", (11.5 + 10 * n, 11.5), 2)) for n in range(archer.most_health)]
        self.add(pixels("quiver", (11.5, 24.5)))
        self.add(pixels("coin", (42, 24.5), 4))
        self.arrows, self.coins = self.add(lettering(0, (18, 24.5), "left")), self.add(lettering(0, (49, 24.5), "left"))
        self.tokens = [self.add(pixels("token", (RIGHT - 2.5 - 10 * (beacons - n), 11), 2)) for n in range(beacons)]
        self.task = self.add(lettering("", (RIGHT - 8, 22), "right"))
        self.task.scale = 2 / ZOOM
        self.banner = self.add(lettering("", (RIGHT / 2, 48), color=GOLD))
        self.banner.add(Sprite("glow.png", scale=(5.5, 0.6), tint=INK, z=-1))
        hint = self.add(Hint(position=(RIGHT / 2, BOTTOM - 9)))
        Clip(hint, {"opacity": {12: 1, 14: 0}, "visible": {0: True, 14: False}}).play()
        curtain = self.add(Sketch())
        curtain.rectangle((RIGHT / 2, BOTTOM / 2), (RIGHT + 2, BOTTOM + 2), INK)
        Clip(curtain, {"opacity": {0: 0.7, 0.3: 0}, "visible": {0: True, 0.3: False}}).play()

    @script
    async def keep_count(self) -> None:
        archer = self.archer
        while True:
            for index, heart in enumerate(self.hearts):
                if heart.frame != (empty := int(index >= archer.health)):
                    heart.frame = empty
                    pop(heart)
            _count(self.arrows, archer.arrows)
            _count(self.coins, archer.coins)
            self.arrows.color = BONE if archer.arrows > 2 else BLOOD
            await archer.changed

    @script
    async def flinch(self) -> None:
        async for _ in self.archer.hurt:
            Clip(self.flash, {"opacity": {0: 0.8, 0.6: 0}, "visible": {0: True, 0.6: False}}).play()

    def announce(self, news: str, task: str) -> None:
        self.banner.text, self.task.text = news, task
        self.banner.reveal(per_second=45)
        Clip(self.banner, {"opacity": {2.6: 1, 3.2: 0}, "visible": {0: True, 3.2: False}}).play()

    def count_a_beacon(self) -> None:
        token = next(token for token in self.tokens if token.frame == 0)
        token.frame = 1
        pop(token)
        if left := sum(token.frame == 0 for token in self.tokens):
            self.announce(f"A beacon burns: {left} to go", self.task.text)

    async def show_health_of(self, foe: Foe, name: str) -> None:
        """From its first wound until its last."""
        bar = self.add(Sketch(position=(RIGHT / 2, BOTTOM - 14), visible=False))
        bar.add(lettering(name, (0, -9))).scale = 2 / ZOOM
        while foe.health > 0:
            await foe.hurt
            width, bar.visible = 140 * foe.health / foe.most_health, True
            bar.clear()
            bar.rectangle((0, 0), (144, 8), (0.66, 0.44, 0.25))
            bar.rectangle((0, 0), (142, 6), INK)
            bar.rectangle((width / 2 - 70, 0), (width, 4), BLOOD)
        await trio.sleep(0.4)
        bar.destroy()


def _count(label: Label, value: int) -> None:
    if label.text != str(value):
        label.text = value
        pop(label)
