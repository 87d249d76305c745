"""The placeholders of a text. They are plain names, so that filling them reaches no attribute and no item."""

import functools
import re
import string

COUNT = "count"
"""The value that chooses among plural forms."""

Placeholder = tuple[str, str]
"""A name, and its format such as `.2f`."""

_UNFIT_FORMAT = re.compile(r"[{}]|\d{4}")


@functools.lru_cache(maxsize=4096)
def placeholders_in(text: str) -> frozenset[Placeholder]:
    """Raises a `ValueError` whose message goes on from the text."""
    try:
        fields = [field[1:] for field in string.Formatter().parse(text) if field[1] is not None]
    except ValueError:
        raise ValueError("has a lone brace: close the placeholder, or write {{ or }} for the brace itself") from None
    for name, form, conversion in fields:
        if not str(name).isidentifier() or conversion is not None or _UNFIT_FORMAT.search(form or ""):
            written = shown((f"{name}!{conversion}" if conversion else str(name), form or ""))
            raise ValueError(f"has the placeholder {written}: use a plain name, as in {{name}} or {{price:.2f}}")
    return frozenset((str(name), form or "") for name, form, _ in fields)


def without_count(placeholders: frozenset[Placeholder]) -> frozenset[Placeholder]:
    return frozenset(each for each in placeholders if each[0] != COUNT)


def shown(placeholder: Placeholder) -> str:
    name, form = placeholder
    return f"{{{name}:{form}}}" if form else f"{{{name}}}"


def quoted(text: str) -> str:
    """A text for a message, on one line."""
    line = text.replace("\n", "\\n")
    return f'"{line}"' if len(line) <= 60 else f'"{line[:57]}..."'
