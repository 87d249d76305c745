"""Names with several addresses, and servers with several. No name is really looked up, and all goes to loopback."""

import errno
import ipaddress
import socket

import pytest
import trio

from reactor.net import Client, NetError, Port, Refused, Server, udp
from tests.kit import linux_only
from tests.net.kit import in_a_game

pytestmark = linux_only("only Linux has all of 127.0.0.0/8 on loopback")


def has_ipv6_loopback():
    try:
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind(("::1", 0))
    except OSError:
        return False
    return True


needs_ipv6 = pytest.mark.skipif(not has_ipv6_loopback(), reason="this machine has no IPv6")


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The addresses of each name that exists. This machine is called "host.test"."""
    known = {}

    def getaddrinfo(host, port, *_, **__):
        host = host.decode() if isinstance(host, bytes) else host
        if host.endswith(".test") and host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        addresses = known.get(host, [host])
        assert all(ipaddress.ip_address(address).is_loopback or address in ("0.0.0.0", "::") for address in addresses)
        return [
            (socket.AF_INET6, socket.SOCK_DGRAM, 17, "", (address, port, 0, 0))
            if ":" in address
            else (socket.AF_INET, socket.SOCK_DGRAM, 17, "", (address, port))
            for address in addresses
        ]

    async def in_trio(*arguments, **options):
        return getaddrinfo(*arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(trio.socket, "getaddrinfo", in_trio)
    monkeypatch.setattr(socket, "gethostname", lambda: "host.test")
    return known


@pytest.fixture
def no_ipv6(monkeypatch):
    class OnlyIPv4(socket.socket):
        def __init__(self, family=-1, *arguments, **options):
            if family == socket.AF_INET6:
                raise OSError(errno.EAFNOSUPPORT, "Address family not supported by protocol")
            super().__init__(family, *arguments, **options)

    monkeypatch.setattr(socket, "socket", OnlyIPv4)


def live(body, speed=4):
    async def sooner(game):
        game.speed = speed
        return await body(game)

    return in_a_game(sooner, seconds=60, fps=60)


def echo_server(game, *arguments, **options):
    server = Server([port := Port(*arguments, **options)], str)
    server.received.connect(lambda sent: sent[0].send(sent[1].upper()))
    game.spawn(server.run, 60)
    return server, port


def at(host, port):
    return f"{host}:{port.number}/{port.join_string[-32:]}"


async def echoed(game, join_string):
    """A client that has had an answer."""
    client = Client(join_string, str)
    game.spawn(client.run, 60)
    client.send("hello")
    assert await client.received == "HELLO"
    return client


@pytest.mark.parametrize(
    "addresses",
    [
        ["::1", "127.0.0.1"],
        ["127.0.0.2", "127.0.0.3", "127.0.0.1", "127.0.0.4"],
        [*(f"127.0.0.{number}" for number in range(2, 22)), "127.0.0.1"],
    ],
)
def test_a_client_finds_the_one_address_of_a_name_on_which_the_server_listens(names, addresses):
    async def body(game):
        names["host.test"] = addresses
        await echoed(game, at("host.test", echo_server(game)[1]))

    live(body)


@needs_ipv6
def test_addresses_are_tried_a_quarter_of_a_second_apart_with_the_families_taking_turns(names, monkeypatch):
    first_sent = {}

    class Silent(socket.socket):
        def sendto(self, _, address):
            first_sent.setdefault(address[0], trio.current_time())

    async def body(game):
        names["host.test"] = ["127.0.0.1", "127.0.0.2", "127.0.0.3", "::1"]
        with Client(f"host.test:9/{'a' * 32}", str):
            await trio.sleep(1)

    monkeypatch.setattr(socket, "socket", Silent)
    live(body)
    assert first_sent == pytest.approx({"127.0.0.1": 0, "::1": 0.25, "127.0.0.2": 0.5, "127.0.0.3": 0.75})


def test_a_server_that_answers_at_several_addresses_gets_one_client(names):
    async def body(game):
        names["host.test"] = [f"127.0.0.{number}" for number in range(1, 65)]  # so that their handshakes overlap
        server, port = echo_server(game, host="0.0.0.0")
        client = await echoed(game, port.join_string)
        await trio.sleep(0.5)
        client.send("again")
        assert (await client.received, len(server.peers)) == ("AGAIN", 1)

    live(body)


def test_another_server_at_one_address_gets_nothing_and_is_named_only_if_the_pinned_one_is_nowhere(names):
    async def body(game):
        _, port = echo_server(game)
        impostor, _ = echo_server(game, port.number, host="127.0.0.2")
        names["host.test"] = ["127.0.0.2", "127.0.0.1"]
        await echoed(game, at("host.test", port))
        names["host.test"] = ["127.0.0.2", "127.0.0.3"]
        with pytest.raises(Refused, match="is not the one that the join string names"):
            await Client(at("host.test", port), str).run(60)
        assert not impostor.peers and not impostor._pending

    live(body)


def test_a_lookup_that_is_slow_or_that_fails_in_an_outage_does_not_keep_a_client_out(names, monkeypatch):
    at_once = trio.socket.getaddrinfo

    async def slowly(*arguments, **options):
        await trio.sleep(5)
        return await at_once(*arguments, **options)

    async def body(game):
        names["host.test"] = ["127.0.0.1"]
        client = await echoed(game, at("host.test", echo_server(game)[1]))
        names.clear()
        monkeypatch.setattr(trio.socket, "getaddrinfo", at_once)
        client.connection.transport.close()
        client.send("back")
        assert await client.received == "BACK"
        with pytest.raises(Refused, match=r'cannot find the server "host\.test"'):
            await Client(f"host.test:9/{'a' * 32}", str).run()

    monkeypatch.setattr(trio.socket, "getaddrinfo", slowly)
    live(body, speed=8)


@needs_ipv6
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "both.test"])
def test_a_server_that_listens_everywhere_or_on_a_name_takes_ipv4_and_ipv6(names, host, monkeypatch):
    class OnlyIPv6ByDefault(socket.socket):  # as on Windows
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            if self.family == socket.AF_INET6:
                self.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)

    async def body(game):
        names["both.test"] = ["::1", "127.0.0.1"]
        _, port = echo_server(game, host=host)
        assert port.join_string == at("127.0.0.1" if host == "both.test" else "host.test", port)
        for address in ("127.0.0.1", "[::1]"):
            await echoed(game, at(address, port))
        with pytest.raises(NetError, match="cannot listen on"):
            Server([Port(port.number, host=host)], str)

    monkeypatch.setattr(socket, "socket", OnlyIPv6ByDefault)
    live(body)


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_a_machine_with_no_ipv6_serves_and_joins(names, no_ipv6, host):
    async def body(game):
        names["host.test"] = ["::1", "127.0.1.1"]
        _, port = echo_server(game, host=host)
        await echoed(game, port.join_string)
        with pytest.raises(Refused, match="Address family not supported"):
            await Client(at("[::1]", port), str).run()

    live(body)


@pytest.mark.parametrize("system", ["Linux", "Windows"])
def test_a_server_answers_from_the_address_that_was_dialled_as_a_clients_firewall_demands(names, system, monkeypatch):
    class Firewalled(socket.socket):
        """If it sends before it is bound, as a client's does, it hears only the address to which it has sent."""

        def bind(self, address):
            # Windows lets a socket on one address share its port with one that listens everywhere.
            self.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, system == "Windows")
            super().bind(address)

        def sendto(self, datagram, address):
            if self.getsockname()[1] == 0:
                self.connect(address)
            return super().sendto(datagram, address)

    async def body(game):
        names["host.test"] = ["127.0.1.1", "127.0.2.1"]
        _, port = echo_server(game, host="0.0.0.0")
        for address in ("127.0.1.1", "127.0.2.1", "127.0.0.1"):
            await echoed(game, at(address, port))

    monkeypatch.setattr(socket, "socket", Firewalled)
    if system == "Windows":
        monkeypatch.setattr(udp, "IP_PKTINFO", None)
        Firewalled.recvmsg = Firewalled.sendmsg = None
    live(body)
