"""Each has one bad client beside an honest one, who must not notice."""

import gc
import math
import random
import tracemalloc

import msgspec
import pytest
import trio

from nodes.net.messages import InputBatch, InputCommand, RequestMessage
from nodes.net.schema import NetSchema
from reactor.net import Delivery, packets
from reactor.net.packets import Bye, Data, Fragment, Hello
from tests.kit import collect
from tests.net.kit import SPEED, STEP, Field, Keys, Runner, idle, play


def beside_an_honest_player(misbehave, scene=Field):
    async def body(match):
        honest, cheat = await match.join(lambda _: Keys(x=1)), await match.by_hand()
        await trio.sleep(0.5)
        real, start = match.real(honest.avatar), match.game.time
        x = real.x
        await misbehave(match, cheat, real)
        await trio.sleep(0.5)
        assert honest.connected and honest.mispredictions == 0
        assert (real.x, real.y) == pytest.approx((x + SPEED * (match.game.time - start), 0))

    play(body, scene)


def harmless(test):
    def run():
        beside_an_honest_player(test)

    run.__name__ = test.__name__
    return run


def packed(value):
    return msgspec.Raw(msgspec.msgpack.encode(value))


@harmless
async def test_truncated_oversized_and_random_packets_are_ignored(match, cheat, _):
    luck, wire = random.Random(1), cheat.connection.transport
    whole = packets.encode(Data(10**6, 0, 0, 0, [Fragment(Delivery.RELIABLE, 0, bytes(40))]))
    for length in range(len(whole)):
        wire.send(whole[:length])
        wire.send(packets.encode(Data(10**6, 0, 0, 0, [Fragment(Delivery.RELIABLE, 0, bytes(1_200 + length * 999))])))
        wire.send(luck.randbytes(luck.randrange(1, 1_200)))
        await match.game.tick
    cheat.order(Keys(x=1))
    await trio.sleep(0.1)
    assert cheat.avatar.x == pytest.approx(SPEED * STEP)


@harmless
async def test_a_repeated_packet_or_command_counts_once(match, cheat, _):
    sent, send = [], cheat.connection.transport.send
    cheat.connection.transport.send = lambda datagram: (sent.append(datagram), send(datagram))
    heard = collect(cheat.avatar.said)
    cheat.send(RequestMessage(cheat.avatar.net_id, 1, packed("once")))
    cheat.order(Keys(x=1))
    for _ in range(60):
        send(sent[0])
        cheat.number = 0
        cheat.order(Keys(x=1))
        await match.game.tick
    assert (cheat.avatar.x, heard) == (pytest.approx(SPEED * STEP), ["once"])


@pytest.mark.parametrize("hoards", [False, True])
def test_sending_too_many_commands_gains_no_speed_on_any_tick(hoards):
    async def rush(match, cheat, _):
        for tick in range(120):
            x = cheat.avatar.x
            for _ in range(0 if hoards and tick % 30 else 9):
                cheat.order(*[Keys(x=1)] * 8)
            await trio.sleep(STEP)
            assert cheat.avatar.x - x <= SPEED * STEP + 1e-6
        assert cheat.avatar.x > 300

    beside_an_honest_player(rush)


@pytest.mark.parametrize(
    "command", [[math.nan], [0, math.inf], [1.001], [0, 0, -1e300], ["1"], [0, 0, 0, 7], {"x": 1}, None]
)
def test_a_command_outside_its_limits_sends_its_client_away(command):
    async def poison(match, cheat, _):
        cheat.order(command)
        await trio.sleep(0.1)
        assert "a command outside its limits" in cheat.peer.reason
        assert cheat.avatar.position == (0, 100) and not cheat.avatar.alive

    beside_an_honest_player(poison)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (lambda id: InputBatch(0, id, 9, [InputCommand(0, packed([]))] * 9), "malformed"),
        (lambda id: RequestMessage(id, 0, packed(1)), "not a request"),
        (lambda id: RequestMessage(id, 99, packed(1)), "not a request"),
        (lambda id: RequestMessage(id, 1, packed("x" * 21)), "outside its limits"),
        (lambda id: RequestMessage(id, 1, msgspec.Raw(b"\x91" * 50_000 + b"\x01")), ""),
    ],
)
def test_a_message_that_no_honest_client_sends_ends_its_connection(message, reason):
    async def send(match, cheat, _):
        cheat.send(message(cheat.avatar.net_id))
        await trio.sleep(0.5)
        assert reason in cheat.peer.reason

    beside_an_honest_player(send)


@harmless
async def test_a_flood_of_requests_ends_its_connection(match, cheat, _):
    heard = collect(cheat.avatar.said)
    for _ in range(500):
        cheat.send(RequestMessage(cheat.avatar.net_id, 1, packed("spam")))
    await trio.sleep(0.2)
    assert (len(heard), cheat.peer.reason) == (100, "it sent too many requests")


