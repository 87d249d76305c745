import enum
import re
import tomllib
from dataclasses import dataclass

import numpy as np
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from nodes import (
    Body,
    Cloth,
    Label,
    Material,
    Node,
    Property,
    SceneFileError,
    Sketch,
    Sprite,
    TileMap,
    WeldJoint,
    connectable,
    load_scene,
    register,
    save_scene,
    ui,
)
from physics import Box, Circle, Motion, Weave
from reactor import Signal, script
from render import Image
from tests.kit import in_game
from tests.nodes.scene_files.kit import again, write


@register
class Team(enum.Enum):
    RED = 1
    BLUE = 2


@register
@dataclass
class Loot:
    gold: int
    keys: list[str]


@register(unsaved=["target"])
class Guard(Body):
    shouted = Signal[str]()
    team: Team = Team.RED
    loot: Loot | None = None
    friend: "Guard | None" = None
    target: object = None

    def __init__(self, health: int = 10, **options) -> None:
        super().__init__(Circle(4), motion=Motion.KINEMATIC, **options)
        self.health = self.most = health
        self.hat = self.add(Node(name="Hat"))
        self.boots = self.add(Node(name="Boots"))
        self.heard = []
        self.shouted.connect(self.hear)

    def start(self) -> None:
        self.add(Node(name="Shadow"))
        self.shouted.connect(lambda _: None)

    @script
    async def shoot(self) -> None:
        self.parent.add(Node(name="Arrow"))

    @connectable
    def hear(self, words: str) -> None:
        self.heard.append(words)

    def gossip(self, words: str) -> None: ...


@register
class Gambler(Node):
    def __init__(self) -> None:
        super().__init__(rotation=self.game.random.random())
        for _ in range(self.game.random.randrange(1, 1_000) % 50):
            self.add(Node())


@register
class Frame(Node):
    def __init__(self, picture: Node) -> None:
        super().__init__()
        self.add(Node(name="Mount")).add(picture)


@register
class Streak(Node):
    width = Property(4.0, doc="In pixels.")
    segments = Property(8, fixed="make a new one")
    age = Property(0.0, saved=False)

    def __init__(self, **options) -> None:
        super().__init__(**options)
        self.z = -1


class Unregistered(Node):
    pass


def test_a_file_says_only_what_differs_from_a_fresh_node(tmp_path):
    level = Node(name="Level")
    floor = level.add(Body(Box(100, 10), motion=Motion.STATIC, name="Floor", position=(0, 50.5)))
    guard = level.add(Guard())
    guard.hat.visible = False
    level.add(WeldJoint(floor, guard))
    guard.shouted.connect(level.add(Guard(3)).hear)
    save_scene(level, tmp_path / "level.toml")
    expected = """
        [root]
        type = "Node"
        name = "Level"

        [node.Floor]
        type = "Body"
        shape = { type = "Box", width = 100, height = 10 }
        position = [0, 50.5]
        motion = "static"

        [node.Guard]
        type = "Guard"
        connect.shouted = "Guard[2].hear"

        [node."Guard/Hat"]
        visible = false

        [node.WeldJoint]
        type = "WeldJoint"
        a = { node = "Floor" }
        b = { node = "Guard" }

        [node."Guard[2]"]
        type = "Guard"
        health = 3
    """
    assert (tmp_path / "level.toml").read_text("utf-8") == write(tmp_path, expected).read_text("utf-8")


def test_a_games_own_properties_values_and_references_come_back(tmp_path):
    level = Node()
    one, two = level.add(Guard(7, position=(1, 2))), level.add(Guard())
    one.health, one.team, one.loot, one.friend, two.friend, one.target = 2, Team.BLUE, Loot(5, ["a"]), two, one, print
    one.x = 9
    one.boots.destroy()
    one.hat.name = "Helmet"
    one.hat.add(Label("!"))
    one, two = again(level, tmp_path).children
    assert (one.health, one.most, one.team, one.loot, one.target) == (2, 7, Team.BLUE, Loot(5, ["a"]), None)
    assert (one.friend, two.friend, tuple(one.position)) == (two, one, (9, 2))
    assert [node.name for node in one.walk()] == ["Guard", "Helmet", "Label"]


def test_a_games_declared_properties_come_back_whether_given_set_or_fixed(tmp_path):
    level = Node()
    level.add(Streak(width=8, segments=3)).width = 2
    level.add(Streak()).width = 5
    level.add(Streak()).age = 9
    loaded = again(level, tmp_path).children
    assert [(each.width, each.segments, each.age) for each in loaded] == [(2, 3, 0), (5, 8, 0), (4, 8, 0)]
    assert "set." not in (tmp_path / "first.toml").read_text("utf-8")


def test_a_widget_with_an_image_is_saved_while_no_game_runs(tmp_path):
    again(ui.Canvas(ui.Image("sheet.png")), tmp_path)
    assert "position" not in (tmp_path / "first.toml").read_text("utf-8")


