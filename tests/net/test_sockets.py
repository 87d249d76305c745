"""Real sockets, on loopback, to servers that the tests start."""

import contextlib
import random
import socket
import stat
import subprocess
import sys
import time

import pytest
import trio

from reactor.net import Client, NetError, Port, Refused, Server
from reactor.net.dtls import origin_of
from reactor.net.sockets import Address
from tests.desktop import INTERRUPTIBLE, press_ctrl_c
from tests.kit import ROOT, collect, environment, python, write_game
from tests.net.kit import in_a_game


async def connected(game, client):
    game.spawn(client.run, 60)
    while not client.connected:
        await game.tick
    return client


def live(body, **settings):
    return in_a_game(body, **{"seconds": 30, "fps": 60} | settings)


def test_messages_cross_loopback_encrypted_at_the_wall_clocks_pace_and_junk_changes_nothing(capsys):
    luck = random.Random(1)

    async def body(game):
        start = time.monotonic()
        server = Server([port := Port()], bytes, password="secret")
        game.spawn(server.run, 60)
        assert capsys.readouterr().out == f"Join with {port.join_string}\n"
        assert port.join_string.startswith("127.0.0.1:")
        heard, overheard = collect(server.received), []
        with socket.socket(type=socket.SOCK_DGRAM) as relay:  # which sees, repeats and spoils all that a client sends
            relay.bind(("127.0.0.1", 0))
            relay.setblocking(False)
            target, caller = ("127.0.0.1", port.number), [None]

            def pass_on(_):
                with contextlib.suppress(BlockingIOError):
                    while True:
                        data, source = relay.recvfrom(9_000)
                        overheard.append(data)
                        if source == target:
                            relay.sendto(data, caller[0])
                            continue
                        caller[0] = source
                        spoilt = [data, data[:-1], data[:13], data + bytes(4_000), data[:14] + luck.randbytes(40), b""]
                        for datagram in [data, *(spoilt if data[0] == 23 else ())]:
                            relay.sendto(datagram, target)

            relaying = game.tick.connect(pass_on)
            by_relay = port.join_string.replace(f":{port.number}/", f":{relay.getsockname()[1]}/")
            client = await connected(game, Client(by_relay, bytes, password="secret"))
            for number in range(20):
                client.send(b"meet at dawn %d" % number)
                with socket.socket(type=socket.SOCK_DGRAM) as stranger:
                    hello = overheard[0]
                    for junk in (luck.randbytes(99), hello, hello[: 14 + number * 5], hello[:25] + luck.randbytes(99)):
                        stranger.sendto(junk, target)
                await game.tick
            while len(heard) < 20:
                await game.tick
            assert [message for _, message in heard] == [b"meet at dawn %d" % number for number in range(20)]
            assert not any(b"dawn" in data or b"secret" in data for data in overheard)
            assert len(server.peers) == 1 and game.time <= time.monotonic() - start + 0.05
            relaying.disconnect()

    live(body)


def test_a_server_with_another_key_never_gets_the_password():
    async def body(game):
        server = Server([port := Port()], bytes)
        game.spawn(server.run)
        joined = collect(server.joined)
        with pytest.raises(Refused, match="is not the one that the join string names"):
            await Client(port.join_string[:-32] + "a" * 32, bytes, password="secret").run(60)
        assert not joined and not server._pending

    live(body)


def test_a_wrong_password_is_refused_and_a_client_finds_its_way_back_from_another_address():
    async def body(game):
        server = Server([port := Port()], bytes, password="secret")
        game.spawn(server.run, 60)
        client = await connected(game, Client(f"  Join with {port.join_string.upper()}\r\n", bytes, password="secret"))
        with pytest.raises(Refused, match="the password is wrong"):
            await Client(port.join_string, bytes, password="guess").run(60)
        (peer,) = server.peers
        client.connection.transport.close()
        peer.send(b"still there?")
        game.speed = 8
        assert await client.received == b"still there?"
        assert server.peers == [peer] and game.time > 3

    live(body)


