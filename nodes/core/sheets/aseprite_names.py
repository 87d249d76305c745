"""What the names in an Aseprite export say about each frame: its file, layer, tag and number."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_DEFAULT_FORMAT = re.compile(r"(.*?)(?: ([0-9]{1,9}))?\.(?i:aseprite|ase|gif|png)", re.DOTALL)
_EXTENSION = re.compile(r"\.(?i:aseprite|ase|gif|png)$")
_NUMBER = re.compile(r"([0-9]{1,9})")


class FrameName(NamedTuple):
    """A part that the name lacks is empty, or None for the number."""

    title: str
    layer: str
    tag: str
    """The `words` of the tag's name."""
    number: int | None


def words(name: str) -> str:
    """A name without its punctuation, in which the formats of frames' names and of tags' names may differ."""
    return " ".join(re.findall(r"[^\W_]+", name)) or name


def is_default_format(names: Iterable[str]) -> bool:
    """Aseprite's own format names the layer under Split Layers, and the tag under Split Tags."""
    return all(_DEFAULT_FORMAT.fullmatch(name) for name in names)


def is_plain_format(names: Sequence[str]) -> bool:
    """Whether the names are in the default format, or are just a title or a tag, a space and a number."""
    return is_default_format(names) or all(re.fullmatch(r".* [0-9]+", name) for name in names)


def without_durations(names: Sequence[str], durations: Sequence[float]) -> list[str]:
    """A format's {duration} says nothing about where a frame belongs."""
    cut = [
        re.subn(rf"(?<![0-9]){duration:.0f}(?![0-9])", "", name, count=1)
        for name, duration in zip(names, durations, strict=True)
    ]
    return [name for name, _ in cut] if all(found for _, found in cut) else list(names)


def split_numbers(names: Sequence[str]) -> list[tuple[str, int | None]]:
    """Each name without its frame number and extension, and that number."""
    matches = [match for name in names if (match := _DEFAULT_FORMAT.fullmatch(name))]
    if len(matches) == len(names) and any(match[2] for match in matches):
        return [(match[1], int(match[2]) if match[2] else None) for match in matches]
    parts = [_NUMBER.split(_EXTENSION.sub("", name)) for name in names]

    def without(index: int) -> list[tuple[str, int | None]]:
        return [
            ("".join(part[:index] + part[index + 1 or len(part) :]), int(part[index]))
            if len(part) > abs(index)
            else ("".join(part), None)
            for part in parts
        ]

    def steps(split: list[tuple[str, int | None]]) -> int:
        pairs = itertools.pairwise(split)
        return sum(a == b and m is not None and n is not None and m < n for (a, m), (b, n) in pairs)

    # The frame number is the one that counts up while the rest of the name stays the same.
    best = max(map(without, (-2, 1, -4, 3)), key=steps)
    numbers = [number for _, number in best]
    are_single = len(set(names)) == len(names) and set(numbers) in ({0}, {1})
    if steps(best) or are_single or numbers == list(range(len(names))):
        return best
    return [("".join(part), None) for part in parts]


def sheet_order(names: Sequence[str]) -> list[int]:
    """The frames' indices in the order of their numbers, which a tool that sorts keys as text would upset."""
    order, split = list[int](), split_numbers(names)
    for _, group in itertools.groupby(range(len(split)), lambda index: split[index][0]):
        indices = list(group)
        is_sorted_as_text = all(names[a] < names[b] for a, b in itertools.pairwise(indices))
        order += sorted(indices, key=lambda index: split[index][1] or 0) if is_sorted_as_text else indices
    return order


def parse_names(names: Sequence[str], tags: Sequence[str], layers: Sequence[str]) -> Iterator[list[FrameName]]:
    """The ways to take the names apart. The export does not state its format, and a title may look like a tag.

    The way that explains the most of the names is yielded first.
    """
    split = split_numbers(names)
    plain: list[tuple[str, int | None]] = [(_EXTENSION.sub("", name), None) for name in names]
    tag_words, layer_words = set(map(words, tags)), set(map(words, layers))
    any_tag, any_layer = _any_of(tag_words), _any_of(layer_words)
    by_word: dict[str, list[str]] = {}
    for tag in sorted(tag_words):
        for word in set(tag.split()):
            by_word.setdefault(word, []).append(tag)

    def holding(text: str) -> list[str]:
        rarest = min((by_word.get(word, []) for word in text.split()), key=len, default=[])
        return [tag for tag in rarest if f" {text} " in f" {tag} "]

    is_default = is_default_format(names)
    if is_default:  # an item of one frame has no number, so the 2 of "#attack 2" is the tag's
        labels = [None, *(label for label, _ in split), None]
        for index, (whole, _) in enumerate(plain):
            is_alone = labels[index + 1] not in (labels[index], labels[index + 2])
            if is_alone and holding(words(whole.partition(" #")[2])):
                split[index] = whole, None

    def parts(label: str, with_tag: bool, with_layer: bool) -> tuple[str, str, str]:
        layer = tag = ""
        title, mark, rest = label.partition(" #")
        if mark and (not rest or (tag := _tag_for(words(title.partition(" (")[0]), words(rest), holding(words(rest))))):
            label = title.removesuffix(" ()")
        if with_layer and label.endswith(")") and " (" in label:
            title, _, rest = label[:-1].partition(" (")
            if not layers or words(rest) in layer_words:
                label, layer = title, rest
        if with_layer and not layer and (found := any_layer.findall(words(label))):
            label, layer = "".join(words(label).rpartition(found[-1])[::2]), found[-1]
        if with_tag and not tag and (found := any_tag.findall(words(label))):
            label, tag = any_tag.sub("", words(label)), found[-1]
        return " ".join(label.split()).strip(" _-./:#"), layer, tag

    seen: list[list[FrameName]] = []
    for numbered, with_tag, with_layer in itertools.product((split, plain), (True, False), (True, False)):
        if numbered is plain and not with_tag:
            break
        known = {label: parts(label, with_tag, with_layer) for label in {label for label, _ in numbered}}
        if not all(layer for _, layer, _ in known.values()) and with_layer and not is_default:
            continue  # Split Layers names the layer of every frame
        # Under --tagname-format a tag's name may have taken the title with it, which untagged frames still have.
        titles = {words(title): title for title, _, tag in known.values() if not tag}
        any_title = _any_of(titles)
        for label, (title, layer, tag) in known.items():
            if not title and (found := any_title.match(tag)):
                known[label] = titles[found[0]], layer, tag
        parsed = [FrameName(*known[label], number) for label, number in numbered]
        if layers and seen and len({name.layer for name in seen[0]}) > 1 and not with_layer:
            continue  # the export's list of layers confirms them
        if parsed not in seen and (numbered is split or all(name.tag and not name.title.isdigit() for name in parsed)):
            seen.append(parsed)
            yield parsed
    if [number for _, number in split] == list(range(len(names))):  # one timeline, whatever else the names say
        yield [FrameName("", "", "", number) for number in range(len(names))]


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, names), key=lambda name: (-len(name), name))
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\S)")


def _tag_for(title: str, text: str, tags: list[str]) -> str:
    """Choose among the tags whose names hold a frame's `text`. `--tagname-format` may add to a tag's name."""
    return min(tags, key=lambda tag: (tag != text, f" {title} " not in f" {tag} ", len(tag)), default="")
