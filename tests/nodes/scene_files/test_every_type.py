"""Each of the engine's node types, saved and loaded."""

import shutil

import numpy as np
import pytest
import trio

import nodes
from nodes import *  # noqa: F403
from nodes import Node, ui
from physics import Box, Capsule, Chain, Circle, Compound, Field, Motion, Polygon, Segment, Weave
from render import Bloom
from tests.kit import play, settled
from tests.nodes.scene_files.kit import again

# ruff: noqa: F405

RED = (1, 0, 0)


def holding(*children, root=None):
    root = root or Node()
    for child in children:
        root.add(child)
    return root


def jointed(make):
    a = Body(Box(10, 4), name="A", position=(20, 20), angular_velocity=3)
    b = Body(Circle(4), name="B", position=(40, 20), velocity=(0, 30))
    return holding(make(a, b), a, b, PhysicsDebug(contacts=False))


def drawn():
    sketch = Sketch(position=(3, 4))
    sketch.line((0, 0), (20, 9), RED, width=3)
    sketch.circle(np.array([(9, 30), (30, 30)]), 6, outline=2)
    sketch.ellipse((40, 9), (8, 4), rotation=0.3)
    sketch.polyline([(0, 40), (9, 50), (20, 40)], closed=True)
    sketch.rectangle((50, 50), (12, 8), (0, 1, 0, 0.5), radius=2)
    sketch.triangles([[(30, 40), (40, 40), (30, 50)]])
    sketch.polygon([(50, 20), (60, 20), (55, 24), (60, 30), (50, 30)])
    sketch.shape(Capsule(14, 6).moved((20, 20), 0.5))
    return sketch


def animated():
    sprite = Sprite("sheet.png", frames=4, position=(20, 20), flip_x=True, pivot=(0, 1), filter="nearest")
    sprite.animate([1, 2], fps=20)
    return holding(
        sprite, Sprite("sheet.png", frames=(2, 2), frame=3, normal_map="sheet.png", variants={0.5: "sheet.png"})
    )


def following():
    sprite, camera = (
        Sprite("red.png", position=(100, 100)),
        Camera(zoom=2, snap=True, cull_mask=["default", "map"], background=(0, 0, 1)),
    )
    camera.follow(sprite, offset=(4, 0))
    return holding(camera, sprite)


def keyed():
    sprite = Sprite("red.png")
    track = {"target": sprite, "property": "position", "keys": [(0, (0, 0)), (1, (40, 30), "quad_out")]}
    return holding(nodes.ClipPlayer(tracks=[track], autoplay=True, at_end="loop"), sprite)


def filmed():
    target = RenderTarget((32, 32), pixels=0.5, background=(0, 1, 0, 1), position=(20, 20))
    return holding(Camera(target=target), target, Sprite("red.png"))


def lit(light):
    return holding(Sprite("white.png", scale=4, position=(32, 32)), AmbientLight((0.1, 0.1, 0.2)), light)


def rigged(*parts, **options):
    upper, lower = Bone(20, name="Upper"), Bone(20, name="Lower", position=(20, 0), rest=(20, 0, 0), rotation=0.5)
    upper.add(holding(*parts, root=lower))
    return holding(upper, root=Skeleton(position=(9, 20), **options))


def skinned():
    weights = {"Upper": [1, 0, 1, 0], "Lower": [0, 1, 0, 1]}
    meshes = SkinnedMesh.grid((40, 8), (4, 1), pivot=(0, 0.5)), SkinnedMesh.grid((40, 4), (1, 1), weights=weights)
    return holding(*meshes, root=rigged())


def reaching():
    goal = Node(position=(30, 40))
    return holding(rigged(TwoBoneIK(goal, flip_bend=True, weight=0.9), show_bones=True), goal)


def shown(widget):
    return ui.Canvas(widget, theme=ui.LIGHT.but(text_size=9, padding=2, skins={"field": ui.Skin("red.png", 2)}))


