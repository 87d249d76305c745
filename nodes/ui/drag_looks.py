"""How a drag looks: its preview, and the marks on its source and its target."""

from typing import Literal

from nodes.core.draw_list import DrawList
from nodes.core.lifecycle import walk
from nodes.core.markup import Markup
from nodes.core.node import Node
from nodes.ui.caption import Captioned
from nodes.ui.displays import Image
from nodes.ui.painter import faded
from nodes.ui.widget import Widget

Role = Literal["dragged", "accept", "refuse"]


def preview_of(source: Widget) -> object:
    """A source's own preview, or else a copy of the first image in it, its first text, or its payload as a text."""
    if source.drag_preview is not None:
        return source.drag_preview
    parts = [part for part in walk(source) if isinstance(part, Widget) and part._is_shown_]
    if (image := next((part for part in parts if isinstance(part, Image)), None)) is not None:
        looks = {"frames": image.frames, "frame": image.frame, "filter": image.filter, "tint": image.tint}
        return Image(image.image, fit=image.fit, size=image.size, **looks)  # type: ignore[arg-type]
    texts = (Markup(part.text) if part.markup else part.text for part in parts if isinstance(part, Captioned))
    return next(filter(None, texts), str(source.drag_payload))


class DragMark(Node):
    """The last child of a widget, for as long as that has a role in a drag."""

    cosmetic = True

    def __init__(self, widget: Widget, role: Role) -> None:
        super().__init__()
        self._widget_, self._role_ = widget, role

    def _belongs_in_file_(self) -> bool:
        return False

    def on_paint(self, canvas: DrawList) -> None:
        widget, role = self._widget_, self._role_
        painter, box, theme = widget._painter_(canvas), widget._box_, widget._theme_
        painter.state = "normal"
        if painter.skin(role, box):
            return
        if role == "dragged":
            painter.box(box, faded(theme.panel, 0.6), widget._radius_)
        else:
            painter.box(box, faded(color := getattr(theme, role), 0.18), widget._radius_)
            painter.box(box, color, widget._radius_, painter.stroke)
