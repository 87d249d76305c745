"""Stored samples of each format, and migrations from them. Release 0.2.0 wrote the samples of format 1."""

import json
import math
import shutil
from dataclasses import dataclass, field, replace
from decimal import Decimal
from http import HTTPStatus
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pytest

from reactor import Vector
from tests.reactor.saves.campaign import Campaign, Chest, Class, Door, Item, Sequel, Sword, first_values, sequel
from tests.reactor.saves.kit import exactly, file, run

SAMPLES = Path(__file__).parent


def load(folder, kind, **versioning):
    def body(game):
        save = game.saves.open("campaign", kind, **versioning)
        assert save.problem is None
        save.write()
        return save.data

    return run(body, folder)


@pytest.mark.parametrize("versioning", [{}, {"version": 2, "migrations": {1: lambda old: {**old}}}])
@pytest.mark.parametrize(
    ("sample", "expected"),
    [("version_1", Campaign(**first_values())), ("version_1", Sequel(**first_values())), ("version_2", sequel())],
)
def test_a_sample_opens_whole_and_again_once_it_has_been_written(tmp_path, sample, expected, versioning):
    shutil.copy(SAMPLES / sample / "campaign.json", tmp_path)
    if versioning:  # after a migration, a number has its annotated type
        expected = replace(expected, volume=1.0)
    assert [exactly(load(tmp_path, type(expected), **versioning)) for _ in range(2)] == [exactly(expected)] * 2


def test_what_is_written_is_the_sample_of_the_present_format(tmp_path):
    def store(game):
        save = game.saves.open("campaign", Sequel)
        save.data = sequel()
        save.write()

    run(store, tmp_path)
    assert (tmp_path / "campaign.json").read_text("utf-8") == (SAMPLES / "version_2/campaign.json").read_text("utf-8")


def test_a_recording_with_a_save_of_format_1_replays():
    found = run(lambda game: game.saves.open("campaign", Campaign).data, replay=SAMPLES / "version_1/campaign.jsonl")
    assert exactly(found) == exactly(Campaign(**first_values()))


def test_an_older_release_keeps_tagged_fields_that_it_does_not_know(tmp_path):
    shutil.copy(SAMPLES / "version_2/campaign.json", tmp_path)
    load(tmp_path, Campaign)
    assert exactly(load(tmp_path, Sequel)) == exactly(sequel())


@pytest.mark.parametrize("sample", ["version_1", "version_2"])
def test_a_migration_gets_the_same_plain_data_from_either_format(tmp_path, sample):
    shutil.copy(SAMPLES / sample / "campaign.json", tmp_path)
    seen = {}
    load(tmp_path, Sequel, version=2, migrations={1: lambda old: seen.update(old) or old})
    things = [{"type": "Chest", "gold": 5}, {"type": "Door", "isOpen": True}]
    expected = {"hero": "thief", "place": [0.1, -2.0], "stars": {"3": 2.5}, "seen": [[1, 2]], "things": things}
    assert exactly({name: seen[name] for name in expected}) == exactly(expected)
    if sample == "version_2":
        assert seen["loot"] == {(4, -1): {"$type": "Sword", "name": "Fang", "damage": 1}}
        assert (seen["tiles"].shape, seen["notes"]) == ((2, 3), {"$type": {10: (1, b"!")}})


def test_a_migration_may_return_the_games_own_objects_and_any_container(tmp_path):
    (tmp_path / "campaign.json").write_bytes(file({}))
    bag = (Sword("Edge"), {"$type": "Sword", "name": "Fang"}, {"name": "Rope"})
    new = {"hero": Class.THIEF, "place": (1, 2), "stars": {1: 2, "3": 4}, "things": [Door(), Chest()], "bag": bag}
    found = load(tmp_path, Campaign, version=2, migrations={1: lambda _: new | {"picture": b"!", "notes": {5: (6,)}}})
    bag, things = [Sword("Edge"), Sword("Fang"), Item("Rope")], (Door(), Chest())
    expected = Campaign(1, Class.THIEF, Vector(1, 2), {1: 2.0, 3: 4.0}, set(), things, bag, b"!", notes={"5": (6,)})
    assert exactly(found) == exactly(expected)


@pytest.mark.parametrize(
    ("kind", "stored", "expected"),
    [
        (dict[float, int], {"inf": 1, "2": 2}, {math.inf: 1, 2.0: 2}),
        (dict[int | Class, int], {"5": 1, "mage": 2}, {5: 1, Class.MAGE: 2}),
        (dict[Decimal | int, int], {"5": 1, "0.10": 2}, {5: 1, Decimal("0.10"): 2}),
        (dict[bytes | int, int], {"1234": 1, "IQ==": 2}, {1234: 1, b"!": 2}),
        (list[Decimal | float], [5, "5", 5.5], [5.0, Decimal(5), 5.5]),
        (list[float | HTTPStatus], [200, 200.0], [HTTPStatus.OK, 200.0]),
    ],
)
def test_format_1_leaves_the_types_of_keys_and_numbers_to_the_annotation(tmp_path, kind, stored, expected):
    (tmp_path / "campaign.json").write_bytes(file(stored))
    assert exactly(load(tmp_path, kind)) == exactly(expected)


def test_a_memoryview_of_format_1_opens_and_is_written_back(tmp_path):
    (tmp_path / "campaign.json").write_bytes(file(["IQ=="]))
    assert [load(tmp_path, list[memoryview]) for _ in range(2)] == [[memoryview(b"!")]] * 2


@dataclass
class Chain:
    rest: "Chain | str | None" = None


@pytest.mark.parametrize(
    ("kind", "opening", "closing"), [(list, "[", "]"), (dict, '{"a":', "}"), (Chain, '{"rest":', "}")]
)
def test_the_deepest_data_that_format_1_could_hold_opens_and_is_written_back(tmp_path, kind, opening, closing):
    deep = f"{opening * 990}null{closing * 990}"
    (tmp_path / "campaign.json").write_bytes(file("DEEP").replace(b'"DEEP"', deep.encode()))
    load(tmp_path, kind)
    assert "".join((tmp_path / "campaign.json").read_text().split()).endswith(f'2,"version":1,"data":{deep}}}')


def test_a_field_that_was_a_list_of_lists_can_become_an_array(tmp_path):
    @dataclass
    class Map:
        tiles: npt.NDArray[np.uint8] = field(default_factory=lambda: np.zeros((1, 1), "uint8"))

    (tmp_path / "campaign.json").write_bytes(file({"tiles": [[1, 2], [3, 4]]}))
    assert exactly(load(tmp_path, Map).tiles) == exactly(np.array([[1, 2], [3, 4]], "uint8"))
    assert json.loads((tmp_path / "campaign.json").read_text())["data"]["tiles"]["value"] == ["1 2", "3 4"]
