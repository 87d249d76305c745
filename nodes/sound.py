"""The node that is heard."""

import functools
import math
from collections.abc import Iterable
from typing import Any, Unpack

from nodes.core.asset import Asset
from nodes.core.checks import optional, positive
from nodes.core.lifecycle import lineage
from nodes.core.node import Node, NodeOptions
from nodes.core.setting import Fixed, Setting
from nodes.core.state import scene_of
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import Tween, start_tween
from physics import World
from reactor import (
    AssetPath,
    Owner,
    Playback,
    Track,
    checked_pan,
    checked_pitch,
    checked_volume,
    current_owner,
    current_runtime,
    load_clip,
    not_negative,
    number,
    track_of,
)

WIDEST_PAN = 0.8
"""Of a sound at the picture's edge, or beyond. In headphones, one ear alone sounds broken."""


def _bus_name(bus: str, name: str) -> str:
    if not isinstance(bus, str):
        raise TypeError(f'{name} is the name of a bus, such as "music", not {bus!r}')
    return bus


class Sound(Node):
    """A sound file. `Sound("hit.wav").play()` needs no parent: it then belongs to the node whose code plays it.

    `intro` is a file that plays first, and a loop goes back to `loop_start` seconds. With a `reach`, it is heard from
    its place, and fades to nothing at that many pixels from the camera. Of too many sounds, those of the highest
    `priority` are heard.
    """

    intro = Fixed[Any]()

    cosmetic = True
    bus = Setting[str, str](_bus_name)
    """The name of a bus. A change of it, or of how the sound loops, reaches or ranks, counts from the next `play`."""
    reach = Setting[float | None, float | None](optional(positive))
    priority = Setting[float, float](number)
    loop_start = Setting[float, float](not_negative)

    def __init__(
        self,
        path: AssetPath,
        *,
        volume: float = 1,
        pan: float = 0,
        pitch: float = 1,
        loop: bool = False,
        intro: AssetPath | None = None,
        loop_start: float = 0,
        bus: str = "sfx",
        reach: float | None = None,
        priority: float = 0,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        if loop_start and not loop:
            raise ValueError("loop_start needs loop=True")
        self.loop = loop
        self._clip_ = Asset(path, "sound", load_clip)
        self._intro_ = None if intro is None else Asset(intro, "sound", load_clip)
        self.loop_start, self.bus, self.reach, self.priority = loop_start, bus, reach, priority
        self._placed_ = "position" in options
        self._playbacks_: list[Playback] = []
        self.volume, self.pan, self.pitch = volume, pan, pitch
        self._prepare_()

    @property
    def volume(self) -> float:
        """What the samples are multiplied by. A change also reaches what is already playing, as do the next two."""
        return self._volume_

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume_ = checked_volume(volume)
        for playback in self._followers_():
            playback.volume = volume

    @property
    def pan(self) -> float:
        """From -1, the left alone, to 1."""
        return self._pan_

    @pan.setter
    def pan(self, pan: float) -> None:
        self._pan_ = checked_pan(pan)
        for playback in self._followers_():
            playback.pan = pan

    @property
    def pitch(self) -> float:
        """2 is an octave up, and twice as fast."""
        return self._pitch_

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._pitch_ = checked_pitch(pitch)
        for playback in self._followers_():
            playback.pitch = pitch

    @property
    def seconds(self) -> float:
        """The length of one pass, intro included, at a pitch of 1."""
        return self._track_().first_pass

    @property
    def playing(self) -> bool:
        """Whether a playback has begun and not yet ended. A paused one counts."""
        return not all(playback.over for playback in self._playbacks_)

    def play(self, *, fade: float = 0, start: float = 0, owner: Node | None = None) -> Playback:
        """Start it now, from `start` seconds, on top of any earlier playback. The result can be awaited, or stopped.

        With an `owner`, such as the scene, it pauses and ends with that, and so can outlast the node that plays it.
        """
        player = self._keeper_()
        keeper = player if owner is None else owner
        playback = Playback(
            keeper,
            self.game.audio[self.bus],
            self._track_(),
            volume=self._volume_,
            pan=self._pan_,
            pitch=self._pitch_,
            start=start,
            fade=fade,
            priority=self.priority,
            locate=None if self.reach is None else functools.partial(self._locate_, player, keeper, self.reach),
        )
        self._playbacks_ = [*(earlier for earlier in self._playbacks_ if not earlier.over), playback]
        return playback

    def stop(self, *, fade: float = 0) -> None:
        for playback in self._playbacks_:
            playback.stop(fade=fade)

    def tween(self, path: str, *, to: float | Iterable[float], seconds: float, ease: Ease = "linear") -> Tween:
        return start_tween(self._keeper_(), self, path, to, seconds, ease)

    def _setting_changed_(self, restyles: bool) -> None:
        """They are read by `play`."""

    def _track_(self) -> Track:
        intro = None if self._intro_ is None else self._intro_.get()
        return track_of(self._clip_.get(), intro, self.loop, self.loop_start)

    def _prepare_(self) -> None:
        if (runtime := current_runtime()) is not None:
            runtime.audio.preload(self._track_())

    def _followers_(self) -> list[Playback]:
        """A tween writes whenever the clock moves. Only its writes on ticks count, since frames must not matter."""
        if self._playbacks_ and (runtime := current_runtime()) is not None:
            loop = runtime.loop
            if loop.moving and loop.now != loop.ticks.next_time:
                return []
        return self._playbacks_

    def _locate_(self, player: Owner, keeper: Owner, reach: float) -> tuple[float, float]:
        holder = keeper if isinstance(keeper, Node) else None
        has_place = self._parent_ is not None or self._placed_ or any(self.position)
        source = player if isinstance(player, Node) and not has_place else self
        scene = next(reversed(self.game.scenes), None) if holder is None else scene_of(holder)
        camera = None if scene is None else scene.active_camera
        (x, y), (width, height) = source.world_position, self.game.size
        if camera is None or any(node._is_overlay_ for node in lineage(source)):
            ear, across = (width / 2, height / 2), x
        else:
            ear, across = (*camera.world_position,), camera.world_to_screen((x, y)).x
        return max(0.0, 1 - math.dist((x, y), ear) / reach), WIDEST_PAN * max(-1.0, min(2 * across / width - 1, 1.0))

    def _keeper_(self) -> Owner:
        if self._parent_ is not None or self._gone_:
            return self
        owner = current_owner()
        return self.game.runtime.owner if owner is None else owner

    def _check_entry_(self, world: World) -> None:
        self._prepare_()
