"""Making and listing connections, which a file writes as `connect.signal = "Path/To/Node.method"`."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from nodes.core.construction import Unsavable
from nodes.core.node import Node
from nodes.scene_files.coercion import fitted
from nodes.scene_files.document import ROOT
from nodes.scene_files.schema import schema_of
from reactor import Signal, did_you_mean, introspection, signature_of


class _WithoutValue:
    """Calls a method that has no use for the signal's value."""

    def __init__(self, method: Callable[[], object]) -> None:
        self.method = method

    def __call__(self, _: object) -> None:
        self.method()


def connect(node: Node, signal: str, targets: Any, find: Callable[[str], Node]) -> None:
    signals = schema_of(node).signals_of(node)
    if signal not in signals:
        raise LookupError(f'a {type(node).__name__} has no signal "{signal}"{did_you_mean(signal, signals)}')
    for target in fitted(targets, Iterable[str]):
        path, _, name = target.rpartition(".")
        receiver = find(path or ROOT)
        if name not in (offered := _targets_of(receiver)):
            hint = did_you_mean(name, offered) or ": a method of your own needs @connectable"
            raise LookupError(f'a {type(receiver).__name__} offers no "{name}" to connect to{hint}')
        handler = getattr(receiver, name)
        if not isinstance(handler, Signal) and not _takes_value(handler):
            handler = _WithoutValue(handler)
        getattr(node, signal).connect(handler, owner=receiver)


def _targets_of(node: Node) -> list[str]:
    schema = schema_of(node)
    return [*schema.connectable, *schema.signals_of(node)]


def _takes_value(method: Callable[..., object]) -> bool:
    parameters = signature_of(method).parameters.values()
    return any(each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD) for each in parameters)


class SavedConnection(NamedTuple):
    signal: str
    maker: object
    """The owner whose code made the connection."""
    function: Any
    receiver: Node | None
    name: str
    """The name of the receiver's method or signal, or of the function."""

    @property
    def is_connectable(self) -> bool:
        return self.receiver is not None and self.name in _targets_of(self.receiver)

    @property
    def is_internal(self) -> bool:
        """Whether it calls a private function of the engine's, which the engine connects again by itself."""
        module = getattr(inspect.getmodule(self.function), "__name__", "")
        return module.startswith("nodes.") and self.name.startswith(("_", "<"))

    def matches(self, fresh: "SavedConnection", baseline_of: Mapping[Node, Node]) -> bool:
        """Whether a baseline's connection is this one, made again."""
        receiver = None if self.receiver is None else baseline_of.get(self.receiver, self.receiver)
        return (self.signal, self.name) == (fresh.signal, fresh.name) and receiver is fresh.receiver

    def target(self, path_of: Callable[[Node], str]) -> str:
        """The receiving end, as a file writes it."""
        if self.receiver is None:
            raise Unsavable(f"is connected to the function {self.name}, and files connect only to a node's methods")
        path = path_of(self.receiver)
        if not self.is_connectable:
            raise Unsavable(f"is connected to {type(self.receiver).__name__}.{self.name}, which needs @connectable")
        return self.name if path == ROOT else f"{path}.{self.name}"


def connections_of(node: Node) -> Iterator[SavedConnection]:
    for signal, source in list(vars(node).items()):
        if isinstance(source, Signal) and not signal.startswith("_"):
            for handler, maker in introspection.listeners_of(source):
                function = handler.method if isinstance(handler, _WithoutValue) else handler
                bound = getattr(function, "__self__", None)
                function = function.func if isinstance(function, functools.partial) else function
                name = getattr(function, "__name__", type(function).__name__)
                if isinstance(bound, Signal):
                    name, bound = introspection.name_of(bound), introspection.owner_of(bound)
                yield SavedConnection(signal, maker, function, bound if isinstance(bound, Node) else None, name)
