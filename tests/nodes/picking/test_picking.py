"""The pointer on sprites and bodies, and what is drawn at a point."""

import itertools
import math
import random

import numpy as np
import pytest
import trio

from nodes import (
    Body,
    Camera,
    Character,
    Cloth,
    Game,
    Label,
    Layer,
    Mesh,
    Node,
    Overlay,
    Pattern,
    Pickable,
    RenderTarget,
    Scene,
    Sketch,
    Sprite,
    TileSprite,
    pick,
)
from nodes.ui import Panel, click
from physics import Box, Capsule, Circle, Motion, Polygon, Weave
from reactor import Signal, script
from tests.kit import collect, in_game, play, save_image
from tests.nodes.maps.kit import level, save_sheet
from tests.nodes.ui.kit import drag, point

SIGNALS = ("entered", "exited", "pressed", "released", "clicked")


def diary(*nodes):
    lines = []
    for node in nodes:
        for name in SIGNALS:
            getattr(node, f"pointer_{name}").connect(lambda _, line=f"{node.name} {name}": lines.append(line))
    return lines


@in_game
async def test_the_top_listened_sprite_gets_each_signal_in_order(scene):
    low, high = (scene.add(Sprite("red.png", name=name, position=(x, 20))) for name, x in (("low", 20), ("high", 28)))
    scene.add(Sprite("blue.png", position=(24, 20), scale=3))
    lines, clicks, fired = diary(low, high), collect(high.pointer_clicked), collect(scene.input["fire"].pressed)
    await drag(scene.game, (24, 21), (24, 21))
    assert lines == ["high entered", "high pressed", "high released", "high clicked"]
    assert (clicks, len(fired)) == ([("mouse.left", (-4, 1))], 1)
    lines.clear()
    await drag(scene.game, (24, 21), (14, 21))
    assert lines == ["high pressed", "high exited", "low entered", "high released"]


@pytest.mark.parametrize("spoiler", ["hidden", "paused", "passive", "covered", "destroyed", "left"])
@in_game
async def test_every_entry_has_its_exit(scene, spoiler):
    sprite = scene.add(Sprite("red.png", position=(20, 20)))
    lines = diary(sprite)
    await point(scene.game, (20, 20))
    {
        "hidden": lambda: setattr(sprite, "visible", False),
        "paused": sprite.pause,
        "passive": lambda: setattr(sprite, "takes_pointer", False),
        "covered": lambda: scene.add(Panel(size=(99, 99), z=-5)),
        "destroyed": sprite.destroy,
        "left": lambda: scene.input.pointer.move((20, 20), inside=False),
    }[spoiler]()
    await trio.sleep(0.05)
    scene.input.key("mouse.left").tap()
    await scene.game.tick
    assert lines == ["Sprite entered", "Sprite exited"]


@in_game
async def test_a_body_that_flies_under_a_still_pointer_enters_and_exits(scene):
    ball = scene.add(Body(Circle(10), position=(0, 32), velocity=(20, 0)))
    await point(scene.game, (32, 32))
    await ball.pointer_entered
    assert scene.game.time == pytest.approx(1.1, abs=0.02)
    await trio.sleep(0.2)
    await ball.pointer_exited
    assert scene.game.time == pytest.approx(2.1, abs=0.02)


@pytest.mark.parametrize(
    "shape", [Circle(14), Box(30, 12), Capsule(30, 6), Polygon([(-20, -20), (20, -20), (0, 0), (20, 20), (-20, 20)])]
)
@in_game
async def test_a_body_is_hit_where_the_physics_says_whatever_its_scale(scene, shape):
    body = scene.add(Body(shape, position=(32, 32), rotation=0.6, scale=(2, 0.5), motion=Motion.STATIC))
    presses, dice, inside = collect(body.pointer_pressed), random.Random(1), 0
    for _ in range(60):
        place = dice.uniform(8, 56), dice.uniform(8, 56)
        await drag(scene.game, place, place)
        inside += len(scene.point_query(place))
        assert len(presses) == inside
    assert 0 < inside < 60


@in_game
async def test_a_subclass_keeps_its_own_names_and_characters_are_clicked_too(scene):
    class Hero(Character):
        pointer_pressed = Signal[str]()
        pointer_entered = "mine"

    hero = scene.add(Hero(Box(10, 10), position=(20, 20)))
    own, clicks = collect(hero.pointer_pressed), collect(hero.pointer_clicked)
    await click(hero, button="mouse.right")
    assert (own, [each.button for each in clicks]) == ([], ["mouse.right"])


