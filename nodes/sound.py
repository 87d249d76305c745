"""The node that is heard."""

from typing import Unpack

from nodes.asset import Asset
from nodes.tree.node import Node, NodeOptions
from physics import World
from reactor import AssetPath, Playback, current_owner, load_clip, number


class Sound(Node):
    """A sound file. `Sound("hit.wav").play()` needs no parent: it then belongs to the node whose code plays it."""

    cosmetic = True

    def __init__(self, path: AssetPath, *, volume: float = 1, loop: bool = False, **options: Unpack[NodeOptions]):
        super().__init__(**options)
        self.loop = loop
        self._clip = Asset(path, "sound", load_clip)
        self._playbacks: list[Playback] = []
        self.volume = volume

    @property
    def volume(self) -> float:
        """What the samples are multiplied by. A change also reaches what is already playing."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        if number(volume, "volume") < 0:
            raise ValueError(f"volume must be 0 or more, not {volume}")
        self._volume = float(volume)
        for playback in self._playbacks:
            playback.volume = self._volume

    @property
    def playing(self) -> bool:
        """Whether a playback has begun and not yet ended. A paused one counts."""
        return not all(playback.over for playback in self._playbacks)

    def play(self) -> Playback:
        """Start it now, on top of any earlier playback. The result can be awaited, or stopped."""
        runtime = self.game._running
        owner = self if self._parent is not None or self._gone else current_owner() or runtime.owner
        playback = Playback(owner, runtime.mixer, self._clip.get(), volume=self._volume, loop=self.loop)
        self._playbacks = [*(earlier for earlier in self._playbacks if not earlier.over), playback]
        return playback

    def stop(self) -> None:
        for playback in self._playbacks:
            playback.stop()

    def _check_entry(self, world: World) -> None:
        self._clip.get()
