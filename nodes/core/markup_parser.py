"""Reading markup into a plain text and the looks of its parts. No file is opened, and no game is needed."""

import functools
import re
from typing import Any, NamedTuple

from nodes.core.markup import MarkupError
from nodes.core.markup_tags import TAGS, Look, Options
from reactor import did_you_mean
from render.text import PLACEHOLDER

DEEPEST = 32
_CHARACTERS = {"lb": "[", "rb": "]", "eq": "=", "br": "\n"}
_TAG = re.compile(r"\[(?:([^\[\]]*(?:\[(?:[lr]b|eq)\][^\[\]]*)*)\])?")
_NAME = re.compile(r"\s*(/?)\s*([^\s=]*)")
_OPTION = re.compile(r"\s(\w+)=")
_ESCAPED = re.compile(r"\[([lr]b|eq)\]")
_HOW_TO_ESCAPE = ": write [lb] for a bracket, and put values in with Markup.format"
_OTHER_NAMES = {"bold": "b", "italic": "i", "image": "img", "link": "url", "a": "url", "icon": "action"}
_PLAIN = Look()


class Part(NamedTuple):
    end: int
    """The index in the plain text that it reaches to."""
    look: Look
    place: int
    """The index in the markup of the tag before it."""


class RichText(NamedTuple):
    markup: str
    plain: str
    """The text without its tags. An image or an icon is one character."""
    parts: list[Part]
    """One for what follows each tag, which may be nothing."""


def parse_markup(markup: str) -> RichText:
    """Raise `MarkupError` for the first mistake."""
    pieces: list[str] = []
    parts: list[Part] = []
    opened: list[tuple[str, int, Look]] = []  # each with the look outside it
    look, place, length, done = _PLAIN, 0, 0, 0

    def add(text: str, look: Look) -> None:
        nonlocal length
        pieces.append(text)
        parts.append(Part(length := length + len(text), look, place))

    while match := _TAG.search(markup, done):
        add(markup[done : match.start()], look)
        place, done = match.span()
        try:
            is_end, name, rest = _split(match[1])
            if is_end:
                look = _close(opened, name, rest)
            elif name in _CHARACTERS:
                add(_CHARACTERS[name], look)
            else:
                path = None
                if name == "img" and not rest.lstrip().startswith("="):  # Godot's form, [img]coin.png[/img]
                    if (end := markup.find("[/img]", done)) < 0:
                        raise ValueError("[img] needs a file, as in [img=coin.png] or [img]coin.png[/img]")
                    path, done = _unescaped(markup[done:end].strip()), end + len("[/img]")
                inner = _within(look, name, rest, path)
                if TAGS[name].stands_alone:
                    add(PLACEHOLDER, inner)
                elif len(opened) == DEEPEST:
                    raise ValueError(f"tags are nested deeper than the limit of {DEEPEST}")
                else:
                    opened.append((name, place, look))
                    look = inner
        except ValueError as error:
            raise MarkupError(markup, place, str(error)) from None
    if opened:
        name, place, _ = opened[-1]
        raise MarkupError(markup, place, f"[{name}] is never closed by [/{name}]")
    add(markup[done:], look)
    return RichText(markup, "".join(pieces), parts)


@functools.lru_cache(maxsize=1_024)
def _split(inside: str | None) -> tuple[bool, str, str]:
    """Whether a tag closes another, its name, and what follows that."""
    if inside is None or not (match := _NAME.match(inside)):
        raise ValueError(f'a tag has no "]"{_HOW_TO_ESCAPE}')
    name, rest = match[2], inside[match.end() :]
    if name not in TAGS and (name not in _CHARACTERS or match[1] or rest):
        hint = did_you_mean(_OTHER_NAMES.get(name.lower(), name[:40]), TAGS)
        raise ValueError(f'no tag "{name[:40]}"{hint or _HOW_TO_ESCAPE}')
    return bool(match[1]), name, rest


@functools.lru_cache(maxsize=1_024)
def _within(outer: Look, name: str, rest: str, value: str | None) -> Look:
    """The look inside a tag. It is cached, since a text that keeps changing keeps its tags."""
    tag, options = TAGS[name], _options(name, rest) | ({} if value is None else {"": value})
    if tag.example and "" not in options:
        raise ValueError(f"[{name}] needs a value, as in [{name}={tag.example}]")
    changes: dict[str, Any] = tag.changes(options)
    return outer._replace(**changes)


def _close(opened: list[tuple[str, int, Look]], name: str, rest: str) -> Look:
    if rest.strip():
        raise ValueError(f"a closing tag is only [/{name}]")
    if TAGS[name].stands_alone:
        raise ValueError(f"[{name}={TAGS[name].example}] stands alone, with no [/{name}]")
    if opened and opened[-1][0] == name:
        return opened.pop()[2]
    if any(each[0] == name for each in opened):
        raise ValueError(f"[/{opened[-1][0]}] has to come before [/{name}]")
    raise ValueError(f"[/{name}] closes nothing" + (f' (did you mean "[/{opened[-1][0]}]"?)' if opened else ""))


def _options(name: str, rest: str) -> Options:
    """A tag that takes no options has all that follows its "=" as its value, spaces included."""
    tag = TAGS[name]
    value, *named = _OPTION.split(rest) if tag.options else [rest]
    options = {key: each.strip() for key, each in zip(named[::2], named[1::2], strict=True)}
    for key in options:
        if key not in tag.options:
            hint = did_you_mean(key, tag.options) or f": it has {' and '.join(tag.options)}"
            raise ValueError(f'[{name}] has no option "{key[:40]}"{hint}')
    if tag.example and value.lstrip().startswith("="):
        value = _unescaped(value.lstrip()[1:])
        options[""] = value.strip() if tag.options else value
    elif value.strip():
        form = f"[{name}={tag.example}]" if tag.example else f"[{name}]"
        raise ValueError(f'"{value.strip()[:40]}" has no place in {form}')
    return options


def _unescaped(value: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[1]], value)
