"""The exact files that a browser's runtime is made from, and how they are fetched."""

import hashlib
import shutil
import tomllib
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from reactor.cli.packing.fetching import conda_packages, run_uv
from reactor.errors import ReactorError
from reactor_build.cache import cached
from reactor_build.compilers import run

PYTHON = "3.14"
"""Pyodide's Python."""
TAG = "cp314-cp314-pyemscripten_2026_0_wasm32"
SUFFIX = ".cpython-314-wasm32-emscripten.so"


@dataclass(frozen=True)
class Pin:
    """One file of a release: a wheel, a source archive, or with `npm` a package of that registry."""

    name: str
    version: str
    sha256: str
    npm: bool = False

    def fetch(self) -> Path:
        def fill(folder: Path) -> None:
            (self._from_npm if self.npm else self._from_index)(folder)
            if hashlib.sha256(next(folder.iterdir()).read_bytes()).hexdigest() != self.sha256:
                raise ReactorError(f"the download of {self.name} {self.version} is not the file that Reactor expects")

        return next(cached("downloads", self.sha256, fill).iterdir())

    def _from_npm(self, folder: Path) -> None:
        run([shutil.which("npm") or "npm", "pack", "--ignore-scripts", f"{self.name}@{self.version}"], cwd=folder)

    def _from_index(self, folder: Path) -> None:
        # pip and uv would run a source archive's build to download it, so uv is asked only where the files are.
        wanted, lock = folder / "wanted.txt", folder / "pylock.toml"
        wanted.write_text(f"{self.name}=={self.version}", "utf-8")
        run_uv("compile", "--no-deps", "--universal", "--python-version", PYTHON, "-o", lock, wanted)
        (release,) = tomllib.loads(lock.read_text("utf-8"))["packages"]
        wanted.unlink()
        lock.unlink()
        files = [*release.get("wheels", ()), release.get("sdist", {})]
        url = next((file.get("url") for file in files if file.get("hashes", {}).get("sha256") == self.sha256), None)
        if url is None:
            raise ReactorError(f"the package index lacks the file of {self.name} {self.version} that Reactor expects")
        name = Path(urllib.parse.unquote(urllib.parse.urlsplit(url).path)).name
        try:
            with urllib.request.urlopen(url, timeout=120) as reply, (folder / name).open("wb") as file:
                shutil.copyfileobj(reply, file)
        except OSError as error:
            raise ReactorError(f"cannot fetch {name}: {error}") from None


PYODIDE = Pin("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb", npm=True)

PUBLISHED = (
    Pin("librt", "0.17.0", "b3132402abc0063823c91012bb74ae02787c8f77086e659f9b41655d3ef18b71"),
    Pin("msgspec", "0.23.0", "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"),
    Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin("pyglm", "2.8.5", "274d1c64fa1ed6649217613189badcc9b4ef97069a27b033ea8a8ed40c5731e6"),
    Pin("uharfbuzz", "0.57.0", "430b78efc0cff3365461ff79e0d0a944cda17253171d5a4f8cf4615ebde08541"),
)
"""The wheels for WebAssembly that libraries publish themselves."""


def python_prefix() -> Path:
    """A Python of Pyodide's version for this machine, which makes the bytecode and lends its headers."""
    return conda_packages([f"python {PYTHON}.* *_cp314"])


def emscripten() -> Path:
    """Emscripten's folder, for its headers and licences alone, which are the same on every machine."""
    spec = 'emscripten[version="==4.0.9",sha256=db0dde25270779131b0d7fe8ad25a6a6a3703fa8a725dbf78effa882c8cedd7c]'
    return conda_packages([spec], "linux-64", with_dependencies=False) / "lib" / "emscripten-4.0.9"
