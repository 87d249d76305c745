"""Games that use only the public API. Run one with `python -m reactor demos.flappy`."""
