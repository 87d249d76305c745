"""Sets up all that it needs, on a machine that has only Python, and then runs one job.

python make.py play [DEMO] [OPTIONS]   play Flappy, or another demo
python make.py test [OPTIONS]          run the tests
python make.py check                   run ruff, mypy and import-linter
python make.py all                     run the checks and then the tests
python make.py bench [NAME ...]        run the benchmarks, beside the peers
python make.py wheels [--for SYSTEM]   build compiled wheels for Linux and Windows, into dist
python make.py windows [OPTIONS]       run the tests on Windows Python, under Wine, or with --quick CI's part of them
python make.py platforms [OPTIONS]     replay recordings and play Arena between Linux, Windows and another processor
python make.py web [OPTIONS]           test packed games in Chromium and under Node, or with --quick CI's part of that
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent

# Debian's and Ubuntu's names. The compiler builds the physics, the render tree, and moderngl where that has no wheel.
TO_BUILD = ["g++", "make", "libx11-dev"]
TO_PLAY = [
    *("libegl1", "libgl1", "libgl1-mesa-dri"),
    *("libx11-6", "libxcursor1", "libxi6", "libxinerama1", "libxrandr2"),
    *("libportaudio2", "libasound2-plugins"),
]
TO_TEST = ["git", "xvfb", "xdotool", "ffmpeg", "unicode-data", "glslang-tools"]
TO_MAKE_WHEELS = ["gcc-mingw-w64-x86-64-win32", "patchelf"]
TO_BROWSE = ["chromium", "clang-22", "lld-22"]
TO_RUN_WINE = [*TO_MAKE_WHEELS, "libfreetype6", "libxext6"]
# For the other of the two processors.
TO_EMULATE = {
    "aarch64": ["qemu-user", "gcc-x86-64-linux-gnu", "libc6-dev-amd64-cross"],
    "x86_64": ["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"],
}


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
    with subprocess.Popen(command, cwd=cwd, env=os.environ | variables) as process:
        try:
            process.wait()
        except KeyboardInterrupt:  # the child has had it too, and ends in its own time
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def start_in_background(*command: str | Path) -> None:
    """Start a command that says nothing, and that outlasts this one, its Ctrl-C and its terminal."""
    silent: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        subprocess.Popen(command, cwd=ROOT, creationflags=flags, **silent)
    else:
        subprocess.Popen(command, cwd=ROOT, process_group=0, **silent)


def install_system_packages(packages: list[str]) -> None:
    if sys.platform != "linux":
        return
    if not shutil.which("apt-get"):
        print(
            "This is not Debian or Ubuntu. If something is missing, install your system's", *packages, file=sys.stderr
        )
        return
    if Path(sys.base_prefix) == Path("/usr"):  # Debian's own Python comes in parts
        packages = [*packages, *(f"python{sysconfig.get_python_version()}-{part}" for part in ("venv", "dev"))]
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages]
    known = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    if missing := [package for package in packages if f"{package} installed" not in known]:
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"])  # one unreachable source should not stop the install
        run(*apt, "install", "--option=DPkg::Lock::Timeout=600", "--yes", "--no-install-recommends", *missing)


def environment(name: str, requirements: list[str], sources: list[Path]) -> Path:
    """Return the Python of a virtual environment, installing again whenever one of `sources` has changed."""
    from reactor_build.cache import locked  # here, since it needs the Python that `main` checks for

    folder = ROOT / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    state = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = folder / "installed.txt"
    with locked(folder / "installing.lock"):
        if not (python.exists() and stamp.exists()):
            print(f"Setting up {name}.", file=sys.stderr)
            run(sys.executable, "-m", "venv", folder)
            stamp.write_text("")
        known = stamp.read_text().splitlines()
        installed = known[1:] if known[:1] == [state] else []
        if not set(requirements) <= set(installed):
            # A library's newest release may lack the wheel that an earlier one has, as for Intel Macs.
            options = ["--quiet", "--disable-pip-version-check", "--prefer-binary", "--no-compile"]
            run(python, "-m", "pip", "install", *options, *requirements, REACTOR_COMPILE="later")
            stamp.write_text("\n".join([state, *installed, *requirements]))
            if sys.flags.dont_write_bytecode:  # otherwise each module's is written when it is first imported
                start_in_background(python, "-m", "compileall", "-qq", folder)
    return python


def install_project(extra: str = "", *tools: str) -> Path:
    """Return the Python of `.venv`, with the libraries of this extra. The engine may not be compiled yet."""
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))

    def requirements_of(extras: str) -> Iterator[str]:
        for name in filter(None, extras.split(",")):
            for line in settings["project"]["optional-dependencies"][name.strip()]:
                own = re.fullmatch(r"reactor2d\[(.*)\]", line)
                yield from requirements_of(own[1]) if own else [line]

    sources = [ROOT / "pyproject.toml", ROOT / "setup.py", ROOT / "reactor" / "version.py"]
    libraries = [*settings["build-system"]["requires"], *settings["project"]["dependencies"], *requirements_of(extra)]
    environment(".venv", [*libraries, *tools], sources)
    return environment(".venv", ["--no-deps", "--no-build-isolation", "--editable=."], sources)


def project(extra: str = "", level: int = 2) -> Path:
    """The same, with the engine compiled from its sources as they are, at this level of `reactor_build` or higher."""
    python = install_project(extra)
    run(python, "-m", "reactor_build", f"--level={level}")
    return python


def play(demo: str, options: list[str]) -> None:
    python = install_project("inspector")
    # Flappy is light enough to need no compiled code, so it alone does not wait for the compiler.
    if demo == "flappy" and subprocess.run([python, "-m", "reactor_build", "--dry-run"], cwd=ROOT).returncode:
        print("Flappy runs as plain Python this time, while the engine is compiled in the background.", file=sys.stderr)
        start_in_background(*(["nice", "-n", "5"] if os.name == "posix" else []), python, "-m", "reactor_build")
        run(python, ROOT / "tools" / "interpreted.py", "demos.flappy", *options, cwd=Path.cwd())
    else:
        run(project("inspector"), "-m", "reactor", f"demos.{demo}", *options, cwd=Path.cwd())


def main(job: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Reactor needs Python 3.11 or later.")
    if job == "play":
        demo, *options = arguments if arguments and not arguments[0].startswith("-") else ("flappy", *arguments)
        install_system_packages(TO_BUILD + TO_PLAY)
        play(demo, options)
    elif job == "test":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST)
        run(project("dev"), "-m", "pytest", *(arguments or ("--numprocesses=auto", "--dist=worksteal")))
    elif job == "check":
        install_system_packages(TO_BUILD)
        tools = install_project("dev").parent
        run(tools / "ruff", "check")
        run(tools / "ruff", "format", "--check")
        run(tools / "mypy")
        run(tools / "lint-imports")
    elif job == "all":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST)  # in one round
        start_in_background(install_project("dev"), "-m", "reactor_build")  # the checks leave a core free
        main("check")
        main("test", *arguments)
    elif job == "bench":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST + ["libglu1-mesa", "pulseaudio", "pulseaudio-utils"])
        environment(".venv-arcade", ["arcade>=3.3,<4", "pygame-ce>=2.5,<3"], [])  # apart: arcade pins an old pymunk
        run(project("bench", level=3), "-m", "tests.bench", *arguments)
    elif job == "wheels":
        if sys.platform != "linux":
            sys.exit("This job is for Linux. `pip wheel --no-deps .` builds a wheel for this system.")
        install_system_packages(TO_BUILD + TO_MAKE_WHEELS)
        python = install_project("pack", "auditwheel>=6.8,<7", "build>=1.2,<2", "wheel>=0.45,<1")
        run(python, "-m", "tools.wheels", *arguments)
    elif job == "windows":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST + TO_RUN_WINE)
        run(project("dev"), "-m", "tools.windows", *arguments)
    elif job == "platforms":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST + TO_RUN_WINE + TO_EMULATE.get(platform.machine(), []))
        options = ["tests/cross_platform", "--override-ini=faulthandler_timeout=0", *arguments]
        run(project("dev"), "-m", "pytest", *options)
    elif job == "web":
        node = [] if shutil.which("npm") else ["nodejs", "npm"]
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST + TO_BROWSE + node)
        options = ["-m not slow" if word == "--quick" else word for word in arguments]
        # The first test may have to build all of the WebAssembly.
        run(project("dev"), "-m", "pytest", "tests/web", "--timeout=1800", "-o", "faulthandler_timeout=0", *options)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
