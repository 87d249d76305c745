"""Wine 10 for x86-64 in a folder of the cache, with box64 in front of it on aarch64."""

import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pefile

from reactor_build import MINGW
from reactor_build.cache import cached
from tools.windows.debian import unpack

RELEASE = "trixie"
# X, OpenGL, FreeType and ALSA are the system's own. box64 passes calls on to them.
PACKAGES = ["wine64", "libwine", "libz-mingw-w64", "libc6", "libgcc-s1", "libunwind8", "liblzma5"]
LIBRARIES = Path("amd64/usr/lib/x86_64-linux-gnu")
PROGRAMS = Path("amd64/usr/lib/wine")
WINDOWS_DLLS, UNIX_DLLS = LIBRARIES / "wine/x86_64-windows", LIBRARIES / "wine/x86_64-unix"
BOX64 = Path("arm64/usr/bin/box64")
BOX64_SETTINGS = {
    "BOX64_NOBANNER": "1",
    "BOX64_LOG": "0",
    "BOX64_NORCFILES": "1",
    "BOX64_DYNAREC_BIGBLOCK": "3",  # these three take two fifths off Python's time
    "BOX64_DYNAREC_CALLRET": "1",
    "BOX64_DYNAREC_SAFEFLAGS": "0",
    "BOX64_DYNAREC_FASTNAN": "0",  # with these two, every float has the bits that an x86-64 processor gives it
    "BOX64_DYNAREC_FASTROUND": "0",
}

_WINSOCK = Path(__file__).with_name("ws2_32.c")


@dataclass(frozen=True)
class Installation:
    root: Path
    emulated: bool

    def command(self, program: str) -> list[str]:
        return [str(self.root / BOX64)] * self.emulated + [str(self.root / PROGRAMS / program)]

    def variables(self) -> dict[str, str]:
        path = f"{self.root / LIBRARIES}:{self.root / UNIX_DLLS}"
        return {"BOX64_LD_LIBRARY_PATH": path, **BOX64_SETTINGS} if self.emulated else {"LD_LIBRARY_PATH": path}

    def replacements(self) -> list[Path]:
        """DLLs that a prefix needs in its system32."""
        return [self.root / "ws2_32.dll", self.root / WINDOWS_DLLS / "ws2_wine.dll"]


def installed(machine: str = platform.machine()) -> Installation:
    if machine not in ("x86_64", "aarch64"):
        raise SystemExit(f"Wine runs here on x86_64 and aarch64, and this is {machine}.")
    emulated = machine == "aarch64"

    def fill(root: Path) -> None:
        unpack(RELEASE, "amd64", PACKAGES, root / "amd64")
        _finish_installing(root)
        _wrap_winsock(root)
        # The programs that the kernel starts need their own release's C library.
        home = root.with_suffix("")  # where the folder will be once it is whole
        if emulated:
            unpack(RELEASE, "arm64", ["box64", "libc6"], root / "arm64")
            _use_loader(home / "arm64/usr/lib/aarch64-linux-gnu/ld-linux-aarch64.so.1", root / BOX64)
        else:
            for program in ("wine64", "wineserver64"):
                _use_loader(home / LIBRARIES / "ld-linux-x86-64.so.2", root / PROGRAMS / program)

    return Installation(cached("wine", [machine, Path(__file__), _WINSOCK], fill), emulated)


def _finish_installing(root: Path) -> None:
    """Do what the packages' scripts would, and mend what counts on being in /usr."""
    (root / PROGRAMS / "wineserver").unlink()
    (root / PROGRAMS / "wineserver").symlink_to("wineserver64")
    (root / "amd64/usr/share/wine/wine").symlink_to(".")  # where the server looks for its tables of code pages
    zlib = bytearray((root / "amd64/usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (root / WINDOWS_DLLS / "zlib1.dll").write_bytes(zlib)


def _wrap_winsock(root: Path) -> None:
    """Mend Wine rather than trio, so that a packed game runs just as it is shipped."""
    original = shutil.copy(root / WINDOWS_DLLS / "ws2_32.dll", root / WINDOWS_DLLS / "ws2_wine.dll")
    shutil.copy(root / UNIX_DLLS / "ws2_32.so", root / UNIX_DLLS / "ws2_wine.so")
    with pefile.PE(original) as library:
        ordinals = {each.name.decode(): each.ordinal for each in library.DIRECTORY_ENTRY_EXPORT.symbols if each.name}
    targets = {name: f"ws2_wine.{name}" for name in ordinals} | {"WSAIoctl": "replacement"}
    exports = "".join(f"{name}={targets[name]} @{ordinal}\n" for name, ordinal in ordinals.items())
    (root / "ws2_32.def").write_text(f"EXPORTS\n{exports}", "utf-8")
    options = ["-shared", "-nostdlib", "-Wl,--entry=0", "-lkernel32", "-o", "ws2_32.dll"]
    subprocess.run([*MINGW, _WINSOCK, "ws2_32.def", *options], cwd=root, check=True)


def _use_loader(loader: Path, program: Path) -> None:
    options = ["--set-interpreter", str(loader), "--force-rpath", "--set-rpath", str(loader.parent)]
    subprocess.run(["patchelf", *options, program], check=True)
