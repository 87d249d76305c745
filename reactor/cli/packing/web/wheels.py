"""Makes the wheels that a game needs in a browser: `python -m reactor.cli.packing.web.wheels FOLDER`.

Whoever has that folder packs with `--wheels FOLDER`, and needs no compiler.
"""

import argparse
import ast
import base64
import dataclasses
import functools
import hashlib
import inspect
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import reactor_build
from reactor.cli.main import reported
from reactor.cli.packing.fetching import require_programs
from reactor.cli.packing.web.libraries import PORTS, Port, Source
from reactor.cli.packing.web.pins import PUBLISHED, PYODIDE, PYTHON, SUFFIX, TAG, emscripten, python_prefix
from reactor.errors import ReactorError
from reactor.version import __version__
from reactor_build.cache import cached
from reactor_build.compilers import CORES, run
from reactor_build.sources import ROOT, read_sources
from reactor_build.wasm import WASM_COMPILER, WASM_LINKER, wasm_compiler

ENGINE = "reactor2d_compiled"
RUNTIME = "reactor2d_pyodide"
"""The wheel that holds Pyodide, in a folder of this name."""

Files = Mapping[str, bytes]


def wheels_in(folder: Path) -> list[Path]:
    """The wheels in a folder that this module's command has filled, if they are the ones for this Reactor."""
    if not folder.is_dir():
        raise ReactorError(f"--wheels takes a folder, and {folder} is none")
    found = {name: next(folder.glob(f"{name}-*_wasm32.whl"), None) for name in _names()}
    if missing := [name for name, wheel in found.items() if wheel is None]:
        raise ReactorError(
            f"{folder} has no wheel of {', '.join(missing)}. It may be for another version of Reactor. "
            f"Someone with a compiler makes them with: python -m {__spec__.name} FOLDER"
        )
    return [wheel for wheel in found.values() if wheel]


def built_wheels(report: Callable[[str], object]) -> list[Path]:
    """Fetch and compile the wheels, unless the cache has them."""

    def wheel(name: str, key: object, make: Callable[[], Files]) -> Path:
        def fill(folder: Path) -> None:
            _require_compiler()
            report(f"Building {name.partition('-')[0]} for the browser. This is done once.")
            _write_wheel(folder / f"{name}-{TAG}.whl", make())

        return next(cached("web-wheels", [name, key], fill).iterdir())

    options = [WASM_COMPILER, WASM_LINKER, _OPTIONS]
    with ThreadPoolExecutor(2) as pool:  # mypyc works on one core for a while, and downloads need none
        engine = pool.submit(wheel, _engine_name(), options, _engine)
        wheels = [wheel(f"{RUNTIME}-{PYODIDE.version}", PYODIDE.sha256, _runtime), *(pin.fetch() for pin in PUBLISHED)]
        for port in PORTS:
            wheels.append(wheel(port.name, [dataclasses.asdict(port), options], functools.partial(_ported, port)))
        return [*wheels, engine.result()]


def _names() -> list[str]:
    published = [f"{pin.name}-{pin.version}" for pin in PUBLISHED]
    return [f"{RUNTIME}-{PYODIDE.version}", *published, *(port.name for port in PORTS), _engine_name()]


def _engine_name() -> str:
    """The version ends in a hash of the compiled sources, so that binaries are never packed with other sources."""
    digest = hashlib.sha256()
    for sources in read_sources(ROOT).values():
        for path, text in sources.items():
            digest.update(path.encode() + text.replace(b"\r\n", b"\n"))
    return f"{ENGINE}-{__version__}+s{digest.hexdigest()[:12]}"


def _require_compiler() -> None:
    advice = f"Or pack with --wheels FOLDER, which a Linux machine fills with: python -m {__spec__.name} FOLDER"
    if sys.platform != "linux":
        raise ReactorError(f"the engine can be compiled for a browser only on Linux, or under WSL.\n{advice}")
    try:
        require_programs({WASM_COMPILER[0]: "clang-22", WASM_LINKER[0]: "lld-22", "npm": "npm"})
    except ReactorError as error:
        raise ReactorError(f"{error}\n{advice}") from None


def _runtime() -> Files:
    wanted = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
    package = _members(Source(PYODIDE, ""))
    texts = {
        "Python": python_prefix() / "lib" / f"python{PYTHON}" / "LICENSE.txt",
        "Emscripten": emscripten() / "LICENSE",
        "musl": emscripten() / "system" / "lib" / "libc" / "musl" / "COPYRIGHT",
        "libc++": emscripten() / "system" / "lib" / "libcxx" / "LICENSE.TXT",
    }
    files = {f"{RUNTIME}/{name}": package[name] for name in wanted}
    return files | {f"{RUNTIME}/licences/{name}.txt": path.read_bytes() for name, path in texts.items()}


def _engine() -> Files:
    target = reactor_build.Target(PYTHON, SUFFIX, wasm_compiler(_sysroot(), _python_headers()), pointer_size=4)
    with tempfile.TemporaryDirectory() as scratch:
        binaries = reactor_build.build(Path(scratch), target, _LEVEL)
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in binaries}


