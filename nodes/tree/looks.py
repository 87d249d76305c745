"""The part of a node that says how it, and all below it, is drawn."""

from typing import TYPE_CHECKING

from nodes.drawing.choices import Blend, checked_blend
from nodes.drawing.material import Material
from nodes.tree.spatial import Spatial
from reactor import number
from render import BLENDS, Style

if TYPE_CHECKING:
    from nodes.drawing.painter import Painter


class Looks(Spatial):
    _visible_ = True
    _y_sort_ = False
    _z_ = _sort_offset_ = 0.0
    _blend_: Blend | None = None
    _material_: Material | None = None
    _lit_: bool | None = None

    @property
    def visible(self) -> bool:
        """An invisible node hides all below it, and goes on working."""
        return self._visible_

    @visible.setter
    def visible(self, visible: bool) -> None:
        if self._on_visible_ is not None and bool(visible) != self._visible_:
            self._on_visible_()
        self._visible_ = bool(visible)
        self._resync_()

    @property
    def z(self) -> float:
        """Added to the parent's. Higher is drawn in front, and among equals the later in the tree."""
        return self._z_

    @z.setter
    def z(self, z: float) -> None:
        self._z_ = number(z, "z")
        self._resync_()

    @property
    def y_sort(self) -> bool:
        """Among its children of equal `z`, the lower is drawn in front. A y-sorted child's own children join them."""
        return self._y_sort_

    @y_sort.setter
    def y_sort(self, y_sort: bool) -> None:
        self._y_sort_ = bool(y_sort)
        self._resync_()

    @property
    def sort_offset(self) -> float:
        """How far below its position its feet are, for a y-sorted parent."""
        return self._sort_offset_

    @sort_offset.setter
    def sort_offset(self, offset: float) -> None:
        self._sort_offset_ = number(offset, "sort_offset")
        self._resync_()

    @property
    def blend(self) -> Blend | None:
        """How it and all below it mix with what is behind. With None, it is as for its parent."""
        return self._blend_

    @blend.setter
    def blend(self, blend: Blend | None) -> None:
        self._blend_ = checked_blend(blend)
        self._restyle_()

    @property
    def material(self) -> Material | None:
        """The shader for it and all below it. With None, it is as for its parent."""
        return self._material_

    @material.setter
    def material(self, material: Material | None) -> None:
        if material is not None:
            if not isinstance(material, Material):
                raise TypeError(f'material must be a shader, such as Material("flash.glsl"), or None: not {material!r}')
            material._check_if_possible()
        self._material_ = material
        self._restyle_()

    @property
    def lit(self) -> bool | None:
        """Whether lights and darkness act on it and all below it. With None, it is as for its parent."""
        return self._lit_

    @lit.setter
    def lit(self, lit: bool | None) -> None:
        self._lit_ = None if lit is None else bool(lit)
        self._restyle_()

    def _repaint_(self) -> None:
        if self._painter_ is not None:
            self._painter_.unpainted[self] = None

    def _resync_(self) -> None:
        if self._painter_ is not None:
            self._painter_.unsynced[self] = None

    def _restyle_(self) -> None:
        if self._painter_ is not None:
            self._painter_.unstyled[self] = None

    def _row_style_(self, painter: "Painter") -> Style | None:
        """What it changes of the style that it inherits. It is asked when it gets a row, and after `_restyle_`."""
        if self._blend_ is None and self._material_ is None and self._lit_ is None:
            return None
        style = Style()
        style.material = self._material_
        if self._blend_ is not None:
            style.blend = BLENDS[self._blend_]
        if self._lit_ is not None:
            style.lit = int(self._lit_)
        return style
