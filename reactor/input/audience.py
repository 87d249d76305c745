"""Which owners an input event reaches. A modal dialog confines events to its own nodes."""

from collections.abc import Callable

from reactor.scripts.owner import Owner, acting


class Audience:
    """A set of owners. Apart from `EVERYONE`, no two audiences share an owner."""

    def __init__(self, includes: Callable[[Owner | None], bool]) -> None:
        self.includes = includes

    def __and__(self, other: "Audience") -> "Audience":
        return other if self is EVERYONE else self if self.hears(other) else NOBODY

    def hears(self, audience: "Audience") -> bool:
        """Whether all owners of this audience get an event that is meant for `audience`."""
        return audience is EVERYONE or audience is self


EVERYONE = Audience(lambda owner: True)
NOBODY = Audience(lambda owner: False)

Hears = Callable[[Audience], bool]
"""Stands for a reader of input: it says whether that reader gets the events of an audience."""


def caller_hears(audience: Audience) -> bool:
    """Whether the owner whose code is running gets the events of `audience`."""
    return audience is EVERYONE or audience.includes(acting.get())
