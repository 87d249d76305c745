"""The lights and occluders of one space.

They are rows of the stage, in spaces of their own that are never drawn as they are. So the stage moves, tints, hides
and culls them in compiled code, as it does sprites.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from render.tree.batch import Batch
from render.tree.items import RenderItem, Space
from render.tree.lights import RGB
from render.tree.render_tree import RenderTree
from render.view import Point, View


@dataclass(frozen=True)
class Ambience:
    color: RGB
    occlusion: float
    occlusion_radius: float
    resolution: float | None


@dataclass(frozen=True)
class Sun:
    """It shines along its row's x axis."""

    color: RGB
    elevation: float
    shadow_length: float
    """0 for no shadows."""
    spread: float
    """The angle that its disc fills."""


class LightSet:
    def __init__(self, stage: RenderTree) -> None:
        self.lamps = Space()
        """Quads as `lamp_quad` makes them."""
        self.edges = Space()
        """Quads as `outlines.edge_quads` makes them."""
        self.sky = Space()
        """Rows whose `custom` is an `Ambience` or a `Sun`."""
        self.users = 0
        self._stage = stage
        self._batches: WeakKeyDictionary[object, dict[Space, Batch]] = WeakKeyDictionary()

    def has_light(self) -> bool:
        return bool(self.sky.order or self.lamps.order)

    def ambiences(self) -> Iterator[tuple[Ambience, RenderItem]]:
        return ((row.custom, row) for row in self.sky.order if isinstance(row.custom, Ambience))

    def suns(self) -> Iterator[tuple[Sun, RenderItem]]:
        return ((row.custom, row) for row in self.sky.order if isinstance(row.custom, Sun))

    def near(self, space: Space, camera: object, view: View, reach: Point) -> Batch:
        """Its quads within `reach` of a view's centre, and some more."""
        batches = self._batches.setdefault(camera, {})
        batch = batches.get(space) or batches.setdefault(space, Batch())
        batch.pack(self._stage, space, *view.centre, *reach, view.parallax)
        return batch


def tinted(color: RGB, row: RenderItem) -> RGB:
    return (
        color[0] * row.tint_red * row.alpha,
        color[1] * row.tint_green * row.alpha,
        color[2] * row.tint_blue * row.alpha,
    )
