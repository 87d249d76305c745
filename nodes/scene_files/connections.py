"""Connections, as `signal = "Path/To/Node.method"`."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from nodes.core.node import Node
from nodes.scene_files.coercion import fitted
from nodes.scene_files.document import ROOT
from nodes.scene_files.schema import schema_of
from reactor import Signal, did_you_mean, introspection, signature_of


class _WithoutValue:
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
        schema = schema_of(receiver)
        offered = [*schema.offered, *schema.signals_of(receiver)]
        if name not in offered:
            hint = did_you_mean(name, offered) or ": a method of your own needs @connectable"
            raise LookupError(f'a {type(receiver).__name__} offers no "{name}" to connect to{hint}')
        handler = getattr(receiver, name)
        if not isinstance(handler, Signal) and not _takes_value(handler):
            handler = _WithoutValue(handler)
        getattr(node, signal).connect(handler, owner=receiver)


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
    """Of the receiver's method or signal."""

    @property
    def is_offered(self) -> bool:
        if self.receiver is None:
            return False
        schema = schema_of(self.receiver)
        return self.name in schema.offered or self.name in schema.signals_of(self.receiver)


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
