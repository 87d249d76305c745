import copy
import math
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyglm import glm

from nodes import Node
from reactor import Vector, direction, polar

NUMBERS = st.floats(1e-3, 1e9) | st.floats(-1e9, -1e-3) | st.integers(1, 2**40)
PAIRS = st.tuples(NUMBERS, NUMBERS)


@pytest.mark.parametrize("combine", [operator.add, operator.sub, operator.mul, operator.truediv])
@given(PAIRS, PAIRS, st.sampled_from([tuple, list]))
def test_arithmetic_with_a_pair_is_that_of_pythons_floats(combine, left, right, kind):
    expected = tuple(combine(float(a), float(b)) for a, b in zip(left, right, strict=True))
    vector = Vector(*left)
    for same in (vector, vector * 1, -(-vector), vector + Vector(0, 0), glm.dvec2(0, 0) + vector):  # noqa: B002
        assert tuple(combine(same, kind(right))) == expected
    assert tuple(combine(kind(left), Vector(*right))) == expected


@given(PAIRS)
def test_a_vector_equals_the_pair_that_it_was_made_from(pair):
    for vector in (Vector(*pair), Vector(pair), Vector(list(pair)), Vector(np.array(pair, float)), Vector(pair) * 1):
        assert tuple(vector) == pair
        assert vector == pair and pair == vector and not vector != pair  # noqa: SIM202
        assert vector != (pair[0] * (1 + 1e-12), pair[1])


def test_pairs_that_are_added_to_a_position_keep_their_precision():
    node = Node()
    node.position += (0.1, 1000.1)
    node.position = node.position + (0.2, 0) + (0, 0.3)  # noqa: RUF005
    assert tuple(node.position) == (0.1 + 0.2, 1000.1 + 0.3)


def test_the_result_of_arithmetic_can_be_changed_in_place_and_the_vector_cannot():
    vector = Vector(1, 2)
    result = alias = vector * 2
    result.y = 0
    result += (0.1, 0.1)
    assert tuple(alias) == (2.1, 0.1)
    held = vector
    held += (1, 1)
    assert (tuple(held), tuple(vector)) == ((2, 3), (1, 2))
    assert isinstance(result, glm.dvec2) and glm.length(vector - (1, 0)) == 2


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda vector: pickle.loads(pickle.dumps(vector))])
def test_a_copy_is_as_exact(duplicate):
    for vector in (Vector(0.1, 0.2), Vector(0.1, 0.2) * 1):
        assert tuple(duplicate(vector) + (0.3, 0)) == (0.1 + 0.3, 0.2)  # noqa: RUF005
        assert {vector: 1}[duplicate(vector)] == 1


@pytest.mark.parametrize("other", [(None, None), ["a", "b"]])
def test_a_pair_of_other_things_is_unequal_and_cannot_be_added(other):
    assert Vector(1, 2) != other and Vector(1, 2) not in [other]
    with pytest.raises(TypeError):
        Vector(1, 2) + other


def test_a_vector_prints_as_it_is_written():
    assert str(Vector(200, 0.1)) == f"{Vector(200, 0.1)}" == "Vector(200.0, 0.1)"
    assert str(Vector(200, 0) + (0, 0.1)) == repr(-Vector(-200, -0.1)) == "Vector(200.0, 0.1)"  # noqa: RUF005


