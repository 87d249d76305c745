import pytest

from tests.desktop import on_desktop, press_ctrl_c, until
from tests.kit import linux_only, reactor, write_game

ECHO = """
    async def main(game):
        controls = game.input
        controls["right"].pressed.connect(lambda: print("pressed", controls.axis("left", "right")))
        controls.key("mouse.left").pressed.connect(lambda: print("click", *controls.pointer.position))
        controls.key("escape").pressed.connect(lambda: print("escape"))
        controls.pointer.scrolled.connect(lambda by: print("scroll", *by))
        print("ready")
        async for _ in controls["right"].released:
            await game.tick
            print("released", controls.axis("left", "right"))

    game = Game(main, title="Echo", size=(200, 100), background=(1, 0, 0), actions={"left": "a", "right": "d"})
"""


@pytest.fixture
def echo(display, tmp_path):
    with on_desktop(display, "Echo", write_game(tmp_path, ECHO), "--seconds", 90) as desktop:
        assert desktop.read() == "ready"
        yield desktop


def test_losing_the_focus_releases_a_held_key_once(echo):
    echo.xdotool("keydown", "d")
    assert echo.read() == "pressed 1.0"
    echo.take_focus_away()
    assert echo.read() == "released 0.0"
    echo.xdotool("keyup", "d", "windowfocus", "--sync", echo.window, "key", "Escape")
    assert echo.read() == "escape"
    assert echo.close()[:2] == (0, "")


def test_a_resized_window_is_letterboxed_and_the_mouse_follows(echo):
    echo.xdotool("windowsize", "--sync", echo.window, 400, 400)
    until(lambda: tuple(echo.pixels()[299, 399]) == (255, 0, 0), "the larger picture")
    red = echo.pixels()[:400, :400, 0] == 255
    assert red[100:300].all()
    assert red.sum() == 200 * 400
    echo.xdotool("mousemove", 100, 150, "click", 1, "click", 4)
    assert [echo.read(), echo.read()] == ["click 50.0 25.0", "scroll 0.0 1.0"]


def test_ctrl_c_closes_the_window_cleanly(echo):
    press_ctrl_c(echo.process)
    _, errors = echo.process.communicate(timeout=60)
    assert echo.process.returncode == 130
    assert "Traceback" not in errors


@linux_only("it lowers Mesa's version")
def test_a_window_without_gl_3_3_gets_a_short_message(display):
    run = reactor("demos.flappy", DISPLAY=display, MESA_GL_VERSION_OVERRIDE="2.1")
    assert run.returncode == 1
    assert run.stderr.startswith("reactor: a window needs OpenGL 3.3")
    assert len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "mock",
    [
        "raise OSError('PortAudio library not found')",
        "class PortAudioError(Exception): ...\nquery_hostapis = list\n"
        "def OutputStream(*_, **__): raise PortAudioError('no device')",
    ],
)
def test_with_no_sound_device_the_game_runs_after_one_warning(display, tmp_path, assets, mock):
    (tmp_path / "sounddevice.py").write_text(mock)
    source = f"""
        from reactor.audio.output import device

        device.PATIENCE_SECONDS = 600  # for the news, however busy the machine is

        async def main(game):
            await Sound("half_second.wav").play()
            print(game.time * 60, game.ticks)

        game = Game(main, folder={str(assets)!r})
    """
    run = reactor(write_game(tmp_path, source), DISPLAY=display)
    assert (run.returncode, run.stdout) == (0, "30.0 30\n")
    assert run.stderr.startswith("reactor: playing without sound")
    assert len(run.stderr.splitlines()) == 1
