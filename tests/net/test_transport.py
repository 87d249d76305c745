import contextlib
import itertools
import random
import statistics

import msgspec
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from reactor.net import Client, Delivery, Disconnected, Malformed, NetError, Refused, Server, SimulatedLink, packets
from reactor.net.packets import Data, Fragment, Hello
from tests.kit import collect
from tests.net.kit import AWFUL, BAD, in_a_game


async def pair(game, link, receives=bytes, **options):
    server, client = Server([link], receives, **options), Client(link, receives, name="Ada")
    game.spawn(server.run)
    game.spawn(survive, client)
    while not client.connected:
        await game.tick
    return server, client, server.peers[0]


async def survive(client):
    with contextlib.suppress(NetError):
        await client.run()


def sent_and_heard(delivery, conditions, messages):
    async def body(game):
        link = SimulatedLink(**conditions)
        _, client, peer = await pair(game, link)
        heard = collect(client.received)
        for message in messages:
            peer.send(message, delivery)
            await trio.sleep(1 / 30)
        await trio.sleep(10)
        return heard

    return in_a_game(body)


NUMBERED = [b"%04d" % number for number in range(300)]


def test_reliable_messages_of_any_size_arrive_once_and_in_order_over_an_awful_link():
    sizes = [0, 1, 1_117, 1_118, 1_200, 65_000, *range(0, 3_000, 50)]
    messages = [random.Random(size).randbytes(size) for size in sizes]
    assert sent_and_heard(Delivery.RELIABLE, AWFUL, messages) == messages


def test_unreliable_messages_are_lost_and_overtaken_but_never_repeated():
    heard = sent_and_heard(Delivery.UNRELIABLE, AWFUL, NUMBERED)
    assert len(set(heard)) == len(heard) == pytest.approx(225, abs=25)
    assert heard != sorted(heard)


def test_sequenced_messages_never_go_backwards():
    heard = sent_and_heard(Delivery.SEQUENCED, AWFUL, NUMBERED)
    assert heard == sorted(set(heard))
    assert 120 < len(heard) < 225


def test_a_long_unreliable_message_arrives_whole_or_not_at_all():
    messages = [bytes([number]) * 5_000 for number in range(60)]
    heard = sent_and_heard(Delivery.UNRELIABLE, BAD, messages)
    assert set(heard) < set(messages)
    assert len(heard) == pytest.approx(60 * 0.95**5, abs=9)


def test_a_message_beyond_the_limit_is_refused_where_it_is_sent():
    with pytest.raises(ValueError, match="a message can be 65,536 bytes"):
        sent_and_heard(Delivery.RELIABLE, {}, [bytes(70_000)])


def test_the_round_trip_loss_traffic_and_the_other_clock_are_measured():
    async def body(game):
        _, client, peer = await pair(game, SimulatedLink(**BAD))
        trips = []
        for _ in range(300):
            peer.send(bytes(100), Delivery.UNRELIABLE)
            client.send(b"", Delivery.UNRELIABLE)
            trips.append(client.connection.round_trip)
            await trio.sleep(1 / 30)
        assert statistics.mean(trips[60:]) == pytest.approx(0.15, abs=0.008)
        assert 0.01 < client.connection.jitter < 0.035
        assert client.connection.loss == pytest.approx(0.05, abs=0.035)
        assert client.connection.remote_time == pytest.approx(game.time, abs=0.015)
        assert 30 * (100 + 57) < peer.connection.outgoing.per_second < 31 * (100 + 57 + 25)

    in_a_game(body)


def test_the_simulated_link_does_what_it_is_told_and_follows_the_seed():
    async def body(game):
        link = SimulatedLink(0.2, jitter=0.01, loss=0.1, duplicates=0.2)
        near, (far,) = link.dial(), link.accept()
        for number in range(800):
            near.send(b"%d" % number)
        await trio.sleep(0.089)
        assert not far.receive()
        await trio.sleep(0.021)
        return far.receive()

    arrived = in_a_game(body)
    assert len({data for _, data in arrived}) == pytest.approx(720, abs=25)
    assert len(arrived) == pytest.approx(720 * 1.2, abs=40)
    assert arrived == in_a_game(body, fps=144) != in_a_game(body, seed=2)


