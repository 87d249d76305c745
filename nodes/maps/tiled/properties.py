"""Custom properties as Python values, with the defaults of the classes that a Tiled project defines."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from nodes.core.colors import RGBA
from nodes.maps.map_data import within
from nodes.maps.objects import MapObject
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import beside, existing, read_document
from nodes.maps.tiled.schema import TiledProperty, checked
from nodes.maps.tiles import Properties

DEEPEST = 32
MOST_VALUES = 2_000_000

_NUMERIC: dict[str, type] = {"int": int, "float": float, "bool": bool, "object": int}


class ObjectId(NamedTuple):
    """Stands for an object until all of the map's objects have been read."""

    id: int


class PropertyEntry(NamedTuple):
    """A property as a file has it, and the folder that its paths start from."""

    folder: Path
    name: str
    value: Any
    type: str = ""
    propertytype: str = ""


def color(text: str) -> RGBA | None:
    """A colour from "#RGB", "#RRGGBB" or "#AARRGGBB"."""
    if not text:
        return None
    if re.fullmatch(r"#?[0-9a-fA-F]{3}", text):
        text = "".join(digit * 2 for digit in text.removeprefix("#"))
    if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
        raise ValueError(f'{text!r:.20} is not a colour such as "#ff8000"')
    alpha, red, green, blue = (part / 255 for part in bytes.fromhex(text.removeprefix("#").rjust(8, "f")))
    return red, green, blue, alpha


def entries_of(owner: schema.Described, folder: Path) -> list[PropertyEntry]:
    if isinstance(listed := owner.properties or [], dict):
        return [PropertyEntry(folder, name, value, owner.propertytypes.get(name, "")) for name, value in listed.items()]
    return _entries(listed, folder)


def _entries(listed: Iterable[TiledProperty | schema.TiledMember], folder: Path) -> list[PropertyEntry]:
    return [PropertyEntry(folder, each.name, each.value, each.type, each.propertytype) for each in listed]


def _projects_above(map_path: Path) -> Iterator[Path]:
    """macOS keeps a file's attributes in a "._" file beside it, on disks and in archives that cannot hold them."""
    for folder in map_path.parents:
        yield from sorted(path for path in folder.glob("*.tiled-project") if path.is_file() and path.name[:2] != "._")


class PropertyReader:
    """Tiled saves only the members that differ from their class's, so the rest come from the map's project."""

    def __init__(self, map_path: Path) -> None:
        self._classes: dict[str, list[PropertyEntry]] = {}
        self._made: list[Properties] = []
        self._count = 0
        for path in _projects_above(map_path):
            with within(f'its project "{path}"'):
                document = read_document(existing(path.parent, path.name, "file"), "project")
                project = checked(document, schema.TiledProject)
            if any(map_path.is_relative_to(beside(path.parent, folder)) for folder in project.folders or ["."]):
                self._classes = {kind.name: _entries(kind.members, path.parent) for kind in project.property_types}
                break

    def read(self, class_name: str, entries: list[PropertyEntry]) -> Properties:
        """Later entries override earlier ones."""
        properties = self._members([*self._classes.get(class_name, ()), *entries], 0)
        self._made.append(properties)
        return properties

    def link(self, objects: Mapping[int, MapObject]) -> None:
        """Put the objects in place of their ids."""

        def linked(value: Any) -> Any:
            if isinstance(value, ObjectId):
                return objects.get(value.id) if value.id else None
            if isinstance(value, dict):
                return {name: linked(member) for name, member in value.items()}
            return list(map(linked, value)) if isinstance(value, list) else value

        for properties in filter(None, self._made):
            properties.update(linked(properties))

    def _members(self, entries: list[PropertyEntry], depth: int) -> Properties:
        by_name: dict[str, list[PropertyEntry]] = {}
        for entry in entries:
            by_name.setdefault(entry.name, []).append(entry)
        members = {}
        for name, versions in by_name.items():
            with within(f'property "{name}"'):
                members[name] = self._value(versions, depth)
        return members

    def _value(self, versions: list[PropertyEntry], depth: int) -> Any:
        """The value of a property's last version. One with no type, as in a class in JSON, has the others' type."""
        self._count += 1
        if depth > DEEPEST or self._count > MOST_VALUES:
            raise ValueError(f"properties are past the limit of {MOST_VALUES:,} values, nested {DEEPEST} deep")
        last = versions[-1]
        typed = next((entry for entry in reversed(versions) if entry.type), last)
        kind, value, folder = typed.type, "" if last.value is None else last.value, last.folder
        if kind == "class" or isinstance(value, dict):
            members = list(self._classes.get(typed.propertytype, ()))
            for entry in versions:
                if isinstance(entry.value, dict):
                    members += [PropertyEntry(entry.folder, name, part) for name, part in entry.value.items()]
                elif entry.type == "class":
                    members += _entries(checked(entry.value or [], list[TiledProperty]), entry.folder)
            return self._members(members, depth + 1)
        if kind == "list" or isinstance(value, list):
            items = [item if isinstance(item, dict) else {"value": item} for item in checked(value or [], list[Any])]
            return [self._value(_entries([checked(item, TiledProperty)], folder), depth + 1) for item in items]
        if kind in _NUMERIC:
            number: Any = checked(0 if value == "" else value, _NUMERIC[kind])
            return ObjectId(number) if kind == "object" else number
        if kind == "color":
            return color(checked(value, str))
        if kind == "file":
            return value or None if not value or "://" in checked(value, str) else beside(folder, value)
        return value
