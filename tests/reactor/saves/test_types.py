"""Whatever `write` accepts comes back equal and of the same types."""

import datetime
import functools
import json
import math
import operator
import random
import re
import tempfile
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field, make_dataclass
from decimal import Decimal
from enum import Enum, Flag, IntEnum, StrEnum
from typing import Annotated, Any, Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar
from uuid import UUID

import msgspec
import numpy as np
import numpy.typing as npt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from pyglm import glm

from reactor import SaveError, Vector
from tests.reactor.saves.kit import exactly, file, run

T = TypeVar("T")


@dataclass(frozen=True)
class Item:
    name: str = ""


@dataclass(frozen=True, slots=True)
class Sword(Item):
    damage: float = 1


@dataclass(frozen=True)
class Potion:
    name: str = ""


class Level(IntEnum):
    LOW, HIGH = 1, 2


class Suit(StrEnum):
    ONE, RED = "1", "red"


class Way(Enum):
    UP, DOWN = (0, -1), (0, 1)


class Keys(Flag):
    GOLD, IRON = 1, 2


class Cell(NamedTuple):
    x: int
    y: float = 0


class Door(msgspec.Struct, tag=True, frozen=True, rename="upper"):
    locked: bool = False


class Trap(msgspec.Struct, tag=True, frozen=True, omit_defaults=True):
    locked: bool = False


class Stats(TypedDict):
    wins: int
    way: NotRequired[Way]


@dataclass
class Box(Generic[T]):
    content: T


@dataclass
class Tree:
    children: "list[Tree | Potion] | tuple[Tree, ...]"


def round_trip(kind, value):
    """What the next run finds, after a write of `value` in the field `kept`. A refusal must leave the file alone."""
    holder = make_dataclass("Holder", [("kept", kind | None if kind is not Any else Any, None)])

    def store(game):
        save = game.saves.open("slot", holder)
        save.write()
        save.data.kept = value
        save.write()

    def load(game):
        save = game.saves.open("slot", holder)
        assert save.problem is None
        return save.data.kept

    with tempfile.TemporaryDirectory() as folder:
        try:
            run(store, folder)
        except SaveError:
            assert run(load, folder) is None
            raise
        with open(f"{folder}/slot.json", encoding="utf-8") as stored:  # noqa: PTH123
            json.load(stored, parse_constant=pytest.fail)
        return run(load, folder)


FLOATS = st.floats() | st.sampled_from([math.nan, math.inf, -math.inf, -0.0, 5e-324, 1.0, 1e22])
INTS = st.integers() | st.sampled_from([0, 1, 2**53 + 1, -(2**63) - 1, 2**64, 10**400])
TEXTS = st.text(max_size=3) | st.sampled_from(["$type", "value", "1", "red", "inf", "tuple", "\0"])
PAIRS = st.builds(Vector, FLOATS, FLOATS)
DTYPES = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.unsigned_integer_dtypes() | arrays.floating_dtypes()
DTYPES |= arrays.complex_number_dtypes() | arrays.unicode_string_dtypes(endianness="=", max_len=2)
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
SWORDS = st.builds(Sword, TEXTS, FLOATS | INTS)

