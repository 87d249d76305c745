"""What happens to the window as a whole: the focus, and requests to close."""

from collections.abc import Callable

from reactor.input.closing import CloseSignal
from reactor.input.events import CloseRequest, ExternalEvent, FocusChange
from reactor.input.queue import InputQueue
from reactor.scripts.signal import Signal


class WindowInput:
    """Applies those events. `close` is called for a request to close that nothing listens to."""

    focus_lost = Signal[None]()
    focus_gained = Signal[None]()

    def __init__(self, queue: InputQueue, close: Callable[[], None]) -> None:
        self.close_requested = CloseSignal()
        self.focused = True
        self._queue = queue
        self._close = close

    def request_close(self, at: float | None) -> None:
        self._queue.send(CloseRequest(self._queue.stamp(at)))

    def set_focus(self, focused: bool, at: float | None) -> None:
        self._queue.send(FocusChange(self._queue.stamp(at), bool(focused)))

    def apply(self, event: ExternalEvent) -> None:
        match event:
            case CloseRequest() if self.close_requested.has_listeners:
                self.close_requested.emit()
            case CloseRequest():
                self._close()
            case FocusChange() if event.focused != self.focused:
                self.focused = event.focused
                (self.focus_gained if event.focused else self.focus_lost).emit()
