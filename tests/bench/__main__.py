"""Run the benchmarks and print a table: `python make.py bench [NAME ...]`. docs/performance.md has the method."""

import importlib
import platform
import sys
from pathlib import Path

import physics
from reactor_build.checkout import read_record
from reactor_build.sources import ROOT

# A benchmark is a module here that has `rows()`.
NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef rows(" in path.read_text("utf-8"))

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(NAMES)}")
record = read_record(ROOT)
kind = "INTERPRETED" if not physics.COMPILED else f"compiled at level {record['level']}" if record else "compiled"
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, physics {kind}\n")
print("| what | Reactor | beside |\n| --- | --- | --- |")
for name in sys.argv[1:] or NAMES:
    for row in importlib.import_module(f"tests.bench.{name}").rows():
        print("|", " | ".join(row), "|", flush=True)
