"""What a window system does to a game: holding its thread, moving it to another monitor, and input methods."""

import sys

import pytest

from tests.kit import reactor, write_game

# From the game's third tick, glfw's poll stays in a loop that only fires the timer, as Windows' does in a drag.
DRAG = """
    import glfw
    from reactor.display import modal_timer

    class Drag(modal_timer.ModalTimer):
        is_held = is_armed = False
        frames = 0

        def __init__(self, fire):
            def poll():
                while Drag.is_held and Drag.is_armed:
                    Drag.frames += 1
                    fire()
                Drag.is_held = False

            glfw.poll_events = poll

        def start(self):
            Drag.is_armed = True

        def stop(self):
            Drag.is_armed = False

    modal_timer.SystemTimer = Drag
    swaps, swap = [], glfw.swap_buffers
    glfw.swap_buffers = lambda handle: swaps.append(Drag.is_held) or swap(handle)

    async def main(game):
        await trio.sleep(0.05)
        Drag.is_held = True
        while Drag.frames < 10:
            await game.frame
        print(Drag.is_held, sum(swaps) >= 9, flush=True)
        {ending}

    game = Game(main, size=(32, 32))
"""


def test_a_game_plays_and_draws_all_through_a_drag(display, tmp_path):
    game = write_game(tmp_path, DRAG.format(ending="Drag.is_held = False; await trio.sleep(0.1); print(Drag.frames)"))
    run = reactor(game, "--seconds", 60, DISPLAY=display)
    assert (run.returncode, run.stdout) == (0, "True True\n10\n")


def test_an_error_during_a_drag_is_reported_as_any_other(display, tmp_path):
    run = reactor(write_game(tmp_path, DRAG.format(ending="1 / 0")), "--seconds", 60, DISPLAY=display)
    assert (run.returncode, run.stdout, run.stderr.count("ZeroDivisionError")) == (1, "True True\n", 1)


@pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows' own loop and input methods")
def test_on_windows_a_game_plays_on_while_its_window_is_resized_and_the_input_method_is_off(display, tmp_path):
    source = """
        import ctypes, glfw

        WM_KEYDOWN, WM_SYSCOMMAND, SC_SIZE, VK_ESCAPE = 0x100, 0x112, 0xF000, 0x1B
        poll, polls = glfw.poll_events, []
        glfw.poll_events = lambda: polls.append(1) or poll()

        async def main(game):
            async def polls_in_ten_frames():
                before = len(polls)
                for _ in range(10):
                    await game.frame
                return len(polls) - before

            window, windll = ctypes.c_void_p(glfw.get_win32_window(game.runtime.window.handle)), ctypes.windll
            await polls_in_ten_frames()
            print(bool(windll.imm32.ImmGetContext(window)))
            game.input.keyboard.typed.connect(len)
            windll.user32.PostMessageW(window, WM_SYSCOMMAND, SC_SIZE, 0)
            while await polls_in_ten_frames():
                pass
            windll.user32.PostMessageW(window, WM_KEYDOWN, VK_ESCAPE, 0)
            while await polls_in_ten_frames() < 5:
                pass
            print(bool(windll.imm32.ImmGetContext(window)))

        game = Game(main, size=(200, 100))
    """
    run = reactor(write_game(tmp_path, source), "--seconds", 60, DISPLAY=display)
    assert (run.returncode, run.stdout) == (0, "False\nTrue\n")


def test_the_frame_rate_follows_the_monitor_and_the_input_method_follows_text_fields(display, tmp_path):
    source = """
        from types import SimpleNamespace
        import glfw
        from nodes.ui import Canvas, TextField
        from reactor.display import glfw_input
        from reactor.platforms import clocks

        glfw.get_monitors = lambda: [-1, 20, 50]  # side by side, each known by its rate. The first has just gone.
        glfw.get_monitor_pos = lambda rate: (0 if rate == 20 else 300, 0)

        def get_video_mode(rate):
            if rate < 0:
                raise ValueError("NULL pointer access")
            return SimpleNamespace(size=(300, 2000), refresh_rate=rate)

        glfw.get_video_mode = get_video_mode
        glfw.get_monitor_workarea = lambda rate: (0, 0, 300, 2000)
        glfw.get_primary_monitor = lambda: None

        class Wall:
            now = 0.0
            perf_counter = lambda: Wall.now
            def sleep(seconds):
                Wall.now += seconds
        clocks.time = Wall

        switches, allow = [], glfw_input.allow_input_method
        glfw_input.allow_input_method = lambda handle, on: switches.append(on) or allow(handle, on)

        class Level(Scene):
            @script
            async def run(self):
                game = self.game
                for x, rate in ((350, 51), (50, 21)):
                    glfw.set_window_pos(game.runtime.window.handle, x, 50)
                    while round(1 / max(await game.frame, 1e-6)) != rate:
                        pass
                field = TextField()
                self.add(Canvas(field))
                for change in (field.focus, field.unfocus, lambda: self.input.keyboard.typed.connect(print)):
                    change()
                    await trio.sleep(0.2)
                print(switches)
                self.finish()

        game = Game(Level, size=(32, 32))
    """
    run = reactor(write_game(tmp_path, source), "--seconds", 60, DISPLAY=display)
    assert (run.returncode, run.stdout) == (0, "[False, True, False, True]\n"), run.stderr
