"""The front page of a site with several games."""

import ast
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from string import Template

from PIL import Image, ImageOps

from reactor.cli.packing.game import PackedGame
from reactor.cli.target import ENGINE_FOLDER
from reactor_build.compilers import CORES

_PICTURE = (640, 360)
_SECONDS_PLAYED = 6
_CARD = """
    <a class="game" href="{home}/index.html">
      <img class="{kind}" src="{home}/{picture}" alt="">
      <h2 dir="auto">{title}</h2>
      <p dir="auto">{summary}</p>
    </a>"""


def write_front_page(folder: Path, title: str, games: Mapping[str, PackedGame], licences_url: str) -> None:
    """`games` are by the names of their folders. Each shows a moment of play, or its icon if that cannot be drawn."""
    with ThreadPoolExecutor(CORES) as pool:
        pictures = list(pool.map(_picture, games.values(), [folder / home for home in games]))
    cards = [
        _CARD.format(
            home=home,
            kind=Path(picture).stem,
            picture=picture,
            title=escape(game.description.title),
            summary=escape(_summary(game)),
        )
        for (home, game), picture in zip(games.items(), pictures, strict=True)
    ]
    template = Template(Path(__file__).with_name("front_page.html").read_text("utf-8"))
    page = template.substitute(
        title=escape(title), cards="".join(cards), icon=f"{next(iter(games))}/icon.png", licences=licences_url
    )
    (folder / "index.html").write_text(page, "utf-8")


def _summary(game: PackedGame) -> str:
    """The first paragraph of the docstring of the game's own module, less the title if it starts with that."""
    docstring = ast.get_docstring(ast.parse(game.files[game.start.entry].read_bytes())) or ""
    summary = docstring.partition("\n\n")[0].removeprefix(f"{game.description.title}: ")
    return summary[:1].upper() + summary[1:]


def _picture(game: PackedGame, folder: Path) -> str:
    shot = folder / "screenshot.png"
    options = ["--headless", "--seed", "1", "--seconds", str(_SECONDS_PLAYED), "--screenshot", str(shot)]
    options += ["--autopilot"] * game.description.has_autopilot
    start = f"import sys; sys.path.append({str(ENGINE_FOLDER)!a}); import reactor; sys.exit(reactor.main())"
    command = [sys.executable, "-c", start, str(game.files[game.start.entry]), *options]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if run.returncode or not shot.exists():
        why = run.stderr.strip().rpartition("\n")[2]
        print(f"reactor: the front page shows the icon of {game.name}, and no picture: {why}", file=sys.stderr)
        return "icon.png"
    with Image.open(shot) as whole:
        picture = ImageOps.fit(whole.convert("RGB"), _PICTURE, Image.Resampling.LANCZOS)
    shot.unlink()
    picture.save(folder / "picture.webp", quality=88)
    return "picture.webp"
