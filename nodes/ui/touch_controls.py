"""What on-screen controls share, which press actions on touch screens, and the canvas that holds them."""

from typing import ClassVar

from nodes.core.affine import Point
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.state import scene_of
from nodes.drawing.control_icons import ControlIcons
from nodes.ui.checks import Edges
from nodes.ui.containers import Canvas
from nodes.ui.painter import FADED, ThemePainter, faded
from nodes.ui.widget import Widget
from physics import World
from reactor import MOST_PLAYERS
from render.text import Cap, Rectangle
from render.text.icons import Side

WAYS: dict[Side, Point] = {
    "left": (-1, 0),
    "right": (1, 0),
    "up": (0, -1),
    "down": (0, 1),
}
_CHEVRON = (-0.35, -0.9), (0.55, 0), (-0.35, 0.9)

EDGE = 0.045
"""The room at the picture's edges, as a share of its shorter side."""


def _player(value: int, what: str) -> int:
    if type(value) is not int or not 0 <= value < MOST_PLAYERS:
        raise ValueError(f"{what} is a number from 0 to {MOST_PLAYERS - 1}, not {value!r}")
    return value


def short_side(widget: Widget) -> float:
    """The picture's shorter side, by which controls are sized to suit a thumb in a game of any size."""
    return 0 if scene_of(widget) is None else min(widget.game.size)


@register
class TouchControls(Canvas):
    """A canvas for on-screen controls. It keeps them off the picture's edges, and out of the digest."""

    cosmetic = True

    @property
    def _padding_(self) -> Edges:
        return self.padding or Edges(*[round(EDGE * short_side(self) / self._zoom_)] * 4)


class TouchControl(Widget):
    """What a stick and a button share. One shows while the player plays by touch and its scene gets input."""

    cosmetic = True
    player = Property(0, check=_player, doc="The number of the local player whose actions it presses.")

    _keeps_finger_: ClassVar[bool] = False  # a finger cannot slide on or off it
    _is_showing_ = False

    def _caps_(self) -> dict[str, Cap]:
        """The actions that it presses, each with the icon that stands for it in a prompt."""
        raise NotImplementedError

    def _touch_at_(self, point: Point) -> dict[str, float]:
        """Follow a finger, and return the strengths of the actions."""
        raise NotImplementedError

    def _let_go_(self) -> None:
        self._set_state_("_pressed_", False)

    def _show_(self, is_showing: bool) -> None:
        self._set_state_("_is_showing_", is_showing)

    def _actions_changed_(self) -> None:
        if self._scene_ is not None:
            self._check_actions_()
            self.game.services[ControlIcons].set_on_screen(self, self._caps_)
        self._state_changed_()

    def _check_actions_(self) -> None:
        for action in self._caps_():
            self.input[action]

    def _check_entry_(self, world: World) -> None:
        super()._check_entry_(world)
        self._check_actions_()

    def _attach_(self) -> None:
        super()._attach_()
        self._actions_changed_()

    def _leave_(self) -> None:
        if self._scene_ is not None:
            self.game.services[ControlIcons].set_on_screen(self, None)
        super()._leave_()

    def _disc_(self, painter: ThemePainter, part: str, middle: Point, radius: float, *, is_lit: bool) -> None:
        """Dark glass with a pale rim, which shows over any scenery."""
        theme, box = self._theme_, Rectangle(middle[0] - radius, middle[1] - radius, 2 * radius, 2 * radius)
        if not painter.skin(part, box):
            painter.box(box, faded(theme.accent, 0.8) if is_lit else faded(theme.well, 0.42), radius)
            painter.box(box, faded(theme.text, 0.9 if is_lit else 0.55), radius, max(1, short_side(self) / 220))

    def _arrow_(self, canvas: DrawList, middle: Point, way: Point, reach: float, opacity: float) -> None:
        (x, y), (right, down) = middle, (way[0] * reach, way[1] * reach)
        corners = [(x + on * right + aside * down, y + on * down + aside * right) for on, aside in _CHEVRON]
        color = faded(self._theme_.text, opacity * (FADED if self._is_disabled_ else 1))
        canvas.polyline(corners, color, width=0.55 * reach)
