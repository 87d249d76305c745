"""Stamping commands with the frame of the mix at which they happen."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from reactor.audio.commands import AudioOutput, BeginFrame, BusCommand, Command, RemoveEffect, Reset, SetSpeed
from reactor.audio.format import RATE
from reactor.time.loop import Loop
from reactor.time.systems import Phase

if TYPE_CHECKING:
    from reactor.audio.playback import Playback


class CommandQueue:
    """Sends commands to the outputs that are listening. `settings` gives a new listener all but the playbacks."""

    def __init__(self, loop: Loop, outputs: Sequence[AudioOutput], settings: Callable[[], Iterable[Command]]) -> None:
        self.playbacks: dict[Playback, None] = {}
        """The playbacks that have begun and are not over."""
        self.newly_placed: list[Playback] = []
        """Sounds with a place that began at this instant. Their camera may yet come, so their gains are sent again."""
        self.heard: list[AudioOutput] = []
        self.next_number = itertools.count().__next__
        self._loop, self._outputs, self._settings = loop, outputs, settings
        self._removals: list[RemoveEffect] = []
        self._speed = 1.0
        self._is_cut = False
        self._since = (0.0, 0.0)  # the game time at which the speed was set, and the mix's position then
        if outputs:
            loop.moved.connect(self._follow_places)
            loop.add_system(self, Phase.AUDIO)

    def next_event(self, limit: float) -> float:
        return self._loop.now if self.newly_placed or self._removals else math.inf

    def emit(self, now: float) -> None:
        while self.newly_placed:
            self.newly_placed.pop().update_gains()
        self.send_removals()

    def send_to_bus(self, command: BusCommand) -> None:
        """Send a change to a bus, unless it would reach sounds that are about to stop.

        A removal waits until its instant has settled, and so follows the stops of the sounds that end with the effect.
        Once the run is over, the buses stay as they are until every sound has been stopped.
        """
        if isinstance(command, RemoveEffect):
            if self.heard:
                self._removals.append(command)
        elif not self._loop.stopped:
            self.send(command)

    def send_removals(self) -> None:
        """Call this once a run has been torn down, so that the tail of an echo fades and is not cut off."""
        if self._removals:
            removals, self._removals = self._removals, []
            self.send(*removals)

    def send(self, *commands: Command) -> None:
        for output in self.heard:
            stamp = round(self._position())
            for command in commands:
                output.send(stamp, command)
            if not self._loop.moving:  # tweens and places change in crowds, and can go together
                output.flush()

    def set_speed(self, speed: float) -> None:
        """Change the pace and the pitch of all sounds with the game's speed, so that each ends at its game time."""
        self._since, self._speed = (self._loop.now, self._position()), speed
        self.send(SetSpeed(speed))

    def set_cut(self, is_cut: bool) -> None:
        """Leave a stretch of game time out of the mix. After it, the sounds that still play go on from their places."""
        if is_cut != self._is_cut:
            self._since, self._is_cut = (self._loop.now, self._position()), is_cut
            self.update_listeners(afresh=not is_cut)

    def begin_frame(self) -> None:
        self.update_listeners()
        self.send(BeginFrame())

    def end_frame(self) -> None:
        for output in self._outputs:
            output.reach(round(self._position()))

    def update_listeners(self, *, afresh: bool = False) -> None:
        """Send the present state to each output that has started to listen. With `afresh`, it forgets its own."""
        self.send_removals()  # a new listener never hears of these effects
        known, self.heard = self.heard, [output for output in self._outputs if output.listening and not self._is_cut]
        for output in self.heard:
            if output not in known:
                stamp = round(self._position())
                sounds = [command for playback in self.playbacks for command in playback.commands_to_join(not known)]
                for command in (*([Reset()] if afresh else []), SetSpeed(self._speed), *self._settings(), *sounds):
                    output.send(stamp, command)

    def _position(self) -> float:
        time, position = self._since
        return position if self._is_cut else position + (self._loop.now - time) / self._speed * RATE

    def _follow_places(self, now: float) -> None:
        if self.heard and now == self._loop.ticks.next_time:  # on ticks, which do not depend on the frame rate
            for playback in self.playbacks:
                if playback.locate is not None:
                    playback.update_gains()
