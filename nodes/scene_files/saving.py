"""Turning a tree into the tables of a scene file."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nodes.core import lifecycle, registry
from nodes.core.construction import InstanceOrigin, Table, Unsavable, construction_of
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.properties import is_the_engines
from nodes.core.state import children_of
from nodes.scene_files.baselines import Baselines, arguments_of, is_internal
from nodes.scene_files.connections import connections_of
from nodes.scene_files.document import ROOT, SceneFileError, joined, name_in
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.equality import same
from nodes.scene_files.property_table import UNSET, AnyProperty, value_of
from nodes.scene_files.schema import NodeSchema, schema_of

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
        self._keywords: list[tuple[str, AnyProperty, Any]] = []  # values that a game's constructor is trusted to keep
        try:
            self._make_baselines(root, leave_out)
            if not self._complaints:
                self._make_tables(root, leave_out)
        finally:
            self._baselines.release()
        if self._complaints:
            more = len(self._complaints) - _MOST_COMPLAINTS
            lines = self._complaints[:_MOST_COMPLAINTS] + [f"and {more:,} more"] * (more > 0)
            raise SceneFileError(f'cannot save {path_of(root)} as "{file}":' + "".join(f"\n  {line}" for line in lines))

    def set_overwritten_keywords(self, loaded: Mapping[str, Node]) -> bool:
        """Move under `set` each keyword that a game's constructor took and then overwrote. Return whether any did.

        `loaded` has the nodes that the tables gave, by path.
        """
        overwritten = [
            (self.tables[path], each.name)
            for path, each, value in self._keywords
            if not same(value, value_of(each, loaded[path]), lambda node: loaded.get(self._paths[node]))
        ]
        for table, name in overwritten:
            table.setdefault("set", {})[name] = table.pop(name)
        return bool(overwritten)

    def _make_baselines(self, root: Node, leave_out: Collection[Node]) -> None:
        pending = [root]
        while pending:
            if (node := pending.pop()) in leave_out:
                continue
            with self._noting(node):
                if self._baselines.baseline(node) is not None:
                    pending.extend(reversed(children_of(node)))
                elif not is_internal(node):
                    self.left_out.append(node)

    def _make_tables(self, root: Node, leave_out: Collection[Node]) -> None:
        nodes = lifecycle.walk(root)
        # Every node gets its path first, since a table may refer to a later node.
        removed = {node: self._name_children(node, leave_out) for node in nodes if node in self._paths}
        for node, paths in removed.items():
            if (table := self._table(node)) or node is root:
                self.tables[self._paths[node]] = table
            self.tables |= {path: {"remove": True} for path in paths}

    def _complain(self, node: Node, rest: str) -> None:
        self._complaints.append(path_of(node) + rest)

    @contextmanager
    def _noting(self, node: Node, name: str | None = None) -> Iterator[None]:
        """Collect what cannot be saved, so that one error lists it all."""
        try:
            yield
        except Unsavable as error:
            self._complain(node, f"{'' if name is None else f': {name}'} {error}")
        except RecursionError:
            self._complain(node, f": {name or 'what it is made from'} is nested too deep, or in itself")

    def _path_of(self, node: Node) -> str:
        if node not in self._paths:
            raise Unsavable(f"refers to {path_of(node)}, which is not among the nodes that are saved")
        return self._paths[node]

    def _name_children(self, node: Node, leave_out: Collection[Node]) -> list[str]:
        """Give the saved children their paths. Return the paths of the baseline's children that the node has lost."""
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
            self._complain(
                node, ": the children that its constructor or its own file made have been moved or reordered"
            )
        return [joined(path, baselines.steps[child]) for child in came_along if child not in still_there]

    def _table(self, node: Node) -> Table:
        schema, baseline, table = schema_of(node), self._baselines.of[node], Table()
        properties = schema.properties_of(node)
        if node in self._baselines.instances:
            table["instance"] = self._instance_name(node, self._baselines.instances[node])
        if node in self._baselines.arguments:
            table["type"] = ".".join(filter(None, (registry.name_of(type(node)), schema.factory)))
        is_listed, managed = bool(table), () if "type" in table else construction_of(node).managed
        arguments = self._own_arguments(node) if "type" in table else self._overridden_arguments(node, properties)
        for name, value in arguments.items():
            with self._noting(node, name):
                table[name] = self._encoder.encoded(value, schema.arguments.get(name))
        afterwards = Table()
        for name, each in properties.items():
            with self._noting(node, name):
                if not each.saved or name in managed or (value := value_of(each, node)) is UNSET:
                    continue
                is_named_by_path = name == "name" and is_listed and node is not self._baselines.root
                fresh = name_in(self._paths[node]) if is_named_by_path else value_of(each, baseline)
                if same(value, fresh, self._baselines.of.get):
                    continue
                is_taken = name in schema.arguments and (name in arguments or not _is_plain(name, schema))
                (afterwards if is_taken else table)[name] = self._encoder.encoded(value, each.given_type)
                if name in schema.arguments and not is_taken and not is_the_engines(schema.cls):
                    self._keywords.append((self._paths[node], each, value))
        sections = {"set": afterwards, "connect": self._connections(node, baseline)}
        return table | {name: section for name, section in sections.items() if section}

    def _instance_name(self, node: Node, origin: InstanceOrigin) -> str:
        if origin.file == self._file:
            self._complain(node, " is an instance of that very file")
        folder = self._file.parent
        return origin.file.relative_to(folder).as_posix() if origin.file.is_relative_to(folder) else origin.name

    def _own_arguments(self, node: Node) -> Table:
        """The arguments of a node that gets a `type`, without defaults and without a name that its path gives."""
        parameters, arguments = schema_of(node).parameters, dict(self._baselines.arguments[node])
        if "name" not in parameters.named and node is not self._baselines.root:
            arguments.pop("name", None)
        defaults = parameters.defaults
        return {name: value for name, value in arguments.items() if not same(value, defaults.get(name, UNSET))}

    def _overridden_arguments(self, node: Node, properties: Collection[str]) -> Table:
        """The arguments that a node of an instance got in place of its file's, and that cannot be set later."""
        is_in_an_instance = any(above in self._baselines.instances for above in lifecycle.lineage(node))
        if not is_in_an_instance or any(node in construction_of(each).parts for each in lifecycle.lineage(node.parent)):
            return {}
        fresh = arguments_of(self._baselines.of[node])
        return {
            name: value
            for name, value in arguments_of(node).items()
            if not (name in properties and _is_plain(name, schema_of(node)))
            and not same(value, fresh.get(name, UNSET), self._baselines.of.get)
        }

    def _connections(self, node: Node, baseline: Node) -> Table:
        """The targets of each signal, without the connections that loading makes anyway."""
        baseline_of, targets = self._baselines.of, dict[str, list[str]]()
        remade = list(connections_of(baseline))
        for each in connections_of(node):
            if (match := next((other for other in remade if each.matches(other, baseline_of)), None)) is not None:
                remade.remove(match)
            elif not self._baselines.is_code_of_the_tree(each.maker) and not each.is_internal:
                with self._noting(node, each.signal):
                    targets.setdefault(each.signal, []).append(each.target(self._path_of))
        saved = set(map(baseline_of.get, self._paths)) if remade else set()
        for each in remade:
            if each.is_connectable and each.receiver in saved:
                self._complain(node, f": {each.signal} has been disconnected from {each.name}")
        return {signal: names[0] if len(names) == 1 else names for signal, names in targets.items() if names}


def _is_plain(name: str, schema: NodeSchema) -> bool:
    """Whether giving a value to the constructor is meant to be the same as setting the property."""
    return is_the_engines(schema.cls) or name not in schema.parameters.named
