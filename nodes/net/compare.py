"""Comparing a client's scene with the server's, when both are in one process."""

import math
from collections.abc import Iterator
from itertools import chain, zip_longest

from nodes.bodies.body import Body
from nodes.core.lifecycle import lineage, walk
from nodes.core.paths import path_of
from nodes.net.client import ReplicationClient
from nodes.net.differences import Difference, distance
from nodes.net.replicated import CLASS, Replicated
from nodes.net.scene import NetScene
from nodes.net.server import ReplicationServer
from physics import Motion
from reactor import is_destroyed
from render import ROTATION


def first_difference(client: NetScene, server: NetScene) -> Difference | None:
    """The first thing on which a client's scene and the server's disagree, or None.

    It looks at gravity and the static bodies that each has built for itself, then at every copy as of the tick that the
    client is showing, and last at the client's latest misprediction.
    """
    ours, theirs = client._client_, server._server_
    if ours is None or theirs is None or not ours.shown_tick or is_destroyed(client) or is_destroyed(server):
        raise TypeError("first_difference takes a scene that has joined, and then the one that is being served")
    if ours.shown_tick not in theirs.tables:
        return Difference(path_of(client), "tick", ours.shown_tick, theirs.tick, theirs.tick)
    found = next(chain(_in_the_level(client, server), _in_the_replicas(ours, theirs)), None)
    return ours.last_misprediction if found is None else Difference(*found, ours.shown_tick)


def _in_the_level(client: NetScene, server: NetScene) -> Iterator[tuple[str, str, object, object]]:
    if client.world.gravity != server.world.gravity:
        yield path_of(client), "gravity", client.world.gravity, server.world.gravity
    for ours, theirs in zip_longest(_static_bodies(client), _static_bodies(server)):
        if ours is None or theirs is None:
            yield path_of(ours or theirs), "alive", ours is not None, theirs is not None
            continue
        if ours.shape.parts != theirs.shape.parts:
            yield path_of(ours), "shape", ours.shape, theirs.shape
        for name in ("world_position", "world_rotation", "layer", "trigger", "one_way", "surface_speed", "enabled"):
            if getattr(ours, name) != getattr(theirs, name):
                yield path_of(ours), name, getattr(ours, name), getattr(theirs, name)


def _static_bodies(scene: NetScene) -> list[Body]:
    """The static bodies that are no part of a replicated node."""
    static = (node for node in walk(scene) if isinstance(node, Body) and node.motion is Motion.STATIC)
    return [body for body in static if not any(isinstance(node, Replicated) for node in list(lineage(body))[:-1])]


def _in_the_replicas(client: ReplicationClient, server: ReplicationServer) -> Iterator[tuple[str, str, object, object]]:
    is_between_ticks = client.scene.tick != client.shown_tick
    for id, record in server.tables[client.shown_tick].items():
        if (replica := client.nodes.get(id)) is None:
            yield f"{server.schema.layouts[record[CLASS]].cls.__name__} {id}", "alive", False, True
            continue
        is_predicted, layout = replica is client.replicas.predicted, replica._record_layout_
        for field, slots in layout.fields:
            if field.pack(field.stored(replica)) != record[slots] and not (is_predicted and field.predicted):
                yield path_of(replica), field.name, field.stored(replica), field.unpack(record[slots])
        if is_predicted or (is_between_ticks and id in client.replicas.targets):  # it is rightly somewhere else
            continue
        for group in layout.groups:
            theirs = group.read(record)
            ours = tuple(replica._sent_channels_()[group.channel : group.channel + len(theirs)])
            turn = abs(math.remainder(ours[0] - theirs[0], math.tau))
            if (turn if group.channel == ROTATION else distance(ours, theirs)) > group.precision:
                is_one = len(ours) == 1
                yield path_of(replica), group.name, ours[0] if is_one else ours, theirs[0] if is_one else theirs
