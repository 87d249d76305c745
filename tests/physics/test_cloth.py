import math

import pytest

from physics import Circle, Cloth, EventKind, Weave, World


def run(world, seconds):
    events, until = [], world.time + seconds
    while more := world.advance(until):
        events += more
    return events


def hanging(**options):
    world = World(gravity=(0, 10))
    cloth = Cloth(world, Weave(6, 5, 0.2, **options), damping=2)
    for column in range(6):
        cloth.pin(column, 0)
    return world, cloth


def test_a_weave_has_structural_shear_and_bend_springs():
    weave = Weave(4, 3, 2)
    lengths = sorted(math.dist(weave.points[a], weave.points[b]) for a, b, *_ in weave.springs)
    assert lengths == pytest.approx([2] * 17 + [math.sqrt(8)] * 12 + [4] * 10)
    for corners, sides in zip(weave.triangles, weave.sides, strict=True):
        assert {knot for side in sides for knot in weave.springs[side][:2]} == set(corners)
    assert (len(weave.triangles), weave.knot(-1, -1)) == (12, 11)


def test_pinned_cloth_hangs_near_its_own_length_and_falls_when_let_go():
    world, cloth = hanging()
    run(world, 4)
    assert cloth.knots[0].position == (0, 0)
    assert 0.8 < cloth.knots[-1].position[1] < 0.82
    for column in range(6):
        cloth.pin(column, 0, False)
    run(world, 1)
    assert cloth.knots[0].position[1] > 2


def test_a_cut_right_across_drops_what_is_below():
    world, cloth = hanging()
    cloth.cut((-1, 0.5), (2, 0.5))
    run(world, 2)
    assert [knot.position[1] > 3 for knot in cloth.knots] == [False] * 18 + [True] * 12


@pytest.mark.parametrize(("tears_at", "tears"), [(None, False), (1.5, True)])
def test_a_load_tears_only_cloth_that_can_tear(tears_at, tears):
    world, cloth = hanging(tears_at=tears_at)
    assert run(world, 1) == []
    weight = world.add(Circle(0.1), position=(0.4, 1.2), mass=30)
    world.rope_joint(weight, cloth.knots[cloth.weave.knot(2, -1)])
    kinds = {event.kind for event in run(world, 2)}
    assert (kinds == {EventKind.JOINT_BROKEN}, weight.position[1] > 5) == (tears, tears)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((1, 5, 1), {}, "2 by 2"),
        ((500, 500, 1), {}, "10,000"),
        ((2, 2, 0), {}, "spacing"),
        ((2, 2, 1), {"tears_at": 1}, "above 1"),
    ],
)
def test_a_bad_weave_is_refused(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        Weave(*arguments, **options)
