"""The node that plays a sound file."""

import functools
import math
from collections.abc import Iterable
from typing import Unpack

from nodes.core.asset import Asset, as_given
from nodes.core.checks import optional, positive
from nodes.core.context import GameContext
from nodes.core.drawn import is_overlay
from nodes.core.lifecycle import lineage
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import connectable, register
from nodes.core.state import scene_of
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import Tween, start_tween
from physics import World
from reactor import (
    AssetPath,
    AudioTrack,
    Owner,
    Playback,
    checked_pan,
    checked_pitch,
    checked_volume,
    current_owner,
    current_runtime,
    load_clip,
    not_negative,
)

WIDEST_PAN = 0.8
"""The pan of a sound at the picture's edge, or beyond. In headphones, one ear alone sounds broken."""


def _bus_name(bus: str, name: str) -> str:
    if not isinstance(bus, str):
        raise TypeError(f'{name} is the name of a bus, such as "music", not {bus!r}')
    return bus


class _Live(Property[float, float]):
    """A property whose every write also reaches the playbacks, which may have been given other values meanwhile."""

    def _write(self, node: "Sound", value: float) -> None:
        setattr(node, self._storage, value)
        if node._playbacks_ and not _is_between_ticks():
            for playback in node._playbacks_:
                setattr(playback, self.name, value)


def _is_between_ticks() -> bool:
    """A tween writes whenever the clock moves. Only its writes on ticks may be heard, since frames must not matter."""
    runtime = current_runtime()
    return runtime is not None and runtime.loop.moving and runtime.loop.now != runtime.loop.ticks.next_time


@register
class Sound(Node):
    """A sound file. `Sound("hit.wav").play()` needs no parent: it then belongs to the node whose code plays it.

    A change of `volume`, `pan` or `pitch` reaches what is already playing. Any other counts from the next `play`.
    """

    _readings_ = "playing"
    cosmetic = True
    volume = _Live(1.0, check=checked_volume, doc="What the samples are multiplied by.")
    pan = _Live(0.0, check=checked_pan, doc="From -1, the left speaker alone, to 1, the right.")
    pitch = _Live(1.0, check=checked_pitch, doc="2 is an octave up, and twice as fast.")
    loop = Property(False, doc="Whether the sound repeats until it is stopped.")
    intro = Property[AssetPath | None, AssetPath | None](
        get=lambda sound: as_given(sound._intro_),
        fixed=MAKE_ANEW,
        doc="A file that plays once, before the sound's own.",
    )
    loop_start = Property(0.0, check=not_negative, doc="The second of the file to which a loop goes back.")
    bus = Property("sfx", check=_bus_name, doc="The name of the bus that the sound plays on.")
    reach = Property(
        None,
        check=optional(positive),
        doc="With a reach, the sound comes from its place, and fades to nothing this many pixels from the camera.",
    )
    priority = Property(0.0, doc="When too many sounds play at once, those of the highest priority are heard.")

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
        self._clip_ = Asset(path, "sound", load_clip)
        self._intro_ = None if intro is None else Asset(intro, "sound", load_clip)
        self._placed_ = "position" in options
        self._playbacks_: list[Playback] = []
        self.loop, self.loop_start, self.bus, self.reach, self.priority = loop, loop_start, bus, reach, priority
        self.volume, self.pan, self.pitch = volume, pan, pitch
        self._preload_()

    @property
    def seconds(self) -> float:
        """The length of one pass, intro included, at a pitch of 1."""
        return self._track_().first_pass

    @property
    def playing(self) -> bool:
        """Whether a playback has begun and not yet ended. A paused one counts."""
        return not all(playback.over for playback in self._playbacks_)

    @connectable
    def play(self, *, fade: float = 0, start: float = 0, owner: Node | GameContext | None = None) -> Playback:
        """Start the sound now, from `start` seconds, on top of any earlier playback. Await the result, or stop it.

        With an `owner`, a node or the game, the playback pauses and ends with that, and can outlast the sound.
        """
        player = self._player_()
        if not isinstance(owner, Node | GameContext | None):
            raise TypeError(f"a sound's owner is a node or the game, not {owner!r}")
        keeper = owner.runtime.owner if isinstance(owner, GameContext) else player if owner is None else owner
        playback = Playback(
            keeper,
            self.game.audio[self.bus],
            self._track_(),
            volume=self.volume,
            pan=self.pan,
            pitch=self.pitch,
            start=start,
            fade=fade,
            priority=self.priority,
            locate=None if self.reach is None else functools.partial(self._locate_, player, keeper, self.reach),
        )
        self._playbacks_ = [*(earlier for earlier in self._playbacks_ if not earlier.over), playback]
        return playback

    @connectable
    def stop(self, *, fade: float = 0) -> None:
        for playback in self._playbacks_:
            playback.stop(fade=fade)

    def tween(self, path: str, *, to: float | Iterable[float], seconds: float, ease: Ease = "linear") -> Tween:
        return start_tween(self._player_(), self, path, to, seconds, ease)

    def _track_(self) -> AudioTrack:
        intro = None if self._intro_ is None else self._intro_.get()
        return AudioTrack.of(self._clip_.get(), intro, self.loop, self.loop_start)

    def _preload_(self) -> None:
        if (runtime := current_runtime()) is not None:
            runtime.audio.preload(self._track_())

    def _locate_(self, player: Owner, keeper: Owner, reach: float) -> tuple[float, float]:
        """The share of its volume that the sound keeps at its distance from the camera, and what to add to its pan."""
        holder = keeper if isinstance(keeper, Node) else None
        has_place = self._parent_ is not None or self._placed_ or any(self.position)
        source = player if isinstance(player, Node) and not has_place else self
        scene = next(reversed(self.game.scenes), None) if holder is None else scene_of(holder)
        camera = None if scene is None else scene.active_camera
        (x, y), (width, height) = source.world_position, self.game.size
        if camera is None or any(map(is_overlay, lineage(source))):
            ear, across = (width / 2, height / 2), x
        else:
            ear, across = (*camera.world_position,), camera.world_to_screen((x, y)).x
        return max(0.0, 1 - math.dist((x, y), ear) / reach), WIDEST_PAN * max(-1.0, min(2 * across / width - 1, 1.0))

    def _player_(self) -> Owner:
        """The owner of its playbacks and tweens: the sound itself if it has a parent, or else whoever plays it."""
        if self._parent_ is not None or self._gone_:
            return self
        owner = current_owner()
        return self.game.runtime.owner if owner is None else owner

    def _check_entry_(self, world: World) -> None:
        self._preload_()
