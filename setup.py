"""Compiles `physics`, `render.tree` and `exactmath` with mypyc. The rest of the distribution is in pyproject.toml.

Without a working C compiler, or with REACTOR_PURE=1, they are installed as plain Python.
MYPYC_OPT_LEVEL=0 compiles much sooner, into slower code with the same results.
"""

import hashlib
import json
import os
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# The packages in each shared library, which lies in the first. Calls within a library need no Python objects.
LIBRARIES = [(Path("exactmath"), Path("physics")), (Path("render", "tree"),)]
SOURCES = {
    package: sorted(path for path in package.rglob("*.py") if path.name != "__init__.py")
    for library in LIBRARIES
    for package in library
}
HASHES = {
    path.as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for paths in SOURCES.values() for path in paths
}
# Holds the hashes that the binaries in the source tree were built from. A test compares them with the sources.
RECORD = Path("build", "compiled-sources.json")


def delete_binaries(*roots: Path) -> None:
    """A binary shadows its source, so none may outlive the build that made it."""
    for folder in (root / package for root in roots for package in SOURCES):
        for path in [*folder.rglob("*.so"), *folder.rglob("*.pyd")]:
            path.unlink()


def extensions() -> list[Extension]:
    if os.environ.get("REACTOR_PURE") == "1":
        delete_binaries(Path())
        return []
    if {"egg_info", "dist_info"} & set(sys.argv) and "bdist_wheel" not in sys.argv:
        return []  # an installer asks for the metadata twice before it builds
    from mypyc.build import mypycify

    # The project's mypy settings, and the rest of `render`, name libraries that are absent while building.
    level = os.environ.get("MYPYC_OPT_LEVEL", "3")
    options = ["--config-file=", "--cache-dir=build/mypy-cache", "--follow-imports=skip"]
    return [
        extension
        for library in LIBRARIES
        for extension in mypycify(
            [*options, *(path.as_posix() for package in library for path in SOURCES[package])],
            group_name=".".join([*library[0].parts, "compiled"]),
            opt_level=level,
            debug_level="0",
        )
    ]


class BuildAllOrNothing(build_ext):
    """The modules of a package share one library, so a partial build would install and then fail to import."""

    def run(self) -> None:
        self.force = True
        self.parallel = self.parallel or os.cpu_count()
        in_place = self.inplace or self.editable_mode
        # Building a wheel leaves the source tree's binaries, which an editable install may be using, alone.
        folders = [Path(self.build_lib), Path()] if in_place else [Path(self.build_lib)]
        delete_binaries(*folders)
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"warning: the engine could not be compiled and will run as plain Python: {error}", file=sys.stderr)
            delete_binaries(*folders)
            self.extensions = []
        else:
            if in_place:
                RECORD.write_text(json.dumps(HASHES, indent=1))

    def build_extensions(self) -> None:
        # A fused multiply-add rounds once where Python rounds twice, and the two would drift apart.
        # mypyc reaches one object through the structs of its class and of its bases, which C takes for two objects.
        msvc = self.compiler.compiler_type == "msvc"
        flags = ["/fp:strict"] if msvc else ["-ffp-contract=off", "-fno-strict-aliasing"]
        if sys.platform == "linux":
            # Lets the compiler inline one of the library's functions into another.
            flags.append("-fno-semantic-interposition")
        for extension in self.extensions:
            extension.extra_compile_args = [*extension.extra_compile_args, *flags]
        super().build_extensions()


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildAllOrNothing})
