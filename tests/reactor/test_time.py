import math
import threading
import time

import pytest
import trio

from nodes import Body, Game, Node, Scene
from physics import Circle, Motion
from reactor import Signal, script
from reactor.platforms import clocks
from tests.kit import collect, in_game, play, python, settled, ticks


@in_game
async def test_successive_sleeps_land_on_their_ticks(scene):
    for count in range(1, 601):
        await trio.sleep(1 / 60)
        assert (trio.current_time(), scene.game.ticks) == (count / 60, count)


@pytest.mark.parametrize("fps", [1, 23, 144])
def test_timers_are_exact_at_any_frame_rate(fps):
    async def body(scene):
        await trio.sleep(0.0123)
        with trio.move_on_after(0.5):
            await trio.sleep_forever()
        return scene.game.time

    assert play(body, fps=fps) == 0.0123 + 0.5


@pytest.mark.parametrize("has_own_clock", [False, True])
@in_game
async def test_ties_break_in_the_documented_order(scene, has_own_clock):
    log, game = [], scene.game
    if has_own_clock:
        scene.hit_stop(1).stop()

    class Alarm:
        due = 0.5

        def next_event(self, limit):
            return self.due

        def emit(self, now):
            self.due = math.inf
            log.append("system")

    async def note(name, awaitable):
        await awaitable
        log.append(name)

    ball = scene.add(Body(Circle(1), velocity=(64, 0)))
    scene.add(Body(Circle(1), position=(34, 0), motion=Motion.STATIC))
    game.input["fire"].press(at=0.5)
    game.add_system(Alarm())
    scene.spawn(note, "input", game.input["fire"].pressed)
    scene.spawn(note, "timer", trio.sleep(0.5))
    scene.spawn(note, "tick", ticks(scene, 30))
    scene.spawn(note, "tween", scene.add(Node()).tween("x", to=1, seconds=0.5))
    scene.spawn(note, "physics", ball.collision_entered)
    await trio.sleep(1)
    assert log == ["physics", "system", "tick", "tween", "timer", "input"]


def test_frames_come_at_the_frame_rate_and_the_last_is_at_the_end():
    log = []

    class Level(Scene):
        @script
        async def late(self):
            async for _ in self.game.late_frame:
                log.append("late")

        @script
        async def early(self):
            async for seconds in self.game.frame:
                log.append((self.game.time, seconds))

    assert Game(Level).simulate(seconds=0.625, fps=4).time == 0.625
    assert log == [(0.25, 0.25), "late", (0.5, 0.25), "late", (0.625, 0.125), "late"]


@in_game
async def test_speed_scales_game_time_against_frames(scene):
    scene.game.speed = 0.25
    frames = collect(scene.game.frame)
    await trio.sleep(1.001)
    assert (len(frames), scene.game.ticks) == (240, 60)
    with pytest.raises(ValueError, match="pause"):
        scene.game.speed = 0


