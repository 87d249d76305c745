"""The rail, which hits at once; the bolt, which has to get there; and the grenade, which goes over things."""

from typing import TYPE_CHECKING, cast

import trio

from demos.arena import effects, looks
from demos.arena.layout import LOW, SOLID
from nodes import Body
from nodes.net import Broadcast, Replicated, Synced, screen_script, server_script
from physics import Circle
from reactor import Vector, polar, script

if TYPE_CHECKING:
    from demos.arena.player import Player

RAIL_RANGE, RAIL_DAMAGE = 2_000, 45
BOLT_SPEED, BOLT_RADIUS, BOLT_DAMAGE = 720, 4, 14
GRENADE_RADIUS, FUSE, BLAST, BLAST_DAMAGE, SHOVE = 6, 1.25, 120, 90, 900
GRAVITY, LOFT = 900, 300


def fire_rail(player: "Player", aim: float) -> None:
    end = player.position + polar(aim, RAIL_RANGE)
    hit = player.scene.raycast(player.position, end, layers=["high", "players"], ignore=player, at=player.seen_at)
    x, y = hit.point if hit else end
    player.railed.emit((round(x), round(y)))
    if hit and player.is_server:
        strike(hit.body, RAIL_DAMAGE, player, "rail")


def launch_bolt(player: "Player", aim: float) -> None:
    """The shooter has been watching it fly since `seen_at`, so on the server it first catches up through the past."""
    now, velocity = player.game.time, polar(aim, BOLT_SPEED)
    place: Vector = player.position
    then = player.seen_at or now
    player.launched.emit((round(1_000 * aim), round(BOLT_SPEED * (now - then))))
    if not player.is_server:
        return
    while then < now:
        stride = min(now - then, 1 / 60)
        end = place + velocity * stride
        if hit := player.scene.circle_cast(BOLT_RADIUS, place, end, layers=SOLID, ignore=player, at=then):
            strike(hit.body, BOLT_DAMAGE, player, "bolt")
            return
        place, then = end, then + 1 / 60
    player.scene.add(Bolt(player, place, velocity))


def throw_grenade(player: "Player", toward: Vector) -> None:
    player.threw.emit()
    if player.is_server:
        grenade = Grenade(player)
        grenade.position, grenade.velocity, grenade.hue = player.position, toward * 1.05, player.hue
        player.scene.add(grenade)


def strike(body: Body, damage: int, by: "Player", weapon: str) -> None:
    if body.layer == "players":
        cast("Player", body).wound(damage, by, weapon)


class Bolt(Body):
    """A bolt is on the server alone. A straight line needs no snapshots, so each screen draws it from `launched`."""

    def __init__(self, shooter: "Player", position: Vector, velocity: Vector) -> None:
        super().__init__(Circle(BOLT_RADIUS), position=position, velocity=velocity, layer="bolts", trigger=True)
        self.shooter = shooter

    @script
    async def fly(self) -> None:
        async for contact in self.trigger_entered:
            if contact.other is not self.shooter:
                strike(contact.other, BOLT_DAMAGE, self.shooter, "bolt")
                self.destroy()


class Grenade(Replicated, Body):
    replicates = ("position",)
    precision = 0.5

    height = Synced(LOW + 4.0, precision=0.5, smooth=True)
    hue = Synced(0)
    exploded = Broadcast[None]()

    def __init__(self, thrower: "Player | None" = None) -> None:
        super().__init__(Circle(GRENADE_RADIUS), layer="flying", restitution=0.7, friction=0)
        self.thrower = thrower

    @server_script
    async def fly(self) -> None:
        rise = float(LOFT)
        async for seconds in self.game.tick:
            is_over_a_wall = self.layer == "flying" and self.scene.overlap(self.shape, self.position, layers=["low"])
            ground = LOW if is_over_a_wall else 0
            rise -= GRAVITY * seconds
            self.height = max(ground, self.height + rise * seconds)
            if self.height == ground:
                rise, self.velocity = -0.4 * rise, self.velocity * 0.5
            self.layer = "flying" if self.height >= LOW else "rolling"

    @server_script
    async def explode(self) -> None:
        assert self.thrower is not None
        await trio.sleep(FUSE)
        for victim in self.scene.overlap(Circle(BLAST), self.position, layers=["players"]):
            if not self.scene.raycast(self.position, victim.position, layers=["high"]):
                away = victim.position - self.position
                force = max(0.15, 1 - away.length() / BLAST)
                victim.velocity += away.limit_length() * SHOVE * force
                strike(victim, round(BLAST_DAMAGE * force), self.thrower, "grenade")
        self.exploded.emit()
        self.destroy()

    @screen_script
    async def appear(self) -> None:
        self.add(looks.Shell(self))
        await self.exploded
        effects.explode(self, self.position, BLAST)
