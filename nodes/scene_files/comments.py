"""Carrying the comments over from a scene file to its next version."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

# Enough of TOML to tell where a statement ends. The text is known to be valid.
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[ \t]*#[^\n]*|[^"'#=\[\]{}\s]+|.''', re.DOTALL
)


class _Statement(NamedTuple):
    place: tuple[object, ...]
    """The steps of the statement's table, and then those of its key. The end of the text has none."""
    above: str
    """The blank lines and comments before the statement."""
    text: str
    code: str
    comments: list[str]


def with_comments(old: str, new: str) -> str:
    """`new`, with each comment of `old` at its table or key. A commented line that has gone stays, commented out."""
    if "#" not in old:
        return new
    wanted = list(_statements(new))
    places = {statement.place for statement in wanted}
    earlier, stray = {}, ""
    for statement in _statements(old):
        if statement.place in places:
            earlier[statement.place], stray = statement._replace(above=stray + statement.above), ""
        elif statement.comments or statement.above.strip():
            stray += statement.above + "".join(f"# {line}\n" for line in statement.text.split("\n"))
    return "".join(_merged(earlier.pop(statement.place, None), statement) for statement in wanted)


def _merged(old: _Statement | None, new: _Statement) -> str:
    if old is None:
        return "\n" * new.code.startswith("[") + f"{new.code}\n"
    if not new.place:
        return old.above
    if old.code == new.code or repr(tomllib.loads(old.code)) == repr(tomllib.loads(new.code)):  # as 1 == True
        return f"{old.above}{old.text}\n"
    inner = "".join(f"{comment.lstrip()}\n" for comment in old.comments[:-1])
    return f"{old.above}{inner}{new.code}{''.join(old.comments[-1:])}\n"


def _statements(text: str) -> Iterator[_Statement]:
    table: tuple[object, ...] = ()
    times = Counter[object]()  # a header in double brackets can come again
    above, tokens, depth = "", list[str](), 0
    for token in _TOKEN.findall(text.removesuffix("\n") + "\n"):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token != "\n" or depth:
            tokens.append(token)
            continue
        comments = [each for each in tokens if each.lstrip().startswith("#")]
        whole, code = "".join(tokens), "".join(each for each in tokens if not each.lstrip().startswith("#"))
        if not code.strip():
            above += f"{whole}\n"
        else:
            is_header = code.lstrip().startswith("[")
            names = _names(tomllib.loads(code if is_header else "".join(tokens[: tokens.index("=")]) + "= 0"))
            times[names] += is_header
            table = (names, times[names]) if is_header else table
            yield _Statement((table,) if is_header else (table, names), above, whole, code, comments)
            above = ""
        tokens = []
    yield _Statement((), above, "", "", [])


def _names(nest: Any) -> tuple[str, ...]:
    name = next(iter(nest), None) if isinstance(nest, dict) else None
    return () if name is None else (name, *_names(nest[name]))
