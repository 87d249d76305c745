"""The part of a node that says how it, and all below it, is drawn."""

from typing import ClassVar, NamedTuple

from nodes.core.affine import Area, Point
from nodes.core.checks import flag, optional
from nodes.core.draw_options import checked_blend, checked_layers
from nodes.core.material import Material, check_if_loadable, uniforms_for_batches
from nodes.core.properties import Property
from nodes.core.render_link import RenderLink
from nodes.core.spatial import Spatial
from render import BLENDS, Style


def _material(material: Material | None, name: str) -> Material | None:
    if material is not None:
        if not isinstance(material, Material):
            raise TypeError(f'{name} must be a shader, such as Material("dissolve.glsl"), or None: not {material!r}')
        check_if_loadable(material)
    return material


class Layering(NamedTuple):
    """What a layer does to the nodes below it."""

    order: float
    parallax: Point
    origin: Point | None
    """Where a camera is when the layer is not shifted. None is the middle of the picture."""


class Appearance(Spatial):
    _has_texel_grid_: ClassVar[bool] = False  # a snapping camera puts the corner of its bounds on a whole pixel
    _is_drawn_by_parts_: ClassVar[bool] = False  # its children paint it, but `pick` finds the node itself
    _is_out_of_view_ = False  # it is known to be clipped away, so the renderer skips it and all below it

    def queue_repaint(self) -> None:
        """Have `on_paint` called again before the next picture. Calling it often costs next to nothing."""
        if self._render_link_ is not None:
            self._render_link_.unpainted[self] = None

    def _resync_(self) -> None:
        """Say that its place in the order of drawing, or the body that it is drawn from, has changed."""
        if self._render_link_ is not None:
            self._render_link_.unsynced[self] = None

    def _restyle_(self) -> None:
        if self._render_link_ is not None:
            self._render_link_.unstyled[self] = None

    def _visibility_changed_(self) -> None:
        if self._appearance_listener_ is not None:
            self._appearance_listener_()
        self._resync_()

    visible = Property(
        True, changed=_visibility_changed_, doc="An invisible node hides all below it, and goes on working."
    )
    z = Property(
        0.0,
        changed=_resync_,
        doc="Added to the parent's. Higher is drawn in front, and among equals the later in the tree.",
    )
    y_sort = Property(
        False,
        changed=_resync_,
        doc="Among its children of equal `z`, the lower is drawn in front. A y-sorted child's own children join them.",
    )
    sort_offset = Property(0.0, changed=_resync_, doc="How far below its position its feet are, for a y-sorted parent.")
    blend = Property(
        None,
        check=checked_blend,
        changed=_restyle_,
        doc="How it and all below it mix with what is behind. None inherits the parent's.",
    )
    material = Property(
        None, check=_material, changed=_restyle_, doc="The shader for it and all below it. None inherits the parent's."
    )
    lit = Property(
        None,
        check=optional(flag),
        changed=_restyle_,
        doc="Whether lights and darkness act on it and all below it. None inherits the parent's.",
    )
    visibility_layers = Property(
        None,
        check=optional(checked_layers),
        changed=_restyle_,
        doc="Cameras with one of these names in their `cull_mask` show it and all below it. "
        'None inherits the parent\'s, or "default".',
    )

    def _render_style_(self, link: RenderLink) -> Style | None:
        """The node's changes to its inherited style. Asked for when it gets a render item, and after `_restyle_`."""
        if self.blend is None and self.material is None and self.lit is None and self.visibility_layers is None:
            return None
        style = Style()
        if self.material is not None:
            style.material, style.uniforms = self.material, uniforms_for_batches(self.material)
        if self.visibility_layers is not None:
            style.layers = frozenset(self.visibility_layers)
        if self.blend is not None:
            style.blend = BLENDS[self.blend]
        if self.lit is not None:
            style.lit = int(self.lit)
        return style

    # What picking has to know of the picture, in a run that may have no renderer

    def _layering_(self) -> Layering | None:
        """A layer's order and parallax."""
        return None

    def _clip_area_(self) -> Area | None:
        """The part of its own coordinates outside which its children do not show."""
        return None

    def _foot_at_(self, point: Point) -> float | None:
        """For a node that draws tiles, each of which is y-sorted by itself: the foot of the front tile at a point."""
        return None
