"""The state of the keyboard and the mouse, and the game's named actions."""

from collections.abc import Callable, Iterable, Mapping

from reactor.errors import did_you_mean
from reactor.input.controls import control_name
from reactor.input.events import InputEvent, PointerMove, Press, Release, Scroll
from reactor.input.pointer import Pointer
from reactor.input.queue import InputQueue
from reactor.input.switch import Switch
from reactor.scripts.signal import Signal, emit_together
from reactor.vectors import Vector


def checked_actions(actions: Mapping[str, str | Iterable[str]]) -> dict[str, tuple[str, ...]]:
    """Check a game's table of actions and the keys of each."""
    table = {}
    for action, controls in actions.items():
        table[action] = tuple(map(control_name, [controls] if isinstance(controls, str) else controls))
        if not table[action]:
            raise ValueError(f'the action "{action}" needs at least one key or button')
    return table


class Input:
    """`input["jump"]` is an action, `input.key("space")` a key or a button, and `input.pointer` the mouse."""

    pressed = Signal[str](transient=True)
    """The name of any key or button that goes down."""
    released = Signal[str]()

    def __init__(
        self,
        queue: InputQueue,
        actions: Mapping[str, tuple[str, ...]],
        to_world: Callable[[tuple[float, float]], tuple[float, float]],
    ) -> None:
        self.pointer = Pointer(queue, to_world)
        self._queue = queue
        self._keys: dict[str, Switch] = {}
        self._actions = {name: Switch(queue, controls) for name, controls in actions.items()}

    def __getitem__(self, action: str) -> Switch:
        try:
            return self._actions[action]
        except KeyError:
            hint = did_you_mean(action, self._actions) or f' (declare it: Game(actions={{"{action}": ["space"]}}))'
            raise LookupError(f'no action "{action}"{hint}') from None

    def key(self, name: str) -> Switch:
        name = control_name(name)
        if name not in self._keys:
            self._keys[name] = Switch(self._queue, (name,))
        return self._keys[name]

    def axis(self, negative: str, positive: str) -> float:
        """-1, 0 or 1, from two actions."""
        return float(self[positive].held - self[negative].held)

    def _apply(self, event: InputEvent) -> None:
        match event:
            case Press(control=control):
                self._switch(control, True)
            case Release(control=control):
                self._switch(control, False)
            case PointerMove():
                self.pointer._last = event
                self.pointer.moved.emit(self.pointer.position)
            case Scroll(by=by):
                self.pointer.scrolled.emit(Vector(*by))

    def _switch(self, control: str, down: bool) -> None:
        key = self.key(control)
        if not key._set(down):
            return
        changed = [key] + [
            action
            for action in self._actions.values()
            if control in action.controls and action._set(any(self.key(other).held for other in action.controls))
        ]
        sources: list[tuple[Input | Switch, object]] = [(self, control), *((switch, None) for switch in changed)]
        emit_together([(source.pressed if down else source.released, value) for source, value in sources])
