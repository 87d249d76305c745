"""The binaries that lie beside their sources in a checkout, and the record of what they were compiled from."""

import hashlib
import json
import sysconfig
from pathlib import Path
from typing import TypedDict

from reactor_build.sources import PACKAGES, Sources, read_sources

NATIVE_SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")


class Record(TypedDict):
    key: str
    level: int
    sources: dict[str, str]


def record_path(root: Path, suffix: str) -> Path:
    return root / "build" / f"compiled{suffix}.json"


def read_record(root: Path, suffix: str = NATIVE_SUFFIX) -> Record | None:
    try:
        record: Record = json.loads(record_path(root, suffix).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record


def write_record(root: Path, suffix: str, key: str, level: int, libraries: dict[str, Sources]) -> None:
    record_path(root, suffix).write_text(json.dumps(Record(key=key, level=level, sources=_hashes(libraries)), indent=1))


def binaries_in(root: Path, suffix: str = NATIVE_SUFFIX) -> list[Path]:
    return [path for package in PACKAGES for path in (root / package).rglob(f"*{suffix}")]


def delete_binaries(root: Path, suffix: str = NATIVE_SUFFIX) -> None:
    record_path(root, suffix).unlink(missing_ok=True)
    for path in binaries_in(root, suffix):
        path.unlink()


def stale_sources(root: Path, suffix: str = NATIVE_SUFFIX) -> list[str]:
    """The sources that binaries shadow and were not compiled from. With no binaries there are none."""
    if not binaries_in(root, suffix):
        return []
    record = read_record(root, suffix)
    then, now = record["sources"] if record else {}, _hashes(read_sources(root))
    return sorted(name for name in then | now if then.get(name) != now.get(name))


def _hashes(libraries: dict[str, Sources]) -> dict[str, str]:
    return {name: hashlib.sha256(text).hexdigest() for sources in libraries.values() for name, text in sources.items()}
