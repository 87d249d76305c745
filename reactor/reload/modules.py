"""Importing a game's own modules again."""

import contextlib
import contextvars
import importlib
import importlib.util
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from reactor.reload.ownership import GameFileFilter
from reactor.running.playable import Playable


class GameSource(NamedTuple):
    """Where a game comes from."""

    load: Callable[[], Playable]
    """Imports the game."""
    home: Path
    """The game's top-level package, or its file if it is in no package."""


class GameModules:
    """Finds a game's own modules in `sys.modules`, and calls `on_use` with the file of each."""

    def __init__(self, source: GameSource, on_use: Callable[[Path], None]) -> None:
        self.files: set[Path] = set()
        self._load = source.load
        self._on_use = on_use
        self._filter = GameFileFilter(source.home)
        self._context = contextvars.copy_context()  # in which no game runs, as at the first import
        self._verdicts: dict[str, bool] = {}
        self._edited: set[Path] = set()  # since the last import that worked
        self._count = 0

    def scan(self) -> None:
        """Take note of what has been imported since the last call."""
        if len(sys.modules) != self._count:
            self._count = len(sys.modules)
            self._own()

    def note_edits(self, sources: Iterable[Path]) -> None:
        for path in sources:  # bytecode is cached by the size and the second of its source, and both may be unchanged
            self._edited.add(path)
            with contextlib.suppress(OSError):
                Path(importlib.util.cache_from_source(str(path))).unlink()

    def import_again(self) -> Playable:
        """Return the new game. If that raises, the old modules are all still in place."""
        importlib.invalidate_caches()
        linecache.clearcache()
        old = self._own()
        try:
            for path in map(_file_of, old.values()):  # a module that a function imports would fail only later
                if path is not None and path in self._edited and path.is_file():
                    compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
            for name in old.keys() - {"__main__"}:
                del sys.modules[name]
            game = self._context.copy().run(self._load)
        except BaseException as error:
            self.note_files_in(error)
            for name in self._own():
                del sys.modules[name]
            sys.modules.update(old)
            raise
        finally:
            sys.path[:] = dict.fromkeys(sys.path)  # each import of the game adds its folder
            self._own()
        self._edited.clear()
        return game

    def note_files_in(self, error: BaseException) -> None:
        """Watch the files in a traceback, since a module whose import has failed is not in `sys.modules`."""
        names = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        for name in [*names, error.filename] if isinstance(error, SyntaxError) else names:
            if name and name.endswith(".py"):
                self._is_own(name)

    def _own(self) -> dict[str, ModuleType]:
        own = {}
        for name, module in sys.modules.copy().items():
            if not issubclass(type(module), ModuleType):  # some things there only claim to be one
                continue
            names = object.__getattribute__(module, "__dict__")  # which does not wake a lazy module
            if file := names.get("__file__"):
                places = [file] if file.endswith(".py") else []
            else:  # a namespace package, which would go on offering the old modules as its attributes
                places = list(getattr(names.get("__spec__"), "submodule_search_locations", None) or ())
            if places and all(map(self._is_own, places)):
                own[name] = module
        return own

    def _is_own(self, place: str) -> bool:
        if place not in self._verdicts:
            self._verdicts[place] = self._filter.is_own(place)
            if self._verdicts[place] and (path := Path(place).resolve()).suffix == ".py":
                self.files.add(path)
                self._on_use(path)
        return self._verdicts[place]


def _file_of(module: ModuleType) -> Path | None:
    return Path(file).resolve() if (file := getattr(module, "__file__", None)) else None
