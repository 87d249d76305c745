"""The demos use the engine as a game that follows the manual would."""

import ast
import re

import pytest

from tests.kit import ROOT

DEMOS = sorted(path.parent.name for path in (ROOT / "demos").glob("*/__init__.py"))
NOT_A_GAMES = ("nodes", "reactor", "physics", "render", "exactmath", "pytest_reactor", "tools", "tests")


def syntax_of(demo):
    for path in (ROOT / "demos" / demo).rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text("utf-8")))


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demo_imports_only_what_the_reference_shows(demo):
    imported = {
        (node.module or "", alias.name) if isinstance(node, ast.ImportFrom) else (alias.name, "the whole module")
        for node in syntax_of(demo)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    from_the_engine = {(module, name) for module, name in imported if module.split(".")[0] in NOT_A_GAMES}
    shown = {
        (page.stem, name)
        for page in (ROOT / "docs" / "reference").glob("*.md")
        for name in re.findall(r"^## (\w+)", page.read_text("utf-8"), re.MULTILINE)
    }
    assert from_the_engine and not from_the_engine - shown


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demo_touches_no_private_member_but_its_own(demo):
    syntax = list(syntax_of(demo))
    members = [node for node in syntax if isinstance(node, ast.Attribute)]
    defined = {node.name for node in syntax if isinstance(node, ast.FunctionDef)}
    defined |= {node.attr for node in members if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"}
    private = {name for name in defined | {node.attr for node in members} if re.match(r"_[^_]", name)}
    assert not {name for name in private if name not in defined or name.endswith("_")}
