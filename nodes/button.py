"""A button for the mouse."""

from typing import Unpack

from nodes.colors import Color
from nodes.drawing.label import Label
from nodes.drawing.sprite import Sprite
from nodes.tree.lifecycle import lineage
from nodes.tree.node import Node, NodeOptions
from reactor import AssetPath, Pair, Signal, Vector, pair
from render import rounded_rectangle

NORMAL, HOVERED, PRESSED = range(3)
_PLAIN_TINTS = ((0.2, 0.38, 0.72), (0.3, 0.5, 0.88), (0.14, 0.28, 0.56))


class Button(Node):
    """Centred on its position. `image` is a row of three frames: normal, hovered and pressed.

    With no image it is a plain rounded rectangle of `size`, or one that fits the text. A click is a press and then a
    release of the left mouse button, both on it. Its looks are cosmetic.
    """

    clicked = Signal[None]()
    hover_changed = Signal[bool]()

    def __init__(
        self,
        text: str = "",
        *,
        image: AssetPath | None = None,
        size: Pair | None = None,
        font: AssetPath | None = None,
        text_size: float = 22,
        text_color: Color = (1, 1, 1),
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.label = Label(text, size=text_size, color=text_color, font=font, anchor="center", cosmetic=True)
        self._plain_ = image is None
        if image is None:
            width, height = self.label.extent + Vector(2, 1) * text_size if size is None else pair(size, "size")
            if min(width, height) < 1:
                raise ValueError(f"a button's size must be at least 1 by 1, not {width} by {height}")
            shape = rounded_rectangle(round(width), round(height), min(width, height) / 4)
            self._face_ = Sprite(shape, tint=_PLAIN_TINTS[NORMAL], cosmetic=True)
        elif size is not None:
            raise ValueError("a button with an image has the size of its frames: use `scale` instead of `size`")
        else:
            self._face_ = Sprite(image, frames=3, cosmetic=True)
        self.add(self._face_)
        self.add(self.label)
        self._hovered_ = self._armed_ = self._connected_ = False

    @property
    def size(self) -> Vector:
        return self._face_.size

    @property
    def hovered(self) -> bool:
        return self._hovered_

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is None or self._connected_:
            return
        self._connected_ = True
        left = self.input.key("mouse.left")
        left.pressed.connect(self._press_)
        left.released.connect(self._release_)
        self.input.pointer.moved.connect(self._look_)
        self.game.tick.connect(self._look_)  # the button may move under a pointer that does not

    def _under_pointer_(self) -> bool:
        if self._frozen_ or not self.input.pointer.inside:
            return False
        line, pointer = list(lineage(self)), self.input.pointer
        if not all(node._visible_ for node in line):
            return False
        camera, (x, y) = self.scene.active_camera, pointer.position
        if camera is not None and not any(node._is_overlay_ for node in line):
            in_front = self.scene is self.game.scenes[-1]  # whose view of the pointer a recording holds
            x, y = pointer.world if in_front else camera.screen_to_world((x, y))
        world, size = self._world_at_(None), self.size
        x, y = world.inverse_point((x, y))
        return world.determinant != 0 and abs(x) <= size.x / 2 and abs(y) <= size.y / 2

    def _look_(self, _: object = None) -> None:
        was, self._hovered_ = self._hovered_, self._under_pointer_()
        state = (PRESSED if self._armed_ else HOVERED) if self._hovered_ else NORMAL
        if self._plain_ and self._face_.tint != _PLAIN_TINTS[state]:
            self._face_.tint = _PLAIN_TINTS[state]
        elif not self._plain_ and self._face_.frame != state:
            self._face_.frame = state
        if self._hovered_ != was:
            self.hover_changed.emit(self._hovered_)

    def _press_(self) -> None:
        self._armed_ = self._under_pointer_()
        self._look_()

    def _release_(self) -> None:
        armed, self._armed_ = self._armed_, False
        self._look_()
        if armed and self._hovered_:
            self.clicked.emit()
