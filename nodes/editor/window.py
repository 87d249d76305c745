"""The editor in a game's window, whose game stands still."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from time import perf_counter

import glfw
from slimgui import imgui

from nodes.drawing.game_renderer import GameRenderer
from nodes.editor.panels.layout import EditorLayout
from nodes.editor.state import EditorState
from nodes.inspector import style
from nodes.inspector.imgui_input import ImguiInput
from nodes.inspector.imgui_renderer import ImguiRenderer
from reactor import GlCanvas, muted
from reactor.display.window import DesktopWindow

SIZE = 1440, 900
"""In the units of `style.unit`, whatever the size of the game is."""
BUSY_SECONDS, BUSY_FRAMES, IDLE_FRAME = 0.7, 6, 0.5
"""After an event it draws for so long, and so often at least, and then only once in `IDLE_FRAME` seconds."""


class EditorWindow:
    def __init__(self, state: EditorState, play_command: Sequence[str], closing: ExitStack) -> None:
        window = state.game.runtime.window
        assert isinstance(window, DesktopWindow)
        self._state, self._window, self._handle = state, window, window.handle
        self._play_command = play_command
        self._game: subprocess.Popen[bytes] | None = None
        self._game_errors = closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        closing.callback(self._stop_game)
        closing.callback(imgui.destroy_context, style.create_context())
        self._renderer = ImguiRenderer(window.context)
        closing.callback(self._renderer.release)
        for name in ("key", "char", "mouse_button", "cursor_pos", "scroll", "cursor_enter"):
            getattr(glfw, f"set_{name}_callback")(self._handle, None)  # the game hears nothing
        self._input = ImguiInput(self._handle, {}, 0, window.editing_code)
        self._input.takes_the_keys = True
        closing.callback(self._input.close)
        self._layout = EditorLayout(state, self._play)
        self._scale, self._title = 0.0, ""
        self._last_frame = self._last_event = perf_counter()
        self._arrivals = self._quiet_frames = 0
        self._make_room()

    def wait(self) -> None:
        """Wait for an event or the next frame."""
        is_busy = perf_counter() < self._last_event + BUSY_SECONDS or self._quiet_frames < BUSY_FRAMES
        is_busy |= self._layout.timeline.is_playing and self._state.clip.player is not None
        glfw.wait_events_timeout(max(1e-3, self._last_frame + 1 / 60 - perf_counter()) if is_busy else IDLE_FRAME)
        self._input.let_through()

    def frame(self) -> bool:
        """Return whether the editor stays open."""
        self._quiet_frames += 1
        if self._arrivals != self._input.arrivals or self._window.closing:
            self._arrivals, self._last_event, self._quiet_frames = self._input.arrivals, perf_counter(), 0
        if self._window.closing:
            self._window.stay_open()
            self._layout.questions.close()
        source = self._state.source
        if (title := f"{source.file.name}{' (unsaved)' * source.is_dirty} - Reactor editor") != self._title:
            self._title = title
            glfw.set_window_title(self._handle, style.printable(title))
        self._watch_game()
        self._window.show(self._draw)
        return not self._layout.questions.may_close

    def _draw(self, canvas: GlCanvas) -> None:
        io, size, now = imgui.get_io(), glfw.get_framebuffer_size(self._handle), perf_counter()
        io.display_size, io.delta_time, self._last_frame = size, max(1e-4, now - self._last_frame), now
        if (scale := max(1.0, glfw.get_window_content_scale(self._handle)[0])) != self._scale:
            self._scale = scale
            style.apply_style(scale)
        imgui.new_frame()  # type: ignore[no-untyped-call]
        self._layout.show()
        imgui.render()
        viewport = self._layout.viewport
        left, top, right, bottom = map(round, viewport.area)
        picture = GlCanvas(canvas.context, canvas.framebuffer, (left, size[1] - bottom, right - left, bottom - top))
        with self._state.reporting(), muted():
            self._state.game.services[GameRenderer].draw(picture, viewport.view)
        self._renderer.paint(imgui.get_draw_data(), size)
        self._input.after_frame(is_stepping=self._layout.settling > 0)

    def _make_room(self) -> None:
        if not (monitor := glfw.get_primary_monitor()):
            return
        left, top, *room = glfw.get_monitor_workarea(monitor)
        pixels = max(1, glfw.get_framebuffer_size(self._handle)[0]) / max(1, glfw.get_window_size(self._handle)[0])
        unit = max(1.0, glfw.get_window_content_scale(self._handle)[0]) / pixels
        width, height = (round(min(side * unit, 0.92 * most)) for side, most in zip(SIZE, room, strict=True))
        glfw.set_window_size(self._handle, width, height)
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # where a window may not place itself
            glfw.set_window_pos(self._handle, left + (room[0] - width) // 2, top + (room[1] - height) // 2)

    def _play(self) -> None:
        """The game is a process of its own, so that nothing that it does can harm the editor."""
        self._state.finish_edit()
        self._state.source.keep_safe()  # which is where that process finds the unsaved changes
        self._stop_game()
        self._game_errors.seek(0)
        self._game_errors.truncate()
        self._game = subprocess.Popen(self._play_command, stderr=self._game_errors)
        self._state.say(f"Playing {self._state.source.file.name}")

    def _watch_game(self) -> None:
        if self._game is not None and (status := self._game.poll()) is not None:
            self._game = None
            self._game_errors.seek(0)
            errors = self._game_errors.read().decode(errors="replace")
            print(errors, end="", file=sys.stderr)
            last = errors.strip().rpartition("\n")[2]
            self._state.say(f"The game has failed: {last}" if status else "", is_error=True)

    def _stop_game(self) -> None:
        if self._game is not None:
            self._game.terminate()
            self._game.wait()
