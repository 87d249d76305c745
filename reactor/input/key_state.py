"""What is down, and how far."""

from reactor.input.audience import EVERYONE, NOBODY, Audience
from reactor.input.controls import Source, plain_label
from reactor.input.queue import InputQueue


class KeyState:
    """The state of the devices, which all switches and axes read."""

    def __init__(self, queue: InputQueue) -> None:
        self.queue = queue
        self.down: dict[Source, object] = {}
        """Each with a token of that one press."""
        self.audiences: dict[Source, Audience] = {}
        """For each that is down, who got its press. That is nobody if a filter took it."""
        self.tilted: set[Source] = set()
        """Those that are down because a stick or a trigger is past halfway."""
        self.tilts: dict[Source, tuple[float, Audience]] = {}
        """The stick directions and triggers that are out of their dead zone, each with who got its last move."""
        self.layout: dict[str, str] = {}

    def confined_to(self) -> list[Audience]:
        """The audiences for which alone something is down or tilted."""
        audiences = (*self.audiences.values(), *(audience for _, audience in self.tilts.values()))
        return [audience for audience in audiences if audience not in (EVERYONE, NOBODY)]

    def label(self, control: str) -> str:
        return self.layout.get(control) or plain_label(control)
