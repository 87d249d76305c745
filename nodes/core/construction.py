"""What a node notes while it is made, so that a scene file can make it again."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from nodes.core.lifecycle import walk

if TYPE_CHECKING:
    from pathlib import Path

    from nodes.core.node import Node

Method = TypeVar("Method", bound=Callable[..., Any])

Call = tuple[str | None, tuple[Any, ...], Mapping[str, Any]]
"""A method's name, or None for the constructor, and its arguments."""


class Origin(NamedTuple):
    """The scene file of which a node is an instance."""

    name: str
    file: "Path"
    members: "Mapping[str, Node]"
    """All that the instance began with, by path."""


def remember_arguments(cls: "type[Node]") -> None:
    constructor = cls.__init__

    @functools.wraps(constructor)
    def construct(node: "Node", /, *args: Any, **keywords: Any) -> None:
        constructor(node, *args, **keywords)
        if type(node).__init__ is construct:
            node._made_with_ = None, args, keywords
            if node._children_:
                node._parts_made_ = tuple(_made_below(node, [*args, *keywords.values()]))

    cls.__init__ = construct  # type: ignore[method-assign,assignment]


def factory(method: Method) -> Method:
    """Mark a class method as a way in which a scene file may make the node, as in `type = "TileMap.load"`."""

    @functools.wraps(method)
    def make(cls: type, /, *args: Any, **keywords: Any) -> Any:
        node = method(cls, *args, **keywords)
        node._made_with_ = method.__name__, args, keywords
        return node

    vars(make)["_is_factory_"] = True
    return cast(Method, make)


def figure(method: Method) -> Method:
    """Mark a method of a sketch as one that draws a figure, which a scene file may list."""

    @functools.wraps(method)
    def draw(sketch: Any, /, *args: Any, **keywords: Any) -> None:
        if (calls := sketch._calls_) is None:
            method(sketch, *args, **keywords)
            return
        count = len(calls)
        method(sketch, *args, **keywords)
        calls[count:] = [(method.__name__, args, keywords)]  # in place of the figures that it is made of

    vars(draw)["_is_figure_"] = True
    return cast(Method, draw)


def _made_below(node: "Node", arguments: list[Any]) -> "Iterator[Node]":
    """What is below it, without the nodes that it was given."""
    offered = {id(item) for value in arguments for item in (value if isinstance(value, list | tuple) else (value,))}
    given: set[Node] = set()
    for member in walk(node):
        if id(member) in offered or member._parent_ in given:
            given.add(member)
        elif member is not node:
            yield member
