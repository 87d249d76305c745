"""`python -m reactor TARGET`, the `reactor` script, and `game.run()`."""

import io
import logging
import signal
import sys
from collections.abc import Callable, Sequence

from reactor.cli.arguments import COMMANDS, UsageError, find_target, parse
from reactor.cli.never_run import note_game_used
from reactor.cli.report import describe, leaves
from reactor.cli.target import load_game, loading
from reactor.reload.program import Handover, rerunning
from reactor.running.launch import run
from reactor.running.playable import Playable
from reactor.running.settings import Result

log = logging.getLogger("reactor")


def main(argv: Sequence[str] | None = None, game: Playable | None = None) -> int:
    """Run the game or the command that `argv` names, or else `game`, and return the exit status."""
    if loading.get():  # `game.run()` at the top level of a file that the command line is about to run anyway
        return 0
    if game is not None and rerunning.get():
        raise Handover(game)
    note_game_used()
    words = sys.argv[1:] if argv is None else argv
    if any(word.partition("=")[0] == "--watch" for word in words) and (game is not None or words[0] not in COMMANDS):
        return reported(lambda: _watch(words, game))
    return reported(lambda: _command(words) if game is None else play(words, game, with_target=False))


def reported(command: Callable[[], int]) -> int:
    """Return the status of `command`, having told the user of whatever went wrong in it."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors in ("strict", "surrogateescape"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has a code page, which lacks most letters
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("reactor: %(message)s"))
    log.addHandler(handler)
    try:
        return command()
    except (Exception, KeyboardInterrupt, BaseExceptionGroup) as error:
        cause = next(leaves(error), error)
        if isinstance(cause, SystemExit):
            raise cause from None
        if isinstance(cause, KeyboardInterrupt):
            print("reactor: interrupted", *getattr(error, "__notes__", ()), file=sys.stderr)
            return 128 + int(next(iter(cause.args), signal.SIGINT))
        sys.stderr.write(describe(error))
        return 2 if isinstance(error, UsageError) else 1
    finally:
        log.removeHandler(handler)


def _command(argv: Sequence[str]) -> int:
    match argv:
        case ["new", *words]:
            from reactor.cli.new import new

            return new(words)
        case ["edit", *words]:
            from reactor.cli.edit import edit

            return edit(words)
        case ["pack", *words]:
            from reactor.cli.packing.command import pack

            return pack(words)
        case ["export", *words]:
            from reactor.cli.exporting.command import export

            return export(words)
        case ["restamp", *words]:
            from reactor.cli.restamp import restamp

            return restamp(words)
        case ["translate", *words]:
            from reactor.cli.translating.command import translate

            return translate(words)
    return play(argv, load_game(find_target(argv)), with_target=True)


def _watch(argv: Sequence[str], game: Playable | None) -> int:
    from reactor.reload.watch import play_watching

    ending, print_digest = play_watching(argv, game)
    return ending if isinstance(ending, int) else conclude(ending, print_digest)


def play(argv: Sequence[str], game: Playable, *, with_target: bool) -> int:
    settings, print_digest = parse(argv, game.description, with_target=with_target)
    return conclude(run(game, settings), print_digest)


def conclude(result: Result, print_digest: bool) -> int:
    """Return the exit status of a run."""
    if print_digest:
        print(result.digest)
    if result.signal is not None:
        return 128 + result.signal
    return 0 if result.drift is None else 1
