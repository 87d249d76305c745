"""Many sprites of one image, in arrays."""

from typing import Any, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.draw_list import DrawList
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.drawing.batch_image import BatchImage
from physics import World
from reactor import AssetPath, Pair
from render import Filter, Image, Sheet, sprite_table

# For each array: the keyword of `DrawList.sprites` that takes it, and a first value, which gives its type.
_COLUMNS: dict[str, tuple[str, Any]] = {
    "frame_numbers": ("frame", 0),
    "rotations": ("rotation", 0.0),
    "scales": ("scale", 1.0),
    "tints": ("color", (1.0, 1.0, 1.0, 1.0)),
    "flashes": ("flash", 0.0),
    "flips": ("flip_x", False),
}
_DEFAULTS = dict(_COLUMNS.values())


def _array_property(name: str, doc: str) -> Property[ArrayLike, NDArray[Any]]:
    def get(batch: Any) -> NDArray[Any]:
        batch.queue_repaint()  # the caller may change it in place
        return cast("NDArray[Any]", batch._arrays_[name])

    return Property(get=get, set=lambda batch, value: batch._set_array_(name, value), doc=doc)


@register
class SpriteBatch(BatchImage):
    """An image at each of its `positions`, in one draw call. The other arrays have a value for each position.

    Assign an array or one value for all, or write in place, as in `batch.rotations[3] = 1`. After writing into an array
    that was read before the last frame, call `queue_repaint`. With `y_sort` on it or its parent, each sprite is sorted.
    """

    positions = _array_property(
        "positions", "Where each sprite is. With another number of them, the other arrays are cut short or filled up."
    )
    frame_numbers = _array_property("frame_numbers", "The frame that each sprite shows.")
    rotations = _array_property("rotations", "The rotation of each sprite, in radians.")
    scales = _array_property("scales", "One number for each sprite.")
    tints = _array_property("tints", "Red, green, blue and alpha, which multiply the colours of each sprite.")
    flashes = _array_property("flashes", "How far each sprite is mixed towards the `flash_color`, from 0 to 1.")
    flips = _array_property("flips", "Whether each sprite is mirrored about its pivot.")

    def __init__(
        self,
        image: AssetPath | Image | Sheet,
        positions: ArrayLike = (),
        *,
        frames: int | tuple[int, int] = 1,
        pivot: Pair | None = None,
        filter: Filter = "linear",
        frame_numbers: ArrayLike = 0,
        rotations: ArrayLike = 0,
        scales: ArrayLike = 1,
        tints: ArrayLike = (1, 1, 1),
        flashes: ArrayLike = 0,
        flips: ArrayLike = False,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self._new_values_ = {name: np.array([new]) for name, (_, new) in _COLUMNS.items()}
        self._arrays_: dict[str, NDArray[Any]] = {name: new[:0].copy() for name, new in self._new_values_.items()}
        self.image, self.frames, self.pivot, self.filter = image, frames, pivot, filter
        self.positions, self.frame_numbers, self.rotations, self.scales = positions, frame_numbers, rotations, scales
        self.tints, self.flashes, self.flips = tints, flashes, flips

    def on_paint(self, canvas: DrawList) -> None:
        arrays = {keyword: self._arrays_[name] for name, (keyword, _) in _COLUMNS.items()}
        arrays["color"] = arrays["color"].clip(0, 1)  # a fade that is written in place may overshoot
        self._draw_(canvas, self._arrays_["positions"], **arrays)

    def _check_entry_(self, world: World) -> None:
        self._check_frames_(self._arrays_["frame_numbers"])

    def _check_frames_(self, numbers: NDArray[Any]) -> None:
        """Refuse frames that are not there, as a headless run would otherwise never do."""
        if missing := self._missing_frame_(numbers):
            frame, present = missing
            raise IndexError(f"no frame {frame}: {present}")

    def _set_array_(self, name: str, value: ArrayLike) -> None:
        arrays = self._arrays_
        if value is arrays.get(name):  # as after `+=`
            pass
        elif name == "positions":
            arrays[name] = sprite_table(value, **_DEFAULTS)[:, :2].copy()
            count = len(arrays[name])
            for other, new in self._new_values_.items():
                if len(old := arrays[other]) != count:
                    arrays[other] = np.concatenate([old[:count], np.repeat(new, max(count - len(old), 0), axis=0)])
        else:
            is_one = np.size(value) > 0 and np.ndim(value) < arrays[name].ndim
            table = sprite_table([(0, 0)] if is_one else arrays["positions"], **_DEFAULTS | {_COLUMNS[name][0]: value})
            if name == "frame_numbers" and self._scene_ is not None:
                self._check_frames_(np.asarray(value))
            checked = table[:, -4:] if name == "tints" else value
            arrays[name][:] = checked
            if is_one:
                self._new_values_[name][:] = checked
        self.queue_repaint()
