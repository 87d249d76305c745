"""Finding a game's files, and loading each once."""

import functools
import itertools
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from reactor.errors import AssetError, did_you_mean
from reactor.spelling import folded, list_folder, normal

if TYPE_CHECKING:
    from reactor.reload.watched_assets import WatchedAssets

T = TypeVar("T")
AssetPath = str | os.PathLike[str]

_MOST_FILES_COMPARED = 5_000

watching: "ContextVar[WatchedAssets | None]" = ContextVar("watching", default=None)
"""Set under `--watch`."""


class AssetHandle(Generic[T]):
    """The loaded content of a file. Code that keeps the handle, and not its `value`, gets each new version."""

    __slots__ = ("copied", "value")

    def __init__(self, value: T) -> None:
        self.value = value
        self.copied = False
        """Whether a game has been given the value itself, so that only a restart can replace what it made of that."""


@dataclass(frozen=True, eq=False)
class Change:
    """A new version of a file, which can be put in its handle and taken out again."""

    path: Path
    holder: AssetHandle[Any]
    old: Any
    new: Any

    def do(self) -> None:
        self.holder.value = self.new

    def undo(self) -> None:
        self.holder.value = self.old


def read_watched(path: Path, read: Callable[[Path], bytes]) -> bytes:
    """Return `read(path)`, or under `--watch` the last version of the file that could be used."""
    library = watching.get()
    return read(path) if library is None else library.hold(path, read, lasting=True).value


class Assets:
    """Looks for files in the game's own folder and then in its `assets` folder, and keeps what it has loaded."""

    def __init__(self, folder: Path) -> None:
        self._folders = (folder, folder / "assets")
        self._loaded: dict[tuple[object, str], AssetHandle[Any]] = {}
        self._changeable: set[object] = set()  # the loaders of what a game may have changed

    def for_next_run(self) -> "Assets":
        """Assets that begin with the files of the engine's own kinds that these have loaded."""
        fresh = Assets(self._folders[0])
        fresh._loaded = {key: holder for key, holder in self._loaded.items() if key[0] not in self._changeable}
        return fresh

    def load(self, name: AssetPath, kind: str, loader: Callable[[Path], T]) -> T:
        """Return `loader(path)`, from the cache if it is there.

        `kind` is the word for the file in messages. A loader raises `ValueError` or `OSError` for a bad file.
        """
        self._changeable.add(loader)
        holder = self.hold(name, kind, loader, lasting=False)
        holder.copied = True
        return holder.value

    def hold(self, name: AssetPath, kind: str, loader: Callable[[Path], T], *, lasting: bool = True) -> AssetHandle[T]:
        """As `load`, for the engine's own kinds of file, which can be swapped in place and outlast a restart."""
        key = (loader, os.fspath(name))
        if key not in self._loaded:
            path = self.find(name, kind)
            by_path = (loader, str(path.resolve()))
            if by_path not in self._loaded:
                watched = watching.get()
                try:
                    holder = watched.hold(path, loader, lasting=lasting) if watched else AssetHandle(loader(path))
                except (OSError, ValueError) as error:
                    raise AssetError(f'cannot read the {kind} "{path}": {error}. Export or copy it again.') from None
                self._loaded[by_path] = holder
            self._loaded[key] = self._loaded[by_path]
        return self._loaded[key]

    def find(self, name: AssetPath, kind: str = "file") -> Path:
        """Return the path of an asset. Letter case counts on every system, so that a game that works here ships."""
        relative = _portable(name)
        tried = list(dict.fromkeys(folder / relative for folder in self._folders))
        for path in tried:
            if _is_asset(path, self._folders[0]):
                return path
        if not relative.is_absolute():
            hint = did_you_mean(relative.as_posix(), self._names())
        elif (spelled := _other_spelling(relative, self._folders[0])) is not None:
            same_folder = str(spelled.parent) == str(relative.parent)
            hint = f' (did you mean "{spelled.name if same_folder else spelled}"?)'
        else:
            hint = did_you_mean(relative.name, _files_in(relative.parent))
        raise AssetError(f'no {kind} "{os.fspath(name)}"{hint}. Tried:' + "".join(f"\n  {path}" for path in tried))

    def find_folder(self, name: AssetPath) -> Path | None:
        """Return the folder of exactly this name, if there is one."""
        paths = (folder / _portable(name) for folder in self._folders)
        return next((path for path in paths if path.is_dir() and not _other_spelling(path, self._folders[0])), None)

    def has(self, name: AssetPath) -> bool:
        """Whether a file of exactly this name is in the folder itself."""
        return _is_asset(self._folders[0] / _portable(name), self._folders[0])

    def _names(self) -> Iterator[str]:
        return (name for folder in self._folders for name in _files_in(folder) if not name.startswith("assets/"))


def _files_in(folder: Path) -> Iterator[str]:
    def walk() -> Iterator[str]:
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            yield ""  # so that empty folders count towards the limit too
            yield from (Path(parent, name).relative_to(folder).as_posix() for name in files if name[0] != ".")

    return itertools.islice(walk(), _MOST_FILES_COMPARED)


def _portable(name: AssetPath) -> Path:
    return Path(name) if Path(name).is_absolute() else Path(PureWindowsPath(name).as_posix())


def _is_asset(path: Path, folder: Path) -> bool:
    if (library := watching.get()) is not None:
        library.note(path)
    return path.is_file() and not _other_spelling(path, folder)


def _other_spelling(path: Path, folder: Path) -> Path | None:
    """`path` in the disk's letter case, below the part that it shares with `folder`, if that is known to differ."""
    pairs = zip(path.parts[:-1], (folder.absolute() if path.is_absolute() else folder).parts, strict=False)
    shared = len(list(itertools.takewhile(lambda pair: folded(pair[0]) == folded(pair[1]), pairs)))
    spelled = Path(*path.parts[: max(shared, path.is_absolute())])
    for part in path.parts[len(spelled.parts) :]:
        try:
            names = _listing(spelled.absolute(), spelled.stat().st_mtime_ns).get(folded(part), [])
            if normal(part) not in map(normal, names):  # the folder's time may be too coarse to have moved
                names = list_folder(spelled).get(folded(part), [])
        except OSError:
            return None
        # A name that is not listed in any case is "..", or one of Windows' short names.
        spelled /= normal(names[0]) if names and normal(part) not in map(normal, names) else part
    return None if str(spelled) == str(path) else spelled  # on Windows, paths are equal in any letter case


@functools.lru_cache(maxsize=64)
def _listing(folder: Path, modified: int) -> dict[str, list[str]]:
    """Cached, so that a folder of many images is not listed again for each image."""
    return list_folder(folder)
