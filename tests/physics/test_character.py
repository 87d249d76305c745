"""A mover among static things: floors, walls, slopes, steps and one-way platforms."""

import math

import pytest
from pytest import approx

from physics import Box, Capsule, Chain, Circle, Compound, EventKind, Motion, Mover, MoverState, Polygon, Segment, World
from tests.physics.test_character_course import GRAVITY, Course, every_shape

HALF = math.sqrt(0.5)


@every_shape
@pytest.mark.parametrize("one_body", [False, True])
def test_joins_between_floor_tiles_are_not_walls(shape, one_body):
    course = Course(shape, (8, -7))
    if one_body:
        course.add(Compound(*(Box(16, 16).moved((16 * i + 8, 8)) for i in range(100))))
    else:
        for i in range(100):
            course.block(16 * i, 0, 16, 16)
    states = course.run(600, 120)
    assert course.mover.body.position == approx((1208, -7), abs=1e-9)
    assert all(state.wall is None and state.on_floor and state.position[1] == approx(-7, abs=1e-9) for state in states)


@every_shape
def test_pressing_diagonally_into_a_tiled_wall_slides_along_it_at_full_speed(shape):
    course = Course(shape, (-7, 1), up=None)
    for i in reversed(range(-1, 20)):
        course.block(0, 16 * i, 16, 16)
    states = [course.step((120, 120)) for _ in range(100)]
    assert states[-1].position == approx((-7, 201))
    assert all([touch.normal for touch in state.touches] == [approx((-1, 0))] for state in states)
    assert states[-1].velocity == approx((0, 120))
    assert states[-1].floor is None


def test_from_above_it_keeps_the_part_of_its_velocity_that_runs_along_a_turned_wall():
    course = Course(Circle(7), (0, 0), up=None)
    normal = (-math.cos(0.4), -math.sin(0.4))
    course.add(Box(2, 2000), position=(-8 * normal[0], -8 * normal[1]), rotation=0.4)
    for _ in range(60):
        state = course.step((100, 0))
    along = 100 * math.sin(0.4)
    assert state.position == approx((along * math.sin(0.4), -along * math.cos(0.4)))
    assert state.wall.normal == approx(normal)


def test_it_comes_to_rest_in_a_sharp_corner():
    course = Course(Circle(7), (0, 3), up=None)
    course.add(Chain([(0, -30), (100, 0), (0, 30)]))
    states = [course.step((300, 0)) for _ in range(40)]
    assert states[-1].position == states[-2].position == approx((100 - 7 / math.sin(math.atan(0.3)), 0), abs=0.05)
    assert states[-1].velocity == (0, 0)


def test_it_knows_floor_wall_and_ceiling():
    course = Course(Box(14, 14), (0, -7))
    floor, wall, roof = course.block(-99, 0, 200, 9), course.block(20, -99, 9, 99), course.block(-99, -30, 119, 9)
    state = course.run(10, 120)[-1]
    assert (state.floor.body, state.floor.normal, state.floor.point) == (floor, (0, -1), approx((13, 0)))
    assert (state.wall.body, state.wall.normal, state.wall.point) == (wall, (-1, 0), approx((20, -7)))
    assert (state.ceiling, state.velocity) == (None, (0, 0))
    state = course.step((0, -600))
    assert (state.ceiling.body, state.ceiling.normal, state.ceiling.point) == (roof, (0, 1), approx((13, -21)))
    assert (state.position, state.velocity, state.on_floor) == (approx((13, -14)), (0, 0), False)


@pytest.mark.parametrize(("x", "struck"), [(14, 0), (18, 1)])
def test_of_two_blocks_overhead_it_strikes_the_one_that_it_is_more_under(x, struck):
    course = Course(Box(14, 14), (x, 0))
    blocks = [course.block(0, -26, 16, 16), course.block(16, -26, 16, 16)]
    assert course.step((0, -600)).ceiling.body is blocks[struck]


def test_up_can_be_any_direction():
    course = Course(Box(14, 14), (0, 0), up=(-1, 0))
    course.block(20, -500, 9, 1000)
    for _ in range(30):
        state = course.step((100, 60))
    assert (state.position, state.floor.normal, state.wall) == (approx((13, 30)), (-1, 0), None)


