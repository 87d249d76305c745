"""The API reference is up to date, and shows what users are meant to use."""

import re

import pytest

from tests.manual import PAGES, examples
from tools.reference.pages import COMMAND, FOLDER, Reference
from tools.reference.surface import GIVEN


@pytest.fixture(scope="module")
def files():
    return Reference().files()


def names(files, package):
    return set(re.findall(r"^## (.*)", files[f"{package}.md"], re.MULTILINE))


def entry(files, package, name):
    return files[f"{package}.md"].split(f"\n## {name}\n")[1].split("\n## ")[0]


def test_the_reference_is_up_to_date(files):
    stored = {page.name: page.read_text("utf-8") for page in FOLDER.glob("*.md")}
    stale = sorted(name for name in files | stored if files.get(name) != stored.get(name))
    assert not stale, f"docs/reference is stale: run `{COMMAND}`, and commit the result"


def test_it_has_every_name_that_the_manual_imports(files):
    for page in PAGES:
        for package, imported in re.findall(r"^from (\S+) import (.*)", "".join(examples(page)), re.MULTILINE):
            if f"{package}.md" in files:
                assert set(imported.split(", ")) <= names(files, package), (
                    f"{page.name}: see tools/reference/surface.py"
                )


def test_it_leaves_out_what_is_for_the_engines_own_use(files):
    assert not {"Loop", "Runtime", "Owner"} & names(files, "reactor")
    assert not {"Stage", "Atlas"} & names(files, "render")
    assert not re.search(r"`_[a-z]", "".join(files.values()))
    for package, given in GIVEN.items():
        assert set(given.split()) <= names(files, package)


def test_a_class_links_to_a_public_base_and_shows_the_members_of_a_hidden_one(files):
    sprite = entry(files, "nodes", "Sprite")
    assert "[`Pickable`](nodes.md#pickable)" in sprite and "destroy(" not in sprite
    assert "`animate(" in sprite and "Animated" not in sprite


def test_each_property_has_a_line_with_its_type_default_and_doc(files):
    assert "\n- `position: Pair -> Vector = (0, 0)`: In pixels, with y down.\n" in entry(files, "nodes", "Node")
    assert "\n- `motion: Motion = Motion.DYNAMIC`: " in entry(files, "nodes", "Body")
    assert "\n- `weave: Weave`, fixed: " in entry(files, "nodes", "Cloth")
    assert "`position: " not in entry(files, "nodes", "Body")


def test_the_games_entry_has_all_that_a_game_can_call(files):
    game = entry(files, "nodes", "Game")
    assert "async play(" in game and "simulate(" in game
    assert "runtime" not in game and "services" not in game
