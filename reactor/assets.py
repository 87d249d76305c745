"""Finding a game's files, and loading each once."""

import functools
import itertools
import os
import unicodedata
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from reactor.errors import AssetError, did_you_mean

if TYPE_CHECKING:
    from reactor.reload.watched_assets import WatchedAssets

T = TypeVar("T")
AssetPath = str | os.PathLike[str]

_MOST_FILES_COMPARED = 5_000

watching: "ContextVar[WatchedAssets | None]" = ContextVar("watching", default=None)
"""Set under `--watch`."""


class AssetHandle(Generic[T]):
    """What a file holds. Whoever keeps this, and not its `value`, gets each new version under `--watch`."""

    __slots__ = ("copied", "value")

    def __init__(self, value: T) -> None:
        self.value = value
        self.copied = False
        """Something may have been made from its value, which only a restart would make again."""


@dataclass(frozen=True, eq=False)
class Change:
    """A new version of a file."""

    path: Path
    holder: AssetHandle[Any]
    old: Any
    new: Any

    def do(self) -> None:
        self.holder.value = self.new

    def undo(self) -> None:
        self.holder.value = self.old


def read_watched(path: Path, read: Callable[[Path], bytes]) -> bytes:
    """`read(path)`. Under `--watch` it is the last version of the file that could be used."""
    library = watching.get()
    return read(path) if library is None else library.hold(path, read, lasting=True).value


class Assets:
    """Looks for files in the game's own folder and then in its `assets` folder, and keeps what it has loaded."""

    def __init__(self, folder: Path) -> None:
        self._folders = (folder, folder / "assets")
        self._loaded: dict[tuple[object, str], AssetHandle[Any]] = {}

    def load(self, name: AssetPath, kind: str, loader: Callable[[Path], T]) -> T:
        """Return `loader(path)`, from the cache if it is there.

        `kind` is the word for the file in messages. A loader raises `ValueError` or `OSError` for a bad file.
        """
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
                library = watching.get()
                try:
                    holder = (
                        AssetHandle(loader(path)) if library is None else library.hold(path, loader, lasting=lasting)
                    )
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
        elif (spelled := _spelling(relative, self._folders[0])) is not None and spelled != relative:
            hint = f' (did you mean "{spelled.name if spelled.parent == relative.parent else spelled}"?)'
        else:
            hint = did_you_mean(relative.name, _files_in(relative.parent))
        raise AssetError(f'no {kind} "{os.fspath(name)}"{hint}. Tried:' + "".join(f"\n  {path}" for path in tried))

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
    return path.is_file() and _spelling(path, folder) in (path, None)


def _spelling(path: Path, folder: Path) -> Path | None:
    """`path` in the disk's letter case, from where it parts from `folder`. None if a folder cannot be listed."""
    pairs = zip(path.parts[:-1], (folder.absolute() if path.is_absolute() else folder).parts, strict=False)
    shared = len(list(itertools.takewhile(lambda pair: _folded(pair[0]) == _folded(pair[1]), pairs)))
    spelled = Path(*path.parts[: max(shared, path.is_absolute())])
    for part in path.parts[len(spelled.parts) :]:
        try:
            listing = _listing(spelled.absolute(), spelled.stat().st_mtime_ns)
            if _normal(part) not in listing.get(_folded(part), ()):  # the folder's time may be too coarse to have moved
                listing = _listing.__wrapped__(spelled, 0)
        except OSError:
            return None
        # A name that is not listed in any case is "..", or one of Windows' short names.
        names = listing.get(_folded(part), [_normal(part)])
        spelled /= part if _normal(part) in names else names[0]
    return spelled


@functools.lru_cache(maxsize=64)
def _listing(folder: Path, changed: int) -> dict[str, list[str]]:
    """Its names, under their folded forms. It is kept so that a folder of many images is not listed for each."""
    names: dict[str, list[str]] = {}
    for name in sorted(entry.name for entry in folder.iterdir()):
        names.setdefault(_folded(name), []).append(_normal(name))
    return names


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return _normal(name).casefold()
