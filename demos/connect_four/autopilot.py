"""A player who sees the rack, and has the same keys as a person."""

import trio

from demos.connect_four.players import Hand, Person
from demos.connect_four.rules import Match
from demos.connect_four.screens import Verdict
from demos.connect_four.search import Search, Strength
from nodes import Game
from reactor import ExactRandom

SKILL = Strength(depth=42, positions=6_000, whim=1)


async def autopilot(game: Game) -> None:
    random = ExactRandom(game.seed)
    await trio.sleep(0.8)
    while True:
        await trio.sleep(0.1)
        match = game.scenes[-1]
        if not isinstance(match, Match):
            game.input.key("enter").tap()
            continue
        for node in match.children:
            if isinstance(node, Verdict):
                await trio.sleep(2.2)
                game.input.key("enter").tap()
            elif isinstance(node, Hand) and isinstance(match.players[node.side], Person):
                await take_a_turn(game, node, random)


async def take_a_turn(game: Game, hand: Hand, random: ExactRandom) -> None:
    column = await Search(SKILL, random, rest=game.tick).best_column(hand.board)
    while hand.alive and hand.column != column:
        game.input["right" if column > hand.column else "left"].tap()
        await trio.sleep(0.09)
    game.input["drop"].tap()
