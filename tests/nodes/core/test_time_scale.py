import numpy as np
import pytest
import trio

from nodes import Body, Camera, Character, Clip, Game, Node, Particles, Scene, Sprite
from nodes.net import NetScene
from physics import Box, Circle, Motion
from reactor import first, script
from tests.kit import ACTIONS, TICK, collect, in_game, play, settled, ticks

approx = pytest.approx


async def timed(node, awaitable):
    """The game seconds that a script of `node` waits for what `awaitable()` gives."""
    start, done = node.game.time, trio.Event()

    async def wait():
        await awaitable()
        done.set()

    node.spawn(wait)
    await done.wait()
    return node.game.time - start


@pytest.mark.parametrize(
    "wait",
    [
        lambda node: trio.sleep(0.5),
        lambda node: ticks(node, 30),
        lambda node: first(trio.sleep(0.5), node.destroyed),
        lambda node: node.tween("x", to=1, seconds=0.5),
        lambda node: node.tween("z", to=1, seconds=0.5),
        lambda node: Clip(node, {"x": {0: 0, 0.2: 5, 0.5: 1}}).play(),
        lambda node: node.add(Sprite("sheet.png", frames=(4, 1))).animate(fps=8, loop=False),
        lambda node: node.add(Particles(life=0.5, rate=0)).burst(3),
    ],
)
@pytest.mark.parametrize("in_scene", [False, True])
@in_game
async def test_a_rate_governs_what_is_under_way_when_it_changes(scene, wait, in_scene):
    group = scene.add(Node())
    node, slowed = group.add(Node()), scene if in_scene else group

    async def vary():
        await trio.sleep(0.1)
        slowed.time_scale = 0.25  # for 0.1 s of its own
        await trio.sleep(0.4)
        slowed.time_scale = 0
        await trio.sleep(1)
        slowed.time_scale = 2  # for the last 0.3 s

    scene.game.spawn(vary)
    assert await timed(node, lambda: wait(node)) == approx(0.1 + 0.4 + 1 + 0.15)
    assert node.time == approx(0.5)


@in_game
async def test_rates_multiply_down_the_tree_unless_a_node_ignores_them(scene):
    outer = scene.add(Node(time_scale=0.5))
    inner, exempt = outer.add(Node(time_scale=3)), outer.add(Node(ignore_time_scale=True))
    below = exempt.add(Node(time_scale=2))
    scene.time_scale = 0.2
    await trio.sleep(1)
    assert [node.time for node in (scene, outer, inner, exempt, below)] == approx([0.2, 0.1, 0.3, 1, 2])
    scene.game.speed = 0.5
    await trio.sleep(1)
    assert [node.time for node in (scene, exempt)] == approx([0.4, 3])
    assert scene.game.real_time == approx(3)


@in_game
async def test_ticks_come_less_often_and_keep_their_length(scene):
    class Counter(Node):
        @script
        async def count(self):
            self.seen = []
            async for dt in self.game.tick:
                self.seen.append((dt, self.game.ticks, self.time, trio.current_time()))

    slow, plain = scene.add(Counter()), scene.add(Counter())
    heard = []
    scene.game.tick.connect(heard.append, owner=slow)
    await ticks(scene, 6)
    slow.time_scale = 0.3
    await trio.sleep(1)
    assert (len(plain.seen), len(heard)) == (66, 24)
    assert slow.seen == plain.seen[:24]


@in_game
async def test_scripts_whose_ticks_coincide_still_run_in_the_order_they_were_started(scene):
    log = []

    async def note(name):
        async for _ in scene.game.tick:
            log.append(name)

    for name, scale in (("a", 0.5), ("b", 1), ("c", 0.5)):
        scene.add(Node(time_scale=scale)).spawn(note, name)
    await trio.sleep(2.5 * TICK)
    assert log == ["b", "a", "b", "c"]


def test_frames_give_each_node_its_own_seconds():
    async def body(scene):
        node, seconds = scene.add(Node()), []
        scene.game.frame.connect(seconds.append, owner=node)
        await trio.sleep(0.25)
        node.time_scale = 0.5
        await trio.sleep(0.3)
        node.time_scale = 0
        await trio.sleep(0.3)
        return seconds

    seconds = play(body, fps=10)
    assert seconds[:2] + seconds[3:] == approx([0.1, 0.1, 0.05, 0.05, 0.025, 0, 0])


@in_game
async def test_a_node_takes_the_rate_of_its_new_parent_and_keeps_what_is_left_of_its_waits(scene):
    slow = scene.add(Node(time_scale=0.1))
    await trio.sleep(1)
    node = slow.add(Node())
    child = node.add(Node(time_scale=2))

    async def move():
        await trio.sleep(1)
        node.reparent(None)
        await trio.sleep(1)
        node.reparent(scene)

    scene.game.spawn(move)
    tween = node.tween("x", to=10, seconds=0.5)
    assert await timed(child, lambda: trio.sleep(0.6)) == approx(2.2)
    assert (node.time, child.time, node.x) == approx((0.3, 0.6, 6))
    assert await tween and scene.game.time == approx(3.4)


