"""Particles that are only for looks."""

import math

import numpy as np
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from nodes import (
    AmbientLight,
    Body,
    Camera,
    Game,
    Layer,
    Material,
    Node,
    ParticleCollider,
    Particles,
    RenderTarget,
    Scene,
)
from physics import Circle
from reactor import Gone
from tests.kit import collect, in_game, play
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, draw_calls, painted, paintings

STILL = {"speed": 0, "opacities": 1, "life": 10}


@in_game
async def test_a_stream_reaches_rate_times_life_and_stops_on_request(scene):
    stream = scene.add(Particles(rate=200, life=0.5))
    await trio.sleep(0.25)
    assert stream.count == 50
    await trio.sleep(2)
    assert stream.count == 100
    stream.emitting = False
    await trio.sleep(0.25)
    assert stream.count == 50


@pytest.mark.parametrize("fps", [15, 60, 144])
@pytest.mark.parametrize("mover", ["tween", "body", "tick", "frame"])
def test_a_moving_emitter_leaves_an_even_trail(fps, mover):
    async def body(scene):
        carrier = scene.add(Body(Circle(1), velocity=(600, 0)) if mover == "body" else Node())
        trail = carrier.add(Particles(rate=1_000, **STILL))
        if mover == "tween":
            carrier.tween("x", to=600, seconds=1)
        elif mover != "body":
            getattr(scene.game, mover).connect(lambda _: setattr(carrier, "x", 600 * scene.time))
        scene.game.late_frame.connect(lambda _: trail.count)  # as a picture would
        await trio.sleep(0.9)
        return trail.positions[100:800, 0]

    assert np.diff(play(body, fps=fps)) == approx(0.6, abs=1e-6)


def test_a_picture_does_not_depend_on_the_frames_drawn_before_it():
    async def body(scene, draws):
        sparks = scene.add(Particles(rate=300, life=(0.2, 0.6), position=(5, 32), speed=(10, 40), drag=1))
        sparks.tween("x", to=60, seconds=1)
        sparks.tween("rate", to=900, seconds=1)
        sparks.tween("wind", to=(0, 80), seconds=1)
        if draws:
            scene.game.frame.connect(lambda _: scene.game.screenshot())
        await trio.sleep(0.81)
        return sparks.positions, scene.game.screenshot().astype(int)

    (first, picture), (second, other) = play(lambda s: body(s, False), fps=7), play(lambda s: body(s, True), fps=50)
    assert first == approx(second) and picture[..., :3].any() and abs(picture - other).max() <= 2


@in_game
async def test_a_teleport_strews_nothing_and_a_late_start_of_motion_is_followed(scene):
    ship = scene.add(Node())
    trail = ship.add(Particles(rate=600, **STILL))
    await trio.sleep(0.5)
    ship.teleport((1_000, 0))
    await trio.sleep(0.5)
    assert set(trail.positions[:, 0]) == {0, 1_000}
    await ship.tween("x", to=1_600, seconds=1)
    assert trail.positions[600:, 0] == approx(1_001 + np.arange(600))


@in_game
async def test_a_path_that_is_written_on_ticks_is_followed_with_no_picture_on_the_way(scene):
    trail = scene.add(Particles(position=(50, 0), rate=600, **STILL))
    scene.game.tick.connect(
        lambda _: setattr(trail, "position", (50 * math.cos(scene.time), 50 * math.sin(scene.time)))
    )
    await trio.sleep(3)
    assert np.hypot(*trail.positions.T) == approx(50, abs=0.01)


