"""Rearranges mypyc's C into translation units that compile in parallel, and that a change elsewhere leaves alone.

mypyc gives all modules one header and one numbered table of literals, so a new function or string would alter every
module's C. Here a unit has a table of its own, and only the declarations that it uses. Its text is then all that its
object file depends on.
"""

import re
from collections import defaultdict
from pathlib import Path

# Each unit reads Python's headers anew, so fewer modules in one would slow a whole build, and more a small one.
MODULES_IN_A_UNIT = 5

_NAME = re.compile(r"[A-Za-z_]\w*")
_LITERAL = re.compile(r"\bCPyStatics\[(\d+)\]")
_INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
_DECLARATION = re.compile(
    r"^(?:#ifndef MYPYC_DECLARED.*\n.*\n)?typedef struct .*\n(?:    .*\n)*\} (?P<type>\w+);\n(?:#endif\n)?"
    r"|^(?:extern|int) [^(\[;]*?(?P<value>\w+)[(\[;].*\n",
    re.MULTILINE,
)
# Visual C++ has no option that forbids a fused multiply-add in all of its versions.
_PRELUDE = "#ifdef _MSC_VER\n#pragma fp_contract(off)\n#endif\n"


def by_package(modules: list[str]) -> dict[str, list[str]]:
    packages = defaultdict(list)
    for module in modules:
        packages[module.rpartition(".")[0]].append(module)
    return packages


def library_units(folder: Path, library: str, modules: list[str]) -> list[str]:
    """The units of a shared library, from the folder that `generate` has filled."""
    *package, name = library.split(".")
    main, *headers = (
        _read(folder.joinpath(*package, file))
        for file in (f"__native_{name}.c", f"__native_{name}.h", f"__native_internal_{name}.h")
    )
    header = _Header("".join(headers))
    units, tables, copies = [_PRELUDE + _read(folder / "runtime.c")], [], []
    for members in by_package(modules).values():
        for start in range(0, len(members), MODULES_IN_A_UNIT):
            names = [module.replace(".", "___") for module in members[start : start + MODULES_IN_A_UNIT]]
            table = f"CPyStatics_{names[0]}"
            code, literals = _with_own_literals("".join(_read(folder / f"__native_{n}.c") for n in names), table)
            units.append(header.declare(code, f"extern PyObject *{table}[];\n"))
            size = len(literals)
            tables.append(f"PyObject *{table}[{size}];\nstatic const int {table}_from[] = {{{', '.join(literals)}}};\n")
            copies.append(f"    for (int i = 0; i < {size}; i++) {table}[i] = CPyStatics[{table}_from[i]];\n")
    before, after = main.split("    is_initialized = 1;\n")
    return [*units, header.declare("".join([before, *copies, "    is_initialized = 1;\n", after]), "".join(tables))]


def shim_unit(folder: Path, modules: list[str]) -> str:
    """The entry points of one package's modules, each of which calls the library. One binary then serves them all."""
    shims = "".join(_read(folder.joinpath("shims", *module.split(".")).with_suffix(".c")) for module in modules)
    return re.sub(r".*PyInit___init__.*", "", shims)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _with_own_literals(code: str, table: str) -> tuple[str, list[str]]:
    """Number a unit's literals from 0. Also returns their old numbers, in the new order."""
    numbers: dict[str, int] = {}
    code = _LITERAL.sub(lambda found: f"{table}[{numbers.setdefault(found[1], len(numbers))}]", code)
    return code, list(numbers)


class _Header:
    def __init__(self, text: str) -> None:
        self.includes = "".join(line for line in _INCLUDE.findall(text) if "__native" not in line)
        self.declarations = [(found["type"] or found["value"], found[0]) for found in _DECLARATION.finditer(text)]

    def declare(self, code: str, more: str) -> str:
        """Put the declarations that some code needs in front of it, in place of the whole header."""
        code = _INCLUDE.sub("", code)
        used, needed = set(_NAME.findall(code)), [more]
        for name, declaration in reversed(self.declarations):  # a declaration names only earlier ones
            if name in used:
                used.update(_NAME.findall(declaration))
                needed.append(declaration)
        # What is hidden is known to be in this library, and is reached without a table of addresses.
        push, pop = (f"#ifdef __GNUC__\n#pragma GCC visibility {word}\n#endif\n" for word in ("push(hidden)", "pop"))
        return "".join([_PRELUDE, self.includes, push, *reversed(needed), pop, code])
