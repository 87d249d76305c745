"""Sets up all that it needs, on a machine that has only Python, and then runs one job.

python make.py play [DEMO] [OPTIONS]   play Flappy, or another demo
python make.py test [OPTIONS]          run the tests
python make.py check                   run ruff, mypy and import-linter
python make.py all                     run the checks and then the tests
python make.py bench [NAME ...]        run the benchmarks, beside the peers
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent

# Debian's and Ubuntu's names. The compiler builds the physics, the render tree, and moderngl where that has no wheel.
TO_BUILD = ["g++", "libx11-dev"]
TO_PLAY = [
    *("libegl1", "libgl1", "libgl1-mesa-dri"),
    *("libx11-6", "libxcursor1", "libxi6", "libxinerama1", "libxrandr2"),
    *("libportaudio2", "libasound2-plugins"),
]
TO_TEST = ["git", "xvfb", "xdotool", "ffmpeg", "glslang-tools"]


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    with subprocess.Popen(command, cwd=cwd) as process:
        try:
            process.wait()
        except KeyboardInterrupt:  # the child has had it too, and ends in its own time
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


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
        run(*apt, "install", "--yes", "--no-install-recommends", *missing)


def environment(name: str, requirements: list[str], sources: list[Path]) -> Path:
    """Return the Python of a virtual environment, installing again whenever one of `sources` has changed."""
    folder = ROOT / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run(sys.executable, "-m", "venv", folder)
    state = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = folder / "installed.txt"
    known = stamp.read_text().splitlines() if stamp.exists() else []
    installed = known[1:] if known[:1] == [state] else []
    if not set(requirements) <= set(installed):
        print(f"Installing into {name}. The first time takes a few minutes.", file=sys.stderr)
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)
        stamp.write_text("\n".join([state, *installed, *requirements]))
    return python


def project(extra: str = "") -> Path:
    compiled = [ROOT / "pyproject.toml", ROOT / "setup.py", *sorted(ROOT.glob("physics/**/*.py"))]
    compiled += sorted([*ROOT.glob("render/tree/*.py"), *ROOT.glob("exactmath/*.py")])
    return environment(".venv", [f"--editable=.[{extra}]" if extra else "--editable=."], compiled)


def main(job: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Reactor needs Python 3.11 or later.")
    if job == "play":
        demo, *options = arguments if arguments and not arguments[0].startswith("-") else ("flappy", *arguments)
        install_system_packages(TO_BUILD + TO_PLAY)
        run(project("inspector"), "-m", "reactor", f"demos.{demo}", *options, cwd=Path.cwd())
    elif job == "test":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST)
        run(project("dev"), "-m", "pytest", *(arguments or ("--numprocesses=auto", "--dist=worksteal")))
    elif job == "check":
        install_system_packages(TO_BUILD)
        tools = project("dev").parent
        run(tools / "ruff", "check")
        run(tools / "ruff", "format", "--check")
        run(tools / "mypy")
        run(tools / "lint-imports")
    elif job == "all":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST)  # in one round
        main("check")
        main("test", *arguments)
    elif job == "bench":
        install_system_packages(TO_BUILD + TO_PLAY + TO_TEST + ["libglu1-mesa", "pulseaudio", "pulseaudio-utils"])
        environment(".venv-arcade", ["arcade>=3.3,<4", "pygame-ce>=2.5,<3"], [])  # apart: arcade pins an old pymunk
        run(project("bench"), "-m", "tests.bench", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
