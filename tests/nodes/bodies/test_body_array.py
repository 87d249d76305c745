import math

import numpy as np
import pytest

from nodes import Body, BodyArray, Character, Node, RopeJoint, Sketch
from physics import Box, Circle, Motion
from tests.kit import in_game, play, ticks


class Governed(Body):
    """It goes at half the speed that it is given."""

    @Body.velocity.setter
    def velocity(self, value):
        Body.velocity.fset(self, (value[0] / 2, value[1] / 2))


async def menagerie(scene):
    """Bodies in every state that a node treats in its own way, after a row that touch each other."""
    places = iter([(300 * i, 500) for i in range(30)])

    def add(parent=scene, kind=Body, **options):
        return parent.add(kind(Box(10, 20), position=next(places), **options))

    row = [scene.add(Body(Circle(10), position=(19.9 * i, 0))) for i in range(6)]
    sleeper = add()
    scene.add(Body(Box(100, 10), position=(sleeper.x, sleeper.y + 15), motion=Motion.STATIC))
    sleeper.force = 0, 10
    await ticks(scene, 40)
    assert sleeper.asleep
    moved, slowed, pushed, paused, disabled, destroyed, carrier, tied = (add(velocity=(5, 0)) for _ in range(8))
    moved.tween("position", to=(0, 900), seconds=5)
    slowed.tween("velocity", to=(0, 90), seconds=5)
    pushed.tween("force", to=(0, 1), seconds=5)
    carrier.add(Body(Circle(1), position=(0, 100), motion=Motion.KINEMATIC))
    tied.add(RopeJoint(tied, None, position=(0, -50)))
    slow, stopped = add(velocity=(5, 0)), add(velocity=(5, 0))
    slow.time_scale, stopped.time_scale = 0.25, 0
    inner = add(scene.add(Node(position=(7, 3), rotation=0.01)))
    await scene.game.tick
    paused.pause()
    disabled.enabled = False
    destroyed.destroy()
    outside, governed = Body(Circle(1)), add(kind=Governed)
    dynamic = [*row, sleeper, moved, slowed, pushed, paused, disabled, destroyed, carrier, tied, inner, outside]
    return [*dynamic, slow, stopped, governed, row[0]], [
        add(motion=Motion.KINEMATIC, velocity=(0, 4)),
        add(kind=Character),
    ]


def state(scene, bodies):
    own = [(*body.position, *body.velocity, *body.force, body.rotation, body.asleep) for body in bodies]
    return own, scene.world.digest(), scene.game.digest()


@pytest.mark.parametrize(
    ("single", "plural"),
    [
        ("position", "positions"),
        ("rotation", "rotations"),
        ("velocity", "velocities"),
        ("force", "forces"),
        ("apply_force", "apply_forces"),
        ("apply_impulse", "apply_impulses"),
    ],
)
def test_a_write_by_the_array_does_exactly_what_one_to_each_body_does(single, plural):
    def write(target, name, value):
        getattr(target, name)(value) if name.startswith("apply_") else setattr(target, name, value)

    async def run(scene, in_bulk):
        dynamic, others = await menagerie(scene)
        bodies, rng, states = dynamic + others * ("apply" not in single), np.random.default_rng(1), []
        for _ in range(3):
            values = rng.uniform(-50, 50, len(bodies) if single == "rotation" else (len(bodies), 2))
            values[1] = -0.0
            if in_bulk:
                write(BodyArray(bodies), plural, values)
            else:
                for body, value in zip(bodies, values.tolist(), strict=True):
                    write(body, single, value)
            states.append(state(scene, bodies))
            await ticks(scene, 2)
        bodies[0].enabled = False  # out of the world, it has only what the node has kept
        return [*states, state(scene, bodies)]

    assert play(lambda scene: run(scene, True)) == play(lambda scene: run(scene, False))


@in_game
async def test_reads_give_what_each_body_has(scene):
    dynamic, others = await menagerie(scene)
    bodies = BodyArray(dynamic + others)
    bodies[0].angular_velocity = 2
    await ticks(scene, 3)
    assert bodies.positions.tolist() == [list(body.position) for body in bodies]
    assert bodies.velocities.tolist() == [list(body.velocity) for body in bodies]
    assert bodies.forces.tolist() == [list(body.force) for body in bodies]
    assert bodies.rotations.tolist() == [body.rotation for body in bodies]


@in_game
async def test_one_value_serves_for_all_and_destroyed_bodies_can_be_taken_out(scene):
    bodies = BodyArray(scene.add(Body(Circle(1), position=(10 * i, 0), mass=i + 1)) for i in range(3))
    bodies.apply_impulses((0, 60))
    bodies[1].destroy()
    bodies.remove_destroyed()
    await ticks(scene, 60)
    assert bodies.positions == pytest.approx(np.array([(0, 60), (20, 20)]))
    bodies.clear()
    bodies.velocities = []
    assert (bodies.positions.shape, bodies.rotations.shape) == ((0, 2), (0,))


@in_game
async def test_a_change_to_what_was_read_is_refused(scene):
    with pytest.raises(ValueError, match="read-only"):
        BodyArray([scene.add(Body(Circle(1)))]).positions[0] = 5, 5


@pytest.mark.parametrize(
    ("last", "values", "error", "message"),
    [
        (Motion.DYNAMIC, [(1, 1)] * 3, ValueError, r"shape \(2, 2\), or be a pair for all, but has \(3, 2\)"),
        (Motion.DYNAMIC, [(1, 1), (math.nan, 0)], ValueError, "must be finite .* row 1"),
        (Motion.DYNAMIC, [(1, 1), (1e31, 0)], ValueError, "must be finite .* row 1"),
        (Motion.DYNAMIC, ("1", "2"), TypeError, "array of numbers"),
        (Motion.STATIC, (1, 1), ValueError, "static"),
        (None, (1, 1), TypeError, "only Body nodes"),
    ],
)
@in_game
async def test_a_bad_write_changes_no_body(scene, last, values, error, message):
    first = scene.add(Body(Circle(1)))
    bodies = BodyArray([first, scene.add(Body(Circle(1), position=(9, 0), motion=last) if last else Node())])
    with pytest.raises(error, match=message):
        bodies.velocities = values
    assert first.velocity == (0, 0)


@pytest.mark.parametrize("push", [BodyArray.apply_impulses, BodyArray.apply_forces])
@in_game
async def test_a_kinematic_body_refuses_a_push_before_any_body_has_felt_it(scene, push):
    bodies = BodyArray(scene.add(Body(Circle(1), motion=motion)) for motion in (Motion.DYNAMIC, Motion.KINEMATIC))
    with pytest.raises(ValueError, match="kinematic"):
        push(bodies, (1, 1))
    assert not bodies.velocities.any()
    assert not bodies.forces.any()


@pytest.mark.parametrize("paused", [False, True])
@in_game
async def test_a_body_is_drawn_where_an_array_has_put_it(scene, paused):
    body = scene.add(Body(Box(40, 4), position=(20, 10)))
    body.add(Sketch()).shape(body.shape)
    if paused:
        body.pause()
    assert scene.game.screenshot()[10, 5, :3].all()
    bodies = BodyArray([body])
    bodies.positions, bodies.rotations = (50, 40), math.pi / 2
    pixels = scene.game.screenshot()
    assert pixels[55, 50, :3].all()
    assert not pixels[10, 5, :3].any()


def test_a_write_to_a_misspelt_property_is_refused():
    with pytest.raises(AttributeError, match="velocity"):
        BodyArray([Body(Circle(1))]).velocity = (1, 0)
