"""The inspector in a real window, with real keys and clicks."""

import contextlib
import json

import numpy as np
import pytest

from nodes import Game, Scene
from tests.desktop import Desktop, on_desktop, stopped, until
from tests.kit import reactor, write_game
from tests.nodes.scene_files.kit import write
from tests.reactor.reload.kit import edit, watched

LEVEL = """
    [root]
    type = "Level"

    [node.Crate]  # the only one
    type = "Sketch"
    figures = [{ draw = "rectangle", center = [0, 0], size = [40, 40], color = [1, 0, 0] }]
    position = [100, 100]
"""
GAME = """
    import sys

    @register
    class Level(Scene):
        @script
        async def tell(self):
            print("started")
            async for control in self.input.pressed:
                is_loaded = any(name.startswith(("slimgui", "nodes.inspector")) for name in sys.modules)
                print(control, is_loaded)

        @script
        async def ring(self):
            await self.input.key("r").pressed
            await trio.sleep(0.2)
            print("rang")

    async def main(game):
        await game.play(load_scene("scene.toml", Level))

    game = Game(main, title="Inspected", size=(200, 640), background=(1, 1, 1), actions={"fire": ["space"]})
"""
PAUSE, EVENT, TIMELINE, SAVE = (240, 20), (376, 20), (215, 47), (400, 620)
POSITION_X, SAVE_AS = (450, 380), (595, 313)


@contextlib.contextmanager
def playing(display, folder, *options, source=GAME):
    write(folder, LEVEL)
    with on_desktop(display, "Inspected", write_game(folder, source), "--fps", 30, *options) as desktop:
        assert desktop.read() == "started"
        until(lambda: crate(desktop), "the first frame")
        yield desktop


def crate(desktop):
    rows, columns = np.nonzero((desktop.pixels()[:640, :200] == (255, 0, 0)).all(axis=2))
    return len(rows) and (round((columns.min() + columns.max()) / 2 + 0.5), round((rows.min() + rows.max()) / 2 + 0.5))


def has_gold(desktop, left, top, right, bottom):
    return (np.abs(desktop.pixels()[top:bottom, left:right] - np.array([255, 204, 92])).max(axis=2) < 30).any()


def has_red(desktop):
    return (np.abs(desktop.pixels()[595:640, 200:640] - np.array([255, 128, 120])).max(axis=2) < 40).any()


def open_inspector(desktop):
    desktop.xdotool("key", "F12")
    until(lambda: (desktop.pixels()[3, [203, 637]] == (22, 25, 33)).all(), "the panel")


def click(desktop, point):
    desktop.xdotool("mousemove", *point, "click", 1)


def pause(desktop):
    click(desktop, PAUSE)
    until(lambda: has_gold(desktop, 260, 36, 400, 90), "the word Paused")


def drag_crate(desktop):
    desktop.xdotool("mousemove", 110, 110, "mousedown", 1)
    until(lambda: has_gold(desktop, 97, 97, 103, 103), "the selection")
    desktop.xdotool("mousemove", 140, 310)


def test_a_maker_pauses_drags_types_saves_and_steps(display, tmp_path):
    with playing(display, tmp_path) as desktop:
        desktop.xdotool("key", "space")
        assert desktop.read() == "space False"
        open_inspector(desktop)
        click(desktop, (20, 20))
        assert desktop.read() == "mouse.left True"

        pause(desktop)
        drag_crate(desktop)
        until(lambda: crate(desktop) == (130, 300), "the drag")
        desktop.xdotool("mouseup", 1)
        click(desktop, POSITION_X)
        until(lambda: desktop.pixels()[POSITION_X[1] - 7, 385, 2] > 100, "the number to be selected")
        desktop.xdotool("key", "0", "KP_Home", "6", "KP_Enter")
        until(lambda: crate(desktop) == (60, 300), "the typed position")
        click(desktop, SAVE)
        saved = write(tmp_path, LEVEL.replace("[100, 100]", "[60, 300]"), "expected.toml").read_text()
        until(lambda: (tmp_path / "scene.toml").read_text() == saved, "the saved file")

        desktop.xdotool("key", "r")
        click(desktop, EVENT)
        assert desktop.read() == "r True"
        until(lambda: has_gold(desktop, 400, 36, 630, 58), "the name of the event")
        click(desktop, EVENT)
        assert desktop.read() == "rang"

        desktop.xdotool("key", "F12")
        until(lambda: "Geometry: 200x640" in desktop.xdotool("getwindowgeometry", desktop.window), "the old size")
        click(desktop, (60, 300))
        assert desktop.read() == "mouse.left True"
        assert desktop.close()[:2] == (0, "")


