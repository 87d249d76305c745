"""A tree as the tables of a scene file."""

import inspect
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from inspect import Parameter
from pathlib import Path
from typing import Any

from nodes.core import lifecycle
from nodes.core.construction import Unsavable, construction_of
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.state import children_of
from nodes.scene_files import registry
from nodes.scene_files.baselines import Baselines, arguments_of, is_private
from nodes.scene_files.connections import SavedConnection, connections_of
from nodes.scene_files.decoding import Table
from nodes.scene_files.document import ROOT, SceneFileError, joined, name_in
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.equality import same
from nodes.scene_files.particulars import managed_for
from nodes.scene_files.schema import schema_of

_MOST_COMPLAINTS = 20


class SceneSerializer:
    """`tables` and `shared` are the file's. `left_out` are the nodes that the tree's own code will make again."""

    def __init__(self, root: Node, file: Path, keep: Collection[Node], leave_out: Collection[Node]) -> None:
        self.tables: dict[str, Table] = {}
        self.left_out: list[Node] = []
        self._file = file
        self._baselines = Baselines(root, keep, leave_out)
        self._paths: dict[Node, str] = {root: ROOT}
        self._encoder = ValueEncoder(self._path_of)
        self.shared = self._encoder.shared
        self._complaints: list[str] = []
        self._removed: dict[Node, list[str]] = {}
        try:
            self._serialize(root, leave_out)
        finally:
            self._baselines.release()
        if self._complaints:
            more = len(self._complaints) - _MOST_COMPLAINTS
            lines = self._complaints[:_MOST_COMPLAINTS] + [f"and {more:,} more"] * (more > 0)
            raise SceneFileError(f'cannot save {path_of(root)} as "{file}":' + "".join(f"\n  {line}" for line in lines))

    def _serialize(self, root: Node, leave_out: Collection[Node]) -> None:
        pending = [root]
        while pending:
            node = pending.pop()
            with self._noting(node):
                if node in leave_out:
                    continue
                if self._baselines.baseline(node) is None:
                    self.left_out += [] if is_private(node) or is_private(node.parent or node) else [node]
                else:
                    pending.extend(reversed(children_of(node)))
        if self._complaints:
            return
        saved = [root]
        for node in lifecycle.walk(root):
            if node in self._paths:
                saved += self._name_children(node, leave_out)
        for node in filter(self._paths.__contains__, lifecycle.walk(root)):
            table = self._table(node)
            if table or node is root:
                self.tables[self._paths[node]] = table
            self.tables |= {path: {"remove": True} for path in self._removed[node]}

    @contextmanager
    def _noting(self, node: Node, name: str | None = None) -> Iterator[None]:
        try:
            yield
        except Unsavable as error:
            self._complaints.append(f"{path_of(node)}{'' if name is None else f': {name}'} {error}")
        except RecursionError:
            self._complaints.append(
                f"{path_of(node)}: {name or 'what it is made from'} is nested too deep, or in itself"
            )

    def _path_of(self, node: Node) -> str:
        if node not in self._paths:
            raise Unsavable(f"refers to {path_of(node)}, which is not among the nodes that are saved")
        return self._paths[node]

    def _name_children(self, node: Node, leave_out: Collection[Node]) -> list[Node]:
        baselines, path = self._baselines, self._paths[node]
        baseline = baselines.of[node]
        children = [child for child in children_of(node) if child in baselines.of and child not in leave_out]
        came_along = [child for child in children_of(baseline) if child in baselines.steps]
        taken = {baselines.steps[child] for child in came_along} | {child.name for child in children_of(baseline)}
        counts: dict[str, int] = {}
        for child in children:
            if baselines.of[child] in baselines.steps:
                step = baselines.steps[baselines.of[child]]
            else:
                step = stem = re.sub(r"/|\A\.*\Z|\](?=\Z)", "_", child.name)
                while step in taken:
                    counts[stem] = counts.get(stem, 1) + 1
                    step = f"{stem}[{counts[stem]}]"
                taken.add(step)
            self._paths[child] = joined(path, step)
        present = [baselines.of[child] for child in children]
        still_there = set(present)
        kept = [child for child in came_along if child in still_there]
        if present[: len(kept)] != kept or any(child in baselines.steps for child in present[len(kept) :]):
            self._complaints.append(
                f"{path_of(node)}: the children that its constructor or its own file made have been moved or reordered"
            )
        self._removed[node] = [joined(path, baselines.steps[child]) for child in came_along if child not in still_there]
        return children

    def _table(self, node: Node) -> Table:
        baselines, schema, baseline = self._baselines, schema_of(node), self._baselines.of[node]
        properties, table, afterwards = schema.properties_of(node), Table(), Table()
        arguments = baselines.arguments.get(node)
        if node in baselines.instances:
            table["instance"] = self._instance_name(node)
        if arguments is not None:
            table["type"] = ".".join(filter(None, (registry.name_of(type(node)), schema.factory)))
            parameters = schema.signature.parameters
            defaults = {name: each.default for name, each in parameters.items() if each.default is not Parameter.empty}
            arguments = {k: v for k, v in arguments.items() if k not in defaults or not same(v, defaults[k])}
            arguments = {k: v for k, v in arguments.items() if k != "name" or k in parameters or node is baselines.root}
        else:
            arguments = self._overridden_arguments(node, baseline, properties)
        for name, value in arguments.items():
            with self._noting(node, name):
                table[name] = self._encoder.encoded(value, schema.arguments.get(name))
        managed = () if "type" in table else managed_for(node)
        is_listed = "type" in table or "instance" in table
        for name, each in properties.items():
            with self._noting(node, name):
                if not each.saved or name in managed or (value := _read(each.get, node)) is _UNSET:
                    continue
                fresh = _read(each.get, baseline)
                if name == "name" and is_listed:
                    fresh = baseline.name if node is baselines.root else name_in(self._paths[node])
                if not same(value, fresh, baselines.of.get):
                    is_taken = name in schema.arguments and (name in arguments or not _is_plain(name, node))
                    (afterwards if is_taken else table)[name] = self._encoder.encoded(value, each.kind)
        connections = self._connections(node, baseline)
        return table | ({"set": afterwards} if afterwards else {}) | ({"connect": connections} if connections else {})

    def _instance_name(self, node: Node) -> str:
        origin = construction_of(node).origin
        assert origin is not None
        if origin.file == self._file:
            self._complaints.append(f"{path_of(node)} is an instance of that very file")
        folder = self._file.parent
        return origin.file.relative_to(folder).as_posix() if origin.file.is_relative_to(folder) else origin.name

    def _overridden_arguments(self, node: Node, baseline: Node, properties: Collection[str]) -> dict[str, Any]:
        """What an instance's node was made with in place of what its file says, and which cannot be set later."""
        if construction_of(node).call is None and type(node)._arguments_ is Node._arguments_:
            return {}
        given, fresh = arguments_of(node), arguments_of(baseline)
        changed = {
            name: value
            for name, value in given.items()
            if not (name in properties and _is_plain(name, node))
            and not (name in fresh and same(value, fresh[name], self._baselines.of.get))
        }
        is_from_a_file = any(above in self._baselines.instances for above in lifecycle.lineage(node)) and not any(
            node in construction_of(above).parts for above in lifecycle.lineage(node.parent)
        )
        return changed if is_from_a_file else {}

    def _connections(self, node: Node, baseline: Node) -> dict[str, Any]:
        baselines, targets = self._baselines, dict[str, list[str]]()
        remade = list(connections_of(baseline))
        for connection in connections_of(node):
            match = next((other for other in remade if _is_same_connection(connection, other, baselines)), None)
            if match is not None:
                remade.remove(match)
            elif not baselines.is_code_of_the_tree(connection.maker) and not _is_the_engines(connection):
                with self._noting(node, connection.signal):
                    targets.setdefault(connection.signal, []).append(self._target(connection))
        living = set(map(baselines.of.get, self._paths)) if remade else set()
        for connection in remade:
            if connection.is_offered and connection.receiver in living:
                self._complaints.append(
                    f"{path_of(node)}: {connection.signal} has been disconnected from {connection.name}"
                )
        return {signal: names[0] if len(names) == 1 else names for signal, names in targets.items() if names}

    def _target(self, connection: SavedConnection) -> str:
        if connection.receiver is None:
            raise Unsavable(
                f"is connected to the function {connection.name}, and files connect only to a node's methods"
            )
        path = self._path_of(connection.receiver)
        if not connection.is_offered:
            raise Unsavable(
                f"is connected to {type(connection.receiver).__name__}.{connection.name}, which needs @connectable"
            )
        return connection.name if path == ROOT else f"{path}.{connection.name}"


_UNSET = object()


def _read(get: Any, node: Node) -> Any:
    """An annotated attribute may get its first value later, and a property may need a running scene."""
    try:
        return get(node)
    except (AttributeError, RuntimeError):
        return _UNSET


def _is_plain(name: str, node: Node) -> bool:
    """Whether giving it to the constructor is the same as setting it."""
    return registry.is_the_engines(type(node)) or name not in schema_of(node).signature.parameters


def _is_same_connection(connection: SavedConnection, other: SavedConnection, baselines: Baselines) -> bool:
    if connection.signal != other.signal or connection.name != other.name:
        return False
    return (
        other.receiver is None
        if connection.receiver is None
        else baselines.of.get(connection.receiver) is other.receiver
    )


def _is_the_engines(connection: SavedConnection) -> bool:
    module = getattr(inspect.getmodule(connection.function), "__name__", "")
    return module.startswith("nodes.") and not connection.is_offered and connection.name.startswith(("_", "<"))
