"""The counters along the top, advice along the bottom, and the banner."""

from collections.abc import Callable

from demos.platformer.style import CREAM, GOLD, RED, ZOOM, caption
from demos.platformer.tally import Tally
from nodes import Clip, Node, Sprite
from nodes.ui import Canvas, Column, Row, TouchButton, TouchControls, TouchStick, Widget
from reactor import script

HURRY = 30
"""The seconds left at which the clock turns red."""


def icon(image: str, frames: int = 1) -> Widget:
    holder = Widget(size=(28, 32))
    holder.add(Sprite(image, frames=frames, filter="nearest", scale=ZOOM))
    return holder


class Hud(Canvas):
    def __init__(self, tally: Tally, seconds_left: Callable[[], int]) -> None:
        super().__init__(cosmetic=True)
        self.tally, self.seconds_left = tally, seconds_left
        self.lives, self.coins, self.score, self.clock = caption(""), caption(""), caption("", color=GOLD), caption("")
        left = Row(icon("heart.png"), self.lives, Widget(size=(12, 0)), icon("coin.png", 7), self.coins, spacing=4)
        right = Row(icon("clock.png"), self.clock, spacing=4)
        for part, anchor in ((left, "top_left"), (Row(self.score, min_size=(0, 32)), "top"), (right, "top_right")):
            part.anchor, part.margin = anchor, (16, 10)
            self.add(part)
        self.advice = caption("")
        self.add(Row(self.advice, anchor="bottom", margin=14))
        self.fade = Clip(self.advice, {"opacity": {0: 0, 0.15: 1, 3.5: 1, 4: 0}})
        self.show()

    def show(self) -> None:
        tally, left = self.tally, self.seconds_left()
        texts = f"×{tally.lives}", f"×{tally.coins:02}", f"{tally.score:06}", f"{left:03}"  # noqa: RUF001
        for counter, text in zip((self.lives, self.coins, self.score, self.clock), texts, strict=True):
            if counter.text != text:
                counter.text = text
                if counter is not self.clock or left <= HURRY:
                    pop(counter)
                self.clock.label.color = RED if left <= HURRY else CREAM

    @script
    async def keep_up(self) -> None:
        async for _ in self.game.frame:
            self.show()

    def advise(self, text: str) -> None:
        self.advice.text = text
        self.fade.play(restart=True)

    def announce(self, text: str) -> None:
        self.add(Column(caption(text, 48, GOLD), anchor=(0.5, 0.17))).slide_from((0, -140))


def touch_controls() -> TouchControls:
    """The left thumb walks, and runs at the stick's rim. That leaves the right one free to jump."""
    return TouchControls(
        TouchStick(("left", "right", None, "down"), rim_action="run", size=(340, 300), anchor="bottom_left"),
        TouchButton("fire", anchor="bottom_right", margin=(0, 0, 116, 0)),
        TouchButton("jump", size=(104, 104), anchor="bottom_right", margin=(0, 0, 0, 28)),
        TouchButton("pause", anchor="top_right", margin=(0, 32)),
    )


def pop(node: Node) -> None:
    node.scale = 1.3
    node.tween("scale", to=1, seconds=0.15)
