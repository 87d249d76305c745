"""The scene that a server and its clients play together."""

import functools
import os
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar, TypeVar, Unpack, cast

from nodes.core.checks import between, whole
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.properties import Property, class_default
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

Method = TypeVar("Method", bound=Callable[[Any], Awaitable[object]])


_SHARED_TIME = "a networked scene shares its time with other machines: slow or stop a node that only this machine has"


def _unscaled(scale: float, name: str) -> float:
    if scale != 1:
        raise ValueError(_SHARED_TIME)
    return 1.0


def _not_ignored(ignores: bool, name: str) -> bool:
    if ignores:
        raise ValueError(_SHARED_TIME)
    return False


class NetScene(Replicated, Scene):
    """A scene of which `serve` plays the real one, and `join` a client's copy.

    With `game.play` it is a server that nobody can join.
    """

    replicas: ClassVar[Sequence[type[Replicated]]] = ()
    """The classes of its replicated nodes."""
    replicates = ()
    tick_rate: int = class_default(
        30, check=whole, doc="Steps and snapshots a second. The game's own tick rate has to be a multiple of it."
    )
    rewind_limit: float = class_default(
        1.0, check=between(0, 10, " seconds"), doc="How many seconds into the past a player's `seen_at` can be."
    )
    tolerance: float = class_default(
        0.01, check=between(0), doc="How far a predicted number may be from the server's before it is corrected."
    )

    joined = Signal[Peer]()
    """On the server, a client has joined."""
    left = Signal[Peer]()
    """On the server, a client has left. Once the scripts that this wakes have run, the client's nodes are destroyed."""
    mispredicted = Signal[Difference]()
    """On a client, its avatar has just been corrected."""

    time_scale = Property(1.0, check=_unscaled, fixed=_SHARED_TIME, doc="It is always 1.")
    ignore_time_scale = Property(False, check=_not_ignored, fixed=_SHARED_TIME, doc="It is always false.")

    _reserved_ = "peers connection connected tick"
    _server_: ReplicationServer | None = None
    _client_: ReplicationClient | None = None

    @property
    def backstage(self) -> bool:
        """Whether it is played unseen and unheard, as a server's or a bot's scene is."""
        return self in self.game.services[SceneStack].backstage

    @property
    def peers(self) -> list[Peer]:
        """On the server, its clients, in the order in which they joined."""
        return self._server_.peers if self._server_ else []

    @property
    def avatar(self) -> Avatar[Any] | None:
        """On a client, the avatar that it controls."""
        return self._client_.predictor.avatar if self._client_ and self._client_.predictor else None

    @property
    def connection(self) -> Connection | None:
        """On a client, the connection to the server, with its round trip, loss and traffic."""
        return self._client_.client.connection if self._client_ else None

    @property
    def connected(self) -> bool:
        """False on a client while the server is out of reach, and the client is trying again."""
        return self._client_ is None or self._client_.client.connected

    @property
    def mispredictions(self) -> int:
        return self._client_.mispredictions if self._client_ else 0

    @property
    def tick(self) -> float:
        """The server's latest tick, counted from 1. On a client, the tick that is being shown, with its fraction."""
        if self._client_ is not None:
            return self._client_.clock.at(self.game.time)
        return self._server_.tick if self._server_ else 0

    def replica(self, net_id: int) -> Replicated | None:
        """The node with this `net_id`, if it is in the scene."""
        replicator = self._server_ or self._client_
        return replicator.nodes.get(net_id) if replicator else None

    def dump(self, path: str | os.PathLike[str]) -> None:
        """On the server, save the last ten seconds of bodies, commands and shots as JSON, for `nodes.net.viewer`."""
        if self._server_ is None:
            raise RuntimeError("only a server that is running, or has run, has a history to dump")
        self._server_.history.save(path)

    def raycast(self, start: Pair, end: Pair, **among: Unpack[QueryFilter]) -> RayHit | None:
        hit = super().raycast(start, end, **among)
        if self._server_ is not None and (at := among.get("at")) is not None:
            self._server_.history.record_shot(start, end, at, hit)
        return hit

    def destroy(self) -> None:
        if self._server_ is not None and self._scene_ and not self._ending_ and not self._running_loop_.loop.stopped:
            self._server_.send_final_snapshot()
        super().destroy()

    def _set_replicator_(self, replicator: ReplicationServer | ReplicationClient) -> None:
        if self._server_ or self._client_:
            raise RuntimeError(f"{self!r} has been played already: make a new one for the server and for each client")
        self._replicator_, self._record_layout_ = replicator, replicator.schema.layouts[0]
        if isinstance(replicator, ReplicationServer):
            self._server_ = replicator
        else:
            self._client_, self._is_replica_ = replicator, True

    def _make_schema_(self, game: GameContext) -> NetSchema:
        rate = game.description.tick_rate
        if self.tick_rate <= 0 or rate % self.tick_rate:
            raise ValueError(f"a scene's tick_rate has to divide the game's, {rate}, and {self.tick_rate} does not")
        return NetSchema(self)

    def _begin_(self, game: GameContext, covered: Scene | None) -> None:
        if self._replicator_ is None:
            self._set_replicator_(ReplicationServer(self, self._make_schema_(game), None))
        if self.is_server:
            history = max(self.rewind_limit, self.world_options.get("history", 0))
            vars(self)["world_options"] = {**self.world_options, "history": history}
        super()._begin_(game, covered)
        if self._replicator_ is not None and not self._ending_:
            self._replicator_.start()

    def _say_goodbye_(self) -> None:
        if replicator := self._server_ or self._client_:
            replicator.stop()
        super()._say_goodbye_()


def server_script(method: Method) -> Method:
    """A `@script` that runs on the server alone. A game's rules belong in such scripts."""
    return _script_if(method, lambda node: not isinstance(node.scene, NetScene) or node.scene.is_server)


def screen_script(method: Method) -> Method:
    """A `@script` that runs only where its scene is seen and heard: not on a server or a bot that is backstage."""
    return _script_if(method, lambda node: node.scene not in node.game.services[SceneStack].backstage)


def _script_if(method: Method, applies: Callable[[Node], bool]) -> Method:
    @functools.wraps(script(method))
    async def guarded(node: Node) -> None:
        if applies(node):
            await method(node)

    return cast(Method, script(guarded))
