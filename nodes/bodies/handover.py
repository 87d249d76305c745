"""Letting a node's contacts go on when its body in the world is replaced by one of another shape."""

import math
from collections.abc import Iterable

import physics
from nodes.core.queries import node_of
from physics import Event, EventKind
from reactor import is_destroyed

_EXITS = (EventKind.COLLISION_EXIT, EventKind.TRIGGER_EXIT)
_ENTERS = (EventKind.COLLISION_ENTER, EventKind.TRIGGER_ENTER)


class ContactHandover:
    """Holds back the exits from a replaced body, and drops each along with the enter into its successor."""

    def __init__(self) -> None:
        self.due = math.inf
        """When next to call `release`."""
        self._expected: dict[frozenset[physics.Body], float] = {}
        self._held: dict[frozenset[object], Event] = {}

    def expect(self, old: physics.Body, others: Iterable[physics.Body], until: float) -> None:
        """`others` are at the new shape too, and have until a game time to be found touching it."""
        for other in others:
            self._expected[frozenset((old, other))] = until
            self.due = min(self.due, until)

    def absorbs(self, event: Event) -> bool:
        nodes = frozenset((node_of(event.a), node_of(event.b)))
        if event.kind in _EXITS and frozenset((event.a, event.b)) in self._expected:
            self._held[nodes] = event
            return True
        return event.kind in _ENTERS and self._held.pop(nodes, None) is not None

    def release(self, now: float) -> list[Event]:
        """The exits that no enter has matched in time, and those of nodes that have been destroyed."""
        self._expected = {
            bodies: until
            for bodies, until in self._expected.items()
            if until > now and not any(is_destroyed(node_of(body)) for body in bodies)
        }
        self.due = min(self._expected.values(), default=math.inf)
        over = [nodes for nodes, event in self._held.items() if frozenset((event.a, event.b)) not in self._expected]
        return [self._held.pop(nodes) for nodes in over]
