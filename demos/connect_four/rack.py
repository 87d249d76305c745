"""The things on the table: the rack, its slider and the coins."""

import trio

from demos.connect_four.board import COLUMNS, ROWS, Board, Cell
from exactmath import pow
from nodes import Body, Node, Particles, Sketch, Sound, Sprite
from physics import Box, Circle, Motion
from reactor import Signal, Vector, all_of, script

WIDTH, HEIGHT = 960, 640
COIN, COLUMN = 66, 72  # a coin's diameter, which is the height of a row, and the width of a column
FLOOR, TABLE = 520, 612  # where coins lie, in the rack and out of it
HAND = 76  # the height from which they are dropped
COLORS = ((1, 0.4, 0.4), (1, 0.8, 0.24))


def place_of(column: float, row: float) -> Vector:
    return Vector(WIDTH / 2 + (column - COLUMNS // 2) * COLUMN, FLOOR - (row + 0.5) * COIN)


def column_at(x: float) -> int:
    return round((x - WIDTH / 2) / COLUMN) + COLUMNS // 2


def nearest_column(x: float) -> int:
    return max(0, min(COLUMNS - 1, column_at(x)))


def coin_face(side: int) -> Sprite:
    return Sprite("coins@2x.png", frames=2, frame=side)


class Coin(Body):
    """Nothing steers it: the rack's walls and the coins below bring it to its cell."""

    landed = Signal[None]()

    def __init__(self, side: int, column: int) -> None:
        position = (place_of(column, 0).x, HAND)
        super().__init__(Circle(COIN / 2), position=position, restitution=0.6, friction=0.1, angular_damping=1)
        self.side = side
        self.add(coin_face(side))

    def start(self) -> None:
        self.velocity = (self.game.random.uniform(-25, 25), 150)
        self.angular_velocity = self.game.random.uniform(-4, 4)

    @script
    async def clatter(self) -> None:
        async for hit in self.collision_entered:
            speed = abs(hit.relative_velocity.x * hit.normal.x + hit.relative_velocity.y * hit.normal.y)
            if hit.normal.y < -0.5:  # on something below, so of two coins only the upper one sounds
                self.landed.emit()
                if speed > 30:
                    Sound(
                        "clack.wav" if isinstance(hit.other, Coin) else "knock.wav",
                        volume=pow(min(1, speed / 1400), 0.7),
                        pitch=0.85 + (TABLE - self.y) / 1200 + 0.06 * self.side,
                        pan=max(-1, min(1, self.x / WIDTH * 2 - 1)),
                    ).play()

    async def spill(self) -> None:
        """Fall out of the rack, and bounce over the table to its owner's side."""
        await self.trigger_entered
        way = 1 if self.side else -1
        self.layer, self.z, self.restitution = "spilled", 3, self.game.random.uniform(0.35, 0.55)
        self.velocity = (way * self.game.random.uniform(480, 700), self.velocity.y)
        self.angular_velocity, self.angular_damping = self.velocity.x / (COIN / 2), 0
        await trio.sleep(1.5)
        self.destroy()

    def shine(self, pitch: float) -> None:
        Sound("chime.wav", pitch=pitch).play()
        ring = self.add(Sketch(z=2, scale=1.8, cosmetic=True))
        ring.circle((0, 0), 31, (1, 1, 1), outline=4)
        ring.tween("scale", to=1, seconds=0.3, ease="back_out")
        sparkles = Particles("sparkle@2x.png", z=3, blend="add", rate=14, shape="ring", extent=56, outward=True)
        sparkles.size, sparkles.life, sparkles.speed, sparkles.drag = (14, 34), (0.6, 1.2), (20, 170), 3
        sparkles.scales, sparkles.spin, sparkles.palette = (0.3, 1, 0), (-3, 3), [(1, 1, 1), (1, 0.85, 0.45)]
        self.add(sparkles).burst(26)


class Rack(Node):
    """`board` is the position, and `coins` has the coin of each cell."""

    def __init__(self) -> None:
        super().__init__()
        self.board = Board()
        self.coins: dict[Cell, Coin] = {}
        middle = place_of(COLUMNS // 2, (ROWS - 1) / 2)
        self.add(Sketch()).rectangle(middle, (COLUMNS * COLUMN, ROWS * COIN), (0.03, 0.05, 0.18, 0.55))
        self.add(Sprite("rack@2x.webp", position=middle + Vector(0, 40), z=2))
        for wall in range(COLUMNS + 1):
            x = place_of(wall - 0.5, 0).x
            self.add(Body(Box(COLUMN - COIN - 1, FLOOR), position=(x, FLOOR / 2), motion=Motion.STATIC, friction=0))

        self.slider = self.add(Body(Box(520, 16), position=(WIDTH / 2, FLOOR + 8), motion=Motion.KINEMATIC, z=2))
        self.slider.restitution, self.slider.friction = 0.6, 0
        bar = self.slider.add(Sketch())
        bar.rectangle((20, 4), (570, 12), (0.62, 0.69, 0.85), radius=6)
        bar.rectangle((20, 2), (570, 8), (0.9, 0.94, 1), radius=4)
        bar.circle((316, 4), 16, (0.9, 0.94, 1), outline=6)

        self.add(Body(Box(WIDTH, 4), position=(WIDTH / 2, FLOOR + 60), motion=Motion.STATIC, trigger=True))
        self.add(Body(Box(4 * WIDTH, 80), position=(WIDTH / 2, TABLE + 40), motion=Motion.STATIC, layer="table"))

    def start(self) -> None:
        for layer in ("default", "spilled"):
            self.scene.world.layers.set_collides("spilled", layer, False)

    async def drop(self, side: int, column: int) -> None:
        """Returns as the coin first lands."""
        cell, self.board = (column, self.board.height(column)), self.board.after(column)
        self.coins[cell] = self.add(Coin(side, column))
        await self.coins[cell].landed

    async def show_off(self, cells: list[Cell]) -> None:
        for cell, coin in self.coins.items():
            if cell not in cells:
                coin.tween("tint", to=(0.5, 0.5, 0.62), seconds=0.5)
        await trio.sleep(0.35)  # for the last coin's bounce
        for index, cell in enumerate(cells):
            await trio.sleep(0.14)
            self.coins[cell].shine(pitch=(1, 1.26, 1.5)[index % 3] * (1 + index // 3 % 2))

    async def empty(self) -> None:
        """Pull the slider out, and push it back once the coins have gone."""
        Sound("slide.wav", pitch=0.6).play()
        for coin in self.coins.values():
            coin.tween("tint", to=(1, 1, 1), seconds=0.3)
        self.slider.tween("x", to=WIDTH / 2 + 530, seconds=1.3, ease="sine_in_out")
        await all_of(*(coin.spill() for coin in self.coins.values()))
        self.board, self.coins = Board(), {}
        Sound("slide.wav", pitch=1.6).play()
        await self.slider.tween("x", to=WIDTH / 2, seconds=0.4, ease="quad_out")
