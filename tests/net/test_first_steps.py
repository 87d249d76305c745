"""What people write in their first networked game, rightly or wrongly."""

import re

import msgspec
import numpy as np
import pytest
import trio

from nodes import Node, Scene
from nodes.net import Avatar, Broadcast, NetScene, Synced, join, serve, server_script
from physics import Circle
from reactor import Vector
from reactor.net import Client, Disconnected, Port, Server, SimulatedLink
from tests.net.kit import BAD, Field, Keys, Runner, in_a_game, networked, play


def field_of(avatar):
    return type("Field", (Field,), {"replicas": (avatar,)})


class Duel(NetScene):
    @server_script
    async def run(self):
        self.steps = []
        for signal in (self.joined, self.joined, self.left, self.left):
            self.steps.append(((await signal).name, self.game.time, len(self.peers)))


@networked(Duel)
async def test_one_wait_after_another_gets_both_of_two_players_who_come_and_go_in_one_tick(match):
    clients = Duel(), Duel()
    for client, name in zip(clients, "ab", strict=True):
        match.game.spawn(lambda client=client, name=name: join(client, match.link, name=name))
    await trio.sleep(1)
    for client in clients:
        client.finish()
    await trio.sleep(1)
    names, times, counts = zip(*match.server.steps, strict=True)
    assert (names, counts[:2]) == (("a", "b", "a", "b"), (1, 2))
    assert (times[0], times[2]) == (times[1], times[3])


@networked()
async def test_one_wait_after_another_gets_both_of_two_requests_in_one_tick(match):
    copy = (await match.join()).avatar
    copy.said.emit("one")
    copy.said.emit("two")
    assert [await match.real(copy).said for _ in range(2)] == ["one", "two"]


@pytest.mark.parametrize("tick_rate", [60, 30, 5])
def test_control_polls_all_the_input_since_its_last_command_once(tick_rate):
    polled = np.zeros(3)

    class Poller(Runner):
        def control(self):
            fire = self.input["fire"]
            polled[:] += fire.just_pressed, fire.just_released, self.input.pointer.just_nudged.x
            return Keys()

    async def body(match):
        await match.join()
        for _ in range(8):
            await trio.sleep(0.251)
            match.game.input["fire"].tap()
            match.game.input.pointer.nudge((3, 0))
        await trio.sleep(0.5)

    play(body, type("Slow", (field_of(Poller),), {"tick_rate": tick_rate}), BAD)
    assert polled.tolist() == [8, 8, 24]


def test_a_step_that_reads_the_keys_fails_over_the_simulated_link_as_it_would_over_a_real_one(capsys):
    class Lazy(Runner):
        def step(self, keys, seconds):
            self.velocity = (self.input.axis("left", "right"), 0)

    async def body(match):
        await match.join()
        await trio.sleep(1)

    with pytest.raises(Disconnected, match=r"Lazy\.step raised RuntimeError on the server"):
        play(body, field_of(Lazy))
    assert re.search(r"Lazy\.step also runs on the server.* Read them in `control`", capsys.readouterr().err)


def test_vectors_and_numpys_numbers_cross_the_network():
    class Shot(msgspec.Struct):
        at: Vector
        power: float

    async def body(game):
        link = SimulatedLink()
        server, client = Server([link], Shot), Client(link, str)
        game.spawn(server.run)
        game.spawn(client.run)
        client.send(Shot(Vector(1, 2) * 2, np.float32(0.5)))
        return (await server.received)[1]

    async def steered(match):
        client = await match.join(lambda _: Keys(np.sign(-3.0), fire=np.True_))
        await trio.sleep(0.5)
        return match.real(client.avatar).velocity

    assert in_a_game(body) == Shot(Vector(2, 4), 0.5)
    assert play(steered) == (-240, 0)


class Unnamed(Avatar):
    def __init__(self):
        super().__init__(Circle(5))

    def control(self):
        return Keys()


class Alone(NetScene):
    replicas = (Unnamed,)

    def start(self):
        self.add(Unnamed())


async def waiting_step(self, keys, seconds): ...


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda _: type("Hero", (Runner,), {"step": waiting_step}), "Hero.step .* make it a plain `def`"),
        (lambda game: game.play(Alone()), r"class Unnamed\(Avatar\[Keys\]\)"),
        (lambda _: setattr(type("Coin", (Node,), {"n": Synced(0)})(), "n", 1), r"class Coin\(Replicated, Node\)"),
        (lambda _: type("Yard", (Scene,), {"won": Broadcast[int]()})().won, r"class Yard\(NetScene\)"),
        (lambda _: Synced([]), r"cannot be \[\].* Use tuples"),
        (lambda _: serve(type("Yard", (Field,), {"replicas": Runner})(), SimulatedLink()), "is a list of classes"),
        (lambda _: serve(Field(), 47800), r"door is a Port\(\)"),
        (lambda _: serve(Field(), SimulatedLink), r"door is a Port\(\)"),
        (lambda _: join(Field(), Port()), "needs its server's join string"),
    ],
)
def test_a_likely_mistake_is_named_with_its_cure(mistake, message):
    with pytest.raises(TypeError, match=message):
        in_a_game(mistake)
