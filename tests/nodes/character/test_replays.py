"""Replays of characters, whose steps come late in an instant."""

import trio

from nodes import Character, Game, Scene
from physics import Box


class Fall(Scene):
    gravity = (0, 900)

    def start(self):
        self.add(Character(Box(10, 10)))


def test_a_run_that_its_autopilot_quits_replays_to_the_same_end(tmp_path):
    async def bot(game):
        await trio.sleep(0.5)
        game.quit()

    game = Game(Fall, autopilot=bot)
    recorded = game.simulate(seconds=2, autopilot=True, record=tmp_path / "run.jsonl")
    replayed = game.simulate(replay=tmp_path / "run.jsonl")
    assert (replayed.time, replayed.digest) == (recorded.time, recorded.digest) and recorded.time == 0.5
