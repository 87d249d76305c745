"""Letting one output serve a game that starts again."""

from reactor.audio.commands import AudioOutput, Command, Reset


class OutputSwitch:
    """Wraps an output, and can disconnect it. It shifts the stamps so that a reconnection leaves no gap in the mix."""

    def __init__(self, output: AudioOutput) -> None:
        self._output = output
        self._connected = True
        self._shift: int | None = 0  # from the game's stamps to the output's, which never go back
        self._last = 0

    @property
    def listening(self) -> bool:
        return self._connected and self._output.listening

    def disconnect(self) -> None:
        self._output.flush()
        self._connected, self._shift = False, None

    def connect(self) -> None:
        if not self._connected and self._output.listening:
            self._output.send(self._last, Reset())
        self._connected = True

    def send(self, stamp: int, command: Command) -> None:
        if self._connected:
            self._output.send(self._shifted(stamp), command)

    def flush(self) -> None:
        self._output.flush()

    def reach(self, stamp: int) -> None:
        if self._connected:
            self._output.reach(self._shifted(stamp))

    def _shifted(self, stamp: int) -> int:
        if self._shift is None:
            self._shift = self._last - stamp
        self._last = stamp + self._shift
        return self._last
