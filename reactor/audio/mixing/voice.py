"""One sound in a mixer."""

import copy
import math

from reactor.audio.commands import Fade, SetGain, SetPaused, SetPitch, StartVoice, StopVoice, VoiceCommand
from reactor.audio.files.sample_cache import SampleCache
from reactor.audio.format import RATE
from reactor.audio.mixing.premix import Premix
from reactor.audio.mixing.ramp import CHANGE, CUT, Ramp
from reactor.audio.mixing.sample_reader import SampleReader


class Voice:
    """A playing sound. The constructor decodes its beginning, and can run ahead of time in another thread."""

    def __init__(self, play: StartVoice, cache: SampleCache) -> None:
        self.number, self.bus, self.pitch = play.voice, play.bus, play.pitch
        self.loops = play.track.loop_from is not None
        self.rank = play.priority, self.loops, play.voice
        """When there are too many voices, those of the lowest rank become virtual: they are not mixed."""
        self.reader = SampleReader(cache.chunks(play.track, play.start), play.track.channels)
        self._mono = play.track.channels == 1
        self.stopped = self.paused = self.virtual = False
        self.still = False
        """Whether the voice has faded out for a pause or a stop, so that its reader stands still."""
        self.changing = True
        """Whether a gain is still on its way, so that `advance` has work to do."""
        self.fresh = True
        """Whether nothing of the voice has been mixed yet, so that a change needs no ramp."""
        self.steady_for = 0
        """Frames that have been heard since the voice last changed."""
        self.premix: Premix | None = None
        """The latest premix that the voice has been part of."""
        self.lead = 0
        """Frames for which the voice has played on while game time stood still."""
        self.out_of_step = False
        """Whether the latest `Resync` found the voice out of step."""
        self.replaces = False
        """Whether this voice is to take over from the one that has its number."""
        self._left, self._right, self._fade = Ramp(play.left), Ramp(play.right), Ramp(1)
        self._gate = Ramp(0 if play.start else 1)  # the middle of a wave needs easing in, and a file's start does not
        self._gate.aim(1, CUT)
        self._easing = True  # its fade or its gate has yet to get where it is going
        self.advance(0, 0)

    @property
    def competes(self) -> bool:
        """Whether the voice counts towards the limit on voices."""
        return not (self.stopped or self.paused) and bool(self._left.target or self._right.target)

    def apply(self, command: VoiceCommand) -> None:
        if isinstance(command, SetGain):  # a moving sound gets one on each tick, and a pattern is slow to match
            frames = 0 if self.fresh or self.still else CHANGE
            self._left.aim(command.left, frames)
            self._right.aim(command.right, frames)
            self._note_change()
            return
        match command:
            case SetPitch(_, pitch):
                self.pitch = pitch
            case Fade(_, start, end, seconds):
                if self.fresh:
                    self._fade = Ramp(start)
                self._fade.aim(end, max(seconds * RATE, CUT))
            case SetPaused(_, paused):
                self.paused = paused
            case StopVoice():
                self.stopped = True
        self._set_gate()

    def take_over(self, old: "Voice") -> None:
        """Fade in as `old` fades out, with its gains and its stage of a fade."""
        self._left, self._right, self._fade = map(copy.copy, (old._left, old._right, old._fade))
        self.fresh, self._easing = False, True
        self.advance(0, 0)
        old.apply(StopVoice(old.number))

    def set_virtual(self, virtual: bool) -> None:
        """Give way to other voices, or come back. Only a loop comes back, and any other voice is stopped."""
        if virtual != self.virtual:
            self.virtual, self.stopped = virtual, self.stopped or not self.loops
            self._set_gate()

    def advance(self, count: int, speed: float) -> None:
        """Move on by `count` frames that have been read. `weights` is each channel's gain to the left and right."""
        if self._easing:
            self._ease(count, speed)
        left, right = self._left, self._right
        to_left, to_right = left.advance(count) * self._level, right.advance(count) * self._level
        self.weights = (to_left, to_right) if self._mono else (to_left, 0.0, 0.0, to_right)
        self.audible = bool(to_left or to_right)
        self.changing = self._easing or left.value != left.target or right.value != right.target

    def leave_premix(self) -> None:
        """Drop what has been mixed ahead, since the voice is about to change."""
        if self.premix is not None:
            self.premix.dissolve()
        self.premix, self.steady_for = None, 0

    def _set_gate(self) -> None:
        self.leave_premix()  # before the reader is marked
        is_open = not (self.stopped or self.paused or self.virtual)
        if is_open != bool(self._gate.target):
            self._gate.aim(is_open, 0 if self.fresh else CUT)
            if is_open:
                self.reader.unmark(go_back=False)
            else:
                self.reader.mark()
            self.still = not is_open and not self._gate.value
        self._easing = True
        self._note_change()

    def _note_change(self) -> None:
        if self.steady_for:
            self.leave_premix()
        self.changing = True
        if self.fresh:
            self.advance(0, 0)

    def _ease(self, count: int, speed: float) -> None:
        fade, gate = self._fade, self._gate
        if not self.paused:
            fade.advance(count * speed)
        self._level = gate.advance(count) * math.sin(fade.value * math.pi / 2)  # two such fades cross at constant power
        self._easing = fade.value != fade.target or gate.value != gate.target
        if not gate.value and not gate.target and count:
            self.still = True
            self.reader.unmark(go_back=True)
