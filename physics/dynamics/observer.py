"""The means by which movers, which stand outside the simulation, follow what happens in it between their steps."""

from math import inf

from physics.dynamics.body_state import BodyState


class Observer:
    """It is told of writes as they are made, and may make its own whenever time is about to go on."""

    def __init__(self) -> None:
        # Whether it has writes to answer at this instant, and the next time at which it wants a `turn`.
        self.pending = False
        self.due = inf

    def note(self, state: BodyState, new: bool) -> None:
        """A body has been written to or removed, or if it is `new`, added."""
        raise NotImplementedError

    def note_impact(self, a: BodyState, b: BodyState) -> None:
        """A character's body has met a dynamic one. Set `pending` to `answer` before the impact is resolved."""
        raise NotImplementedError

    def answer(self) -> None:
        """The caller has made its writes for now."""
        raise NotImplementedError

    def turn(self) -> None:
        """The time is `due`, and all else at this instant has happened."""
        raise NotImplementedError

    def start_over(self) -> None:
        """The world has been restored."""
        raise NotImplementedError
