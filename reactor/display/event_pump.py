"""Answering the window system, without standing still while the player drags the window."""

from collections.abc import Callable

import glfw

from reactor.display import modal_timer


class EventPump:
    def __init__(self) -> None:
        self._timer = modal_timer.SystemTimer(self._on_timer)
        self._meanwhile: Callable[[], bool] | None = None
        self._failure: BaseException | None = None
        self._is_polling = False

    def pump(self, meanwhile: Callable[[], bool] | None) -> None:
        if self._is_polling:  # a call from `meanwhile`. The system's own loop is delivering the events.
            return
        self._is_polling, self._meanwhile = True, meanwhile
        try:
            if meanwhile is not None:
                self._timer.start()
            glfw.poll_events()
        finally:
            self._timer.stop()
            self._is_polling, self._meanwhile = False, None
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def close(self) -> None:
        self._timer.close()

    def _on_timer(self) -> None:
        """The timer starts afresh after each call. One that was always due would keep glfw's poll from ending."""
        self._timer.stop()
        meanwhile, self._meanwhile = self._meanwhile, None
        try:
            if meanwhile is not None and meanwhile():
                self._meanwhile = meanwhile
                self._timer.start()
        except BaseException as error:  # it cannot pass through the system's code
            self._failure = error
