"""Giving a body another shape, and mirroring one."""

from pytest import approx

from physics import Box, Chain, Circle, Compound, Polygon, World
from tests.physics.stage import STATIC, TRIGGER_ENTER, TRIGGER_EXIT, add_floor, run


def test_only_the_overlaps_that_a_new_shape_begins_or_ends_have_events():
    world = World()
    zone = world.add(Box(4, 1), motion=STATIC, trigger=True, report=True)
    _, beside, below = (world.add(Circle(0.1), position=place) for place in [(0, 0), (1.5, 0), (0, 1.5)])
    run(world, 1)
    zone.shape = Compound(Box(1, 4), Circle(0.3))
    events = run(world, 2)
    assert [(event.kind, event.a) for event in events] == [(TRIGGER_EXIT, beside), (TRIGGER_ENTER, below)]


def test_a_resting_body_stays_on_its_floor_and_its_joint_and_a_restore_brings_its_shape_back():
    world = World((0, 10))
    floor = add_floor(world, one_way=(0, -1))
    crate = world.add(first := Box(1, 1).moved((0, -0.5)), report=True)
    rope = world.rope_joint(crate, None, anchor_b=(0, -5), length=9)
    run(world, 1)
    saved, digest = world.snapshot(), world.digest()
    crate.shape = Box(3, 2).moved((0, -1))
    assert run(world, 2) == []
    assert (crate.position, crate.touching(), rope.removed) == (approx((0, 0), abs=0.005), [floor], False)
    assert crate.mass == 1
    crate.mass = None
    assert crate.mass == approx(6)
    world.restore(saved)
    assert (crate.shape, world.digest()) == (first, digest)
    assert world.point_query((1, -0.5)) == []


def test_a_mirrored_shape_is_solid_where_its_image_is():
    world, wedge = World(), Polygon([(1, 1), (3, 1), (3, 2)])
    images = [world.add(wedge.mirrored(x=x, y=y), motion=STATIC) for x, y in [(1, 0), (0, 1), (1, 1)]]
    assert [world.point_query(point) for point in [(-2.8, 1.5), (2.8, -1.5), (-2.8, -1.5)]] == [[i] for i in images]
    assert [image.shape.area for image in images] == approx([1, 1, 1])
    assert Chain([(0, 0), (1, 2)]).mirrored().parts == [([(-1, 2), (0, 0)], 0)]
    assert (box := Box(1, 2)).mirrored(y=True) is box
