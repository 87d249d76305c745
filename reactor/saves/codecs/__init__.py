"""A game's values to JSON and back, with their types. docs/saves.md describes the format."""
