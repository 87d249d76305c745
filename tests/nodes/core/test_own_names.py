"""A subclass may call its scripts `walk`, `spawn` or `find`: the engine does not need those methods of it.

A name that it does need is refused at the class statement.
"""

import sys

import pytest
import trio

from nodes import (
    Body,
    Camera,
    Clip,
    Game,
    Label,
    Layer,
    Material,
    NavGrid,
    Node,
    Particles,
    PathDebug,
    Scene,
    SceneFileError,
    Sketch,
    Sound,
    Sprite,
    follow,
    load_scene,
    register,
    save_scene,
)
from nodes.inspector import describe_scripts
from nodes.net import Replicated
from nodes.ui import Button, Canvas, Column, Rebinder, click
from physics import Circle
from reactor import Signal, script
from tests.kit import collect, in_game


class Busy:
    @script
    async def walk(self): ...

    @script
    async def spawn(self): ...

    @script
    async def find(self): ...


class Level(Busy, Scene): ...


def in_level(body, **keywords):
    async def main(game):
        game.spawn(game.play, level := Level())
        await game.tick
        return await body(level)

    return Game(main, size=(320, 200), **keywords).simulate(seconds=5).value


def test_walks_are_drawn_in_such_a_scene():
    async def body(level):
        level.add(PathDebug(NavGrid([[False] * 4] * 4, cell_size=16)))
        follow(level.add(Node(position=(8, 8))), [(8, 8), (56, 8)], speed=1)
        await trio.sleep(0.1)
        return level.game.screenshot()[7:9, 32, :3].any()

    assert in_level(body)


def test_such_a_rebinder_swaps_controls_in_such_a_scene():
    class Row(Busy, Rebinder): ...

    async def body(level):
        level.add(Canvas(Column(Row("jump", devices=("keys",)), Row("duck", devices=("keys",)))))
        await click(level.input["jump"].labels[0])
        await trio.sleep(0.1)
        level.input.key("s").tap()
        await trio.sleep(0.1)
        return level.input["jump"].controls, level.input["duck"].controls

    assert in_level(body, actions={"jump": "w", "duck": "s"}) == (("s",), ("w",))


def test_such_a_body_is_listened_to_before_the_game_runs():
    class Egg(Busy, Body): ...

    egg = Egg(Circle(10), position=(50, 50))
    clicks = collect(egg.pointer_clicked)

    async def body(level):
        level.add(egg)
        await level.game.tick
        level.input.pointer.move((50, 50))
        level.input.key("mouse.left").tap()
        await level.game.tick
        return len(clicks)

    assert in_level(body) == 1


@in_game
async def test_such_a_layer_changes_its_order(scene):
    class Crowd(Busy, Layer): ...

    crowd = scene.add(Crowd())
    crowd.add(Sketch()).circle((0, 0), 9, (1, 0, 0))
    scene.add(Sketch()).circle((0, 0), 9, (0, 1, 0))
    assert scene.game.screenshot()[0, 0].tolist() == [0, 255, 0, 255]
    crowd.order = 1
    assert scene.game.screenshot()[0, 0].tolist() == [255, 0, 0, 255]


@in_game
async def test_a_clip_reaches_the_child_of_such_a_node(scene):
    class Hero(Busy, Node): ...

    arm = scene.add(Hero()).add(Node(name="Arm"))
    await Clip(arm.parent, {"Arm.x": {0: 0, 1: 5}}).play()
    assert arm.x == 5


@in_game
async def test_a_script_that_an_attribute_hides_is_named(scene):
    class Frog(Node):
        def start(self):
            self.hop = 1

        @script
        async def hop(self): ...

    with pytest.raises(TypeError, match=r"Frog\.hop is a script, and has also been set to 1"):
        scene.add(Frog())


def a_script():
    async def method(self): ...

    return script(method)


def a_method():
    return lambda self: None


@pytest.mark.parametrize(
    ("base", "name", "make", "hidden", "advice"),
    [
        (Sound, "pan", a_script, "setting", "rename it"),
        (Camera, "zoom", a_script, "setting", "rename it"),
        (Sprite, "frame", a_method, "setting", "rename it"),
        (Label, "outline", Signal, "setting", "rename it"),
        (Particles, "spin", a_script, "setting", "rename it"),
        (Particles, "speed", lambda: property(a_method()), "setting", "give it a setter"),
        (Scene, "gravity", a_method, "setting", "rename it"),
        (Body, "mass", lambda: 3, "setting", "set it in __init__ instead"),
        (Button, "label", a_method, "attribute", "rename it"),
        (Button, "clicked", a_script, "signal", "rename it"),
        (Node, "destroyed", lambda: False, "signal", "rename it"),
        (Camera, "time", a_script, "property", "rename it"),
        (Node, "parent", lambda: 3, "property", "rename it"),
        (Node, "destroy", a_script, "method", "rename it"),
        (Node, "start", lambda: (0, 0), "method", "rename it"),
    ],
)
def test_hiding_what_the_engine_needs_is_refused_at_the_class_statement(base, name, make, hidden, advice):
    message = f'Mine.{name} would hide the {hidden} "{name}" of {base.__name__}: {advice}'
    with pytest.raises(TypeError, match=message):
        type("Mine", (base,), {name: make()})
    with pytest.raises(TypeError, match=message):
        type("Mixed", (type("Mine", (), {name: make()}), base), {})
    with pytest.raises(TypeError, match=message):
        type("Mine", (base,), {name: make(), "__module__": "nodes.mine"})  # as a new type of the engine's own


