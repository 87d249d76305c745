"""What all widgets have: a theme, states, and a part in the pointer and the focus."""

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar, Unpack, cast

from nodes.core.affine import Area, Point
from nodes.core.checks import flag, instance_of, optional
from nodes.core.construction import construction_of
from nodes.core.context import GameContext
from nodes.core.draw_list import DrawList
from nodes.core.drawn import has_vanished
from nodes.core.lifecycle import lineage, walk
from nodes.core.markup import Markup
from nodes.core.markup_parser import parse_markup
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property, class_default
from nodes.core.registry import connectable, register
from nodes.core.spatial import watch_appearance
from nodes.core.tweens.tween import ChannelTween
from nodes.picking.pickable import Pickable
from nodes.sound import Sound
from nodes.ui.checks import Anchor, Sides, drop_filter
from nodes.ui.layout import LayoutNode
from nodes.ui.painter import ThemePainter
from nodes.ui.theme import DARK, State, Theme
from physics import World
from reactor import Signal, Translatable, Vector, act_as

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem

N = TypeVar("N", bound=Node)

_MANAGED = frozenset(["position", "scale", "visible", "tint", "frame", "image", "filter"])
_MANAGED |= {"text", "width", "color", "size", "font", "fallbacks"}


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
    takes_pointer: bool
    tooltip: object
    drag_payload: object
    drag_preview: object
    accepts_drop: Callable[[Any], object] | bool | None


class Drop(NamedTuple):
    """The value of a widget's `dropped`."""

    payload: Any
    """The source's `drag_payload`, as it was when the drag began."""
    source: "Widget"
    point: Vector
    """Where the pointer is, in the target's own coordinates. For keys and gamepads it is the middle."""


def _popup_content(value: object, what: str) -> object:
    if isinstance(value, Node) and not isinstance(value, LayoutNode):
        raise TypeError(f"{what} is a text, a widget, or a function that makes either: not {value!r}")
    if inspect.iscoroutinefunction(value):
        raise TypeError(f"{what} has to give its text or its widget at once, so it cannot be async")
    if isinstance(value, Markup) or (isinstance(value, Translatable) and isinstance(value.text, Markup)):
        parse_markup(str(value))  # so that a mistake does not wait for a player's pointer
    return None if isinstance(value, str) and not value else value


