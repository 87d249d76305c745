"""Splitting valid TOML into its headers and its lines of `key = value`, with nothing of the text lost."""

import functools
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

# Enough of TOML to tell where a statement ends. The text is known to be valid.
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[ \t]*#[^\n]*|[^"'#=\[\]{}\s]+|.''', re.DOTALL
)


class Statement(NamedTuple):
    place: tuple[Any, ...]
    """The steps of the statement's table, and then those of its key. The end of the text has none."""
    above: str
    """The blank lines and comments before the statement."""
    text: str
    code: str
    comments: list[str]
    head: str = ""
    """The text up to the value, for a key."""

    @property
    def is_header(self) -> bool:
        return len(self.place) == 1

    @property
    def table(self) -> tuple[str, ...]:
        steps: tuple[str, ...] = self.place[0][0] if self.place and self.place[0] else ()
        return steps

    @property
    def steps(self) -> tuple[str, ...]:
        """The whole way from the top of the file."""
        return (*self.table, *(self.place[1] if len(self.place) > 1 else ()))


def statements(text: str) -> Iterator[Statement]:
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
        elif code.lstrip().startswith("["):
            times[names := _steps(code)] += 1
            table = names, times[names]
            yield Statement((table,), above, whole, code, comments)
            above = ""
        else:
            key = "".join(tokens[: tokens.index("=")]) + "="
            head = whole[: len(whole) - len(whole[len(key) :].lstrip())]
            yield Statement((table, _steps(f"{key} 0")), above, whole, code, comments, head)
            above = ""
        tokens = []
    yield Statement((), above, "", "", [])


@functools.lru_cache(maxsize=16_384)
def _steps(code: str) -> tuple[str, ...]:
    nest, steps = tomllib.loads(code), []
    while isinstance(nest, dict) and nest:
        steps.append(next(iter(nest)))
        nest = nest[steps[-1]]
    return tuple(steps)
