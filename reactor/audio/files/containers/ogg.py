"""Picking the sound out of an Ogg file.

A file is a chain of links, and a link interleaves the pages of several streams, such as a cover picture or a Skeleton
index beside the sound. libsndfile reads only the first link, and only if the sound's headers come first in it.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

from reactor.audio.files.containers.libsndfile import opened
from reactor.audio.files.containers.ogg_pages import BEGINS, ENDS, OPUS, VORBIS, OggPage, pages
from reactor.audio.files.containers.view import CUT_SHORT, PLAYABLE, FileBytes, FileView

_OPUS_RATE = 48_000
_UNPLAYABLE = {b"\x7fFLAC": "Ogg FLAC", b"fLaC": "Ogg FLAC", b"Speex": "Ogg Speex"}


class _ChainLink:
    """Takes the pages of one link, and keeps the spans of the first stream that can be played."""

    def __init__(self, data: FileBytes) -> None:
        self.past_beginnings = False
        self.last: OggPage | None = None
        """The sound's latest page."""
        self._data = data
        self._codecs: dict[int, bytes] = {}
        self._spans: list[tuple[int, int]] = []
        self._opening: OggPage | None = None  # the first page that ends after 0 s
        self._granule = self._last_page = 0  # where the latest page ends, and its length in samples

    def add(self, page: OggPage) -> None:
        if page.flags & BEGINS:
            self._codecs[page.serial] = self._data[page.body : page.body + 30].ljust(30, b"\0")
        elif page.serial in self._codecs:
            self.past_beginnings = True
        else:
            raise ValueError("it is damaged: a stream in it has no beginning")
        codec = self._codecs[page.serial]
        if not (codec.startswith((VORBIS, OPUS)) if self.last is None else page.serial == self.last.serial):
            return
        # Past the headers, libsndfile itself skips the pages of other streams.
        joins = self._opening is not None or (self.last is not None and self.last.end == page.first)
        self._spans.append((self._spans.pop()[0] if joins else page.first, page.end))
        if page.granule > 0 and self._opening is None:
            self._opening = page
        if page.packets:
            self._last_page, self._granule = page.granule - self._granule, page.granule
        self.last = page

    def view(self, path: Path) -> FileView:
        if self._spans:
            return FileView(b"", tuple(self._spans), *self._true_start(path), max(0, self._last_page))
        for codec, (signature, name) in itertools.product(self._codecs.values(), _UNPLAYABLE.items()):
            if codec.startswith(signature):
                raise ValueError(f"it is {name}, which cannot be played, though a .flac file or Ogg Vorbis can")
        raise ValueError(f"it is an Ogg file with no Vorbis or Opus in it, and {PLAYABLE}")

    def _true_start(self, path: Path) -> tuple[bool, int]:
        """Whether the stream has to be read with a delay, and how many of its frames lie before 0 s.

        A stream has such frames if it was trimmed without being encoded again. libsndfile refuses such Opus. Of such
        Vorbis it plays those frames, and loses as many at the end.
        """
        if (opening := self._opening) is None:
            return False, 0
        codec, spans = self._codecs[opening.serial], (*self._spans[:-1], (self._spans[-1][0], opening.end))
        with opened(path, FileView(b"", spans, delayed=True)) as file:
            if codec.startswith(OPUS):
                claimed = (opening.granule - int.from_bytes(codec[10:12], "little")) * file.samplerate // _OPUS_RATE
                padding = 2 * file.frames // max(1, opening.packets)
            else:
                claimed, padding = opening.granule, 1 << (codec[28] >> 4)  # the size of its long blocks
            early = int(file.frames - claimed)
        if not (opening.flags & ENDS and self._last_page == opening.granule):
            return early > 0, max(0, early)
        # A stream's only page has one number for both ends. An encoder pads less than two packets, at the end.
        return not 0 <= early <= padding, early if early > padding else 0


def streams(path: Path, data: FileBytes, first: int) -> Iterator[FileView]:
    """The sound of each link."""
    link, end = _ChainLink(data), first
    for page in pages(data, first):
        if page.flags & BEGINS and link.past_beginnings:
            yield link.view(path)
            link = _ChainLink(data)
        link.add(page)
        end = page.end
    # Some encoders never mark their last page, so the lack of that mark counts only if other bytes follow.
    is_open = link.last is not None and not link.last.flags & ENDS
    if end == first or (is_open and end < data.size and not data[end : end + 3].startswith((b"TAG", b"APE", b"ID3"))):
        raise ValueError(CUT_SHORT)
    yield link.view(path)
