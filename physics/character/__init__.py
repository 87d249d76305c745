"""The character mover: a shape that walks and slides through a world. See docs/characters.md."""
