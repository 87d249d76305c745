"""Strokes whose width and colour change along them, and trails."""

import numpy as np
import pytest
import trio

from nodes import Body, Line, Node, Sketch, pick
from physics import Circle, Motion
from tests.kit import in_game
from tests.pictures import BLACK, WHITE, at, painted


def thickness(scene, x):
    return scene.game.screenshot()[:, x, 0].sum() / 255


@in_game
async def test_a_polyline_changes_smoothly_between_the_widths_and_colours_of_its_points(scene):
    sketch = scene.add(Sketch())
    sketch.polyline([(-100, 32), (300, 32)], width=[0, 40])
    assert [thickness(scene, x) for x in (0, 30, 60)] == pytest.approx([10, 13, 16], abs=0.5)
    sketch.clear()
    sketch.polyline([(0, 32), (64, 32)], [(1, 0, 0), (0, 0, 1)], width=2)
    blue = scene.game.screenshot()[32, :62, 2]
    assert (
        np.abs(blue - (np.arange(62) + 0.5) * 255 / 64).max() <= 8
    )  # a round end reaches 1.5 pixels, of 4 levels each


@in_game
async def test_a_translucent_line_fades_evenly_through_its_joints(scene):
    points = [(x, 32) for x in (-20, 3, 4, 5, 30, 31, 84)]
    scene.add(Line(points, width=20, color=(1, 1, 1, 0.8), gradient=[(1, 1, 1, 0), (1, 1, 1, 1)]))
    steps = np.diff(scene.game.screenshot()[32, :, 0].astype(int))
    assert (steps.min() >= 0, steps.max() <= 5, steps.sum()) == (True, True, pytest.approx(0.8 * 255 * 63 / 104, abs=4))


@in_game
async def test_a_width_curve_is_spread_by_length_and_picking_follows_it(scene):
    line = scene.add(Line([(-68, 32), (-60, 32), (132, 32)], width=10, width_curve=(0, 2, 0)))
    assert [thickness(scene, x) for x in (2, 32, 62)] == pytest.approx([14, 20, 14], abs=0.6)
    assert [pick(scene, (x, 41)) for x in (2, 32, 62)] == [None, line, None]
    line.points, line.width_curve, line.width = [(10, 10), (50, 10), (50, 50)], None, 4
    assert (at(scene, 30, 30), painted(scene), line.local_bounds()) == (BLACK, (8, 8, 52, 52), (8, 8, 52, 52))
    line.closed = True
    assert at(scene, 30, 30) == WHITE


def solid_trail():
    return Line(trail=0.51, width=2, width_curve=[1], gradient=[(1, 1, 1)])


@in_game
async def test_a_trail_runs_back_through_where_its_node_has_been_and_holds_in_a_pause(scene):
    ship = scene.add(Body(Circle(1), position=(0, 32), velocity=(50, 0), angular_velocity=5))
    trail = ship.add(solid_trail())
    await trio.sleep(1.004)
    assert trail.to_world((0, 0)).x == pytest.approx(50.2)
    assert painted(scene) == (24, 31, 51, 33)
    ship.pause()
    await trio.sleep(1)
    assert painted(scene) == (24, 31, 51, 33)
    ship.resume()
    trail.reparent(scene)
    await trio.sleep(0.2)
    assert (painted(scene), pick(scene, (45, 32))) == ((34, 31, 51, 33), None)
    await trio.sleep(0.4)
    assert painted(scene) is None


@pytest.mark.parametrize("motion", list(Motion))
@in_game
async def test_a_trail_follows_a_body_whose_position_is_written_until_it_teleports(scene, motion):
    ship = scene.add(Body(Circle(1), position=(10, 32), motion=motion))
    ship.add(solid_trail())
    for _ in range(20):
        await scene.game.tick
        ship.x += 2
    assert painted(scene) == (9, 31, 51, 33)
    ship.teleport((5, 5))
    assert painted(scene) is None


@pytest.mark.parametrize("jump", ["teleport", "disable"])
@in_game
async def test_a_trail_does_not_span_a_jump(scene, jump):
    ship = scene.add(Node(position=(5, 10)))
    ship.add(solid_trail())
    await ship.tween("x", to=30, seconds=0.2)
    if jump == "teleport":
        ship.teleport((40, 50))
    else:
        ship.enabled, ship.position = False, (40, 50)
        ship.enabled = True
    await trio.sleep(0.05)
    await ship.tween("x", to=60, seconds=0.2)
    assert painted(scene) == (39, 49, 61, 51)


@in_game
async def test_a_trail_narrows_and_fades_unless_it_is_told_otherwise(scene):
    ship = scene.add(Node(position=(0, 32)))
    ship.add(Line(trail=0.5, width=10))
    await ship.tween("x", to=60, seconds=0.5)
    assert thickness(scene, 15) < thickness(scene, 30) / 2 < thickness(scene, 55) / 5


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"points": [1, 2, 3]}, "points must be pairs"),
        ({"width_curve": ()}, "one or more numbers"),
        ({"gradient": (1, 0, 0)}, "each colour of gradient"),
        ({"trail": -1}, "trail"),
    ],
)
def test_a_bad_value_is_named(keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Line(**keywords)


def test_a_polyline_says_how_many_widths_it_takes():
    with pytest.raises(ValueError, match="for each of 2 lines or for each of 3 points: not 4"):
        Sketch().polyline([(0, 0), (1, 1), (2, 0)], width=[1, 2, 3, 4])


@in_game
async def test_lines_of_no_length_are_dots_or_nothing_and_points_have_to_be_finite(scene):
    for points in (), [(9, 9)]:
        assert (scene.add(Line(points)).local_bounds(), painted(scene)) == (None, None)
        scene.add(Sketch()).polyline(points)
    scene.add(Line([(9, 9), (9, 9)], width=6, gradient=[(1, 1, 1)] * 3))
    assert painted(scene) == (6, 6, 12, 12)
    for bad in np.inf, np.nan:
        with pytest.raises(ValueError, match="finite"):
            Sketch().polyline([(0, 0), (9, 9), (bad, 0)])
        with pytest.raises(ValueError, match="finite"):
            Sketch().polyline([(0, 0), (9, 9)], width=[1, bad])
