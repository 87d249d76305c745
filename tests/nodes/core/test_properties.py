"""A class declares a property once, and its constructor, writes, tweens and subclasses go by that."""

import typing

import numpy as np
import pytest
import trio

import nodes
from nodes import Clip, Node, Property, Scene, net, properties_of, ui
from nodes.core.checks import one_of, optional, positive, vector
from physics import Circle
from reactor import Pair, Vector
from tests.kit import in_game


class Lamp(Node):
    def note(self):
        self.changes += 1

    changes = 0
    reach = Property(4.0, check=positive, changed=note, doc="In pixels.")
    aim = Property((1, 0), check=vector)
    bulbs = Property(1)
    mode = Property("steady", check=one_of(["steady", "flicker"]))
    fuse = Property(None, check=optional(positive))
    path_taken = Property((), changed=note)
    socket = Property("E27", fixed="fit another lamp")


def test_the_constructor_takes_a_property_as_a_keyword_and_checks_it():
    assert (Lamp().reach, Lamp(reach=8).reach, Lamp(aim=[0, 1], x=3).aim, Lamp(x=3).position) == (4, 8, (0, 1), (3, 0))
    with pytest.raises(ValueError, match="reach must be above 0, not -1"):
        Lamp(reach=-1)
    with pytest.raises(TypeError, match=r'Lamp takes no "raech".*did you mean "reach"'):
        Lamp(raech=1)


def test_a_refused_write_changes_nothing():
    lamp = Lamp(reach=2)
    for name, value, error in (("reach", 0, ValueError), ("bulbs", 1.5, TypeError), ("mode", "off", ValueError)):
        with pytest.raises(error, match=name):
            setattr(lamp, name, value)
    assert (lamp.reach, lamp.bulbs, lamp.mode, lamp.changes) == (2, 1, "steady", 1)


def test_changed_hears_of_each_other_value_and_of_whatever_may_have_changed_in_place():
    lamp, points = Lamp(), np.zeros(3)
    lamp.reach = 4
    assert lamp.changes == 0
    lamp.reach = 5
    lamp.path_taken = points
    lamp.path_taken = points
    assert lamp.changes == 3


def test_changed_calls_a_subclasss_override():
    class Loud(Lamp):
        def note(self):
            self.changes += 10

    assert Loud(reach=1).changes == 10


def test_a_fixed_property_is_set_by_the_constructor_alone():
    assert Lamp(socket="B22").socket == "B22"
    for lamp in (Lamp(), Lamp(socket="B22")):
        with pytest.raises(AttributeError, match='"socket" cannot be changed once a Lamp has been made: fit another'):
            lamp.socket = "E14"


def test_the_table_gives_types_defaults_and_docs_with_the_bases_first():
    table = properties_of(Lamp)
    assert list(table).index("position") < list(table).index("reach")
    assert (table["reach"].default, table["reach"].doc, Lamp.reach.__doc__) == (4, "In pixels.", "In pixels.")
    found = {name: (table[name].given_type, table[name].kept_type) for name in ("reach", "aim", "bulbs", "fuse")}
    assert found == {"reach": (float,) * 2, "aim": (Pair, Vector), "bulbs": (int, int), "fuse": (float | None,) * 2}
    assert typing.get_args(table["mode"].given_type) == ("steady", "flicker")


@in_game
async def test_it_is_tweened_and_keyed_within_its_check_and_its_type(scene):
    lamp = scene.add(Lamp())
    with pytest.raises(ValueError, match='the target of "reach" must be above 0'):
        lamp.tween("reach", to=0, seconds=1)
    with pytest.raises(AttributeError, match="fit another lamp"):
        Clip(lamp, {"socket": {0: "E14"}})
    lamp.tween("reach", to=8, seconds=1)
    lamp.tween("bulbs", to=4, seconds=1)
    Clip(lamp, {"aim": {0: (0, 0), 1: (4, 8)}, "mode": {0: "steady", 0.2: "flicker"}}).play()
    await trio.sleep(0.25)
    assert (lamp.reach, lamp.bulbs, lamp.aim, lamp.mode) == (5, 2, (1, 2), "flicker")


def test_a_mistake_in_a_declaration_is_an_error_at_the_class_statement():
    with pytest.raises(TypeError, match="would share the default"):
        Property([])
    with pytest.raises(TypeError, match="both `get` and `set`"):
        Property(get=len)
    with pytest.raises(Exception, match="width") as caught:  # Python 3.11 wraps it in a RuntimeError
        type("Bad", (Node,), {"width": Property(-1.0, check=positive)})
    assert "must be above 0" in str(caught.value.__cause__ or caught.value)


def test_a_subclass_may_wrap_a_setter():
    class Dim(Lamp):
        @Lamp.reach.setter
        def reach(self, reach):
            Lamp.reach.fset(self, min(reach, 2))

    assert Dim(reach=9).reach == 2


def test_a_class_attribute_replaces_a_scenes_default_and_is_checked():
    class Heavy:
        gravity = (0, 900)

    class Level(Heavy, Scene):
        unit = 16

    assert (Level.gravity, Level().gravity, Level().unit, Scene().unit, Level().name) == ((0, 900),) * 2 + (
        16,
        100,
        "Level",
    )
    with pytest.raises(TypeError, match="gravity must be a pair"):
        type("Bad", (Scene,), {"gravity": 900})


def test_a_renamed_child_is_found_by_its_new_name():
    parent = Node()
    first, second, third = (parent.add(Node(name="Foe")) for _ in range(3))
    assert parent.find("Foe[2]") is second
    first.name = "Boss"
    assert (parent.find("Boss"), parent.find("Foe"), parent.find("Foe[2]")) == (first, second, third)
    second.destroy()
    fourth = parent.add(Node(name="Foe"))
    assert (parent.find("Foe"), parent.find("Foe[2]")) == (third, fourth)


EXPORTED = [getattr(package, name) for package in (nodes, ui, net) for name in package.__all__]
TYPES = [cls for cls in dict.fromkeys(EXPORTED) if isinstance(cls, type) and issubclass(cls, Node)]


@pytest.mark.parametrize("cls", TYPES)
def test_the_engines_nodes_declare_and_explain_every_settable_attribute(cls):
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    settable = {name for name, member in members.items() if isinstance(member, property) and member.fset}
    assert {name for name in settable if not name.startswith("_")} <= set(properties_of(cls))
    assert [name for name, declared in properties_of(cls).items() if not declared.doc] == []


@pytest.mark.parametrize("check", [lambda value, name: None, lambda value, name: value > 0])
def test_a_check_that_does_not_return_the_value_is_refused(check):
    with pytest.raises((TypeError, RuntimeError)) as caught:  # Python 3.11 wraps it
        type("Rod", (Node,), {"length": Property(3, check=check)})
    assert "returns the value to keep" in str(caught.value.__cause__ or caught.value)


@pytest.mark.parametrize(
    ("given", "meant"),
    [("linear_damping", "damping"), ("linear_velocity", "velocity"), ("angulr_damping", "angular_damping")],
)
def test_a_keyword_with_a_word_too_many_is_told_from_a_misspelt_one(given, meant):
    with pytest.raises(TypeError, match=f'did you mean "{meant}"'):
        nodes.Body(Circle(1), **{given: 1})