@in_game
async def test_pauses_and_rates_combine(scene):
    node = scene.add(Node())

    async def vary():
        await trio.sleep(0.25)
        node.pause()
        node.time_scale = 0.5
        await trio.sleep(1)
        node.resume()

    scene.game.spawn(vary)
    assert await timed(node, lambda: trio.sleep(0.5)) == approx(1.75)


@in_game
async def test_clean_up_runs_its_course_when_a_stopped_node_is_destroyed(scene):
    node, log = scene.add(Node()), []

    async def linger():
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await trio.sleep(0.5)
                log.append(scene.game.time)

    node.spawn(linger)
    await settled()
    node.time_scale = 0
    await trio.sleep(1)
    node.destroy()
    await trio.sleep(1)
    assert log == [1.5]


@in_game
async def test_a_tween_of_the_time_scale_can_reach_zero_and_leave_it(scene):
    assert await timed(scene, lambda: scene.tween("time_scale", to=0, seconds=1)) == approx(1)
    assert scene.time == approx(0.5, abs=TICK)
    assert await timed(scene, lambda: scene.tween("time_scale", to=1, seconds=1)) == approx(1)
    assert (scene.time_scale, scene.time) == approx((1, 1))


@in_game
async def test_a_menu_that_is_played_from_a_slowed_level_runs_at_full_speed(scene):
    class Menu(Scene):
        @script
        async def run(self):
            await trio.sleep(1)
            self.finish()

    scene.time_scale = 0.1
    assert await timed(scene, lambda: scene.game.play(Menu())) == approx(1)
    assert scene.time == 0


@pytest.mark.parametrize("scale", [-1, 1001, float("nan"), "slow"])
def test_a_bad_time_scale_is_refused(scale):
    with pytest.raises((ValueError, TypeError), match="time_scale must be"):
        Node(time_scale=scale)


class Yard(Scene):
    """Has a bit of everything, and logs it all by its own time."""

    gravity = (0, 600)

    def start(self):
        self.log = []
        self.add(Body(Box(2000, 20), position=(0, 110), motion=Motion.STATIC))
        self.balls = [self.add(Body(Circle(8), position=(3 * n, -30 * n), restitution=0.6)) for n in range(6)]
        self.lift = self.add(Body(Box(40, 6), position=(-80, 60), motion=Motion.KINEMATIC))
        self.hero = self.add(Character(Box(10, 20), position=(-80, 20)))
        self.camera = self.add(Camera())
        self.camera.follow(self.hero, smoothing=0.2)
        self.slug = self.add(Node(time_scale=0.7))
        self.slug.tween("x", to=100, seconds=5)
        for ball in self.balls:
            ball.collision_entered.connect(lambda contact: self.log.append((self.time, *contact.point)))

    @script
    async def ride(self):
        await self.lift.tween("y", to=0, seconds=0.7013, ease="sine_in_out")
        await trio.sleep(0.1234)
        self.hero.walk_at(70)
        self.hero.jump(200)
        await self.hero.landed
        self.log.append(self.time)

    @script
    async def watch(self):
        async for _ in self.game.tick:
            self.log.append([(*node.position,) for node in (*self.balls, self.hero, self.camera, self.slug)])
            if self.game.ticks == 150:
                self.finish(self.log)


def yard_log(meddle, fps=60, beside=None):
    async def main(game):
        yard = Yard()
        if beside is not None:
            game.spawn(game.play, beside)
        game.spawn(meddle, yard)
        return await game.play(yard)

    return Game(main).simulate(seed=1, fps=fps)


async def meddle(yard):
    random = yard.game.random
    for ball in yard.balls[:2]:
        ball.collision_entered.connect(lambda _: yard.hit_stop(0.03))
    while True:
        await trio.sleep(random.uniform(0.01, 0.2))
        yard.time_scale = random.choice([0, 0.1, 1 / 3, 1, 2.7])


@pytest.mark.parametrize("has_neighbour", [False, True])
def test_a_scene_does_exactly_the_same_at_any_rates(has_neighbour):
    plain = yard_log(lambda yard: trio.sleep(0))
    varied = yard_log(meddle, beside=Yard(time_scale=0.37) if has_neighbour else None)
    assert len(plain.value) > 170 and varied.time > plain.time == 2.5
    assert varied.value == plain.value


def test_changes_of_rate_repeat_at_any_frame_rate():
    assert len({yard_log(meddle, fps).digest for fps in (7, 60, 144)}) == 1


