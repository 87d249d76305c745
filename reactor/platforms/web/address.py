"""The options of a run, from the query of the page's address."""

from dataclasses import replace

from reactor.cli.arguments import UsageError, parse
from reactor.errors import ReactorError
from reactor.running.playable import Description
from reactor.running.settings import Settings

RECORDING = "/tmp/recording.jsonl"
"""Where a run with `?record` writes, in the page's memory."""

_VALUES = ("seed", "seconds", "fps", "locale")
_SWITCHES = ("autopilot", "digest", "touch-screen")
_DESKTOP_ONLY = ("watch", "inspector", "headless", "screenshot", "wav", "replay", "save-folder")
_TRUTHS = {"": True, "1": True, "true": True, "0": False, "false": False}


def settings_in(query: dict[str, str], game: Description) -> tuple[Settings, bool]:
    """Return the settings, and whether to print the digest. Other names are ignored, since sites add their own.

    Anyone can write a link, so no name here makes the engine read or write a file of the link's choosing.
    """
    own = {option.name: option for option in game.options}
    words = []
    for name, value in query.items():
        if name in own and isinstance(own[name].default, bool):
            words.append(f"--{name}" if _truth(name, value) else f"--no-{name}")
        elif name in own or name in _VALUES:
            words.append(f"--{name}={value}")
        elif name in _SWITCHES and _truth(name, value):
            words.append(f"--{name}")
        elif name in _DESKTOP_ONLY:
            raise ReactorError(f'"{name}" works only on the desktop, and not in a browser: take it out of the address')
    try:
        settings, digest = parse(words, game, with_target=False)
    except ReactorError as error:
        reason = str(error).removesuffix(". See --help.") if isinstance(error, UsageError) else error
        raise ReactorError(f"an option in the address is wrong: {reason}") from None
    return replace(settings, record=RECORDING if _truth("record", query.get("record", "0")) else None), digest


def _truth(name: str, value: str) -> bool:
    if value.lower() not in _TRUTHS:
        raise ReactorError(f'an option in the address is wrong: "{name}" stands alone, or is true or false')
    return _TRUTHS[value.lower()]
