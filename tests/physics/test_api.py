"""Arguments, errors, layers, queries and snapshots."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from physics import Box, Circle, Field, World
from tests.physics.stage import KINEMATIC, STATIC, run


@pytest.mark.parametrize(
    "pair", [(3, 4), [3.0, 4], glm.dvec2(3, 4), np.array([3, 4]), np.float32([3, 4]), tuple(np.float64([3, 4]))]
)
def test_any_pair_goes_in_and_a_tuple_of_floats_comes_out(pair):
    world = World(pair)
    body = world.add(Circle(np.int64(1)), position=pair, mass=2)
    body.velocity = body.force = pair
    for value in (world.gravity, body.position, body.velocity, body.force):
        assert value == (3, 4)
        assert [type(x) for x in value] == [float, float]


BAD_VALUES = [
    ("position", (math.nan, 0), ValueError, "position must be finite"),
    ("position", (1, 2, 3), TypeError, "position must be a pair"),
    ("position", 5, TypeError, "position must be a pair"),
    ("velocity", (0, math.inf), ValueError, "velocity must be finite"),
    ("velocity", (10**400, 0), ValueError, "velocity must be finite"),
    ("velocity", ("1", "2"), TypeError, "velocity must be a number"),
    ("rotation", math.nan, ValueError, "rotation must be finite"),
    ("mass", 0, ValueError, "mass must be positive"),
    ("mass", -1, ValueError, "mass must be positive"),
    ("mass", "heavy", TypeError, "mass must be a number"),
    ("restitution", 1.5, ValueError, "restitution must be from 0 to 1"),
    ("friction", -0.1, ValueError, "friction must not be negative"),
    ("gravity_scale", math.inf, ValueError, "gravity_scale must be finite"),
    ("angular_velocity", math.nan, ValueError, "angular_velocity must be finite"),
    ("inertia", 0, ValueError, "inertia must be positive"),
    ("damping", -1, ValueError, "damping must not be negative"),
    ("angular_damping", math.inf, ValueError, "angular_damping must be finite"),
    ("drag", -1, ValueError, "drag must not be negative"),
    ("surface_speed", math.nan, ValueError, "surface_speed must be finite"),
    ("one_way", (0, 0), ValueError, "one_way must be a direction"),
    ("field", Field(viscosity=1), ValueError, "only a trigger can have a field"),
    ("force_law", 3, TypeError, "force_law must be a function"),
    ("motion", "static", TypeError, "Motion"),
    ("layer", "defualt", ValueError, 'did you mean "default"'),
    ("layer", 3, TypeError, "str"),
]


@pytest.mark.parametrize(("name", "value", "error", "message"), BAD_VALUES, ids=[row[3] for row in BAD_VALUES])
def test_a_bad_value_is_refused_by_name_and_changes_nothing(name, value, error, message):
    world = World((0, 10))
    body = world.add(Box(1, 1))
    run(world, 0.3)
    before = world.digest()
    with pytest.raises(error, match=message):
        world.add(Circle(1), **{name: value})
    with pytest.raises(error, match=message):
        setattr(body, name, value)
    assert world.digest() == before


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Circle(0), ValueError, "radius must be positive"),
        (lambda: Box(1, -1), ValueError, "height must be positive"),
        (lambda: Box(math.nan, 1), ValueError, "width must be finite"),
        (lambda: World(unit=0), ValueError, "unit must be positive"),
        (lambda: World(tick_rate=-60), ValueError, "tick_rate must be positive"),
        (lambda: World(9.8), TypeError, "gravity must be a pair"),
        (lambda: World().add((1, 1)), TypeError, "[Ss]hape"),
        (lambda: World().add(Circle(1), motion=STATIC, velocity=(1, 0)), ValueError, "make it Motion.KINEMATIC"),
        (lambda: World().add(Circle(1)).apply_impulse((math.nan, 0)), ValueError, "impulse must be finite"),
        (lambda: World().advance(math.inf), ValueError, "until must be finite"),
        (lambda: World(time=5).advance(4), ValueError, "already at 5"),
        (lambda: World().raycast((0, 0), (math.inf, 0)), ValueError, "end must be finite"),
        (lambda: World().raycast((0, 0), (1, 0), layers=["walls"]), ValueError, "layers.add"),
        (lambda: World().remove(World().add(Circle(1))), ValueError, "another world"),
        (lambda: World().restore(World().snapshot()), ValueError, "another world"),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_removed_body_can_be_read_but_not_changed():
    world = World()
    body = world.add(Circle(1), velocity=(2, 0))
    run(world, 1)
    world.remove(body)
    run(world, 2)
    assert (body.removed, body.position, body.velocity, world.bodies) == (True, (2, 0), (2, 0), [])
    with pytest.raises(RuntimeError, match="removed"):
        body.velocity = (0, 0)
    with pytest.raises(RuntimeError, match="already been removed"):
        world.remove(body)


def test_defaults_follow_the_unit_and_the_motion():
    body = World(unit=100).add(Box(200, 50))
    assert (body.mass, body.restitution, body.friction, body.layer) == (1, 0, 0.6, "default")
    body.motion = KINEMATIC
    assert body.restitution == 1


def test_there_are_thirty_two_layers():
    world = World()
    world.layers.add(*map(str, range(31)))
    with pytest.raises(ValueError, match="at most 32"):
        world.layers.add("0", "one too many")
    assert world.layers.names == ("default", *map(str, range(31)))
    world.layers.set_collides("30", "default", False)
    assert not world.layers.collides("default", "30")
    assert world.layers.collides("30", "30")
    wall = world.add(Box(1, 9), motion=STATIC, position=(3, 0), layer="30")
    ghost = world.add(Circle(0.5), velocity=(9, 0))
    run(world, 1)
    assert ghost.position == (9, 0)
    assert world.raycast((0, 0), (20, 0), layers="30").body is wall


def test_a_ray_can_be_filtered_and_skips_what_it_starts_inside():
    world = World()
    world.layers.add("walls")
    world.add(Circle(1))
    zone = world.add(Box(1, 1), position=(3, 0), trigger=True)
    ball = world.add(Circle(1), position=(6, 0))
    wall = world.add(Box(2, 2), position=(9, 0), motion=STATIC, layer="walls")
    hit = world.raycast((0, 0), (10, 0))
    assert (hit.body, hit.point, hit.normal, hit.fraction) == (ball, (5, 0), (-1, 0), 0.5)
    assert world.raycast((0, 0), (10, 0), triggers=True).body is zone
    assert world.raycast((0, 0), (10, 0), ignore=ball).body is wall
    assert world.raycast((0, 0), (10, 0), layers={"walls"}).body is wall
    assert world.raycast((0, 0), (2, 0), triggers=True) is None
    ball.position = (6, 50)
    assert world.raycast((6, 40), (6, 60)).point == approx((6, 49))


def test_poses_are_by_slot_and_numpy_views_them():
    world = World()
    first, second = (world.add(Circle(1), position=(x, 0), velocity=(0, x), angular_velocity=2) for x in (3, 7))
    world.remove(first)
    run(world, 2)
    view = np.frombuffer(world.poses()).reshape(-1, 3)
    assert view.tolist() == [[0, 0, 0], [7, 14, 4]]
    assert (world.add(Circle(1)).slot, second.slot) == (0, 1)
    assert np.shares_memory(view, np.frombuffer(world.poses()))


def test_restoring_brings_back_removed_bodies_and_removes_later_ones():
    world = World()
    old = world.add(Circle(1), velocity=(1, 0))
    saved = world.snapshot()
    run(world, 1)
    world.remove(old)
    new = world.add(Circle(1))
    world.restore(saved)
    assert (world.time, world.bodies, old.position, new.removed) == (0, [old], (0, 0), True)
    assert world.raycast((-5, 0), (5, 0)).body is old


def test_snapshots_can_be_restored_in_any_order():
    world = World()
    target = world.add(Circle(1), position=(4, 0), report=True)
    shot = world.add(Circle(1), velocity=(2, 0))
    moments = []
    for until in (0.9, 9):
        world.advance(until)
        with_target = world.snapshot()
        world.remove(target)
        moments.append((with_target, world.snapshot()))
        world.restore(with_target)
    for with_target, without_target in moments:
        for saved, speed in (with_target, 1), (without_target, 2), (with_target, 1):
            world.restore(saved)
            run(world, 2)
            assert shot.velocity == approx((speed, 0))


def test_the_digest_notices_the_last_bit():
    digests = set()
    for x in (1, 1.0, math.nextafter(1, 2)):
        world = World()
        world.add(Circle(1), position=(x, 0))
        digests.add(world.digest())
    assert len(digests) == 2


def test_the_manuals_example_runs_without_trio_or_numpy():
    root = Path(__file__).parents[2]
    page = (root / "docs" / "physics.md").read_text(encoding="utf-8")
    example = page.split("```python\n")[1].split("```")[0]
    check = "import sys; assert not {'trio', 'numpy', 'moderngl'} & set(sys.modules)"
    result = subprocess.run([sys.executable, "-c", example + check], cwd=root, capture_output=True, text=True)
    assert (result.stderr, result.stdout) == ("", page.split("```text\n")[1].split("```")[0])
