"""All that files and the inspector can set on a node, as one table of `Property` objects.

Declared properties enter it as they are. A class's file keys, and a game's undeclared attributes, are adapted.
"""

import inspect
import operator
import typing
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Final, NamedTuple

from nodes.core.construction import FileKey, Table, file_keys_of
from nodes.core.node import Node
from nodes.core.properties import OwnAttribute, Property, is_the_engines, properties_of
from nodes.scene_files.parameters import hints_of, parameters_of
from reactor import Signal, annotations_of

AnyProperty = Property[Any, Any]
UNSET = object()


class Fingerprint(NamedTuple):
    """Stands for state that a file cannot hold, so that a change to that state is noticed."""

    digest: object
    why_unsavable: str


def property_table(cls: type[Node], argument_kinds: Mapping[str, Any]) -> dict[str, AnyProperty]:
    """`name` comes first, and then the properties of each base in turn, which is the order of a saved file's keys."""
    declared = properties_of(cls)
    table = {"name": declared["name"] if "name" in declared else adapt(Node, "name", str)}
    for base in reversed(cls.__mro__):
        annotated = {} if is_the_engines(base) else annotations_of(base)
        hints = hints_of(base) if annotated else {}
        for name in dict.fromkeys([*vars(base), *annotated]):
            if name.startswith("_") or name in table:
                continue
            member = inspect.getattr_static(cls, name, None)
            annotation = hints.get(name, Any) if name in annotated else None
            if isinstance(member, Property):
                table |= {name: member} if member.fixed is None else {}
            elif (kind := _undeclared_kind(member, annotation, argument_kinds.get(name))) is not None:
                table[name] = adapt(
                    base, name, kind, doc=(member.__doc__ or "") if isinstance(member, property) else ""
                )
    return table | {key.name: _from_key(key, cls) for key in file_keys_of(cls)}


def value_of(each: AnyProperty, node: Node) -> Any:
    """The value to save, or `UNSET`: an attribute may get its first value later, and a getter may need a game."""
    try:
        return each.value_to_save(node)
    except (AttributeError, RuntimeError):
        return UNSET


def adapt(
    owner: type,
    name: str,
    kind: Any,
    get: Callable[[Any], Any] | None = None,
    set: Callable[[Any, Any], object] | None = None,
    doc: str = "",
) -> AnyProperty:
    """A property that is in no class's body. By default it reads and writes the attribute of that name."""
    set = set or (lambda node, value: setattr(node, name, value))
    adapted: AnyProperty = Property(get=get or operator.attrgetter(name), set=set, saved=get or True, doc=doc)
    adapted.__set_name__(owner, name)
    adapted.given_type = kind
    return adapted


def _undeclared_kind(member: object, annotation: Any, argument_kind: Any) -> Any:
    """The type of a `@property` with a setter, of a descriptor or of an annotated attribute, and otherwise None."""
    if isinstance(member, property):
        if member.fset is None:
            return None
        return [Any, *(kind for key, kind in hints_of(member.fset).items() if key != "return")][-1]
    if hasattr(type(member), "__set__") and not isinstance(member, Signal):
        if not getattr(member, "saved", True):
            return None
        return argument_kind or next(iter(typing.get_args(getattr(member, "__orig_class__", None))), Any)
    is_variable = (typing.get_origin(annotation) or annotation) not in (ClassVar, Final, Signal)
    return (
        annotation
        if is_variable and (isinstance(member, OwnAttribute) or not hasattr(type(member), "__get__"))
        else None
    )


def _from_key(key: FileKey, cls: type) -> AnyProperty:
    def get(node: Node) -> Any:
        return key.get(node) if key.set is not None else Fingerprint(key.get(node), key.doc)

    def write(node: Node, value: Any) -> None:
        if key.set is None:
            raise TypeError("a scene file cannot hold it")
        key.set(node, value, _check_arguments)

    owner = next(base for base in reversed(cls.__mro__) if key in vars(base).get("_file_keys_", ()))
    return adapt(getattr(properties_of(cls).get(key.name), "owner", owner), key.name, key.kind, get, write, key.doc)


def _check_arguments(method: Callable[..., Any], given: Mapping[str, Any], what: str) -> Table:
    return parameters_of(method, skip=1).checked(given, what)
