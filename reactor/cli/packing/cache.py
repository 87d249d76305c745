"""What packing fetches or compiles once, and keeps in the user's cache folder."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("REACTOR_CACHE") or platformdirs.user_cache_path("reactor", appauthor=False)).absolute()


def place_in_cache(name: str, key: object) -> Path:
    return cache_folder() / f"{name}-{hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:12]}"


def cached(name: str, key: object, fill: Callable[[Path], object]) -> Path:
    """Return a folder that `fill` has filled, now or in an earlier run. `key` is all that its contents depend on.

    `fill` works in a draft, which is renamed once it is whole. Callers share the folder, and must not change it.
    """
    from filelock import FileLock

    folder = place_in_cache(name, key)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            draft = Path(f"{folder}.draft")
            shutil.rmtree(draft, ignore_errors=True)  # of a run that was killed
            draft.mkdir()
            try:
                fill(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder
