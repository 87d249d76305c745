import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import trio

from nodes import Body, Node, Scene, SceneFileError, apply_scene, connectable, load_scene, register
from physics import Box, Motion
from reactor import Signal, script
from reactor.cli.report import describe
from tests.kit import in_game, play, python, settled
from tests.nodes.scene_files.kit import refusal, write


@register
class Door(Node):
    opened = Signal[int]()
    code: int = 0

    def __init__(self, width: float = 10, **options) -> None:
        super().__init__(**options)
        self.leaf = self.add(Node(name="Leaf", scale=(width, 1)))
        self.calls = []

    @connectable
    def open(self) -> None:
        self.calls.append("open")

    @connectable
    def take(self, value: int) -> None:
        self.calls.append(value)

    def wipe(self) -> None:
        raise AssertionError("a file reached a method that was not offered")

    @script
    async def look_round(self) -> None:
        self.calls.append([child.name for child in self.children])


@register
class Mirror(Node):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.add(load_scene(file))


class Stranger(Node):
    pass


def test_a_file_of_version_1_loads_and_plays(assets):
    async def body(scene):
        yard = load_scene(Path(__file__).with_name("version_1.toml"), Scene)
        ground, crate, sprite = yard.find("Ground", Body), yard.find("Crate"), yard.find("Crate[2]/Sprite")
        assert [child.name for child in yard.children] == ["Ground", "Crate", "Crate", "Hinge", "Camera", "Play"]
        assert (yard.name, yard.effects[0].strength, ground.motion, ground.groups) == (
            "Yard",
            0.25,
            Motion.STATIC,
            ("floors",),
        )
        assert ground.shape.area == pytest.approx(200 + 25 * 3.14159265)
        assert (crate.layer, crate.shape.width, sprite.frame) == ("things", 20, 2)
        assert (yard.find("Hinge").a, yard.find("Hinge").b) == (yard.find("Crate[2]"), None)
        assert (yard.find("Play").z, yard.find("Play").label.outline) == (3, 2)
        contact = await scene.game.play(yard)
        return contact.other is ground, scene.game.time

    assert play(body, folder=assets) == (True, pytest.approx(0.6**0.5, abs=0.01))  # 30 pixels, at 100 a second squared


def test_each_instance_is_its_own_and_takes_overrides(tmp_path):
    file = write(
        tmp_path, '[root]\ntype = "Door"\ncode = 4\n[node.Mat]\ntype = "Body"\nshape = {type = "Circle", radius = 1}'
    )
    plain = load_scene(file, Door)
    other = load_scene(file, width=3, code=5, x=7, overrides={"Leaf": {"z": 2}, "Mat": {"shape": Box(2, 2)}})
    assert (plain.code, plain.leaf.scale.x, plain.x, plain.leaf.z, plain.find("Mat").shape.radius) == (4, 10, 0, 0, 1)
    assert (other.code, other.leaf.scale.x, other.x, other.leaf.z, other.find("Mat").shape.area) == (5, 3, 7, 2, 4)


def test_an_instance_in_a_file_keeps_its_own_references_and_takes_the_outer_files_changes(tmp_path):
    (tmp_path / "parts").mkdir()
    inner = """
        [root]
        type = "Door"
        name = "Inner"
        connect.opened = "Bell.take"
        [node.Bell]
        type = "Door"
        [node.Spare]
        type = "Node"
    """
    write(tmp_path, inner, "parts/door.toml")
    outer = """
        [root]
        type = "Door"
        [node.Front]
        instance = "parts/door.toml"
        connect.opened = ["open", "Back.opened"]
        [node."Front/Bell"]
        width = 2
        [node."Front/Spare"]
        remove = true
        [node.Back]
        instance = "parts/door.toml"
    """
    house = load_scene(write(tmp_path, outer))
    house.find("Front").opened.emit(7)
    assert [house.find(path).calls for path in (".", "Front/Bell", "Back/Bell")] == [["open"], [7], [7]]
    assert [house.find(f"{door}/Bell/Leaf").scale.x for door in ("Front", "Back")] == [2, 10]
    assert [len(house.find(door).children) for door in ("Front", "Back")] == [2, 3]


