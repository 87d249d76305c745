"""A label's font."""

import os
import re

from nodes.core.asset import Asset
from reactor import AssetError, AssetPath, current_runtime
from render.text import Font, load_font

_MEMBER = re.compile(r"(.*\.[ot]tc)#(\d+)", re.IGNORECASE)


class FontFile:
    """A font's asset. `name.ttc#2` is the third font of a collection."""

    def __init__(self, path: AssetPath) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"a font is the path of one file, not {path!r}. Further fonts go in `fallbacks`.")
        self.path = path
        member = _MEMBER.fullmatch(os.fspath(path))
        self._asset = Asset(member[1] if member else path, "font", load_font)
        self._index = int(member[2]) if member else 0
        if current_runtime() is not None:
            self.get()

    def get(self) -> Font:
        try:
            return self._asset.get().variant(self._index)
        except ValueError as error:
            raise AssetError(f'cannot read the font "{self.path}": {error}') from None
