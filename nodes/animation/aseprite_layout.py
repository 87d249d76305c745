"""Working out which frames of an Aseprite sheet each tag means.

The exporter writes each file in turn. It writes a file's whole timeline, or each of its tags in turn, and either once
for each layer. It may leave frames out. Whatever it does, it lists all tags of all files with the numbers that they
have in their own file, and does not say which file that is. So the frames' names and the order of the tags are the only
evidence, and a sheet is refused if they allow two readings.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nodes.animation.aseprite_names import FrameName, is_default_format, parse_names, words
from nodes.animation.aseprite_timelines import Fit, Placement, SourceFile, TagRange

MOST_STEPS = 20_000_000
"""Comparisons of a frame with a tag, in the search for a reading."""

_ALL_FRAMES = 'Export all frames, with "Ignore Empty" off'
_CURE = (
    'Leave the Item Filename (--filename-format) at its default. For several files, make "{title}/{tag}" the Item Tag '
    "(--tagname-format)"
)


class Origin(NamedTuple):
    """Where a frame of the sheet comes from. Files are counted from 0, in the order of the sheet."""

    file: int
    number: int


class Layout(NamedTuple):
    names: Sequence[FrameName]
    origins: tuple[Origin, ...]
    placements: list[Placement]
    """A tag that was left out of the sheet has none."""


class _Reading(NamedTuple):
    """Of the files so far, linked from the last to the first."""

    score: int
    """The letters of titles that the tags' names have."""
    result: int
    """Equal for readings in which every tag plays the same frames."""
    fit: Fit | None = None
    earlier: "_Reading | None" = None
    rival: bool = False
    """Another reading is as good, and has another result."""


def find_layout(
    filenames: Sequence[str], cells: Sequence[str], tags: Sequence[tuple[str, range]], layers: Sequence[str], gaps: bool
) -> Layout:
    """`cells` has each frame's cell under Split Grid. `gaps` says that Ignore Empty leaves tags their numbers."""
    ranges = [TagRange(index, words(name), frames) for index, (name, frames) in enumerate(tags)]
    parses = list(parse_names(filenames, [name for name, _ in tags], layers))
    search = _Search(ranges)
    repeated = {name for name, count in Counter(tag.words for tag in ranges).items() if count > 1}
    for parsed in parses:
        names = [name._replace(layer=f"{name.layer} {cell}".strip()) for name, cell in zip(parsed, cells, strict=True)]
        may_hide_split = any(filenames) and not is_default_format(filenames) and not any(name.tag for name in names)
        if any(name.tag and name.tag in repeated and not name.title for name in names) and sum(_starts_file(ranges)):
            raise ValueError(f"its tags share names, and its frames do not name their files. {_CURE}")
        for files in _groupings(names, ranges):
            readings = list(_readings(search, names, files, may_hide_split))
            if parsed is not parses[0]:  # only what fits in full is evidence against the likelier parse
                readings = [(fits, gap) for fits, gap in readings if gap is None]
            trusts_gaps = not tags or (gaps and not may_hide_split)
            whole = [fits for fits, gap in readings if _is_whole(fits) and (gap is None or trusts_gaps)]
            if len({tuple(fit.placements for fit in fits) for fits in whole}) > 1:
                raise ValueError(f"its frames' names do not say which frames its tags count. {_ALL_FRAMES}. {_CURE}")
            if whole:
                origins = {
                    frame: Origin(file, n) for file, fit in enumerate(whole[0]) for frame, n in fit.numbers.items()
                }
                placements = [placement for fit in whole[0] for placement in fit.placements]
                return Layout(names, tuple(origins[frame] for frame in range(len(names))), placements)
            for fits, gap in readings:
                tag, number = next((fit.missing for fit in fits if fit.missing), (None, gap))
                effect = "which may shift its tags" if tag is None else f'which its tag "{tags[tag][0]}" shows'
                raise ValueError(f"its frame {number} is missing, {effect}. {_ALL_FRAMES}")
    return _by_position(parses[0], tags, ranges)


def _readings(
    search: "_Search", names: list[FrameName], files: list[list[int]], may_hide_split: bool
) -> Iterator[tuple[list[Fit], int | None]]:
    """Each with the first number that the names skip, if they skip any."""
    lowest = min((name.number for name in names if name.number is not None), default=0)
    gap, found = _first_gap(names, lowest), False
    sources = [SourceFile(names, frames, lowest, gap is not None) for frames in files]
    for split_tags in (False, True) if may_hide_split else (False,):
        if (fits := search.best(sources, split_tags)) is not None:
            found = found or _is_whole(fits)
            yield fits, gap
    if lowest and search.tags:  # not {frame1} then, but first frames that were empty
        fits = search.best([SourceFile(names, frames, 0, not found) for frames in files], False)
        if fits and (not found or len({each.tag for fit in fits for each in fit.placements}) == len(search.tags)):
            yield fits, 0


