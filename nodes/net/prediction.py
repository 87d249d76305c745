"""Running a client's own avatar ahead of the server, and correcting it when the server disagrees."""

from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec import Raw

from exactmath import pow
from nodes.net.avatar import PAUSED, Avatar
from nodes.net.deltas import Record
from nodes.net.differences import Difference, state_difference
from nodes.net.messages import REDUNDANCY, InputCommand
from reactor import Vector, muted

Pilot = Callable[[Any], Any]

FURTHEST_AHEAD = 2.0
"""For how many seconds prediction goes on while the server runs none of the commands."""
HALF_LIFE = 0.06
"""The seconds in which half of a correction is shown."""
SLOWDOWN = 0.08
"""The share by which the client's ticks are longer while too many commands are waiting at the server."""
PACING_WINDOW = 45
"""The number of snapshots over which the waiting commands are counted."""


class Predictor:
    def __init__(self, avatar: Avatar[Any], record: Record, newest: int, seconds: float) -> None:
        """`record` is the avatar's own record from the server, and `newest` the number of the last command sent."""
        self.avatar = avatar
        self.newest = newest
        self.stepping = False
        self._seconds = seconds
        self._pending: deque[InputCommand] = deque()  # the commands after `_done`, which the server has yet to run
        self._done = self._received = newest  # the last commands that the server is known to have run and received
        self._states = {newest: record[2:-1]}  # the avatar's state after each command
        self._offset = Vector()  # from where the avatar is to where it is shown
        self._queue_lengths: deque[int] = deque(maxlen=PACING_WINDOW)
        self._delay_owed = 0.0
        avatar._load_state_(record[2:-1])
        avatar._teleports_shown_ = -1

    def to_send(self) -> list[InputCommand]:
        """The latest commands that the server is not known to have."""
        return list(self._pending)[max(0, self._received - self._done) :][-REDUNDANCY:]

    def release(self) -> None:
        """The avatar is no longer this client's."""
        self.avatar._step_pose_ = None
        self.avatar._glide_body_(None, None)

    def step(self, seen: int, pilot: Pilot | None) -> None:
        avatar = self.avatar
        if len(self._pending) * self._seconds >= FURTHEST_AHEAD:
            return
        packed, command = avatar._take_command_(pilot)
        self.newest += 1
        self._pending.append(InputCommand(seen, Raw(packed)))
        self.stepping = True
        avatar._run_step_(command, self._seconds)
        self.stepping = False
        self._states[self.newest] = avatar._save_state_()

    def show(self) -> float:
        """Start the avatar's body moving to the latest step's pose, and return the seconds until the next step."""
        extra = min(self._delay_owed, SLOWDOWN * self._seconds)
        self._delay_owed -= extra
        self._offset *= pow(0.5, self._seconds / HALF_LIFE)
        if self.avatar._teleports_shown_ != self.avatar._teleports_ or self._offset.length() < 1e-6:
            self._offset = Vector()
        self.avatar._follow_step_(self._seconds + extra, self._offset.to_tuple())
        return self._seconds + extra

    def reconcile(self, record: Record, tick: int, tolerance: float) -> Difference | None:
        """Compare the server's state with what was predicted, and if they differ, replay from the server's."""
        done, waiting, state = min(max(record[0], self._done), self.newest), record[1], record[2:-1]
        self._adjust_pace(waiting)
        self._received = max(self._received, record[0] + waiting)
        while self._done < done:
            del self._states[self._done]
            self._pending.popleft()
            self._done += 1
        if self._states[done] == state:
            return None
        difference = state_difference(self.avatar, self._states[done], state, tick, tolerance)
        if difference is None:
            return None
        before = self._states[self.newest]
        self._replay(state)
        if difference.field == "paused":  # a pause cannot be predicted, so only its effects count as an error
            after = self._states[self.newest]
            return state_difference(
                self.avatar, before, (*after[:PAUSED], before[PAUSED], *after[PAUSED + 1 :]), tick, tolerance
            )
        return difference

    def _replay(self, state: Record) -> None:
        avatar = self.avatar
        assert avatar._step_pose_ is not None
        before, was_there = Vector(*avatar._step_pose_[:2]), avatar.enabled
        avatar._load_state_(state)
        self._states[self._done] = state
        if not avatar._suspended_ and not avatar.enabled:  # the view lags, and would enable it too late
            avatar._follow_step_(self._seconds)
            avatar.enabled = True
        avatar._replaying_ = True
        with muted():
            for number, sent in enumerate(self._pending, self._done + 1):
                avatar._run_step_(avatar._command_decoder_.decode(sent.command), self._seconds)
                self._states[number] = avatar._save_state_()
        avatar._replaying_ = False
        if was_there:
            self._offset += before - Vector(*avatar._step_pose_[:2])

    def _adjust_pace(self, waiting: int) -> None:
        """Slow down while commands queue at the server, which adds latency. On an uneven link, keep one spare."""
        if self._delay_owed > 0:
            return
        self._queue_lengths.append(waiting)
        if len(self._queue_lengths) == PACING_WINDOW:
            excess = min(self._queue_lengths) - (min(self._queue_lengths) != max(self._queue_lengths))
            if excess > 0:
                self._delay_owed = min(excess, REDUNDANCY) * self._seconds
                self._queue_lengths.clear()
