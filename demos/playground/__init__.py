"""A physics playground: a pyramid, a cannon, a car, a rope bridge, Newton's cradle and a banner."""

from demos.playground.autopilot import autopilot
from demos.playground.land import HEIGHT, SKY, WIDTH
from demos.playground.yard import main
from nodes import Game

game = Game(
    main,
    title="Playground",
    size=(WIDTH, HEIGHT),
    background=SKY,
    actions={
        "grab": ["mouse.left"],
        "shoot": ["space", "mouse.right"],
        "left": ["left", "a"],
        "right": ["right", "d"],
        "slow": ["s", "left_shift"],
        "rewind": ["r"],
        "debug": ["tab"],
        "reset": ["enter"],
    },
    autopilot=autopilot,
)

__all__ = ["game"]
