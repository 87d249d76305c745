import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
import pytest

from nodes import Game, Label, Scene
from reactor import RecordingError, SaveError, Vector
from tests.kit import environment, posix_only, reactor, write_game
from tests.reactor.saves.kit import ACTIONS, file, run


@dataclass
class Progress:
    best: int = 0
    seconds: float = 0.0
    names: list[str] = field(default_factory=list)


def add_one(game, **versioning):
    save = game.saves.open("progress", Progress, **versioning)
    save.data.best += 1
    save.write()
    return save.data.best, save.problem


def test_a_save_outlasts_the_run_as_its_own_type(tmp_path):
    def store(game):
        save = game.saves.open("progress", Progress)
        save.data = Progress(3, 0.1, ['Zoë "猫"\n'])
        save.write()
        assert game.saves.open("progress", Progress) is save

    run(store, tmp_path / "new" / "folder")
    loaded = run(lambda game: game.saves.open("progress", Progress).data, tmp_path / "new" / "folder")
    assert loaded == Progress(3, 0.1, ['Zoë "猫"\n'])
    assert [path.name for path in (tmp_path / "new" / "folder").iterdir()] == ["progress.json"]


def test_stored_files_of_format_version_1_open(tmp_path):
    shutil.copytree(Path(__file__).with_name("version_1"), tmp_path, dirs_exist_ok=True)

    def load(game):
        game.saves.load_bindings()
        return game.saves.open("progress", Progress).data, game.input.bindings, game.input.player(1).bindings

    anyone, second = {"jump": ("j", "pad.b"), "duck": ("s",)}, {"jump": ("pad.b",), "duck": ("down",)}
    assert run(load, tmp_path) == (Progress(7, 1.5, ["Zoë"]), anyone, second)


def test_a_headless_run_leaves_real_saves_alone(data_home):
    real = data_home / "Reactor" / "Comet" / "progress.json"
    real.parent.mkdir(parents=True)
    real.write_bytes(file({"best": 40}))
    assert [run(add_one), run(add_one)] == [(1, None)] * 2
    assert real.read_bytes() == file({"best": 40})


def test_a_window_keeps_saves_in_the_users_folder_unless_the_autopilot_plays(display, tmp_path, data_home):
    source = """
        async def main(game):
            save = game.saves.open("runs", list[int])
            print(save.data)
            save.data.append(len(save.data))
            save.write()

        game = Game(main, title="../A: B?", size=(8, 8), autopilot=lambda game: trio.sleep(0))
    """
    target = write_game(tmp_path, source)
    outputs = [reactor(target, *options, DISPLAY=display).stdout for options in ([], ["--autopilot"], [])]
    assert outputs == ["[]\n", "[]\n", "[0]\n"]
    assert list(data_home.rglob("*.json")) == [data_home / "Reactor" / "..%2FA%3A B%3F" / "runs.json"]


def test_migrations_run_in_turn_from_the_stored_version(tmp_path):
    (tmp_path / "progress.json").write_bytes(file({"score": 5}, version=2))
    steps = {1: lambda _: 1 / 0, 2: lambda old: {"top": old["score"]}, 3: lambda old: {"best": old["top"] * 10}}
    assert [run(lambda game: add_one(game, version=4, migrations=steps), tmp_path)[0] for _ in range(2)] == [51, 52]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "damaged"),
        (file({"best": 9})[:-9], "damaged"),
        (b"\xff\x00" * 9, "not UTF-8"),
        (b'{"best": 9}', "damaged"),
        (file({"best": "nine"}, version=2), "$.best"),
        (file({"best": 9}, version=-1), "damaged"),
        (file("DEEP").replace(b'"DEEP"', b"[" * 100_000), "damaged"),
        (file({"best": 9}, version=3), "newer release of the game"),
        (b'{"format": "reactor-save", "format_version": 3}', "newer release of the engine"),
        (file({}), "cannot be migrated from version 1 (KeyError('old'))"),
    ],
    ids=range(10),
)
def test_an_unusable_file_is_kept_and_reported_and_the_game_saves_beside_it(tmp_path, caplog, content, problem):
    path = tmp_path / "progress.json"
    path.write_bytes(content)

    def play():
        return run(lambda game: add_one(game, version=2, migrations={1: lambda data: data["old"]}), tmp_path)

    for expected in (1, 2):
        best, message = play()
        assert (best, problem in message, path.read_bytes()) == (expected, True, content)
    assert str(path) in caplog.text
    path.unlink()
    assert play() == (3, None)


