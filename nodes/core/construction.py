"""What a node notes while it is made, and what its class declares, so that a scene file can make the node again."""

import functools
import inspect
import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from nodes.core.lifecycle import walk
from reactor import Owner

if TYPE_CHECKING:
    from pathlib import Path

    from nodes.core.node import Node

Method = TypeVar("Method", bound=Callable[..., Any])

Table = dict[str, Any]
Call = tuple[str | None, tuple[Any, ...], Mapping[str, Any]]
"""A method's name, or None for the constructor, and its arguments."""
CheckArguments = Callable[[Callable[..., Any], Mapping[str, Any], str], Table]
"""Returns a file's table as keywords that fit a method's annotations, or raises. The text names the call in errors."""


class Unsavable(ValueError):
    """A value cannot be written to a scene file. The message continues a sentence that begins with the value's name."""


class FileKey(NamedTuple):
    """A key of scene files that is not an attribute, such as a camera's `follow`. See `Node._file_keys_`.

    A key with the name of a property takes that property's place in files and in the inspector.
    """

    name: str
    kind: Any
    """The annotation of the key's value."""
    get: Callable[[Any], Any]
    """Gives a node's value, which is saved if a fresh node's differs."""
    set: Callable[[Any, Any, CheckArguments], object] | None
    """None for state that a file cannot hold. `get` then gives a fingerprint, and a changed node is refused."""
    doc: str
    """What the key means. For a key with no `set`, why a changed node is refused."""
    inspected: bool = True
    """False for a value that is too long or too costly for the inspector to show."""


class InstanceOrigin(NamedTuple):
    """The scene file of which a node is an instance."""

    name: str
    file: "Path"
    members: "Mapping[str, Node]"
    """All the nodes that the instance began with, by path."""


@dataclass(slots=True, eq=False)
class Construction:
    """How one node was made."""

    maker: weakref.ref[Owner] | None = None
    """The owner whose script, hook or constructor made the node."""
    call: Call | None = None
    parts: "tuple[Node, ...]" = ()
    """The nodes that the constructor made below the node."""
    origin: InstanceOrigin | None = None
    managed: frozenset[str] = frozenset()
    """For a part of another node: the properties that the other keeps setting, and which a file leaves out."""


def construction_of(node: "Node") -> Construction:
    """The node's record, which is made on first use."""
    if node._construction_ is None:
        node._construction_ = Construction()
    return node._construction_


def file_keys_of(cls: "type[Node]") -> tuple[FileKey, ...]:
    return cls._file_keys_


def call_of(node: "Node") -> Call:
    """The call that makes the node again."""
    return construction_of(node).call or (None, (), node._arguments_())


def belongs_in_file(node: "Node") -> bool:
    return node._belongs_in_file_()


def remember_arguments(cls: Any) -> None:
    """Wrap a class's constructor so that it notes its call and its parts, unless the class has `_arguments_`."""
    constructor = cls.__init__
    if "_arguments_" in vars(cls) or hasattr(constructor, "_remembers_"):
        return

    @functools.wraps(constructor)
    def construct(node: "Node", /, *args: Any, **keywords: Any) -> None:
        constructor(node, *args, **keywords)
        if type(node).__init__ is construct:
            record = construction_of(node)
            record.call = None, args, keywords
            if node._children_:
                record.parts = tuple(_made_below(node, [*args, *keywords.values()]))

    vars(construct)["_remembers_"] = True
    cls.__init__ = construct


def factory(method: Method) -> Method:
    """Mark a class method as a way in which a scene file may make the node, as in `type = "TileMap.load"`."""

    @functools.wraps(method)
    def make(cls: type, /, *args: Any, **keywords: Any) -> Any:
        node = method(cls, *args, **keywords)
        construction_of(node).call = method.__name__, args, keywords
        return node

    vars(make)["_is_factory_"] = True
    return cast(Method, make)


def factories_of(cls: type) -> list[str]:
    functions = ((name, getattr(inspect.getattr_static(cls, name), "__func__", None)) for name in dir(cls))
    return [name for name, function in functions if hasattr(function, "_is_factory_")]


def _made_below(node: "Node", arguments: list[Any]) -> "Iterator[Node]":
    """The node's descendants, without those that its constructor was given."""
    offered = {id(item) for value in arguments for item in (value if isinstance(value, list | tuple) else (value,))}
    given: set[Node] = set()
    for member in walk(node):
        if id(member) in offered or member._parent_ in given:
            given.add(member)
        elif member is not node:
            yield member
