"""Telling a game's own source files from those of the engine, of Python and of libraries."""

import csv
import functools
import importlib.metadata
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES

_ENGINE = tuple(ENGINE_FOLDER / package for package in (*ENGINE_PACKAGES, "pytest_reactor"))
_SITE_NAMES = ("site-packages", "dist-packages")


class GameFileFilter:
    """Tells which files are a game's own. `home` is the game's top-level package, or else its file."""

    def __init__(self, home: Path) -> None:
        self._home = home
        project = next((folder for folder in home.parents if (folder / "pyproject.toml").is_file()), home.parent)
        kinds = ("stdlib", "platstdlib", "purelib", "platlib")
        self._pythons = {Path(sysconfig.get_path(kind)).resolve() for kind in kinds}
        searched = [folder for folder in _search_path_of_the_environment() if not folder.is_relative_to(project)]
        self._libraries = {folder for folder in (*searched, *_editable_projects()) if not home.is_relative_to(folder)}
        self._installed_in = functools.cache(_installed_in)

    def is_own(self, place: str) -> bool:
        """Whether a module's file, or a namespace package's folder, is the game's."""
        real = Path(place).resolve()
        if any(map(real.is_relative_to, _ENGINE)):
            return False
        if real.is_relative_to(self._home):  # which may itself be installed, and may hold a virtual environment
            return not any(self._is_library(step) for step in (real, *real.parents) if self._home in step.parents)
        # Some installers link each file to a store of their own, so the path by which it was imported counts too.
        return not any(self._is_library(step) for path in (real, Path(place)) for step in (path, *path.parents))

    def _is_library(self, path: Path) -> bool:
        if path.name in _SITE_NAMES or path in self._pythons or path in self._libraries:
            return True
        return path.name in self._installed_in(path.parent)


def _installed_in(folder: Path) -> set[str]:
    """The names that an installer has put in a folder, as `pip install --target` does."""
    names = set()
    for record in folder.glob("*.dist-info/RECORD"):
        with suppress(OSError, ValueError, csv.Error):
            names |= {row[0].partition("/")[0] for row in csv.reader(record.read_text("utf-8").splitlines()) if row}
    return names


def _search_path_of_the_environment() -> Iterator[Path]:
    """The folders that PYTHONPATH and `.pth` files add to `sys.path`. Those that the game adds are not among them."""
    named = [Path(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    for folder in map(Path, (*site.getsitepackages(), site.getusersitepackages())):
        for file in folder.glob("*.pth"):
            with suppress(OSError):
                named += (folder / line.rstrip() for line in os.fsdecode(file.read_bytes()).splitlines() if line)
    searched = {os.path.normpath(entry) for entry in sys.path}  # which leaves out the comments and code of a .pth file
    return (folder.resolve() for folder in named if os.path.normpath(folder.absolute()) in searched)


def _editable_projects() -> Iterator[Path]:
    """The source folders of editable installs (PEP 610), which an import hook may serve with no entry in `sys.path`."""
    for distribution in importlib.metadata.distributions():
        with suppress(ValueError, KeyError, TypeError):
            origin = json.loads(distribution.read_text("direct_url.json") or "{}")
            if origin["dir_info"]["editable"]:
                yield Path(url2pathname(urlsplit(origin["url"]).path)).resolve()
