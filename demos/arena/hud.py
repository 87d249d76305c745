"""The camera, the scoreboard, the gauges and the news."""

from collections import deque
from typing import TYPE_CHECKING

import trio

from demos.arena import layout
from demos.arena.effects import MINT, WHITE, Color, color_of
from demos.arena.player import BOLT_TICKS, GRENADE_TICKS, HEALTH, RAIL_TICKS, Player
from exactmath import exp
from nodes import Camera, Label, Node, Overlay, Sketch, Sound
from nodes.net import NetOverlay
from reactor import script

if TYPE_CHECKING:
    from demos.arena.match import Arena, Frag

WIDTH, HEIGHT = 1200, 720
PANEL, FAINT = (0.02, 0.03, 0.06, 0.86), (0.58, 0.65, 0.76)
ROW, BOARD = 20, 200
LONGEST_TITLE = 100
WEAPONS = ("bolt", "rail", "grenade")


class Hud(Node):
    cosmetic = True

    def __init__(self, arena: "Arena") -> None:
        super().__init__()
        self.arena, margin = arena, layout.REACH + 70
        self.camera = self.add(Camera(limits=(*-margin, *2 * margin)))
        self.network = self.add(NetOverlay())
        self.sight = self.add(Sketch(z=9))
        self.sight.circle((0, 0), [9, 1.6], (*WHITE, 0.8), outline=1.6)
        screen = self.add(Overlay())
        screen.add(Scoreboard(arena))
        screen.add(Gauges(arena))
        self.news = screen.add(Node(position=(18, HEIGHT - 21)))
        self.clock = screen.add(Label("", size=26, position=(WIDTH / 2, 8), anchor="top", outline=3))
        self.banner = screen.add(Label("", size=38, position=(WIDTH / 2, 170), anchor="center", outline=4))
        self.beaten_by = ""

    @script
    async def follow_the_player(self) -> None:
        """The camera stays where they fell, and goes ahead to where they will return."""
        self.camera.follow(focus := self.add(Node()), smoothing=0.14)
        async for _ in self.game.tick:
            if isinstance(me := self.arena.avatar, Player) and (me.is_playing or me.health):
                focus.position = me.position if me.is_playing else me.comeback

    @script
    async def show_the_sight(self) -> None:
        async for _ in self.game.late_frame:
            if isinstance(me := self.arena.avatar, Player):
                self.sight.visible, self.sight.position = me.is_playing, me.position + me.hands.sight

    @script
    async def announce(self) -> None:
        arena, champion = self.arena, ""
        while True:
            self.clock.text = f"{arena.clock // 60}:{arena.clock % 60:02}"
            if not arena.connected:
                self.banner.text = "Looking for the server…"
            elif arena.champion:
                self.banner.text = f"{arena.champion} won the round"
            else:
                me = arena.avatar
                self.banner.text = self.beaten_by if isinstance(me, Player) and not (me.is_playing or me.health) else ""
            if arena.champion and not champion:
                Sound("fanfare.wav").play()
            champion = arena.champion
            await trio.sleep(0.1)

    @script
    async def report_frags(self) -> None:
        lines: deque[Node] = deque()
        async for frag in self.arena.fragged:
            winner, loser = self.arena.replica(frag.winner), self.arena.replica(frag.loser)
            if not isinstance(loser, Player):
                continue
            if loser.is_mine:
                whose = "your own" if winner is loser else f"{winner.title}'s" if isinstance(winner, Player) else "a"
                self.beaten_by = f"Beaten by {whose} {frag.weapon}"
            elif winner is not None and winner.is_mine:
                Sound("frag.wav").play()
            lines.appendleft(self.news.add(Headline(frag, winner if isinstance(winner, Player) else loser, loser)))
            while len(lines) > 5:
                lines.pop().destroy()
            for row, line in enumerate(lines):
                line.y = -(ROW + 5) * row

    @script
    async def toggle_the_network_overlay(self) -> None:
        async for _ in self.input["network"].pressed:
            self.network.visible = not self.network.visible


