"""Setting the attribute that is named as a constructor's keyword does what the keyword does, or raises."""

import re
import typing

import numpy as np
import pytest
import trio

import nodes
from nodes import (
    Body,
    Camera,
    Cloth,
    Material,
    NavGrid,
    Node,
    RenderTarget,
    Scene,
    Sprite,
    TileMap,
    net,
    properties_of,
    ui,
)
from nodes.scene_files.schema import schema_for
from physics import Box, Circle, Field, Motion, Weave
from tests.kit import in_game, play, settled

EXPORTED = [getattr(package, name) for package in (nodes, ui, net) for name in package.__all__]
TYPES = [cls for cls in dict.fromkeys(EXPORTED) if isinstance(cls, type) and issubclass(cls, Node)]
ONLY_BASES = {"Joint", "Light"}
MADE_BY_A_MAP = {"MapLayer", "TileLayer", "ObjectLayer", "ImageLayer", "MapBody"}
THE_READERS_OWN = {"data", "content", "geometries", "settings", "options"}  # which no game passes

RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)
# fmt: off
FIRST = {
    "image": "sheet.png", "text": "Ab cd", "path": "half_second.wav", "size": (30, 20), "border": 2, "axis": (1, 0),
    "shape": Box(12, 8), "weave": Weave(2, 2, 9), "vertices": [(0, 0), (20, 0), (0, 20)], "columns": 1, "items": "ab",
    "action": "fire", "TouchStick.actions": ("left", "right", None, None), "children": ("a", "bc"),
    "SpriteBatch.positions": [(0, 0)], "SpriteBatch.frames": 4, "Line.points": [(0, 0), (20, 0), (9, 9)],
    "Sprite.frames": 4,
    "Mesh.image": "sheet.png", "Sound.loop": True, "Slider.value": 0.7,
    "ProgressBar.value": 0.7, "Label.shadow": (1, 1), "Label.outline": 1, "Particles.angle": 1,
    "Occluder.shape": Box(9, 9), "Crowd.image": "sheet.png",
}
SECOND = {
    "ClipPlayer.ease": "quad_in", "ClipPlayer.tracks": (), "rim_action": "fire", "TouchButton.action": "left",
    "TouchStick.actions": ("right", "left", None, None), "player": 1,
    "name": "Other", "position": (3, 5), "scale": (2, 1), "tint": RED, "color": RED, "colors": [BLUE], "text": "X",
    "material": Material("vec4 shade(vec4 color, vec2 uv) { return color.bgra; }"), "motion": Motion.KINEMATIC,
    "velocity": (90, 0), "one_way": (0, -1), "field": Field(wind=(9, 0)), "force_law": lambda *state: (900, 0),
    "layer": "other", "blocked_by": ("other",), "shape": Circle(9), "size": (40, 26), "min_size": (50, 40), "margin": 4,
    "anchor": "top_left", "theme": ui.LIGHT, "image": "green.png", "font": None, "fallbacks": (), "text_color": RED,
    "padding": 3, "limits": (9, 9, 200, 200), "viewport": (0, 0, 30, 30), "background": BLUE, "weight": 700,
    "width": 20, "language": "tr", "outline_color": RED, "shadow": (3, 3), "shadow_color": BLUE, "parallax": 0.5,
    "parallax_origin": (5, 5), "vertices": [(0, 0), (20, 9), (0, 20)], "indices": [(0, 1, 1)], "border": 5,
    "uvs": [(1, 0), (0, 0), (1, 1)], "limit": 3, "extent": (9, 9), "gravity": (0, 900), "wind": (90, 0),
    "focus": (9, 9), "opacities": 0.5, "scales": 2, "palette": [RED], "grid": NavGrid([[True]], cell_size=16),
    "bus": "music", "frame": 2, "pivot": (0, 0), "normal_map": "sheet.png", "columns": 2, "items": "xyz", "selected": 1,
    "placeholder": "P", "text_size": 11, "spacing": 2, "peer": None, "ignore": None, "value": 0.3, "resolution": 0.25,
    "Label.size": 11, "Particles.size": 3, "Particles.shape": "ring", "Toggle.value": True, "Mesh.colors": BLUE,
    "SpriteBatch.frames": 2, "SpriteBatch.tints": BLUE,
    "PrismaticJoint.limits": (-1, 1), "RevoluteJoint.limits": (-1, 1), "WheelJoint.limits": (-1, 1),
    "groups": ["foes"], "Label.shown": 2, "loop_start": 0.1, "Slider.high": 2, "ProgressBar.high": 2,
    "contents": nodes.CrowdContents({"positions": [(9, 9)]}), "walls": ("default",), "cycle": 1, "Crowd.frames": 2,
    "graph": None,  # a graph needs a running scene, and its drawing has tests of its own
    "air_jumps": 1, "flash_color": RED, "positions": [(5, 5)], "frame_numbers": 1, "flips": True,
    "visibility_layers": "map", "cull_mask": "map", "points": [(0, 0), (9, 20)], "width_curve": (1, 3),
    "gradient": [RED, BLUE], "rest": (1, 2, 3), "LookAtIK.weight": 0.5, "TwoBoneIK.weight": 0.5, "bones": ["Lower"],
    "weights": {"Lower": [1, 1, 1]}, "SkinnedMesh.colors": BLUE,
}
# fmt: on


