import gc
import math
import weakref

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm

import nodes
from nodes import Body, Game, Label, Node, Scene, Sprite
from physics import Circle, Motion
from reactor import Signal, script
from tests.kit import collect, in_game, play, settled


class Logger(Node):
    def __init__(self, log, name, **options):
        super().__init__(name=name, **options)
        self.log = log

    def awake(self):
        self.log.append(f"awake {self.name}")

    def start(self):
        self.log.append(f"start {self.name}")

    @script
    async def run(self):
        self.log.append(f"run {self.name}")


class Counter(Node):
    count = 0

    @script
    async def run(self):
        while True:
            await trio.sleep(1)
            self.count += 1


def test_transforms_compose_down_the_tree():
    parent = Node(position=(100, 50), rotation=math.pi / 2, scale=2)
    child = parent.add(Node(position=(10, 0), rotation=0.25))
    assert tuple(child.world_position) == pytest.approx((100, 70))
    assert child.world_rotation == pytest.approx(math.pi / 2 + 0.25)
    assert tuple(child.to_local(child.to_world((3, 4)))) == pytest.approx((3, 4))
    child.world_position = (80, 50)
    assert tuple(child.position) == pytest.approx((0, 10))


def test_a_vector_that_is_read_cannot_be_changed_in_vain():
    node = Node(position=[1, 2])
    assert isinstance(node.position, glm.dvec2)
    with pytest.raises(AttributeError, match="copy"):
        node.position.x += 1
    with pytest.raises(AttributeError, match="copy"):
        node.position[0] = 1
    before = node.position
    node.position += (1, 1)
    node.position *= 2
    node.x += 1
    assert (before, node.position) == ((1, 2), (5, 6))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"position": (1, math.nan)}, ValueError, "position must be finite"),
        ({"position": 3}, TypeError, "pair"),
        ({"rotation": "left"}, TypeError, "rotation must be a number"),
        ({"tint": (255, 0, 0)}, ValueError, "from 0 to 1"),
        ({"postion": (1, 2)}, TypeError, 'did you mean "position"'),
    ],
)
def test_bad_values_are_refused_where_they_are_given(options, error, message):
    with pytest.raises(error, match=message):
        Node(**options)


def test_common_mistakes_with_classes_are_named():
    class Forgetful(Node):
        def __init__(self, early=False):
            if early:
                self.position = (1, 1)

    for early in (False, True):
        with pytest.raises(TypeError, match=r"Forgetful.__init__ has to call super\(\)"):
            Forgetful(early)
    with pytest.raises(TypeError, match=r"Node\(\)"):
        Node().add(Node)
    with pytest.raises(TypeError, match=r"game\.play"):
        Node().add(Scene())
    with pytest.raises(RuntimeError, match="not in a running scene"):
        _ = Node().scene
    for base, name in ((Node, "z"), (Body, "restitution")):
        with pytest.raises(TypeError, match="would hide"):
            type("Hider", (base,), {name: 1})


def test_a_tree_has_no_cycles_and_a_limited_depth():
    root = leaf = Node()
    for _ in range(199):
        leaf = leaf.add(Node(position=(1, 0)))
    assert leaf.world_position == (199, 0)
    with pytest.raises(ValueError, match="inside itself"):
        leaf.add(root)
    with pytest.raises(ValueError, match="200 deep"):
        leaf.add(Node())


def test_paths_name_and_find_every_node():
    level = Scene(name="Level")
    hud = level.add(Node(name="Hud"))
    labels = [hud.add(Label()) for _ in range(2)]
    assert [label.path for label in labels] == ["/Level/Hud/Label", "/Level/Hud/Label[2]"]
    assert all(labels[0].find(node.path) is node for node in level.walk())
    assert labels[0].find("../Label[2]", Label) is labels[1]
    with pytest.raises(LookupError, match='did you mean "Hud"'):
        level.find("hud/Label")
    with pytest.raises(TypeError, match="not a Sprite"):
        level.find("Hud", Sprite)


@in_game
async def test_groups_follow_membership_of_the_scene(scene):
    a, b = scene.add(Node(groups=["foes"])), scene.add(Label())
    b.add_to_group("foes")
    assert (scene.group("foes"), scene.group("foes", Label)) == ([a, b], [b])
    a.destroy()
    assert scene.group("foes") == [b]
    b.remove_from_group("foes")
    assert (scene.group("foes"), b.groups) == ([], ())