@pytest.mark.parametrize("kind", [tuple, list, Vector, np.float32, lambda pair: glm.dvec2(*pair), iter])
@pytest.mark.parametrize(
    ("method", "arguments", "expected"),
    [
        ("length", [], 5),
        ("length_squared", [], 25),
        ("normalized", [], (0.6, 0.8)),
        ("limit_length", [], (0.6, 0.8)),
        ("limit_length", [2.5], (1.5, 2)),
        ("limit_length", [6], (3, 4)),
        ("distance_to", [(8, 16)], 13),
        ("distance_squared_to", [(8, 16)], 169),
        ("direction_to", [(3, -6)], (0, -1)),
        ("direction_to", [(3, 4)], (0, 0)),
        ("dot", [(2, -1)], 2),
        ("cross", [(-4, 3)], 25),
        ("angle_to", [(-8, 6)], math.pi / 2),
        ("angle_to", [(7, 1)], -math.pi / 4),
        ("angle_to_point", [(2, 5)], 3 * math.pi / 4),
        ("rotated", [0], (3, 4)),
        ("orthogonal", [], (4, -3)),
        ("lerp", [(7, 0), 0.25], (4, 3)),
        ("lerp", [(7, 0), 2], (11, -4)),
        ("move_toward", [(9, 12), 5], (6, 8)),
        ("move_toward", [(9, 12), 11], (9, 12)),
        ("move_toward", [(9, 12), -5], (0, 0)),
        ("move_toward", [(3, 4), -5], (3, 4)),
        ("project", [(2, 2)], (3.5, 3.5)),
        ("project", [(0, 0)], (0, 0)),
        ("slide", [(0, -2)], (3, 0)),
        ("bounce", [(0, -2)], (3, -4)),
        ("reflect", [(1, 1)], (4, 3)),
        ("clamp", [(0, 5), (2, 9)], (2, 5)),
        ("snapped", [2], (4, 4)),
        ("snapped", [(0, 2.5)], (3, 5)),
    ],
)
def test_a_method_takes_any_pair(kind, method, arguments, expected):
    for vector in (Vector(3, 4), Node(position=(3, 4)).position, Vector(6, 8) / 2, glm.dvec2(3, 4) + Vector()):
        result = getattr(vector, method)(*(kind(each) if isinstance(each, tuple) else each for each in arguments))
        assert result == expected and isinstance(result, Vector if isinstance(expected, tuple) else float)
        assert vector == (3, 4)


@given(PAIRS, st.floats(-3, 3))
def test_turning_keeps_the_length_and_adds_to_the_angle(pair, angle):
    vector = Vector(pair)
    turned = vector.rotated(angle)
    assert turned.length() == pytest.approx(vector.length(), rel=2e-15)
    assert vector.angle_to(turned) == pytest.approx(angle, abs=2e-15)
    assert polar(vector.angle(), vector.length()).distance_to(vector) <= 2e-15 * vector.length()


@given(PAIRS, PAIRS)
def test_methods_round_as_pythons_floats_do(left, right):
    (a, b), (c, d), vector = map(float, left), map(float, right), Vector(left)
    assert vector.dot(right) == vector @ right == right @ vector == a * c + b * d
    assert vector.cross(vector) == 0  # which a fused multiply and add would miss
    assert vector % right == (a - c * math.floor(a / c), b - d * math.floor(b / d))
    assert divmod(vector, right) == (vector // right, vector % right)
    assert (vector.lerp(right, 0), vector.lerp(right, 1)) == (left, right)
    assert vector.direction_to(right) == direction(left, right)


def test_a_zero_vector_has_no_direction():
    zero = -Vector()
    assert (zero.normalized(), zero.limit_length(0), zero.angle(), zero.angle_to((1, 1))) == ((0, 0), (0, 0), 0, 0)


def test_powers_and_remainders_work_on_either_side_and_in_place():
    assert (Vector(3, 4) ** 2, 2 ** Vector(3, 4), 7 % Vector(3, -4)) == ((9, 16), (8, 16), (1, -1))
    result = alias = +Vector(3, 4)
    result **= 2
    result %= (5, 7)
    result[0] += 1
    assert alias == (5, 2)
    held = vector = Vector(3, 4)
    held %= 2
    assert (held, vector) == ((1, 0), (3, 4))
    with pytest.raises(TypeError):
        vector ** "two"


def test_a_method_names_a_bad_argument():
    with pytest.raises(TypeError, match="the other point must be a pair of numbers"):
        Vector().distance_to(Node())
    with pytest.raises(ValueError, match="angle must be finite"):
        Vector().rotated(math.nan)
    with pytest.raises(ValueError, match="length must be 0 or more"):
        Vector().limit_length(-1)
    with pytest.raises(ValueError, match="low must not be above high"):
        Vector().clamp((0, 1), (1, 0))
