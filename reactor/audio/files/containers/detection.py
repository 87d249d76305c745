"""Telling a file's format from its first bytes, whatever its name."""

import re
from collections.abc import Iterator
from pathlib import Path

from reactor.audio.files.containers import flac, mp3, ogg, wav
from reactor.audio.files.containers.view import PLAYABLE, FileBytes, FileView

_UNPLAYABLE = {
    rb"....ftyp": "an M4A or MP4 file",
    rb"\xff[\xf0\xf1\xf8\xf9]": "an AAC file",
    rb"\xff[\xf4\xf5\xfc\xfd]": "an MP2 file",
    rb"\x1a\x45\xdf\xa3": "a WebM or Matroska file",
    rb"\x30\x26\xb2\x75": "a WMA file",
    rb"RIFF....AVI ": "an AVI file",
    rb"\x0b\x77": "an AC-3 file",
    rb"wvpk": "a WavPack file",
    rb"MAC ": "a Monkey's Audio file",
    rb"#!AMR": "an AMR file",
    rb"MThd": "a MIDI file",
    rb"Extended Module|IMPM": "a tracker module",
}


def streams(path: Path) -> Iterator[FileView | None]:
    """The streams that play one after another, with None for the file as it is. A bad file raises `ValueError`."""
    with path.open("rb") as file:
        data = FileBytes(file)
        first = data.after_id3(0)
        start = data[first : first + 32]
        for signature, name in _UNPLAYABLE.items():
            # An MP3 that was cut from a broadcast begins with any two bytes.
            if (found := re.match(signature, start, re.DOTALL)) and (found.end() > 2 or not mp3.follows(data, first)):
                raise ValueError(f"it is {name}, and {PLAYABLE}")
        if start.startswith(b"version https://git-lfs"):
            raise ValueError("it is a Git LFS pointer, and `git lfs pull` fetches the sound that it stands for")
        if start.startswith(b"OggS"):
            yield from ogg.streams(path, data, first)
        elif start.startswith(b"fLaC"):
            yield flac.stream(data, first)
        elif re.match(rb"(RIFF|RIFX|RF64)....WAVE", start, re.DOTALL):
            yield from wav.streams(data, first)
        elif mp3.follows(data, first, within=mp3.LONGEST_JUNK if path.suffix.lower() == ".mp3" else 1):
            yield from mp3.streams(data, first, data.size)
        elif path.suffix.lower() == ".mp3":  # libsndfile would go by that name, and a view has none
            yield FileView(b"", ((first, data.size),))
        else:
            yield None
