"""Fetching Python and libraries for another platform, once. The folders that these return are shared and read-only."""

import asyncio
import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from reactor.errors import ReactorError
from reactor_build.cache import cache_folder, cached

if TYPE_CHECKING:
    import rattler

WINDOWS = "x86_64-pc-windows-msvc"
"""uv's name for 64-bit Windows."""
CONDA_LICENCES = Path("conda-meta", "licences")
"""Within a prefix, this has a folder of licences for each package."""

_ADVICE = "That needs the network the first time, and is then kept in the cache."


def require_modules(*names: str) -> None:
    """Refuse to go on without these parts of the `pack` extra."""
    if missing := [name for name in names if importlib.util.find_spec(name) is None]:
        raise ReactorError(f'packing needs {" and ".join(missing)}: pip install "path/to/reactor[pack]"')


def require_programs(packages: Mapping[str, str]) -> None:
    """Refuse to go on without these programs, each of which is given with the Debian package that has it."""
    if missing := {program: package for program, package in packages.items() if shutil.which(program) is None}:
        raise ReactorError(
            f"packing needs {', '.join(missing)} on the PATH. On Debian and Ubuntu: "
            f"sudo apt-get install {' '.join(dict.fromkeys(missing.values()))}"
        )


def windows_python() -> Path:
    """The folder of python.exe, `include` and `libs`, in the minor version of the Python that is running."""
    return conda_packages([f"python={sysconfig.get_python_version()}"], "win-64")


def conda_packages(specs: Sequence[str], platform: str | None = None, *, with_dependencies: bool = True) -> Path:
    """A prefix with these packages of conda-forge, for a platform such as "win-64", or else for this machine."""
    require_modules("rattler")
    import rattler

    subdir = rattler.Subdir(platform) if platform else rattler.Subdir.current()

    async def install(prefix: Path, downloads: Path) -> None:
        gateway, platforms = rattler.Gateway(cache_folder() / "conda-index"), [subdir, rattler.Subdir("noarch")]
        if with_dependencies:
            system = rattler.VirtualPackage.detect() if subdir == rattler.Subdir.current() else _system_of(str(subdir))
            records = await rattler.solve(["conda-forge"], specs, gateway, platforms, virtual_packages=system)
        else:
            records = []
            for spec in specs:
                found = await gateway.query(["conda-forge"], platforms, [spec], recursive=False)
                if not (matches := [record for source in found for record in source]):
                    raise ReactorError(f"there is no {spec}")
                records.append(max(matches, key=lambda record: (record.version, record.build_number)))
        await rattler.install(
            records,
            prefix,
            downloads,
            platform=subdir,
            execute_link_scripts=False,
            show_progress=False,
            alternative_target_prefix=prefix.with_suffix(""),  # where the draft will be
        )
        for record in records:
            texts = downloads / f"{record.name.normalized}-{record.version}-{record.build}" / "info" / "licenses"
            if texts.is_dir():
                shutil.copytree(texts, prefix / CONDA_LICENCES / record.name.normalized)

    def fill(prefix: Path) -> None:
        with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
            try:
                asyncio.run(install(prefix, Path(downloads)))
            except Exception as error:  # rattler's errors have no common class
                what = f"{', '.join(specs)} for {subdir} from conda-forge"
                raise ReactorError(f"cannot fetch {what}. {_ADVICE}\n{error}") from None

    return cached(f"conda-{subdir}", [sorted(specs), with_dependencies], fill)


def _system_of(platform: str) -> "list[rattler.GenericVirtualPackage]":
    """What the solver has to know of another system."""
    import rattler

    facts = {"__win": "10"} if platform.startswith("win") else {"__unix": "0", "__linux": "5.10", "__glibc": "2.28"}
    return [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in facts.items()
    ]


def engine_requirements(*extras: str) -> list[str]:
    """What Reactor and these of its extras require, with the markers that say on which platforms."""
    lines = metadata.requires("reactor2d") or []
    for extra in extras:
        lines = [line.replace(f'extra == "{extra}"', 'python_version >= "3"') for line in lines]
    return [line for line in lines if "extra ==" not in line]


def wheels(requirements: Iterable[str], platform: str, python_version: str, *, with_dependencies: bool = True) -> Path:
    """A folder like site-packages with these libraries, for a platform as uv names it.

    Each has the version that is installed here, with which the game was tested, unless the platform lacks that.
    """
    require_modules("uv")
    wanted = sorted(requirements)
    installed = sorted({f"{package.name}=={package.version}" for package in metadata.distributions()})
    options = ["--python-platform", platform, "--python-version", python_version, "--only-binary", ":all:"]
    options += [] if with_dependencies else ["--no-deps"]

    def resolve(folder: Path) -> None:
        (folder / "wanted.txt").write_text("\n".join(wanted), "utf-8")
        # uv prefers the versions that it finds in its output file, and takes others where it must.
        (folder / "versions.txt").write_text("\n".join(installed), "utf-8")
        run_uv(
            "compile", *options, "--no-header", "--no-annotate", "-o", folder / "versions.txt", folder / "wanted.txt"
        )

    versions = cached("versions", [wanted, options, installed], resolve) / "versions.txt"
    return cached(
        "wheels",
        [versions.read_text("utf-8"), platform, python_version],
        lambda folder: run_uv("install", *dict.fromkeys([*options, "--no-deps"]), "--target", folder, "-r", versions),
    )


def run_uv(*arguments: str | Path) -> None:
    from uv import find_uv_bin

    command: list[str | Path] = [find_uv_bin(), "pip", *arguments, "--quiet", "--python", sys.executable]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        raise ReactorError(f"cannot fetch the game's libraries as wheels. {_ADVICE}\n{run.stderr.strip()}")