@every_shape
@pytest.mark.parametrize("speed", [1e3, 1e5, 1e9])
@pytest.mark.parametrize("up", [None, (0, -1)])
def test_no_speed_takes_it_through_a_wall_with_no_thickness(shape, speed, up):
    course = Course(shape, (90, 0), up=up)
    course.add(Segment((100, -50), (100, 50)))
    assert course.step((speed, 0)).position == approx((93, 0))


def slope(course, degrees):
    """Down to the right, through the origin."""
    height = 500 * math.tan(math.radians(degrees))
    course.add(Polygon([(-500, -height), (500, height), (-500, height)]))


@every_shape
def test_it_does_not_creep_down_a_slope(shape):
    course = Course(shape, (0, -20))
    slope(course, 30)
    start = course.run(30)[-1]
    assert start.position[0] == 0
    assert start.floor.normal == approx((0.5, -math.sqrt(0.75)))
    assert math.dist(course.run(600)[-1].position, start.position) < 1e-9


@every_shape
@pytest.mark.parametrize("speed", [120, -120, 900])
@pytest.mark.parametrize("settings", [{}, {"floor_limit": math.pi / 4}])
def test_it_walks_45_degrees_on_the_floor_and_at_its_own_speed(shape, speed, settings):
    course = Course(shape, (0, -20), **settings)
    slope(course, 45)
    y = course.run(30)[-1].position[1]
    states = course.run(30, speed)
    assert all(state.on_floor and state.wall is None for state in states)
    assert states[-1].position == approx((speed / 2, y + speed / 2))


@every_shape
@pytest.mark.parametrize("speed", [37, 120, 700])
def test_it_keeps_to_the_floor_over_a_hill_of_tiles(shape, speed):
    course = Course(shape, (-20, -7))
    course.block(-50, 0, 300, 16)
    for x, y, side in [(0, 0, 1), (16, -16, 1), (64, -16, -1), (80, 0, -1)]:
        course.add(Polygon([(0, 0), (16 * side, 0), (16 * side, -16)]), position=(x, y))
    for x, y in [(16, -16), (32, -16), (32, -32), (48, -16)]:
        course.block(x, y, 16, 16)
    ticks = math.ceil(130 / speed * 60)
    states = course.run(ticks, speed)
    assert all(state.on_floor and state.wall is None for state in states)
    assert min(state.position[1] for state in states) == approx(-39)
    assert states[-1].position == approx((-20 + speed * ticks / 60, -7))


@every_shape
def test_no_speed_throws_it_off_a_sharp_crest(shape):
    course = Course(shape, (-100, -7))
    course.add(Chain([(-200, 0), (-90, 0), (0, -90), (200, 110)]))
    assert all(state.on_floor for state in course.run(3, 4200))


@every_shape
def test_a_steep_slope_is_a_wall_that_it_slides_down_and_cannot_climb(shape):
    course = Course(shape, (0, -60), step_height=4)
    slope(course, 60)
    course.block(-99, 40, 300, 9)
    falling = [state for state in course.run(60, -120) if not state.on_floor]
    assert falling[-1].wall.normal == approx((math.sqrt(0.75), -0.5))
    assert all(state.on_floor and state.position[1] == approx(33) for state in course.run(60, -120))


def test_wedged_between_steep_walls_it_counts_as_standing():
    course = Course(Circle(7), (3, -60))
    course.add(Chain([(-50, -100), (0, 0), (50, -100)]))
    states = course.run(60)
    assert states[-1].position == approx((0, -7 * math.sqrt(5)), abs=0.02)
    assert all(state.on_floor and state.velocity == (0, 0) for state in states[-20:])


@every_shape
@pytest.mark.parametrize("speed", [20, 120, 400])
def test_it_walks_up_and_down_stairs_on_the_floor(shape, speed):
    course = Course(shape, (-10, -7), step_height=5)
    course.block(-50, 0, 250, 9)
    for i in range(4):
        course.block(16 * i, -5 * (i + 1), 128 - 32 * i, 5)
    ticks = math.ceil(150 / speed * 60)
    states = course.run(ticks, speed)
    assert all(state.on_floor and state.wall is None for state in states)
    assert min(state.position[1] for state in states) == approx(-27)
    assert states[-1].position == approx((-10 + speed * ticks / 60, -7))


