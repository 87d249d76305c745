"""The engine under Node, as a browser has it: `python -m tools.web.node [pytest's arguments]` runs tests there."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import playwright

from reactor.cli.packing.web.packages import files_in
from reactor.cli.packing.web.runtime import SOUND, Runtime
from reactor.cli.packing.web.site import manifest_for, write_runtime
from reactor.cli.packing.web.wheels import built_wheels
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES

NODE = Path(playwright.__file__).with_name("driver") / "node"
"""Playwright brings a recent one. Debian 12's is too old for the page's scripts."""
LIBRARIES = """babel cloudpickle freetype-py librt moderngl msgspec numpy pillow pyglm tomlkit trio uharfbuzz
    fonttools hypothesis pytest pytest-trio""".split()  # noqa: SIM905
SUITE = (
    "tests/digests",
    "tests/exactmath",
    "tests/physics",
    "tests/render",
    "tests/nodes",
    "tests/reactor",
    "tests/demos",
)

# The packages are imported first, since pytest puts the checkout, which is not compiled for a browser, before them.
_PYTEST = f"""
import sys, {", ".join(ENGINE_PACKAGES)}, pytest
options = ["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider"]
options += ["-p", "tools.web.node_plugin", "-W", "ignore::pytest.PytestConfigWarning"]
sys.exit(pytest.main([*options, *sys.argv[1:]]))
"""
_PLAY = """
import json, os, sys
from reactor.cli.main import play
from reactor.cli.target import load_packed

game = load_packed(**json.loads(os.environ["REACTOR_MANIFEST"])["game"])
sys.exit(play(sys.argv[1:], game, with_target=False))
"""


def write_whole_runtime(folder: Path) -> Path:
    """Fill an empty folder with all of Python, the engine and the libraries that tests use. Return its manifest."""
    (scratch := folder / "bytecode").mkdir()
    runtime = Runtime(built_wheels(print), scratch)
    sources = {f"{name}/{at}": path for name in ENGINE_PACKAGES for at, path in files_in(ENGINE_FOLDER / name).items()}
    runtime.add_engine({at: path for at, path in sources.items() if path.suffix not in (".so", ".pyd", ".pyc")})
    runtime.add_libraries([*LIBRARIES, SOUND])
    files = {name: package.files for name, package in runtime.packages.items()}
    parts = write_runtime(folder / "runtime", runtime, files, hard=False)
    (manifest := folder / "manifest.json").write_text(json.dumps(manifest_for(parts, runtime.packages, "runtime/")))
    return manifest


def python_command(manifest: Path, code: str, *arguments: object, mounts: Sequence[Path] = ()) -> list[str]:
    """The command that runs code with a manifest's archives. It sees no folder of this machine but `mounts`."""
    folders = [word for folder in mounts for word in ("--mount", folder)]
    return list(map(str, [NODE, Path(__file__).with_name("python.mjs"), manifest, *folders, code, *arguments]))


def play_command(manifest: Path, *options: object, mounts: Sequence[Path] = ()) -> list[str]:
    """The command that plays a packed game with no page, given the options of `python -m reactor`."""
    return python_command(manifest, _PLAY, "--headless", *options, mounts=mounts)


def pytest_command(manifest: Path, *arguments: object) -> list[str]:
    return python_command(manifest, _PYTEST, *arguments, mounts=[ENGINE_FOLDER])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(subprocess.run(pytest_command(write_whole_runtime(Path(name)), *sys.argv[1:] or SUITE)).returncode)
