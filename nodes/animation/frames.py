"""Showing a sheet's frames in turn."""

import bisect
import functools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar, cast

from nodes.animation.playhead import Alarm, Playhead
from nodes.animation.sequences import FrameSequence
from nodes.animation.timeline import START, Position
from nodes.core import claims
from nodes.core.draw_options import frame_named
from nodes.core.sheets.exported import ExportedSheet, SliceTrack, Tag
from reactor import clock_of, describe_owner, did_you_mean, is_frozen
from render import Schedule

if TYPE_CHECKING:
    from nodes.animation.animated import Animated

T = TypeVar("T")
FrameEvents = Mapping[str, int | str | Iterable[int | str]]

EARLY = 2e-9
"""A frame changes this many seconds early, so that rounding cannot hold it past its tick."""


class Animation(Playhead):
    """What `sprite.animate` returns. The frame is worked out from the time, so no event is needed to turn it."""

    _told: int | None
    """The index in the sequence for which `frame_shown` was last emitted."""

    def __init__(
        self, sprite: "Animated", sequence: FrameSequence, request: object, name: str | None, speed: float
    ) -> None:
        super().__init__(sprite, sequence.timeline, speed)
        self.name = name
        """The name of the tag that it plays, or None."""
        self._sprite = sprite
        self._sequence = sequence
        self.request = request
        self._turning = Alarm()

    @property
    def frame(self) -> int:
        """The number, in the sheet, of the frame that it shows."""
        return self._sequence.frames[self._index()[0]]

    def _next_frame_at(self) -> float:
        """The time on its clock of the next change of frame, if nothing intervenes."""
        if self._since is None:
            return math.inf
        return clock_of(self.owner).now + self._index()[1] / abs(self._speed)

    def schedule(self) -> Schedule | None:
        """The frames that the renderer is to show from now on, unless something intervenes. None while it stands."""
        if self._since is None:
            return None
        sequence, timeline, place, slack = self._sequence, self._timeline, self._place(), self._slack()
        left = timeline.between(place, timeline.end) if self._forwards else timeline.between(START, place)
        now, ahead = clock_of(self.owner).now, place[1] + math.copysign(slack, self._speed)
        return Schedule(
            sequence.frames, sequence.starts, now, ahead, self._speed, math.inf if timeline.endless else left - slack
        )

    def _slack(self) -> float:
        return EARLY * max(1, abs(self._speed))

    def _index(self) -> tuple[int, float]:
        """The index of the present frame in the sequence, and the sequence's seconds that are left of that frame."""
        starts, timeline, (lap, time) = self._sequence.starts, self._timeline, self._place()
        slack, count = self._slack(), len(starts) - 1
        parked = self._since is None and (lap, time) == self._put_at  # the playhead was put here, not played here
        if self._forwards or parked:
            index = bisect.bisect_right(starts, time + slack) - 1
            if index < count:
                return index, starts[index + 1] - time
            wraps = not parked and (timeline.endless or lap < timeline.end[0])
            return (0, starts[-1] - time + starts[1]) if wraps else (count - 1, math.inf)
        index = bisect.bisect_left(starts, time - slack) - 1
        if index >= 0:
            return index, time - starts[index]
        wraps = timeline.endless or lap > START[0]
        return (count - 1, time + starts[-1] - starts[-2]) if wraps else (0, math.inf)

    def _label(self) -> str:
        return "an animation" if self.name is None else f'the animation "{self.name}"'

    def _take(self) -> None:
        sprite = self._sprite
        claims.take_over(sprite, "frame")
        if sprite._animation_ is not None and sprite._animation_ is not self:
            sprite._animation_.stop()
        sprite._animation_ = sprite._last_animation_ = self
        self._told = None

    def _show(self, at_mark: bool) -> None:
        if not at_mark:
            self._sprite.queue_repaint()
            self.watch_frames()

    def _put(self, place: Position) -> None:
        super()._put(place)
        self._put_at, self._told = place, None

    def _release(self) -> None:
        self._turning.cancel()
        self._sprite._frame_, self._sprite._animation_ = self.frame, None
        self._sprite.queue_repaint()

    def _announce(self, event: str | None) -> None:
        signals = vars(self._sprite)  # which has a signal only once someone has asked for it
        if event is not None and "frame_event" in signals:
            self._sprite.frame_event.emit(event)
        elif event is None and "animation_finished" in signals:
            self._sprite.animation_finished.emit(self)

    def watch_frames(self) -> None:
        """Wake at the next change of frame, if anything listens to `frame_shown`."""
        self._turning.cancel()
        if "frame_shown" in vars(self._sprite) and self.playing and not is_frozen(self.owner):
            clock = clock_of(self.owner)
            self._turning.set(clock, self._next_frame_at() if self._told == self._index()[0] else clock.now, self._turn)

    def _turn(self) -> None:
        index, left = self._index()
        is_new = index != self._told or left != math.inf  # false at the end of the last frame
        self._told = index
        self.watch_frames()
        if is_new:
            self._sprite.frame_shown.emit(self.frame)


