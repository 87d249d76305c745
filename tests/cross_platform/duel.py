"""Arena's server or a client of it, set up so that a slow or stalled machine causes no misprediction.

The server waits for each command for as long as it takes. Nobody dies or throws grenades: deaths and shoves cannot be
predicted, and the slower client would get more of them. A misprediction then means that the two sides' numbers differ.
"""

import json
from functools import partial

import msgspec
import trio

from demos.arena import game as arena
from demos.arena.bots import Brain
from demos.arena.match import Arena
from demos.arena.player import HEALTH
from nodes import Game
from nodes.net import client_slot, join, serve, session
from reactor import Option
from reactor.net import Client, Port, Server, client, server

STEPS = 900  # half a minute's

client_slot.GRACE_SECONDS = client_slot.FIRST_GRACE_SECONDS = client_slot.WAITING_AT_ONCE = 600
client_slot.MOST_QUEUED = 10 * STEPS
client.TIMEOUT = server.TIMEOUT = 600
session.Client, session.Server = partial(Client, patience=600), partial(Server, patience=600)


async def main(game):
    scene = Arena()
    scene.tolerance = 0
    if not game.options["join"]:
        game.spawn(serve, scene, Port())
        await scene.joined
        async for _ in game.tick:
            for player in scene.players:
                player.health = HEALTH
    brain, steps, wounds, differences = Brain(game.options["name"], skill=0.9), [], [], []

    def pilot(me):
        keys = brain.think(me)
        if len(scene.players) == 2:
            if not steps:
                me.hurt.connect(wounds.append)
            steps.append(keys)
        return msgspec.structs.replace(keys, throw=0)

    scene.mispredicted.connect(differences.append)
    game.spawn(partial(join, scene, game.options["join"], name=game.options["name"], pilot=pilot))
    while len(steps) < STEPS:
        await trio.sleep(0.1)
    print(json.dumps({"mispredictions": [*map(str, differences)], "wounds": len(wounds)}), flush=True)
    await trio.sleep_forever()  # as a target for the other


described = arena.description
options = [Option("join", ""), Option("name", "")]
game = Game(main, size=described.size, actions=described.actions, folder=described.folder, options=options)