@in_game
async def test_every_awake_comes_before_any_start_and_scripts_come_last(scene):
    log = []

    class Parent(Logger):
        def awake(self):
            super().awake()
            self.add(Logger(log, "late"))

    parent = Parent(log, "parent")
    parent.add(Logger(log, "child"))
    scene.add(parent)
    assert log == ["awake parent", "awake late", "awake child", "start parent", "start child", "start late"]
    await settled()
    assert log[6:] == ["run parent", "run child", "run late"]


@in_game
async def test_a_disabled_node_starts_when_enabled_and_only_once(scene):
    log = []
    node = scene.add(Logger(log, "n", enabled=False))
    await trio.sleep(1)
    assert log == ["awake n"]
    for _ in range(2):
        node.enabled = True
        await settled()
        node.enabled = False
    assert log == ["awake n", "start n", "run n"]


@in_game
async def test_behaviours_are_children_that_can_be_switched_one_by_one(scene):
    one, two = scene.add(Counter()), scene.add(Counter())
    await trio.sleep(2.5)
    one.enabled = False
    await trio.sleep(10)
    one.enabled = True
    await trio.sleep(0.75)
    assert (one.count, two.count, one.time) == (3, 13, 3.25)


@in_game
async def test_reparenting_keeps_scripts_and_the_place_in_the_world(scene):
    old, new = scene.add(Node(position=(10, 0))), scene.add(Node(position=(0, 7), rotation=1, scale=(2, 2)))
    node = old.add(Counter(position=(5, 5)))
    await trio.sleep(0.5)
    node.reparent(new)
    old.destroy()
    await trio.sleep(0.75)
    assert (node.count, node.parent, new.children) == (1, new, [node])
    assert (*node.world_position, node.world_rotation, *node.scale) == pytest.approx((15, 5, 0, 0.5, 0.5))


@in_game
async def test_what_is_added_to_a_destroyed_node_is_destroyed(scene):
    dead, log = scene.add(Node()), []
    farewells = collect(dead.destroyed)
    dead.destroy()
    orphan = dead.add(Logger(log, "orphan"))
    scene.add(orphan)
    assert (orphan.alive, log, scene.children, farewells) == (False, [], [], [None])
    assert (dead.scene, dead.path) == (scene, "/Level/Node")


@in_game
async def test_hooks_may_destroy_and_move_nodes(scene):
    log = []

    class Vandal(Node):
        def awake(self):
            self.find("doomed").destroy()
            self.find("moved").reparent(scene)

        def start(self):
            self.destroy()

    vandal = Vandal()
    for name in ("doomed", "moved", "late"):
        vandal.add(Logger(log, name))
    scene.add(vandal)
    await settled()
    assert log == ["awake moved", "awake late", "start moved", "run moved"]


@in_game
async def test_nothing_keeps_a_destroyed_node(scene):
    node = scene.add(Body(Circle(1), groups="bodies"))
    node.add(Counter()).add(Sprite("red.png")).tween("x", to=1, seconds=99)
    scene.game.tick.connect(lambda _: None, owner=node)
    await scene.game.tick
    scene.game.screenshot()
    references = [weakref.ref(member) for member in node.walk()]
    node.destroy()
    del node
    await trio.sleep(2)
    gc.collect()
    assert [reference() for reference in references] == [None] * 3


