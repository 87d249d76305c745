"""Modal dialogs, each shown as a scene in front."""

import math
from typing import Any, Unpack

import trio

from nodes.core.affine import Point
from nodes.core.draw_list import DrawList
from nodes.core.node import Node
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import connectable, register
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import covered_scene, scene_of
from nodes.ui.containers import Canvas, Panel
from nodes.ui.scrolling import ScrollView
from nodes.ui.theme import Theme
from nodes.ui.widget import Widget, WidgetOptions, theme_of
from reactor import Audience, Completion, Owner, Translatable, current_owner, waiting_for

OPENING_SECONDS = 0.14
MOST_SHRINKING = 0.6
"""The least scale at which a dialog is fitted to the picture's height."""


@register
class Dialog(Panel):
    """A panel that `show` puts in front of everything, until `close` or Escape.

    Input that its widgets leave goes to its own scripts and to those of the nodes in it, and not to the game.
    """

    dismissible = Property[bool, bool](
        get=lambda dialog: dialog._dismissible_,
        fixed=MAKE_ANEW,
        doc="Whether Escape and the gamepad's B close the dialog.",
    )
    closed_by = Property[str | None, str | None](
        get=lambda dialog: dialog._closed_by_,
        fixed=MAKE_ANEW,
        doc="An action that closes the dialog, such as the one that opened it.",
    )

    skippable = Property[bool, bool](
        get=lambda dialog: dialog._skippable_,
        fixed=MAKE_ANEW,
        doc="Whether the dialog closes by itself while a cutscene is skipped. Any other dialog stops the skip.",
    )

    _reserved_ = "close"
    _result_of_skip_: object = None

    def __init__(
        self,
        *children: Widget | str | Translatable,
        dismissible: bool = True,
        closed_by: str | None = None,
        skippable: bool = False,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(*children, **options)
        self._dismissible_, self._closed_by_, self._skippable_ = dismissible, closed_by, skippable
        self._closing_action_ = None if closed_by is None else self.input[closed_by]
        self._dialog_scene_: DialogScene | None = None
        self._early_results_: list[object] = []
        if dismissible:
            self.back.connect(self.close)
        if closed_by is not None:
            self.input.pressed.connect(self._close_on_)

    async def show(self, *, pause: bool = True) -> Any:
        """Return what is passed to `close`, or None. With `pause`, the caller's scene is paused meanwhile."""
        await trio.lowlevel.checkpoint_if_cancelled()
        if self._dialog_scene_ is not None or self._gone_:
            raise RuntimeError("this dialog has been shown already: make a new one")
        if self._early_results_:
            self.destroy()
            return self._early_results_[0]
        caller, game = current_owner(), self.game
        scene = scene_of(caller) if isinstance(caller, Node) else None
        theme = self._own_theme_ or theme_of(caller if scene else next(reversed(game.scenes), None))
        stage = self._dialog_scene_ = DialogScene(self, theme)
        tie = None if pause or scene is None else _PauseLink(caller, stage)
        try:
            with waiting_for("the player to answer a dialog"):
                return await game.services[SceneStack].run(stage, scene if pause else None)
        finally:
            if tie is not None:
                tie.complete(None)

    @connectable
    def close(self, result: object = None) -> None:
        """Have `show` return `result`. If the dialog has yet to be shown, `show` will do so at once."""
        if self._dialog_scene_ is not None:
            self._dialog_scene_.finish(result)
        elif not self._early_results_:
            self._early_results_.append(result)

    def _close_on_(self, control: str) -> None:
        if (
            self._closing_action_ is not None
            and control in self._closing_action_.controls
            and not control.startswith("mouse.")
        ):
            self.close()

    def _say_goodbye_(self) -> None:
        super()._say_goodbye_()
        self.close()


class _Backdrop(ScrollView, Canvas):
    """Scales down a dialog that is too large for the picture, or scrolls one that would get too small to read."""

    _is_solid_ = _is_control_ = False
    _shrunk_ = 1.0

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        painter.state = "normal"
        painter.box(self._box_, self._theme_.backdrop)
        self._draw_bar_(painter)

    def _spare_padding_(self) -> Point | None:
        return Canvas._spare_padding_(self)

    def _arrange_(self) -> None:
        box, extent = self._box_, 0.0
        for dialog in self._laid_out_():
            dialog._fit_(box, 0.5, 0.5)
            across, down = (room / max(side, 1) for room, side in zip(self._size_, dialog._size_, strict=True))
            scrolls = down < MOST_SHRINKING * min(1, across)
            if self._scene_ is not None and (scale := min(1, across, 1 if scrolls else down)) != self._shrunk_:
                dialog.scale = self._shrunk_ = scale
            if scrolls:
                extent = 2 * math.ceil(dialog._size_[1] * self._shrunk_ / 2 + self._theme_.padding)
                dialog._move_home_((dialog._home_[0], self._set_extent_(extent) + extent / 2))
        self._set_extent_(extent)
        if self._is_solid_ != (extent > 0):
            self._is_solid_ = self._is_control_ = extent > 0
            self._register_()


class DialogScene(Scene):
    name = "Dialog"
    _is_dialog_ = True

    def __init__(self, dialog: Dialog, theme: Theme) -> None:
        super().__init__()
        self.dialog, self._is_skippable_ = dialog, dialog._skippable_
        self.audience = Audience(self._includes_)
        backdrop = self.add(_Backdrop(dialog, theme=theme, autofocus=True, opacity=0))
        backdrop.tween("opacity", to=1, seconds=OPENING_SECONDS, ease="quad_out")

    def _skip_(self) -> None:
        self.dialog.close(self.dialog._result_of_skip_)

    def _includes_(self, owner: Owner | None) -> bool:
        return isinstance(owner, Node) and dialog_scene_of(scene_of(owner)) is self


def dialog_scene_of(scene: Scene | None) -> DialogScene | None:
    """The scene itself if it is a dialog's, or else the scene of a dialog that is playing it, if there is one."""
    while scene is not None and not isinstance(scene, DialogScene):
        scene = covered_scene(scene)
    return scene


class _PauseLink(Completion[None]):
    """Pauses a dialog while the node that showed it is paused."""

    def __init__(self, caller: Any, stage: Scene) -> None:
        super().__init__(caller)
        self._scene = stage

    def _freeze(self) -> None:
        self._scene.pause()

    def _thaw(self) -> None:
        self._scene.resume()