class Headline(Node):
    def __init__(self, frag: "Frag", winner: Player, loser: Player) -> None:
        super().__init__()
        backing, x = self.add(Sketch()), 0.0
        for text, color in (
            (winner.title, color_of(winner.hue)),
            (frag.weapon, FAINT),
            (loser.title, color_of(loser.hue)),
        ):
            label = self.add(Label(text, size=14, color=color, position=(x, 0), anchor="left"))
            x += label.extent[0] + 7
        backing.rectangle(((x - 7) / 2, 0), (x + 9, ROW + 2), PANEL, radius=5)

    @script
    async def fade(self) -> None:
        await trio.sleep(4)
        await self.tween("opacity", to=0, seconds=1)


class Scoreboard(Node):
    def __init__(self, arena: "Arena") -> None:
        super().__init__(position=(WIDTH - BOARD - 10, 10))
        self.arena = arena

    @script
    async def keep_up_to_date(self) -> None:
        shown = None
        while True:
            rows = [(p.title, p.frags, p.deaths, color_of(p.hue), p.is_mine) for p in self.arena.standings()]
            if rows != shown:
                self.show(shown := rows)
            await trio.sleep(0.2)

    def show(self, rows: list[tuple[str, int, int, Color, bool]]) -> None:
        for child in self.children:
            child.destroy()
        panel, height = self.add(Sketch()), ROW * (len(rows) + 1) + 12
        panel.rectangle((BOARD / 2, height / 2), (BOARD, height), PANEL, radius=6)
        for x, heading in (140, "frags"), (188, "falls"):
            self.add(Label(heading, size=12, color=FAINT, position=(x, 15), anchor="right"))
        for row, (title, frags, deaths, color, is_mine) in enumerate(rows, 1):
            y = 15 + ROW * row
            if is_mine:
                panel.rectangle((BOARD / 2, y), (BOARD - 8, ROW), (*color, 0.16), radius=4)
            name = self.add(Label(title, size=14, color=color, position=(12, y), anchor="left"))
            name.scale = LONGEST_TITLE / max(LONGEST_TITLE, name.extent[0]), 1
            self.add(Label(frags, size=14, position=(140, y), anchor="right"))
            self.add(Label(deaths, size=14, color=FAINT, position=(188, y), anchor="right"))


class Gauges(Node):
    """Health, and how far each weapon has reloaded."""

    def __init__(self, arena: "Arena") -> None:
        super().__init__(position=(WIDTH / 2, HEIGHT - 44))
        self.arena = arena
        panel = self.add(Sketch())
        panel.rectangle((0, 0), (390, 68), PANEL, radius=8)
        self.bars = [self.bar(panel, -180, -22, 360, 8, MINT)]
        for column, weapon in enumerate(WEAPONS):
            left = -180 + 124 * column
            self.bars.append(self.bar(panel, left, -7, 112, 4, (0.55, 0.75, 1)))
            caption = f"[action={weapon}] {weapon.upper()}"
            self.add(Label(caption, markup=True, size=15, position=(left + 56, 14), anchor="center"))

    def bar(self, panel: Sketch, left: float, y: float, width: float, height: float, color: Color) -> Sketch:
        panel.rectangle((left + width / 2, y), (width, height), (*color, 0.16), radius=2)
        bar = self.add(Sketch(position=(left, y)))
        bar.rectangle((width / 2, 0), (width, height), color, radius=2)
        return bar

    @script
    async def keep_up_to_date(self) -> None:
        async for seconds in self.game.frame:
            if isinstance(me := self.arena.avatar, Player):
                waits = me.bolt_wait / BOLT_TICKS, me.rail_wait / RAIL_TICKS, me.grenade_wait / GRENADE_TICKS
                for bar, share in zip(self.bars, (me.health / HEALTH, *(max(0, 1 - w) for w in waits)), strict=True):
                    bar.scale = share + (bar.scale.x - share) * exp(-30 * seconds), 1
