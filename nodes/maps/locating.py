"""Finding a map's file, whether a game runs or not."""

from pathlib import Path

from nodes.core.asset import callers_folder
from reactor import AssetError, AssetPath, Assets, current_runtime


def located(path: AssetPath, kind: str) -> tuple[Path, Assets]:
    """Before a game runs, its folder is taken to be that of the calling file, or failing that the working one."""
    if (runtime := current_runtime()) is not None:
        return runtime.assets.find(path, kind).absolute(), runtime.assets
    assets = Assets(callers_folder())
    try:
        return assets.find(path, kind), assets
    except AssetError:
        if not (working := Assets(Path.cwd())).has(path):
            raise
        return working.find(path, kind), assets