def test_a_newer_release_finds_its_save_again_after_an_older_one_has_run(tmp_path):
    (tmp_path / "progress.json").write_bytes(file({"best": 70}, version=2))
    os.utime(tmp_path / "progress.json", (0, 0))
    assert run(add_one, tmp_path)[0] == 1
    problem = 'the save "progress.json" can be used again, so the later "progress.2.json" is left aside'
    assert run(lambda game: add_one(game, version=2, migrations={1: dict}), tmp_path) == (71, problem)


def test_a_newer_file_that_comes_while_the_game_runs_is_not_overwritten(tmp_path):
    def body(game):
        add_one(game)
        (tmp_path / "progress.json").write_bytes(file({"best": 70}, version=2))
        add_one(game)

    run(body, tmp_path)
    assert (tmp_path / "progress.json").read_bytes() == file({"best": 70}, version=2)
    assert run(add_one, tmp_path)[0] == 3


@dataclass
class Hero:
    name: str = ""
    health: int = 9


class Spot(msgspec.Struct, frozen=True, rename="upper"):
    x: int


class Span(msgspec.Struct, array_like=True, tag=True):
    start: int = 0


@dataclass
class Campaign:
    leader: Hero = field(default_factory=Hero)
    party: list[Hero] = field(default_factory=list)
    inns: dict[int, Hero] = field(default_factory=dict)
    seen: set[Spot] = field(default_factory=set)
    span: Span = field(default_factory=Span)


def test_an_older_release_writes_back_the_fields_that_it_does_not_know(tmp_path):
    def hero(name, mana, health=9):
        return {"name": name, "health": health, "mana": mana}

    seen = [{"X": x, "Y": -x} for x in range(9)]
    party = [hero("Ann", 2), hero("Bo", 3), hero("Cy", 4), hero("Di", 5)]
    inns = {"1": hero("Ed", 6), "2": hero("Flo", 7)}
    newer = {"gold": [5], "leader": hero("Al", 1), "party": party, "inns": inns, "seen": seen, "span": ["Span", 1, 2]}
    (tmp_path / "campaign.json").write_bytes(file(newer))

    def older(game):
        save = game.saves.open("campaign", Campaign)
        ann, bo, _, _ = save.data.party
        ann.health = bo.health = 1
        save.data.inns[3] = bo
        del save.data.inns[1]
        save.write()
        party = [Hero("New"), Hero("Di"), ann]
        save.data = Campaign(Hero("Al", 8), party, save.data.inns, save.data.seen - {Spot(0)}, Span(7))
        save.write()
        return save.problem

    assert run(older, tmp_path) is None
    stored = json.loads((tmp_path / "campaign.json").read_text("utf-8"))["data"]
    assert sorted(stored.pop("seen"), key=str) == seen[1:]
    assert stored == {
        "gold": [5],
        "leader": hero("Al", 1, 8),
        "party": [{"name": "New", "health": 9}, hero("Di", 5), hero("Ann", 2, 1)],
        "inns": {"2": hero("Flo", 7), "3": hero("Bo", 3, 1)},
        "span": ["Span", 7, 2],
    }


def test_unknown_fields_that_come_while_the_game_runs_stay_until_a_migration(tmp_path):
    path = tmp_path / "progress.json"

    def body(game):
        add_one(game)
        path.write_bytes(file({"best": 70, "gold": 5}))
        add_one(game)

    run(body, tmp_path)
    assert json.loads(path.read_text("utf-8"))["data"] == {"best": 2, "seconds": 0, "names": [], "gold": 5}
    run(lambda game: add_one(game, version=2, migrations={1: dict}), tmp_path)
    assert json.loads(path.read_text("utf-8"))["data"] == {"best": 3, "seconds": 0, "names": []}


def test_a_save_from_an_editor_reads_the_same(tmp_path):
    (tmp_path / "progress.json").write_bytes(b"\xef\xbb\xbf\r\n" + file({"best": 9}).replace(b"\n", b"\r\n"))
    assert run(add_one, tmp_path) == (10, None)


@pytest.mark.parametrize(("change", "message"), [({"best": "9"}, r"\$\.best"), ({"seconds": None}, r"\$\.seconds")])
def test_data_that_could_not_be_read_back_is_refused_and_the_old_save_stays(tmp_path, change, message):
    def spoil(game):
        save = game.saves.open("progress", Progress)
        vars(save.data).update(change)
        save.write()

    run(add_one, tmp_path)
    for folder in (None, tmp_path):
        with pytest.raises(SaveError, match=message):
            run(spoil, folder)
    assert run(add_one, tmp_path) == (2, None)


