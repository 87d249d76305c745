"""Playing a networked scene as its server, or as one of its clients."""

from collections.abc import Callable
from typing import Any, cast

import trio

from nodes.net.client import ReplicationClient
from nodes.net.commands import Command
from nodes.net.messages import FromClient, FromServer
from nodes.net.scene import NetScene
from nodes.net.schema import NetSchema
from nodes.net.server import ReplicationServer
from reactor.net import Acceptor, Client, Connector, Disconnected, Server

LINGER = 2.0
"""For how many seconds at most a server whose scene has finished waits for its last messages to arrive."""


async def serve(
    scene: NetScene, *doors: Acceptor, password: str = "", version: str = "", capacity: int = 64, backstage: bool = True
) -> Any:
    """Play `scene` as the server for the clients that connect through `doors`, each a `Port` or a `SimulatedLink`.

    Returns what was passed to `finish`. With `backstage=False` the server's own scene is seen and heard.
    """
    schema, version = _prepare(scene, version, "serve")
    if not doors:
        raise TypeError("serve needs a way in for its clients: serve(scene, Port()) or serve(scene, SimulatedLink())")
    server: Server[FromClient] = Server(doors, FromClient, version=version, password=password, capacity=capacity)
    with server:
        scene._set_replicator_(ReplicationServer(scene, schema, server))
        result = await scene.game.play(scene, backstage=backstage)
        server.capacity = 0
        with trio.move_on_after(LINGER):
            while any(peer.connected and peer.connection.backlog for peer in server.peers):
                server.flush()
                await trio.sleep(1 / scene.tick_rate)
                server.poll()
        return result


async def join(
    scene: NetScene,
    server: Connector | str,
    *,
    name: str = "",
    password: str = "",
    version: str = "",
    pilot: Callable[[Any], Command] | None = None,
    backstage: bool = False,
) -> Any:
    """Play `scene` as a client of the server at a join string or a `SimulatedLink`, until either side finishes it.

    Returns what this client passed to `finish`, and raises `Refused` or `Disconnected`. For a bot, `pilot(avatar)`
    takes the place of the avatar's `control`, and `backstage` keeps its scene unseen and unheard.
    """
    schema, version = _prepare(scene, version, "join")
    client: Client[FromServer] = Client(server, FromServer, version=version, password=password, name=name)
    with client:
        scene._set_replicator_(replicator := ReplicationClient(scene, schema, client, pilot))
        while not replicator.newest_tick:
            if client.closed:
                raise client.error or Disconnected("the server closed before the game began")
            client.flush()
            await trio.sleep(1 / scene.tick_rate)
            client.poll()
        replicator.prepare()
        result = await scene.game.play(scene, backstage=backstage)
    if client.error is not None:
        raise client.error
    return result


def _prepare(scene: NetScene, version: str, verb: str) -> tuple[NetSchema, str]:
    """The scene's schema, and the game's version with the schema's fingerprint added."""
    if not isinstance(cast(object, scene), NetScene):
        raise TypeError(f"{verb} takes a NetScene, as in {verb}(Yard(), ...), not {scene!r}")
    schema = scene._make_schema_(scene.game)
    return schema, f"{version} #{schema.fingerprint}".lstrip()
