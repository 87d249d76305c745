import contextlib
import enum
import math
from itertools import pairwise

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st

from nodes import Body, Character, Node, Scene, Sketch, properties_of
from nodes.net import (
    Broadcast,
    NetScene,
    Predicted,
    Replicated,
    Synced,
    deltas,
    join,
    screen_script,
    serve,
    server_script,
)
from nodes.net.schema import NetSchema
from physics import Box, Circle, Motion
from reactor import Vector, script
from reactor.net import Malformed, Refused, SimulatedLink
from tests.kit import collect
from tests.net.kit import AWFUL, BAD, STEP, Field, Runner, idle, in_a_game, networked, play


class Metal(enum.Enum):
    TIN = 1
    GOLD = 2


class Coin(Replicated):
    replicates = ("position", "rotation", "scale", "opacity", "tint")
    worth = Synced(1)
    shiny = Synced(False)
    weight = Synced(0.0, precision=0.5)
    height = Synced(0.0, smooth=True)
    wind = Synced((0, 0))
    motto = Synced("")
    metal = Synced(Metal.TIN)
    owners = Synced((), kind=tuple[str, ...])
    rang = Broadcast[Vector]()

    def awake(self):
        self.at_birth = self.worth, self.position

    @script
    async def listen(self):
        async for place in self.rang:
            self.scene.rings.append((self.net_id, place, self.worth))


class Ball(Replicated, Body):
    def __init__(self, **options):
        super().__init__(Circle(5), **options)


class Walker(Replicated, Character):
    def __init__(self, **options):
        super().__init__(Box(10, 10), **options)


class Mint(NetScene):
    replicas = (Coin, Ball, Walker)
    round = Synced(0)
    won = Broadcast[str]()

    def awake(self):
        self.rings, self.round_at_birth = [], self.round
        self.shelf = self.add(Node(name="Shelf", position=(1_000, 0)))


async def watcher(match, **options):
    return await match.join(avatar=False, **options)


@networked(Mint, AWFUL)
async def test_attributes_of_every_type_reach_a_client_quantised(match):
    client, coin = (
        await watcher(match),
        match.server.add(Coin(position=(10.06, -3), scale=2, opacity=0.4, tint=(1, 0, 0))),
    )
    coin.worth, coin.shiny, coin.weight, coin.wind = -(2**40), True, 1.3, (0.25, 8)
    coin.motto, coin.metal, coin.owners, coin.visible = "déjà vu", Metal.GOLD, ("a", "b"), False
    await trio.sleep(2)
    copy = client.replica(coin.net_id)
    assert (copy.worth, copy.shiny, copy.weight, copy.wind) == (-(2**40), True, 1.5, (0.25, 8))
    assert (copy.motto, copy.metal, copy.owners, copy.visible) == ("déjà vu", Metal.GOLD, ("a", "b"), False)
    assert (copy.position, copy.scale, copy.opacity, copy.tint) == ((10, -3), (2, 2), pytest.approx(0.4), (1, 0, 0))
    assert coin.weight == 1.3 and coin.is_server and not copy.is_server


@networked(Mint, BAD)
async def test_a_late_joiner_has_the_scene_and_its_nodes_as_they_are_before_their_hooks_run(match):
    coins = [match.server.add(Coin(position=(number, 0))) for number in range(400)]  # more than a datagram holds
    await trio.sleep(1)
    match.server.round, coins[7].worth = 3, 50
    coins.pop().destroy()
    client = await watcher(match)
    copies = [node for node in client.children if isinstance(node, Coin)]
    assert (client.round_at_birth, len(copies), copies[7].at_birth) == (3, 399, (50, (7, 0)))


@networked(Mint)
async def test_still_nodes_cost_no_traffic(match):
    client = await watcher(match)
    await trio.sleep(6)
    empty = client.connection.incoming.per_second
    for number in range(300):
        match.server.add(Coin(position=(number, 0)))
    await trio.sleep(2)
    assert client.connection.incoming.per_second <= empty + 60 < 2_700


