"""The game that `new` makes, packed for Windows by an installed Reactor, and played from its zip."""

import io
import re
import shutil
import subprocess
import zipfile

import numpy as np
import pefile
import pytest
from PIL import Image, ImageGrab

from tests.desktop import until
from tests.kit import ROOT, python, reactor
from tools.windows.wine import windows_path

pytestmark = pytest.mark.timeout(1_200)

RUN = ("--autopilot", "--seed", 1, "--seconds", 2, "--fps", 10, "--digest")
NAME, TITLE = "Zoë's Jar", 'Star "Jar" \\ Я'
# The game imports these parts of Windows, all of which it has had since Windows 7.
IN_WINDOWS = """advapi32 bcrypt dwrite gdi32 iphlpapi kernel32 ole32 oleaut32 rpcrt4 setupapi shell32 shlwapi user32
    usp10 version winmm ws2_32"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("packed")
    spare = shutil.ignore_patterns(".*", "__pycache__", "*.so", "*.pyd", "*.egg-info", "build", "dist", "docs")
    shutil.copytree(ROOT, home / "sources", ignore=spare)
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target", home / "site")
    assert python("-m", "pip", "install", home / "sources", *options, REACTOR_PURE="1", timeout=600).returncode == 0
    assert reactor("new", "star_jar", cwd=home, PYTHONPATH=str(home / "site")).returncode == 0
    project = home / "star_jar"
    code = project / "star_jar" / "__init__.py"
    changed = code.read_text("utf-8").replace('"Star Jar",', f"{TITLE!r},")
    code.write_text(f"import physics\nprint('compiled', physics.COMPILED)\n{changed}", "utf-8")
    Image.new("RGB", (8, 8), "orange").save(home / "icon.png")
    options = ("--for", "windows", "--name", NAME, "--icon", home / "icon.png")
    run = reactor("pack", "star_jar", *options, cwd=project, PYTHONPATH=str(home / "site"), timeout=1_100)
    assert run.returncode == 0, run.stderr
    assert "players may not have" not in run.stderr
    assert run.stdout.splitlines()[-1] == str(project / "dist" / f"{NAME}-windows" / f"{NAME}.exe")
    return project


@pytest.fixture(scope="module")
def program(project):
    with zipfile.ZipFile(project / "dist" / f"{NAME}-windows.zip") as archive:
        archive.extractall(project.parent / "Downloads")
    return project.parent / "Downloads" / NAME / f"{NAME}.exe"


def files_of(program):
    return sorted(path for path in program.parent.rglob("*") if path.is_file())


def xdotool(wine, *arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, env={"DISPLAY": wine.display}, capture_output=True, text=True).stdout.strip()


def test_it_plays_in_a_window_to_the_native_digest_with_compiled_physics(wine, project, program, tmp_path):
    before = files_of(program)
    run = wine.run(program, *RUN, cwd=tmp_path)
    native = reactor("star_jar", "--headless", *RUN, cwd=project)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.splitlines() == ["compiled True", native.stdout.split()[-1]]
    assert files_of(program) == before


def test_with_no_console_as_from_explorer_it_is_seen_and_heard(wine, windows_python, program, tmp_path):
    start = """if True:
        import subprocess, sys
        game = subprocess.Popen([sys.argv[1], "--autopilot", "--fps", "10"], creationflags=subprocess.DETACHED_PROCESS)
        sys.stdin.read()
        game.kill()
    """
    wine.sound.write_bytes(b"")
    with wine.start(windows_python, "-c", start, windows_path(program), stdin=subprocess.PIPE, cwd=tmp_path):
        until(lambda: np.count_nonzero(np.fromfile(wine.sound, np.float32)) > 4_800, "sound", 300)
        assert xdotool(wine, "search", "--onlyvisible", "--name", "Jar")
        assert len(ImageGrab.grab(xdisplay=wine.display).getcolors(1 << 24)) > 200


def test_a_failure_to_import_the_engine_is_shown_and_logged(wine, program, tmp_path):
    folder = shutil.copytree(program.parent, tmp_path / "damaged")
    shutil.rmtree(folder / "_internal" / "trio")
    with wine.start(folder / program.name, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as game:
        until(lambda: xdotool(wine, "search", "--onlyvisible", "--name", "Jar"), "the message", 300)
        [log] = wine.drive_c.glob(f"users/*/AppData/Local/Reactor/Logs/{NAME}.log")
        assert "No module named 'trio'" in log.read_text("utf-8")
        assert game.poll() is None  # until the player has read the message
        game.kill()


def test_the_program_has_its_icon_and_version_and_no_console(program):
    image = pefile.PE(data=program.read_bytes())
    assert image.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_GUI"]
    texts = image.FileInfo[0][0].StringTable[0].entries
    assert (texts[b"ProductName"].decode(), texts[b"FileVersion"]) == (TITLE, b"0.1.0")
    assert image.VS_FIXEDFILEINFO[0].FileVersionMS == 1
    [icons] = [kind for kind in image.DIRECTORY_ENTRY_RESOURCE.entries if kind.id == pefile.RESOURCE_TYPE["RT_ICON"]]
    sizes = set()
    for data in (entry.directory.entries[0].data.struct for entry in icons.directory.entries):
        icon = Image.open(io.BytesIO(image.get_data(data.OffsetToData, data.Size)))
        assert icon.getpixel((3, 3)) == (255, 165, 0, 255)
        sizes.add(icon.width)
    assert {16, 32, 48, 256} <= sizes


def test_it_is_small_and_has_its_licences_and_every_dll_that_windows_lacks(program):
    files = files_of(program)
    assert sum(file.stat().st_size for file in files) <= 90e6
    assert not [file for file in files if re.search("asio|ucrtbase|pytest(?!tester)|mypy(?![c_])", file.name)]
    binaries = [file for file in files if file.suffix in (".exe", ".dll", ".pyd")]
    headers = subprocess.run(["x86_64-w64-mingw32-objdump", "-p", *binaries], capture_output=True, errors="replace")
    imported = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", headers.stdout, re.IGNORECASE)}
    assert {"python3", "vcruntime140"} <= imported
    lacking = imported - {file.stem.lower() for file in binaries} - set(IN_WINDOWS.split())
    assert all(name.startswith("api-ms-win-") for name in lacking), lacking
    licences = program.parent / "LICENCES"
    listed = (licences / "README.txt").read_text("utf-8")
    assert "not found" not in listed and "\nmsvcr120: Microsoft's" in listed
    for part in ("Reactor", "python", "libffi", "vc14_runtime", "numpy", "soxr", "sounddevice"):
        assert list((licences / part).iterdir())
