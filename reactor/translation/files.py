"""Finding a game's translation files, and turning their bytes into text."""

import json
from dataclasses import dataclass
from pathlib import Path

from reactor.assets import AssetPath, Assets
from reactor.errors import TranslationError
from reactor.translation.catalog import Place

LARGEST = 32 * 2**20
TABLES = (".csv", ".tsv", ".txt")
IN_FOLDERS = (".po", ".csv", ".tsv")
"""A `.txt` file in a folder is more often a licence or a note, so it counts only where it is named."""


@dataclass(frozen=True)
class TranslationFile:
    path: Path
    text: str
    """With a plain line feed at the end of each line."""
    encoding: str = "utf-8"
    newline: str = "\n"

    @property
    def is_table(self) -> bool:
        return self.path.suffix.lower() in TABLES

    def encoded(self, text: str) -> bytes:
        """Another text as this file would hold it."""
        return text.replace("\n", self.newline).encode(self.encoding)


def read_file(path: Path) -> TranslationFile:
    if path.suffix.lower() not in (".po", ".pot", *TABLES):
        raise TranslationError(f'"{path}" is neither a .po file nor a table. Save a spreadsheet as "CSV UTF-8".')
    if path.stat().st_size > LARGEST:
        raise TranslationError(f'"{path}" is over the limit of {LARGEST // 2**20} MiB: split it up.')
    content = path.read_bytes()
    encoding = json.detect_encoding(content)  # among the kinds of Unicode, with a byte order mark or without
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        place = Place(path, len(content[: error.start + 1].splitlines()))
        raise place.error('it is not Unicode text. Save it as UTF-8, which in a spreadsheet is "CSV UTF-8".') from None
    return TranslationFile(
        path, text.replace("\r\n", "\n").replace("\r", "\n"), encoding, "\r\n" if "\r\n" in text else "\n"
    )


def find_files(names: tuple[AssetPath, ...], assets: Assets) -> list[Path]:
    """The named files, and those at any depth in the named folders."""
    found: list[Path] = []
    for name in names:
        if (folder := assets.find_folder(name)) is None:
            found.append(assets.find(name, "translation file or folder"))
            continue
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
            is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
            if path.suffix.lower() in IN_FOLDERS and path.is_file() and not is_hidden:
                found.append(path)
    return list(dict.fromkeys(found))
