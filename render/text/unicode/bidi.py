"""The bidirectional algorithm (UAX #9) for one paragraph, as far as its levels. Comments number its rules."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from render.text.unicode.classes import BIDI, closing_brackets

_DEEPEST = 125
_MOST_OPEN_BRACKETS = 63
_ISOLATES = ("LRI", "RLI", "FSI")
_EMBEDDINGS = ("LRE", "RLE", "LRO", "RLO")
_IGNORED = {*_EMBEDDINGS, "PDF", "BN"}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
"""How each class counts for its neutral neighbours."""
_SAME_BRACKETS = str.maketrans("\u2329\u232a", "\u3008\u3009")


def resolve_levels(text: str, base: int | None) -> tuple[int, list[int]]:
    """The paragraph's level, which its first letter decides if `base` is None, and each character's."""
    given = BIDI.of(text)
    ends = _isolate_ends(given)
    if base is None:
        base = _first_strong_level(given, ends, 0, len(text))
    classes, embedded = _explicit_levels(given, ends, base)
    levels, kept = list(embedded), [place for place, each in enumerate(given) if each not in _IGNORED]  # X9
    around = [base, *(embedded[place] for place in kept), base]
    for sequence in _run_sequences(kept, embedded, ends):  # X10
        places, level = [kept[index] for index in sequence], around[sequence[0] + 1]
        following = base if given[places[-1]] in _ISOLATES else around[sequence[-1] + 2]
        first, last = ("LR"[max(level, other) % 2] for other in (around[sequence[0]], following))
        resolved = _resolve_weak([classes[place] for place in places], first)
        _resolve_brackets(resolved, "".join(text[place] for place in places), first, "LR"[level % 2])
        _resolve_neutrals(resolved, first, last, "LR"[level % 2])
        for place, each in zip(places, resolved, strict=True):  # I1, I2
            levels[place] += (each != "R") if level % 2 else {"L": 0, "R": 1}.get(each, 2)
    for place, each in enumerate(given):
        if each in _IGNORED:
            levels[place] = levels[place - 1] if place else base
    return base, levels


def _isolate_ends(classes: list[str]) -> dict[int, int]:
    """The place of the PDI that matches each isolate, or the paragraph's end (BD9)."""
    ends, unclosed = {}, []
    for place, each in enumerate(classes):
        if each in _ISOLATES:
            unclosed.append(place)
        elif each == "PDI" and unclosed:
            ends[unclosed.pop()] = place
    return ends | dict.fromkeys(unclosed, len(classes))


def _first_strong_level(classes: list[str], ends: dict[int, int], place: int, end: int) -> int:
    """P2 and P3."""
    while place < end and classes[place] not in ("L", "R", "AL"):
        place = ends.get(place, place + 1)
    return int(place < end and classes[place] != "L")


class _Embedding(NamedTuple):
    level: int
    override: str | None = None
    is_isolate: bool = False


def _explicit_levels(given: list[str], ends: dict[int, int], base: int) -> tuple[list[str], list[int]]:
    """The classes after overrides, and the levels of embeddings and isolates (X1 to X8)."""
    stack, classes, levels = [_Embedding(base)], [], []
    excess_isolates = excess_embeddings = 0
    for place, each in enumerate(given):
        if each == "PDI" and excess_isolates:
            excess_isolates -= 1
        elif each == "PDI" and any(entry.is_isolate for entry in stack):
            excess_embeddings = 0
            while not stack.pop().is_isolate:
                pass
        elif each == "PDF" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif len(stack) > 1 and not stack[-1].is_isolate:
                stack.pop()
        classes.append(stack[-1].override or each)
        levels.append(base if each == "B" else stack[-1].level)
        if each in _ISOLATES or each in _EMBEDDINGS:
            is_odd = _first_strong_level(given, ends, place + 1, ends[place]) if each == "FSI" else each[0] == "R"
            level = (stack[-1].level + 1) | 1 if is_odd else (stack[-1].level + 2) & ~1
            if level <= _DEEPEST and not excess_isolates and not excess_embeddings:
                stack.append(_Embedding(level, each[0] if each[2] == "O" else None, each in _ISOLATES))
            elif each in _ISOLATES:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
    return classes, levels


