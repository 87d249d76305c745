"""`python -m reactor`, with the engine's sources in place of its binaries.

make.py starts a game this way while it compiles. The binaries then arrive in mid-game, and a module that was first
imported after that would not fit those that were imported before.
"""

import os
import runpy
import sys
from importlib import machinery
from pathlib import Path

from reactor_build.sources import PACKAGES, ROOT


def find_sources_only(folder: str) -> machinery.FileFinder:
    if not any(Path(folder).resolve().is_relative_to(ROOT / package) for package in PACKAGES):
        raise ImportError  # which passes the folder to the next hook
    return machinery.FileFinder(folder, (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES))


if __name__ == "__main__":
    os.environ["REACTOR_PURE"] = "1"
    sys.path[0] = str(Path.cwd())
    sys.path_hooks.insert(0, find_sources_only)
    runpy.run_module("reactor", run_name="__main__", alter_sys=True)
