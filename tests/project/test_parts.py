"""A part of the engine, which is a folder of `nodes` or another package, keeps to the other parts' plain names."""

import ast
from collections import defaultdict

from tests.kit import ROOT

PACKAGES = ("nodes", "reactor", "render", "physics", "exactmath", "pytest_reactor", "demos")
OF_NAMED_TUPLES = {"_replace", "_fields", "_asdict", "_make"}
FREE_TO_REACH = {
    "reactor/time/trio_internals.py",  # whose job is trio's private parts
}


def part_of(path):
    steps = path.with_suffix("").parts
    return "/".join(steps[:2]) if steps[0] == "nodes" else steps[0]


def is_own(receiver):
    """`self`, `cls` or `super()`, through which a subclass uses the protected members of its bases."""
    return getattr(receiver, "id", "") in ("self", "cls") or ast.unparse(receiver) == "super()"


def trees():
    paths = (path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return {path: ast.parse((ROOT / path).read_text("utf-8")) for path in paths}


def defined_names(node):
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            targets = getattr(member, "targets", [getattr(member, "target", member)])
            yield from (getattr(target, "id", getattr(target, "name", "")) for target in targets)
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node.value):
        yield node.attr


def test_no_part_reaches_a_private_member_of_anothers_object():
    definers, reached, facade_users = defaultdict(set), [], []
    for path, tree in trees().items():
        for node in ast.walk(tree):
            for name in defined_names(node):
                definers[name].add(part_of(path))
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1:2] != "_":
                reached += [] if is_own(node.value) else [(path, node)]
            elif isinstance(node, ast.ImportFrom) and node.module == "nodes" and path.parts[0] == "nodes":
                facade_users.append(path.as_posix())
    for name, parts in definers.items():
        if "reactor" in parts and name.endswith("_"):  # the core implements `Node`, whose base is reactor's `Owner`
            parts.add("nodes/core")
    breaches = [
        f"{path}:{node.lineno} {node.attr}"
        for path, node in reached
        if definers[node.attr] and part_of(path) not in definers[node.attr]
        if node.attr not in OF_NAMED_TUPLES and path.as_posix() not in FREE_TO_REACH
    ]
    assert len(reached) > 100
    assert (breaches, facade_users) == ([], [])
