"""Compiling GAME.exe, with its icon and its version."""

from pathlib import Path

from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.icons import write_windows_icon
from reactor_build import MINGW, MINGW_LIBRARIES
from reactor_build.compilers import run

RESOURCE_COMPILER = "x86_64-w64-mingw32-windres"

# Without the first part, Windows may take a game with "setup" in its name for an installer.
_MANIFEST = """\
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security><requestedPrivileges>
      <requestedExecutionLevel level="asInvoker" uiAccess="false"/>
    </requestedPrivileges></security>
  </trustInfo>
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
    </windowsSettings>
  </application>
</assembly>
"""
# glfw gives its windows the icon of this name. 24 is the type of a manifest, and 0x409 and 1200 are English in Unicode.
_RESOURCES = """\
GLFW_ICON ICON "icon.ico"
1 24 "manifest.xml"
1 VERSIONINFO FILEVERSION {numbers} PRODUCTVERSION {numbers} FILEFLAGSMASK 0x3f FILEOS 0x40004 FILETYPE 1
BEGIN
  BLOCK "StringFileInfo" BEGIN BLOCK "040904B0" BEGIN {texts} END END
  BLOCK "VarFileInfo" BEGIN VALUE "Translation", 0x409, 1200 END
END
"""


def write_launcher(game: PackedGame, python_dll: str, program: Path, scratch: Path) -> None:
    write_windows_icon(game, scratch / "icon.ico")
    (scratch / "manifest.xml").write_text(_MANIFEST, "ascii")
    texts = " ".join(f'VALUE "{key}", {_literal(text)}' for key, text in game.version_texts.items())
    numbers = ",".join(map(str, game.version_numbers))
    (scratch / "resources.rc").write_text(_RESOURCES.format(numbers=numbers, texts=texts), "ascii")
    run([RESOURCE_COMPILER, "--preprocessor=cat", "resources.rc", "resources.o"], scratch)
    # The stack is the size that python.exe has, on which Python's limit of recursion counts.
    options = ["-Os", "-s", "-municode", "-mwindows", "-Wl,--no-insert-timestamp,--stack,4000000"]
    sources = [Path(__file__).with_suffix(".c"), "resources.o", f'-DPYTHON_DLL=L"{python_dll}"']
    run([*MINGW, *options, *map(str, sources), "-o", "launcher.exe", "-luser32", *MINGW_LIBRARIES], scratch)
    (scratch / "launcher.exe").rename(program)


def _literal(text: str) -> str:
    """Each unit of UTF-16 is escaped, so that any text stays text."""
    units = text.encode("utf-16-be", "replace").hex(" ", 2).split()
    return 'L"' + "".join(f"\\x{unit}" for unit in units) + '"'
