"""Which of a save's files is read and written, so that no progress is overwritten or left behind."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from reactor.saves import files, names
from reactor.saves.files import UnusableSave
from reactor.saves.schema import SaveSchema
from reactor.saves.unknown_fields import UnknownFields

T = TypeVar("T")

log = logging.getLogger("reactor")


class StoredSave(NamedTuple, Generic[T]):
    text: str
    data: T
    unknown: UnknownFields | None


class SaveStore(Generic[T]):
    """A save on the disk. It is in its first usable file, or else in a new *stand-in* beside the unusable ones.

    Progress that comes from a file and cannot go back to it goes to its *successor*, which replaces it when it can.
    """

    def __init__(self, schema: SaveSchema[T], folder: Path) -> None:
        self._schema, self._folder = schema, folder
        self.forget()

    def forget(self) -> None:
        """Start as if no file had been seen, which suits a save that has been deleted."""
        self._path: Path | None = None
        self._text: str | None = None  # of that file, as last read or written
        self._stamp: files.FileStamp | None = None
        # The files that could not be used when the game got its data. They may hold progress that it has never seen, so
        # they are not written even if they recover. None stands for all files, if the folder could not be listed.
        self._unseen: set[Path] | None = set()
        self._warnings: set[str] = set()
        self._has_written = False
        self._is_outdated = False  # a stand-in is newer, so even a write of the same text has to reach the file
        self._pending: str | None = None  # the latest text, while it is not in the file that the next run may choose
        # From a restart until the next write, the hashes of all the texts that the game has had since the restart.
        self._course: set[int] | None = None

    def load(self) -> tuple[StoredSave[T] | None, StoredSave[T] | None, str | None]:
        """Return what is stored, what a stand-in that was written later holds, and the message for the player."""
        self._finish_refused_writes()
        try:
            paths = names.files_of(self._folder, self._schema.name)
        except OSError as error:
            self._unseen = None
            return None, None, self._unlisted(error)
        found, problems = self._find(paths, writing=False)
        self._unseen = set(problems)
        for path in self._written_later(paths[len(problems) + 1 :]):
            with suppress(OSError, UnusableSave):
                later = self._read(path)
                is_succeeded = names.successor(path, later.text) in paths
                if found is not None and later.text != found.text and not is_succeeded:
                    own, self._is_outdated = paths[len(problems)].name, True
                    problem = f'the save "{own}" can be used again, so the later "{path.name}" is left aside'
                    self._warn(f'{problem}, in "{self._folder}"')
                    return found, later, "; ".join([*problems.values(), problem])
        return found, None, next(iter(problems.values()), None)

    def reload(self, text: str | None, problem: str | None) -> tuple[str | None, str | None]:
        """Return the text and the problem that the game should have, given the ones that it has.

        The game keeps its own text if the disk has yet to take that, or if its file has become unusable.
        """
        if self._pending is not None or self._course is not None:
            return text, problem
        try:
            # Once the game has written, it keeps to that progress, though an earlier file may have recovered.
            paths = self._candidates() if self._has_written else names.files_of(self._folder, self._schema.name)
        except OSError as error:
            return text, self._unlisted(error)
        own = self._path
        found, problems = self._find(paths[: paths.index(own) + 1] if own in paths else paths, writing=False)
        if own is not None and own in problems:
            return text, problems[own]
        if found is None:
            self._path = self._text = self._stamp = None
        self._unseen = set(problems) | (self._unseen or set()).difference(paths)
        earlier_problem = problem if self._has_written and self._unseen else None
        return (None if found is None else found.text), next(iter(problems.values()), earlier_problem)

    def resume_after_restart(self, text: str | None) -> None:
        """Note that a restart has given the game the `text` that it first found. The disk may be ahead of that."""
        self._course = {hash(text)}

    def note(self, text: str) -> None:
        """Note that the game has written `text`, or has come to a write that it made before a restart."""
        if self._course is not None:
            self._course.add(hash(text))

    def write(self, text: str, reencode: Callable[[UnknownFields | None], str]) -> None:
        """Raises `OSError` if the disk refuses. `reencode` gives the text with a changed file's unknown fields."""
        self._pending, self._has_written = text, True
        own, own_text = self._path, self._text
        found, problems = self._find(self._candidates(), writing=True)
        if own is not None and own in problems and not (successor := names.successor(own, own_text)).exists():
            found, self._path, self._text = None, successor, None  # `own` may come back as it was, as after a sync
        if self._would_lose(found):
            self._pending = None
            return
        if found is not None:
            self._pending = text = reencode(found.unknown)
        if self._path is None:
            self._path = names.unused_file(self._folder, self._schema.name)
            self._unseen = (self._unseen or set()) - {self._path}
        if text != self._text or self._is_outdated:
            files.write_atomically(self._path, text)
            self._text, self._stamp, self._is_outdated = text, files.stamp(self._path), False
        else:
            with suppress(OSError):  # the file's time is the save's date
                os.utime(self._path)
                self._stamp = files.stamp(self._path)
        if not problems:  # or else a file that this run has used may recover, and would come first in the next run
            self._pending = None

    def finish(self) -> None:
        """As the run ends, store what has yet to reach the right file."""
        if (text := self._pending) is not None:
            try:
                self.write(text, lambda _: text)
            except OSError as error:
                self.report(error)
                with suppress(OSError):
                    path = None if self._path is None else names.successor(self._path, self._text)
                    if path is None or path.exists():  # this run has not seen what the next would choose
                        path = names.unused_file(self._folder, self._schema.name)
                    files.write_atomically(path, text)

    def report(self, error: OSError) -> None:
        log.error('cannot write the save "%s" in "%s": %s', self._schema.name, self._folder, error.strerror)

    def _finish_refused_writes(self) -> None:
        """Put each successor in its file's place. If that file has changed since, the successor becomes a stand-in.

        A successor stays in use while its file is refused or unusable.
        """
        with suppress(OSError, UnusableSave):
            for path in names.files_of(self._folder, self._schema.name):
                if (original := names.predecessor(path)) is None:
                    continue
                text = self._read(path).text  # a damaged successor must replace nothing
                if self._may_replace(original, path, text):
                    files.move(path, original)
                else:  # written anew, so that it counts as the later one and is offered to the player
                    files.write_atomically(names.unused_file(self._folder, self._schema.name), text)
                    path.unlink()

    def _may_replace(self, original: Path, successor: Path, text: str) -> bool:
        try:
            present = self._read(original).text
        except FileNotFoundError:
            return True
        return present == text or names.successor(original, present) == successor

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning("%s", message)

    def _unlisted(self, error: OSError) -> str:
        log.warning('cannot look for the save "%s" in "%s": %s', self._schema.name, self._folder, error.strerror)
        return f'the save "{self._schema.name}" cannot be read ({error.strerror})'

    def _candidates(self) -> list[Path]:
        paths = names.files_of(self._folder, self._schema.name)
        if self._unseen is None:
            self._unseen = set(paths)
        return [path for path in paths if path not in self._unseen]

    def _find(self, paths: list[Path], writing: bool) -> tuple[StoredSave[T] | None, dict[Path, str]]:
        """Settle on the first file that can be used. Return its content, and what is wrong with those before it.

        For a write there is no content if the file is as this run left it, and a failure of the disk is raised: it says
        nothing about the file, which the next run would choose.
        """
        problems: dict[Path, str] = {}
        for path in paths:
            try:
                if writing and path == self._path and self._is_unchanged(path):
                    return None, problems
                stamp, found = files.stamp(path), self._read(path)
            except OSError as error:
                if writing and not isinstance(error, FileNotFoundError):
                    raise
                reason = f"cannot be read ({error.strerror})"
            except UnusableSave as error:
                reason = str(error)
            else:
                self._path, self._text, self._stamp = path, found.text, stamp
                return found, problems
            self._warn(f'the save "{path}" {reason}. It is kept as it is, and the game saves beside it.')
            problems[path] = f'the save "{path.name}" {reason}'  # no folder, which a recording would give away
        if writing:
            self._path = self._text = self._stamp = None
        return None, problems

    def _read(self, path: Path) -> StoredSave[T]:
        text = files.read(path)
        return StoredSave(text, *self._schema.decode(text))

    def _written_later(self, paths: list[Path]) -> list[Path]:
        """Those of `paths` that were written after the file in use, the latest first."""
        times = {path: stamp.modified for path in paths if (stamp := files.stamp(path))}
        later = [path for path in times if self._stamp and times[path] > self._stamp.modified]
        return sorted(later, key=times.__getitem__, reverse=True)

    def _is_unchanged(self, path: Path) -> bool:
        try:
            return files.read_once(path) == self._text
        except OSError:
            return self._stamp is not None and files.stamp(path) == self._stamp

    def _would_lose(self, found: StoredSave[T] | None) -> bool:
        """Whether the game has restarted, and has not come again to what it stored before that."""
        if self._course is not None and found is not None:
            texts = found.text, self._schema.encode(found.data, found.unknown)
            if self._course.isdisjoint(map(hash, texts)):
                self._warn(f'the game has taken another course since its restart, so "{self._path}" is kept')
                self._path = None
                return True
        self._course = None
        return False
