"""What has reached a game from outside, kept so that it can start again and come back to the same moment."""

from array import array
from collections import deque

from reactor.input.clipboard import TextHolder
from reactor.input.events import ExternalEvent, SaveFailure
from reactor.running.recording import Loaded
from reactor.time.loop import Loop


class InputHistory:
    """Unlike a recording, this holds no input that the game's own scripts sent: an autopilot will send that again.

    It has the time of each frame, so that even a game that wrongly depends on frames comes back as it was.
    """

    def __init__(self) -> None:
        self.frames = array("d")
        self.inputs: dict[int, list[ExternalEvent]] = {}
        """The devices' events, by the number of the frame at whose start they came."""
        self.saves: dict[str, Loaded] = {}
        """Each save as the first run found it."""
        self.save_failures: list[SaveFailure] = []
        self.pastes: list[tuple[float, str]] = []

    @property
    def end(self) -> float:
        """The game time of the last frame."""
        return self.frames[-1] if self.frames else 0.0

    def add_frame(self, time: float, inputs: list[ExternalEvent]) -> None:
        if inputs:
            self.inputs[len(self.frames)] = inputs
        self.frames.append(time)

    def cut(self, frames: int, time: float) -> None:
        """Forget all that came after so many frames, the last of which now ends at `time`."""
        self.frames[max(0, frames - 1) :] = array("d", [time] if frames else [])
        self.inputs = {number: inputs for number, inputs in self.inputs.items() if number < frames}
        self.save_failures[:] = [failure for failure in self.save_failures if failure.time <= time]
        self.pastes[:] = [paste for paste in self.pastes if paste[0] <= time]

    def events(self) -> list[ExternalEvent]:
        return [event for inputs in self.inputs.values() for event in inputs]


class HistoryClipboard:
    """Wraps the system's clipboard. A run that is fast-forwarding leaves that alone, and pastes what it did before."""

    def __init__(self, holder: TextHolder, history: InputHistory, loop: Loop) -> None:
        self._loop = loop
        self._holder = holder
        self._history = history
        self._again = deque(text for _, text in history.pastes)

    @property
    def clipboard(self) -> str:
        if self._loop.fast_forwarding:
            return self._again.popleft() if self._again else ""
        text = self._holder.clipboard
        self._history.pastes.append((self._history.end, text))
        return text

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        if not self._loop.fast_forwarding:
            self._holder.clipboard = text
