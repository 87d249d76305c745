"""A clip as a node, which a scene file can hold and the editor's timeline can change."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, Unpack, get_args

from nodes.animation.clip import Clip
from nodes.animation.timeline import AtEnd
from nodes.animation.tracks import Key
from nodes.core.checks import one_of, optional, positive
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property, properties_of
from nodes.core.registry import connectable, register
from nodes.core.tweens.easing import EASES, curve_of
from reactor import Signal, did_you_mean, is_destroyed, not_negative


class TrackTable(TypedDict):
    target: Node
    property: str
    keys: Sequence[Sequence[Any]]
    """Each is a time and a value, and perhaps the name of the ease on the way there."""


class ClipPlayerOptions(NodeOptions, total=False):
    tracks: Iterable[TrackTable]
    seconds: float | None
    ease: str
    at_end: AtEnd
    autoplay: bool


def _checked_tracks(tracks: Iterable[TrackTable], name: str) -> tuple[TrackTable, ...]:
    """A file names only declared properties, so that it cannot reach a private attribute."""
    for track in (tracks := tuple(tracks)):
        is_whole = isinstance(track, Mapping) and track.keys() == TrackTable.__required_keys__
        if not is_whole or not isinstance(track["target"], Node):
            raise TypeError(f"each of {name} has a node as its target, a property and keys: not {track!r}")
        kind, wanted = type(track["target"]), track["property"]
        known = [each.name for each in properties_of(kind).values() if each.fixed is None and each.name[0] != "_"]
        if wanted not in known:
            raise LookupError(f'a {kind.__name__} has no property "{wanted}" to animate{did_you_mean(wanted, known)}')
        keys_of(track)
    return tracks


def keys_of(track: TrackTable) -> dict[float, Key]:
    """A track's keys as a `Clip` takes them."""
    keys: dict[float, Key] = {}
    what = f'a key of "{track["property"]}"'
    for key in track["keys"]:
        if not isinstance(key, tuple | list) or len(key) not in (2, 3):
            raise TypeError(f"{what} is a time, a value and perhaps an ease: not {key!r}")
        time, ease = not_negative(key[0], f"the time of {what}"), key[2] if len(key) > 2 else None
        if time in keys:
            raise ValueError(f'"{track["property"]}" has two keys at {time:g} s')
        curve_of(ease or "linear")
        keys[time] = Key(key[1], ease=ease)
    if not keys:
        raise ValueError(f'the track of "{track["property"]}" has no keys')
    return keys | {min(keys): Key(keys[min(keys)].value)}  # there is no way to the first key


@register
class ClipPlayer(Node):
    """Plays keys for the properties of other nodes. A change of its properties counts from the next `play`."""

    finished = Signal[None]()

    tracks = Property(
        (), check=_checked_tracks, doc="For each, a `target` node, the name of a `property` and its `keys`."
    )
    seconds = Property(None, check=optional(positive), doc="Its length, if that is more than the last key's time.")
    ease = Property("linear", check=one_of(list(EASES)), doc="The ease between keys that have none of their own.")
    at_end = Property("stop", check=one_of(get_args(AtEnd)), doc="What it does once it has played through.")
    autoplay = Property(False, doc="Whether it plays as soon as it starts.")

    _clip_: Clip | None = None

    def __init__(self, **options: Unpack[ClipPlayerOptions]) -> None:
        super().__init__(**options)  # type: ignore[misc]

    def start(self) -> None:
        if self.autoplay and self.tracks:
            self.play()

    @connectable
    def play(self) -> Clip:
        """Play from the start, and return the clip, which can be awaited."""
        self.stop()
        alive = [track for track in self.tracks if not is_destroyed(track["target"])]
        tracks = {(track["target"], track["property"]): keys_of(track) for track in alive}
        seconds = max([self.seconds or 0, *map(max, tracks.values())])
        self._clip_ = Clip(self, tracks, ease=self.ease, seconds=seconds, at_end=self.at_end if seconds else "stop")
        self._clip_.finished.connect(self._finished_, owner=self)
        return self._clip_.play()

    @connectable
    def stop(self) -> None:
        """Leave the properties as they are now."""
        if self._clip_ is not None:
            self._clip_.stop()

    def _finished_(self) -> None:
        self.finished.emit()