def grow_a_tree(scene, dice, folder):
    """Sprites of different shades, under every kind of node that changes where or when they are drawn."""
    parents, shades = [scene], {}
    for number in range(1, 40):
        options = {"position": (dice.uniform(-9, 14), dice.uniform(-9, 14)), "z": dice.choice([0, 0, 0, 1, -1])}
        options |= {"y_sort": dice.random() < 0.4, "sort_offset": dice.uniform(-5, 5), "visible": dice.random() < 0.95}
        kind = dice.choice(["sprite"] * 7 + ["node", "layer", "layer", "overlay", "target"])
        if kind == "sprite":
            options |= {"rotation": dice.uniform(-1, 1), "scale": (dice.choice([1.2, -1]), dice.uniform(0.7, 1.4))}
            save_image(folder / f"{number}.png", np.full((16, 16, 3), number * 6))
            node = Sprite(f"{number}.png", filter="nearest", pivot=(0.2, 0.4), **options)
            shades[node] = number * 6
        elif kind == "layer":
            node = Layer(order=dice.choice([-1, 0, 1]), parallax=dice.choice([1, 0.5, (1.3, 0.8)]), **options)
        else:
            node = {"node": Node, "overlay": Overlay}.get(kind, lambda **all: RenderTarget((30, 30), **all))(**options)
        parent = dice.choice(parents)
        if kind in ("sprite", "node") or not any(isinstance(above, RenderTarget) for above in ancestry(parent)):
            parents.append(parent.add(node))
    return shades


def ancestry(node):
    return [] if node is None else [node, *ancestry(node.parent)]


@pytest.mark.parametrize("seed", range(12))
def test_pick_finds_what_the_renderer_draws(seed, tmp_path):
    async def body(scene):
        dice = random.Random(seed)
        shades = grow_a_tree(scene, dice, tmp_path)
        views = [[], [None], [(0, 0, 32, 64), (32, 0, 32, 48)]][seed % 3]
        for viewport in views:
            scene.add(Camera(position=(dice.uniform(0, 20), 9), zoom=1.3, rotation=0.4, viewport=viewport))
        reds, found = scene.game.screenshot()[..., 0], set()
        for y, x in np.ndindex(15, 15):
            x, y = 4 * x + 3, 4 * y + 3
            if np.ptp(reds[y - 2 : y + 3, x - 2 : x + 3]) == 0:  # away from edges
                found.add(node := pick(scene, (x + 0.5, y + 0.5)))
                assert shades.get(node, 0) == reds[y, x], (x, y, node)
        assert len(found) > 1

    play(body, folder=tmp_path)


@in_game
async def test_pick_knows_labels_and_each_figure_of_a_sketch(scene):
    label, sketch = scene.add(Label("Hi", size=12, position=(0, 46))), scene.add(Sketch())
    sketch.circle((10, 10), 10)
    sketch.ellipse((40, 10), (15, 5))
    sketch.polygon([(30, 30), (60, 30), (60, 60)])
    places = [(10, 18), (18, 18), (53, 10), (53, 14), (55, 35), (35, 55), (5, 52)]
    assert [pick(scene, place) for place in places] == [sketch, None, sketch, None, sketch, None, label]
    await point(scene.game, (10, 10))
    assert pick(scene) is sketch


@pytest.mark.parametrize("is_behind", [False, True])
def test_clicks_replay_exactly_though_frames_move_turn_and_zoom_the_camera(is_behind, assets, tmp_path):
    class Drifting(Scene):
        def start(self):
            if is_behind:
                self.game.spawn(self.game.play, Scene())
            self.hits, self.camera = [], self.add(Camera())
            self.far = self.add(Layer(parallax=0.5)).add(Sprite("red.png", position=(10, 0)))
            self.far.pointer_clicked.connect(lambda hit: self.hits.append([round(part, 6) for part in hit.point]))

        @script
        async def drift(self):
            async for _ in self.game.frame:
                self.camera.x += 1
                self.camera.zoom += 0.01
                self.camera.rotation += 0.01

        def digest_state(self):
            return self.hits

    async def bot(game):
        await trio.sleep(0.25)
        await click(game.scenes[0].far, offset=(3, 4))
        assert game.scenes[0].hits == [[3, 4]]

    game, path = Game(Drifting, size=(64, 64), folder=assets, autopilot=bot), tmp_path / "run.jsonl"
    digest = game.simulate(seconds=0.5, autopilot=True, record=path).digest
    assert game.simulate(replay=path, fps=500).digest == digest


@pytest.mark.parametrize("target", ["hero", "far"])
def test_clicks_replay_exactly_though_frames_change_the_zoom_and_the_subject_of_a_snapping_camera(
    target, assets, tmp_path
):
    class Snapping(Scene):
        def start(self):
            self.hits, self.camera = [], self.add(Camera(snap=True))
            self.rival = self.add(Sprite("blue.png", position=(3.4, 9.2)))
            self.far = self.add(Layer(parallax=0.37)).add(Sprite("red.png", position=(10.3, 0)))

        @script
        async def drift(self):
            for count in itertools.count():
                await self.game.frame
                self.add(Node(cosmetic=True))
                self.camera.zoom += 0.013
                self.camera.follow(getattr(self, "hero", None) if count < 30 else self.rival)

        @script
        async def listen(self):
            await trio.sleep(0.1)
            self.hero = self.add(Sprite("red.png", position=(0.3, 0.4)))
            async for hit in getattr(self, target).pointer_clicked:
                self.hits.append(tuple(hit.point))

        def digest_state(self):
            return self.hits

    async def bot(game):
        await trio.sleep(0.25)
        await click(getattr(game.scenes[0], target), offset=(3, 4))
        assert game.scenes[0].hits == [pytest.approx((3, 4))]

    game, path = Game(Snapping, size=(64, 64), folder=assets, autopilot=bot), tmp_path / "run.jsonl"
    digest = game.simulate(seconds=0.5, fps=60, autopilot=True, record=path).digest
    assert game.simulate(replay=path, fps=500).digest == digest


