"""The input device to which a platform reports its fingers."""

from collections.abc import Hashable

from msgspec.structs import replace

from reactor.input.events import MOST_FINGERS, ExternalEvent, TouchDown, TouchMove, TouchUp
from reactor.input.input import Input
from reactor.input.pointer import Point


class TouchDevice:
    """Gathers touches between frames. A finger is known by any `name` that the system has for it.

    Points are in the game's picture, and may lie outside it.
    """

    _game_input: Input

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._changes: list[tuple[int, Point | TouchUp]] = []
        """In order: a finger's number, with its new point or its end. A finger's first point puts it down."""
        self._reported: dict[int, TouchMove] = {}

    def down(self, name: Hashable, point: Point) -> None:
        self.up(name, cancelled=True)  # in case the system has lost its end
        if free := set(range(MOST_FINGERS)).difference(self._numbers.values()):
            self._numbers[name] = min(free)
            self._changes.append((min(free), point))

    def move(self, name: Hashable, point: Point) -> None:
        if (number := self._numbers.get(name)) is not None:
            own = [place for place, (each, _) in enumerate(self._changes) if each == number]
            follows_a_point = (
                not isinstance(self._changes[own[-2]][1], TouchUp) if own[1:] else number in self._reported
            )
            if own and follows_a_point:  # a frame's moves would all get the same time
                del self._changes[own[-1]]
            self._changes.append((number, point))

    def up(self, name: Hashable, *, cancelled: bool = False) -> None:
        if (number := self._numbers.pop(name, None)) is not None:
            self._changes.append((number, TouchUp(0, number, cancelled)))

    def cancel_all(self) -> None:
        """Call this when the window is hidden or loses the focus, since the fingers' ends may never come."""
        for name in list(self._numbers):
            self.up(name, cancelled=True)

    def attach(self, game_input: Input) -> None:
        self._game_input = game_input

    def poll(self, now: float) -> list[ExternalEvent]:
        changes, self._changes, events = self._changes, [], list[ExternalEvent]()
        changed = {number for number, _ in changes}
        resting = [(number, last.screen) for number, last in self._reported.items() if number not in changed]
        for number, change in (*resting, *changes):  # the camera may have moved under a resting finger
            if isinstance(change, TouchUp):
                self._reported.pop(number, None)
                events.append(replace(change, time=now))
                continue
            screen = float(change[0]), float(change[1])
            move, last = (
                TouchMove(0, number, screen, *self._game_input.pointer.look_at(screen, None)),
                self._reported.get(number),
            )
            self._reported[number] = move
            if move != last:
                kind = TouchDown if last is None else TouchMove
                events.append(kind(now, number, screen, move.world, move.sightings))
        return events

    def resume(self, history: list[ExternalEvent]) -> None:
        """Cancel the fingers that `history` has left down. Those on the screen count again once they have lifted."""
        is_down = {
            event.finger: isinstance(event, TouchDown) for event in history if isinstance(event, TouchDown | TouchUp)
        }
        self._numbers, self._reported = {}, {}
        self._changes = [(number, TouchUp(0, number, True)) for number, down in is_down.items() if down]
