"""Has `reactor_build` compile the engine's inner loops. The rest of the distribution is in pyproject.toml.

Without a working C compiler, or with REACTOR_PURE=1, they are installed as plain Python. REACTOR_COMPILE=required makes
the first of those an error, and REACTOR_COMPILE=later leaves the compiling of an editable install to make.py.
MYPYC_OPT_LEVEL=0 compiles sooner, into slower code with the same results.
"""

import os
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

sys.path.insert(0, str(Path(__file__).resolve().parent))
from reactor_build import BuildError, build
from reactor_build.cache import cache_folder
from reactor_build.checkout import delete_binaries
from reactor_build.sources import ROOT

PURE = os.environ.get("REACTOR_PURE") == "1"
COMPILE = os.environ.get("REACTOR_COMPILE")
if COMPILE not in (None, "required", "later") or (PURE and COMPILE == "required"):
    sys.exit(f"REACTOR_COMPILE is required or later, and cannot be required with REACTOR_PURE=1. It is {COMPILE!r}.")


def can_write(folder: Path) -> bool:
    return os.access(next(path for path in (folder, *folder.parents) if os.path.isdir(path)), os.W_OK)  # noqa: PTH112


class WithBinaries(Distribution):
    def has_ext_modules(self) -> bool:
        # An editable install has to reach `Compile` even when pure, since binaries in the checkout shadow the sources.
        return not PURE or "editable_wheel" in self.commands


class Compile(build_ext):
    def run(self) -> None:
        in_place = self.inplace or self.editable_mode
        if in_place and COMPILE == "later":
            return
        if not can_write(cache_folder()):  # as for a user with no home
            os.environ["REACTOR_CACHE"] = self.build_temp
        folder = ROOT if in_place else Path(self.build_lib)
        try:
            if PURE:
                delete_binaries(folder)
            else:
                build(folder, level=int(os.environ.get("MYPYC_OPT_LEVEL", "3")))
        except BuildError as error:
            if COMPILE == "required":
                raise CompileError(f"the engine could not be compiled: {error}") from None
            delete_binaries(folder)
            print(f"warning: the engine could not be compiled and will run as plain Python: {error}", file=sys.stderr)


setup(distclass=WithBinaries, cmdclass={"build_ext": Compile})
