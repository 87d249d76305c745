"""What can be given to a type and set on it, found from its signatures, properties and annotations."""

import functools
import inspect
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import Parameter
from typing import Any, ClassVar

import reactor
from nodes.core.construction import FileKey, construction_of, file_keys_of
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import properties_of
from nodes.core.setting import Fixed
from nodes.scene_files import registry
from reactor import Signal, annotations_of, did_you_mean


@dataclass(frozen=True)
class Property:
    kind: Any
    """Its annotation, or `Any`."""
    get: Callable[[Any], Any]
    """The value to save."""
    set: Callable[[Any, Any], None]
    saved: bool = True
    """False for another view of a value that is saved anyway, as `x` is of `position`."""
    home: type = Node


def attribute(name: str, kind: Any, home: type) -> Property:
    return Property(kind, lambda node: getattr(node, name), lambda node, value: setattr(node, name, value), home=home)


def _keyed(key: FileKey, cls: type) -> Property:
    from nodes.scene_files.decoding import checked_arguments

    def check(method: Callable[..., Any], given: Mapping[str, Any], what: str) -> Any:
        return checked_arguments(signature_of(method, skip=1), given, what)

    def write(node: Node, value: Any) -> None:
        if key.set is None:
            raise TypeError("a scene file cannot hold it")
        key.set(node, value, check)

    home = next(base for base in cls.__mro__ if "_file_keys_" in vars(base))
    return Property(
        key.kind, key.get if key.set else lambda node: _Fingerprint(key.get(node), key.doc), write, home=home
    )


@dataclass
class _Fingerprint:
    digest: object
    why_unsavable: str


def hints_of(thing: Any) -> dict[str, Any]:
    """Its annotations. One that cannot be worked out, such as a name imported only for type checking, is `Any`."""
    import nodes

    thing = inspect.unwrap(thing) if inspect.isroutine(thing) else thing
    try:
        return typing.get_type_hints(thing)
    except Exception:
        try:
            return typing.get_type_hints(thing, localns=vars(nodes))
        except Exception:
            written = annotations_of(thing)
            return {name: Any if isinstance(kind, str | typing.ForwardRef) else kind for name, kind in written.items()}


