"""Text fields."""

import math
import re
from typing import Unpack

from nodes.core.affine import Point
from nodes.core.draw_list import DrawList
from nodes.core.fonts import text_or_translatable
from nodes.core.node import Node
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.ui.caption import Caption
from nodes.ui.line_editor import LineEditor, one_line
from nodes.ui.painter import ThemePainter, faded
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Signal
from render.text import Carets, Rectangle

LONGEST = 10_000
BLINK_SECONDS = 0.53
_PASSED_ON = re.compile(r"pad\..*|f\d+|up|down|print_screen")


@register
class TextField(Widget):
    """One line of text, of at most `limit` characters. While it has the focus, the game gets no letter keys."""

    changed = Signal[str]()
    """Emitted when the player edits the text, and not when the game sets `text`."""
    submitted = Signal[str]()
    """Emitted with the text for Enter or the gamepad's A."""
    focusable = True

    _is_solid_ = _is_control_ = _keeps_clicked_focus_ = _follows_drags_ = True
    _narrowest_ems_ = 3
    _touched_at_ = _offset_ = 0.0
    _word_: tuple[int, int] | None = None
    _area_: "_Line | None" = None

    _reserved_ = "caret selection select"

    def _get_text_(self) -> str:
        return self._editor_.draft.text

    def _set_text_(self, text: object) -> None:
        line = one_line(str(text))
        if len(line) > self._editor_.limit:
            raise ValueError(f"this field's limit is {self._editor_.limit:,} characters, not {len(line):,}")
        if line != self.text:
            self._editor_.reset(line)
            self._show_()

    def _show_(self) -> None:
        self._label_.text = "•" * self._to_shown_(len(self.text)) if self.password else self.text
        self._hint_.text, self._hint_.visible = self.placeholder, not self.text
        self._state_changed_()

    text = Property(
        "", get=_get_text_, set=_set_text_, doc="One line. Setting it puts the caret at its end, and clears the undo."
    )
    placeholder = Property(
        "", check=text_or_translatable, changed=_show_, doc="A hint that shows while the field is empty."
    )
    password = Property(False, changed=_show_, doc="Whether the field shows dots, and refuses to be copied.")
    limit = Property[int, int](
        get=lambda field: field._editor_.limit, fixed=MAKE_ANEW, doc="The most characters that the field takes."
    )

    def __init__(
        self,
        text: str = "",
        *,
        placeholder: object = "",
        limit: int = 1_000,
        password: bool = False,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        if not isinstance(limit, int) or not 1 <= limit <= LONGEST:
            raise ValueError(f"limit must be a whole number from 1 to {LONGEST:,}, not {limit!r}")
        self._editor_ = LineEditor(limit)
        line = self._area_ = self.add(_Line(self))
        self._hint_ = line.add(Caption(self, "", "left", "muted"))
        self._label_ = line.add(Caption(self, "", "left"))
        self.placeholder, self.password, self.text = placeholder, password, text

    @property
    def caret(self) -> int:
        return self._editor_.draft.caret

    @property
    def selection(self) -> tuple[int, int]:
        """The start and the end, as for a slice of `text`. With nothing selected, both are the caret."""
        return self._editor_.span

    def select(self, start: int = 0, end: int | None = None) -> None:
        """Select from `start` to `end`, where the caret goes. With neither, select all."""
        self._editor_.select(start, len(self.text) if end is None else end)
        self._show_()

    # Between the text and what is shown, which for a password is a dot for each grapheme

    @property
    def _carets_(self) -> Carets:
        return self._label_._uncut_.carets

    @property
    def _is_rtl_(self) -> bool:
        return (self._label_ if self.text else self._hint_)._uncut_.lines[0].is_rtl

    def _to_shown_(self, index: int) -> int:
        return self._editor_.bounds.index(index) if self.password else index

    def _from_shown_(self, index: int) -> int:
        return self._editor_.bounds[index] if self.password else index

    def _index_at_(self, point: Point) -> int:
        return self._from_shown_(self._carets_.index_at((point[0] - self._label_.x, 0)))

    def _word_at_(self, index: int) -> tuple[int, int]:
        return (0, len(self.text)) if self.password else self._carets_.word_at(index)

    # Its looks

    @property
    def _room_(self) -> Rectangle:
        box, inset = self._box_, round(0.55 * self._label_.size)
        return box._replace(left=box.left + inset, width=max(0, box.width - 2 * inset))

    def _natural_width_(self) -> float:
        return 11 * self._label_.size

    def _natural_height_(self, width: float) -> float:
        return self._label_._line_height_ + 2 * round(0.3 * self._label_.size)

    def _arrange_(self) -> None:
        """Scroll the text by as little as keeps the caret in view, or without the focus to its start."""
        room, is_rtl = self._room_, self._is_rtl_
        spare = room.width - self._label_._uncut_.width
        if spare >= 0 or not self._focused_:
            self._offset_ = spare if is_rtl else 0
        else:
            caret = self._carets_.at(self._to_shown_(self.caret)).left
            self._offset_ = min(max(self._offset_, -caret, spare), room.width - caret, 0)
        self._label_.x = room.left + round(self._offset_)
        self._hint_.x = room.left + (round(room.width - self._hint_._uncut_.width) if is_rtl else 0)
        if self._area_ is not None:
            self._area_.queue_repaint()

    def _state_changed_(self) -> None:
        super()._state_changed_()
        self._relayout_()
        if self._area_ is not None:
            self._touched_at_ = 0.0 if self._scene_ is None else self.game.time
            self._area_.queue_repaint()

    def _activity_changed_(self) -> None:
        self._state_changed_()

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        painter.sunken("field", self._box_, self._theme_.radius, reacts=True)
        if self._focused_:
            painter.ring(self._box_, self._theme_.radius)

    def _draw_line_(self, canvas: DrawList) -> None:
        room, theme, x = self._room_, self._theme_, self._label_.x
        canvas.clip((room.left - 2, room.top, room.left + room.width + 2, room.top + room.height))
        if not self._focused_ or self._frozen_:
            return
        painter, (start, end) = ThemePainter(canvas, theme, "normal"), map(self._to_shown_, self.selection)
        for box in self._carets_.selection(start, end):
            painter.box(box._replace(left=box.left + x), faded(theme.accent, 0.55), min(theme.radius, 3))
        blinks = math.floor((self.game.time - self._touched_at_) / BLINK_SECONDS)
        canvas.repaint_at(self._touched_at_ + (blinks + 1) * BLINK_SECONDS)
        if blinks % 2 == 0:
            left, top, _, height = self._carets_.at(self._to_shown_(self.caret))
            painter.box(
                Rectangle(round(left + x) - painter.stroke // 2, round(top) + 2, painter.stroke, round(height) - 4),
                theme.text,
            )

    # Input

    def _press_at_(self, point: Point, count: int) -> None:
        index = self._index_at_(point)  # as the text lay when it was clicked, before the focus scrolls it
        self._word_ = None if count == 1 else self._word_at_(index) if count == 2 else (0, len(self.text))
        extends = "shift" in self.input.keyboard.modifiers
        self.select(*self._word_ or (self._editor_.draft.mark if extends else index, index))

    def _drag_to_(self, point: Point) -> None:
        index = self._index_at_(point)
        if self._word_ is None:
            self.select(self._editor_.draft.mark, index)
        elif index < self._word_[0]:
            self.select(self._word_[1], self._word_at_(index)[0])
        else:
            self.select(self._word_[0], self._word_at_(index)[1] if index > self._word_[1] else self._word_[1])

    def _activate_(self) -> None:
        self._play_sound_("click")
        self.submitted.emit(self.text)

    def _type_(self, text: str, is_pasted: bool) -> bool:
        if line := one_line(text.strip("\r\n") if is_pasted else text):
            before = self.text
            self._editor_.replace(*self.selection, line, None if is_pasted else "typing")
            self._edited_(before)
        return True

    def _key_(self, control: str, is_repeat: bool) -> bool:
        if _PASSED_ON.fullmatch(control):
            return False
        if control == "enter":
            return is_repeat
        keyboard, before = self.input.keyboard, self.text
        modifiers = keyboard.modifiers
        if control in ("left", "right", "home", "end"):
            self._move_(control, modifiers)
        elif control in ("backspace", "delete"):
            start, end = self.selection
            if start == end:
                start, end = sorted((start, self._beside_(control == "delete", modifiers)))
            self._editor_.replace(start, end, "", control)
        elif letter := keyboard.shortcut(control):
            self._shortcut_(letter, "shift" in modifiers)
        self._edited_(before)
        return True

    def _beside_(self, forwards: bool, modifiers: frozenset[str]) -> int:
        """The index one grapheme from the caret, or one word with Control or Alt, or at the end with Command."""
        carets, by_word = self._carets_, bool(modifiers & {"control", "alt"})
        if "super" in modifiers or (by_word and self.password):
            return len(self.text) if forwards else 0
        steps = (carets.word_before, carets.word_after) if by_word else (carets.before, carets.after)
        return self._from_shown_(steps[forwards](self._to_shown_(self.caret)))

    def _move_(self, key: str, modifiers: frozenset[str]) -> None:
        (start, end), forwards = self.selection, (key == "right") != self._is_rtl_
        if key in ("home", "end"):
            index = 0 if key == "home" else len(self.text)
        elif modifiers - {"shift"}:
            index = self._beside_(forwards, modifiers)
        elif start != end and not modifiers:
            index = end if forwards else start
        else:
            step = self._carets_.right_of if key == "right" else self._carets_.left_of
            index = self._from_shown_(step(self._to_shown_(self.caret)))
        self._editor_.select(self._editor_.draft.mark if "shift" in modifiers else index, index)

    def _shortcut_(self, letter: str, shifted: bool) -> None:
        editor, (start, end) = self._editor_, self.selection
        if letter == "a":
            editor.select(0, len(self.text))
        elif letter in "cx" and start != end and not self.password:
            self.input.clipboard.copy(self.text[start:end])
            if letter == "x":
                editor.replace(start, end, "")
        elif letter == "v":
            self.input.clipboard.paste(ahead=True)
        elif letter == "y" or (letter == "z" and shifted):
            editor.redo()
        elif letter == "z":
            editor.undo()

    def _edited_(self, before: str) -> None:
        self._show_()
        if self.text != before:
            self._play_sound_("type")
            self.changed.emit(self.text)

    def _own_state_(self) -> object:
        return self.text


class _Line(Node):
    """The window through which a field's text shows, with its selection and its caret."""

    cosmetic = True

    def __init__(self, field: TextField) -> None:
        super().__init__()
        self._field_ = field

    def on_paint(self, canvas: DrawList) -> None:
        self._field_._draw_line_(canvas)