def test_the_wall_clock_is_followed_but_a_stall_is_not(monkeypatch):
    class Clock:
        now = 100.0

        def perf_counter(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(clocks, "time", clock := Clock())
    wall = clocks.WallClock(50)

    def next_frame(now, speed):
        wall.wait()
        return wall.next_time(now, speed)

    next_frame(0, 1)
    assert next_frame(0, 1) == pytest.approx(0.02)
    assert next_frame(0, 2) == pytest.approx(0.04)
    clock.now += 5
    assert next_frame(0, 1) == pytest.approx(0.1)


@in_game
async def test_compute_hands_over_at_its_game_time_however_long_it_takes(scene):
    def think(seconds):
        time.sleep(seconds)
        return threading.current_thread()

    for wall_seconds, due in ((0, 0.5), (0.1, 1)):
        assert await scene.game.compute(think, wall_seconds, seconds=0.5) is not threading.current_thread()
        assert scene.game.time == due
    with pytest.raises(ZeroDivisionError):
        await scene.game.compute(lambda: 1 / 0, seconds=0.5)
    assert scene.game.time == 1.5


@in_game
async def test_the_game_goes_on_while_it_computes(scene):
    half_way = threading.Event()
    scene.game.tick.connect(lambda _: scene.game.ticks == 30 and half_way.set())
    assert await scene.game.compute(half_way.wait, 10, seconds=1)


def test_the_seed_decides_the_random_numbers_and_looks_do_not():
    async def body(scene):
        for _ in range(draws):
            scene.game.cosmetic_random.random()
        return scene.game.random.random(), scene.game.digest()

    draws = 0
    one, other, negative = play(body, seed=1), play(body, seed=2), play(body, seed=-1)
    draws = 5
    assert play(body, seed=1) == one
    assert len({one[0], other[0], negative[0]}) == 3


def test_a_headless_game_needs_no_display_gl_or_sound(assets):
    source = f"""
import sys
from nodes import *
from physics import Circle

class Level(Scene):
    def start(self):
        self.add(Body(Circle(1))).add(Sprite("red.png"))
        self.add(Label("text"))
        Sound("half_second.wav").play()

game = Game(Level, folder={str(assets)!r})
game.simulate(seconds=10)
print(game.ticks, game.time, {{"moderngl", "sounddevice", "glfw"}} & set(sys.modules))
"""
    assert python("-c", source).stdout == "600 10.0 set()\n"


@in_game
async def test_a_pause_stops_timers_and_drops_input(scene):
    game, node, shots, woke = scene.game, scene.add(Node()), [], []

    async def sleeper():
        await trio.sleep(1)
        woke.append(game.ticks)

    async def gunner():
        while True:
            await game.input["fire"].pressed
            shots.append("awaited")

    async def looping_gunner():
        async for _ in game.input["fire"].pressed:
            shots.append("iterated")

    for function in (sleeper, gunner, looping_gunner):
        node.spawn(function)
    game.input["fire"].pressed.connect(lambda: shots.append("connected"), owner=node)
    await ticks(scene, 30)
    node.pause()
    node.pause()
    game.input["fire"].tap(at=2)
    await ticks(scene, 300)
    node.resume()
    assert node.paused
    await ticks(scene, 300)
    node.resume()
    await ticks(scene, 60)
    assert (shots, woke) == ([], [660])
    assert node.time == pytest.approx(1.5)
    game.input["fire"].tap()
    await game.tick
    assert sorted(shots) == ["awaited", "connected", "iterated"]


@in_game
async def test_signals_and_releases_wait_for_a_paused_script_but_ticks_do_not(scene):
    game, node, signal, log = scene.game, scene.add(Node()), Signal[int](), []

    async def note(source):
        async for value in source:
            log.append((value, game.time))

    game.input["fire"].press()
    for source in (signal, game.input["fire"].released, game.tick):
        node.spawn(note, source)
    await settled()
    node.pause()
    signal.emit(1)
    signal.emit(2)
    game.input["fire"].release(at=0.5)
    await trio.sleep(1)
    assert log == []
    node.resume()
    await settled()
    assert log == [(1, 1), (None, 1), (2, 1)]


@in_game
async def test_a_pause_holds_nested_tasks_and_their_timeouts(scene):
    node, log = scene.add(Node()), []
    send, receive = trio.open_memory_channel(1)

    async def take():
        log.append((await receive.receive(), scene.game.time))

    async def outer():
        with trio.move_on_after(2):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(take)
                await trio.sleep_forever()
        log.append(("timeout", scene.game.time))

    node.spawn(outer)
    await trio.sleep(1)
    node.pause()
    send.send_nowait("message")
    await trio.sleep(10)
    node.resume()
    await trio.sleep(5)
    assert log == [("message", 11), ("timeout", 12)]


@in_game
async def test_a_pause_takes_hold_within_the_instant(scene):
    node, log = scene.add(Node()), []

    async def pauser():
        await scene.game.tick
        node.pause()
        await trio.sleep(1)  # begun after its own pause
        log.append(("pauser", scene.game.ticks))

    async def already_woken():
        await scene.game.tick
        log.append(("woken", scene.game.ticks))

    node.spawn(pauser)
    node.spawn(already_woken)
    await trio.sleep(3)
    node.resume()
    await trio.sleep(3)
    assert log == [("woken", 180), ("pauser", 240)]


@in_game
async def test_a_paused_node_can_be_destroyed(scene):
    node, log = scene.add(Node()), []

    async def wait():
        try:
            await trio.sleep(1)
        finally:
            log.append(scene.game.time)

    node.spawn(wait)
    await settled()
    node.pause()
    await trio.sleep(2)
    node.destroy()
    await settled()
    assert log == [2]
