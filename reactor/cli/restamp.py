"""Giving recordings the digests that the present game and engine make of their input."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from reactor.cli.arguments import COMMANDS, Parser
from reactor.cli.target import load_game
from reactor.errors import RecordingError, writing
from reactor.running.launch import run
from reactor.running.playable import Playable
from reactor.running.recording import read_recording
from reactor.running.settings import Settings
from reactor.saves.files import write_atomically
from reactor.version import __version__


def restamp(argv: Sequence[str]) -> int:
    parser = Parser(prog="reactor restamp", description=f"{COMMANDS['restamp'].capitalize()}.", allow_abbrev=False)
    parser.add_argument("target", help="a module (demos.flappy) or a file (my_game.py) that has a `game`")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a recording of that game, to be replaced")
    arguments = parser.parse_args(argv)
    game = load_game(arguments.target)
    for number, path in enumerate(arguments.files):
        try:
            _restamp(game, path)
        except BaseException as error:
            later = " and the files after it" if arguments.files[number + 1 :] else ""
            error.add_note(f'Nothing was written to "{path}"{later}.')
            raise
        print(f'reactor: stamped "{path}" with the digests of Reactor {__version__}', file=sys.stderr)
    return 0


def _restamp(game: Playable, path: Path) -> None:
    """Record a replay of the file elsewhere, and put that in its place only if it has all of the input."""
    old, title = read_recording(path), game.description.title
    by_hand = "To keep what plays, run the game with `--replay FILE --record ANOTHER_FILE`."
    if old.header.game != title:
        raise RecordingError(f'"{path}" is a recording of "{old.header.game}", and not of "{title}". {by_hand}')
    with writing("recording", path):
        scratch = tempfile.TemporaryDirectory(prefix="reactor-restamp-")
    with scratch as folder:
        draft = Path(folder, path.name)
        result = run(game, Settings(headless=True, replay=path, record=draft))
        if result.signal is not None:
            raise KeyboardInterrupt(result.signal)
        if lost := len(old.inputs) - len(read_recording(draft).inputs):
            raise RecordingError(
                f'the game now ends at {result.time:g} s, before the last {lost:,} of the inputs in "{path}". {by_hand}'
            )
        with writing("recording", path):
            write_atomically(path, draft.read_text("utf-8"))
