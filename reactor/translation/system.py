"""The language in which the player's desktop speaks."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from reactor.translation.tags import tag_in


def system_language() -> str | None:
    """Windows and macOS give a program no environment of languages, unless it is started from a shell."""
    if sys.platform == "win32":
        import ctypes

        names, by_name = ctypes.create_unicode_buffer(1_024), 0x8  # Python's table of their numbers has gaps
        count, size = ctypes.c_ulong(), ctypes.c_ulong(len(names))
        ctypes.windll.kernel32.GetUserPreferredUILanguages(by_name, ctypes.byref(count), names, ctypes.byref(size))
        return tag_in(names.value)
    if sys.platform == "darwin":
        import plistlib

        with suppress(OSError, ValueError, LookupError, RuntimeError):
            preferences = plistlib.loads((Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes())
            return tag_in(preferences["AppleLanguages"][0])
    values = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return tag_in(re.split(r"[:.@]", next(filter(None, values), ""))[0])
