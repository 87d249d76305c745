"""The pseudo-language, in which a text that has not gone through `tr`, or that has no room to grow, stands out."""

import functools
import math
import re

GROWTH = 0.4
_ACCENTED = str.maketrans("AaCcEeIiNnOoUuYy", "ÅåÇçÉéÏïÑñÖöÜüÝý")
_KEPT = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|\[img\b[^\[\]]*\][^\[\]]*\[/img\]|\[[^\[\]]*\])")


@functools.lru_cache(maxsize=4096)
def pseudo(template: str) -> str:
    """Accent the letters, lengthen each word, and mark both ends. Placeholders and tags stay as they are."""
    parts = _KEPT.split(template)
    parts[::2] = [re.sub(r"\w+", _lengthened, part).translate(_ACCENTED) for part in parts[::2]]
    return f"«{''.join(parts)}»" if template else ""


def _lengthened(word: re.Match[str]) -> str:
    return word[0] + (word[0][-1] * math.ceil(GROWTH * len(word[0])) if word[0][-1].isalpha() else "")
