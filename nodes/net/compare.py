"""Holding a client's scene against the server's, when both are in one process."""

import math
from collections.abc import Iterator
from itertools import zip_longest

from nodes.bodies.body import Body
from nodes.core.lifecycle import lineage, walk
from nodes.core.paths import path_of
from nodes.net.client import ReplicationClient
from nodes.net.differences import Difference, distance
from nodes.net.replicated import Replicated
from nodes.net.scene import NetScene
from nodes.net.server import ReplicationServer
from physics import Motion
from reactor import is_destroyed
from render import ROTATION


def first_difference(client: NetScene, server: NetScene) -> Difference | None:
    """The first thing on which they disagree, or None.

    It looks at gravity and the static bodies that each has built for itself, then at every copy as of the tick that the
    client is showing, and last at the client's latest misprediction.
    """
    guest, host = client._half_, server._half_
    if not (
        isinstance(guest, ReplicationClient)
        and isinstance(host, ReplicationServer)
        and guest.shown
        and not is_destroyed(client)
        and not is_destroyed(server)
    ):
        raise TypeError("first_difference takes a scene that has joined, and then the one that is being served")
    if guest.shown not in host.tables:
        return Difference(path_of(client), "tick", guest.shown, host.tick, host.tick)
    for node, field, ours, theirs in (*_in_the_level(client, server), *_in_the_copies(guest, host)):
        return Difference(node, field, ours, theirs, guest.shown)
    return guest.last_misprediction


def _in_the_level(client: NetScene, server: NetScene) -> Iterator[tuple[str, str, object, object]]:
    if client.world.gravity != server.world.gravity:
        yield path_of(client), "gravity", client.world.gravity, server.world.gravity
    for ours, theirs in zip_longest(_fixtures(client), _fixtures(server)):
        if ours is None or theirs is None:
            yield path_of(ours or theirs), "alive", ours is not None, theirs is not None
            continue
        if ours.shape.parts != theirs.shape.parts:
            yield path_of(ours), "shape", ours.shape, theirs.shape
        for name in ("world_position", "world_rotation", "layer", "trigger", "one_way", "surface_speed", "enabled"):
            if getattr(ours, name) != getattr(theirs, name):
                yield path_of(ours), name, getattr(ours, name), getattr(theirs, name)


def _fixtures(scene: NetScene) -> list[Body]:
    """The static bodies that are no part of a replicated node."""
    static = (node for node in walk(scene) if isinstance(node, Body) and node.motion is Motion.STATIC)
    return [body for body in static if not any(isinstance(node, Replicated) for node in list(lineage(body))[:-1])]


def _in_the_copies(guest: ReplicationClient, host: ReplicationServer) -> Iterator[tuple[str, str, object, object]]:
    share = guest.scene.tick - guest.shown
    for id, record in host.tables[guest.shown].items():
        if (copy := guest.replicas.copies.get(id)) is None:
            yield f"{host.schema.kinds[record[-1]].cls.__name__} {id}", "alive", False, True
            continue
        is_predicted = copy is guest.replicas.predicted
        for field, slots in copy._record_layout_.fields:
            value = vars(copy).get(field.name, field.default)
            if field.pack(value) != record[slots] and not (is_predicted and field.predicted):
                yield path_of(copy), field.name, value, field.unpack(record[slots])
        if is_predicted or (share and id in guest.replicas.targets):  # it is rightly somewhere else
            continue
        for span in copy._record_layout_.spans:
            theirs = tuple(slot * span.precision for slot in record[span.slots])
            ours = tuple(copy._sent_channels_()[span.channel : span.channel + len(theirs)])
            gap = (
                abs(math.remainder(ours[0] - theirs[0], math.tau))
                if span.channel == ROTATION
                else distance(ours, theirs)
            )
            if gap > span.precision:
                is_one = len(ours) == 1
                yield path_of(copy), span.name, ours[0] if is_one else ours, theirs[0] if is_one else theirs
