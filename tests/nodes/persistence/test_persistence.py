"""Keeping the marked properties of nodes in a save."""

import enum
import json
import shutil
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pytest
import trio

from nodes import (
    Body,
    Character,
    Crowd,
    Game,
    Node,
    Property,
    Scene,
    TreeState,
    capture_state,
    persistent,
    properties_of,
    register,
    restore_state,
)
from physics import Box, Circle
from reactor import SaveError
from tests.kit import in_game


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


@dataclass
class Item:
    name: str


@dataclass
class Progress:
    rooms: dict[str, TreeState] = field(default_factory=dict)


@persistent("position", "velocity", "health")
class Creature(Body):
    health = Property(3)

    def __init__(self, **options):
        super().__init__(Circle(5), **options)


@persistent("mood", "bag", "visited")
class Hero(Creature):
    mood: Mood = Mood.CALM
    bag: tuple[Item, ...] = ()
    visited = None
    unmarked = 0


@persistent
class Coin(Node):
    pass


@register(name="DroppedLoot")
@persistent("position", "mood")
class Loot(Node):
    def __init__(self, mood: Mood, **options):
        super().__init__(**options)
        self.mood = mood
        self.lid = persistent(self.add(Node(name="Lid")), "rotation")

    def start(self):
        self.started_at = self.position


class Cave(Scene):
    gravity = (0, 100)

    def build(self):
        self.hero = self.add(Hero())
        self.shelf = self.add(Node(name="Shelf", position=(0, 50)))
        self.coins = [self.shelf.add(Coin(position=(x, 0))) for x in range(4)]
        self.bats = persistent(self.add(Crowd()), "contents")


def visit(body, folder, build=Cave.build):
    """Play a cave from what is saved, call `body(cave, problems)`, and save."""

    async def main(game):
        save, cave = game.saves.open("slot", Progress), Cave()
        game.spawn(game.play, cave)
        await trio.sleep(0.25)
        build(cave)
        result = await body(cave, restore_state(cave, save.data.rooms.get("cave")))
        save.data.rooms["cave"] = capture_state(cave)
        save.write()
        return result

    return Game(main, title="Cave").simulate(save_folder=folder).value


async def adventure(cave, _):
    hero = cave.hero
    hero.health, hero.mood, hero.bag, hero.visited, hero.unmarked = 1, Mood.ANGRY, (Item("rope"),), {(1, 2)}, 7
    hero.position, hero.velocity = (1 / 3, 2), (30, -0.1)
    cave.coins[0].destroy()
    cave.coins[2].destroy()
    cave.shelf.add(Loot(Mood.ANGRY, position=(8, 9))).lid.rotation = 1
    cave.bats.insert([(1, 2), (300, 400)])


async def look(cave, problems):
    hero = cave.hero
    loot = [(each.mood, each.started_at, each.lid.rotation) for each in cave.shelf.children if isinstance(each, Loot)]
    return {
        "hero": (hero.health, hero.mood, hero.bag, hero.visited, hero.unmarked, hero.position, hero.velocity),
        "coins": [coin.alive for coin in cave.coins],
        "loot": loot,
        "bats": cave.bats.positions.tolist(),
        "problems": problems,
    }


AFTER_THE_ADVENTURE = {
    "hero": (1, Mood.ANGRY, (Item("rope"),), {(1, 2)}, 0, (1 / 3, 2), (30, -0.1)),
    "coins": [False, True, False, True],
    "loot": [(Mood.ANGRY, (8, 9), 1)],
    "bats": [[1, 2], [300, 400]],
    "problems": [],
}


def test_marked_values_and_taken_and_spawned_nodes_come_back_run_after_run(tmp_path):
    visit(adventure, tmp_path)
    assert [visit(look, tmp_path) for _ in range(2)] == [AFTER_THE_ADVENTURE] * 2


def test_a_state_of_version_1_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("version_1.json"), tmp_path / "slot.json")
    assert visit(look, tmp_path) == AFTER_THE_ADVENTURE


def test_a_node_is_the_same_one_though_it_is_renamed_moved_or_outlives_its_namesakes(tmp_path):
    async def rearrange(cave, _):
        cave.coins[1].name = "Lucky"
        cave.coins[1].reparent(cave.add(Loot(Mood.CALM)))
        cave.coins[2].reparent(None)
        cave.coins[3].reparent(cave.hero)

    async def parents(cave, problems):
        return [coin.alive and coin.parent.name for coin in cave.coins], problems

    visit(adventure, tmp_path)
    visit(rearrange, tmp_path)
    assert visit(parents, tmp_path) == ([False, "Loot", False, "Hero"], [])


def test_what_a_new_release_has_changed_is_reported_and_the_rest_is_restored(tmp_path, caplog):
    @persistent("position", "mood", "lives")
    class NewHero(Node):
        name = "Hero"
        mood: tuple[int, int] = (0, 0)
        lives = 5

    def build(cave):
        cave.hero, cave.key = cave.add(NewHero()), cave.add(Coin(name="Key"))
        persistent(cave.add(Crowd(name="Crowds")), "contents")

    async def body(cave, problems):
        return (cave.hero.position, cave.hero.mood, cave.hero.lives, cave.key.alive), problems

    visit(adventure, tmp_path)
    state, problems = visit(body, tmp_path, build)
    assert state == ((1 / 3, 2), (0, 0), 5, True)
    assert '"Crowd" is left out: there is no "Crowd" (did you mean "Crowds"?)' in problems
    assert 'the "mood" of "Hero" is left out: Expected `tuple`, got `int`' in problems
    assert 'the "health" of "Hero" is left out: it is no longer persistent' in problems
    assert all(problem in caplog.text for problem in problems)


