import signal
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from PIL import Image

from reactor import main
from tests.desktop import INTERRUPTIBLE, press_ctrl_c
from tests.kit import environment, linux_only, posix_only, python, reactor, save_image, write_game

EMPTY = "game = Game(Scene)\n"


def assert_short_message(run, *words, status=1):
    assert (run.returncode, run.stdout) == (status, "")
    assert "Traceback" not in run.stderr
    assert len(run.stderr.splitlines()) <= 6
    for word in words:
        assert word in run.stderr


def test_a_file_runs_from_any_folder_and_leaves_its_outputs(tmp_path):
    (tmp_path / "game" / "assets").mkdir(parents=True)
    save_image(tmp_path / "game/assets/dot.png", np.full((4, 4, 3), (255, 0, 0)))
    source = """
        class Level(Scene):
            def start(self):
                print("hello")
                self.add(Sprite("dot.png")).tween("position", to=(60, 20), seconds=1)

        game = Game(Level, size=(40, 20), background=(0, 0, 1))
    """
    write_game(tmp_path / "game", source)
    outputs = ("--screenshot", "last.png", "--wav", "mix.wav", "--digest")
    run = reactor("--headless", "game/my_game.py", "--seconds", 0.5, "--fps", 7, *outputs, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    assert [len(line) for line in run.stdout.splitlines()] == [len("hello"), 32]
    picture = Image.open(tmp_path / "last.png")
    assert (picture.size, picture.getpixel((30, 10)), picture.getpixel((5, 5))) == (
        (40, 20),
        (255, 0, 0, 255),
        (0, 0, 255, 255),
    )
    assert soundfile.info(tmp_path / "mix.wav").frames == 24_000


def test_a_game_that_ends_by_itself_has_its_last_scene_in_the_picture(tmp_path):
    source = """
        class Level(Scene):
            @script
            async def run(self):
                self.add(Label("Over"))
                await trio.sleep(1)
                self.finish()

        game = Game(Level, size=(80, 40))
    """
    run = reactor(write_game(tmp_path, source), "--headless", "--screenshot", tmp_path / "last.png")
    assert run.returncode == 0
    assert np.asarray(Image.open(tmp_path / "last.png"))[..., 0].max() == 255


@pytest.mark.parametrize("command", [["my_game.py"], ["-m", "reactor", "my_game"], ["-m", "reactor", "my_game.py"]])
def test_game_run_and_the_command_line_take_a_games_own_options(tmp_path, command):
    source = """
        async def main(game):
            print(dict(game.options), game.seed)

        game = Game(main, options=[Option("level", 1, "100% optional"), Option("hard", False), Option("hero", "Ada")])
        game.run()
    """
    write_game(tmp_path, source)
    run = python(*command, "--headless", "--level", 3, "--hard", "--seed", 5, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, "{'level': 3, 'hard': True, 'hero': 'Ada'} 5\n")
    assert "100% optional" in python(*command, "--help", cwd=tmp_path).stdout


def test_a_file_in_a_package_keeps_its_relative_imports(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack" / "__init__.py").write_text("WORD = 'found'")
    write_game(tmp_path / "pack", "from . import WORD\nprint(WORD)\n" + EMPTY)
    assert reactor(tmp_path / "pack/my_game.py", "--headless", "--seconds", 0).stdout == "found\n"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, ["name a game"]),
        (["demos.flapy"], 1, ['no module "demos.flapy"', 'did you mean "demos.flappy"']),
        (["my_gam.py"], 1, ['did you mean "my_game.py"']),
        (["no such/"], 1, ["no file"]),
        (["json"], 1, ["json has no `game`", "game = Game("]),
        (["my_game.py", "--headles"], 2, ['did you mean "--headless"']),
        (["my_game.py", "--autopilot"], 2, ["unknown option"]),
        (["my_game.py", "--seconds", "soon"], 2, ["--seconds"]),
        (["my_game.py", "--seconds", "nan"], 1, ["--seconds"]),
        (["my_game.py", "--fps", "0"], 1, ["--fps"]),
        (["my_game.py", "--headless", "--screenshot", "nowhere/a.png"], 1, ["make the folder"]),
        (["my_game.py", "--headless", "--wav", "my_game.py"], 1, [".wav"]),
        (["my_game.py", "--headless", "--record", "my_game.py"], 1, ["not a recording", "another name"]),
        (["my_game.py", "--headless", "--replay", "my_game.py"], 1, ["not a recording"]),
        (["my_game.py", "--headless", "--replay", "lost"], 1, ["no recording"]),
        pytest.param(
            ["my_game.py"],
            1,
            ["no display", "--headless"],
            marks=linux_only("other systems always have a display"),
        ),
    ],
    ids=str,
)
def test_a_wrong_command_gets_a_short_message(tmp_path, arguments, status, words):
    write_game(tmp_path, EMPTY)
    assert_short_message(reactor(*arguments, cwd=tmp_path), *words, status=status)


