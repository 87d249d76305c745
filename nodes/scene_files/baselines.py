"""A node's baseline is a fresh node, made as loading would make it. A file holds what differs between the two."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nodes.core import lifecycle, registry
from nodes.core.construction import InstanceOrigin, Table, Unsavable, call_of, construction_of
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.properties import is_the_engines, properties_of
from nodes.scene_files.building import SceneBuilder, members_of
from nodes.scene_files.document import ROOT, read
from nodes.scene_files.equality import same
from nodes.scene_files.packed_scene import PackedScene
from nodes.scene_files.property_table import UNSET, value_of
from nodes.scene_files.schema import NodeSchema, schema_of
from reactor import current_runtime, is_destroyed, muted


@contextmanager
def without_trace() -> Iterator[None]:
    """Run constructors without their being heard, or using up the game's random numbers."""
    runtime = current_runtime()
    generators = [] if runtime is None else [runtime.random, runtime.cosmetic_random]
    states = [generator.getstate() for generator in generators]
    try:
        with muted():
            yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.setstate(state)


def arguments_of(node: Node) -> Table:
    """The arguments that the node was made with, by name."""
    return schema_of(node).parameters.by_name(*call_of(node)[1:])


class Baselines:
    """Makes the baselines of a tree's nodes on demand, each after those that its constructor needs."""

    def __init__(self, root: Node, keep: Collection[Node], leave_out: Collection[Node]) -> None:
        self.root = root
        self.of: dict[Node, Node] = {}
        self.arguments: dict[Node, Table] = {}
        """The constructor's arguments for each node that gets a `type` in the file."""
        self.instances: dict[Node, InstanceOrigin] = {}
        """The nodes that get an `instance`."""
        self.steps: dict[Node, str] = {}
        """The last step of the path of each baseline that a constructor or an instance brought along."""
        self._members = set(lifecycle.walk(root))
        self._keep, self._leave_out = keep, leave_out
        self._making: set[Node] = set()
        self._unmatched: set[Node] = set()
        self._made: list[Node] = []

    def release(self) -> None:
        for baseline in self._made:
            lifecycle.destroy(baseline)

    def is_code_of_the_tree(self, maker: object) -> bool:
        """Whether loading the tree runs this owner's code again."""
        return maker in self._members and maker not in self._leave_out

    def baseline(self, node: Node) -> Node | None:
        """The node's baseline, or None if the node is not saved."""
        if node in self.of or node not in self._members or node in self._leave_out:
            return self.of.get(node)
        if node in self._making:
            raise Unsavable("needs a node that needs it in order to be made")
        record, parent = construction_of(node), node.parent
        if node is not self.root and parent is not None:
            is_an_argument = not self._making.isdisjoint(lifecycle.lineage(parent))
            if not is_an_argument and self.baseline(parent) is None:
                return None
            by_the_tree = self.is_code_of_the_tree(record.maker and record.maker())
            is_remade = by_the_tree or node in self._unmatched or is_internal(node)
            if node in self.of or (is_remade and node not in self._keep):
                return self.of.get(node)
        self._making.add(node)
        try:
            if record.origin is not None and node is not self.root:
                self._instantiate(node, record.origin)
            else:
                self._construct(node)
        finally:
            self._making.remove(node)
        return self.of[node]

    def _instantiate(self, node: Node, origin: InstanceOrigin) -> None:
        builder = SceneBuilder(PackedScene(read(origin.file), origin.name))
        self._made.append(builder.build())
        self.instances[node] = origin
        self._note_steps(builder.nodes)
        for path, baseline in builder.nodes.items():
            if (member := origin.members.get(path)) is not None and type(member) is type(baseline):
                self._pair(member, baseline)
        if node not in self.of:
            raise Unsavable(f'is an instance of "{origin.name}", whose root has become another type')

    def _construct(self, node: Node) -> None:
        if registry.name_of(type(node)) is None:
            hint = "only the node that it belongs to can make one" if is_the_engines(type(node)) else ""
            raise Unsavable(f"is a {type(node).__name__}: {hint or 'mark that class with @register'}")
        given, parts = arguments_of(node), construction_of(node).parts
        if is_the_engines(type(node)) and given.pop("children", None):  # which are saved as any other children are
            parts = ()
        self.arguments[node], baseline = self._first_that_fits(node, schema_of(node), given)
        self.of[node], fresh_parts = baseline, construction_of(baseline).parts
        if node is not self.root:
            baseline.name = node.name
        self._note_steps(dict(members_of(baseline)))
        if list(map(type, parts)) == list(map(type, fresh_parts)):
            for part, fresh in zip(parts, fresh_parts, strict=True):
                self._pair(part, fresh)
        else:  # the constructor makes its parts by chance, so they are left to it
            self._unmatched.update(parts)
            for fresh in fresh_parts:
                self.steps.pop(fresh, None)

    def _pair(self, node: Node, baseline: Node) -> None:
        if not is_destroyed(node) and not is_destroyed(baseline):
            self.of[node] = baseline

    def _note_steps(self, baselines: Mapping[str, Node]) -> None:
        self.steps |= {each: path.rpartition("/")[2] for path, each in baselines.items() if path != ROOT}

    def _first_that_fits(self, node: Node, schema: NodeSchema, given: Table) -> tuple[Table, Node]:
        """Choose the arguments to save, and make a baseline from them.

        The first try is the present value of each argument that was given. The second adds the other parameters, on
        which those may depend. If neither gives a baseline that shows those values, the original arguments stay.
        """
        present = _present_arguments(node, schema, given)
        tied = [name for name in schema.parameters.named if name in schema.properties and _follows_node(name, schema)]
        for arguments in present, present | {name: schema.properties[name].value_to_save(node) for name in tied}:
            try:
                if (baseline := self._fitting_baseline(node, schema, arguments)) is not None:
                    return arguments, baseline
            except Unsavable:
                raise
            except Exception:  # the constructor refuses these arguments
                continue
        return given, self._make(schema, given)

    def _fitting_baseline(self, node: Node, schema: NodeSchema, arguments: Table) -> Node | None:
        baseline, properties = self._make(schema, arguments), schema.properties_of(node)
        shown = [properties[name] for name in arguments if name in properties and _follows_node(name, schema)]
        if all(same(each.value_to_save(node), each.value_to_save(baseline), self.of.get) for each in shown):
            return baseline
        for child in baseline.children:  # give back the baselines that it was given
            if child not in construction_of(baseline).parts:
                Node.reparent(child, None, keep_world=False)
        return None

    def _make(self, schema: NodeSchema, arguments: Table) -> Node:
        self._made.append(schema.make({name: self._with_baselines(value, name) for name, value in arguments.items()}))
        return self._made[-1]

    def _with_baselines(self, value: Any, name: str) -> Any:
        """An argument, with each node in it replaced by that node's baseline."""
        if type(value) in (list, tuple):
            return type(value)(self._with_baselines(item, name) for item in value)
        if type(value) is dict:
            return {key: self._with_baselines(item, name) for key, item in value.items()}
        if isinstance(value, Iterator):
            raise Unsavable(f"was given its {name} as an iterator, which is used up: give it a list")
        if not isinstance(value, Node):
            return value
        if (baseline := self.baseline(value)) is None:
            raise Unsavable(f"was given {path_of(value)} as its {name}, which is not among the nodes that are saved")
        return baseline


def is_internal(node: Node) -> bool:
    """Whether the node or its parent is of a private class of the engine's. The engine makes such nodes again."""
    return any(cls.__name__.startswith("_") and is_the_engines(cls) for cls in (type(node), type(node.parent)))


def _follows_node(name: str, schema: NodeSchema) -> bool:
    """Whether an argument is saved with its property's present value, and not with the value that was given.

    A game's constructor may derive more from its own parameter, as in `most = health`, so it gets the original again.
    """
    if is_the_engines(schema.cls):
        return True
    declared = properties_of(schema.cls).get(name)
    return declared is not None and (is_the_engines(declared.owner) or name not in schema.parameters.named)


def _present_arguments(node: Node, schema: NodeSchema, given: Table) -> Table:
    properties, present = schema.properties_of(node), {}
    for name, value in given.items():
        if (
            name in properties
            and _follows_node(name, schema)
            and (now := value_of(properties[name], node)) is not UNSET
        ):
            is_an_option = is_the_engines(schema.cls) and name not in schema.parameters.named
            if name not in schema.parameters.required and (isinstance(now, Node) or is_an_option):
                continue  # it is saved as a property, if it differs from the baseline's
            value = value if same(now, value) else now
        present[name] = value
    return present