SHAPES = [
    Circle(3),
    Box(5, 3).moved((4, 4), 0.4),
    Capsule(4, 9),
    Polygon([(0, 0), (9, 0), (4, 3), (9, 9), (0, 9)]),
    Segment((0, 0), (9, 3)),
    Chain([(0, 0), (9, 0), (9, 9)], loop=True),
    Compound(Circle(2).moved((5, 0)), Capsule(8, 2).moved((0, 4), 1), Chain([(0, 0), (3, 5), (7, 5)])),
]
SAMPLES = {
    "Node": lambda: holding(Sprite("red.png"), root=Node(position=(9, 9), scale=(2, 1), tint=(1, 0.5, 1), groups="a")),
    "Sprite": animated,
    "SpriteBatch": lambda: SpriteBatch(
        "sheet.png", [(9, 9), (30, 40)], frames=4, frame_numbers=[1, 2], scales=2, flips=[True, False], flash_amount=0.5
    ),
    "Crowd": lambda: nodes.Crowd(
        "sheet.png", frames=4, contents=nodes.CrowdContents({"positions": [(9, 9), (30, 40)], "frame_numbers": [1, 2]})
    ),
    "Label": lambda: Label('Hé "a"\n\\', size=14, color=RED, anchor="left", position=(4, 30), outline=1, shadow=(1, 1)),
    "Sketch": drawn,
    "Line": lambda: holding(
        Line(trail=0.5), root=Line([(5, 5), (40, 9), (30, 50)], width_curve=(1, 3), gradient=[RED, (0, 1, 0, 0.5)])
    ),
    "LiveSketch": lambda: LiveSketch(z=2),
    "Mesh": lambda: Mesh([(0, 0), (50, 0), (0, 50)], colors=[RED, (0, 1, 0), (0, 0, 1)], image="white.png"),
    "Skeleton": lambda: rigged(show_bones=True),
    "Bone": lambda: rigged(Sprite("red.png")),
    "SkinnedMesh": skinned,
    "TwoBoneIK": reaching,
    "LookAtIK": lambda: rigged(LookAtIK((0, 60), forward=0.2, limit=1), show_bones=True),
    "NineSlice": lambda: NineSlice("sheet.png", (50, 30), 4, position=(32, 32)),
    "Pattern": lambda: Pattern("sheet.png", repeat="x"),
    "Layer": lambda: holding(Sprite("red.png"), root=Layer(order=2, parallax=0.5, blend="add")),
    "Overlay": lambda: holding(Sprite("red.png", material=Material("dim.glsl", amount=0.5)), root=Overlay()),
    "Pickable": lambda: holding(Sprite("red.png"), root=Pickable(position=(9, 9), visibility_layers="map")),
    "Camera": following,
    "ClipPlayer": keyed,
    "RenderTarget": filmed,
    "Sound": lambda: Sound("half_second.wav", volume=0.5, loop=True, loop_start=0.1, bus="music", reach=90),
    "Body": lambda: holding(
        *(Body(shape, position=(9 * k, 9 * k), motion=Motion.STATIC) for k, shape in enumerate(SHAPES)),
        Body(Box(60, 60), trigger=True, motion=Motion.STATIC, field=Field(wind=(50, 0), viscosity=2)),
        Body(Circle(3), position=(9, 40), mass=3, velocity=(5, -5), restitution=0.5, one_way=(0, -1)),
        PhysicsDebug(),
    ),
    "Character": lambda: holding(Character(Capsule(8, 16), position=(30, 9), step_height=3, velocity=(40, 0))),
    "Cloth": lambda: Cloth(Weave(3, 3, 12, mass=2, tears_at=2), color=RED, position=(9, 9)),
    "PhysicsDebug": lambda: PhysicsDebug(joints=False),
    "PathDebug": lambda: PathDebug(z=3),
    "PlatformDebug": lambda: PlatformDebug(z=3),
    "DistanceJoint": lambda: jointed(lambda a, b: DistanceJoint(a, b, anchor_a=(3, 0))),
    "RopeJoint": lambda: jointed(lambda a, b: RopeJoint(b, None, length=45, break_force=1e9)),
    "SpringJoint": lambda: jointed(lambda a, b: SpringJoint(a, b, length=9, frequency=2)),
    "WeldJoint": lambda: jointed(lambda a, b: WeldJoint(a, b, position=(30, 20), collide=True)),
    "RevoluteJoint": lambda: jointed(lambda a, b: RevoluteJoint(a, b, position=(30, 20), limits=(-0.1, 0.1))),
    "PrismaticJoint": lambda: jointed(lambda a, b: PrismaticJoint(a, b, axis=(1, 0), motor_speed=9, motor_strength=99)),
    "WheelJoint": lambda: jointed(lambda a, b: WheelJoint(a, b, position=(40, 20), frequency=9)),
    "MouseJoint": lambda: jointed(lambda a, b: MouseJoint(b, position=(40, 20), frequency=2)),
    "TileMap": lambda: TileMap.from_array([[0, -1], [1, 2]], "sheet.png", tile_size=16, solid=True, position=(2, 2)),
    "Particles": lambda: Particles(rate=200, speed=(20, 40), colors=[RED, (0, 0, 1)], position=(32, 32), size=4,
                                   collider=ParticleCollider("bounce")),
    "AmbientLight": lambda: lit(Node()),
    "PointLight": lambda: lit(PointLight(RED, radius=50, position=(9, 9))),
    "SpotLight": lambda: lit(SpotLight(cone=0.5, radius=60, rotation=0.7)),
    "DirectionalLight": lambda: lit(DirectionalLight(energy=0.5)),
    "Occluder": lambda: lit(holding(Occluder([(9, 9), (20, 9), (9, 20)]), Occluder(Circle(3)), PointLight(radius=70))),
    "Widget": lambda: shown(ui.Row(ui.Widget(grow=1), "a", anchor="fill")),
    "Canvas": lambda: ui.Canvas("Hi", design=(128, 128)),
    "Stack": lambda: shown(ui.Stack("a", ui.Text("b", anchor="top_left"), padding=3)),
    "Panel": lambda: shown(ui.Panel("a", color=RED, size=(40, None))),
    "Column": lambda: shown(ui.Column("a", ui.Text("b", position=(5, 0)), spacing=1, align="end")),
    "Row": lambda: shown(ui.Row("a", "b", margin=(2, 3))),
    "Grid": lambda: shown(ui.Grid("a", "b", "c", columns=2)),
    "Flow": lambda: shown(ui.Flow("a", ui.Text("b", tooltip="B", drag_payload=2), size=(9, None), accepts_drop=True)),
    "Dialog": lambda: shown(ui.Dialog("a", dismissible=False)),
    "Button": lambda: shown(ui.Button("Go", primary=True, disabled=True)),
    "Toggle": lambda: shown(ui.Toggle("On", True)),
    "Slider": lambda: shown(ui.Slider(3, 1, 5, step=1, size=(50, None))),
    "ProgressBar": lambda: shown(ui.ProgressBar(3, 4, color=RED, size=(50, None))),
    "Text": lambda: shown(ui.Text("a b c d e f g h i j k l m", wrap=True, color="accent", size=(40, None))),
    "Image": lambda: shown(ui.Image("sheet.png", frames=4, frame=1, size=(40, 40))),
    "TextField": lambda: shown(ui.TextField("abc", placeholder="Name", size=(60, None))),
    "ListView": lambda: shown(ui.ListView(["a", "b", "c"], selected=1, size=(50, 50))),
    "ScrollView": lambda: shown(ui.ScrollView(*"abcdef", size=(50, 40))),
    "TouchControls": lambda: ui.TouchControls(ui.TouchButton("fire", anchor="right"), padding=4),
    "TouchButton": lambda: shown(ui.TouchButton("fire", "Zap", icon="up", player=1, size=(40, 40))),
    "TouchStick": lambda: shown(ui.TouchStick((None, "fire", None, None), rim_action="fire", radius=30, dead_zone=0.3)),
    "Rebinder": lambda: shown(ui.Rebinder("fire", devices=("keys",))),
}  # fmt: skip
PARTS_OF_OTHERS = {"Joint", "Light", "MapLayer", "TileLayer", "ObjectLayer", "ImageLayer", "MapBody", "TileSprite"}


