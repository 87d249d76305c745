"""The Pythons that the engine can be compiled for."""

import importlib
import os
import re
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reactor_build.compilers import BuildError, Compiler, UnixCompiler, VisualC, run

# mingw-w64 with the C runtime that Python uses, the UCRT, in place of its own choice. The libraries go last.
MINGW = ("x86_64-w64-mingw32-gcc-win32", "-D_UCRT", "-D__MSVCRT_VERSION__=0xE00", "-D__USE_MINGW_ANSI_STDIO=0")
MINGW_LIBRARIES = ("-nodefaultlibs", "-lmingw32", "-lgcc", "-lgcc_eh", "-lmingwex", "-lucrt", "-lkernel32")
# gcc links on every core if `make` is installed, and on one if not.
_GCC_LTO = ("-flto=auto",)


@dataclass(frozen=True)
class Target:
    python: str
    """The version, as in "3.11"."""
    suffix: str
    """What ends the file name of an extension module, as in ".cp311-win_amd64.pyd"."""
    compiler: Compiler
    pointer_size: int = 8


def native() -> Target:
    """The Python that is running. It honours CC, CFLAGS and the other variables that setuptools reads."""
    variable = sysconfig.get_config_var
    python = sysconfig.get_python_version() + ("t" if variable("Py_GIL_DISABLED") else "")
    headers = [Path(folder) for folder in dict.fromkeys(map(sysconfig.get_path, ("include", "platinclude")))]
    if not (headers[0] / "Python.h").exists():
        raise BuildError(f"Python's headers are not installed in {headers[0]}")
    compiler = _visual_c(headers) if sys.platform == "win32" else _unix(headers)
    return Target(python, variable("EXT_SUFFIX"), compiler, 8 if sys.maxsize > 2**32 else 4)


def windows(prefix: Path) -> Target:
    """The 64-bit Windows Python in a folder that has its `include` and `libs`, through mingw-w64."""
    found = [name for path in prefix.glob("libs/*.lib") if (name := re.fullmatch(r"python3(\d+)\.lib", path.name))]
    if not found:
        raise BuildError(f"{prefix} is not a Python for Windows: it has no import library in libs")
    library, minor = prefix.absolute() / "libs" / found[0][0], found[0][1]
    compiler = UnixCompiler(
        # gcc would make one call of a sine and a cosine, to a `sincos` that only mingw-w64 has.
        [*MINGW, "-DMS_WIN64", "-fno-builtin-sin", "-fno-builtin-cos", "-I", prefix.absolute() / "include"],
        [*MINGW, "-shared", "-s", "-Wl,--no-insert-timestamp"],
        # Which of these functions the import library has already depends on the version of mingw-w64.
        [Path(__file__).with_name("ucrt_maths.s"), "-Wl,--allow-multiple-definition", library, *MINGW_LIBRARIES],
        _GCC_LTO,
    )
    return Target(f"3.{minor}", f".cp3{minor}-win_amd64.pyd", compiler)


def _unix(headers: list[Path]) -> UnixCompiler:
    found = _distutils("ccompiler").new_compiler()
    _distutils("sysconfig").customize_compiler(found)
    compiler, linker = found.compiler_so, found.linker_so
    whole_program: tuple[str, ...] = _GCC_LTO
    if "clang" in run([compiler[0], "--version"]):
        # Apple's linker reads clang's intermediate code. Another system's may not.
        whole_program = ("-flto=thin",) if sys.platform == "darwin" else ()
    if sys.platform == "darwin" and (oldest := os.environ.get("MACOSX_DEPLOYMENT_TARGET")):
        compiler.append(f"-mmacosx-version-min={oldest}")  # clang reads the variable too, but a cache key would miss it
    includes = [part for folder in headers for part in ("-I", folder)]
    return UnixCompiler([*compiler, *includes], linker, (), whole_program)


def _visual_c(headers: list[Path]) -> VisualC:
    found = _distutils("ccompiler").new_compiler()
    try:
        found.initialize()
    except Exception as error:  # whose class, where there is no Visual Studio, differs between releases of setuptools
        raise BuildError(str(error)) from None
    return VisualC(found, headers, [Path(sys.base_exec_prefix, "libs")])


def _distutils(module: str) -> Any:
    importlib.import_module("setuptools")  # which supplies distutils
    return importlib.import_module(f"distutils.{module}")