@networked(Mint, BAD)
async def test_nodes_come_go_and_keep_their_parents(match):
    client, server = await watcher(match), match.server
    purse = server.shelf.add(Coin(position=(5, 0)))
    ball = purse.add(Ball(position=(1, 2), motion=Motion.KINEMATIC))
    loose = server.add(Coin())
    await trio.sleep(1)
    copies = purse_copy, ball_copy, loose_copy = [client.replica(node.net_id) for node in (purse, ball, loose)]
    assert [copy.parent for copy in copies] == [client.shelf, purse_copy, client]
    assert ball_copy.world_position == (1_006, 2)
    ball.reparent(loose)
    purse.destroy()
    loose.enabled = False
    await trio.sleep(1)
    assert (purse_copy.alive, ball_copy.parent, loose_copy.enabled) == (False, loose_copy, False)
    assert ball_copy.world_position == (1_006, 2)


@pytest.mark.parametrize("kind", ["tween", "body", "character"])
def test_others_move_evenly_through_places_that_they_really_had_on_a_bad_link(kind):
    async def body(match):
        client = await watcher(match)
        await trio.sleep(3)
        start = match.server.tick
        node = match.server.add({"tween": Coin, "body": Ball, "character": Walker}[kind]())
        if kind == "tween":
            node.tween("x", to=1_200, seconds=10)
        else:
            node.velocity = 120, 0
        await trio.sleep(1)
        copy, places = client.replica(node.net_id), []
        for _ in range(4 * 144):
            await match.game.frame
            places.append(copy.x)
            assert copy.x == pytest.approx(4 * (client.tick - start), abs=4.1)
        assert 0.1 < (node.x - copy.x) / 120 < 0.25
        return [(b - a) * 144 / 120 for a, b in pairwise(places)]

    speeds = play(body, Mint, BAD, fps=144)
    assert sum(0.85 < speed < 1.15 for speed in speeds) > 0.98 * len(speeds)
    assert min(speeds) > -1e-6 and max(speeds) < 1.15


@networked(Mint, fps=144)
async def test_a_teleport_shows_no_place_between_a_smooth_attribute_does_and_a_turn_is_the_short_way(match):
    client, server = await watcher(match), match.server
    coin, ball, dial = server.add(Coin()), server.add(Ball()), server.add(Coin(rotation=3))
    await trio.sleep(0.5)
    coin.teleport((100, 0))
    ball.position, dial.height, dial.rotation = (100, 0), 1, -3
    places, heights, angles = set(), set(), set()
    for _ in range(40):
        await match.game.frame
        places |= {client.replica(node.net_id).x for node in (coin, ball)}
        heights.add(client.replica(dial.net_id).height)
        angles.add(math.cos(client.replica(dial.net_id).rotation))
    assert places == {0, 100}
    assert len(heights) >= 6 and (min(heights), max(heights)) == (0, 1)
    assert max(angles) < -0.98


@networked(Mint, AWFUL)
async def test_every_broadcast_comes_once_and_in_order_even_from_a_node_that_lived_for_an_instant(match):
    client = await watcher(match)
    for number in range(120):
        coin = match.server.add(Coin())
        coin.worth = number
        if number % 3:
            await trio.sleep(number % 3 * STEP)
        coin.rang.emit(Vector(number, 0.5))
        coin.destroy()
    await trio.sleep(5)
    assert client.rings == [(number + 1, (number, 0.5), number) for number in range(120)]
    assert client.children == [client.shelf]


@networked(Mint, {"round_trip": 0.2})
async def test_a_broadcast_comes_when_its_tick_is_shown(match):
    client = await watcher(match)
    await trio.sleep(2)
    await trio.sleep(0.01)
    match.server.won.emit("Ada")
    tick = match.server.tick + 1
    assert (await client.won, client.tick) == ("Ada", tick)


def test_a_finished_scene_gets_its_last_words_across_and_ends_its_clients():
    async def body(game):
        link, server, client = SimulatedLink(**AWFUL), Mint(), Mint()
        heard = collect(client.won, lambda: client.round)

        async def referee():
            await server.joined
            await trio.sleep(2)
            server.round = 9
            server.won.emit("Ada")
            server.finish("over")

        async def host():
            heard.append(await serve(server, link))

        game.spawn(host)
        game.spawn(referee)
        await join(client, link)
        await trio.sleep(2)
        return heard, game.time

    heard, time = in_a_game(body)
    assert heard == [9, "over"] and time < 7


