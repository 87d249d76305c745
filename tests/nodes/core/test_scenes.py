import pytest
import trio

from nodes import Body, Game, Node, Scene
from physics import Box, Circle, Motion
from reactor import all_of, script
from tests.kit import in_game, settled


class Timed(Scene):
    def __init__(self, seconds=1, result="done"):
        super().__init__()
        self.seconds, self.result = seconds, result

    @script
    async def run(self):
        await trio.sleep(self.seconds)
        self.finish(self.result)


def test_the_game_ends_with_its_scene_or_its_main():
    async def main(game):
        return [await game.play(Timed(1, "one")), await game.play(Timed(2, "two")), game.scenes]

    ends = [Game(first).simulate(seconds=10) for first in (Timed, main, Scene)]
    assert [(end.time, end.value) for end in ends] == [(1, "done"), (3, ["one", "two", []]), (10, None)]


def test_a_game_can_run_again_from_scratch():
    game = Game(Timed)
    assert game.simulate(seed=1) == game.simulate(seed=1)


def test_a_scene_played_from_another_pauses_it():
    class Outer(Scene):
        gravity = (0, 10)

        @script
        async def run(self):
            ball = self.add(Body(Circle(1)))
            await trio.sleep(1)
            answer = await self.game.play(Timed(5))
            await trio.sleep(1)
            self.finish((answer, self.time, ball.y, self.game.time))

    assert Game(Outer).simulate().value == ("done", 2, pytest.approx(20), 7)


@in_game
async def test_an_inner_scene_ends_with_whoever_played_it(scene):
    inner, player = Timed(99), scene.add(Node())
    player.spawn(scene.game.play, inner)
    await settled()
    assert (scene.paused, scene.game.scenes) == (True, [scene, inner])
    player.destroy()
    await settled()
    assert (scene.paused, inner.alive, scene.game.scenes) == (False, False, [scene])
    with pytest.raises(RuntimeError, match="played already"):
        await scene.game.play(inner)


def test_scenes_side_by_side_keep_their_events_in_order():
    log = []

    class Court(Scene):
        def __init__(self, speed):
            super().__init__()
            self.ball = self.add(Body(Circle(1), velocity=(speed, 0), restitution=1))
            for x in (-7, 7):
                self.add(Body(Box(2, 50), position=(x, 0), motion=Motion.STATIC))

        @script
        async def run(self):
            async for _ in self.ball.collision_entered:
                assert {scene.world.time for scene in self.game.scenes} == {self.game.time}
                log.append(self.game.time)

    async def main(game):
        await all_of(game.play(Court(1000)), game.play(Court(700)))

    Game(main).simulate(seconds=0.1, fps=1)
    expected = [time for speed in (1000, 700) for k in range(99) if (time := (5 + 10 * k) / speed) <= 0.1]
    assert log == pytest.approx(sorted(expected))


def test_a_node_can_be_carried_into_the_next_scene():
    class Hero(Body):
        starts = steps = 0

        def start(self):
            self.starts += 1

        @script
        async def walk_on(self):
            while True:
                await trio.sleep(0.75)
                self.steps += 1

    async def main(game):
        hero, one, two = Hero(Circle(1), velocity=(10, 0)), Timed(9), Timed(9)
        one.add(hero)
        game.spawn(game.play, one)
        await trio.sleep(1)
        hero.reparent(two)
        one.finish()
        await trio.sleep(5)
        game.spawn(game.play, two)
        await trio.sleep(1)
        return hero.starts, hero.steps, hero.x, hero.scene is two, len(two.world.bodies)

    assert Game(main).simulate().value == (1, 2, pytest.approx(20), True, 1)


def test_quit_ends_the_game_and_runs_clean_up():
    log = []

    class Level(Scene):
        @script
        async def run(self):
            try:
                await trio.sleep(0.3)
                self.game.quit()
                await trio.sleep(1)
            finally:
                log.append(self.game.time)

    assert (Game(Level).simulate().time, log) == (0.3, [0.3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"main": Scene()}, r"Level, not Level\(\)"),
        ({"main": type("Hard", (Scene,), {"__init__": lambda self, level: None})}, "Hard.*'level'.*main"),
        ({"size": (0, 10)}, "size"),
        ({"background": (30, 30, 30)}, "from 0 to 1"),
        ({"actions": {"jump": []}}, "at least one key"),
        ({"tick_rate": 0}, "tick_rate"),
    ],
)
def test_a_bad_game_is_refused_where_it_is_made(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Game(**{"main": Scene} | arguments)


def test_the_key_that_closes_a_menu_does_not_reach_the_scene_below():
    jumps = []

    class Menu(Scene):
        def start(self):
            self.input["ok"].pressed.connect(self.finish)

    class Level(Scene):
        @script
        async def by_signal(self):
            async for _ in self.input["jump"].pressed:
                jumps.append(("signal", self.game.ticks))

        @script
        async def by_polling(self):
            async for _ in self.game.tick:
                if self.input["jump"].just_pressed:
                    jumps.append(("polling", self.game.ticks))

        @script
        async def run(self):
            self.input["ok"].tap(at=1)
            await self.game.play(Menu())
            self.input["jump"].tap(at=2)

    Game(Level, actions={"ok": "space", "jump": "space"}).simulate(seconds=3)
    assert jumps == [("signal", 120), ("polling", 121)]


@in_game
async def test_a_body_that_leaves_an_ending_scene_still_gets_its_exits(scene):
    scene.add(Body(Box(50, 50), motion=Motion.STATIC, trigger=True))
    hero = scene.add(Body(Circle(1)))
    await hero.trigger_entered
    hero.reparent(Scene())
    scene.finish()
    await hero.trigger_exited
    assert scene.game.time == 0


def test_an_error_halfway_through_a_scenes_destruction_ends_the_game():
    class Stuck(Scene):
        def _leave_(self):
            if not self.alive:
                raise OSError("stuck")

        def start(self):
            self.finish()

    with pytest.raises(OSError, match="stuck"):
        Game(Stuck).simulate(seconds=1)


@in_game
async def test_gravity_that_was_assigned_to_the_class_can_still_be_changed_in_play(scene, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Timed, "gravity", (0, 5))
        level = Timed()
        scene.game.spawn(scene.game.play, level)
        await settled()
        assert level.world.gravity == (0, 5)
        level.gravity = (0, 9)
        assert level.world.gravity == (0, 9)
    assert Timed().gravity == (0, 0)


def test_super_gives_the_default_of_the_base_class():
    class Field(Scene):
        layers = ("ground",)

    class Marsh(Field):
        layers = ("water",)

        def all_layers(self):
            return (*super().layers, *self.layers)

    assert Marsh().all_layers() == ("ground", "water")