@pytest.mark.parametrize("drags", [(0, 0, 0, 0), (2, 2, 2, 2), (0, 1, 0.5, 0), (1, 1, 30, 2), (3, 0, 0, 9)])
@pytest.mark.parametrize("looks", [False, True])
def test_a_stream_under_changing_forces_matches_small_steps(drags, looks):
    def pull(time):
        return [0, 40, -9_000, 300][int(time * 2)]

    async def body(scene):
        stream = scene.add(Particles(rate=20, speed=30, angle=0, drag=drags[0], life=9))
        if looks:
            scene.game.frame.connect(lambda _: stream.count)
        for change in 0.5, 1, 1.5:
            await trio.sleep(0.5)
            stream.gravity, stream.drag = (pull(change), 0), drags[int(change * 2)]
        await trio.sleep(0.5)
        return stream.positions[:, 0]

    births, x, speed, step = np.arange(1, 41) / 20, np.zeros(40), np.full(40, 30.0), 5e-4
    for time in np.arange(step / 2, 2, step):
        drag = drags[int(time * 2)]
        middle = speed + (pull(time) - drag * speed) * step / 2
        x, speed = x + middle * step * (births < time), speed + (pull(time) - drag * middle) * step * (births < time)
    assert play(body) == approx(x, abs=0.02)


@in_game
async def test_shapes_are_filled_evenly(scene):
    def spots(shape, extent):
        particles = scene.add(Particles(shape=shape, extent=extent, speed=0))
        particles.burst(4_000)
        return particles.positions

    assert np.hypot(*spots("ring", 20).T) == approx(10)
    disc = np.hypot(*spots("circle", 20).T)
    assert disc.max() <= 10 and (disc < 5).mean() == approx(0.25, abs=0.03)
    box = spots("box", (40, 10))
    assert abs(box).max(axis=0) == approx((20, 5), abs=0.1) and box.std(axis=0) * 12**0.5 == approx((40, 10), rel=0.05)
    line = spots("line", (40, 10))
    assert line[:, 0] == approx(4 * line[:, 1]) and np.ptp(line[:, 0]) == approx(40, abs=0.2)


@in_game
async def test_directions_follow_the_node_its_mirror_and_its_velocity(scene):
    ship = scene.add(Body(Circle(1), velocity=(0, 50), scale=(-1, 1)))
    jet = ship.add(Particles(speed=100, angle=0, inherit=0.5, life=2))
    ring = scene.add(Particles(shape="ring", extent=20, outward=True, speed=(10, 30), life=2))
    jet.burst(1), ring.burst(500)
    await trio.sleep(1)
    assert jet.positions[0] == approx((-100, 25))
    distances = np.hypot(*ring.positions.T)
    assert (distances.min(), distances.max()) == approx((20, 40), abs=0.5)


@in_game
async def test_forces_follow_their_closed_forms_and_changes_reach_the_living(scene):
    thrown = scene.add(Particles(speed=100, angle=0, gravity=(0, 40), life=9))
    blown = scene.add(Particles(speed=100, angle=0, drag=2, wind=(0, 10), life=9))
    drawn_in = scene.add(Particles(focus=(-80, 0), attraction=math.log(2), vortex=math.pi / 2, **STILL))
    for particles in thrown, blown, drawn_in:
        particles.burst(1)
    await trio.sleep(1)
    slowed = (1 - math.exp(-2)) / 2
    assert blown.positions[0] == approx((100 * slowed, 10 * (1 - slowed)))
    assert drawn_in.positions[0] == approx((-80, 40))
    thrown.gravity = (0, -40)
    await trio.sleep(1)
    assert thrown.positions[0] == approx((200, 40))


@pytest.mark.parametrize(
    "forces", [{}, {"drag": 0.05}, {"drag": 3, "wind": (9, 0)}, {"vortex": 2, "attraction": 0.4, "turbulence": 9}]
)
@pytest.mark.parametrize(("origin", "wait"), [(0, 0), (1e9, 36_000)])
def test_they_are_drawn_where_they_are_also_far_off_and_hours_later(forces, origin, wait):
    async def body(scene):
        scene.add(Camera(position=(origin, origin)))
        spark = scene.add(Particles(position=(origin, origin), speed=15, gravity=(0, 12), opacities=1, **forces))
        spark.burst(1)
        scene.game.screenshot()
        spark.clear()
        spark._time_zero_ -= wait
        spark.burst(1)
        await trio.sleep(0.4)
        spark.gravity = (30, 0)
        await trio.sleep(0.25)
        spark.drag += 1
        await trio.sleep(0.25)
        light = scene.game.screenshot()[..., 0].astype(float)
        middle = [np.average(np.arange(64) + 0.5, weights=light.sum(axis=axis)) for axis in (0, 1)]
        assert middle == approx(spark.positions[0] - origin + 32, abs=0.05)

    play(body)


