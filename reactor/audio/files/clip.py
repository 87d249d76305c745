"""Sound files and what is played of them, as the game knows them."""

import math
from pathlib import Path
from typing import NamedTuple

from reactor.audio.files.codecs import examine
from reactor.audio.files.decoding import AudioFile
from reactor.vectors import not_negative


def load_clip(path: Path) -> AudioFile:
    """Check a file of any format that libsndfile knows: WAV, FLAC, Ogg Vorbis, Opus, MP3. Only a mixer decodes it."""
    return examine(path.resolve())


class AudioTrack(NamedTuple):
    """What one playback plays: the intro, the body, and in a loop the body again from the frame `loop_from`."""

    body: AudioFile
    intro: AudioFile | None = None
    loop_from: int | None = None

    @staticmethod
    def of(body: AudioFile, intro: AudioFile | None, loop: bool, loop_start: float) -> "AudioTrack":
        """`loop_start` is the second of `body` to which a loop goes back."""
        loop_from = round(not_negative(loop_start, "loop_start") * body.rate)
        if loop_from >= body.frames:
            raise ValueError(f'loop_start is {loop_start} s, but "{body.path.name}" lasts only {body.seconds:g} s')
        return AudioTrack(body, intro, loop_from if loop else None)

    @property
    def first_pass(self) -> float:
        return self.body.seconds + (0 if self.intro is None else self.intro.seconds)

    @property
    def seconds(self) -> float:
        return self.first_pass if self.loop_from is None else math.inf

    @property
    def channels(self) -> int:
        return max(self.body.channels, 1 if self.intro is None else self.intro.channels)

    def folded(self, seconds: float) -> float:
        """The moment of the first pass that sounds the same as a later moment of the loop."""
        if self.loop_from is None or seconds < self.first_pass:
            return seconds
        period = (self.body.frames - self.loop_from) / self.body.rate
        return self.first_pass - period + (seconds - self.first_pass) % period
