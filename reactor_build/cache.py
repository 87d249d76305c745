"""Results that are made once and kept in the user's cache folder, by the hash of what they were made from."""

import contextlib
import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("REACTOR_CACHE"):
        return Path(chosen).absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local", "reactor", "Cache")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "reactor"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "reactor")


def digest(key: object) -> str:
    """Hash what JSON can hold. Bytes count too, and a `Path` stands for its contents, or a folder for its headers."""

    def contents(value: object) -> object:
        if isinstance(value, Path):
            files = value.rglob("*.h") if value.is_dir() else [value]
            return {path.relative_to(value).as_posix(): path.read_bytes() for path in files}
        if isinstance(value, bytes):
            return hashlib.sha256(value).hexdigest()
        raise TypeError(f"a {type(value).__name__} cannot be part of a cache key")

    return hashlib.sha256(json.dumps(key, default=contents, sort_keys=True).encode()).hexdigest()[:24]


def cached(name: str, key: object, fill: Callable[[Path], object]) -> Path:
    """Return a folder that `fill` has filled for this key. It is whole or absent, and only one process makes it."""
    folder = cache_folder() / name / digest(key)
    with locked(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)  # left by a process that was killed
            partial.mkdir()
            try:
                fill(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        os.utime(folder)
    return folder


def forget_unused(name: str, days: float) -> None:
    """Delete the results of one name that nothing has asked for in so many days."""
    for lock in (cache_folder() / name).glob("*.lock"):
        folder, partial = lock.with_suffix(""), lock.with_suffix(".partial")
        with contextlib.suppress(OSError):  # another process is deleting it too
            if folder.stat().st_mtime < time.time() - days * 86_400:
                with locked(lock):
                    shutil.rmtree(folder.rename(partial))
                lock.unlink()


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file. The system lets go of it when the process ends, however that happens."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        if sys.platform == "win32":
            import errno
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    if error.errno != errno.EDEADLOCK:  # which only means that it has waited ten seconds
                        raise
            try:
                yield
            finally:
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
            yield
