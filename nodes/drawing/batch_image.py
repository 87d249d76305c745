"""The image of a node that draws many sprites from arrays."""

from typing import Any

from numpy.typing import NDArray

from nodes.core.asset import as_given
from nodes.core.checks import optional, vector
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_grid, filter_property, frames_of, painted
from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.core.sheets.loading import FrameSource, content_of, frame_source
from physics import World
from reactor import AssetPath
from render import Floats, Frame, Image, Sheet

BatchSource = AssetPath | Image | Sheet | None


class BatchImage(Node):
    """What a `SpriteBatch` and a `Crowd` share."""

    _image_: FrameSource | None = None
    _grid_ = (1, 1)

    def _get_image_(self) -> BatchSource:
        return as_given(self._image_)

    def _set_image_(self, image: BatchSource) -> None:
        self._image_ = None if image is None else frame_source(image)

    def _get_frames_(self) -> int | tuple[int, int]:
        return self._grid_[0] if self._grid_[1] == 1 else self._grid_

    def _set_frames_(self, frames: int | tuple[int, int]) -> None:
        self._grid_ = checked_grid(frames)

    image = Property(
        get=_get_image_, set=_set_image_, changed=Node.queue_repaint, doc="What each sprite shows. None draws nothing."
    )
    frames = Property(
        1,
        get=_get_frames_,
        set=_set_frames_,
        changed=Node.queue_repaint,
        doc="How the image is cut: into this many frames in one row, or into columns and rows.",
    )
    pivot = painted(
        None,
        optional(vector),
        "The point of a frame that is at a sprite's position: (0.5, 1) is the feet. "
        "None is its pivot in an atlas, or its middle.",
    )
    filter = filter_property(mipmaps=True)

    @property
    def frame_names(self) -> tuple[str, ...]:
        """The names of its atlas's frames, in the order of their numbers."""
        return image.names if isinstance(image := self._loaded_(), Sheet) else ()

    def _loaded_(self) -> Image | Sheet | None:
        return None if self._image_ is None else content_of(self._image_)

    def _cut_(self) -> tuple[Image, tuple[Frame, ...]] | None:
        return None if (image := self._loaded_()) is None else frames_of(image, self._grid_)

    def _missing_frame_(self, numbers: NDArray[Any], run: int = 1) -> tuple[int, str] | None:
        """A frame that the image lacks, in runs of frames from these numbers on, and a text that says which it has."""
        if (sheet := self._cut_()) is not None and numbers.size:
            image, cut = sheet
            for frame in int(numbers.min()), int(numbers.max()) + run - 1:
                if not 0 <= frame < len(cut):
                    return frame, f"{image.name} has frames 0 to {len(cut) - 1}"
        return None

    def _draw_(self, canvas: DrawList, positions: Floats, **arrays: Any) -> None:
        if (image := self._loaded_()) is not None:
            canvas.sprites(image, positions, frames=self._grid_, pivot=self.pivot, filter=self.filter, **arrays)

    def _check_entry_(self, world: World) -> None:
        self._cut_()
