"""Buses: groups of sounds that share a volume and effects."""

from collections.abc import Iterator
from typing import TypeVar

from reactor.audio.command_queue import CommandQueue
from reactor.audio.commands import AddBus, AddEffect, Command, Duck, RemoveEffect, SetBusGain, TuneEffect
from reactor.audio.effects import Echo, Effect, LowPass, Reverb
from reactor.audio.levels import checked_volume
from reactor.audio.output.pickling import pack
from reactor.scripts.owner import Belonging, Owner, current_owner, is_destroyed
from reactor.vectors import not_negative

E = TypeVar("E", bound=Effect)


class Bus:
    """A group of sounds. They go through the bus's effects, in the order these were added, and then its volume."""

    __slots__ = ("_ducks", "_effects", "_muted", "_name", "_volume", "into", "queue")

    def __init__(self, queue: CommandQueue, name: str, into: "Bus | None") -> None:
        self.queue, self._name, self.into = queue, name, into
        self._volume, self._muted = 1.0, False
        self._ducks: dict[str, Duck] = {}
        self._effects: list[_BusEffect] = []
        queue.send(AddBus(name, None if into is None else into.name))

    def __repr__(self) -> str:
        return f'<Bus "{self._name}">'

    @property
    def name(self) -> str:
        return self._name

    @property
    def volume(self) -> float:
        """What the bus's samples are multiplied by."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = checked_volume(volume)
        self.queue.send_to_bus(self._level())

    @property
    def muted(self) -> bool:
        """A muted bus keeps its volume, and its sounds go on unheard."""
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = bool(muted)
        self.queue.send_to_bus(self._level())

    @property
    def effects(self) -> list[Effect]:
        return [added.effect for added in self._effects]

    def duck(self, *, under: "Bus", to: float = 0.3, attack: float = 0.05, release: float = 0.5) -> None:
        """Fall to `to` times the volume while a sound is heard on `under`. Times are seconds. `to=1` undoes it."""
        if not isinstance(under, Bus):
            raise TypeError(f'under must be a bus, such as game.audio["sfx"], not {under!r}')
        if not_negative(to, "to") > 1:
            raise ValueError(f"to must be from 0 to 1, not {to}")
        if self._feeds(under):
            raise ValueError(f'"{self._name}" cannot duck under "{under._name}", which carries its own sounds')
        times = not_negative(attack, "attack"), not_negative(release, "release")
        duck = self._ducks[under.name] = Duck(self._name, under.name, float(to), *times)
        self.queue.send_to_bus(duck)

    def add_effect(self, effect: E, *, owner: Owner | None = None) -> E:
        """Add `effect` and return it. It stays until `owner` ends: by default, the node whose code adds it."""
        if not isinstance(effect, Effect) or type(effect).process is Effect.process:
            raise TypeError(f"an effect is an Effect with a `process` method, such as LowPass(800), not {effect!r}")
        owner = owner or current_owner()
        if owner is None or not is_destroyed(owner):
            self._effects.append(_BusEffect(self, effect, owner))
        return effect

    def remove_effect(self, effect: Effect) -> None:
        """Take an effect off the bus. Nothing happens if it is not there."""
        for added in [added for added in self._effects if added.effect is effect]:
            added._close()

    def _feeds(self, other: "Bus") -> bool:
        return self is other or (self.into is not None and self.into._feeds(other))

    def _level(self) -> SetBusGain:
        return SetBusGain(self._name, 0.0 if self._muted else self._volume)

    def commands_to_join(self) -> Iterator[Command]:
        """The commands that give a new mixer's bus the present settings."""
        yield self._level()
        yield from self._ducks.values()
        yield from (added.command for added in self._effects)


class _BusEffect(Belonging):
    """An effect's place on a bus."""

    def __init__(self, bus: Bus, effect: Effect, owner: Owner | None) -> None:
        self.effect, self._bus, self._owner = effect, bus, owner
        self.command = AddEffect(bus.name, bus.queue.next_number(), effect)
        if type(effect) not in (LowPass, Echo, Reverb):
            pack(0, self.command)  # so that what would fail with a device also fails in a headless test
        bus.queue.send_to_bus(self.command)
        effect._watchers += (self._tune,)
        if owner is not None:
            owner._belongings_[self] = None

    def _tune(self, name: str, value: object) -> None:
        command = TuneEffect(self._bus.name, self.command.slot, name, value)
        pack(0, command)
        self._bus.queue.send_to_bus(command)

    def _close(self) -> None:
        self._bus._effects.remove(self)
        self.effect._watchers = tuple(watcher for watcher in self.effect._watchers if watcher != self._tune)
        if self._owner is not None:
            self._owner._belongings_.pop(self, None)
        self._bus.queue.send_to_bus(RemoveEffect(self._bus.name, self.command.slot))