@every_shape
@pytest.mark.parametrize(("height", "headroom"), [(5.1, 99), (4, 13)])
def test_a_step_that_is_too_high_or_has_no_room_over_it_stops_it(shape, height, headroom):
    course = Course(shape, (-20, -7), step_height=5)
    course.block(-50, 0, 250, 9)
    course.block(0, -height, 99, height)
    course.block(0, -height - headroom - 9, 99, 9)
    state = course.run(60, 120)[-1]
    assert state.position[0] < 0
    assert state.wall is not None


def test_it_falls_off_a_ledge_rather_than_snapping_down():
    course = Course(Box(14, 14), (0, -7), step_height=4)
    course.block(-50, 0, 50, 9)
    course.block(-50, 16, 200, 9)
    states = course.run(30, 120)
    assert [state.on_floor for state in states[:5]] == [True, True, True, False, False]
    assert states[4].position == approx((10, -7 + GRAVITY / 3600))


@every_shape
def test_rising_through_one_way_platforms_is_like_rising_through_nothing(shape):
    course, twin = Course(shape, (0, 30)), Course(shape, (0, 30))
    for top in (0, -16, -32):
        course.block(-50, top, 100, 4, one_way=(0, -1))
    for _ in range(90):
        assert course.step((0, -60)) == twin.step((0, -60))


@every_shape
@pytest.mark.parametrize(("feet", "lands"), [(1, False), (-0.1, True)])
def test_a_jump_lands_on_a_one_way_platform_only_if_its_feet_clear_it(shape, feet, lands):
    # Semi-implicit Euler from 300 px/s rises (285 + 270 + ... + 15) / 60 = 47.5 px.
    course = Course(shape, (0, feet - 7 + 47.5))
    for i in range(-1, 15):
        course.block(16 * i, 0, 16, 4, one_way=(0, -1))
    course.mover.state = MoverState(course.mover.state.position, (0, -300))
    states = course.run(40, 180)
    assert min(state.position[1] for state in states) == approx(feet - 7)
    assert states[-1].position == approx((120, -7 if lands else feet - 7 + 52.5))


def one_way_ramp(course, rise):
    """Twelve tiles that go up to the right from the origin."""
    course.block(-400, 0, 800, 16)
    for i in range(12):
        course.add(Polygon([(0, 0), (16, -rise), (16, 0)]), position=(16 * i, -rise * i), one_way=(0, -1))


