"""Which modules are compiled, and into which libraries."""

from pathlib import Path

# The folder that holds the engine's packages: a checkout, or site-packages.
ROOT = Path(__file__).resolve().parent.parent
# The packages in each shared library, by mypyc's name for it. Calls within a library need no Python objects.
LIBRARIES = {"exactmath.compiled": ("exactmath", "physics"), "render.tree.compiled": ("render/tree",)}
PACKAGES = [package for packages in LIBRARIES.values() for package in packages]

# The text of modules, by paths such as "physics/world.py".
Sources = dict[str, bytes]


def read_sources(root: Path) -> dict[str, Sources]:
    """Each library's modules. A build reads them once, so a file saved meanwhile is not mistaken for a compiled one."""
    return {
        library: {
            path.relative_to(root).as_posix(): path.read_bytes()
            for package in packages
            for path in sorted((root / package).rglob("*.py"), key=Path.as_posix)
            if path.stem != "__init__" and path.stem.isidentifier()
        }
        for library, packages in LIBRARIES.items()
    }


def module_name(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")