@networked(Field, BAD)
async def test_a_request_reaches_the_server_alone_and_only_from_the_owner(match):
    ada, bob = await match.join(idle), await match.join(idle)
    await trio.sleep(0.5)
    heard = [collect(scene.replica(ada.avatar.net_id).said) for scene in (match.server, ada, bob)]
    for word in ("one", "two", "three"):
        ada.avatar.said.emit(word)
    await trio.sleep(1)
    assert heard == [["one", "two", "three"], [], []]
    with pytest.raises(RuntimeError, match="is not this client's"):
        bob.replica(ada.avatar.net_id).said.emit("four")
    with pytest.raises(TypeError, match="length <= 20"):
        ada.avatar.said.emit("long" * 9)


@networked(Field)
async def test_a_leavers_nodes_go_and_private_attributes_stay_with_their_owner(match):
    ada, bob = await match.join(), await match.join(idle)
    match.game.input["fire"].tap()
    adas, seen = ada.avatar.net_id, set()
    for _ in range(30):
        await match.game.tick
        seen |= {(scene is ada, scene.replica(adas).reloading > 0) for scene in (ada, bob)}
    assert seen == {(True, True), (True, False), (False, False)} and bob.replica(adas).shots == 1
    ada.finish()
    await trio.sleep(0.3)
    assert match.server.replica(adas) is bob.replica(adas) is None
    assert [peer.id for peer in match.server.peers] == [2]


@pytest.mark.parametrize("side", ["client", "server"])
def test_a_long_pause_keeps_the_connection_and_the_game_then_goes_on(side):
    async def body(match):
        client = await watcher(match)
        ball = match.server.add(Ball(velocity=(30, 0)))
        await trio.sleep(1)
        paused, copy = client if side == "client" else match.server, client.replica(ball.net_id)
        paused.pause()
        await trio.sleep(1)
        held = copy.x
        await trio.sleep(20)
        assert client.connected and copy.x == held
        paused.resume()
        await trio.sleep(4)
        assert ball.x - copy.x == pytest.approx(4, abs=3)

    play(body, Mint, BAD)


def test_a_server_and_its_bots_are_neither_drawn_nor_heard_and_each_script_runs_where_it_says(assets, tmp_path):
    import soundfile

    from nodes import Sound

    ran = []

    class Stage(NetScene):
        def start(self):
            self.add(Sketch()).rectangle((32, 32), (64, 64), (1, 0, 0) if self.backstage else (0, 0, 1, 0.5))

        @script
        async def everywhere(self):
            await trio.sleep(0.3 if self.backstage else 1.5)
            Sound("half_second.wav").play()

        @server_script
        async def rule(self):
            ran.append(("rule", self.is_server))

        @screen_script
        async def show(self):
            ran.append(("show", self.backstage))

    async def body(match):
        client = await watcher(match)
        await watcher(match, backstage=True)
        await trio.sleep(2.5)
        assert match.game.scenes == [client]
        return match.game.screenshot()[32, 32, :3].tolist()

    assert play(body, Stage, folder=assets, wav=tmp_path / "a.wav") == pytest.approx([0, 0, 128], abs=1)
    samples, rate = soundfile.read(tmp_path / "a.wav")
    assert abs(samples[: int(1.4 * rate)]).max() == 0 < abs(samples).max()
    assert ran == [("rule", True), ("show", False)]


def test_a_match_repeats_exactly_at_any_frame_rate():
    async def body(match):
        await match.join()
        match.game.input["right"].press(at=1)
        match.game.input["fire"].tap(at=1.5)
        await trio.sleep(3)
        return match.game.digest()

    assert play(body, Field, AWFUL, fps=7) == play(body, Field, AWFUL, fps=144) != play(body, Field, AWFUL, seed=2)


def test_a_client_that_declares_other_attributes_is_refused():
    class Newer(Mint):
        bonus = Synced(0)

    async def body(match):
        with pytest.raises(Refused, match="the server has version"):
            await join(Newer(), match.link)

    play(body, Mint)


@networked(Mint)
async def test_a_synced_attribute_is_a_property_that_the_constructor_takes(match):
    client, coin = await watcher(match), match.server.add(Coin(worth=7, wind=(1, 2)))
    await trio.sleep(0.2)
    assert client.replica(coin.net_id).at_birth[0] == 7 and client.replica(coin.net_id).wind == (1, 2)
    assert properties_of(Coin)["worth"].default == 1 and properties_of(Coin)["metal"].given_type is Metal