def test_a_slowed_body_moves_in_every_frame():
    async def body(scene):
        scene.time_scale = 0.1
        ball = scene.add(Body(Circle(1), velocity=(600, 0)))
        places = collect(scene.game.frame, lambda: ball.x)
        await trio.sleep(0.501)
        return places

    assert play(body) == approx(list(range(1, 31)))


@pytest.mark.parametrize("in_scene", [False, True])
@in_game
async def test_tweens_and_animations_are_drawn_at_their_own_time(scene, in_scene):
    sprite = scene.add(Sprite("sheet.png", frames=(4, 1), position=(8, 8)))
    sprite.animate(fps=1)
    sprite.tween("x", to=48, seconds=4)
    scene.game.screenshot()
    await trio.sleep(0.5)
    (scene if in_scene else sprite).time_scale = 0.25
    for seconds, left, colour in ((2.8, 12, (0, 255, 0)), (4, 22, (0, 0, 255))):
        await trio.sleep(seconds)
        row = scene.game.screenshot()[8, :, :3]
        assert np.flatnonzero((row == colour).all(axis=1)).tolist() == list(range(left, left + 16))


# Hit-stops and real time


@in_game
async def test_overlapping_hit_stops_last_until_the_latest_end_and_leave_the_rate(scene):
    scene.time_scale = 0.5
    scene.hit_stop(0.08)
    await trio.sleep(0.05)
    scene.hit_stop(0.01)
    assert await scene.hit_stop(0.08)
    assert (scene.game.time, scene.time) == approx((0.13, 0))
    await trio.sleep(1)
    assert (scene.time_scale, scene.time) == approx((0.5, 0.5))


@in_game
async def test_a_hit_stop_can_be_cut_short_and_waits_out_a_pause(scene):
    scene.hit_stop(5).stop()
    stop = scene.hit_stop(0.1)
    scene.pause()
    await trio.sleep(1)
    scene.resume()
    await stop
    await trio.sleep(1)
    assert (scene.game.time, scene.time) == approx((2.1, 1))


@in_game
async def test_input_during_a_hit_stop_is_not_lost(scene):
    class Hero(Node):
        @script
        async def poll(self):
            self.polled = []
            async for _ in self.game.tick:
                self.polled.append((self.input["fire"].just_pressed, self.input["fire"].just_released))

    hero, heard = scene.add(Hero()), []
    scene.input["fire"].pressed.connect(lambda: heard.append(scene.game.time), owner=hero)
    await ticks(scene, 1)
    scene.hit_stop(0.5)
    scene.input["fire"].tap(at=0.2)
    await trio.sleep(0.5 + 2 * TICK)
    assert heard == [0.2]
    assert hero.polled == [(False, False), (True, True), (False, False)]


@in_game
async def test_a_camera_that_ignores_the_time_scale_shakes_through_a_hit_stop(scene):
    camera = scene.add(Camera(ignore_time_scale=True))
    camera.shake(10, 1)
    scene.hit_stop(1)
    seen = collect(scene.game.tick, lambda: camera.world_to_screen((0, 0)).x)
    await ticks(scene, 10)
    assert len(set(seen)) == 10


@in_game
async def test_a_real_sleep_ignores_rates_and_the_speed_but_not_a_pause(scene):
    scene.time_scale, scene.game.speed = 0, 0.25

    async def vary():
        await scene.game.real_sleep(1)
        scene.game.speed = 2
        scene.pause()
        await trio.sleep(3)
        scene.resume()

    scene.game.spawn(vary)
    assert await timed(scene, lambda: scene.game.real_sleep(2)) == approx(0.25 + 3 + 2)


def test_a_recording_with_hit_stops_replays_at_another_frame_rate(tmp_path):
    class Brawl(Scene):
        @script
        async def punch(self):
            ball = self.add(Body(Circle(4), velocity=(50, 0)))
            async for _ in self.game.tick:
                if self.input["fire"].just_pressed:
                    ball.velocity *= -1.1
                    self.hit_stop(0.08)
                    self.game.speed = self.game.random.uniform(0.5, 2)

    async def mash(game):
        while True:
            await trio.sleep(0.071)
            game.input["fire"].tap()

    game = Game(Brawl, actions=ACTIONS, autopilot=mash)
    played = game.simulate(seed=1, seconds=2, fps=50, autopilot=True, record=tmp_path / "run.jsonl")
    replayed = game.simulate(replay=tmp_path / "run.jsonl", fps=13)
    assert (replayed.digest, replayed.drift) == (played.digest, None)


def test_a_networked_scene_refuses_a_rate_of_its_own():
    scene = NetScene()
    for slow in (lambda: scene.hit_stop(1), lambda: NetScene(time_scale=0.5), lambda: NetScene(ignore_time_scale=True)):
        with pytest.raises(ValueError, match="shares its time"):
            slow()