def test_a_request_to_close_resumes_a_paused_game_that_answers_it(display, tmp_path):
    source = GAME.replace('self.input.key("r").pressed', "self.game.close_requested")
    with playing(display, tmp_path, source=source) as desktop:
        open_inspector(desktop)
        pause(desktop)
        desktop.ask_to_close()
        assert desktop.read() == "rang"
        assert desktop.close()[0] == 0


def test_a_click_on_the_game_reaches_it_wherever_the_mouse_has_just_been(display, tmp_path):
    source = GAME.replace("print(control, is_loaded)", "print(*self.input.pointer.position)")
    with playing(display, tmp_path, source=source) as desktop:
        desktop.xdotool("mousemove", 20, 30)
        open_inspector(desktop)
        desktop.xdotool("click", 1)
        assert desktop.read() == "20.0 30.0"

        pause(desktop)
        desktop.xdotool("mousemove", 150, 500, "key", "F8")
        until(lambda: not has_gold(desktop, 260, 36, 400, 90), "the game to go on")
        desktop.xdotool("click", 1)
        assert desktop.read() == "150.0 500.0"

        before = desktop.pixels()[8:32, 210:270]
        desktop.xdotool("mousemove", *PAUSE)
        until(lambda: (desktop.pixels()[8:32, 210:270] != before).any(), "the button to light up")
        click(desktop, (40, 50))
        assert desktop.read() == "40.0 50.0"


def test_input_means_the_same_when_it_all_comes_in_one_frame(display, tmp_path):
    source = GAME.replace("print(control, is_loaded)", "print(control, *self.find('Crate').position)")
    with playing(display, tmp_path, source=source) as desktop:
        open_inspector(desktop)
        with stopped(desktop.process):
            desktop.xdotool("key", "F8", "mousemove", 110, 110, "mousedown", 1, "mousemove", 140, 310, "mouseup", 1)
        until(lambda: crate(desktop) == (130, 300), "the drag")
        until(lambda: desktop.pixels()[SAVE[1], 220, 2] > 50, "the button that saves")
        with stopped(desktop.process):
            click(desktop, POSITION_X)
            desktop.xdotool("key", "6", "0", "Return", "a", "F8")
            click(desktop, (20, 20))
            desktop.xdotool("key", "F8", "F12")
            click(desktop, (20, 20))
        assert [desktop.read() for _ in range(3)] == ["a 60.0 300.0", *["mouse.left 60.0 300.0"] * 2]
        assert desktop.close()[:2] == (0, "")


def test_a_click_outside_a_popup_closes_it_and_does_not_reach_the_game(display, tmp_path):
    def popup():
        return desktop.pixels()[SAVE_AS[1] + 5 : SAVE_AS[1] + 40, 300:550]

    source = GAME.replace("print(control, is_loaded)", "print(*self.input.pointer.position)")
    with playing(display, tmp_path, source=source) as desktop:
        open_inspector(desktop)
        pause(desktop)
        click(desktop, (110, 110))
        until(lambda: has_gold(desktop, 205, SAVE_AS[1] - 9, 400, SAVE_AS[1] + 9), "the crate's heading")
        desktop.xdotool("key", "F8")
        until(lambda: not has_gold(desktop, 260, 36, 400, 90), "the game to go on")
        without = popup()
        click(desktop, SAVE_AS)
        desktop.xdotool("mousemove", 20, 30)
        until(lambda: (popup() != without).any(), "the popup")
        with stopped(desktop.process):
            click(desktop, (20, 30))
            click(desktop, (40, 50))
        assert desktop.read() == "40.0 50.0"
        until(lambda: (popup() == without).all(), "the popup to close")
        assert desktop.close()[:2] == (0, "")


