"""Compiles `physics`, `exactmath` and `render.tree` with mypyc, for this machine or another.

setup.py, make.py and `reactor pack` all build through this package. It imports only the standard library, setuptools
and mypyc, since it runs before Reactor is installed.
"""

from reactor_build.builder import build
from reactor_build.compilers import BuildError, Compiler, UnixCompiler
from reactor_build.targets import MINGW, MINGW_LIBRARIES, Target, native, windows

__all__ = [
    "MINGW",
    "MINGW_LIBRARIES",
    "BuildError",
    "Compiler",
    "Target",
    "UnixCompiler",
    "build",
    "native",
    "windows",
]
