"""Telling the user that the engine was installed without being compiled, which pip does not show."""

import functools
import logging
import os
import sys
import sysconfig

import physics

log = logging.getLogger("reactor")


@functools.cache
def warn_once_if_interpreted() -> None:
    """A packed game says nothing, since its player could not mend it."""
    if not physics.COMPILED and os.environ.get("REACTOR_PURE") != "1" and not getattr(sys, "frozen", False):
        log.warning(
            "the engine is not compiled, so physics and drawing are many times slower than they should be.\n"
            "Install a compiled wheel of Reactor, or %s and install Reactor again:\n"
            "    pip install --force-reinstall --no-deps --no-cache-dir path/to/reactor\n"
            "In a checkout, make.py does that. Set REACTOR_PURE=1 to keep plain Python without this message.",
            _get_a_compiler(sys.platform),
        )


def _get_a_compiler(platform: str) -> str:
    if platform == "win32":
        return 'install the Build Tools for Visual Studio with "Desktop development with C++"'
    if platform == "darwin":
        return "run `xcode-select --install`"
    headers = f"python{sysconfig.get_python_version()}-dev"
    return f"install gcc and Python's headers (on Debian or Ubuntu, `sudo apt-get install build-essential {headers}`)"
