"""A scene file's text while it is being edited, and keeping that safe."""

import hashlib
from pathlib import Path

from nodes.scene_files import writing
from nodes.scene_files.document import ROOT, SceneFileError, plain, source_of, within
from reactor import write_atomically

EMPTY = writing.as_text({ROOT: {"type": "Scene"}}, {})
_STAMP = "# The editor's unsaved changes, to the version "


class ChangedOnDisk(SceneFileError):
    """Something else has written the file since the editor read it."""


class SceneSource:
    """`text` is all of the file, with its byte order mark and line ends. Unsaved, it is also in `recovery`."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.recovery = file.with_name(f".{file.name}.unsaved")
        self.text = self.saved = self.on_disk()
        self._version = _version_of(self.saved)  # of the file that `text` stems from
        self._seen = self._status()

    @property
    def is_dirty(self) -> bool:
        return self.text != self.saved

    def on_disk(self) -> str:
        """A file that is missing or blank stands for an empty scene."""
        source = source_of(self.file) if self.file.exists() else ""
        return source if plain(source).strip() else EMPTY

    def recover(self) -> str | None:
        """The text that an editor left unsaved when it ended, if there is one."""
        if not self.recovery.is_file():
            return None
        stamp, _, text = source_of(self.recovery).partition("\n")
        if not stamp.startswith(_STAMP):
            raise SceneFileError(f'the editor did not write "{self.recovery}", and needs that name: move it away')
        if text == self.saved:
            return None
        self._version = stamp.removeprefix(_STAMP)
        return text

    def keep_safe(self) -> None:
        if not self.is_dirty:
            self.discard()
            return
        try:
            write_atomically(self.recovery, f"{_STAMP}{self._version}\n{self.text}")
        except OSError as error:
            raise SceneFileError(f"a crash would lose this change, since no copy can be kept: {error}") from None

    def discard(self) -> None:
        with within(self.recovery):
            self.recovery.unlink(missing_ok=True)

    def save(self, *, overwrite: bool = False) -> None:
        if not overwrite and self.file.exists() and _version_of(self.on_disk()) != self._version:
            raise ChangedOnDisk(f"{self.file.name} has been changed by another program since it was opened here")
        writing.write(self.file, self.text)
        self.take_as_saved(self.text)

    def take_as_saved(self, text: str) -> None:
        self.saved, self._version, self._seen = text, _version_of(text), self._status()
        self.keep_safe()

    def has_changed_on_disk(self) -> bool:
        """Whether the file has got other content since the last call. It is quick if the file is untouched."""
        seen, self._seen = self._seen, self._status()
        return self._seen not in (seen, None) and self.on_disk() != self.saved

    def _status(self) -> tuple[int, int] | None:
        try:
            status = self.file.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size


def _version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
