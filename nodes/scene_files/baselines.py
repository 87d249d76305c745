"""Fresh copies of a tree's nodes, as loading would make them. What a node and its baseline differ in is saved."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nodes.core import lifecycle
from nodes.core.construction import Unsavable, construction_of
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.properties import properties_of
from nodes.scene_files import registry
from nodes.scene_files.building import SceneBuilder, members_of
from nodes.scene_files.document import ROOT, read
from nodes.scene_files.equality import same
from nodes.scene_files.packed_scene import PackedScene
from nodes.scene_files.schema import NodeSchema, schema_of
from reactor import current_runtime, is_destroyed, muted


@contextmanager
def without_trace() -> Iterator[None]:
    """Constructors are about to run, which must not be heard or use up the game's random numbers."""
    runtime = current_runtime()
    generators = [] if runtime is None else [runtime.random, runtime.cosmetic_random]
    states = [generator.getstate() for generator in generators]
    try:
        with muted():
            yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.setstate(state)


def arguments_of(node: Node) -> dict[str, Any]:
    """What it was made with."""
    if (call := construction_of(node).call) is None:
        return node._arguments_()
    return schema_of(node).signature.by_name(*call[1:])


class Baselines:
    def __init__(self, root: Node, keep: Collection[Node], leave_out: Collection[Node]) -> None:
        self.root = root
        self.of: dict[Node, Node] = {}
        self.arguments: dict[Node, dict[str, Any]] = {}
        """Of the nodes that get a type in the file."""
        self.instances: set[Node] = set()
        self.steps: dict[Node, str] = {}
        """For each baseline that came with one above it, the last step of its path."""
        self.members = set(lifecycle.walk(root))
        self._keep, self._leave_out = keep, leave_out
        self._making: set[Node] = set()
        self._unmatched: set[Node] = set()
        self._fresh: list[Node] = []

    def release(self) -> None:
        for baseline in self._fresh:
            lifecycle.destroy(baseline)

    def is_code_of_the_tree(self, maker: object) -> bool:
        """Whether loading the tree runs this owner's code again."""
        return maker in self.members and maker not in self._leave_out

    def baseline(self, node: Node) -> Node | None:
        """None for what is not saved."""
        if node in self.of or node not in self.members or node in self._leave_out:
            return self.of.get(node)
        if node in self._making:
            raise Unsavable("needs a node that needs it in order to be made")
        if node is not self.root:
            above = node.parent
            assert above is not None
            is_an_argument = not self._making.isdisjoint(lifecycle.lineage(above))
            if not is_an_argument and self.baseline(above) is None:
                return None
            maker = made_by() if (made_by := construction_of(node).maker) else None
            is_remade = (
                node in self._unmatched or self.is_code_of_the_tree(maker) or is_private(node) or is_private(above)
            )
            if node in self.of or (is_remade and node not in self._keep):
                return self.of.get(node)
        self._making.add(node)
        try:
            if construction_of(node).origin is not None and node is not self.root:
                self._instance(node)
            else:
                self._construct(node)
        finally:
            self._making.remove(node)
        return self.of[node]

    def _instance(self, node: Node) -> None:
        origin = construction_of(node).origin
        assert origin is not None
        builder = SceneBuilder(PackedScene(read(origin.file), origin.name))
        self._fresh.append(builder.build())
        self.instances.add(node)
        for path, baseline in builder.nodes.items():
            if path != ROOT:
                self.steps[baseline] = path.rpartition("/")[2]
            member = origin.members.get(path)
            if (
                member is not None
                and not is_destroyed(member)
                and not is_destroyed(baseline)
                and type(member) is type(baseline)
            ):
                self.of[member] = baseline
        if node not in self.of:
            raise Unsavable(f'is an instance of "{origin.name}", whose root has become another type')

    def _construct(self, node: Node) -> None:
        if registry.name_of(type(node)) is None:
            hint = "only the node that it belongs to can make one" if registry.is_the_engines(type(node)) else ""
            raise Unsavable(f"is a {type(node).__name__}: {hint or 'mark that class with @register'}")
        schema, given, parts_made = schema_of(node), arguments_of(node), construction_of(node).parts
        if registry.is_the_engines(type(node)) and given.pop("children", None):  # which are saved as any others are
            parts_made = ()
        present, baseline = self._first_that_fits(node, schema, given)
        self.of[node], self.arguments[node] = baseline, present
        if node is not self.root:
            baseline.name = node.name
        self.steps |= {
            member: path.rpartition("/")[2] for path, member in members_of(baseline) if member is not baseline
        }
        if [type(part) for part in parts_made] == [type(part) for part in construction_of(baseline).parts]:
            parts = zip(parts_made, construction_of(baseline).parts, strict=True)
            self.of |= {part: other for part, other in parts if not is_destroyed(part) and not is_destroyed(other)}
        else:  # they are left to chance, and so to the constructor
            self._unmatched.update(parts_made)
            self.steps = {
                member: step for member, step in self.steps.items() if member not in construction_of(baseline).parts
            }

    def _first_that_fits(self, node: Node, schema: NodeSchema, given: dict[str, Any]) -> tuple[dict[str, Any], Node]:
        """Its arguments as they are now. Or with all others, which may depend on them. Or as they were at first."""
        present = _present_arguments(node, schema, given)
        tied = [name for name in schema.signature.parameters if name in schema.properties and _is_current(name, node)]
        for arguments in present, present | {name: schema.properties[name].get(node) for name in tied}:
            try:
                if (baseline := self._fitting_baseline(node, schema, arguments)) is not None:
                    return arguments, baseline
            except Unsavable:
                raise
            except Exception:  # its constructor refuses them
                continue
        return given, self._make(schema, given)

    def _fitting_baseline(self, node: Node, schema: NodeSchema, arguments: Mapping[str, Any]) -> Node | None:
        baseline = self._make(schema, arguments)
        properties = schema.properties_of(node)
        shown = [properties[name] for name in arguments if name in properties and _is_current(name, node)]
        if all(same(each.get(node), each.get(baseline), self.of.get) for each in shown):
            return baseline
        for child in baseline.children:
            if child not in construction_of(baseline).parts:
                Node.reparent(child, None, keep_world=False)
        return None

    def _make(self, schema: NodeSchema, arguments: Mapping[str, Any]) -> Node:
        self._fresh.append(schema.make({name: self._swapped(value, name) for name, value in arguments.items()}))
        return self._fresh[-1]

    def _swapped(self, value: Any, name: str) -> Any:
        if type(value) in (list, tuple):
            return type(value)(self._swapped(item, name) for item in value)
        if type(value) is dict:
            return {key: self._swapped(item, name) for key, item in value.items()}
        if isinstance(value, Iterator):
            raise Unsavable(f"was given its {name} as an iterator, which is used up: give it a list")
        if not isinstance(value, Node):
            return value
        if (baseline := self.baseline(value)) is None:
            raise Unsavable(f"was given {path_of(value)} as its {name}, which is not among the nodes that are saved")
        return baseline


def is_private(node: Node) -> bool:
    return type(node).__name__.startswith("_") and registry.is_the_engines(type(node))


def _is_current(name: str, node: Node) -> bool:
    """A game's own constructor may derive more from an argument, as `most = health`, so it gets the first again."""
    return (
        registry.is_the_engines(type(node))
        or (name in properties_of(type(node)) and registry.is_the_engines(properties_of(type(node))[name].owner))
        or name in getattr(node, "_options_", ())
    )


def _present_arguments(node: Node, schema: NodeSchema, given: Mapping[str, Any]) -> dict[str, Any]:
    """Its arguments, as they are now."""
    properties, present = schema.properties_of(node), {}
    for name, value in given.items():
        if name in properties and _is_current(name, node):
            now = properties[name].get(node)
            is_an_option = registry.is_the_engines(type(node)) and name not in schema.signature.parameters
            if name not in schema.signature.required and (isinstance(now, Node) or is_an_option):
                continue  # it will be found to differ, if it does
            value = value if same(now, value) else now
        present[name] = value
    return present
