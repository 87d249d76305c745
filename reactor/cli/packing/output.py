"""The packed game's folder and zip, which are replaced only while they hold nothing but what `pack` put there."""

import hashlib
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import msgspec

from reactor.errors import ReactorError

MANIFEST = ".reactor-pack.json"

_ADVICE = "Move it, or choose another place with --out or --name."


class Manifest(msgspec.Struct):
    version: int
    files: dict[str, str]
    """The hash of each file, by its path."""


def check_replaceable(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        manifest = None
    if manifest is None or manifest.version != 1 or folder.is_symlink():
        raise ReactorError(f'"{folder}" is there already, and is not a game that `pack` made. {_ADVICE}')
    for name, digest in _hashes(folder).items():
        if manifest.files.get(name) != digest:
            raise ReactorError(f'"{folder / name}" was added or changed after packing, and would be lost. {_ADVICE}')


def check_zip_replaceable(path: Path) -> None:
    if os.path.lexists(path) and not is_packed_zip(path):
        raise ReactorError(f'"{path}" is there already, and is not as `pack` made it. {_ADVICE}')


def is_packed_zip(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _comment_for(archive)
    return False


def write_zip(folder: Path, path: Path, top: str) -> None:
    """`top` is the folder that holds everything within the zip, or "" for none."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, top / file.relative_to(folder))
        archive.comment = _comment_for(archive)


def _comment_for(archive: zipfile.ZipFile) -> bytes:
    """A comment that no longer fits once a file has been added or changed."""
    entries = repr([(entry.filename, entry.CRC) for entry in archive.infolist()])
    return f"Packed by Reactor {hashlib.sha256(entries.encode()).hexdigest()[:16]}".encode()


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