def files_of(listed: Sequence[str], layout: Layout, *, in_every: bool = False) -> list[int | None]:
    """The file of each layer or slice, where that can be told. The export lists them file by file, unmarked.

    `in_every` says that each file has at least one.
    """
    titles = {origin.file: words(name.title) for origin, name in zip(layout.origins, layout.names, strict=True)}
    if len(titles) == 1:
        return [0] * len(listed)
    by_title, shared = {title: file for file, title in titles.items()}, Counter(titles.values())
    counts, seen, known = Counter(listed), Counter[str](), list[int | None]()
    for name in listed:
        starts = itertools.accumulate(words(name).split()[:32], lambda a, b: f"{a} {b}")
        own = [by_title[start] for start in starts if shared[start] == 1]
        known.append(seen[name] if counts[name] == len(titles) else own[-1] if own and counts[name] == 1 else None)
        seen[name] += 1
    # The rest lie between those, which is enough wherever the bounds meet.
    lowest = list(itertools.accumulate((file or 0 for file in known), max))
    last = len(titles) - 1
    highest = list(itertools.accumulate((last if file is None else file for file in reversed(known)), min))[::-1]
    if in_every:
        lowest = [max(low, last - (len(listed) - 1 - index)) for index, low in enumerate(lowest)]
        highest = [min(high, index) for index, high in enumerate(highest)]
    return [low if low == high else None for low, high in zip(lowest, highest, strict=True)]


def _by_position(names: list[FrameName], tags: Sequence[tuple[str, range]], ranges: list[TagRange]) -> Layout:
    """Other tools that write this format count a tag's frames along the whole sheet."""
    name, frames = max(tags, key=lambda tag: tag[1][-1])
    if frames[-1] == len(names) - 1 and len({each.layer for each in names}) == 1:
        spans: dict[str, list[range]] = {}
        for tag in ranges:
            spans.setdefault(tag.words, []).append(tag.frames)
        if all(not each.tag or any(n in span for span in spans[each.tag]) for n, each in enumerate(names)):
            placements = [Placement(tag.place, tuple(tag.frames)) for tag in ranges]
            return Layout(names, tuple(Origin(0, number) for number in range(len(names))), placements)
    if frames[-1] >= len(names):
        raise ValueError(
            f'its tag "{name}" has frames {frames[0]} to {frames[-1]}, but the sheet has 0 to {len(names) - 1}. '
            f"{_ALL_FRAMES}. {_CURE}"
        )
    raise ValueError(f"its tags do not fit its frames, or a tool has reordered those. {_ALL_FRAMES}. {_CURE}")


def _is_whole(fits: list[Fit]) -> bool:
    return all(fit.missing is None for fit in fits)


def _first_gap(names: Sequence[FrameName], base: int) -> int | None:
    """The first number that the names skip."""
    latest: dict[tuple[str, str], int] = {}
    named = {name.title for name in names if name.tag}  # under {tagframe}, their numbers jump where a tag ends
    for title, layer, _, number in names:
        if number is not None and title not in named:
            before = latest.get((title, layer), base - 1)
            if number > before + 1:
                return before + 1 - base
            latest[title, layer] = number
    return None


def _groupings(names: Sequence[FrameName], tags: Sequence[TagRange]) -> Iterator[list[list[int]]]:
    """The ways to share the frames out among files. Names need not have a title, and two files may have the same."""
    frames = range(len(names))
    by_title = {frame for frame in frames[1:] if names[frame].title != names[frame - 1].title}
    restarts, overlaps, unsorted = set(), set(), set()
    groups = itertools.accumulate(_starts_file(tags))
    places = {tag.words: (group, tag.frames) for group, tag in zip(groups, tags, strict=False)}
    group: int | None = None
    reach = -1
    for frame, (before, name) in enumerate(itertools.pairwise([FrameName("", "", "", None), *names])):
        restarted = name.number is not None and before.number is not None and name.number <= before.number
        if restarted and name.layer == before.layer:
            restarts.add(frame)
        if frame and not name.tag and name.number == 0 and name.layer == before.layer:  # an untagged first frame
            unsorted.add(frame)
            group = None
        if name.tag and (name.tag != before.tag or frame in restarts):
            if places[name.tag][1][0] <= reach:
                overlaps.add(frame)
            if group not in (None, places[name.tag][0]):
                unsorted.add(frame)
            group, reach = places[name.tag][0], places[name.tag][1][-1]
    seen = []
    for cuts in (by_title, by_title | unsorted, by_title | overlaps, by_title | restarts):
        if cuts not in seen:
            seen.append(cuts)
            yield [list(frames[a:b]) for a, b in itertools.pairwise([0, *sorted(cuts), len(names)])]


