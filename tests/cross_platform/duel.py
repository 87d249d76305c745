"""Arena's server or a client of it, set up so that a slow or stalled machine causes no misprediction.

The server waits for each command for as long as it takes, and nobody throws grenades, whose shoves cannot be predicted.
That leaves one misprediction for each death. Any other comes from the two sides computing different numbers.
"""

import json

import msgspec
import trio

from demos.arena import game as arena
from demos.arena.bots import Brain
from demos.arena.match import Arena
from nodes import Game
from nodes.net import client_slot, join, serve
from reactor import Option
from reactor.net import Port, client, server

STEPS = 1_800  # a minute's

client_slot.GRACE_SECONDS = client_slot.FIRST_GRACE_SECONDS = client_slot.WAITING_AT_ONCE = 600
client_slot.MOST_QUEUED = 10 * STEPS
client.TIMEOUT = server.TIMEOUT = 600


async def main(game):
    scene = Arena()
    scene.tolerance = 0
    if not game.options["join"]:
        await serve(scene, Port())
        return
    brain, steps, fields = Brain(game.options["name"], skill=0.9), [], []

    def pilot(me):
        keys = brain.think(me)
        if len(scene.players) == 2:
            steps.append(keys)
        return msgspec.structs.replace(keys, throw=0)

    scene.mispredicted.connect(lambda difference: fields.append(difference.field))
    game.spawn(lambda: join(scene, game.options["join"], name=game.options["name"], pilot=pilot))
    while len(steps) < STEPS:
        await trio.sleep(0.1)
    me = scene.avatar
    print(json.dumps({"mispredicted": fields, "deaths": me.deaths, "frags": me.frags}), flush=True)
    await trio.sleep_forever()  # as a target for the other


described = arena.description
options = [Option("join", ""), Option("name", "")]
game = Game(main, size=described.size, actions=described.actions, folder=described.folder, options=options)
