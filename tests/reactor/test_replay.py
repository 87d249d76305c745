import json
import math
import re
import sys
from pathlib import Path

import pytest
import trio

from nodes import Body, Camera, Game, Node, Scene
from physics import Circle
from reactor import Option, Press, ReactorError, RecordingError, __version__, script
from tests.kit import reactor, write_game

STAMP = f',"engine":"{__version__}"'


class Level(Scene):
    gravity = (0, 100)
    drift_at = None

    @script
    async def jump(self):
        ball = self.add(Body(Circle(5)))
        async for _ in self.input["jump"].pressed:
            ball.velocity = (self.game.random.uniform(-9, 9) + self.game.ticks, -50 * self.game.options["power"])

    @script
    async def mark(self):
        async for _ in self.input.pointer.moved:
            self.add(Node(position=self.input.pointer.world))

    @script
    async def wander(self):
        camera = self.add(Camera())
        async for _ in self.game.frame:
            camera.x += 1

    @script
    async def drift(self):
        await trio.sleep(self.drift_at or 99)
        self.add(Node())


async def bot(game):
    game.input["jump"].tap(at=2.345)
    while True:
        await game.tick if game.ticks % 2 else await trio.sleep(0.25)
        game.input["jump"].tap()
        game.input.pointer.move((game.ticks, 7))
        game.input.pointer.scroll((0, 1))


game = Game(Level, actions={"jump": "space"}, options=[Option("power", 1.0)], autopilot=bot, title="Jumps")


@pytest.fixture
def recorded(tmp_path):
    path = tmp_path / "run.jsonl"
    return path, game.simulate(seconds=5, autopilot=True, record=path, options={"power": 2.5}, fps=50)


@pytest.mark.parametrize("fps", [7, 60, 144])
def test_a_replay_repeats_the_run_at_any_frame_rate(recorded, fps):
    path, result = recorded
    assert game.simulate(replay=path, fps=fps) == result
    assert game.simulate(seconds=5, seed=result.seed, options={"power": 2.5}).digest != result.digest


def test_a_replay_can_be_stopped_early_run_on_or_recorded_again(recorded, tmp_path):
    path, _ = recorded
    assert [game.simulate(replay=path, seconds=seconds).time for seconds in (2.5, 7)] == [2.5, 7]
    game.simulate(replay=path, record=tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == path.read_bytes()


def test_a_drift_says_when_it_began(recorded, monkeypatch):
    monkeypatch.setattr(Level, "drift_at", 2.5)
    with pytest.raises(RecordingError, match=r"first drifted from its recording at 3 s \(it matched at 2 s\)"):
        game.simulate(replay=recorded[0])


@pytest.mark.parametrize(
    ("version", "engine", "named"),
    [(1, "", "0.1.0"), (2, "", "0.2.0"), (3, "", "(version unknown)"), (3, ',"engine":"9.1"', "9.1")],
)
def test_the_drift_of_another_releases_recording_names_both(recorded, monkeypatch, version, engine, named):
    path = recorded[0]
    path.write_text(
        path.read_text("utf-8").replace(STAMP, engine, 1).replace('"version":4', f'"version":{version}', 1), "utf-8"
    )
    assert game.simulate(replay=path) == recorded[1]
    monkeypatch.setattr(Level, "drift_at", 2.5)
    with pytest.raises(RecordingError, match=re.escape(f"Reactor {named}, and this is {__version__},") + ".*restamp"):
        game.simulate(replay=path)


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"  \n\n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"space", b"Space"),
    ],
)
def test_a_recording_saved_by_an_editor_plays_the_same(recorded, resave):
    path, result = recorded
    path.write_bytes(resave(path.read_bytes()))
    assert game.simulate(replay=path) == result


