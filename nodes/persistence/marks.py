"""Marking the nodes and the attributes that a save keeps."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, overload

from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.core.registry import registered_types
from reactor import Signal, hints_of

Class = TypeVar("Class", bound=type[Node])
N = TypeVar("N", bound=Node)

_MARKS = "_persistent_"


@overload
def persistent(cls: Class, /, *names: str) -> Class: ...
@overload
def persistent(node: N, /, *names: str) -> N: ...
@overload
def persistent(*names: str) -> Callable[[Class], Class]: ...
def persistent(*arguments: Any) -> Any:
    """Mark the attributes that `capture_state` keeps: `@persistent("position", "health")` on a node class.

    With no names it keeps only whether the node is still there. `persistent(node, "contents")` marks one node.
    """
    if not arguments or isinstance(arguments[0], str):
        return lambda cls: persistent(cls, *arguments)
    target, *names = arguments
    cls = target if isinstance(target, type) else type(target)
    if not issubclass(cls, Node) or not all(isinstance(name, str) for name in names):
        raise TypeError(
            f'persistent marks names of a node or its class, as in @persistent("position"), not {arguments}'
        )
    for name in names:
        member = inspect.getattr_static(cls, name, None)
        if inspect.isfunction(member) or isinstance(member, Signal) or getattr(member, "fset", True) is None:
            raise TypeError(f"{cls.__name__}.{name} cannot be set, so a save cannot keep it")
    setattr(target, _MARKS, (*vars(target).get(_MARKS, ()), *names))
    return target


def is_marked(node: Node | type[Node]) -> bool:
    return hasattr(node, _MARKS)


def marks_of(node: Node | type[Node]) -> list[str]:
    """The marked names, those of the bases first."""
    holders = [*reversed(node.__mro__)] if isinstance(node, type) else [*reversed(type(node).__mro__), node]
    return list(dict.fromkeys(name for holder in holders for name in vars(holder).get(_MARKS, ())))


def _annotation_of(cls: type[Node], name: str) -> Any:
    """The type of an attribute: its property's, or else that in the class's body or among its constructor's."""
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, Property):
        kinds = [member.kept_type, member.given_type]
    elif isinstance(member, property):
        kinds = [hints_of(member.fget, registered_types).get("return", Any)]
    else:
        kinds = [hints_of(place, registered_types).get(name, Any) for place in (cls, cls.__init__)]
    return next((kind for kind in kinds if kind is not Any), Any)


annotation_of: Callable[..., Any] = functools.lru_cache(maxsize=1024)(_annotation_of)
