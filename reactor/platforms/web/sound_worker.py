"""The mixer of a page, which runs in a worker where the game's stalls cannot starve it. See `page/sound_worker.js`."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import reactor.audio.files.web.libraries  # noqa: F401  (now, and not when the first sound is due)
from reactor.audio.format import Samples
from reactor.audio.output.live_mixer import LiveMixer, effect_traceback
from reactor.audio.output.pickling import unpack
from reactor.errors import AssetError


class WorkerMixer:
    """A worker has one thread, so commands are taken in short steps between the blocks."""

    def __init__(self, report: Callable[[str, str], None]) -> None:
        self._report = report
        self._mixer = LiveMixer()
        self._messages: deque[Iterator[bool]] = deque()

    def receive(self, commands: Any) -> None:
        """Keep a `Uint8Array` of pickled commands for `step`."""
        self._messages.append(self._steps(commands.to_bytes()))

    def step(self) -> bool:
        """Take commands until one has decoded a chunk of a file. Return whether any are left."""
        with self._reporting():
            while self._messages and not next(self._messages[0], False):
                self._messages.popleft()
        return bool(self._messages)

    def mix(self) -> Samples | None:
        """The next block, as the left channel and then the right, or None after an error."""
        with self._reporting():
            return self._mixer.mix().T.ravel()
        return None

    def _steps(self, message: bytes) -> Iterator[bool]:
        commands = io.BytesIO(message)
        while commands.tell() < len(message):
            stamp, command = unpack(commands)
            for _ in self._mixer.loading(command):
                yield True
            self._mixer.accept(stamp, command)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except AssetError as error:
            self._report("bad file", str(error))
        except Exception as error:
            self._report("failed", effect_traceback(error))
