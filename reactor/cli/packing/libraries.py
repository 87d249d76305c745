"""The installed libraries: which one has a module, and which others it requires."""

import functools
import importlib.util
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reactor.cli.packing.engine_modules import module_name
from reactor.cli.packing.references import with_parents

ENGINE = "reactor2d"


class Libraries:
    """Libraries go by their names on an index, in the normal form, such as `pillow` and `freetype-py`."""

    def __init__(self) -> None:
        self.installed: dict[str, metadata.Distribution] = {}
        for package in metadata.distributions():
            self.installed.setdefault(canonicalize_name(package.name), package)
        self.installed.pop(ENGINE, None)

    @functools.cached_property
    def _owners(self) -> dict[str, str]:
        """The library of each top-level module, and of each module in a namespace package such as `backports`."""
        owners: dict[str, str] = {}
        for name, package in self.installed.items():
            for module in _outermost_modules(package.read_text("RECORD") or ""):
                owners.setdefault(module, name)
        return owners

    def owner_of(self, module: str) -> str | None:
        return next((self._owners[each] for each in with_parents(module) if each in self._owners), None)

    def modules_of(self, library: str) -> list[str]:
        """Its outermost modules."""
        return sorted(module for module, owner in self._owners.items() if owner == library)

    def is_from_an_index(self, library: str) -> bool:
        return self.installed[library].read_text("direct_url.json") is None

    def with_requirements(self, libraries: Iterable[str]) -> set[str]:
        """These, and the installed ones that they require on this system."""
        found, unread = set[str](), list(libraries)
        while unread:
            if (name := unread.pop()) in self.installed and name not in found:
                found.add(name)
                for required in map(Requirement, self.installed[name].requires or ()):
                    if required.marker is None or required.marker.evaluate({"extra": ""}):
                        unread.append(canonicalize_name(required.name))
        return found


@functools.cache
def _outermost_modules(record: str) -> list[str]:
    """`record` lists a library's files. It is read as text, since `files` takes seconds for a whole environment."""
    places = (line.partition(",")[0] for line in record.splitlines())
    modules = {module_name(place) for place in places if place.endswith((".py", ".so", ".pyd"))}
    outermost = (module for module in modules if modules.isdisjoint(with_parents(module)[:-1]))
    return [module for module in outermost if all(map(str.isidentifier, module.split(".")))]


def outermost_of(module: str) -> str | None:
    """The module, or the outermost package that holds it. A bare folder, which may hold anything, does not count."""
    for name in with_parents(module):
        if name == "__main__" or (spec := importlib.util.find_spec(name)) is None:
            return None
        if spec.has_location:
            return name
    return None


def files_of_module(top: str) -> Iterator[tuple[str, Path]]:
    """The place and the source of each file of a module, or of a package with its data. Nothing is run."""
    if (spec := importlib.util.find_spec(top)) is None:
        return
    folder = top.replace(".", "/")
    if spec.submodule_search_locations is None and spec.has_location:
        yield (Path(folder).parent / Path(str(spec.origin)).name).as_posix(), Path(str(spec.origin))
    for home in map(Path, spec.submodule_search_locations or ()):
        for path in sorted(home.rglob("*")):
            parts = path.relative_to(home).parts
            if path.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in parts):
                yield "/".join([folder, *parts]), path