def test_a_key_that_would_come_back_as_another_type_is_refused(tmp_path):
    def store(game, name, kind):
        save = game.saves.open(name, kind)
        save.data[1] = save.data.get(1, b"") + b"!"
        save.write()
        return save.data

    assert [run(lambda game: store(game, "a", dict[int, bytes]), tmp_path) for _ in range(2)] == [{1: b"!"}, {1: b"!!"}]
    with pytest.raises(SaveError, match="Expected `str`, got `int`"):
        run(lambda game: store(game, "b", dict[str, bytes]))


@dataclass
class Untyped:
    LIMIT = 3
    best = 0


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda saves: saves.open("../up", Progress), ValueError, "slot-1"),
        (lambda saves: saves.open("a", Progress, version=3, migrations={2: dict}), ValueError, "each earlier version"),
        (lambda saves: saves.open("a", Untyped), TypeError, "would not be saved. Write `best: int = 0`"),
        (lambda saves: saves.open("a", {"best": 0}), TypeError, "not the value"),
        (lambda saves: setattr(saves.open("a", Progress), "best", 9), AttributeError, "best"),
        (lambda saves: saves.open("a", range), TypeError, "default for every field"),
        (lambda saves: [saves.open("a", Progress), saves.open("a", dict)], SaveError, "another type"),
    ],
)
def test_mistakes_are_found_when_a_save_is_opened(mistake, error, message):
    with pytest.raises(error, match=message):
        run(lambda game: mistake(game.saves))


def test_untitled_games_do_not_share_a_folder():
    async def main(game):
        return add_one(game)

    with pytest.raises(SaveError, match="save_name"):
        Game(main).simulate()
    assert Game(main, save_name="mine").simulate().value == (1, None)


@posix_only("it forks")
def test_a_kill_before_any_line_of_a_write_leaves_the_old_save_or_the_new_one(tmp_path):
    source = """
        import itertools, os, sys

        def die_after(lines):
            countdown = itertools.count(lines, -1)
            def trace(frame, event, argument):
                if "saves" in frame.f_code.co_filename and next(countdown) == 0:
                    os._exit(9)
                return trace
            sys.settrace(trace)

        async def main(game):
            for lines in itertools.count():
                save = game.saves.open(f"slot-{lines}", list[str])
                save.data = ["old"] * 3000
                save.write()
                if not os.fork():
                    save.data = ["new"] * 3000
                    die_after(lines)
                    save.write()
                    os._exit(0)
                if not os.wait()[1]:
                    return

        game = Game(main, title="Killed")
    """
    command = [sys.executable, "-m", "reactor", write_game(tmp_path, source), "--headless", "--save-folder", tmp_path]
    subprocess.run(command, env=environment(), check=True, timeout=120)
    found = {tuple(json.loads(path.read_text("utf-8"))["data"]) for path in tmp_path.glob("slot-*.json")}
    assert found == {("old",) * 3000, ("new",) * 3000}
    assert list(tmp_path.glob(".*.draft")), "some kills should have come in the middle"


class Board(Scene):
    def start(self):
        self.game.saves.load_bindings()
        self.add(Label(add_one(self.game)))
        self.game.saves.failed.connect(lambda message: self.add(Label(message)))
        self.input["jump"].pressed.connect(lambda: self.add(Label(add_one(self.game))))


async def bot(game):
    await game.tick
    game.input.key("j").tap()


def test_a_replay_has_the_saves_of_its_recording_and_touches_no_others(tmp_path):
    folder, recording = tmp_path / "saves", tmp_path / "run"
    shutil.copytree(Path(__file__).with_name("version_1"), folder)
    (folder / "progress.json").rename(folder / "progress.2.json")
    (folder / "progress.json").write_text("?")
    game = Game(Board, title="Comet", actions=ACTIONS, autopilot=bot)
    recorded = game.simulate(seconds=1, autopilot=True, save_folder=folder, record=recording)
    after = (folder / "progress.2.json").read_bytes()
    assert json.loads(after)["data"]["best"] == 9
    assert game.simulate(replay=recording) == game.simulate(replay=recording, save_folder=folder) == recorded
    assert (folder / "progress.2.json").read_bytes() == after
    assert str(tmp_path) not in recording.read_text("utf-8")
    recording.write_text(recording.read_text("utf-8").replace("reactor-save", "something"), "utf-8")
    with pytest.raises(RecordingError, match="in the recording is damaged"):
        game.simulate(replay=recording)


