"""Write the pinned digests afresh, after a change that is meant to alter them: `python -m tests.digests`."""

import json

from tests.digests.runs import PINS, RUNS, pinned

old, new = pinned(), {name: run() for name, run in RUNS.items()}
PINS.write_text(json.dumps(new, indent=2) + "\n", "utf-8", newline="\n")
for name, digest in new.items():
    print(f"{name:<24}{'as before' if old.get(name) == digest else 'changed' if name in old else 'new'}")
