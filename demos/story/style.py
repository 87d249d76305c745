"""The colours and the theme of a woodblock print."""

from nodes import Fade, Label, Node, Overlay, Pattern
from nodes.ui import LIGHT, Panel, Skin, Text, Widget
from reactor import Translatable

WIDTH, HEIGHT = 960, 540
INK, PAPER, RED, GOLD = (0.15, 0.13, 0.22), (0.98, 0.94, 0.84), (0.76, 0.23, 0.15), (0.95, 0.73, 0.3)
FONT = "klee.ttf"
FADE = Fade(0.7, INK)

PLAIN, LIT = Skin("button@2x.png", border=12), Skin("button_lit@2x.png", border=12)
THEME = LIGHT.but(
    font=FONT,
    text_size=20,
    text=INK,
    muted=(0.42, 0.36, 0.38),
    accent=RED,
    on_accent=INK,
    focus=RED,
    well=(0.85, 0.78, 0.64),
    backdrop=(*INK, 0.55),
    padding=22,
    spacing=10,
    radius=6,
    tooltip_delay=0.25,
    skins={"panel": Skin("panel@2x.png", border=14), "tooltip": LIT, "button": PLAIN, "button.hovered": LIT},
    sounds=dict.fromkeys(("click", "focus", "pick_up", "drop"), "click.ogg") | {"refuse": "land.ogg"},
)


def lettering(text: Translatable, size: float) -> Label:
    """Large, pale letters that can be read over any scenery."""
    return Label(
        text,
        markup=True,
        font=FONT,
        size=size,
        color=PAPER,
        weight=700,
        outline=size / 10,
        outline_color=INK,
        anchor="center",
    )


def tag(content: Widget | Translatable) -> Panel:
    """A dark strip, on which small things stand out from the scenery."""
    face = content if isinstance(content, Widget) else Text(content, markup=True)
    looks = THEME.but(skins={}, panel=(*INK, 0.88), border=(*INK, 1), text=PAPER, text_size=16, radius=14)
    return Panel(face, theme=looks, padding=(14, 4))


def paper_grain() -> Node:
    sheet = Overlay(cosmetic=True, z=-1)
    sheet.add(Pattern("grain.png", blend="multiply"))
    return sheet
