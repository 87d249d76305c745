"""Which keys and buttons are down, and how far sticks and triggers are pushed."""

from reactor.input.audience import EVERYONE, NOBODY, Audience
from reactor.input.controls import Source, plain_label
from reactor.input.queue import InputQueue


class KeyState:
    """The state of the devices, which all switches and axes read."""

    def __init__(self, queue: InputQueue) -> None:
        self.queue = queue
        self.down: dict[Source, object] = {}
        """The controls that are down, each with the event that pressed it."""
        self.audiences: dict[Source, Audience] = {}
        """The audience of the press of each control that is down. That is nobody if a filter took the press."""
        self.tilted: set[Source] = set()
        """The controls that are down because a stick or a trigger is past halfway."""
        self.tilts: dict[Source, tuple[float, Audience]] = {}
        """The stick directions and triggers that are out of their dead zone, each with the audience of its move."""
        self.layout: dict[str, str] = {}
        """The labels of the keys that differ from a US keyboard's."""

    def audiences_in_play(self) -> list[Audience]:
        """`EVERYONE`, and the audiences, such as dialogs, that have a control down or tilted for themselves alone."""
        audiences = (*self.audiences.values(), *(audience for _, audience in self.tilts.values()))
        return [EVERYONE, *(audience for audience in audiences if audience not in (EVERYONE, NOBODY))]

    def label(self, control: str) -> str:
        return self.layout.get(control) or plain_label(control)
