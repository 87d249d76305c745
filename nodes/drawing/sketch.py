"""Nodes that show lines and filled shapes."""

from collections.abc import Sequence
from typing import ClassVar, Unpack

import numpy as np

from nodes.core.affine import Area, Point
from nodes.core.construction import CheckArguments, FileKey, Table, Unsavable
from nodes.core.draw_list import DrawList
from nodes.core.figures import FIGURES, Figures
from nodes.core.lifecycle import is_shown
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.picking.outlines import in_figures
from reactor import did_you_mean, signature_of
from render import Floats
from render.figures import FRINGE, MARGIN, TRIANGLE


@register
class Sketch(Node, Figures):
    """Antialiased figures in the node's own coordinates. They stay, in the order they were drawn, until `clear`.

    Where a method takes a point, a size or a colour, it also takes an array of them, and draws them all at once.
    """

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self._drawn_: list[Floats] = []
        self._calls_ = None if isinstance(self, LiveSketch) else []

    def clear(self) -> None:
        """Remove every figure."""
        self._drawn_.clear()
        if self._calls_:
            self._calls_.clear()
        self.queue_repaint()

    def local_bounds(self) -> Area | None:
        return None if (figures := self._figures_()) is None else _bounds_of(figures)

    def hit_test(self, point: Point) -> bool:
        """A figure that has only an outline counts as filled, and a transparent one does not count."""
        return (figures := self._figures_()) is not None and in_figures(figures, point)

    def on_paint(self, canvas: DrawList) -> None:
        if (figures := self._figures_()) is not None:
            canvas.quads(figures)

    def _keep_(self, quads: Floats) -> None:
        self._drawn_.append(quads)
        self.queue_repaint()

    def _figures_(self) -> Floats | None:
        if len(self._drawn_) > 1:
            self._drawn_ = [np.concatenate(self._drawn_)]
        return self._drawn_[0] if self._drawn_ else None

    def _figures_for_file_(self) -> list[Table]:
        """A recorded call keeps its arrays uncopied, so this draws the figures again on a blank sketch, as a check."""
        again, tables = Sketch(), []
        for name, args, keywords in self._calls_ or ():
            FIGURES[name](again, *args, **keywords)
            _, *parameters = signature_of(FIGURES[name]).parameters
            tables.append({"draw": name, **dict(zip(parameters, args, strict=False)), **keywords})
        if not np.array_equal(again._figures_(), self._figures_()):  # type: ignore[arg-type]
            raise Unsavable("were drawn from arrays that have changed since: draw from copies")
        return tables

    def _draw_from_file_(self, tables: Sequence[Table], check: CheckArguments) -> None:
        self.clear()
        for arguments in map(dict, tables):
            if (name := str(arguments.pop("draw", ""))) not in FIGURES:
                hint = did_you_mean(name, FIGURES)
                raise LookupError(f'each figure has draw = one of {", ".join(FIGURES)}: not "{name}"{hint}')
            getattr(self, name)(**check(FIGURES[name], arguments, f"a {name}"))

    _file_keys_: ClassVar[tuple[FileKey, ...]] = (
        FileKey(
            "figures",
            Sequence[Table],
            _figures_for_file_,
            _draw_from_file_,
            "Calls, each named by its `draw`.",
            inspected=False,
        ),
    )


@register
class LiveSketch(Sketch):
    """A sketch that is cleared and drawn again, by its `draw`, for every picture.

    Its figures are in the world's coordinates, wherever the node is. A headless game never calls `draw`.
    """

    _reserved_ = "draw"
    _file_keys_ = ()

    def draw(self) -> None:
        """Override it to draw what the game looks like now. It must change nothing else."""

    def local_bounds(self) -> Area | None:
        """None: its figures exist only where frames are drawn, so a game that asked about them would not replay."""
        return None

    def hit_test(self, point: Point) -> bool:
        return False

    def on_paint(self, canvas: DrawList) -> None:
        canvas.repaint_next_frame()
        self._drawn_.clear()
        if is_shown(self):
            self._act_(self.draw)
        if (figures := self._figures_()) is not None:
            world = self._world_at_(None)
            figures[:, :2] -= world.x, world.y
            figures[:, :6] = world.inverse().directions(figures[:, :6].reshape(-1, 2)).reshape(-1, 6)
            canvas.quads(figures)

    def queue_repaint(self) -> None:
        """It is painted for every picture anyway."""


def _bounds_of(quads: Floats) -> Area | None:
    kinds = quads[:, 10]
    flat, rounded = quads[kinds == TRIANGLE], quads[(kinds != TRIANGLE) & (kinds != FRINGE)]
    # A box's quad has a margin. Its round corners are the corners of a smaller box, grown by their radius.
    halves, radii = rounded[:, 6:8], rounded[:, 8:9]
    shares = (halves - radii) / (halves + MARGIN) / 2
    middles = rounded[:, :2] + (rounded[:, 2:4] + rounded[:, 4:6]) / 2
    reach = abs(rounded[:, 2:4]) * shares[:, :1] + abs(rounded[:, 4:6]) * shares[:, 1:] + radii
    corners = flat[:, :2], flat[:, :2] + flat[:, 2:4], flat[:, :2] + flat[:, 4:6]
    if not len(points := np.concatenate([middles - reach, middles + reach, *corners])):
        return None
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom
