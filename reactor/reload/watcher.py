"""Finding out which of a game's files have been saved."""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import watchfiles

QUIET = 0.12
"""Seconds without a write after which a burst of them counts as one save."""
OWN_FOR = 0.5
"""Seconds after the game itself has opened a file for writing, in which a change to it is taken for the game's."""
_STEP_MS, _REST_MS = 25, 100

Stamp = tuple[int, ...] | None


class _Seen(NamedTuple):
    stamp: Stamp
    digest: bytes | None


class SavedFiles(NamedTuple):
    touched: set[Path]
    """The watched files that have been written, and any Python files that were written beside them."""
    changed: set[Path]
    """The watched files whose content is different now."""


class FileWatcher:
    """Watches the files that are added, whether they exist or not, unless they are in an `ignored` path.

    It watches their folders, which outlast an editor that saves by renaming, and nothing below those. So a cache or a
    virtual environment costs nothing.
    """

    def __init__(self, ignored: Iterable[Path], on_own_write: Callable[[Path], None]) -> None:
        self._on_own_write = on_own_write
        self._ignored = list(ignored)
        self._seen: dict[Path, _Seen] = {}
        self._parents: set[Path] = set()
        self._touched: set[Path] = set()
        self._last_touch = 0.0
        self._written: dict[Path, float] = {}
        self._lock = threading.Lock()
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep_watch, name="watching files", daemon=True)
        self._thread.start()
        sys.addaudithook(self._notice_writes)

    def add(self, path: Path) -> None:
        """Start to watch a resolved path. Call this before the file is read."""
        if path not in self._seen and not any(map(path.is_relative_to, self._ignored)):
            self._seen[path] = _look_at(path)
            self._parents.add(path.parent)

    @property
    def has_news(self) -> bool:
        """Whether a file has been written since `saved` last gave any. Any thread may ask."""
        with self._lock:
            return any(self._seen[path].stamp != _stamp(path) for path in self._touched if path in self._seen)

    def saved(self) -> SavedFiles | None:
        """What has been saved since the last call, once the writing has stopped."""
        self._take_own_writes_as_seen()
        with self._lock:
            if not self._touched or time.monotonic() < self._last_touch + QUIET:
                return None
            touched, self._touched = self._touched, set()
        changed = set()
        for path in touched & self._seen.keys():
            before, self._seen[path] = self._seen[path], _look_at(path)
            if before == self._seen[path]:  # late news of the last save, or of the game's own write
                touched.remove(path)
            elif before.digest != self._seen[path].digest:
                changed.add(path)
        return SavedFiles(touched, changed) if touched else None

    def close(self) -> None:
        self._over.set()
        self._thread.join()

    def _take_own_writes_as_seen(self) -> None:
        """Note what the game itself has written. This runs between frames, when any such write is complete."""
        for path, when in self._written.copy().items():
            is_last_look = time.monotonic() > when + OWN_FOR
            if self._seen[path].stamp != _stamp(path) or is_last_look:
                self._seen[path] = _look_at(path)
            if is_last_look and self._written[path] == when:
                del self._written[path]

    def _notice_writes(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook. Without it, a game that writes a file which it also reads would restart for ever."""
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            name = arguments[0]
        elif event == "os.rename":
            name = arguments[1]
        else:
            return
        if isinstance(name, int) or self._over.is_set():
            return
        with suppress(OSError, ValueError):  # the call itself will say what is wrong with the name
            if (path := Path(os.fsdecode(name)).resolve()) in self._seen:
                self._written[path] = time.monotonic()
                self._on_own_write(path)

    def _keep_watch(self) -> None:
        polling = None
        while not self._over.is_set():
            if not (folders := self._folders()):
                self._over.wait(_REST_MS / 1000)
                continue
            try:
                self._watch(folders, polling)
            except (OSError, RuntimeError):
                if folders == self._folders():  # none has just gone, so the system has run out of watches
                    polling = True
                self._over.wait(_REST_MS / 1000)

    def _watch(self, folders: dict[Path, int], polling: bool | None) -> None:
        """Return when these are no longer the folders to watch."""
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_STEP_MS,
            step=_STEP_MS,
            stop_event=self._over,
            rust_timeout=_REST_MS,
            yield_on_timeout=True,
            force_polling=polling,
            recursive=False,
            ignore_permission_denied=True,
        )
        for number, batch in enumerate(batches):
            paths = {Path(name) for _, name in batch}
            if not number:  # what was saved while the watch was being set up
                paths |= {path for path, seen in self._seen.copy().items() if seen.stamp != _stamp(path)}
            paths -= self._written.copy().keys()  # a file that is written on every tick would never fall quiet
            if paths := {path for path in paths if path in self._seen or path.suffix == ".py"}:
                with self._lock:
                    self._touched |= paths
                    self._last_touch = time.monotonic()
            if self._folders() != folders:
                return

    def _folders(self) -> dict[Path, int]:
        """The folders to watch, each with its inode, since a watch is lost with a folder that is replaced."""
        return {folder: stamp[0] for folder in self._parents.copy() if (stamp := _stamp(folder))}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _look_at(path: Path) -> _Seen:
    stamp = _stamp(path)
    try:
        with path.open("rb") as file:
            return _Seen(stamp, hashlib.file_digest(file, "sha1").digest())
    except OSError:
        return _Seen(stamp, None)