@pytest.mark.parametrize(
    ("folder", "arguments", "ending"),
    [
        (".", ["."], '(did you mean "comet"?). Name the file that has `game = Game(...)`.'),
        (".", ["comet.py"], '(did you mean "comet"?). Name the file that has `game = Game(...)`.'),
        ("comet", ["comet"], "run `cd ..` first."),
        (".", ["pack"], "See --help."),
        (".", ["demos.flappy", "--screenshot", "a.jpg"], "with .png"),
    ],
    ids=str,
)
def test_a_slip_in_a_project_is_told_with_no_place_in_pythons_code(
    tmp_path, monkeypatch, capsys, folder, arguments, ending
):
    (tmp_path / "comet").mkdir()
    (tmp_path / "comet" / "__init__.py").touch()
    monkeypatch.chdir(tmp_path / folder)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert main(arguments) != 0
    said = capsys.readouterr().err.splitlines()
    assert said[0].endswith(ending)
    assert all(__file__ in line for line in said[1:])


@linux_only("it lowers Mesa's version")
def test_a_picture_without_gl_3_3_gets_a_short_message(tmp_path):
    arguments = (write_game(tmp_path, EMPTY), "--headless", "--screenshot", tmp_path / "a.png")
    assert_short_message(reactor(*arguments, MESA_GL_VERSION_OVERRIDE="2.1"), "OpenGL 3.3", "driver")


@pytest.mark.parametrize("name", ["physics", "render", "nodes"])
@pytest.mark.parametrize("inside", [True, False])
def test_a_file_that_shadows_the_engine_is_named(tmp_path, name, inside):
    target = write_game(tmp_path, EMPTY)
    (tmp_path / f"{name}.py").write_text("")
    run = reactor("my_game", "--headless", cwd=tmp_path) if inside else reactor(target, "--headless")
    assert_short_message(run, f"{name}.py", "shadows", "Rename")


def test_a_missing_asset_points_at_the_users_line(tmp_path):
    (tmp_path / "bird.png").touch()
    source = """
        class Level(Scene):
            def start(self):
                self.add(Sprite("Bird.png"))

        game = Game(Level)
    """
    run = reactor(write_game(tmp_path, source), "--headless")
    assert_short_message(run, 'did you mean "bird.png"', str(tmp_path / "assets"), "my_game.py, line 8")


def test_a_traceback_has_only_the_users_frames_and_no_groups(tmp_path):
    source = """
        class Bird(Node):
            @script
            async def fly(self):
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self.stall)
                    await trio.sleep_forever()

            async def stall(self):
                await trio.sleep(1.5)
                self.position = "up"

        class Level(Scene):
            def start(self):
                self.add(Bird())

        game = Game(Level)
    """
    run = reactor(write_game(tmp_path, source), "--headless")
    lines = run.stderr.splitlines()
    assert run.returncode == 1
    assert [line for line in lines if "File" in line] == [f'  File "{tmp_path / "my_game.py"}", line 15, in stall']
    assert lines[-2].startswith("TypeError: position must be a pair")
    assert lines[-1] == "in script Bird.fly of /Level/Bird, at game time 1.500 s"


@pytest.mark.parametrize(("source", "error"), [("def (", "SyntaxError"), ("import not_installed", "not_installed")])
def test_an_error_on_import_shows_only_the_users_file(tmp_path, source, error):
    write_game(tmp_path, source)
    run = reactor("my_game", cwd=tmp_path)
    assert error in run.stderr
    assert ["my_game.py" in line for line in run.stderr.splitlines() if "File" in line] == [True]


def test_sys_exit_in_a_script_sets_the_status(tmp_path):
    run = reactor(write_game(tmp_path, "async def main(game):\n  raise SystemExit(7)\ngame = Game(main)"), "--headless")
    assert (run.returncode, run.stderr) == (7, "")


@pytest.mark.parametrize(
    ("send", "number"),
    [
        (press_ctrl_c, signal.SIGINT),
        pytest.param(subprocess.Popen.terminate, signal.SIGTERM, marks=posix_only("Windows has no SIGTERM to catch")),
    ],
)
@pytest.mark.parametrize(
    "wait",
    [
        "await trio.sleep_forever()",
        "await game.compute(time.sleep, 99, seconds=0)",
        "while True: pass",
        "time.sleep(99)",
    ],
)
def test_ctrl_c_ends_a_game_cleanly_whatever_it_is_doing(tmp_path, send, number, wait):
    source = f"""
        import time

        async def main(game):
            try:
                print("running", flush=True)
                {wait}
            finally:
                print("cleaned up")

        game = Game(main)
    """
    command = [sys.executable, "-m", "reactor", write_game(tmp_path, source), "--headless"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(), **pipes, **INTERRUPTIBLE) as process:
        try:
            assert process.stdout.readline() == "running\n"
            send(process)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out) == (128 + number, "cleaned up\n")
    assert "Traceback" not in err
