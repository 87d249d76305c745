"""Finding a game's files, and loading each once."""

import itertools
import os
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar, cast

from reactor.errors import AssetError, did_you_mean

T = TypeVar("T")
AssetPath = str | os.PathLike[str]

_MOST_FILES_COMPARED = 5_000


class Assets:
    """Looks for files in the game's own folder and then in its `assets` folder, and keeps what it has loaded."""

    def __init__(self, folder: Path) -> None:
        self._folders = (folder, folder / "assets")
        self._loaded: dict[tuple[object, str], Any] = {}

    def load(self, name: AssetPath, kind: str, loader: Callable[[Path], T]) -> T:
        """Return `loader(path)`, from the cache if it is there.

        `kind` is the word for the file in messages. A loader raises `ValueError` or `OSError` for a bad file.
        """
        key = (loader, os.fspath(name))
        if key not in self._loaded:
            path = self.find(name, kind)
            by_path = (loader, str(path.resolve()))
            if by_path not in self._loaded:
                try:
                    self._loaded[by_path] = loader(path)
                except (OSError, ValueError) as error:
                    raise AssetError(f'cannot read the {kind} "{path}": {error}. Export or copy it again.') from None
            self._loaded[key] = self._loaded[by_path]
        return cast(T, self._loaded[key])

    def find(self, name: AssetPath, kind: str = "file") -> Path:
        """Return the path of an asset. Letter case counts on every system, so that a game that works here ships."""
        relative = Path(name) if Path(name).is_absolute() else Path(PureWindowsPath(name).as_posix())
        tried = list(dict.fromkeys(folder / relative for folder in self._folders))
        for path in tried:
            if path.is_file() and (relative.is_absolute() or _spelled_as_on_disk(path, len(relative.parts))):
                return path
        nearby = _files_in(relative.parent) if relative.is_absolute() else self._names()
        hint = did_you_mean(relative.name if relative.is_absolute() else relative.as_posix(), nearby)
        raise AssetError(f'no {kind} "{os.fspath(name)}"{hint}. Tried:' + "".join(f"\n  {path}" for path in tried))

    def _names(self) -> Iterator[str]:
        return (name for folder in self._folders for name in _files_in(folder) if not name.startswith("assets/"))


def _files_in(folder: Path) -> Iterator[str]:
    def walk() -> Iterator[str]:
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            yield ""  # so that empty folders count towards the limit too
            yield from (Path(parent, name).relative_to(folder).as_posix() for name in files)

    return itertools.islice(walk(), _MOST_FILES_COMPARED)


def _spelled_as_on_disk(path: Path, depth: int) -> bool:
    def normal(name: str) -> str:
        return unicodedata.normalize("NFC", name)

    return all(
        part.name == ".." or normal(part.name) in {normal(entry.name) for entry in part.parent.iterdir()}
        for part in (path, *path.parents)[:depth]
    )
