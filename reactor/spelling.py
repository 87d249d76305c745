"""Finding files by their names alike on every disk, whether or not it ignores letter case and Unicode's forms."""

import os
import re
import unicodedata
from pathlib import Path

WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)
"""Matches the names that Windows takes for devices, also with spaces or an extension after them."""


def normal(name: str) -> str:
    """An accented letter is the same whether it is stored as one character or as two."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """The same for all spellings of a name that a disk which ignores letter case takes for one."""
    return normal(normal(name).casefold())


def list_folder(folder: Path) -> dict[str, list[str]]:
    """The names in a folder, as the disk spells them, under their folded forms."""
    names: dict[str, list[str]] = {}
    for name in sorted(entry.name for entry in folder.iterdir()):
        names.setdefault(folded(name), []).append(name)
    return names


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
            try:
                self._names[folder] = list_folder(folder)
            except OSError:  # it is a file, or cannot be read
                self._names[folder] = {}
        return self._names[folder]