# Each is an annotation, with a strategy for the values that fit it.
BUILT_IN_KEYS = [
    (int, INTS | st.builds(np.int16, st.integers(-9, 9))),
    (float, FLOATS | INTS | st.builds(np.float32, st.floats(width=32))),
    (bool, st.booleans()),
    (str, TEXTS),
    (type(None), st.none()),
    (bytes, st.binary(max_size=3)),
    (datetime.datetime, st.datetimes(timezones=st.sampled_from([None, datetime.UTC])).map(lambda t: t.replace(fold=0))),
    (datetime.timedelta, st.timedeltas()),
    (Decimal, st.decimals(allow_nan=False)),
    (UUID, st.uuids()),
    (tuple[float, float], st.tuples(FLOATS, INTS)),
]
KEYS = [
    *BUILT_IN_KEYS,
    (Literal["red", 1], st.sampled_from(["red", 1])),
    *((kind, st.sampled_from(kind)) for kind in (Level, Suit, Way, Keys)),
    (Item, st.builds(Item, TEXTS) | SWORDS),
    (Sword, SWORDS),
    (Potion, st.builds(Potion, TEXTS)),
    (Cell, st.builds(Cell, INTS, FLOATS)),
    *((kind, st.builds(kind, st.booleans())) for kind in (Door, Trap)),
]
BUILT_IN_OTHERS = [
    (np.ndarray, ARRAYS),
    (Vector, PAIRS | PAIRS.map(operator.pos) | st.tuples(FLOATS, FLOATS)),
    (tuple[float, float], PAIRS),
    (glm.vec3, st.builds(glm.vec3, *[st.floats(width=32)] * 3)),
    (glm.ivec2, st.builds(glm.ivec2, st.integers(-9, 9))),
]


def any_of(leaves):
    return st.one_of(values for _, values in leaves)


ANY_KEY = st.recursive(
    any_of(BUILT_IN_KEYS), lambda key: st.tuples(key, key) | st.frozensets(key, max_size=2), max_leaves=3
)
ANYTHING = st.recursive(
    ANY_KEY | any_of(BUILT_IN_OTHERS),
    lambda part: st.lists(part, max_size=2) | st.tuples(part) | st.dictionaries(ANY_KEY | TEXTS, part, max_size=2),
    max_leaves=4,
)


def union(members):
    return functools.reduce(operator.or_, (kind for kind, _ in members)), any_of(members)


def sequence(declared, actual, item):
    kind = tuple[item[0], ...] if declared is tuple else declared[item[0]]
    return kind, st.lists(item[1], max_size=3).map(declared) | st.lists(item[1], max_size=3).map(actual)


def mapping(actual, key, item):
    return dict[key[0], item[0]], st.dictionaries(key[1], item[1], max_size=3).map(actual)


def record(part, unique):
    kind = make_dataclass(f"Record{unique.hex}", [("part", part[0])])
    return kind, st.builds(kind, part[1])


def unions(kinds):
    return st.lists(kinds, min_size=2, max_size=3).map(union)


KEY_KINDS = st.sampled_from([*KEYS, (Any, ANY_KEY)]) | unions(st.sampled_from(KEYS))
ORDERED = st.sampled_from([list, tuple, deque])
KINDS = st.recursive(
    st.sampled_from([*KEYS, *BUILT_IN_OTHERS, (Any, ANYTHING)])
    | st.builds(sequence, st.sampled_from([set, frozenset]), st.sampled_from([set, frozenset, list]), KEY_KINDS),
    lambda kinds: st.one_of(
        unions(kinds),
        st.builds(sequence, ORDERED, ORDERED, kinds),
        st.builds(
            mapping, st.sampled_from([dict, dict, OrderedDict, functools.partial(defaultdict, list)]), KEY_KINDS, kinds
        ),
        st.builds(lambda a, b: (tuple[a[0], b[0]], st.tuples(a[1], b[1])), kinds, kinds),
        st.builds(record, kinds, st.uuids()),
    ),
    max_leaves=5,
)


@settings(max_examples=100)
@given(KINDS, st.data())
def test_a_value_that_fits_its_annotation_comes_back_exactly(kind, data):
    values = data.draw(st.lists(kind[1], min_size=1, max_size=3))
    assert exactly(round_trip(list[kind[0]], values)) == exactly(values)


ODDITIES = ["\ud800", "\ud83d\ude00", {"\udfff": 1}, 10**5000, -(10**4299), {10**5000}, {10**5000: 1}, 1j, range(2)]
MISFITS = st.sampled_from(range(len(ODDITIES))).map(lambda index: ODDITIES[index])  # some have no repr


