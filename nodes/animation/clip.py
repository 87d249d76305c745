"""Keyframe clips."""

import functools
import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

from nodes.animation.bindings import Binding, bindings_for
from nodes.animation.mixing import ClipMixer, MixSettings, is_mixed
from nodes.animation.playhead import Playhead
from nodes.animation.timeline import AtEnd, Marker, Timeline
from nodes.animation.tracks import ClipTrack
from nodes.core.checks import fraction, whole
from nodes.core.node import Node
from nodes.core.tweens.easing import Ease, curve_of
from nodes.skeletons.bones import Bone
from reactor import Signal, is_destroyed, not_negative


class Clip(Playhead):
    """Keys for some of a node's properties: `Clip(door, {"rotation": {0: 0, 0.5: 1.6}}).play()`.

    It pauses and ends with its node, and can be played any number of times.
    """

    _mixer: ClipMixer | None

    def __init__(
        self,
        node: Node,
        tracks: Mapping[Any, Mapping[float, Any]],
        *,
        ease: Ease = "linear",
        events: Mapping[str, float | Iterable[float]] | None = None,
        seconds: float | None = None,
        at_end: AtEnd = "stop",
        repeat: int | None = None,
        speed: float = 1,
        layer: int = 0,
        weight: float = 1,
        fade: float = 0,
    ) -> None:
        """
        `tracks`: for each dotted path, its values (or `Key`s) by their time in seconds. A path that starts at another
        node is a pair, such as `(door, "rotation")`.
        `events`: for each name, its time or times.
        `seconds`: its length, if that is more than the time of the last key or event.
        `repeat`: the passes of a loop or a ping-pong, if they are not endless. The way there is one, and back another.
        `layer`: it replaces the clips of its own layer, and is laid over those of lower ones.
        """
        if not isinstance(node, Node) or not isinstance(tracks, Mapping):
            raise TypeError('a clip takes a node and a dict of tracks, as in Clip(self, {"x": {0: 0, 1: 100}})')
        curve_of(ease)
        starts: list[Any] = [
            path if isinstance(path, tuple) and isinstance(path[0], Node) else (node, path) for path in tracks
        ]
        self._tracks = [
            ClipTrack(root, path, keys, ease, [p for other, p in starts if other is root and isinstance(p, str)])
            for (root, path), keys in zip(starts, tracks.values(), strict=True)
        ]
        _refuse_overlaps(self._tracks)
        if whole(layer, "layer") < 0:
            raise ValueError(f"layer must be 0 or more, not {layer}")
        self._node, self._mixer = node, None
        self._settings = MixSettings(int(layer), fraction(weight, "weight"), float(not_negative(fade, "fade")))
        self._has_bones = any(_moves_a_bone(track) for track in self._tracks)
        stepped = (track for track in self._tracks if not (self._has_bones and track.channels))  # the others are mixed
        names: dict[float, tuple[str, ...]] = {time: () for track in stepped for time in track.times}
        for name, times in (events or {}).items():
            if not isinstance(name, str):
                raise TypeError(f'events go from names to times, as in {{"land": 0.5}}, not from {name!r}')
            for given in times if isinstance(times, Iterable) else [times]:
                time = not_negative(given, f'the time of the event "{name}"')
                names[time] = (*names.get(time, ()), name)
        last = max((*names, *(track.times[-1] for track in self._tracks)), default=0.0)
        seconds = last if seconds is None else not_negative(seconds, "seconds")
        if seconds < last and not math.isclose(seconds, last):
            raise ValueError(f"the clip lasts {seconds:g} s, but has a key or an event at {last:g} s")
        seconds = max(seconds, last)
        marks = [Marker(time, here, here) for time, here in sorted(({0.0: (), seconds: ()} | names).items())]
        super().__init__(node, Timeline(seconds, marks, at_end, repeat), speed)
        self._bindings: list[Binding] = []
        self._rate = 0.0
        self._showings = 0

    @property
    def layer(self) -> int:
        return self._settings.layer

    @property
    def weight(self) -> float:
        """From 0 to 1: its share in a transform or a colour, against what is below it. It may change at any time."""
        return self._settings.weight

    @weight.setter
    def weight(self, weight: float) -> None:
        self._settings = self._settings._replace(weight=fraction(weight, "weight"))
        if self._mixer is not None:
            self._mixer.set_weight(self.weight)
        elif self.playing and weight != 1:
            self._start_mixing()

    @property
    def fade(self) -> float:
        """The seconds over which it blends in as it starts, and above layer 0 also out as it ends."""
        return self._settings.fade

    @fade.setter
    def fade(self, fade: float) -> None:
        self._settings = self._settings._replace(fade=float(not_negative(fade, "fade")))
        if self._mixer is not None:
            self._mixer.fade = self.fade

    def play(self, *, speed: float | None = None, restart: bool = False, fade: float | None = None) -> Self:
        """Play on from where it is, or from the start if it has nowhere to go. One that is playing just goes on."""
        if fade is not None:
            self.fade = fade
        if not (restart and self.playing and self.fade):
            return super().play(speed=speed, restart=restart)
        self._halt()
        self._show(False)
        self._release()  # so that it fades from where it has got to
        super().play(speed=speed, restart=True)
        self._take()
        self._show(False)
        return self

    @functools.cached_property
    def event(self) -> Signal[str]:
        """Emits the name of each event as the playhead passes it, in either direction."""
        return Signal[str](owner=self.owner)

    @functools.cached_property
    def finished(self) -> Signal[None]:
        """Emitted each time that it comes to its end, and not when it is stopped."""
        return Signal[None](owner=self.owner)

    def _label(self) -> str:
        return "a clip"

    def _take(self) -> None:
        settings = self._settings if self.playing else self._settings._replace(fade=0.0)
        mixes = self._has_bones or settings != (0, 1, 0) or any(map(is_mixed, self._tracks))
        self._bind(settings if mixes else None)

    def _start_mixing(self) -> None:
        """A clip that has its channels to itself is not mixed, so that a body is swept to each of its keys."""
        self._bind(self._settings._replace(fade=0.0))
        self._show(False)

    def _bind(self, mixing: MixSettings | None) -> None:
        self._release()
        tracks = [track for track in self._tracks if not is_destroyed(track.node)]
        if mixing is not None:
            self._mixer = ClipMixer(self._node, self._timeline, mixing, self.stop)
            self._mixer.take([track for track in tracks if track.channels], self._place())
        for track in tracks:
            if mixing is None or not track.channels:
                self._bindings += bindings_for(track, self.owner, self.stop, self._start_mixing)

    def _show(self, at_mark: bool) -> None:
        timeline, place = self._timeline, self._place()
        if self._mixer is not None:
            self._mixer.follow(place, 0.0 if self._since is None else self._speed)
            if not at_mark:
                self._mixer.report_course()
            elif not self._bindings:
                return
        time, rate = timeline.time_at(place), 0.0
        if self._goal is not None and timeline.between(place, self._goal) != 0:
            rate = math.copysign(self._speed, timeline.time_at(self._goal) - time)
        only_keys = at_mark and rate == self._rate and 0 < time < timeline.seconds
        self._rate = rate
        showing = self._showings = self._showings + 1
        for binding in self._bindings:
            if showing != self._showings:  # a property's setter has paused or moved the clip, which has dealt with all
                return
            if not only_keys or binding.track.has_key_at(time):
                binding.follow(time, rate)

    def _has_idle_marks(self) -> bool:
        return self._timeline.endless and not (self._bindings or self._timeline.names)

    def _release(self) -> None:
        bindings, self._bindings, mixer, self._mixer = self._bindings, [], self._mixer, None
        if mixer is not None:
            mixer.release()
        for binding in bindings:
            binding.release()

    def _announce(self, event: str | None) -> None:
        if event is not None and "event" in vars(self):
            self.event.emit(event)
        elif event is None and "finished" in vars(self):
            self.finished.emit()


def _moves_a_bone(track: ClipTrack) -> bool:
    return bool(track.channels) and isinstance(track.node, Bone)


def _refuse_overlaps(tracks: list[ClipTrack]) -> None:
    by_node: dict[Node, list[ClipTrack]] = {}
    for track in tracks:
        by_node.setdefault(track.node, []).append(track)
    for siblings in by_node.values():
        for one, other in itertools.combinations(siblings, 2):
            if one.overlaps(other):
                raise ValueError(f'"{one.path}" and "{other.path}" would both set the same value: keep one')
