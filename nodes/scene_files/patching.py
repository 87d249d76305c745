"""Making a scene file say other things, with the least change to its text."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nodes.core.construction import Table
from nodes.scene_files import writing
from nodes.scene_files.comments import with_comments
from nodes.scene_files.document import ROOT, SceneDocument, parsed, plain
from nodes.scene_files.statements import Statement, statements

Steps = tuple[str, ...]
Block = list[Statement]
"""The header of a node or of a shared value, its keys, and its inner tables."""
_OVERRULING = {"position": ("x", "y", "world_position")}


class Patch:
    """A copy of a file's tables. Change them, and `source` gives the file with only those changes."""

    def __init__(self, source: str, file: Path) -> None:
        self._source = source
        self._old = parsed(plain(source), file)
        self.tables: dict[str, Table] = copy.deepcopy(self._old.tables)
        self.shared: dict[str, Table] = copy.deepcopy(self._old.shared)
        self.origins: dict[str, str] = {path: path for path in self.tables}
        """For a table, the path of the old one whose text it starts from."""

    def set(self, path: str, key: str, value: Any) -> None:
        table = self.tables.setdefault(path, {})
        for other in _OVERRULING.get(key, ()):
            self._pop(table, other)
        (table["set"] if key in table.get("set", ()) else table)[key] = value

    def unset(self, path: str, key: str) -> None:
        table = self.tables.get(path, {})
        for each in (key, *_OVERRULING.get(key, ())):
            self._pop(table, each)
        if not table and path != ROOT:
            self.tables.pop(path, None)

    @staticmethod
    def _pop(table: Table, key: str) -> None:
        table.pop(key, None)
        if table.get("set", {}).pop(key, None) is not None and not table["set"]:
            del table["set"]

    def source(self) -> str:
        old = self._old
        if list(self.tables) == list(old.tables) and _is_same([self.tables, self.shared], [old.tables, old.shared]):
            return self._source
        text = plain(self._source)
        if (blocks := _blocks(text, old)) is None:
            blocks = _blocks(with_comments(text, writing.as_text(old.tables, old.shared)), old)
            assert blocks is not None
        patched = "".join(self._arranged(blocks))
        return writing.styled_as(self._source, patched if text.endswith("\n") else patched.removesuffix("\n"))

    def _arranged(self, blocks: Mapping[Steps, Block]) -> list[str]:
        """The nodes take their new order, in the places that nodes had. All else stays where it is."""
        nodes = [self._node(path, blocks) for path in reversed(self.tables) if path != ROOT]
        *top, end = blocks[()]
        parts = [_text(top)]
        if ("root",) not in blocks and self.tables[ROOT]:
            parts.append(self._node(ROOT, blocks))
        for steps, block in blocks.items():
            if steps == ("root",):
                parts.append(self._node(ROOT, blocks))
            elif steps[:1] == ("shared",):
                parts.append(_text(_patched(block, steps, self._old.shared[steps[1]], self.shared[steps[1]])))
            elif steps and nodes:
                parts.append(nodes.pop())
        return [*parts, *reversed(nodes), end.above]

    def _node(self, path: str, blocks: Mapping[Steps, Block]) -> str:
        origin = self.origins.get(path)
        if origin is None or _steps_to(origin) not in blocks:
            return "\n" + writing.as_text({path: self.tables[path]}, {}).partition("\n\n")[2]
        steps = _steps_to(origin)
        block = _patched(blocks[steps], steps, self._old.tables[origin], self.tables[path])
        return _text(block if path == origin else [_moved(each, path) if each.is_header else each for each in block])


def _steps_to(path: str) -> Steps:
    return ("root",) if path == ROOT else ("node", path)


def _owner(steps: Steps) -> Steps:
    return steps[:1] if steps[:1] == ("root",) else steps[:2]


def _blocks(text: str, document: SceneDocument) -> dict[Steps, Block] | None:
    """None if some node or shared value has no header of its own, as in `node.Door = { type = "Node" }`."""
    blocks: dict[Steps, Block] = {(): []}
    for each in statements(text):
        blocks.setdefault(_owner(each.table), []).append(each)
    wanted = {_steps_to(path) for path, table in document.tables.items() if table or path != ROOT}
    wanted |= {("shared", name) for name in document.shared}
    headed = {steps for steps, block in blocks.items() if steps and block[0].table == steps}
    return blocks if headed == blocks.keys() - {()} and wanted <= headed <= {*wanted, ("root",)} else None


def _text(block: Block) -> str:
    return "".join(each.above + each.text + "\n" * bool(each.text) for each in block)


def _is_same(a: Any, b: Any) -> bool:
    """As `==`, but true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_is_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_is_same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def _patched(block: Block, steps: Steps, old: Table, new: Table) -> Block:
    """The block, in which the table at `steps` has gone from `old` to `new`."""
    for key in {**old, **new}:
        if key in old and key in new and _is_same(old[key], new[key]):
            continue
        here = (*steps, key)
        own = [each for each in block if each.steps[: len(here)] == here]
        if key in new and len(own) == 1 and own[0].steps == here and not own[0].is_header:
            block = [_with_value(each, new[key]) if each is own[0] else each for each in block]
        elif own and new.get(key) and isinstance(new[key], dict) and isinstance(old[key], dict):
            block = _patched(block, here, old[key], new[key])
        else:
            block = [_only_comments(each) if each in own else each for each in block]
            block = _with_key(block, here, new[key]) if key in new else block
    return block


def _with_value(statement: Statement, value: Any) -> Statement:
    last = [comment for comment in statement.comments[-1:] if statement.text.endswith(comment)]
    inner = "".join(f"{each.lstrip()}\n" for each in statement.comments[: len(statement.comments) - len(last)])
    text = statement.head + writing.value_text(value) + "".join(last)
    return statement._replace(above=statement.above + inner, text=text, comments=last)


def _only_comments(statement: Statement) -> Statement:
    """What stays of a line that goes."""
    above = statement.above if statement.above.strip() else ""
    comments = "".join(f"{comment.lstrip()}\n" for comment in statement.comments)
    return Statement((statement.place[0], ("",)), above + comments, "", "", [])


def _with_key(block: Block, steps: Steps, value: Any) -> Block:
    """Add a key as the last line of the innermost table that leads to it."""
    header = max((each for each in block if each.is_header and each.table == steps[: len(each.table)]), key=_depth)
    at = max(index for index, each in enumerate(block) if each.place[0] == header.place[0]) + 1
    key, indent = steps[len(header.table) :], block[at - 1].text.removesuffix(block[at - 1].text.lstrip())
    is_section = key in (("connect",), ("set",))
    values = {(*key, name): item for name, item in value.items()} if is_section else {key: value}
    lines = []
    for names, item in values.items():
        head = f"{indent}{'.'.join(map(writing.key_text, names))} = "
        lines.append(Statement((header.place[0], names), "", head + writing.value_text(item), "", [], head))
    return [*block[:at], *lines, *block[at:]]


def _depth(statement: Statement) -> int:
    return len(statement.table)


def _moved(header: Statement, path: str) -> Statement:
    code = header.code.strip()
    brackets, names = 1 + code.startswith("[["), ".".join(map(writing.key_text, ("node", path, *header.table[2:])))
    return header._replace(text=header.text.replace(code, "[" * brackets + names + "]" * brackets, 1))
