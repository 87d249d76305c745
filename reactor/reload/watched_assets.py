"""The files of a watched game, each in the last version that could be used."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from reactor.assets import AssetHandle, Change
from reactor.audio.files.clip import load_clip
from reactor.errors import AssetError

T = TypeVar("T")


@dataclass(eq=False)
class WatchedAsset:
    path: Path
    loader: Callable[[Path], Any]
    holder: AssetHandle[Any] = field(init=False)
    parts: set[Path] = field(default_factory=set)
    """The other files that the loader has looked for, such as a sheet's image."""
    lasting: bool = False


class WatchedAssets:
    """The cache behind every `Assets` under `--watch`. It calls `on_use` with each file before the file is read."""

    def __init__(self, on_use: Callable[[Path], None], scratch: Path) -> None:
        self.files: set[Path] = set()
        self._on_use = on_use
        self._scratch = scratch
        self._entries: dict[tuple[object, Path], WatchedAsset] = {}
        self._loading: WatchedAsset | None = None

    def note(self, path: Path) -> None:
        path = path.resolve()
        self.files.add(path)
        self._on_use(path)
        if self._loading is not None:
            self._loading.parts.add(path)

    def hold(self, path: Path, loader: Callable[[Path], T], *, lasting: bool) -> AssetHandle[T]:
        """Load a file, or return its handle. A game never changes a `lasting` asset, so a restart keeps that."""
        self.note(path)
        if self._loading is not None:
            return AssetHandle(loader(path))
        key = loader, path.resolve()
        if key not in self._entries:
            entry = WatchedAsset(path, loader)
            entry.holder = AssetHandle(self._load(entry))
            self._entries[key] = entry
        self._entries[key].lasting |= lasting
        return self._entries[key].holder

    def made_from(self, paths: Iterable[Path]) -> list[WatchedAsset]:
        wanted = set(paths)
        return [entry for (_, path), entry in self._entries.items() if path in wanted or entry.parts & wanted]

    def reread(self, entry: WatchedAsset) -> Change:
        """Load an asset again, but leave its handle as it is. A bad file raises."""
        try:
            return Change(entry.path.resolve(), entry.holder, entry.holder.value, self._load(entry))
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, FileNotFoundError) else error
            raise AssetError(f'cannot read "{entry.path}": {reason}.') from None

    def forget(self, path: Path) -> None:
        """The game is writing this file itself, and must find what it has written when it next reads it."""
        stale = self.made_from([path])
        self._entries = {key: entry for key, entry in self._entries.items() if entry not in stale}

    def start_again(self) -> None:
        self._entries = {key: entry for key, entry in self._entries.items() if entry.lasting}

    def _load(self, entry: WatchedAsset) -> Any:
        self._loading = entry
        try:
            if entry.loader is not load_clip:
                return entry.loader(entry.path)
            # A mixer reads a sound as it plays it, and must not meet the file half-way through being saved.
            folder = tempfile.mkdtemp(dir=self._scratch)
            return load_clip(Path(shutil.copy(entry.path, folder)))
        finally:
            self._loading = None
