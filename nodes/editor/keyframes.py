"""The clip that is open on the timeline: showing it at a time, and changing its keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from nodes.animation.clip_player import ClipPlayer, TrackTable, keys_of
from nodes.animation.tracks import ClipTrack
from nodes.core.node import Node
from nodes.core.properties import properties_of
from nodes.scene_files.property_table import AnyProperty
from nodes.scene_files.schema import schema_of
from reactor import muted

if TYPE_CHECKING:
    from nodes.editor.state import EditorState

_AXES = {"position": ("x", "y")}


class OpenClip:
    """The pose is set on the preview's nodes alone. An edit of a property that has a track sets a key instead."""

    def __init__(self, state: "EditorState") -> None:
        self.path: str | None = None
        self.time = 0.0
        self._state = state

    @property
    def player(self) -> ClipPlayer | None:
        node = None if self.path is None else self._state.preview.nodes.get(self.path)
        return node if isinstance(node, ClipPlayer) else None

    @property
    def tracks(self) -> Sequence[TrackTable]:
        return () if (player := self.player) is None else player.tracks

    @property
    def seconds(self) -> float:
        given = 0.0 if (player := self.player) is None else player.seconds or 0.0
        return max([given, *(float(key[0]) for track in self.tracks for key in track["keys"])])

    def open(self, player: Node | None) -> None:
        """None closes the timeline. The nodes get the file's values back."""
        state = self._state
        path = None if player is None else state.path_of(player)
        state.finish_edit()
        self.path, self.time = path, 0.0
        state.rebuild()

    def scrub(self, time: float) -> None:
        self.time = max(0.0, round(time, 6))
        self.pose()

    def pose(self) -> None:
        with self._state.reporting(), muted():
            for table in self.tracks:
                track = self._checked(table)
                value = track.state_at(self.time, 0).value
                if track.target is not None and track.is_numeric:
                    track.target.write(value)
                else:
                    setattr(track.node, table["property"], value[0] if track.is_numeric and len(value) == 1 else value)

    def track_of(self, node: Node, name: str) -> int | None:
        places = (i for i, track in enumerate(self.tracks) if track["target"] is node and track["property"] == name)
        return next(places, None)

    def takes(self, node: Node, each: AnyProperty) -> bool:
        """A property has just been set on the node. If the clip animates it, make that a key, and return true."""
        axes = _AXES.get(each.name, ())
        if self.track_of(node, each.name) is not None:
            self.set_key(node, each.name)
        elif tracked := [axis for axis in axes if self.track_of(node, axis) is not None]:
            for axis, value in {axis: getattr(node, axis) for axis in axes}.items():
                if axis in tracked:
                    self._put(node, axis, value)
                else:
                    self._state.change(node, schema_of(node).properties[axis], value)
        else:
            return False
        return True

    def set_key(self, node: Node, name: str) -> None:
        """Give the property's present value a key at the playhead."""
        axes = [axis for axis in _AXES.get(name, ()) if self.track_of(node, axis) is not None]
        for each in axes or [name]:
            self._put(node, each, properties_of(type(node))[each].value_to_save(node))

    def move_key(self, index: int, time: float, to: float) -> bool:
        """Return false, and do nothing, if another key is there."""
        keys = self.tracks[index]["keys"]
        if any(key[0] == to for key in keys):
            return False
        self._replace(index, [(to, *key[1:]) if key[0] == time else key for key in keys])
        return True

    def ease_key(self, index: int, time: float, ease: str | None) -> None:
        keys, rest = self.tracks[index]["keys"], () if ease is None else (ease,)
        self._replace(index, [(*key[:2], *rest) if key[0] == time else key for key in keys])

    def remove_key(self, index: int, time: float | None) -> None:
        """A track goes with its last key. None removes them all."""
        self._replace(index, [key for key in self.tracks[index]["keys"] if time not in (None, key[0])])

    def _put(self, node: Node, name: str, value: Any) -> None:
        if (index := self.track_of(node, name)) is None:
            self._change(len(self.tracks), TrackTable(target=node, property=name, keys=[(self.time, value)]))
            return
        keys = {key[0]: key for key in self.tracks[index]["keys"]}
        self._replace(index, [*(keys | {self.time: (self.time, value, *keys.get(self.time, ())[2:])}).values()])

    def _replace(self, index: int, keys: list[Sequence[Any]]) -> None:
        old, keys = self.tracks[index], sorted(keys, key=lambda key: key[0])
        self._change(index, TrackTable(target=old["target"], property=old["property"], keys=keys))

    def _change(self, index: int, track: TrackTable) -> None:
        assert self.player is not None
        kept = [track] if track["keys"] else []
        for each in kept:
            self._checked(each)
        tracks = (*self.tracks[:index], *kept, *self.tracks[index + 1 :])
        self._state.change(self.player, properties_of(ClipPlayer)["tracks"], tracks)

    def _checked(self, track: TrackTable) -> ClipTrack:
        assert self.player is not None
        beside = [other["property"] for other in self.tracks if other["target"] is track["target"]]
        return ClipTrack(track["target"], track["property"], keys_of(track), self.player.ease, beside)
