"""The editor in a real window, with a real mouse."""

import numpy as np
import pytest

from reactor import main
from tests.desktop import on_desktop, until
from tests.kit import reactor, write_game

GAME = """
    @register
    class Ledge(Body):
        def __init__(self, shape=Box(32, 32), **options):
            super().__init__(shape, motion=Motion.STATIC, **options)

    @register
    class Ball(Body):
        def __init__(self, **options):
            super().__init__(Circle(16), velocity=(0, 900), **options)

        @script
        async def fall(self):
            contact = await self.collision_entered
            print(self.parent.name, contact.other.name, round(self.world_position.x), round(self.world_position.y))
            self.scene.finish()

    game = Game(Scene, size=(544, 384))
"""
EMPTY = 'reactor_scene = 1\n\n[root]\ntype = "Scene"\n'
BUILT = f"""{EMPTY}
[node.Ledge]
type = "Ledge"
position = [272, 320]
shape = {{ type = "Box", width = 320, height = 32 }}

[node."Ledge/Ball"]
type = "Ball"
position = [128, -256]
"""
SAVE, UNDO, SNAP, ADD, LEDGE_ROW, BALL_ROW = (30, 20), (138, 20), (252, 20), (33, 60), (90, 135), (90, 155)
DISCARD = 465, 428


def on_screen(x, y):
    """The game's picture is in the middle of the view, at its own size."""
    return x + 267, y + 225


@pytest.mark.skipif("sys.platform != 'linux'", reason="its places are those on Xvfb's screen")
def test_a_maker_builds_a_level_saves_it_undoes_it_all_and_plays_it(display, tmp_path):
    file, unsaved = tmp_path / "level.toml", tmp_path / ".level.toml.unsaved"
    arguments = "edit", file, "--game", write_game(tmp_path, GAME)
    with on_desktop(display, "Reactor editor", *arguments) as desktop:

        def click(point):
            desktop.xdotool("mousemove", *point, "click", 1)

        def drag(start, end):
            desktop.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

        def add(kind):
            click(ADD)
            desktop.xdotool("key", *kind, "Return")

        def has(text):
            until(lambda: unsaved.exists() and text in unsaved.read_text(), text)

        until(lambda: np.array_equal(desktop.pixels()[3, 1170], (22, 25, 33)), "the first frame")
        click(SNAP)
        add("ledge")
        has("position = [272, 192]")
        drag(on_screen(272, 192), on_screen(275, 317))
        has("position = [272, 320]")
        drag(on_screen(288, 320), on_screen(430, 322))
        has("width = 320")
        click(on_screen(20, 20))
        add("ball")
        drag(on_screen(272, 192), on_screen(401, 60))
        has("position = [400, 64]")
        drag(BALL_ROW, LEDGE_ROW)
        click(SAVE)
        until(lambda: file.exists() and not unsaved.exists(), "the saved file")
        assert file.read_text() == BUILT

        for _ in range(5):
            click(UNDO)
        desktop.xdotool("key", "ctrl+z")
        until(lambda: unsaved.exists() and unsaved.read_text().partition("\n")[2] == EMPTY, "the empty scene")
        desktop.ask_to_close()
        until(lambda: np.array_equal(desktop.pixels()[DISCARD[1] + 8, DISCARD[0]], (43, 50, 68)), "the question")
        click(DISCARD)
        assert (*desktop.process.communicate(timeout=60), desktop.process.returncode)[::2] == ("", 0)
    assert (file.read_text(), unsaved.exists()) == (BUILT, False)
    assert reactor(*arguments, "--play", DISPLAY=display).stdout == "Ledge Ledge 400 288\n"


@pytest.mark.parametrize(("name", "advice"), [("my_game.py", "named with --game"), ("no/level.toml", "no folder")])
def test_the_command_refuses_what_is_no_scene_file(tmp_path, capsys, name, advice):
    write_game(tmp_path, GAME)
    assert main(["edit", str(tmp_path / name)]) == 2
    assert advice in capsys.readouterr().err