@in_game
async def test_a_games_own_node_type_is_picked_where_it_says(scene):
    class Disc(Pickable):
        def hit_test(self, point):
            return math.hypot(*point) < 10

    class Card(Panel, Pickable):
        pass

    lines = diary(scene.add(Disc(position=(10, 10))), scene.add(Card(size=(20, 20), position=(50, 50))))
    for place in ((19, 19), (12, 12), (50, 50)):
        await drag(scene.game, place, place)
    clicked = ["entered", "pressed", "released", "clicked"]
    assert lines == [f"Disc {each}" for each in (*clicked, "exited")] + [f"Card {each}" for each in clicked]


def test_a_sprite_can_be_listened_to_before_the_game_runs(assets):
    sprite = Sprite("red.png", position=(20, 20))
    clicks = collect(sprite.pointer_clicked)

    async def body(scene):
        await click(scene.add(sprite))

    play(body, folder=assets)
    assert len(clicks) == 1


@in_game
async def test_pick_knows_meshes_patterns_and_cloth(scene):
    stripe = scene.add(Pattern("red.png", repeat="x", position=(5, 48)))
    mesh = scene.add(Mesh([(0, 0), (10, 0), (0, 10), (20, 0), (20, 10), (30, 0), *[(9, 9)] * 3], scale=2))
    places = [(9, 9), (11, 11), (42, 2), (35, 2), (-900, 49), (900, 63), (9, 47), (9, 65)]
    assert [pick(scene, place) for place in places] == [mesh, None, mesh, None, stripe, stripe, None, None]
    scene.gravity = (0, 200)
    cloth = scene.add(Cloth(Weave(3, 3, 10), image="red.png", damping=0, position=(100, 100)))
    await trio.sleep(1)
    assert [pick(scene, (105, y)) for y in (105, 205)] == [None, cloth]


@pytest.mark.parametrize("sorter", [None, "layer", "map"])
def test_pick_finds_tiles_and_what_stands_among_them_as_they_are_drawn(sorter, tmp_path):
    async def body(scene):
        tiles = scene.add(level(tmp_path, [[1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0]]))
        ground = tiles.find("Ground")
        tiles.y_sort, ground.y_sort = sorter == "map", sorter == "layer"
        shades = {ground: 255}
        for number, (parent, place) in enumerate([(ground, (14, 12)), (tiles, (30, 28)), (ground, (40, 36))], 1):
            save_image(tmp_path / f"{number}.png", np.full((24, 24, 3), number * 50))
            shades[parent.add(Sprite(f"{number}.png", position=place))] = number * 50
        shades[scene.add(TileSprite(ground[0, 0], position=(60, 60), size=(8, 8)))] = 255
        reds = scene.game.screenshot()[..., 0]
        for y, x in itertools.product(range(1, 64, 4), repeat=2):
            assert shades.get(pick(scene, (x + 0.5, y + 0.5)), 0) == reds[y, x], (x, y)

    save_sheet(tmp_path)
    play(body, folder=tmp_path)


@in_game
async def test_a_still_pointer_finds_its_way_through_a_camera_that_comes_later(scene):
    scene.input.pointer.move((32, 32), at=1)
    await point(scene.game, (10, 10))
    far, phantom = (scene.add(Sprite("red.png", position=place)) for place in ((500, 500), (10, 10)))
    scene.add(Camera(position=(522, 522)))
    lines = diary(phantom)
    clicks = collect(far.pointer_clicked)
    scene.input.key("mouse.left").tap()
    await trio.sleep(1.1)
    assert ([each.point for each in clicks], lines) == ([(0, 0)], [])
    assert pick(scene) is None
    far.position = 522, 522
    assert pick(scene) is far


@in_game
async def test_a_still_pointer_is_where_it_was_once_a_scene_in_front_has_gone(scene):
    scene.add(Camera(position=(500, 500)))
    far, menu = scene.add(Sprite("red.png", position=(500, 500))), Scene()
    scene.game.spawn(scene.game.play, menu)
    await scene.game.tick
    await point(scene.game, (32, 32))
    menu.finish()
    assert pick(scene) is far


@in_game
async def test_a_bot_clicks_the_middle_of_a_sprite_whose_origin_is_on_its_edge(scene):
    sprite = scene.add(Sprite("red.png", position=(30, 30), pivot=(0.5, 1)))
    clicks = collect(sprite.pointer_clicked)
    await click(sprite)
    assert [each.point for each in clicks] == [(0, -8)]