@register
class Widget(LayoutNode, Pickable):
    """A rectangle in a user interface. A plain one is empty room: `Widget(grow=1)` pushes its neighbours apart."""

    hover_changed = Signal[bool]()
    focus_changed = Signal[bool]()
    back = Signal[None](replaceable=True)
    """Emitted for Escape or the gamepad's B, on the nearest widget round the focus whose `back` is listened to."""
    drag_started = Signal[None]()
    """Emitted when the player picks up the widget's `drag_payload`."""
    drag_ended: "Signal[Widget | None]" = Signal[Any]()
    """Emitted after each `drag_started`, with the widget that takes the payload, or with None."""
    dropped = Signal[Drop]()
    """Emitted when the player puts down a payload on the widget, and its `accepts_drop` agrees."""

    _reserved_ = "unfocus"
    _is_selection_base_ = True
    _is_solid_ = False  # it hides what is behind it from the pointer
    _is_control_ = False  # it gets the pointer's presses, also those on what is inside it
    _follows_drags_ = False  # it keeps a finger that moves sideways on it from the scrolling view round it
    _keeps_clicked_focus_: ClassVar[bool] = False
    _own_theme_: Theme | None = None
    _theme_listeners_: tuple[Callable[[], None], ...] = ()
    _own_disabled_ = _is_disabled_ = _wants_focus_ = _hovered_ = _pressed_ = _focused_ = False
    _is_listened_to_ = _is_dragged_ = False
    _is_in_popup_ = False  # it is part of a tooltip or of a drag's preview, and takes no input

    def _get_theme_(self) -> Theme:
        return self._theme_

    def _set_theme_(self, theme: Theme | None) -> None:
        self._own_theme_ = theme
        self._propagate_()

    def _set_disabled_(self, disabled: bool) -> None:
        if disabled != self._own_disabled_:
            self._own_disabled_ = disabled
            self._propagate_()

    def _register_(self) -> None:
        if self._ui_ is not None:
            self._ui_.add(self)

    def _tooltip_changed_(self) -> None:
        if (ui := self._ui_) is not None:
            ui.add(self)
            ui.tooltips.refresh(self)

    focusable: bool = class_default(False, changed=_register_, doc="Whether the widget can have the focus.")
    theme = Property(
        None,
        check=optional(instance_of(Theme)),
        get=_get_theme_,
        set=_set_theme_,
        saved=lambda widget: widget._own_theme_,
        doc="The widget's own theme, or else that of the nearest node above it that has one.",
    )
    disabled: Property[bool, bool] = Property(
        False,
        check=flag,
        get=lambda widget: widget._is_disabled_,
        set=_set_disabled_,
        saved=lambda widget: widget._own_disabled_,
        doc="Whether it and all in it are greyed out and take no input. It still hides the game from the pointer.",
    )
    autofocus = Property(
        False,
        changed=_register_,
        doc="Whether it, or its first control, takes the focus as it appears. While it shows, something has the focus.",
    )
    tooltip = Property(
        None,
        check=_popup_content,
        changed=_tooltip_changed_,
        doc="Shown when the pointer or the focus rests on it: a text, a widget, or a function that makes either.",
    )
    drag_payload: Property[object, Any] = Property(
        None, changed=_register_, doc="What the player picks up by dragging the widget. With None it cannot be dragged."
    )
    drag_preview = Property(
        None,
        check=_popup_content,
        doc="What follows a drag, given as a `tooltip` is. None is a copy of the widget's first image or text.",
    )
    accepts_drop = Property(
        None,
        check=drop_filter,
        changed=_register_,
        doc="True, False, or a function that says whether it takes a payload. With None it is no target.",
    )

    def __init__(self, **options: Unpack[WidgetOptions]) -> None:
        super().__init__(**cast(NodeOptions, options))

    @property
    def hovered(self) -> bool:
        return self._hovered_

    @property
    def focused(self) -> bool:
        if self._ui_ is not None:
            self._ui_.update()
        return self._focused_

    @connectable
    def focus(self) -> None:
        """Give the focus to the widget or its first control. Outside a scene or faded out, it waits until it shows."""
        if self._ui_ is None:
            self._wants_focus_ = True
        else:
            self._ui_.focus.enter(self)

    @connectable
    def unfocus(self) -> None:
        """Take the focus from the widget, or from the control inside it that has the focus."""
        self._wants_focus_ = False
        if self._ui_ is not None:
            self._ui_.focus.leave(self)

    # Hooks for each kind of widget. Points are in the widget's own coordinates.

    def _state_changed_(self) -> None:
        """Called when the widget's state or theme has changed."""
        self.queue_repaint()

    def _hover_at_(self, point: Point) -> None: ...

    def _press_at_(self, point: Point, count: int) -> None:
        """The left button has gone down on the widget. `count` is 2 for a double click."""

    def _drag_to_(self, point: Point) -> None: ...

    def _click_(self) -> None:
        """The left button has gone down and up on the widget."""

    def _activate_(self) -> None:
        """Enter, Space or the gamepad's A has been pressed while the widget has the focus."""

    def _step_(self, right: int, down: int) -> bool:
        """Return whether the widget uses a direction, which otherwise moves the focus. The next three do likewise."""
        return False

    def _key_(self, control: str, is_repeat: bool) -> bool:
        return False

    def _type_(self, text: str, is_pasted: bool) -> bool:
        return False

    def _wheel_(self, by: Vector) -> bool:
        return False

    @property
    def _focused_part_(self) -> "Widget":
        """The part that keys pick up from and put down on while the widget has the focus, and whose tooltip shows."""
        return self

    @property
    def _focus_span_(self) -> Point:
        """The top and the bottom of the part that a view round it shows while it has the focus."""
        half = self.size.y / 2
        return -half, half

    # Its looks

    @property
    def _state_(self) -> State:
        if self._is_disabled_:
            return "disabled"
        return "pressed" if self._pressed_ else "hovered" if self._hovered_ else "normal"

    @property
    def _radius_(self) -> float:
        return self._theme_.radius

    def _painter_(self, canvas: DrawList) -> ThemePainter:
        return ThemePainter(canvas, self._theme_, self._state_)

    def local_bounds(self) -> Area:
        width, height = self._size_
        return -width / 2, -height / 2, width / 2, height / 2

    def _play_sound_(self, name: str) -> None:
        """The sound belongs to the game, so that a click which closes a menu is heard to its end."""
        if (path := self._theme_.sounds.get(name)) is not None:
            act_as(self.game.runtime.owner, lambda: Sound(path).play())

    def _propagate_(self) -> None:
        for node in walk(self):
            if isinstance(node, Widget):
                node._inherit_()

    def _inherit_(self) -> None:
        above = next((node for node in lineage(self._parent_) if isinstance(node, Widget)), None)
        self._is_disabled_ = self._own_disabled_ or (above is not None and above._is_disabled_)
        self._is_in_popup_ = type(self)._is_in_popup_ or (above is not None and above._is_in_popup_)
        self._theme_ = self._own_theme_ or theme_of(self._parent_)
        self._relayout_()
        self._state_changed_()
        for listener in self._theme_listeners_:
            listener()

    def _check_entry_(self, world: World) -> None:
        if self._own_theme_ is not None or self._root_ is None:
            for skin in self._theme_.skins.values():
                skin.picture()
            for path in self._theme_.sounds.values():
                Sound(path)

    # Its part in the interface

    @property
    def _ui_(self) -> "UiSystem | None":
        return None if self._scene_ is None or self._gone_ else self.game.services[ui_system]

    @property
    def _is_shown_(self) -> bool:
        is_visible = self._active_ and not self._gone_ and all(node.visible for node in lineage(self))
        return is_visible and not has_vanished(self)

    @property
    def _takes_focus_(self) -> bool:
        return self.focusable and not (self._is_disabled_ or self._is_in_popup_) and self._is_shown_

    @property
    def _blocks_pointer_(self) -> bool:
        """Whether it is solid or the game has given it a use for the pointer, and the pointer may reach it."""
        uses = self.tooltip, self.drag_payload, self.accepts_drop
        blocks = self._is_solid_ or self._is_listened_to_ or any(use is not None for use in uses)
        return blocks and not self._is_in_popup_ and not any(each._is_out_of_view_ for each in widgets_around(self))

    def _pointer_listened_to_(self) -> None:
        if not self._is_listened_to_:
            self._is_listened_to_ = True
            self._register_()

    def _set_state_(self, name: str, value: bool, signal: Signal[bool] | None = None) -> None:
        if getattr(self, name) != value:
            setattr(self, name, value)
            self._state_changed_()
            if signal is not None:
                signal.emit(value)

    def _moved_(self) -> None:
        if (ui := self._ui_) is not None:
            ui.invalidate(self._root_ or self)

    def _view_changed_(self) -> None:
        if (ui := self._ui_) is not None:
            for part in walk(self):
                if isinstance(part, Widget):
                    ui.pointer.add(part)

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if (ui := self._ui_) is not None:
            ui.pointer.invalidate(self)
            ui.invalidate()

    def _activity_changed_(self) -> None:
        self._moved_()

    def _attach_(self) -> None:
        super()._attach_()
        self._inherit_()
        if (ui := self._ui_) is not None:
            ui.add(self)
            watch_appearance(self._parent_ if self._root_ is None else None, ui.invalidate)

    def _leave_(self) -> None:
        super()._leave_()
        if self._scene_ is not None:
            self.game.services[ui_system].remove(self, self._scene_)

    def _say_goodbye_(self) -> None:
        super()._say_goodbye_()
        for content in (self.tooltip, self.drag_preview):
            if isinstance(content, Widget):
                content.destroy()


def ui_system(game: GameContext) -> "UiSystem":
    """Make the widgets' service. A run's own is `game.services[ui_system]`."""
    from nodes.ui.routing.system import UiSystem  # which a game with no widgets never loads

    return UiSystem(game)


def widgets_around(node: Node | None) -> list[Widget]:
    """The widgets at and above a node, from the nearest outwards."""
    return [each for each in lineage(node) if isinstance(each, Widget)]


def managed(part: N) -> N:
    """Mark a part whose looks its widget keeps setting, so that scene files leave those out."""
    construction_of(part).managed = _MANAGED
    return part


def theme_of(node: object) -> Theme:
    """The nearest theme at or above a node. Any node can give one, in an attribute named `theme`."""
    themes = (getattr(above, "theme", None) for above in lineage(node if isinstance(node, Node) else None))
    return next((theme for theme in themes if isinstance(theme, Theme)), DARK)
