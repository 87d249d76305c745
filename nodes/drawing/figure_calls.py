"""A sketch's figures as the calls that drew them, which a scene file lists under `figures`."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from nodes.core.construction import CheckArguments, FileKey, Table, Unsavable
from reactor import did_you_mean, signature_of

Method = TypeVar("Method", bound=Callable[..., Any])

_METHODS: dict[str, Callable[..., Any]] = {}


def figure(method: Method) -> Method:
    """Mark a method of `Sketch` as one that draws a figure."""

    @functools.wraps(method)
    def draw(sketch: Any, /, *args: Any, **keywords: Any) -> None:
        if (calls := sketch._calls_) is None:
            method(sketch, *args, **keywords)
            return
        count = len(calls)
        method(sketch, *args, **keywords)
        calls[count:] = [(method.__name__, args, keywords)]  # in place of the figures that it is made of

    _METHODS[method.__name__] = draw
    return cast(Method, draw)


def figures_key(blank_sketch: Callable[[], Any]) -> FileKey:
    """A call keeps its arrays uncopied, so saving draws the figures again on a blank sketch, as a check."""

    def get(sketch: Any) -> list[Table]:
        again, figures = blank_sketch(), []
        for name, args, keywords in sketch._calls_:
            _METHODS[name](again, *args, **keywords)
            _, *parameters = signature_of(_METHODS[name]).parameters
            figures.append({"draw": name, **dict(zip(parameters, args, strict=False)), **keywords})
        if not np.array_equal(again._figures_(), sketch._figures_()):
            raise Unsavable("were drawn from arrays that have changed since: draw from copies")
        return figures

    return FileKey(
        "figures", Sequence[Table], get, _draw, "Each has `draw`, a method's name, and that one's arguments."
    )


def _draw(sketch: Any, figures: Sequence[Table], check: CheckArguments) -> None:
    sketch.clear()
    for arguments in map(dict, figures):
        if (name := str(arguments.pop("draw", ""))) not in _METHODS:
            hint = did_you_mean(name, _METHODS)
            raise LookupError(f'each figure has draw = one of {", ".join(_METHODS)}: not "{name}"{hint}')
        getattr(sketch, name)(**check(_METHODS[name], arguments, f"a {name}"))
