"""Listing, dating and deleting saves."""

import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import trio

from nodes import Game
from reactor import SaveInfo, current_runtime
from reactor.saves import files
from tests.reactor.reload.test_restart import jumping
from tests.reactor.saves.kit import file, run

MAY = datetime(2021, 5, 4, 12, 30, tzinfo=UTC)


@dataclass
class Progress:
    coins: int = 0


def put(folder, name, coins=1, days=0):
    (folder / name).write_bytes(file({"coins": coins}))
    os.utime(folder / name, (0, (MAY + timedelta(days)).timestamp()))


def names(game, prefix=""):
    return [save.name for save in game.saves.list(prefix)]


def test_saves_are_listed_once_each_with_the_latest_first(tmp_path):
    for days, name in enumerate(["slot-2.json", "Slot-1.json", "%63on.json", "slot-2.2.json", "notes.txt", "a b.json"]):
        put(tmp_path, name, days=days)

    def body(game):
        game.saves.write_bindings()
        return game.saves.list(), names(game, "slot-")

    listed, slots = run(body, tmp_path)
    assert listed == [
        SaveInfo(name, MAY + timedelta(days)) for name, days in [("slot-2", 3), ("con", 2), ("slot-1", 1)]
    ]
    assert slots == ["slot-2", "slot-1"]


def test_writing_the_same_data_again_renews_the_date(tmp_path):
    run(lambda game: game.saves.open("slot", Progress).write(), tmp_path)
    os.utime(tmp_path / "slot.json", (0, MAY.timestamp()))
    run(lambda game: game.saves.open("slot", Progress).write(), tmp_path)
    assert run(lambda game: game.saves.list(), tmp_path)[0].written > MAY + timedelta(365)


def test_a_run_that_stores_nothing_lists_what_it_has_written_by_game_time():
    async def main(game):
        game.saves.open("unwritten", Progress)
        for name in ("first", "second", "third"):
            await trio.sleep(30)
            game.saves.open(name, Progress).write()
        game.saves.delete("second")
        return [(save.name, save.written.isoformat()) for save in game.saves.list()]

    assert Game(main, title="Comet").simulate(fps=1).value == [
        ("third", "2000-01-01T00:01:30+00:00"),
        ("first", "2000-01-01T00:00:30+00:00"),
    ]


def test_deleting_takes_the_files_beside_a_save_and_no_others(tmp_path):
    for name in ["slot.2.json", "slot.after-0123456789ab.json", "slot-2.json", "slot.png"]:
        put(tmp_path, name)
    (tmp_path / "slot.json").write_text("damaged")
    run(lambda game: (game.saves.delete("slot"), game.saves.delete("never-written")), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["slot-2.json", "slot.png"]
    with pytest.raises(ValueError, match="a save is named"):
        run(lambda game: game.saves.delete("../slot-2"), tmp_path)


@pytest.mark.parametrize("is_stored", [True, False])
def test_an_open_save_that_is_deleted_starts_afresh(tmp_path, is_stored):
    (tmp_path / "slot.json").write_text("damaged")

    def body(game):
        save = game.saves.open("slot", Progress)
        save.data.coins = 9
        save.write()
        game.saves.delete("slot")
        cleared = save.data.coins, save.problem, names(game)
        save.reload()
        save.data.coins += 1
        save.write()
        save.reload()
        return cleared, save.data.coins, names(game)

    assert run(body, tmp_path if is_stored else None) == ((0, None, []), 1, ["slot"])
    assert [path.name for path in tmp_path.iterdir()] == ["slot.json"]


def test_a_refused_delete_or_listing_is_reported_and_the_game_goes_on(tmp_path, monkeypatch):
    put(tmp_path, "slot.json")

    def refuse(path):
        raise OSError(13, "Permission denied")

    async def main(game):
        failures = []
        game.saves.failed.connect(failures.append)
        names(game)
        monkeypatch.setattr(files, "remove", refuse)
        game.saves.delete("slot")
        monkeypatch.setattr(files, "names_in", refuse)
        listed = names(game)
        await trio.sleep(0.1)
        return listed, failures

    assert Game(main, title="Comet").simulate(save_folder=tmp_path).value == (
        ["slot"],
        ['the save "slot" cannot be deleted (Permission denied)', "the saves cannot be listed (Permission denied)"],
    )


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="it sets the time zone")
def test_a_replay_sees_the_lists_and_dates_of_its_recording_and_deletes_nothing(tmp_path, monkeypatch):
    (folder := tmp_path / "saves").mkdir()
    put(folder, "old.json")

    async def main(game):
        seen = [game.saves.list(), game.saves.list()]
        await trio.sleep(1)
        game.saves.open("new", Progress).write()
        game.saves.delete("old")
        seen.append(game.saves.list())
        return [[(save.name, save.written.isoformat()) for save in each] for each in seen]

    game, recording = Game(main, title="Comet"), tmp_path / "run.jsonl"
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "JST-9")
            time.tzset()
            recorded = game.simulate(save_folder=folder, record=recording).value
    finally:
        time.tzset()
    assert recorded[0] == recorded[1] == [("old", "2021-05-04T21:30:00+09:00")]
    assert [name for name, _ in recorded[2]] == ["new"]
    put(folder, "old.json", days=5)
    assert game.simulate(save_folder=folder, replay=recording).value == recorded
    assert (folder / "old.json").exists()


def test_a_restart_sees_the_same_lists_and_does_not_delete_again(tmp_path):
    put(tmp_path, "slot.json")
    seen = {False: [], True: []}

    async def main(game):
        for step in (lambda: game.saves.delete("slot"), lambda: game.saves.open("slot", Progress).write(), list):
            seen[current_runtime().restarted].append(game.saves.list())
            step()
            await trio.sleep(1)
        await trio.sleep_forever()

    jumping(Game(main, title="Comet"), [(2.5, None)], seconds=3, save_folder=tmp_path)
    assert seen[True] == seen[False]
    assert [len(each) for each in seen[True]] == [1, 0, 1]
    assert (tmp_path / "slot.json").exists()
