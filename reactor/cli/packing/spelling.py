"""Finding files by their names alike on every disk, whether or not it ignores letter case and Unicode's forms."""

import os
import unicodedata
from pathlib import Path


def normal(name: str) -> str:
    """An accented letter is the same whether it is stored as one character or as two."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return normal(name.casefold())


class FolderListings:
    """Looks names up in the lists of their folders, and never asks the disk whether a name exists."""

    def __init__(self, root: Path) -> None:
        """`root` and the folders above it are taken to be spelled as they are on the disk."""
        self._known = {str(folder) for folder in (root, *root.parents)}
        self._names: dict[Path, dict[str, list[str]]] = {}

    def find(self, path: Path, *, any_case: bool = False) -> Path | None:
        """An absolute `path` as the disk spells it, or None if it is not there. Its links are kept."""
        found, *parts = Path(os.path.normpath(path)).parts
        folder = Path(found)
        for part in parts:
            if str(folder / part) not in self._known:
                alike = self._list(folder).get(folded(part), [])
                names = [name for name in alike if any_case or normal(name) == normal(part)]
                if not names:
                    return None
                part = part if part in names else names[0]
            folder /= part
        return folder

    def file(self, path: Path) -> Path | None:
        return found if (found := self.find(path)) is not None and found.is_file() else None

    def _list(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._names:
            names = self._names[folder] = {}
            try:
                entries = sorted(entry.name for entry in folder.iterdir())
            except OSError:  # it is a file, or cannot be read
                entries = []
            for name in entries:
                names.setdefault(folded(name), []).append(name)
        return self._names[folder]
