"""The lights and occluders of one space.

They are items of the render tree, in spaces of their own that are never drawn directly. So the tree moves, tints, hides
and culls them in compiled code, as it does sprites.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from render.tree.batch import Batch
from render.tree.items import RenderItem, Space
from render.tree.lights import RGB
from render.tree.render_tree import RenderTree
from render.tree.viewers import shows
from render.view import Point, View


@dataclass(frozen=True)
class Ambience:
    """The settings of an ambient light."""

    color: RGB
    occlusion: float
    occlusion_radius: float
    resolution: float | None


@dataclass(frozen=True)
class Sun:
    """The settings of a directional light, which shines along its item's x axis."""

    color: RGB
    elevation: float
    shadow_length: float
    """A length of 0 casts no shadows."""
    spread: float
    """The angle that its disc fills."""


class LightSet:
    def __init__(self, tree: RenderTree) -> None:
        self.point_lights = Space()
        """Quads as `light_quad` makes them."""
        self.edges = Space()
        """Quads as `outlines.edge_quads` makes them."""
        self.global_lights = Space()
        """Items whose `custom` is an `Ambience` or a `Sun`."""
        self.users = 0
        self._tree = tree
        self._batches: WeakKeyDictionary[object, dict[Space, Batch]] = WeakKeyDictionary()

    def has_light(self, view: View) -> bool:
        return any(_shown(self.global_lights, view)) or any(_shown(self.point_lights, view))

    def ambiences(self, view: View) -> Iterator[tuple[Ambience, RenderItem]]:
        return ((item.custom, item) for item in _shown(self.global_lights, view) if isinstance(item.custom, Ambience))

    def suns(self, view: View) -> Iterator[tuple[Sun, RenderItem]]:
        return ((item.custom, item) for item in _shown(self.global_lights, view) if isinstance(item.custom, Sun))

    def cull(self, space: Space, camera: object, view: View, reach: Point) -> Batch:
        """A batch of the space's quads within `reach` of a view's centre, and some more."""
        batches = self._batches.setdefault(camera, {})
        batch = batches.get(space) or batches.setdefault(space, Batch())
        batch.pack(self._tree, space, *view.centre, *reach, view.parallax, view.cull_mask)
        return batch


def _shown(space: Space, view: View) -> Iterator[RenderItem]:
    return (item for item in space.order if shows(view.cull_mask, item.style.layers))


def tinted(color: RGB, item: RenderItem) -> RGB:
    return (
        color[0] * item.tint_red * item.alpha,
        color[1] * item.tint_green * item.alpha,
        color[2] * item.tint_blue * item.alpha,
    )
