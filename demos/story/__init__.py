"""The Borrowed Moon: a rabbit who carries the post fetches the moon back from a heron."""

from demos.story.autopilot import autopilot
from demos.story.story import main
from demos.story.style import HEIGHT, INK, WIDTH
from nodes import Game

game = Game(
    main,
    title="The Borrowed Moon",
    size=(WIDTH, HEIGHT),
    background=INK,
    actions={
        "left": ["left", "a", "pad.left_stick_left", "pad.left"],
        "right": ["right", "d", "pad.left_stick_right", "pad.right"],
        "down": ["down", "s", "pad.left_stick_down", "pad.down"],
        "jump": ["space", "z", "pad.a"],
        "swing": ["x", "j", "pad.x"],
        "talk": ["enter", "e", "pad.b"],
        "bag": ["i", "pad.y"],
        "skip": ["backspace", "pad.back"],
        "pause": ["escape", "pad.start"],
    },
    translations="ja.po",
    autopilot=autopilot,
)

__all__ = ["game"]