@in_game
async def test_local_particles_go_with_their_node_and_others_stay(scene):
    ship = scene.add(Node(position=(10, 10)))
    ship.add(Particles("red.png", space="local", **STILL)).burst(1)
    ship.add(Particles("blue.png", **STILL)).burst(1)
    ship.position, ship.scale = (40, 40), 2
    assert (at(scene, 10, 10), at(scene, 54, 54), at(scene, 20, 20)) == (BLUE, RED, BLACK)


@in_game
async def test_colour_opacity_scale_and_frames_change_over_life(scene):
    looks = {"colors": [(1, 0, 0), (0, 0, 1)], "opacities": {0.5: 1, 1: 0}, "scales": (1, 3)}
    square = scene.add(Particles("white.png", position=(32, 32), speed=0, **looks))
    square.burst(1)
    assert at(scene, 32, 32) == RED and painted(scene) == (24, 24, 40, 40)
    await trio.sleep(0.75)
    assert at(scene, 13, 13) == approx((32, 0, 96), abs=1) and at(scene, 11, 11) == BLACK
    await trio.sleep(0.25)
    scene.add(Particles("sheet.png", frames=4, play_frames=True, position=(32, 32), **STILL)).burst(1)
    await trio.sleep(1)
    for colour in RED, GREEN, BLUE, WHITE, BLACK:
        assert at(scene, 32, 32) == colour
        await trio.sleep(2.5)


@in_game
async def test_frames_and_palettes_are_picked_from_at_random(scene):
    spread = {"shape": "box", "extent": 64, "position": (32, 32), "size": 4, "filter": "nearest"} | STILL
    for looks in {"image": "sheet.png", "frames": 4}, {"image": "white.png", "palette": [*np.eye(3), (1, 1, 1)]}:
        particles = scene.add(Particles(**looks, **spread))
        particles.burst(60)
        assert set(map(tuple, scene.game.screenshot()[..., :3].reshape(-1, 3))) == {RED, GREEN, BLUE, WHITE, BLACK}
        particles.destroy()


@in_game
async def test_they_spin_or_face_their_velocity(scene):
    for turning in {"face_velocity": True, "gravity": (0, 1e-3)}, {"turn": math.pi / 4, "spin": math.pi / 4}:
        arrow = scene.add(Particles("sheet.png", position=(32, 32), **STILL, **turning))
        arrow.burst(1)
        await trio.sleep(1)
        assert (at(scene, 32, 4), at(scene, 32, 60), at(scene, 4, 32)) == (RED, WHITE, BLACK)
        arrow.destroy()


def test_a_burst_ends_as_its_last_particle_dies_at_any_frame_rate():
    async def body(scene):
        scene.game.frame.connect(lambda _: scene.game.cosmetic_random.random() + scene.add(Particles()).count)
        await trio.sleep(0.3)
        sparks, counts = scene.add(Particles(life=(0.5, 1))), []
        burst = sparks.burst(5)
        await trio.sleep(burst.seconds - 1e-6)
        counts.append(sparks.count)
        assert await burst
        assert [*counts, sparks.count] == [1, 0]
        return scene.time

    assert 0.8 < play(body, fps=13) == play(body, fps=60) < 1.3
    assert play(body, seed=2) != play(body)


@in_game
async def test_the_oldest_give_way_to_the_limit_and_clear_removes_all(scene):
    sparks = scene.add(Particles(limit=10, **STILL))
    first = sparks.burst(8)
    await trio.sleep(1)
    second = sparks.burst(25, at=(5, 6))
    assert await first and scene.time == 1
    assert sparks.positions.tolist() == [[5, 6]] * 10
    sparks.clear()
    assert sparks.count == 0 and not await second


@in_game
async def test_prewarming_starts_it_in_its_steady_state_where_it_is_put(scene):
    snow = scene.add(Particles(life=2, speed=5, angle=0, prewarm=1e6))
    snow.rate, snow.position = 10, (100, 0)
    assert snow.positions[:, 0] == approx(109.5 - 0.5 * np.arange(20))
    await trio.sleep(0.5)
    assert snow.positions[:, 0] == approx(109.5 - 0.5 * np.arange(20))


