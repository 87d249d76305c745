"""Writes render/text/unicode/classes.txt from the `regex` library, whose version is bounded to have Unicode 17."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import regex
from fontTools.unicodedata import mirrored

TABLE = Path(__file__).parents[1] / "render" / "text" / "unicode" / "classes.txt"
EVERYTHING = "".join(map(chr, range(sys.maxunicode + 1)))


def values(name: str, classes: str) -> dict[str, str]:
    return {rf"\p{{{name}={value}}}": value for value in classes.split()}


# The first pattern that a character matches gives its class. The classes that the rules treat alike are merged.
PROPERTIES = {
    "grapheme": {
        r"\p{Extended_Pictographic}": "Pictograph",
        r"\p{InCB=Consonant}": "Consonant",
        r"\p{InCB=Linker}": "Linker",
        r"[\p{GCB=Extend}--\p{InCB=Extend}]": "NonJoiner",
        **values("GCB", "CR LF Control Extend ZWJ RI Prepend SpacingMark L V T LV LVT Other"),
    },
    "word": {
        r"\p{WB=CR}": "CR",
        r"\p{WB=Format}": "Extend",
        **values("WB", "LF Newline Extend ZWJ RI Katakana HL ALetter SQ DQ MidNumLet MidLetter MidNum Numeric"),
        **values("WB", "ExtendNumLet WSegSpace Other"),
    },
    "line": {
        r"\p{lb=NL}": "BK",
        r"\p{lb=CJ}": "NS",
        r"\p{lb=HH}": "BA",
        r"[\p{lb=VF}\p{lb=VI}]": "CM",
        **values("lb", "BK CR LF CM WJ ZW GL SP ZWJ B2 BA BB HY CB CL CP EX IN NS OP QU IS NU PO PR SY"),
        **values("lb", "EB EM H2 H3 HL ID JL JV JT RI"),
        r"(?s:.)": "AL",
    },
    "bidi": values("bc", "L R AL EN ES ET AN CS NSM BN B S WS ON LRE LRO RLE RLO PDF LRI RLI FSI PDI"),
}


def ranges(patterns: dict[str, str]) -> Iterator[str]:
    classes = [""] * len(EVERYTHING)
    for pattern, value in reversed(patterns.items()):
        for run in regex.finditer(f"(?V1){pattern}+", EVERYTHING):
            classes[run.start() : run.end()] = [value] * len(run[0])
    start = 0
    for value, members in itertools.groupby(classes):
        yield f"{start:x} {value}"
        start += len(list(members))


def brackets() -> Iterator[str]:
    for opening in regex.findall(r"(?V1)[\p{Ps}&&\p{bc=ON}&&\p{Bidi_Mirrored}]", EVERYTHING):
        yield f"{ord(opening):x} {mirrored(ord(opening)):x}"


if __name__ == "__main__":
    lines = [
        "# Written by tools/unicode_classes.py from the Unicode Character Database, whose licence lies beside this."
    ]
    lines += [" ".join([name, *ranges(patterns)]) for name, patterns in PROPERTIES.items()]
    TABLE.write_text("\n".join([*lines, " ".join(["brackets", *brackets()]), ""]), "ascii", newline="\n")
