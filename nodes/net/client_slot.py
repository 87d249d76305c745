"""What the server keeps for one client."""

from collections import deque
from typing import Any, NamedTuple

from nodes.net.avatar import Avatar
from nodes.net.deltas import Table
from nodes.net.messages import InputBatch
from reactor.net import Peer, TokenBucket

MOST_WAITING = 12
"""Commands kept for later ticks. Beyond that the oldest are dropped, so sending more gains nothing."""
GRACE_SECONDS = 0.25
"""For how many seconds an avatar waits for a late command. After that it steps with the default one."""
FIRST_GRACE_SECONDS = 1.0
"""The same for its first, which cannot come until its owner has seen it."""
WAITING_SHARE, WAITING_AT_ONCE = 0.2, 1.0
"""The share of its ticks that it may spend so, and the seconds that it can save up. More would let it hover."""
REQUESTS_A_SECOND, REQUESTS_AT_ONCE = 30, 100


class QueuedCommand(NamedTuple):
    number: int
    seen: int
    command: Any


class ClientSlot:
    def __init__(self, peer: Peer, tick_rate: int) -> None:
        self.peer = peer
        self.acknowledged = 0
        self.batches = 0
        self.own_tables: dict[int, Table] = {}
        self.requests = TokenBucket(REQUESTS_A_SECOND, REQUESTS_AT_ONCE)
        self.avatar: Avatar[Any] | None = None
        self.waiting: deque[QueuedCommand] = deque(maxlen=MOST_WAITING)
        self.done = 0
        """The number of the last command that has been carried out."""
        self._newest = self._seen = self._missed = 0
        self._tick_rate, self._grace = tick_rate, FIRST_GRACE_SECONDS
        self._waits = TokenBucket(WAITING_SHARE, WAITING_AT_ONCE * tick_rate)  # in ticks

    def assign(self, avatar: Avatar[Any] | None) -> None:
        self.avatar, self._missed, self._grace = avatar, 0, FIRST_GRACE_SECONDS
        self.waiting.clear()

    def take(self, message: InputBatch) -> None:
        """Raises what msgspec does for a command that is outside its limits."""
        if self.avatar is None or message.avatar != self.avatar.net_id:
            return
        for number, order in enumerate(message.orders, message.newest - len(message.orders) + 1):
            if number > self._newest:
                command = self.avatar._command_decoder_.decode(order.command)
                self._newest, self._seen = number, max(self._seen, order.seen)  # a view never goes backwards
                self.waiting.append(QueuedCommand(number, self._seen, command))

    def next_command(self, tick: int) -> QueuedCommand | None:
        """The one command for this tick, or None if the avatar is to wait for it. The default one has no number."""
        assert self.avatar is not None
        if self.waiting:
            turn = self.waiting.popleft()
            self.done, self._missed, self._grace = turn.number, 0, GRACE_SECONDS
            return turn
        self._missed += 1
        if self._missed <= self._grace * self._tick_rate and self._waits.spend(tick):
            return None
        return QueuedCommand(0, 0, self.avatar._command_type_())

    def own_table(self) -> Table:
        if (avatar := self.avatar) is None:
            return {}
        return {avatar.net_id: (self.done, len(self.waiting), *avatar._save_state_(), avatar._record_layout_.number)}