def test_a_games_own_use_of_a_fixed_propertys_name_comes_back(tmp_path):
    @register
    class Banner(Cloth):
        damping: str

        def __init__(self) -> None:
            super().__init__(Weave(2, 2, 9))
            self.damping = "dry"

    banner = Banner()
    banner.damping = "wet"
    assert again(banner, tmp_path).damping == "wet"


def test_a_changed_property_comes_back_although_the_constructor_sets_it(tmp_path):
    trail = Streak()
    trail.z = 3
    assert again(trail, tmp_path).z == 3


@in_game
async def test_what_constructors_hooks_and_scripts_make_is_not_saved_twice(scene, tmp_path):
    level = scene.add(Node())
    level.add(Guard())
    await trio.sleep(0.1)
    assert [node.name for node in save_scene(level, tmp_path / "a.toml")] == ["Shadow", "Arrow"]
    loaded = scene.add(load_scene(tmp_path / "a.toml"))
    await trio.sleep(0.1)
    assert [node.name for node in loaded.walk()] == ["Node", "Guard", "Hat", "Boots", "Shadow", "Arrow"]
    loaded.find("Guard").shouted.emit("halt")
    assert loaded.find("Guard").heard == ["halt"]

    save_scene(level, tmp_path / "a.toml", keep=[level.find("Arrow")], leave_out=[level.find("Guard/Hat")])
    assert [node.name for node in load_scene(tmp_path / "a.toml").walk()] == ["Node", "Guard", "Boots", "Arrow"]


@in_game
async def test_saving_does_not_change_the_game(scene, tmp_path):
    level = scene.add(Node())
    level.add(Gambler())
    before = scene.game.digest()
    save_scene(level, tmp_path / "a.toml")
    assert scene.game.digest() == before
    assert load_scene(tmp_path / "a.toml").find("Gambler").rotation == level.find("Gambler").rotation


def test_a_node_that_a_constructor_was_given_is_saved_once(tmp_path):
    picture = Label("Hi", name="Picture")
    picture.add(Node(name="Sticker"))
    loaded = again(Frame(picture), tmp_path)
    assert [node.name for node in loaded.walk()] == ["Frame", "Mount", "Picture", "Sticker"]
    assert loaded.find("Mount/Picture").text == "Hi"


def test_an_instance_stays_one_and_follows_its_file(tmp_path):
    text = '[root]\ntype = "Node"\nz = 1\n[node.Guard]\ntype = "Guard"\n[node.Sign]\ntype = "Label"\ntext = "old"'
    post, level = write(tmp_path, text, "post.toml"), Node()
    level.add(load_scene(post, name="North", overrides={"Guard": {"health": 4}})).find("Guard/Hat").z = 2
    level.add(load_scene(post, name="South")).find("Guard").destroy()
    again(level, tmp_path)
    write(tmp_path, text.replace("old", "new"), "post.toml")
    level = load_scene(tmp_path / "first.toml")
    assert [level.find(f"{side}/Sign").text for side in ("North", "South")] == ["new", "new"]
    assert (level.find("North/Guard").most, level.find("North/Guard/Hat").z) == (4, 2)
    assert [child.name for child in level.find("South").children] == ["Sign"]
    with pytest.raises(SceneFileError, match="North is an instance of that very file"):
        save_scene(level, post)


def test_a_material_that_two_nodes_share_is_shared_again_but_not_between_instances(tmp_path):
    level, glow = Node(), Material("glow.glsl", amount=0.5, color=(1, 0, 0))
    for material in glow, glow, Material("glow.glsl"):
        level.add(Node(material=material))
    one, two, three = (child.material for child in again(level, tmp_path).children)
    assert one is two is not three
    assert (one.amount, one.color) == (0.5, (1, 0, 0))
    assert load_scene(tmp_path / "first.toml").children[0].material is not one