@settings(max_examples=60)
@given(KINDS, st.data())
def test_any_other_value_comes_back_exactly_or_is_refused_by_its_field(kind, data):
    value = data.draw(KINDS.flatmap(operator.itemgetter(1)) | ANYTHING | MISFITS)
    try:
        assert exactly(round_trip(list[kind[0]], [value])) == exactly([value])
    except SaveError as error:
        assert "at `$.kept" in str(error)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (dict, {10: 3, "10": 4, (1, 2): {5}, None: b"\0", 2.5: (), True: math.inf}),
        (dict[int | str, int], {10: 3, "10": 5}),
        (dict[tuple[int, int], Item], {(0, -1): Sword("Edge", 9), (2, 3): Item("Rope")}),
        (dict[str, Any], {"$type": "tuple", "value": [1]}),
        (list[Sword | Potion], [Potion("a"), Sword("a")]),
        (list[float], [0, 0.0, -0.0, 10**400, math.nan]),
        (list[Suit | str], ["red", Suit.RED]),
        (dict[int, int] | dict[str, int], {"1": 2}),
        (tuple[int, ...] | str, [1]),
        (npt.NDArray[np.uint8], np.arange(24, dtype="u1").reshape(2, 3, 4).T),
        (list[float], np.array([0.1], "f4")),
        (list, [glm.quat(1, 2, 3, 4), glm.mat3x2(1, 2, 3, 4, 5, 6), glm.bvec2(True), np.True_, np.str_("a")]),
        (dict[str, int], Counter(a=0, b=-1)),
        (deque[int], deque([1], maxlen=5)),
        (Keys, Keys.GOLD | Keys.IRON),
        (Stats, {"wins": 1, "way": Way.UP}),
        (Box[Box[Level]], Box(Box(Level.LOW))),
        (list[np.float32], [np.float32(0.1), np.float32("inf"), 0]),
        (Tree, functools.reduce(lambda tree, _: Tree([tree, Potion()]), range(30), Tree(()))),
    ],
    ids=lambda value: "",
)
def test_what_games_keep_comes_back_exactly(kind, value):
    assert exactly(round_trip(kind, value)) == exactly(value)


@dataclass
class Volume:
    level: float = 1.0
    square: float = field(init=False)

    def __post_init__(self):
        self.level = min(self.level, 1.0)
        self.square, self.label = self.level**2, "volume"


def changed(value, **attributes):
    vars(value).update(attributes)
    return value


def test_a_field_that_post_init_first_sets_keeps_its_later_value():
    assert round_trip(Volume, changed(Volume(), square=0.5)).square == 0.5


@dataclass
class Run:
    seed: int = 1

    def __post_init__(self):
        self.visited, self.best, self.random = set(), Item(), random.Random(self.seed)


def test_an_attribute_that_post_init_adds_keeps_its_later_value_or_is_refused():
    found = round_trip(Run, changed(Run(), visited={(1, 2)}))
    assert (found.visited, found.best, found.random.random()) == ({(1, 2)}, Item(), random.Random(1).random())
    with pytest.raises(SaveError, match=r"declare it as a field.* at `\$\.kept\.best`"):
        round_trip(Run, changed(Run(), best=Sword()))


