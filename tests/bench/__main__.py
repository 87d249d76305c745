"""Run the benchmarks and print a table: `python make.py bench [NAME ...]`. docs/performance.md has the method."""

import importlib
import platform
import sys

import physics

MODULES = {"scripts": "scripts", "flappy": "flappy", "startup": "startup", "physics": "physics_scenes"}

if unknown := set(sys.argv[1:]) - set(MODULES):
    sys.exit(f"no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(MODULES)}")
kind = "compiled" if physics.COMPILED else "INTERPRETED"
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, physics {kind}\n")
print("| what | Reactor | beside |\n| --- | --- | --- |")
for name in sys.argv[1:] or MODULES:
    for row in importlib.import_module(f"tests.bench.{MODULES[name]}").rows():
        print("|", " | ".join(row), "|", flush=True)
