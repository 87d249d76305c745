"""Making the nodes of a packed scene."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from nodes.core import lifecycle
from nodes.core.construction import InstanceOrigin, construction_of
from nodes.core.node import Node
from nodes.core.paths import children_by_step
from nodes.core.state import children_of
from nodes.scene_files import connections
from nodes.scene_files.coercion import fitted
from nodes.scene_files.decoding import Resolver, decoded
from nodes.scene_files.document import ROOT, SceneFileError, joined, name_in, parent_of, place, within
from nodes.scene_files.packed_scene import (
    DEEPEST_INSTANCE,
    MOST_NODES,
    FileValue,
    InstanceScope,
    PackedScene,
    already_there,
)
from nodes.scene_files.schema import NodeSchema, schema_named, schema_of
from reactor import did_you_mean, is_destroyed

LONGEST_CHAIN = 50
"""The most nodes in a row whose constructors each need a later node."""
_loading: "ContextVar[tuple[SceneBuilder, ...]]" = ContextVar("loading", default=())


def members_of(node: Node, path: str = ROOT) -> Iterator[tuple[str, Node]]:
    """The node and its descendants, with their paths."""
    yield path, node
    if children_of(node):
        for step, child in children_by_step(node).items():
            yield from members_of(child, joined(path, step))


class SceneBuilder:
    """Makes every node, each after those that its constructor needs. Then it sets, joins and connects them."""

    def __init__(self, packed: PackedScene) -> None:
        self.nodes: dict[str, Node] = {}
        self.file: Path = packed.scope.document.file
        self._entries = packed.entries
        self._made: dict[str, Node] = {}
        self._passed: dict[str, set[str]] = {}
        self._making: list[str] = []
        self._count = [0]  # of nodes, shared with the loads that constructors start

    def build(self) -> Node:
        if self._entries[ROOT].source.value is None:
            raise SceneFileError(f'{place(self.file, ROOT)}: it needs a type, such as type = "Node", or an instance')
        self._finish()
        self._note_origins()
        return self.nodes[ROOT]

    def apply_to(self, root: Node) -> None:
        self.nodes = dict(members_of(root))
        self._made[ROOT] = root
        self._finish()

    def _finish(self) -> None:
        with self._guarded():
            for path, entry in self._entries.items():
                if entry.source.value is not None:
                    self._make(path)
            nodes = {path: self._find(path, entry.source) for path, entry in self._entries.items()}
            for path, node in nodes.items():
                self._set(node, path)
            # The deepest first, so that whatever joins a running scene is whole.
            for path in sorted(self._entries, key=lambda path: -path.count("/")):
                if path != ROOT and path in self._made:
                    self._attach(path, self._entries[path].source)
            for path, entry in self._entries.items():
                for signal, given in entry.connections:
                    with _at(given, f"connect.{signal}"):
                        connections.connect(nodes[path], signal, given.value, self._resolver(given.scope).node)
            for path, entry in self._entries.items():
                if entry.removed:
                    nodes[path].destroy()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Bound the loads that constructors start. After an error, destroy the half-made tree with its connections."""
        outer = _loading.get()
        if sum(builder.file == self.file for builder in outer) > 1 or len(outer) > DEEPEST_INSTANCE:
            raise SceneFileError(f"{place(self.file)} is loaded again and again by the nodes that it makes")
        if outer:
            self._count = outer[-1]._count
        given, token = set(self._made), _loading.set((*outer, self))
        try:
            yield
        except BaseException:
            for path, node in self._made.items():
                if path not in given:
                    lifecycle.destroy(node)
            raise
        finally:
            _loading.reset(token)

    def _find(self, path: str, asker: FileValue | None = None) -> Node:
        """The node at a path, made now if need be. `asker` is the table that wants to change that node."""
        above = path
        while path not in self.nodes:  # the constructor of any ancestor may make the node
            has_type = above in self._entries and self._entries[above].source.value is not None
            if has_type and (above == path or above not in self._making):
                self._make(above)
            if above == ROOT:
                break
            above = parent_of(above)
        if path in self.nodes:
            return self.nodes[path]
        known = [*self.nodes, *(other for other, entry in self._entries.items() if entry.source.value is not None)]
        hint = " (a path starts at the file's root)" if path.startswith("..") else did_you_mean(path, known[:5_000])
        if asker is None:
            raise LookupError(f'there is no node "{path}"{hint}')
        with _at(asker):
            raise LookupError(f"there is no such node to change{hint}. To make one, give it a type or an instance.")

    def _make(self, path: str) -> None:
        if path in self._made:
            return
        entry = self._entries[path]
        if path in self._making:
            raise ValueError("nodes need each other in order to be made: " + " -> ".join([*self._making, path]))
        if len(self._making) > LONGEST_CHAIN:
            raise ValueError(f"over {LONGEST_CHAIN} nodes in a row each need a later one: put those first")
        self._making.append(path)
        with _at(entry.source):
            schema = schema_named(entry.source.value)
            arguments = {}
            for name, given in entry.values.items():
                if name in schema.arguments and not _can_wait(name, given, schema):
                    with _at(given, name):
                        arguments[name] = self._value(given, schema.arguments[name])
            node = self._made[path] = _constructed(schema, arguments)
            self._passed[path] = set(arguments)
            if path != ROOT and "name" not in entry.values:
                node.name = name_in(path)
            self._index(path, node)
        self._making.pop()

    def _index(self, path: str, node: Node) -> None:
        for step, member in members_of(node, path):
            if step not in self.nodes:
                self._count[0] += 1
            if self.nodes.setdefault(step, member) is not member:
                with _at(self._entries[step].source if step in self._entries else self._entries[path].source):
                    raise ValueError(already_there(step))
        if self._count[0] > MOST_NODES:
            raise ValueError(f"with what their constructors make, its nodes are over the limit of {MOST_NODES:,}")

    def _set(self, node: Node, path: str) -> None:
        entry, schema, passed = self._entries[path], schema_of(node), self._passed.get(path, ())
        properties = schema.properties_of(node)
        values = [(name, given) for name, given in entry.values.items() if name not in passed]
        for name, given in (*values, *entry.afterwards.items()):
            with _at(given, name):
                if name not in properties:
                    raise schema.unknown_key(name, node)
                properties[name].__set__(node, self._value(given, properties[name].given_type))

    def _attach(self, path: str, source: FileValue) -> None:
        with _at(source):
            node, parent = self.nodes[path], self._find(parent_of(path))
            if node.parent is None:  # or else a constructor that was given it has added it
                parent.add(node)

    def _value(self, given: FileValue, kind: Any) -> Any:
        return given.value if given.is_ready else fitted(decoded(given.value, self._resolver(given.scope)), kind)

    def _resolver(self, scope: InstanceScope) -> Resolver:
        def shared(name: str) -> Any:
            tables = scope.document.shared
            if name not in tables:
                raise LookupError(f"there is no [shared.{name}]{did_you_mean(name, tables)}")
            if name not in scope.shared:
                scope.shared[name] = decoded(tables[name], resolver)
            return scope.shared[name]

        resolver = Resolver(lambda path: self._find(joined(scope.root, path)), shared)
        return resolver

    def _note_origins(self) -> None:
        roots = {path: entry.scopes for path, entry in self._entries.items() if entry.scopes}
        members: dict[str, dict[str, Node]] = {path: {} for path in roots}
        for path, node in self.nodes.items():
            above = path
            while not is_destroyed(node):
                if above in members:
                    members[above][ROOT if path == above else path.removeprefix(f"{above}/")] = node
                if above == ROOT:
                    break
                above = parent_of(above)
        for path, scopes in roots.items():
            construction_of(self.nodes[path]).origin = InstanceOrigin(
                scopes[-1].name, scopes[-1].document.file, members[path]
            )


def _at(given: FileValue, key: str | None = None) -> AbstractContextManager[None]:
    return within(given.scope.document.file, given.path, key)


def _can_wait(name: str, given: FileValue, schema: NodeSchema) -> bool:
    """Whether a reference to a node can be set after construction, which lets two nodes refer to each other."""
    is_reference = isinstance(given.value, dict) and "node" in given.value
    return is_reference and name in schema.properties and name not in schema.parameters.required


def _constructed(schema: NodeSchema, arguments: dict[str, Any]) -> Node:
    """Make the node. Any keyword that the constructor itself gives to its base class is taken out of `arguments`."""
    while True:
        try:
            return schema.make(arguments)
        except TypeError as error:
            found = re.search(r"multiple values for (?:keyword )?argument '(\w+)'", str(error))
            if found is None or found[1] not in arguments:
                raise
            del arguments[found[1]]