def sequence_for(
    sprite: "Animated",
    export: ExportedSheet | None,
    frames: str | tuple[int | str, ...] | None,
    fps: float | None,
    loop: bool | None,
    events: FrameEvents,
) -> FrameSequence:
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"an animation needs an fps above 0, not {fps}")
    shared = isinstance(frames, str) and fps is None and not events
    if shared and export is not None and (frames, loop) in export.sequences:
        return cast(FrameSequence, export.sequences[frames, loop])
    if isinstance(frames, str):
        tag = tag_named(export, frames, sprite)
    else:
        tag = Tag(range(sprite._count_()) if frames is None else tuple(map(sprite._checked_, frames)))
        if not tag.frames:
            raise ValueError("an animation needs at least one frame")
    if export is None and not events:
        return _even_sequence(tag, loop, fps or 12)
    by_frame = _events_by_frame(events, tag, export)
    if export is None or fps is not None:
        return FrameSequence(tag, loop, None, fps or 12, by_frame)
    sequence = FrameSequence(tag, loop, export.durations, 1000, by_frame)
    if shared:
        export.sequences[frames, loop] = sequence
    return sequence


@functools.lru_cache(maxsize=256)
def _even_sequence(tag: Tag, loop: bool | None, fps: float) -> FrameSequence:
    return FrameSequence(tag, loop, None, fps, {})


def _events_by_frame(events: FrameEvents, tag: Tag, export: ExportedSheet | None) -> dict[int, tuple[str, ...]]:
    by_frame = {} if export is None else dict(export.events)
    for name, frames in events.items():
        if not isinstance(name, str):
            raise TypeError(f'events go from names to frames, as in {{"step": 3}}, not from {name!r}')
        for given in frames if isinstance(frames, Iterable) and not isinstance(frames, str) else [frames]:
            frame = frame_named(export, given) if isinstance(given, str) else given
            if frame not in tag.frames:
                span = f"{min(tag.frames)} to {max(tag.frames)}"
                raise ValueError(f'the event "{name}" is on frame {frame}, which is not among those shown ({span})')
            if name not in by_frame.get(frame, ()):
                by_frame[frame] = (*by_frame.get(frame, ()), name)
    return by_frame


def tag_named(export: ExportedSheet | None, name: str, user: "Animated | str") -> Tag:
    """The name of one frame serves too."""
    if export is not None and name not in export.tags and name in export.numbers:
        return Tag((export.numbers[name],))
    return _named(export, {} if export is None else export.tags, name, "tag", user)


def slice_named(export: ExportedSheet | None, name: str, user: "Animated") -> SliceTrack:
    return _named(export, {} if export is None else export.slices, name, "slice", user)


def _named(export: ExportedSheet | None, named: Mapping[str, T], name: str, kind: str, user: "Animated | str") -> T:
    if name in named:
        return named[name]
    who = user if isinstance(user, str) else describe_owner(user)
    if export is not None and (kind, name) in export.unusable:
        raise LookupError(f'cannot use the {kind} "{name}" in the sheet of {who}: {export.unusable[kind, name]}.')
    if not named and not (export and export.names):
        raise LookupError(
            f'no {kind} "{name}": {who} has none. They come with the JSON that Aseprite exports, '
            f'if "{kind.title()}s" is ticked under Output.'
        )
    hint = did_you_mean(name, named) or f" (it has {', '.join(list(named)[:20]) or 'none'})"
    raise LookupError(f'no {kind} "{name}" in the sheet of {who}{hint}')