def test_a_caller_that_has_not_been_let_in_is_heard_for_64_datagrams_in_all():
    async def body(game):
        (port := Port()).open()
        near = Address(port.join_string).dial()
        while not (accepted := port.accept()):
            await game.tick
        (far,) = accepted

        async def heard_of_200():
            for _ in range(10):
                for _ in range(20):
                    near.send(bytes(1_000))
                await game.tick
            await trio.sleep(0.1)
            return len(far.receive())

        assert 50 < await heard_of_200() <= 64
        far.send(b"welcome")
        assert await heard_of_200() == 200

    live(body)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2001:db8::1", "2001:db8::ab:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("::ffff:10.0.0.1", "::ffff:10.0.0.2", False),
    ],
)
def test_for_wrong_passwords_an_ipv6_subnet_is_one_host(one, other, same):
    assert (origin_of(one) == origin_of(other)) is same


def test_an_identity_file_keeps_the_join_string_and_is_private(tmp_path):
    async def pin(game):
        with Server([port := Port(identity=tmp_path / "key.pem")], bytes):
            return port.join_string[-32:]

    assert live(pin) == live(pin)
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "key.pem").stat().st_mode) == 0o600
    (tmp_path / "key.pem").write_text("my diary")
    with pytest.raises(NetError, match="is not a server's identity"):
        live(pin)
    assert (tmp_path / "key.pem").read_text() == "my diary"


def test_a_port_that_is_taken_a_bad_join_string_and_a_recording_are_refused_by_name(tmp_path):
    async def twice(game):
        with Server([port := Port()], bytes), pytest.raises(NetError, match=r"cannot listen on 127\.0\.0\.1"):
            Server([Port(port.number)], bytes)
        with pytest.raises(NetError, match="is not a join string"):
            Client(port.join_string[:-1], bytes)

    live(twice)
    with pytest.raises(NetError, match="--record does not work with real sockets"):
        live(twice, record=tmp_path / "run.jsonl")


MATCH = """
    from nodes.net import join, serve
    from reactor.net import Port
    from tests.net.kit import Field, Keys

    class Duel(Field):
        @script
        async def report(self):
            while not self.is_server:
                await trio.sleep(0.1)
                shots = sorted(node.shots for node in self.children)
                if len(shots) == 2 and shots[0] >= 5 and self.avatar and self.avatar.x > 100:
                    return print("playing", flush=True)

    async def main(game):
        if game.options["join"]:
            await join(Duel(), game.options["join"], password="p", pilot=lambda _: Keys(x=1, fire=True))
            print("the server has closed")
        else:
            await serve(Duel(), Port(), password="p")

    import atexit, sys
    atexit.register(lambda: print(*{"moderngl", "sounddevice", "glfw"} & set(sys.modules), end=""))
    game = Game(main, options=[Option("join", "")])
"""


def test_a_server_process_and_two_client_processes_play_until_ctrl_c_ends_the_server(tmp_path):
    command = [sys.executable, "-m", "reactor", str(write_game(tmp_path, MATCH)), "--headless", "--seconds", "60"]
    with contextlib.ExitStack() as stack:

        def start(*options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **INTERRUPTIBLE}
            process = stack.enter_context(subprocess.Popen([*command, *options], cwd=ROOT, env=environment(), **pipes))
            stack.callback(process.kill)
            return process

        server = start()
        join_string = server.stdout.readline().split()[-1]
        clients = [start("--join", join_string) for _ in range(2)]
        assert [client.stdout.readline() for client in clients] == ["playing\n"] * 2
        press_ctrl_c(server)
        assert (*server.communicate(timeout=30), server.returncode) == ("", "", 130)
        for client in clients:
            assert (*client.communicate(timeout=30), client.returncode) == ("the server has closed\n", "", 0)


def test_a_game_imports_only_as_much_of_the_network_as_it_uses():
    def loaded(imports):
        asked = "print(*sorted({'nodes.net', 'reactor.net', 'OpenSSL', 'cryptography'} & set(sys.modules)))"
        return python("-c", f"import sys, {imports}; {asked}").stdout.split()

    assert loaded("nodes, reactor") == []
    assert loaded("nodes.net") == ["nodes.net", "reactor.net"]
