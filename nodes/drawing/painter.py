"""Keeping a scene's stage in step with its nodes, at a cost that follows what has changed."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from nodes.colors import RGBA
from nodes.tree.lifecycle import walk
from nodes.tree.node import Node
from nodes.tree.spatial import Spatial
from render import ROOT, Atlas, Image, Quad, Stage, Tracks

if TYPE_CHECKING:
    from nodes.tree.scene import Scene

FIRST_CHILD_RANK = 2**32
"""A node's own pieces take the ranks below, and so lie behind its children."""


class Piece(NamedTuple):
    """A rectangle of an image, at a place in a node's own coordinates."""

    image: Image
    texels: tuple[int, int, int, int]
    """Left, top, width, height."""
    left: float
    top: float
    nearest: bool = False
    color: RGBA | None = None


@dataclass(slots=True)
class _Rows:
    own: int
    pieces: list[int] = field(default_factory=list)
    tracks: list[int] = field(default_factory=list)


class Painter:
    """Only nodes that draw, and those above them, get rows. A scene that is never drawn has no painter."""

    def __init__(self, scene: "Scene", atlas: Atlas) -> None:
        self.stage = Stage()
        self.moved: dict[Spatial, None] = {}
        self.changed: dict[Spatial, None] = {node: None for node in walk(scene) if node._is_drawn_}
        self._scene = scene
        self._atlas = atlas
        self._tracks = Tracks()
        self._rows: dict[Spatial, _Rows] = {}
        self._expiring: dict[Spatial, float] = {}
        self._bodies: set[Spatial] = set()
        self._density = 1.0

    def forget(self, node: Node) -> None:
        for book in (self.moved, self.changed, self._expiring):
            book.pop(node, None)
        self._bodies.discard(node)
        if (rows := self._rows.pop(node, None)) is not None:
            node._painter_ = None
            for track in rows.tracks:
                self._tracks.remove(track)
            for row in (*rows.pieces, rows.own):
                self.stage.remove(row)

    def update(self, now: float, density: float) -> None:
        """Bring the stage to game time `now`, for a picture with `density` pixels to one of the game's."""
        density = 2.0 ** math.ceil(math.log2(density) - 0.01)  # in steps, so that a resize makes few new glyphs
        if density != self._density:
            self._density = density
            self.changed.update((node, None) for node, rows in self._rows.items() if rows.pieces)
        self.changed.update((node, None) for node, time in self._expiring.items() if time <= now)
        while self.changed:
            self._paint(cast(Node, self.changed.popitem()[0]))
        if self.moved:
            self.stage.set_values(
                [self._rows[node].own for node in self.moved], [n._values_at_(None) for n in self.moved]
            )
            self.moved.clear()
        self._tracks.apply(self.stage, now)
        if self._bodies:
            self.stage.place(self._scene._poses_())

    def _rows_of(self, node: Node) -> _Rows:
        if node not in self._rows:
            parent = node._parent_
            if parent is not None and parent not in self._rows:
                self.changed[parent] = None
            above = ROOT if parent is None else self._rows_of(parent).own
            self._rows[node] = _Rows(self.stage.add(above, FIRST_CHILD_RANK + node._rank_))
            node._painter_ = self
        return self._rows[node]

    def _paint(self, node: Node) -> None:
        rows, (slot, turned) = self._rows_of(node), node._source_()
        self.moved[node] = None
        self.stage.arrange(rows.own, node._z_, not (node._visible_ and node._enabled_), node._is_overlay_)
        self.stage.set_source(rows.own, slot, turned)
        if slot >= 0:
            self._bodies.add(node)
        else:
            self._bodies.discard(node)
        self._follow_tweens(node, rows)
        if node._is_drawn_:
            self._lay_pieces(node, rows)
            self._expiring.pop(node, None)
            if (time := node._looks_change_at_()) != math.inf:
                self._expiring[node] = time

    def _follow_tweens(self, node: Node, rows: _Rows) -> None:
        while rows.tracks:
            self._tracks.remove(rows.tracks.pop())
        for channel, tween in node._tweens_.items():
            if tween.origin is not None and tween.seconds > 0:
                part = channel - tween.first
                span = (tween.origin, tween.seconds, tween.start[part], tween.end[part])
                rows.tracks.append(self._tracks.add(rows.own, channel, span, tween.curve))

    def _lay_pieces(self, node: Node, rows: _Rows) -> None:
        pieces = node._pieces_(self._density)
        plain = len(pieces) == 1 and pieces[0].color is None
        self.stage.set_quad(rows.own, self._quad(pieces[0]) if plain else None)
        figures = node._figures_()
        if pieces and not plain:
            figures = np.array([(*self._quad(piece), *(piece.color or (1, 1, 1, 1))) for piece in pieces])
        count = 0 if figures is None else len(figures)
        while len(rows.pieces) > count:
            self.stage.remove(rows.pieces.pop())
        while len(rows.pieces) < count:
            rows.pieces.append(self.stage.add(rows.own, len(rows.pieces)))
        if figures is not None:
            self.stage.set_figures(rows.pieces, figures)

    def _quad(self, piece: Piece) -> Quad:
        page, x, y = self._atlas.place(piece.image)
        left, top, width, height = piece.texels
        sides = width / piece.image.density, 0, 0, height / piece.image.density
        x, y = x + left, y + top
        return Quad(piece.left, piece.top, *sides, x, y, x + width, y + height, page, piece.nearest)
