"""A small networked game, and clients that speak the protocol by hand."""

import math
from functools import partial
from typing import Annotated

import msgspec
import trio

from nodes import Body, Game
from nodes.net import (
    Angle,
    Avatar,
    Axis,
    Broadcast,
    Command,
    NetScene,
    Predicted,
    Request,
    Synced,
    join,
    serve,
    server_script,
)
from nodes.net.messages import FromServer, InputBatch, InputCommand, SnapshotMessage
from nodes.net.schema import NetSchema
from physics import Box, Circle, Motion
from reactor.net import Client, Delivery, SimulatedLink
from tests.kit import ACTIONS

SPEED = 240
STEP = 1 / 30
CLEAN = {}
BAD = {"round_trip": 0.15, "jitter": 0.03, "loss": 0.05}
AWFUL = {"round_trip": 0.2, "jitter": 0.05, "loss": 0.25, "duplicates": 0.2, "reordering": 0.2}


class Keys(Command):
    x: Axis = 0
    y: Axis = 0
    aim: Angle = 0
    fire: bool = False


class Runner(Avatar[Keys]):
    health = Synced(100)
    shots = Predicted(0)
    reloading = Predicted(0, private=True)
    fired = Broadcast[int]()
    said = Request[Annotated[str, msgspec.Meta(max_length=20)]]()

    def __init__(self, **options):
        super().__init__(Circle(14), layer="players", blocked_by=["default"], **options)
        self.hits = {}

    def control(self):
        return Keys(self.input.axis("left", "right"), fire=self.tapped("fire"))

    def step(self, keys, seconds):
        self.velocity = SPEED * keys.x, SPEED * keys.y
        self.reloading = max(0, self.reloading - 1)
        if keys.fire and not self.reloading:
            self.reloading = 3
            self.shots += 1
            end = self.x + 2_000 * math.cos(keys.aim), self.y + 2_000 * math.sin(keys.aim)
            hit = self.scene.raycast(self.position, end, ignore=self, at=self.seen_at, layers=["players"])
            if not self.replaying:
                self.hits[self.shots] = hit and hit.body.net_id
            self.fired.emit(self.shots)


class Field(NetScene):
    layers = ("players",)
    replicas = (Runner,)

    @server_script
    async def let_in(self):
        async for peer in self.joined:
            self.add(self.replicas[0](position=(0, 100 * (peer.id - 1)), peer=peer))


class Ring(Field):
    """Seven turned walls around the start."""

    def awake(self):
        for side in range(7):
            angle = side * math.tau / 7 + 0.1
            place = 300 * math.cos(angle), 300 * math.sin(angle)
            self.add(Body(Box(20, 330), position=place, rotation=angle, motion=Motion.STATIC))


def along_walls(runner):
    """Outward and sideways, which keeps it sliding."""
    angle = math.atan2(runner.y, runner.x) + 0.9 * math.copysign(1, math.sin(runner.time / 5))
    return Keys(math.cos(angle), math.sin(angle))


def idle(_):
    return Keys()


class Match:
    def __init__(self, game, scene, conditions, **options):
        self.game, self.kind = game, scene
        self.link = SimulatedLink(**conditions)
        self.server = scene()
        self.spare_link = SimulatedLink(seed=1)
        game.spawn(partial(serve, self.server, self.link, self.spare_link, **options))

    async def join(self, pilot=None, *, scene=None, link=None, avatar=True, **options):
        """A client's scene, once it is running."""
        client = (scene or self.kind)()
        self.game.spawn(partial(join, client, link or self.link, pilot=pilot, **options))
        while not (client.avatar if avatar else client.tick):
            await self.game.tick
        return client

    def real(self, copy):
        return self.server.replica(copy.net_id)

    async def by_hand(self):
        """A client that sends whatever the test likes, over a link of its own."""
        client = ByHand(self.spare_link, NetSchema(self.kind()).fingerprint)
        self.game.spawn(client.keep_up)
        while not client.tick:
            await self.game.tick
        client.peer = next(peer for peer in self.server.peers if peer.id == client.id)
        client.avatar = next((node for node in self.server.children if getattr(node, "peer", 0) is client.peer), None)
        return client


class ByHand(Client):
    tick = number = 0

    def __init__(self, route, fingerprint, **options):
        super().__init__(route, FromServer, version=f"#{fingerprint}", **options)
        self.received.connect(self.note)

    def note(self, message):
        if isinstance(message, SnapshotMessage):
            self.tick = max(self.tick, message.tick)

    async def keep_up(self):
        while True:
            self.poll()
            self.flush()
            await trio.sleep(1 / 60)

    def order(self, *commands, seen=0, avatar=None):
        self.number += len(commands)
        orders = [InputCommand(round(seen * 256), msgspec.Raw(msgspec.msgpack.encode(command))) for command in commands]
        self.send(InputBatch(self.tick, avatar or self.avatar.net_id, self.number, orders), Delivery.SEQUENCED)
        self.flush()


def in_a_game(body, *, size=(64, 64), folder=None, **settings):
    """Return what `await body(game)` does."""

    async def main(game):
        return (await body(game),)

    game = Game(main, size=size, actions=ACTIONS, folder=folder)
    result = game.simulate(**{"seed": 1, "seconds": 1_000, "fps": 10} | settings)
    assert result.value is not None, "the test was still waiting when its time ran out"
    return result.value[0]


def play(body, scene=Field, conditions=CLEAN, **settings):
    """Return what `await body(match)` does, beside a server."""

    async def with_a_server(game):
        match = Match(game, scene, conditions)
        await trio.sleep(0)
        return await body(match)

    return in_a_game(with_a_server, **settings)


def networked(scene=Field, conditions=CLEAN, **settings):
    """Make a test of an `async def test(match)`."""

    def decorate(body):
        def test():
            play(body, scene, conditions, **settings)

        test.__name__ = body.__name__
        return test

    return decorate
