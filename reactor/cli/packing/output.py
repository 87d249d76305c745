"""The packed game's folder, which is replaced only while it holds nothing but what `pack` put there."""

import hashlib
import os
from pathlib import Path

import msgspec

from reactor.errors import ReactorError

MANIFEST = ".reactor-pack.json"


class Manifest(msgspec.Struct):
    version: int
    files: dict[str, str]
    """The hash of each file, by its path."""


def check_replaceable(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    advice = "Move it, or choose another place with --out or --name."
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        manifest = None
    if manifest is None or manifest.version != 1 or folder.is_symlink():
        raise ReactorError(f'"{folder}" is there already, and is not a game that `pack` made. {advice}')
    for name, digest in _hashes(folder).items():
        if manifest.files.get(name) != digest:
            raise ReactorError(f'"{folder / name}" was added or changed after packing, and would be lost. {advice}')


def put_in_place(built: Path, folder: Path) -> None:
    """Rename `built` to `folder`. An older game is first moved beside `built`, in the scratch folder."""
    (built / MANIFEST).write_bytes(msgspec.json.encode(Manifest(1, _hashes(built))))
    check_replaceable(folder)
    older = folder.rename(built.with_name(f"{built.name}.old")) if folder.exists() else None
    try:
        built.rename(folder)
    except BaseException:
        if older is not None:
            older.rename(folder)
        raise


def _hashes(folder: Path) -> dict[str, str]:
    def digest(path: Path) -> str:
        if path.is_symlink():
            return f"link to {path.readlink()}"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    paths = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or path.is_file())
    return {
        path.relative_to(folder).as_posix(): digest(path)
        for path in paths
        if path != folder / MANIFEST and path.name != ".DS_Store"
    }