@in_game
async def test_an_explosion_outlives_its_source_and_then_removes_itself(scene):
    layer = scene.add(Layer(position=(5, 5)))
    ship = layer.add(Body(Circle(1), position=(10, 20), velocity=(30, 0), z=3))
    ship.destroy()
    blast = Particles(speed=0, inherit=1, life=2)
    burst = blast.explode(ship, 7)
    await trio.sleep(1)
    assert blast.positions == approx(np.array([[45, 25]] * 7)) and (blast.parent, blast.z) == (layer, 3)
    assert await burst and scene.time == 2
    await trio.sleep(1e-6)
    assert layer.children == []


@in_game
async def test_finish_lets_a_stream_die_out(scene):
    trail = scene.add(Particles(rate=10, life=1))
    ends = collect(trail.destroyed, lambda: scene.time)
    await trio.sleep(2.05)
    trail.finish()
    await trio.sleep(2)
    assert ends == [approx(3)]


@in_game
async def test_pause_disable_reparent_and_destroy(scene):
    ship = Node(position=(32, 32))
    sparks = ship.add(Particles(speed=10, angle=0, life=2))
    burst = sparks.burst(1)
    scene.add(ship)
    await trio.sleep(0.5)
    ship.pause()
    await trio.sleep(5)
    assert painted(scene) is not None
    ship.resume()
    ship.enabled = False
    await trio.sleep(5)
    assert painted(scene) is None
    ship.enabled = True
    sparks.reparent(scene, keep_world=False)
    ship.destroy()
    assert sparks.positions[0] == approx((37, 32)) and at(scene, 37, 32) == approx(WHITE, abs=2)
    assert await burst and scene.time == 12
    burst = sparks.burst(1)
    sparks.destroy()
    with pytest.raises(Gone):
        await burst
    assert painted(scene) is None


@in_game
async def test_they_are_drawn_inside_a_render_target(scene):
    target = scene.add(RenderTarget((32, 32), position=(16, 16)))
    target.add(Particles("red.png", position=(16, 16), **STILL)).burst(1)
    assert painted(scene) == (24, 24, 40, 40)


def test_they_stay_out_of_the_digest():
    async def body(scene, sparkles):
        if sparkles:
            scene.add(Particles(rate=100)).burst(9)
        await trio.sleep(1)
        return scene.game.digest()

    assert play(lambda scene: body(scene, True)) == play(lambda scene: body(scene, False))


