"""Makes the art, maps, sound and font of The Borrowed Moon: `python -m tools.story_assets`."""