@in_game
async def test_scripts_start_once_the_whole_instance_is_there_and_connections_end_with_their_node(scene, tmp_path):
    text = '[root]\ntype = "Door"\nconnect.opened = "Bell.take"\n[node.Bell]\ntype = "Door"'
    door = scene.add(load_scene(write(tmp_path, text)))
    await trio.sleep(0.1)
    assert door.calls == [["Leaf", "Bell"]]
    door.find("Bell").destroy()
    assert not door.opened.has_listeners


@in_game
async def test_a_file_can_be_applied_to_nodes_that_code_made(scene, tmp_path):
    door = scene.add(Door())
    text = '[root]\ngravity = [0, 5]\n[node."Door/Leaf"]\nz = 4\n[node."Door/Knob"]\ntype = "Node"'
    apply_scene(scene, write(tmp_path, text))
    await settled()
    assert (scene.gravity, door.leaf.z, door.find("Knob").scene) == ((0, 5), 4, scene)


@in_game
async def test_a_file_that_is_written_again_is_read_again(scene, tmp_path):
    assert [load_scene(write(tmp_path, f'[root]\ntype = "Node"\nz = {z}')).z for z in (1, 2)] == [1, 2]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('type = "Sprit"', 'no type "Sprit" (did you mean "Sprite"?)'),
        ('type = "Stranger"', "needs @register"),
        ('type = "os.system"', 'no type "os"'),
        ('type = "Door.wipe"', 'no type "Door.wipe"'),
        ('type = "Circle"', "a Circle is not a node"),
        ('type = "Scene"', "a scene cannot be a child"),
        ('type = "Body"', 'it needs "shape"'),
        (
            'type = "Node"\npostion = [1, 2]',
            'postion: a Node has no property "postion" that a file can set (did you mean "position"?)',
        ),
        ('type = "Door"\n__class__ = 1', 'no property "__class__"'),
        ('type = "Door"\n_children_ = 1', 'no property "_children_"'),
        ('type = "Door"\nwipe = 1', 'no property "wipe"'),
        ('type = "Door"\ncalls = []', 'no property "calls"'),
        ('type = "Door"\nset.opened = 1', 'no property "opened"'),
        ('type = "Door"\nset.width = 1', '"width" cannot be changed once a Door has been made'),
        ('type = "Door"\ncode = 1.5', "code: expected a whole number, not 1.5"),
        ('type = "Door"\nvisible = "no"', 'visible: expected true or false, not "no"'),
        ('type = "Door"\nrotation = true', "expected a number, not true"),
        ('type = "Door"\nwidth = nan', "width: nan is not a number"),
        ('type = "Door"\nposition = "12"', "expected an array of numbers"),
        ('type = "Door"\nposition = [1, 2, 3]', "position must be a pair"),
        ('type = "Label"\ntext = 2024-01-01', "put it in quotes"),
        ('type = "Label"\nanchor = "centre"', '(did you mean "center"?)'),
        ('type = "Body"\nshape = {type = "Circle", radus = 1}', 'a Circle takes no "radus" (did you mean "radius"?)'),
        ('type = "Body"\nshape = {type = "Box", size = [1, 2]}', 'a Box takes no "size", only width, height'),
        ('type = "Body"\nshape = {type = "Node"}', "a Node is a node"),
        ('type = "Body"\nshape = {shared = "ball"}', "there is no [shared.ball]"),
        (
            'type = "WeldJoint"\na = {node = "Dor"}\nb = {type = "None"}',
            'there is no node "Dor" (did you mean "Door"?)',
        ),
        ('type = "WeldJoint"\na = {node = "Door"}\nb = {type = "None"}', "a: expected a Body"),
        ('type = "WeldJoint"\na = "Door"\nb = {type = "None"}', 'write { node = "Door" }'),
        ('type = "WeldJoint"\na = {node = "../Door"}\nb = {type = "None"}', "a path starts at the file's root"),
        ('type = "WeldJoint"\na = {node = "Thing"}\nb = {type = "None"}', "need each other"),
        ('type = "Node"\nmaterial = {type = "Material", shader = "vec4 shade() {}"}', "the name of a .glsl file"),
        ('type = "Sketch"\nfigures = [{draw = "destroy"}]', 'not "destroy"'),
        ('type = "Door"\nconnect.opend = "Door.open"', 'no signal "opend" (did you mean "opened"?)'),
        ('type = "Door"\nconnect.wipe = "Door.open"', 'no signal "wipe"'),
        ('type = "Door"\nconnect.opened = "Door.wipe"', 'offers no "wipe" to connect to'),
        ('type = "Door"\nconnect.opened = "Door.__init__"', 'offers no "__init__"'),
        ('type = "Door"\nconnect.opened = "...destroy"', 'there is no node ".."'),
        ('type = "Door"\ninstance = "x.toml"', "only one of"),
        ('instance = "sceen.toml"', 'no scene file "sceen.toml" (did you mean "scene.toml"?)'),
        ("z = 1", "there is no such node to change"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_node(tmp_path, table, message):
    said = refusal(tmp_path, f'[root]\ntype = "Node"\n[node.Door]\ntype = "Door"\n[node.Thing]\n{table}')
    assert 'scene.toml", [node."Thing"]' in said
    assert message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it needs a type"),
        ("[root]\ntype = Node", "a name goes in quotes"),
        ("[root]\nposition = (1, 2)", "square brackets"),
        ("[root]\nvisible = False", "lower case"),
        ("[node.A]\n[node.A/B]", 'in quotes, as in [node."Hud/Score"]'),
        ('[root]\ntype = "Node"\n[nodes.A]\ntype = "Node"', 'did you mean "node"?'),
        ('[root]\ntype = "Node"\n[[node]]\ntype = "Node"', "in single brackets"),
        ('[root]\ntype = "Node"\n[node.A]\ntype = "Node"\n[node.A]', 'A second node of one name is "Name[2]"'),
        ('[root]\ntype = "Node"\n[node.A]\ntype = "Node"\n[node.A.B]\ntype = "Node"', 'write [node."A/B"]'),
        ('[root]\ntype = "Node"\n[node."A/B"]\ntype = "Node"', 'there is no node "A"'),
        ('[root]\ntype = "Node"\n[node."../A"]\ntype = "Node"', "goes down from the root"),
        ('[root]\ntype = "Door"\n[node.Leaf]\ntype = "Node"', 'call that "Leaf[2]"'),
        ('[root]\ninstance = "scene.toml"', "inside itself: scene.toml -> scene.toml"),
        (f'[root]\ntype = "Node"\nz = {"[" * 5_000}{"]" * 5_000}', "nested more than 32 deep"),
        ('[shared.a]\nb = {shared = "a"}\n[root]\ntype = "Node"', "a shared value cannot use another"),
    ],
    ids=range(15),
)
def test_a_file_that_is_not_a_tree_is_refused(tmp_path, text, message):
    assert message in refusal(tmp_path, text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"reactor_scene = 2", "of version 2, and this Reactor reads up to 1"),
        (b"[project]", "has to begin with `reactor_scene = 1`"),
        ("reactor_scene = 1".encode("utf-16"), "not UTF-8"),
        (b"#" * (16 * 2**20 + 1), "over the limit of 16 MiB"),
    ],
    ids=range(4),
)
def test_another_kind_of_file_is_refused(tmp_path, content, message):
    (tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(SceneFileError, match=message):
        load_scene(tmp_path / "a.toml")


def test_a_file_from_notepad_loads_the_same(tmp_path):
    text = 'reactor_scene = 1\n\n[root]\ntype = "Label"\ntext = """é\nb"""\n'
    (tmp_path / "a.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_scene(tmp_path / "a.toml").text == "é\nb"


def test_the_root_is_checked_to_be_of_the_kind_that_is_asked_for(tmp_path):
    with pytest.raises(SceneFileError, match="its root is a Node, not a Scene"):
        load_scene(write(tmp_path, '[root]\ntype = "Node"'), Scene)


@pytest.mark.parametrize(
    ("leaf", "copies", "levels", "message"),
    [
        ("", 10, 9, "nodes, over the limit of 200,000"),
        (f"groups = {['a'] * 10_000}", 10, 3, "values, over the limit of 5,000,000"),
        ("", 1, 40, "nested more than 32 deep"),
    ],
    ids=["nodes", "values", "depth"],
)
def test_what_instances_multiply_to_is_refused_before_anything_is_made(tmp_path, leaf, copies, levels, message):
    write(tmp_path, f'[root]\ntype = "Missing"\n{leaf}', "0.toml")
    for level in range(1, levels + 1):
        tables = "".join(f'[node.N{k}]\ninstance = "{level - 1}.toml"\n' for k in range(copies))
        file = write(tmp_path, f'[root]\ntype = "Missing"\n{tables}', f"{level}.toml")
    with pytest.raises(SceneFileError, match=message):
        load_scene(file)


def test_a_circle_through_other_files_or_through_a_constructor_is_refused(tmp_path):
    write(tmp_path, '[root]\ntype = "Node"\n[node.A]\ninstance = "scene.toml"', "other.toml")
    assert "scene.toml -> other.toml -> scene.toml" in refusal(tmp_path, '[root]\ninstance = "other.toml"')
    file = (tmp_path / "scene.toml").as_posix()
    assert "loaded again and again" in refusal(tmp_path, f'[root]\ntype = "Mirror"\nfile = "{file}"')


@in_game
async def test_a_failed_load_leaves_nothing_connected(scene, tmp_path):
    @register
    class Ear(Node):
        def __init__(self) -> None:
            super().__init__()
            scene.destroyed.connect(self.pause)

    refusal(tmp_path, '[root]\ntype = "Ear"\n[node.A]\ntype = "Nope"')
    assert not scene.destroyed.has_listeners


def test_two_classes_cannot_have_one_name(monkeypatch):
    monkeypatch.setitem(sys.modules, __name__, SimpleNamespace(Door=Door))
    with pytest.raises(ValueError, match='"Door" is already the name of'):
        register(Stranger, name="Door")
    with pytest.raises(ValueError, match="one of the engine's types"):
        register(Stranger, name="Sprite")


def test_a_class_that_has_moved_to_another_module_by_a_reload_keeps_its_name(tmp_path):
    for module in "old_module", "new_module":
        latest = register(type("Wanderer", (Node,), {"__module__": module}))
    assert type(load_scene(write(tmp_path, '[root]\ntype = "Wanderer"'))) is latest


def test_a_game_without_scene_files_imports_no_toml_library():
    assert (
        python("-c", "import nodes, sys; print([name for name in sys.modules if name.startswith('toml')])").stdout
        == "[]\n"
    )


def test_the_command_line_blames_the_games_own_line_for_a_bad_file(tmp_path):
    with pytest.raises(SceneFileError) as caught:
        load_scene(write(tmp_path, "[root"))
    assert f"from {__file__}, line" in describe(caught.value)


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "z = {{ {} = 1 }}"])
@pytest.mark.parametrize("step", ["a", ' "#" ', "'\"'"])
def test_a_key_of_thousands_of_steps_is_refused_by_its_line_before_it_is_parsed(tmp_path, form, step):
    text = '[root]\nname = """\n"""\n' + form.format(".".join([step] * 3_000))
    assert "nested more than 32 deep, in line 5" in refusal(tmp_path, text)


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_dots_in_texts_comments_and_numbers_are_not_the_steps_of_a_key(tmp_path, quotes):
    dots, points = "a." * 50, [[k + 0.5, k * k + 0.5] for k in range(50)]
    figures = f'figures = [{{ draw = "polyline", points = {points}, color = [1, 1, 1] }}]'
    made = load_scene(write(tmp_path, f'[root]  # {dots}\ntype = "Sketch"\nname = {quotes}{dots}{quotes}\n{figures}'))
    assert made.name == dots


@pytest.mark.parametrize(("steps", "keys"), [(32, 32_000), (32, 1_000), (2, 100_000)])
def test_keys_that_make_too_many_tables_for_the_files_size_are_refused_before_they_are_parsed(tmp_path, steps, keys):
    text = "".join(f"k{n}{'.a' * steps}=1\n" for n in range(keys))
    assert f"make {steps * keys:,} tables, over the limit of" in refusal(tmp_path, text)


def test_a_large_file_may_be_written_in_dotted_keys_alone(tmp_path):
    text = 'root.type = "Node"\n' + "".join(f'node.N{n}.type = "Node"\nnode.N{n}.x = 1\n' for n in range(12_000))
    assert len(load_scene(write(tmp_path, text)).children) == 12_000
