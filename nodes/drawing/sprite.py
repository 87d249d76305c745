"""Images, and sheets of frames."""

from collections.abc import Mapping
from typing import Any, Unpack

from nodes.animation import slices
from nodes.animation.animated import Animated
from nodes.animation.frames import slice_named
from nodes.core.affine import Area
from nodes.core.asset import Asset, as_given, is_sheet_file
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_grid, filter_property, frames_of
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.sheets.exported import ExportedSheet, SliceTrack
from nodes.core.sheets.loading import FrameSource, content_of, frame_source
from nodes.drawing.normal_map import NormalMap
from nodes.picking.pickable import Pickable
from physics import World
from reactor import AssetError, AssetPath, Pair, Vector, current_runtime, number, pair
from render import Filter, Frame, Image, Sheet

SpriteImage = AssetPath | Image | Sheet


@register
class Sprite(Animated, Pickable):
    """An image, centred on its position. `frames` cuts it into a sheet: a count in one row, or columns and rows.

    In place of an image it takes the JSON of a sheet from Aseprite or of an atlas from TexturePacker.
    """

    _has_texel_grid_ = True
    _pivot_: tuple[float, float] | str | None = None
    _grid_ = (1, 1)
    _normal_map_: NormalMap | None = None
    _variants_: Mapping[float, FrameSource] = {}

    def _get_image_(self) -> SpriteImage:
        return as_given(self._image_)

    def _set_image_(self, image: SpriteImage) -> None:
        source = frame_source(image)
        if current_runtime() is not None:
            self._check_(source)
        if self._animation_ is not None and self._count_in_(source) != self._count_():
            self._animation_.stop()
        self._image_ = source

    def _get_frames_(self) -> int | tuple[int, int]:
        return self._grid_[0] if self._grid_[1] == 1 else self._grid_

    def _get_variants_(self) -> Mapping[float, SpriteImage] | None:
        return {zoom: as_given(each) for zoom, each in self._variants_.items()} or None

    def _get_normal_map_(self) -> NormalMap | None:
        return self._normal_map_

    def _set_normal_map_(self, normals: AssetPath | Image | NormalMap | None) -> None:
        normals = normals if normals is None or isinstance(normals, NormalMap) else NormalMap(normals)
        if normals is not None and current_runtime() is not None:
            self._fitted_(normals, self._image_)
        self._normal_map_ = normals

    def _get_pivot_(self) -> Vector:
        return Vector(*self._present_pivot_())

    def _set_pivot_(self, pivot: Pair | str | None) -> None:
        if isinstance(pivot, str) and current_runtime() is not None:
            self._slice_keys_(pivot)
        self._pivot_ = pivot if pivot is None or isinstance(pivot, str) else pair(pivot, "pivot")

    image = Property(
        get=_get_image_,
        set=_set_image_,
        changed=Node.queue_repaint,
        doc="The image or sheet that it shows. A new image is cut into the same frames.",
    )
    frames: Property[Any, int | tuple[int, int]] = Property(
        1,
        get=_get_frames_,
        fixed="make a new one, or set `image` to a render.Sheet",
        doc="How the image is cut: into this many frames in one row, or into columns and rows.",
    )
    variants: Property[Any, Mapping[float, SpriteImage] | None] = Property(
        None,
        get=_get_variants_,
        fixed="make a new one",
        doc="Other images, each of which is shown at this one's size while the camera's zoom is at most its key.",
    )
    normal_map = Property(
        None,
        get=_get_normal_map_,
        set=_set_normal_map_,
        changed=Node.queue_repaint,
        doc="How its surface faces the lights. It is laid out as the image is, and variants go without.",
    )
    filter = filter_property(mipmaps=True)
    pivot = Property(
        None,
        get=_get_pivot_,
        set=_set_pivot_,
        changed=Node.queue_repaint,
        saved=lambda sprite: sprite._pivot_,
        doc="The point of the frame that is at its position: (0, 0) is the top-left corner, and (0.5, 1) the feet. "
        "It also takes the name of a slice, and then follows that from frame to frame. "
        "None is each frame's pivot in an atlas, or else its middle.",
    )
    flip_x = Property(False, changed=Node.queue_repaint, doc="Mirrors the image about the pivot, but not the children.")
    flip_y = Property(False, changed=Node.queue_repaint, doc="Turns the image upside down, but not the children.")

    def __init__(
        self,
        image: SpriteImage,
        *,
        frames: int | tuple[int, int] = 1,
        frame: int | str = 0,
        filter: Filter = "linear",
        pivot: Pair | str | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        variants: Mapping[float, SpriteImage] | None = None,
        normal_map: AssetPath | Image | NormalMap | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        if frames != 1:
            if isinstance(image, Sheet) or is_sheet_file(image):
                raise ValueError("a sheet says where its own frames are: leave out `frames`")
            self._grid_ = checked_grid(frames)
        if filter != "linear":
            self.filter = filter
        if flip_x or flip_y:
            self.flip_x, self.flip_y = flip_x, flip_y
        if variants:
            self._variants_ = {
                number(zoom, "a variant's zoom"): frame_source(variants[zoom]) for zoom in sorted(variants)
            }
        self.image = image
        if normal_map is not None:
            self.normal_map = normal_map
        if pivot is not None:
            self.pivot = pivot
        if frame:
            self._frame_ = self._checked_(frame)

    @property
    def size(self) -> Vector:
        """The size of one frame, in the game's pixels, before scaling."""
        return Vector(*self._frame_size_())

    def _frame_size_(self) -> tuple[float, float]:
        image, frames = self._cut_(self._image_)
        width, height = frames[self.frame].size
        return width / image.density, height / image.density

    def slice(self, name: str) -> slices.Slice | None:
        """Where a slice of its Aseprite sheet is on the present frame, if it is on that one."""
        if (key := slices.key_on(self._slice_keys_(name), self.frame)) is None:
            return None
        image, frames = self._cut_(self._image_)
        (width, height), (x, y), unit = frames[self.frame].size, self._present_pivot_(), 1 / image.density
        sides = -unit if self.flip_x else unit, -unit if self.flip_y else unit
        return slices.placed(key, (x * width, y * height), *sides)

    def slice_image(self, name: str) -> Image:
        """What the present frame shows inside a slice, as for a `NineSlice`."""
        key, export = slices.key_on(self._slice_keys_(name), self.frame), self._export_()
        if key is None or export is None:
            raise LookupError(f'the slice "{name}" is not on frame {self.frame}')
        return slices.cut_out(export, self.frame, key, name)

    def _arguments_(self) -> dict[str, Any]:
        return {"image": self.image, "frames": self._get_frames_(), "variants": self._get_variants_()}

    def _slice_keys_(self, name: str) -> SliceTrack:
        return slice_named(self._export_(), name, self)

    def _present_pivot_(self) -> tuple[float, float]:
        if self._pivot_ is None:
            is_unread = isinstance(self._image_, Asset) and current_runtime() is None
            sheet = None if is_unread else self._sheet_()
            return (0.5, 0.5) if sheet is None else sheet.frames[self.frame].pivot
        if not isinstance(self._pivot_, str):
            return self._pivot_
        width, height = self._cut_(self._image_)[1][self.frame].size
        x, y = slices.pivot_on(self._slice_keys_(self._pivot_), self.frame) or (width / 2, height / 2)
        return x / width, y / height

    def _sheet_(self) -> Sheet | None:
        return _sheet_in(self._image_)

    def _fitted_(self, normals: NormalMap, source: FrameSource) -> Image:
        sheet = _sheet_in(source)
        if isinstance(sheet, ExportedSheet) and sheet.repacking is not None:
            return sheet.repacking.applied_to(normals.fitted_to(sheet.repacking.source))
        return normals.fitted_to(self._cut_(source)[0])

    def _count_(self) -> int:
        return self._count_in_(self._image_)

    def _count_in_(self, source: FrameSource) -> int:
        sheet = _sheet_in(source)
        return self._grid_[0] * self._grid_[1] if sheet is None else len(sheet.frames)

    def _cut_(self, source: FrameSource) -> tuple[Image, tuple[Frame, ...]]:
        return frames_of(content_of(source), self._grid_)

    def _check_(self, source: FrameSource) -> None:
        count = len(self._cut_(source)[1])
        if self._normal_map_ is not None:
            self._fitted_(self._normal_map_, source)
        if self.frame >= count:
            raise IndexError(f"this sprite shows frame {self.frame}, and the new sheet has only {count}")
        for variant in self._variants_.values():
            image, frames = self._cut_(variant)
            if len(frames) != count:
                raise AssetError(f"the variant {image.name} has {len(frames)} frames, and its sprite {count}")

    def _check_entry_(self, world: World) -> None:
        self._check_(self._image_)

    def local_bounds(self) -> Area:
        """The left, top, right and bottom of its frame."""
        (width, height), (x, y) = self._frame_size_(), self._present_pivot_()
        left, top = width * (x - 1 if self.flip_x else -x), height * (y - 1 if self.flip_y else -y)
        return left, top, left + width, top + height

    def on_paint(self, canvas: DrawList) -> None:
        image, frames = self._cut_(self._image_)
        frame, shown = self.frame, self._image_
        texels, (x, y), (width, height), pivot = frames[frame]
        across = down = 1 / image.density  # a texel, in the game's pixels
        if self._variants_ and (step := canvas.zoom_step(list(self._variants_))) < len(self._variants_):
            image, frames = self._cut_(shown := list(self._variants_.values())[step])
            across, down = across * width / frames[frame].size[0], down * height / frames[frame].size[1]
            texels, (x, y), (width, height), _ = frames[frame]
        elif (normals := self._normal_map_) is not None:
            image = canvas.with_normals(image, self._fitted_(normals, shown), normals.green == "up")
        across, down = -across if self.flip_x else across, -down if self.flip_y else down
        pivot_x, pivot_y = pivot if self._pivot_ is None else self._present_pivot_()
        left, top = (x - width * pivot_x) * across, (y - height * pivot_y) * down
        canvas.image_region(image, texels, left, top, texels[2] * across, texels[3] * down, self.filter)
        if self._animation_ is not None and (schedule := self._animation_.schedule()) is not None:
            cut = image, _sheet_in(self._image_), _sheet_in(shown), self._grid_, across, down
            canvas.flipbook(frame, (cut, self._pivot_, self.filter), schedule)


def _sheet_in(source: FrameSource) -> Sheet | None:
    """The source's sheet, if it is one. A plain image stays unread, so a grid can be animated before a run."""
    content = source.get() if isinstance(source, Asset) and is_sheet_file(source.path) else source
    return content if isinstance(content, Sheet) else None