def _starts_file(tags: Sequence[TagRange]) -> list[bool]:
    """A file's tags are sorted by their first frame, longest first, so a tag that is out of order starts a file."""
    pairs = itertools.pairwise(tags)
    return [False, *((b.frames[0], -b.frames[-1]) < (a.frames[0], -a.frames[-1]) or a[1:] == b[1:] for a, b in pairs)]


class _Search:
    """Shares the list of tags out among the files, in order, by dynamic programming."""

    def __init__(self, tags: Sequence[TagRange]) -> None:
        self.tags, self._starts_file, self._steps = tags, _starts_file(tags), 0

    def best(self, files: Sequence[SourceFile], split_tags: bool) -> list[Fit] | None:
        """The only reading that fits, or else the only one that leaves no frame without a tag."""
        reading, fits = self._search(files, split_tags, all_tagged=False), []
        if reading is None:
            return None
        if reading.rival:
            score, reading = reading.score, self._search(files, split_tags, all_tagged=True)
            if reading is None or reading.rival or reading.score < score:
                raise ValueError(f"it does not say which of its files each tag belongs to. {_CURE}")
        while reading is not None and reading.fit is not None:
            fits.append(reading.fit)
            reading = reading.earlier
        return fits[::-1]

    def _search(self, files: Sequence[SourceFile], split_tags: bool, *, all_tagged: bool) -> _Reading | None:
        """If every tag's name holds a title, each tag goes to such a file, and the longest titles win."""
        tags, titles = self.tags, [f" {words(file.title)} " for file in files]
        self._spend(len(tags) * len(files))
        titled = len(files) > 1 and all(any(title in f" {tag.words} " for title in titles) for tag in tags)
        latest = [len(files) - 1] * len(tags) + [len(files)]  # the last file that each tag can be of
        for place in reversed(range(len(tags)) if len(files) > 1 else ()):
            bound = latest[place + 1] - (place + 1 == len(tags) or self._starts_file[place + 1])
            fitting = (n for n in range(bound, -1, -1) if not titled or titles[n] in f" {tags[place].words} ")
            latest[place] = next(fitting, -1)
        results: dict[tuple[int, tuple[Placement, ...]], int] = {}
        readings = {0: _Reading(0, 0)}
        for number, (file, title) in enumerate(zip(files, titles, strict=True)):
            following: dict[int, _Reading] = {}
            for start, earlier in readings.items():
                for end in self._ends(start, file, title if titled else "", file is files[-1], len(files) == 1):
                    if latest[end] <= number:
                        continue
                    group = tags[start:end]
                    self._spend(file.steps(group))
                    if (fit := file.fit(group, split_tags)) is None:
                        continue
                    if all_tagged and len({n for each in fit.placements for n in each.frames}) < len(file.frames):
                        continue
                    result = results.setdefault((earlier.result, fit.placements), len(results) + 1)
                    new = _Reading(
                        earlier.score + titled * len(title) * len(group), result, fit, earlier, earlier.rival
                    )
                    old = following.setdefault(end, new)
                    if new.score > old.score:
                        following[end] = new
                    elif new.score == old.score and (new.rival or result != old.result):
                        following[end] = old._replace(rival=True)
            readings = following
        return readings.get(len(tags))

    def _ends(self, start: int, file: SourceFile, title: str, is_last: bool, is_only: bool) -> range:
        """Where the tags of a file may end in the list, if they begin at `start`."""
        tags, end = self.tags, start
        if is_only and self._is_one_timeline(file):  # whose tags another tool may have written in any order
            return range(len(tags), len(tags) + 1)
        while end < len(tags) and (end == start or not self._starts_file[end]) and title in f" {tags[end].words} ":
            end += 1
        self._spend(end - start)
        return range(len(tags) if is_last else start, end + 1)

    def _is_one_timeline(self, file: SourceFile) -> bool:
        numbers = [(name.layer, name.number) for name in file.names]
        if file.tags or any(number is not None for _, number in numbers):
            return len(set(numbers)) == len(numbers) and numbers[0][1] is not None
        if not file.title:
            return True
        files = itertools.accumulate(self._starts_file)
        groups = itertools.groupby(zip(files, self.tags, strict=False), lambda pair: pair[0])
        return sum(max(tag.frames.stop for _, tag in group) for _, group in groups) > len(numbers)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise ValueError(f"its tags have too many frames, or too many ways to fit them. {_CURE}")
