"""Reading and writing files so that neither a kill nor a passing failure of the disk does harm."""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

if sys.platform != "win32":
    import fcntl

T = TypeVar("T")

LARGEST = 32 * 2**20
_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64)
_LASTING = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.EROFS, errno.ENOSPC}


class UnusableSave(Exception):
    """A stored save cannot be read by this game. The message goes on from "the save ..."."""


def _retried(attempt: Callable[[], T]) -> T:
    """A virus scanner, a backup or a sync program often holds a file for a moment, and Windows then refuses others."""
    for pause in _PAUSES:
        try:
            return attempt()
        except OSError as error:
            if error.errno in _LASTING:
                raise
        time.sleep(pause)
    return attempt()


def names_in(folder: Path) -> list[str]:
    """Unlike `glob` and `exists`, this does not take a folder that cannot be read for an empty one."""
    try:
        return _retried(lambda: os.listdir(folder))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []


def read(path: Path) -> str:
    """Raises `OSError` if the disk refuses, and `UnusableSave` if the file itself is at fault."""
    return _retried(lambda: read_once(path))


def read_once(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnusableSave("is not a file")
    if status.st_size > LARGEST:
        raise UnusableSave(f"is over the limit of {LARGEST // 2**20} MiB")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UnusableSave("is damaged (it is not UTF-8 text)") from None


class FileStamp(NamedTuple):
    """Changes when a file does, and can be had while another program holds the file."""

    inode: int
    size: int
    modified: int


def stamp(path: Path) -> FileStamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)


def write_atomically(path: Path, text: str | bytes) -> None:
    """The new text is whole and on the disk before it takes the old file's name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path = path.resolve()  # a link, as into a synced folder, stays a link
    content = text.encode() if isinstance(text, str) else text
    remove_drafts(path.parent, re.escape(path.name))
    if os.access(path.parent, os.W_OK):
        _retried(lambda: _replace(path, content))
    else:  # waiting would not help
        _replace(path, content)


def move(source: Path, target: Path) -> None:
    if target.is_symlink():  # it stays a link, and may lead to another disk
        write_atomically(target, read(source))
        _retried(source.unlink)
    else:
        _retried(lambda: source.replace(target))


def remove(path: Path) -> None:
    _retried(lambda: path.unlink(missing_ok=True))


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.draft")
    try:
        with draft.open("xb") as file:
            _lock(file)
            if sys.platform != "win32":
                with suppress(OSError):  # there is no old file, or its file system has no permissions
                    os.fchmod(file.fileno(), stat.S_IMODE(path.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":  # which cannot rename an open file
                file.close()
            try:
                draft.replace(path)
            except FileNotFoundError:  # another copy of the game came upon the draft in the instant it had no lock
                raise OSError(errno.EAGAIN, "its draft was removed") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    if sys.platform != "win32":  # where a folder cannot be opened
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some file systems cannot do it for a folder
                raise
        finally:
            os.close(folder)


def remove_drafts(folder: Path, name_pattern: str) -> None:
    """Remove the drafts that killed programs have left. A draft that is still being written is locked, and stays."""
    with suppress(OSError):
        for name in filter(re.compile(rf"\.{name_pattern}\.[0-9a-f]+\.draft").fullmatch, os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError):
                with (folder / name).open("r+b") as file:
                    is_left = _lock(file)
                if is_left:
                    (folder / name).unlink()


def _lock(file: BinaryIO) -> bool:
    """False if another program has the lock. Windows needs none, since it refuses to remove an open file."""
    if sys.platform != "win32":
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # on a file system with no locks, a writer whose draft is removed tries again
            return not isinstance(error, BlockingIOError)
    return True
