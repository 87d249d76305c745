"""How the computer chooses: an alpha-beta search that goes ever deeper, and rests after each slice of positions.

Slices are counted in positions, so the move and the tick on which it comes are the same on every machine. No thread is
used: one that runs Python would compete with the game for the interpreter lock.
"""

from collections.abc import Awaitable
from typing import NamedTuple

from demos.connect_four.board import ALL_CELLS, BOTTOM_ROW, COLUMN_BITS, Board, threats
from reactor import ExactRandom

SLICE = 300
WIN = 1_000
MIDDLE_FIRST = tuple(COLUMN_BITS[column] for column in (3, 2, 4, 1, 5, 0, 6))
MIDDLE, MIDDLE_THREE = COLUMN_BITS[3], sum(COLUMN_BITS[2:5])
ODD_ROWS = BOTTOM_ROW * 0b010101


class Strength(NamedTuple):
    depth: int  # how many moves it looks ahead, at most
    positions: int  # once it has seen this many, it keeps to what the last whole depth found
    whim: int  # up to this much is added to each move's worth at random. A threat is worth 4.


STRENGTHS = {"Easy": Strength(1, 100, 24), "Medium": Strength(2, 2_000, 9), "Hard": Strength(42, 24_000, 1)}


class Search:
    """`rest` is awaited after each slice: give it `game.tick`."""

    def __init__(self, strength: Strength, random: ExactRandom, rest: Awaitable[object]) -> None:
        self.strength, self.random, self.rest = strength, random, rest
        self.seen = 0

    async def best_column(self, board: Board) -> int:
        columns = board.open_columns
        empty = ALL_CELLS ^ board.mine ^ board.theirs
        for coins in (board.mine, board.theirs):  # win if it can, and else block if it must
            for column in columns:
                if threats(coins, empty) & (board.mine | board.theirs) + BOTTOM_ROW & COLUMN_BITS[column]:
                    return column

        whims = {column: self.random.randint(0, self.strength.whim) for column in columns}
        for depth in range(min(self.strength.depth, empty.bit_count())):
            best, choice = -2 * WIN, columns[0]
            for column in columns:
                worth = whims[column] - await self.worth(*board.after(column), depth, -2 * WIN, whims[column] - best)
                if worth > best:
                    best, choice = worth, column
            if self.seen > self.strength.positions:
                break
            columns.sort(key=lambda column: column != choice)
            if abs(best) > WIN / 2:
                break
        return columns[0]

    async def worth(self, mine: int, theirs: int, depth: int, floor: int, ceiling: int) -> int:
        """How good a position is for the player to move. Outside `floor` and `ceiling`, it is only a bound."""
        self.seen += 1
        if self.seen % SLICE == 0:
            await self.rest
        empty = ALL_CELLS ^ mine ^ theirs
        if not empty or self.seen > self.strength.positions:
            return 0

        moves = (mine | theirs) + BOTTOM_ROW & ALL_CELLS
        my_threats, their_threats = threats(mine, empty), threats(theirs, empty)
        if my_threats & moves:
            return WIN + empty.bit_count()  # the sooner the better
        forced = their_threats & moves
        moves = (forced or moves) & ~(their_threats >> 1)  # never right under their winning cell
        if not moves or forced.bit_count() > 1:
            return 1 - WIN - empty.bit_count()
        if depth == 0:
            # As the rack fills up, the odd rows fall to the player who began, and the even ones to the other.
            my_rows = ~ODD_ROWS if empty.bit_count() % 2 else ODD_ROWS
            return promise(mine, my_threats, my_rows) - promise(theirs, their_threats, ~my_rows)

        for column in MIDDLE_FIRST:
            if move := moves & column:
                floor = max(floor, -await self.worth(theirs, mine | move, depth - 1, -ceiling, -floor))
                if floor >= ceiling:
                    break
        return floor


def promise(coins: int, threatened: int, own_rows: int) -> int:
    central = (coins & MIDDLE).bit_count() + (coins & MIDDLE_THREE).bit_count()
    return 4 * threatened.bit_count() + 5 * (threatened & own_rows).bit_count() + central
