import math
import weakref

import numpy as np
import pytest
import trio

from nodes import Body, Cloth, DistanceJoint, LiveSketch, Node, PhysicsDebug, Sketch, Sprite
from nodes.drawing.game_renderer import GameRenderer
from physics import Box, Capsule, Circle, Compound, Motion, Weave
from tests.kit import in_game

L_SHAPE = [(-20, -20), (0, -20), (0, 0), (20, 0), (20, 20), (-20, 20)]


def red(scene):
    return scene.game.screenshot()[..., 0] / 255


@pytest.mark.parametrize(
    ("draw", "area", "error"),
    [
        (lambda s: s.circle((0, 0), 20), math.pi * 400, 0.003),
        (lambda s: s.circle((0, 0), 20, outline=4), math.pi * (400 - 256), 0.003),
        (lambda s: s.rectangle((0, 0), (40, 20), rotation=0.4), 800, 0.003),
        (lambda s: s.rectangle((0, 0), (40, 20), radius=6), 800 - 36 * (4 - math.pi), 0.003),
        (lambda s: s.line((-15, -20), (15, 20), width=4), 200 + 4 * math.pi, 0.01),
        (lambda s: s.line((-15, -20), (15, 20), width=0.5), 25, 0.05),
        (lambda s: s.circle([(-15, 0), (15, 0)], [5, 10]), 125 * math.pi, 0.005),
        (lambda s: s.triangles([(-20, -20), (20, -20), (-20, 20)]), 800, 0.03),
        (lambda s: s.polygon(L_SHAPE), 1200, 0.003),
        (lambda s: (setattr(s, "rotation", 0.3), s.polygon(L_SHAPE)), 1200, 0.003),
        (lambda s: s.ellipse((0, 0), (25, 10), rotation=0.5), 250 * math.pi, 0.005),
        (lambda s: s.ellipse((0, 0), (20, 20), outline=4), math.pi * (400 - 256), 0.01),
        (lambda s: s.polyline([(-20, 0), (0, 0), (0, 20)], width=2), 83, 0.03),
        (lambda s: (setattr(s, "scale", 0.02), s.circle((0, 0), 1000)), math.pi * 400, 0.003),
        (lambda s: (setattr(s, "scale", 10), s.line((-1.5, -2), (1.5, 2), width=0)), 50, 0.05),
        (lambda s: s.shape(Capsule(20, 50)), 600 + 100 * math.pi, 0.003),
    ],
)
@in_game
async def test_a_figure_covers_its_area(scene, draw, area, error):
    sketch = scene.add(Sketch(position=(32, 32)))
    draw(sketch)
    assert red(scene).sum() == pytest.approx(area, rel=error)
    sketch.clear()
    assert not red(scene).any()


@in_game
async def test_edges_are_soft_and_a_concave_polygon_has_no_seams(scene):
    scene.add(Sketch(position=(32, 32), rotation=0.3)).polygon(L_SHAPE, (1, 1, 1, 0.5))
    picture = red(scene)
    assert set(np.hstack([picture[38:44, 18:40].ravel(), picture[22:40, 19:28].ravel()])) == {picture[40, 20]}
    assert picture[40, 20] == pytest.approx(0.5, abs=0.01)
    assert len(np.unique(picture)) > 30


