"""One playing of a sound, as the game sees it: its timing, and the commands that make mixers follow that."""

import math
from collections.abc import Callable

from exactmath import cos
from reactor.audio.bus import Bus
from reactor.audio.commands import Command, Fade, Resync, SetGain, SetPaused, SetPitch, StartVoice, StopVoice
from reactor.audio.files.clip import AudioTrack
from reactor.audio.files.decoding import AudioFile
from reactor.audio.levels import checked_pan, checked_pitch, checked_volume
from reactor.errors import AssetError
from reactor.scripts.muting import is_muted
from reactor.scripts.owner import Owner
from reactor.time.activity import Activity
from reactor.time.clock import Clock
from reactor.vectors import not_negative

Locator = Callable[[], tuple[float, float]]
"""Gives the share of its volume that a sound keeps at its present place, and what the place adds to its pan."""

RESYNC_EVERY, FOLLOWED_WITHIN = 0.1, 2.0
"""A game follows a playback while two of its reads of `position` are between these numbers of seconds apart."""


class Playback(Activity):
    """A sound that is playing. Await its end, which follows from the file's length, with or without a device."""

    def __init__(
        self,
        owner: Owner,
        bus: Bus,
        track: AudioTrack,
        *,
        volume: float = 1,
        pan: float = 0,
        pitch: float = 1,
        start: float = 0,
        fade: float = 0,
        priority: float = 0,
        locate: Locator | None = None,
    ) -> None:
        self._volume, self._pan, self._pitch = checked_volume(volume), checked_pan(pan), checked_pitch(pitch)
        start, fade = min(not_negative(start, "start"), track.seconds), not_negative(fade, "fade")
        super().__init__(owner, (track.seconds - start) / self._pitch)
        self._is_rerun = is_muted()
        self._bus, self._queue, self.track, self._priority, self.locate = bus, bus.queue, track, priority, locate
        self._number = self._queue.next_number()
        self._anchor = 0.0, start  # `elapsed`, and the place in the track then
        self._fade = 0.0, 0.0 if fade else 1.0, 1.0, fade  # `elapsed` at its start, from, to, seconds
        self._stops_at = math.inf
        self._gains = 0.0, 0.0
        self._asked_at = -math.inf
        self._paused: bool | None = None  # None until it has begun
        self._begin()

    @property
    def volume(self) -> float:
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checked_volume(volume)
        self.update_gains()

    @property
    def pan(self) -> float:
        return self._pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._pan = checked_pan(pan)
        self.update_gains()

    @property
    def pitch(self) -> float:
        """The pace and the pitch together: 2 is twice as fast and an octave up. A change moves the playback's end."""
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        if checked_pitch(pitch) != self._pitch:
            self._anchor, self._pitch = (self.elapsed, self._place()), float(pitch)
            self._reschedule()
            self._send(SetPitch(self._number, self._pitch))

    @property
    def position(self) -> float:
        """Seconds into its first pass, intro included: what `play(start=)` takes to go on from here.

        While a game keeps reading this, the device is kept in step with it.
        """
        if (since := self.elapsed - self._asked_at) >= RESYNC_EVERY:
            self._asked_at = self.elapsed
            if since <= FOLLOWED_WITHIN:
                self._send(Resync(self._play_from(self._place())))
        return self.track.folded(self._place())

    def stop(self, *, fade: float = 0) -> None:
        """End the playback, now or after fading out for `fade` seconds. Either way, awaiting it then gives false."""
        if is_muted() and not self._is_rerun:  # muted code repeats a step, whose first run has done its stopping
            return
        if not not_negative(fade, "fade"):
            super().stop()
        elif not self.over and self.elapsed + fade < self._stops_at:
            self._fade, self._stops_at = (self.elapsed, self._fading().start, 0.0, fade), self.elapsed + fade
            self._reschedule()
            self._send(self._fading())

    @property
    def stopping(self) -> bool:
        """Whether the playback is over, or is fading out after a `stop`."""
        return self.over or self._stops_at < math.inf

    def plan_reload(self, old: AudioFile, new: AudioFile) -> Callable[[], None] | None:
        """Return a function that moves the playback to a file's new version, or None if it plays another file.

        A new version that is too short for the loop raises now, before anything has changed.
        """
        body, intro, loop_from = self.track
        if old not in (body, intro):
            return None
        if body == old and loop_from is not None:
            seconds, loop_from = loop_from / old.rate, round(loop_from / old.rate * new.rate)
            if loop_from >= new.frames:
                raise AssetError(f'"{new.path.name}" lasts {new.seconds:g} s, and loops from {seconds:g} s')
        track = AudioTrack(new if body == old else body, new if intro == old else intro, loop_from)

        def switch() -> None:
            self._send(StopVoice(self._number))
            self._anchor = self.elapsed, min(self._place(), track.seconds)
            self.track, self._number = track, self._queue.next_number()
            self._queue.send(*self.commands_to_join(True))
            self._reschedule()

        return switch

    def _label(self) -> str:
        return "a sound"

    def _choose_clock(self) -> Clock:
        """A sound keeps its pace in a subtree with a time scale."""
        return self.owner._running_loop_.loop

    def _place(self) -> float:
        elapsed, place = self._anchor
        return min(place + (self.elapsed - elapsed) * self._pitch, self.track.seconds)

    def _natural_end(self) -> float:
        elapsed, place = self._anchor
        return elapsed + (self.track.seconds - place) / self._pitch

    def _fading(self) -> Fade:
        """The command for what is left of the latest fade."""
        began, start, end, seconds = self._fade
        left = max(0.0, began + seconds - self.elapsed)
        return Fade(self._number, end + (start - end) * left / seconds if left else end, end, left)

    def _reschedule(self) -> None:
        if not self.over:
            running = self.origin is not None
            self._halt()
            self.seconds = min(self._natural_end(), self._stops_at)
            if running:
                self._thaw()

    def _finish(self, reached_end: bool) -> None:
        super()._finish(reached_end and self._stops_at == math.inf)

    def _retimed(self) -> None:
        paused, was_paused = self.origin is None, self._paused
        if was_paused is None and not paused:
            self._paused = False
            self._queue.playbacks[self] = None
            if self._queue.heard:
                self._queue.send(*self.commands_to_join(True))
                if self.locate is not None:
                    self._queue.newly_placed.append(self)
        elif was_paused is not None and paused != was_paused:
            self._paused = paused
            self.update_gains()
            self._send(SetPaused(self._number, paused))

    def _ended(self) -> None:
        if self.elapsed < self._natural_end():  # otherwise a mixer, which may lag, is left to play it out
            self._send(StopVoice(self._number))
        self._queue.playbacks.pop(self, None)

    def commands_to_join(self, first_listener: bool) -> list[Command]:
        """The commands with which a new mixer takes the playback up from here, at the gains that others have."""
        if first_listener:
            self._gains = self._gains_now()
        start = (
            self._anchor[1] if self.elapsed < 0.04 else self._place()
        )  # a sound that has barely begun is played whole
        commands: list[Command] = [self._play_from(start)]
        if (fade := self._fading()).seconds:
            commands.append(fade)
        if self._paused:
            commands.append(SetPaused(self._number, True))
        return commands

    def _play_from(self, start: float) -> StartVoice:
        return StartVoice(self._number, self.track, start, self._bus.name, self._priority, *self._gains, self._pitch)

    def _gains_now(self) -> tuple[float, float]:
        share, shift = (1.0, 0.0) if self.locate is None else self.locate()
        volume, pan = self._volume * share, self._pan + shift
        far = volume * cos(pan * math.pi / 2) if abs(pan) < 1 else 0.0
        return (far, volume) if pan > 0 else (volume, far)

    def update_gains(self) -> None:
        """Send the gains to the left and the right, if the volume, the pan or the place has changed them."""
        heard = self._queue.heard and self._paused is False and not self.over
        if heard and (gains := self._gains_now()) != self._gains:
            self._gains = gains
            self._queue.send(SetGain(self._number, *gains))

    def _send(self, command: Command) -> None:
        if self in self._queue.playbacks:
            self._queue.send(command)
