"""The reference's Markdown. griffe reads the signatures and docstrings from the source."""

import re
from collections.abc import Iterator
from pathlib import Path

import griffe

from tools.reference import signatures
from tools.reference.properties import property_lines, table_of
from tools.reference.surface import GIVEN, LISTED_UNDER, PAGES

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs" / "reference"
COMMAND = "python -m tools.reference"
NOTICE = f"<!-- Made from the source by `{COMMAND}`. Edit the docstrings, and not this file. -->"


class Reference:
    def __init__(self) -> None:
        loader = griffe.GriffeLoader(search_paths=[ROOT], allow_inspection=False)
        for package in PAGES:
            if "." not in package:
                loader.load(package)
        self.entries = {package: _entries(loader.modules_collection[package]) for package in PAGES}
        self._links: dict[str, str] = {}
        for package, entries in self.entries.items():
            for entry in entries:
                self._links[entry.path] = f"[`{entry.name}`]({package}.md#{_anchor(entry, entries)})"

    def files(self) -> dict[str, str]:
        pages = {f"{package}.md": self._page(package) for package in PAGES} | {"README.md": self._index()}
        return {name: "\n\n".join([NOTICE, *filter(None, parts)]) + "\n" for name, parts in pages.items()}

    def _index(self) -> Iterator[str]:
        yield "# API reference"
        yield (
            "Signatures and docstrings, by package. The [manual](../../README.md#the-manual) explains how they work "
            "together.\nWhat is in neither is the engine's own, and may change in any release."
        )
        rows = (f"| [`{package}`]({package}.md) | {page.subject} |" for package, page in PAGES.items())
        yield "\n".join(["| package | has |", "| --- | --- |", *rows])
        yield (
            "A class lists what it adds to those that it extends. One with no constructor here is made by the engine, "
            "or takes\nthe arguments of its base or its own fields. `**options` stands for the keywords that its type "
            "lists."
        )
        yield (
            "A node's constructor also takes each of its properties as a keyword. `size: Pair -> Vector = (1, 1)` is a "
            "property\nthat takes a `Pair`, reads as a `Vector`, and starts as `(1, 1)`. Only the constructor sets one "
            "that is marked fixed."
        )

    def _page(self, package: str) -> Iterator[str]:
        entries = self.entries[package]
        yield f"# `{package}`"
        yield f"{PAGES[package].subject} Part of the [API reference](README.md)."
        yield ", ".join(f"[{entry.name}](#{_anchor(entry, entries)})" for entry in entries)
        for entry in entries:
            yield f"## {entry.name}"
            if isinstance(entry, griffe.Class):
                yield from self._class(entry, is_made=entry.name not in GIVEN.get(package, "").split())
            else:
                yield _code(entry)
                yield _docstring(entry)
                if isinstance(entry, griffe.Function):
                    yield from self._keywords(entry)

    def _class(self, entry: griffe.Class, *, is_made: bool) -> Iterator[str]:
        """A base that is not in the reference has its members shown here, as the class's own."""
        shown = [base for base in entry.mro() if base.path in self._links and base.name not in LISTED_UNDER]
        inherited = [ancestor for base in shown for ancestor in base.mro()]
        own = [entry, *(base for base in entry.mro() if base not in shown + inherited)]
        nearest = [self._links[base.path] for base in shown if base not in inherited]
        facts = [f"Extends {' and '.join(nearest)}."] if nearest else []

        constructor = next((each.members["__init__"] for each in own if "__init__" in each.members), None)
        if is_made and isinstance(constructor, griffe.Function):
            yield f"`{signatures.call(constructor, entry.name)}`"
            facts += self._keywords(constructor)
        yield _docstring(entry)
        if is_made and constructor and constructor.parent is entry:
            yield _docstring(_defined(constructor))
        if any("__await__" in each.members for each in own):
            facts.append("It can be awaited.")
        if heir := LISTED_UNDER.get(entry.name):
            yield f"Its members are listed under [`{heir}`](#{heir.lower()})."
            return
        yield " ".join(facts)

        members: dict[str, griffe.Object] = {}
        properties = table_of(entry)
        for each in own:
            for name, member in each.members.items():
                repeated = not member.docstring and any(name in base.members for base in shown + inherited)
                if isinstance(member, griffe.Object) and signatures.is_public(name, each) and not repeated:
                    members.setdefault(name, member)
        yield from _members(
            [each for name, each in members.items() if name not in properties], property_lines(entry, shown)
        )

    def _keywords(self, function: griffe.Function) -> Iterator[str]:
        """Say what a function's `**options` are: by a link to their type if the reference has it, or one by one."""
        for parameter in function.parameters:
            kind = parameter.annotation
            if isinstance(kind, griffe.ExprSubscript) and str(kind.left) == "Unpack":
                keywords = signatures.class_named(kind.slice, function)
                listed = []
                for each in [keywords, *keywords.mro()] if keywords else []:
                    if each.path in self._links:
                        listed.append(self._links[each.path])
                        break
                    listed += [_code(_defined(member)) for member in each.members.values()]
                yield f"Takes {', '.join(listed)}."


def _members(members: list[griffe.Object], properties: list[str]) -> Iterator[str]:
    """Attributes that have no docstring share a paragraph. Then come the properties, and then the other members."""
    bare = [each for each in members if each.is_attribute and not each.docstring]
    if bare:
        yield f"Has {', '.join(map(_code, bare))}."
    lines = (f"- {_code(each)}: {' '.join(_docstring(each).split())}" for each in members if each not in bare)
    yield "\n".join(line.removesuffix(": ") for line in (*properties, *lines))


def _entries(module: griffe.Module) -> list[griffe.Object]:
    names = PAGES[module.path].only.split() or [str(name) for name in module.exports or ()]
    return [_defined(module[name]) for name in sorted(names, key=lambda name: (name.lower(), name))]


def _defined(found: griffe.Object | griffe.Alias) -> griffe.Object:
    return found.final_target if isinstance(found, griffe.Alias) else found


def _anchor(entry: griffe.Object, entries: list[griffe.Object]) -> str:
    """Anchors ignore case, so `script` is numbered after `Script`."""
    earlier = sum(other.name.lower() == entry.name.lower() for other in entries[: entries.index(entry)])
    return entry.name.lower() + (f"-{earlier}" if earlier else "")


def _code(entry: griffe.Object) -> str:
    if isinstance(entry, griffe.Function):
        return " or ".join(f"`{signatures.call(form)}`" for form in entry.overloads or [entry])
    if isinstance(entry, griffe.Attribute):
        write = signatures.alias if isinstance(entry.parent, griffe.Module) else signatures.attribute
        return f"`{write(entry)}`"
    return f"`{entry.name}`"


def _docstring(entry: griffe.Object) -> str:
    text = entry.docstring.value if entry.docstring else ""
    lines = [line for line in text.split("\n") if not _explains_an_internal_parameter(line, entry)]
    return re.sub(r"\bdocs/([\w-]+)\.md", r"[docs/\1.md](../\1.md)", "\n".join(lines))


def _explains_an_internal_parameter(line: str, entry: griffe.Object) -> bool:
    named = re.match(r"`(\w+)`: ", line)
    return named is not None and not signatures.is_public(named[1], entry.parent)