@in_game
async def test_off_screen_they_cost_no_painting_until_they_or_the_camera_come(scene, monkeypatch):
    camera = scene.add(Camera())
    torch = scene.add(Particles(rate=100, position=(2_000, 0), opacities=1, speed=(0, 20)))
    assert draw_calls(scene) == 0
    repainted = paintings(monkeypatch, Particles)
    for _ in range(5):
        await trio.sleep(0.3)
        assert draw_calls(scene) == 0
    assert repainted == []
    camera.x = 2_000
    assert draw_calls(scene) == 1 and torch.count == 100
    torch.teleport((9_000, 0))
    await trio.sleep(0.5)
    assert painted(scene) is not None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lifetime": 1}, 'takes no "lifetime"'),
        ({"life": (0, 1)}, "life must be above 0"),
        ({"speed": (1, 2, 3)}, "speed must be a number, or a range"),
        ({"shape": "cirle"}, 'did you mean "circle"'),
        ({"rate": math.nan}, "rate must be finite"),
        ({"limit": 10**7}, "limit must be from 0 to 1,000,000"),
        ({"colors": [(255, 0, 0)]}, "not to 255"),
        ({"opacities": {2: 1}}, "a share of life in opacities"),
        ({"scales": []}, "scales must be values from birth to death"),
        ({"space": "screen"}, 'space cannot be "screen"'),
    ],
)
def test_bad_settings_are_refused_by_name(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Particles(**options)


@in_game
async def test_an_emitter_on_a_camera_goes_where_that_follows_to(scene):
    hero = scene.add(Body(Circle(1)))
    camera = scene.add(Camera())
    camera.follow(hero)
    rain = camera.add(Particles(rate=100, **STILL))
    scene.game.frame.connect(lambda _: scene.game.screenshot())
    await trio.sleep(0.3)
    hero.velocity = (100, 0)
    await trio.sleep(0.5)
    assert rain.positions[-1, 0] == approx(camera.x, abs=2) and camera.x > 10


@given(st.lists(st.tuples(st.integers(0, 11), st.floats(0, 0.3)), max_size=12), st.booleans())
@settings(max_examples=40)
def test_any_order_of_changes_is_the_same_however_often_it_is_read_and_leaves_nothing(steps, collides):
    async def body(scene, reads):
        ship, collider = scene.add(Node()), ParticleCollider("bounce") if collides else None
        sparks = ship.add(Particles(rate=40, life=(0.2, 0.7), collider=collider))
        changes = [
            *(ship.pause, ship.resume, sparks.clear, lambda: sparks.burst(9), lambda: sparks.reparent(scene)),
            lambda: setattr(ship, "enabled", not ship.enabled),
            lambda: ship.tween("x", to=ship.x + 50, seconds=0.25),
            lambda: ship.teleport((0, ship.y + 9)),
            lambda: setattr(sparks, "emitting", not sparks.emitting),
            lambda: setattr(sparks, "limit", 12),
            lambda: sparks.tween("gravity", to=sparks.gravity + (0, 90), seconds=0.2),  # noqa: RUF005
            lambda: setattr(sparks, "drag", sparks.drag + 1),
        ]
        if reads:
            scene.game.tick.connect(lambda _: sparks.count)
        for change, seconds in steps:
            changes[change]()
            await trio.sleep(seconds)
        positions = sparks.positions
        sparks.reparent(scene)
        sparks.finish()
        await trio.sleep(0.71)
        assert not sparks.alive and scene.world.bodies == []
        return positions

    assert play(lambda scene: body(scene, True)) == approx(play(lambda scene: body(scene, False), fps=9), abs=1e-6)


@in_game
async def test_a_stream_pushes_a_waiting_burst_out_by_the_limit(scene):
    stream = scene.add(Particles(rate=10, limit=5, **STILL))
    await trio.sleep(1)
    assert await stream.burst(2) and scene.time == approx(1.5)


@in_game
async def test_materials_tint_and_blend_apply(scene):
    shader = Material("vec4 shade(vec4 color, vec2 uv) { return vec4(WORLD.x / 64.0, 1, 1, 1); }")
    sparks = scene.add(Particles("white.png", position=(32, 32), material=shader, tint=(1, 0.25, 0), **STILL))
    sparks.burst(2)
    assert at(scene, 32, 32) == approx((129, 64, 0), abs=1)
    sparks.blend = "add"
    assert at(scene, 32, 32) == approx((255, 128, 0), abs=1)


@in_game
async def test_lights_fall_on_them(scene):
    scene.add(AmbientLight((0.5, 0.25, 0)))
    scene.add(Particles("white.png", position=(32, 32), **STILL)).burst(1)
    assert at(scene, 32, 32) == approx((128, 64, 0), abs=1)


def test_the_time_at_which_a_burst_ends_is_a_plain_float_that_a_recording_can_hold(tmp_path):
    async def main(game):
        game.spawn(game.play, scene := Scene())
        await game.tick
        await scene.add(Particles(life=(0.2, 0.3))).burst(5)
        kind = type(game.time)
        game.input.key("a").tap()
        await game.tick
        return kind

    assert Game(main).simulate(record=tmp_path / "run.jsonl").value is float


def test_the_fixed_settings_can_be_read_but_not_set():
    particles = Particles(frames=(2, 1), space="local", prewarm=2)
    assert (particles.image, particles.frames, particles.space, particles.prewarm) == (None, (2, 1), "local", 2)
    with pytest.raises(AttributeError, match='"space" cannot be changed once a Particles has been made'):
        particles.space = "world"
    with pytest.raises(TypeError, match="image must be a path, an Image, a Sheet or None, not 3"):
        Particles(3)
