"""Windows Python with this checkout installed in it, from the same parts as a packed game."""

import shutil
import tomllib
from importlib import metadata
from pathlib import Path
from sysconfig import get_python_version

import reactor_build
from reactor.cli.packing.fetching import WINDOWS, wheels, windows_python
from reactor_build.cache import cached
from tools.windows.wine import windows_path

ROOT = Path(__file__).resolve().parents[2]


def requirements(*extras: str) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *(line for extra in extras for line in project["optional-dependencies"][extra])]


def python_exe() -> Path:
    """Compile the checkout in place, and return the python.exe that imports it."""
    prefix = windows_python()
    libraries = wheels(requirements("inspector", "test"), WINDOWS, get_python_version())
    reactor = metadata.distribution("reactor2d")
    described = {name: reactor.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}

    def fill(folder: Path) -> None:
        site = folder / "Lib/site-packages"
        shutil.copytree(prefix, folder, dirs_exist_ok=True)  # copies, because Python writes its bytecode there
        shutil.copytree(libraries, site, dirs_exist_ok=True)
        for library in folder.glob("Library/bin/*.dll"):  # conda would put that folder on the PATH
            shutil.copy(library, folder / "DLLs")
        (site / "reactor2d.pth").write_text(windows_path(ROOT), "cp1252")
        (record := site / f"reactor2d-{reactor.version}.dist-info").mkdir()
        for name, text in described.items():
            (record / name).write_text(text, "utf-8")

    reactor_build.build(ROOT, reactor_build.windows(prefix))
    return cached("wine-python", [str(prefix), str(libraries), str(ROOT), described], fill) / "python.exe"
