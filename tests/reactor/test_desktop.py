"""Text, layouts, the cursor and the window's modes, in a real window."""

import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from nodes import Sketch
from tests.desktop import on_desktop, until
from tests.kit import environment, linux_only, play, reactor, write_game
from tests.xvfb import xvfb

TYPIST = """
    class Desk(Scene):
        def start(self):
            self.add(Label(self.input.label("w")))
            self.input["up"].pressed.connect(lambda: print("up", self.input["up"].labels[0]))
            self.input["up"].repeated.connect(lambda: print("again"))
            self.input.keyboard.typed.connect(self.write)
            self.input.pressed.connect(self.shortcut)
            print("ready")

        def write(self, text):
            self.add(Label(text))
            print(ascii(text))

        def shortcut(self, key):
            match self.input.keyboard.shortcut(key):
                case "a":
                    self.input.clipboard.copy("tout \\N{CAT}")
                    print("copied")
                case "v":
                    self.input.clipboard.paste()

    game = Game(Desk, title=TITLE, size=(100, 100), actions={"up": "w"})
"""
US_W, US_Q = 25, 24  # X's codes for those places


@linux_only("it chooses the layouts of X")
def test_a_french_keyboard_is_bound_by_place_labelled_and_typed_by_letter_and_replays_anywhere(tmp_path):
    writer, reader = (
        write_game(tmp_path, TYPIST.replace("TITLE", repr(name)), f"{name}.py") for name in ("One", "Two")
    )
    with xvfb() as display:

        def choose(layout):
            subprocess.run(["setxkbmap", layout], env=environment(DISPLAY=display), check=True)

        subprocess.run(["xdotool", "key", "shift"], env=environment(DISPLAY=display))  # wakes its virtual keyboard
        choose("fr")
        with on_desktop(display, "One", writer, "--record", tmp_path / "run", "--digest", "--fps", 20) as one:
            assert one.read() == "ready"
            one.xdotool("key", US_W, "dead_circumflex", "e", "keydown", "ctrl", "key", US_Q, "keyup", "ctrl")
            assert [one.read() for _ in range(4)] == ["up Z", "'z'", r"'\xea'", "copied"]
            with on_desktop(display, "Two", reader, "--record", tmp_path / "pasted", "--fps", 20) as two:
                assert two.read() == "ready"
                two.xdotool("key", "ctrl+v")
                assert two.read() == r"'tout \U0001f408'"
                choose("us")
                two.repeat_held_keys(True)
                two.xdotool("keydown", US_W)
                assert [two.read() for _ in range(4)] == ["up W", "'w'", "again", "'w'"]
                two.xdotool("keyup", US_W)
                assert two.close()[0] == 0
            status, digest, _ = one.close()
    replay = reactor(writer, "--headless", "--replay", tmp_path / "run", "--digest")
    assert (status, replay.returncode, replay.stdout.split()[-1]) == (0, 0, digest.strip())
    assert json.loads((tmp_path / "run").read_text("utf-8").splitlines()[0])["layout"]["q"] == "A"
    replay = reactor(reader, "--headless", "--replay", tmp_path / "pasted")
    assert (replay.returncode, replay.stdout.splitlines()[1:3]) == (0, [r"'tout \U0001f408'", "up W"])


def test_a_captured_mouse_moves_without_limit_and_is_given_back(display, tmp_path):
    source = """
        async def main(game):
            pointer = game.input.pointer
            print("ready")
            await game.input.key("mouse.left").pressed
            pointer.mode, gone = "captured", 0
            await trio.sleep(0.2)
            print("captured")
            async for by in pointer.nudged:
                if (gone := gone + by.x) >= 3000:
                    break
            print(gone, *pointer.position)
            pointer.mode = "hidden"
            await trio.sleep(0.2)
            print("free")
            await game.input.key("mouse.left").pressed
            print(*pointer.position)

        game = Game(main, title="Aim", size=(200, 100))  # Windows would widen a window of 100
    """
    with on_desktop(display, "Aim", write_game(tmp_path, source), "--seconds", 60) as desktop:
        assert desktop.read() == "ready"
        desktop.xdotool("mousemove", 30, 40, "click", 1)
        assert desktop.read() == "captured"
        desktop.xdotool(*["mousemove_relative", 500, 0] * 6)
        assert [desktop.read(), desktop.read()] == ["3000.0 30.0 40.0", "free"]
        desktop.xdotool("mousemove", 70, 20, "click", 1)
        assert desktop.read() == "70.0 20.0"


