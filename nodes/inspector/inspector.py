"""The inspector as the window's overlay: opening, closing and drawing it."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter

import glfw
from slimgui import imgui

from nodes.core.context import GameContext
from nodes.inspector import style
from nodes.inspector.debugger import Debugger, RunMode
from nodes.inspector.game_view import GameView
from nodes.inspector.imgui_input import ImguiInput
from nodes.inspector.imgui_renderer import ImguiRenderer
from nodes.inspector.panels.panel import InspectorPanel
from nodes.inspector.profiler import DRAWING, INSPECTOR
from nodes.inspector.state import InspectorState
from reactor import Runtime, current_runtime
from reactor.display.window import DesktopWindow

WIDTH, LEAST_HEIGHT = 440, 640
"""The panel's, in the units of `style.unit`."""
log = logging.getLogger("reactor")


class Inspector:
    """A window has one inspector, however often its game restarts."""

    def __init__(self, closing: ExitStack) -> None:
        runtime = current_runtime()
        assert runtime is not None and isinstance(runtime.window, DesktopWindow)
        self.margin = 0
        self._window, self._handle = runtime.window, runtime.window.handle
        self._debugger = Debugger(self._open_or_close)
        self._state = InspectorState(self._debugger)
        self._panel, self._view = InspectorPanel(self._state), GameView(self._state)
        self._is_wanted = False
        self._input: ImguiInput | None = None
        self._grown: tuple[int, int] | None = None  # how much the window has grown, while the panel is open
        self._scale = 0.0
        self._last_frame = perf_counter()
        self._context = style.create_context()
        self._renderer = ImguiRenderer(self._window.context)
        closing.callback(self._release)

    def toggle(self, game: GameContext) -> None:
        """This is called amid the window's input, so the opening or closing itself waits for the next frame."""
        self._is_wanted = not self._is_wanted
        if self._window.overlay is None:
            self._window.overlay = self
            self.follow(game.runtime)

    def follow(self, runtime: Runtime) -> None:
        game: GameContext = runtime.game  # type: ignore[assignment]
        self._debugger.attach(game)
        self._state.attach(game)

    def draw(self, draw_game: Callable[[], None], picture: tuple[int, int, int, int]) -> None:
        profiler, began = self._debugger.profiler, perf_counter()
        draw_game()
        drawn = perf_counter()
        if self._debugger.runtime.loop.stopped:  # `--watch` shows why, and has the window until the next run
            self._release_input()
        if self._input is None:
            return
        imgui.set_current_context(self._context)
        io, (width, height) = imgui.get_io(), glfw.get_framebuffer_size(self._handle)
        io.display_size, io.delta_time = (width, height), max(1e-4, drawn - self._last_frame)
        self._last_frame = drawn
        self._state.find_selected_again()
        imgui.new_frame()  # type: ignore[no-untyped-call]
        self._panel.show(width - self.margin, self.margin, height)
        left, bottom, across, down = picture
        self._view.show(left, height - bottom - down, across, down)
        imgui.render()
        self._renderer.paint(imgui.get_draw_data(), (width, height))
        self._input.takes_the_view = self._state.is_picking
        self._input.after_frame(is_stepping=self._debugger.mode is RunMode.TO_NEXT_FRAME)
        self._measure()
        if not self._debugger.is_holding:
            profiler.add(DRAWING, "", drawn - began)
            profiler.add(INSPECTOR, "", perf_counter() - drawn)
            profiler.end_frame()

    def _open_or_close(self) -> None:
        if self._is_wanted and self._input is None:
            debugger, key = self._debugger, self._window.hotkey
            steps = debugger.pause_or_resume, debugger.step_frame, debugger.step_event
            shortcuts = dict(zip((glfw.KEY_F8, glfw.KEY_F9, glfw.KEY_F10), steps, strict=True))
            own_key = getattr(glfw, f"KEY_{key[0].upper()}") if key else 0
            self._input = ImguiInput(self._handle, shortcuts, own_key, self._window.editing_code)
            self._measure()
            if self._grown is None:
                self._make_room()
                self._measure()
        elif not self._is_wanted:
            self._debugger.detach()
            grown, self._grown, self._window.overlay = self._grown, None, None
            if grown is not None:
                self._window.restore_cursor()
                if self._can_resize():
                    width, height = glfw.get_window_size(self._handle)
                    glfw.set_window_size(self._handle, max(64, width - grown[0]), max(64, height - grown[1]))
            self._release_input()  # last, since the input that it hands on may open the inspector again
        elif self._input is not None:
            self._input.let_through()

    def _release_input(self) -> None:
        closing, self._input, self.margin = self._input, None, 0
        if closing is not None:
            closing.close()

    def _measure(self) -> None:
        assert self._input is not None
        if (scale := max(1.0, glfw.get_window_content_scale(self._handle)[0])) != self._scale:
            self._scale = scale
            style.apply_style(scale)
        width = glfw.get_framebuffer_size(self._handle)[0]
        self.margin = round(min(WIDTH * scale, 0.8 * width))
        self._input.panel_left = width - self.margin

    def _can_resize(self) -> bool:
        return not glfw.get_window_monitor(self._handle) and not glfw.get_window_attrib(self._handle, glfw.MAXIMIZED)

    def _make_room(self) -> None:
        """Widen the window as far as the screen allows, so that the picture keeps its size."""
        self._grown = 0, 0
        if not self._can_resize() or not (monitor := glfw.get_primary_monitor()):
            return
        width, height = glfw.get_window_size(self._handle)
        left, _, most_width, most_height = glfw.get_monitor_workarea(monitor)
        unit = self._scale * width / max(1, glfw.get_framebuffer_size(self._handle)[0])
        wider = max(width, min(round(width + WIDTH * unit), most_width))
        taller = max(height, min(round(LEAST_HEIGHT * unit), most_height))
        self._grown = wider - width, taller - height
        glfw.set_window_size(self._handle, wider, taller)
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # where a window may not place itself
            x, y = glfw.get_window_pos(self._handle)
            if left <= x < left + most_width < x + wider:
                glfw.set_window_pos(self._handle, left + most_width - wider, y)

    def _release(self) -> None:
        self._debugger.detach()
        if self._state.edits.unsaved:
            log.warning("the inspector's edits were not saved. They were:\n%s", self._state.edits.as_text())
        self._renderer.release()
        imgui.destroy_context(self._context)
