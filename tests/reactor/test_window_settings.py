"""The window's size, vsync and the cursor: headless, in saves and replays, and in a real window."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from nodes import Game
from reactor import AssetError, Cursor
from tests.desktop import on_desktop, until
from tests.kit import linux_only, play, reactor, save_image, write_game

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


@pytest.fixture
def folder(tmp_path):
    save_image(tmp_path / "sight.png", [[RED, BLUE, BLUE], [BLUE, BLUE, (0, 0, 0, 0)]])
    return tmp_path


def settings_of(game):
    return game.window_size, game.vsync, game.cursor


@dataclass
class Display:
    size: tuple[int, int] | None = None
    vsync: bool = True
    cursor: str | Cursor = "arrow"


def test_the_settings_read_back_leave_the_digest_alone_and_come_back_from_a_save(folder):
    chosen = (1000, 750), False, Cursor("sight.png", (2, 1), scale=3)

    async def main(game):
        assert settings_of(game) == (None, True, "arrow")
        save, digest = game.saves.open("display", Display), game.digest()
        game.window_size, game.vsync, game.cursor = save.data.size, save.data.vsync, save.data.cursor
        found = settings_of(game)
        game.window_size, game.vsync, game.cursor = chosen
        assert game.digest() == digest
        save.data = Display(*settings_of(game))
        save.write()
        return found

    game = Game(main, title="Options", folder=folder)
    assert [game.simulate(save_folder=folder).value for _ in range(2)] == [(None, True, "arrow"), chosen]


@pytest.mark.parametrize(
    ("size", "whole", "sizes"),
    [
        ((1280, 720), False, [(640, 360), (960, 540), (1280, 720), (1600, 900), (1920, 1080)]),
        ((480, 270), True, [(480, 270), (960, 540), (1440, 810), (1920, 1080)]),
        ((2000, 2000), True, [(1080, 1080)]),
    ],
)
def test_the_sizes_to_offer_keep_the_proportions_and_fit_the_desktop(size, whole, sizes):
    async def main(game):
        return game.window_sizes

    assert Game(main, size=size, integer_scaling=whole).simulate().value == sizes


@pytest.mark.parametrize(
    ("name", "make", "error", "words"),
    [
        ("window_size", lambda: (0, 100), ValueError, "window_size must be two whole numbers"),
        ("window_size", lambda: 800, TypeError, "window_size"),
        ("cursor", lambda: "crosshairs", ValueError, 'did you mean "crosshair"'),
        ("cursor", lambda: "hidden", ValueError, "pointer.mode"),
        ("cursor", lambda: None, TypeError, "a cursor is a name"),
        ("cursor", lambda: "site.png", AssetError, 'did you mean "sight.png"'),
        ("cursor", lambda: "words.png", AssetError, "cannot read the cursor"),
        ("cursor", lambda: Cursor("sight.png", (3, 0)), ValueError, "outside .* 3 by 2"),
        ("cursor", lambda: Cursor("sight.png", (0.5, 0)), ValueError, "whole numbers"),
        ("cursor", lambda: Cursor("sight.png", scale=86), ValueError, "258 by 172 pixels"),
        ("cursor", lambda: Cursor("sight.png", scale=0), ValueError, "scale"),
    ],
)
def test_a_bad_setting_is_refused_and_the_last_one_stays(folder, name, make, error, words):
    (folder / "words.png").write_text("no picture")

    async def body(scene):
        with pytest.raises(error, match=words):
            setattr(scene.game, name, make())
        assert settings_of(scene.game) == (None, True, "arrow")

    play(body, folder=folder)


MENU = """
    from reactor import Cursor

    async def main(game):
        print(game.window_sizes)
        choices = {
            "l": ("window_size", game.window_sizes[-1]),
            "h": ("window_size", (4000, 1000)),
            "n": ("window_size", None),
            "f": ("fullscreen", True),
            "w": ("fullscreen", False),
            "v": ("vsync", False),
            "i": ("cursor", Cursor("sight.png", (2, 1), scale=3)),
            "c": ("cursor", "crosshair"),
            "a": ("cursor", "arrow"),
        }
        async for key in game.input.pressed:
            setattr(game, *choices[key])
            print(key, game.window_size)

    game = Game(main, title="Menu", size=(300, 200), background=(1, 0, 0))
"""


def test_a_real_window_takes_each_size_stays_on_the_desktop_and_replays_with_the_same_list(display, tmp_path):
    def becomes(*box):
        def red_box():
            rows, columns = np.nonzero(desktop.pixels()[..., 0] == 255)
            return len(rows) and (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)

        until(lambda: red_box() == box, f"a picture at {box}")

    def press(key):
        desktop.xdotool("key", key)
        heard.append(desktop.read())

    game, recording = write_game(tmp_path, MENU), tmp_path / "run"
    with on_desktop(display, "Menu", game, "--record", recording, "--fps", 10) as desktop:
        heard = [desktop.read()]
        assert heard == ["[(300, 200), (600, 400), (750, 500), (900, 600), (1200, 800)]"]  # of 1280 by 900
        left, top, right, bottom = desktop.frame()  # which has to stay on the desktop too
        width, height = 1280 - left - right, 900 - top - bottom
        desktop.xdotool("windowmove", "--sync", desktop.window, 500, 50)
        press("l")
        becomes(80 - right, 50, 1200, 800)
        desktop.xdotool("windowsize", "--sync", desktop.window, 450, 300)
        becomes(80 - right, 50, 450, 300)
        press("l")  # the same size again, after the player's own
        becomes(80 - right, 50, 1200, 800)
        press("h")
        picture = width * 3 // 8, width // 4  # with no frame, 480 by 320 between the bars of a window of 1280 by 320
        becomes(left + (width - picture[0]) // 2, 50, *picture)
        press("f")
        becomes(0, 24, 1280, 853)
        press("n")
        press("w")
        becomes(left, 50, 300, 200)
        assert desktop.close()[0] == 0
    assert json.loads(recording.read_text().splitlines()[0])["desktop"] == [width, height]
    replay = reactor(game, "--headless", "--replay", recording)
    assert (replay.returncode, replay.stdout.splitlines()) == (0, heard)


@linux_only("it asks X for the cursor's pixels")
def test_a_real_window_shows_each_cursor_and_keeps_vsync_off_in_fullscreen(display, folder):
    def cursor():
        with desktop.connection() as connection:
            connection.xfixes_query_version()
            image = connection.xfixes_get_cursor_image(connection.screen().root)
        return image.xhot, image.yhot, np.reshape(image.cursor_image, (image.height, image.width)).tolist()

    def press(key):
        desktop.xdotool("key", key)
        assert desktop.read() == f"{key} None"

    spy = """
    import glfw

    def swap_interval(frames, real=glfw.swap_interval):
        real(frames)
        if frames == 0:
            print("no vsync")

    glfw.swap_interval = swap_interval
    """
    red, blue = 0xFFFF0000, 0xFF0000FF
    sight = 7, 4, np.kron([[red, blue, blue], [blue, blue, 0]], np.ones((3, 3), int)).tolist()
    with on_desktop(display, "Menu", write_game(folder, spy + MENU), "--fps", 10) as desktop:
        desktop.read()
        desktop.xdotool("mousemove", 50, 50)
        arrow = cursor()
        press("i")
        until(lambda: cursor() == sight, "the game's own cursor")
        press("c")
        until(lambda: cursor() not in (sight, arrow), "a standard cursor")
        press("a")
        until(lambda: cursor() == arrow, "the first cursor")
        for key in "vf":
            press(key)
            assert desktop.read() == "no vsync"
