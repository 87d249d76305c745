"""Fitting the tags of one Aseprite file to that file's frames in a sheet."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nodes.animation.aseprite_names import FrameName


class TagRange(NamedTuple):
    """A tag as the export lists it, with the frame numbers of its own file."""

    place: int
    """In the export's list of tags."""
    words: str
    frames: range


class Placement(NamedTuple):
    """The frames of the sheet that a tag plays. With Split Layers, a tag has one placement for each layer."""

    tag: int
    frames: tuple[int, ...]


class Fit(NamedTuple):
    placements: tuple[Placement, ...]
    numbers: dict[int, int]
    """For each of the file's frames in the sheet, its number in the file."""
    missing: tuple[int, int] | None
    """A tag that lacks some of its frames, and the number of the first of those."""


class SourceFile:
    """The frames of a sheet that come from one file. `base` is what the names call a first frame."""

    def __init__(self, names: Sequence[FrameName], frames: Sequence[int], base: int, sparse: bool) -> None:
        """`sparse` says that the sheet was exported with Ignore Empty, so that any frame may be missing."""
        self.names, self.frames, self.title = names, frames, names[frames[0]].title
        self.tags = {names[frame].tag for frame in frames} - {""}
        self._base, self._sparse = base, sparse
        self._numbered = any(names[frame].number is not None for frame in frames)
        self._layers: dict[str, list[int]] = {}
        for frame in frames:
            self._layers.setdefault(names[frame].layer, []).append(frame)
        # Each time that a name comes again, there may be one more timeline in which to look for every tag.
        self._restarts = max(Counter(names[frame] for frame in frames).values()) - 1 if self._numbered else 0

    def fit(self, tags: Sequence[TagRange], split_tags: bool) -> Fit | None:
        """How the exporter made these frames from a file with these tags, if it could have.

        `split_tags` matters only if the frames do not name their tags.
        """
        if not self.tags:
            return self._fit(tags, split_tags and bool(tags))
        if not self.tags <= {tag.words for tag in tags}:
            return None
        found = [fit for in_turn in (True, False) if (fit := self._fit(tags, in_turn)) is not None]
        return min(found, key=lambda fit: fit.missing is not None, default=None)

    def steps(self, tags: Sequence[TagRange]) -> int:
        """About how much work `fit` is, in comparisons."""
        pairs = (len(self._layers) + self._restarts) * sum(10 + len(tag.frames) for tag in tags)
        return 100 + 2 * pairs + len(self.frames) * (10 + len(tags) // 4)

    def _fit(self, tags: Sequence[TagRange], in_turn: bool) -> Fit | None:
        """`in_turn` takes the numbers to start again with each tag, as with Split Tags, `--tag` or `{tagframe}`."""
        placements, numbers, missing = [], {}, None
        for frames in self._layers.values():
            sources = self._by_tag(frames, tags) if in_turn else self._by_timeline(frames, tags)
            if sources is None:
                return None
            numbers.update({frame: number for frame, (_, number) in zip(frames, sources, strict=True)})
            own: dict[TagRange | None, list[dict[int, int]]] = {}
            timelines: list[dict[int, int]] = [{}]
            for frame, (tag, number) in zip(frames, sources, strict=True):
                runs = own.setdefault(tag, [{}])
                for tables in (runs, timelines):
                    if tables[-1] and number <= next(reversed(tables[-1])):
                        tables.append({})
                    tables[-1][number] = frame
            for tag in tags:
                tables = [run for run in own.get(tag, ()) if len(run) == len(tag.frames)] or timelines
                whole = [table for table in tables if all(number in table for number in tag.frames)]
                placements += [Placement(tag.place, tuple(table[n] for n in tag.frames)) for table in whole]
                if len(whole) == len(tables) or (self.tags and tag not in own):
                    continue  # frames that name their tags show that this one was left out
                if not self.tags and not self._sparse and any(tag.frames[-1] > max(table) for table in tables):
                    return None
                lacking = next(table for table in tables if table not in whole)
                if tag in own or any(number in tag.frames for number in lacking):
                    missing = missing or (tag.place, next(n for n in tag.frames if n not in lacking))
        return Fit(tuple(sorted(placements)), numbers, missing)

    def _counts(self, frames: Sequence[int]) -> list[int]:
        if not self._numbered:
            return list(range(len(frames)))
        return [0 if (number := self.names[frame].number) is None else number - self._base for frame in frames]

    def _by_timeline(self, frames: list[int], tags: Sequence[TagRange]) -> list[tuple[TagRange | None, int]] | None:
        """The tag that each frame names and its number in the file, if the names count along the whole file."""
        sources: list[tuple[TagRange | None, int]] = []
        for frame, number in zip(frames, self._counts(frames), strict=True):
            named, tag = self.names[frame].tag, None
            if self.tags:
                tag = next((each for each in tags if number in each.frames and named in ("", each.words)), None)
                if (tag is None) == bool(named):
                    return None
            sources.append((tag, number))
        return sources

    def _by_tag(self, frames: list[int], tags: Sequence[TagRange]) -> list[tuple[TagRange | None, int]] | None:
        """The same, if the names count within each tag."""
        counts = self._counts(frames)
        if not self.tags:
            if len(frames) != sum(len(tag.frames) for tag in tags):
                return None
            if self._numbered and counts != [count for tag in tags for count in range(len(tag.frames))]:
                return None
            return [(tag, number) for tag in tags for number in tag.frames]
        namesakes: dict[str, list[TagRange]] = {}
        for each in tags:
            namesakes.setdefault(each.words, []).append(each)
        turns: dict[str, Iterator[TagRange]] = {name: itertools.cycle(each) for name, each in namesakes.items()}
        latest: dict[str, tuple[TagRange, int]] = {}
        sources: list[tuple[TagRange | None, int]] = []
        for frame, count in zip(frames, counts, strict=True):
            if not (named := self.names[frame].tag):
                if any(count in each.frames for each in tags):
                    return None
                sources.append((None, count))
                continue
            tag, before = latest.get(named) or (next(turns[named]), -1)
            if not self._numbered:
                count = (before + 1) % len(tag.frames)
                if count and sources[-1][0] is not tag:
                    return None
            if count <= before:
                tag = next(turns[named])
            if count >= len(tag.frames):
                return None
            latest[named] = tag, count
            sources.append((tag, tag.frames[count]))
        return sources