@every_shape
@pytest.mark.parametrize(("rise", "speed"), [(2, 120), (4, 120), (4, 900), (16, 120)])
def test_it_walks_under_a_one_way_ramp_of_tiles_and_then_up_it(shape, rise, speed):
    course, ticks = Course(shape, (220, -7)), 14_400 // speed
    one_way_ramp(course, rise)
    states = course.run(ticks, -speed)
    assert all(state.wall is None and state.position[1] == approx(-7, abs=0.02) for state in states)
    states = course.run(ticks // 2, speed)
    assert all(state.on_floor and state.wall is None for state in states)
    assert states[-1].position[0] == approx(100)
    assert states[-1].position[1] < -7 - 100 * rise / 16


@every_shape
def test_it_drops_through_one_platform_and_no_more(shape):
    course = Course(shape, (1, -7))
    for top in (0, 6):
        course.block(-16, top, 16, 2, one_way=(0, -1))
        course.block(0, top, 16, 2, one_way=(0, -1))
    course.block(-50, 30, 100, 9)
    for feet in (6, 30, 30):
        course.run(1)
        course.step((0, 0), drop=True)
        assert course.run(30)[-1].position == approx((1, feet - 7))


@every_shape
def test_started_inside_tiles_it_comes_out_by_the_shortest_way(shape):
    for start, end in [((6, -4), (6, -7)), ((3, 40), (3, -7)), ((150, 60), (167, 60))]:
        course = Course(shape, start, up=None)
        for i in range(-10, 10):
            for j in range(10):
                course.block(16 * i, 16 * j, 16, 16)
        assert course.step((0, 0)).position == approx(end)


def test_buried_too_deep_it_stays_and_says_so():
    course = Course(Box(14, 14), (0, 0))
    rock = course.add(Circle(5000))
    state = course.step((100, 0))
    assert (state.position, state.crushed_by) == ((0, 0), rock)


def test_triggers_and_other_layers_do_not_stop_it_and_are_swept():
    course = Course(Box(14, 14), (0, 0), up=None)
    world, mover = course.world, course.mover
    world.layers.add("ghost", "foe")
    world.layers.set_collides("default", "ghost", False)
    mover.blocked_by, mover.body.report = ["default", "ghost"], True
    course.block(107, -9, 1, 18, trigger=True)
    course.block(207, -9, 1, 18, layer="ghost")
    course.block(307, -9, 1, 18, layer="foe")
    assert course.step((60_000, 0)).position == approx((1000, 0))
    assert [(event.kind, event.time * 60) for event in course.events] == [
        (EventKind.TRIGGER_ENTER, approx(0.1)),
        (EventKind.TRIGGER_EXIT, approx(0.115)),
        (EventKind.COLLISION_ENTER, approx(0.3)),
        (EventKind.COLLISION_EXIT, approx(0.315)),
    ]


def test_between_ticks_its_body_moves_evenly_along_a_floor():
    course = Course(Box(14, 14), (0, -7))
    course.block(-50, 0, 500, 9)
    world, seen = course.world, []
    for time, is_frame in sorted([(k / 60, False) for k in range(60)] + [(k / 144, True) for k in range(144)]):
        world.advance(time)
        if is_frame:
            seen.append(course.mover.body.position)
        else:
            course.mover.step((120, 15))
    assert seen == [approx((k * 120 / 144, -7)) for k in range(144)]


def test_a_teleport_meets_nothing_on_the_way():
    course = Course(Box(14, 14), (0, 0), up=None)
    course.block(100, -50, 9, 100, trigger=True, report=True)
    course.step((60, 0))
    course.mover.state = MoverState((200, 0))
    assert course.step((60, 0)).position == (201, 0)
    course.mover.body.position = (0, 0)
    assert course.step((60, 0)).position == (1, 0)
    assert course.events == []


def test_its_shape_turns_with_its_body():
    course = Course(Capsule(10, 40), (0, -30))
    course.block(-50, 0, 100, 9)
    course.mover.body.rotation = math.pi / 4
    assert course.run(30)[-1].position == approx((0, -5 - 15 * HALF))


def test_it_walks_as_well_a_million_pixels_from_the_origin():
    course = Course(Capsule(10, 14), (1e6, 1e6 - 7))
    for i in range(-1, 15):
        course.block(1e6 + 16 * i, 1e6, 16, 16)
    states = course.run(100, 121.3)
    assert all(state.on_floor and state.wall is None for state in states)
    assert states[-1].position == approx((1e6 + 12130 / 60, 1e6 - 7), abs=1e-6, rel=0)


@pytest.mark.parametrize(
    ("keywords", "error", "name"),
    [
        ({"shape": Segment((0, 0), (1, 0))}, ValueError, "shape"),
        ({"shape": Compound(Box(1, 1), Circle(1))}, ValueError, "shape"),
        ({"shape": "box"}, TypeError, "shape"),
        ({"position": (math.nan, 0)}, ValueError, "position"),
        ({"up": (0, 0)}, ValueError, "up"),
        ({"floor_limit": 45}, ValueError, "floor_limit"),
        ({"step_height": -1}, ValueError, "step_height"),
        ({"push_force": "much"}, TypeError, "push_force"),
        ({"blocked_by": ["wals"]}, ValueError, "wals"),
        ({"blocked_by": 3}, TypeError, "blocked_by"),
    ],
)
def test_bad_settings_are_refused_by_name_and_leave_no_body(keywords, error, name):
    world = World()
    with pytest.raises(error, match=name):
        Mover(world, **{"shape": Box(1, 1)} | keywords)
    assert world.bodies == []


def test_bad_steps_are_refused_by_name():
    world = World()
    mover = Mover(world, Box(1, 1))
    assert mover.body.motion is Motion.KINEMATIC
    with pytest.raises(ValueError, match="velocity"):
        mover.step((math.inf, 0))
    with pytest.raises(ValueError, match="at must"):
        mover.predict(mover.state, (0, 0), at=math.nan)
    with pytest.raises(TypeError, match="MoverState"):
        mover.state = (3, 4)
    world.remove(mover.body)
    with pytest.raises(RuntimeError, match="removed"):
        mover.step((1, 0))
