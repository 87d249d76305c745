"""What floats in front of an interface for a moment: a tooltip, or the preview of what is dragged."""

from nodes.core.affine import Area, Point
from nodes.core.draw_list import DrawList
from nodes.drawing.layers import Layer, Overlay
from nodes.picking.spaces import on_screen
from nodes.ui.containers import Canvas, Stack
from nodes.ui.displays import Text
from nodes.ui.painter import grown, mixed
from nodes.ui.widget import Widget
from reactor import act_as, is_destroyed

FRONT = 1e9
"""The order of a popup's layer."""
WIDEST, SMALLER = 20, 0.8
"""The width at which a popup's text wraps, in ems, and its size as a share of the theme's."""
GAP = 6


class Popup(Overlay):
    """A child of its owner's scene, so that nothing round the owner clips it. It takes no pointer and no focus.

    `content` is a widget, a text, or a function that makes either. A widget that is given outlasts the popup.
    """

    cosmetic = True

    def __init__(self, owner: Widget, content: object, *, is_framed: bool) -> None:
        super().__init__()
        self._lent_ = content if isinstance(content, Widget) else None
        made = act_as(owner, content) if callable(content) else content
        theme = owner._theme_
        self._zoom_ = root._zoom_ if isinstance(root := owner._root_ or owner, Canvas) else 1.0
        if not isinstance(made, Widget):
            made, is_framed = _Words(made, text_size=theme.text_size * SMALLER, wrap=True), True
        padding = (round(0.5 * theme.text_size), round(0.3 * theme.text_size)) if is_framed else 0
        self._sheet_ = self.add(Layer(order=FRONT)).add((_Frame if is_framed else _Sheet)(theme=theme, padding=padding))
        self._sheet_.add(made)

    def _belongs_in_file_(self) -> bool:
        return False

    def _close_(self) -> None:
        if self._lent_ is not None and self._lent_.parent is self._sheet_:
            self._lent_.reparent(None, keep_world=False)
        self.destroy()

    def _put_beside_(self, area: Area) -> None:
        """Go below an area of the picture, or above it if there is more room there and too little below."""
        (left, top, right, bottom), height = area, self._fitted_size_()[1]
        below = self.game.size[1] - bottom
        y = bottom + GAP + height / 2 if below >= min(height + GAP, top) else top - GAP - height / 2
        self._put_at_(((left + right) / 2, y))

    def _put_at_(self, middle: Point) -> None:
        """Go as near to a point as is possible within the picture, with edges on whole pixels."""
        sides = zip(middle, self._fitted_size_(), self.game.size, strict=True)
        x, y = (min(max(round(at - side / 2), 0), room - side) + side / 2 for at, side, room in sides)
        self.position = x, y

    def _fitted_size_(self) -> Point:
        """Scale the popup as its owner's canvas is, or less if the picture is too small, and return its size there."""
        (width, height), (across, down) = self._sheet_.size, self.game.size
        if (scale := min(self._zoom_, across / max(width, 1), down / max(height, 1))) != self.scale.x:
            self.scale = scale
        return width * scale, height * scale


def open_popup(owner: Widget, content: object, *, is_framed: bool) -> Popup | None:
    """Show a popup in the owner's scene, unless its content has been destroyed, or making that destroys the owner."""
    if isinstance(content, Widget) and is_destroyed(content):
        return None
    popup = Popup(owner, content, is_framed=is_framed)
    return None if is_destroyed(owner) else owner.scene.add(popup)


def area_on_screen(widget: Widget) -> Area:
    left, top, right, bottom = widget.local_bounds()
    across, down = zip(*(on_screen(widget, (x, y)) for x in (left, right) for y in (top, bottom)), strict=True)
    return min(across), min(down), max(across), max(down)


class _Words(Text):
    def _natural_width_(self) -> float:
        return min(self._layout_at_(None).width, WIDEST * self.label.size)


class _Sheet(Stack):
    _is_in_popup_ = True


class _Frame(_Sheet):
    def on_paint(self, canvas: DrawList) -> None:
        painter, box, theme = self._painter_(canvas), self._box_, self._theme_
        if not painter.skin("tooltip", box):
            radius = 0.7 * theme.radius
            for reach in range(1, 7):
                painter.box(grown(box._replace(top=box.top + 2), reach), (0, 0, 0, 0.025), radius + reach)
            painter.box(box, theme.well, radius)
            painter.box(box, mixed(theme.muted, theme.well, 0.4), radius, 1)
