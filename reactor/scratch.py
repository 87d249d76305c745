"""A temporary folder in which a file or a folder is made whole, before it is renamed to its place."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Make a folder in `parent`, and delete it afterwards with whatever is left in it.

    It has the permissions of any new folder. One from `tempfile` is for its owner alone, and on Windows all that is
    made inside inherits that, and keeps it when it is renamed out.
    """
    folder = parent.absolute() / f"{prefix}{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
