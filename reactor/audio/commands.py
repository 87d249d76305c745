"""What the game tells its mixers. A voice or an effect is known by a number, and a bus by its name."""

from typing import NamedTuple, Protocol

from reactor.audio.effects import Effect
from reactor.audio.files.clip import AudioTrack


class Preload(NamedTuple):
    """A track is likely to be played soon."""

    track: AudioTrack


class StartVoice(NamedTuple):
    voice: int
    track: AudioTrack
    start: float
    bus: str
    priority: float
    left: float
    right: float
    pitch: float


class Resync(NamedTuple):
    """The game is following a voice's position. A mixer whose voice has drifted starts it again with `play`."""

    play: StartVoice


class SetGain(NamedTuple):
    voice: int
    left: float
    right: float


class SetPitch(NamedTuple):
    voice: int
    pitch: float


class Fade(NamedTuple):
    """From one stage of a fade to another, over game seconds. 0 is silent, and 1 is full."""

    voice: int
    start: float
    end: float
    seconds: float


class SetPaused(NamedTuple):
    voice: int
    paused: bool


class StopVoice(NamedTuple):
    voice: int


class AddBus(NamedTuple):
    bus: str
    into: str | None


class SetBusGain(NamedTuple):
    bus: str
    gain: float


class Duck(NamedTuple):
    bus: str
    under: str
    to: float
    attack: float
    release: float


class AddEffect(NamedTuple):
    bus: str
    slot: int
    effect: Effect


class TuneEffect(NamedTuple):
    bus: str
    slot: int
    name: str
    value: object


class RemoveEffect(NamedTuple):
    bus: str
    slot: int


class SetSpeed(NamedTuple):
    speed: float


class SetVoiceLimit(NamedTuple):
    voices: int


class Reset(NamedTuple):
    """The game has started again: forget all voices and buses."""


class BeginFrame(NamedTuple):
    """The game is starting on a frame, at this command's stamp."""


VoiceCommand = SetGain | SetPitch | Fade | SetPaused | StopVoice
BusCommand = SetBusGain | Duck | AddEffect | TuneEffect | RemoveEffect
Command = (
    Preload | StartVoice | Resync | VoiceCommand | AddBus | BusCommand | SetSpeed | SetVoiceLimit | Reset | BeginFrame
)


class AudioOutput(Protocol):
    @property
    def listening(self) -> bool:
        """Whether the output takes commands. When this turns true, the output is first sent the present state."""

    def send(self, stamp: int, command: Command, /) -> None:
        """Take a command for the frame of the mix that is numbered `stamp`. Stamps never go back."""

    def flush(self) -> None:
        """Pass on any commands that wait in a buffer."""

    def reach(self, stamp: int, /) -> None:
        """All commands before `stamp` have been sent. This is where an output raises its mixer's errors."""
