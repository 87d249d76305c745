"""Linux Python for x86-64 on an aarch64 machine, or the other way round, under qemu-user."""

import platform
import subprocess
from sysconfig import get_python_version

import reactor_build
from reactor.cli.packing.fetching import conda_packages, wheels
from tests.kit import ROOT, environment
from tools.windows.python import requirements

PROCESSOR, CONDA_PLATFORM = {"aarch64": ("x86_64", "linux-64"), "x86_64": ("aarch64", "linux-aarch64")}[
    platform.machine()
]


def emulated_python():
    """Compile the checkout in place for that processor, and return a function that runs its Python."""
    version, triple = get_python_version(), f"{PROCESSOR}-linux-gnu"
    prefix = conda_packages([f"python={version}", "libstdcxx"], CONDA_PLATFORM)
    libraries = wheels(requirements(), f"{PROCESSOR}-manylinux_2_28", version)
    compiler = reactor_build.UnixCompiler(
        [f"{triple}-gcc", "-fPIC", "-I", prefix / f"include/python{version}"], [f"{triple}-gcc", "-shared"]
    )
    suffix = f".cpython-{version.replace('.', '')}-{triple}.so"
    reactor_build.build(ROOT, reactor_build.Target(version, suffix, compiler), level=0)  # Windows' are optimised
    # "max" has fused multiply-add, which the C library and numpy use where they find it.
    command = [f"qemu-{PROCESSOR}", "-cpu", "max", "-L", f"/usr/{triple}", prefix / f"bin/python{version}", "-B"]

    def run(*arguments, timeout):
        options = {"cwd": ROOT, "capture_output": True, "text": True, "timeout": timeout}
        return subprocess.run([*command, *map(str, arguments)], env=environment(PYTHONPATH=str(libraries)), **options)

    return run
