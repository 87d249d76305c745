"""The command line's options."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from reactor.errors import ReactorError, did_you_mean
from reactor.running.playable import Description
from reactor.running.settings import Settings

_OWN = "own:"  # keeps a game's options apart from the engine's

COMMANDS = {
    "new": "make a folder with a small game and its tests",
    "edit": "open a scene file in the editor",
    "pack": "build a program that runs without Python",
    "export": "save a run as a GIF or a video",
    "restamp": "renew the digests of recordings that have drifted",
    "translate": "gather the game's texts into .po files or tables",
}


class UsageError(ReactorError):
    """The command line itself is wrong."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See --help.")


def find_target(argv: Sequence[str]) -> str:
    """Return the target, which has to be loaded before its own options can be known."""
    parser = _parser(None, with_target=True)
    target: str | None = parser.parse_known_args([word for word in argv if word not in ("-h", "--help")])[0].target
    if target is None:
        parser.parse_known_args(argv)  # which prints the help, if that was asked for
        raise UsageError("name a game to run, as in `python -m reactor demos.flappy`. See --help.")
    return target


def parse(argv: Sequence[str], game: Description, *, with_target: bool) -> tuple[Settings, bool]:
    """Return the settings, and whether to print the digest."""
    parser = _parser(game, with_target=with_target)
    namespace, unknown = parser.parse_known_args(argv)
    if unknown:
        hint = did_you_mean(unknown[0].partition("=")[0], parser._option_string_actions)
        parser.error(f'unknown option "{unknown[0]}"{hint}')
    values = vars(namespace)
    values.pop("target", None)
    own = {name.removeprefix(_OWN): values.pop(name) for name in list(values) if name.startswith(_OWN)}
    digest = values.pop("digest")
    if values.pop("watch"):  # the commands that can watch have removed this option already
        parser.error("--watch is only for playing a game from its source")
    return Settings(**values, options=own), digest


def _parser(game: Description | None, *, with_target: bool) -> Parser:
    parser = Parser(prog="reactor" if with_target else None, description="Run a Reactor game.", allow_abbrev=False)
    add = parser.add_argument
    if with_target:
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        commands = "".join(f"\n  reactor {name:<14}{text}" for name, text in COMMANDS.items())
        parser.epilog = f"other commands, each with its own --help:{commands}"
        add("target", nargs="?", help="a module (demos.flappy) or a file (my_game.py) that has a `game`")
    add("--headless", action="store_true", help="no window or sound device, as fast as it can")
    add("--seconds", type=float, metavar="S", help="stop at exactly game time S")
    add("--fps", type=float, metavar="N", help="frames a second (default: the screen's rate, or 60 when headless)")
    add("--seed", type=int, metavar="N", help="the game's random seed (default: a new one each run)")
    add("--screenshot", metavar="F.png", help="save the last frame")
    add("--wav", metavar="F.wav", help="save the mixed sound")
    add("--record", metavar="F", help="save the seed and the input")
    add("--replay", metavar="F", help="play a recording back, and check that the game repeats it")
    add("--save-folder", metavar="DIR", help="read and write saves there, and not among the player's own")
    add("--locale", metavar="TAG", help="act as if the system's language were TAG, such as ja, or pseudo")
    add("--touch-screen", action="store_true", help="start as on a phone, with the on-screen controls showing")
    add("--digest", action="store_true", help="print a hash of the final state, as the last line")
    add(
        "--watch",
        action="store_true",
        help="take in changed files and code while it runs. A restart repeats your input, or with --watch=scene begins "
        "at the present scene, or with --watch=save at the beginning, with the saves as they are by then",
    )
    if game is None:
        return parser
    add = parser.add_argument_group("options of this game").add_argument
    if game.has_autopilot:
        add("--autopilot", action="store_true", help="let the game play itself")
    for option in game.options:
        flag, dest = f"--{option.name}", _OWN + option.name
        default = "" if option.is_secret else f" (default: {option.default})"
        text = f"{option.help}{default}".lstrip().replace("%", "%%")
        if isinstance(option.default, bool):
            add(flag, dest=dest, default=argparse.SUPPRESS, help=text, action=argparse.BooleanOptionalAction)
        else:
            kind = type(option.default)
            add(flag, dest=dest, default=argparse.SUPPRESS, help=text, type=kind, metavar=kind.__name__.upper())
    return parser
