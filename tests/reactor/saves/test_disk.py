"""Failures of the disk, drafts, names, and reloading."""

import errno
import io
import json
import os
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
import trio

from nodes import Game
from reactor import current_runtime, write_atomically
from reactor.running.run import Run
from reactor.saves.names import users_folder
from tests.kit import MAKES_LINKS, posix_only
from tests.reactor.saves.kit import file, run

FOR_GOOD = 1000
STEPS = ["open", "listdir", "fsync", "replace"]


@dataclass
class Progress:
    level: int = 0


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)


@contextmanager
def failing(step, times, code=errno.EACCES):
    module = io if step == "open" else os
    real, failures = getattr(module, step), iter(range(times))

    def attempt(*arguments, **options):
        if next(failures, None) is not None:
            raise OSError(code, os.strerror(code))
        return real(*arguments, **options)

    with mock.patch.object(module, step, attempt):
        yield


def slot(game):
    return game.saves.open("slot", Progress)


def reach(game, level):
    slot(game).data.level = level
    slot(game).write()


def level_in(folder):
    return run(lambda game: slot(game).data.level, folder)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("step", STEPS)
def test_a_refusal_of_a_moment_goes_unnoticed(tmp_path, step, caplog):
    def play(game):
        with failing(step, 3):
            assert (slot(game).data.level, slot(game).problem) == (1, None)
        with failing(step, 3):
            reach(game, 2)
        assert json.loads((tmp_path / "slot.json").read_text("utf-8"))["data"] == {"level": 2}

    run(lambda game: reach(game, 1), tmp_path)
    run(play, tmp_path)
    assert (names_in(tmp_path), caplog.text) == (["slot.json"], "")


@pytest.mark.parametrize("code", [errno.EACCES, errno.ENOSPC])
@pytest.mark.parametrize("failed_level", [1, 2, 3])
@pytest.mark.parametrize("step", STEPS)
def test_a_failure_throughout_one_write_loses_nothing_even_if_it_is_the_last(tmp_path, step, failed_level, code):
    def play(game):
        slot(game)
        for level in (1, 2, 3):
            with failing(step, FOR_GOOD if level == failed_level else 0, code):
                reach(game, level)
            slot(game).reload()
            assert slot(game).data.level == level

    run(play, tmp_path)
    assert (level_in(tmp_path), names_in(tmp_path)) == (3, ["slot.json"])


@pytest.mark.parametrize("step", ["open", "listdir"])
def test_a_save_that_could_not_be_read_at_the_start_is_not_replaced_by_a_new_game(tmp_path, step, caplog):
    def play(game):
        with failing(step, FOR_GOOD):
            assert "cannot be read (Permission denied)" in slot(game).problem
        reach(game, 1)
        slot(game).reload()
        reach(game, slot(game).data.level + 1)

    run(lambda game: reach(game, 9), tmp_path)
    os.utime(tmp_path / "slot.json", (0, 0))
    run(play, tmp_path)
    assert level_in(tmp_path) == 9
    assert json.loads((tmp_path / "slot.2.json").read_text("utf-8"))["data"] == {"level": 2}
    assert "is left aside" in caplog.text


@pytest.mark.parametrize("keeps_later", [False, True])
def test_the_next_run_is_told_of_both_and_can_take_either_as_can_its_replay(tmp_path, keeps_later):
    def play(game):
        with failing("open", FOR_GOOD):
            slot(game)
        reach(game, 2)

    def choose(game):
        save = slot(game)
        found = save.data, save.alternative, save.problem
        save.data = save.alternative if keeps_later else save.data
        save.write()
        return found

    folder = tmp_path / "saves"
    run(lambda game: reach(game, 9), folder)
    os.utime(folder / "slot.json", (0, 0))
    run(play, folder)
    os.utime(folder / "slot.2.json", (9, 9))
    problem = 'the save "slot.json" can be used again, so the later "slot.2.json" is left aside'
    for settings in ({"record": tmp_path / "run"}, {"replay": tmp_path / "run"}):
        assert run(choose, folder, **settings) == (Progress(9), Progress(2), problem)
    settled = run(lambda game: (slot(game).data.level, slot(game).alternative, slot(game).problem), folder)
    assert settled == (2 if keeps_later else 9, None, None)


@contextmanager
def held(*names, readable=True):
    """Another program holds these files, as on Windows, where they can then be neither replaced nor moved."""

    def refusing(real):
        def attempt(*arguments, **options):
            if any(isinstance(each, os.PathLike | str) and Path(each).name in names for each in arguments):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(*arguments, **options)

        return attempt

    with (
        mock.patch.object(os, "replace", refusing(os.replace)),
        mock.patch.object(io, "open", io.open if readable else refusing(io.open)),
    ):
        yield


