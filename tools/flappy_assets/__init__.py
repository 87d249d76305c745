"""Generates the art and sound of the Flappy demo. Run it as `python -m tools.flappy_assets`."""
