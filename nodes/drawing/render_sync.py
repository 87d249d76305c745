"""Keeping a scene's render tree in step with its nodes, at a cost that follows what has changed."""

from typing import cast

from librt.vecs import vec

from nodes.core.affine import Area
from nodes.core.draw_list import DrawCommand, DrawList
from nodes.core.drawn import is_left_out, layering_of, paints
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.render_link import RenderLink
from nodes.core.scene import Scene
from nodes.core.spatial import Solved
from nodes.core.state import channel_tweens, channel_values, drawn_rotation, is_constrained, sibling_rank
from nodes.drawing.repaint_schedule import RepaintSchedule
from reactor import Clock
from render import (
    ROTATION,
    Atlas,
    ChannelMix,
    CustomDraw,
    LightSet,
    MixedChannels,
    RenderItem,
    RenderTree,
    Space,
    Style,
    Track,
    TweenTracks,
    View,
    Viewer,
    shows,
)

FIRST_CHILD_RANK = 2**32
"""A node's extra items take the ranks below this, and so lie behind its children."""
_NOTHING = DrawCommand(vec[float]())


class RenderSync(RenderLink):
    """Only the nodes that paint, and those above them, get render items."""

    def __init__(self, scene: Scene, atlas: Atlas) -> None:
        super().__init__(scene)
        self.tree = RenderTree()
        self.items: dict[Node, RenderItem] = {}
        self.target_spaces: dict[Node, Space] = {}
        """The space inside each render target. A target comes after any target that it is inside."""
        self.light_sets: dict[Space, LightSet] = {}
        """The lights and occluders of each space that has any."""
        self.parallax_readers: set[Node] = set()
        """Nodes whose painting has copied their parallax, so that a change to a layer above them repaints them."""
        self._atlas = atlas
        self._atlas_generation = 0
        self._tracks: dict[Clock, TweenTracks] = {}
        self._tracks_of: dict[Node, list[Track]] = {}
        self._mixes = MixedChannels()
        self._mixes_of: dict[Node, list[ChannelMix]] = {}
        self._constrained: dict[Node, RenderItem] = {}
        self._extra_items: dict[Node, list[RenderItem]] = {}  # for a painting of several commands
        self._repaints = RepaintSchedule(self._views_of, self.items, self._extra_items)
        self._views: dict[Space | None, list[View]] = {}

    def forget(self, node: Node) -> None:
        self.unpainted.pop(node, None)
        if (item := self.items.pop(node, None)) is None:
            return
        self.unstyled.pop(node, None)
        self.unsynced.pop(node, None)
        self._repaints.forget(node)
        self._drop_tracks(node)
        if item.isolates:
            self._views.pop(self.target_spaces.pop(node), None)
        for each in (*self._extra_items.pop(node, ()), item):
            if each.custom is not None:
                cast(CustomDraw, each.custom).release()
            self.tree.remove(each)
        self.link(node, None)

    def release_graphics(self) -> None:
        """Free what the items have in GL. Each makes that again when it is next drawn."""
        for item in (*self.items.values(), *(each for extra in self._extra_items.values() for each in extra)):
            if item.custom is not None:
                cast(CustomDraw, item.custom).release()

    def set_views(self, space: Space, views: list[View], density: float) -> None:
        """Say through which views a space is about to be drawn, and with how many pixels to one of the game's."""
        before, self._views[space] = self._views.get(space), views
        if not views:
            return
        if views != before:
            space.viewers = [Viewer(view.zoom, *view.centre, *view.reach, view.cull_mask) for view in views]
        space.density = density

    def place_items(self) -> None:
        """The first half of a frame's update: give every item its style and its transform."""
        tree = self.tree
        tree.begin()
        if self._atlas_generation != self._atlas.generation:
            self._atlas_generation = self._atlas.generation
            self.unpainted.update((node, None) for node in walk(self.scene) if paints(node))
            self.unstyled.update((node, None) for node in self.items if node.material is not None)  # for new code
        for node in cast(dict[Node, None], self.unpainted):
            if node not in self.items:
                self._add(node)
        while self.unstyled:
            self._restyle(node := cast(Node, self.unstyled.popitem()[0]))
            if self.parallax_readers and layering_of(node) is not None:
                self.unpainted.update((below, None) for below in walk(node) if below in self.parallax_readers)
        while self.unsynced:
            self._sync(cast(Node, self.unsynced.popitem()[0]))
        for clock, tracks in tuple(self._tracks.items()):
            tracks.apply(clock.now)
            if clock.is_closed:
                del self._tracks[clock]
        self._mixes.apply()
        solved: Solved = {}
        for node, item in self._constrained.items():
            item.set_channel(ROTATION, drawn_rotation(node, solved))
        if tree.follows_poses():
            tree.set_poses(self.scene.world.poses())
        tree.compose()

    def paint_items(self, now: float) -> None:
        """The second half: repaint the nodes that have asked for it, and those whose painting has run out."""
        self.unpainted.update(self._repaints.every_frame.items())
        self._paint_queued()
        for node in self._repaints.unpainted_frames():
            self._paint(node, self.items[node])
        self.tree.finish()
        self.unpainted.update(dict.fromkeys(self._repaints.due(now)))
        if self.unpainted:
            self._paint_queued()
            self.tree.finish()

    def _views_of(self, item: RenderItem) -> list[View]:
        style = item.present_style()
        return [view for view in self._views.get(style.space, []) if shows(view.cull_mask, style.layers)]

    def _add(self, node: Node) -> RenderItem:
        parent = node.parent
        above = self.tree.root if parent is None else self.items.get(parent) or self._add(parent)
        item = self.items[node] = self.tree.add(above, FIRST_CHILD_RANK + sibling_rank(node))
        self.link(node, item)
        self._restyle(node)
        self._sync(node)
        return item

    def _restyle(self, node: Node, clip: Area | None = None) -> None:
        item, style = self.items[node], self.style_of(node)
        if clip is None and item.own_style is not None and item.own_style.clip is not None:
            clip = item.own_style.window
        if clip is not None:
            style = style or Style()
            style.clip, style.window = item, clip
        item.set_style(style)

    def _sync(self, node: Node) -> None:
        item = self.items[node]
        item.set_order(node.z, is_left_out(node), node.y_sort, node.sort_offset)
        self.tree.follow_pose(item, *self.pose_source(node))
        item.write(0, channel_values(node))
        self._drop_tracks(node)
        if is_constrained(node):
            self._constrained[node] = item
        for channel, tween in channel_tweens(node).items():
            if tween.mix is not None:
                self._mixes.add(tween.mix, item)
                self._mixes_of.setdefault(node, []).append(tween.mix)
            elif channel == tween.first and tween.origin is not None and tween.seconds > 0:
                span = tween.origin, tween.seconds, tween.start, tween.end
                tracks = self._tracks.get(tween.clock) or self._tracks.setdefault(tween.clock, TweenTracks())
                self._tracks_of.setdefault(node, []).extend(tracks.add(item, channel, *span, tween.curve))

    def _drop_tracks(self, node: Node) -> None:
        for track in self._tracks_of.pop(node, ()):
            TweenTracks.remove(track)
        for mix in self._mixes_of.pop(node, ()):
            self._mixes.remove(mix)
        self._constrained.pop(node, None)

    def _paint_queued(self) -> None:
        nodes, self.unpainted = self.unpainted, {}  # a repaint that a painting asks for waits for the next pass
        for node in cast(dict[Node, None], nodes):
            if (item := self.items.get(node)) is not None and paints(node):
                self._paint(node, item)

    def _paint(self, node: Node, item: RenderItem) -> None:
        canvas = DrawList(self._views_of, self._atlas, item)
        node.on_paint(canvas)
        commands = canvas.finish() or [_NOTHING]
        if node not in self.items:
            raise RuntimeError(f"{node!r} was moved or destroyed by its own on_paint, which must only draw")
        if canvas.clip_area is not None or item.own_style is not None:
            self._clip(node, item, canvas.clip_area)
        is_plain = len(commands) == 1 and commands[0].custom is item.custom is commands[0].foot is None
        if is_plain and commands[0].sprites is None and node not in self._extra_items:
            item.set_quads(commands[0].quads)
        else:
            self._distribute(node, item, commands)
        self._repaints.note(node, canvas)

    def _clip(self, node: Node, item: RenderItem, area: Area | None) -> None:
        style = item.own_style
        if style is not None and style.clip is not None:
            if area is None:
                style.clip = None
                self._restyle(node)
            else:
                style.window = area
        elif area is not None:
            self._restyle(node, area)

    def _distribute(self, node: Node, item: RenderItem, commands: list[DrawCommand]) -> None:
        """The first command goes in the node's own item, unless it is sorted by itself, and the others below that."""
        if commands[0].foot is not None or commands[0].sprites is not None:
            commands = [_NOTHING, *commands]
        items = [item, *self._extra_items.pop(node, ())]
        for unused in {old.custom for old in items} - {command.custom for command in commands} - {None}:
            cast(CustomDraw, unused).release()
        while len(items) > len(commands):
            self.tree.remove(items.pop())
        while len(items) < len(commands):
            items.append(self.tree.add(item, len(items)))
        for each, command in zip(items, commands, strict=True):
            if command.sprites is not None:
                each.set_sprites(command.sprites)
            elif command.custom is None:
                each.set_quads(command.quads)
            else:
                left, top, right, bottom = map(float, command.bounds)
                each.set_custom(command.custom, (left, top, right, bottom))
            if each is not item:
                each.set_order(0.0, False, False, float(command.foot or 0.0))
        item.flatten(any(command.foot is not None for command in commands))
        if len(items) > 1:
            self._extra_items[node] = items[1:]
