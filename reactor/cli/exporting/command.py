"""Saving a run as a GIF or a video."""

import math
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image

from reactor.cli.arguments import Parser, UsageError, parse
from reactor.cli.exporting.encoder import FORMATS, VideoEncoder
from reactor.cli.main import conclude
from reactor.cli.progress import ReportProgress, progress
from reactor.cli.target import load_game
from reactor.errors import ReactorError, WriteError, writing
from reactor.running.launch import run
from reactor.running.recording import read_recording
from reactor.running.runtime import Runtime
from reactor.running.settings import Settings
from reactor.scratch import scratch_folder

LARGEST_SIDE = 8_192
FASTEST_GIF = 50
"""Frames a second. Browsers slow a faster GIF down to 10."""


def export(argv: Sequence[str]) -> int:
    own, others = _parse(argv)
    path = Path(own.file)
    _check_file(path)
    suffix = path.suffix.lower()
    game = load_game(own.target)
    settings, print_digest = parse(others, game.description, with_target=False)
    fps = settings.fps or (25 if suffix == ".gif" else 60)
    if suffix == ".gif" and fps > FASTEST_GIF:
        raise ReactorError(f"a GIF has at most {FASTEST_GIF} frames a second: lower --fps, or make an .mp4")
    if any(name is not None and Path(name).resolve() == path.resolve() for name in (settings.replay, settings.record)):
        raise ReactorError(f'"{path}" names both the recording and the video: give each a file of its own')
    end = _end(settings)
    if not 0 <= own.start < end:
        raise ReactorError(f"--from must be 0 or more, and before the end of the run at {end:g} s, not {own.start:g}")
    size = _size(game.description.size, own.scale)

    with _scratch_folder(path) as scratch, progress() as report:
        sound = None if suffix == ".gif" else Path(settings.wav or scratch / "sound.wav").resolve()
        with closing(VideoEncoder(scratch, path, size, fps)) as encoder:
            capture = _FrameCapture(encoder, own.start, end, own.scale, report)

            def begin(runtime: Runtime) -> None:
                runtime.between_frames.connect(lambda: capture.capture_frame(runtime))
                runtime.adapter.start()

            result = run(game, replace(settings, headless=True, fps=fps, wav=sound or settings.wav), begin)
            if not encoder.frames:
                raise ReactorError(f"the game ended at {result.time:g} s, before the first frame to be saved")
            report("Finishing the file", 0.9)
            whole = encoder.finish(sound, capture.skipped / fps)
            with writing("video", path):
                whole.replace(path)
    facts = f"{encoder.frames / fps:.1f} s, {size[0]} by {size[1]}, {path.stat().st_size / 1e6:.2f} MB"
    print(f"reactor: saved {path} ({facts})", file=sys.stderr)
    return conclude(result, print_digest)


@contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    """A temporary folder beside `path`, so that the file appears whole, and an older one outlasts a failure."""
    with ExitStack() as stack:
        with writing("video", path):
            folder = stack.enter_context(scratch_folder(path.resolve().parent, ".export-"))
        try:
            yield folder
        except WriteError as error:
            if Path(error.path).parent != folder:
                raise
            raise WriteError("video", path, error.cause) from None


class _FrameCapture:
    def __init__(self, encoder: VideoEncoder, start: float, end: float, scale: float, report: ReportProgress) -> None:
        self.skipped = 0
        self._encoder, self._start, self._end, self._report = encoder, start, end, report
        self._scale = max(scale, 1)  # images have no mipmaps, so a small picture is smoother when shrunk afterwards

    def capture_frame(self, runtime: Runtime) -> None:
        now = runtime.loop.now
        if now < self._start - 1e-9:
            self.skipped += 1
            self._report("Playing up to the start", 0.1 * now / self._start)
            return
        picture = Image.fromarray(runtime.screenshot(self._scale))
        self._encoder.write(picture.convert("RGBa").tobytes(), picture.size)  # over black, as in a window
        self._report("Drawing the frames", 0.1 + 0.8 * (now - self._start) / (self._end - self._start))


def _parse(argv: Sequence[str]) -> tuple[Namespace, list[str]]:
    parser = Parser(
        prog="reactor export",
        usage="%(prog)s target file [--from S] [--scale X] [options of a run]",
        description="Run a game headless, and save it as a GIF or as a video with its sound.",
        epilog="It takes the options of any run, and needs --replay or --seconds. --fps is 25 for a GIF, and else 60.",
        allow_abbrev=False,
    )
    parser.add_argument("target", help="a module or a file that has a `game`")
    parser.add_argument("file", help=f"ends in {', '.join(FORMATS)}")
    parser.add_argument("--from", dest="start", type=float, default=0, metavar="S", help="start at game time S")
    parser.add_argument("--scale", type=float, default=1, metavar="X", help="times the game's size")
    own, others = parser.parse_known_args(argv)
    if list(argv[:2]) != [own.target, own.file]:
        parser.error("name the game and the file first, as in `reactor export my_game.py run.gif --seconds 5`")
    return own, others


def _check_file(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise ReactorError(f'cannot export "{path}": end its name with one of {", ".join(FORMATS)}')
    if path.is_dir():
        raise ReactorError(f'export needs the name of a file, and "{path}" is a folder')
    if not path.parent.is_dir():
        raise ReactorError(f'cannot write "{path}": make the folder "{path.parent}" first')
    if not all(os.access(place, os.W_OK) for place in (path, path.parent) if place.exists()):
        raise ReactorError(f'no permission to write "{path}": choose another place')


def _end(settings: Settings) -> float:
    if settings.seconds is not None:
        return settings.seconds
    if settings.replay is None:
        raise UsageError("export has to know when to stop: add --seconds S or --replay F")
    return read_recording(Path(settings.replay)).end.time


def _size(size: tuple[int, int], scale: float) -> tuple[int, int]:
    if not (math.isfinite(scale) and min(size) * scale >= 1 and max(size) * scale <= LARGEST_SIDE):
        raise ReactorError(f"--scale has to leave each side from 1 to {LARGEST_SIDE:,} pixels, and {scale:g} does not")
    return round(size[0] * scale), round(size[1] * scale)
