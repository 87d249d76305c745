"""The size of the picture, and how text and menus look."""

from nodes.ui import DARK, Skin, Text

WIDTH, HEIGHT = 800, 448
ZOOM = 2
FONT = "tallow.ttf"

NIGHT = (0.09, 0.07, 0.16)
INK = (0.17, 0.11, 0.2)
CREAM = (1, 0.96, 0.87)
GOLD = (1, 0.88, 0.54)
AMBER = (0.97, 0.7, 0.28)
ORANGE = (0.94, 0.48, 0.18)
RED = (1, 0.36, 0.36)
BLUE = (0.25, 0.47, 0.8)
SKY = (0.44, 0.76, 0.91)

THEME = DARK.but(
    font=FONT,
    text_size=16,
    filter="nearest",
    text=CREAM,
    muted=(0.75, 0.62, 0.72),
    accent=AMBER,
    control=(0.48, 0.29, 0.42),
    well=NIGHT,
    focus=GOLD,
    backdrop=(*NIGHT, 0.6),
    radius=2,
    spacing=8,
    padding=20,
    skins={
        "panel": Skin("panel.png", 8),
        "button": Skin("button.png", 8),
        "button.hovered": Skin("button_lit.png", 8),
        "button.pressed": Skin("button_lit.png", 8),
        "focus": Skin("focus.png", 8),
    },
    sounds={"focus": "tick.ogg", "change": "tick.ogg", "click": "click.ogg", "back": "knock.ogg"},
)


def caption(text: object, size: int = 16, color: tuple[float, float, float] = CREAM) -> Text:
    """Text with an outline, which keeps it clear of any scenery."""
    made = Text(text, text_size=size, color=color, align="center")
    made.label.outline, made.label.outline_color = size // 8, INK
    return made
