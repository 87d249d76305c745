"""Telling a game's own code from the engine's, Python's and that of libraries."""

import functools
import importlib
import linecache
import os
import traceback
from pathlib import Path

import outcome
import trio

from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES, GAME_FILES

_NOT_THE_USERS = (
    *((ENGINE_FOLDER / package).resolve() for package in ENGINE_PACKAGES),
    *(Path(str(module.__file__)).resolve().parent for module in (trio, outcome, importlib)),
)
_PYTHONS_FOLDER = f"{Path(traceback.__file__).parent}{os.sep}"
_PACKED_GAME = (ENGINE_FOLDER / GAME_FILES).resolve()


@functools.lru_cache(maxsize=4096)
def is_users_file(filename: str) -> bool:
    """Whether a frame's file is neither the engine's nor that of the machinery that runs scripts."""
    if filename.startswith("<frozen") or Path(filename).name == "contextlib.py":
        return False
    # Compiled and frozen modules name their files from the folder that holds the packages.
    path = (ENGINE_FOLDER / filename).resolve()
    return not any(path.is_relative_to(folder) for folder in _NOT_THE_USERS)


@functools.lru_cache(maxsize=4096)
def is_pythons(filename: str) -> bool:
    """Whether a frame is in the standard library, or in code that it generates, as for a dataclass.

    In a packed game Python and the libraries lie together, so all but the game's own files count.
    """
    if _PACKED_GAME.is_dir():
        return not (ENGINE_FOLDER / filename).resolve().is_relative_to(_PACKED_GAME)
    is_generated = filename.startswith("<") and not filename.startswith("<ipython")
    return is_generated or (filename.startswith(_PYTHONS_FOLDER) and not _is_installed(filename))


def is_users_own(filename: str) -> bool:
    """Whether a file is the user's, and neither Python's nor an installed library's."""
    return not (_is_installed(filename) or is_pythons(filename)) and is_users_file(filename)


def lines_of(filename: str) -> list[str]:
    """A source file as it is now, or a notebook's cell. There are no lines if it cannot be read."""
    linecache.checkcache(filename)
    return linecache.getlines(filename)


def line_of(filename: str, number: int) -> str:
    return "".join(lines_of(filename)[number - 1 : number]).strip()


def _is_installed(filename: str) -> bool:
    return "site-packages" in filename or "dist-packages" in filename
