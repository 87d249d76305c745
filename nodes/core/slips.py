"""Warnings for the slips in a node class that raise nothing: a script with no mark, `update`, and a misspelt property.

Each is a name that the game's source gives and never uses. A name that is used anywhere is taken to be meant.
"""

import difflib
import inspect
import linecache
import logging
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType

from nodes.core.properties import properties_of
from reactor import current_runtime, script_names
from reactor.cli.target import outermost_package
from reactor.source_files import is_users_own, line_of, lines_of

log = logging.getLogger("reactor")

_EACH_TICK = "Write an `async def` that is marked @script, with `async for seconds in self.game.tick:` in it."
_AT_FIRST = "Name it `start`."
_DRAWING = "Add a Sprite or a Sketch, which are drawn for you, or override `on_paint(self, canvas)`."
_KEYS = 'Wait for an action in a script, with `async for _ in self.input["jump"].pressed:`.'
OTHER_ENGINES_HOOKS = {
    **dict.fromkeys(("update", "on_update", "fixed_update", "process", "physics_process"), _EACH_TICK),
    **dict.fromkeys(("ready", "setup", "start"), _AT_FIRST),
    "init": "Name it `__init__`, with two underscores on each side.",
    **dict.fromkeys(("draw", "on_draw"), _DRAWING),
    **dict.fromkeys(("on_key_press", "unhandled_input"), _KEYS),
}
LIKENESS = 0.8
"""How near a name has to be to a property's, by `difflib`."""


def check_class(cls: type) -> None:
    """Warn of the slips in the body of one of a game's classes. A packed game has been checked as it was written."""
    for name, member in vars(cls).items():
        function = inspect.unwrap(member) if inspect.isfunction(member) else None
        if not (inspect.isfunction(function) and function.__name__ == name):
            continue
        code = function.__code__
        if getattr(sys, "frozen", False) or not is_users_own(code.co_filename):
            continue
        for line, slip in (*_never_called(cls, name, function), *_misspelt(cls, function)):
            log.warning('%s\n  File "%s", line %d', slip, code.co_filename, line)


def _never_called(cls: type, name: str, method: FunctionType) -> Iterator[tuple[int, str]]:
    code = method.__code__
    if name in script_names(cls) or any(hasattr(base, name) for base in cls.__mro__[1:]):
        return
    if line_of(code.co_filename, code.co_firstlineno).startswith("@"):  # the decorator has it, and may call it
        return
    advice = OTHER_ENGINES_HOOKS.get(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_"))
    if inspect.iscoroutinefunction(method) and code.co_argcount == 1 and not name.startswith("__"):
        advice = "Put @script on the line above it, so that it starts with its node."
    if advice is not None and not _is_used(name, code.co_filename):
        yield code.co_firstlineno, f"{cls.__name__}.{name} never runs, since nothing calls it. {advice}"


def _misspelt(cls: type, method: FunctionType) -> Iterator[tuple[int, str]]:
    """Writes to `self`, and to the nodes that it keeps or makes, as in `self.bird.velocty = 0`."""
    code = method.__code__
    last = max((line for _, _, line in code.co_lines() if line), default=0)
    lines = lines_of(code.co_filename)[code.co_firstlineno - 1 : last]
    for number, text in enumerate(lines):
        if (write := re.match(r"\s*(?:(?:if|else)\b[^#]*?:\s*)?((?:self\.)?\w+)\.(\w+)\s*=(?!=)", text)) is None:
            continue
        variable, name = write.groups()
        scope = _text_of(code.co_filename) if "." in variable else "".join(lines)
        holder = cls if variable == "self" else _type_of(variable, scope, method)
        if holder is None or hasattr(holder, name) or _mentions(name, _text_of(code.co_filename)):
            continue
        near = difflib.get_close_matches(name, properties_of(holder), n=1, cutoff=LIKENESS)
        if near and not name.startswith("_") and not _is_used(name, code.co_filename):
            slip = f'{holder.__name__} has no property "{name}", and nothing reads it (did you mean "{near[0]}"?)'
            yield code.co_firstlineno + number, slip


def _type_of(variable: str, scope: str, method: FunctionType) -> type | None:
    """The class in `self.bird = self.add(Bird())`, if the text of the scope gives that variable no other."""
    pattern = rf"(?<![\w.]){re.escape(variable)}\s*=(?!=)\s*(?:[\w.]+\.add\()?(?:(\w+)\((?!.*\)\.add\())?"
    names = set(re.findall(pattern, scope))
    kind = method.__globals__.get(names.pop()) if len(names) == 1 else None
    return kind if isinstance(kind, type) else None


def _is_used(name: str, file: str) -> bool:
    """Whether the game's code may use an attribute: by its name, or by one that `file` works out."""
    text = _text_of(file)
    if _mentions(name, text) or re.search(r"\b(getattr|vars|dir|getmembers|__dict__)\b", text):
        return True
    return any(_mentions(name, _text_of(other)) for other in _files_with(Path(file)))


def _mentions(name: str, text: str) -> bool:
    """Whether the text reads an attribute, has its name in a string, or uses it as a value, as a class's body can."""
    read = rf"(?<!\bgame)(?<!\btrio)\.{name}\b(?!\s*=(?!=))"  # `game.run` and `trio.run` are no node's
    quoted, value = rf"""["']{name}["'.]""", rf"= {name}\b|[(\[{{,:]\s*{name}\s*[,:)\]}}]"
    return name in text and re.search(f"{read}|{quoted}|{value}", text) is not None


def _text_of(file: str) -> str:
    return "".join(lines_of(file))


def _files_with(file: Path) -> Iterator[str]:
    """The package that has `file`, and the loaded modules or notebook cells that lie beside it or the game."""
    package, runtime = outermost_package(file), current_runtime()
    game = package if runtime is None else outermost_package(runtime.game.description.folder / "__init__.py")
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in tuple(sys.modules.values()))
    for name in (*modules, *linecache.cache):
        if isinstance(name, str) and name.startswith((str(package.parent), str(game.parent))) and is_users_own(name):
            yield name
    if package != file:
        yield from map(str, package.rglob("*.py"))
