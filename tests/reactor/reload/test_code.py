"""Changing a game's code under `--watch`."""

import os
import re
import textwrap

import pytest

from reactor import Option
from tests.desktop import Desktop, until
from tests.kit import reactor, write_game
from tests.reactor.reload.kit import REPORTING, edit, watched

RUNNER = REPORTING + textwrap.dedent("""
    from parts import tuning

    class Track(Scene):
        beats = 0

        @script
        async def run(self):
            Track.copies = getattr(Track, "copies", 0) + 1
            scripts = current_runtime().loop.scripts
            report(self.game, lambda: f"speed {tuning.SPEED}, {len(scripts)} scripts" if self.time > 0.11 else None)
            while True:
                await self.game.tick
                self.beats += 1
                assert self.beats == self.game.ticks and Track.copies == 1

    game = Game(Track)
""")


def runner(folder):
    (folder / "parts").mkdir()  # with no __init__.py
    (folder / "parts" / "tuning.py").write_text("SPEED = 1\n")
    return write_game(folder, RUNNER), folder / "parts" / "tuning.py"


def time_back(text):
    return float(re.search(r"back at ([\d.]+) s", text)[1])


def test_an_imported_modules_change_is_taken_in_and_one_that_cannot_be_imported_is_not(tmp_path):
    main, tuning = runner(tmp_path)
    with watched(tmp_path, main) as game:
        game.until("sees speed 1, 3 scripts")
        before = tuning.stat()
        assert list(tuning.parent.glob("__pycache__/tuning.*"))
        edit(tuning, "1", "2")
        os.utime(tuning, ns=(before.st_atime_ns, before.st_mtime_ns))  # so that its cached bytecode seems fresh
        first = game.until("back at")
        assert "sees speed 2, 3 scripts" in first and time_back(first) > 0.1

        edit(tuning, "2", "(3")
        assert 'tuning.py", line 1' in game.until("SyntaxError")
        tuning.write_text("from gearbox import SPEED\n")
        assert "restarted" not in game.until("No module named 'gearbox'")
        (tmp_path / "parts" / "gearbox.py").write_text("SPEED = 4 / 0\n")
        game.until("No module named 'gearbox'")
        edit(tuning, "gearbox", ".gearbox")
        game.until("ZeroDivisionError")
        edit(tmp_path / "parts" / "gearbox.py", " / 0", "")
        second = game.until("back at")
        assert "sees speed 4, 3 scripts" in second
        assert time_back(second) > time_back(first) + 0.4  # the old code had kept running
        assert game.end() == 130


def test_a_burst_of_saves_by_renaming_counts_once_and_other_files_do_not_count(tmp_path):
    main, tuning = runner(tmp_path)
    with watched(tmp_path, main, "--record", "run.jsonl") as game:
        game.until("sees speed 1")
        (tmp_path / ".venv").mkdir()
        for name in (".venv/library.py", "scratch.py", "notes.txt", "parts/.tuning.py.swp"):
            (tmp_path / name).write_text("x = 1")
        main.write_text(main.read_text())
        game.leave_running(0.4)
        for speed in (5, 6, 7):
            tuning.replace(tuning.with_suffix(".py~"))
            tuning.with_suffix(".tmp").write_text(f"SPEED = {speed}\n")
            tuning.with_suffix(".tmp").rename(tuning)
        assert game.until("back at").count("sees") == 1
        game.leave_running(0.4)
        edit(tuning, "7", "(")
        assert "restarted" not in game.until("SyntaxError")
        assert game.end() == 130
    tuning.write_text("SPEED = 7\n")
    assert reactor(main, "--headless", "--replay", "run.jsonl", cwd=tmp_path).returncode == 0
    assert not list(tmp_path.glob("reactor-*"))


def test_a_program_that_runs_its_own_game_is_run_again(tmp_path):
    source = """
    async def main(game):
        print("version one")
        await trio.sleep_forever()

    if __name__ == "__main__":
        Game(main).run()
        print("afterwards")
    """
    main = write_game(tmp_path, source)
    with watched(tmp_path, program=[main]) as game:
        game.until("version one")
        edit(main, "one", "two")
        assert game.until("back at").startswith("version two\nreactor: restarted")
        edit(main, ".run()", "")
        game.until("no longer calls `game.run()`")
        edit(main, "Game(main)", "Game(main).run()")
        edit(main, "await trio.sleep_forever()", "await trio.sleep(0.05)")
        game.until("the game has ended at 0.05 s, on its way back to")
        assert game.end() == 130