@harmless
async def test_a_client_cannot_act_for_another(match, cheat, victim):
    heard = collect(victim.said)
    for _ in range(30):
        cheat.order(Keys(y=1, fire=True), avatar=victim.net_id)
        cheat.send(RequestMessage(victim.net_id, 1, packed("I give up")))
        await trio.sleep(STEP)
    assert (heard, victim.shots, cheat.avatar.y) == ([], 0, 100)


@harmless
async def test_a_client_that_vanishes_stops_and_is_cleared_away(match, cheat, _):
    cheat.order(Keys(x=1))
    await trio.sleep(0.1)
    match.spare_link.loss = 1
    await trio.sleep(4)
    sent = cheat.peer.connection.outgoing.total
    assert not cheat.peer.connected and cheat.avatar.velocity == (0, 0)
    await match.server.left
    await match.game.tick
    assert not cheat.avatar.alive and cheat.peer.connection.outgoing.total == sent


@harmless
async def test_a_client_that_completes_no_message_and_confirms_nothing_takes_bounded_memory(match, cheat, _):
    luck, numbers = random.Random(1), iter(range(10**6, 10**7))

    async def abuse(seconds):
        for _ in range(seconds * 30):
            for delivery in Delivery:
                piece = Fragment(delivery, luck.randrange(1, 300 if delivery == 2 else 10**9), bytes(1_000), 1, 64)
                cheat.connection.transmit(Data(next(numbers), 0, 0, 0, [piece]))
            match.spare_link.dial().send(bytes(1_000))
            await trio.sleep(STEP)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    await abuse(20)
    tracemalloc.start()
    try:
        early, late = await abuse(11), await abuse(5)  # by the first, all that is kept for ten seconds is traced
    finally:
        tracemalloc.stop()
    assert cheat.peer.connected
    assert late - early < 60_000  # of 600,000 bytes sent


@harmless
async def test_requests_that_a_slow_script_cannot_keep_up_with_end_the_connection_and_not_the_server(match, cheat, _):
    async def chat():
        async for _ in cheat.avatar.said:
            await trio.sleep(60)

    cheat.avatar.spawn(chat)
    for _ in range(300):  # within the rate that is allowed
        cheat.send(RequestMessage(cheat.avatar.net_id, 1, packed("spam")))
        await trio.sleep(STEP)
    assert cheat.peer.reason == "it sent more requests than the game has dealt with"


def test_comers_and_goers_cannot_pile_up_for_a_script_that_is_busy():
    async def body(match):
        await trio.sleep(0.1)
        match.server.pause()
        joined = collect(match.server.joined)
        for _ in range(10):
            wires = [match.link.dial() for _ in range(30)]
            for wire in wires:
                wire.send(packets.encode(Hello(1, version, token=luck.randbytes(16))))
            await trio.sleep(2 * STEP)
            for wire in wires:
                wire.send(packets.encode(Bye("")))
            await trio.sleep(2 * STEP)
        assert len(joined) == 256
        match.server.resume()
        await match.join(idle)
        assert len(match.server.children) == 1

    luck, version = random.Random(1), f"#{NetSchema(Field()).fingerprint}"
    play(body)


def test_holding_commands_back_does_not_let_an_avatar_hover():
    steps = []

    class Counted(Runner):
        def step(self, keys, seconds):
            steps.append(keys)

    class Cliff(Field):
        replicas = (Counted,)

    async def body(match):
        cheat = await match.by_hand()
        for _ in range(50):
            cheat.order(Keys())
            await trio.sleep(6 * STEP)
        return len(steps)

    assert 0.7 * 300 <= play(body, Cliff) <= 302  # of 300 ticks, a fifth and a second's worth can be waits


@pytest.mark.parametrize(
    ("command", "error"),
    [(Keys(fire=True), "ZeroDivisionError"), *((Keys(x=x, fire=True), "ValueError") for x in (1e-20, 1e-100))],
)
def test_a_command_that_makes_step_raise_sends_its_client_away_and_the_others_play_on(command, error, capsys):
    class Dasher(Runner):
        def step(self, keys, seconds):
            self.velocity = (SPEED / keys.x if keys.fire else SPEED * keys.x), 0

    class Track(Field):
        replicas = (Dasher,)

    async def dash(match, cheat, _):
        cheat.order(command)
        await trio.sleep(0.1)
        assert f"Dasher.step raised {error}" in cheat.peer.reason
        assert cheat.avatar.position == (0, 100) and not cheat.avatar.alive

    beside_an_honest_player(dash, Track)
    said = capsys.readouterr().err
    assert "Traceback" in said and f"{error}: " in said and "for Keys(x=" in said


def test_an_exception_in_the_step_of_the_servers_own_avatar_ends_the_game():
    class Broken(Runner):
        def step(self, keys, seconds):
            raise KeyError("mine")

    class Track(Field):
        replicas = (Broken,)

    async def body(match):
        match.server.add(Broken())
        await trio.sleep(1)

    with pytest.raises(KeyError, match="mine"):
        play(body, Track)
