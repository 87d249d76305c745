"""The C compilers, with the options that keep compiled arithmetic equal to Python's."""

import os
import platform
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

# A `Path` counts in cache keys by its contents, and a `str` by its spelling.
Command = Sequence[str | Path]

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A fused multiply-add rounds once where Python rounds twice, and the two would drift apart.
# mypyc reaches one object through the structs of its class and of its bases, which C takes for two objects.
_EXACT = ("-fno-fast-math", "-ffp-contract=off", "-fno-strict-aliasing", "-fwrapv")


class BuildError(Exception):
    """The engine could not be compiled. The message says what was missing, or what the compiler said."""


def run(command: Command, cwd: Path | None = None, **variables: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    except FileNotFoundError:
        raise BuildError(f"{command[0]} is not installed") from None
    if done.returncode:
        raise BuildError(f"{Path(command[0]).name} failed:\n{done.stdout[-4000:].strip()}")
    return done.stdout


class Compiler(Protocol):
    def identity(self, level: int) -> object:
        """All that decides what the compiler makes, as a cache key. Raises `BuildError` if it is not installed."""

    def compile(self, source: Path, output: Path, runtime: Path, level: int) -> None:
        """Compile a C file into an object file beside it. `runtime` is the folder of mypyc's headers."""

    def link(self, objects: list[Path], output: Path, level: int) -> None:
        """Link an extension module."""


@dataclass(frozen=True)
class UnixCompiler:
    """gcc, clang, or another compiler that takes their options."""

    compiler: Command
    """The command that compiles, with the folder of Python's headers."""
    linker: Command
    """The command that links a shared library."""
    libraries: Command = ()
    """What follows the object files when linking."""
    whole_program: Sequence[str] = ()
    """The options for link-time optimisation, which level 3 adds to both commands."""

    def identity(self, level: int) -> object:
        version = run([self.compiler[0], "--version"])
        return [version, platform.machine(), self._compile(level), self._link(level), self.libraries]

    def compile(self, source: Path, output: Path, runtime: Path, level: int) -> None:
        run([*self._compile(level), f"-I{runtime}", "-c", source.name, "-o", output.name], cwd=source.parent)

    def link(self, objects: list[Path], output: Path, level: int) -> None:
        run([*self._link(level), *objects, *self.libraries, "-o", output.name], cwd=output.parent)

    def _compile(self, level: int) -> Command:
        plain = ["-g0", "-DNDEBUG", "-fvisibility=hidden", "-Wno-all", "-Werror=implicit-function-declaration"]
        return [*self.compiler, *plain, *_EXACT, f"-O{level}", *(self.whole_program if level == 3 else ())]

    def _link(self, level: int) -> Command:
        return [*self.linker, *([*_EXACT, "-O3", *self.whole_program] if level == 3 and self.whole_program else [])]


class VisualC:
    """Microsoft's compiler, as setuptools has found it."""

    def __init__(self, found: Any, headers: list[Path], libraries: list[Path]) -> None:
        self._found, self._headers, self._libraries = found, headers, libraries

    def identity(self, level: int) -> object:
        return [self._compile(level), self._found.ldflags_shared]  # the compiler's path holds its version

    def compile(self, source: Path, output: Path, runtime: Path, level: int) -> None:
        run([*self._compile(level), f"/I{runtime}", source, f"/Fo{output}"], PATH=self._found._paths)

    def link(self, objects: list[Path], output: Path, level: int) -> None:
        folders = [f"/LIBPATH:{folder}" for folder in (*self._libraries, *self._found.library_dirs)]
        command = [self._found.linker, *self._found.ldflags_shared, *folders, *objects, f"/OUT:{output}"]
        run(command, PATH=self._found._paths)

    def _compile(self, level: int) -> Command:
        # /fp:strict would refuse INFINITY in a table of constants. Each unit forbids fusing with a pragma instead.
        options = ["/c", "/nologo", "/MD", "/DNDEBUG", "/fp:precise", "/utf-8", "/bigobj", "/we4013"]
        speed = ["/Od"] if level == 0 else ["/O2", "/GL"] if level == 3 else ["/O2"]
        folders = [part for folder in (*self._headers, *self._found.include_dirs) for part in ("/I", folder)]
        return [self._found.cc, *options, *speed, *folders]