def test_a_recording_has_none_of_its_input_and_no_edit_and_can_be_jumped_through(display, tmp_path):
    recording = tmp_path / "run.jsonl"
    with playing(display, tmp_path, "--record", recording, "--digest") as desktop:
        open_inspector(desktop)
        desktop.xdotool("key", "space")
        assert desktop.read() == "space True"
        pause(desktop)
        drag_crate(desktop)
        until(lambda: has_red(desktop), "the refusal")
        desktop.xdotool("mouseup", 1, "key", "F8", "key", "r")
        assert [desktop.read(), desktop.read(), crate(desktop)] == ["r True", "rang", (100, 100)]
        status, digest, _ = desktop.close()
    entries = [json.loads(line) for line in recording.read_text().splitlines()]
    assert (status, {entry["control"] for entry in entries if "control" in entry}) == (0, {"space", "r"})
    assert reactor(tmp_path / "my_game.py", "--headless", "--replay", recording, "--digest").stdout.endswith(digest)

    slowed = GAME.replace('print("started")', 'print("started"); self.game.speed = 0.001')
    with playing(display, tmp_path, "--replay", recording, source=slowed) as desktop:
        open_inspector(desktop)
        click(desktop, (628, TIMELINE[1]))
        assert [desktop.read() for _ in range(4)] == ["started", "space True", "r True", "rang"]
        until(lambda: has_gold(desktop, 260, 60, 600, 90), "the pause")
        click(desktop, TIMELINE)
        assert desktop.read() == "started"
        assert desktop.close()[:2] == (0, "")


def test_under_watch_its_saves_restart_nothing_and_it_gives_way_to_an_error(display, tmp_path):
    scene, main = write(tmp_path, LEVEL), write_game(tmp_path, GAME)
    with watched(tmp_path, main, display=display, fps=20) as game:
        desktop = Desktop(display, game.process, "Inspected")
        until(lambda: crate(desktop), "the first frame")
        open_inspector(desktop)
        pause(desktop)
        drag_crate(desktop)
        until(lambda: crate(desktop) == (130, 300), "the drag")
        desktop.xdotool("mouseup", 1)
        click(desktop, SAVE)
        until(lambda: "[130, 300]" in scene.read_text(), "the saved file")

        edit(main, '"started"', "1 / 0")
        assert "restarted" not in game.until("save a file to try again")
        until(lambda: desktop.pixels()[2, 400].tolist() == [176, 44, 52], "the error where the panel was")
        click(desktop, PAUSE)  # which is not there
        edit(main, "1 / 0", '"again"')
        game.until("back at")
        until(lambda: crate(desktop) == (130, 300) and has_gold(desktop, 260, 36, 400, 90), "the same pause")


def test_without_the_extra_its_key_says_how_to_get_it(display, tmp_path):
    source = GAME.replace("import sys", "import sys; sys.modules['slimgui'] = None")
    with playing(display, tmp_path, source=source.replace("size=(200", "inspector='f2', size=(200")) as desktop:
        desktop.xdotool("key", "F2", "key", "F12")
        assert desktop.read() == "f12 True"
        status, _, errors = desktop.close()
    assert (status, "[inspector]" in errors) == (0, True)


@pytest.mark.parametrize(
    "change",
    [
        ("size=(200", "inspector=None, size=(200"),
        ('["space"]', '["f12"]'),
        ("import sys", "import sys, glfw, moderngl_window; sys.frozen = True"),
    ],
)
def test_the_key_is_the_games_if_the_inspector_is_off_an_action_has_it_or_the_game_is_packed(display, tmp_path, change):
    with playing(display, tmp_path, source=GAME.replace(*change)) as desktop:
        desktop.xdotool("key", "F12")
        assert desktop.read() == "f12 False"


def test_its_key_has_to_be_one_of_the_keyboard():
    with pytest.raises(ValueError, match="a key of the keyboard"):
        Game(Scene, inspector="pad.a")
