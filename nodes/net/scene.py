"""The scene that a server and its clients play together."""

import functools
import os
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, Unpack, cast

from nodes.core.node import Node
from nodes.core.queries import QueryFilter, RayHit
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.net.avatar import Avatar
from nodes.net.client import ReplicationClient
from nodes.net.differences import Difference
from nodes.net.replicated import Replicated
from nodes.net.schema import NetSchema
from nodes.net.server import ReplicationServer
from reactor import Pair, Signal, script
from reactor.net import Connection, Peer

if TYPE_CHECKING:
    from nodes.core.context import GameContext

Method = TypeVar("Method", bound=Callable[[Any], Awaitable[object]])


class NetScene(Replicated, Scene):
    """`serve` plays the real one, and `join` a client's copy. With `game.play` it is a server that nobody can join."""

    replicas: ClassVar[Sequence[type[Replicated]]] = ()
    """The classes of its replicated nodes."""
    tick_rate = 30
    """Steps and snapshots a second. The game's own tick rate has to be a multiple of it."""
    rewind_limit = 1.0
    """How many seconds into the past a player's `seen_at` can be."""
    tolerance = 0.01
    """By how much a predicted number may differ from the server's before it counts as a misprediction."""
    replicates = ()

    joined = Signal[Peer]()
    """On the server."""
    left = Signal[Peer]()
    """On the server. Once the scripts that it wakes have run, the nodes that are still that peer's are destroyed."""
    mispredicted = Signal[Difference]()
    """On a client, after the correction."""

    _half_: ReplicationServer | ReplicationClient | None = None

    _reserved_ = "peers connection connected tick"

    @property
    def backstage(self) -> bool:
        """Whether it is played unseen and unheard, as a server's or a bot's is."""
        return self in self.game.services[SceneStack].backstage

    @property
    def peers(self) -> list[Peer]:
        """On the server, its clients, in the order in which they joined."""
        return self._half_.peers if isinstance(self._half_, ReplicationServer) else []

    @property
    def avatar(self) -> Avatar[Any] | None:
        """On a client, the one that it works."""
        return (
            self._half_.predictor.avatar
            if isinstance(self._half_, ReplicationClient) and self._half_.predictor
            else None
        )

    @property
    def connection(self) -> Connection | None:
        """On a client: its round trip, loss and traffic."""
        return self._half_.client.connection if isinstance(self._half_, ReplicationClient) else None

    @property
    def connected(self) -> bool:
        """False on a client while the server is out of reach, and it is trying again."""
        return not isinstance(self._half_, ReplicationClient) or self._half_.client.connected

    @property
    def mispredictions(self) -> int:
        return self._half_.mispredictions if isinstance(self._half_, ReplicationClient) else 0

    @property
    def tick(self) -> float:
        """The server's latest tick, counted from 1. On a client, the one that is being shown, with its fraction."""
        if isinstance(self._half_, ReplicationClient):
            return self._half_.clock.at(self.game.time)
        return 0 if self._half_ is None else self._half_.tick

    def replica(self, net_id: int) -> Replicated | None:
        """The node with this `net_id`, if it is here."""
        if isinstance(self._half_, ReplicationClient):
            return self._half_.replicas.copies.get(net_id)
        return None if self._half_ is None else self._half_.nodes.get(net_id)

    def dump(self, path: str | os.PathLike[str]) -> None:
        """On the server, save its last ten seconds of bodies, commands and shots as JSON, for `nodes.net.viewer`."""
        if not isinstance(self._half_, ReplicationServer):
            raise RuntimeError("only a server that is running, or has run, has a history to dump")
        self._half_.history.save(path)

    def raycast(self, start: Pair, end: Pair, **among: Unpack[QueryFilter]) -> RayHit | None:
        hit = super().raycast(start, end, **among)
        if isinstance(self._half_, ReplicationServer) and (at := among.get("at")) is not None:
            self._half_.history.record_shot(start, end, at, hit)
        return hit

    def destroy(self) -> None:
        if (
            isinstance(self._half_, ReplicationServer)
            and self._scene_
            and not self._ending_
            and not self._running_loop_.stopped
        ):
            self._half_.send_final_snapshot()
        super().destroy()

    def _take_side_(self, half: ReplicationServer | ReplicationClient) -> None:
        if self._half_ is not None:
            raise RuntimeError(f"{self!r} has been played already: make a new one for the server and for each client")
        self._half_ = self._replicator_ = half
        self._record_layout_, self._is_replica_ = half.schema.kinds[0], isinstance(half, ReplicationClient)

    def _check_rates_(self, game: "GameContext") -> None:
        rate = game.description.tick_rate
        if not (isinstance(self.tick_rate, int) and self.tick_rate > 0 and rate % self.tick_rate == 0):
            raise ValueError(f"a scene's tick_rate has to divide the game's, {rate}, and {self.tick_rate} does not")
        if not 0 <= self.rewind_limit <= 10:
            raise ValueError(f"rewind_limit must be from 0 to 10 seconds, not {self.rewind_limit}")

    def _begin_(self, game: "GameContext", covered: Scene | None) -> None:
        self._check_rates_(game)
        if self._half_ is None:
            self._take_side_(ReplicationServer(self, NetSchema(self), None))
        if self.is_server:
            history = max(self.rewind_limit, self.world_options.get("history", 0))
            vars(self)["world_options"] = {**self.world_options, "history": history}
        super()._begin_(game, covered)
        if self._half_ is not None and not self._ending_:
            self._half_.start()

    def _say_goodbye_(self) -> None:
        if self._half_ is not None:
            self._half_.stop()
        super()._say_goodbye_()


def server_script(method: Method) -> Method:
    """A `@script` that runs on the server alone. The rules of a game go in these."""
    return _script_if(method, lambda node: not (isinstance(node.scene, NetScene) and node.scene._is_replica_))


def screen_script(method: Method) -> Method:
    """A `@script` that runs only where its scene is seen and heard: not on a server or a bot that is backstage."""
    return _script_if(method, lambda node: node.scene not in node.game.services[SceneStack].backstage)


def _script_if(method: Method, applies: Callable[[Node], bool]) -> Method:
    @functools.wraps(script(method))
    async def guarded(node: Node) -> None:
        if applies(node):
            await method(node)

    return cast(Method, script(guarded))
