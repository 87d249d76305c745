"""`python -m reactor new NAME`."""

import json
import keyword
import os
import pkgutil
import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from string import Template

from reactor.cli.arguments import COMMANDS, Parser
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES
from reactor.errors import ReactorError
from reactor.scratch import scratch_folder
from reactor.spelling import WINDOWS_DEVICE

TEMPLATE = Path(__file__).parent / "template"
LONGEST_NAME = 40


def new(argv: Sequence[str]) -> int:
    parser = Parser(prog="reactor new", description="Make a folder with a small game and its tests.")
    parser.add_argument("name", help="of the folder, and of the package in it, such as star_catcher")
    name: str = parser.parse_args(argv).name
    if (problem := _problem(name)) is not None:
        raise ReactorError(f'a game cannot be called "{name}": {problem}.{_suggestion(name)}')
    if os.path.lexists(name):
        raise ReactorError(f'"{name}" is there already, and `new` overwrites nothing: choose another name')
    try:
        # Made aside and then renamed, so that it is there whole or not at all.
        with scratch_folder(Path(), ".new-") as scratch:
            _fill(scratch / name, name)
            (scratch / name).rename(name)
    except OSError as error:
        raise ReactorError(f'cannot make "{name}" in {Path.cwd()}: {error.strerror}') from None
    print(f"Made {name}. To play it and to test it:\n\n  cd {name}\n  python -m reactor {name}\n  pytest")
    return 0


def _problem(name: str) -> str | None:
    folded = name.lower()  # macOS and Windows ignore the letter case of folders
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9_]*[A-Za-z0-9])?", name):
        return (
            "it names a Python package, so it takes only ASCII letters, digits and underscores, "
            "starts with a letter, and does not end with an underscore"
        )
    if len(name) > LONGEST_NAME:
        return f"it is longer than {LONGEST_NAME} characters"
    if keyword.iskeyword(name):
        return "that is one of Python's keywords"
    if folded in {*ENGINE_PACKAGES, "demos", "pytest_reactor"}:
        return "it would shadow the engine's own package of that name"
    if folded in {*map(str.lower, sys.stdlib_module_names), "test"}:
        return "it would shadow a module of Python's standard library"
    if folded in COMMANDS:
        return f"`python -m reactor {folded}` is a command"
    if folded in ("tests", "conftest", "dist", "build"):
        return "a project needs that name for something else"
    if WINDOWS_DEVICE.match(name):
        return "Windows allows no folder of that name"
    elsewhere = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()]
    if any(module.name.lower() == folded for module in pkgutil.iter_modules(elsewhere)):
        return "it would shadow an installed package of that name"
    return None


def _suggestion(name: str) -> str:
    plain = "_".join(re.findall(r"[a-z0-9]+", name.lower()))
    candidates = (plain, f"my_{plain}") if name.isascii() else ()
    return next((f" Try {candidate}." for candidate in candidates if _problem(candidate) is None), "")


def _fill(folder: Path, name: str) -> None:
    installed = ENGINE_FOLDER.is_relative_to(Path(sysconfig.get_path("purelib")).resolve())
    engine = json.dumps(str(ENGINE_FOLDER), ensure_ascii=False)
    values = {
        "name": name,
        "title": " ".join(word[:1].upper() + word[1:] for word in name.split("_") if word),
        "mypy_path": "" if installed else f"mypy_path = [{engine}]  # mypy cannot follow an editable install\n",
    }
    for source in sorted(path for path in TEMPLATE.rglob("*") if path.is_file()):
        parts = source.relative_to(TEMPLATE).parts
        path = folder.joinpath(*({"NAME": name, "gitignore.in": ".gitignore.in"}.get(part, part) for part in parts))
        path.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".in":
            text = Template(source.read_text("utf-8")).substitute(values)
            path.with_suffix("").write_text(text, "utf-8", newline="\n")
        else:
            path.write_bytes(source.read_bytes())
