import json
import math
from functools import partial

import pytest
import trio

from nodes import Body, Game
from nodes.net import NetOverlay, first_difference, join, serve, viewer
from nodes.net.history import read_dump
from physics import Box, Motion
from reactor import Option, ReactorError
from reactor.net import SimulatedLink
from tests.net.kit import BAD, STEP, Field, Keys, Ring, Runner, along_walls, idle, networked, play


@networked(Field, BAD)
async def test_the_overlay_has_the_round_trip_the_loss_the_traffic_and_the_mispredictions(match):
    client = await match.join(idle)
    mine, servers = client.add(NetOverlay()), match.server.add(NetOverlay())
    match.real(client.avatar).x = 50
    await trio.sleep(10)
    numbers = {name: float(text.split()[0].rstrip("%")) for name, text in mine.readings.items()}
    assert numbers == {
        "round trip": pytest.approx(150, abs=20),
        "loss": pytest.approx(5, abs=3.5),
        "in": pytest.approx(2.5, abs=0.5),
        "out": pytest.approx(3.7, abs=0.8),
        "mispredictions": 1,
    }
    assert servers.readings["clients"] == "1"
    match.link.loss = 1
    await trio.sleep(4)
    assert mine.readings["round trip"] == "no answer"


def named(difference):
    return difference.node, difference.field, difference.client, difference.server


@networked(Ring, BAD)
async def test_the_comparer_finds_nothing_in_a_sound_match_and_then_names_each_fault(match):
    client, other, server = await match.join(along_walls), await match.join(idle), match.server
    for _ in range(100):
        await trio.sleep(0.037)
        assert first_difference(client, server) is None
    copy = client.replica(other.avatar.net_id)
    copy.y = 7
    assert named(first_difference(client, server)) == ("/Ring/Runner[2]", "position", (0, 7), (0, 100))
    client.children[2].rotation = 0.5
    assert named(first_difference(client, server))[:3] == ("/Ring/Body[3]", "world_rotation", 0.5)
    client.gravity = 0, 1
    assert "gravity of /Ring is (0.0, 1.0) on the client and (0.0, 0.0) on the server" in str(
        first_difference(client, server)
    )


class Fickle(Runner):
    def step(self, keys, seconds):
        self.shots += 2 if self.is_server else 1


class Sloppy(Field):
    replicas = (Fickle,)


@networked(Sloppy)
async def test_the_comparer_names_the_attribute_on_which_a_step_disagrees(match):
    client = await match.join(idle)
    await trio.sleep(1)
    node, field, ours, theirs = named(first_difference(client, match.server))
    assert (node, field, theirs - ours) == ("/Sloppy/Fickle", "shots", 1)


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("dump") / "server.json"

    async def body(match):
        hunter, _ = await match.by_hand(), await match.join(lambda runner: Keys(x=0.01))
        await trio.sleep_until(349.5 * STEP)
        hunter.order(Keys(aim=math.atan2(100, 27), fire=True), seen=344)
        await trio.sleep_until(360.5 * STEP)
        match.server.dump(path)

    play(body, Ring)
    return path


def test_a_dump_has_ten_seconds_of_poses_commands_and_shots(dump):
    saved = json.loads(dump.read_text())
    frames = {frame["tick"]: frame for frame in saved["frames"]}
    assert (saved["format"], saved["version"], list(frames)) == ("reactor-server-dump", 1, list(range(61, 361)))
    assert [body["name"] for body in saved["bodies"]] == ["Body"] * 7 + ["Runner 1", "Runner 2"]
    assert len(frames[61]["poses"]) == 9 and list(frames[200]["poses"]) == ["8"]
    assert frames[201]["poses"]["8"][0] - frames[200]["poses"]["8"][0] == pytest.approx(0.08, abs=0.001)
    (shot,) = frames[350]["shots"]
    assert (shot["hit"], shot["at"]) == ("Runner 2", pytest.approx(344 * STEP))
    assert frames[350]["commands"][0]["command"]["fire"] is True


def test_the_viewer_steps_to_a_shot_and_back_and_draws_the_bodies(dump):
    seen = []

    async def visitor(game):
        for action in ("later", "back", "play"):
            game.input[action].tap()
            await trio.sleep(0.21)
            seen.append(game.scenes[0].caption.text.splitlines())
        x, y = game.scenes[0].camera.world_to_screen((0, 0))
        seen.append(game.screenshot()[int(y), int(x), :3].tolist())

    described = viewer.game.description
    game = Game(
        viewer.main, size=described.size, actions=described.actions, options=described.options, autopilot=visitor
    )
    game.simulate(seconds=1, autopilot=True, options={"dump": str(dump)})
    assert seen[0][:2] == ["tick 350, at 11.667 s", "a shot 200 ms into the past hit Runner 2"]
    assert (seen[1][0][:8], seen[2][0][:8]) == ("tick 349", "tick 355")
    assert seen[3] == pytest.approx([89, 158, 255], abs=1)


def test_the_viewer_does_not_shrink_the_level_to_show_a_body_far_outside_it(tmp_path):
    async def body(match):
        match.server.add(Body(Box(1_000, 600), motion=Motion.STATIC))
        match.server.add(Body(Box(10, 10), position=(0, 5_000)))
        await trio.sleep(0.1)
        match.server.dump(tmp_path / "dump.json")
        return viewer.DumpViewer(read_dump(tmp_path / "dump.json")).camera.zoom

    assert play(body) == pytest.approx(0.94 * min(viewer.WIDTH / 1_000, (viewer.HEIGHT - viewer.PANEL) / 600))


def test_a_dump_that_an_editor_has_saved_reads_the_same(dump, tmp_path):
    text = json.dumps(json.loads(dump.read_text()), indent=1).replace("\n", "\r\n")
    (tmp_path / "edited.json").write_bytes(text.encode("utf-8-sig"))
    assert read_dump(tmp_path / "edited.json") == read_dump(dump)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "not a server's dump in UTF-8 JSON"),
        (lambda text: "{}", r"scene\.dump\(path\) writes one"),
        (lambda text: text.replace('"version":1', '"version":2'), "version 2"),
        (lambda text: text.replace('"8":', '"80":'), "a body that it does not list"),
    ],
)
def test_a_damaged_dump_is_refused_by_name(dump, tmp_path, damage, message):
    (tmp_path / "bad.json").write_text(damage(dump.read_text()))
    with pytest.raises(ReactorError, match=message):
        read_dump(tmp_path / "bad.json")


def test_a_password_reaches_no_recording_dump_or_output(tmp_path, capsys):
    async def main(game):
        link, server, password = SimulatedLink(), Field(), game.options["password"]
        game.spawn(partial(serve, server, link, password=password))
        game.spawn(partial(join, Field(), link, password=password, pilot=idle))
        await trio.sleep(0.5)
        server.dump(tmp_path / "dump.json")
        return len(server.peers)

    options = [Option("password", ""), Option("pin", "", secret=True), Option("level-password", "", secret=False)]
    game, given = Game(main, options=options), {"password": "hunter2", "pin": "hunter3", "level-password": "cave"}
    played = game.simulate(options=given, record=tmp_path / "run.jsonl")
    written = "".join(file.read_text() for file in tmp_path.iterdir()) + "".join(capsys.readouterr())
    assert played.value == 1 and "hunter" not in written and "cave" in written
    assert game.simulate(replay=tmp_path / "run.jsonl").digest == played.digest
