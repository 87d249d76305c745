"""Runs the tests on Windows Python, or with `--run` one program. `python make.py windows` sets it up."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.windows.python import ROOT, python_exe
from tools.windows.wine import booted

QUICK = [
    "tests/digests/test_digests.py::test_a_run_has_its_pinned_digest",
    "tests/demos/test_flappy.py::test_real_key_presses_fly_the_bird_and_replay_to_the_same_digest",
    "tests/reactor/saves/test_disk.py",
    "tests/reactor/saves/test_saves.py::test_a_window_keeps_saves_in_the_users_folder_unless_the_autopilot_plays",
]
"""What CI runs on Windows Python."""
QUICK_FROM_LINUX = ["tests/cross_platform/test_sound.py", "tests/cross_platform/test_packed_game.py"]
LEFT_OUT = [
    "tests/project/test_install.py",
    "tests/reactor/cli/test_new.py::test_its_tests_and_ruff_and_mypy_pass",
    "tests/reactor/cli/test_web_shaders.py",
    "tests/reactor/audio/test_containers.py",
    "tests/reactor/cli/test_export.py::test_a_span_of_a_replay_becomes_a_gif_at_a_scale",
    "tests/reactor/cli/test_export.py::test_a_video_has_its_sound_in_step_also_in_slow_motion",
    "tests/reactor/cli/test_export.py::test_a_crash_leaves_the_older_file_and_nothing_else",
]
"""These need programs that this Windows lacks: git, a compiler, ruff, mypy, glslang and ffmpeg."""
HANGING = ["tests/nodes/test_seeds.py::test_a_bot_plays_on_a_dask_cluster"]
"""This does not finish under Wine, for a reason that is not known."""
PYTEST = ["-m", "pytest", "--timeout=1500", "--override-ini=faulthandler_timeout=1600"]  # five times the usual
PYTEST += [f"--deselect={tests}" if "::" in tests else f"--ignore={tests}" for tests in LEFT_OUT + HANGING]
ALL_CORES = ["--numprocesses=auto", "--dist=worksteal"]


def run(program: Path, arguments: list[str], folder: Path) -> int:
    with booted() as wine, wine.start(program, *arguments, cwd=folder, stdin=subprocess.DEVNULL) as process:
        try:
            return process.wait()
        finally:
            process.kill()


def quick(options: list[str]) -> int:
    """Run both of CI's parts at once, on a core each."""
    python, from_linux = python_exe(), [sys.executable, "-m", "pytest", *QUICK_FROM_LINUX, *options]
    with ThreadPoolExecutor() as pool:
        second = pool.submit(subprocess.run, from_linux, cwd=ROOT, stdout=subprocess.PIPE)
        status = run(python, [*PYTEST, *QUICK, *options], ROOT)
    sys.stdout.buffer.write(second.result().stdout)
    return status or second.result().returncode


def main(arguments: list[str]) -> int:
    match arguments:
        case ["--run", program, *rest]:
            return run(python_exe() if program == "python" else Path(program).absolute(), rest, Path.cwd())
        case ["--quick", *rest]:
            return quick(rest)
    return run(python_exe(), [*PYTEST, *(arguments or ALL_CORES)], ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
