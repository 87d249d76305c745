"""The garbage collector while a game runs. Each test has a process of its own, whose heap no other test has filled."""

import textwrap

from tests.kit import python

HEADER = """
import gc, sys, weakref
import trio
from nodes import Game, Node, Scene
from reactor import Settings, open_run

class Knot:
    def __init__(self):
        self.own = self
"""


def check(source):
    done = python("-c", HEADER + textwrap.dedent(source))
    assert (done.returncode, done.stderr) == (0, "")


def test_a_steady_crowd_gets_only_young_collections_and_those_between_frames():
    check("""
        async def main(game):
            crowd, seen = [], set()
            await trio.sleep(0.1)
            gc.callbacks.append(lambda phase, info: seen.add((info["generation"], in_script)))
            for _ in range(3_000):
                in_script = True
                crowd[:] = [*crowd[-200:], [[] for _ in range(300)]]
                in_script = False
                await game.tick
            gc.callbacks.clear()
            return seen

        assert Game(main).simulate().value == {(1, False)}
    """)


def test_a_game_that_stays_in_one_scene_and_makes_cycles_keeps_to_bounded_memory():
    check("""
        async def main(game):
            knots, sizes = [], []
            for tick in range(20_000):  # each lives too long for a young collection
                knots = [*knots[-30:], [Knot() for _ in range(20)]]
                await game.tick
                sizes.append(sys.getallocatedblocks() if tick % 100 == 0 else 0)
            return max(sizes) - sizes[0]

        assert Game(main).simulate().value < 100_000  # of the 800,000 blocks that it makes
    """)


def test_a_change_of_scene_collects_what_a_large_one_has_left():
    check("""
        class Level(Scene):
            def start(self):
                self.knot = Knot()
                self.knot.load = [[] for _ in range(300_000)]
                knots.append(weakref.ref(self.knot))

        async def main(game):
            for _ in range(2):
                with trio.move_on_after(0.1):
                    await game.play(Level())
                assert gc.get_freeze_count() > 300_000
                await trio.sleep(0.1)
            return [knot() is None for knot in knots]

        knots = []
        assert Game(main).simulate().value == [True, False]
    """)


def test_what_short_runs_leave_is_collected_though_it_is_few_objects():
    check("""
        async def main(game):
            game.runtime.knot = knot = Knot()
            await trio.sleep(0.2)
            return weakref.ref(knot)

        first = Game(main).simulate().value
        assert first() is not None
        Game(main).simulate()
        assert first() is None
    """)


def test_the_last_run_to_end_puts_the_settings_back_and_a_programs_own_choices_stay():
    check("""
        def settings():
            return gc.get_threshold()[0], gc.isenabled(), gc.get_freeze_count() > 1_000

        gc.set_threshold(555)
        one, other = (open_run(Game(Scene), Settings(headless=True)) for _ in range(2))
        one.__enter__(), other.__enter__()
        one.__exit__(None, None, None)
        assert settings() == (50_000, True, True)
        other.__exit__(None, None, None)
        assert settings() == (555, True, False)

        gc.freeze()
        Game(Scene).simulate(seconds=1)
        assert settings() == (555, True, True)

        gc.disable()
        before = gc.get_stats()
        Game(Scene).simulate(seconds=1)
        assert gc.get_stats() == before and not gc.isenabled()
    """)