class Runner(net.Avatar):
    def __init__(self, shape=FIRST["shape"], **options):
        super().__init__(shape, **options)


class Arena(net.NetScene):
    replicas = (Runner,)


def look_up(table, cls, name):
    return table.get(f"{cls.__name__}.{name}", table.get(name))


def a_map(**keywords):
    return TileMap.from_array([[0, 1]], "sheet.png", tile_size=16, **keywords)


def make(cls, scene, **keywords):
    """In the scene, with something to show it by."""
    schema = schema_for(Runner if cls is net.Avatar else cls, None)
    wanted = [*schema.parameters.required, *({"text", "items", "children"} & {*schema.arguments})]
    wanted += [name for name in schema.arguments if f"{cls.__name__}.{name}" in FIRST]
    given = {name: look_up(FIRST, cls, name) for name in wanted}
    for x, name in enumerate(sorted({"a", "b", "body"} & {*given})):
        given[name] = scene.add(Body(Circle(3), position=(20 + 20 * x, 30), velocity=(0, 90 * x)))
    if "tile" in given:
        given["tile"] = a_map().layers[0][0, 0]
    node = a_map(**keywords) if cls is TileMap else schema.make(given | keywords)
    if isinstance(node, Scene):
        return node
    is_laid_out = isinstance(node, ui.Widget) and cls is not ui.Canvas
    parent = scene.add(ui.Canvas(node) if is_laid_out else Node(position=(24, 24)))
    if cls in (nodes.SkinnedMesh, nodes.LookAtIK, nodes.TwoBoneIK):
        parent = parent.add(nodes.Skeleton(show_bones=True)).add(nodes.Bone()).add(nodes.Bone(name="Lower", x=16))
    if not is_laid_out:
        parent.add(node)
    return node


def second_value(cls, name, node, scene):
    if name in ("target", "tile"):
        return scene.add(RenderTarget((9, 9))) if name == "target" else a_map().layers[0][1, 0]
    if name in SECOND or f"{cls.__name__}.{name}" in SECOND:
        return look_up(SECOND, cls, name)
    kind, present = schema_for(cls, None).arguments[name], getattr(node, name)
    words = [word for part in (kind, *typing.get_args(kind)) for word in typing.get_args(part) if isinstance(word, str)]
    if words:
        return next(word for word in words if word != present)
    if bool in (kind, *typing.get_args(kind)):
        return not present
    return 0.25 if present == 0.5 else 0.5


