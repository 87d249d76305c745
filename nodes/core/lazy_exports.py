"""Names that a package exports, but imports only when a game asks for them."""

import importlib
import sys
from collections.abc import Callable, Mapping

from nodes.core.registry import register_later


def lazy_exports(package: str, modules: Mapping[str, tuple[str, ...]]) -> Callable[[str], object]:
    """Make a package's `__getattr__`, from the names in each of its modules. Scene files find their types too."""
    homes = {name: f"{package}.{module}" for module, names in modules.items() for name in names}
    register_later(homes)

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return get
