"""Ctrl-C and SIGTERM."""

import _signal  # type: ignore[import-not-found]  # the wrappers in `signal` take as long as a quiet tick
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import trio

from reactor.running.runtime import Runtime

PATIENCE = 1.0
"""Seconds for which a frame may go on after a signal, before its script is interrupted."""
_STEPS = 20  # that time is counted in steps, so that a stall of the whole program uses up only one of them
_ECHO_STEPS = 4  # a signal that comes again so soon is the same request, passed on by a wrapper such as `timeout`

_SIGINT = int(signal.SIGINT)
_replaced_handlers: list[tuple[signal.Signals, Any]] = []
_stalls: "list[tuple[object, Stalled]]" = []


class Stalled(BaseException):
    """Ends code that does not wait. It is no `Exception`, so that such a loop is unlikely to catch it."""


@contextmanager
def ending_on_signals(runtime: Runtime) -> Iterator[None]:
    """End the game after the present frame, so that a recording is whole, or interrupt a frame that will not end."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    over, steps = threading.Event(), 0 if runtime.application.signal is None else _ECHO_STEPS

    def insist(number: int) -> None:
        nonlocal steps
        while not over.wait(PATIENCE / _STEPS):
            steps += 1
            if steps % _STEPS == 0 and not runtime.loop.stopped:
                _interrupt_main_thread(number)

    def on_signal(number: int, _: object) -> None:
        if _stalls:
            progress, stalled = _stalls.pop()
            if progress == runtime.loop.progress and not trio.lowlevel.currently_ki_protected():
                raise stalled
        elif runtime.application.signal is None:
            runtime.application.signal = number
            threading.Thread(target=insist, args=(number,), daemon=True).start()
        elif steps >= _ECHO_STEPS and not trio.lowlevel.currently_ki_protected():
            raise KeyboardInterrupt(number)

    outer = len(_replaced_handlers)  # code that `--watch` imports while it waits may simulate a game
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            _replaced_handlers.append((number, signal.signal(number, on_signal)))
        yield
    finally:
        over.set()
        _restore_handlers(keep=outer)


def break_stall(runtime: Runtime, message: str) -> None:
    """From another thread, raise `Stalled` in a run that is within `ending_on_signals`, unless it has gone on."""
    if not _stalls and _replaced_handlers:
        _stalls.append((runtime.loop.progress, Stalled(message)))
        _interrupt_main_thread(signal.SIGINT)


class DeferredInterrupt:
    """Holds Ctrl-C back until the block has ended, for code that steps a run. A second one interrupts at once."""

    has_come = False
    _replaced: Any = None

    def __enter__(self) -> Self:
        if threading.get_ident() == threading.main_thread().ident and callable(_signal.getsignal(_SIGINT)):
            self._replaced = _signal.signal(_SIGINT, self._on_signal)
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._replaced is not None:
            _signal.signal(_SIGINT, self._replaced)
            if self.has_come and error_type is None:
                self._replaced(_SIGINT, None)

    def _on_signal(self, number: int, frame: object) -> None:
        if self.has_come and not trio.lowlevel.currently_ki_protected():
            self._replaced(number, frame)
        self.has_come = True


def _interrupt_main_thread(number: int) -> None:
    """Only a real signal wakes a call that blocks, such as `time.sleep`."""
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, number)


def _restore_handlers(keep: int = 0) -> None:
    while len(_replaced_handlers) > keep:
        signal.signal(*_replaced_handlers.pop())


if sys.platform != "win32":  # a game's worker processes have no frames to end after, and `terminate` has to end them
    os.register_at_fork(after_in_child=_restore_handlers)
