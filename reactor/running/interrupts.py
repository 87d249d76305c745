"""Ctrl-C and SIGTERM."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from reactor.running.runtime import Runtime

PATIENCE = 1.0
"""Seconds for which a frame may go on after a signal, before its script is interrupted."""
_STEPS = 20  # that time is counted in steps, so that a stall of the whole program uses up only one of them


@contextmanager
def ending_on_signals(runtime: Runtime) -> Iterator[None]:
    """End the game after the present frame, so that a recording is whole, or interrupt a frame that will not end."""
    over = threading.Event()

    def insist(number: int) -> None:
        while not any(over.wait(PATIENCE / _STEPS) for _ in range(_STEPS)) and not runtime.loop.stopped:
            _thread.interrupt_main(signal.Signals(number))

    def on_signal(number: int, _: object) -> None:
        if runtime.application.signal is None:
            runtime.application.signal = number
            threading.Thread(target=insist, args=(number,), daemon=True).start()
        elif not trio.lowlevel.currently_ki_protected():
            raise KeyboardInterrupt(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield
    finally:
        over.set()
        for number, handler in previous.items():
            signal.signal(number, handler)
