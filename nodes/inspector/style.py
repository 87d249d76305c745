"""The inspector's font, colours and measures, and the pieces that its panels share."""

from collections.abc import Iterator
from importlib import resources
from typing import Any

from slimgui import imgui

Color = tuple[float, float, float, float]

TEXT: Color = (0.91, 0.93, 0.96, 1)
FAINT: Color = (0.56, 0.61, 0.70, 1)
BLUE: Color = (0.47, 0.72, 1.0, 1)
GOLD: Color = (1.0, 0.80, 0.36, 1)
GREEN: Color = (0.50, 0.86, 0.60, 1)
RED: Color = (1.0, 0.50, 0.47, 1)
VIOLET: Color = (0.78, 0.62, 1.0, 1)
BACK: Color = (0.085, 0.097, 0.13, 1)
WELL: Color = (0.06, 0.068, 0.094, 1)
CHOSEN: Color = (0.19, 0.33, 0.60, 1)
_CONTROL: Color = (0.17, 0.195, 0.265, 1)
_HOVERED: Color = (0.23, 0.27, 0.37, 1)
FONT_SIZE = 17
FIXED = imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE
"""The flags of a panel's window."""

_COLORS = {
    TEXT: "TEXT INPUT_TEXT_CURSOR",
    FAINT: "TEXT_DISABLED BORDER",
    BACK: "WINDOW_BG TAB POPUP_BG",
    WELL: "CHILD_BG SCROLLBAR_BG",
    _CONTROL: "FRAME_BG BUTTON SEPARATOR TABLE_HEADER_BG SCROLLBAR_GRAB",
    _HOVERED: "FRAME_BG_HOVERED FRAME_BG_ACTIVE BUTTON_HOVERED HEADER_HOVERED TAB_HOVERED SCROLLBAR_GRAB_HOVERED",
    CHOSEN: "BUTTON_ACTIVE HEADER HEADER_ACTIVE TAB_SELECTED CHECKBOX_SELECTED_BG",
    (0.0, 0.0, 0.0, 0.5): "MODAL_WINDOW_DIM_BG",
    BLUE: "CHECK_MARK SLIDER_GRAB SLIDER_GRAB_ACTIVE",
}


def create_context() -> Any:
    """Make Dear ImGui's context, as the present one."""
    context = imgui.create_context()
    imgui.set_current_context(context)
    io = imgui.get_io()
    io.ini_filename, io.config_drag_click_to_input_text = None, True
    font = resources.files("render").joinpath("fonts/NotoSans-Regular.ttf").read_bytes()
    io.fonts.add_font_from_memory_ttf(font, FONT_SIZE)
    return context


def apply_style(scale: float) -> None:
    theme = imgui.get_style()
    for color, names in _COLORS.items():
        for name in names.split():
            theme.colors[imgui.Col[name]] = color
    theme.font_scale_main = scale
    pairs = {"window_padding": (10, 8), "frame_padding": (7, 3), "item_spacing": (6, 5), "item_inner_spacing": (4, 4)}
    for name, (x, y) in (pairs | {"cell_padding": (4, 2), "separator_text_padding": (0, 4)}).items():
        setattr(theme, name, (round(x * scale), round(y * scale)))
    lengths = dict.fromkeys(("frame_rounding", "grab_rounding", "tab_rounding", "child_rounding", "popup_rounding"), 4)
    lengths |= {"scrollbar_size": 11, "grab_min_size": 10, "window_border_size": 0, "separator_text_border_size": 1}
    for name, length in lengths.items():
        setattr(theme, name, round(length * scale))


def unit() -> float:
    """The screen's pixels to a unit of the inspector's measures."""
    return imgui.get_style().font_scale_main


def u32(color: Color, alpha: float = 1) -> int:
    """The colour as Dear ImGui's draw lists take it."""
    return imgui.color_convert_float4_to_u32((*color[:3], color[3] * alpha))


def printable(text: str) -> str:
    """The text without lone surrogates, since Dear ImGui takes only what UTF-8 can hold."""
    return text.encode(errors="replace").decode()


def wrapped(color: Color, text: str) -> None:
    imgui.push_style_color(imgui.Col.TEXT, color)
    imgui.text_wrapped(printable(text))
    imgui.pop_style_color()