@pytest.fixture(scope="module")
def folder(assets, tmp_path_factory):
    folder = shutil.copytree(assets, tmp_path_factory.mktemp("every") / "game")
    (folder / "dim.glsl").write_text("uniform float amount; vec4 shade(vec4 color, vec2 uv) { return color * amount; }")
    return folder


def test_each_node_type_that_the_engine_exports_has_a_sample_here():
    exported = {name: getattr(package, name) for package in (nodes, ui) for name in package.__all__}
    types = {name for name, cls in exported.items() if isinstance(cls, type) and issubclass(cls, Node)}
    assert types - PARTS_OF_OTHERS == {*SAMPLES, "Scene"}


def test_each_node_type_looks_and_moves_the_same_after_a_round_trip(folder):
    async def outcome(game, node):
        game.random.seed(1)
        game.cosmetic_random.seed(1)
        scene = Scene()
        scene.gravity = (0, 200)
        scene.add(node)
        game.spawn(game.play, scene)
        await trio.sleep(0.25)
        places = [(each.path, type(each), *np.round(each.position, 5)) for each in scene.walk()]
        picture = game.screenshot()
        save_scene(node, folder / "running.toml")
        scene.finish()
        return places, picture

    async def body(scene):
        for name, make in SAMPLES.items():
            places, picture = await outcome(scene.game, make())
            loaded_places, loaded_picture = await outcome(scene.game, again(make(), folder))
            assert loaded_places == places, name
            assert np.abs(loaded_picture.astype(int) - picture).max() <= 1, name

    play(body, folder=folder)