@in_game
async def test_figures_take_their_place_among_sprites_in_one_draw_call(scene):
    sketch = scene.add(Sketch())
    sketch.rectangle([(0, 0), (0, 0)], [(60, 60), (40, 40)], [(0, 0, 1), (0, 1, 0)])
    scene.add(Sprite("red.png"))
    assert scene.game.screenshot()[2, [2, 15, 25], :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert scene.game.services[GameRenderer]._renderer.draw_calls == 1


def test_bad_figures_are_refused():
    for draw, message in [
        (lambda s: s.circle((0, math.nan), 1), "finite"),
        (lambda s: s.circle((0, 0), -1), "negative"),
        (lambda s: s.line(1, 2), "pair"),
        (lambda s: s.circle([(0, 0)], 1, [(255, 0, 0)]), "from 0 to 1"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            draw(Sketch())


@in_game
async def test_a_live_sketch_is_drawn_for_each_picture_in_the_worlds_coordinates(scene):
    class Dot(LiveSketch):
        def draw(self):
            self.circle((10 + 40 * self.time, 20), 3)

    scene.add(Node(position=(500, 9), rotation=1, scale=(2, 3))).add(Dot())
    for x in (10, 50):
        picture = red(scene)
        assert (picture[20, x], picture.sum()) == (1, pytest.approx(9 * math.pi, rel=0.03))
        await trio.sleep(1)
    scene.visible, Dot.draw = False, None  # a hidden one is not asked to draw
    assert not red(scene).any()


@pytest.mark.parametrize("motion", [Motion.DYNAMIC, Motion.KINEMATIC])
@in_game
async def test_a_spinning_body_is_drawn_at_its_angle_under_any_parent(scene, motion):
    holder = scene.add(Node(position=(32, 32), rotation=0.7, scale=(-1, 1)))
    rod = holder.add(Body(Box(2, 2), motion=motion, angular_velocity=3))
    rod.add(Sketch()).circle((20, 0), 3)
    for _ in range(3):
        await trio.sleep(0.31)
        x, y = rod.to_world((20, 0))
        assert red(scene)[int(y), int(x)] == 1


@in_game
async def test_debug_drawing_shows_shapes_contacts_and_joints(scene):
    scene.gravity = (0, 100)
    scene.add(Body(Box(200, 10), position=(32, 55.5), motion=Motion.STATIC))
    crate = scene.add(Body(Compound(Box(20, 20), Circle(4).moved((0, -14))), position=(20.5, 40.5)))
    scene.add(DistanceJoint(crate, None, anchor_b=(60.5, 40.5)))
    debug = scene.add(PhysicsDebug())
    await trio.sleep(0.1)
    picture = scene.game.screenshot()[..., :3] / 255
    seen = [picture[y, x] for x, y in [(50, 50), (15, 30), (30, 51), (45, 40), (15, 35)]]
    np.testing.assert_allclose(
        seen, [(0.45, 0.9, 0.5), (1, 0.75, 0.3), (1, 0.2, 0.2), (0.3, 1, 0.95), (0, 0, 0)], atol=0.05
    )
    debug.shapes = debug.contacts = debug.joints = False
    assert not red(scene).any()


def test_corners_that_do_not_make_triangles_are_refused():
    with pytest.raises(ValueError, match="three pairs"):
        Sketch().triangles([(0, 0), (9, 9)])


THREE = [(0, 0), (10, 0), (0, 10)]


@pytest.mark.parametrize(
    ("draw", "counts"),
    [
        (lambda s: s.line(THREE, THREE[:2]), "3 for start, 2 for end"),
        (lambda s: s.circle(THREE, [1, 2]), "3 for center, 2 for radius"),
        (lambda s: s.circle(THREE, 1, [(1, 0, 0), (0, 1, 0)]), "3 for center, 2 for color"),
        (lambda s: s.ellipse((0, 0), THREE, rotation=[0, 1]), "3 for radii, 2 for rotation"),
        (lambda s: s.rectangle(THREE, (4, 4), radius=[0, 1]), "3 for center, 2 for radius"),
        (lambda s: s.triangles(THREE * 2, [(1, 0, 0)] * 6), "2 for triangles, 6 for color"),
    ],
)
def test_arrays_of_unequal_length_are_refused_by_name(draw, counts):
    with pytest.raises(ValueError, match=f"of one length, and there are {counts}$"):
        draw(Sketch())


@in_game
async def test_a_live_sketch_does_not_keep_what_it_drew_from(scene):
    arrays = []

    class Rope(LiveSketch):
        def draw(self):
            arrays.append(weakref.ref(points := np.array([(0.0, 9.5), (20, 9.5)])))
            self.polyline(points, width=3)

    scene.add(Rope())
    assert red(scene)[9, 9] == 1
    assert [array() for array in arrays] == [None] * len(arrays)


@in_game
async def test_a_translucent_cloth_has_soft_edges_and_no_bright_rim(scene):
    scene.add(Cloth(Weave(4, 4, 10), color=(1, 1, 1, 0.5), position=(20.3, 10.2), rotation=0.3))
    picture = red(scene)
    assert picture.max() == pytest.approx(0.5 * 0.95, abs=0.07)  # flat cloth is shaded by 0.95
    assert picture.sum() == pytest.approx(30 * 30 * 0.5 * 0.95, rel=0.01)
    assert ((picture > 0.05) & (picture < 0.4)).sum() > 60


@in_game
async def test_a_cloths_colours_blend_where_they_meet_and_let_no_background_through(scene):
    cloth = scene.add(Cloth(Weave(4, 4, 16), position=(12, 2), rotation=0.2))
    cloth.colors[::3] = (1, 0, 0, 1)
    middle = scene.game.screenshot()[16:46, 14:46] / 255
    assert middle[..., 0] == pytest.approx(0.95, abs=0.01)
    assert ((middle[..., 1] > 0.1) & (middle[..., 1] < 0.85)).sum() > 40


@pytest.mark.parametrize(
    ("points", "area"),
    [
        ([(10, 10), (50, 40), (50, 10), (10, 40)], 2 * 30 * 20 / 2),  # a bow tie
        ([(32 + 30 * math.sin(0.8 * math.pi * k), 32 - 30 * math.cos(0.8 * math.pi * k)) for k in range(5)], 1010.3),
        ([(10, 10), (20, 20), (30, 30), (40, 40)], 0),
        ([(10, 10)] * 5, 0),
        ([], 0),
    ],
)
@in_game
async def test_a_polygon_that_crosses_itself_is_filled_and_one_that_has_collapsed_is_nothing(scene, points, area):
    scene.add(Sketch()).polygon(points)
    assert red(scene).sum() == pytest.approx(area, rel=0.02)