@networked(Mint)
async def test_a_write_stops_the_tween_of_a_synced_attribute_at_once(match):
    client, coin = await watcher(match), match.server.add(Coin())
    rising, gaining = coin.tween("height", to=100, seconds=1), coin.tween("worth", to=11, seconds=1)
    await trio.sleep(0.5)
    coin.height = height = coin.height  # which no comparison of values could notice
    stopped_at = match.game.time
    assert (await rising, match.game.time) == (False, stopped_at) and coin.worth == 6
    assert await gaining
    await trio.sleep(0.2)
    assert (client.replica(coin.net_id).height, client.replica(coin.net_id).worth) == (pytest.approx(height), 11)


@networked()
async def test_a_client_can_save_its_physics_while_it_shows_another_players_avatar(match):
    await match.join(idle)
    client = await match.join(idle)
    client.rewind(client.snapshot())


def test_a_scene_has_the_fingerprint_that_it_had_in_earlier_releases():
    assert NetSchema(Field()).fingerprint == "d76e6ca3"


@networked(Mint)
async def test_mistakes_are_named(match):
    client, coin = await watcher(match), match.server.add(Coin())
    await trio.sleep(0.2)
    with pytest.raises(RuntimeError, match=r"Coin\.worth can be changed only on the server"):
        client.replica(coin.net_id).worth = 2
    with pytest.raises(TypeError, match="worth is a whole number"):
        coin.worth = 1.5
    with pytest.raises(TypeError, match=r"owners cannot be .* Use tuples"):
        coin.owners = ["a"]
    with pytest.raises(ValueError, match="weight must be finite"):
        coin.weight = math.nan
    with pytest.raises(TypeError, match='the signal "won" cannot carry 3'):
        match.server.won.emit(3)
    with pytest.raises(TypeError, match=r"add that class to Mint\.replicas"):
        match.server.add(Runner.__base__(Circle(1)))
    with pytest.raises(RuntimeError, match="only the server adds a Coin"):
        client.add(Coin())
    assert match.server.children == [match.server.shelf, coin]


def test_a_parent_that_only_the_server_has_is_named():
    async def body(match):
        await watcher(match)
        match.server.add(Node(name="Vault")).add(Coin())
        await trio.sleep(1)

    with pytest.raises(LookupError, match="put a Coin under 'Vault', which this client has not built"):
        play(body, Mint)


class Needy(Replicated):
    def __init__(self, size):
        super().__init__()


class Hasty(Replicated):
    speed = Predicted(0)


class Tilted(Replicated):
    replicates = ("rotaton",)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"replicas": [Needy]}, r"makes its copy with Needy\(\)"),
        ({"replicas": [Hasty]}, "which is for an Avatar"),
        ({"replicas": [Tilted]}, 'did you mean "rotation"'),
        ({"replicas": [Scene]}, "lists classes based on Replicated"),
        ({"tick_rate": 25}, "has to divide the game's, 60"),
    ],
)
def test_wrong_declarations_are_named_before_the_game_begins(declared, message):
    with pytest.raises((TypeError, ValueError), match=message):
        in_a_game(lambda game: game.play(type("Wrong", (NetScene,), declared)()))


def test_replicated_has_to_be_the_first_base():
    with pytest.raises(TypeError, match=r"class Crate\(Replicated, Body\)"):
        type("Crate", (Body, Replicated), {})


BLANKS = [(0, b"", 0), (5, 0, 0, b"x", 1)]
NUMBERS, TEXTS = st.integers(-(2**60), 2**60) | st.just(0), st.binary(max_size=3)
TABLES = st.fixed_dictionaries(
    {},
    optional={
        **{id: st.tuples(NUMBERS, TEXTS, st.just(0)) for id in (0, 900)},
        **{id: st.tuples(NUMBERS, NUMBERS, NUMBERS, TEXTS, st.just(1)) for id in (7, 3, 4)},
    },
)


@given(TABLES, TABLES)
def test_a_delta_takes_one_table_to_the_other(before, after):
    assert deltas.patched(before, deltas.unpack(deltas.pack(deltas.difference(before, after, BLANKS))), BLANKS) == after


@given(TABLES, st.lists(st.integers(-2, 9) | TEXTS, max_size=9), st.binary(max_size=9))
def test_any_delta_gives_sound_records_or_is_malformed(before, delta, noise):
    with contextlib.suppress(Malformed):
        for record in deltas.patched(before, delta, BLANKS).values():
            assert list(map(type, record)) == list(map(type, BLANKS[record[-1]]))
    with contextlib.suppress(Malformed):
        deltas.patched(before, deltas.unpack(noise), BLANKS)
