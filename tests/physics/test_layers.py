"""Collision layers that are declared in one table."""

import itertools

import pytest

from physics import Box, Circle, Cloth, Motion, Weave, World

TABLE = {"hero": ("walls", "foes"), "foes": ("walls", "foes"), "shots": ("foes",)}


def meetings(layers, names):
    return {f"{a} {b}" for a, b in itertools.combinations_with_replacement(names, 2) if layers.collides(a, b)}


def test_two_layers_of_a_table_meet_only_if_either_names_the_other():
    layers = World(layers=TABLE).layers
    assert layers.names == ("default", "hero", "foes", "shots", "walls")
    assert meetings(layers, layers.names[1:]) == {"hero foes", "hero walls", "foes foes", "foes shots", "foes walls"}


def test_a_shot_flies_through_a_wall_and_stops_at_a_foe():
    world = World(layers=TABLE)
    world.add(Box(1, 9), position=(3, 0), motion=Motion.STATIC, layer="walls")
    world.add(Box(1, 9), position=(6, 0), motion=Motion.STATIC, layer="foes")
    shot = world.add(Circle(0.5), velocity=(10, 0), layer="shots")
    while world.advance(1):
        pass
    assert shot.position[0] == pytest.approx(5, abs=0.02)


def test_a_layer_that_the_table_leaves_out_meets_all_and_one_that_it_names_follows_it():
    world = World(layers=TABLE)
    world.layers.add("later")
    Cloth(world, Weave(2, 2, 1))
    assert all(world.layers.collides(a, b) for a in ("default", "later", "cloth") for b in (*TABLE, "default"))
    world = World(layers={"hero": "default", "cloth": ["hero"]})
    Cloth(world, Weave(2, 2, 1))
    assert meetings(world.layers, world.layers.names) == {"default hero", "hero cloth"}


def test_layers_that_are_only_listed_all_meet():
    assert meetings(World(layers=("a", "b")).layers, "ab") == {"a a", "a b", "b b"}
    assert World(layers="one").layers.names == ("default", "one")


@pytest.mark.parametrize(
    ("table", "error", "words"),
    [
        ({"hero": ("walls", "fose"), "foes": ("walls",)}, ValueError, '"fose" .did you mean "foes"'),
        ({"a": "walls", "b": "wals", "c": "walls"}, ValueError, '"wals" .did you mean "walls"'),
        ({"hero": "defualt"}, ValueError, 'did you mean "default"'),
        ({"hero": None}, TypeError, "must be a string, not None"),
        ({3: "hero"}, TypeError, "must be a string, not 3"),
        (dict.fromkeys(map(str, range(32)), ()), ValueError, "at most 32"),
    ],
)
def test_a_bad_table_is_refused_and_changes_nothing(table, error, words):
    layers = World().layers
    with pytest.raises(error, match=words):
        layers.declare(table)
    assert layers.names == ("default",)


def test_names_that_are_alike_are_taken_once_each_has_a_row():
    assert World(layers={"team1": "team2", "team2": (), "balls": "walls"}).layers.collides("team1", "team2")
