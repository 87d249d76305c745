"""Sizes, colours and lettering."""

from typing import Literal

from nodes import Label
from nodes.ui import DARK, Skin
from reactor import Pair

WIDTH, HEIGHT, ZOOM = 1280, 720, 2

Anchor = Literal["left", "center", "right"]
Color = tuple[float, float, float]
INK, DEEP, MIST, FOAM = (0.04, 0.06, 0.15), (0.06, 0.11, 0.24), (0.62, 0.73, 0.85), (0.93, 0.98, 1)
GOLD, AQUA, CORAL, PINK, LIME = (1, 0.85, 0.4), (0.38, 0.94, 0.91), (1, 0.38, 0.28), (1, 0.5, 0.78), (0.7, 0.9, 0.3)
VIOLET = (0.66, 0.49, 0.96)

FONT = "brinebell.ttf"
THEME = DARK.but(
    font=FONT,
    filter="nearest",
    text_size=16,
    text=FOAM,
    on_accent=FOAM,
    muted=MIST,
    accent=(0.12, 0.7, 0.79),
    well=INK,
    control=(0.16, 0.22, 0.39),
    border=(0.29, 0.4, 0.58),
    radius=2,
    spacing=14,
    padding=32,
    backdrop=(*INK, 0.55),
    skins={
        "panel": Skin("panel.png", 16),
        "button": Skin("button.png", 10),
        "button.hovered": Skin("button_lit.png", 10),
        "button.pressed": Skin("button_lit.png", 10),
        "focus": Skin("focus.png", 10),
    },
    sounds={"hover": "tick.wav", "focus": "tick.wav", "change": "tick.wav", "click": "choose.wav"},
)


def lettering(text: object, position: Pair, anchor: Anchor = "center", color: Color = FOAM, size: int = 16) -> Label:
    return Label(
        text, position=position, anchor=anchor, color=color, size=size, font=FONT, filter="nearest",
        outline=max(2, size // 8), outline_color=INK,
    )  # fmt: skip


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