OPERATIONS = [
    "add",
    "body",
    "carried",
    "move",
    "detach",
    "destroy",
    "pause",
    "resume",
    "switch",
    "tween",
    "shift",
    "wait",
]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(OPERATIONS), st.integers(0, 99), st.integers(0, 99)), min_size=15, max_size=50)
)
def test_any_order_of_operations_leaves_a_sound_tree_that_repeats(assets, operations):
    async def body(scene, draw):
        nodes = [scene.add(Node())]
        for operation, i, j in operations:
            node, other = nodes[i % len(nodes)], nodes[j % len(nodes)]
            match operation:
                case "add":
                    nodes.append(node.add(Sprite("red.png", position=(i / 3, j / 3))))
                case "body" | "carried":
                    motion = Motion.DYNAMIC if operation == "body" else Motion.KINEMATIC
                    nodes.append(node.add(Body(Circle(5), position=(i / 3, j / 3), velocity=(j, 9), motion=motion)))
                    nodes[-1].add(Sprite("blue.png"))
                case "move" if other not in list(node.walk()):
                    node.reparent(other)
                case "move":
                    scene.add(node)
                case "detach":
                    node.reparent(None)
                case "destroy" if node is not nodes[0]:
                    node.destroy()
                case "pause" | "resume":
                    getattr(node, operation)()
                case "switch":
                    node.enabled = not node.enabled
                case "tween":
                    node.tween("position", to=(j / 2, i / 2), seconds=i / 200, ease="quad_out")
                case "shift":
                    node.x += j / 9
                case "wait":
                    await trio.sleep(j / 300)
            if draw:
                scene.game.screenshot()
        await trio.sleep(0.1)
        present = list(scene.walk())
        assert all(node.alive and all(child.parent is node for child in node.children) for node in present)
        in_world = {body.user: body.position for body in scene.world.bodies}
        expected = [node for node in present if isinstance(node, Body) and is_enabled(node)]
        assert set(in_world) == set(expected)
        return scene.game.digest(), scene.game.screenshot().astype(int)

    digest, picture = play(lambda scene: body(scene, False), folder=assets, fps=60)
    same_digest, kept_picture = play(lambda scene: body(scene, True), folder=assets, fps=23)
    assert digest == same_digest
    assert abs(picture - kept_picture).max() <= 1


def is_enabled(node):
    return node is None or (node.enabled and is_enabled(node.parent))


def test_the_digest_covers_nodes_but_not_looks():
    def digest(change):
        class Level(Scene):
            points = 0

            def start(self):
                self.label, self.dust = self.add(Label("a")), self.add(Node(cosmetic=True))
                change(self)

            def digest_state(self):
                return self.points

        return Game(Level).simulate(seconds=1, seed=1).digest

    plain = digest(lambda level: None)
    assert digest(lambda level: level.dust.add(Node(position=(1, 1)))) == plain
    changes = [
        lambda level: setattr(level.label, "x", 1e-12),
        lambda level: setattr(level.label, "text", "b"),
        lambda level: setattr(level, "points", 1),
        lambda level: level.game.random.random(),
        lambda level: level.add(Body(Circle(1), mass=1)),
        lambda level: level.add(Body(Circle(1), mass=2)),
        lambda level: (level.add(Node()), level.finish()),
        lambda level: level.finish(),
    ]
    assert len({plain, *map(digest, changes)}) == 1 + len(changes)


@in_game
async def test_what_a_constructor_sets_up_belongs_to_the_new_node(scene):
    alarm, log, gun = Signal[int](), [], scene.add(Node())

    class Bullet(Node):
        def __init__(self):
            super().__init__()
            alarm.connect(lambda value: log.append(value))
            self.destroyed.connect(lambda: log.append("my own end"))
            self.alarms = alarm.listen()

    async def shoot():
        scene.add(Bullet())

    gun.spawn(shoot)
    await settled()
    gun.destroy()
    alarm.emit(1)
    assert await anext(scene.find("Bullet").alarms) == 1
    scene.find("Bullet").destroy()
    assert (log, alarm.has_listeners) == ([1, "my own end"], False)


@in_game
async def test_the_engine_leaves_ordinary_private_names_to_subclasses(scene):
    made = [scene, Node(), Body(Circle(1)), Label(), Sprite("red.png"), nodes.Camera(), nodes.Button()]
    made.append(nodes.Sound("half_second.wav"))
    assert [name for node in made for name in dir(node) if name.startswith("_") and not name.endswith("_")] == []


def test_a_child_whose_name_is_worked_out_is_found_and_removed_under_its_present_name():
    class Pawn(Node):
        square = "a2"
        name = property(lambda self: self.square, lambda self, name: None)

    board = Node()
    first, second = board.add(Pawn()), board.add(Pawn())
    assert board.find("a2") is first
    first.square = "a4"
    assert (board.find("a2"), board.find("a4")) == (second, first)
    second.square = "a3"
    second.destroy()
    assert board.children == [first]
