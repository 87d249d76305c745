"""How a bot or a test works a game's controls."""

from typing import TypeVar

from nodes.core.node import Node
from nodes.picking.spaces import on_screen
from reactor import Input, Pair, Signal, Switch, describe_owner, did_you_mean

T = TypeVar("T")


class BotControls:
    """What a session and a test's `play` share. Input is queued, and the game hears it when it next goes on."""

    @property
    def input(self) -> Input:
        """The game's input, with which a bot can also type, scroll and move sticks."""
        raise NotImplementedError

    def press(self, name: str) -> None:
        """Press an action, or else a key or a button."""
        self._switch(name).press()

    def release(self, name: str) -> None:
        self._switch(name).release()

    def tap(self, name: str) -> None:
        """Press and release."""
        self._switch(name).tap()

    def click(self, where: Node | str | Pair, button: str = "mouse.left") -> None:
        """Move the pointer to a point of the picture, a node, or the widget with that text, and tap a button."""
        self.input.pointer.move(self._point_of(where))
        self.input.key(button).tap()

    def touch(self, where: Node | str | Pair, *, finger: int = 0, hold: bool = False) -> None:
        """Tap with a finger, at a place that is given as for `click`. With `hold` it stays down until `lift`."""
        self.input.touch.press(self._point_of(where), finger=finger)
        if not hold:
            self.lift(finger=finger)

    def lift(self, *, finger: int = 0) -> None:
        self.input.touch.release(finger=finger)

    def watch(self, signal: Signal[T]) -> list[T]:
        """Return a list, to which each of the signal's values is added from now on."""
        values: list[T] = []
        signal.connect(values.append)
        return values

    def _switch(self, name: str) -> Switch:
        game_input = self.input
        if name in (actions := list(game_input)):
            return game_input[name]
        try:
            return game_input.key(name)
        except ValueError as error:
            if hint := did_you_mean(name, actions):
                raise LookupError(f'no action or key "{name}"{hint}') from None
            raise LookupError(f'no action "{name}" among {actions}, and {error}') from None

    def _point_of(self, where: Node | str | Pair) -> Pair:
        if isinstance(where, str):
            from nodes.ui import find

            where = find(where)
        if not isinstance(where, Node):
            return where
        (x, y), (width, height) = on_screen(where, (0, 0)), where.game.size
        if not (0 <= x < width and 0 <= y < height):
            raise AssertionError(
                f"nobody could click {describe_owner(where)}: at ({x:g}, {y:g}) it is outside the picture"
            )
        return x, y
