"""What one playing of a sound consists of."""

import math
from typing import NamedTuple

from reactor.audio.files.clip import AudioClip
from reactor.audio.files.decoding import AudioFile
from reactor.vectors import not_negative


class AudioTrack(NamedTuple):
    """The intro, then the body, and then for ever, if it loops, the body from the frame `loop_from`."""

    body: AudioFile
    intro: AudioFile | None = None
    loop_from: int | None = None

    @staticmethod
    def of(clip: AudioClip, intro: AudioClip | None, loop: bool, loop_start: float) -> "AudioTrack":
        """`loop_start` is the second of `clip` to which a loop goes back."""
        body = clip.source
        loop_from = round(not_negative(loop_start, "loop_start") * body.rate)
        if loop_from >= body.frames:
            raise ValueError(f'loop_start is {loop_start} s, but "{body.path.name}" lasts only {body.seconds:g} s')
        return AudioTrack(body, None if intro is None else intro.source, loop_from if loop else None)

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
        """The moment of the first pass that sounds the same."""
        if self.loop_from is None or seconds < self.first_pass:
            return seconds
        period = (self.body.frames - self.loop_from) / self.body.rate
        return self.first_pass - period + (seconds - self.first_pass) % period
