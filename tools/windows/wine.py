"""A Windows machine that lasts for one `with` block: a new prefix, with a screen and a sound device of its own."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reactor.cli.packing.fetching import windows_python
from tests.xvfb import xvfb
from tools.windows.installation import installed

# No .NET, browser, menu entries, debugger or sound server, and none of this machine's devices.
DISABLED = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winepulse.drv"
DISABLED += ",mountmgr.sys,winebth.sys,winebus.sys,wineusb.sys"
REPLACED = "ucrtbase,ws2_32"  # Wine's C runtime lacks functions that numpy calls
SOUND_DEVICE = 'pcm.null {{ type null }}\npcm.default {{ type file slave.pcm null format raw file "{}" }}\n'


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


class Wine:
    """Get one from `booted`."""

    def __init__(self, folder: Path, display: str) -> None:
        self.display = display
        """The X display on which its windows open."""
        self.drive_c = folder / "prefix/drive_c"
        self.sound = folder / "sound.raw"
        """What the sound device has played since it was last opened: pairs of 32-bit floats, 48,000 a second."""
        self._installation, self._folder = installed(), folder
        self._variables = self._installation.variables() | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
            "WINEDLLOVERRIDES": f"{DISABLED}=;{REPLACED}=n,b",
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LANG": "C.UTF-8",  # which makes it an American Windows, with code page 1252
            "DISPLAY": display,
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "OPENBLAS_NUM_THREADS": "1",
        }

    def start(
        self, program: Path, *arguments: object, env: dict[str, str] | None = None, **options: Any
    ) -> subprocess.Popen[Any]:
        """Start a Windows program, with the options of `Popen`. Of this process's variables it gets none."""
        # Without a server Wine would boot again, and link the ports again.
        if self._server("--kill=0") or self._ports():
            raise RuntimeError("Wine has stopped or booted again, and could reach this machine's serial ports")
        command = [*self._installation.command("wine64"), str(program), *map(str, arguments)]
        return subprocess.Popen(command, env=self._variables | (env or {}), **options)

    def run(
        self, program: Path, *arguments: object, timeout: float = 600, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Run a Windows program with no input, and collect its output."""
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.start(program, *arguments, **pipes, encoding="cp1252", errors="replace", **options) as process:
            try:
                output, errors = process.communicate(timeout=timeout)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def _boot(self) -> None:
        (self._folder / "alsa.conf").write_text(SOUND_DEVICE.format(self.sound), "utf-8")
        (self._folder / "prefix").mkdir()
        try:
            if self._server("--persistent") or self._call("wine64", "wineboot"):
                raise RuntimeError(f"Wine did not boot:\n{(self._folder / 'log').read_text('utf-8', 'replace')}")
        finally:
            for link in self._ports():  # to this machine's real ones, which a file named "aux" would open
                link.unlink()
        for library in [*self._installation.replacements(), windows_python() / "ucrtbase.dll"]:
            (place := self.drive_c / "windows/system32" / library.name).unlink(missing_ok=True)
            shutil.copy(library, place)

    def _shut_down(self) -> None:
        self._server("--kill")
        self._server("--wait")

    def _ports(self) -> list[Path]:
        return [link for kind in ("com", "lpt") for link in self._folder.glob(f"prefix/dosdevices/{kind}*")]

    def _server(self, option: str) -> int:
        return self._call("wineserver64", option)

    def _call(self, program: str, argument: str) -> int:
        with (self._folder / "log").open("ab") as log:  # not a pipe, which the services would hold open
            command = [*self._installation.command(program), argument]
            return subprocess.call(command, env=self._variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


@contextmanager
def booted() -> Iterator[Wine]:
    """Every program that still runs on it is ended with the block."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the server would outlive this process
    with tempfile.TemporaryDirectory(prefix="wine-") as folder, xvfb() as display:
        wine = Wine(Path(folder), display)
        try:
            wine._boot()
            yield wine
        finally:
            wine._shut_down()
