"""What the disk gave a run, kept so that a replay or a restart of the run gets the same without it."""

from collections.abc import Callable, Mapping

from reactor.input.events import SaveFailure
from reactor.input.queue import InputQueue
from reactor.running.recording import Loaded
from reactor.time.run_state import RunState

Found = tuple[str | None, str | None]
"""A text, and the problem in reading it."""


class SaveHistory:
    """An entry's key is a save's name, with a suffix for a reload or for the save's alternative.

    The key of a list of saves is its number, after a `#`.
    """

    def __init__(self, queue: InputQueue) -> None:
        self.recorded: Mapping[str, Loaded] = {}
        """In a replay, what the recorded run found."""
        self.record: Callable[[Loaded], None] = lambda found: None
        self.first_found: dict[str, Loaded] = {}
        """What the game found before any restart. A restart keeps this and `failures`."""
        self.failures: list[SaveFailure] = []
        self._queue = queue
        self._failures_repeated: set[int] = set()

    @property
    def now(self) -> float:
        return self._queue.loop.now

    @property
    def is_live(self) -> bool:
        """False while a restart repeats what has happened before, and so must leave the disk alone."""
        loop = self._queue.loop
        return loop.last_running_state is not RunState.REPEATING and loop.state is not RunState.RESTARTING

    def note(self, key: str, text: str | None, problem: str | None) -> None:
        found = self.first_found[key] = Loaded(self.now, key, text, problem)
        self.record(found)

    def recall(self, key: str) -> Loaded | None:
        return self.recorded.get(key) or self.first_found.get(key)

    def look_again(self, key: str, known: Found, read: Callable[[], Found] | None) -> Found:
        """Return what `read` finds, or what it found in the run that is being repeated. Only a change is kept."""
        found = known
        if self.is_live:  # what a run before a restart found at this point is out of date
            self.first_found.pop(key, None)
        if (before := self.recall(key)) is not None:
            found = before.text, before.problem
        elif read is not None and self.is_live:
            found = read()
        if found != known:
            self.note(key, *found)
        return found

    def note_failure(self, message: str) -> None:
        self.failures.append(SaveFailure(self.now, message))
        self._queue.send(self.failures[-1])

    def repeat_failure(self) -> None:
        """Call this in place of a write that a restart leaves out. It fails if the write did the first time."""
        for number, failure in enumerate(self.failures):
            if failure.time == self.now and number not in self._failures_repeated:
                self._failures_repeated.add(number)
                self._queue.send(failure)
                return