def test_a_recording_torn_mid_line_plays_what_is_whole(recorded, caplog):
    path, _ = recorded
    data = path.read_bytes()
    path.write_bytes(data[: data.index(b'"check","time":3.0') + 5])
    assert game.simulate(replay=path).time == 3
    assert "cut short" in caplog.text


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (1, "hello", "not a recording: line 1 is not a header"),
        (1, '{"format":"reactor-recording","version":"3"}', "not a recording: line 1.*`int`.*version"),
        (1, '{"format":"reactor-server-dump","version":1}', 'not a recording: its "format"'),
        (1, "[" * 5000, "not a recording"),
        (1, '{"format":"reactor-recording","version":5}', "version 5.*Upgrade"),
        (1, '{"format":"reactor-recording","version":1,"game":"Jumps","options":{}}', "line 1.*seed"),
        (1, '{"format":"reactor-recording","version":3,"game":"","seed":1,"options":{},"engine":" "}', "1.*engine"),
        (3, '{"type":"press","time":', "line 3"),
        (3, '{"type":"explode","time":0.25}', "line 3.*explode"),
        (3, '{"type":"press","time":0.25,"control":"warp"}', 'line 3.*"warp"'),
        (3, '{"type":"press","time":-1,"control":"a"}', "line 3.*backwards"),
        (3, '{"type":"press","time":NaN,"control":"a"}', "line 3"),
        (3, '{"type":"end","time":1e300,"digest":null}', "line 3.*check at 1 s"),
        (3, '{"type":"end","time":0.25,"digest":null}', "line 4.*after the end"),
        (3, '{"type":"stick","time":0.25,"side":"left","to":[7,0]}', "line 3.*<= 1"),
        (3, '{"type":"press","time":0.25,"control":"pad.a","player":16}', "line 3.*player"),
    ],
    ids=range(16),
)
def test_a_damaged_recording_is_refused_by_line(recorded, number, line, message):
    path, _ = recorded
    lines = path.read_text("utf-8").splitlines()
    lines[number - 1] = line
    path.write_text("\n".join(lines) + "\n", "utf-8")
    with pytest.raises(RecordingError, match=message):
        game.simulate(replay=path)


def test_settings_that_contradict_a_replay_are_refused_and_it_is_kept(recorded):
    path, result = recorded
    before = path.read_bytes()
    for settings in ({"seed": result.seed + 1}, {"autopilot": True}, {"options": {"power": 1}}, {"record": path}):
        with pytest.raises(ReactorError, match=f"--{next(iter(settings.get('options', settings)))}"):
            game.simulate(replay=path, **settings)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("crash", "status"), [("1 / 0", 1), ("os.kill(os.getpid(), 9)", 9 if sys.platform == "win32" else -9)]
)
def test_a_recording_survives_a_crash_and_reproduces_it(tmp_path, crash, status):
    source = f"""
        import os

        async def main(game):
            await game.input["go"].pressed
            await trio.sleep(0.25)
            print("crashing at", game.time, flush=True)
            {crash}

        async def bot(game):
            game.input["go"].press(at=2.5)

        game = Game(main, actions={{"go": "g"}}, autopilot=bot)
    """
    target = write_game(tmp_path, source)
    for options in (["--autopilot", "--record"], ["--replay"]):
        run = reactor(target, "--headless", *options, tmp_path / "crash.jsonl")
        assert (run.returncode, run.stdout) == (status, "crashing at 2.75\n")


def test_an_empty_file_is_refused_as_empty(tmp_path):
    (tmp_path / "run").write_text("\n")
    with pytest.raises(RecordingError, match="it is empty"):
        game.simulate(replay=tmp_path / "run")


def test_a_version_1_recording_plays_whole():
    path = Path(__file__).with_name("version_1.jsonl")
    heard = []

    async def main(game):
        game.input.pressed.connect(lambda name: heard.append((game.time, name)))
        game.input.released.connect(lambda name: heard.append((game.time, name)))
        game.input.pointer.moved.connect(lambda at: heard.append((game.time, *at, *game.input.pointer.world)))
        game.input.pointer.scrolled.connect(lambda by: heard.append((game.time, *by)))
        await trio.sleep_forever()

    stored = Game(main, options=[Option("level", 1)], title="Stored")
    result = stored.simulate(replay=path)
    assert heard == [(0.25, "space"), (0.5, 1, 2, 3, 4), (1.25, 0, -1), (1.25, "space")]
    assert (result.time, result.seed, stored.options) == (1.5, 42, {"level": 3})
    assert result.digest == json.loads(path.read_text("utf-8").splitlines()[-1])["digest"]


def test_an_option_with_no_limit_is_replayed(tmp_path):
    async def main(game):
        return game.options["lives"]

    endless, path = Game(main, options=[Option("lives", 3.0)]), tmp_path / "run"
    endless.simulate(record=path, options={"lives": math.inf})
    with pytest.raises(RecordingError, match="cannot hold nan for --lives"):
        endless.simulate(record=path, options={"lives": math.nan})
    assert endless.simulate(replay=path).value == math.inf


