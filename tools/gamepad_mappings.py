"""Refresh the engine's gamepad mappings: `python -m tools.gamepad_mappings gamecontrollerdb.txt`.

The file comes from https://github.com/mdqinc/SDL_GameControllerDB.
"""

import sys
from collections import Counter
from pathlib import Path

from reactor.display.pad_table import PLATFORMS, SHIPPED, parse_mappings, read_mappings, read_text

HEADER = """\
# SDL_GameControllerDB, by its contributors: https://github.com/mdqinc/SDL_GameControllerDB
# It is under the zlib licence, which is in LICENSE.txt. This copy is altered: it has only the desktop's platforms.
"""


def refresh(source: Path, table: Path = SHIPPED) -> Counter[str | None]:
    """Return the number of mappings for each platform. A source with a mistake leaves the table as it was."""
    read_mappings(source)
    kept = {
        line.strip(): mapping.platform
        for line in read_text(source).splitlines()
        for mapping in parse_mappings(line)
        if mapping.platform in PLATFORMS.values() and len(mapping.guid) == 32
    }
    if missing := set(PLATFORMS.values()) - set(kept.values()):
        raise ValueError(f"it has no mappings for {', '.join(sorted(missing))}")
    table.write_text(HEADER + "".join(f"{line[:32].lower()}{line[32:]}\n" for line in kept), "utf-8", newline="\n")
    return Counter(kept.values())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(*(f"{platform}: {count}" for platform, count in refresh(Path(sys.argv[1])).items()), sep="\n")
    except (OSError, ValueError) as error:
        sys.exit(f"cannot use {sys.argv[1]}: {error}")
