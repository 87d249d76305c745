"""The match: who is in it, where they come back, and who wins."""

import contextlib
import itertools
from typing import NamedTuple

import trio

from demos.arena import effects, hud, layout, looks
from demos.arena.player import AWAY_TICKS, HEALTH, Player
from demos.arena.weapons import Grenade
from nodes import Body
from nodes.net import Broadcast, NetScene, Replicated, Synced, screen_script, server_script
from physics import Circle, Motion
from reactor import Gone, Vector

SEATS = 10
FRAGS_TO_WIN = 15
ROUND_SECONDS, INTERVAL, RESTOCK = 180, 6, 12
NOTICE = 0.7
"""The seconds before a player returns at which everyone is told where."""
REPAIR = 50
MEETINGS = {
    "high": (),
    "low": (),
    "players": ("high", "low"),
    "bolts": ("high", "low", "players"),
    "flying": ("high",),
    "rolling": ("high", "low"),
    "kits": ("players",),
}


class Frag(NamedTuple):
    winner: int
    loser: int
    weapon: str


class Kit(Replicated, Body):
    """It mends the first wounded player to touch it."""

    taken = Broadcast[None]()

    def __init__(self, position: tuple[float, float] = (0, 0)) -> None:
        super().__init__(
            Circle(14), position=position, motion=Motion.STATIC, trigger=True, layer="kits", groups=["kits"]
        )

    @server_script
    async def mend(self) -> None:
        async for contact in self.trigger_stayed:
            if isinstance(player := contact.other, Player) and 0 < player.health < HEALTH:
                player.health = min(HEALTH, player.health + REPAIR)
                self.taken.emit()
                self.destroy()

    @screen_script
    async def appear(self) -> None:
        self.add(looks.Cross())
        await self.taken
        self.scene.add(effects.Ripple(self.position, effects.MINT, 50))
        effects.sound(self, "mend.wav", self.position)


class Arena(NetScene):
    layers = MEETINGS
    replicas = (Player, Grenade, Kit)

    seed = Synced(0)
    clock = Synced(ROUND_SECONDS)
    champion = Synced("")
    """Between rounds, who won the last."""
    fragged = Broadcast[Frag]()

    def __init__(self, dump: str = "") -> None:
        super().__init__()
        self.dump_to = dump

    @property
    def players(self) -> list[Player]:
        return self.group("players", Player)

    def awake(self) -> None:
        if self.is_server:
            self.seed = self.game.random.getrandbits(32)
        layout.build(self, self.seed)

    @server_script
    async def let_in(self) -> None:
        async for peer in self.joined:
            player = Player()
            player.peer, player.title = peer, peer.name.strip()[:12] or f"Player {peer.id}"
            player.hue = next(hue for hue in itertools.count() if all(hue != other.hue for other in self.players))
            player.position = self.safe_place()
            self.spawn(self.look_after, self.add(player))

    async def look_after(self, player: Player) -> None:
        with contextlib.suppress(Gone):  # they have left
            while True:
                by, weapon = await player.beaten
                if not self.champion:
                    by.frags += 1 if by is not player else -1
                    player.deaths += 1
                await player.spent
                self.fragged.emit(Frag(by.net_id, player.net_id, weapon))
                await trio.sleep(AWAY_TICKS / self.tick_rate - NOTICE)
                x, y = self.safe_place()
                player.comeback, player.health = Vector(round(x), round(y)), HEALTH

    def safe_place(self) -> Vector:
        """Try a few open places, and return the one that is furthest from any player."""
        places = [layout.open_place(self, self.game.random) for _ in range(8)]
        others = [player.position if player.is_playing else player.comeback for player in self.players]
        return max(places, key=lambda place: min((place.distance_to(other) for other in others), default=0))

    @server_script
    async def referee(self) -> None:
        while True:
            self.clock, self.champion = ROUND_SECONDS, ""
            for player in self.players:
                player.frags = player.deaths = 0
            while self.clock and all(player.frags < FRAGS_TO_WIN for player in self.players):
                await trio.sleep(1)
                self.clock -= 1
            self.champion = next((player.title for player in self.standings()), "Nobody")
            await trio.sleep(INTERVAL)

    def standings(self) -> list[Player]:
        return sorted(self.players, key=lambda player: (-player.frags, player.deaths, player.net_id))

    @server_script
    async def stock(self) -> None:
        async def keep_stocked(pad: tuple[float, float]) -> None:
            while True:
                await self.add(Kit(pad)).destroyed
                await trio.sleep(RESTOCK)

        for pad in layout.PADS:
            self.spawn(keep_stocked, pad)

    @server_script
    async def leave_a_dump(self) -> None:
        try:
            await trio.sleep_forever()
        finally:
            if self.dump_to:
                self.dump(self.dump_to)

    @screen_script
    async def appear(self) -> None:
        self.add(looks.Ground(self))
        self.add(hud.Hud(self))
        self.game.audio.play_music("music.ogg", volume=0.5, fade=1)
        await self.input["leave"].pressed
        self.finish()