def test_setting_it_on_self_is_refused_at_that_line():
    with pytest.raises(AttributeError, match='"destroyed" is a signal of Node, and cannot be set to True'):
        Node().destroyed = True
    with pytest.raises(AttributeError, match="'game' of 'Node' object has no setter"):
        Node().game = 1


@in_game
async def test_names_that_the_engine_can_do_without_are_free(scene):
    class Runner(Sprite):
        path = ((0, 0), (9, 9))

        def __init__(self, clock):
            super().__init__("sheet.png", frames=4)
            self.start, self.pause, clock.time = (5, 6), 2, 3

        @property
        def rotation(self):
            return Sprite.rotation.fget(self)

        @rotation.setter
        def rotation(self, angle):
            Sprite.rotation.fset(self, min(angle, 1))

        @script
        async def animate(self):
            self.position, self.rotation = self.start, 7

    runner = scene.add(Runner(clock=lambda: None))
    await scene.game.tick
    assert (runner.position, runner.rotation) == ((5, 6), 1)


@in_game
async def test_a_hook_may_be_a_static_or_a_class_method(scene):
    calls = []

    class Spawner(Node):
        @classmethod
        def awake(cls):
            calls.append(cls)

        @staticmethod
        def start():
            calls.append("start")

    scene.add(Spawner())
    assert calls == [Spawner, "start"]


@register
class Slime(Sprite):
    alive: bool = True
    time: int = 60
    size: int = 3


@in_game
async def test_a_sprite_with_its_own_alive_time_and_size_is_saved_and_clicked(scene, tmp_path):
    slime = scene.add(Slime("sheet.png", position=(20, 20)))
    slime.alive, slime.time, slime.size = False, 59, 2
    save_scene(slime, tmp_path / "slime.toml")
    loaded = load_scene(tmp_path / "slime.toml")
    assert (loaded.alive, loaded.time, loaded.size) == (False, 59, 2)
    clicks = collect(slime.pointer_clicked)
    await scene.game.tick
    scene.input.pointer.move((20, 20))
    scene.input.key("mouse.left").tap()
    await scene.game.tick
    assert len(clicks) == 1


def test_a_scene_with_its_own_time_gives_shaders_the_engines():
    class Race(Scene):
        time = 60

        @script
        async def run(self):
            self.effects = [Material("vec4 shade(vec4 color, vec2 uv) { return vec4(TIME, 0, 0, 1); }")]
            await trio.sleep(0.2)
            self.finish(self.game.screenshot()[0, 0, 0])

    assert Game(Race, size=(8, 8)).simulate(seconds=1).value == 51


def test_a_replicated_sprite_needs_its_time():
    for bases in (Replicated, Sprite), (Sprite, Replicated):
        with pytest.raises(TypeError, match='would hide the property "time"'):
            type("Mine", bases, {"time": 3})


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are worked out at once")
@in_game
async def test_annotations_may_name_what_is_not_defined(scene):
    class Hero(Sprite):
        rival: Ogre | None = None  # noqa: F821
        frames: list[Ogre]  # noqa: F821
        hit = Signal[int]()

        def remember(self, by: Ogre):  # noqa: F821
            self.rival = by

    hero = scene.add(Hero("sheet.png"))
    hero.hit.connect(hero.remember)
    hero.hit.emit(7)
    hero.frames = []
    assert (hero.rival, hero.frames) == (7, [])

    async def main(game: Ogre):  # noqa: F821
        pass

    class Lair(Node):
        def __init__(self, owner: Ogre = None, **options):  # noqa: F821
            super().__init__(**options)

    Game(main)
    with pytest.raises(TypeError, match='did you mean "owner"'):
        Lair(onwer=1)


@register
class Patroller(Node):
    path: tuple[tuple[float, float], ...] = ()
    rival: Node | None = None

    @script
    async def walk(self):
        await trio.sleep(9)


@in_game
async def test_a_node_with_a_path_of_its_own_is_saved_and_still_named_by_its_place(scene, tmp_path):
    guard = scene.add(Patroller())
    guard.path = ((0, 0), (9, 9))
    await scene.game.tick
    assert "/Level/Patroller" in describe_scripts(scene.game).splitlines()
    save_scene(guard, tmp_path / "guard.toml")
    assert load_scene(tmp_path / "guard.toml").path == ((0, 0), (9, 9))
    guard.rival = scene.add(Patroller())
    with pytest.raises(SceneFileError, match=r"/Level/Patroller: rival refers to /Level/Patroller\[2\]"):
        save_scene(guard, tmp_path / "guard.toml")