@settings(max_examples=40)
@given(
    names=st.lists(st.text("a/.[]2\"'\\\n é", max_size=4), max_size=5),
    text=st.text(st.characters(exclude_categories=["Cs"]), max_size=9),
    x=st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_name_text_and_number_comes_back_exactly(tmp_path_factory, names, text, x):
    level = Node()
    for name in names:
        level.add(Label(text, name=name, position=(x, 0))).add(Node(name=name))
    loaded = again(level, tmp_path_factory.mktemp("names"))
    assert [(child.name, child.children[0].name, child.text, child.x) for child in loaded.children] == [
        (name, name, text, x) for name in names
    ]


@in_game
async def test_all_that_cannot_be_saved_is_named_and_the_old_file_stays(scene, tmp_path):
    level, outsider, points = scene.add(Node(name="Cave")), scene.add(Guard(name="Outsider")), np.zeros((2, 2))
    level.add(Sprite(Image.WHITE))
    level.add(Node(name="Shiny", material=Material("vec4 shade(vec4 color, vec2 uv) { return color; }")))
    level.add(Body(Circle(1), force_law=lambda *_: (0, 0)))
    level.add(ui.ListView(["a"], row=lambda item: item))
    level.add(Sketch()).circle(points, 1)
    points += 1
    level.add(TileMap.from_array([[0]], "sheet.png", tile_size=16)).layer("Tiles")[0, 0] = None
    guard = level.add(Guard())
    guard.friend = outsider
    guard.shouted.connect(print)
    guard.shouted.connect(guard.gossip)
    guard.hat.reparent(level)
    old = write(tmp_path, '[root]\ntype = "Node"').read_text("utf-8")
    with pytest.raises(SceneFileError) as caught:
        save_scene(level, tmp_path / "scene.toml")
    for complaint in (
        "Cave/Sprite: image is an image that was made in memory",
        "Cave/Shiny: material has its GLSL inline",
        "Cave/Body: force_law is a function",
        "Cave/ListView: row is a function",
        "Cave/Sketch: figures were drawn from arrays that have changed",
        "Cave/TileMap/Tiles: tiles have been changed",
        "Cave/Guard: friend refers to /Level/Outsider",
        "Cave/Guard: shouted is connected to the function print",
        "Cave/Guard: shouted is connected to Guard.gossip, which needs @connectable",
        "have been moved or reordered",
    ):
        assert complaint in str(caught.value)
    level.add(Unregistered())
    with pytest.raises(SceneFileError, match="Cave/Unregistered is a Unregistered: mark that class with @register"):
        save_scene(level, tmp_path / "scene.toml")
    assert (tmp_path / "scene.toml").read_text("utf-8") == old


@pytest.mark.parametrize("content", ['[project]\nname = "game"', "reactor_scene = 2"])
def test_a_file_of_another_kind_or_a_later_version_is_not_overwritten(tmp_path, content):
    (tmp_path / "a.toml").write_text(content, "utf-8")
    with pytest.raises(SceneFileError, match="will not overwrite"):
        save_scene(Node(), tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_text("utf-8") == content


def test_a_write_that_fails_half_way_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    old = write(tmp_path, '[root]\ntype = "Node"').read_text("utf-8")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SceneFileError, match="No space left"):
        save_scene(Label("new"), tmp_path / "scene.toml")
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == [old]


def test_a_file_keeps_the_line_ends_of_windows(tmp_path):
    (tmp_path / "a.toml").write_bytes(b"reactor_scene = 1\r\n")
    save_scene(Node(), tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_bytes() == b'reactor_scene = 1\r\n\r\n[root]\r\ntype = "Node"\r\n'


def test_saving_over_a_file_keeps_each_comment_at_its_table_or_key(tmp_path):
    before = """
    # The first room.
    [root]  # of it all
    type = 'Node'
    name = "#1 = [a"

    # Mind the gap.
    [node . "Door"]
    type = "Node"
    position = [
        1,  # across
        2,
    ]  # by the wall
    groups = [
        "doors",  # and no "windows
    ]

    [node.Lamp]  # flickers
    type = "Node"

    [node.Rug]
    type = "Node"
    # The end.
    """
    after = """
    # The first room.
    [root]  # of it all
    type = 'Node'
    name = "#1 = [a"

    # Mind the gap.
    [node . "Door"]
    type = "Node"
    # across
    position = [3, 4]  # by the wall
    groups = [
        "doors",  # and no "windows
    ]

    # [node.Lamp]  # flickers

    [node.Rug]
    type = "Node"

    [node.Cat]
    type = "Node"
    # The end.
    """
    room = load_scene(file := write(tmp_path, before))
    room.find("Door").position = (3, 4)
    room.find("Lamp").destroy()
    room.add(Node(name="Cat"))
    for _ in range(2):
        save_scene(room, file)
        assert file.read_text("utf-8") == write(tmp_path, after, "expected.toml").read_text("utf-8")


def test_comments_are_kept_and_values_are_right_however_the_old_file_is_written(tmp_path):
    text = """
    [root]
    type = "Label"  # 1
    text = '''a
    # not a comment'''
    [node.Art]
    type = "Sketch"
    [[node.Art.figures]]  # 2
    draw = "circle"
    center = [0, 0]
    radius = 1  # 3
    [[node.Art.figures]]  # 4
    draw = "circle"
    center = [0, 0]
    radius = 2  # 5"""
    label = load_scene(file := write(tmp_path, text))
    save_scene(label, file)
    save_scene(label, tmp_path / "bare.toml")
    assert tomllib.loads(file.read_text("utf-8")) == tomllib.loads((tmp_path / "bare.toml").read_text("utf-8"))
    assert re.findall(r"  # (\d)", file.read_text("utf-8")) == list("12345")
