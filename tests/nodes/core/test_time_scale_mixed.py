"""Rates of time under random changes of the tree."""

import pytest
import trio

from nodes import Body, Character, Game, Node, Scene
from physics import Box, Circle, Motion
from reactor import script
from tests.kit import TICK


class Witness(Node):
    """Checks that, by its own time, nothing is out of the ordinary."""

    checks = 0
    moves = 0  # a pause, or a move to another clock, shifts its ticks

    @script
    async def sleep(self):
        while True:
            start, seconds = self.time, self.game.random.uniform(0.01, 0.2)
            is_sleep = self.game.random.random() < 0.5
            await (trio.sleep(seconds) if is_sleep else self.tween("z", to=seconds, seconds=seconds))
            assert self.time - start == pytest.approx(seconds, abs=1e-7)
            self.checks += 1

    @script
    async def count(self):
        last = None
        async for _ in self.game.tick:
            if last is not None and last[1] == Witness.moves:
                assert self.time - last[0] == pytest.approx(TICK)
            last = self.time, Witness.moves


class Level(Scene):
    gravity = (0, 300)

    def start(self):
        self.add(Body(Box(4000, 20), position=(0, 100), motion=Motion.STATIC))


async def stir(game):
    random, scenes = game.random, [Level(), Level()]
    for scene in scenes:
        game.spawn(game.play, scene)
    await game.tick
    nodes = list(scenes)
    for step in range(150):
        await trio.sleep(random.choice([0, TICK, random.uniform(0, 0.05)]))
        nodes = [node for node in nodes if node.alive]
        node, other, action = random.choice(nodes), random.choice(nodes), random.randrange(12)
        Witness.moves += action in (6, 7, 8)
        if action < 3:
            nodes.append(child := node.add(Witness(position=(25 * step, 0) if node in scenes else (25, 0))))
            kinds = [Body(Circle(4), restitution=0.5), Character(Box(8, 8)), Body(Circle(3), motion=Motion.KINEMATIC)]
            child.add(random.choice(kinds)).velocity = random.uniform(-50, 50), 0
        elif action == 3:
            node.time_scale = random.choice([0, 0.3, 1, 1, 2.5])
        elif action == 4:
            node.tween("time_scale", to=random.choice([0, 0.5, 1]), seconds=0.2)
        elif action == 5:
            node.hit_stop(random.uniform(0, 0.1))
        elif action == 6 and node not in scenes and other not in node.walk():
            node.reparent(None)
            await trio.sleep(random.choice([0, 0.05]))
            node.reparent(other)
        elif action == 7 and node not in scenes and other not in node.walk():
            node.reparent(other)
        elif action == 8:
            node.pause()
            await trio.sleep(0.03)
            node.resume()
        elif action == 9:
            node.ignore_time_scale = not node.ignore_time_scale
        elif action == 10:
            game.speed = random.choice([0.5, 1, 3])
        elif node not in scenes and not step % 3:
            node.destroy()
        Witness.moves += action in (6, 7, 8)
    return sum(getattr(node, "checks", 0) for node in nodes), game.digest()


@pytest.mark.parametrize("seed", range(2))
def test_each_node_keeps_its_own_time_and_the_run_is_the_same_at_any_frame_rate(seed):
    slow, fast = (Game(stir).simulate(seed=seed, fps=fps).value for fps in (11, 144))
    assert slow == fast and slow[0] > 20
