"""What a script's `finally` finds as its node, its scene or the game ends."""

import contextlib
import signal

import pytest
import trio

from nodes import Body, Game, Node, Scene
from physics import Circle
from reactor import Gone, first, script
from tests.kit import in_game, settled
from tests.nodes.maps.kit import level as tile_map

WHOLE = {
    "foes": 3,
    "children": 6,
    "alive": True,
    "ball": pytest.approx((50, 0, 100, 0)),
    "opacity": pytest.approx(0.75),
    "cell": 2,
    "hit": pytest.approx(40),
}
"""A `Level`, half a second after it began."""


class Keeper(Node):
    @script
    async def keep(self):
        try:
            await first(trio.sleep_forever(), trio.sleep(99))  # whose tasks take several turns to end
        finally:
            self.scene.note("child")


class Level(Scene):
    def __init__(self, folder, ending=None):
        super().__init__()
        self.seen, self.ending = {}, ending
        for _ in range(3):
            self.add(Node(groups=["foes"]))
        self.ball = self.add(Body(Circle(10), velocity=(100, 0)))
        self.add(Keeper()).tween("opacity", to=0.5, seconds=1)
        self.ground = self.add(tile_map(folder, [[1, 2]])).layers[0]

    def note(self, who):
        hit = self.raycast((0, 0), (200, 0))
        self.seen[who] = {
            "foes": len(self.group("foes")),
            "children": len(self.children),
            "alive": all(node.alive for node in self.walk()),
            "ball": (*self.ball.position, *self.ball.velocity),
            "opacity": self.find("Keeper").opacity,
            "cell": self.ground[1, 0].gid,
            "hit": hit and hit.point.x,
        }

    @script
    async def run(self):
        try:
            await trio.sleep(0.5)
            if self.ending is not None:
                self.ending(self)
            await trio.sleep_forever()
        finally:
            self.note("own")


def fail(*_):
    raise ZeroDivisionError


async def fail_in_a_script():
    fail()


def fail_in_a_listener(level):
    level.input.pressed.connect(fail)
    level.input.key("a").tap()


GAME_ENDINGS = {
    "time limit": lambda level: None,
    "quit": lambda level: level.game.quit(),
    "ctrl-c": lambda level: signal.raise_signal(signal.SIGINT),
    "error in a script": lambda level: level.game.spawn(fail_in_a_script),
    "error in a listener": fail_in_a_listener,
}


@pytest.mark.parametrize("ending", GAME_ENDINGS)
@pytest.mark.parametrize("is_covered", [False, True])
def test_every_script_finds_the_scene_whole_as_the_game_ends(tmp_path, ending, is_covered):
    levels = []

    class Menu(Scene):
        @script
        async def run(self):
            try:
                GAME_ENDINGS[ending](self)
                await first(trio.sleep_forever(), trio.sleep(99))
            finally:
                self.game.scenes[0].note("menu")

    def cover(level):
        level.spawn(level.game.play, Menu())

    async def main(game):
        levels.append(Level(tmp_path, cover if is_covered else GAME_ENDINGS[ending]))
        try:
            await game.play(levels[0])
        finally:
            game.scenes[0].note("main")

    expected = {"ctrl-c": KeyboardInterrupt}.get(ending, ZeroDivisionError if "error" in ending else None)
    with contextlib.nullcontext() if expected is None else pytest.raises(expected):
        Game(main).simulate(seconds=0.5 if ending == "time limit" else 9)
    assert levels[0].seen == dict.fromkeys(["own", "child", "main"] + ["menu"] * is_covered, WHOLE)
    assert not any(node.alive for node in levels[0].walk())


def finish_in_a_listener(level):
    level.input.pressed.connect(level.finish)
    level.input.key("a").tap()


def finish_while_paused(level):
    level.pause()
    level.game.spawn(finish_later, level)


async def finish_later(level):
    await trio.sleep(1)
    level.finish()


def finish_under_a_menu(level):
    level.spawn(level.game.play, Scene())
    level.game.spawn(finish_later, level)


@pytest.mark.parametrize(
    "ending", [Scene.finish, Scene.destroy, finish_in_a_listener, finish_while_paused, finish_under_a_menu]
)
def test_a_scene_that_ends_is_whole_for_its_scripts_which_end_before_play_returns(tmp_path, ending):
    async def main(game):
        await game.play(level := Level(tmp_path, ending))
        return dict(level.seen), level.alive, game.scenes, len(level.group("foes"))

    assert Game(main).simulate(seconds=9).value == ({"own": WHOLE, "child": WHOLE}, False, [], 3)


