"""What a scene or a run leaves behind does not reach the next."""

import copy
import functools
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
import trio

from nodes import Body, Game, Material, NavGrid, Node, ParticleCollider, Scene, Sketch
from nodes.ui import Column, Text
from physics import Circle, Tree
from reactor import Echo, Effect
from render import Bloom, Blur, Vignette
from tests.kit import play


def test_a_second_run_starts_with_the_looks_of_the_first():
    class Level(Scene):
        effects = [Bloom()]  # noqa: RUF012

        def start(self):
            game = self.game
            found = len(self.effects), len(game.effects), game.background
            self.effects.append(Blur())
            game.effects.append(Blur())
            game.background = (1, 0, 0)
            self.finish(found)

    game = Game(Level)
    assert game.simulate().value == game.simulate().value == (1, 0, (0, 0, 0, 1))
    game.background = (0, 0, 1)
    assert game.simulate().value == (1, 0, (0, 0, 1, 1))


def test_any_scene_has_a_list_of_effects_of_its_own():
    scene, blur = Scene(), Blur()
    scene.effects.append(blur)
    assert (scene.effects, Scene().effects) == ([blur], [])


def test_a_node_that_ended_with_an_earlier_scene_is_refused():
    cave = Node(name="Cave")

    class Level(Scene):
        def __init__(self):
            super().__init__()
            self.add(cave)

        def start(self):
            self.finish(self.children)

    game = Game(Level)
    assert game.simulate().value == [cave]
    with pytest.raises(RuntimeError, match="/Level/Cave has been destroyed, and its scene is over: make a new one"):
        game.simulate()


GLOW = """
uniform float amount, blue;
uniform vec2 spots[2];
vec4 shade(vec4 color, vec2 uv) { return vec4(amount, spots[0].x, blue, 1.0); }
"""


def test_a_material_that_outlasts_a_run_starts_the_next_as_it_did_the_first():
    glow = Material(GLOW, amount=0.2, spots=[0.4, 0])

    async def body(scene):
        scene.add(Sketch(material=glow)).circle((0, 0), 9)
        first = scene.game.screenshot()[0, 0].tolist()
        scene.glow = glow
        glow.spots[0] = glow.blue = 1
        await scene.tween("glow.amount", to=1, seconds=0.1)
        return first

    assert play(body) == play(body) == [51, 102, 0, 255]
    glow.amount = 0.6
    assert play(body) == [153, 102, 0, 255]


@pytest.mark.parametrize(
    ("thing", "name"),
    [
        (Bloom(strength=0.5), "strength"),
        (Blur(radius=0.5), "radius"),
        (Vignette(start=0.5), "start"),
        (Echo(wet=0.5), "wet"),
        (ParticleCollider(radius=0.5), "radius"),
    ],
)
def test_so_do_effects_and_colliders_even_after_a_run_that_failed(thing, name):
    async def body(scene):
        scene.thing = thing
        if isinstance(thing, Echo):
            scene.game.audio["music"].add_effect(thing)
        await scene.tween(f"thing.{name}", to=1, seconds=0.1)
        raise KeyError(getattr(thing, name))

    with pytest.raises(KeyError, match=r"^1\.0"):
        play(body)
    assert getattr(thing, name) == 0.5


def test_what_a_run_made_itself_can_be_read_after_it():
    async def body(scene):
        scene.bloom = Bloom()
        await scene.tween("bloom.strength", to=3, seconds=0.1)
        return scene.bloom

    assert play(body).strength == 3


def test_a_material_reads_its_file_again_in_each_run(tmp_path):
    paint = Material("paint.glsl")

    async def body(scene):
        scene.add(Sketch(material=paint)).circle((0, 0), 9)
        return scene.game.screenshot()[0, 0, 0]

    for red in (0, 1):
        (tmp_path / "paint.glsl").write_text(f"vec4 shade(vec4 color, vec2 uv) {{ return vec4({red}, 0, 0, 1); }}")
        assert play(body, folder=tmp_path) == 255 * red


@pytest.mark.parametrize("hold", [lambda part: Column(part), lambda part: part.reparent(Node())])
def test_a_node_of_an_earlier_run_is_not_silently_left_out_of_another_node(hold):
    title = Text("Title")

    async def body(scene):
        hold(title)
        scene.add(title.parent)

    play(body)
    with pytest.raises(RuntimeError, match="ended with an earlier run of a game: make it in its scene"):
        play(body)


def maze():
    grid = NavGrid([[False] * 3] * 2)
    grid.set_cost((1, 1), 5)
    return grid