async def outcome(game, cls, name, *, afterwards):
    scene = Arena() if cls in (net.Avatar, net.NetOverlay) else Scene()
    scene.layers, scene.gravity = ("other",), (0, 900)
    scene.add(Sprite("white.png", position=(30, 30), scale=2, tint=(0.5, 0.5, 0.5)))
    value = second_value(cls, name, make(cls, Scene()), scene)
    needed = {"trigger": True} if name == "field" else {}
    node = make(cls, scene, **needed if afterwards else needed | {name: value})
    game.spawn(game.play, scene)
    await settled()
    if afterwards:
        game.screenshot()
        setattr(node, name, value)
    if cls is nodes.Particles:
        node.burst(9)
    read = re.sub(r"<.*>", "", repr(getattr(node, name)))
    await trio.sleep(3 / 60)
    found = read, game.screenshot().astype(int)
    scene.finish()
    return found


def refuses(cls, name):
    if name in properties_of(cls):
        return properties_of(cls)[name].fixed is not None
    try:
        setattr(cls.__new__(cls), name, None)
    except Exception as error:
        return re.search(f"{name}.* (cannot be changed once|has no setter)", str(error)) is not None
    return False


def keywords():
    """Each with the first type that has it, and again wherever it is implemented anew."""
    found = {}
    for cls in sorted(TYPES, key=lambda cls: (cls is not Sprite, cls.__name__ in ONLY_BASES)):
        for name in sorted(schema_for(cls, None).arguments.keys() - THE_READERS_OWN):
            home = next((base for base in cls.__mro__ if name in vars(base) and name != "name"), None)
            found.setdefault((home or (Node if name == "name" else cls), name), cls)
    return [(cls, name) for (_, name), cls in found.items()]


def test_each_keyword_of_each_node_type_can_be_set_afterwards_or_is_refused(assets):
    accepted = [(cls, name) for cls, name in keywords() if not refuses(cls, name)]
    assert len(accepted) > 200

    def outcomes(afterwards):
        async def body(scene):
            return [await outcome(scene.game, cls, name, afterwards=afterwards) for cls, name in accepted]

        return play(body, folder=assets)

    differing = [
        f"{cls.__name__}.{name}"
        for (cls, name), given, later in zip(accepted, outcomes(False), outcomes(True), strict=True)
        if given[0] != later[0] or np.abs(given[1] - later[1]).max() > 2
    ]
    assert differing == []


@in_game
async def test_a_subclass_is_told_too(scene):
    class Hero(Sprite):
        def run(self):
            self.frames = 2

        def count(self, frames):  # which has no bearing on the attribute
            return frames + len(self.frames)

    with pytest.raises(AttributeError, match='"frames" cannot be changed once a Hero has been made: make a new one'):
        Hero("sheet.png", frames=4).run()


@in_game
async def test_unless_it_has_a_use_of_its_own_for_the_name(scene):
    class Hero(Sprite):
        frames: dict

        def start(self):
            self.frames = {"run": [1, 2]}
            self.animate(self.frames["run"])

    class Flag(Cloth):
        image: str

        def __init__(self, color):
            super().__init__(Weave(2, 2, 9), color=color)
            self.color = color

    class Coin(Sprite):
        frames = range(4)

    hero, flag, coin = scene.add(Hero("sheet.png", frames=4)), scene.add(Flag(RED)), Coin("red.png")
    flag.image, coin.frames = "stars", 7
    await flag.tween("color", to=BLUE, seconds=0.1)
    assert (hero.frame, flag.color, flag.image, coin.frames) == (2, BLUE, "stars", 7)


def test_a_cameras_target_is_checked_whenever_it_is_set():
    with pytest.raises(TypeError, match=r"To track a node, use `camera\.follow"):
        Camera().target = Node()
    with pytest.raises(TypeError, match="has no `viewport`"):
        Camera(target=RenderTarget((9, 9))).viewport = (0, 0, 5, 5)


@in_game
async def test_keywords_for_a_spawned_function_are_pointed_to_partial(scene):
    async def hop(height): ...

    for spawner in (scene, scene.game):
        with pytest.raises(TypeError, match=r"spawn passes no keywords .* functools\.partial\(hop, height=\.\.\.\)"):
            spawner.spawn(hop, height=3)
    with pytest.raises(TypeError, match=r"functools\.partial\(sorted, reverse="):
        await scene.game.compute(sorted, [], reverse=True, seconds=1)
