"""Brings the binaries of a checkout up to date. make.py runs this before each job."""

import argparse
import os
import sys

from reactor_build.builder import Build, build
from reactor_build.checkout import delete_binaries
from reactor_build.compilers import BuildError
from reactor_build.sources import ROOT, read_sources
from reactor_build.targets import native


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m reactor_build", description=__doc__)
    parser.add_argument("--level", type=int, choices=range(4), default=2, help="the least optimisation that will do")
    parser.add_argument("--check", action="store_true", help="compile nothing, and exit with 1 if there is work to do")
    options = parser.parse_args()
    if os.environ.get("REACTOR_PURE") == "1":
        delete_binaries(ROOT)
        return 0
    level = int(os.environ.get("MYPYC_OPT_LEVEL", options.level))
    try:
        target = native()
        if Build(read_sources(ROOT), target, level).is_in_place(ROOT):
            return 0
    except BuildError as error:
        delete_binaries(ROOT)
        print(f"The engine cannot be compiled, and will run as plain Python: {error}", file=sys.stderr)
        return 0
    if options.check:
        return 1
    print("Compiling the engine. The first time takes about a minute.", file=sys.stderr)
    build(ROOT, target, level)
    return 0


try:
    sys.exit(main())
except BuildError as error:
    sys.exit(f"The engine could not be compiled: {error}")
except KeyboardInterrupt:
    print("Interrupted. The next command goes on from here.", file=sys.stderr)
    sys.exit(130)
