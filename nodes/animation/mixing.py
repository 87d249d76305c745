"""Clips that share a channel: in layers, by weights, and while one fades into another.

A mixed channel is a function of the time that compiled code works out, so its keys cost nothing as they pass.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from nodes.animation.bindings import JUMP, ChannelBinding
from nodes.animation.timeline import START, Position, Timeline
from nodes.animation.tracks import ClipTrack
from nodes.core.node import Node
from nodes.core.state import carries_bodies, channel_tweens, channel_values, report_new_course, time_of
from nodes.core.tweens.tween import ChannelTween
from nodes.skeletons.bones import Bone
from reactor import Activity, Clock, clock_of, is_destroyed, is_frozen, loop_of
from render import OPACITY, ROTATION, ChannelMix, ClipState, Keyframes, MixInput


class MixSettings(NamedTuple):
    layer: int
    weight: float
    fade: float


class MixedChannel(ChannelTween):
    """Holds one channel of a node as a tween would, for as long as any clip has a part in it."""

    mix: ChannelMix

    def __init__(self, node: Node, channel: int) -> None:
        self.clips: dict[int, ClipMixer] = {}
        """The clip that plays in each layer. The mix's other inputs are fading out."""
        self.mix = ChannelMix(channel, channel_values(node)[channel])
        super().__init__(node, node, channel, (0.0,), 1, "linear")
        self.end, self.mix.base = self.start, self.start[0]

    def channel_at(self, channel: int, time: float | None) -> float:
        return self.mix.value_at(time)

    def add(self, state: ClipState, keys: Keyframes) -> None:
        """An angle that is blended gets the whole turns that bring it nearest to the present one."""
        inputs, shift = self.mix.inputs, 0.0
        if self.first == ROTATION and (state.fade or state.layer or state.weight < 1):
            state.update(None)
            shift = math.tau * round((self.mix.value_at(None) - keys.at(state.time, True)) / math.tau)
        place, layer = len(inputs), state.layer
        while place and inputs[place - 1].state.layer > layer:
            place -= 1
        inputs.insert(place, MixInput(state, keys, shift))

    def tidy(self) -> None:
        """Drop the inputs that have been replaced or have faded out, and end if none is left."""
        mix = self.mix
        if len(mix.inputs) == len(self.clips) > 0:
            return
        kept: list[MixInput] = []
        for each in mix.inputs:
            if not each.state.fade:
                kept = [other for other in kept if other.state.layer != each.state.layer]
            kept.append(each)
        for each in tuple(kept):
            layer = each.state.layer
            if layer in self.clips or each.state.fade:
                continue
            if sum(other.state.layer == layer for other in kept) == 1:
                mix.inputs = [each]
                mix.base = mix.base if layer else mix.value_at(None)  # the lowest layer leaves its value behind
                kept.remove(each)
        mix.inputs = kept
        if not kept:
            self._finish(False)

    def stop(self) -> None:
        clips, self.clips = self.clips, {}
        self._finish(False)
        for clip in clips.values():
            clip.displaced()

    def _close(self) -> None:
        if not self.over:  # the end of a clip of the same node may have ended it
            super()._close()

    # It keeps the time of its clips, and has no end of its own.

    def _begin(self) -> None:
        pass

    def _freeze(self) -> None:
        pass

    def _thaw(self) -> None:
        pass

    def _change_clock(self, old: Clock) -> None:
        pass


class _Fade(Activity):
    """Tidies the channels once a state has faded in."""

    def __init__(self, owner: Node, state: ClipState, channels: list[MixedChannel]) -> None:
        super().__init__(owner, state.fade)
        self._state, self._channels = state, channels
        if state.fade or is_destroyed(owner):
            self._begin()
        else:
            self._finish(True)

    def _ended(self) -> None:
        self._state.fade = 0.0
        for channel in self._channels:
            if not channel.over:
                channel.tidy()


