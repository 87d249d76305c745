"""Working out which frames of an Aseprite sheet each tag means.

The exporter writes each file in turn. It writes a file's whole timeline, or each of its tags in turn, and either once
for each layer. It may leave frames out. Whatever it does, it lists all tags of all files with the numbers that they
have in their own file, and does not say which file that is. So the frames' names and the order of the tags are the only
evidence, and a tag is refused if they allow it two meanings.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nodes.core.sheets.aseprite_names import FrameName, is_default_format, is_plain_format, parse_names, words
from nodes.core.sheets.aseprite_search import TagSearch, starts_a_file
from nodes.core.sheets.aseprite_timelines import Fit, Placement, SourceFile, TagRange

_ALL_FRAMES = 'Export all frames, with "Ignore Empty" off'
_CURE = (
    'Leave the Item Filename (--filename-format) at its default. For several files, make "{title}/{tag}" the Item Tag '
    "(--tagname-format)"
)
UNDECIDED = f"the sheet does not say which of its files each tag belongs to. {_CURE}"


class FrameOrigin(NamedTuple):
    """Where a frame of the sheet comes from. Files are counted from 0, in the order of the sheet."""

    file: int
    number: int


class SheetLayout(NamedTuple):
    names: Sequence[FrameName]
    origins: tuple[FrameOrigin, ...]
    placements: list[Placement]
    """A tag that was left out of the sheet has none, and neither has one that is undecided."""
    undecided: set[int]
    """The indices of the tags that could belong to several files."""


def find_layout(
    filenames: Sequence[str], cells: Sequence[str], tags: Sequence[tuple[str, range]], layers: Sequence[str], gaps: bool
) -> SheetLayout:
    """`cells` has each frame's cell under Split Grid. `gaps` says that Ignore Empty leaves tags their numbers."""
    ranges = [
        TagRange(index, words(name), frames, words(name.partition("/")[0])) for index, (name, frames) in enumerate(tags)
    ]
    parses = list(parse_names(filenames, [name for name, _ in tags], layers))
    search, is_plain, counts = TagSearch(ranges), is_plain_format(filenames), Counter(tag.words for tag in ranges)
    problems: list[str] = []
    for parsed in parses:
        names = [name._replace(layer=f"{name.layer} {cell}".strip()) for name, cell in zip(parsed, cells, strict=True)]
        may_hide_split = any(filenames) and not is_default_format(filenames) and not any(name.tag for name in names)
        untitled = {name.tag for name in names if not name.title} if any(starts_a_file(ranges)) else ()
        namesakes = {tag.index_in_list for tag in ranges if counts[tag.words] > 1 and tag.words in untitled}
        if namesakes and not is_plain:
            raise ValueError(f"its tags share names, and its frames do not name their files. {_CURE}")
        # Files of one tag each could also be one file with all those tags. Under default settings they must play.
        prefer_tagged = is_plain and not any(name.tag or name.layer for name in names)
        for files in _groupings(names, ranges):
            layouts = []
            for fits, gap in _readings(search, names, files, may_hide_split, prefer_tagged):
                missing = next((each[0].missing for each in fits if all(fit.missing for fit in each)), None)
                if gap is not None and parsed is not parses[0]:
                    continue  # only what fits in full is evidence against the likelier parse
                if missing is not None:
                    problems.append(f'its frame {missing[1]} is missing, which its tag "{tags[missing[0]][0]}" shows')
                elif gap is not None and tags and (may_hide_split or not gaps):
                    problems.append(f"its frame {gap} is missing, which may shift its tags")
                else:
                    layouts.append(_agreed_layout(names, fits, namesakes))
            if layouts:
                return _only_layout(layouts, may_hide_split)
    if problems:
        raise ValueError(f"{problems[0]}. {_ALL_FRAMES}")
    return _by_position(parses[0], tags, ranges)


def _only_layout(layouts: list[SheetLayout], may_hide_split: bool) -> SheetLayout:
    names, _, placements, undecided = layouts[0]
    if any(layout.placements != placements for layout in layouts):
        raise ValueError(f"its frames' names do not say which frames its tags count. {_ALL_FRAMES}. {_CURE}")
    if undecided and not placements:
        raise ValueError(UNDECIDED)
    # Without numbers, only tags that fill the sheet exactly show that it is not split and lacks no frame.
    played = [frame for placement in placements for frame in placement.frames]
    if played and may_hide_split and all(name.number is None for name in names) and played != list(range(len(names))):
        raise ValueError(f"its frames' names have no numbers. {_CURE}")
    return layouts[0]


