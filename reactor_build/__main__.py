"""Brings the binaries of a checkout up to date. make.py runs this before each job."""

import argparse
import os
import sys

from reactor_build.builder import Build, build
from reactor_build.checkout import binaries_in, delete_binaries, stale_sources
from reactor_build.compilers import BuildError
from reactor_build.sources import ROOT, read_sources
from reactor_build.targets import native


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m reactor_build", description=__doc__)
    parser.add_argument("--level", type=int, choices=range(4), default=2, help="the least optimisation that will do")
    parser.add_argument("--dry-run", action="store_true", help="only exit with 1 if compiling is needed and may work")
    options = parser.parse_args()
    if os.environ.get("REACTOR_PURE") == "1":
        delete_binaries(ROOT)
        return 0
    level = int(os.environ.get("MYPYC_OPT_LEVEL", options.level))
    try:
        target = native()
        wanted = Build(read_sources(ROOT), target, level)
    except BuildError as error:
        if stale_sources(ROOT):
            delete_binaries(ROOT)
        if not (options.dry_run or binaries_in(ROOT)):
            print(f"The engine cannot be compiled, and will run as plain Python: {error}", file=sys.stderr)
        return 0
    if wanted.is_in_place(ROOT):
        return 0
    # Nobody sees the error of a build in the background, so one that has failed is not started there again.
    failure = ROOT / "build" / f"failed-{wanted.key}"
    if options.dry_run:
        return 0 if failure.exists() else 1
    print("Compiling the engine. The first time takes a minute or two.", file=sys.stderr)
    try:
        build(ROOT, target, level)
    except BuildError as error:
        failure.touch()
        print(f"{error}\nThe engine could not be compiled. REACTOR_PURE=1 runs it as plain Python.", file=sys.stderr)
        return 1
    return 0


try:
    sys.exit(main())
except KeyboardInterrupt:
    print("Interrupted. The next command goes on from here.", file=sys.stderr)
    sys.exit(130)
