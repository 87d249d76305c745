"""What the game's language means for a text: its translation, its fonts and its letter forms."""

from dataclasses import replace

from nodes.core.markup import Markup, MarkupError
from nodes.core.markup_parser import parse_markup
from reactor import Translatable, Wording, current_runtime

_NO_GAME = Wording()


def present_wording() -> Wording:
    """Another object after each change of the language or of the translations."""
    runtime = current_runtime()
    return _NO_GAME if runtime is None else runtime.translator.wording


def translated(text: Translatable, as_markup: bool) -> str:
    """The text in the present language. In markup, its values stay text."""
    return str(replace(text, text=Markup(text.text)) if as_markup else text)


def markup_problem(source: str, translation: str) -> str | None:
    """What is wrong with a translation's tags, if its source has tags that are right."""
    if "[" not in source or _problem(source) is not None:
        return None
    return _problem(translation)


def _problem(markup: str) -> str | None:
    try:
        parse_markup(markup)
    except MarkupError as error:
        return str(error)
    return None
