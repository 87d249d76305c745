"""A game can write `from package import *` for the packages that it is made of, in any order."""

import itertools

import nodes.net
import nodes.ui
import reactor
from tests.kit import python


def test_no_two_of_a_games_packages_export_different_things_under_one_name():
    clashes = [
        f"{one.__name__}.{name} and {other.__name__}.{name}"
        for one, other in itertools.combinations((nodes, nodes.net, nodes.ui, reactor), 2)
        for name in sorted({*one.__all__} & {*other.__all__})
        if getattr(one, name) is not getattr(other, name)
    ]
    assert clashes == []


def test_the_larger_parts_are_imported_only_when_a_game_or_a_scene_file_asks_for_them():
    program = """
import sys, nodes
from nodes.core.registry import type_named
assert not {"nodes.maps", "nodes.particles", "reactor.saves.codecs"} & {*sys.modules} and "TileMap" in dir(nodes)
assert type_named("TileMap") is nodes.TileMap
"""
    done = python("-c", program)
    assert done.returncode == 0, done.stderr


def test_registering_a_type_imports_only_the_module_whose_name_it_would_take():
    program = """
import sys, nodes, pytest
before = set(sys.modules)
nodes.register(type("Coin", (nodes.Node,), {}))
assert set(sys.modules) == before
with pytest.raises(ValueError, match="one of the engine's types"):
    nodes.register(type("Slider", (nodes.Node,), {}))
assert "nodes.maps" not in sys.modules
"""
    done = python("-c", program)
    assert done.returncode == 0, done.stderr


def test_each_of_the_engines_types_is_exported_by_the_name_under_which_a_file_asks_for_it():
    program = """
import nodes.ui
from nodes.core import registry
at_once = set(registry._types)
assert len(later := registry.registered_types().keys() - at_once) > 10
assert later <= {*nodes.__all__, *nodes.ui.__all__}, later
"""
    done = python("-c", program)
    assert done.returncode == 0, done.stderr
