"""Keeping a scene's stage in step with its nodes, at a cost that follows what has changed."""

from typing import TYPE_CHECKING, cast

from librt.vecs import vec

from nodes.core.affine import Area
from nodes.core.draw_list import DrawList, Part
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.render_link import RenderLink
from nodes.core.state import channel_tweens, channel_values, sibling_rank
from nodes.drawing.repaints import Repaints
from render import Atlas, CustomDraw, LightSet, RenderItem, RenderTree, Space, Style, Track, TweenTracks, View

if TYPE_CHECKING:
    from nodes.core.scene import Scene
    from nodes.drawing.target import RenderTarget

FIRST_CHILD_RANK = 2**32
"""A node's own parts take the ranks below, and so lie behind its children."""
_NOTHING = Part(vec[float]())


class RenderSync(RenderLink):
    """Only nodes that draw, and those above them, get rows."""

    def __init__(self, scene: "Scene", atlas: Atlas) -> None:
        super().__init__()
        self.stage = RenderTree()
        self.targets: dict[RenderTarget, Space] = {}
        """Each with the space inside it, and after any that it is inside."""
        self.rigs: dict[Space, LightSet] = {}
        """The lights and occluders of each space that has any."""
        self._scene = scene
        self._atlas = atlas
        self._generation = 0
        self._tracks = TweenTracks()
        self._tracks_of: dict[Node, list[Track]] = {}
        self._parts: dict[Node, list[RenderItem]] = {}  # the rows that a node's painting takes besides its own
        self._repaints = Repaints(self.views_of, self._parts)
        self._views: dict[Space | None, list[View]] = {}

    def forget(self, node: Node) -> None:
        self.unpainted.pop(node, None)
        if (row := node._render_item_) is None:
            return
        self.unstyled.pop(node, None)
        self.unsynced.pop(node, None)
        self._repaints.forget(node)
        self._drop_tracks(node)
        if row.isolates:
            self._views.pop(self.targets.pop(cast("RenderTarget", node)), None)
        for part in (*self._parts.pop(node, ()), row):
            if part.custom is not None:
                cast(CustomDraw, part.custom).release()
            self.stage.remove(part)
        self.unlink(node)

    def see(self, space: Space, views: list[View], density: float) -> None:
        """Say through which views a space is about to be drawn, with how many pixels to one of theirs."""
        before, self._views[space] = self._views.get(space), views
        if not views:
            return
        if views != before:
            space.zoom = max(view.zoom for view in views)
            boxes = [(*view.centre, *view.reach) for view in views]
            space.left, space.top = min(x - w for x, _, w, _ in boxes), min(y - h for _, y, _, h in boxes)
            space.right, space.bottom = max(x + w for x, _, w, _ in boxes), max(y + h for _, y, _, h in boxes)
        space.density = density * space.zoom

    def views_of(self, row: RenderItem) -> list[View]:
        return self._views.get(row.present_style().space, [])

    def update(self, now: float) -> None:
        """Bring the stage to game time `now`."""
        stage = self.stage
        stage.begin()
        if self._generation != self._atlas.generation:
            self._generation = self._atlas.generation
            self.unpainted.update((node, None) for node in walk(self._scene) if node._is_drawn_)
        for node in cast(dict[Node, None], self.unpainted):
            if node._render_item_ is None:
                self._add(node)
            else:
                self.unsynced[node] = None
        while self.unstyled:
            self._style(cast(Node, self.unstyled.popitem()[0]))
        while self.unsynced:
            self._sync(cast(Node, self.unsynced.popitem()[0]))
        self._tracks.apply(now)
        if stage.follows_poses():
            stage.place(self._scene.world.poses())
        stage.compose()
        for target in self.targets:
            target._look_inside_(self)
        if self.unpainted:
            self._paint_all()
        for turned in self._repaints.turn_pages(now):
            self._paint(turned, cast(RenderItem, turned._render_item_))
        stage.finish()
        self.unpainted.update(dict.fromkeys(self._repaints.due(now)))
        if self.unpainted:
            self._paint_all()
            stage.finish()

    def _add(self, node: Node) -> RenderItem:
        parent = node.parent
        above = self.stage.root if parent is None else parent._render_item_ or self._add(parent)
        row = self.stage.add(above, FIRST_CHILD_RANK + sibling_rank(node))
        self.link(node, row)
        self._style(node)
        self._sync(node)
        return row

    def _style(self, node: Node, window: Area | None = None) -> None:
        row, style = node._render_item_, node._render_style_(self)
        assert row is not None
        if window is None and row.own_style is not None and row.own_style.clip is not None:
            window = row.own_style.window
        if window is not None:
            style = style or Style()
            style.clip, style.window = row, window
        row.restyle(style)

    def _sync(self, node: Node) -> None:
        row = node._render_item_
        assert row is not None
        row.arrange(node.z, not (node.visible and node.enabled), node.y_sort, node.sort_offset)
        self.stage.follow(row, *node._source_())
        row.write(0, channel_values(node))
        self._drop_tracks(node)
        for channel, tween in channel_tweens(node).items():
            if channel == tween.first and tween.origin is not None and tween.seconds > 0:
                span = tween.origin, tween.seconds, tween.start, tween.end
                self._tracks_of.setdefault(node, []).extend(self._tracks.add(row, channel, *span, tween.curve))

    def _drop_tracks(self, node: Node) -> None:
        for track in self._tracks_of.pop(node, ()):
            self._tracks.remove(track)

    def _paint_all(self) -> None:
        nodes, self.unpainted = self.unpainted, {}  # what a painting asks for waits for the next
        for node in cast(dict[Node, None], nodes):
            if node._is_drawn_ and node._render_item_ is not None:
                self._paint(node, node._render_item_)

    def _paint(self, node: Node, row: RenderItem) -> None:
        canvas = DrawList(self.views_of, self._atlas, row)
        node.on_paint(canvas)
        canvas.lift()
        if canvas.window is not None or row.own_style is not None:
            self._clip(node, row, canvas.window)
        parts = canvas.parts
        if len(parts) == 1 and parts[0].custom is row.custom is parts[0].foot is None and node not in self._parts:
            row.set_quads(parts[0].quads)  # as most are
        else:
            self._lay(node, row, parts)
        self._repaints.note(node, canvas)

    def _clip(self, node: Node, row: RenderItem, window: Area | None) -> None:
        style = row.own_style
        if style is not None and style.clip is not None:
            if window is None:
                style.clip = None
                self._style(node)
            else:
                style.window = window
        elif window is not None:
            self._style(node, window)

    def _lay(self, node: Node, row: RenderItem, parts: list[Part]) -> None:
        """The first part goes in the node's own row, unless it has a foot, and the others in rows under that."""
        if not parts or parts[0].foot is not None:
            parts = [_NOTHING, *parts]
        rows = [row, *self._parts.pop(node, ())]
        for unused in {old.custom for old in rows} - {part.custom for part in parts} - {None}:
            cast(CustomDraw, unused).release()
        while len(rows) > len(parts):
            self.stage.remove(rows.pop())
        while len(rows) < len(parts):
            rows.append(self.stage.add(row, len(rows)))
        for each, part in zip(rows, parts, strict=True):
            if part.custom is None:
                each.set_quads(part.quads)
            else:
                left, top, right, bottom = map(float, part.bounds)
                each.set_custom(part.custom, (left, top, right, bottom))
            if each is not row:
                each.arrange(0.0, False, False, float(part.foot or 0.0))
        row.scatter(any(part.foot is not None for part in parts))
        if len(rows) > 1:
            self._parts[node] = rows[1:]