def _run_sequences(kept: list[int], levels: list[int], ends: dict[int, int]) -> list[list[int]]:
    """Runs of one level, joined across the isolates between them, as indices into `kept` (BD13)."""
    sequences: list[list[int]] = []
    waiting: dict[int, list[int]] = {}
    for _, run in itertools.groupby(range(len(kept)), lambda index: levels[kept[index]]):
        indices = list(run)
        if (sequence := waiting.pop(kept[indices[0]], None)) is None:
            sequences.append(sequence := [])
        sequence += indices
        if kept[indices[-1]] in ends:
            waiting[ends[kept[indices[-1]]]] = sequence
    return sequences


def _resolve_weak(classes: list[str], first: str) -> list[str]:
    before = strong = first
    for index, each in enumerate(classes):
        before = each if each != "NSM" else "ON" if before in (*_ISOLATES, "PDI") else before  # W1
        strong = before if before in ("L", "R", "AL") else strong
        classes[index] = "AN" if (before, strong) == ("EN", "AL") else "R" if before == "AL" else before  # W2, W3
    for index in range(1, len(classes) - 1):
        before, each, after = classes[index - 1 : index + 2]
        if before == after and (before, each) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):  # W4
            classes[index] = before
    for start, end in _stretches([each == "ET" for each in classes]):
        if "EN" in classes[max(start - 1, 0) : end + 1]:  # W5
            classes[start:end] = ["EN"] * (end - start)
    strong = first
    for index, each in enumerate(classes):
        strong = each if each in ("L", "R") else strong
        if (each, strong) == ("EN", "L"):  # W7
            classes[index] = "L"
    return classes  # what W6 would make neutral is taken for that by being absent from _STRONG


def _resolve_brackets(classes: list[str], text: str, first: str, direction: str) -> None:
    """N0."""
    for start, end in _bracket_pairs(classes, text.translate(_SAME_BRACKETS)):
        if within := {_STRONG[each] for each in classes[start:end] if each in _STRONG}:
            earlier = (_STRONG[classes[index]] for index in reversed(range(start)) if classes[index] in _STRONG)
            found = direction if direction in within else next(earlier, first)
            for index in (start, end):
                classes[index] = found
                while (index := index + 1) < len(text) and BIDI[text[index]] == "NSM":
                    classes[index] = found


def _bracket_pairs(classes: list[str], text: str) -> list[tuple[int, int]]:
    """BD16."""
    closing, pairs = closing_brackets(), []
    awaited: list[str] = []
    starts: list[int] = []
    for index, char in enumerate(text):
        if classes[index] == "ON" and char in closing:
            if len(awaited) == _MOST_OPEN_BRACKETS:
                return []
            awaited.append(closing[char])
            starts.append(index)
        elif classes[index] == "ON" and char in awaited:
            while awaited.pop() != char:
                starts.pop()
            pairs.append((starts.pop(), index))
    return sorted(pairs)


def _resolve_neutrals(classes: list[str], first: str, last: str, direction: str) -> None:
    """N1 and N2."""
    for start, end in _stretches([each not in _STRONG for each in classes]):
        before = _STRONG[classes[start - 1]] if start else first
        after = _STRONG[classes[end]] if end < len(classes) else last
        classes[start:end] = [before if before == after else direction] * (end - start)


def _stretches(flags: list[bool]) -> Iterator[tuple[int, int]]:
    """The start and the end of each run of true flags."""
    start = 0
    for flag, run in itertools.groupby(flags):
        end = start + len(list(run))
        if flag:
            yield start, end
        start = end
