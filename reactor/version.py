"""The engine's version. pyproject.toml reads it from here, because a packed game has no metadata to ask."""

__version__ = "0.3.0.dev0"
