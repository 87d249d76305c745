"""Which output the system has as its default. PortAudio asks only as it starts, and a stream stays where it is."""

import ctypes
import sys
import uuid
from collections.abc import Callable
from typing import Any


def watch_default() -> Callable[[], object]:
    """Return a function, for this thread, whose result changes when the default does."""
    if sys.platform == "win32":
        return _watch_windows()
    if sys.platform == "darwin":
        return _watch_macos()
    return lambda: None  # PulseAudio and PipeWire move the stream themselves


def stream_options(sounddevice: Any) -> dict[str, Any]:
    """On Windows PortAudio's own choice is MME, which needs three times the latency of WASAPI."""
    for api in sounddevice.query_hostapis() if sys.platform == "win32" else ():
        if api["name"] == "Windows WASAPI":
            settings = sounddevice.WasapiSettings(auto_convert=True)
            return {"device": api["default_output_device"], "extra_settings": settings}
    return {}


if sys.platform == "win32":
    # The places of methods in the tables of IUnknown, IMMDeviceEnumerator and IMMDevice.
    _RELEASE, _GET_DEFAULT_AUDIO_ENDPOINT, _GET_ID = 2, 4, 5
    _RENDER, _MULTIMEDIA, _IN_PROCESS = 0, 1, 1
    _ENUMERATOR_CLASS = uuid.UUID("bcde0395-e52f-467c-8e3d-c4579291692e").bytes_le
    _ENUMERATOR_INTERFACE = uuid.UUID("a95664d2-9614-4f35-a746-de8db63617e6").bytes_le

    def _call(instance: ctypes.c_void_p, method: int, *arguments: object) -> bool:
        """Call a method of a COM object, and return whether it has succeeded."""
        table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
        signature = ctypes.WINFUNCTYPE(ctypes.c_long, *[ctypes.c_void_p] * (1 + len(arguments)))
        return bool(signature(table[method])(instance, *arguments) >= 0)

    def _watch_windows() -> Callable[[], object]:
        ole, enumerator = ctypes.WinDLL("ole32"), ctypes.c_void_p()
        ole.CoInitialize(None)
        ole.CoCreateInstance(_ENUMERATOR_CLASS, None, _IN_PROCESS, _ENUMERATOR_INTERFACE, ctypes.byref(enumerator))

        def default() -> str | None:
            device, text = ctypes.c_void_p(), ctypes.c_wchar_p()
            if enumerator and _call(
                enumerator, _GET_DEFAULT_AUDIO_ENDPOINT, _RENDER, _MULTIMEDIA, ctypes.byref(device)
            ):
                _call(device, _GET_ID, ctypes.byref(text))
                _call(device, _RELEASE)
            name = text.value
            ole.CoTaskMemFree(text)
            return name

        return default


def _watch_macos() -> Callable[[], object]:
    core, system = ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio"), 1

    def address(selector: bytes) -> Any:
        return (ctypes.c_uint32 * 3)(int.from_bytes(selector), int.from_bytes(b"glob"), 0)

    # Core Audio hears of changes on the main run loop, which this process never runs, unless it is told to use none.
    no_loop = ctypes.c_void_p()
    core.AudioObjectSetPropertyData(system, address(b"rnlp"), 0, None, ctypes.sizeof(no_loop), ctypes.byref(no_loop))

    def default() -> int:
        device, size = ctypes.c_uint32(), ctypes.c_uint32(4)
        core.AudioObjectGetPropertyData(system, address(b"dOut"), 0, None, ctypes.byref(size), ctypes.byref(device))
        return device.value

    return default