def test_pixel_art_keeps_whole_multiples_in_and_out_of_fullscreen(display, tmp_path):
    source = """
        async def main(game):
            game.input.key("mouse.left").pressed.connect(lambda: print(*game.input.pointer.position))
            async for _ in game.input.key("f").pressed:
                game.fullscreen, game.title = not game.fullscreen, "Renamed ñ"

        game = Game(main, title="Dots", size=(300, 200), background=(1, 0, 0), integer_scaling=True, fullscreen=True)
    """

    def red_box():
        rows, columns = np.nonzero(desktop.pixels()[..., 0] == 255)
        return len(rows) and (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)

    with on_desktop(display, "Dots", write_game(tmp_path, source), "--seconds", 60, "--fps", 10) as desktop:
        until(lambda: red_box() == (40, 50, 1200, 800), "four times the size, in the middle of the screen")
        desktop.xdotool("mousemove", 440, 90, "click", 1, "key", "f")
        assert desktop.read() == "100.0 10.0"
        until(lambda: (box := red_box()) and box[2:] == (900, 600), "a window of three times the size")
        assert desktop.xdotool("getwindowname", desktop.window).startswith("Renamed")
        desktop.xdotool("key", "f")
        until(lambda: red_box() == (40, 50, 1200, 800), "the whole screen again")


def test_on_a_retina_screen_clicks_map_to_the_picture_and_a_full_screenshot_has_every_corner(display, tmp_path):
    source = f"""
        import glfw
        from PIL import Image

        glfw.get_framebuffer_size = lambda window: tuple(2 * side for side in glfw.get_window_size(window))

        class Corners(Scene):
            @script
            async def run(self):
                self.add(Sketch()).rectangle([(1, 1), (399, 1), (1, 299), (399, 299)], (4, 4), (0, 1, 0))
                print("ready")
                await self.input.key("mouse.left").pressed
                Image.fromarray(self.game.screenshot("full")).save({str(tmp_path / "full.png")!r})
                print(*self.input.pointer.position)

        game = Game(Corners, title="Retina", size=(400, 300))
    """
    with on_desktop(display, "Retina", write_game(tmp_path, source), "--seconds", 60, "--fps", 10) as desktop:
        assert desktop.read() == "ready"
        desktop.xdotool("windowsize", "--sync", desktop.window, 800, 600)
        # The window has grown under the pointer, which Wine reports late, and could after the next move.
        until(lambda: desktop.pixels()[598, 1, 1] > 127, "the lower left corner of the larger picture")
        desktop.xdotool("mousemove", 200, 150, "click", 1)
        assert desktop.read() == "100.0 75.0"
    with Image.open(tmp_path / "full.png") as image:
        green = np.asarray(image)[..., 1] > 127
    assert green.shape == (1200, 1600)
    assert green[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    assert green.sum() == pytest.approx(4 * 12 * 12, abs=8)


def test_a_screenshot_is_drawn_anew_at_any_scale():
    async def body(scene):
        scene.add(Sketch()).circle((32, 32), 20, (1, 1, 1))
        for mistake in (0, "huge", 1e6):
            with pytest.raises(ValueError, match=r"scale is|limit"):
                scene.game.screenshot(mistake)
        return [scene.game.screenshot(scale)[..., 0] / 255 for scale in (0.5, 8, "full")]

    small, large, full = play(body)
    assert [picture.shape for picture in (small, large, full)] == [(32, 32), (512, 512), (64, 64)]
    assert large.sum() == pytest.approx(np.pi * 160**2, rel=0.01)
    assert ((large[256] > 0.05) & (large[256] < 0.95)).sum() <= 4