@pytest.mark.parametrize("wrong", [{"loss": 5}, {"round_trip": 150}, {"jitter": float("nan")}])
def test_a_links_settings_are_checked(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        SimulatedLink(**wrong)


def test_a_client_comes_back_after_an_outage_as_the_same_peer_and_misses_no_reliable_message():
    async def body(game):
        server, client, peer = await pair(game, link := SimulatedLink(0.1))
        comings, goings, heard = collect(server.joined), collect(server.left), collect(client.received)
        link.loss = 1
        for message in NUMBERED[:8]:
            peer.send(message)
            await trio.sleep(1)
        assert not client.connected and not peer.connected
        link.loss = 0
        await trio.sleep(1)
        assert client.connected and peer.connected
        assert (heard, comings, goings, server.peers) == (NUMBERED[:8], [], [], [peer])

    in_a_game(body)


def test_both_sides_give_up_after_fifteen_seconds_of_silence():
    async def body(game):
        server, client, _ = await pair(game, link := SimulatedLink())
        link.loss, start = 1, game.time
        peer = await server.left
        assert (game.time - start, peer.reason) == (pytest.approx(15, abs=0.3), "it was silent for 15 s")
        await trio.sleep(0.5)
        assert isinstance(client.error, Disconnected) and not server.peers

    in_a_game(body)


@pytest.mark.parametrize(
    ("asked", "given", "message"),
    [
        ({"password": "öl"}, {"password": "oil"}, "the password is wrong"),
        ({"password": "öl"}, {}, "asks for a password"),
        ({"version": "2"}, {"version": "1"}, 'the server has version "2" of the game, and the client "1"'),
        ({"capacity": 0}, {}, "the server is full"),
    ],
)
def test_a_client_is_told_why_it_is_refused(asked, given, message):
    async def body(game):
        server = Server([link := SimulatedLink(**BAD)], bytes, **asked)
        game.spawn(server.run)
        with pytest.raises(Refused, match=message):
            await Client(link, bytes, **given).run()
        assert not server.peers

    in_a_game(body)


def test_passwords_can_be_guessed_only_once_a_second_and_another_protocol_is_named():
    async def body(game):
        game.spawn(Server([link := SimulatedLink()], bytes, password="secret").run)
        for guess in range(4):
            with pytest.raises(Refused):
                await Client(link, bytes, password=str(guess)).run()
        assert game.time > 3
        await trio.sleep(1)
        (wire := link.dial()).send(msgspec.msgpack.encode([0, 99]))
        await trio.sleep(0.1)
        assert "speaks protocol 1, and the client 99" in packets.decode(wire.receive()[0][1]).reason

    in_a_game(body)


@pytest.mark.parametrize(
    ("password", "message"),
    [
        (None, "must be text, not NoneType"),
        (b"hunter2", "must be text, not bytes"),
        ("hunter2" * 19, "128 characters"),
        ("hunter2\udcff", "UTF-8"),
    ],
)
def test_a_password_that_cannot_be_used_is_named_and_not_shown(password, message):
    async def body(game):
        for side, way in (Server, [SimulatedLink()]), (Client, SimulatedLink()):
            with pytest.raises((TypeError, ValueError), match=message) as caught:
                side(way, bytes, password=password)
            assert "hunter2" not in repr(caught.value)

    in_a_game(body)
    assert "hunter2" not in repr(Hello(1, password="hunter2"))


def test_leaving_kicking_and_closing_reach_the_other_side():
    async def body(game):
        server, client, peer = await pair(game, link := SimulatedLink())
        client.close()
        assert (await server.left, peer.reason) == (peer, "it left")
        game.spawn(survive, client := Client(link, bytes, name="\x1b[2JEve"))
        peer = await server.joined
        peer.kick("rude")
        await trio.sleep(0.1)
        assert (peer.name, str(client.error)) == ("[2JEve", "the server sent this client away: rude")
        game.spawn(survive, client := Client(link, bytes))
        await server.joined
        server.close()
        await trio.sleep(0.1)
        assert client.closed and client.error is None

    in_a_game(body)


def test_a_message_of_the_wrong_type_sends_its_sender_away():
    async def body(game):
        server, client, peer = await pair(game, SimulatedLink(), receives=int)
        heard = collect(server.received)
        client.send(3)
        await trio.sleep(0.1)
        client.send("three")
        await server.left
        assert heard == [(peer, 3)]
        assert "Expected `int`, got `str`" in peer.reason

    in_a_game(body)


def test_a_client_that_confirms_nothing_is_dropped_at_a_mebibyte():
    async def body(game):
        _, _, peer = await pair(game, link := SimulatedLink())
        link.loss = 1
        for _ in range(20):
            peer.send(bytes(60_000))
        await trio.sleep(0.1)
        assert peer.reason == "it fell too far behind"

    in_a_game(body)


def test_strangers_who_never_say_hello_are_not_kept():
    async def body(game):
        server, client, _ = await pair(game, link := SimulatedLink())
        for _ in range(2_000):
            link.dial().send(b"\xc1")
        await trio.sleep(0.1)
        assert len(server._pending) == 256
        await trio.sleep(3.1)
        assert not server._pending and client.connected

    in_a_game(body)


COUNTS = st.integers(0, 5) | st.integers(0, 2**48)
PIECES = st.builds(
    Fragment, st.sampled_from(Delivery), COUNTS, st.binary(max_size=9), st.integers(0, 3), st.integers(1, 3)
)
DATA = st.builds(Data, COUNTS, COUNTS, COUNTS, COUNTS, st.lists(PIECES, max_size=4), st.none() | COUNTS)
PACKETS = DATA | st.builds(Hello, st.integers(0, 9), st.text(max_size=9), token=st.binary(max_size=16))


def decodes_or_is_malformed(datagram):
    with contextlib.suppress(Malformed):
        assert isinstance(packets.decode(datagram), packets.Packet)


@given(PACKETS, st.integers(0), st.integers(0, 255))
@settings(max_examples=60)
def test_a_packet_survives_its_encoding_and_damage_is_caught_or_harmless(packet, place, byte):
    datagram = packets.encode(packet)
    assert packets.decode(datagram) == packet
    for length in range(len(datagram)):
        with pytest.raises(Malformed):
            packets.decode(datagram[:length])
    place %= len(datagram)
    decodes_or_is_malformed(datagram[:place] + bytes([byte]) + datagram[place + 1 :])


@given(st.binary(max_size=40), st.sampled_from([b"", b"\x96\x03", b"\x97\x00", b"\x92\x01", b"\x91" * 1_100]))
def test_any_bytes_decode_or_are_malformed(tail, head):
    decodes_or_is_malformed(head + tail)


@given(st.lists(DATA, max_size=12))
@settings(max_examples=40)
def test_no_sequence_of_well_formed_packets_upsets_a_server(sequence):
    async def body(game):
        server, client, _ = await pair(game, SimulatedLink(), receives=object)
        for packet in itertools.chain(sequence, sequence):
            client.connection.transmit(packet)
        await trio.sleep(0.1)
        assert all(0 <= peer.connection.loss <= 1 and peer.connection.round_trip >= 0 for peer in server.peers)

    in_a_game(body)
