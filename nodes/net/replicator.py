"""What the server's and a client's side of a networked scene have in common."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nodes.core.backstage import working_for
from nodes.core.scene import Scene
from reactor import Phase, act_as, loop_of
from reactor.net import Peer

if TYPE_CHECKING:
    from nodes.net.replicated import Replicated
    from nodes.net.scene import NetScene
    from nodes.net.schema import NetSchema


class Replicator:
    """The base of `ReplicationServer` and `ReplicationClient`. A replicated node reports to its scene's replicator."""

    def __init__(self, scene: "NetScene", schema: "NetSchema") -> None:
        self.scene, self.schema = scene, schema
        self.nodes: dict[int, Replicated] = {0: scene}
        """By `net_id`."""
        self._systems: list[GeneratorSystem] = []

    def start(self) -> None:
        """The scene has begun."""

    def stop(self) -> None:
        while self._systems:
            loop_of(self.scene).remove_system(self._systems.pop())

    def check_entry(self, node: "Replicated") -> None:
        """Raise if the node may not enter the scene."""

    def register(self, node: "Replicated") -> None:
        """The node has entered the scene."""

    def unregister(self, node: "Replicated") -> None:
        del self.nodes[node.net_id]

    def set_owner(self, node: "Replicated", peer: Peer | None) -> None:
        raise RuntimeError("only the server says whose a node is")

    def broadcast(self, node: "Replicated", signal: int, value: bytes) -> None:
        """The node has emitted a `Broadcast`. `signal` is its index among the node's networked signals."""

    def request(self, node: "Replicated", signal: int, value: bytes) -> None:
        """The node has emitted a `Request`."""

    def _run(self, generator: Iterator[float]) -> None:
        self._systems.append(system := GeneratorSystem(self.scene, generator))
        loop_of(self.scene).add_system(system, Phase.NETWORK)


class GeneratorSystem:
    """A system of the loop that runs a generator. Unlike a script, it goes on while its scene is paused.

    The generator yields the game time at which to resume. Yielding the present time lets the woken scripts run first.
    """

    def __init__(self, scene: Scene, generator: Iterator[float]) -> None:
        self._scene, self._generator = scene, generator
        self._due = loop_of(scene).now

    def next_event(self, limit: float) -> float:
        return self._due

    def emit(self, now: float) -> None:
        with working_for(self._scene):
            self._due = act_as(self._scene, next, self._generator, math.inf)