def heading(title: str) -> None:
    imgui.push_style_color(imgui.Col.TEXT, BLUE)
    imgui.separator_text(title)
    imgui.pop_style_color()


def button(label: str, tip: str, *, enabled: bool = True) -> bool:
    imgui.begin_disabled(not enabled)
    is_clicked = imgui.button(label)
    imgui.end_disabled()
    imgui.set_item_tooltip(printable(tip))
    return is_clicked


def tooltip(text: str) -> None:
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(380 * unit())
        imgui.text(printable(text))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def switch(label: str, is_on: bool, tip: str) -> bool:
    """A button that stays lit while it is on. Returns whether it is on now."""
    imgui.push_style_color(imgui.Col.BUTTON, CHOSEN if is_on else _CONTROL)
    imgui.push_style_color(imgui.Col.BUTTON_HOVERED, CHOSEN if is_on else _HOVERED)
    is_clicked = imgui.button(label)
    imgui.pop_style_color(2)
    imgui.set_item_tooltip(tip)
    return is_on != is_clicked


def search_box(name: str, hint: str, text: str, room: float = 0) -> str:
    """`room` is kept free on the box's right."""
    imgui.set_next_item_width(-max(room, 1))
    return imgui.input_text_with_hint(f"##{name}", hint, text, imgui.InputTextFlags.ESCAPE_CLEARS_ALL)[1]


def matches(search: str, text: str) -> bool:
    """Whether the text has each of the search's words, and none of those that begin with a minus."""
    text = text.casefold()
    words = search.casefold().split()
    return all(word[1:] not in text if word[0] == "-" else word in text for word in words if word != "-")


class ListRow:
    """One row of a long list, on which text is laid from the left and from the right."""

    def __init__(self, index: int, height: float, is_chosen: bool = False) -> None:
        self.index = index
        self.left, self.top = imgui.get_cursor_screen_pos()
        self.right, self.bottom = self.left + imgui.get_content_region_avail()[0], self.top + height
        self.is_clicked = imgui.invisible_button(f"##{index}", (max(1, self.right - self.left), height))
        self.is_hovered = imgui.is_item_hovered()
        self.draw = imgui.get_window_draw_list()
        if is_chosen or self.is_hovered:
            self.wash(CHOSEN if is_chosen else _CONTROL, 0.7 if is_chosen else 1)

    def wash(self, color: Color, alpha: float) -> None:
        self.draw.add_rect_filled((self.left, self.top), (self.right, self.bottom), u32(color, alpha))

    def write(
        self, *pieces: tuple[Color, str], x: float = 6, y: float = 1, aside: tuple[Color, str] | None = None
    ) -> bool:
        """`x` and `y` are in units, and what does not fit is cut short. Returns whether all the text fitted."""
        left, top, right = self.left + x * unit(), self.top + y * unit(), self.right - 6 * unit()
        if aside is not None:
            text = fitting(aside[1], (right - left) / 2)
            right -= imgui.calc_text_size(text)[0]
            self.draw.add_text((right, top), u32(aside[0]), text)
            right -= 8 * unit()
        for color, whole in pieces:
            text = fitting(whole, right - left)
            self.draw.add_text((left, top), u32(color), text)
            left += imgui.calc_text_size(text)[0]
            if text != whole:
                return False
        return True


def fitting(text: str, width: float) -> str:
    text = printable(text[:300]).replace("\n", " ")
    while text and (needed := imgui.calc_text_size(text)[0]) > width:
        keep = min(len(text) - 2, int(len(text) * width / needed))
        text = f"{text[:keep]}…" if keep > 0 else ""
    return text


def in_view(count: int, height: float) -> Iterator[int]:
    """The rows of a child window that show. The cursor is put at each, so a list costs the same at any length."""
    first = max(0, min(int(imgui.get_scroll_y() / height), count - 1))
    for index in range(first, min(count, first + int(imgui.get_window_height() / height) + 2)):
        imgui.set_cursor_pos_y(index * height)
        yield index
    imgui.set_cursor_pos_y(count * height)
    imgui.dummy((0, 0))


def line_height() -> float:
    return round((FONT_SIZE + 3) * unit())