class Parameters:
    """A function's parameters, all by name. Those of `*args` are one list."""

    def __init__(self, function: Callable[..., Any], *, skip: int = 0) -> None:
        every = list(reactor.signature_of(function).parameters.values())[skip:]
        self.parameters = {each.name: each for each in every if each.kind is not Parameter.VAR_KEYWORD}
        self.is_open = len(every) > len(self.parameters)
        hints = hints_of(function.__init__ if isinstance(function, type) else function)  # type: ignore[misc]
        self.kinds = {name: hints.get(name, Any) for name in self.parameters}
        self.required = []
        for name, parameter in self.parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                self.kinds[name] = Iterable[self.kinds[name]]  # type: ignore[name-defined]
            elif parameter.default is Parameter.empty:
                self.required.append(name)
        self.options: dict[str, Any] = {}
        """The kinds of the keywords in `**options: Unpack[...]`."""
        for table in typing.get_args(hints.get(every[-1].name)) if self.is_open else ():
            self.options |= hints_of(table) if typing.is_typeddict(table) else {}

    def by_name(self, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> dict[str, Any]:
        named = {}
        for index, (name, parameter) in enumerate(self.parameters.items()):
            if index < len(args):
                named[name] = args[index:] if parameter.kind is Parameter.VAR_POSITIONAL else args[index]
                if parameter.kind is Parameter.VAR_POSITIONAL:
                    break
        return named | dict(keywords)

    def call(self, function: Callable[..., Any], given: Mapping[str, Any]) -> Any:
        if missing := [name for name in self.required if name not in given]:
            raise TypeError(f"it needs {' and '.join(f'{chr(34)}{name}{chr(34)}' for name in missing)}")
        args, keywords = [], dict(given)
        spread = any(each.kind is Parameter.VAR_POSITIONAL and name in given for name, each in self.parameters.items())
        for name, parameter in self.parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                args += keywords.pop(name, ())
            elif parameter.kind is Parameter.POSITIONAL_ONLY or (
                spread and parameter.kind is Parameter.POSITIONAL_OR_KEYWORD
            ):
                args.append(keywords.pop(name, parameter.default))
        return function(*args, **keywords)


class NodeSchema:
    """Of a node class, as made by its constructor or by one of its factories."""

    def __init__(self, cls: type[Node], factory: str | None) -> None:
        from nodes.scene_files.particulars import adjust

        self.cls, self.factory = cls, factory
        self.signature = Parameters(cls.__init__, skip=1) if factory is None else Parameters(getattr(cls, factory))
        self.arguments = {name: kind for name, kind in self.signature.kinds.items() if not name.startswith("_")}
        """What it can be made with, and the kind of each."""
        inherited = self._inherited()
        if self.signature.is_open:
            self.arguments = inherited | self.signature.options | self.arguments
        self.properties = self._properties(inherited | self.arguments)
        adjust(cls, self.properties)
        self.properties |= {key.name: _keyed(key, cls) for key in file_keys_of(cls)}
        self._unsaved = registry.unsaved_of(cls)
        for name in self._unsaved:
            self.properties.pop(name, None)
        members = {name: inspect.getattr_static(cls, name) for name in dir(cls) if not name.startswith("_")}
        self.signals = [name for name, member in members.items() if isinstance(member, Signal)]
        self.offered = registry.offered_by(cls)

    def properties_of(self, node: Node) -> dict[str, Property]:
        """Those of its class, and the attributes in which it keeps its arguments."""
        plain = {
            name: attribute(name, kind, self.cls)
            for name, kind in self.arguments.items()
            if name in vars(node) and name not in self.properties and name not in self._unsaved
            if not isinstance(getattr(self.cls, name, None), Fixed) or not registry.is_the_engines(self.cls)
        }
        return self.properties | plain if plain else self.properties

    def signals_of(self, node: Node) -> list[str]:
        own = [name for name, value in vars(node).items() if isinstance(value, Signal) and not name.startswith("_")]
        return list(dict.fromkeys([*self.signals, *own]))

    def refuse(self, name: str, node: Node | None = None) -> LookupError:
        if name in self.arguments:
            return LookupError(f'"{name}" cannot be changed once a {self.cls.__name__} has been made')
        known = [*self.arguments, *(self.properties if node is None else self.properties_of(node))]
        hint = did_you_mean(name, [*known, "type", "instance", "connect", "remove"])
        return LookupError(f'a {self.cls.__name__} has no property "{name}" that a file can set{hint}')

    def make(self, given: Mapping[str, Any]) -> Node:
        node: Node = self.signature.call(self.cls if self.factory is None else getattr(self.cls, self.factory), given)
        return node

    def _inherited(self) -> dict[str, Any]:
        """The keywords that it can pass on to the classes above it."""
        kinds = hints_of(NodeOptions)
        for ancestor in reversed(self.cls.__mro__):
            if issubclass(ancestor, Node) and "__init__" in vars(ancestor):
                signature = Parameters(ancestor.__init__, skip=1)
                kinds |= signature.options
                if self.factory is None and not registry.is_the_engines(self.cls):
                    kinds |= signature.kinds
        if registry.is_the_engines(self.cls):
            return kinds
        return {name: kind for name, kind in kinds.items() if not name.startswith("_")}

    def _properties(self, kinds: Mapping[str, Any]) -> dict[str, Property]:
        found: dict[str, Property] = {"name": attribute("name", str, Node)}
        for ancestor in reversed(self.cls.__mro__):
            own = not registry.is_the_engines(ancestor)
            home = Node if issubclass(Node, ancestor) else ancestor
            annotated = annotations_of(ancestor) if own and ancestor is not object else {}
            hints = hints_of(ancestor) if annotated else {}
            for name in dict.fromkeys([*vars(ancestor), *annotated]):
                member = inspect.getattr_static(self.cls, name, None)
                if name.startswith("_") or name in found:
                    continue
                if (declared := properties_of(self.cls).get(name)) is not None and declared is member:
                    if declared.fixed is None:
                        write = attribute(name, Any, home).set
                        saved = bool(declared.saved)
                        found[name] = Property(declared.given_type, declared.value_to_save, write, saved, home)
                elif isinstance(member, Fixed):
                    if name in annotated and _is_variable(hints.get(name, Any)):
                        found[name] = attribute(name, hints.get(name, Any), home)
                elif isinstance(member, property):
                    if member.fset is not None:
                        setter = [kind for key, kind in hints_of(member.fset).items() if key != "return"]
                        found[name] = attribute(name, setter[-1] if setter else Any, home)
                elif hasattr(type(member), "__set__") and not isinstance(member, Signal):
                    written = typing.get_args(getattr(member, "__orig_class__", None))
                    found[name] = attribute(name, kinds.get(name, written[0] if written else Any), home)
                elif name in annotated and not hasattr(type(member), "__get__") and _is_variable(hints.get(name, Any)):
                    found[name] = attribute(name, hints.get(name, Any), home)
                elif name in getattr(self.cls, "_options_", ()) and not hasattr(type(member), "__get__"):
                    found[name] = attribute(name, kinds.get(name, Any), home)
        return found


def _is_variable(kind: Any) -> bool:
    origin = typing.get_origin(kind) or kind
    return origin not in (ClassVar, typing.Final, Signal)


schema_for: Callable[..., NodeSchema] = functools.lru_cache(maxsize=1024)(NodeSchema)


def schema_of(node: Node) -> NodeSchema:
    call = construction_of(node).call
    return schema_for(type(node), call[0] if call else None)


def schema_named(name: str) -> NodeSchema:
    """From a file's `type`, such as "Sprite" or "TileMap.load"."""
    head, dot, factory = name.partition(".")
    cls = registry.type_named(head, node=True)
    if dot:
        ways = [way for way in dir(cls) if registry.marked(inspect.getattr_static(cls, way), "_is_factory_")]
        if factory not in ways:
            raise LookupError(f'no type "{name}"{did_you_mean(name, [head, *(f"{head}.{way}" for way in ways)])}')
    return schema_for(cls, factory or None)


signature_of = functools.lru_cache(maxsize=1024)(Parameters)
