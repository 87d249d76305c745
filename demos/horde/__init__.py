"""Brinebell: a diver holds out on the seabed against thousands, and then faces the Dowager."""

from demos.horde.autopilot import autopilot
from demos.horde.rules import main
from demos.horde.style import HEIGHT, INK, WIDTH
from nodes import Game
from reactor import Option

game = Game(
    main,
    title="Brinebell",
    size=(WIDTH, HEIGHT),
    background=INK,
    actions={
        "left": ["a", "left", "pad.left_stick_left", "pad.left"],
        "right": ["d", "right", "pad.left_stick_right", "pad.right"],
        "up": ["w", "up", "pad.left_stick_up", "pad.up"],
        "down": ["s", "down", "pad.left_stick_down", "pad.down"],
        "pause": ["escape", "p", "pad.start"],
    },
    options=[Option("foes", 0, "keep this many foes alive, around a diver who cannot die")],
    autopilot=autopilot,
)

__all__ = ["game"]
