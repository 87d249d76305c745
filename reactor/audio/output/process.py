"""The sound process, which mixes for the device where the game's hold on the interpreter lock cannot starve it.

It reads commands from its standard input, and ends with that. It reports on its standard output, in lines of JSON. It
serves one device, once: if that goes, or is no longer the default, the process ends, and the game starts another.
"""

import gc
import json
import os
import pickle
import signal
import sys
import threading
import time
from typing import Any, BinaryIO, NoReturn

import soundfile  # noqa: F401  (now, and not when the first sound is due)

from reactor.audio.format import BLOCK, RATE, Samples
from reactor.audio.output.converter import FormatConverter
from reactor.audio.output.default_device import stream_options, watch_default
from reactor.audio.output.live_mixer import LiveMixer, effect_traceback
from reactor.audio.output.pickling import unpack
from reactor.errors import AssetError

LATENCY = 0.03 if sys.platform == "win32" else 0.015
"""Seconds of sound that the device is first asked to hold. Windows mixes 10 ms at a time."""
LONGEST_LATENCY = 0.12
MOST_DROPOUTS = 4
"""With more dropouts than this in a few seconds, the device is asked to hold twice as much."""
PERIOD = BLOCK // 2
"""Frames that the device takes at a time. It holds at least two periods, and two blocks would be too long."""
_FORMATS = ((RATE, PERIOD, 2), (RATE, PERIOD, 1), (None, 0, 2), (None, 0, 1))
"""Rates, periods and numbers of channels, the best first. None and 0 ask for the device's own."""
RETRY_SECONDS = 1.0
PATIENCE_SECONDS = 2.0
"""A device that asks for nothing for this long has gone. A dead sound server gives no other sign."""


class SoundProcess:
    def __init__(self, reports: int) -> None:
        self._reports = reports
        self._mixer = LiveMixer()
        self._converter = FormatConverter(self._mixer.mix)
        self._dropouts = 0.0

    def serve(self, commands: BinaryIO) -> NoReturn:
        threading.Thread(target=self._guarded, args=[self._keep_device], daemon=True).start()
        self._guarded(self._read, commands)
        if self._mixer.position:
            time.sleep(0.1)  # for the last sounds, and their stopping, to be heard
        os._exit(0)

    def _read(self, commands: BinaryIO) -> None:
        while commands.peek(1):  # type: ignore[attr-defined]
            try:
                stamp, command = unpack(commands)
            except (EOFError, pickle.UnpicklingError):  # the game died in the middle of one
                return
            self._mixer.accept(stamp, command)

    def _keep_device(self) -> None:
        default_device = watch_default()
        chosen = default_device()  # before PortAudio looks, so that no change is missed
        try:
            import sounddevice
        except OSError:
            self._end("never", "the PortAudio library is missing (on Debian or Ubuntu: apt install libportaudio2)")
        latency = LATENCY
        while (stream := self._open(sounddevice, latency)) is None:
            time.sleep(RETRY_SECONDS)
            chosen = default_device()
            sounddevice._terminate()  # PortAudio looks for devices only when it starts
            sounddevice._initialize()
        self._report("ready")
        position, quiet = -1, 0.0
        while stream.active and quiet < PATIENCE_SECONDS:
            time.sleep(0.1)
            if default_device() != chosen:
                self._end("moved", "")
            position, quiet = self._mixer.position, quiet + 0.1 if self._mixer.position == position else 0.0
            self._dropouts *= 0.98
            if self._dropouts > MOST_DROPOUTS and latency < LONGEST_LATENCY:
                stream.close()
                latency, self._dropouts = 2 * latency, 0.0
                try:
                    stream = self._stream(sounddevice, latency)
                except sounddevice.PortAudioError:
                    break
        os._exit(0)  # closing a dead stream can hang

    def _open(self, sounddevice: Any, latency: float) -> Any:
        try:
            return self._stream(sounddevice, latency)
        except sounddevice.PortAudioError as error:
            self._report("waiting", f"no sound device could be opened ({error})")
            return None

    def _stream(self, sounddevice: Any, latency: float) -> Any:
        """Start the device in the first format that it takes. If it takes none, raise its refusal of the best."""
        refusals = []
        options = {"dtype": "float32", "latency": latency, "callback": self._callback, **stream_options(sounddevice)}
        for rate, period, channels in _FORMATS:
            try:
                stream = sounddevice.OutputStream(rate, blocksize=period, channels=channels, **options)
            except sounddevice.PortAudioError as error:
                refusals.append(error)
                continue
            self._converter.set_format(rate or stream.samplerate, channels)
            stream.start()
            return stream
        raise refusals[0]

    def _callback(self, out: Samples, _frames: int, _times: object, status: Any) -> None:
        self._dropouts += status.output_underflow
        self._guarded(self._converter.fill, out)

    def _guarded(self, function: Any, *arguments: object) -> None:
        try:
            function(*arguments)
        except AssetError as error:
            self._end("bad file", str(error))
        except Exception as error:
            if function == self._keep_device:
                self._end("never", f"the sound device failed ({error!r})")
            self._end("failed", effect_traceback(error))

    def _report(self, status: str, detail: str = "") -> None:
        try:
            os.write(self._reports, json.dumps([status, detail]).encode() + b"\n")
        except OSError:  # the game has gone
            os._exit(0)

    def _end(self, status: str, detail: str) -> NoReturn:
        self._report(status, detail)
        os._exit(0)


def serve() -> NoReturn:
    """Be the sound process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the game's to answer
    commands, reports = os.fdopen(os.dup(0), "rb"), os.dup(1)
    if sys.stderr is not None:  # an effect can still print, but the sound libraries' chatter goes nowhere
        sys.stdout = sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    sys.setswitchinterval(0.001)
    gc.freeze()
    SoundProcess(reports).serve(commands)
