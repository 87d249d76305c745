"""Fitting the tags of one Aseprite file to that file's frames in a sheet."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nodes.core.sheets.aseprite_names import FrameName


class TagRange(NamedTuple):
    """A tag as the export lists it, with the frame numbers of its own file."""

    index_in_list: int
    words: str
    frames: range
    folder: str
    """The `words` before the first slash of its name, which may be its file's title."""


class Placement(NamedTuple):
    """The frames of the sheet that a tag plays. With Split Layers, a tag has one placement for each layer."""

    tag: int
    frames: tuple[int, ...]


class Fit(NamedTuple):
    """One way in which a file's frames in the sheet can have come from a file with certain tags."""

    tags: tuple[int, ...]
    placements: tuple[Placement, ...]
    numbers: dict[int, int]
    """For each of the file's frames in the sheet, its number in the file."""
    missing: tuple[int, int] | None
    """A tag that lacks some of its frames, and the number of the first of those."""

    @property
    def tags_every_frame(self) -> bool:
        return len({frame for placement in self.placements for frame in placement.frames}) == len(self.numbers)


class SourceFile:
    """The frames of a sheet that come from one file."""

    def __init__(self, names: Sequence[FrameName], frames: Sequence[int], base: int, sparse: bool) -> None:
        """`base` is the number that the names give a first frame. `sparse` says that any frame may be missing."""
        self.names, self.frames, self.title = names, frames, names[frames[0]].title
        self.tags = {names[frame].tag for frame in frames} - {""}
        self._base, self._sparse = base, sparse
        self._numbered = any(names[frame].number is not None for frame in frames)
        self._layers: dict[str, list[int]] = {}
        for frame in frames:
            self._layers.setdefault(names[frame].layer, []).append(frame)
        # Each repeat of a name may add a timeline, in which every tag has to be looked for.
        self._restarts = max(Counter(names[frame] for frame in frames).values()) - 1 if self._numbered else 0

        self.is_one_timeline = not self.tags
        if self._numbered:
            self.is_one_timeline = len({(names[frame].layer, names[frame].number) for frame in frames}) == len(frames)

    def fit(self, tags: Sequence[TagRange], split_tags: bool) -> Fit | None:
        """How the exporter made these frames from a file with these tags, if it could have.

        `split_tags` matters only if the frames do not name their tags.
        """
        if not self.tags:
            return self._fit(tags, split_tags and bool(tags))
        if not self.tags <= {tag.words for tag in tags}:
            return None
        found = [fit for per_tag in (True, False) if (fit := self._fit(tags, per_tag)) is not None]
        return min(found, key=lambda fit: fit.missing is not None, default=None)

    def steps(self, tags: Sequence[TagRange]) -> int:
        """About how much work `fit` is, in comparisons."""
        pairs = (len(self._layers) + self._restarts) * sum(10 + len(tag.frames) for tag in tags)
        return 100 + 2 * pairs + len(self.frames) * (10 + len(tags) // 4)

    def _fit(self, tags: Sequence[TagRange], per_tag: bool) -> Fit | None:
        """`per_tag` says that the numbers start again with each tag, as with Split Tags, `--tag` or `{tagframe}`."""
        placements, numbers, missing = [], {}, None
        for frames in self._layers.values():
            sources = self._by_tag(frames, tags) if per_tag else self._by_timeline(frames, tags)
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
                if per_tag and tag not in own and tag.words in self.tags:
                    continue  # the tag has frames of its own, but on other layers
                tables = [run for run in own.get(tag, ()) if len(run) == len(tag.frames)] or timelines
                if len(tables) > 1 and tables is not timelines and len(tables) == _dialog_order(tags).count(tag):
                    tables = tables[:1]  # the dialog has written the same frames several times
                whole = [table for table in tables if all(number in table for number in tag.frames)]
                placements += [Placement(tag.index_in_list, tuple(table[n] for n in tag.frames)) for table in whole]
                if len(whole) == len(tables) or (self.tags and tag not in own):
                    continue  # frames that name their tags show that this one was left out
                if not self.tags and not self._sparse and any(tag.frames[-1] > max(table) for table in tables):
                    return None
                lacking = next(table for table in tables if table not in whole)
                if tag in own or any(number in tag.frames for number in lacking):
                    missing = missing or (tag.index_in_list, next(n for n in tag.frames if n not in lacking))
        return Fit(tuple(tag.index_in_list for tag in tags), tuple(sorted(placements)), numbers, missing)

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
        """The tag that each frame belongs to and its number in the file, if the names count within each tag."""
        counts = self._counts(frames)
        if not self.tags:
            for order in (tags, _dialog_order(tags)):
                if counts == [count for tag in order for count in range(len(tag.frames))]:
                    return [(tag, number) for tag in order for number in tag.frames]
            return None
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


def _dialog_order(tags: Sequence[TagRange]) -> list[TagRange]:
    """The tags as Split Tags writes them in the export dialog, which differs from the command line.

    The dialog walks along the frames, and writes the whole of the shortest tag there whenever that tag changes. So a
    tag around another is written twice, and one that shorter tags cover is left out.
    """
    edges = sorted({edge for tag in tags for edge in (tag.frames.start, tag.frames.stop)})
    around = ([tag for tag in tags if edge in tag.frames] for edge in edges)
    shortest = (min(each, key=lambda tag: len(tag.frames), default=None) for each in around)
    return [tag for tag, _ in itertools.groupby(shortest) if tag is not None]
