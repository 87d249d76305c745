"""Triggers that the engine puts in a world with no node of their own. Bodies and queries do not notice them."""

from typing import TYPE_CHECKING

import physics

if TYPE_CHECKING:
    from nodes.bodies.body import Body


class NodelessTrigger:
    """The `user` of such a trigger."""

    body: physics.Body | None = None

    def meet(self, other: "Body", solid: physics.Body, point: tuple[float, float], normal: tuple[float, float]) -> None:
        """The trigger has entered `solid`, which is the body of `other`. The normal points at the trigger."""

    def evicted(self) -> None:
        """A rewind has taken its body out of the world."""