@pytest.mark.parametrize("kind", [Vector, glm.dvec2, glm.dvec2 | int, tuple[float, float], Any])
def test_a_vector_that_arithmetic_gives_fits_wherever_a_vector_does(kind):
    moved = Vector(1, 2) + (0.1, 0)  # noqa: RUF005
    assert exactly(round_trip(dict[kind, kind], {moved: moved})) == exactly({moved: moved})


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (int, True, "Expected `int`, got `bool` - at `$.kept`"),
        (int, Level.LOW, "got `Level` (name `Level` in the annotation)"),
        (int, np.float32(1), "Expected `int`, got `float`"),
        (dict, {"bag": [Item()]}, "where the annotation names it or its base class - at `$.kept['bag'][0]`"),
        (list[Item], [Item(), Potion()], "Expected `Item`, got `Potion` - at `$.kept[1]`"),
        (list[Item | Potion], [Sword("", "9")], "at `$.kept[0].damage`"),
        (list[Box[int]], [changed(Box(1), contnet=2)], 'did you mean "content"?) - at `$.kept[0]`'),
        (list[Volume], [changed(Volume(), level=2.0)], "`__post_init__` or default - at `$.kept[0].level`"),
        (Stats, {"wins": 1, "wnis": 2}, "no field 'wnis'"),
        (Annotated[int, msgspec.Meta(ge=0)], -1, ">= 0"),
        (list[str], ["", "\ud800"], "lone surrogate, which UTF-8 cannot hold - at `$.kept[1]`"),
        (list[int], [10**5000], "too many digits - at `$.kept[0]`"),
        (np.ndarray, np.array([None]), "not the dtype object"),
        (np.ndarray, np.ma.array([1]), "got `MaskedArray`"),
        (dict, defaultdict(lambda: 5), "its factory"),
        (list, CYCLE, "contains itself, or is nested more than 1,000 deep - at `$.kept[0]"),
        (list, functools.reduce(lambda part, _: [part], range(1_000), []), "more than 1,000 deep - at `$.kept[0]"),
    ],
    ids=lambda value: "",
)
def test_what_would_not_come_back_is_refused_by_its_place(kind, value, message):
    with pytest.raises(SaveError, match=re.escape(message)):
        round_trip(kind, value)


def test_a_subclass_that_the_next_run_could_not_find_is_refused():
    base = make_dataclass("Base", [])
    twins = [type("Twin", (base,), {"__module__": module}) for module in ("caves", "woods")]

    def store(game, make):
        save = game.saves.open("slot", list[base])
        save.data.append(make())
        save.write()

    with pytest.raises(SaveError, match="`Twin` in each of caves and woods"):
        run(lambda game: store(game, twins[0]))
    with pytest.raises(SaveError, match="`Late` has to be defined before the save is opened"):
        run(lambda game: store(game, lambda: make_dataclass("Late", [], bases=(base,))()))


def array(dtype, shape, *rows):
    return {"$type": "numpy.ndarray", "dtype": dtype, "shape": shape, "value": list(rows)}


@pytest.mark.parametrize(
    ("kind", "stored", "problem"),
    [
        (Item, {"$type": "Swrod"}, 'no subclass `Swrod` (did you mean "Sword"?)'),
        (Item, {"$type": "Potion"}, "no subclass `Potion`"),
        (Any, {"$type": "os.system", "value": "true"}, "names no class `os.system`"),
        (Any, {"$type": "numpy.load", "value": "x"}, "names no class `numpy.load`"),
        (Item | Potion, {"name": "Rope"}, '"$type" has to say which'),
        (Any, {"$type": "dict", "value": [[[1], 2]]}, "cannot be a key"),
        (Any, array("uint8", [1], "256"), "out of bounds"),
        (Any, array("uint8", [2, 2], "1 2 3", "4"), "row 0 has 3 items"),
        (Any, array("object", [1], "1"), "not the dtype object"),
        (Any, array("<U99999999", [9], *"abcdefghi"), "over the limit"),
        (glm.ivec2, [2**40, 0], "do not fit"),
    ],
    ids=lambda value: "",
)
def test_a_file_gets_no_type_that_the_game_has_not_named_and_no_value_is_guessed(tmp_path, kind, stored, problem):
    (tmp_path / "slot.json").write_bytes(file([stored], format_version=2))
    assert problem in run(lambda game: game.saves.open("slot", list[kind]).problem, tmp_path)


def test_a_class_that_joins_a_union_in_a_later_release_is_still_read(tmp_path):
    (tmp_path / "slot.json").write_bytes(file([{"name": "Edge", "damage": 2.0}], format_version=2))
    assert run(lambda game: game.saves.open("slot", list[Potion | Sword]).data, tmp_path) == [Sword("Edge", 2)]
