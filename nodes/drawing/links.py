"""The pointer on a label's links."""

from typing import TYPE_CHECKING

from nodes.picking.hit_tester import pointer_in
from nodes.picking.pickable import Click
from reactor import Connection

if TYPE_CHECKING:
    from nodes.drawing.label import Label


class Links:
    """Turns a label's pointer signals into those of its links. It is made once one of the latter is listened to."""

    def __init__(self, label: "Label") -> None:
        self._label = label
        self.hovered: str | None = None
        self._pressed: str | None = None
        self._watching: list[Connection] = []
        label.pointer_entered.connect(self._watch, owner=label)
        label.pointer_exited.connect(self._stop_watching, owner=label)
        label.pointer_pressed.connect(self._press, owner=label)
        label.pointer_clicked.connect(self._click, owner=label)

    def _watch(self) -> None:
        """A link may also come under a pointer that is still, as the text moves or is revealed."""
        label = self._label
        self._watching += [
            signal.connect(self._look, owner=label) for signal in (label.input.pointer.moved, label.game.tick)
        ]
        self._look()

    def _stop_watching(self) -> None:
        while self._watching:
            self._watching.pop().disconnect()
        self._hover(None)

    def _look(self, _: object = None) -> None:
        point = pointer_in(self._label)
        self._hover(None if point is None else self._label.link_at(point))

    def _hover(self, link: str | None) -> None:
        if link != self.hovered:
            self.hovered = link
            self._label.queue_repaint()
            self._label.link_hovered.emit(link)

    def _press(self, click: Click) -> None:
        if click.button == "mouse.left":
            self._pressed = self._label.link_at(click.point)

    def _click(self, click: Click) -> None:
        link = self._label.link_at(click.point)
        if click.button == "mouse.left" and link is not None and link == self._pressed:
            self._label.link_clicked.emit(link)
