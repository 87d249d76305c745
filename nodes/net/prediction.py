"""Running a client's own avatar ahead of the server, and putting it right when the server disagrees."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Raw

from nodes.net.avatar import PAUSED, Avatar
from nodes.net.deltas import Record
from nodes.net.differences import Difference, state_difference
from nodes.net.messages import REDUNDANCY, InputCommand
from reactor import muted

Pilot = Callable[[Any], Any]

FURTHEST_AHEAD = 2.0
"""The seconds for which it goes on with no word from the server."""
HALF_LIFE = 0.06
"""The seconds in which half of a correction is shown."""
SLOWDOWN = 0.08
"""By what share its ticks are longer while too many commands are waiting at the server."""
PACING_WINDOW = 45
"""The snapshots over which that is judged."""


class _PendingStep(NamedTuple):
    number: int
    order: InputCommand


class Predictor:
    def __init__(self, avatar: Avatar[Any], record: Record, newest: int, seconds: float) -> None:
        """`record` is the server's word on the avatar, and `newest` the number of this client's last command."""
        self.avatar = avatar
        self.newest = newest
        self.stepping = False
        self._seconds = seconds
        self._steps: deque[_PendingStep] = deque()  # those that the server has yet to carry out
        self._done, self._received = newest, newest
        self._states = {newest: record[2:-1]}  # after each step
        self._offset = 0j  # from where the avatar is to where it is shown
        self._spare: deque[int] = deque(maxlen=PACING_WINDOW)
        self._delay_owed = 0.0
        avatar._load_state_(record[2:-1])
        avatar._teleports_shown_ = -1

    def orders(self) -> list[InputCommand]:
        """The latest commands that the server is not known to have."""
        return [step.order for step in self._steps if step.number > self._received][-REDUNDANCY:]

    def step(self, seen: int, pilot: Pilot | None) -> None:
        avatar = self.avatar
        if len(self._steps) * self._seconds >= FURTHEST_AHEAD:
            return
        packed, command = avatar._take_command_(pilot)
        self.newest += 1
        self._steps.append(_PendingStep(self.newest, InputCommand(seen, Raw(packed))))
        self.stepping = True
        avatar._run_step_(command, self._seconds)
        self.stepping = False
        self._states[self.newest] = avatar._save_state_()

    def show(self) -> float:
        """Send the avatar's body on its way, and return the seconds until the next step."""
        extra = min(self._delay_owed, SLOWDOWN * self._seconds)
        self._delay_owed -= extra
        self._offset *= 0.5 ** (self._seconds / HALF_LIFE)
        if self.avatar._teleports_shown_ != self.avatar._teleports_ or abs(self._offset) < 1e-6:
            self._offset = 0j
        self.avatar._follow_step_(self._seconds + extra, (self._offset.real, self._offset.imag))
        return self._seconds + extra

    def check(self, record: Record, tick: int, tolerance: float) -> Difference | None:
        """Compare the server's state with what was predicted, and if they differ, go on from the server's."""
        done, waiting, state = min(max(record[0], self._done), self.newest), record[1], record[2:-1]
        self._adjust_pace(waiting)
        self._received = max(self._received, record[0] + waiting)
        while self._done < done:
            del self._states[self._done]
            self._done = self._steps.popleft().number
        if self._states[done] == state:
            return None
        difference = state_difference(self.avatar, self._states[done], state, tick, tolerance)
        if difference is None:
            return None
        before = self._states[self.newest]
        self._replay(state)
        if difference.field == "paused":  # which is no prediction of its own, so it counts only by what follows from it
            after = self._states[self.newest]
            return state_difference(
                self.avatar, before, (*after[:PAUSED], before[PAUSED], *after[PAUSED + 1 :]), tick, tolerance
            )
        return difference

    def _replay(self, state: Record) -> None:
        avatar = self.avatar
        assert avatar._step_pose_ is not None
        before, was_there = complex(*avatar._step_pose_[:2]), avatar.enabled
        avatar._load_state_(state)
        self._states[self._done] = state
        if not avatar._suspended_ and not avatar.enabled:  # the view will get to that later, but the steps cannot wait
            avatar._follow_step_(self._seconds)
            avatar.enabled = True
        avatar._replaying_ = True
        with muted():
            for step in self._steps:
                avatar._run_step_(avatar._command_decoder_.decode(step.order.command), self._seconds)
                self._states[step.number] = avatar._save_state_()
        avatar._replaying_ = False
        if was_there:
            self._offset += before - complex(*avatar._step_pose_[:2])

    def _adjust_pace(self, waiting: int) -> None:
        """A command that waits at the server is latency. On an uneven link, one is worth keeping in hand."""
        if self._delay_owed > 0:
            return
        self._spare.append(waiting)
        if len(self._spare) == PACING_WINDOW:
            excess = min(self._spare) - (min(self._spare) != max(self._spare))
            if excess > 0:
                self._delay_owed = min(excess, REDUNDANCY) * self._seconds
                self._spare.clear()
