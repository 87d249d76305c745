"""The node that is heard."""

from collections.abc import Iterable
from typing import Unpack

from nodes.animation.easing import Ease
from nodes.animation.tweens import Tween, start_tween
from nodes.asset import Asset
from nodes.tree.node import Node, NodeOptions
from physics import World
from reactor import AssetPath, Owner, Playback, current_owner, load_clip, number


class Sound(Node):
    """A sound file. `Sound("hit.wav").play()` needs no parent: it then belongs to the node whose code plays it."""

    cosmetic = True

    def __init__(self, path: AssetPath, *, volume: float = 1, loop: bool = False, **options: Unpack[NodeOptions]):
        super().__init__(**options)
        self.loop = loop
        self._clip_ = Asset(path, "sound", load_clip)
        self._playbacks_: list[Playback] = []
        self.volume = volume

    @property
    def volume(self) -> float:
        """What the samples are multiplied by. A change also reaches what is already playing."""
        return self._volume_

    @volume.setter
    def volume(self, volume: float) -> None:
        if number(volume, "volume") < 0:
            raise ValueError(f"volume must be 0 or more, not {volume}")
        self._volume_ = float(volume)
        for playback in self._playbacks_:
            playback.volume = self._volume_

    @property
    def playing(self) -> bool:
        """Whether a playback has begun and not yet ended. A paused one counts."""
        return not all(playback.over for playback in self._playbacks_)

    def play(self) -> Playback:
        """Start it now, on top of any earlier playback. The result can be awaited, or stopped."""
        playback = Playback(
            self._keeper_(), self.game._running.mixer, self._clip_.get(), volume=self._volume_, loop=self.loop
        )
        self._playbacks_ = [*(earlier for earlier in self._playbacks_ if not earlier.over), playback]
        return playback

    def stop(self) -> None:
        for playback in self._playbacks_:
            playback.stop()

    def tween(self, path: str, *, to: float | Iterable[float], seconds: float, ease: Ease = "linear") -> Tween:
        return start_tween(self._keeper_(), self, path, to, seconds, ease)

    def _keeper_(self) -> Owner:
        if self._parent_ is not None or self._gone_:
            return self
        owner = current_owner()
        return self.game._running.owner if owner is None else owner

    def _check_entry_(self, world: World) -> None:
        self._clip_.get()
