"""What all widgets have: a theme, states, and a part in the pointer and the focus."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Unpack, cast

from nodes.core.affine import Area, Point
from nodes.core.context import GameContext
from nodes.core.draw_list import DrawList
from nodes.core.drawn import has_vanished
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import connectable, register
from nodes.core.spatial import watch_appearance
from nodes.core.tweens.tween import ChannelTween
from nodes.sound import Sound
from nodes.ui.caption import Caption
from nodes.ui.faces import Faces
from nodes.ui.placed import Placed
from nodes.ui.settings import Anchor, Sides
from nodes.ui.theme import DARK, State, Theme
from physics import World
from reactor import Signal, Vector, act_as

if TYPE_CHECKING:
    from nodes.ui.routing.interface import Interface


class WidgetOptions(NodeOptions, total=False):
    """The keywords that every widget takes, with those of every node."""

    size: Iterable[float | None] | None
    min_size: Iterable[float | None]
    margin: Sides
    anchor: Anchor | None
    grow: float
    theme: Theme | None
    disabled: bool
    autofocus: bool
    focusable: bool


@register
class Widget(Placed):
    """A rectangle in a user interface. A plain one is empty room: `Widget(grow=1)` pushes its neighbours apart."""

    hover_changed = Signal[bool]()
    focus_changed = Signal[bool]()
    back = Signal[None](replaceable=True)
    """Escape or the gamepad's B. It goes to the nearest widget round the focus that is listened to."""

    focusable = False
    """Whether it can have the focus."""

    _options_ = WidgetOptions.__optional_keys__
    _is_solid_ = False  # it hides what is behind it from the pointer
    _is_control_ = False  # it gets the pointer's presses, also those on what is inside it
    _keeps_clicked_focus_: ClassVar[bool] = False
    _narrowest_ems_: ClassVar[float] = math.inf  # how far a layout that is short of room may narrow it
    _own_theme_: Theme | None = None
    _theme_ = DARK
    _disabled_ = _greyed_ = _autofocus_ = _wants_focus_ = False
    _hovered_ = _held_ = _focused_ = False

    def __init__(self, **options: Unpack[WidgetOptions]) -> None:
        super().__init__(**cast(NodeOptions, options))

    @property
    def theme(self) -> Theme:
        """Its own, or else that of the nearest node above it that has one."""
        return self._theme_

    @theme.setter
    def theme(self, theme: Theme | None) -> None:
        if theme is not None and not isinstance(theme, Theme):
            raise TypeError(f"theme must be a Theme or None, not {theme!r}")
        self._own_theme_ = theme
        self._hand_down_()

    @property
    def disabled(self) -> bool:
        """Greyed out and deaf, with all in it. It still shows, and still hides the game from the pointer."""
        return self._greyed_

    @disabled.setter
    def disabled(self, disabled: bool) -> None:
        if bool(disabled) != self._disabled_:
            self._disabled_ = bool(disabled)
            self._hand_down_()

    @property
    def autofocus(self) -> bool:
        """It takes the focus when it appears, or the first control in it does. While it shows, something has it."""
        return self._autofocus_

    @autofocus.setter
    def autofocus(self, autofocus: bool) -> None:
        self._autofocus_ = bool(autofocus)
        if self._interface_ is not None:
            self._interface_.admit(self)

    @property
    def hovered(self) -> bool:
        return self._hovered_

    @property
    def focused(self) -> bool:
        if self._interface_ is not None:
            self._interface_.settle()
        return self._focused_

    @connectable
    def focus(self) -> None:
        """Give the focus to it, or to the first control in it. Outside a scene or faded out, it waits to show."""
        if self._interface_ is None:
            self._wants_focus_ = True
        else:
            self._interface_.focus.enter(self)

    @connectable
    def unfocus(self) -> None:
        """Take the focus from it, or from whatever in it has it."""
        self._wants_focus_ = False
        if self._interface_ is not None:
            self._interface_.focus.leave(self)

    # For each kind of widget to fill in. Points are in its own coordinates.

    def _natural_narrowest_(self) -> float:
        return self._narrowest_ems_ * self._theme_.text_size

    def _restate_(self) -> None:
        """Its state or its theme has changed."""
        self.queue_repaint()

    def _themed_(self, setting: str) -> object:
        """What its theme makes of a setting that is None or a name, for a tween to start from."""
        return None

    def _hover_at_(self, point: Point) -> None: ...

    def _press_at_(self, point: Point, count: int) -> None:
        """`count` is 2 for a double click."""

    def _drag_to_(self, point: Point) -> None: ...

    def _click_(self) -> None:
        """The button has gone down and up on it."""

    def _activate_(self) -> None:
        """Enter, Space or the gamepad's A."""

    def _step_(self, right: int, down: int) -> bool:
        """Use a direction, or else let it move the focus. The next three also say whether they took theirs."""
        return False

    def _key_(self, control: str, is_repeat: bool) -> bool:
        return False

    def _type_(self, text: str, is_pasted: bool) -> bool:
        return False

    def _wheel_(self, by: Vector) -> bool:
        return False

    @property
    def _focus_span_(self) -> Point:
        """The top and the bottom of the part that a view round it shows while it has the focus."""
        half = self.size.y / 2
        return -half, half

    # Its looks

    @property
    def _state_(self) -> State:
        return "disabled" if self._greyed_ else "pressed" if self._held_ else "hovered" if self._hovered_ else "normal"

    def _painter_(self, canvas: DrawList) -> Faces:
        return Faces(canvas, self._theme_, self._state_)

    def local_bounds(self) -> Area:
        width, height = self._size_
        return -width / 2, -height / 2, width / 2, height / 2

    def _sound_(self, name: str) -> None:
        """It is the game's, so that a click which closes a menu is heard to its end."""
        if (path := self._theme_.sounds.get(name)) is not None:
            act_as(self.game.runtime.owner, lambda: Sound(path).play())

    def _hand_down_(self) -> None:
        for node in walk(self):
            if isinstance(node, Widget):
                node._inherit_()
            elif isinstance(node, Caption):
                node._dress_()

    def _inherit_(self) -> None:
        above = next((node for node in lineage(self._parent_) if isinstance(node, Widget)), None)
        self._greyed_ = self._disabled_ or (above is not None and above._greyed_)
        self._theme_ = self._own_theme_ or theme_of(self._parent_)
        self._relayout_()
        self._restate_()

    def _check_entry_(self, world: World) -> None:
        if self._own_theme_ is not None or self._top_ is None:
            for skin in self._theme_.skins.values():
                skin.picture()
            for path in self._theme_.sounds.values():
                Sound(path)

    # Its part in the interface

    @property
    def _interface_(self) -> "Interface | None":
        return None if self._scene_ is None or self._gone_ else interface_of(self._scene_._game_)

    @property
    def _is_shown_(self) -> bool:
        is_visible = self._active_ and not self._gone_ and all(node.visible for node in lineage(self))
        return is_visible and not has_vanished(self)

    @property
    def _takes_focus_(self) -> bool:
        return self.focusable and not self._greyed_ and self._is_shown_

    def _set_(self, flag: str, value: bool, signal: Signal[bool] | None = None) -> None:
        if getattr(self, flag) != value:
            setattr(self, flag, value)
            self._restate_()
            if signal is not None:
                signal.emit(value)

    def _moved_(self) -> None:
        if (interface := self._interface_) is not None:
            interface.disturb(self._top_ or self)

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if (interface := self._interface_) is not None:
            interface.pointer.invalidate(self)
            interface.disturb()

    def _activity_changed_(self) -> None:
        self._moved_()

    def _attach_(self) -> None:
        super()._attach_()
        self._inherit_()
        if self._interface_ is not None:
            self._interface_.admit(self)
            watch_appearance(self._parent_ if self._top_ is None else None, self._interface_.disturb)

    def _leave_(self) -> None:
        super()._leave_()
        if self._scene_ is not None:
            interface_of(self._scene_._game_).dismiss(self, self._scene_)


def interface_of(game: GameContext) -> "Interface":
    from nodes.ui.routing.interface import Interface  # which a game with no widgets never loads

    return game.services[Interface]


def theme_of(node: object) -> Theme:
    """A node that is not a widget hands down an attribute named `theme`, if that is one."""
    themes = (getattr(above, "theme", None) for above in lineage(node if isinstance(node, Node) else None))
    return next((theme for theme in themes if isinstance(theme, Theme)), DARK)