def test_a_full_disk_keeps_the_old_save_and_tells_the_game_also_in_a_replay(tmp_path, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def main(game):
        add_one(game)
        return await game.saves.failed

    run(add_one, tmp_path / "saves")
    game = Game(main, title="Comet")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        result = game.simulate(save_folder=tmp_path / "saves", record=tmp_path / "run", seconds=1)
    assert result.value == 'the save "progress" cannot be written (No space left on device)'
    assert "No space" in caplog.text
    assert game.simulate(replay=tmp_path / "run") == result
    assert len(list((tmp_path / "saves").iterdir())) == 1
    assert run(add_one, tmp_path / "saves") == (2, None)


def test_only_rebound_actions_are_saved_and_those_of_another_release_are_kept(tmp_path):
    def rebind(game):
        game.input.bind("jump", "j")
        game.input.player(2).bind("duck", [])
        game.saves.write_bindings()

    def load_and_write(game):
        game.saves.load_bindings()
        game.saves.write_bindings()
        return game.input.bindings, game.input.player(2).bindings

    run(rebind, tmp_path)
    assert run(load_and_write, tmp_path, {"duck": "pad.b"}) == ({"duck": ("pad.b",)}, {"duck": ()})
    assert run(load_and_write, tmp_path)[0] == {"jump": ("j",), "duck": ("s",)}
    run(lambda game: game.saves.write_bindings(), tmp_path)
    assert run(load_and_write, tmp_path)[0]["jump"] == ("space", "pad.a")


def test_saved_bindings_with_an_unknown_key_are_reported_with_a_near_match(tmp_path, caplog):
    (tmp_path / "reactor-bindings.json").write_bytes(file({"anyone": {"jump": ["escap"]}}))
    assert run(lambda game: game.saves.load_bindings() or game.input["jump"].controls, tmp_path) == ("space", "pad.a")
    assert 'did you mean "escape"' in caplog.text


@pytest.mark.parametrize("default", [True, False])
def test_the_keys_that_a_game_gives_its_second_player_outlast_loading_and_yield_to_saved_ones(tmp_path, default):
    def start(game):
        two = game.input.player(1)
        two.bind("jump", "enter", default=default)
        two.bind("duck", "down", default=default)
        game.saves.load_bindings()
        return two.bindings

    def rebind(game):
        assert start(game) == {"jump": ("enter",), "duck": ("down",)}
        game.input.player(1).bind("duck", "k")
        game.saves.load_bindings()
        game.input.player(1).bind("jump", "j")
        game.saves.write_bindings()

    run(rebind, tmp_path)
    assert run(start, tmp_path) == {"jump": ("j",), "duck": ("down",)}


def test_a_players_default_keys_are_not_saved_and_come_back_with_a_reset(tmp_path):
    def body(game):
        two = game.input.player(1)
        two.bind("jump", "enter", default=True)
        two.bind("jump", "j")
        two.reset_bindings()
        game.saves.write_bindings()
        return two["jump"].controls

    assert run(body, tmp_path) == ("enter",)
    assert json.loads((tmp_path / "reactor-bindings.json").read_text("utf-8"))["data"] == {"anyone": {}, "players": {}}


def test_a_nodes_position_and_numpys_numbers_fit_plain_annotations_and_keep_their_types(tmp_path):
    @dataclass
    class Checkpoint:
        place: tuple[float, float] = (0, 0)
        speed: Vector = field(default_factory=Vector)
        coins: int = 0

    def store(game):
        save, position = game.saves.open("checkpoint", Checkpoint), Label("", position=(3, 4)).position
        save.data = Checkpoint(position, position * 2, np.int64(5))
        save.write()

    run(store, tmp_path)
    found = run(lambda game: game.saves.open("checkpoint", Checkpoint).data, tmp_path)
    assert found == Checkpoint((3, 4), Vector(6, 8), 5)
    assert (type(found.place), type(found.speed), type(found.coins)) == (Vector, type(Vector() * 2), np.int64)


def test_an_attribute_that_is_no_field_is_refused_rather_than_lost():
    def body(game):
        save = game.saves.open("progress", Progress)
        save.data.bets = 9
        save.write()

    with pytest.raises(SaveError, match=r'Progress has no field "bets" \(did you mean "best"'):
        run(body)