def test_a_door_that_a_run_shut_in_a_grid_is_open_in_the_next():
    grid = maze()

    async def body(scene):
        before = grid.find_cells((0, 0), (2, 0)).cost
        grid.set_wall((1, 0))
        return before, grid.find_cells((0, 0), (2, 0)).cost

    assert play(body) == play(body) == play(body) == (2, 8)


@dataclass
class Gain(Effect):
    level: float = 0.5


MAKERS = [
    (Gain, "level"),
    (functools.partial(Material, GLOW, amount=0.5), "amount"),
    (functools.partial(Bloom, strength=0.5), "strength"),
    (functools.partial(Echo, wet=0.5), "wet"),
    (functools.partial(ParticleCollider, radius=0.5), "radius"),
]


@pytest.mark.parametrize(("make", "name"), MAKERS)
def test_what_a_run_cached_and_did_not_change_serves_later_runs_as_if_they_had_found_it(make, name):
    shared = functools.cache(make)

    async def read(scene):
        return getattr(shared(), name)

    async def change(scene):
        setattr(shared(), name, getattr(shared(), name) + 0.25)
        return await read(scene)

    assert [play(body) for body in (read, read, change, change, read)] == [0.5, 0.5, 0.75, 0.75, 0.5]


@pytest.mark.parametrize("pause", [0, 1])
@pytest.mark.parametrize(("make", "name"), MAKERS)
def test_what_a_run_made_and_changed_is_refused_by_a_later_run_but_can_be_read_outside(make, name, pause):
    shared = functools.cache(make)

    async def change(scene):
        shared()
        if pause:
            await trio.sleep(pause)
        setattr(shared(), name, 0.25)

    async def read(scene):
        return getattr(shared(), name)

    play(change)
    with pytest.raises(RuntimeError, match=r"made and then changed by another run.*at the top of a module"):
        play(read)
    assert (getattr(shared(), name), type(shared())) == (0.25, type(make()))


@pytest.mark.parametrize(
    ("make", "change", "use"),
    [
        (maze, lambda grid: None, lambda grid: grid.find((0, 0), (2, 0))),
        (lambda: Material(GLOW, spots=[0, 0]), lambda glow: glow.spots.reverse(), copy.copy),
    ],
)
def test_so_are_a_grid_that_was_edited_and_a_material_whose_list_was(make, change, use):
    shared = functools.cache(make)

    async def body(scene):
        use(shared())
        change(shared())

    play(body)
    with pytest.raises(RuntimeError, match="made and then changed by another run"):
        play(body)


def test_runs_that_are_open_at_once_share_a_resource_until_one_changes_it():
    echo = Echo(wet=0.5)

    async def read(scene):
        return echo.wet

    async def body(scene):
        with ThreadPoolExecutor(1) as other:
            assert other.submit(play, read).result() == 0.5
            echo.wet = 1
            with pytest.raises(RuntimeError, match="Echo has been changed by another run that is still open"):
                other.submit(play, read).result()
        return echo.wet

    assert (play(body), echo.wet, type(echo)) == (1, 0.5, Echo)


def test_a_run_can_use_and_copy_what_it_changed_while_another_run_is_open():
    async def inner(scene):
        (echo := Echo()).wet = 1
        twin = pickle.loads(pickle.dumps(echo))
        return echo.wet, twin.wet, type(twin)

    async def body(scene):
        with ThreadPoolExecutor(1) as other:
            return other.submit(play, inner).result()

    assert play(body) == (1, 1, Echo)


class Boxes(dict):
    def move(self, key, *box):
        self[key] = box

    def remove(self, key):
        del self[key]

    def query(self, *box):
        return self


@pytest.mark.parametrize("broad_phase", [Tree(), Tree, Boxes(), Boxes])
def test_a_scenes_broad_phase_serves_each_play(broad_phase):
    class Level(Scene):
        world_options = {"broad_phase": broad_phase}  # noqa: RUF012

    async def body(scene):
        for count in (3, 1):
            scene.game.spawn(scene.game.play, level := Level())
            balls = [level.add(Body(Circle(1), position=(9 * k + 9, 0))) for k in range(count)]
            await trio.sleep(0.1)
            assert level.raycast((99, 0), (0, 0)).body is balls[-1]
            level.finish()

    play(body)
    play(body)


def test_two_scenes_at_once_do_not_share_a_broad_phase_of_the_games_own():
    class Level(Scene):
        world_options = {"broad_phase": Boxes()}  # noqa: RUF012

    async def body(scene):
        scene.game.spawn(scene.game.play, Level())
        await scene.game.tick
        await scene.game.play(Level())

    with pytest.raises(ValueError, match="give its class, Boxes, instead"):
        play(body)
