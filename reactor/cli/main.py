"""`python -m reactor TARGET`, the `reactor` script, and `game.run()`."""

import logging
import signal
import sys
from collections.abc import Sequence

from reactor.cli.arguments import UsageError, find_target, parse
from reactor.cli.report import describe, leaves
from reactor.cli.target import load_game, loading
from reactor.running.playable import Playable
from reactor.running.run import run

log = logging.getLogger("reactor")


def main(argv: Sequence[str] | None = None, game: Playable | None = None) -> int:
    """Run the game that `argv` names, or else `game`, and return the exit status."""
    if loading.get():  # `game.run()` at the top level of a file that the command line is about to run anyway
        return 0
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("reactor: %(message)s"))
    log.addHandler(handler)
    try:
        return _run(sys.argv[1:] if argv is None else argv, game)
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


def _run(argv: Sequence[str], game: Playable | None) -> int:
    with_target = game is None
    game = game or load_game(find_target(argv))
    settings, print_digest = parse(argv, game.description, with_target=with_target)
    result = run(game, settings)
    if print_digest:
        print(result.digest)
    if result.signal is not None:
        return 128 + result.signal
    return 0 if result.drift is None else 1
