"""The timeline: a ruler to scrub on, and a row of keys for each track."""

import math

from slimgui import imgui

from nodes.core.tweens.easing import EASES
from nodes.editor.state import EditorState
from nodes.inspector import style

NAMES_WIDTH = 170
_LEFT = imgui.MouseButton.LEFT


class TimelinePanel:
    def __init__(self, state: EditorState) -> None:
        self.is_playing = False
        self.key: tuple[int, float] | None = None
        """The track and the time of the chosen key."""
        self._state, self._clip = state, state.clip
        self._span = 1.0  # the seconds that the ruler shows, which stay as they are during a drag
        self._left = self._right = 0.0
        self._is_moving_key = False

    def show(self) -> None:
        clip, line = self._clip, style.line_height() + 2
        if self.key is not None and (self.key[0] >= len(clip.tracks) or self.key[1] not in self._times(self.key[0])):
            self.key = None
        if not imgui.is_mouse_down(_LEFT):
            self._span, self._is_moving_key = math.ceil(2 * max(1.6, clip.seconds * 1.2, clip.time * 1.05)) / 2, False
        if self.is_playing:
            clip.scrub((clip.time + imgui.get_io().delta_time) % max(clip.seconds, 1e-3))
        self._toolbar()
        left, top = imgui.get_cursor_screen_pos()
        self._left = left + NAMES_WIDTH * style.unit()
        self._right = max(self._left + 1, left + imgui.get_content_region_avail()[0] - 24 * style.unit())
        self._ruler(style.ListRow(-1, line))
        imgui.begin_child("tracks")
        if not clip.tracks:
            imgui.set_cursor_pos((8 * style.unit(), 6 * style.unit()))
            style.wrapped(style.FAINT, "Select a node, and click the diamond beside a property to give it a key.")
        tracks = clip.tracks
        for index in style.in_view(len(tracks), line):
            row = style.ListRow(index, line)
            if tracks is clip.tracks:  # or an earlier row has just changed them
                self._track(row, index)
        x, draw = self._x_of(clip.time), imgui.get_window_draw_list()
        draw.add_line((x, top), (x, imgui.get_io().display_size[1]), style.u32(style.BLUE), 1.5 * style.unit())
        imgui.end_child()

    def remove_key(self) -> None:
        if self.key is not None:
            self._clip.remove_key(*self.key)

    def _toolbar(self) -> None:
        clip, state, unit = self._clip, self._state, style.unit()
        assert clip.player is not None
        imgui.align_text_to_frame_padding()
        imgui.text_colored(style.GOLD, style.fitting(clip.player.name, (NAMES_WIDTH - 16) * unit))
        imgui.same_line((NAMES_WIDTH + 6) * unit)
        if (plays := style.switch("Loop", self.is_playing, "Play the clip over and over")) != self.is_playing:
            self.is_playing = plays
            clip.scrub(round(clip.time, 2))
        imgui.same_line()
        imgui.set_next_item_width(70 * unit)
        changed, time = imgui.drag_float("##time", clip.time, 0.005, 0, 86_400, "%.2f s")
        if changed:
            clip.scrub(round(time, 2))
        if self.key is not None:
            index, time = self.key
            given = next(key[2:] for key in clip.tracks[index]["keys"] if key[0] == time)
            eases = ["the clip's ease", *EASES]
            imgui.same_line()
            imgui.set_next_item_width(130 * unit)
            changed, chosen = imgui.combo("##ease", eases.index(given[0]) if given and given[0] in eases else 0, eases)
            imgui.set_item_tooltip("The ease on the way to this key")
            imgui.same_line()
            with state.reporting():
                if style.button("Remove key", "Delete"):
                    self.remove_key()
                elif changed:
                    clip.ease_key(index, time, eases[chosen] if chosen else None)
        imgui.same_line(
            max(imgui.get_item_rect_max()[0] - imgui.get_window_pos()[0], imgui.get_window_width() - 66 * unit)
            + 6 * unit
        )
        if style.button("Close", "Show the file's own values again"):
            self.is_playing = False
            with state.reporting():
                state.select(*(node for node in state.selection if node is not clip.player))
                clip.open(None)

    def _ruler(self, row: style.ListRow) -> None:
        if imgui.is_item_active():
            self.is_playing, self.key = False, None
            self._clip.scrub(self._time_at_mouse())
        step, color = self._step(70), style.u32(style.FAINT)
        end = self._x_of(self._clip.seconds)
        row.draw.add_rect_filled((self._left, row.top), (end, row.bottom), style.u32(style.CHOSEN, 0.45))
        for index in range(int(self._span / step + 1e-9) + 1):
            tick = round(self._x_of(index * step))
            row.draw.add_line((tick, row.top + 4), (tick, row.bottom), color)
            row.draw.add_text((tick + 4, row.top), color, f"{index * step:g}")
        x, size = self._x_of(self._clip.time), 6 * style.unit()
        corners = (x - size, row.bottom - size), (x + size, row.bottom - size), (x, row.bottom + size / 2)
        row.draw.add_triangle_filled(*corners, style.u32(style.BLUE))

    def _track(self, row: style.ListRow, index: int) -> None:
        clip, state, unit = self._clip, self._state, style.unit()
        track, times, x, y = (
            clip.tracks[index],
            self._times(index),
            imgui.get_mouse_pos()[0],
            (row.top + row.bottom) / 2,
        )
        name = style.fitting(f"{track['target'].name}.{track['property']}", (NAMES_WIDTH - 16) * unit)
        row.write((style.TEXT, name))
        row.draw.add_line((self._x_of(min(times)), y), (self._x_of(max(times)), y), style.u32(style.FAINT, 0.6), 2)
        for time in times:
            color = style.GOLD if self.key == (index, time) else style.TEXT
            row.draw.add_ngon_filled((self._x_of(time), y), 6.5 * unit, style.u32(color), 4)
        nearest = min(times, key=lambda time: abs(self._x_of(time) - x))
        with state.reporting():
            if imgui.is_item_activated():
                self.is_playing, self._is_moving_key = False, abs(self._x_of(nearest) - x) < 8 * unit
                self.key = (index, nearest) if self._is_moving_key else None
                state.select(track["target"])
                if self._is_moving_key or x >= self._left:
                    clip.scrub(nearest if self._is_moving_key else self._time_at_mouse())
                if x >= self._left and not self._is_moving_key and imgui.is_mouse_double_clicked(_LEFT):
                    clip.set_key(track["target"], track["property"])
                    self.key = index, clip.time
            is_dragged = imgui.is_item_active() and self._is_moving_key and imgui.is_mouse_dragging(_LEFT)
            if is_dragged and self.key and clip.move_key(*self.key, to := self._time_at_mouse()):
                self.key = index, to
                clip.scrub(to)
        if imgui.begin_popup_context_item(f"track {index}"):
            if imgui.menu_item("Remove the track")[0]:
                clip.remove_key(index, None)
            imgui.end_popup()

    def _times(self, index: int) -> list[float]:
        return [key[0] for key in self._clip.tracks[index]["keys"]]

    def _x_of(self, time: float) -> float:
        return self._left + time / self._span * (self._right - self._left)

    def _step(self, width: float) -> float:
        """The least round number of seconds that is so many units wide."""
        seconds = width * style.unit() * self._span / (self._right - self._left)
        power = 10.0 ** math.floor(math.log10(seconds))
        return next(power * times for times in (1, 5, 10) if power * times >= seconds)

    def _time_at_mouse(self) -> float:
        step = self._step(1 if imgui.get_io().key_ctrl else 6)
        time = (imgui.get_mouse_pos()[0] - self._left) / (self._right - self._left) * self._span
        return round(round(min(max(time, 0), self._span) / step) * step, 6)
