"""The steps of a build: generate C, compile its units and link them. Each step is cached, and uses every core."""

import importlib.metadata
import importlib.util
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reactor_build.cache import cached, digest, forget_unused, locked
from reactor_build.checkout import binaries_in, delete_binaries, read_record, record_path, stale_sources, write_record
from reactor_build.compilers import CORES, BuildError, run
from reactor_build.sources import ROOT, Sources, module_name, read_sources
from reactor_build.targets import Target, native
from reactor_build.units import by_package, library_units, shim_unit

_HERE = Path(__file__).parent
_CACHE = "compiled"
_DAYS_KEPT = 14


def build(folder: Path, target: Target | None = None, level: int = 3, root: Path = ROOT) -> list[Path]:
    """Write the extension modules into `folder`, as `physics/world` and so on with the target's suffix, and list them.

    Levels 0 to 2 are the compiler's, and after a change only what it touches is compiled again. Level 3 also inlines
    from one module into another, which takes most of a whole build's time after any change. All give the same results.
    When `folder` is `root`, the folder of the sources, binaries that are up to date at this level or a higher one stay.
    """
    target = target or native()
    if folder.resolve() != root.resolve():
        return Build(read_sources(root), target, level).write(folder)
    with locked(record_path(root, target.suffix).with_suffix(".lock")):
        libraries = read_sources(root)
        wanted = Build(libraries, target, level)
        if not wanted.is_in_place(root):
            if stale_sources(root, target.suffix):  # they must not outlast a build that fails or is interrupted
                delete_binaries(root, target.suffix)
            wanted.write(root)
            write_record(root, target.suffix, wanted.key, level, libraries)
        return binaries_in(root, target.suffix)


class Build:
    """One compilation of some sources, for a target and at a level."""

    def __init__(self, libraries: dict[str, Sources], target: Target, level: int) -> None:
        if level not in range(4):
            raise ValueError(f"the level of optimisation is 0, 1, 2 or 3, not {level!r}")
        if (mypyc := importlib.util.find_spec("mypyc")) is None or mypyc.origin is None:
            raise BuildError("mypy, which compiles the engine, is not installed")
        self._libraries, self._target, self._level = libraries, target, level
        self._runtime = Path(mypyc.origin).with_name("lib-rt")
        self._tools = digest([importlib.metadata.version("mypy"), target.compiler.identity(level)])
        steps = [_HERE / name for name in ("builder.py", "generate.py", "units.py")]
        self.key = digest([self._tools, steps, target.python, target.suffix, target.pointer_size, libraries])

    def is_in_place(self, root: Path) -> bool:
        """Whether a checkout has the binaries of this build, or of the same at a higher level."""
        record = read_record(root, self._target.suffix)
        if record is None or record["level"] < self._level:
            return False
        is_whole = all((root / place).exists() for place in self._places())
        return is_whole and record["key"] == Build(self._libraries, self._target, record["level"]).key

    def write(self, folder: Path) -> list[Path]:
        made = cached(_CACHE, self.key, self._make)
        delete_binaries(folder, self._target.suffix)  # a process that has one loaded would crash if it were overwritten
        for place, binary in self._places().items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(made / binary, folder / place)
        return [folder / place for place in self._places()]

    def _places(self) -> dict[str, str]:
        """The name of the binary for each extension module's path."""
        modules = [module_name(path) for sources in self._libraries.values() for path in sources]
        binaries = {f"{library}__mypyc": library for library in self._libraries}
        binaries |= {module: module.rpartition(".")[0] for module in modules}
        return {module.replace(".", "/") + self._target.suffix: binary for module, binary in binaries.items()}

    def _make(self, folder: Path) -> None:
        forget_unused(_CACHE, _DAYS_KEPT)
        pool = ThreadPoolExecutor(CORES)
        try:
            binaries = {
                name: units for made in pool.map(self._generate, self._libraries) for name, units in made.items()
            }
            longest_first = sorted({unit for units in binaries.values() for unit in units}, key=len, reverse=True)
            objects = dict(zip(longest_first, pool.map(self._compile, longest_first), strict=True))
            linked = pool.map(self._link, [[objects[unit] for unit in units] for units in binaries.values()])
            for name, binary in zip(binaries, linked, strict=True):
                shutil.copy(binary, folder / name)
        finally:
            pool.shutdown(cancel_futures=True)

    def _generate(self, library: str) -> dict[str, list[str]]:
        """The units of each binary, by name: the library, and the shim of each package in it."""
        sources, target = self._libraries[library], self._target
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in sources.items():
                for package in reversed(Path(name).parents[:-1]):
                    Path(scratch, package).mkdir(exist_ok=True)
                    Path(scratch, package, "__init__.py").touch()
                Path(scratch, name).write_bytes(text)
            arguments = [library, target.python, target.suffix, str(target.pointer_size), *sources]
            run([sys.executable, "-P", _HERE / "generate.py", *arguments], cwd=Path(scratch), PYTHONHASHSEED="0")
            c, modules = Path(scratch, "c"), [module_name(path) for path in sources]
            shims = {package: [shim_unit(c, members)] for package, members in by_package(modules).items()}
            return {library: library_units(c, library, modules), **shims}

    def _compile(self, unit: str) -> Path:
        def fill(folder: Path) -> None:
            source = folder / "unit.c"
            source.write_text(unit, encoding="utf-8")
            self._target.compiler.compile(source, folder / name, self._runtime, self._level)
            source.unlink()

        name = f"{digest(unit)}.obj" if os.name == "nt" else f"{digest(unit)}.o"
        return cached(_CACHE, [self._tools, name], fill) / name

    def _link(self, objects: list[Path]) -> Path:
        def fill(folder: Path) -> None:
            self._target.compiler.link(objects, folder / name, self._level)

        name = "binary" + self._target.suffix
        return cached(_CACHE, [self._tools, name, [path.name for path in objects]], fill) / name
