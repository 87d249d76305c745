"""The compiled package agrees with its sources bit for bit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import physics

PACKAGE = Path(physics.__file__).parent
PINNED_SCENES = """
import physics
from stage import busy_room, run

print(physics.COMPILED)
for seed, count in (0, 8), (1, 30), (5, 30):
    world, _ = busy_room(seed, count)
    run(world, 2.5)
    print(world.digest())
"""


def test_a_pinned_scene_has_one_digest_compiled_and_interpreted_under_any_hash_seed(tmp_path):
    def pinned_scenes(root, hash_seed):
        path = os.pathsep.join([str(root), str(Path(__file__).parent)])
        environment = {**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-c", PINNED_SCENES]
        return subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True).stdout.split()

    for name in "physics", "exactmath":
        shutil.copytree(PACKAGE.parent / name, tmp_path / name, ignore=shutil.ignore_patterns("*.so", "*.pyd", "*.pyc"))
    compiled, *digests = pinned_scenes(PACKAGE.parent, "1")
    assert compiled.decode() == str(physics.COMPILED)
    assert len(set(digests)) == 3
    assert pinned_scenes(tmp_path, "2") == [b"False", *digests]
