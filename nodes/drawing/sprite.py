"""Pictures, and sheets of frames."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Literal, Unpack

from nodes.asset import Asset
from nodes.drawing.painter import Piece
from nodes.tree.node import Node, NodeOptions
from physics import World
from reactor import Activity, AssetError, AssetPath, Vector, current_runtime
from render import Image, load_image

Filter = Literal["linear", "nearest"]


class Sprite(Node):
    """An image, centred on its position. `frames` cuts it into a sheet: a count in one row, or columns and rows."""

    _is_drawn_ = True
    _animation_: "Animation | None" = None

    def __init__(
        self,
        image: AssetPath | Image,
        *,
        frames: int | tuple[int, int] = 1,
        frame: int = 0,
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        if filter not in ("linear", "nearest"):
            raise ValueError(f'filter must be "linear" or "nearest", not {filter!r}')
        self._columns_, self._rows_ = (frames, 1) if isinstance(frames, int) else map(operator.index, frames)
        if min(self._columns_, self._rows_) < 1:
            raise ValueError(f"a sheet has at least one column and one row, not {frames}")
        self._nearest_ = filter == "nearest"
        self._frame_ = self._checked_(frame)
        self.image = image

    @property
    def image(self) -> AssetPath | Image:
        """Set it to show another image, cut into the same frames."""
        return self._image_.path if isinstance(self._image_, Asset) else self._image_

    @image.setter
    def image(self, image: AssetPath | Image) -> None:
        self._image_ = image if isinstance(image, Image) else Asset(image, "image", load_image)
        if current_runtime() is not None:
            self._sheet_()
        self._repaint_()

    @property
    def size(self) -> Vector:
        """Of one frame, in the game's pixels, before scaling."""
        sheet = self._sheet_()
        return Vector(sheet.width / self._columns_ / sheet.density, sheet.height / self._rows_ / sheet.density)

    @property
    def frame(self) -> int:
        """Counted along the rows, from 0. Setting it stops an animation."""
        return self._frame_ if self._animation_ is None else self._animation_.frame

    @frame.setter
    def frame(self, frame: int) -> None:
        frame = self._checked_(frame)
        if self._animation_ is not None:
            self._animation_.stop()
        self._frame_ = frame
        self._repaint_()

    def animate(self, frames: Iterable[int] | None = None, *, fps: float = 12, loop: bool = True) -> "Animation":
        """Show `frames` (or all) in turn, in place of any other animation. Without `loop` the last one stays."""
        order = [self._checked_(frame) for frame in (range(self._columns_ * self._rows_) if frames is None else frames)]
        if not order or not 0 < fps < math.inf:
            raise ValueError("an animation needs at least one frame, and an fps above 0")
        if self._animation_ is not None:
            self._animation_.stop()
        return Animation(self, order, fps, loop)

    def _checked_(self, frame: int) -> int:
        if not 0 <= operator.index(frame) < self._columns_ * self._rows_:
            raise IndexError(f"no frame {frame}: this sprite has frames 0 to {self._columns_ * self._rows_ - 1}")
        return int(frame)

    def _sheet_(self) -> Image:
        sheet = self._image_.get() if isinstance(self._image_, Asset) else self._image_
        if sheet.width % self._columns_ or sheet.height % self._rows_:
            raise AssetError(
                f"{sheet.name} is {sheet.width} by {sheet.height} pixels, which does not divide into "
                f"{self._columns_} by {self._rows_} frames. Check `frames`, or the image's size."
            )
        return sheet

    def _check_entry_(self, world: World) -> None:
        self._sheet_()

    def _pieces_(self, density: float) -> Sequence[Piece]:
        sheet = self._sheet_()
        width, height = sheet.width // self._columns_, sheet.height // self._rows_
        row, column = divmod(self.frame, self._columns_)
        left, top = -width / sheet.density / 2, -height / sheet.density / 2
        return [Piece(sheet, (column * width, row * height, width, height), left, top, self._nearest_)]

    def _looks_change_at_(self) -> float:
        return math.inf if self._animation_ is None else self._animation_.next_frame_at

    def _own_state_(self) -> object:
        return self.frame


class Animation(Activity):
    """What `sprite.animate` returns. The frame is worked out from the time, so no event is needed to turn it."""

    _EARLY = 1e-9  # so that rounding cannot hold a frame past the tick on which it changes

    def __init__(self, sprite: Sprite, frames: list[int], fps: float, loop: bool) -> None:
        super().__init__(sprite, math.inf if loop else len(frames) / fps)
        self._sprite = sprite
        self._frames = frames
        self._fps = fps
        sprite._animation_ = self
        self._begin()

    @property
    def frame(self) -> int:
        count = len(self._frames)
        return self._frames[self._step() % count if self.seconds == math.inf else min(self._step(), count - 1)]

    @property
    def next_frame_at(self) -> float:
        return math.inf if self.origin is None else self.origin + (self._step() + 1) / self._fps - 2 * self._EARLY

    def _step(self) -> int:
        return int((self.elapsed + self._EARLY) * self._fps)

    def _label(self) -> str:
        return "an animation"

    def _retimed(self) -> None:
        self._sprite._repaint_()

    def _ended(self) -> None:
        self._sprite._frame_, self._sprite._animation_ = self.frame, None
        self._sprite._repaint_()
