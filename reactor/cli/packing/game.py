"""What every target of `pack` is given."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reactor.audio.output.device import ROLE
from reactor.cli.packing.references import References
from reactor.running.playable import Description
from reactor.version import __version__


class Start(NamedTuple):
    """The arguments of `packed.start`, which are places among the game's files."""

    root: str
    entry: str
    asset_folder: str
    icon: str | None


@dataclass(frozen=True)
class PackedGame:
    name: str
    """Of the folder and the program."""
    version: str
    description: Description
    files: dict[str, Path]
    """The source of each of the game's files, by its place within `target.GAME_FILES`."""
    start: Start
    languages: list[str]
    code: References
    """What the game's code takes from the engine, the libraries and Python, from which `Needs` is worked out."""

    @property
    def icon(self) -> Path | None:
        return None if self.start.icon is None else self.files[self.start.icon]

    @property
    def start_script(self) -> str:
        """The program that a desktop's launcher runs."""
        arguments = (
            self.name,
            self.description.title,
            f"{self.version}, Reactor {__version__}",
            ROLE,
            tuple(self.start),
        )
        call = f"\n\nif __name__ == '__main__':\n    sys.exit(main(*{arguments!a}))\n"
        return Path(__file__).with_name("starter.py").read_text("utf-8") + call

    @property
    def version_numbers(self) -> tuple[int, ...]:
        """The version as Windows and macOS want it: four small numbers."""
        numbers = re.findall(r"\d+", re.sub(r"(?<=\d)[^\d.].*", "", self.version))
        return tuple(min(int(number), 65_535) for number in [*numbers, "0", "0", "0", "0"][:4])

    @property
    def version_texts(self) -> dict[str, str]:
        """What Windows shows among a program's properties, and in its list of tasks."""
        texts = dict.fromkeys(("FileDescription", "ProductName"), self.description.title)
        texts |= dict.fromkeys(("FileVersion", "ProductVersion"), self.version)
        return texts | {"InternalName": self.name, "OriginalFilename": f"{self.name}.exe"}