_LEVEL = 2
_OPTIONS = (f"-O{_LEVEL}", "-w", "-DNDEBUG", "-fvisibility=hidden", "-ffp-contract=off", "-fno-strict-aliasing", "-I.")


def _ported(port: Port) -> Files:
    files = {}
    if port.wheel is not None:
        with zipfile.ZipFile(port.wheel.fetch()) as wheel:
            names = [name for name in wheel.namelist() if not re.search(r"\.so\b|\.libs/|/sboms/|/$", name)]
            files = {name: wheel.read(name) for name in names}
    compiler = wasm_compiler(_sysroot(), _python_headers())
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as pool:
        work = Path(scratch)
        inputs = {
            f"{name}/{at}": data for name, source in port.sources.items() for at, data in _members(source).items()
        }
        inputs |= {place: f"{inspect.cleandoc(text)}\n".encode() for place, text in port.files.items()}
        files |= {f"{port.name}.dist-info/{name}": inputs[place] for name, place in port.details.items()}
        for place, data in inputs.items():
            (work / place).parent.mkdir(parents=True, exist_ok=True)
            (work / place).write_bytes(data)
        for place, parts in port.binaries.items():
            commands = [
                [*compiler.compiler, *_OPTIONS, *units.options, "-c", path.relative_to(work)]
                for units in parts
                for pattern in units.patterns
                for path in sorted(work.glob(pattern))
            ]
            objects = [f"{number}.o" for number in range(len(commands))]
            list(pool.map(lambda command, output: run([*command, "-o", output], work), commands, objects))
            run([*compiler.linker, *objects, "-o", "binary"], work)
            files[place] = (work / "binary").read_bytes()
    return files


def _members(source: Source) -> dict[str, bytes]:
    """The files in a folder of an archive, by their paths within that folder."""
    files = {}
    with tarfile.open(source.archive.fetch(), "r|gz") as archive:
        for member in archive:
            path = PurePosixPath(member.name.partition("/")[2])
            if member.isfile() and path.is_relative_to(source.folder) and (file := archive.extractfile(member)):
                files[path.relative_to(source.folder).as_posix()] = file.read()
    return files


def _sysroot() -> Path:
    return emscripten() / "cache" / "sysroot"


def _python_headers() -> Path:
    """Python's headers, with the answers in pyconfig.h replaced by those that Pyodide was built with."""

    def fill(folder: Path) -> None:
        shutil.copytree(python_prefix() / "include" / f"python{PYTHON}", folder, dirs_exist_ok=True)
        (library := folder / "library.zip").write_bytes(_members(Source(PYODIDE, ""))["python_stdlib.zip"])
        with zipfile.ZipFile(library) as archive:
            settings = ast.parse(archive.read("_sysconfigdata__emscripten_wasm32-emscripten.py"))
        library.unlink()
        table = next(node for node in ast.walk(settings) if isinstance(node, ast.Dict))
        pairs = zip(table.keys, table.values, strict=True)
        values = {
            k.value: str(v.value or "") for k, v in pairs if isinstance(k, ast.Constant) and isinstance(v, ast.Constant)
        }

        def line(found: re.Match[str]) -> str:
            if (name := found[1] or found[2]) not in values:
                return found[0]
            return f"#define {name} {values[name]}" if values[name] else f"/* #undef {name} */"

        config = folder / "pyconfig.h"
        config.write_text(re.sub(r"(?m)^#define (\w+) .*$|^/\* #undef (\w+) \*/$", line, config.read_text()))

    return cached("web-headers", PYODIDE.sha256, fill)


def _write_wheel(path: Path, contents: Files) -> None:
    name, version = path.name.split("-")[:2]
    info = next(
        (place.partition("/")[0] for place in contents if ".dist-info/" in place), f"{name}-{version}.dist-info"
    )
    files = {f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode(), **contents}
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: reactor\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    files.pop(record := f"{info}/RECORD", None)
    files[record] = "".join([*_record(files), f"{record},,\n"]).encode()
    with zipfile.ZipFile(path, "w") as wheel:
        for place, data in files.items():
            wheel.writestr(zipfile.ZipInfo(place), data, zipfile.ZIP_DEFLATED)


def _record(files: Files) -> Iterable[str]:
    for place, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        yield f"{place},sha256={digest},{len(data)}\n"


def main() -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__.partition(":")[0] + ".")
    parser.add_argument("folder", type=Path, help="where the wheels go")
    folder: Path = parser.parse_args().folder
    try:
        wheels = built_wheels(print)
        folder.mkdir(parents=True, exist_ok=True)
        for wheel in wheels:
            shutil.copyfile(wheel, folder / wheel.name)
    except (reactor_build.BuildError, OSError) as error:
        raise ReactorError(str(error)) from None
    print(f"Wrote {len(wheels)} wheels in {folder}. Pack with them by adding --wheels {folder}")
    return 0


if __name__ == "__main__":
    sys.exit(reported(main))
