"""What a player sees and can send when a packed game fails."""

import os
import shutil
import signal

import pytest

from tests.kit import linux_only, reactor, write_game
from tests.reactor.cli.test_pack import RUN, packed, start  # noqa: F401

on_linux = linux_only("it stands in for zenity, and tests/cross_platform has Windows' message")


@pytest.fixture
def play(packed, tmp_path):  # noqa: F811
    """Plays the packed program with other code. Returns the run, the log, and the arguments of the dialog."""
    folder = shutil.copytree(packed[0], tmp_path / "game", symlinks=True, copy_function=os.link)
    (zenity := tmp_path / "zenity").write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" > "{tmp_path}/shown"\n', "utf-8")
    zenity.chmod(0o755)

    def play(code, *arguments):
        (folder / "_internal" / "game-files" / "my-game.py").unlink()
        write_game(folder / "_internal" / "game-files", code, "my-game.py")
        run = start(folder, *arguments, cwd=tmp_path, PATH=str(tmp_path), XDG_STATE_HOME=str(tmp_path))
        shown = (tmp_path / "shown").read_text("utf-8").split("\0") if (tmp_path / "shown").exists() else None
        return run, (tmp_path / "Reactor" / "log" / "my-game.log").read_text("utf-8"), shown

    return play


@on_linux
def test_a_failure_at_import_is_shown_as_plain_text_and_logged_with_its_traceback(play, tmp_path):
    run, log, shown = play("raise KeyError('<b>星')")
    assert run.returncode == 1
    assert run.stderr in log and 'my-game.py", line' in log
    assert "--no-markup" in shown
    assert shown[-2] == (
        "--text=Sample has stopped because of an error.\n\nKeyError: '<b>星'\n\n"
        f"Please send its makers this file:\n{tmp_path}/Reactor/log/my-game.log"
    )


@on_linux
def test_a_headless_failure_in_play_is_logged_even_after_a_flood_and_waits_for_nobody(play):
    code = """
        import sys

        async def main(game):
            for _ in range(5_000):
                print("x" * 999, file=sys.stderr)
            1 / 0

        game = Game(main)
    """
    run, log, shown = play(code, *RUN)
    assert (run.returncode, shown) == (1, None)
    assert "ZeroDivisionError" in log
    assert len(log) < 1_500_000


@on_linux
def test_an_error_names_the_games_own_line_and_none_of_the_packed_libraries(play):
    code = """
        import numpy

        async def main(game):
            numpy.vectorize(game.assets.find)("missing.png")

        game = Game(main)
    """
    run, _, _ = play(code, *RUN)
    assert "missing.png" in run.stderr and "my-game.py, line" in run.stderr and "numpy" not in run.stderr


@on_linux
def test_a_crash_in_compiled_code_leaves_its_place_in_the_log(play):
    code = "import ctypes, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); ctypes.string_at(0)"
    run, log, _ = play(code)
    assert run.returncode == -signal.SIGSEGV
    assert "Segmentation fault" in log and 'my-game.py", line' in log


@on_linux
def test_it_plays_when_its_packages_are_links_into_another_folder_as_in_a_macos_bundle(packed, tmp_path):  # noqa: F811
    folder = shutil.copytree(packed[0], tmp_path / "game", symlinks=True, copy_function=os.link)
    (resources := tmp_path / "Resources").mkdir()
    for name in ("reactor", "game-files"):  # which hold no binary
        (folder / "_internal" / name).symlink_to((folder / "_internal" / name).rename(resources / name))
    run = start(folder, *RUN, cwd=tmp_path, XDG_STATE_HOME=str(tmp_path))
    assert (run.returncode, run.stderr, run.stdout) == (0, "", packed[1])


def test_help_that_the_code_page_cannot_hold_is_still_printed(tmp_path):
    game = write_game(tmp_path, 'game = Game(Scene, options=[Option("stars", 1, help="星")])')
    run = reactor(game, "--help", PYTHONIOENCODING="cp1252")
    assert (run.returncode, run.stderr) == (0, "")
    assert "\\u661f" in run.stdout