COUNTER = REPORTING + textwrap.dedent("""
    class Room(Scene):
        steps = 0

        def start(self):
            self.input.key("d").pressed.connect(self.step)
            report(self.game, lambda: f"{self.steps} steps, {self.input.key('d').held and 'down' or 'up'}")

        def step(self):
            self.steps += 1

    game = Game(Room, title="Counter", size=(320, 240), background=(0, 0, 1))
""")
BLUE, BAR, PANEL = [0, 0, 255], [176, 44, 52], [24, 22, 30]


def test_errors_are_shown_in_the_same_window_and_no_input_is_lost_to_them(tmp_path, display):
    main = write_game(tmp_path, COUNTER)
    with watched(tmp_path, main, display=display) as game:
        desktop = Desktop(display, game.process, "Counter")

        def shows(top, bottom):
            until(lambda: desktop.pixels()[[1, 238], 2].tolist() == [top, bottom], f"{top} over {bottom}")

        game.until("sees 0 steps")
        desktop.xdotool("key", "d", "keydown", "d")
        game.until("sees 2 steps, down")
        edit(main, "+= 1", "+= ")
        game.until("SyntaxError")
        shows(BAR, BLUE)

        edit(main, "+= ", "+= 1 // (1 - self.steps)")  # on the way back
        assert "in /Room" in game.until("save a file to try again")
        shows(BAR, PANEL)
        desktop.xdotool("keyup", "d", "key", "d")  # only the first of which the game is to hear of

        edit(main, "1 // (1 - self.steps)", "10 if self.steps < 20 else None")  # at the next press
        game.until("sees 20 steps, up")
        shows(BLUE, BLUE)
        desktop.xdotool("key", "d")
        game.until("TypeError")
        shows(BAR, PANEL)

        edit(main, "10 if self.steps < 20 else None", "100")
        game.until("sees 300 steps, up")
        edit(main, "(320, 240)", "(400, 240)")
        game.until("back at")
        until(lambda: desktop.pixels()[100, 390].tolist() == BLUE, "a wider window")

        edit(main, "+= 100", "+= None")
        game.until("save a file to try again")
        desktop.xdotool("key", "Return")
        game.until("sees 0 steps, up")
        desktop.xdotool("key", "d")
        game.until("save a file to try again")
        desktop.ask_to_close()
        assert game.wait() == 1


def test_a_game_cannot_have_an_option_of_that_name():
    with pytest.raises(ValueError, match="one of the engine's own"):
        Option("watch", False)


def test_an_export_cannot_be_watched(tmp_path):
    result = reactor("export", "demos.flappy", tmp_path / "run.gif", "--seconds", 1, "--watch")
    assert (result.returncode, "--watch is only for playing" in result.stderr) == (2, True), result.stderr


def test_a_server_starts_from_the_beginning_with_the_new_code(tmp_path):
    source = """
    from reactor.net import Port, Server

    async def main(game):
        game.spawn(Server([Port()], bytes).run)
        await trio.sleep(0.2)
        print("version one", current_runtime().fast_forwarding)
        await trio.sleep_forever()

    game = Game(main)
    """
    main = write_game(tmp_path, source)
    with watched(tmp_path, main) as game:
        game.until("version one")
        edit(main, "one", "two")
        assert "back at 0.00 s" in game.until("version two False")


def test_a_game_that_cannot_be_imported_at_the_start_waits_to_be_mended(tmp_path):
    main, tuning = runner(tmp_path)
    tuning.write_text("SPEED = (")
    with watched(tmp_path, main) as game:
        assert "SyntaxError" in game.until("save a file to try again")
        tuning.write_text("SPEED = 1 / 0")
        assert "ZeroDivisionError" in game.until("save a file to try again")
        tuning.write_text("SPEED = 5 + 0")
        game.until("sees speed 5, 3 scripts")
        edit(tuning, "5", "6")
        game.until("sees speed 6, 3 scripts")


def test_a_signal_that_comes_while_a_stopped_game_is_imported_again_ends_it(tmp_path):
    main = write_game(tmp_path, "async def main(game):\n    1 / 0\n\ngame = Game(main)")
    with watched(tmp_path, main) as game:
        game.until("save a file to try again")
        edit(main, "1 / 0", "await trio.sleep_forever()\n\nimport signal\nsignal.raise_signal(signal.SIGTERM)")
        assert game.wait() == 143


def test_a_game_that_is_not_there_is_not_waited_for(tmp_path):
    result = reactor("nothing.py", "--watch", cwd=tmp_path, timeout=60)
    assert (result.returncode, 'no file "nothing.py"' in result.stderr) == (1, True)
