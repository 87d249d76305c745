"""Builds compiled wheels for this Linux and for Windows into `dist`, for the version of Python that is running."""

import argparse
import platform
import re
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import reactor_build
from reactor import ReactorError
from reactor.cli.packing.fetching import windows_python
from reactor_build.compilers import run
from reactor_build.sources import ROOT


def plain_files(scratch: Path) -> Path:
    """Unpack a wheel with no binaries. It is made through an sdist, so nothing left in `build` gets into it."""
    run([sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch, ROOT], cwd=scratch, REACTOR_PURE="1")
    shutil.unpack_archive(next(scratch.glob("*.whl")), scratch / "plain", "zip")
    return scratch / "plain"


def pack(files: Path, system: str) -> Path:
    """Make a wheel beside a folder of its files, tagged for this Python on a system such as "win_amd64"."""
    python = "cp" + sysconfig.get_config_var("py_version_nodot")
    description = next(files.glob("*.dist-info/WHEEL"))
    text = description.read_text("utf-8").replace("Root-Is-Purelib: true", "Root-Is-Purelib: false")
    description.write_text(re.sub(r"Tag: .*", f"Tag: {python}-{python}-{system}", text), "utf-8")
    run([sys.executable, "-m", "wheel", "pack", "--dest-dir", files.parent, files])
    return next(files.parent.glob(f"*-{system}.whl"))


def linux_wheel(files: Path) -> Path:
    for binary in reactor_build.build(files):
        run(["patchelf", "--remove-rpath", binary])  # which names the folder of this machine's Python
    repaired = files.with_name("repaired")
    wheel = pack(files, f"linux_{platform.machine()}")
    # The binaries need only the C library. If auditwheel finds another to bundle, it fails for want of a patcher.
    run([sys.executable, "-m", "auditwheel", "repair", "--patcher=none", "--strip", "--wheel-dir", repaired, wheel])
    return next(repaired.iterdir())


def windows_wheel(files: Path) -> Path:
    reactor_build.build(files, reactor_build.windows(windows_python()))
    return pack(files, "win_amd64")


WHEELS = {"linux": linux_wheel, "windows": windows_wheel}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python make.py wheels", description=__doc__)
    parser.add_argument("--for", dest="system", choices=WHEELS, help="build only this one")
    only = parser.parse_args().system
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        plain = plain_files(Path(scratch))
        for system in [only] if only else WHEELS:
            print(f"Compiling for {system.title()}.", file=sys.stderr)
            wheel = WHEELS[system](shutil.copytree(plain, Path(scratch, system)))
            print(shutil.copy(wheel, ROOT / "dist"))


if __name__ == "__main__":
    try:
        main()
    except (reactor_build.BuildError, ReactorError) as error:
        sys.exit(str(error))
