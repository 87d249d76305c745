"""Reading users' signatures and annotations.

From Python 3.14 on, one may name a class that is yet to be defined, or that is imported only for type checking.
"""

import inspect
import sys
import typing
from collections.abc import Callable, Mapping
from typing import Any


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def annotations_of(thing: Any) -> dict[str, Any]:
    """A function's, or those that a class has not inherited. One that cannot be worked out is a `ForwardRef`."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(thing, format=Format.FORWARDREF)
    return inspect.get_annotations(thing)


def hints_of(thing: Any, names: Callable[[], Mapping[str, Any]] | None = None) -> dict[str, Any]:
    """Its annotations, worked out, with `names()` for what its module lacks. One that is still unknown is `Any`."""
    thing = inspect.unwrap(thing) if inspect.isroutine(thing) else thing
    written = annotations_of(thing) if inspect.isfunction(thing) or isinstance(thing, type) else {}
    for more in (None, names):
        extra = None if more is None else more()
        try:
            hints = typing.get_type_hints(thing, localns=extra)
        except Exception:
            continue
        # An alias such as `Color` stays the same object, by which tools tell it from an equal annotation.
        return {name: written[name] if written.get(name, ()) == kind else kind for name, kind in hints.items()}
    return {name: Any if isinstance(kind, str | typing.ForwardRef) else kind for name, kind in written.items()}
