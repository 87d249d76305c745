"""`game.audio`: the buses, the music and the limit on voices."""

import math
import numbers
from collections import OrderedDict
from collections.abc import Iterator, Sequence

from reactor.assets import AssetPath, Assets
from reactor.audio.bus import Bus
from reactor.audio.command_queue import CommandQueue
from reactor.audio.commands import AddBus, AudioOutput, Command, Preload, SetVoiceLimit
from reactor.audio.files.clip import AudioTrack, load_clip
from reactor.audio.playback import Playback
from reactor.errors import did_you_mean
from reactor.scripts.owner import Owner
from reactor.time.loop import Loop

MOST_VOICES = 1_024
_PRELOADED = 256
"""How many of the latest preloaded tracks are remembered, for a mixer that starts later."""


class Audio:
    """The sound of one run. `audio["name"]` is a bus, and iterating gives them all."""

    __slots__ = ("_assets", "_buses", "_loaded", "_max_voices", "_music", "_owner", "commands")

    def __init__(self, loop: Loop, outputs: Sequence[AudioOutput], assets: Assets, owner: Owner) -> None:
        self._assets, self._owner = assets, owner
        self._buses: dict[str, Bus] = {}
        self._max_voices = 64
        self._music: list[Playback] = []  # earlier music that is fading out, and last the present music
        self._loaded: OrderedDict[AudioTrack, None] = OrderedDict()
        self.commands = CommandQueue(loop, outputs, self._commands_to_join)
        self._buses["master"] = Bus(self.commands, "master", None)
        self.add_bus("music")
        self.add_bus("sfx")
        self.commands.update_listeners()

    def __getitem__(self, name: str) -> Bus:
        if isinstance(name, Bus):
            raise TypeError(f'give the bus by its name, "{name.name}"')
        if name not in self._buses:
            hint = did_you_mean(str(name), self._buses)
            raise LookupError(f'no bus "{name}"{hint}. To make one: game.audio.add_bus("{name}")')
        return self._buses[name]

    def __contains__(self, bus: object) -> bool:
        return bus in self._buses or bus in self._buses.values()

    def __iter__(self) -> Iterator[Bus]:
        return iter(list(self._buses.values()))

    @property
    def master(self) -> Bus:
        """The bus that all sound goes through."""
        return self._buses["master"]

    @property
    def music(self) -> Bus:
        return self._buses["music"]

    @property
    def sfx(self) -> Bus:
        """The bus on which a `Sound` plays by default."""
        return self._buses["sfx"]

    def add_bus(self, name: str, *, into: str = "master") -> Bus:
        """Make a bus that feeds another. If there is such a bus already, return that."""
        if not isinstance(name, str):
            raise TypeError(f"a bus's name is a string, not {name!r}")
        if name not in self._buses:
            self._buses[name] = Bus(self.commands, name, self[into])
        elif self._buses[name].into is not self[into]:
            raise ValueError(f'there is a bus "{name}" already, and it does not feed "{into}"')
        return self._buses[name]

    @property
    def max_voices(self) -> int:
        """How many sounds are heard at once. The others keep their timing, in silence."""
        return self._max_voices

    @max_voices.setter
    def max_voices(self, voices: int) -> None:
        if not isinstance(voices, numbers.Integral) or not 1 <= voices <= MOST_VOICES:
            raise ValueError(f"max_voices must be a whole number from 1 to {MOST_VOICES:,}, not {voices!r}")
        self._max_voices = int(voices)
        self.commands.send(SetVoiceLimit(self._max_voices))

    def play_music(
        self,
        path: AssetPath,
        *,
        fade: float = 0,
        volume: float = 1,
        loop: bool = True,
        intro: AssetPath | None = None,
        loop_start: float = 0,
        start: float = 0,
    ) -> Playback:
        """Replace the music, crossing over in `fade` seconds. A file that is already the music goes on.

        Music belongs to the game, whoever starts it: it outlasts scenes and is never paused.
        """
        if loop_start and not loop:
            raise ValueError("loop_start needs loop=True")
        clip = self._assets.hold(path, "sound", load_clip).value
        opening = None if intro is None else self._assets.hold(intro, "sound", load_clip).value
        track = AudioTrack.of(clip, opening, loop, loop_start)
        old = self._music[-1] if self._music else None
        if old is not None and old.track == track and not old.stopping and not start:
            old.volume = volume
            return old
        new = Playback(self._owner, self.music, track, volume=volume, start=start, fade=fade, priority=math.inf)
        self.stop_music(fade=fade)
        self._music = [*(playback for playback in self._music if not playback.over), new]
        return new

    def stop_music(self, *, fade: float = 0) -> None:
        """End the music within `fade` seconds, and any earlier one that is still fading out."""
        for playback in self._music:
            playback.stop(fade=fade)

    def preload(self, track: AudioTrack) -> None:
        """Have the device's mixer decode a short track before it is played."""
        if track not in self._loaded:
            self.commands.send(Preload(track))
        self._loaded[track] = None
        self._loaded.move_to_end(track)
        if len(self._loaded) > _PRELOADED:
            self._loaded.popitem(last=False)

    def _commands_to_join(self) -> Iterator[Command]:
        yield SetVoiceLimit(self._max_voices)
        yield from (AddBus(bus.name, None if bus.into is None else bus.into.name) for bus in self)
        for bus in self:
            yield from bus.commands_to_join()
        yield from map(Preload, self._loaded)
