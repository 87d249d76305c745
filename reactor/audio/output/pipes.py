"""Writing to another process without ever waiting for it."""

import os
import queue
import sys
import threading
import weakref
from contextlib import suppress
from typing import IO

_pipes: "weakref.WeakSet[IO[bytes]]" = weakref.WeakSet()


def _let_go_of_pipes() -> None:
    """The sound process ends with its pipe, so a fork of the game, as by multiprocessing, must not hold the pipe."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for pipe in _pipes:
            if not pipe.closed:
                os.dup2(nowhere.fileno(), pipe.fileno(), inheritable=False)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go_of_pipes)


class NonBlockingWriter:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        _pipes.add(pipe)
        if sys.platform != "win32":
            os.set_blocking(pipe.fileno(), False)

    def write(self, data: bytearray) -> int:
        """Return how many of the bytes it has taken."""
        with suppress(OSError):  # the pipe is full, or its reader has gone
            return os.write(self._pipe.fileno(), data)
        return 0

    def close(self) -> None:
        self._pipe.close()


class ThreadWriter:
    """For Windows, whose pipes always block before Python 3.12, and hold only 4 kB."""

    MOST_WAITING = 2**20
    """With this many bytes in hand it takes no more."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._taken, self._written = pipe, 0, 0
        self._waiting: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="sound commands", daemon=True).start()

    def write(self, data: bytearray) -> int:
        if self._taken - self._written > self.MOST_WAITING:
            return 0
        self._taken += len(data)
        self._waiting.put(bytes(data))
        return len(data)

    def close(self) -> None:
        """The thread closes the pipe, since that waits for a write that is under way."""
        self._waiting.put(None)

    def _work(self) -> None:
        with suppress(OSError), self._pipe:
            while (data := self._waiting.get()) is not None:
                self._pipe.write(data)
                self._pipe.flush()
                self._written += len(data)


PipeWriter = ThreadWriter if sys.platform == "win32" else NonBlockingWriter