def found_in(folder):
    return run(lambda game: (slot(game).data, slot(game).alternative, slot(game).problem), folder)


def advance(game):
    reach(game, slot(game).data.level + 1)


@pytest.mark.parametrize("earlier_runs", [0, 1])
@pytest.mark.parametrize("held_runs", [1, 3])
@pytest.mark.parametrize("readable", [False, True])
def test_progress_that_a_held_file_refused_to_the_end_is_the_next_runs(tmp_path, earlier_runs, held_runs, readable):
    for _ in range(earlier_runs):
        run(advance, tmp_path)
        os.utime(tmp_path / "slot.json", (2**32, 2**32))  # times decide nothing
    for number in range(1, held_runs + 1):
        with held("slot.json"):
            run(advance, tmp_path)
        with held("slot.json", readable=readable):
            assert found_in(tmp_path) == (Progress(earlier_runs + number), None, None)
    assert (found_in(tmp_path), names_in(tmp_path)) == ((Progress(earlier_runs + held_runs), None, None), ["slot.json"])


def test_progress_goes_on_though_every_file_that_it_has_reached_is_held(tmp_path):
    for _ in range(4):
        with held(*names_in(tmp_path)):
            run(advance, tmp_path)
    assert (found_in(tmp_path), names_in(tmp_path)) == ((Progress(4), None, None), ["slot.json"])


def test_refused_progress_does_not_replace_a_file_that_has_changed_since(tmp_path):
    run(advance, tmp_path)
    with held("slot.json"):
        run(advance, tmp_path)
    (tmp_path / "slot.json").write_bytes(file({"level": 7}))
    os.utime(tmp_path / "slot.json", (9, 9))
    assert found_in(tmp_path)[:2] == (Progress(7), Progress(2))


@pytest.mark.parametrize(("damaged", "level"), [("slot.json", 2), ("slot.after-*.json", 1)])
def test_if_the_held_file_or_the_one_beside_it_is_damaged_the_other_is_used_and_both_stay(tmp_path, damaged, level):
    run(advance, tmp_path)
    with held("slot.json"):
        run(advance, tmp_path)
    (path,) = tmp_path.glob(damaged)
    path.write_text("{")
    assert (level_in(tmp_path), path.read_text("utf-8")) == (level, "{")


@MAKES_LINKS
def test_a_link_that_was_held_stays_a_link(tmp_path):
    run(advance, tmp_path / "synced")
    (tmp_path / "slot.json").symlink_to(tmp_path / "synced" / "slot.json")
    with held("slot.json"):
        run(advance, tmp_path)
    assert (level_in(tmp_path), level_in(tmp_path / "synced"), names_in(tmp_path)) == (2, 2, ["slot.json", "synced"])


@pytest.mark.parametrize("step", ["open", "listdir"])
def test_a_reload_finds_a_save_that_could_not_be_read_at_the_start(tmp_path, step):
    def play(game):
        with failing(step, FOR_GOOD):
            slot(game)
        slot(game).reload()
        reach(game, slot(game).data.level + 1)
        return slot(game).problem

    run(lambda game: reach(game, 9), tmp_path)
    assert (run(play, tmp_path), level_in(tmp_path)) == (None, 10)


@pytest.mark.parametrize("last_level", [2, 3])
def test_a_file_that_is_torn_for_a_while_by_a_sync_program_gets_the_progress_made_meanwhile(tmp_path, last_level):
    def play(game):
        reach(game, 1)
        whole = (tmp_path / "slot.json").read_bytes()
        (tmp_path / "slot.json").write_bytes(whole[:9])
        reach(game, 2)
        (tmp_path / "slot.json").write_bytes(whole)
        if last_level == 3:
            reach(game, 3)

    run(play, tmp_path)
    assert level_in(tmp_path) == last_level


@pytest.mark.parametrize("torn_runs", [0, 2])
def test_a_file_that_was_torn_as_the_run_ended_gets_the_progress_once_it_is_back(tmp_path, torn_runs):
    def play(game):
        slot(game)
        (tmp_path / "slot.json").write_bytes(whole[:9])
        advance(game)

    run(advance, tmp_path)
    whole = (tmp_path / "slot.json").read_bytes()
    run(play, tmp_path)
    for _ in range(torn_runs):
        run(advance, tmp_path)
    (tmp_path / "slot.json").write_bytes(whole)
    assert (found_in(tmp_path), names_in(tmp_path)) == ((Progress(2 + torn_runs), None, None), ["slot.json"])


