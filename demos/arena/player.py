"""A player: running, three weapons, and a last gasp."""

from typing import NamedTuple

from demos.arena import looks, weapons
from demos.arena.controls import Hands, Keys
from demos.arena.layout import WALLS
from nodes.net import Avatar, Broadcast, Predicted, Synced, screen_script
from physics import Circle
from reactor import Signal, Vector, polar

RADIUS = 15
SPEED = 215
GRIP = 0.4
"""The share of the way to the wanted velocity that one tick goes."""
HEALTH = 100
BOLT_TICKS, RAIL_TICKS, GRENADE_TICKS = 9, 45, 150
GASP_TICKS = 11
"""A beaten player goes on for this long, so that all they did before the news reached them still counts."""
AWAY_TICKS = 66
BENCH = (0, 5_000)
"""Where a beaten player waits. A disabled avatar takes no steps, and so could not predict its own return."""


class Blow(NamedTuple):
    by: "Player"
    weapon: str


class Player(Avatar[Keys]):
    precision = 0.25

    title = Synced("")
    hue = Synced(0)
    health = Synced(HEALTH)
    frags = Synced(0)
    deaths = Synced(0)
    comeback = Synced((0, 0), precision=1)
    """Where the player returns from the bench. The server says so early enough for the owner's step to know."""

    gasp = Predicted(0, private=True)
    """Counts the ticks since its health ran out."""
    bolt_wait = Predicted(0, private=True)
    rail_wait = Predicted(0, private=True)
    grenade_wait = Predicted(0, private=True)

    launched = Broadcast[tuple[int, int]]()
    """A bolt: its direction in milliradians, and how far it has flown already."""
    railed = Broadcast[tuple[int, int]]()
    """Where the beam ends."""
    threw = Broadcast[None]()
    hurt = Broadcast[int]()
    """The `net_id` of the attacker."""
    beaten = Signal[Blow]()
    spent = Broadcast[tuple[int, int]]()
    """Where the player fell."""

    def __init__(self) -> None:
        super().__init__(Circle(RADIUS), layer="players", blocked_by=WALLS, groups=["players"])
        self.hands = Hands()

    @property
    def is_playing(self) -> bool:
        return self.y < BENCH[1] / 2

    def control(self) -> Keys:
        return self.hands.read(self)

    def step(self, keys: Keys, seconds: float) -> None:
        if self.gasp:
            self.gasp += 1
        if self.gasp == GASP_TICKS:
            self.spent.emit((round(self.x), round(self.y)))
            self.position, self.velocity = BENCH, (0, 0)
        elif self.gasp == GASP_TICKS + AWAY_TICKS:
            self.position, self.gasp = self.comeback, 0
        if self.gasp < GASP_TICKS:
            self.play(keys)

    def play(self, keys: Keys) -> None:
        self.velocity = self.velocity.lerp(SPEED * Vector(keys.x, keys.y).limit_length(), GRIP)
        self.rotation = keys.aim

        self.bolt_wait = max(0, self.bolt_wait - 1)
        self.rail_wait = max(0, self.rail_wait - 1)
        self.grenade_wait = max(0, self.grenade_wait - 1)
        if keys.rail and not self.rail_wait:
            self.rail_wait, self.bolt_wait = RAIL_TICKS, 2 * BOLT_TICKS
            weapons.fire_rail(self, keys.aim)
        if keys.bolt and not self.bolt_wait:
            self.bolt_wait = BOLT_TICKS
            weapons.launch_bolt(self, keys.aim)
        if keys.throw and not self.grenade_wait:
            self.grenade_wait = GRENADE_TICKS
            weapons.throw_grenade(self, polar(keys.aim, keys.throw))

    def wound(self, damage: int, by: "Player", weapon: str) -> None:
        """On the server."""
        if not self.gasp and self.alive:
            self.health = max(0, self.health - damage)
            self.hurt.emit(by.net_id)
            if self.health == 0:
                self.gasp = 1
                self.beaten.emit(Blow(by, weapon))

    @screen_script
    async def appear(self) -> None:
        self.add(looks.Hull(self, weapons.BOLT_SPEED))
