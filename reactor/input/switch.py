"""A key, a button or an action: something that is up or down."""

from typing import TYPE_CHECKING, NoReturn

from reactor.input.audience import EVERYONE, Audience, Hears, caller_hears
from reactor.input.controls import ACTION_PREFIX, PAD_CONTROLS, Source, source_of
from reactor.input.events import Press, Release, Repeat
from reactor.input.key_state import KeyState
from reactor.input.recent import Recent
from reactor.scripts.owner import Owner
from reactor.scripts.signal import Emits, Signal

_FLAGS = "`.held`, `.just_pressed` or `.just_released`"


class _Edge(Signal[None]):
    """A switch's signal, which explains the mistake of using it as a flag."""

    def __bool__(self) -> NoReturn:
        raise TypeError(f"`{self._name}` is a signal, to await or connect to. In an `if`, use {_FLAGS}")

    if not TYPE_CHECKING:  # so that a type checker still refuses it

        def __call__(self) -> NoReturn:
            raise TypeError(f"`{self._name}` is a signal: await it with no brackets. In an `if`, use {_FLAGS}")


class Switch:
    """Down while any of its controls is. It can be awaited, polled, and worked by a bot or a test."""

    pressed: Signal[None] = _Edge(transient=True)
    released: Signal[None] = _Edge()
    repeated: Signal[None] = _Edge(transient=True)
    """Emitted again and again while the switch is held, as a key repeats. A repeat is not a press."""

    def __init__(
        self, state: KeyState, name: str, controls: tuple[str, ...], player: int | None, *, is_action: bool = False
    ) -> None:
        self._state = state
        self._name = name
        self._controls = controls
        self._player = player
        self._on_screen = ACTION_PREFIX + name if is_action else None
        self._down: dict[Source, Audience] = {}
        """The controls that hold the switch, each with the audience of its press. It is held only for them."""
        self._presses = Recent[None](state.queue.loop)
        self._releases = Recent[None](state.queue.loop)

    def __bool__(self) -> NoReturn:
        raise TypeError(f'"{self._name}" is neither true nor false. In an `if`, use its {_FLAGS}')

    if not TYPE_CHECKING:

        def __await__(self) -> NoReturn:
            raise TypeError(f'say what to wait for of "{self._name}": await its `.pressed` or its `.released`')

    @property
    def controls(self) -> tuple[str, ...]:
        return self._controls

    @property
    def labels(self) -> tuple[str, ...]:
        """What the player sees on each of its controls."""
        return tuple(map(self._state.label, self._controls))

    @property
    def held(self) -> bool:
        return any(map(caller_hears, self._down.values()))

    @property
    def held_for_anyone(self) -> bool:
        """As `held`, but also true if only a dialog got the press."""
        return bool(self._down)

    @property
    def strength(self) -> float:
        """From 0 to 1: how far its stick or trigger is pushed, or 1 for a key or a button that is down."""
        return self._strength(caller_hears)

    @property
    def just_pressed(self) -> bool:
        """True during the one tick that follows a press, even if it has been released since.

        A node that was paused, or had yet to start, when the key went down does not see it.
        """
        return bool(self._presses and self._presses.seen())

    @property
    def just_released(self) -> bool:
        """True during the one tick that follows a release."""
        return bool(self._releases)

    def press(self, *, at: float | None = None) -> None:
        """Press its first control, as a person would: now, or at an exact game time."""
        self._send(Press, at)

    def release(self, *, at: float | None = None) -> None:
        self._send(Release, at)

    def repeat(self, *, at: float | None = None) -> None:
        """Repeat it once, if it is down then."""
        self._send(Repeat, at)

    def tap(self, *, at: float | None = None) -> None:
        """Press and release."""
        self.press(at=at)
        self.release(at=at)

    def _send(self, kind: type[Press | Release | Repeat], at: float | None) -> None:
        if not self._controls:
            whose = "" if self._player is None else f" of player {self._player}"
            raise LookupError(f'the action "{self._name}"{whose} has no key or button to work: bind one first')
        queue = self._state.queue
        queue.send(kind(queue.stamp(at), *source_of(self._controls[0], self._player or 0)))

    def _is_bound_to(self, source: Source) -> bool:
        control, player = source
        if control == self._on_screen:
            return self._player in (None, player)
        return control in self._controls and (self._player in (None, player) or control not in PAD_CONTROLS)

    def _strength(self, hears: Hears) -> float:
        state, strength = self._state, 0.0
        for source, audience in self._down.items():
            if source not in state.tilted and hears(audience):
                return 1.0
        for source, (tilt, audience) in state.tilts.items():
            if self._is_bound_to(source) and hears(audience & state.audiences.get(source, EVERYONE)):
                strength = max(strength, tilt)
        return strength

    def _apply(self, event: Press | Release | Repeat, source: Source, audience: Audience) -> Emits:
        """Update the switch for an event, and return the signal to emit, if any."""
        if isinstance(event, Press):
            return self._set(self._down | {source: audience}) if self._is_bound_to(source) else []
        if source not in self._down:
            return []
        if isinstance(event, Repeat):
            return [(self.repeated, None, audience.includes)]
        return self._set({other: heard_by for other, heard_by in self._down.items() if other != source})

    def _rebind(self, controls: tuple[str, ...]) -> Emits:
        self._controls = controls
        return self._set({source: audience for source, audience in self._down.items() if self._is_bound_to(source)})

    def _set(self, down: dict[Source, Audience]) -> Emits:
        """Set the controls that hold the switch. The signal goes to the owners for whom that changes `held`."""
        before, after, self._down = {*self._down.values()}, {*down.values()}, down
        if before == after or EVERYONE in before & after:
            return []

        def is_changed_for(owner: Owner | None) -> bool:
            return any(each.includes(owner) for each in before) != any(each.includes(owner) for each in after)

        recent, signal = (self._presses, self.pressed) if after > before else (self._releases, self.released)
        recent.add(None, is_changed_for)
        return [(signal, None, is_changed_for)]
