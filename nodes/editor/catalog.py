"""What a game offers to the editor: its node types, its files and its collision layers."""

import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from nodes.core import registry
from nodes.core.construction import factories_of
from nodes.core.node import Node
from nodes.core.properties import is_the_engines
from nodes.core.scene import Scene
from nodes.scene_files.document import ROOT, SceneFileError, read

MOST_FILES = 5_000
_CODE = (".py", ".pyc", ".so", ".pyd")


def node_types() -> dict[str, type[Node]]:
    """Each `type` that a file can have, the game's own first. A class that has factories is offered by those."""
    classes = [(name, cls) for name, cls in registry.registered_types().items() if issubclass(cls, Node)]
    classes.sort(key=lambda entry: (is_the_engines(entry[1]), entry[0]))
    return {each: cls for name, cls in classes for each in [f"{name}.{way}" for way in factories_of(cls)] or [name]}


def asset_files(folder: Path) -> dict[str, Path]:
    """The files in a game's folder, by the names under which the game finds them."""
    files = sorted(itertools.islice(_files_below(folder), MOST_FILES))
    names = {file: file.relative_to(folder).as_posix() for file in files}
    short = {file: name.removeprefix("assets/") for file, name in names.items()}
    return {
        names[file] if name != names[file] and (folder / name).exists() else name: file for file, name in short.items()
    }


def scene_files(folder: Path, beside: Path) -> dict[str, Path]:
    """The other scene files, by the name that `instance` needs in the file `beside`."""
    near = asset_files(beside.parent)
    files = {name: file for name, file in asset_files(folder).items() if file not in near.values()} | near
    return {name: file for name, file in files.items() if file != beside and _root_of(file) is not None}


def collision_layers(folder: Path, beside: Path) -> list[str]:
    """All that the game's scenes declare, in classes or in files. A part of a level may be on any of them."""
    declared: list[Any] = [
        root.get("layers", ()) for f in scene_files(folder, beside).values() if (root := _root_of(f))
    ]
    classes = [Scene]
    for cls in classes:
        classes += cls.__subclasses__()
        declared.append(cls.layers)
    rows = [row for each in declared if isinstance(each, Mapping) for row in each.values()]
    names = ([each] if isinstance(each, str) else each for each in (*declared, *rows))
    return list(dict.fromkeys(name for each in names if isinstance(each, Mapping | list | tuple) for name in each))


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in itertools.islice(os.walk(folder), MOST_FILES):
        is_an_environment = "pyvenv.cfg" in names
        folders[:] = [] if is_an_environment else sorted(name for name in folders if not name.startswith((".", "__")))
        yield from (Path(parent, name) for name in names if not name.startswith(".") and not name.endswith(_CODE))


def _root_of(file: Path) -> Mapping[str, Any] | None:
    try:
        return read(file).tables[ROOT] if file.suffix.lower() == ".toml" else None
    except SceneFileError:  # some other kind of TOML
        return None
