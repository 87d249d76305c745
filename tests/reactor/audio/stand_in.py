"""Takes the place of `sounddevice` in the sound process: a device that runs in real time and saves what it gets.

It is there while the file `plugged` lies beside it. With a file `slow`, it drops out at any latency under 50 ms.
A file `format` holds the only rate and number of channels that it takes. It saves two channels in any case.
Each stream adds the name in the file `default`, if there is one, to the file `opened`.
"""

import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

FOLDER = Path(__file__).parent


class PortAudioError(Exception):
    pass


def _terminate():
    pass


_initialize = _terminate


def query_hostapis():
    return []


class OutputStream:
    def __init__(self, rate, blocksize, channels, callback, latency, **_):
        if not (FOLDER / "plugged").exists():
            raise PortAudioError("no device")
        own = (FOLDER / "format").read_text() if (FOLDER / "format").exists() else "48000 2"
        self.samplerate, self.channels = map(int, own.split())
        if channels != self.channels:
            raise PortAudioError("Invalid number of channels")
        if rate not in (None, self.samplerate):
            raise PortAudioError("Invalid sample rate")
        rate, blocksize = self.samplerate, blocksize or 173
        if (FOLDER / "default").exists():
            with (FOLDER / "opened").open("a") as opened:
                print((FOLDER / "default").read_text(), file=opened)
        self.active = True
        self._status = SimpleNamespace(output_underflow=latency < 0.05 and (FOLDER / "slow").exists())
        self._thread = threading.Thread(target=self._run, args=[rate, blocksize, callback], daemon=True)
        self.start = self._thread.start

    def close(self):
        self.active = False
        self._thread.join()

    def _run(self, rate, count, callback):
        due = time.monotonic()
        with (FOLDER / "heard").open("ab", buffering=0) as heard:
            while self.active and (FOLDER / "plugged").exists():
                out = np.full((count, self.channels), np.nan, np.float32)
                callback(out, count, None, self._status)
                out = out[:, [0, -1]]
                heard.write(bytes(out.nbytes) if self._status.output_underflow else out.tobytes())
                due += count / rate
                time.sleep(max(0, due - time.monotonic()))
        self.active = False
