"""The mixer of the device and of `--wav`."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from reactor.audio import commands
from reactor.audio.commands import Command
from reactor.audio.files.sample_cache import SampleCache
from reactor.audio.format import BLOCK, RATE, Samples
from reactor.audio.mixing.bus_mixer import BusMixer
from reactor.audio.mixing.limiter import Limiter
from reactor.audio.mixing.ramp import CUT
from reactor.audio.mixing.voice import Voice

IN_STEP = RATE // 25
"""Frames by which a voice may be out of step with game time. Uneven frames cause less than this."""
_SILENCE = np.zeros((2, BLOCK), np.float32)


class Mixer:
    """Mixes fixed blocks, cut only where commands fall or stops end, so the samples depend on nothing else."""

    def __init__(self) -> None:
        self.position = 0
        """The frames that have been mixed."""
        self._offset = 0
        self.queue: deque[tuple[int, Command | Voice]] = deque()
        self._stop_ends: deque[int] = deque()  # gains are linear within a stretch, so each stop's fade ends one
        self._cache = SampleCache()
        self._buses: dict[str, BusMixer] = {}
        self._voices: dict[int, Voice] = {}
        self._limiter = Limiter()
        self._speed = 1.0
        self._limit = 0
        self._crowded = False  # some voice had to give way at the last count
        self._recount = False

    def set_offset(self, offset: int) -> None:
        """Set what is added to a stamp to give the command's frame. A command that is late is applied at once."""
        if offset != self._offset:
            for voice in self._voices.values():
                voice.lead += 0 if voice.paused else offset - self._offset
            self._offset = offset

    def loading(self, command: Command) -> Iterator[None]:
        """Decode the files that a command needs in short steps, between which one thread can also `mix`."""
        if isinstance(command, commands.Preload | commands.StartVoice):
            yield from self._cache.loading(command.track)

    def prepare(self, command: Command) -> Command | Voice:
        """Do a command's slow part, before it is queued. This may run beside `mix`, in one other thread."""
        for _ in self.loading(command):
            pass
        if isinstance(command, commands.Resync) and (old := self._voices.get(command.play.voice)) is not None:
            was_out_of_step, old.out_of_step = old.out_of_step, abs(old.lead) > IN_STEP
            if was_out_of_step and old.out_of_step:  # once is no proof: a late frame puts all voices out of step
                voice = Voice(command.play, self._cache)
                voice.replaces = True
                return voice
        return Voice(command, self._cache) if isinstance(command, commands.StartVoice) else command

    def mix(self) -> Samples:
        """The next block, as frames by channels. The limiter delays it by `limiter.LAG` frames."""
        done, queue = 0, self.queue
        while done < BLOCK:
            while queue and queue[0][0] + self._offset <= self.position + done:
                self._apply(queue.popleft()[1], done)
            if self._recount and (self._crowded or len(self._voices) > self._limit):
                self._choose_voices()
            self._recount = False
            end = min(BLOCK, queue[0][0] + self._offset - self.position) if queue else BLOCK
            while self._stop_ends and self._stop_ends[0] <= self.position + done:
                self._stop_ends.popleft()
            if self._stop_ends:
                end = min(end, self._stop_ends[0] - self.position)
            for bus in self._buses.values():
                for voice in bus.mix(done, end - done, self._speed) if bus.voices else ():
                    del bus.voices[voice.number], self._voices[voice.number]
                    self._recount = True
            done = end
        self.position += BLOCK
        return self._limiter.process(self._finish()).T

    def _apply(self, command: Command | Voice, frame: int) -> None:
        self._recount = True
        if isinstance(command, commands.VoiceCommand):
            if command.voice in self._voices:
                self._voices[command.voice].apply(command)
                if isinstance(command, commands.StopVoice):
                    self._stop_ends.append(self.position + frame + CUT)
        elif isinstance(command, Voice) and command.replaces:
            self._replace(command)
        elif isinstance(command, Voice):
            self._add(command)
        elif isinstance(command, commands.BusCommand):
            self._buses[command.bus].apply(command, frame)
        elif isinstance(command, commands.AddBus):
            self._buses[command.bus] = BusMixer(None if command.into is None else self._buses[command.into])
        elif isinstance(command, commands.SetSpeed):
            self._speed = command.speed
        elif isinstance(command, commands.SetVoiceLimit):
            self._limit = command.voices
        elif isinstance(command, commands.Reset):
            self._buses.clear()
            self._voices.clear()

    def _add(self, voice: Voice) -> None:
        self._voices[voice.number] = self._buses[voice.bus].voices[voice.number] = voice

    def _replace(self, voice: Voice) -> None:
        old = self._voices.get(voice.number)
        if old is not None and not (old.stopped or old.paused or old.virtual):
            voice.take_over(old)
            old.number = ~old.number  # the old voice fades out under a number of its own
            self._add(old)
            self._add(voice)

    def _choose_voices(self) -> None:
        competing = sorted((voice for voice in self._voices.values() if voice.competes), key=lambda voice: voice.rank)
        excess = len(competing) - self._limit
        for place, voice in enumerate(competing):
            voice.set_virtual(place < excess)
        self._crowded = any(voice.virtual for voice in self._voices.values())

    def _finish(self) -> Samples:
        buses = self._buses
        for bus in buses.values():
            if bus.ducks:
                bus.duck([duck for under, duck in bus.ducks.items() if buses[under].heard])
        block, fed = None, set()
        for bus in reversed(buses.values()):  # a bus is younger than the one that it feeds, and master is first
            block = bus.finish(bus in fed)
            if block is not None and bus.into is not None:
                bus.into.sum += block
                fed.add(bus.into)
        return _SILENCE if block is None else block