def test_drafts_that_kills_left_are_removed_and_other_files_stay(tmp_path):
    others = [".notes.draft", ".scene.toml.12.draft", "slot.json.12.draft"]
    for name in [".slot.json.4711.draft", ".other.json.9f3a.draft", *others]:
        (tmp_path / name).write_text("{")
    level_in(tmp_path)
    assert names_in(tmp_path) == others
    write_atomically(tmp_path / "scene.toml", "")
    assert ".scene.toml.12.draft" not in names_in(tmp_path)


@pytest.mark.parametrize("is_removed", [False, True])
def test_another_copy_of_the_game_does_no_harm_to_a_write_under_way(tmp_path, monkeypatch, is_removed):
    def another_copy_starts(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        (draft,) = tmp_path.glob(".*.draft")
        level_in(tmp_path)
        assert draft.exists()
        if is_removed and sys.platform != "win32":  # as on a file system with no locks
            draft.unlink()

    fsync = os.fsync
    monkeypatch.setattr(os, "fsync", another_copy_starts)
    write_atomically(tmp_path / "slot.json", file({"level": 4}).decode())
    assert (level_in(tmp_path), names_in(tmp_path)) == (4, ["slot.json"])


@posix_only("a fault would open the device")
@pytest.mark.parametrize(("name", "stored"), [("con", "%63on"), ("lpt1", "%6Cpt1"), ("console", "console")])
def test_a_save_with_the_name_of_a_windows_device_gets_another_files_name(tmp_path, name, stored):
    def play(game):
        save = game.saves.open(name, list[int])
        save.data.append(1)
        save.write()
        return save.data

    assert [run(play, tmp_path) for _ in range(2)] == [[1], [1, 1]]
    assert names_in(tmp_path) == [f"{stored}.json"]


@pytest.mark.parametrize(
    ("name", "stored"), [("slot", "Slot.JSON"), *[("aux", "aux.json")] * (sys.platform != "win32")]
)
def test_a_file_in_another_letter_case_or_with_a_devices_name_stays_in_use(tmp_path, name, stored):
    def play(game):
        save = game.saves.open(name, Progress)
        save.data.level += 1
        save.write()
        return save.data.level

    (tmp_path / stored).write_bytes(file({"level": 4}))
    assert ([run(play, tmp_path) for _ in range(2)], names_in(tmp_path)) == ([5, 6], [stored])


@pytest.mark.parametrize(
    ("title", "folder"),
    [
        ("CON", "%43ON"),
        ("Nul .txt", "%4Eul .txt"),
        ("com¹", "%63om¹"),
        ("Wait...", "Wait..%2E"),
        ("..", ".%2E"),
        ("Con Artist ", "Con Artist%20"),
    ],
)
def test_a_title_becomes_a_name_that_windows_allows_for_a_folder(data_home, title, folder):
    assert users_folder(title) == data_home / "Reactor" / folder


def test_a_title_finds_its_folder_in_any_letter_case_and_long_titles_stay_apart(data_home):
    first, second = (users_folder("猫" * 99 + end) for end in "12")
    for folder in (first, second, data_home / "Reactor" / "Comète"):
        folder.mkdir(parents=True)
    assert users_folder("COMÈTE").name == "Comète"


@pytest.mark.parametrize("has_folder", [False, True])
def test_a_reload_undoes_the_changes_since_the_last_write(tmp_path, has_folder):
    def play(game):
        levels = []
        for _ in range(2):
            slot(game).data.level = 99
            slot(game).reload()
            levels.append(slot(game).data.level)
            reach(game, 5)
        return levels

    assert run(play, tmp_path if has_folder else None) == [0, 5]


def test_a_reload_sees_what_other_programs_did_to_the_file_and_so_do_a_replay_and_a_restart(tmp_path):
    path, runs = tmp_path / "saves" / "slot.json", []

    async def main(game):
        found = []
        runs.append(found)
        reach(game, 1)
        for content in (file({"level": 7}), b"{", file({"level": 8}), None):
            await trio.sleep(1)
            if len(runs) == 1:
                path.write_bytes(content) if content else path.unlink()
            slot(game).data.level = 99
            slot(game).reload()
            found.append((slot(game).data.level, slot(game).problem is not None))
        if len(runs) == 1:
            await trio.sleep(1)
            current_runtime().restart(at=4.5)
            await trio.sleep_forever()

    game = Game(main, title="Comet")
    with mock.patch.object(Run, "keeps_history", True):
        game.simulate(save_folder=path.parent, record=tmp_path / "run")
    game.simulate(replay=tmp_path / "run")
    assert runs == [[(7, False), (7, True), (8, False), (0, False)]] * 3
