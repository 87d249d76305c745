"""One bus in a mixer."""

from dataclasses import dataclass

import numpy as np

from reactor.audio.commands import AddEffect, BusCommand, Duck, RemoveEffect, SetBusGain, TuneEffect
from reactor.audio.effects import Effect, sweep
from reactor.audio.format import BLOCK, RATE, Samples
from reactor.audio.mixing.premix import AHEAD, Premix
from reactor.audio.mixing.ramp import CHANGE, CUT, Ramp
from reactor.audio.mixing.voice import Voice

_STEADY = 4 * BLOCK
"""Frames without a change, after which a voice is mixed ahead. A tween or a moving sound never gets there."""
_PREMIXED = 8
"""Voices in a premix. Fewer would save little, and more would make one block take long."""
_STEPS = np.arange(BLOCK, dtype=np.float32)


@dataclass
class _EffectSlot:
    effect: Effect
    was_in: bool
    gone_at: int | None = None
    """For an effect that has been removed: the frame, counted from this block's start, at which it has faded out."""


class BusMixer:
    """Sums a bus's voices, a stretch between two commands at a time, and then finishes the block as a whole."""

    def __init__(self, into: "BusMixer | None") -> None:
        self.into = into
        self.voices: dict[int, Voice] = {}
        self.sum = np.zeros((2, BLOCK), np.float32)
        self.sounding = False
        """Whether a voice has been mixed in this block, on this bus or on one that feeds it."""
        self.heard = False
        """Whether such a voice also reaches the output, with no silenced bus on its way."""
        self.ducks: dict[str, Duck] = {}
        self._was_silent = True
        self._level, self._ducked = Ramp(1), Ramp(1)
        self._release = 0.0
        self._slots: dict[int, _EffectSlot] = {}
        self._premixes: list[Premix] = []
        self._speed = 1.0
        self._weights: list[float] = []
        self._as_matrix = np.empty((2, 0), np.float32)

    def apply(self, command: BusCommand, frame: int) -> None:
        """`frame` is where in the block the command falls."""
        silent = self._was_silent and not self.sounding
        match command:
            case SetBusGain(_, gain):
                self._level.aim(gain, 0 if silent else CHANGE)
            case Duck():
                self.ducks[command.under] = command
            case AddEffect(_, slot, effect):
                self._slots[slot] = _EffectSlot(effect, was_in=silent)
            case TuneEffect(_, slot, name, value):
                setattr(self._slots[slot].effect, name, value)
            case RemoveEffect(_, slot) if slot in self._slots:  # one that was added after the run's end never came
                self._slots[slot].gone_at = frame + 2 * CUT  # the effect outlasts the sounds that stop with it

    def mix(self, first: int, count: int, speed: float) -> list[Voice]:
        """Add the voices' next `count` frames at `first`, and return those that are over."""
        if speed != self._speed:
            self._speed = speed
            for voice in self.voices.values():
                voice.leave_premix()
        voices = [voice for voice in self.voices.values() if voice.premix is None or not voice.premix.readers]
        if first == 0 and len(voices) >= _PREMIXED:  # so a premix also ends with a block
            voices = self._premix(voices)
        out = self.sum[:, first : first + count]
        self._premixes = [premix for premix in self._premixes if premix.readers]
        for premix in self._premixes:
            premix.add_to(out)
        over, parts = [], []
        before: list[float] = []
        after: list[float] = []
        for voice in voices:
            if voice.still:
                if voice.stopped:
                    over.append(voice)
                continue
            reader, voice.fresh = voice.reader, False
            if voice.changing or voice.audible:
                parts.append(reader.read(count, voice.pitch * speed))
                before += voice.weights
                if voice.changing:
                    voice.advance(count, speed)
                else:
                    voice.steady_for += count
                after += voice.weights
            else:
                reader.skip(count, voice.pitch * speed)
            if reader.cursor >= reader.length:
                over.append(voice)
        if parts:
            # One product weighs all channels of all voices, and one more brings in the change of their gains.
            rows, start = np.concatenate(parts), self._matrix(before)
            out += start @ rows
            if after != before:
                out += (self._matrix(after) - start) @ rows * (_STEPS[:count] / count)
        if parts or self._premixes:
            self._sound(True)
        return over

    def _sound(self, heard: bool) -> bool:
        heard = heard and self._level.target > 0
        if self.into is not None:
            heard = self.into._sound(heard)
        self.sounding, self.heard = True, self.heard or heard
        return heard

    def _premix(self, voices: list[Voice]) -> list[Voice]:
        """Mix ahead some voices that are steady and not about to end, and return the others."""
        chosen: dict[Voice, float] = {}
        for voice in voices:
            if voice.steady_for >= _STEADY and len(chosen) < _PREMIXED:
                step = voice.pitch * self._speed
                if voice.reader.can_foresee(AHEAD, step):
                    chosen[voice] = step
        if len(chosen) < _PREMIXED:
            return voices
        weights = [weight for voice in chosen for weight in voice.weights]
        self._premixes.append(Premix({voice.reader: step for voice, step in chosen.items()}, weights))
        for voice in chosen:
            voice.premix = self._premixes[-1]
        return [voice for voice in voices if voice not in chosen]

    def _matrix(self, weights: list[float]) -> Samples:
        if weights != self._weights:
            self._weights, self._as_matrix = weights, np.array(weights, np.float32).reshape(-1, 2).T
        return self._as_matrix

    def duck(self, active: list[Duck]) -> None:
        deepest = min(active, key=lambda duck: duck.to, default=None)
        target = 1 if deepest is None else deepest.to
        if deepest is not None and target < self._ducked.target:
            self._ducked.aim(target, max(deepest.attack * RATE, BLOCK))
            self._release = deepest.release
        elif target > self._ducked.target:
            self._ducked.aim(target, max(self._release * RATE, BLOCK))

    def finish(self, fed: bool) -> Samples | None:
        """The block, after effects and volume, or None for silence. `fed` says that a bus has added to it."""
        before = self._level.value * self._ducked.value
        after = self._level.advance(BLOCK) * self._ducked.advance(BLOCK)
        sounding, self.sounding, self.heard = self.sounding or fed, False, False
        self._was_silent = not sounding and not self._slots
        if self._was_silent:
            return None
        block, self.sum = self.sum, np.zeros((2, BLOCK), np.float32)
        if before == after == 1 and not self._slots:
            return block
        block = block.T
        for number, slot in list(self._slots.items()):
            block = _processed(slot, block)
            slot.was_in = True
            if slot.gone_at is not None:
                slot.gone_at -= BLOCK
                if slot.gone_at <= 0:
                    del self._slots[number]
        self._was_silent = not sounding and float(np.abs(block).max()) < 1e-6
        return block.T if before == after == 1 else (block * sweep(before, after)).T


def _processed(slot: _EffectSlot, dry: Samples) -> Samples:
    try:
        wet = np.asarray(slot.effect.process(dry.copy()))
    except Exception as error:
        error.add_note(f"in the effect {type(slot.effect).__module__}.{type(slot.effect).__name__}")
        if isinstance(error, ImportError):
            error.add_note("An effect cannot import the game's modules: import what it needs at the top of its file.")
        raise
    if wet.shape != dry.shape or not np.isfinite(wet).all():
        found = "some that are not finite" if wet.shape == dry.shape else f"the shape {wet.shape}"
        raise ValueError(f"{type(slot.effect).__name__}.process must return {BLOCK} by 2 samples, and gave {found}")
    if not slot.was_in:
        wet = dry + (wet - dry) * sweep(0, 1)
    if slot.gone_at is not None:
        wet = dry + (wet - dry) * np.clip((slot.gone_at - _STEPS[:, None]) / CUT, 0, 1)
    return wet.astype(np.float32, copy=False)