class ClipMixer:
    """One playing of a clip's tracks of transforms and colours."""

    def __init__(self, owner: Node, timeline: Timeline, settings: MixSettings, displaced: Callable[[], None]) -> None:
        self.displaced = displaced
        self._owner, self._timeline, self._layer = owner, timeline, settings.layer
        self._clock = functools.partial(_own_time, owner)
        self._state = ClipState(self._clock, *settings, timeline.seconds, timeline.lap)
        self._channels: list[MixedChannel] = []
        self.fade, self._is_released = settings.fade, False

    def take(self, tracks: list[ClipTrack], place: Position) -> None:
        """Join the tracks' channels, and fade out the clips that have them in this layer."""
        self.follow(place, 0.0)
        rivals: dict[ClipMixer, None] = {}
        for track in tracks:
            for number, keys in zip(track.channels, track.keyframes, strict=True):
                channel = _mixed_channel(track.node, number)
                if self._layer in channel.clips:
                    rivals[channel.clips[self._layer]] = None
                before = channel.mix.value_at(None) if carries_bodies(track.node) else None
                channel.clips[self._layer] = self
                channel.add(self._state, keys)
                self._channels.append(channel)
                if before is not None and number < OPACITY and abs(channel.mix.value_at(None) - before) > JUMP:
                    channel.report_jump()
        _Fade(self._owner, self._state, self._channels)
        for rival in rivals:
            rival.release(replaced_by=self)
        for rival in rivals:
            rival.displaced()

    def follow(self, place: Position, speed: float) -> None:
        if self._is_released:  # a replaced clip's keys go on, under the one that fades in
            return
        timeline, lap, least, most = self._timeline, (place[0], 0.0), -math.inf, math.inf
        if not timeline.endless:
            least, most = timeline.between(lap, START), timeline.between(lap, timeline.end)
        self._state.set_course(place[1], speed, least, most)

    def set_weight(self, weight: float) -> None:
        self._state.weight = weight
        self.report_course()

    def report_course(self) -> None:
        for channel in self._channels:
            report_new_course(channel.node)

    def release(self, *, replaced_by: "ClipMixer | None" = None) -> None:
        """An upper layer fades to what is below it. The lowest stays, but a replaced clip's bones go to their rest."""
        channels, self._channels, self._is_released = self._channels, [], True
        fade, is_replaced = (replaced_by or self).fade, replaced_by is not None
        mine = [channel for channel in channels if channel.clips.get(self._layer) is self and not channel.over]
        leaving = ClipState(self._clock, self._layer, 0.0 if self._layer else 1.0, fade, 0.0, 0.0)
        for channel in mine:
            del channel.clips[self._layer]
            if self._layer:
                channel.add(leaving, _constant(0.0))
            elif is_replaced and isinstance(channel.node, Bone) and channel.first < OPACITY:
                channel.add(leaving, _constant(channel.node.rest[channel.first]))
            else:
                channel.tidy()
            report_new_course(channel.node)
        if mine and (self._layer or is_replaced):
            _Fade(self._owner, leaving, mine)


def is_mixed(track: ClipTrack) -> bool:
    """Whether other clips are being mixed in any of a track's channels."""
    return any(isinstance(channel_tweens(track.node).get(number), MixedChannel) for number in track.channels)


def _mixed_channel(node: Node, number: int) -> MixedChannel:
    if isinstance(holder := channel_tweens(node).get(number), ChannelBinding):
        holder.start_mixing()
    holder = channel_tweens(node).get(number)
    return holder if isinstance(holder, MixedChannel) else MixedChannel(node, number)


def _constant(value: float) -> Keyframes:
    return Keyframes([0.0], [value], [], [])


def _own_time(node: Node, when: float | None) -> float:
    """A node's `time`: now, or at a later time on the clock of its scene."""
    if when is None or is_frozen(node):
        return time_of(node)
    clock = clock_of(node)
    return time_of(node) + (clock.time_when(loop_of(node), when) - clock.now)
