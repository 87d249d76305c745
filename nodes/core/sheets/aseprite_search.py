"""Sharing an Aseprite sheet's one list of tags out among the files that the sheet was packed from.

The list has each file's tags in turn, with no mark in between. A reading of it is a path through a graph, in which an
edge gives one file a stretch of the list.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nodes.core.sheets.aseprite_names import words
from nodes.core.sheets.aseprite_timelines import Fit, SourceFile, TagRange

MOST_STEPS = 20_000_000
"""The most comparisons of a frame with a tag."""


class _Assignment(NamedTuple):
    """An edge of the graph, which gives one file the tags from `start` up to `end`."""

    start: int
    end: int
    fit: Fit


def starts_a_file(tags: Sequence[TagRange]) -> list[bool]:
    """A file's tags are sorted by their first frame, longest first. So a tag that is out of order starts a file."""
    pairs = itertools.pairwise(tags)
    return [False, *((b.frames[0], -b.frames[-1]) < (a.frames[0], -a.frames[-1]) or a[1:] == b[1:] for a, b in pairs)]


class TagSearch:
    def __init__(self, tags: Sequence[TagRange]) -> None:
        self.tags, self._steps = tags, 0
        self._breaks = [True, *starts_a_file(tags)[1:], True]

    def fits(self, files: Sequence[SourceFile], split_tags: bool, prefer_tagged: bool) -> list[list[Fit]]:
        """For each file, its fit in each reading that is possible. The list is empty if no reading is.

        With `prefer_tagged`, files that could swap tags keep only the readings of usual edges, if there are any.
        """
        stages = self._edges(files, split_tags)
        if not stages or not (stages := _connected(stages, 0, len(self.tags)))[0]:
            return []
        # Where all readings agree on the end of a file's tags, the files before and after are independent.
        ends = [number + 1 for number, stage in enumerate(stages) if len({edge.end for edge in stage}) == 1]
        for first, stop in itertools.pairwise([0, *ends] if prefer_tagged else ()):
            tagged = [[edge for edge in stage if self._is_usual(edge)] for stage in stages[first:stop]]
            if (tagged := _connected(tagged, stages[first][0].start, stages[stop - 1][0].end))[0]:
                stages[first:stop] = tagged
        return [[edge.fit for edge in stage] for stage in stages]

    def _is_usual(self, edge: _Assignment) -> bool:
        """Whether the file's tags cover it, or are a whole stretch between two places where the list's order breaks."""
        is_whole = edge.start < edge.end and self._breaks[edge.start] and self._breaks[edge.end]
        return is_whole or edge.fit.tags_every_frame

    def _edges(self, files: Sequence[SourceFile], split_tags: bool) -> list[list[_Assignment]]:
        tags, may_own = self.tags, self._ownership(files)
        if len(files) == 1 and files[0].is_one_timeline:  # whose tags another tool may have written in any order
            self._spend(files[0].steps(tags))
            fit = files[0].fit(tags, split_tags)
            return [[_Assignment(0, len(tags), fit)]] if fit else []
        breaks, last_file = self._breaks, [len(files) - 1] * len(tags) + [len(files)]
        for index in reversed(range(len(tags))):  # a tag has to leave enough files for the tags after it
            bound = last_file[index + 1] - breaks[index + 1]
            last_file[index] = next((number for number in range(bound, -1, -1) if may_own(number, index)), -1)
        stages, starts = [], {0}
        for number, file in enumerate(files):
            edges = []
            for start in sorted(starts):
                for end in range(start, len(tags) + 1):
                    self._spend(1)
                    if end > start and (not may_own(number, end - 1) or (end - 1 > start and breaks[end - 1])):
                        break
                    if last_file[end] > number:
                        self._spend(file.steps(tags[start:end]))
                        if fit := file.fit(tags[start:end], split_tags):
                            edges.append(_Assignment(start, end, fit))
            stages.append(edges)
            starts = {edge.end for edge in edges}
        return stages

    def _ownership(self, files: Sequence[SourceFile]) -> Callable[[int, int], bool]:
        """Whether a file may have a tag, by their indices. If every tag's name holds a title, the titles decide."""
        self._spend(len(self.tags) * len(files))
        titles = [words(file.title) for file in files]
        owners = [
            {number for number, title in enumerate(titles) if title == tag.folder}
            or {number for number, title in enumerate(titles) if f" {title} " in f" {tag.words} "}
            for tag in self.tags
        ]
        is_titled = all(owners)
        return lambda file, tag: not is_titled or file in owners[tag]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise ValueError("its tags have too many frames, or too many ways to fit them. Export fewer files at once")


def _connected(stages: list[list[_Assignment]], start: int, end: int) -> list[list[_Assignment]]:
    """The edges that lie on a path from `start` to `end`."""
    kept, reached = [], {start}
    for stage in stages:
        kept.append([edge for edge in stage if edge.start in reached])
        reached = {edge.end for edge in kept[-1]}
    reached = {end}
    for stage in reversed(kept):
        stage[:] = [edge for edge in stage if edge.end in reached]
        reached = {edge.start for edge in stage}
    return kept