def _readings(
    search: TagSearch, names: list[FrameName], files: list[list[int]], may_hide_split: bool, prefer_tagged: bool
) -> Iterator[tuple[list[list[Fit]], int | None]]:
    """The files' fits under each way of numbering the frames, with the first number that the names then skip."""
    lowest = min((name.number for name in names if name.number is not None), default=0)
    gap, found = _first_gap(names, lowest), False
    sources = [SourceFile(names, frames, lowest, gap is not None) for frames in files]
    for split_tags in (False, True) if may_hide_split and names[0].number is not None else (False,):
        if fits := search.fits(sources, split_tags, prefer_tagged):
            found = found or all(any(fit.missing is None for fit in each) for each in fits)
            yield fits, gap
    if lowest and search.tags:  # the format may not be {frame1}, if the first frames were empty
        fits = search.fits([SourceFile(names, frames, 0, not found) for frames in files], False, prefer_tagged)
        placed = {placement.tag for each in fits for fit in each for placement in fit.placements}
        if fits and (not found or len(placed) == len(search.tags)):
            yield fits, 0


def _agreed_layout(names: list[FrameName], fits: list[list[Fit]], namesakes: set[int]) -> SheetLayout:
    """Keep the tags that play the same frames in every reading, except the `namesakes`."""
    meanings: dict[int, set[tuple[Placement, ...]]] = {}
    origins: dict[int, FrameOrigin] = {}
    for file, each in enumerate(fits):
        for fit in each:
            if fit.numbers != each[0].numbers:
                raise ValueError(UNDECIDED)
            placed = {tag: tuple(own) for tag, own in itertools.groupby(fit.placements, lambda each: each.tag)}
            for tag in fit.tags:
                meanings.setdefault(tag, set()).add(placed.get(tag, ()))
        origins |= {frame: FrameOrigin(file, number) for frame, number in each[0].numbers.items()}
    undecided = namesakes | {tag for tag, each in meanings.items() if len(each) > 1}
    placements = [each for tag in sorted(meanings.keys() - undecided) for each in min(meanings[tag])]
    return SheetLayout(names, tuple(origins[frame] for frame in range(len(names))), placements, undecided)


def files_of(listed: Sequence[str], layout: SheetLayout, *, in_every: bool = False) -> list[int | None]:
    """The file of each layer or slice, where that can be told. The export lists them file by file, unmarked.

    `in_every` says that each file has at least one of them, as it has of layers.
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
    # Each of the others lies between two known ones, which settles its file if both bounds are the same.
    lowest = list(itertools.accumulate((file or 0 for file in known), max))
    last = len(titles) - 1
    highest = list(itertools.accumulate((last if file is None else file for file in reversed(known)), min))[::-1]
    if in_every:
        lowest = [max(low, last - (len(listed) - 1 - index)) for index, low in enumerate(lowest)]
        highest = [min(high, index) for index, high in enumerate(highest)]
    return [low if low == high else None for low, high in zip(lowest, highest, strict=True)]


def _by_position(names: list[FrameName], tags: Sequence[tuple[str, range]], ranges: list[TagRange]) -> SheetLayout:
    """Other tools that write this format count a tag's frames along the whole sheet."""
    name, frames = max(tags, key=lambda tag: tag[1][-1])
    is_one_list = not any(starts_a_file(ranges)) or sum(len(tag.frames) for tag in ranges) <= len(names)
    if frames[-1] == len(names) - 1 and is_one_list and len({each.layer for each in names}) == 1:
        spans: dict[str, list[range]] = {}
        for tag in ranges:
            spans.setdefault(tag.words, []).append(tag.frames)
        if all(not each.tag or any(n in span for span in spans[each.tag]) for n, each in enumerate(names)):
            placements = [Placement(tag.index_in_list, tuple(tag.frames)) for tag in ranges]
            return SheetLayout(names, tuple(FrameOrigin(0, number) for number in range(len(names))), placements, set())
    if frames[-1] >= len(names):
        raise ValueError(
            f'its tag "{name}" has frames {frames[0]} to {frames[-1]}, but the sheet has 0 to {len(names) - 1}. '
            f"{_ALL_FRAMES}. {_CURE}"
        )
    raise ValueError(f"its tags do not fit its frames, or a tool has reordered those. {_ALL_FRAMES}. {_CURE}")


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
    groups = itertools.accumulate(starts_a_file(tags))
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