async def listen_to_everything(game):
    heard, keys, two = [], game.input, game.input.player(1)
    signals = [
        *(keys.pressed, keys.repeated, keys.released, keys.keyboard.typed, game.saves.failed),
        *(keys.pointer.moved, keys.pointer.nudged, keys.pointer.scrolled),
        *(two.pad.left_stick.changed, two.pad.right_trigger.changed),
    ]
    for signal_ in signals:
        signal_.connect(heard.append)
    keys.pad_connected.connect(lambda player: heard.append((player.number, player.pad.name)))
    keys.pad_disconnected.connect(lambda player: heard.append((player.number, player.pad.name)))
    keys.keyboard.layout_changed.connect(lambda: heard.append(keys.label("w")))
    keys.add_filter(lambda event: event == Press(0.25, "escape") and heard.append("taken") is None)
    heard += keys.label("w"), game.saves.open("scores", dict[str, int]).data
    await trio.sleep(1.5)
    return heard


def test_a_version_2_recording_plays_whole_and_is_written_again_as_version_4(tmp_path):
    path = Path(__file__).with_name("version_2.jsonl")
    result = Game(listen_to_everything, title="Stored").simulate(replay=path, record=tmp_path / "again")
    assert result.value == [
        *("Z", {"best": 7}, "taken", "w", "z", "w", "w", "猫\n", "W"),
        *((1, 2), (30, 0), (0, -1)),
        *((1, "Joypad"), "pad.left_stick_up", (0, -1), "pad.right_trigger", 1, "pad.left_stick_up"),
        *("pad.right_trigger", "pad.left_stick_up", "pad.right_trigger", (0, 0), 0, (1, None), "no room"),
    ]
    assert (tmp_path / "again").read_text("utf-8") == (
        path.read_text("utf-8").replace('"version":2', '"version":4', 1).replace("}\n", STAMP + "}\n", 1)
    )


def test_a_version_3_recording_plays_whole_and_is_written_again_as_version_4(tmp_path):
    async def main(game):
        heard = []
        for name in ("focus_lost", "focus_gained", "close_requested"):
            getattr(game, name).connect(lambda name=name: heard.append((game.time, name)))
        game.input.pressed.connect(lambda key: heard.append((game.time, game.input.keyboard.editing_key(key))))
        await trio.sleep(1.5)
        return heard

    path = Path(__file__).with_name("version_3.jsonl")
    result = Game(main, title="Stored").simulate(replay=path, record=tmp_path / "again")
    assert result.value == [(0.25, "focus_lost"), (0.5, "focus_gained"), (0.75, "home"), (1.25, "close_requested")]
    stamped = path.read_bytes().replace(b',"engine":"0.3.0"', STAMP.encode(), 1)
    assert (tmp_path / "again").read_bytes() == stamped.replace(b'"version":3', b'"version":4', 1)


def test_a_version_4_recording_plays_whole_and_is_written_again_byte_for_byte(tmp_path):
    async def main(game):
        heard, touch = [game.input.touch.active], game.input.touch
        for signal_ in (touch.began, touch.moved, touch.ended):
            signal_.connect(
                lambda finger: heard.append((finger.number, *finger.position, *finger.world, finger.cancelled))
            )
        await trio.sleep(1.5)
        return heard

    path = Path(__file__).with_name("version_4.jsonl")
    result = Game(main, title="Stored").simulate(replay=path, record=tmp_path / "again")
    assert result.value == [
        *(True, (0, 1, 2, 3, 4, False), (1, 5, 6, 7, 8, False), (0, 9, 2, 11, 4, False)),
        *((0, 9, 2, 11, 4, False), (1, 5, 6, 7, 8, True)),
    ]
    assert (tmp_path / "again").read_bytes() == path.read_bytes().replace(b',"engine":"0.3.0"', STAMP.encode(), 1)


def test_what_a_script_pastes_comes_from_the_recording(tmp_path):
    async def main(game):
        await game.tick
        game.input.clipboard.paste()
        return await game.input.keyboard.typed

    async def copy(game):
        game.input.clipboard.copy("é" * 100_000)

    pasting = Game(main, autopilot=copy)
    recorded = pasting.simulate(autopilot=True, record=tmp_path / "run")
    assert recorded.value == "é" * 100_000
    assert pasting.simulate(replay=tmp_path / "run") == recorded
