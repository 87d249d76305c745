"""The slower checks of packing: large games on both systems, and PyInstaller on Windows."""

import subprocess
import sysconfig

import pefile
import pytest

from reactor.cli.packing.fetching import WINDOWS, wheels
from tests.kit import ROOT, reactor, write_game
from tools.windows.wine import windows_path

pytestmark = pytest.mark.timeout(1_800)

RUN = ("--headless", "--autopilot", "--seed", "1", "--digest")
# Starts a program as a terminal does, and prints what that has written on the screen.
FROM_A_TERMINAL = """if True:
    import ctypes, msvcrt, subprocess, sys
    ctypes.windll.kernel32.FreeConsole()
    ctypes.windll.kernel32.AllocConsole()
    subprocess.run(sys.argv[1:])
    with open("CONOUT$", "wb", buffering=0) as screen:
        text, count = ctypes.create_unicode_buffer(400), ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen.fileno()))
        ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, text, 399, 0, ctypes.byref(count))
    print(text.value.strip())
"""


def packed(target, folder, *options, cwd=ROOT):
    run = reactor("pack", target, "--out", folder / "dist", *options, cwd=cwd, timeout=1_500)
    assert run.returncode == 0, run.stderr
    return folder / run.stdout.splitlines()[-1]


@pytest.mark.parametrize(("demo", "options"), [("story", ("--locale", "ja")), ("arena", ("--serve",))])
def test_a_large_demo_plays_the_same_packed_for_each_system(demo, options, wine, tmp_path):
    arguments = (*RUN, "--seconds", "5", *options, "--screenshot", "last.png")
    digest = reactor(f"demos.{demo}", *arguments, cwd=tmp_path).stdout.split()[-1]
    on_linux = subprocess.run(
        [packed(f"demos.{demo}", tmp_path), *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    on_windows = wine.run(packed(f"demos.{demo}", tmp_path, "--for", "windows"), *arguments, cwd=tmp_path)
    for run in (on_linux, on_windows):
        assert (run.returncode, run.stdout.split()[-1:]) == (0, [digest]), run.stderr


def test_the_game_that_new_makes_is_at_most_90_megabytes_on_linux(tmp_path):
    assert reactor("new", "star_jar", cwd=tmp_path).returncode == 0
    program = packed("star_jar", tmp_path, cwd=tmp_path / "star_jar")
    assert sum(path.lstat().st_size for path in program.parent.rglob("*") if not path.is_dir()) <= 90e6
    arguments = (*RUN, "--seconds", "5", "--wav", tmp_path / "run.wav", "--screenshot", tmp_path / "last.png")
    run = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert run.stdout == reactor("star_jar", *arguments, cwd=tmp_path / "star_jar").stdout


@pytest.mark.parametrize("packer", ["linux", "windows"])
def test_a_game_with_a_library_of_its_own_answers_in_a_windows_terminal(packer, wine, windows_python, tmp_path):
    source = """
        from markdown_it import MarkdownIt

        print(MarkdownIt().renderInline("*Zoë*"))
        game = Game(Scene, title="Notes", options=[Option("stars", 1, help="星")])
    """
    game = write_game(tmp_path, source, "notes.py")
    if packer == "linux":
        program = packed(game, tmp_path, "--for", "windows", "--version", "2.5")
    else:
        site = wheels(["pyinstaller"], WINDOWS, sysconfig.get_python_version())
        command = ("-B", "-m", "reactor", "pack", "notes.py", "--for", "windows", "--version", "2.5")
        run = wine.run(windows_python, *command, cwd=tmp_path, env={"PYTHONPATH": windows_path(site)}, timeout=1_500)
        assert run.returncode == 0, run.stderr
        program = tmp_path / "dist" / "notes-windows" / "notes.exe"
    run = wine.run(windows_python, "-c", FROM_A_TERMINAL, windows_path(program), "--headless", "--seconds", "0.1")
    assert run.stdout == "<em>Zoë</em>\n", run.stderr
    image = pefile.PE(data=program.read_bytes())
    assert image.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_GUI"]
    assert image.FileInfo[0][0].StringTable[0].entries[b"ProductVersion"] == b"2.5"
    assert not list(program.parent.rglob("*asio*"))
    assert (tmp_path / "dist" / "notes-windows.zip").exists()
