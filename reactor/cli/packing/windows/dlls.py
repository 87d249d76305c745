"""The DLLs that a folder's binaries import, which have to be in the folder or a part of Windows 10."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pefile

_X86_64 = 0x8664
_IN_WINDOWS = """
    advapi32 avrt bcrypt bcryptprimitives cabinet cfgmgr32 comctl32 comdlg32 crypt32 d2d1 d3d9 d3d11 d3d12 dbghelp
    dinput8 dnsapi dsound dwmapi dwrite dxgi gdi32 gdiplus glu32 hid imm32 iphlpapi kernel32 mpr msimg32 msvcrt mswsock
    ncrypt netapi32 normaliz ntdll ole32 oleaut32 opengl32 pdh powrprof propsys psapi rpcrt4 secur32 setupapi shcore
    shell32 shlwapi ucrtbase user32 userenv usp10 uxtheme version winhttp wininet winmm wldap32 ws2_32 wsock32 wtsapi32
    xinput1_4
"""


def complete(folder: Path, sources: Sequence[Path]) -> tuple[list[Path], dict[str, Path]]:
    """Copy into `folder` what its binaries import from the folders `sources`, and delete those of other processors.

    Return the files that were copied, and each DLL that is nowhere, with a binary that imports it.
    """
    offered = {path.name.lower(): path for source in reversed(sources) for path in source.glob("*.dll")}
    unread = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in (".dll", ".pyd")]
    present = {(path.parent, path.name.lower()) for path in unread}
    copied, missing = [], {}
    while unread:
        if (imports := _imports_of(binary := unread.pop())) is None:
            binary.unlink()
        for name in imports or ():
            if _is_in_windows(name) or {(binary.parent, name), (folder, name)} & present:
                continue
            if name in offered:
                copied.append(offered[name])
                unread.append(Path(shutil.copyfile(offered[name], folder / name)))
                present.add((folder, name))
            elif all(name != other for _, other in present):  # a library adds its own folders to the search
                missing[name] = binary
    return copied, missing


def _is_in_windows(name: str) -> bool:
    return name.startswith("api-ms-win-") or name.removesuffix(".dll") in _IN_WINDOWS.split()


def _imports_of(binary: Path) -> list[str] | None:
    """The DLLs' names in lower case, or None if the binary is for another processor."""
    try:
        image = pefile.PE(data=binary.read_bytes(), fast_load=True)
    except pefile.PEFormatError:
        return []
    if image.FILE_HEADER.Machine != _X86_64:
        return None
    image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True)
    return [entry.dll.decode().lower() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", ())]
