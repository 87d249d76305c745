"""Commands as bytes, for the sound process."""

import pickle
import sys
from pathlib import Path
from typing import Any, BinaryIO

from reactor.audio.commands import AddEffect, Command, TuneEffect
from reactor.audio.effects import Effect

_LIBRARIES = {"reactor", "nodes", "physics", "render", "exactmath", "numpy", *sys.stdlib_module_names}


def pack(stamp: int, command: Command) -> bytes:
    """Pickle the game's own classes by value, since importing them in the sound process would run the game again."""
    payload = (
        command.effect if isinstance(command, AddEffect) else command.value if isinstance(command, TuneEffect) else None
    )
    if type(payload) in (type(None), bool, int, float):
        return pickle.dumps((stamp, command, ()))
    import cloudpickle

    names = _games_modules(payload)
    modules = [sys.modules[name] for name in names - cloudpickle.list_registry_pickle_by_value()]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps((stamp, command, names)))
    except Exception as error:  # each kind of object refuses in its own way
        raise TypeError(
            f"{type(payload).__name__} cannot be copied to the mixer ({error}). An effect can use numbers, arrays, "
            "functions and the like, but not nodes, the game, open files, or a module that has those in it."
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def unpack(pipe: BinaryIO) -> tuple[int, Command]:
    stamp, command, games_modules = pickle.load(pipe)
    modules: dict[str, Any] = sys.modules
    for name in games_modules:
        modules.setdefault(name, None)  # which makes importing it an error
    return stamp, command


def _games_modules(payload: object) -> set[str]:
    """The top-level modules and packages in the game's folder, and those that an effect is from."""
    kinds = [kind for kind in type(payload).__mro__ if issubclass(kind, Effect)]
    names = {kind.__module__.partition(".")[0] for kind in kinds}
    folder = Path(sys.path[0]).resolve()  # where Python, the command line and a packed game all put it
    loaded = set() if folder.name.endswith("-packages") else {name for name in sys.modules.copy() if "." not in name}
    for name in loaded - _LIBRARIES:
        spec = getattr(sys.modules.get(name), "__spec__", None)
        # The origin of a module with no location is a word, such as "javascript", and no path.
        places = [] if spec is None else spec.submodule_search_locations or [spec.has_location and spec.origin]
        if any(place and Path(place).parent.resolve() == folder for place in places):
            names.add(name)
    return {name for name in names - _LIBRARIES if getattr(sys.modules.get(name), "__name__", None) == name}
