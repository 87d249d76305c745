"""The gamepad mappings of the engine, the game and the player, and which of them fits a joystick."""

import json
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, NoReturn

from reactor.assets import AssetPath, Assets
from reactor.display.pad_mapping import PadMapping, parse_mapping
from reactor.saves.names import engines_folder

log = logging.getLogger("reactor")

SHIPPED = Path(__file__).with_name("mappings") / "gamecontrollerdb.txt"
LARGEST_FILE = 4 * 2**20
PLATFORMS = {"win32": "windows", "darwin": "mac os x", "linux": "linux"}


def players_file() -> Path:
    return engines_folder() / SHIPPED.name


def read_text(path: Path) -> str:
    """Only a name can have letters outside ASCII, so an unknown encoding does no harm."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is over the limit of {LARGEST_FILE // 2**20} MiB")
    content = path.read_bytes()
    return content.decode(json.detect_encoding(content), errors="replace")


def _refuse(problem: str) -> NoReturn:
    raise ValueError(problem)


def parse_mappings(text: str, complain: Callable[[str], None] = _refuse) -> list[PadMapping]:
    """A line with a mistake goes to `complain`, and is left out. The quotes of a shell may be round a line."""
    mappings = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").strip().strip("\"'")  # a BOM, where files were joined
        if line.strip(", \t\x1a") and not line.startswith("#"):
            try:
                mappings.append(parse_mapping(line))
            except ValueError as error:
                complain(f"line {number}: {error}")
    return mappings


def read_mappings(path: Path) -> list[PadMapping]:
    return parse_mappings(read_text(path))


class Match(NamedTuple):
    mapping: PadMapping
    is_exact: bool
    """If not, the mapping is for another version of the same product."""


class PadTable:
    """Only the game's own file is read at once. The others are read when a joystick is plugged in."""

    def __init__(self, games_file: AssetPath | None, assets: Assets, platform: str = sys.platform) -> None:
        self._platform = PLATFORMS.get(platform)
        self._games = [] if games_file is None else assets.load(games_file, "gamepad mappings", read_mappings)

    def find(self, guid: str, name: bytes) -> Match | None:
        """The player's mappings come before the game's, and those before the engine's, if they fit equally well."""
        (product, version), crc = self._identity(guid), _crc16(name)
        shipped = "\n".join(line for line in read_text(SHIPPED).splitlines() if line.startswith(guid[8:20], 8))
        ranked = {}
        for priority, mappings in enumerate([parse_mappings(shipped), self._games, *_players_mappings()]):
            for mapping in mappings:
                its_product, its_version = self._identity(mapping.guid)
                if its_product == product and mapping.platform in (None, self._platform):
                    is_exact, name_fits = its_version == version, {crc: 2, 0: 1}.get(mapping.crc, 0)
                    ranked[is_exact, priority, name_fits, -abs(its_version - version)] = Match(mapping, is_exact)
        return ranked[max(ranked)] if ranked else None

    def _identity(self, guid: str) -> tuple[str, int]:
        """The product and its version, from a GUID in glfw's form or in any of SDL's.

        A GUID is eight 16-bit words: the bus, a checksum of the name, the vendor, 0, the product, 0, the version, and
        SDL's driver. Another driver numbers the buttons otherwise, so it stays part of the product. A joystick that
        has no vendor has its name in the last six words.
        """
        if guid.endswith(b"PIDVID".hex()):  # from Windows, before SDL 2.0.6
            guid = f"03000000{guid[:4]}0000{guid[4:8]}{'0' * 12}"
        elif self._platform == "mac os x" and guid[4:16] == guid[20:] == "0" * 12:  # the same, from macOS
            guid = f"03000000{guid[:4]}0000{guid[16:20]}{'0' * 12}"
        bus = guid[:4] if self._platform == "linux" else ""  # elsewhere glfw does not know it
        if not guid[12:16] == guid[20:24] == "0000":
            return bus + guid[8:], 0
        version = 0 if self._platform == "windows" else int.from_bytes(bytes.fromhex(guid[24:28]), "little")
        return bus + guid[8:24] + guid[28:], version


def _players_mappings() -> list[list[PadMapping]]:
    """From the least urgent source to the most. A mistake in them must not keep the game from being played."""
    texts, named = {}, os.environ.get("SDL_GAMECONTROLLERCONFIG_FILE")
    for path in [players_file()] * os.path.exists(players_file()) + ([Path(named)] if named else []):  # noqa: PTH110
        try:
            texts[f'"{path}"'] = read_text(path)
        except (OSError, ValueError) as error:
            log.warning('cannot read the gamepad mappings "%s": %s', path, getattr(error, "strerror", error))
    texts["SDL_GAMECONTROLLERCONFIG"] = os.environ.get("SDL_GAMECONTROLLERCONFIG", "")
    found = []
    for source, text in texts.items():
        problems: list[str] = []
        found.append(parse_mappings(text, problems.append))
        if problems:
            more = f" (and {len(problems) - 1:,} more)" if problems[1:] else ""
            log.warning("ignoring a gamepad mapping in %s, %s%s", source, problems[0], more)
    return found


def _crc16(data: bytes) -> int:
    """CRC-16/ARC, which SDL takes of a joystick's name."""
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc
