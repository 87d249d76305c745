"""Finding the game that the command line names."""

import importlib
import importlib.util
import pkgutil
import sys
from contextvars import ContextVar
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from reactor.errors import ReactorError, did_you_mean
from reactor.running.playable import Playable

# In a macOS bundle some of the packages are links into another folder.
ENGINE_FOLDER = Path(__file__).parents[2].resolve()
ENGINE_PACKAGES = ("reactor", "nodes", "physics", "render", "exactmath")
GAME_FILES = "game-files"
"""The folder beside a packed engine that has the game's source and assets, laid out as they were at home."""

loading: ContextVar[bool] = ContextVar("loading", default=False)
"""The command line is importing the game, and will run it afterwards."""


def load_game(target: str) -> Playable:
    """Import a module or a file, and return its `game`."""
    return game_of(load_module(target), target)


def load_packed(root: str, entry: str, asset_folder: str, icon: str | None = None) -> Playable:
    """Load the packed game whose file is `entry`, importing from `root`. All are paths within `GAME_FILES`."""
    files = ENGINE_FOLDER / GAME_FILES
    sys.path.insert(0, str(files / root))
    game = load_game(str(files / entry))
    game.description = replace(game.description, folder=files / asset_folder, icon=icon and files / icon)
    return game


def load_module(target: str) -> ModuleType:
    token = loading.set(True)
    try:
        return _import_path(Path(target)) if _is_path(target) else _import_module(target)
    finally:
        loading.reset(token)


def root_and_entry(module: ModuleType) -> tuple[Path, Path]:
    """The folder from which a module was imported, and its file."""
    entry = Path(str(module.__file__)).resolve()
    return entry.parents[
        module.__name__.count(".") + (entry.stem == "__init__" and module.__name__ != "__init__")
    ], entry


def home_of(target: str) -> Path:
    """The top-level package that `target` is in, or its file if it is in none. Nothing is imported."""
    top = target.partition(".")[0]
    if _is_path(target) or not top.isidentifier():
        return outermost_package(Path(target).resolve())
    spec = PathFinder.find_spec(top, [str(Path.cwd()), *sys.path]) or importlib.util.find_spec(top)
    places = [] if spec is None else list(spec.submodule_search_locations or [spec.origin or top])
    return Path(places[0] if places else top).resolve()


def outermost_package(path: Path) -> Path:
    """The top-level package that holds `path`, or `path` itself if its folder is no package."""
    while (path.parent / "__init__.py").is_file() and path.parent.name.isidentifier():
        path = path.parent
    return path


def _is_path(target: str) -> bool:
    return target.lower().endswith(".py") or Path(target).name != target


def game_of(module: ModuleType, target: str) -> Playable:
    game = getattr(module, "game", None)
    if isinstance(game, Playable):
        return game
    if game is not None:
        raise ReactorError(f"`game` in {target} is a {type(game).__name__}. It has to be a Game: `game = Game(Level)`.")
    for folder in getattr(module, "__path__", ()):
        if Path(folder, module.__name__, "__init__.py").is_file():
            raise ReactorError(f'"{target}" is a project, and its game is inside: run `cd {target}` first')
    games = [name for name, value in vars(module).items() if isinstance(value, Playable)]
    advice = f"Rename `{games[0]}` to `game`" if games else "Add `game = Game(YourScene)` at its top level"
    raise ReactorError(f"{target} has no `game`. {advice}.")


def _import_module(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        if Path(name).is_dir():
            return _import_path(Path(name))
        raise ReactorError(f'"{name}" is neither a module (such as demos.flappy) nor a file (such as my_game.py)')
    _import_from(Path.cwd())
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name is None or not f"{name}.".startswith(f"{error.name}."):
            raise  # an import within the game
        package = error.name.rpartition(".")[0]
        folders = getattr(sys.modules.get(package), "__path__", []) if package else [str(Path.cwd())]
        siblings = [f"{package}.{module.name}".lstrip(".") for module in pkgutil.iter_modules(folders)]
        advice = "Name a module, such as demos.flappy, or a file, such as my_game.py"
        if name == Path.cwd().name and Path("__init__.py").is_file():
            advice = "This folder is that package: run `cd ..` first"
        raise ReactorError(f'no module "{name}"{did_you_mean(name, siblings)}. {advice}.') from None


def _import_path(path: Path) -> ModuleType:
    file = path / "__init__.py" if path.is_dir() else path
    if not file.is_file():
        packages = [found.parent.name for found in file.parent.glob("*/__init__.py") if found.parent.name != "tests"]
        hint = did_you_mean(file.name, [*packages, *(other.name for other in file.parent.glob("*.py"))])
        if path.is_dir() and len(packages) == 1:
            hint = f' (did you mean "{path / packages[0]}"?)'
        raise ReactorError(f'no file "{file}"{hint}. Name the file that has `game = Game(...)`.')
    if file.suffix.lower() != ".py":
        raise ReactorError(f'"{path}" is not a Python file. Name the .py file that has `game = Game(...)`.')
    file = file.resolve()
    # A file inside a package is imported as part of it, so that its relative imports work.
    root = outermost_package(file).parent
    parts = [*file.parent.relative_to(root).parts, *([] if file.stem == "__init__" else [file.stem])]
    _import_from(root)
    if root != file.parent:
        return importlib.import_module(".".join(parts))
    name = file.stem if file.stem not in sys.modules else "__game__"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ReactorError(f'cannot import "{path}": end its name with .py, in lower case')
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import_from(folder: Path) -> None:
    """Put the game's folder first on the import path, and make sure that nothing there hides the engine."""
    sys.path.insert(0, str(folder))
    for package in ENGINE_PACKAGES:
        spec = importlib.util.find_spec(package)
        if spec is None:
            raise ReactorError(f'the engine\'s package "{package}" is missing: install Reactor again')
        found = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))).resolve()
        if found != (ENGINE_FOLDER / package).resolve():
            raise ReactorError(
                f'"{found}" shadows the engine\'s own package "{package}". Rename it, say to my_{found.name}.'
            )
