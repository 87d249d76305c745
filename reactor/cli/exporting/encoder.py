"""Encoding frames with ffmpeg. They go through a pipe and files, so memory does not grow with their number."""

import re
import shutil
import subprocess
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

from reactor.errors import ReactorError


class VideoFormat(NamedTuple):
    filters: str
    picture: str
    sound: str


# Video players want even sides, and guess the colours wrongly unless they are told.
_PLAYABLE_FILTERS = ":out_color_matrix=bt709,format=yuv444p,pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p"
_COLOURS = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"
FORMATS = {
    ".gif": VideoFormat("", "-c:v ffv1 -f nut", ""),  # lossless, until the palette is known
    ".mp4": VideoFormat(
        _PLAYABLE_FILTERS, f"-c:v libx264 -crf 18 {_COLOURS} -f mp4", "-c:a aac -b:a 192k -movflags +faststart"
    ),
    ".webm": VideoFormat(
        _PLAYABLE_FILTERS, f"-c:v libvpx-vp9 -crf 26 -b:v 0 -cpu-used 4 -row-mt 1 {_COLOURS} -f webm", "-c:a libopus"
    ),
}
_ERROR = re.compile(r"\[(error|fatal|panic)\] ")


class VideoEncoder:
    """Makes a video in the scratch `folder`. `path` is where it is meant to end up, and gives the format."""

    def __init__(self, folder: Path, path: Path, size: tuple[int, int], fps: float) -> None:
        if (program := shutil.which("ffmpeg")) is None:
            raise ReactorError(
                "export needs the program ffmpeg, which is not on the PATH. Install it with `apt install ffmpeg`, "
                "`brew install ffmpeg` or `winget install ffmpeg`."
            )
        self.frames = 0
        self._program = str(Path(program).absolute())
        self._folder, self._path, self._suffix, self._size, self._fps = folder, path, path.suffix.lower(), size, fps
        self._log: deque[str] = deque(maxlen=20)  # in memory, since a full disk could not hold it
        self._listener: threading.Thread | None = None
        self._process: subprocess.Popen[bytes] | None = None

    def write(self, pixels: bytes, size: tuple[int, int]) -> None:
        """Add a frame, of four bytes to a pixel. The fourth is ignored."""
        if self._process is None:
            kind, (width, height) = FORMATS[self._suffix], self._size
            self._process = self._start(
                *f"-f rawvideo -pix_fmt rgb0 -s {size[0]}x{size[1]} -framerate {self._fps} -i -".split(),
                *f"-vf scale={width}:{height}:flags=area+accurate_rnd{kind.filters} {kind.picture} frames".split(),
            )
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(pixels)
        except OSError:
            self._wait()
            self._fail()
        self.frames += 1

    def finish(self, sound: Path | None, sound_from: float) -> Path:
        """Add the sound or a GIF's palette, and return the path of the finished file."""
        self._wait()
        name = f"whole{self._suffix}"
        if sound is None:
            self._run("-i", "frames", "-vf", "palettegen", "palette.png")
            # No dither: it shimmers from frame to frame, and compresses badly.
            self._run("-i", "frames", "-i", "palette.png", "-lavfi", "paletteuse=dither=none", name)
        else:
            span = f"-ss {sound_from:.6f} -t {self.frames / self._fps:.6f}".split()
            codecs = f"-c:v copy {FORMATS[self._suffix].sound}".split()
            self._run("-i", "frames", *span, "-i", f"file:{sound}", *codecs, name)
        return self._folder / name

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._join()

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [self._program, "-loglevel", "level+error", "-nostdin", *arguments],
            cwd=self._folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Ctrl-C has to end the game and leave ffmpeg to finish what there is. It reaches every process of the
            # terminal's session, or on Windows of the console, so ffmpeg gets one of its own.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            restore_signals=False,  # so that a limit on the size of files is reported, and does not kill it
        )
        self._log.clear()
        self._listener = threading.Thread(target=self._listen, args=[process.stdout], daemon=True)
        self._listener.start()
        return process

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            self._log.extend(line.decode(errors="replace").rstrip() for line in output)

    def _run(self, *arguments: str) -> None:
        self._process = self._start(*arguments)
        self._wait()

    def _wait(self) -> None:
        status = self._join()
        # Before version 6, ffmpeg exits with 0 when it fails to write the end of a file.
        if status or any(_ERROR.search(line) for line in self._log):
            self._fail(status)

    def _join(self) -> int:
        assert self._process is not None and self._process.stdin is not None and self._listener is not None
        with suppress(OSError):
            self._process.stdin.close()
        status, self._process = self._process.wait(), None
        self._listener.join()
        return status

    def _fail(self, status: int = 0) -> NoReturn:
        said = "\n".join(_ERROR.sub("", line) for line in self._log) or f"It ended with the status {status}."
        raise ReactorError(f'ffmpeg could not write "{self._path}":\n{said[-2_000:]}')
