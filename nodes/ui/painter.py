"""Painting the parts of widgets: as a theme's skin if it has one, and otherwise as rounded boxes."""

from nodes.core.colors import RGBA, Color
from nodes.core.draw_list import DrawList
from nodes.drawing.patterns import nine_slice
from nodes.ui.theme import State, Theme
from render import boxes
from render.text import Rectangle

FADED = 0.42
"""The opacity of what is disabled."""
RING_GAP, RING_WIDTH = 2, 2
_SKIN_TINTS: dict[State, RGBA] = {"pressed": (0.75, 0.75, 0.75, 1), "disabled": (1, 1, 1, FADED)}


def faded(color: Color, opacity: float = FADED) -> RGBA:
    red, green, blue, alpha = color
    return red, green, blue, alpha * opacity


def mixed(color: Color, other: Color, share: float) -> RGBA:
    red, green, blue = (own + (theirs - own) * share for own, theirs in zip(color[:3], other[:3], strict=True))
    return red, green, blue, color[3]


def grown(box: Rectangle, by: float) -> Rectangle:
    return Rectangle(box.left - by, box.top - by, box.width + 2 * by, box.height + 2 * by)


class ThemePainter:
    """Paints the parts of one widget, in its theme and its state."""

    def __init__(self, canvas: DrawList, theme: Theme, state: State) -> None:
        self.canvas = canvas
        self.theme = theme
        self.state = state

    @property
    def stroke(self) -> int:
        """The width of the focus ring and the caret. A picture of few pixels has small text, and needs thin ones."""
        return RING_WIDTH if self.theme.text_size >= 14 else 1

    def box(self, box: Rectangle, color: Color, radius: float = 0, outline: float = 0) -> None:
        if box.width > 0 and box.height > 0 and color[3] > 0:
            across, down = box.width / 2, box.height / 2
            color = faded(color) if self.state == "disabled" else color
            self.canvas.quads(boxes((box.left + across, box.top + down), (across, down), 0, radius, outline, color))

    def skin(self, part: str, box: Rectangle) -> bool:
        """Draw the part's image, and say whether there is one."""
        exact = self.theme.skins.get(f"{part}.{self.state}")
        if (skin := exact or self.theme.skins.get(part)) is not None and box.width > 0 and box.height > 0:
            tint = (1, 1, 1, 1) if exact else _SKIN_TINTS.get(self.state, (1, 1, 1, 1))
            nine_slice(self.canvas, skin.picture(), skin.border, box, self.theme.filter, tint)
        return skin is not None

    def lit(self, color: Color) -> Color:
        """A colour as it is shown while the widget is hovered or pressed."""
        if self.state == "hovered" and sum(color[:3]) > 2.2:  # too pale to brighten
            return mixed(color, self.theme.accent, 0.18)
        if self.state == "hovered":
            return mixed(color, [min(1, 1.3 * part + 0.05) for part in color[:3]], 1)
        return mixed(color, (0, 0, 0), 0.25) if self.state == "pressed" else color

    def raised(self, part: str, box: Rectangle, color: Color, radius: float) -> None:
        if not self.skin(part, box):
            if self.state in ("normal", "hovered"):
                self.box(box._replace(top=box.top + 2), (0, 0, 0, 0.22 * color[3]), radius)
            self.box(box, self.lit(color), radius)
            self.box(box, self.theme.border, radius, 1)

    def sunken(self, part: str, box: Rectangle, radius: float, *, reacts: bool = False) -> None:
        if not self.skin(part, box):
            is_lit = reacts and self.state in ("hovered", "pressed")
            self.box(box, self.theme.well, radius)
            self.box(box, self.theme.muted if is_lit else self.theme.border, radius, 1)

    def flat(self, part: str, box: Rectangle, color: Color, radius: float) -> None:
        if not self.skin(part, box):
            self.box(box, color, radius)

    def ring(self, box: Rectangle, radius: float) -> None:
        """Draw the ring that shows the focus."""
        if not self.skin("focus", grown(box, RING_GAP + RING_WIDTH)):
            reach = 2 * self.stroke
            self.box(grown(box, reach), self.theme.focus, radius and radius + reach, self.stroke)
