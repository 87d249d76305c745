import copy
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyglm import glm

from nodes import Node
from reactor import Vector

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