def test_a_file_sets_only_marked_names_and_makes_only_marked_registered_classes(tmp_path):
    visit(adventure, tmp_path)
    document = json.loads((tmp_path / "slot.json").read_text())
    state = document["data"]["rooms"]["cave"]
    state["values"]["Hero"] |= {"unmarked": 9, "__class__": "Coin", "health": "many"}
    for number, name in enumerate(["Sprite", "Coin", "os.system"], 7):
        state["values"][f"+{number}"], state["spawned"][f"+{number}"], state["parents"][f"+{number}"] = {}, name, "."
    (tmp_path / "slot.json").write_text(json.dumps(document))

    async def body(cave, problems):
        return cave.hero.unmarked, cave.hero.health, len(cave.children), len(problems)

    assert visit(body, tmp_path) == (0, 3, 3, 6)


@in_game
async def test_a_tree_can_be_put_back_while_it_plays_but_for_what_has_been_destroyed(scene):
    hero, coin, loot = scene.add(Hero()), scene.add(Coin()), Loot(Mood.CALM)
    restore_state(scene, None)
    scene.add(loot)
    hero.visited = [1]
    state = capture_state(scene)
    hero.visited.append(2)
    hero.pause()
    scene.add(Loot(Mood.ANGRY))
    coin.destroy()
    assert restore_state(scene, state) == [
        '"Coin" is left out: "Coin" has been destroyed, and only a tree that is built afresh has it'
    ]
    assert hero.visited == [1]
    assert [each.mood for each in scene.children if isinstance(each, Loot)] == [Mood.CALM]


@in_game
async def test_what_listeners_do_as_a_taken_coin_goes_again_is_undone(scene):
    def room():
        root = scene.add(Node())
        hero, coin = root.add(Hero()), root.add(Coin())
        coin.destroyed.connect(lambda: (setattr(hero, "health", hero.health + 1), root.add(Loot(Mood.CALM))))
        return root, hero, coin

    root, _, coin = room()
    restore_state(root, None)
    coin.destroy()
    again, hero, _ = room()
    restore_state(again, capture_state(root))
    assert (hero.health, [child.name for child in again.children]) == (4, ["Hero", "Loot"])


@in_game
async def test_a_hero_with_a_state_of_its_own_belongs_to_no_room(scene):
    room, hero = scene.add(Node()), Hero()
    room.add(hero)
    restore_state(room, None)
    restore_state(hero, None)
    assert capture_state(room) == TreeState()
    hero.reparent(scene)
    assert capture_state(room) == TreeState()
    assert capture_state(hero).values["."]["health"] == 3


@in_game
async def test_what_could_not_come_back_is_refused_as_it_is_captured(scene):
    @register(name="NeedyLoot")
    @persistent
    class Needy(Node):
        def __init__(self, kind):
            super().__init__()

    def refusal(change):
        root = scene.add(Node())
        hero = root.add(Hero())
        restore_state(root, None)
        change(root, hero)
        with pytest.raises(SaveError) as caught:
            capture_state(root)
        return str(caught.value)

    assert "both @register and @persistent" in refusal(lambda root, _: root.add(Coin()))
    assert 'its constructor needs "kind"' in refusal(lambda root, _: root.add(Needy(1)))
    assert "its parent was added after" in refusal(lambda root, _: root.add(Node()).add(Loot(Mood.CALM)))
    assert 'no "helth" (did you mean "health"?)' in refusal(lambda _, hero: persistent(hero, "helth"))
    assert '"visited" cannot be stored' in refusal(lambda root, hero: setattr(hero, "visited", root))
    with pytest.raises(SaveError, match="call restore_state"):
        capture_state(scene)
    with pytest.raises(TypeError, match=r"Coin\.path cannot be set"):
        persistent(Coin(), "path")


@pytest.mark.parametrize("make", [Node, Crowd, lambda: Body(Box(2, 2)), lambda: Character(Box(2, 2))])
@in_game
async def test_each_property_of_the_engines_that_holds_data_can_be_marked(scene, make):
    node = scene.add(make())
    persistent(node, *properties_of(type(node)).keys() - {"shape"})
    restore_state(node, None)
    node.position, node.scale, node.tint, node.groups = (1, 2), 3, (1, 0, 0), ["foes"]
    state = capture_state(node)
    twin = persistent(scene.add(make()), *state.values["."])
    assert restore_state(twin, state) == []
    assert capture_state(twin) == state


@pytest.mark.parametrize("room_first", [False, True])
@in_game
async def test_what_a_hero_has_picked_up_comes_back_once_whichever_is_restored_first(scene, room_first):
    def restored(room_state, hero_state):
        room = scene.add(Node())
        hero, loot = room.add(Hero()), room.add(Loot(Mood.CALM))
        for root, state in [(hero, hero_state), (room, room_state)][:: -1 if room_first else 1]:
            assert restore_state(root, state) == []
        return room, hero, loot

    room, hero, loot = restored(None, None)
    loot.reparent(hero)
    room, hero, _ = restored(capture_state(room), capture_state(hero))
    assert [node.parent for node in room.walk() if isinstance(node, Loot)] == [hero]


@in_game
async def test_a_room_refuses_to_capture_a_hero_who_is_only_carried_through_it(scene):
    hero, room = Hero(), Scene()
    scene.game.spawn(partial(scene.game.play, room, carry=hero))
    await scene.game.tick
    restore_state(room, None)
    with pytest.raises(SaveError, match=r"Hero: it is carried .* Call restore_state on the carried node"):
        capture_state(room)
    restore_state(hero, None)
    assert not capture_state(room).values and list(capture_state(hero).values) == ["."]