def test_a_scene_that_is_replaced_is_whole_for_its_scripts_and_for_the_one_that_played_it(tmp_path):
    async def main(game):
        with trio.move_on_after(0.5):
            try:
                await game.play(level := Level(tmp_path))
            finally:
                level.note("main")
        assert game.scenes == []
        with trio.move_on_after(1):
            await game.play(Scene())
        return level.seen, level.alive

    assert Game(main).simulate().value == (dict.fromkeys(["own", "child", "main"], WHOLE), False)


@pytest.mark.game(Game(Scene))
async def test_a_game_that_quits_under_a_test_has_cleaned_up_when_it_has_ended(play, tmp_path):
    level = await play(Level(tmp_path, GAME_ENDINGS["quit"]))
    await play.ended
    assert (level.seen, level.alive, play.game.scenes) == ({"own": WHOLE, "child": WHOLE}, False, [])


def test_what_is_saved_in_a_finally_is_there_at_the_next_launch(tmp_path):
    class Run(Scene):
        @script
        async def run(self):
            save = self.game.saves.open("foes", list[float])
            for x in [*save.data, len(save.data)]:
                self.add(Node(position=(x, 0), groups=["foes"]))
            try:
                await trio.sleep_forever()
            finally:
                save.data = [foe.x for foe in self.group("foes") if foe.alive]
                save.write()

    async def read(game):
        return game.saves.open("foes", list[float]).data

    for _ in range(3):
        Game(Run, title="Foes").simulate(seconds=0.1, save_folder=tmp_path)
    assert Game(read, title="Foes").simulate(save_folder=tmp_path).value == [0, 1, 2]


@in_game
async def test_a_destroyed_node_finds_its_own_last_state_and_the_rest_of_the_scene_without_it(scene, tmp_path):
    foe, other = (scene.add(Body(Circle(10), position=(0, y), velocity=(100, 0), groups=["foes"])) for y in (0, 50))
    ground, seen = foe.add(tile_map(tmp_path, [[1, 2]], load={"solid": False})).layers[0], []
    foe.tween("opacity", to=0.5, seconds=1)

    async def live():
        try:
            await trio.sleep_forever()
        finally:
            seen.extend([(*foe.position, *foe.velocity, foe.opacity), ground[1, 0].gid, foe.alive, foe.parent])
            seen.extend([scene.group("foes"), scene.raycast((0, 0), (200, 0))])

    foe.spawn(live)
    await trio.sleep(0.5)
    foe.destroy()
    await settled()
    assert seen == [pytest.approx((50, 0, 100, 0, 0.75)), 2, False, scene, [other], None]


@in_game
async def test_a_finished_scene_starts_nothing_and_hears_nothing(scene):
    log = []

    class Late(Node):
        def start(self):
            log.append("start")

    async def spawned():
        log.append("script")

    scene.input.pressed.connect(log.append, owner=scene)
    scene.finish()
    scene.spawn(spawned)
    scene.input.released.connect(log.append, owner=scene)
    scene.input.pressed.emit("a")
    scene.input.released.emit("a")
    assert not scene.add(Late()).alive
    await scene.destroyed
    assert (log, scene.game.time) == ([], 0)


@pytest.mark.parametrize("end", [Scene.finish, lambda scene: scene.game.quit()])
def test_shielded_clean_up_does_not_hold_up_a_scenes_destruction(end):
    log = []

    class Slow(Scene):
        @script
        async def run(self):
            try:
                end(self)
                await trio.sleep_forever()
            finally:
                with trio.CancelScope(shield=True), contextlib.suppress(Gone):
                    await self.tween("opacity", to=0, seconds=1)
                log.append((self.alive, self.game.time))

    assert (Game(Slow).simulate().time, log) == (0, [(False, 0)])


def test_an_error_in_a_finally_does_not_hide_the_one_that_ended_the_game():
    class Twice(Scene):
        @script
        async def run(self):
            try:
                fail_in_a_listener(self)
                await trio.sleep_forever()
            finally:
                raise KeyError

    with pytest.raises(ZeroDivisionError):
        Game(Twice).simulate(seconds=1)