@pytest.mark.parametrize("name", ["Column", "Canvas", "Text", "Button", "ListView", "TextField", "Image", "Body"])
def test_entering_a_scene_adds_nothing_to_a_nodes_file(folder, name):
    async def body(scene):
        node = SAMPLES[name]()
        save_scene(node, folder / "before.toml")
        scene.add(node)
        await settled()
        scene.game.screenshot()
        assert save_scene(node, folder / "after.toml") == []

    play(body, folder=folder)
    assert (folder / "after.toml").read_text("utf-8") == (folder / "before.toml").read_text("utf-8")


def test_a_scene_keeps_its_gravity_layers_and_effects(tmp_path):
    scene = Scene(name="Cave")
    scene.gravity, scene.layers, scene.effects = (0, 9.5), ("bats",), [Bloom(radius=3)]
    loaded = again(scene, tmp_path)
    assert (loaded.name, loaded.gravity, loaded.layers, loaded.effects) == (
        "Cave",
        (0, 9.5),
        ("bats",),
        [Bloom(radius=3)],
    )


def test_a_hinge_that_has_fallen_with_its_bodies_is_saved_where_it_holds(tmp_path):
    async def body(scene):
        scene.gravity = (0, 100)
        a, b = Body(Circle(1), position=(0, 0)), Body(Circle(1), position=(20, 0))
        pair = scene.add(holding(a, b, RevoluteJoint(a, b, position=(10, 0))))
        await trio.sleep(1)
        save_scene(pair, tmp_path / "pair.toml")
        return a.y

    fallen = play(body)
    assert fallen == pytest.approx(50, abs=1)
    assert tuple(load_scene(tmp_path / "pair.toml").find("RevoluteJoint").position) == pytest.approx((10, fallen))


def test_a_cloth_keeps_its_pattern_pins_and_tears_and_a_mesh_its_new_shape(tmp_path):
    async def body(scene):
        level = scene.add(Node())
        cloth, mesh = level.add(Cloth(Weave(2, 2, 10))), level.add(Mesh([(0, 0), (1, 0), (0, 1)], colors=[RED] * 3))
        cloth.pin(0, 0)
        cloth.colors[1] = (0, 0, 1, 1)
        cloth.springs[0].snap()
        mesh.reshape([(0, 0), (2, 0), (0, 2), (2, 2)], [(0, 1, 2), (1, 2, 3)])
        save_scene(level, tmp_path / "a.toml")
        cloth, mesh = scene.add(load_scene(tmp_path / "a.toml")).children
        assert (cloth.knot(0, 0).motion, cloth.colors[:, 0].tolist()) == (Motion.STATIC, [1, 0])
        assert [spring.holding for spring in cloth.springs[:2]] == [False, True]
        assert (len(mesh.vertices), mesh.indices.ravel().tolist()) == (4, [0, 1, 2, 1, 2, 3])

    play(body)
