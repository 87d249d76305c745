"""Ready-made dialogs: a question, a menu and a prompt."""

import functools
from collections.abc import Sequence
from typing import TypedDict, TypeVar, Unpack

from nodes.core.draw_list import DrawList
from nodes.ui.button import Button
from nodes.ui.checks import Edges
from nodes.ui.column import Column
from nodes.ui.containers import Row
from nodes.ui.dialogs import Dialog
from nodes.ui.displays import Text
from nodes.ui.field import TextField
from nodes.ui.scrolling import RING, ScrollView
from nodes.ui.theme import Theme
from reactor import Translatable

Choice = TypeVar("Choice", bound=str | Translatable)


class DialogOptions(TypedDict, total=False):
    """The keywords of `ask`, `menu` and `prompt`."""

    pause: bool
    dismissible: bool
    theme: Theme | None


async def ask(
    question: object, *choices: Choice, default: Choice | None = None, **options: Unpack[DialogOptions]
) -> Choice | str | None:
    """Show a question over a row of buttons, and return the choice as it was given, or None for Escape."""
    dialog, offered = _dialog(options, skippable=len(choices) < 2), choices or ("OK",)
    dialog._result_of_skip_ = offered[0]
    buttons = _buttons(dialog, offered, default)
    dialog.add(_Form(_Message(question), Row(*buttons, justify="end")))
    return await _answer(dialog, options)


async def menu(
    *choices: Choice, title: object = "", default: Choice | None = None, **options: Unpack[DialogOptions]
) -> Choice | str | None:
    """Show a column of buttons, and return the choice as it was given, or None for Escape."""
    if not choices:
        raise TypeError('a menu needs at least one choice, as in menu("Play", "Quit")')
    dialog = _dialog(options)
    heading = Text(title, weight=700, align="center", visible=title != "")
    dialog.add(Column(heading, _Choices(*_buttons(dialog, choices, default, primary=False))))
    return await _answer(dialog, options)


async def prompt(
    question: object,
    text: str = "",
    *,
    placeholder: object = "",
    limit: int = 1_000,
    password: bool = False,
    accept: object = "OK",
    cancel: object = "Cancel",
    **options: Unpack[DialogOptions],
) -> str | None:
    """Ask for a line of text, and return it, or None if the player backs out."""
    dialog, field = _dialog(options), TextField(text, placeholder=placeholder, limit=limit, password=password)
    yes, no = Button(accept, primary=True), Button(cancel, visible=options.get("dismissible", True))
    field.select()
    field.submitted.connect(dialog.close)
    yes.clicked.connect(lambda: dialog.close(field.text), owner=dialog)
    no.clicked.connect(dialog.close)
    dialog.add(_Form(_Message(question), field, Row(yes, no, justify="end")))
    return await _answer(dialog, options)


class _Form(Column):
    """A question's column, which is wide enough for a sentence if the picture is."""

    @property
    def _gap_(self) -> float:
        return 1.5 * self._theme_.spacing

    def _natural_width_(self) -> float:
        roomy = min(17 * self._theme_.text_size, self.game.size[0] - 3 * self._theme_.padding)
        return max(super()._natural_width_(), roomy)


class _Message(ScrollView):
    """A question, which scrolls if the picture has no room for it and for the rest of its form."""

    _scrolls_ = False

    def __init__(self, question: object) -> None:
        super().__init__(Text(question, wrap=True), padding=(2 * RING, RING))

    @property
    def _padding_(self) -> Edges:
        return super()._padding_ if self._scrolls_ else Edges()

    def _natural_height_(self, width: float) -> float:
        form, theme = self._parent_, self._theme_
        assert isinstance(form, _Form)
        rest = form._total_([0 if each is self else each._wanted_height_(width) for each in form._laid_out_()])
        highest = max(self.game.size[1] - 3 * theme.padding - rest, 5 * theme.text_size)
        height = max((text._wanted_height_(width) for text in self._laid_out_()), default=0)
        self._scrolls_ = height > highest
        return min(height, highest)

    def on_paint(self, canvas: DrawList) -> None:
        if self._scrolls_:
            super().on_paint(canvas)


class _Choices(ScrollView):
    """A menu's buttons, in a view that is as high as the picture allows. It keeps room for a bar only if it scrolls."""

    _scrolls_ = False

    @property
    def _gutter_(self) -> float:
        return super()._gutter_ if self._scrolls_ else 0

    def _natural_width_(self) -> float:
        self._scrolls_ = Column._natural_height_(self, 0) > self._highest_
        return max(super()._natural_width_(), 10 * self._theme_.text_size)

    def _natural_height_(self, width: float) -> float:
        return min(Column._natural_height_(self, width), self._highest_)

    @property
    def _highest_(self) -> float:
        theme = self._theme_
        return max(self.game.size[1] - 3 * theme.padding - 2 * theme.text_size, 4 * theme.text_size) + 2 * RING


def _dialog(options: DialogOptions, *, skippable: bool = False) -> Dialog:
    if unknown := sorted({*options} - DialogOptions.__optional_keys__):
        raise TypeError(f'a dialog takes no "{unknown[0]}": it takes pause, dismissible and theme')
    return Dialog(dismissible=options.get("dismissible", True), skippable=skippable, theme=options.get("theme"))


def _buttons(dialog: Dialog, choices: Sequence[object], default: object, *, primary: bool = True) -> list[Button]:
    if strange := [choice for choice in choices if not isinstance(choice, str | Translatable)]:
        raise TypeError(f"each choice is a string, not {strange[0]!r}: a list is unpacked with *")
    if default is not None and default not in choices:
        raise ValueError(f"default must be one of the choices, {', '.join(map(str, choices))}: not {default!r}")
    first = 0 if default is None else choices.index(default)
    buttons = [Button(choice, primary=primary and at == first) for at, choice in enumerate(choices)]
    for button, choice in zip(buttons, choices, strict=True):
        button.clicked.connect(functools.partial(dialog.close, choice), owner=dialog)
    buttons[first].focus()
    return buttons


async def _answer(dialog: Dialog, options: DialogOptions) -> str | None:
    answer: str | None = await dialog.show(pause=options.get("pause", True))
    return answer
